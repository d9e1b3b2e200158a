"""`pf.CourseScope`."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Self

import httpx

from ..analysis.prerequisites import _chain
from ..core._errors import InvalidArgumentError
from ..core._settings import load_settings, timeout_setting
from ..core.queries._blocking import blocking
from ..core.queries._service import Service
from ..core.text._language import say
from ..sources.coursescope import _courses, _majors, _professors, _review_search, _reviews
from ..sources.coursescope._client import Client
from ..sources.coursescope._source import COURSESCOPE

_DEMO_URL = "http://demo-campus.invalid"


@functools.cache
def _demo_transport() -> httpx.ASGITransport:
    from ..demo._apps import coursescope_app

    return httpx.ASGITransport(coursescope_app(), raise_app_exceptions=False)


# The chain is an analysis of the catalog, so the source's own folder cannot name it.
_SOURCE = replace(COURSESCOPE, queries=(*COURSESCOPE.queries, _chain.prerequisites))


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

    search = blocking(_courses.search)
    catalog = blocking(_courses.catalog)
    course_summary = blocking(_courses.course_summary)
    subject_courses = blocking(_courses.subject_courses)
    course_professors = blocking(_professors.course_professors)
    professor = blocking(_professors.professor)
    professor_courses = blocking(_professors.professor_courses)
    course_stats = blocking(_professors.course_stats)
    reviews = blocking(_reviews.reviews)
    search_reviews = blocking(_review_search.search_reviews)
    majors = blocking(_majors.majors)
    prerequisites = blocking(_chain.prerequisites)
    major_requirements = blocking(_majors.major_requirements)
