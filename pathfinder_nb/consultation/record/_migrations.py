"""Brings a log that an earlier release saved up to date."""

from __future__ import annotations

from ...answers._checker import Checker
from ...core.text._citations import Citation
from ...core.text._language import Language
from ._events import Asked, Ended, Event, Updated
from ._items import Conclusion
from ._log import Log


def from_version_1(log: Log) -> Log:
    """Answers and conclusions get fact lines. Their text and their verdicts stay as they were."""
    checker = Checker()
    for id_, frame in log.frames.items():
        checker.add_evidence(id_, frame, is_users=log.is_users(id_))
    events: list[Event] = []
    language: Language = "en"
    for event in log.events:
        if isinstance(event, Asked):
            language = event.language
        elif isinstance(event, Ended):
            event = event.model_copy(update={"facts": checker.answer(event.answer, language).facts})
        elif isinstance(event, Updated):
            conclusions = tuple(_with_facts(each, checker, language) for each in event.conclusions)
            event = event.model_copy(update={"conclusions": conclusions})
        events.append(event)
    return Log.of(events, log.frames)


def _with_facts(conclusion: Conclusion, checker: Checker, language: Language) -> Conclusion:
    listed = [Citation(id_, None) for id_ in conclusion.evidence_ids]
    facts = checker.answer(conclusion.text, language, implied=listed).facts
    return conclusion.model_copy(update={"facts": facts})
