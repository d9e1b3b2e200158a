"""Columns that several sources have, so that each is put into words in one way."""

from ..text._language import Phrase
from ._columns import Column, Kind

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
