"""Searching the catalog, and reading its entries."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core._errors import InvalidArgumentError, NotFoundError
from ...core._privacy import caveat
from ...core.frames._columns import Kind
from ...core.queries._arguments import items_of
from ...core.queries._call import Call
from ...core.queries._course_lists import Courses, own_key, similar_courses
from ...core.queries._from_files import KnowsSeasons, configured_history
from ...core.queries._query import Query, Tool
from ...core.queries._service import Service, client_of, is_demo
from ...core.queries._source import Source
from ...core.text._codes import course_key
from ...core.text._language import Phrase, say
from ...core.text._messages import listed
from ...core.text._terms import Season
from ._index import CatalogClient, Index, seasons_text
from ._parameters import (
    Areas,
    History,
    Levels,
    Limit,
    NoPrerequisites,
    Offered,
    Subjects,
    Text,
    Units,
)
from ._schemas import ENTRIES

CatalogCall = Call[CatalogClient]
Mask = npt.NDArray[np.bool_]

_ONLY_SOME_WORDS = Phrase(
    "No course has all of these words, so these have only some of them.",
    "没有课程包含全部这些词，所以列出的课程只包含其中一部分。",
)
_SEASONS_ARE_HISTORY = caveat(
    "Seasons come from past terms in the grade files. History is not a schedule, and classes of "
    "under 10 students are not in those files.",
    "开课季节来自成绩文件中的往年记录。往年记录不是课表，且不足 10 人的班级不在这些文件中。",
)


@Query.of(
    ENTRIES,
    Phrase("Catalog search", "课程目录搜索"),
    Tool(
        "Search all courses.",
        optional=("text", "subject", "ge", "level", "no_prerequisites"),
        fixed={"limit": 20},
        one_by_one=False,
    ),
)
async def search(
    call: CatalogCall,
    text: Text = None,
    subject: Subjects = None,
    ge: Areas = None,
    level: Levels = None,
    units: Units = None,
    limit: Limit = None,
    *,
    no_prerequisites: NoPrerequisites = False,
    offered: Offered = None,
    grades: History = None,
) -> pd.DataFrame:
    """The courses that meet every condition given: ranked if there are words, else in order."""
    index = await call.client.index()
    index.receipt.enter_in(call)
    wanted = np.ones(len(index.entries), dtype=bool)
    if subject is not None:
        wanted &= _in_subjects(call, index, items_of(subject))
    for area in items_of(ge) if ge is not None else ():
        wanted &= _in_area(call, index, area)
    if level is not None:
        ranges = [(low <= index.number) & (index.number <= high) for low, high in items_of(level)]
        wanted &= np.any(ranges, axis=0)
    if units is not None:
        wanted &= (index.units_min <= units) & (units <= index.units_max)
    if no_prerequisites:
        wanted &= ~index.has_prerequisites
    has_run = await _history(call, index, grades) if offered else {}
    if offered:
        entries = index.entries.items()
        wanted &= [offered in (entry.offered or has_run.get(key, ())) for key, entry in entries]

    rows = np.flatnonzero(wanted) if text is None else await _ranked(call, index, text, wanted)
    frame = index.frame.take(rows[:limit])
    frame.index = pd.RangeIndex(len(frame))
    if has_run:
        seasons = [seasons_text(has_run.get(key, ())) for key in frame["course"]]
        place = list(frame.columns).index("prov_source")
        frame.insert(place, "has_run_in", pd.Series(seasons, dtype=Kind.TEXT.dtype))
    if len(frame) < len(rows):
        call.total, frame["prov_complete"] = len(rows), False
        call.cut_short(
            say(
                f"These are the first {len(frame):,} of {len(rows):,} matching courses.",
                f"共有 {len(rows):,} 门课符合条件，这里是前 {len(frame):,} 门。",
            )
        )
    return frame


@Query.of(ENTRIES, Phrase("Catalog file's entry", "课程目录文件中的条目"), None)
async def courses(call: CatalogCall, courses: Courses) -> pd.DataFrame:
    """The entries of some courses: units, prerequisites, general education and description."""
    index = await call.client.index()
    index.receipt.enter_in(call)
    keys = [own_key(key, index.entries) for key in items_of(courses)]
    frame = index.rows(dict.fromkeys(keys))
    if missing := [key for key in keys if key not in index.entries]:
        name = index.receipt.names[0]
        fault = say(f"{name} has no {listed(missing)}.", f"{name} 中没有 {listed(missing)}。")
        fault += similar_courses(missing[0], index.entries)
        if frame.empty:
            raise NotFoundError(fault, url=name, status=404, code="catalog_course_not_found")
        call.warn(fault)
    return frame


CATALOG = Source(
    "catalog",
    "A whole catalog, from a file.",
    (search, courses),
    settings=("catalog",),
    is_optional=True,
)


def _in_subjects(call: CatalogCall, index: Index, subjects: list[str]) -> Mask:
    if unknown := listed([each for each in subjects if each not in index.subjects]):
        call.warn(say(f"The catalog has no subject {unknown}.", f"课程目录中没有学科 {unknown}。"))
    return np.isin(index.subject, subjects)


def _in_area(call: CatalogCall, index: Index, area: str) -> Mask:
    if not index.in_area:
        name = index.receipt.names[0]
        raise InvalidArgumentError(
            say(
                f"{name} says nothing of general education, so it cannot be searched by that.",
                f"{name} 没有通识教育信息，无法按此搜索。",
            )
        )
    if area not in index.in_area:
        known = ", ".join(sorted(index.in_area))
        call.warn(
            say(
                f"No course has the area {area}. The catalog's areas are {known}.",
                f"没有课程属于 {area} 类别。课程目录中的类别有：{known}。",
            )
        )
        return np.zeros(len(index.entries), dtype=bool)
    return index.in_area[area]


async def _history(call: CatalogCall, index: Index, grades: Any) -> Mapping[str, frozenset[Season]]:
    demo = index.receipt.is_demo
    if grades is None:
        history = configured_history(demo=demo)
    elif isinstance(grades, Service) and isinstance(client_of(grades), KnowsSeasons):
        if is_demo(grades) != demo:
            raise InvalidArgumentError(
                say("Demo and real data cannot be mixed.", "演示数据与真实数据不能混用。")
            )
        history = client_of(grades)
    else:
        raise InvalidArgumentError(say("grades must be a pf.Grades.", "grades 须是 pf.Grades。"))
    if history is not None:
        call.warn(_SEASONS_ARE_HISTORY.say())
        return await history.seasons()
    if not index.lists_seasons:
        raise InvalidArgumentError(
            say(
                "This catalog does not say when courses run. Grade files would: give grades=, or "
                "set PATHFINDER_GRADES.",
                "这份课程目录没有开课季节。成绩文件可以提供："
                "请给出 grades=，或设置 PATHFINDER_GRADES。",
            )
        )
    return {}


async def _ranked(call: CatalogCall, index: Index, text: str, wanted: Mask) -> npt.NDArray[np.intp]:
    key = course_key(text)
    scores, share_found = (await index.words()).match(key if key in index.entries else text)
    rows = np.flatnonzero(wanted & (share_found == 1))
    if not len(rows):
        rows = np.flatnonzero(wanted & (share_found > 0))
        if len(rows):
            call.warn(_ONLY_SOME_WORDS.say())
    return rows[np.argsort(-scores[rows], kind="stable")]
