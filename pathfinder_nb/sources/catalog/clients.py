"""What every catalog gives, and the one that is read from a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...core.codes import subject_of
from ...core.files import open_file
from ...core.language import say
from ...core.loop import in_thread
from ...core.queries import Call
from ...core.services import FileClient, Receipt
from ...core.terms import Term, current_term
from ...student.listings import Listing
from .entries import Page, Shelf
from .files import LAYOUT, read_entries
from .index import Index


class CatalogClient:
    is_demo = False
    _searched: tuple[Term, list[Page], Index] | None = None

    @property
    def is_at_hand(self) -> bool:
        """Whether all of it can be searched with no wait."""
        return True

    async def pages(
        self, call: Call[Any], subjects: Iterable[str] | None, *, only_listed: bool = False
    ) -> list[Page]:
        """Those that hold the subjects, or with None every subject. They are entered in `call`.

        Args:
            only_listed: The words may be no subjects, and then must not leave this machine.
        """
        raise NotImplementedError

    async def subjects(self, call: Call[Any]) -> list[str]:
        pages = await self.pages(call, None)
        return sorted({subject_of(key) for page in pages for key in page.entries})

    async def index(self, call: Call[Any], subjects: Iterable[str] | None = None) -> Index:
        pages, term = await self.pages(call, subjects, only_listed=True), current_term()
        last = self._searched
        if last is None or last[:2] != (term, pages):
            last = self._searched = term, pages, await in_thread(Index, pages, term)
        return last[2]

    async def listings(self, keys: Iterable[str]) -> dict[str, Listing]:
        """For a record. Its subjects are asked for, and none of its courses."""
        keys = list(keys)
        pages = await self.pages(Call(self), map(subject_of, keys), only_listed=True)
        return shelf_of(pages).listings(keys)


def shelf_of(pages: list[Page]) -> Shelf:
    if len(pages) == 1:
        return pages[0].entries
    return Shelf.of(page.entries for page in pages)


@dataclass(frozen=True)
class _Contents:
    page: Page
    receipt: Receipt

    def __str__(self) -> str:
        count, name = f"{len(self.page.entries):,}", self.page.url
        return say(f"{count} courses from {name}", f"{count} 门课，来自 {name}")


class FileCatalog(FileClient[_Contents], CatalogClient):
    async def pages(
        self, call: Call[Any], subjects: Iterable[str] | None, *, only_listed: bool = False
    ) -> list[Page]:
        contents = await self.contents()
        contents.receipt.enter_in(call)
        return [contents.page]

    async def _read(self) -> _Contents:
        file = await open_file(self.place, LAYOUT.largest)
        entries, notes = await in_thread(read_entries, file)
        receipt = Receipt.of([file.name], notes, is_demo=False)
        return _Contents(Page(entries, file.name, receipt.read_at, file.saved_at), receipt)
