"""The base of a source's public class, such as `pf.CourseScope`."""

from __future__ import annotations

import functools
from typing import Any, ClassVar, Generic, Self, TypeVar

from .._settings import load_settings
from ._blocking import blocking
from ._call import ClientT
from ._registry import register
from ._source import Source

ServiceT = TypeVar("ServiceT", bound="Service[Any]")


class Service(Generic[ClientT]):
    """`class Tides(Service, source=TIDES)` registers the source, and gets a method a query.

    A class may spell a method out as `name = blocking(query)`, which editors can read too.
    """

    _source: ClassVar[Source]
    _client: ClientT
    _demo = False

    def __init_subclass__(cls, source: Source | None = None) -> None:
        super().__init_subclass__()
        if source is None:
            return
        cls._source = source
        for query in source.queries:
            if not hasattr(cls, query.name):
                setattr(cls, query.name, blocking(query))
        register(source, cls)

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self | None:
        """What the magics and a consultation use. None if the settings do not say where it is."""
        raise NotImplementedError


def source_of(service: Service[Any] | type[Service[Any]]) -> Source:
    return service._source


def client_of(service: Service[ClientT]) -> ClientT:
    return service._client


def is_demo(service: Service[Any]) -> bool:
    return service._demo


def default_service(kind: type[ServiceT], *, demo: bool) -> ServiceT | None:
    """The same one until its settings change, since it holds connections and what it has read."""
    settings = load_settings()
    place = () if demo else tuple(getattr(settings, name) for name in kind._source.settings)
    service: ServiceT | None = _connected(kind, demo, place)  # type: ignore[arg-type]
    return service


@functools.lru_cache(maxsize=16)
def _connected(kind: type[Service[Any]], demo: bool, _place: object) -> Any:
    return kind._from_settings(demo=demo)
