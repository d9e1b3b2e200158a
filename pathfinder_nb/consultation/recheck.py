"""Runs a consultation's look-ups again, and compares each cited cell with what it holds now."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from ..core.columns import Kind
from ..core.errors import NotFoundError, PathfinderError
from ..core.frames import info
from ..core.language import Phrase
from ..core.services import Caching
from ..evidence.calculations import compute
from ..evidence.lookups import Sources, campus_of
from ..evidence.meanings import columns_of
from ..evidence.store import NO_MIXING
from ..evidence.wording import Cell, Check, Citation, Table, citations_in, shown
from .log import Log

_USERS_OWN = Phrase(
    "It is the user's own data, or the student's word.", "这是用户自己的数据或学生的自述。"
)
_COUNTS_ROWS = Phrase(
    "It counts rows, and {then} are now {now}.", "它统计的是行数：原来 {then} 行，现在 {now} 行。"
)
_WORKED_OUT = Phrase(
    "A brief worked it out. Ask again to see it afresh.",
    "这是简报推算出的结果。请重新提问以获得最新结果。",
)
_CUT_BEFORE = Phrase("The list is cut before it.", "列表在这一行之前就被截断了。")
_INPUT_CHANGED = Phrase("{citation} is not as it was.", "{citation} 已与原来不同。")
_NO_SOURCE = Phrase(
    "This consultation was opened without that source.", "打开这个咨询时没有提供该数据来源。"
)
_COLUMNS = ["where", "figure", "evidence", "column", "then", "now", "status", "note"]


async def recheck(log: Log, sources: Sources) -> pd.DataFrame:
    state = log.state
    places = [(f"answer {number}", turn.figures) for number, turn in enumerate(state.turns, 1)]
    places += [(f"conclusion {each.id}", each.figures) for each in state.whole_board.conclusions]
    for client in sources.clients.values():
        if isinstance(client, Caching):
            client.forget_replies()
    today = _Today(log, sources)
    rows = []
    for where, figures in places:
        for figure, cell in _verified(figures):
            cited = str(Citation(cell.evidence_id, cell.row))
            rows.append([where, figure.text, cited, cell.column, cell.value])
            rows[-1] += await today.compare(cell)
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=Kind.TEXT.dtype)


def _verified(figures: tuple[Check, ...]) -> Iterator[tuple[Check, Cell]]:
    return ((each, each.cell) for each in figures if each.cell and each.verdict == "verified")


class _Today:
    def __init__(self, log: Log, sources: Sources) -> None:
        self._log, self._sources = log, sources
        self._frames: dict[str, pd.DataFrame | PathfinderError] = {}

    async def compare(self, cell: Cell) -> list[str | None]:
        """The value now, the status and a note."""
        old, evidence = (
            self._log.frames[cell.evidence_id],
            self._log.state.evidence[cell.evidence_id],
        )
        try:
            if evidence.origin == "derived" and not evidence.lookup:
                if "inputs" not in old:
                    return [None, "not checked", _WORKED_OUT.say()]
                return await self._calculation(old, cell)
            new = await self._frame(cell.evidence_id)
        except NotFoundError as error:
            return [None, "gone", str(error)]
        except PathfinderError as error:
            return [None, "not checked", str(error)]
        if new is old:
            return [None, "not checked", _USERS_OWN.say()]
        if cell.row is None:
            if (_keys(new), info(new).total) == (_keys(old), info(old).total):
                return [cell.value, "same", None]
            return [None, "changed", _COUNTS_ROWS.say(then=len(old), now=len(new))]
        if (row := _same_row(old, cell.row, new)) is None:
            if new["prov_complete"].all():
                return [None, "gone", None]
            return [None, "not checked", _CUT_BEFORE.say()]
        if cell.column is None:
            is_same = _values(old.loc[[cell.row]]) == _values(new.iloc[[row]])
            return [cell.value, "same", None] if is_same else [None, "changed", None]
        table = Table(cell.evidence_id, new, {})
        now = shown(table.value(row, cell.column), table.columns.get(cell.column))
        return [now, "same" if now == cell.value else "changed", None]

    async def _calculation(self, frame: pd.DataFrame, cell: Cell) -> list[str | None]:
        for citation in citations_in(frame["inputs"].iloc[0]):
            old = self._log.frames[citation.evidence_id]
            if "inputs" in old and (inner := await self._calculation(old, cell))[1] != "same":
                return inner
            new = await self._frame(citation.evidence_id)
            if citation.row:
                row = _same_row(old, citation.row, new)
                old, new = old.loc[[citation.row]], new.iloc[[] if row is None else [row]]
            if _values(old) != _values(new):
                return [None, "inputs changed", _INPUT_CHANGED.say(citation=citation)]
        return [cell.value, "same", None]

    async def _frame(self, id_: str) -> pd.DataFrame:
        if id_ not in self._frames:
            try:
                self._frames[id_] = await self._fetch(id_)
            except PathfinderError as error:
                self._frames[id_] = error
        if isinstance(found := self._frames[id_], PathfinderError):
            raise found
        return found

    async def _fetch(self, id_: str) -> pd.DataFrame:
        evidence = self._log.state.evidence[id_]
        if (lookup := evidence.lookup) is None:
            return self._log.frames[id_]
        if lookup.of:
            return compute(lookup, {lookup.of: await self._frame(lookup.of)})
        if not self._sources.offers(lookup.source):
            raise PathfinderError(_NO_SOURCE.say())
        frame = await self._sources.run(lookup)
        if evidence.campus and evidence.campus != campus_of(frame):
            raise PathfinderError(NO_MIXING.say())
        return frame


def _keys(frame: pd.DataFrame) -> list[str]:
    """What makes each row the same row, wherever it now stands in its list."""
    names = [name for name, column in columns_of(frame).items() if column.key or column.subject]
    return [str(row[1:]) for row in frame[names].itertuples()]


def _same_row(old: pd.DataFrame, number: int, new: pd.DataFrame) -> int | None:
    keys = _keys(old)
    key = keys[number - 1]
    positions = [position for position, each in enumerate(_keys(new)) if each == key]
    earlier = keys[: number - 1].count(key)
    return positions[earlier] if earlier < len(positions) else None


def _values(frame: pd.DataFrame) -> str:
    return frame.filter(regex="^(?!prov_)").to_csv(index=False)
