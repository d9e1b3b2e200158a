"""What a source declares about itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from ..frames._origins import Origin
from ._query import Query


@runtime_checkable
class Caching(Protocol):
    """A client that keeps replies for a while, which a recheck must not be given."""

    def forget_replies(self) -> None: ...


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    """Its word in a magic: `%pathfinder NAME QUERY`."""
    description: str
    queries: tuple[Query[Any, ...], ...]
    settings: tuple[str, ...] = ()
    """The settings that say where it is. When one changes, it is connected anew."""
    is_optional: bool = False
    """It is there only if the user has its files."""
    instructions: str = ""
    """What a model must know to use it."""
    variable: str | None = None
    """What saved look-ups and printed Python call it; by default `name`."""
    tool_prefix: str | None = None
    """What its tools' names begin with; by default its `key` and an underscore."""

    @property
    def key(self) -> str:
        return self.variable or self.name

    @property
    def origins(self) -> tuple[Origin, ...]:
        """Each gives the standing, privacy and caveats of some of its frames."""
        return tuple(dict.fromkeys(query.schema.origin for query in self.queries))

    @property
    def needs_opt_in(self) -> bool:
        """Its text reaches a model only once the user has agreed."""
        return any(origin.privacy == "forum" for origin in self.origins)

    def query(self, name: str) -> Query[Any, ...]:
        return next(query for query in self.queries if query.name == name)

    def tool_name(self, query: Query[Any, ...]) -> str:
        prefix = f"{self.key}_" if self.tool_prefix is None else self.tool_prefix
        return prefix + query.name
