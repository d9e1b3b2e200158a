"""What in a consultation is personal, and everything that it may have reached."""

from __future__ import annotations

import functools
import re
import threading
import tomllib
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

import pandas as pd
from pydantic import BaseModel

from ..advice.request import fields
from ..core.codes import find_codes, parse_code, usual_key
from ..core.privacy import output_metadata
from ..core.queries import Parameter
from ..core.terms import SEASONS, Term
from ..core.text import folded
from ..evidence.lookups import tool_of
from ..evidence.meanings import columns_of, origins_of, private_columns
from ..evidence.store import Evidence, Lookup
from ..evidence.wording import citations_in
from . import events
from .events import SECTIONS, Conclusion, Doubt, FollowUp, Step, Visual
from .log import Log
from .state import Turn

# The public-question rule: each word is a name that we resolved, or a fixed word of asking.

Words = tuple[str, ...]

# A run of letters and digits, or any other character. So a plus sign or an emoji is a word too.
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_PUNCTUATION = frozenset('.,;:?!()"“”/、。—')
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[-_](?=\w)")
_LONGEST_ENTRY = 10
_LONGEST_CODE = 5
_TITLES = ("dr", "mr", "mrs", "ms", "prof", "professor")
_YEARS = range(2015, 2050)


class Names:
    """The courses, professors and majors that a source is known to have."""

    def __init__(self) -> None:
        self._courses: set[str] = set()
        self._entries: set[Words] = set()

    def add_course(self, key: str) -> None:
        """Reviews carry labels as students typed them, of which only real codes count."""
        if (code := parse_code(key)) and code.subject:
            self._courses.add(code.key)
            self._entries.add(words_of(code.subject))
            if code.suffix:  # as in "MAT 21A and 21B"
                self._entries.add(words_of(f"{code.number}{code.suffix}"))

    def add_person(self, name: str) -> None:
        """Any part of the name will do, except an initial, which could be a grade."""
        words = words_of(name)
        parts = [words, *((word,) for word in words if len(word) > 1)]
        self._entries.update(parts, ((title, *part) for title in _TITLES for part in parts))

    def add(self, name: str) -> None:
        self._entries.add(words_of(name))

    def __contains__(self, words: Words) -> bool:
        return words in self._entries or _course_spelled(words) in self._courses


def is_public(text: str, names: Names) -> bool:
    words = words_of(text)
    return len(words) in _public_runs(words, names)


def names_used(text: str, names: Names) -> list[str]:
    """The pieces of a text that are resolved names."""
    words = words_of(text)
    pieces = (words[at : at + size] for at in range(len(words)) for size in _sizes(words, at))
    return list(dict.fromkeys(" ".join(piece) for piece in pieces if piece in names))


def courses_in(text: str) -> set[str]:
    """Whatever has the shape of a course code, resolved or not."""
    codes = (code for code in find_codes(text, loosely=True) if code.form != "alone")
    return {usual_key(key) for code in codes for key in code.keys}


def words_of(text: str) -> Words:
    plain = _BETWEEN_LETTERS.sub(" ", folded(text)).replace("'s", "").replace("'", "")
    return tuple(word for word in _WORD.findall(plain) if word not in _PUNCTUATION)


def _public_runs(words: Words, names: Names) -> set[int]:
    """Each length at which the words so far divide into known entries."""
    reached, vocabulary = {0}, _vocabulary()
    for at in range(len(words)):
        for size in _sizes(words, at) if at in reached else ():
            if (piece := words[at : at + size]) in vocabulary or piece in names:
                reached.add(at + size)
    return reached


def _sizes(words: Words, at: int) -> Iterable[int]:
    return range(1, min(_LONGEST_ENTRY, len(words) - at) + 1)


def _course_spelled(words: Words) -> str | None:
    """A suffix must touch its number: in "MAT 21 A" the letter could be a grade."""
    if len(words) > _LONGEST_CODE or not any(map(str.isdigit, words[-1])):
        return None
    code = parse_code("".join(words))
    return usual_key(code.key) if code and code.subject else None


@functools.cache
def _vocabulary() -> frozenset[Words]:
    lists = tomllib.loads(files(__package__).joinpath("public_words.toml").read_text("utf-8"))
    describing, asking = (lists[name].split(",") for name in ("describing", "asking"))
    terms = [Term.of(year, season) for season in SEASONS for year in _YEARS]
    spelled = [term.say(language) for term in terms for language in ("en", "zh")]
    entries = [*describing, *asking, *(f"a {each}" for each in describing)]
    return frozenset(map(words_of, [*entries, *spelled]))


# What one piece of evidence tells of a student, and which names it resolves.

Holds = frozenset[Literal["personal", "forum"]]
"""What something may hold besides public matter."""

NOTHING: Holds = frozenset()
PERSONAL: Holds = frozenset(["personal"])
FORUM: Holds = frozenset(["forum"])

_NAMING_PARAMETERS = ("course", "courses", "professor", "instructor", "major")
_LARGEST_LIMIT = 10_000
_SHORTEST_ID = 4  # a shorter number could be part of a GPA
_OTHER_NAMES = ("major_code", "department")


@dataclass(frozen=True)
class Exposure:
    """What each part of a piece of evidence may hold. Forum text goes by column, apart."""

    rows: Holds = NOTHING
    """Any one row, and so its fact line."""
    selection: Holds = NOTHING
    """The table as a whole, and so a chart of it: which rows it has can tell something."""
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


def learn_names(frame: pd.DataFrame, names: Names) -> None:
    """From rows that a source returned."""
    for name, column in columns_of(frame).items():
        if column.subject in (None, "period") and name not in _OTHER_NAMES:
            continue
        for value in map(str, frame[name].dropna().unique()):
            if column.subject == "course":
                names.add_course(value)
            elif column.subject == "professor" and column.unit != "id":
                names.add_person(value)
            elif column.unit != "id" or len(value) >= _SHORTEST_ID:
                names.add(value)
                for other in fields()[value].names if value in fields() else ():
                    names.add(other)  # what students call the major


def students_courses(evidence: Evidence, frame: pd.DataFrame | None) -> set[str]:
    """The courses that personal evidence says the student has taken."""
    if evidence.lookup:
        parameters = _parameters(evidence.lookup)
        given = evidence.lookup.arguments.items()
        own = (
            value for name, value in given if name in parameters and parameters[name].is_personal
        )
        return courses_in(" , ".join(_texts(list(own))))
    if frame is not None and evidence.origin in ("student", "notebook") and "course" in frame:
        return courses_in(" , ".join(map(str, frame["course"].dropna().unique())))
    return set()


def of_lookup(
    lookup: Lookup, frame: pd.DataFrame | None, names: Names, taken: set[str], known: Holds
) -> Exposure:
    """For a look-up by a model or a recipe that knew something private, which may be in it.

    Args:
        taken: Courses that only the student's record could have suggested.
        known: What its author knew.
    """
    parameters = _parameters(lookup)
    private = [
        name
        for name, value in lookup.arguments.items()
        if not _is_public_argument(value, parameters.get(name), names)
    ]
    if any(name not in _NAMING_PARAMETERS for name in private):
        # A search. A catalog's row says the same whatever found it, but a review repeats the words.
        return Exposure(NOTHING if is_official(frame) else known, known, known)
    if taken & courses_in(" , ".join(_texts(lookup.arguments))):
        return Exposure(NOTHING, known, known)
    return Exposure(wording=known if private else NOTHING)


def is_official(frame: pd.DataFrame | None) -> bool:
    return frame is not None and all(each.standing == "official" for each in origins_of(frame))


def _parameters(lookup: Lookup) -> dict[str, Parameter]:
    tool = tool_of(lookup)
    return {each.name: each for each in tool.query.parameters} if tool else {}


def _is_public_argument(value: Any, parameter: Parameter | None, names: Names) -> bool:
    if isinstance(value, list | tuple):
        return all(_is_public_argument(each, parameter, names) for each in value)
    if value is None or isinstance(value, bool):
        return True
    if isinstance(value, int):  # a limit, or an id that must then be a known one
        is_name = parameter is not None and parameter.name in _NAMING_PARAMETERS
        return is_public(str(value), names) or (not is_name and value <= _LARGEST_LIMIT)
    if isinstance(value, str) and parameter and value in _choices(parameter.type):
        return True
    return all(is_public(text, names) for text in _texts(value))


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from _texts(list(value.items()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each)
    else:
        yield str(value)


# Follows private matter through a consultation's log, to everything that it may have reached.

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
    return output_metadata("public", *holds, names=dict.fromkeys(names), beside=found.anywhere)


def _shown_in(found: Assessment, turns: Collection[int]) -> Iterator[Holds]:
    state = found.state

    def is_shown(number: int) -> bool:
        return min(number, state.turn) in turns  # what is attached for the next turn shows now

    ids = {each.id for each in state.evidence.values() if is_shown(each.turn)}
    for number in filter(is_shown, found.questions):
        yield found.questions[number] | found.prose(number)
        ids.update(each.evidence_id for each in citations_in(state.turns[number - 1].answer))
    for section in (*SECTIONS, "visuals"):
        for item in (each for each in getattr(state.board, section) if is_shown(each.turn)):
            yield found.item(item)
            ids.update(getattr(item, "evidence_ids", ()))
    for evidence in (state.evidence[id_] for id_ in ids if id_ in state.evidence):
        exposure = found.exposure(evidence)
        yield exposure.rows | exposure.selection | exposure.wording
        if evidence.forum:
            yield FORUM
    yield from (PERSONAL for each in state.answers.values() if is_shown(each.turn))
