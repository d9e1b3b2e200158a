"""The one list of sources."""

from __future__ import annotations

from typing import Any

from ..core.services import Service, Source, source_of
from .catalog.service import Catalog
from .cc98.service import CC98
from .coursescope.service import CourseScope
from .grades.service import Grades

SERVICES: list[type[Service[Any]]] = [CourseScope, CC98, Grades, Catalog]


def all_sources() -> list[Source]:
    return [source_of(service) for service in SERVICES]


def service_class(source: Source) -> type[Service[Any]]:
    return next(service for service in SERVICES if source_of(service) is source)
