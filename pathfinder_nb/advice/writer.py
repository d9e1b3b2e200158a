"""What every brief works with: its look-ups, and the answer that it is writing."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import pandas as pd
from pydantic_core import to_jsonable_python

from ..core.errors import FileError, ServiceError
from ..core.frames import with_provenance
from ..core.language import Phrase, Public
from ..core.privacy import caveat
from ..evidence.calculations import analyse
from ..evidence.columns import COVERAGE_YEARS
from ..evidence.lookups import Research, Sources, Work, failures_in, lookup_tools
from ..evidence.references import escaped
from ..evidence.store import Evidence
from ..evidence.wording import CheckedAnswer, citations_in
from ..student.listings import Listing
from ..student.record import Record
from .programs import major_in
from .request import BriefRequest

# The three ways in which a brief's step can end, and the rows that it may find.


@dataclass(frozen=True)
class Row:
    citation: str
    """Such as `e2.1`."""
    cells: dict[Any, Any]
    """With None for what is missing."""

    def __getitem__(self, column: str) -> Any:
        return self.cells[column]

    def get(self, column: str) -> Any:
        return self.cells.get(column)

    def value(self, column: str) -> str:
        """A reference to a cell's bare value, for words or a heading that say what it is."""
        return f"{{{self.citation}.{column}:value}}"

    def worded(self, column: str) -> str:
        """A reference to a cell's value with its meaning, as in "20 ratings"."""
        return f"{{{self.citation}.{column}:words}}"

    def in_table(self, column: str) -> str | None:
        """Under a heading. Units keep their word, as they may be a range or other text."""
        if self.get(column) in (None, ""):
            return None
        return self.worded(column) if column == "units" else self.value(column)

    @property
    def places(self) -> dict[str, str]:
        """For a Phrase: `{units}` is the bare value, and `{units_words}` the worded one.

        The citation follows the last value, unless `{cite}` puts it later in the sentence.
        """
        bare = {name: self.value(name) for name in self.cells}
        worded = {f"{name}_words": self.worded(name) for name in self.cells}
        return bare | worded | {"cite": f"[{self.citation}]"}


@dataclass(frozen=True)
class Found:
    id: str
    frame: pd.DataFrame

    @functools.cached_property
    def rows(self) -> list[Row]:
        return [
            Row(f"{self.id}.{number}", {name: _or_none(value) for name, value in cells.items()})
            for number, cells in enumerate(self.frame.to_dict("records"), 1)
        ]

    @property
    def count(self) -> str:
        """A reference to the number of rows, as in "12 courses"."""
        return f"{{{self.id}.rows}}"


@dataclass(frozen=True)
class Empty:
    """The source answered, and has nothing. Only then may a brief say that there is nothing."""

    reason: str = ""


@dataclass(frozen=True)
class Failed:
    """The source did not answer. The writer says so in the answer, whatever the recipe does."""


Outcome = Found | Empty | Failed


def rows_of(outcome: Outcome | None) -> list[Row]:
    return outcome.rows if isinstance(outcome, Found) else []


def _or_none(value: Any) -> Any:
    return None if pd.api.types.is_scalar(value) and pd.isna(value) else value


# A brief's steps: look-ups and statistics, each recorded as evidence.

THE_REST = Phrase("The others are in the evidence [{id}].", "其余见证据 [{id}]。")
_FAILURE = Phrase("Could not look up “{title}”. {why}", "未能查询“{title}”。{why}")
_PART_FAILED = Phrase("“{title}” is incomplete. {why}", "“{title}”不完整。{why}")
_UNNAMED = Phrase("professor no. {id}", "编号为 {id} 的教授")


class Steps:
    def __init__(self, research: Research) -> None:
        self._store, self._research = research.store, research
        self.sources = research.sources
        self.language = research.store.state.language
        self.failures: list[str] = []
        """What could not be looked up, and why."""
        self.absences: list[str] = []
        """What the sources said where they had nothing."""
        self._names: dict[int, str] = {}
        self._listings: Mapping[str, Listing] = {}

    def can(self, method: str) -> bool:
        """Whether the consultation has the source of this look-up."""
        tool = lookup_tools().get(method)
        return tool is not None and self.sources.offers(tool.source.key)

    @contextlib.contextmanager
    def using(self, key: str, client: object) -> Iterator[None]:
        """Look-ups in one source go through this client for a while, as to count them."""
        clients = {s: client if s.key == key else own for s, own in self.sources.clients.items()}
        self._research.sources = Sources(clients)
        try:
            yield
        finally:
            self._research.sources = self.sources

    def record(self, request: BriefRequest) -> Record | None:
        """The consultation's record, with whatever the request adds or supposes for now."""
        record_id = self._store.state.record_id
        if record_id is None and request.completed is None and not request.supposed:
            return None
        own = Record(self._store.frames[record_id] if record_id else None)
        return (
            own.updated(request.completed).updated(request.supposed).with_listings(self._listings)
        )

    async def read_listings(self, request: BriefRequest) -> None:
        """Ask the catalog about the request's own courses, so that `record` has their units."""
        catalog = self.sources.client("catalog")
        keys = [*Record(request.completed).unlisted, *Record(request.supposed).unlisted]
        if catalog and keys:
            # The record's notes then ask for the units.
            with contextlib.suppress(ServiceError, FileError):
                self._listings = {**self._listings, **await catalog.listings(keys)}

    @property
    def record_id(self) -> str | None:
        return self._store.state.record_id

    @property
    def programs_id(self) -> str | None:
        return self._store.state.programs_id

    @property
    def programs(self) -> tuple[str, ...]:
        """The student's majors and minors, as they are remembered."""
        return self._store.programs

    def own_major(self, request: BriefRequest) -> str | None:
        """By its name alone, for the courses that are held for majors."""
        return major_in([*filter(None, [request.my_major]), *self.programs])

    def fail(self, title: str, why: object) -> None:
        self.failures.append(_FAILURE.say(self.language, title=title, why=why))

    async def look_up(self, method: str, **arguments: Any) -> Outcome:
        given = {name: _single(value) for name, value in arguments.items() if value is not None}
        return self._outcome(await self._research.fetch(method, given))

    async def work_out(self, title: str, work: Work, *, is_personal: bool = False) -> Outcome:
        return self._outcome(await self._research.work_out(title, work, is_personal=is_personal))

    def _outcome(self, evidence: Evidence) -> Outcome:
        notes = " ".join(evidence.notes)
        if evidence.status == "error":
            self.fail(evidence.title, notes)
            return Failed()
        frame = self._store.frames[evidence.id]
        if why := " ".join(failures_in(frame)):
            self.failures.append(_PART_FAILED.say(self.language, title=evidence.title, why=why))
        if frame.empty:
            self.absences += evidence.notes
            return Failed() if why else Empty(notes)
        if {"professor_id", "professor"} <= set(frame):
            self._names |= dict(frame[["professor_id", "professor"]].dropna().to_numpy())
        return Found(evidence.id, frame)

    def analyse(self, statistic: str, of: Found, **arguments: Any) -> Found:
        if not of.frame["prov_complete"].all():
            arguments["allow_incomplete"] = True  # the look-up has left a doubt that says so
        id_ = analyse(self._store, statistic, of.id, arguments).id
        return Found(id_, self._store.frames[id_])

    def add_evidence(self, frame: pd.DataFrame, title: str, **fields: Any) -> Found:
        """Rows that no look-up gave, such as the student's own."""
        evidence = self._store.new_evidence(frame, **self._research.labelled(title, fields))
        self._store.keep(evidence)
        return Found(evidence.id, self._store.frames[evidence.id])

    def name(self, row: Row) -> str:
        id_ = row["professor_id"]
        return self._names.get(id_) or _UNNAMED.say(self.language, id=id_)


def _single(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


# The answer as it is being written.


MOST_IN_SIGHT = 5
"""Of a table's rows."""
MOST_FOR_A_MODEL = 12

_MOST_FOLDED = 20
_NOTES = Phrase("Notes and method", "说明与方法")
_MORE = Phrase("More rows", "更多")
_COVERAGE_TITLE = Phrase("What CourseScope covers", "CourseScope 的收录范围")
_COVERAGE = Phrase(
    "CourseScope holds no reviews from before {reviews_year}, and no professor who has had no "
    "review since {professors_year} {cite}.",
    "CourseScope 不含 {reviews_year} 年以前的评价，也不含 {professors_year} 年以来"
    "没有任何评价的教授 {cite}。",
)
_GAPS = caveat(
    "**Part of this could not be looked up, so the answer may be incomplete.**",
    "**有部分内容查询失败，因此回答可能不完整。**",
)


Beside = Literal["plan", "conclusions", "follow_ups", "doubts"]
"""The part of a board that a chart goes with."""


class Claim(NamedTuple):
    text: CheckedAnswer
    is_sure: bool
    evidence_ids: tuple[str, ...]


class Doubt(NamedTuple):
    claim: str
    reason: str
    next_action: str
    evidence_ids: tuple[str, ...]


class Chart(NamedTuple):
    name: str
    title: str
    evidence_id: str


class Writer(Steps):
    """Text is written in references, which the checker writes out."""

    def __init__(self, research: Research, *, stands_alone: bool = True) -> None:
        super().__init__(research)
        self.stands_alone = stands_alone
        """If not, it is for a model, which cannot leave a long table folded."""
        self.notices: list[str] = []
        self.uses_reviews = False
        self.has_said_which_record = False
        self._verdicts: list[str] = []
        self._has_its_verdict, self._proviso = False, ""
        self._qualifiers: dict[str, None] = {}
        self._paragraphs: list[str] = []
        self._fold: list[str] | None = None
        self._folds: list[str] = []
        self._notes: list[str] = []
        self.next_steps: dict[str, None] = {}
        self._claims: dict[str, bool] = {}
        self.doubts: dict[tuple[str, str, str], Doubt] = {}
        self.follow_ups: dict[str, dict[str, Any]] = {}
        self.charts: dict[Beside, Chart] = {}
        self.caveats: dict[str, None] = {}
        """The public warnings that it has put into words."""

    def say(self, phrase: Phrase, row: Row | None = None, /, **values: object) -> str:
        """The phrase's places are the row's columns, and `values`."""
        words = phrase.say(self.language, **(row.places if row else {}) | values)
        if isinstance(words, Public):
            self.caveats[words] = None
        return words

    def joined(self, items: Iterable[str]) -> str:
        return self.say(Phrase(", ", "、")).join(items)

    def sentences(self, items: Iterable[str]) -> str:
        return self.say(Phrase(" ", "")).join(filter(None, items))

    def begin_a_part(self, proviso: str) -> None:
        """Each part of a question has its own verdict, with any proviso. They all come first."""
        self._has_its_verdict, self._proviso = False, proviso

    def answer(self, text: str, *, sure: bool = True) -> None:
        """The verdict, if the part has none yet; or else a paragraph."""
        if self._has_its_verdict or self._fold is not None or not text:
            self.paragraph(text)
        elif (text := self.sentences([text, self._proviso])) not in self._verdicts:
            self._verdicts.append(text)
            self._has_its_verdict = True
            self.conclude(text, sure=sure)

    def qualify(self, text: str) -> None:
        """A paragraph without which the verdict would mislead, so it goes wherever that does."""
        self.paragraph(text)
        self._qualifiers[text] = None

    def finding(self, text: str, *, sure: bool = True) -> None:
        """A paragraph of the answer that is a conclusion too."""
        self.paragraph(text)
        self.conclude(text, sure=sure)

    def paragraph(self, text: str) -> None:
        is_said = text in (*self._verdicts, *self._paragraphs, *(self._fold or ()))
        if text and not is_said:
            (self._paragraphs if self._fold is None else self._fold).append(text)

    @contextlib.contextmanager
    def folded(self, title: Phrase) -> Iterator[None]:
        """What is written meanwhile opens on a click, under the paragraphs."""
        if self._fold is not None:  # folds do not nest
            yield
            return
        self._fold = []
        try:
            yield
        finally:
            inside, self._fold = self._fold, None
            self._folds.append(self._as_a_fold(title, inside))

    def _as_a_fold(self, title: Phrase, inside: list[str]) -> str:
        return "\n\n".join([f"::: details {self.say(title)}", *inside, ":::"]) if inside else ""

    def note(self, text: str) -> None:
        """A standing caveat or the method, for the fold at the end."""
        if text and text not in self._notes:
            self._notes.append(text)

    def next_step(self, text: str) -> None:
        """Something for the student to do, in plain words with no reference."""
        self.next_steps[text] = None

    def conclude(self, text: str, *, sure: bool = True) -> None:
        """On the board only. A sentence that rests on no row is no conclusion."""
        self._claims[text] = sure

    def notice_once(self, phrase: Phrase) -> None:
        """Under the answer, unless an earlier turn has said it."""
        said = {*self.notices, *self._store.state.notices}
        if said.isdisjoint(phrase):
            self.notices.append(self.say(phrase))

    def say_coverage(self) -> None:
        """Which reviews CourseScope lacks. It is said once in a consultation."""
        titles = (each.title for each in self._store.state.own_evidence)
        if self.uses_reviews and self.has_content and set(_COVERAGE_TITLE).isdisjoint(titles):
            frame = with_provenance(pd.DataFrame([COVERAGE_YEARS], dtype="Int64"), "derived")
            years = self.add_evidence(frame, self.say(_COVERAGE_TITLE), origin="derived")
            self.note(self.say(_COVERAGE, years.rows[0]))

    def doubt(self, claim: Phrase, check: Phrase, about: Found | None, reason: str = "") -> None:
        doubt = Doubt(self.say(claim), reason, self.say(check), (about.id,) if about else ())
        self.doubts.setdefault((doubt.claim, reason, doubt.next_action), doubt)

    def follow_up(self, **brief: Any) -> None:
        """Offer another brief, by its arguments."""
        words = BriefRequest.of(**brief).described(self.language)
        self.follow_ups[words[0].upper() + words[1:400]] = to_jsonable_python(brief)

    def chart(self, name: str, title: Phrase, of: Found, section: Beside = "conclusions") -> None:
        self.charts.setdefault(section, Chart(name, self.say(title), of.id))

    def table(self, headings: Sequence[Phrase], rows: Iterable[Sequence[str | None]]) -> str:
        """In Markdown, without the columns that have no value."""
        lines = [[self.say(heading) for heading in headings], ["---"] * len(headings), *rows]
        kept = [place for place in range(len(headings)) if any(line[place] for line in lines[2:])]
        return "\n".join(f"| {' | '.join(line[i] or '–' for i in kept)} |" for line in lines)

    def short_table(self, headings: Sequence[Phrase], rows: Iterable[Sequence[str | None]]) -> None:
        """The first few rows, and then the next ones on a click. The evidence has them all."""
        most = MOST_IN_SIGHT + _MOST_FOLDED if self.stands_alone else MOST_FOR_A_MODEL
        lines = list(itertools.islice(rows, most))
        in_sight = MOST_IN_SIGHT if self._fold is None and self.stands_alone else len(lines)
        if lines:
            self.paragraph(self.table(headings, lines[:in_sight]))
        if rest := lines[in_sight:]:
            self.paragraph(self._as_a_fold(_MORE, [self.table(headings, rest)]))

    @property
    def has_content(self) -> bool:
        return bool(self._verdicts or self._paragraphs)

    async def written(self) -> CheckedAnswer:
        """The verdicts first, then what could not be looked up, the reasons and the notes."""
        failures = "\n".join(f"- {plain(each)}" for each in dict.fromkeys(self.failures))
        parts = [*self._verdicts]
        if failures:
            parts += [self.say(_GAPS), failures]
        parts += [*self._paragraphs, *self._folds, self._as_a_fold(_NOTES, self._notes)]
        text = "\n\n".join(filter(None, parts))
        written = await self._store.checker.answer_off_loop(text, self.language, by_code=True)
        # A status code or a timeout in an error's message is no claim about a course.
        start = written.text.find(failures)
        figures = (each for each in written.figures if not 0 <= each.start - start < len(failures))
        return replace(written, figures=tuple(figures))

    async def verdict(self) -> CheckedAnswer | None:
        """By itself, to stand above a model's words."""
        if not self._verdicts:
            return None
        gaps = self.say(_GAPS) if self.failures else ""
        text = "\n\n".join(filter(None, [*self._verdicts, self.sentences(self._qualifiers), gaps]))
        return await self._store.checker.answer_off_loop(text, self.language, by_code=True)

    async def claims(self) -> tuple[Claim, ...]:
        """Those that rest on some row."""
        made = [await self._claim(text, sure) for text, sure in self._claims.items()]
        return tuple(each for each in made if each.evidence_ids)

    async def _claim(self, text: str, sure: bool) -> Claim:
        store = self._store
        written = await store.checker.answer_off_loop(text, self.language, by_code=True)
        ids = dict.fromkeys(each.evidence_id for each in citations_in(written.text))
        cited = [store.state.evidence[each] for each in ids if each in store.frames]
        sure = sure and written.ok and not any(each.self_reported or each.forum for each in cited)
        return Claim(written, sure, tuple(each.id for each in cited))


Recipe = Callable[[Writer, BriefRequest], Awaitable[None]]


def plain(text: object) -> str:
    """A name on one line, such that Markdown reads nothing into it."""
    return escaped(" ".join(str(text).split()))


def unfolded(answer: str) -> str:
    """As ordinary Markdown. Only our own views know the part that opens on a click."""
    titled = re.sub(r"(?m)^::: details (.*?)[ \t]*$", r"**\1**", answer)
    return re.sub(r"(?m)^:::[ \t]*$\n{0,2}", "", titled).rstrip()
