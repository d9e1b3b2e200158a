"""Whether a brief can have the catalog itself, or must make do with CourseScope's copy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..core.codes import subject_of
from ..core.errors import ServiceError
from ..core.language import Phrase
from ..core.queries import Call
from ..core.terms import current_term
from ..evidence.lookups import lookup_tools
from ..planning.courses import COURSESCOPE_INSTEAD
from ..sources.catalog.entries import Entry
from ..sources.catalog.index import by_key
from ..sources.catalog.site import is_down
from .writer import Writer

_FIRST_TIME = Phrase(
    "{title} (reading the whole catalog, which takes two minutes the first time)",
    "{title}（正在读取整个课程目录，首次约需两分钟）",
)


async def has_the_catalog(writer: Writer, courses: Iterable[str] | None) -> bool:
    """`courses` are those that it must have, or None for any. If it is down, a notice says so."""
    client = writer.sources.client("catalog")
    if client is None:
        return False
    try:
        if courses is None:
            await client.subjects(Call(client))
        else:
            await client.pages(Call(client), map(subject_of, courses))
    except ServiceError as error:
        if is_down(error):
            writer.notices.append(writer.say(COURSESCOPE_INSTEAD, error=error))
            return False
    return True


async def entries_at_hand(writer: Writer, courses: list[str]) -> list[Entry]:
    """For a brief that CourseScope can answer alone, so a catalog that fails is passed over."""
    client = writer.sources.client("catalog")
    try:
        pages = await client.pages(Call(client), map(subject_of, courses)) if client else []
    except ServiceError:
        return []
    return [entry.in_force(current_term()) for entry, _ in by_key(pages, courses).values()]


async def catalog_for(writer: Writer, courses: Iterable[str] | None) -> Any:
    """The client to plan with."""
    writer.sources.require(lookup_tools()["catalog"])
    return writer.sources.client("catalog" if await has_the_catalog(writer, courses) else "cs")


def with_the_wait(writer: Writer, title: str) -> str:
    """The title of a step that needs every subject."""
    client = writer.sources.client("catalog")
    return title if client is None or client.is_at_hand else writer.say(_FIRST_TIME, title=title)
