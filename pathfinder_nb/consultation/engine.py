"""A consultation from the inside: what `pf.Consultation`, the magics and the workbench all call."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pandas as pd

from ..advice.conditions import with_control_set
from ..advice.request import BriefRequest
from ..core.errors import InvalidArgumentError, PathfinderError
from ..core.language import Phrase, language_of, say, speaking
from ..core.loop import run
from ..core.settings import load_settings
from ..evidence import store
from ..evidence.lookups import Connections
from ..evidence.store import Evidence
from ..glossary.glossaries import Audit
from ..sources.catalog.service import Catalog
from ..student.record import Given, Record
from ..student.transcripts import Unread
from . import replies
from .answering import answer_from_data, run_brief
from .board import add_item, edit_item, remove_item
from .events import Asked, Ended, Skipped
from .hearing import note_what_is_told
from .log import Log, Screen
from .own_courses import take_back_courses_told
from .own_programs import programs_typed, set_programs
from .state import Turn

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from ..views.workbench import Views


T = TypeVar("T")


class Job(NamedTuple):
    open_turn: Callable[[], None]
    work: Callable[[], Coroutine[Any, Any, None]]


class Runner:
    """Runs the turns one at a time, and keeps the views in step."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._writing = threading.Lock()
        self.stopping = threading.Event()
        self.views: Views | None = None

    @property
    def is_busy(self) -> bool:
        return self._writing.locked()

    def run(self, job: Job, on_open: Callable[[], object] = lambda: None) -> Turn:
        with self._opened(job, on_open):
            self._work(job)
        return self._log.state.turns[-1]

    def start(self, job: Job, on_open: Callable[[], object]) -> None:
        """Open the turn now and work in a thread, so that the kernel can hear a widget."""

        def finish(turn: contextlib.ExitStack) -> None:
            # An error is already in the log, as the end of the turn.
            with turn, contextlib.suppress(PathfinderError):
                self._work(job)

        turn = contextlib.ExitStack()
        turn.enter_context(self._opened(job, on_open))
        threading.Thread(target=finish, args=[turn], daemon=True).start()

    def edit(self, change: Callable[[], T]) -> T:
        """During a turn it goes to the loop, so that it falls between two of the turn's steps."""
        if not self.is_busy:
            with self.changing():
                return change()

        async def on_the_loop() -> T:
            return change()

        result = run(on_the_loop())
        if self.views:
            if self.is_busy:
                self.views.refresh()
            else:
                self.views.settle()
        return result

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        if not self._writing.acquire(blocking=False):
            raise PathfinderError(
                say(
                    "This consultation is still answering another question.",
                    "这次咨询仍在回答另一个问题。",
                )
            )
        try:
            yield
        finally:
            self._writing.release()
            if self.views:
                self.views.settle()

    @contextlib.contextmanager
    def _opened(self, job: Job, on_open: Callable[[], object]) -> Iterator[None]:
        with self.changing():
            self.stopping.clear()
            try:
                job.open_turn()
                on_open()
                yield
            finally:
                self._log.stop_if_running()

    def _work(self, job: Job) -> None:
        with contextlib.suppress(asyncio.CancelledError), speaking(self._log.state.language):
            run(job.work(), on_tick=self._tick)

    def _tick(self) -> None:
        if self.stopping.is_set():
            raise asyncio.CancelledError
        if self.views:
            self.views.refresh()


LONGEST_QUESTION = 20_000
_SKIPPED = Phrase("You skipped the question.", "你跳过了这个问题。")
_ASK_ANEW = Phrase("That answer cannot be made again. Ask anew.", "这个回答无法重做，请重新提问。")
_QUESTION, _ANSWER = Phrase("question", "问题"), Phrase("answer", "回答")


class Engine:
    def __init__(
        self, log: Log, connections: Connections, model: Model | str | None, audit: Audit
    ) -> None:
        log.stop_if_running()
        self.log, self.connections, self.model, self.audit = log, connections, model, audit
        self.screen = Screen(is_demo=self.is_demo)
        self.runner = Runner(log)
        self.unread_lines: list[Unread] = []
        """Of the record. They may hold anything, so they stay out of the log and its files."""
        self._missed_catalog = False

    @property
    def is_demo(self) -> bool:
        return self.log.state.campus == "demo" or self.connections.is_demo

    @property
    def has_model(self) -> bool:
        return bool(self.model_setting())

    @property
    def waits_for_a_choice(self) -> bool:
        """A brief has asked for a major, a degree or a track, and goes on with no model."""
        turns = self.log.state.turns
        return bool(turns and turns[-1].reading and turns[-1].reading.waiting)

    def model_setting(self) -> Model | str | None:
        return self.model or load_settings().model

    @property
    def record(self) -> Record | None:
        record_id = self.log.state.record_id
        if record_id is None:
            return None
        record = Record(self.log.frames[record_id])
        record.unread_lines, record.missed_catalog = list(self.unread_lines), self._missed_catalog
        return record

    @property
    def catalog(self) -> Catalog | None:
        services = self.connections.services(for_model=False)
        return next((each for each in services if isinstance(each, Catalog)), None)

    def set_record(self, record: Given, *, is_correction: bool = False) -> bool:
        """True if that has left some questions with an earlier student."""
        given = Record() if record is None else Record(record).with_catalog(self.catalog)
        # Lines that were not understood are no record, which would say that nothing was taken.
        frame = None if record is None or (given.unread and not given) else given.frame
        with self.runner.changing():
            before = self.log.state
            self.unread_lines, self._missed_catalog = given.unread_lines, given.missed_catalog
            replies.set_record(self.log, frame, is_correction=is_correction)
            is_another = self.log.state.former_turns != before.former_turns
            if self.log.state.board is not before.board:
                self.screen.render_errors.clear()
            return is_another

    def set_programs(self, given: object) -> None:
        """Names as a person types them. With none, the student's are forgotten."""
        programs = run(programs_typed(given, self.connections.sources(for_model=False)))
        with self.runner.changing():
            set_programs(self.log, programs)

    def next_student(self, record: Given = None) -> None:
        given = None if record is None else Record(record)  # first, since it may be refused
        self.set_record(None)
        if given is not None:
            self.set_record(given)

    def asking(self, question: str, again: int | None = None) -> Job:
        question = _checked(question, _QUESTION, LONGEST_QUESTION)
        language = load_settings().language or language_of(question)
        asked = Asked(question=question, language=language, again=again)
        return Job(lambda: self.log.add(asked), self._answering())

    def replying(self, text: str) -> Job:
        text = _checked(text, _ANSWER, replies.LONGEST_ANSWER)
        replies.open_question(self.log)
        work = self._answering_from_data() if self.waits_for_a_choice else self._answering()
        return Job(lambda: replies.record_reply(self.log, text), work)

    def briefing(
        self,
        request: BriefRequest,
        language: str | None = None,
        offered_in: int | None = None,
        again: int | None = None,
    ) -> Job:
        spoken = load_settings(language=language).language or request.language
        asked = Asked(
            question=request.title(spoken),
            language=spoken,
            is_brief=True,
            is_personal=request.is_personal,
            offered_in=offered_in or again,
            again=again,
            brief=request.arguments(),
        )
        sources = self.connections.sources(for_model=not request.forum)
        return Job(lambda: self.log.add(asked), lambda: run_brief(self.log, sources, request))

    def asking_again(self, number: int, changes: Mapping[str, str]) -> Job:
        """An earlier question or brief, with the record as it is now and any changed controls."""
        state = self.log.state
        if not state.former_turns < number <= state.turn:
            raise InvalidArgumentError(_ASK_ANEW.say())
        turn = state.turns[number - 1]
        if not (turn.is_brief or changes or (turn.brief and not turn.usage.calls)):
            return self.asking(turn.question, number)
        if (brief := turn.brief or (turn.asked.brief if turn.asked else None)) is None:
            raise InvalidArgumentError(_ASK_ANEW.say())
        for name, typed in changes.items():
            brief = with_control_set(brief, name, typed)
        try:
            request = BriefRequest.of(**brief)
        except InvalidArgumentError as error:  # the control has a label, so no argument is named
            raise InvalidArgumentError(str(error).split(": ", 1)[-1]) from None
        return self.briefing(request, turn.language, again=number)

    def retrying(self) -> Job:
        """The latest question or brief, once more."""
        state = self.log.state
        if not state.own_turns:
            raise InvalidArgumentError(
                say("This student has asked nothing yet.", "这位学生还没有提问。")
            )
        if state.turns[-1].is_brief:
            return self.asking_again(state.turn, {})
        return self.asking(state.turns[-1].question, state.turn)

    def skipping(self) -> Job:
        """A model goes on without an answer to the clarifying question. A brief cannot."""
        replies.open_question(self.log)

        async def give_up() -> None:
            self.log.add(Ended(status="cancelled", notices=(_SKIPPED.say(),)))

        can_go_on = self.has_model and not self.waits_for_a_choice
        return Job(lambda: self.log.add(Skipped()), self._answering() if can_go_on else give_up)

    def stop(self) -> None:
        self.runner.stopping.set()

    def correct(self, evidence_id: str, text: str) -> str:
        text = _checked(text, _ANSWER, replies.LONGEST_ANSWER)
        old_id = str(evidence_id).lower().strip("[]")
        sources = self.connections.sources(for_model=False)
        with self.runner.changing():
            new_id = replies.record_correction(self.log, old_id, text)
            take_back_courses_told(self.log, old_id)
            run(note_what_is_told(self.log, sources, self.log.state.answers[new_id].text, new_id))
            return new_id

    def add(self, section: str, fields: Mapping[str, Any]) -> str | None:
        return self.runner.edit(lambda: add_item(self.log, section, fields))

    def edit(self, item_id: str, fields: Mapping[str, Any]) -> None:
        self.runner.edit(lambda: edit_item(self.log, item_id, fields))

    def remove(self, item_id: str) -> None:
        self.runner.edit(lambda: remove_item(self.log, item_id))

    def attach(
        self, frame: object, name: str, drawing: Mapping[str, Any] | None = None
    ) -> Evidence:
        with self.runner.changing():
            # It is for the question that is waiting, or else for the next.
            turn = self.log.state.turn + (self.log.state.status != "needs_input")
            return store.attach(self.log, frame, name, turn=turn, drawing=drawing)

    def log_until(self, step: int | None) -> Log:
        events = list(self.log.events)
        if step is not None and not (pd.api.types.is_integer(step) and 0 <= step <= len(events)):
            raise InvalidArgumentError(
                say(
                    f"A step is a whole number from 0 to {len(events)}.",
                    f"步骤须是 0 到 {len(events)} 之间的整数。",
                )
            )
        return Log.of(events[:step], self.log.frames)

    def fork(self, step: int | None) -> Engine:
        return Engine(self.log_until(step), self.connections, self.model, replace(self.audit))

    def _answering_from_data(self) -> Callable[[], Coroutine[Any, Any, None]]:
        sources = self.connections.sources(for_model=False)
        return lambda: answer_from_data(self.log, sources, is_demo=self.is_demo)

    def _answering(self) -> Callable[[], Coroutine[Any, Any, None]]:
        if not (named := self.model_setting()):
            return self._answering_from_data()
        # Imported late: pydantic-ai takes longer to load than everything else together.
        from ..assistant.models import resolve_model
        from .model_loop import run_turn
        from .prompt import Context

        model, settings = resolve_model(named), load_settings()
        context = Context(self.log, self.connections.sources(), self.screen)
        return lambda: run_turn(context, model, settings, self.audit)


def _checked(text: object, what: Phrase, longest: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidArgumentError(
            say(f"The {what.en} must be text, and not empty.", f"{what.zh}必须是文字，且不能为空。")
        )
    if len(text) > longest:
        raise InvalidArgumentError(
            say(
                f"The {what.en} may have at most {longest:,} characters.",
                f"{what.zh}最多只能有 {longest:,} 个字符。",
            )
        )
    return text.strip().encode(errors="replace").decode()
