"""Numbers a frame's groups once, so that every sum over them is one pass of numpy."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core._errors import InvalidArgumentError
from ...core.text._codes import course_key
from ...core.text._language import say

_MIX = np.uint64(0x9E3779B97F4A7C15)
_BLOCK = 2**15  # ids at a time, few enough to stay in the processor's cache


class Groups:
    """A review counts once in its group, however often it was fetched."""

    def __init__(self, frame: pd.DataFrame, by: Sequence[str]) -> None:
        if missing := [name for name in by if name not in frame]:
            raise InvalidArgumentError(
                say(
                    f"There is no column {missing[0]} to group by.",
                    f"没有 {missing[0]} 这一列，无法按它分组。",
                )
            )
        codes, size = np.zeros(len(frame), np.int64), 1
        for name in by:
            own, count = _codes(frame[name], name)
            codes *= count
            codes += own
            size *= count
            if size > 2**31:
                codes, size = _codes(pd.Series(codes), "")
        self.codes, found = pd.factorize(codes)
        self.size = len(found)
        self.counted = ~_repeats(frame, self.codes)
        first = np.empty(self.size, np.intp)
        first[self.codes[::-1]] = np.arange(len(frame))[::-1]
        columns = list(by)
        if "professor_id" in by and "professor" in frame:
            columns.insert(columns.index("professor_id") + 1, "professor")
        self.keys = frame[list(dict.fromkeys(columns))].take(first).reset_index(drop=True)
        self.keys.attrs = {}

    def count(self, where: np.ndarray | bool = True) -> np.ndarray:
        return np.bincount(self.codes.compress(self.counted & where), minlength=self.size)

    def tally(self, values: np.ndarray, kinds: int) -> np.ndarray:
        """How often each group has each whole number below `kinds`; one row a number."""
        cells = values * self.size + self.codes
        counts = np.bincount(cells, None if self.counted.all() else self.counted, kinds * self.size)
        return counts.astype(np.int64, copy=False).reshape(kinds, self.size)

    def moments(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each group's count, mean, and sum of squares about the mean."""
        kept = self.counted & ~np.isnan(values)
        codes, values = (self.codes, values) if kept.all() else (self.codes[kept], values[kept])
        n = np.bincount(codes, minlength=self.size)
        mean = ratio(np.bincount(codes, values, self.size), n)
        squares = np.bincount(codes, values * values, self.size) - n * mean**2
        return n, mean, np.maximum(np.nan_to_num(squares), 0)

    def median(self, values: np.ndarray) -> np.ndarray:
        kept = self.counted & ~np.isnan(values)
        # Scores lie between 1 and 5, so one sort orders the groups and the scores within them.
        codes, values = (self.codes, values) if kept.all() else (self.codes[kept], values[kept])
        if not len(codes):
            return np.full(self.size, np.nan)
        ordered = codes * 8.0
        ordered += values
        ordered.sort()
        n = np.bincount(codes, minlength=self.size)
        start = np.cumsum(n) - n
        low, high = (ordered.take(start + at // 2, mode="clip") for at in (n - 1, n))
        middle = (low + high) / 2 - np.arange(self.size) * 8.0
        return np.where(n > 0, middle.round(6), np.nan)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    result = np.full(len(top), np.nan)
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result


def _codes(values: pd.Series, name: str) -> tuple[np.ndarray, int]:
    codes, distinct = pd.factorize(values)
    if name == "course":
        # "MAT 021A" and "mat21a" are one course.
        same = pd.factorize(
            np.array([course_key(str(each)) for each in distinct.tolist()], object)
        )[0]
        codes = np.append(same, -1)[codes]
    return codes + 1, len(distinct) + 1


def _repeats(frame: pd.DataFrame, groups: np.ndarray) -> np.ndarray:
    """Comparing a million ids as text is slow, so only those with equal fingerprints are."""
    repeats = np.zeros(len(frame), bool)
    if "review_id" not in frame or frame.empty:
        return repeats
    ids = frame["review_id"]
    prints = _fingerprints(ids) * _MIX + groups.astype(np.uint64)
    ordered = np.sort(prints)
    if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
        rows = np.flatnonzero(pd.Series(prints).isin(shared) & ids.notna().to_numpy())
        suspects = pd.DataFrame({"id": ids.array[rows], "group": groups[rows]})
        repeats[rows] = suspects.duplicated()
    return repeats


def _fingerprints(ids: pd.Series) -> np.ndarray:
    """From the last 16 bytes of each id at most, which is where ids differ."""
    if not isinstance(ids.dtype, pd.StringDtype):
        return np.asarray(pd.util.hash_pandas_object(ids, index=False, categorize=False))
    texts = pa.table({"id": ids})["id"].cast(pa.large_string()).combine_chunks()
    blocks = (texts.slice(at, _BLOCK) for at in range(0, len(texts), _BLOCK))
    return np.concatenate([_mixed_endings(block) for block in blocks])


def _mixed_endings(texts: pa.LargeStringArray) -> np.ndarray:
    _, offsets, data = texts.buffers()
    edges = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    own = np.frombuffer(data or b"", np.uint8)[edges[0] : edges[-1]]
    padded = np.concatenate([np.zeros(16, np.uint8), own])
    endings = np.ndarray((len(own) + 1,), "V16", padded, strides=(1,))[edges[1:] - edges[0]]
    first, last = endings.view("<u8").reshape(-1, 2).T
    if (lengths := np.diff(edges)).min() < 16:  # some bytes belong to the id before
        first = first >> (np.clip(16 - lengths, 0, 8) * 8).astype(np.uint64)
        last = last >> (np.clip(8 - lengths, 0, 8) * 8).astype(np.uint64)
    prints: np.ndarray = (last ^ (last >> np.uint64(29))) * _MIX + first
    prints ^= prints >> np.uint64(31)
    return prints
