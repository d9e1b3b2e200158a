"""What a source declares about itself, and the base of its public class."""

from __future__ import annotations

import asyncio
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, runtime_checkable

import pandas as pd

from .columns import Kind, Origin, Schema
from .errors import InvalidArgumentError, SettingsError, warn_of
from .http import Reply
from .language import Phrase, say
from .loop import run
from .queries import Call, ClientT, Query, blocking
from .settings import load_settings
from .shell import running_shell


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


# The base of a source's public class, such as `pf.CourseScope`.

ServiceT = TypeVar("ServiceT", bound="Service[Any]")


class Service(Generic[ClientT]):
    """`class Tides(Service, source=TIDES)` gets a method for each query of its source.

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

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self | None:
        """What the magics and a consultation use. None if the settings do not say where it is."""
        raise NotImplementedError


def source_of(service: Service[Any] | type[Service[Any]]) -> Source:
    return service._source


DEMO_AND_REAL = Phrase("Demo and real data cannot be mixed.", "演示数据与真实数据不能混用。")


def client_of(service: Service[ClientT]) -> ClientT:
    return service._client


def checked_service(
    name: str, given: object, kind: type[ServiceT], or_else: type | None = None
) -> ServiceT:
    """The argument `name`. `or_else` is another kind that the caller takes, for the message."""
    if isinstance(given, kind):
        return given
    wanted = " / ".join(f"pf.{each.__name__}" for each in (kind, or_else) if each)
    raise InvalidArgumentError(
        say(
            f"{name} takes a {wanted}, not a {type(given).__name__}.",
            f"{name} 须是 {wanted}，而不是 {type(given).__name__}。",
        )
    )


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


# What a source needs if its rows come from the user's files and not from a server.


@dataclass(frozen=True)
class Receipt:
    """Which files were read, and what a reader should know about them."""

    names: tuple[str, ...]
    read_at: datetime
    is_demo: bool
    notes: tuple[str, ...]

    @classmethod
    def of(cls, names: Sequence[str], notes: Sequence[str], *, is_demo: bool) -> Self:
        return cls(tuple(dict.fromkeys(names)), datetime.now(UTC), is_demo, tuple(notes))

    def enter_in(self, call: Call[Any]) -> None:
        """`pf.info` lists each file as a request, which also tells demo evidence from real."""
        call.details["file_notes"] = self.notes
        for name in self.names:
            body = json.dumps({"file": name}).encode()
            call.replies.append(Reply(name, 200, self.read_at, self.is_demo, body, {}, cached=True))

    def frame(
        self, schema: Schema, values: Mapping[str, Any], files: Any, as_of: datetime | None = None
    ) -> pd.DataFrame:
        """Those of the schema's columns that are in `values`, then the provenance.

        `files` is the name of the file behind all rows, or behind each.
        """
        kinds = {column.name: column.kind for column in schema.columns if column.name in values}
        columns = {name: pd.array(values[name], dtype=kind.dtype) for name, kind in kinds.items()}
        index = pd.RangeIndex(len(next(iter(columns.values()))))
        provenance = {
            "prov_source": pd.Series(schema.origin.name, index, Kind.TEXT.dtype),
            "prov_url": pd.Series(files, index, Kind.TEXT.dtype),
            "prov_requested_at": pd.Series(self.read_at, index, Kind.TIME.dtype),
            "prov_as_of": pd.Series(as_of, index, Kind.TIME.dtype),
            "prov_complete": True,
            "prov_demo": self.is_demo,
        }
        return pd.DataFrame(columns | provenance, index)


class _Contents(Protocol):
    @property
    def receipt(self) -> Receipt: ...


ContentsT = TypeVar("ContentsT", bound=_Contents)


class FileClient(Generic[ContentsT]):
    """Reads its files when they are first needed, so that a setting costs nothing until then."""

    def __init__(self, place: object, *, is_demo: bool = False) -> None:
        self.place, self.is_demo = place, is_demo
        self._contents: ContentsT | None = None
        self._lock = asyncio.Lock()

    async def contents(self) -> ContentsT:
        async with self._lock:
            if self._contents is None:
                self._contents = await self._read()
            return self._contents

    async def _read(self) -> ContentsT:
        raise NotImplementedError


FileClientT = TypeVar("FileClientT", bound=FileClient[Any])


class FileService(Service[FileClientT]):
    """The base of a public class such as `pf.Grades`. Its source has one setting: the place."""

    _client_class: type[FileClientT]

    def __init__(self, *, demo: bool = False) -> None:
        place = None if demo else self._configured_place()
        if not demo and place is None:
            name, variable = type(self).__name__, f"PATHFINDER_{self._source.settings[0].upper()}"
            raise SettingsError(
                say(
                    f"No file is set. Use pf.{name}.load(place) or demo=True, or set {variable}.",
                    f"尚未指定文件。请用 pf.{name}.load(位置) 或 demo=True，或设置 {variable}。",
                )
            )
        self._demo, self._client = demo, self._client_class(place, is_demo=demo)

    @classmethod
    def _loaded(cls, place: object) -> Self:
        if place is None or (isinstance(place, str) and not place.strip()):
            raise InvalidArgumentError(say("Give a file's name.", "请给出文件名。"))
        service = cls.__new__(cls)
        service._client = cls._client_class(place)
        warn_of(run(service._client.contents()).receipt.notes)
        return service

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self | None:
        return cls(demo=demo) if demo or cls._configured_place() else None

    @classmethod
    def _configured_place(cls) -> str | None:
        place: str | None = getattr(load_settings(), cls._source.settings[0])
        return place

    def __repr__(self) -> str:
        """Without the folder, since a saved notebook would keep it."""
        name = type(self).__name__
        return f"{name}(demo=True)" if self._demo else f"<{name}: {run(self._client.contents())}>"


def use_everywhere(kind: type[FileService[Any]], place: str) -> FileService[Any]:
    """Make it the running shell's setting, but only once it has been read without a fault."""
    loaded = kind._loaded(place)
    running_shell().config["Pathfinder"][kind._source.settings[0]] = place
    if current := default_service(kind, demo=False):
        current._client = loaded._client
    return loaded
