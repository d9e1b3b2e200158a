"""`pf.Consultation`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..advice.request import BriefRequest
from ..core.columns import Kind
from ..core.errors import InvalidArgumentError, warn_of
from ..core.files import path_of
from ..core.language import say
from ..core.loop import run
from ..core.services import checked_service, source_of
from ..evidence.lookups import Connections
from ..glossary.glossaries import Audit, Glossary, catalog_of
from ..glossary.glossaries import Catalog as Terms
from ..sources.catalog.service import Catalog
from ..sources.cc98.service import CC98, POSTS_GO_TO_THE_MODEL
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from ..sources.registry import all_sources, service_class
from ..student.record import Given, Record
from . import saving
from .engine import Engine
from .events import Board
from .log import Log, history_frame
from .recheck import recheck
from .state import Turn

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from ..sharing.omissions import Omissions
    from ..views.chart import Chart

_DEFAULT_GLOSSARY = Glossary()


class Consultation:
    """A conversation with a model that looks things up and keeps a board of its findings.

    Shown in a notebook, it is the workbench.

    Args:
        model: A pydantic-ai model, or a name; by default the setting at each question.
        coursescope: By default `CourseScope()`; none if only `cc98` is given.
        cc98: Lets the model read the forum, whose posts then go to the model's provider.
        glossary: The approved wording; None for no glossary.
        grades: The registrar's grade files; by default the setting, if there is one.
        catalog: A whole catalog; by default the setting, if there is one.
        record: The student's courses and grades, which every brief then uses.
        audit_reasoning: Look for terms in the model's reasoning too.
        audit_tool_arguments: Look for terms in the arguments of its tool calls too.
    """

    def __init__(
        self,
        model: Model | str | None = None,
        coursescope: CourseScope | None = None,
        cc98: CC98 | None = None,
        glossary: Glossary | None = _DEFAULT_GLOSSARY,
        *,
        grades: Grades | None = None,
        catalog: Catalog | None = None,
        record: Given = None,
        audit_reasoning: bool = True,
        audit_tool_arguments: bool = False,
    ) -> None:
        connections = _connections(
            coursescope=coursescope, cc98=cc98, grades=grades, catalog=catalog
        )
        audit = Audit(_catalog(glossary), audit_reasoning, audit_tool_arguments)
        self._engine = Engine(Log(), connections, model, audit)
        self._engine.set_record(record)

    @property
    def record(self) -> Record | None:
        """The student's courses and grades. Set it to whatever `Record` takes.

        To clear it with None, or to replace it, goes on to the next student.
        """
        return self._engine.record

    @record.setter
    def record(self, record: Given) -> None:
        self._engine.set_record(record)

    @property
    def programs(self) -> tuple[str, ...]:
        """The student's majors and minors. Set it to a name, a list of them, or None.

        A degree or a track that is left open is asked for when an answer needs it.
        """
        return self._engine.log.programs

    @programs.setter
    def programs(self, names: str | Iterable[str] | None) -> None:
        self._engine.set_programs(names)

    @property
    def board(self) -> Board:
        """The `plan`, `conclusions`, `follow_ups` and `doubts`, and which of them are `stale`."""
        return self._engine.log.state.whole_board

    @property
    def evidence(self) -> Mapping[str, pd.DataFrame]:
        """A copy of each result by its id, with rows numbered from 1 as they are cited."""
        return _Frames(self._engine.log.frames)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Every question so far, with what came of it."""
        return self._engine.log.state.turns

    @property
    def answers(self) -> pd.DataFrame:
        """What the student has answered to clarifying questions, by evidence id."""
        rows = [
            (id_, each.question, each.text) for id_, each in self._engine.log.state.answers.items()
        ]
        return pd.DataFrame(
            rows, columns=["id", "question", "answer"], dtype=Kind.TEXT.dtype
        ).set_index("id")

    @property
    def history(self) -> pd.DataFrame:
        """One row a step, numbered as `replay` and `fork` take them."""
        return history_frame(list(self._engine.log.events))

    def next_student(self, record: Given = None) -> None:
        """Go on to another student. Nothing so far will reach their report or their prompts."""
        self._engine.next_student(record)

    def correct_record(self, record: Given) -> None:
        """Replace the record with another of the same student, whose questions stay theirs."""
        self._engine.set_record(record, is_correction=True)

    def ask(self, question: str) -> Turn:
        """Research a question. The turn's `status` says whether its `text` is an answer."""
        return self._engine.runner.run(self._engine.asking(question))

    def reply(self, text: str) -> Turn:
        """Answer the turn's `clarification`, in any words or by an option's number, and go on."""
        return self._engine.runner.run(self._engine.replying(text))

    def skip(self) -> Turn:
        """Pass over the turn's `clarification`. A model then answers as well as it can."""
        return self._engine.runner.run(self._engine.skipping())

    def brief(
        self,
        course: str | Iterable[str] | None = None,
        professor: int | str | Iterable[int | str] | None = None,
        major: str | Iterable[str] | None = None,
        forum: str | None = None,
        completed: Given = None,
        *,
        plan: str | Iterable[str] | None = None,
        subject: str | None = None,
        gpa: float | None = None,
        language: str | None = None,
        **narrowing: Any,
    ) -> Turn:
        """Fill the board from data alone, with no model.

        Several courses make a shortlist, and several professors a comparison.

        Args:
            forum: Words to search the forum for.
            completed: The student's courses, each with its grade, `P`, `in progress` or `transfer`.
            plan: Courses to reach, or a major, for a term-by-term plan.
            gpa: The student's GPA, to show beside a major's rules.
            language: `en` or `zh`; by default the setting, else that of the arguments.
            subject: A subject code such as ECS, for an advisor's memo on it.
            narrowing: `focus`, such as `"prerequisites"`, answers that one question. `review`
                checks a plan of the student's own, and `my_major` names their present major.
                `program` names the majors or minors for a focus such as `"graduation"`.
                `supposed`, `max_units`, `start`, `summer` and `without` set conditions. The
                `brief` of a follow-up or of a reading's alternative may hold others.
        """
        request = BriefRequest.of(
            course=course,
            professor=professor,
            major=major,
            plan=plan,
            subject=subject,
            forum=forum,
            completed=completed,
            gpa=gpa,
            **narrowing,
        )
        return self._engine.runner.run(self._engine.briefing(request, language))

    def stop(self) -> None:
        """From another thread, end the running turn as `cancelled`."""
        self._engine.stop()

    def correct(self, evidence_id: str, text: str) -> str:
        """Replace one of the `answers`. Returns the id of the new one."""
        return self._engine.correct(evidence_id, text)

    def add(self, section: str, /, **fields: Any) -> str | None:
        """Put an item of your own on the board, under the model's checks. Returns its id.

        A step takes `title`, a conclusion `text`, a doubt `claim` and `next_action`, and a
        follow-up, which has no id, `question`. The other fields are those of the `board`'s items.
        """
        return self._engine.add(section, fields)

    def edit(self, item_id: str, /, **fields: Any) -> None:
        """Change some fields of a step, a conclusion or a doubt, which is then marked as yours."""
        self._engine.edit(item_id, fields)

    def resolve(self, doubt_id: str, *evidence_ids: str) -> None:
        """Close a doubt, on the evidence named or else on what it already cites."""
        self.edit(doubt_id, status="resolved", evidence_ids=evidence_ids or None)

    def remove(self, item_id: str) -> None:
        """Take a step or a conclusion off the board."""
        self._engine.remove(item_id)

    def attach(
        self,
        frame: pd.DataFrame | Chart,
        name: str = "A frame from the notebook",
    ) -> str:
        """Add a copy of a frame, or a chart and its frame, as your evidence. Returns its id."""
        from ..views.chart import Chart, parts_of

        rows, drawing = parts_of(frame) if isinstance(frame, Chart) else (frame, None)
        evidence = self._engine.attach(rows, str(name), drawing)
        if evidence.forum and not self._engine.connections.sources().has_opt_in:
            note = say(
                f"{evidence.id} holds forum text, which is not shared with a model.",
                f"{evidence.id} 含有论坛文字，不会提供给模型。",
            )
            warn_of([note])
        return evidence.id

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything but the model's settings to one JSON file, with the glossary's terms.

        An earlier state of this consultation is replaced. Any other file is kept beside it.
        """
        saving.save(
            self._engine.log,
            path_of(path),
            self._engine.audit.catalog,
            is_demo=self._engine.is_demo,
        )

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        keep_forum: bool = False,
        keep_personal: bool = False,
        put_back: int | Iterable[int] = (),
        memo: bool | None = None,
    ) -> Omissions:
        """Write a report (`.html`, `.md`) or the evidence (`.xlsx`), by default fit to publish.

        Args:
            keep_forum: Keep the text of posts, which CC98 forbids publishing. Links always stay.
            keep_personal: Keep all that is about the student, in a report for this student.
            put_back: The numbers of questions to keep whole, as `preview_export` lists them.
            memo: Write the latest memo alone, to hand out. That is the default right after a
                memo; False writes the whole report.
        """
        from ..sharing.reports import export

        log, file = self._engine.log, path_of(path)
        return export(
            log,
            file,
            keep_forum=keep_forum,
            keep_personal=keep_personal,
            put_back=put_back,
            memo=memo,
        )

    def preview_export(
        self,
        *,
        keep_forum: bool = False,
        keep_personal: bool = False,
        put_back: int | Iterable[int] = (),
    ) -> pd.DataFrame:
        """What `export` would leave out: a row each, with its question's number and the reason."""
        from ..sharing.reports import preview

        log = self._engine.log
        return preview(log, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back)

    def recheck(self) -> pd.DataFrame:
        """Run the queries again: one row a verified figure, with its value `then` and `now`.

        The consultation itself is not changed.
        """
        return run(recheck(self._engine.log, self._engine.connections.sources(for_model=False)))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        model: Model | str | None = None,
        coursescope: CourseScope | None = None,
        cc98: CC98 | None = None,
        glossary: Glossary | None = _DEFAULT_GLOSSARY,
        *,
        grades: Grades | None = None,
        catalog: Catalog | None = None,
    ) -> Consultation:
        """Open a saved consultation. Only further questions need the model and the sources.

        It keeps the glossary that it was saved with, unless another is given.
        """
        saved = saving.load(path_of(path))
        connections = _connections(
            coursescope=coursescope, cc98=cc98, grades=grades, catalog=catalog
        )
        if not connections.chosen:
            connections = Connections(whole_demo=saved.is_demo)
        if glossary is not _DEFAULT_GLOSSARY:
            return _around(cls, Engine(saved.log, connections, model, Audit(_catalog(glossary))))
        warn_of(saved.notes)
        return _around(cls, Engine(saved.log, connections, model, Audit(saved.glossary)))

    def replay(self, step: int) -> Board:
        """The board just after a step of the `history`."""
        return self._engine.log_until(step).state.whole_board

    def fork(self, step: int | None = None) -> Consultation:
        """An independent copy, as of now or of a step. A question under way there is cancelled."""
        return _around(type(self), self._engine.fork(step))

    def __repr__(self) -> str:
        state = self._engine.log.state
        return f"<Consultation: questions {len(state.turns)}, evidence {len(state.evidence)}>"

    def _display_(self) -> object:
        """marimo's way to show an object."""
        from ..views.workbench_actions import views_of

        return views_of(self._engine).standalone()

    def _ipython_display_(self) -> None:
        from ..views.workbench_actions import views_of

        views_of(self._engine).show()


def engine_of(consultation: Consultation) -> Engine:
    return consultation._engine


def new_consultation(*, demo: bool) -> Consultation:
    """One with no source chosen, as the magics start."""
    return _around(Consultation, Engine(Log(), Connections(whole_demo=demo), None, Audit()))


def _around(kind: type[Consultation], engine: Engine) -> Consultation:
    consultation = kind.__new__(kind)
    consultation._engine = engine
    return consultation


def _connections(**given: object) -> Connections:
    """From the arguments that are named after sources."""
    kinds = {source.name: service_class(source) for source in all_sources()}
    chosen = [
        checked_service(name, service, kinds[name])
        for name, service in given.items()
        if service is not None
    ]
    opted_in = [source_of(service).needs_opt_in for service in chosen]
    if any(opted_in):
        warn_of([POSTS_GO_TO_THE_MODEL.say()])
    return Connections(tuple(chosen), only_chosen=bool(chosen) and all(opted_in))


def _catalog(glossary: object) -> Terms | None:
    if not isinstance(glossary, Glossary | None):
        raise InvalidArgumentError(
            say("glossary must be a pf.Glossary, or None.", "glossary 必须是 pf.Glossary 或 None。")
        )
    return catalog_of(glossary)


class _Frames(Mapping[str, pd.DataFrame]):
    def __init__(self, frames: Mapping[str, pd.DataFrame]) -> None:
        self._frames = frames

    def __getitem__(self, evidence_id: str) -> pd.DataFrame:
        if evidence_id not in self._frames:
            raise KeyError(f"{evidence_id!r} has no frame; there are {', '.join(self) or 'none'}")
        return self._frames[evidence_id].copy()

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._frames))

    def __len__(self) -> int:
        return len(self._frames)

    def __repr__(self) -> str:
        return repr({id_: f"{len(frame)} rows" for id_, frame in self._frames.items()})
