"""`pf.CourseScope`, and the check that the service still replies as we expect."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self, get_args, get_origin, get_type_hints
from urllib.parse import quote

import httpx
import pandas as pd
from pydantic import TypeAdapter, ValidationError
from typing_extensions import is_typeddict

from ...core.columns import Kind
from ...core.errors import InvalidArgumentError, ServiceError
from ...core.language import say
from ...core.queries import blocking
from ...core.services import Service, Source
from ...core.settings import load_settings, timeout_setting
from . import chain, courses, professors, wire
from .client import PREFIX, Client
from .courses import KNOWN_FIELDS
from .reviews import reviews, search_reviews

# CourseScope, as a source.

_INSTRUCTIONS = """\
You advise UC Davis students on courses, professors and changing major.
- The sources have no timetable, seats, future teaching assignments, calendar or degree audit. \
Say so, and point to the registrar or the department.
- Units, prerequisites and general education come from the catalog. Keep each "and", "or" and \
grade.
- To say who is best, use brief or analyse, and say when the data cannot tell two apart. Give \
course_n with each course_rating. all_courses_ figures mix every course a person taught: say so \
when you use one.
- Under 5 ratings is anecdote, 5-14 a hint, and more is still self-selected. A trend shows no \
cause. Recent reviews do not show who teaches now. Grades are self-reported.
- A review's course may be inferred. A keyword hit may be praise or blame, so read the comment. \
One page is not all reviews.
- Report AB and BS apart. Unknown requirements are not "none". Promise no eligibility.
"""

COURSESCOPE = Source(
    "coursescope",
    "UC Davis reviews, catalog entries and change-of-major rules.",
    (
        courses.search,
        courses.catalog,
        courses.course_summary,
        courses.subject_courses,
        professors.course_professors,
        professors.professor,
        professors.professor_courses,
        professors.course_stats,
        reviews,
        search_reviews,
        courses.majors,
        courses.major_requirements,
    ),
    settings=("coursescope_url",),
    instructions=_INSTRUCTIONS,
    variable="cs",
    tool_prefix="",
)


# `pf.CourseScope`.

_DEMO_URL = "http://demo-campus.invalid"


@functools.cache
def _demo_transport() -> httpx.ASGITransport:
    from ...demo.apps import coursescope_app

    return httpx.ASGITransport(coursescope_app(), raise_app_exceptions=False)


# The chain is an analysis of the catalog, so the source's own folder cannot name it.
_SOURCE = replace(COURSESCOPE, queries=(*COURSESCOPE.queries, chain.prerequisites))


class CourseScope(Service[Client], source=_SOURCE):
    """UC Davis reviews, catalog entries and change-of-major rules, as DataFrames.

    Args:
        base_url: The service's address; by default the setting, else the live service.
        demo: Use the fictional demo campus, in this process.
        timeout: Seconds allowed for each reply; by default the setting, else 30.
    """

    def __init__(
        self, base_url: str | None = None, demo: bool = False, *, timeout: float | None = None
    ) -> None:
        if demo and base_url is not None:
            raise InvalidArgumentError(
                say("Give base_url or demo=True, not both.", "base_url 和 demo=True 只能给一个。")
            )
        settings = load_settings(coursescope_url=_DEMO_URL if demo else base_url, timeout=timeout)
        self._demo = demo
        self._client = Client(
            settings.coursescope_url,
            timeout=timeout_setting if timeout is None else settings.timeout,
            transport=_demo_transport() if demo else None,
        )

    def __repr__(self) -> str:
        address = self._client.http.base_url
        return "CourseScope(demo=True)" if self._demo else f"CourseScope({address!r})"

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self:
        return cls(demo=demo)

    search = blocking(courses.search)
    catalog = blocking(courses.catalog)
    course_summary = blocking(courses.course_summary)
    subject_courses = blocking(courses.subject_courses)
    course_professors = blocking(professors.course_professors)
    professor = blocking(professors.professor)
    professor_courses = blocking(professors.professor_courses)
    course_stats = blocking(professors.course_stats)
    reviews = blocking(reviews)
    search_reviews = blocking(search_reviews)
    majors = blocking(courses.majors)
    prerequisites = blocking(chain.prerequisites)
    major_requirements = blocking(courses.major_requirements)


# Calls each endpoint once, and reports where a reply is not of the shape that we expect.
#
# The report names fields and types only, so that it can be passed on.

# Sent only on request, or only by some of the endpoints that share a shape.
_OCCASIONAL = {"raw_record", "course_key"}
_DEGREES = ("AB", "BS")
_A_REAL_COURSE, _A_REAL_MAJOR = "MAT21A", "LMAT"


async def diagnose(client: Client) -> pd.DataFrame:
    """Each request takes its subject from the replies before it, so any campus will do."""
    probe = _Probe(client)
    found = await probe("/reviews/search", wire.ReviewHitPage, term="the", limit=20)
    hits = sorted(_records(found), key=lambda each: not each.get("course_key"))
    who = _first(
        [each["professor"] for each in hits if isinstance(each.get("professor"), dict)], "id"
    )
    await probe("/professors/{id}", wire.Professor, id=who)
    await probe("/professors/{id}/reviews", wire.ReviewPage, id=who, limit=5)
    taught = _records(await probe("/professors/{id}/courses", wire.ProfessorCourses, id=who))
    taught.sort(key=lambda each: (not each.get("course_stats"), not each.get("catalog_url")))
    key = _first(taught, "key")
    await probe("/courses/{key}", wire.Course, key=key)
    await probe("/courses/{key}/professors", wire.CourseProfessors, key=key)
    await probe("/courses/{key}/professors/{id}/stats", wire.Stats, key=key, id=who)
    await probe("/search", wire.Search, q=key or _A_REAL_COURSE)
    listed = _first([each for each in taught if each.get("catalog_url")], "key")
    await probe("/catalog/courses/{key}", wire.CatalogEntry, key=listed or _A_REAL_COURSE)
    majors = _records(await probe("/majors", wire.Majors))
    probe.note_fields(majors, ("major_code", "degree_code", "official_title"))
    for degree in _DEGREES:
        offered = sorted(majors, key=lambda each: each.get("degree_code") != degree)
        code = _first(offered, "major_code") or _A_REAL_MAJOR
        records = _records(await probe("/majors/{code}", wire.Majors, code=code, degree=degree))
        probe.rows[-1]["endpoint"] += f" {degree}"
        probe.note_fields(records, KNOWN_FIELDS)
        if any(each.get("degree_code") != degree for each in records):
            probe.depart(f"items.degree_code is not always {degree}")
    return pd.DataFrame(probe.rows, dtype=Kind.TEXT.dtype)


class _Probe:
    def __init__(self, client: Client) -> None:
        self._http = client.http
        self.rows: list[dict[str, str]] = []

    async def __call__(self, endpoint: str, shape: Any, **given: object) -> Any:
        self.rows.append(row := {"endpoint": endpoint, "result": "ok", "detail": ""})
        if None in given.values():
            row |= {"result": "not tried", "detail": "No earlier reply gave it a subject."}
            return None
        path = endpoint.format_map({k: quote(str(v), safe="") for k, v in given.items()})
        params = {k: v for k, v in given.items() if f"{{{k}}}" not in endpoint}
        try:
            reply = await self._http.get(self._http.url(PREFIX + path, params))
            body: Any = reply.json() if reply.status == 200 else None
        except (ServiceError, ValueError, RecursionError) as error:
            why = type(error).__name__ if isinstance(error, ServiceError) else "It is not JSON"
            row |= {"result": "failed", "detail": f"{why}."}
            return None
        if reply.status != 200:
            row |= {"result": "failed", "detail": f"HTTP {reply.status}."}
            return None
        for departure in dict.fromkeys([*_wrong(shape, reply.body), *_absent(shape, [body], "")]):
            self.depart(departure)
        if row["result"] == "ok" and [] in (body.get("items"), body.get("courses")):
            row |= {"result": "no rows", "detail": "Its fields could not be seen."}
        return body

    def depart(self, how: str) -> None:
        row = self.rows[-1]
        row |= {"result": "differs", "detail": f"{row['detail']} {how}.".strip()}

    def note_fields(self, records: list[dict[str, Any]], expected: tuple[str, ...]) -> None:
        """For the majors, whose fields are guesses: what is missing, and what is there instead."""
        seen = {name[:40] for record in records for name in record}
        if records and (missing := [name for name in expected if name not in seen]):
            self.depart(f"items lack {', '.join(missing)}, and have {', '.join(sorted(seen))}")


def _wrong(shape: Any, body: bytes) -> Iterator[str]:
    try:
        TypeAdapter(shape).validate_json(body, strict=True)
    except ValidationError as error:
        for each in error.errors():
            place = ".".join(step[:40] for step in each["loc"] if isinstance(step, str))
            yield f"{place or 'the reply'}: {each['msg'].lower()}"


def _absent(shape: Any, values: list[Any], place: str) -> Iterator[str]:
    """Optional fields that no record has. The client would show them as missing values."""
    records = [each for each in values if isinstance(each, dict)]
    if get_origin(shape) is list:
        items = [item for each in values if isinstance(each, list) for item in each]
        yield from _absent(get_args(shape)[0], items, place)
    elif get_origin(shape) is dict:
        yield from _absent(get_args(shape)[1], [v for r in records for v in r.values()], place)
    elif not is_typeddict(shape):
        for choice in get_args(shape):
            yield from _absent(choice, values, place)
    elif records:
        for name, inner in get_type_hints(shape).items():
            found = [record[name] for record in records if name in record]
            if not found and name in shape.__optional_keys__ and name not in _OCCASIONAL:
                yield f"{place}{name} is absent"
            yield from _absent(inner, found, f"{place}{name}.")


def _records(body: Any, name: str = "items") -> list[dict[str, Any]]:
    found = body.get(name) if isinstance(body, dict) else None
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def _first(records: list[dict[str, Any]], name: str) -> object:
    return next((record[name] for record in records if record.get(name)), None)
