"""The topics of `data/examples.toml` that a brief can answer, and the request that each makes."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.majors import fields
from .question_words import Word
from .request import DEGREE_FOCUSES, Focus, QuestionKind

LONGEST_SEARCH = 60
FROM = ("from", "从")

Need = Literal["course", "professor", "major", "program"]


@dataclass(frozen=True)
class Topic:
    kind: QuestionKind
    needs: tuple[Need, ...]
    """Any one of these must be named."""
    focus: Focus | None = None


_OF_A_COURSE: tuple[Need, ...] = ("course",)
OF_A_PROFESSOR: tuple[Need, ...] = ("professor",)

TOPICS = {
    "overview": Topic("course", _OF_A_COURSE),
    "professors": Topic("professors", _OF_A_COURSE, "professors"),
    "prerequisites": Topic("prerequisites", _OF_A_COURSE, "prerequisites"),
    "grades": Topic("grades", ("course", "professor"), "grades"),
    "difficulty": Topic("course", _OF_A_COURSE, "difficulty"),
    "offerings": Topic("offerings", _OF_A_COURSE, "offerings"),
    "teachers": Topic("professors", _OF_A_COURSE, "teachers"),
    "failing": Topic("grades", _OF_A_COURSE, "failing"),
    "easiest": Topic("professors", _OF_A_COURSE, "easiest"),
    "units": Topic("course", _OF_A_COURSE, "units"),
    "general_education": Topic("course", _OF_A_COURSE, "general_education"),
    "description": Topic("course", _OF_A_COURSE, "description"),
    "unlocks": Topic("plan", _OF_A_COURSE, "unlocks"),
    "professor": Topic("professor", OF_A_PROFESSOR),
    "trend": Topic("professor", OF_A_PROFESSOR, "trend"),
    "teaching": Topic("professor", OF_A_PROFESSOR, "teaching"),
    "major": Topic("major", ("major",)),
    "plan": Topic("plan", ("course", "major")),
    "switching": Topic("degree", ("program",), "switching"),
    "requirements": Topic("degree", ("program",), "requirements"),
    "progress": Topic("degree", (), "progress"),
    "graduation": Topic("degree", (), "graduation"),
    "near_minors": Topic("degree", (), "near_minors"),
    "programs": Topic("degree", (), "programs"),
    "my_programs": Topic("degree", (), "my_programs"),
    "next": Topic("plan", (), "next"),
    "search": Topic("search", ()),
    "forum": Topic("forum", ()),
}
"""Where nothing else decides, the earlier are offered first."""


@dataclass(frozen=True)
class About:
    """What a question names, or refers back to."""

    courses: tuple[str, ...] = ()
    professors: dict[int, str] = field(default_factory=dict)
    majors: tuple[str, ...] = ()
    """Those that have a change-of-major rule, by CourseScope's title."""
    programs: tuple[str, ...] = ()
    """Any major or minor, with its degree and track where those are said."""

    def has(self, need: Need) -> bool:
        of_a_course = {"course": self.courses, "professor": self.professors}
        return bool((of_a_course | {"major": self.majors, "program": self.programs})[need])

    def suits(self, topic: str) -> bool:
        needs = TOPICS[topic].needs if topic in TOPICS else ()
        return not needs or any(map(self.has, needs))


def brief_for(topic: str, about: About, words: list[Word]) -> dict[str, Any]:
    """The arguments of the brief, as plain values that a saved file and a page can hold."""
    needs = TOPICS[topic].needs
    if topic == "search":
        return {"search": _search(words)}
    if topic == "forum":
        return {"forum": _topic_words(words) or " ".join(about.courses[:3])}
    if topic == "plan":
        return {"plan": list(about.courses or about.majors)}
    given: dict[str, Any] = {"focus": TOPICS[topic].focus}
    if topic in DEGREE_FOCUSES:
        given |= _of_a_degree(topic, about, words)
    if "course" in needs or "professor" in needs:
        given["course"] = list(about.courses)
    if "professor" in needs:
        given["professor"] = list(about.professors)
        given["names"] = {str(id_): name for id_, name in about.professors.items()}
    if "major" in needs:
        given["major"] = list(about.majors)
    if topic == "offerings":
        given["season"] = _value_of(words, "season")
    if topic == "next" and (subject := _subject(words)):
        given["search"] = {"subject": subject}
    return {name: value for name, value in given.items() if value}


def topic_of(brief: dict[str, Any]) -> str:
    """The topic that `brief_for` made these arguments for."""
    named = (name for name in ("plan", "major", "professor", "search", "forum") if name in brief)
    return brief.get("focus") or next(named, "overview")


def _of_a_degree(topic: str, about: About, words: list[Word]) -> dict[str, Any]:
    meanings = {word.meaning for word in words}
    if topic == "programs":
        return {"of_minors": "minor" in meanings and "major" not in meanings}
    if topic in ("near_minors", "my_programs"):
        return {}
    if topic == "progress" and "ge" in meanings and meanings.isdisjoint(["major", "FIELD"]):
        return {"of_general_education": True}
    # "From Economics to Statistics" says which major to put beside the new one.
    pairs = itertools.pairwise(words)
    left = (b.program or b.value for a, b in pairs if a.text in FROM and b.meaning == "FIELD")
    return {
        "program": list(about.programs),
        "my_major": next(left, None) if topic == "switching" else None,
        "is_second_major": "double_major" in meanings and bool(about.programs),
    }


def _search(words: list[Word]) -> dict[str, Any]:
    meanings = {word.meaning for word in words}
    area = next((word for word in words if word.meaning == "area"), None)
    units = [a.text for a, b in itertools.pairwise(words) if b.meaning == "unit"]
    by_rating = "rating" if meanings & {"good", "best", "recommend"} else None
    conditions = {
        "text": _topic_words(words),
        "subject": _subject(words),
        "ge": area.value if area else "any" if "ge" in meanings else None,
        "level": _value_of(words, "level"),
        "units": int(units[0]) if units and units[0].isdigit() else None,
        "no_prerequisites": "without_prerequisites" in meanings,
        "season": _value_of(words, "season"),
        "sort": "gpa" if "easy" in meanings else by_rating,
    }
    return {name: value for name, value in conditions.items() if value}


def _subject(words: list[Word]) -> str | None:
    named = _value_of(words, "FIELD")
    if named in fields():
        return fields()[named].subject
    return named if named and named.isupper() else None  # a program's title is no subject


def _topic_words(words: list[Word]) -> str:
    return (_value_of(words, "TOPIC") or "")[:LONGEST_SEARCH]


def _value_of(words: list[Word], meaning: str) -> str | None:
    return next((word.value for word in words if word.meaning == meaning), None)
