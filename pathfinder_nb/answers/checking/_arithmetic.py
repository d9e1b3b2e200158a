"""The numbers that cited rows give by plain arithmetic. One of them is no match, and no alarm."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.frames._columns import Column, Kind
from .._tables import Table
from ._claims import Claim
from ._measures import KNOWN

_MOST_ROWS = 30
# What a decimal with no word of its own may be, besides a rating.
_BESIDE_A_SCORE = ("low", "high", "change")


def worked_out(claim: Claim, table: Table, rows: np.ndarray, own: Sequence[Column]) -> np.ndarray:
    """`rows` are the cited ones that it may be about, and `own` the columns that could hold it."""
    figure = claim.figure
    numeric = [c for c in table.columns.values() if c.kind is Kind.NUMBER and c.unit != "id"]
    found: list[np.ndarray] = [np.empty(0)]
    if "change" in claim.measures:
        values = _numbers(table, np.arange(len(table)), numeric)
        # One column in two rows, or two scores in one row.
        pools = [
            values[:, n] for n, c in enumerate(numeric) if c.unit != "count" or figure.is_whole
        ]
        pools += list(values[:, [column.unit == "of five" for column in numeric]])
        found += [abs(pool[:, None] - pool).ravel() for pool in pools]
        if figure.kind == "percent":
            found += [abs(pool[:, None] / pool[pool > 0] - 1).ravel() for pool in pools]
    elif figure.kind == "percent":
        shares = [c for c in numeric if c.unit == "share" and c.measure not in KNOWN]
        if not claim.measures or not own:
            found += [_runs(row) for row in _numbers(table, rows, shares)]
            found.append(1 - np.concatenate(found))
    elif figure.decimals and not claim.measures:
        others = [
            c for c in table.measuring(*_BESIDE_A_SCORE) if c in numeric and c.unit != "share"
        ]
        found.append(abs(_numbers(table, rows, others)).ravel())
    if len(rows) > 1:
        for column in _numbers(table, rows, [c for c in own if c in numeric]).T:
            found.append(np.array([column.mean(), *([column.sum()] if figure.is_whole else [])]))
        units = [c for c in own if c in numeric and c.measure == "units"]
        found += [_runs(column, 2) for column in _numbers(table, np.arange(len(table)), units).T]
    numbers = np.concatenate(found)
    if figure.kind == "percent":
        return np.asarray(numbers * 100)
    in_percentage_points = numbers * 100 if "change" in claim.measures else np.empty(0)
    return np.append(numbers, in_percentage_points)


def _numbers(table: Table, rows: np.ndarray, columns: Sequence[Column]) -> np.ndarray:
    cells = table.frame.iloc[rows[:_MOST_ROWS]][[column.name for column in columns]]
    return cells.to_numpy(float, na_value=np.nan)


def _runs(values: np.ndarray, shortest: int = 1) -> np.ndarray:
    """The sums of neighbours, such as the shares of A and B, or the units of a term."""
    totals = np.append(0, np.nancumsum(values))
    first, last = np.triu_indices(len(totals), shortest)
    return np.asarray(totals[last] - totals[first])
