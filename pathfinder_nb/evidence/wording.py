"""A piece of evidence with what its columns mean, and its cells and rows in words."""

from __future__ import annotations

import calendar
import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple

import pandas as pd

from ..core.columns import DERIVED, NOTEBOOK, STUDENT, Column, Kind, Origin, Schema, Subject
from ..core.grades import unrounded
from ..core.language import Phrase, say
from ..core.names import unaccented
from ..core.terms import parse_term
from ..sources.coursescope.reviews import decoded
from .meanings import columns_of, origins_of, schema_of

# Citations in text: `[e3]` is a frame, `[e3.2]` its second row, and `[e1, e3.2]` is both.

_ONE = r"e\d{1,6}(?:\.\d{1,9})?"
CITATION_GROUP = re.compile(rf"[\[【]\s*{_ONE}(?:\s*[,;，；、]\s*{_ONE})*\s*[\]】]", re.IGNORECASE)


class Citation(NamedTuple):
    evidence_id: str
    row: int | None

    def __str__(self) -> str:
        return self.evidence_id if self.row is None else f"{self.evidence_id}.{self.row}"


def citations_in(text: str) -> list[Citation]:
    return [
        Citation(f"e{int(number)}", int(row) if row else None)
        for group in CITATION_GROUP.finditer(text)
        for number, row in re.findall(r"(\d+)(?:\.(\d+))?", group[0])
    ]


# Text helpers. Cleaning and masking keep every character in its place, so offsets stay true.

# What stands in for a span once it has been read.
NAME, COURSE, FIGURE = "\x01", "\x02", "\x03"

CLAUSE_BREAK = re.compile(
    r"[,;，；。—|]|\b(?:and|but|while|whereas|though|although|yet|versus|vs|compared|against)\b"
    r"|而|但|不过|相比"
)
QUOTATION = re.compile(
    r'"[^"\n]{1,4000}"|“[^“”\n]{1,4000}”|「[^「」\n]{1,4000}」|『[^『』\n]{1,4000}』'
    r"|(?<![A-Za-z0-9\x01])['‘](?=[^\W\d])(?:[^'‘’\n]|(?<=\w)['’](?=[a-z])){3,4000}['’](?![A-Za-z])"
)
_ABBREVIATIONS = ["[A-Z]", "Dr", "Prof", "M[rs]", "Mrs", "vs", r"e\.g", r"i\.e", "avg", "approx"]
_ABBREVIATIONS += ["Sept", *calendar.month_abbr[1:]]
FULL_STOP = "".join(rf"(?<!\b{each})" for each in _ABBREVIATIONS) + r"\."
# A citation after the full stop still belongs to the sentence before it.
SENTENCE_END = re.compile(
    rf"(?:(?:{FULL_STOP}|[!?])(?=\s|$|[\[【])|[。！？])(?:\s*(?i:{CITATION_GROUP.pattern}))*"
)

_REACH = 45
_BREAK = re.compile(r"[\n;!?。；！？，]|[.,](?!\S)")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？"},
    **dict.fromkeys(map(ord, "−–‑‐"), ord("-")),
    **dict.fromkeys(map(ord, "*_`\t\r\u00a0\u202f\u3000" + NAME + COURSE + FIGURE), ord(" ")),
}


def clean(text: str) -> str:
    """Full-width forms as ASCII, and Markdown emphasis as spaces."""
    return text.translate(_PLAIN)


def mask(text: str, spans: Iterable[tuple[int, int]], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def mask_matches(text: str, pattern: re.Pattern[str], filler: str = " ") -> str:
    return pattern.sub(lambda match: filler * len(match[0]), text)


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    return re.sub("['’‘]", "", unaccented(text))


def without_citations(text: str) -> str:
    return CITATION_GROUP.sub("", text)


def pattern(source: str) -> re.Pattern[str]:
    """In ASCII mode a word ends at a Chinese character, as in `GPA为3.0`."""
    return re.compile(source, re.IGNORECASE | re.ASCII)


def last_clause(text: str) -> str:
    return re.split(CLAUSE_BREAK, text)[-1]


def first_clause(text: str) -> str:
    return re.split(CLAUSE_BREAK, text, maxsplit=1)[0]


def phrase_at(text: str, start: int, end: int) -> str:
    """The words around a figure, so that a reader can tell which one is meant."""
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    lead, tail = _BREAK.split(before)[-1], _BREAK.split(after)[0]
    if len(lead) == _REACH:
        lead = "…" + (lead.partition(" ")[2] or lead)
    if len(tail) == _REACH:
        tail = (tail.rpartition(" ")[0] or tail) + "…"
    own = text[start:end] if end - start <= 80 else f"{text[start : start + 80]}…"
    phrase = without_citations(lead) + own + without_citations(tail)
    return " ".join(re.sub(r"[*`\\]", "", phrase).split()).strip("-|#> ")


# What the checker reports.

Verdict = Literal["verified", "given", "uncited", "unverified"]
Basis = Literal["reference", "typed"]


@dataclass(frozen=True)
class Cell:
    evidence_id: str
    row: int | None
    """Counted from 1. None, like `column`, for the number of rows."""
    column: str | None
    value: str
    words: str = field(default="", compare=False)
    """The value together with its meaning."""

    def __str__(self) -> str:
        if self.row is None:
            return f"{self.evidence_id} has {self.value} rows"
        if self.column is None:
            return f"{self.evidence_id}.{self.row} is {self.value[:300]}"
        value = self.value if len(self.value) <= 300 else f"{self.value[:300]}[CUT]"
        return f"{self.evidence_id}.{self.row} has {self.column} = {value}"


@dataclass(frozen=True)
class Check:
    """One figure or quotation, at `start:end` of the text."""

    text: str
    start: int
    end: int
    verdict: Verdict
    cell: Cell | None = None
    """The cell that bears it out or, if it fails, the one that it should agree with."""
    reason: str = ""
    basis: Basis = "typed"
    """`reference` where code wrote the value, and `typed` where a model or a person did."""

    @property
    def has_tick(self) -> bool:
        """Code wrote it. A typed figure that is found is only a match."""
        return self.basis == "reference" and self.verdict == "verified"

    @property
    def ok(self) -> bool:
        return self.verdict in ("verified", "given")

    def __str__(self) -> str:
        return self.told_as(self.text[:80])

    def told_as(self, phrase: str) -> str:
        detail = " ".join(filter(None, [self.reason, f"{self.cell}." if self.cell else ""]))
        return f"{phrase}: {self.verdict}. {detail}".strip()


@dataclass(frozen=True)
class Verification:
    figures: tuple[Check, ...]
    text: str = field(default="", compare=False)

    @property
    def ok(self) -> bool:
        """No figure or quotation failed. This says nothing of the claims that have neither."""
        return all(figure.ok for figure in self.figures)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = (
            f.told_as(f"“{phrase_at(self.text, f.start, f.end) or f.text}”") for f in self.figures
        )
        return "\n".join(lines) or say(
            "No figure or quotation to check.", "没有需要核对的数字或引文。"
        )


@dataclass(frozen=True)
class Fact:
    """What code says of a cited row, as plain text."""

    text: str
    citation: str
    """Such as `e2.1`, or `e2` for a frame as a whole."""
    source: str = ""
    """Where the row comes from, in words."""
    beside: bool = True
    """It is shown beside the sentences that cite it, since code did not write them."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    """In Markdown, with its references written out."""
    figures: tuple[Check, ...]
    facts: tuple[Fact, ...]

    @property
    def ok(self) -> bool:
        return all(figure.ok for figure in self.figures)


# A piece of evidence together with what its columns are declared to mean.


class Table:
    """Nothing is worked out until it is needed, and then only once. Rows count from 0."""

    def __init__(
        self,
        id_: str,
        frame: pd.DataFrame,
        names: Mapping[str, str],
        *,
        is_users: bool = False,
        supposing: str = "",
    ) -> None:
        """`names` are professors' names by id, as far as any evidence has them."""
        self.id, self._given, self._names, self._is_attached = id_, frame, names, is_users
        self.supposing = supposing

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame, names = self._given, pd.Index(map(str, self._given.columns))
        if names.is_unique and names.equals(frame.columns):
            return frame
        return frame.set_axis(names, axis="columns").loc[:, ~names.duplicated()]

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def series(self) -> dict[str, pd.Series]:
        return {name: self.frame[name] for name in self.frame.columns}

    @cached_property
    def origin(self) -> Origin:
        origin = next(iter(origins_of(self.frame.head(1))), NOTEBOOK)
        # A plan is marked as the student's, since their record shaped it, but they did not say it.
        schema = schema_of(self.frame) if origin is STUDENT else None
        return schema.origin if schema else origin

    @property
    def is_users(self) -> bool:
        return self._is_attached or (self.origin is NOTEBOOK and len(self) > 0)

    @cached_property
    def schema(self) -> Schema | None:
        """None for a frame of the user's making, whose `rating` may be anything.

        Rows that still say which request gave them were at most filtered or sorted.
        """
        has_requests = "prov_url" in self.frame and self.frame["prov_url"].notna().any()
        return None if self.origin is NOTEBOOK and not has_requests else schema_of(self.frame)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """All but provenance. One that nothing declares is known only by its heading."""
        declared = columns_of(self.frame)
        names = (name for name in self.series if not name.startswith("prov_"))
        return {name: self._column(name, declared.get(name)) for name in names}

    def _column(self, name: str, declared: Column | None) -> Column:
        heading = name.replace("_", " ").replace("{", "{{").replace("}", "}}")
        label, kind = Phrase(heading, heading), _kind_of(self.series[name])
        if declared is None or (declared.measure == "result" and self.origin is not DERIVED):
            return Column(name, kind, "", label=label, prose=kind is Kind.TEXT)
        if self.schema is None:
            return replace(declared, kind=kind, label=label, wording=None, choices={}, missing=None)
        return replace(declared, kind=kind, label=declared.label or label)

    @cached_property
    def subjects(self) -> dict[Subject, Column]:
        """For each kind of subject, the first column that names it, or else that numbers it."""
        found: dict[Subject, Column] = {}
        for column in sorted(self.columns.values(), key=lambda each: each.unit == "id"):
            if column.subject:
                found.setdefault(column.subject, column)
        return found

    @cached_property
    def professor_ids(self) -> str | None:
        ids = (c.name for c in self.columns.values() if (c.subject, c.unit) == ("professor", "id"))
        return next(ids, None)

    @cached_property
    def groups(self) -> list[str]:
        """The columns that cut a subject's figures up: a period, or what a statistic is by."""
        own = self.schema.by_name if self.schema and self.origin is DERIVED else self.columns
        return [n for n, c in self.columns.items() if c.subject == "period" or n not in own]

    def measuring(self, *measures: str) -> list[Column]:
        return [column for column in self.columns.values() if column.measure in measures]

    @property
    def source(self) -> Phrase:
        return NOTEBOOK.words if self.is_users else self.origin.words

    @property
    def is_complete(self) -> bool:
        return "prov_complete" not in self.frame or bool(self.frame["prov_complete"].all())

    def value(self, row: int, name: str) -> Any:
        """None if it is missing. A professor whom the row only numbers is named, if possible."""
        value = self.series[name].array[row]
        if not (pd.api.types.is_scalar(value) and pd.isna(value)):
            return value
        if self.professor_ids and name == self.subjects["professor"].name != self.professor_ids:
            return self._names.get(str(self.series[self.professor_ids].array[row]))
        return None


def _kind_of(values: pd.Series) -> Kind:
    """By what it holds now, since a frame may have been through a CSV file."""
    if pd.api.types.is_bool_dtype(values):
        return Kind.FLAG
    if pd.api.types.is_numeric_dtype(values):
        return Kind.NUMBER
    return Kind.TIME if pd.api.types.is_datetime64_any_dtype(values) else Kind.TEXT


# Puts cells and rows into words, in the current language, as their columns declare.

LONGEST_TEXT = 4_000
_LONGEST_OPINION = 300
_MOST_PARTS = 8
SUPPOSING = Phrase("(Supposing {grades})", "（假设 {grades}）")
_YES_OR_NO = {True: Phrase("yes", "是"), False: Phrase("no", "否")}


def cell_of(table: Table, row: int, name: str) -> Cell:
    column = table.columns.get(name)
    words = worded(table, row, name, _LONGEST_OPINION) if column else ""
    return Cell(table.id, row + 1, name, shown(table.value(row, name), column), words)


def shown(value: Any, column: Column | None) -> str:
    """The value as the frame has it, unrounded."""
    if value is None:
        return "missing"
    if not isinstance(value, pd.Timestamp):
        return str(value)
    if column and column.zone and value.tzinfo:
        value = value.tz_convert(column.zone)
    return f"{value:%Y-%m-%d}"


def bare(table: Table, row: int, name: str, longest: int = LONGEST_TEXT) -> str | None:
    """The value as a person would write it, without its meaning."""
    column, value = table.columns[name], table.value(row, name)
    if value is None or not str(value).strip():
        return None
    if pd.api.types.is_bool(value):
        return _YES_OR_NO[bool(value)].say()
    if isinstance(value, Real):
        if column.mean_of in table.columns and isinstance(
            n := table.value(row, column.mean_of), Real
        ):
            value = unrounded(float(value), float(n))
        return _number(float(value), column.unit if table.schema or column.subject else None)
    text = " ".join(shown(value, column).split())
    # CourseScope stores the catalog's "&" as "&amp;". In a review, that is what its author typed.
    if table.origin.standing != "opinion" and not table.is_users:
        text = " ".join((decoded(text) or "").split())
    may_be_a_term = column.subject == "period" or column.measure in ("first", "last", "when")
    if may_be_a_term and column.kind is Kind.TEXT and (term := parse_term(text)):
        return term.say() if str(term) == text else text
    if column.unit == "units":
        return text.removesuffix(" units").removesuffix(" unit")
    if len(text) > longest:
        text = f"{text[:longest].rpartition(' ')[0] or text[:longest]} …"
    return f"“{text}”" if column.prose else text


def _number(value: float, unit: str | None) -> str:
    if unit in ("share", "percent"):
        return f"{value * 100 if unit == 'share' else value:.0f}%"
    if unit in ("of five", "grade points"):
        return f"{value:.2f}"
    if unit == "own grade points":
        return f"{value:.3f}"
    if unit in ("year", "id"):
        return f"{value:.0f}"
    return f"{value:,.{2 if abs(value) >= 1 else 4}f}".rstrip("0").removesuffix(".")


def worded(table: Table, row: int, name: str, longest: int = LONGEST_TEXT) -> str:
    """The value together with its meaning, as in "rated 4.75 of 5"."""
    column, value = table.columns[name], bare(table, row, name, longest)
    label = column.label.say() if column.label else name
    if value is None:
        phrase, value = column.missing, say("not given", "未提供")
    elif column.choices:
        phrase = column.choices.get(table.value(row, name), column.wording)
    else:
        phrase = column.wording
    if phrase and (words := _filled(phrase, table, row, value)) is not None:
        return words
    if column.subject and column.unit != "id" and table.value(row, name) is not None:
        return value
    return say(f"{label}: {value}", f"{label}：{value}")


def _filled(phrase: Phrase, table: Table, row: int, value: str = "") -> str | None:
    """None if the row lacks one of the values that the phrase has a place for."""
    values = {"value": value, "s": "" if value == "1" else "s"}
    for name in _places(phrase) - values.keys():
        if name not in table.columns or (other := bare(table, row, name)) is None:
            return None
        values[name] = other
    return phrase.say(**values)


def _places(phrase: Phrase) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(phrase.template()) if name}


def subject_words(table: Table, row: int) -> dict[str, str]:
    """Whom and what the row is about, by kind."""
    found = {}
    for kind, column in table.subjects.items():
        name = column.name
        if kind == "professor" and table.value(row, name) is None:
            name = table.professor_ids or name
        if kind != "period" and table.value(row, name) is not None:
            found[str(kind)] = worded(table, row, name)
    return found


def group_words(table: Table, row: int) -> str:
    """Which part of its subject's figures the row holds, such as one year's. Empty for all."""
    names = [name for name in table.groups if table.value(row, name) is not None]
    return say(", ", "，").join(filter(None, (worded(table, row, name) for name in names)))


def fact_line(table: Table, row: int, also: Iterable[str] = ()) -> str:
    """What the row says. `also` are columns that a sentence used, which it must not leave out."""
    declared = table.schema.fact or table.schema.shown if table.schema else ()
    parts = list(declared or [n for n, c in table.columns.items() if not c.subject][:_MOST_PARTS])
    if table.schema and not table.schema.fact and table.origin.privacy == "public":
        # The fact line of a public row is published, so it volunteers nothing that is private.
        private = {c.name for c in table.schema.columns if c.privacy in ("personal", "forum")}
        parts = [part for part in parts if part not in private]
    covered = {name for part in parts if isinstance(part, Phrase) for name in _places(part)}
    parts += [name for name in dict.fromkeys(also) if name not in covered and name not in parts]
    said = say("; ", "；").join(filter(None, (_part(table, row, part) for part in parts)))
    subjects = say(", ", "，").join(
        filter(None, [*subject_words(table, row).values(), group_words(table, row)])
    )
    return _marked(table, say(": ", "：").join(filter(None, [subjects, said])))


def _part(table: Table, row: int, part: str | Phrase) -> str | None:
    if isinstance(part, Phrase):
        return _filled(part, table, row)
    column = table.columns.get(part)
    if column is None or column in table.subjects.values() or part in table.groups:
        return None
    if part == table.professor_ids or (bare(table, row, part) is None and not column.missing):
        return None
    is_rule = table.origin.standing == "official" or column.measure in ("prerequisites", "rule")
    return worded(table, row, part, LONGEST_TEXT if is_rule else _LONGEST_OPINION)


def row_count(table: Table) -> str:
    counted = table.schema.counted if table.schema else Phrase("{value} row{s}", "{value} 行")
    words = counted.say(value=f"{len(table):,}", s="" if len(table) == 1 else "s")
    return words if table.is_complete else say(f"at least {words}", f"至少 {words}")


def summary_line(table: Table) -> str:
    """The fact line of a frame as a whole."""
    if not len(table):
        return say("Nothing was found", "没有查到结果")
    return _marked(table, row_count(table))


def _marked(table: Table, line: str) -> str:
    if table.supposing:
        return f"{SUPPOSING.say(grades=table.supposing)} {line}"
    return say(f"Your own data: {line}", f"你自己的数据：{line}") if table.is_users else line
