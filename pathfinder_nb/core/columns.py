"""What a frame's columns mean. Facts, charts, tools, the manual and redaction all read this."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta, timezone, tzinfo
from enum import Enum
from typing import Any, Literal, NamedTuple

import pandas as pd

from .language import Caveat, Phrase
from .privacy import Privacy

# Where rows can come from: the values of `prov_source`, and how far each can be trusted.

Standing = Literal["official", "opinion", "self-reported", "derived"]


@dataclass(frozen=True)
class Origin:
    name: str
    words: Phrase
    """They complete "Source: …"."""
    standing: Standing
    privacy: Privacy = "public"
    caveats: tuple[Caveat, ...] = ()
    """What a reader must know whenever an answer rests on such rows."""


# A source declares its own origins. These belong to none, or to more than one.
CATALOG = Origin("catalog", Phrase("the official catalog", "官方课程目录"), "official")
DERIVED = Origin(
    "derived", Phrase("a calculation from other rows", "由其他数据行计算得出"), "derived"
)
STUDENT = Origin(
    "student",
    Phrase("the student's own words, unverified", "学生自述，未经核实"),
    "self-reported",
    "personal",
)
NOTEBOOK = Origin("notebook", Phrase("your own data", "你自己的数据"), "self-reported", "personal")


# Columns and schemas.

Subject = Literal["course", "professor", "major", "degree", "period"]
Unit = Literal[
    "of five",  # a mean, written 4.50
    "stars",  # one person's score, written 4.5
    "count",
    "share",  # 0 to 1, written 81%
    "percent",  # 0 to 100, written 81%
    "units",
    "grade points",  # written 3.20
    "own grade points",  # a student's, written 3.200 as on a transcript
    "year",
    "id",
]
Scope = Literal["course", "all courses"]

_ROWS = Phrase("{value} row{s}", "{value} 行")


class Noun(NamedTuple):
    """What a number counts."""

    phrase: Phrase
    words: str
    """A pattern for the words with which a writer would say the same."""

    def after(self, number: str) -> str:
        return self.phrase.say(value=number, s="" if number == "1" else "s")


_OPINIONS = (
    "ratings?|review(?:er)?s?|students?|raters?|responses?|votes?|people|评[分价]条?数|条数|样本量?"
)
_PEOPLE = "students?|grades|people|graded|enrol+(?:ed|ments?)|人数|成绩数"
IN_UNITS = Noun(Phrase("{value} unit{s}", "{value} 学分"), "units?|credits?|学分")
IN_RATINGS = Noun(Phrase("{value} rating{s}", "{value} 条评分"), _OPINIONS)
IN_REVIEWS = Noun(Phrase("{value} review{s}", "{value} 条评价"), _OPINIONS)
IN_STUDENTS = Noun(Phrase("{value} student{s}", "{value} 名学生"), _PEOPLE)
IN_GRADES = Noun(Phrase("{value} letter grade{s}", "{value} 个字母成绩"), _PEOPLE)
IN_COURSES = Noun(
    Phrase("{value} course{s}", "{value} 门课"), "courses?|class(?:es)?|matches|options"
)
IN_TERMS = Noun(Phrase("{value} term{s}", "{value} 个学期"), "terms?|quarters?")
IN_SECTIONS = Noun(Phrase("{value} section{s}", "{value} 个班"), "sections?|class(?:es)?")

# The same strings in Arrow, with NaN for a missing one. Before pandas 2.3 "str" means objects.
_TEXT_DTYPE = "string[pyarrow_numpy]" if pd.__version__.startswith("2.2.") else None


class Kind(Enum):
    """The values name dtypes, as a saved file does."""

    TEXT = "str"
    INTEGER = "Int64"
    NUMBER = "float64"
    FLAG = "boolean"
    TIME = "datetime64[us, UTC]"

    @property
    def dtype(self) -> Any:
        if self is Kind.TEXT:
            return _TEXT_DTYPE or pd.StringDtype("pyarrow", na_value=float("nan"))
        return self.value


def as_text(values: pd.Series) -> pd.Series:
    """What is missing stays missing, on every version of pandas."""
    texts: pd.Series = values.astype(Kind.TEXT.dtype)
    return texts


def is_text(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.StringDtype) or pd.api.types.infer_dtype(values) == "string"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    """For the manual."""
    path: str = ""
    """Dotted keys or list positions that lead to the value in a record; by default `name`."""
    valid: tuple[float, float] | None = None
    """Values outside this range are the service's way to say "none", and become missing."""
    label: Phrase | None = None
    """Its heading, in words that a student knows."""
    wording: Phrase | None = None
    """A `{value}` together with its meaning, as in "rated {value} of 5". By default the label
    and the value. `{s}` is the English plural, and `{name}` the row's value in that column."""
    choices: Mapping[Any, Phrase] = field(default_factory=dict, compare=False)
    """The wording of each value of a flag or a status, in place of `wording`."""
    short: Mapping[Any, Phrase] = field(default_factory=dict, compare=False)
    """What a reference to each value becomes, where `choices` are too long to fit a sentence."""
    missing: Phrase | None = None
    """The wording of a missing value, if that means something, as in "no prerequisites listed"."""
    measure: str | None = None
    """What it measures, such as `rating`. Columns of one measure can be compared."""
    unit: Unit | None = None
    noun: Noun | None = None
    """What a reference puts after a count. With none, it gives the number alone."""
    mean_of: str | None = None
    """For a mean that its source has rounded: the column that counts the ratings behind it."""
    scope: Scope | None = None
    """Whether a professor's figure is for the row's course or for all of theirs."""
    subject: Subject | None = None
    """Set if it names whom or what the row is about. With the unit `id`, it numbers them."""
    key: bool = False
    """With the subjects, it tells a row from the others, wherever that row stands in its list."""
    prose: bool = False
    """The source's own sentences, which are shown in quotation marks and may be quoted."""
    zone: tzinfo | None = None
    """Where a time's day is counted, if not in UTC."""
    privacy: Privacy | None = None
    """By default that of the frame's origin."""

    @property
    def names_others(self) -> bool:
        """It holds words, such as a rule or a reason, which may name other courses."""
        return self.kind is Kind.TEXT and not (self.unit or self.subject)

    def values(self, records: list[dict[str, Any]]) -> list[Any]:
        first, *rest = (self.path or self.name).split(".")
        values = [record.get(first) for record in records]
        for step in rest:
            values = [_step_into(value, step) for value in values]
        return values


def _step_into(value: Any, step: str) -> Any:
    if value is None:
        return None
    return value.get(step) if isinstance(value, dict) else value[int(step)]


def under(key: str, columns: Iterable[Column]) -> tuple[Column, ...]:
    """The same columns, for records that hold their values under `key`."""
    return tuple(replace(column, path=f"{key}.{column.path or column.name}") for column in columns)


@dataclass(frozen=True, eq=False)
class Schema:
    """One kind of frame."""

    origin: Origin
    columns: tuple[Column, ...]
    as_of: str = "prov_as_of"
    """The path to the source's own date for a record, if it gives one."""
    shown: tuple[str, ...] = ()
    """The columns that a model and a reader see first; by default all."""
    fact: tuple[str | Phrase, ...] = ()
    """What a row's fact line says after its subjects; by default `shown`. A name gives that
    column's wording, and a Phrase has `{name}` places. A part that lacks a value is left out."""
    counted: Phrase = _ROWS
    """What a number of its rows is called, as in "{value} review{s}"."""
    made_from: tuple[Origin, ...] = ()
    """For a calculation whose inputs are always of these origins."""

    @functools.cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def is_official(self) -> bool:
        """Its rows are an official source's, or are worked out from nothing else."""
        return all(each.standing == "official" for each in self.made_from or [self.origin])

    def privacy_of(self, name: str) -> Privacy:
        column = self.by_name.get(name)
        return column.privacy if column and column.privacy else self.origin.privacy


# Which day a time falls on. The forum's days are Beijing's; all others are UTC's.

BEIJING = timezone(timedelta(hours=8))

_FORUM_TIMES = ("created_at", "last_reply_at", "edited_at")


def day_in(column: object, time: pd.Timestamp) -> str:
    is_forums = column in _FORUM_TIMES and time.tzinfo is not None
    return f"{time.tz_convert(BEIJING) if is_forums else time:%Y-%m-%d}"


# Columns that several sources have, so that each is put into words in one way.


def tally_column(
    name: str, meaning: str, label: Phrase, wording: Phrase, noun: Noun | None = None
) -> Column:
    return Column(
        name,
        Kind.INTEGER,
        meaning,
        label=label,
        wording=wording,
        measure="count",
        unit="count",
        noun=noun,
    )


STATUS_IN_SHORT = {
    "met": Phrase("met", "已满足"),
    "conditional": Phrase("met if courses in progress go well", "在修课程通过后即满足"),
    "unknown": Phrase("undecided", "无法判断"),
    "unmet": Phrase("not met", "未满足"),
}
COURSE = Column(
    "course",
    Kind.TEXT,
    "The course's key, such as `MAT21C`",
    label=Phrase("Course", "课程"),
    subject="course",
)
PROFESSOR = Column(
    "professor", Kind.TEXT, "The name", label=Phrase("Professor", "教授"), subject="professor"
)
TITLE = Column(
    "title",
    Kind.TEXT,
    "The official title",
    label=Phrase("Title", "名称"),
    wording=Phrase("{value}", "{value}"),
    prose=True,
)
UNITS = Column(
    "units",
    Kind.TEXT,
    "The catalog's wording, which may be a range",
    label=Phrase("Units", "学分"),
    wording=Phrase("{value} unit{s}", "{value} 学分"),
    measure="units",
    unit="units",
)
UNITS_MIN = Column(
    "units_min",
    Kind.NUMBER,
    "Read from `units`; missing if that is no number or range",
    label=Phrase("Fewest units", "最少学分"),
    wording=Phrase("at least {value} unit{s}", "至少 {value} 学分"),
    measure="units",
    unit="units",
)
UNITS_MAX = Column(
    "units_max",
    Kind.NUMBER,
    UNITS_MIN.meaning,
    label=Phrase("Most units", "最多学分"),
    wording=Phrase("at most {value} unit{s}", "至多 {value} 学分"),
    measure="units",
    unit="units",
)
PREREQUISITES = Column(
    "prerequisites",
    Kind.TEXT,
    "The catalog's wording; missing where it shows none",
    label=Phrase("Prerequisites", "先修要求"),
    wording=Phrase("prerequisites {value}", "先修要求{value}"),
    missing=Phrase("no prerequisites listed", "未列出先修要求"),
    measure="prerequisites",
    prose=True,
)
GENERAL_EDUCATION = Column(
    "general_education",
    Kind.TEXT,
    "The catalog's wording",
    label=Phrase("General education", "通识类别"),
    wording=Phrase("general education {value}", "通识类别{value}"),
    missing=Phrase("no general education areas listed", "未列出通识类别"),
    prose=True,
)
DESCRIPTION = Column(
    "description",
    Kind.TEXT,
    "The catalog's wording",
    label=Phrase("Description", "课程简介"),
    wording=Phrase("{value}", "{value}"),
    prose=True,
)
