"""Reading lists of reviews page by page, only as far as asked."""

from __future__ import annotations

import asyncio
import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...core._errors import InvalidArgumentError, InvalidReplyError
from ...core._loop import together
from ...core.frames._building import Rows
from ...core.text._language import say
from . import _wire
from ._client import PAGE_SIZE, CourseScopeCall, get
from ._course_names import explaining_unknown

# Separates our fingerprint from the service's cursor, which is URL-safe base64.
_SEAL = "~"
# An unfinished list holds its rows as dicts. This many keep every request slot busy.
_OPEN_LISTINGS = 8


@dataclass(eq=False)
class Listing:
    """One list that the service pages through with a cursor."""

    path: str
    shape: type[_wire.ReviewPage] | type[_wire.ReviewHitPage]
    params: dict[str, Any]
    keywords: dict[str, Any]
    """What a user would pass to ask for this list alone."""
    to_record: Callable[[Any], dict[str, Any]]
    rows: Rows
    total: int | None = None
    first_page: dict[str, Any] = field(default_factory=dict)
    """The first reply, without its rows."""

    @property
    def fingerprint(self) -> str:
        """The service accepts a cursor under other filters and silently skips rows; we check."""
        filters = {k: v for k, v in self.params.items() if v and k != "include_raw"}
        return f"{zlib.crc32(json.dumps([self.path, filters], sort_keys=True).encode()):08x}"


async def read_listings(
    call: CourseScopeCall, listings: Sequence[Listing], limit: int | None, cursor: str | None
) -> None:
    start = None if cursor is None else _unseal(call, cursor, listings)
    for listing in listings:
        _remember_position(call, listing, start)
    turns = asyncio.Semaphore(_OPEN_LISTINGS)

    async def read(listing: Listing) -> None:
        async with turns:
            await _read(call, listing, limit, start)

    try:
        await together(map(read, listings))
    finally:
        totals = [listing.total for listing in listings if listing.total is not None]
        call.total = sum(totals) if len(totals) == len(listings) else None
    if cursor is not None:
        call.cut_short(
            say(
                "These rows continue an earlier result and lack its rows.",
                "这些行接续之前的结果，不含之前的那些行。",
            ),
            listings[0].rows,
        )
    if call.resume:
        call.cut_short(
            say(
                f"Read {call.rows_read:,} of {call.total:,} reviews, newest first. Use limit=None "
                "(--all) for every page.",
                f"共 {call.total:,} 条评价，已读取最新的 {call.rows_read:,} 条。要全部读取，"
                "请用 limit=None（--all）。",
            ),
            *(listing.rows for listing in listings if listing in call.resume),
        )


async def _read(
    call: CourseScopeCall, listing: Listing, limit: int | None, cursor: str | None
) -> None:
    rows, visited = listing.rows, {cursor}
    while limit is None or rows.count < limit:
        size = PAGE_SIZE if limit is None else min(PAGE_SIZE, limit - rows.count)
        page: Any
        async with explaining_unknown(call, listing.params["course"]):
            page, reply = await get(
                call, listing.path, listing.shape, **listing.params, limit=size, cursor=cursor
            )
        items, cursor = page.pop("items"), page["next_cursor"]
        if cursor is not None and (cursor in visited or not items):
            raise InvalidReplyError(
                say("CourseScope's paging does not advance.", "CourseScope 的分页没有前进。"),
                url=reply.url,
            )
        if listing.total is None:
            listing.total, listing.first_page = page["total_count"], page
            call.rows_expected += min(page["total_count"], limit or page["total_count"])
        else:
            call.paging = True
        rows.add(map(listing.to_record, items), reply)
        if cursor is None:
            del call.resume[listing]
            if None in visited and rows.count < page["total_count"]:
                call.cut_short(
                    say(
                        "CourseScope ended a list before the total that it gave.",
                        "CourseScope 返回的条数少于它给出的总数。",
                    ),
                    rows,
                )
            break
        visited.add(cursor)
        _remember_position(call, listing, cursor)
    rows.compact()


def _remember_position(call: CourseScopeCall, listing: Listing, cursor: str | None) -> None:
    sealed = cursor and f"{listing.fingerprint}{_SEAL}{cursor}"
    keywords = {**listing.keywords, "cursor": sealed}
    call.resume[listing] = {name: value for name, value in keywords.items() if value is not None}


def _unseal(call: CourseScopeCall, cursor: str, listings: Sequence[Listing]) -> str:
    if len(listings) != 1:
        raise InvalidArgumentError(
            say(
                "A cursor continues one list. Pass each entry of pf.info(frame).resume as "
                "keywords.",
                "一个 cursor 只能接续一个列表。"
                "请把 pf.info(frame).resume 的每一项作为关键字参数传入。",
            )
        )
    fingerprint, sealed, position = cursor.partition(_SEAL)
    if not sealed:
        call.warn(
            say(
                "This cursor is the service's own: rows are skipped if the filters changed.",
                "这是服务自己的 cursor：如果筛选条件变了，会漏掉一些行。",
            )
        )
        return cursor
    if fingerprint != listings[0].fingerprint or not position:
        raise InvalidArgumentError(
            say(
                "This cursor belongs to a query with other filters, and would skip rows here. "
                "Pass an entry of pf.info(frame).resume as keywords.",
                "这个 cursor 属于筛选条件不同的查询，用在这里会漏行。"
                "请把 pf.info(frame).resume 的一项作为关键字参数传入。",
            )
        )
    return position
