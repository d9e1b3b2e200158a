"""Follows private matter through a consultation's log, to everything that it may have reached."""

from __future__ import annotations

import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import BaseModel

from ...core.text._citations import citations_in
from ..record import _events as events
from ..record._items import SECTIONS, Conclusion, Doubt, Evidence, FollowUp, Step, Visual
from ..record._log import Log
from ..record._state import Turn
from ._evidence import (
    FORUM,
    NOTHING,
    PERSONAL,
    Exposure,
    Holds,
    has_personal_rows,
    is_official,
    learn_names,
    of_lookup,
    students_courses,
)
from ._questions import Names, courses_in, is_public

Item = Step | Conclusion | FollowUp | Doubt | Visual

# Any other event is taken to bring something personal, so that a new kind cannot leak.
_BRING_NOTHING = (
    events.Understood,
    events.Delivered,
    events.ModelCalled,
    events.QueryStarted,
    events.Ended,
)
_NOT_PROSE = ("id", "author", "status", "confidence")


@dataclass
class _Frames:
    """What has been read from a log's frames, each only once, as they never change."""

    names: Names = field(default_factory=Names)
    is_personal: dict[str, bool] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)


_read: weakref.WeakKeyDictionary[Log, _Frames] = weakref.WeakKeyDictionary()
_reading = threading.Lock()


class Assessment:
    """Turns count from 1. Whatever is not shown to be public holds something."""

    def __init__(self, log: Log) -> None:
        # The state first: the events then reach at least as far, should a turn be running.
        self.state, self._log = log.state, log
        self._frames = _read_frames(log, self.state.evidence.values())
        self.names = self._frames.names
        self.questions = dict(enumerate(map(self._of_question, self.state.turns), 1))
        self.anywhere: Holds = NOTHING
        self._known: defaultdict[int, Holds] = defaultdict(frozenset)
        """What a turn's author, a model or a recipe, had to work from."""
        self._made_in: defaultdict[int, list[Evidence]] = defaultdict(list)
        self._turn_of_text: dict[str, int] = {}
        self._exposures: dict[str, Exposure] = {}
        self._follow(list(log.events))

    def prose(self, number: int) -> Holds:
        """Of the answer, the notices and the board items that a turn wrote."""
        if number not in self.questions:
            return PERSONAL
        turn = self.state.turns[number - 1]
        made = [self.exposure(each).wording for each in self._made_in[number]]
        return self._known[number].union(*made, self._of_cited(turn.answer))

    def item(self, item: Item) -> Holds:
        texts = _texts_of(item)
        cited = self._of_cited(" ".join(texts), getattr(item, "evidence_ids", ()))
        if item.author != "person":
            return self.prose(item.turn) | cited
        written = (self._turn_of_text.get(text) for text in texts if not self._is_public(text))
        return cited.union(*(self.prose(number) if number else PERSONAL for number in written))

    def exposure(self, evidence: Evidence) -> Exposure:
        if evidence.id not in self._exposures:
            self._exposures[evidence.id] = self._exposure(evidence)
        return self._exposures[evidence.id]

    def _follow(self, happened: Iterable[events.Event]) -> None:
        number, is_open, has_record = 0, False, False
        for event in happened:
            brought = NOTHING
            match event:
                case events.Asked():
                    number += 1
                    brought = (
                        PERSONAL if event.is_personal else self.questions.get(number, PERSONAL)
                    )
                    self._known[number] = PERSONAL if has_record else NOTHING
                case events.RecordSet():
                    has_record, brought = event.evidence is not None, PERSONAL
                case events.QueryEnded() | events.EvidenceAdded():
                    brought = self._brought_by(event.evidence)
                    if is_open and event.evidence and event.evidence.id in self.state.evidence:
                        self._made_in[number].append(event.evidence)
                case events.Updated():
                    brought = self._brought_by_items(event, number)
                case _ if not isinstance(event, _BRING_NOTHING):
                    brought = PERSONAL
            self.anywhere |= brought
            is_open = is_open or _sets_to_work(event)
            if is_open and number in self.questions:
                self._known[number] |= brought | self._remembered(self.state.turns[number - 1])
            is_open = is_open and not isinstance(event, events.Ended)

    def _remembered(self, turn: Turn) -> Holds:
        """A model is told all that came before. Code keeps only the courses that were taken."""
        if turn.usage.calls or not (turn.is_brief or turn.reading):
            return self.anywhere
        return PERSONAL if turn.reading and turn.reading.completed else NOTHING

    def _brought_by(self, evidence: Evidence | None) -> Holds:
        if evidence is None:
            return NOTHING
        is_named_privately = evidence.origin == "notebook" and not self._is_public(evidence.title)
        is_personal = self._frames.is_personal.get(evidence.id, True) or is_named_privately
        return (PERSONAL if is_personal else NOTHING) | (FORUM if evidence.forum else NOTHING)

    def _brought_by_items(self, event: events.Updated, number: int) -> Holds:
        """A person who only resolves a doubt has typed nothing."""
        brought = NOTHING
        for item in (each for section in SECTIONS for each in getattr(event, section) or ()):
            for text in _texts_of(item):
                if item.author != "person":
                    self._turn_of_text[text] = number
                elif text not in self._turn_of_text and not self._is_public(text):
                    brought = PERSONAL
        return brought

    def _exposure(self, evidence: Evidence) -> Exposure:
        if self._frames.is_personal[evidence.id]:
            return Exposure(PERSONAL, PERSONAL, PERSONAL)
        if evidence.origin == "notebook":
            return Exposure(wording=self._brought_by(evidence))
        lookup, known = evidence.lookup, self._known.get(evidence.turn, PERSONAL)
        frame = self._log.frames.get(evidence.id)
        if lookup is None:
            is_public = evidence.known_public or is_official(frame)
            return Exposure(NOTHING if is_public else known, known, known)
        own = Exposure()
        if known:
            asked = self.state.turns[evidence.turn - 1].question if evidence.turn else ""
            taken = self._frames.taken - courses_in(asked) if self._frames.taken else set()
            own = of_lookup(lookup, frame, self.names, taken, known)
        if evidence.forum:  # its links stay, whatever words found them
            return Exposure(wording=own.wording)
        if lookup.of is None:
            return own
        source = self.state.evidence[lookup.of]
        of, forum = self.exposure(source), FORUM if source.forum else NOTHING
        rows = own.rows | of.rows | forum
        return Exposure(rows, own.selection | of.selection | rows, own.wording | of.wording | rows)

    def _of_question(self, turn: Turn) -> Holds:
        text = turn.question
        spans = sorted(turn.reading.spans if turn.reading else (), key=lambda span: -span.start)
        for span in spans:  # a nickname or a slip of the pen stands for its name
            text = f"{text[: span.start]} {span.name} {text[span.end :]}"
        return NOTHING if self._is_public(turn.question) or self._is_public(text) else PERSONAL

    def _of_cited(self, text: str, listed: Iterable[str] = ()) -> Holds:
        ids = {*listed, *(citation.evidence_id for citation in citations_in(text))}
        cited = [self.state.evidence[id_] for id_ in ids if id_ in self.state.evidence]
        forum = FORUM if any(each.forum for each in cited) else NOTHING
        return forum.union(*(self.exposure(each).rows for each in cited))

    def _is_public(self, text: str) -> bool:
        return is_public(text, self.names)


def _sets_to_work(event: events.Event) -> bool:
    is_reply = isinstance(event, events.Replied) and event.corrects is None
    return is_reply or isinstance(event, events.Asked | events.ModelCalled)


def _texts_of(item: BaseModel) -> list[str]:
    return [value for name, value in item if isinstance(value, str) and name not in _NOT_PROSE]


def _read_frames(log: Log, evidence: Iterable[Evidence]) -> _Frames:
    with _reading:
        read = _read.setdefault(log, _Frames())
        for each in evidence:
            if each.id in read.is_personal:
                continue
            frame = log.frames.get(each.id)
            read.is_personal[each.id] = has_personal_rows(each, frame)
            if read.is_personal[each.id]:
                read.taken |= students_courses(each, frame)
            if (
                frame is not None
                and not each.forum
                and (each.origin == "lookup" or each.known_public)
            ):
                learn_names(frame, read.names)
        return read
