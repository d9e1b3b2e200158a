"""A consultation from the inside: what `pf.Consultation`, the magics and the workbench all call."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..analysis.transcripts._record import Given, Record
from ..consultation.board import _edits, _student
from ..consultation.board._bookkeeping import stop_if_running
from ..consultation.briefs._request import BriefRequest
from ..consultation.briefs._running import run_brief
from ..consultation.evidence import _attachments
from ..consultation.record._events import Asked, Ended
from ..consultation.record._items import Evidence
from ..consultation.record._log import Log
from ..consultation.record._screen import Screen
from ..core._errors import InvalidArgumentError
from ..core._settings import load_settings
from ..core.text._language import Phrase, language_of, say
from ..terminology._audit import Audit
from ._connections import Connections
from ._runner import Job, Runner

if TYPE_CHECKING:
    from pydantic_ai.models import Model

LONGEST_QUESTION = 20_000
_SKIPPED = Phrase("You skipped the question.", "你跳过了这个问题。")
_QUESTION, _ANSWER = Phrase("question", "问题"), Phrase("answer", "回答")


class Engine:
    def __init__(
        self, log: Log, connections: Connections, model: Model | str | None, audit: Audit
    ) -> None:
        stop_if_running(log)
        self.log, self.connections, self.model, self.audit = log, connections, model, audit
        self.screen = Screen(is_demo=self.is_demo)
        self.runner = Runner(log)
        self._briefs: dict[int, BriefRequest] = {}
        """By turn, since a brief's title cannot be asked again as a question."""

    @property
    def is_demo(self) -> bool:
        return self.log.state.campus == "demo" or self.connections.is_demo

    @property
    def has_model(self) -> bool:
        return bool(self.model_setting())

    def model_setting(self) -> Model | str | None:
        return self.model or load_settings().model

    @property
    def record(self) -> Record | None:
        record_id = self.log.state.record_id
        return Record(self.log.frames[record_id]) if record_id else None

    def set_record(self, record: Given) -> None:
        frame = None if record is None else Record(record).frame
        with self.runner.changing():
            _student.set_record(self.log, frame)

    def asking(self, question: str) -> Job:
        question = _checked(question, _QUESTION, LONGEST_QUESTION)
        asked = Asked(question=question, language=load_settings().language or language_of(question))
        return Job(lambda: self.log.add(asked), self._answering())

    def replying(self, text: str) -> Job:
        text = _checked(text, _ANSWER, _student.LONGEST_ANSWER)
        _student.open_question(self.log)
        return Job(lambda: _student.record_reply(self.log, text), self._answering())

    def briefing(self, request: BriefRequest, language: str | None = None) -> Job:
        spoken = load_settings(language=language).language or request.language
        asked = Asked(
            question=request.title(spoken),
            language=spoken,
            is_brief=True,
            is_personal=request.completed is not None or request.gpa is not None,
        )
        sources = self.connections.sources(for_model=not request.forum)

        def open_turn() -> None:
            self.log.add(asked)
            self._briefs[self.log.state.turn] = request

        return Job(open_turn, lambda: run_brief(self.log, sources, request))

    def retrying(self) -> Job:
        """The latest question or brief, once more."""
        turn = self.log.state.turns[-1]
        if request := self._briefs.get(self.log.state.turn):
            return self.briefing(request, turn.language)
        return self.asking(turn.question)

    def skip(self) -> None:
        """Pass over the clarifying question, and end its turn."""
        _student.open_question(self.log)
        notice = _SKIPPED.say(self.log.state.language)
        with self.runner.changing():
            self.log.add(Ended(status="cancelled", notices=(notice,)))

    def stop(self) -> None:
        self.runner.stopping.set()

    def correct(self, evidence_id: str, text: str) -> str:
        text = _checked(text, _ANSWER, _student.LONGEST_ANSWER)
        with self.runner.changing():
            return _student.record_correction(self.log, str(evidence_id).lower().strip("[]"), text)

    def add(self, section: str, fields: Mapping[str, Any]) -> str | None:
        return self.runner.edit(lambda: _edits.add_item(self.log, section, fields))

    def edit(self, item_id: str, fields: Mapping[str, Any]) -> None:
        self.runner.edit(lambda: _edits.edit_item(self.log, item_id, fields))

    def remove(self, item_id: str) -> None:
        self.runner.edit(lambda: _edits.remove_item(self.log, item_id))

    def attach(
        self, frame: object, name: str, drawing: Mapping[str, Any] | None = None
    ) -> Evidence:
        with self.runner.changing():
            return _attachments.attach(self.log, frame, name, drawing)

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

    def _answering(self) -> Callable[[], Coroutine[Any, Any, None]]:
        if not (named := self.model_setting()):
            from ..consultation.questions._answering import answer_from_data

            sources = self.connections.sources(for_model=False)
            return lambda: answer_from_data(self.log, sources, is_demo=self.is_demo)
        # Imported late: pydantic-ai takes longer to load than everything else together.
        from ..consultation.agent._context import Context
        from ..consultation.agent._loop import run_turn
        from ..consultation.agent._models import resolve_model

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
