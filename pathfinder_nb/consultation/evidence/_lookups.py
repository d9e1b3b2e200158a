"""The queries that a model may run: a few parameters of each, and the columns that it sees."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from ...analysis.prerequisites import _chain
from ...core.queries._query import Query
from ...core.text._language import Language, Phrase
from ...sources.cc98 import _read, _search
from ...sources.coursescope import _courses, _majors, _professors, _review_search, _reviews
from ..record._items import Evidence, Lookup

_TEXT = {"type": "string"}
_PARAMETERS: dict[str, dict[str, Any]] = {
    "course": _TEXT | {"description": "Course code"},
    "professor": _TEXT | {"description": "Name or id"},
    "since": _TEXT | {"description": "Year or date"},
    "degree": _TEXT | {"enum": ["AB", "BS"]},
    "completed": _TEXT | {"description": "As the student said: ECS 20=B+, MAT 21A=in progress"},
    "all": {"type": "boolean", "description": "Read every page, for analyse"},
    "topic": _TEXT | {"description": "topic_id or link"},
    "floor": {"type": "integer", "description": "Where to start"},
    "terms": {"type": "array", "items": _TEXT},
}
_MOST_LISTED = 12
_ALL_ROWS = 2_000
_MOST_COLUMNS = 20


@dataclass(frozen=True)
class LookupTool:
    query: Query[Any, ...]
    title: Phrase
    description: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    columns: str
    fixed: Mapping[str, Any] = field(default_factory=dict)
    source: Literal["cs", "forum"] = "cs"

    def lookup(self, arguments: Mapping[str, Any]) -> Lookup:
        given = {**self.fixed, **arguments}
        if given.pop("all", False):
            given["limit"] = _ALL_ROWS
        return Lookup(
            source=self.source, method=self.query.name, arguments=dict(sorted(given.items()))
        )

    @property
    def schema(self) -> dict[str, Any]:
        properties = {n: _PARAMETERS.get(n, _TEXT) for n in (*self.required, *self.optional)}
        return {"type": "object", "properties": properties, "required": list(self.required)}

    def problem_with(self, arguments: Mapping[str, Any]) -> str | None:
        """What the query's own validation would let through, but a model may not ask."""
        allowed = (*self.required, *self.optional)
        if unknown := arguments.keys() - allowed:
            return f"Unknown {', '.join(sorted(unknown))}; the arguments are {', '.join(allowed)}."
        if any(_count(value) > _MOST_LISTED for value in _subjects(arguments)):
            return f"Ask about at most {_MOST_LISTED} things at a time."
        return None

    def title_for(self, arguments: Mapping[str, Any], language: Language) -> str:
        values = ", ".join(str(v) for value in _subjects(arguments) for v in _items(value))
        return f"{self.title.say(language)}: {values}".removesuffix(": ")[:400]


def _subjects(arguments: Mapping[str, Any]) -> list[Any]:
    """What a look-up is about. Grades stay out of titles, which a shared report keeps."""
    return [value for name, value in arguments.items() if name not in ("completed", "all")]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _count(value: Any) -> int:
    return sum(1 + str(item).count(",") + str(item).count(";") for item in _items(value))


_COURSE_FIGURES = "course_rating course_n course_difficulty course_last_year"
_REVIEW = "professor course course_raw link_confidence date rating difficulty comment"

LOOKUPS = {
    "forum_" * (tool.source == "forum") + tool.query.name: tool
    for tool in (
        LookupTool(
            _courses.catalog,
            Phrase("Catalog entry", "课程目录"),
            "A course's official units, prerequisites, description and general education.",
            ("course",),
            (),
            "course title units prerequisites general_education description",
        ),
        LookupTool(
            _chain.prerequisites,
            Phrase("Prerequisite chain", "先修课程链"),
            "Follow a course's prerequisites back, and check them against completed courses.",
            ("course",),
            ("completed",),
            "course required_by role your_grade still_needed status prerequisites reasons"
            " ways_round",
        ),
        LookupTool(
            _courses.search,
            Phrase("Search", "搜索"),
            "Find courses by title, or professors by name, when the code or name is uncertain.",
            ("q",),
            (),
            "kind course title in_catalog professor_id professor department",
            {"limit": 20},
        ),
        LookupTool(
            _courses.subject_courses,
            Phrase("Courses of a subject", "学科下的课程"),
            "List the reviewed courses of a subject code.",
            ("subject",),
            (),
            "course title in_catalog",
        ),
        LookupTool(
            _courses.course_summary,
            Phrase("Entry in the review index", "评价索引中的条目"),
            "Whether anyone has reviewed a course under this code.",
            ("course",),
            (),
            "course title in_catalog",
        ),
        LookupTool(
            _professors.course_professors,
            Phrase("Professors of a course", "课程的任课教授"),
            "Compare the professors of a course by their ratings in that course.",
            ("course",),
            (),
            f"professor professor_id course {_COURSE_FIGURES}",
        ),
        LookupTool(
            _professors.professor,
            Phrase("Professor's profile", "教授概况"),
            "A professor's figures over all courses.",
            ("professor",),
            (),
            "professor professor_id department all_courses_rating all_courses_n"
            " all_courses_difficulty all_courses_take_again_percent all_courses_last_review",
        ),
        LookupTool(
            _professors.professor_courses,
            Phrase("Professor's courses", "教授的课程"),
            "A professor's ratings in each of their courses.",
            ("professor",),
            (),
            f"professor professor_id course title {_COURSE_FIGURES}",
        ),
        LookupTool(
            _professors.course_stats,
            Phrase("Ratings over time", "历年评分"),
            "One professor's ratings in one course, by year, with the trend.",
            ("course", "professor"),
            (),
            "professor professor_id course period course_rating course_n course_difficulty"
            " course_positive_share course_trend",
        ),
        LookupTool(
            _reviews.reviews,
            Phrase("Reviews", "学生评价"),
            "Read the newest reviews of a professor, a course or both.",
            (),
            ("professor", "course", "since", "all"),
            _REVIEW,
            {"limit": 50},
        ),
        LookupTool(
            _review_search.search_reviews,
            Phrase("Reviews that mention", "含关键词的评价"),
            "Find reviews that contain any of 1-10 exact English words or phrases.",
            ("terms",),
            ("course", "professor"),
            _REVIEW,
            {"limit": 50},
        ),
        LookupTool(
            _majors.majors,
            Phrase("Majors", "专业列表"),
            "List majors, by English name or college.",
            (),
            ("q",),
            "major_code major degree college",
        ),
        LookupTool(
            _majors.major_requirements,
            Phrase("Change-of-major rules", "转专业要求"),
            "The rules for changing into a major.",
            ("major",),
            ("degree",),
            "major_code major degree requirements_known requirements_text",
        ),
        LookupTool(
            _search.search,
            Phrase("Forum search", "论坛搜索"),
            "Find CC98 topics by a few Chinese words. It is slow: search once or twice.",
            ("keyword",),
            ("board", "since"),
            "topic_id title match snippet board created_at replies",
            source="forum",
        ),
        LookupTool(
            _read.read,
            Phrase("Forum topic", "论坛帖子"),
            "Read a topic's floors, or only those that mention a keyword.",
            ("topic",),
            ("floor", "keyword"),
            "floor author created_at text quoted state title",
            source="forum",
        ),
    )
}


def tool_of(lookup: Lookup) -> LookupTool:
    return LOOKUPS["forum_" * (lookup.source == "forum") + lookup.method]


def usual_columns(evidence: Evidence, frame: pd.DataFrame) -> list[str]:
    """The columns that are shown first, to a model and to a reader."""
    if (lookup := evidence.lookup) and lookup.source != "pf.stats":
        return [name for name in tool_of(lookup).columns.split() if name in frame]
    own = [name for name in frame.columns if not name.startswith("prov_")]
    known = {name for tool in LOOKUPS.values() for name in tool.columns.split()}
    # What the user added to a wide result comes last, and is why they attached it.
    room = max(0, _MOST_COLUMNS - len(known.intersection(own)))
    others = [name for name in own if name not in known][::-1][:room]
    return [name for name in own if name in known or name in others]
