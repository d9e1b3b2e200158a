"""Which columns of a frame can bear out a claim."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pandas as pd

from ._claims import Claim
from ._statistics import statistic_columns
from ._text import first_clause

_MEASURES = {
    "rating": r"(?:avg_|average_|mean_)?rating(?:_mean)?|mean|estimate|quality",
    "rating_median": r"rating_median|median",
    "difficulty": r"(?:avg_|average_|mean_)?difficulty(?:_mean)?",
    "difficulty_median": r"difficulty_median",
    "sd": r"rating_sd|sd|std",
    "count": r"n|rating_n|reviews|linked_reviews|count",
    "units": r"units(?:_min|_max)?|credits",
    "gpa": r"gpa",
    "change": r"trend_delta",
    "take_again": r"take_again_percent",
    "positive": r"positive_(?:share|low|high)",
    "negative": r"negative_share",
    "confidence": r"(?:best_)?link_confidence",
    "id": r"(?:professor|topic|source_review)_id",
    "floor": r"(?:evidence_)?floor",
    "replies": r"replies",
    "views": r"views",
    "first": r"first_year",
    "last": r"last_(?:year|review|reply_at)",
    "when": r"date|year|created_at",
    "as_of": r"prov_as_of|prov_requested_at",
    **{f"stars{n}": f"rated_{n}" for n in range(1, 6)},
}
_NOT_PROSE = re.compile(
    r"prov_.*|.*_(?:id|url|key|code|raw)|url|code|course|professor|period|details|course_links"
    r"|snippet|raw_record|matched_terms|inputs|question"
)
_VAGUE_WORDS = {"course", "courses", "all", "self", "reported", "rated", "rating", "the", "per"}


def measure_of(column: str) -> str | None:
    stem = re.sub("^(?:all_courses|course)_", "", column.strip().lower().replace(" ", "_"))
    return next((name for name, names in _MEASURES.items() if re.fullmatch(names, stem)), None)


def is_all_courses(column: str) -> bool:
    return column.startswith("all_courses_")


def value_columns(claim: Claim, frame: pd.DataFrame) -> list[str]:
    """The columns whose whole value the figure could be, the likeliest first."""
    if claim.figure.kind in ("quotation", "grade"):
        return []
    if (found := statistic_columns(claim, frame)) is not None:
        return found
    measures = {column: measure_of(column) for column in frame.columns}
    others = [c for c, measure in measures.items() if measure is None and _holds_values(frame, c)]
    named = [column for column in others if _is_named(column, claim)]
    if named and claim.measure is None:
        return named
    wanted = _wanted(claim)
    found = [column for measure in wanted for column in measures if measures[column] == measure]
    if not found and len(others) == 1 and claim.measure is None:
        return others
    return _in_scope(found, claim) + named + _grade_counts(claim, frame)


def prose_columns(frame: pd.DataFrame) -> list[str]:
    texts = (c for c in frame.columns if pd.api.types.is_string_dtype(frame[c].dtype))
    if "topic_id" in frame:  # not `quoted` or `content`, which hold other people's words
        return [column for column in ("text", "snippet", "title") if column in frame]
    found = [column for column in texts if not _NOT_PROSE.fullmatch(column)]
    main = ("comment", "requirements_text", "prerequisites")
    return sorted(found, key=lambda column: column not in main)


def grade_count_column(grade: str) -> str:
    return "self_reported_" + grade.lower().replace("+", "_plus").replace("-", "_minus")


def _wanted(claim: Claim) -> list[str]:
    figure, measure = claim.figure, claim.measure
    if figure.kind == "date":
        return [measure, "when"] if measure else ["when", "last", "first"]
    if measure == "rating_or_count":
        return ["count", "rating"]
    if measure:
        return [measure]
    if figure.kind == "percent":
        return ["take_again", "positive", "negative"]
    return ["rating"] if figure.decimals else ["count", "units", "rating"]


def _in_scope(columns: Iterable[str], claim: Claim) -> list[str]:
    columns = list(columns)
    across = [column for column in columns if is_all_courses(column)]
    within = [column for column in columns if not is_all_courses(column)]
    # Take-again exists for all courses only, and a date is no mean that a scope could distort.
    if claim.scope == "either" or claim.figure.kind in ("percent", "date"):
        return within + across
    if claim.scope == "all":
        return across + [column for column in within if not column.startswith("course_")]
    return within if within or claim.scope == "course" else across


def _grade_counts(claim: Claim, frame: pd.DataFrame) -> list[str]:
    """For "15 reported an A", the column that counts that grade."""
    grades = [each for each in claim.reading.figures if each.kind == "grade"]
    if not grades or claim.measure not in (None, "count") or claim.figure.decimals:
        return []
    nearest = min(grades, key=lambda grade: (grade.start < claim.figure.start, grade.start))
    return [column for column in [grade_count_column(nearest.words)] if column in frame]


def _holds_values(frame: pd.DataFrame, column: str) -> bool:
    dtype, types = frame[column].dtype, pd.api.types
    is_number = types.is_numeric_dtype(dtype) and not types.is_bool_dtype(dtype)
    return is_number or types.is_datetime64_any_dtype(dtype)


def _is_named(column: str, claim: Claim) -> bool:
    nearby = (
        f"{claim.wording} {first_clause(claim.reading.masked[claim.figure.end :])[:30]}".lower()
    )
    words = [word for word in re.findall(r"[^\W_]+", column.lower()) if word not in _VAGUE_WORDS]
    telling = [word for word in words if len(word) > 2 or not word.isascii()]
    return telling == words != [] and all(word.removesuffix("s") in nearby for word in words)
