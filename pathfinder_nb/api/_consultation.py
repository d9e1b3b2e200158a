"""`pf.Consultation`."""

from __future__ import annotations

import copy
import os
import warnings
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..consultation.board import _edits, _student
from ..consultation.board._bookkeeping import stop_if_running
from ..consultation.briefs._request import BriefRequest
from ..consultation.briefs._running import run_brief
from ..consultation.evidence import _attachments
from ..consultation.evidence._recheck import recheck
from ..consultation.evidence._sources import Sources
from ..consultation.record import _saved
from ..consultation.record._events import Asked
from ..consultation.record._history import history_frame
from ..consultation.record._items import Board
from ..consultation.record._log import Log
from ..consultation.record._state import Turn
from ..core._errors import InvalidArgumentError, PathfinderWarning, SettingsError
from ..core._files import path_of
from ..core._loop import run
from ..core._settings import load_settings
from ..core.text._language import language_of
from ._cc98 import CC98, POSTS_GO_TO_THE_MODEL
from ._coursescope import CourseScope
from ._glossary import Glossary
from ._runner import Job, Runner

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from ..sharing._omissions import Omissions
    from ..views._chart import Chart
    from ..views._workbench import Views

LONGEST_QUESTION = 20_000
HOW_TO_SET_A_MODEL = (
    "No model is set. Name one, as in %config Pathfinder.model = 'deepseek:deepseek-flash' or in "
    "PATHFINDER_MODEL, and give its key with %pathfinder key or the provider's environment "
    "variable. For a local one, use 'ollama:NAME'. Queries and charts need no model."
)

_DEFAULT_GLOSSARY = Glossary()


class Consultation:
    """A conversation with a model that looks things up and keeps a board of its findings.

    Shown in a notebook, it is the workbench.

    Args:
        model: A pydantic-ai model, or a name; by default the setting at each question.
        coursescope: By default `CourseScope()`; none if only `cc98` is given.
        cc98: Lets the model read the forum, whose posts then go to the model's provider.
        glossary: The approved wording; None for no glossary.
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
        audit_reasoning: bool = True,
        audit_tool_arguments: bool = False,
    ) -> None:
        if not isinstance(glossary, Glossary | None):
            raise InvalidArgumentError("glossary must be a pf.Glossary, or None.")
        self._glossary, self._audited = glossary, (audit_reasoning, audit_tool_arguments)
        if not (isinstance(coursescope, CourseScope | None) and isinstance(cc98, CC98 | None)):
            raise InvalidArgumentError("coursescope must be a pf.CourseScope, and cc98 a pf.CC98.")
        if cc98:
            warnings.warn(POSTS_GO_TO_THE_MODEL, PathfinderWarning, stacklevel=2)
        self._model, self._cc98 = model, cc98
        self._coursescope = coursescope or (None if cc98 else CourseScope())
        self._log = Log()
        self._runner = Runner(self._log)
        self._opened_by = ""
        """The line that gives this consultation the name `c`, if the magics hold it."""

    @property
    def board(self) -> Board:
        """The `plan`, `conclusions`, `follow_ups` and `doubts`, and which of them are `stale`."""
        return self._log.state.board

    @property
    def evidence(self) -> Mapping[str, pd.DataFrame]:
        """A copy of each result by its id, with rows numbered from 1 as they are cited."""
        return _Frames(self._log.frames)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Every question so far, with what came of it."""
        return self._log.state.turns

    @property
    def answers(self) -> pd.DataFrame:
        """What the student has answered to clarifying questions, by evidence id."""
        rows = [(id_, each.question, each.text) for id_, each in self._log.state.answers.items()]
        return pd.DataFrame(rows, columns=["id", "question", "answer"], dtype="str").set_index("id")

    @property
    def history(self) -> pd.DataFrame:
        """One row a step, numbered as `replay` and `fork` take them."""
        return history_frame(list(self._log.events))

    def ask(self, question: str) -> Turn:
        """Research a question. The turn's `status` says whether its `text` is an answer."""
        return self._runner.run(self._asking(question))

    def reply(self, text: str) -> Turn:
        """Answer the turn's `clarification`, in any words or by an option's number, and go on."""
        return self._runner.run(self._replying(text))

    def brief(
        self,
        course: str | Iterable[str] | None = None,
        professor: int | str | Iterable[int | str] | None = None,
        major: str | Iterable[str] | None = None,
        forum: str | None = None,
        completed: Mapping[str, str] | Iterable[str] | None = None,
        *,
        gpa: float | None = None,
        language: str | None = None,
    ) -> Turn:
        """Fill the board from data alone, with no model.

        Several courses make a shortlist, and several professors a comparison.

        Args:
            forum: Words to search the forum for.
            completed: The student's courses, each with its grade, `P`, `in progress` or `transfer`.
            gpa: The student's GPA, to show beside a major's rules.
            language: `en` or `zh`; by default the setting, else that of the arguments.
        """
        request = BriefRequest.of(
            course=course,
            professor=professor,
            major=major,
            forum=forum,
            completed=completed,
            gpa=gpa,
        )
        return self._runner.run(self._briefing(request, language))

    def stop(self) -> None:
        """From another thread, end the running turn as `cancelled`."""
        self._runner.stopping.set()

    def correct(self, evidence_id: str, text: str) -> str:
        """Replace one of the `answers`. Returns the id of the new one."""
        text = _checked(text, "answer", _student.LONGEST_ANSWER)
        with self._runner.changing():
            return _student.record_correction(self._log, str(evidence_id).lower().strip("[]"), text)

    def add(self, section: str, /, **fields: Any) -> str | None:
        """Put an item of your own on the board, under the model's checks. Returns its id.

        A step takes `title`, a conclusion `text`, a doubt `claim` and `next_action`, and a
        follow-up, which has no id, `question`. The other fields are those of the `board`'s items.
        """
        return self._runner.edit(lambda: _edits.add_item(self._log, section, fields))

    def edit(self, item_id: str, /, **fields: Any) -> None:
        """Change some fields of a step, a conclusion or a doubt, which is then marked as yours."""
        self._runner.edit(lambda: _edits.edit_item(self._log, item_id, fields))

    def resolve(self, doubt_id: str, *evidence_ids: str) -> None:
        """Close a doubt, on the evidence named or else on what it already cites."""
        self.edit(doubt_id, status="resolved", evidence_ids=evidence_ids or None)

    def remove(self, item_id: str) -> None:
        """Take a step or a conclusion off the board."""
        self._runner.edit(lambda: _edits.remove_item(self._log, item_id))

    def attach(self, frame: pd.DataFrame | Chart, name: str = "A frame from the notebook") -> str:
        """Add a copy of a frame, or of a chart's, as the user's own evidence. Returns its id."""
        frame = getattr(frame, "__dict__", {}).get("_frame", frame)
        with self._runner.changing():
            evidence = _attachments.attach(self._log, frame, str(name))
        if evidence.forum and not self._cc98:
            note = f"{evidence.id} holds forum text, which is not shared with a model."
            warnings.warn(note, PathfinderWarning, stacklevel=2)
        return evidence.id

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything but the model's settings to one JSON file, replacing it atomically."""
        _saved.save(self._log, path_of(path))

    def export(
        self, path: str | os.PathLike[str], *, keep_forum: bool = False, keep_personal: bool = False
    ) -> Omissions:
        """Write a report (`.html`, `.md`) or the evidence (`.xlsx`). Returns what was left out.

        Args:
            keep_forum: Keep the text of posts, which CC98 forbids publishing. Links always stay.
            keep_personal: Keep what the student said about themselves.
        """
        from ..sharing._omissions import Omissions
        from ..sharing._reports import export

        omissions = Omissions.choosing(path_of(path), keep_forum, keep_personal)
        export(self._log, omissions)
        return omissions

    def recheck(self) -> pd.DataFrame:
        """Run the queries again: one row a verified figure, with its value `then` and `now`.

        The consultation itself is not changed.
        """
        return run(recheck(self._log, self._sources(needs_forum=True)))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        model: Model | str | None = None,
        coursescope: CourseScope | None = None,
        cc98: CC98 | None = None,
        glossary: Glossary | None = _DEFAULT_GLOSSARY,
    ) -> Consultation:
        """Open a saved consultation. Only further questions need the model and the sources."""
        log = _saved.load(path_of(path))
        if coursescope is None and cc98 is None:
            coursescope = CourseScope(demo=log.state.campus == "demo")
        return cls(model, coursescope, cc98, glossary)._with_log(log)

    def replay(self, step: int) -> Board:
        """The board just after a step of the `history`."""
        return self._log_until(step).state.board

    def fork(self, step: int | None = None) -> Consultation:
        """An independent copy, as of now or of a step. A question under way there is cancelled."""
        return copy.copy(self)._with_log(self._log_until(step))

    def __repr__(self) -> str:
        state = self._log.state
        return f"<Consultation: questions {len(state.turns)}, evidence {len(state.evidence)}>"

    def _ipython_display_(self) -> None:
        self._views.show()

    def _with_log(self, log: Log) -> Consultation:
        stop_if_running(log)
        self._log, self._runner, self._opened_by = log, Runner(log), ""
        return self

    def _log_until(self, step: int | None) -> Log:
        events = list(self._log.events)
        if step is not None and not (pd.api.types.is_integer(step) and 0 <= step <= len(events)):
            raise InvalidArgumentError(f"A step is a whole number from 0 to {len(events)}.")
        return Log.of(events[:step], self._log.frames)

    def _asking(self, question: str) -> Job:
        question = _checked(question, "question", LONGEST_QUESTION)
        asked = Asked(question=question, language=load_settings().language or language_of(question))
        return Job(lambda: self._log.add(asked), self._model_work())

    def _replying(self, text: str) -> Job:
        text = _checked(text, "answer", _student.LONGEST_ANSWER)
        _student.open_question(self._log)
        return Job(lambda: _student.record_reply(self._log, text), self._model_work())

    def _briefing(self, request: BriefRequest, language: str | None = None) -> Job:
        spoken = load_settings(language=language).language or request.language
        asked = Asked(question=request.title(spoken), language=spoken, is_brief=True)
        sources = self._sources(needs_forum=bool(request.forum))
        return Job(lambda: self._log.add(asked), lambda: run_brief(self._log, sources, request))

    def _model_work(self) -> Callable[[], Coroutine[Any, Any, None]]:
        model, settings = self._resolved_model(), load_settings()
        from ..consultation.agent._loop import run_turn
        from ..consultation.agent._terms import Audit

        audit = Audit(self._glossary._catalog if self._glossary else None, *self._audited)
        return lambda: run_turn(self._log, model, self._sources(), settings, audit)

    def _sources(self, *, needs_forum: bool = False) -> Sources:
        """Code may read the forum without the opt-in, which is about models."""
        forum = self._cc98 or (
            CC98(demo="demo=True" in self._source_names) if needs_forum else None
        )
        scope = self._coursescope
        return Sources(scope._client if scope else None, forum._client if forum else None)

    @property
    def _source_names(self) -> str:
        return ", ".join(repr(each) for each in (self._coursescope, self._cc98) if each)

    @property
    def _views(self) -> Views:
        from ..views._workbench import Views
        from ._actions import Actions

        if self._runner.views is None:
            self._runner.views = Views(
                self._log, lambda view, asked: Actions(self, view)._do(asked)
            )
        return self._runner.views

    @property
    def _is_demo(self) -> bool:
        return self._log.state.campus == "demo" or "demo=True" in self._source_names

    def _model_setting(self) -> Model | str | None:
        return self._model or load_settings().model

    def _resolved_model(self) -> Model:
        model = self._model_setting()
        if not model:
            raise SettingsError(HOW_TO_SET_A_MODEL)
        # Imported late: pydantic-ai takes longer to load than everything else together.
        from ..consultation.agent._models import resolve_model

        return resolve_model(model)


def _checked(text: object, what: str, longest: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidArgumentError(f"The {what} must be text, and not empty.")
    if len(text) > longest:
        raise InvalidArgumentError(f"The {what} may have at most {longest:,} characters.")
    return text.strip().encode(errors="replace").decode()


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
