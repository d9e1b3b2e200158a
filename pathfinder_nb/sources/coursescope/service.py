"""`pf.CourseScope`."""

from __future__ import annotations

import functools
from typing import Self

import httpx

from ...core.errors import InvalidArgumentError
from ...core.language import say
from ...core.queries import blocking
from ...core.services import Service, Source
from ...core.settings import load_settings, timeout_setting
from . import chain, courses, professors
from .client import Client
from .reviews import reviews, search_reviews

_INSTRUCTIONS = """\
You advise UC Davis students.
- The sources have no timetable, seats or future instructors. Say so. Promise no eligibility.
- Give each rating with its count. Under 5 is anecdote, and all are self-selected. A keyword hit \
may be praise or blame.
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
        chain.prerequisites,
    ),
    settings=("coursescope_url",),
    instructions=_INSTRUCTIONS,
    variable="cs",
    tool_prefix="",
)


_DEMO_URL = "http://demo-campus.invalid"


@functools.cache
def _demo_transport() -> httpx.ASGITransport:
    from ...demo.apps import coursescope_app

    return httpx.ASGITransport(coursescope_app(), raise_app_exceptions=False)


class CourseScope(Service[Client], source=COURSESCOPE):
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
