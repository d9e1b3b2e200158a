"""`pf.Catalog` and its queries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, cast

import httpx
import numpy as np
import numpy.typing as npt
import pandas as pd
from pydantic import Field, PlainValidator

from ...core.areas import AREAS, areas_meant
from ...core.arguments import (
    NOT_A_FLAG,
    AnySubjects,
    Courses,
    Words,
    clean_text,
    items_of,
    list_of,
    optional_text,
    own_key,
)
from ...core.codes import CHINESE_SUBJECTS, course_key, subject_of, usual_key
from ...core.columns import Kind
from ...core.errors import InvalidArgumentError, NotFoundError
from ...core.language import Phrase, say
from ...core.loop import in_thread, run
from ...core.messages import listed
from ...core.privacy import caveat
from ...core.queries import Call, Hint, Query, Tool, blocking
from ...core.services import (
    DEMO_AND_REAL,
    FileService,
    Source,
    client_of,
    default_service,
    is_demo,
)
from ...core.settings import load_settings
from ...core.terms import Season, Term, current_term, parse_season, parse_term, term_of
from ...student.listings import Listing
from ..grades.service import Grades
from .clients import CatalogClient, FileCatalog, shelf_of
from .columns import ENTRIES
from .index import LEVELS, Index, by_key, frame_of, seasons_text
from .programs import program, programs
from .site import SiteCatalog, public_site

# What a search of the catalog accepts, and each parameter's line in the help.

_LEVEL_NAMES = LEVELS | {
    "undergraduate": (0, 199),
    "grad": LEVELS["graduate"],
    "低年级": LEVELS["lower"],
    "高年级": LEVELS["upper"],
    "本科": (0, 199),
    "研究生": LEVELS["graduate"],
}


def read_areas(value: object) -> list[str]:
    text = clean_text(value)
    parts = [text] if areas_meant(text) else re.findall(r"\w+", text)
    return [_read_area(part) for part in parts or [text]]


def _read_area(text: str) -> str:
    meant = areas_meant(text)
    if len(meant) == 1:
        return meant[0]
    if not meant and re.fullmatch("[A-Z]{2,4}", text):
        return text  # a file may have areas of its own
    choices = listed([f"{code} ({AREAS[code].say()})" for code in meant or AREAS], most=len(AREAS))
    raise ValueError(
        say(
            f"{text!r} is not one general education area; choose from {choices}",
            f"{text!r} 不能确定是哪个通识教育类别，请从以下选择：{choices}",
        )
    )


def read_level(value: object) -> list[tuple[int, int]]:
    name = re.sub(r"division|level|[\W_]|s$", "", str(value).lower())
    if re.fullmatch("0|[0-9]00", name):
        return [(int(name), int(name) + 99)]
    if name not in _LEVEL_NAMES:
        raise ValueError(
            say(
                "expected lower, upper, undergraduate, graduate or professional",
                "须是 lower（低年级）、upper（高年级）、undergraduate、graduate 或 professional",
            )
        )
    return [_LEVEL_NAMES[name]]


def read_season(value: object) -> Season | None:
    if value is None:
        return None
    term = parse_term(value)
    if season := term.season if term else parse_season(value):
        return season
    raise ValueError(say("expected fall, winter, spring or summer", "须是秋季、冬季、春季或夏季"))


Text = Annotated[
    str | None,
    optional_text(),
    Words.PHRASE,
    Field(description="Words of the title or the description; the best matches come first"),
]
Areas = Annotated[
    str | Iterable[str] | None,
    list_of(read_areas, optional=True),
    Words.NAMES,
    Field(description="A general education area such as WE or Writing, or all of several"),
]
Levels = Annotated[
    str | int | Iterable[str | int] | None,
    list_of(read_level, optional=True),
    Words.NAMES,
    Hint("lower, upper"),
    Field(description="lower, upper, undergraduate, graduate or professional"),
]
Units = Annotated[
    float | None,
    Field(ge=0, le=99, description="Courses that can be taken for this many units"),
    NOT_A_FLAG,
]
Limit = Annotated[int | None, Field(ge=1, description="The most rows; by default all"), NOT_A_FLAG]
NoPrerequisites = Annotated[
    bool, Words.SWITCH, Field(description="Only courses for which the catalog lists none")
]
Offered = Annotated[
    str | None,
    PlainValidator(read_season),
    Field(description="A season: by the catalog if it says, else by past terms in the grade files"),
]
InForce = Annotated[
    str | int | None,
    PlainValidator(lambda value: None if value is None else term_of(value)),
    Field(description="The term whose version is wanted; by default this one"),
]
History = Annotated[
    Any, Field(description="The pf.Grades that tell of seasons; by default those of the setting")
]


# Searching the catalog, and reading its entries.

CatalogCall = Call[CatalogClient]
Mask = npt.NDArray[np.bool_]

_MOST_EXPLAINED = 3

ONLY_SOME_WORDS = Phrase(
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
    subject: AnySubjects = None,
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
    index = await call.client.index(call, None if subject is None else items_of(subject))
    wanted = np.ones(len(index.entries), dtype=bool)
    if subject is not None:
        wanted &= _in_subjects(call, index, items_of(subject))
    for area in items_of(ge) if ge is not None else ():
        wanted &= _in_area(call, index, area, is_whole=subject is None)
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


@Query.of(ENTRIES, Phrase("The catalog's own entry", "课程目录原文条目"), None)
async def courses(call: CatalogCall, courses: Courses, term: InForce = None) -> pd.DataFrame:
    """The entries of some courses: units, rules, general education and description."""
    asked = [usual_key(key) for key in items_of(courses)]
    named = map(subject_of, asked)
    subjects = [code for name in named for code in CHINESE_SUBJECTS.get(name, (name,))]
    pages = await call.client.pages(call, subjects)
    shelf = shelf_of(pages)
    keys = dict.fromkeys(own_key(key, shelf) for key in asked)
    found = by_key(pages, keys)
    rows = [found[key] for key in keys if key in found]
    if missing := [key for key in keys if key not in found]:
        fault = say(" ", "").join(map(shelf.why_not, missing[:_MOST_EXPLAINED]))
        if others := listed(missing[_MOST_EXPLAINED:]):
            fault += say(f" Nor has it {others}.", f"也没有 {others}。")
        if not rows:
            url = call.replies[0].url if call.replies else ""
            raise NotFoundError(fault, url=url, status=404, code="catalog_course_not_found")
        call.warn(fault)
    return frame_of(rows, cast("Term | None", term) or current_term())


CATALOG = Source(
    "catalog",
    "The whole catalog: the university's public pages, or a file.",
    (search, courses, programs, program),
    settings=("catalog", "catalog_url", "data_dir"),
)


def _in_subjects(call: CatalogCall, index: Index, subjects: list[str]) -> Mask:
    if unknown := listed([each for each in subjects if each not in index.subjects]):
        call.warn(say(f"The catalog has no subject {unknown}.", f"课程目录中没有学科 {unknown}。"))
    return np.isin(index.subject, subjects)


def _in_area(call: CatalogCall, index: Index, area: str, *, is_whole: bool) -> Mask:
    if area not in index.in_area and not is_whole and isinstance(call.client, SiteCatalog):
        return np.zeros(len(index.entries), dtype=bool)
    if not index.in_area:
        name = call.replies[0].url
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
    demo = call.client.is_demo
    if grades is None:
        configured = default_service(Grades, demo=demo)
        history = client_of(configured) if configured else None
    elif isinstance(grades, Grades):
        if is_demo(grades) != demo:
            raise InvalidArgumentError(DEMO_AND_REAL.say())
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
            call.warn(ONLY_SOME_WORDS.say())
    return rows[np.lexsort((-scores[rows], index.has_ended[rows]))]


async def discontinued_among(
    call: Call[Any], keys: list[str], term: Term, *, demo: bool
) -> list[str]:
    """Of courses that have run, those that the catalog of the settings does not offer by then."""
    catalog = default_service(Catalog, demo=demo)
    assert catalog
    client: CatalogClient = client_of(catalog)
    shelf = shelf_of(await client.pages(call, map(subject_of, keys), only_listed=True))

    def is_gone(key: str) -> bool:
        if key in shelf:
            return shelf[key].has_ended(term)
        # A file may hold only a part of the catalog.
        return isinstance(client, SiteCatalog) or shelf.has_retired(key)

    return await in_thread(lambda: list(filter(is_gone, keys)))


_DEMO_URL = "http://demo-catalog.invalid"


class Catalog(FileService[Any], source=CATALOG):
    """The university's public catalog or, if the `catalog` setting names one, a file.

    Args:
        url: The site's origin; by default the `catalog_url` setting.
        demo: Use the fictional demo campus's.
    """

    _client: CatalogClient
    _client_class = FileCatalog

    def __init__(self, url: str | None = None, *, demo: bool = False) -> None:
        if demo and url is not None:
            raise InvalidArgumentError(
                say("Give url or demo=True, not both.", "url 和 demo=True 只能给一个。")
            )
        settings = load_settings(catalog_url=url)
        self._demo = demo
        if demo:
            from ...demo.apps import catalog_app

            self._client = SiteCatalog(_DEMO_URL, None, httpx.ASGITransport(catalog_app()))
        elif settings.catalog and not url:
            self._client = FileCatalog(settings.catalog)
        else:
            self._client = public_site(url)

    def __repr__(self) -> str:
        if isinstance(self._client, SiteCatalog) and not self._demo:
            return f"Catalog({self._client.http.base_url!r})"
        return super().__repr__()

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self:
        return cls(demo=demo)

    @classmethod
    def load(cls, file_or_url: str | os.PathLike[str]) -> Self:
        """Read a catalog in CSV, xlsx or JSON Lines, gzipped or not."""
        return cls._loaded(file_or_url)

    def _listings(self, keys: Iterable[str]) -> Mapping[str, Listing]:
        return run(self._client.listings(keys))

    search = blocking(search)
    courses = blocking(courses)
    programs = blocking(programs)
    program = blocking(program)
