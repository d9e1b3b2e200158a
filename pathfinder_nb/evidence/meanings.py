"""Finds what a frame in hand means and holds, however it was made, filtered or saved."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..core.columns import CATALOG, DERIVED, NOTEBOOK, STUDENT, Column, Origin, Schema
from ..core.frames import has_picked_courses, is_known_public
from ..core.privacy import Privacy, output_metadata
from ..planning.caseload.columns import ROSTER
from ..planning.columns import (
    COMPARISON,
    FINDINGS,
    FOUND_COURSES,
    NEAR_MINORS,
    NEXT_COURSES,
    PLAN,
    UNLOCKS,
)
from ..planning.eligibility import ELIGIBILITY
from ..planning.recovery import RECOVERY
from ..requirements.checklist_frames import CHECKLIST
from ..sources.registry import all_sources
from ..stats import columns as stats
from ..stats.joins import BESIDE_RATINGS, DIFFERENCES, SHORTLIST
from ..student.record_frame import RECORD
from ..student.standing import STANDING_NOW, TERMS
from .columns import (
    ASKED_FOR,
    CALCULATION,
    COUNTING,
    COVERAGE,
    LOAD,
    MAIN_CLAUSES,
    OWN_STANDING,
    STUDENT_ANSWER,
)
from .memo_columns import BOTTLENECKS, BY_TERM, COVERED, LOW_GRADES

_MOST_STAMPED = 200

DERIVED_SCHEMAS = {
    "A brief's conditions": ASKED_FOR,
    "A brief's main clauses of a rule": MAIN_CLAUSES,
    "A brief's own GPA": OWN_STANDING,
    "A brief's place of a course in a program": COUNTING,
    "A brief's recovery of a GPA": RECOVERY,
    "A brief's standing": STANDING_NOW,
    "A brief's total of units": LOAD,
    "A brief's verdict on a course": ELIGIBILITY,
    "A memo's bottlenecks": BOTTLENECKS,
    "A memo's coverage": COVERED,
    "A memo's grades": LOW_GRADES,
    "A memo's terms": BY_TERM,
    "CourseScope's coverage": COVERAGE,
    "Record.frame": RECORD,
    "Record.terms": TERMS,
    "a calculation": CALCULATION,
    "a student's answer": STUDENT_ANSWER,
    "join.differences": DIFFERENCES,
    "join.instructors": BESIDE_RATINGS,
    "join.shortlist": SHORTLIST,
    "pf.stats.combine": stats.COMBINE,
    "pf.stats.compare": stats.COMPARE,
    "pf.stats.estimate": stats.ESTIMATE,
    "pf.stats.grade_trends": stats.GRADE_TRENDS,
    "pf.stats.grades": stats.GRADES,
    "pf.stats.keywords": stats.KEYWORDS,
    "pf.stats.summarize": stats.SUMMARIZE,
    "pf.stats.tags": stats.TAGS,
    "pf.stats.themes": stats.THEMES,
    "pf.stats.trend": stats.TRENDS,
    "planning.checklist and planning.progress": CHECKLIST,
    "planning.compare": COMPARISON,
    "planning.find_courses": FOUND_COURSES,
    "planning.near_minors": NEAR_MINORS,
    "planning.next_courses": NEXT_COURSES,
    "planning.plan": PLAN,
    "planning.review": FINDINGS,
    "planning.roster": ROSTER,
    "planning.unlocks": UNLOCKS,
}
"""The frames that are no source's query, under their headings in the column reference."""


def all_schemas() -> list[Schema]:
    queried = (query.schema for source in all_sources() for query in source.queries)
    return list(dict.fromkeys([*queried, *DERIVED_SCHEMAS.values()]))


def origin_named(name: object) -> Origin:
    """A `prov_source` that nothing declares is the user's own."""
    origins = [CATALOG, DERIVED, STUDENT, *(schema.origin for schema in all_schemas())]
    return next((origin for origin in origins if origin.name == str(name)), NOTEBOOK)


def origins_of(frame: pd.DataFrame) -> list[Origin]:
    if "prov_source" not in frame:
        return [NOTEBOOK]
    return list(dict.fromkeys(map(origin_named, frame["prov_source"].unique())))


def schema_of(frame: pd.DataFrame) -> Schema | None:
    """Of those with the frame's origin, or else of all, the one that has most of its columns."""
    names, origins, schemas = set(frame.columns), origins_of(frame), all_schemas()
    if STUDENT in origins:  # what is worked out from a record is marked as the student's too
        origins.append(DERIVED)
    candidates = [each for each in schemas if each.origin in origins] or schemas
    best = max(candidates, key=lambda each: (len(names & each.by_name.keys()), -len(each.columns)))
    return best if names & best.by_name.keys() else None


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    """The declared columns that the frame has. Those joined from another frame count too."""
    declared: dict[str, Column] = {}
    for schema in filter(None, [*reversed(all_schemas()), schema_of(frame)]):
        declared |= schema.by_name
    return {name: declared[name] for name in frame.columns if name in declared}


def named_in(frame: pd.DataFrame) -> Iterator[tuple[Column, str]]:
    """Each course, professor, major and department of its rows, with its column."""
    for name, column in columns_of(frame).items():
        if column.subject not in (None, "period") or name in ("major_code", "department", "track"):
            yield from ((column, str(value)) for value in frame[name].dropna().unique())


def stamp_of(frame: pd.DataFrame) -> dict[str, Any]:
    """For an output that shows it. Its names let `share` know the code that asked for it."""
    holds = privacy_of(frame)
    named = named_in(frame) if holds in (("public",), ("picked",)) else ()
    names = dict.fromkeys(value for _, value in named)
    return output_metadata(*holds, names=itertools.islice(names, _MOST_STAMPED))


def private_columns(frame: pd.DataFrame) -> dict[str, Privacy]:
    """The columns of a source's frame that are not declared public, and the class of each."""
    schema = schema_of(frame)
    if schema is None:
        return {}
    names = [name for name in frame.columns if not name.startswith("prov_")]
    if STUDENT in origins_of(frame):
        return dict.fromkeys(names, "personal")
    classes = {name: schema.privacy_of(name) for name in names}
    return {name: privacy for name, privacy in classes.items() if privacy != "public"}


def privacy_of(frame: pd.DataFrame) -> tuple[Privacy, ...]:
    """Empty if that cannot be told, as for a frame that the user made or edited."""
    if "prov_source" not in frame or not frame.columns.is_unique:
        return _public_or_picked(frame) if is_known_public(frame) else ()
    named = frame.rename(columns=str)
    holds = {origin.privacy for origin in origins_of(named)} - {"public"}
    holds |= {kind for name, kind in private_columns(named).items() if named[name].notna().any()}
    if "personal" in holds:
        return tuple(sorted(holds))
    if not is_known_public(frame):
        return ()
    return ("forum",) if holds else _public_or_picked(frame)


def _public_or_picked(frame: pd.DataFrame) -> tuple[Privacy, ...]:
    return ("picked",) if has_picked_courses(frame) else ("public",)
