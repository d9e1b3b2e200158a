"""Asks the sources whether a name is theirs. Nothing that it reads becomes evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import pandas as pd

from ..core.codes import subject_of
from ..core.errors import FileError, NotFoundError, ServiceError
from ..core.names import name_key
from ..core.queries import Call
from ..evidence.lookups import Sources, lookup_tools
from ..requirements.programs.names import Title
from ..sources.catalog.clients import shelf_of
from ..sources.catalog.programs import titles as program_titles
from ..sources.catalog.site import is_down
from .public_text import is_public

Row = dict[Any, Any]

_OF_A_PROFESSOR = ["professor_id", "professor", "department"]


class Finder:
    """A request that fails raises, so that a name is never called unknown for want of a reply.

    Args:
        frames: The evidence so far, whose professors need no search.
        may_send: Words that the person has agreed to have looked up.
        told: What they have said of someone in earlier messages.
        own_programs: The majors and minors that are remembered as theirs.
        own_courses: Those of their record.
    """

    def __init__(
        self,
        sources: Sources,
        frames: Iterable[pd.DataFrame] = (),
        may_send: Collection[str] = (),
        told: str = "",
        own_programs: Sequence[str] = (),
        own_courses: Sequence[str] = (),
    ) -> None:
        self.own_programs, self.own_courses = own_programs, own_courses
        self._sources, self._frames, self.may_send = sources, frames, may_send
        self._told = name_key(told)

    def was_told(self, typed: str) -> bool:
        """After "My advisee Jo has lupus", neither word is offered by asking about it."""
        unknown = (each for each in name_key(typed).split() if not is_public(each))
        return any(w in (self._told.split() if w.isascii() else self._told) for w in unknown)

    async def course(self, keys: tuple[str, ...], *, even_if_only_reviewed: bool) -> str | None:
        """The first of the keys that a catalog has or, failing that, that has reviews."""
        methods = (
            ["catalog_courses", "catalog"]
            if self.has_the_catalog_at_hand
            else ["catalog", "catalog_courses"]
        )
        if even_if_only_reviewed:
            methods.append("course_summary")
        for method in methods:
            for key in keys:
                if await self._rows(method, key):
                    return key
        return None

    @property
    def has_a_catalog(self) -> bool:
        """It is searched on this machine, so that no word is sent."""
        return self._sources.offers("catalog")

    @property
    def has_the_catalog_at_hand(self) -> bool:
        """Reading a question is no reason to fetch the whole public catalog."""
        return self.has_a_catalog and self._sources.client("catalog").is_at_hand

    @property
    def has_only_the_forum(self) -> bool:
        return not self._sources.offers("cs")

    async def titled(self, words: str, subject: str | None = None) -> list[Row]:
        """The courses of that catalog that have the words. One subject is only one page."""
        if not (subject or self.has_the_catalog_at_hand):
            return []
        as_hits = {"kind": "course", "in_catalog": True, "professor_id": None}
        found = await self._rows("catalog_search", words, subject=subject, limit=20)
        return [entry | as_hits for entry in found]

    async def named(self, words: str) -> list[Row]:
        """The professors and courses that have the words in their names. It sends the words."""
        return await self._rows("search", words, limit=100)

    async def professors_of(self, course: str) -> list[Row]:
        return list(map(as_professor, await self._rows("course_professors", course)))

    def professors_met(self) -> list[Row]:
        named = (each for each in self._frames if {"professor_id", "professor"} <= set(each))
        people = (each.filter(_OF_A_PROFESSOR).dropna(subset=_OF_A_PROFESSOR[:2]) for each in named)
        return [as_professor(row) for each in people for row in _plain(each.drop_duplicates())]

    async def instructors(self) -> list[str]:
        """Those of the grade files."""
        grades = self._sources.client("grades")
        return (await grades.book()).instructors if grades else []

    async def subjects(self) -> frozenset[str]:
        """The catalog's. Empty if it cannot be read."""
        catalog = self._sources.client("catalog")
        try:
            return frozenset(await catalog.subjects(Call(catalog)) if catalog else ())
        except (ServiceError, FileError):
            return frozenset()

    async def series(self, key: str) -> list[str]:
        """The courses that a number with no letter stands for, as MAT 21 does for 21A to 21D."""
        catalog = self._sources.client("catalog")
        if subject_of(key) not in await self.subjects():
            return []
        shelf = shelf_of(await catalog.pages(Call(catalog), [subject_of(key)]))
        lettered = (f"{key}{letter}" for letter in "ABCDEFGIJ")
        return list(filter(shelf.is_offered, lettered)) if key[-1].isdigit() else []

    async def majors(self) -> list[Row]:
        return await self._rows("majors")

    async def programs(self) -> list[Title]:
        """Empty if the catalog cannot be read, which a brief that needs it will then say."""
        catalog = self._sources.client("catalog")
        try:
            return await program_titles(Call(catalog)) if catalog else []
        except ServiceError:
            return []

    async def _rows(self, method: str, first: str | None = None, **others: Any) -> list[Row]:
        tool = lookup_tools().get(method)
        if tool is None or not self._sources.offers(tool.source.key):
            return []
        given = {tool.query.parameters[0].name: first} if first else {}
        try:
            frame = await self._sources.run(tool.lookup(given | others))
        except ServiceError as error:
            # CourseScope has a catalog too, which then decides.
            if isinstance(error, NotFoundError) or is_down(error):
                return []
            raise
        return _plain(frame)


def _plain(frame: pd.DataFrame) -> list[Row]:
    return [
        {name: None if pd.isna(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    ]


def as_professor(row: Row) -> Row:
    """In the shape of a search's hit."""
    as_a_hit = {"kind": "professor", "course": None, "in_catalog": None}
    return {name: row.get(name) for name in _OF_A_PROFESSOR} | as_a_hit
