"""What in a consultation is personal, and everything that it may have reached."""

from __future__ import annotations

import functools
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from ..advice.public_text import Names, courses_in, is_public, learn_names, names_used, words_of
from ..advice.question_told import courses_told
from ..advice.request import PERSONAL_FOCUSES, Reading, Span
from ..core.privacy import Privacy, output_metadata
from ..evidence.lookups import tool_of
from ..evidence.meanings import origins_of, private_columns, schema_of
from ..evidence.store import Evidence, Lookup
from ..evidence.wording import citations_in
from ..planning.columns import FOUND_COURSES
from ..sources.catalog.service import ONLY_SOME_WORDS
from . import events
from .events import SECTIONS, Conclusion, Doubt, FollowUp, Step, Visual
from .fold import ends_a_visit
from .log import Log
from .state import Turn

# What one piece of evidence tells of a student.

Holds = frozenset[Literal["personal", "forum", "former"]]
"""What something may hold besides public matter. `former` is an earlier student's."""

NOTHING: Holds = frozenset()
PERSONAL: Holds = frozenset(["personal"])
FORUM: Holds = frozenset(["forum"])
FORMER: Holds = frozenset(["former"])


@dataclass(frozen=True)
class Exposure:
    """What each part of a piece of evidence may hold. Forum text goes by column, apart."""

    rows: Holds = NOTHING
    """The table, and so its charts and fact lines. That it was looked up can tell something."""
    wording: Holds = NOTHING
    """The title, the addresses and the notes, which repeat what was asked for."""


def has_personal_rows(evidence: Evidence, frame: pd.DataFrame | None) -> bool:
    if evidence.self_reported:
        return True
    if evidence.origin == "notebook":
        return not evidence.known_public
    if evidence.origin not in ("lookup", "derived"):
        return True
    if frame is None:
        return False
    personal = [name for name, kind in private_columns(frame).items() if kind == "personal"]
    is_own = any(origin.privacy == "personal" for origin in origins_of(frame))
    return is_own or any(frame[name].notna().any() for name in personal)


def students_courses(evidence: Evidence, frame: pd.DataFrame | None) -> set[str]:
    """The courses that personal evidence says the student has taken."""
    if evidence.lookup and (tool := tool_of(evidence.lookup)):
        given = evidence.lookup.arguments
        return courses_in(str([given.get(p.name) for p in tool.query.parameters if p.is_personal]))
    if frame is not None and "your_grade" in frame:  # a chain, which lists other courses too
        frame = frame[frame["your_grade"].notna()]
    return _courses_of(frame) if evidence.origin in ("student", "notebook") else set()


def _courses_of(frame: pd.DataFrame | None) -> set[str]:
    if frame is None or "course" not in frame:
        return set()
    return courses_in(" , ".join(map(str, frame["course"].dropna().unique())))


def _asks_only_for(lookup: Lookup, names: Names) -> bool:
    """Whether each word of a look-up is one of the names, or a word of asking."""
    if lookup.of:
        return all(is_public(each, names) for each in lookup.arguments.get("terms", ()))
    words = tool.words_in(lookup.arguments) if (tool := tool_of(lookup)) else []
    return bool(words) and all(is_public(each, names) for each in words)


# Follows private matter through a consultation's log, to everything that it may have reached.

Item = Step | Conclusion | FollowUp | Doubt | Visual

# Any other event is taken to bring something personal, so that a new kind cannot leak.
_BRING_NOTHING = (
    events.Delivered,
    events.ModelCalled,
    events.QueryStarted,
    events.Skipped,
)
_OF_A_FIELD = ("major", "subject")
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
        self.names = _with_spans(self._frames.names, self.state.turns)
        self.questions = {n: self._of_question(n) for n in range(1, self.state.turn + 1)}
        self.anywhere: Holds = NOTHING
        self.besides_questions: Holds = NOTHING
        """What a model can see of the present student, other than what they asked."""
        self._known: defaultdict[int, Holds] = defaultdict(frozenset)
        """What a turn's author, a model or a recipe, had to work from."""
        self._reasons: defaultdict[int, Holds] = defaultdict(frozenset)
        """The part of that which may have decided what was looked up."""
        self._made_in: defaultdict[int, list[Evidence]] = defaultdict(list)
        self._turn_of_text: dict[str, int] = {}
        self._options: tuple[str, ...] = ()
        """Those of the latest question to the student, as the log is followed."""
        self._exposures: dict[str, Exposure] = {}
        self._follow(list(log.events))

    @property
    def taken(self) -> set[str]:
        """The courses of the records that it has been given."""
        return self._frames.taken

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
        in_view = NOTHING  # a model is told all that has come since the student did
        for event in happened:
            brought = NOTHING
            match event:
                case events.Asked():
                    number += 1
                    brought = self._brought_by_question(event, number)
                case events.Understood():
                    brought = self._leaned_on(event.reading, number)
                case events.Replied():
                    brought = self._brought_by_reply(event, number)
                case events.RecordSet():
                    if ends_a_visit(has_record, event):
                        in_view = self.besides_questions = NOTHING
                    has_record = event.evidence is not None
                    brought = PERSONAL if has_record else NOTHING
                case events.QueryEnded() | events.EvidenceAdded():
                    brought = self._brought_by(event.evidence)
                    if is_open and event.evidence and event.evidence.id in self.state.evidence:
                        self._made_in[number].append(event.evidence)
                case events.Updated():
                    brought = self._brought_by_items(event, number)
                case events.Ended():
                    self._options = event.clarification.options if event.clarification else ()
                case _ if not isinstance(event, _BRING_NOTHING):
                    brought = PERSONAL
            self.anywhere, in_view = self.anywhere | brought, in_view | brought
            if not isinstance(event, events.Asked):
                self.besides_questions |= brought
            is_open = is_open or _sets_to_work(event)
            if is_open and number in self.questions:
                self._known[number] |= brought
                if _is_by_a_model(self.state.turns[number - 1]):
                    self._reasons[number] = self._known[number] = self._known[number] | in_view
                elif isinstance(event, events.Understood | events.Replied):
                    self._reasons[number] |= brought
            is_open = is_open and not isinstance(event, events.Ended)

    def _brought_by_question(self, event: events.Asked, number: int) -> Holds:
        """One that an earlier answer suggested tells what that answer knew."""
        if number not in self.questions:
            return PERSONAL
        if offered_in := event.offered_in or self._turn_of_text.get(event.question):
            self.questions[number] |= self._known[offered_in] & PERSONAL
        self._reasons[number] = self.questions[number]
        return PERSONAL if event.is_personal else self.questions[number]

    def _leaned_on(self, reading: Reading, number: int) -> Holds:
        """ "Is it hard?" is about whatever the question before was about.

        "What do I still need?" is about the student's own major and courses.
        """
        if reading.topic in PERSONAL_FOCUSES:
            return PERSONAL
        meant = {*reading.courses, *reading.professors, *reading.majors}
        is_named = not reading.programs or any(s.kind in _OF_A_FIELD for s in reading.spans)
        if is_named and meant <= {span.name for span in reading.spans}:
            return NOTHING
        readings = [(n, turn.reading) for n, turn in enumerate(self.state.turns[: number - 1], 1)]
        before = [n for n, each in readings if each and each.topic != "hello"]
        return self._reasons[before[-1]] if before else NOTHING

    def _brought_by_reply(self, event: events.Replied, number: int) -> Holds:
        """A model asks about the student. Code asks only which course or professor is meant."""
        turn = self.state.turns[min(number, self.state.turn) - 1]
        if _is_by_a_model(turn) or event.corrects:
            return PERSONAL
        is_a_choice = event.may_send or event.text in self._options
        return NOTHING if is_a_choice or self._is_public(event.text) else PERSONAL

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
            return Exposure(PERSONAL, PERSONAL)
        if evidence.origin == "notebook":
            rows = self._of_attached(evidence)
            return Exposure(rows, rows | self._brought_by(evidence))
        holds = self._why_made(evidence)
        if (lookup := evidence.lookup) and lookup.of:
            source = self.state.evidence[lookup.of]
            of = self.exposure(source)
            holds |= of.rows | (FORUM if source.forum else NOTHING)
            return Exposure(holds, holds | of.wording)
        # The links of posts stay, though other posts led to them.
        return Exposure(holds - FORUM if evidence.forum else holds, holds)

    def _of_attached(self, evidence: Evidence) -> Holds:
        """A public table is personal if it came with a personal question, or mirrors a record."""
        courses = _courses_of(self._log.frames[evidence.id])
        question = self._question(evidence.turn)
        is_the_record = courses and courses <= self.taken - courses_in(question)
        return PERSONAL if is_the_record else self.questions.get(evidence.turn, NOTHING)

    def _why_made(self, evidence: Evidence) -> Holds:
        """What was looked up because of something private is private too."""
        reasons, lookup = self._reasons.get(evidence.turn, PERSONAL), evidence.lookup
        if not reasons or lookup is None:
            return reasons
        if _asks_only_for(lookup, self.names):
            reasons -= FORUM
        if any(_asks_only_for(lookup, names) for names in self._asked_publicly(evidence)):
            reasons -= PERSONAL
        return reasons

    def _asked_publicly(self, evidence: Evidence) -> Iterator[Names]:
        """What each public question names, of those that looked it up or were answered from it."""
        for number in self._answered_from[evidence.id] | {evidence.turn}:
            if self.questions.get(number) == NOTHING:
                yield self.names.among(self._question(number))

    @functools.cached_property
    def _answered_from(self) -> defaultdict[str, set[int]]:
        turns = defaultdict(set)
        for number, turn in enumerate(self.state.turns, 1):
            for citation in citations_in(turn.answer):
                turns[citation.evidence_id].add(number)
        return turns

    def _question(self, number: int) -> str:
        """With each nickname or slip of the pen as the name that it stands for."""
        if number not in range(1, self.state.turn + 1):
            return ""
        turn = self.state.turns[number - 1]
        return replacing_spans(turn.question, turn.reading, lambda s: self._resolved(s, number))

    def _resolved(self, span: Span, number: int) -> str:
        """What the words stand for, where that is public."""
        typed = self.state.turns[number - 1].question[span.start : span.end]
        if span.kind == "topic":  # public if the catalog itself has the words
            made = (e for e in self.state.evidence.values() if e.turn == number and e.rows)
            searches = [e for e in made if schema_of(self._log.frames[e.id]) is FOUND_COURSES]
            has_them = searches and all(set(e.notes).isdisjoint(ONLY_SOME_WORDS) for e in searches)
            return "topics" if has_them else typed
        is_a_first_name = span.kind == "professor" and words_of(typed) == words_of(span.name)[:1]
        return typed if is_a_first_name else span.name

    def _of_question(self, number: int) -> Holds:
        spellings = (self.state.turns[number - 1].question, self._question(number))
        is_public = any(map(self._is_public, spellings)) and not courses_told(spellings[0])
        return NOTHING if is_public else PERSONAL

    def _of_cited(self, text: str, listed: Iterable[str] = ()) -> Holds:
        ids = {*listed, *(citation.evidence_id for citation in citations_in(text))}
        cited = [self.state.evidence[id_] for id_ in ids if id_ in self.state.evidence]
        forum = FORUM if any(each.forum for each in cited) else NOTHING
        return forum.union(*(self.exposure(each).rows for each in cited))

    def _is_public(self, text: str) -> bool:
        return is_public(text, self.names)


def replacing_spans(text: str, reading: Reading | None, replacement: Callable[[Span], str]) -> str:
    for span in sorted(reading.spans if reading else (), key=lambda each: -each.start):
        text = f"{text[: span.start]} {replacement(span)} {text[span.end :]}"
    return text


def _is_by_a_model(turn: Turn) -> bool:
    return bool(turn.usage.calls) or not (turn.is_brief or turn.reading)


def _with_spans(known: Names, turns: Iterable[Turn]) -> Names:
    """The reader resolves names that no evidence may hold, as when it declines."""
    names = known.copy()
    add = {"course": names.add_course, "professor": names.add_person}
    for span in (span for turn in turns if turn.reading for span in turn.reading.spans):
        if span.kind != "topic":
            add.get(span.kind, names.add)(span.name)
    return names


def _sets_to_work(event: events.Event) -> bool:
    is_reply = isinstance(event, events.Replied) and event.corrects is None
    return is_reply or isinstance(event, events.Asked | events.Skipped | events.ModelCalled)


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
            if frame is not None and not each.forum and _names_are_a_sources(each, frame):
                learn_names(frame, read.names)
        return read


def _names_are_a_sources(evidence: Evidence, frame: pd.DataFrame) -> bool:
    if evidence.origin == "derived" and not (evidence.self_reported or evidence.lookup):
        schema = schema_of(frame)
        return bool(schema and schema.is_official)
    return evidence.origin == "lookup" or evidence.known_public


# What a displayed workbench records of itself, for `share`.

_MOST_QUESTIONS = 5
_LONGEST_QUESTION = 1_000


def workbench_metadata(log: Log, turns: Collection[int] | None = None) -> dict[str, Any]:
    """Of a view that shows these turns with their items and evidence; by default all."""
    found = Assessment(log)
    numbers = [n for n in found.questions if turns is None or n in turns]
    holds = found.anywhere
    if holds and turns is not None:
        holds = frozenset().union(*_shown_in(found, turns))
    questions = (found.state.turns[n - 1].question for n in numbers[-_MOST_QUESTIONS:])
    names = [
        name for text in questions for name in names_used(text[:_LONGEST_QUESTION], found.names)
    ]
    classes: list[Privacy] = [each for each in ("personal", "forum") if each in holds]
    return output_metadata("public", *classes, names=dict.fromkeys(names))


def _shown_in(found: Assessment, turns: Collection[int]) -> Iterator[Holds]:
    state = found.state

    def is_shown(number: int) -> bool:
        return min(number, state.turn) in turns  # what is attached for the next turn shows now

    ids = {each.id for each in state.evidence.values() if is_shown(each.turn)}
    for number in filter(is_shown, found.questions):
        yield found.questions[number] | found.prose(number)
        ids.update(each.evidence_id for each in citations_in(state.turns[number - 1].answer))
    for section in (*SECTIONS, "visuals"):
        for item in (each for each in getattr(state.whole_board, section) if is_shown(each.turn)):
            yield found.item(item)
            ids.update(getattr(item, "evidence_ids", ()))
    for evidence in (state.evidence[id_] for id_ in ids if id_ in state.evidence):
        exposure = found.exposure(evidence)
        yield exposure.wording
        if evidence.forum:
            yield FORUM
    yield from (PERSONAL for each in state.answers.values() if is_shown(each.turn))
