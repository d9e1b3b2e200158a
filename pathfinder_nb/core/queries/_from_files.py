"""What a source needs if its rows come from the user's files and not from a server."""

from __future__ import annotations

import asyncio
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, Protocol, Self, TypeVar, runtime_checkable

import pandas as pd

from .._errors import InvalidArgumentError, PathfinderWarning, SettingsError
from .._http import Reply
from .._loop import run
from .._settings import load_settings
from .._shell import running_shell
from ..frames._columns import Kind, Schema
from ..text._language import say
from ..text._terms import Season
from ._call import Call
from ._registry import all_sources, service_class
from ._service import Service, client_of, default_service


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
        for note in run(service._client.contents()).receipt.notes:
            warnings.warn(note, PathfinderWarning, stacklevel=3)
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


@runtime_checkable
class KnowsSeasons(Protocol):
    """A client that can tell another source in which seasons each course has run."""

    async def seasons(self) -> Mapping[str, frozenset[Season]]: ...


def configured_history(*, demo: bool) -> KnowsSeasons | None:
    """The first source in the settings that knows when courses ran."""
    for source in all_sources():
        service = default_service(service_class(source), demo=demo) if source.is_optional else None
        if service and isinstance(client := client_of(service), KnowsSeasons):
            return client
    return None
