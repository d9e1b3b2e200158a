"""The one list of sources, and of the frames that are derived from theirs.

Nothing is imported until it is asked for, which keeps `%load_ext` and a first query quick.
"""

from __future__ import annotations

import functools
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..frames._columns import Schema
    from ._service import Service
    from ._source import Source

SERVICES = {
    "CourseScope": "pathfinder_nb.api._coursescope",
    "CC98": "pathfinder_nb.api._cc98",
    "Grades": "pathfinder_nb.sources.grades._service",
    "Catalog": "pathfinder_nb.sources.catalog._service",
}
"""Each source's public class, and the module that defines it. A new source adds a line here."""

_services: dict[Source, type[Service[Any]]] = {}
_derived: dict[str, Schema] = {}


def register(source: Source, service: type[Service[Any]]) -> None:
    """Defining a `Service` calls this."""
    _services[source] = service


def unregister(source: Source) -> None:
    del _services[source]


def declare(name: str, schema: Schema) -> Schema:
    """Make known the frame of the function `name`, which is no source's query.

    Call it in a module named `_schemas.py`: all of those are imported before one is looked for.
    """
    _derived[name] = schema
    return schema


def all_sources() -> list[Source]:
    """Ours first, in the order of `SERVICES`, whichever was imported first."""
    ours = [getattr(import_module(module), name) for name, module in SERVICES.items()]
    place = {service: number for number, service in enumerate(ours)}
    return sorted(_services, key=lambda source: place.get(_services[source], len(ours)))


def source_with_key(key: str) -> Source | None:
    return next((source for source in all_sources() if source.key == key), None)


def service_class(source: Source) -> type[Service[Any]]:
    return _services[source]


def derived_schemas() -> dict[str, Schema]:
    _import_schemas()
    return dict(sorted(_derived.items()))


@functools.cache
def _import_schemas() -> None:
    package = Path(__file__).parents[2]
    for path in sorted(package.rglob("_schemas.py")):
        import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
