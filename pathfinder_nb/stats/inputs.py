"""Reads a frame for a statistic, numbers its groups, and gives the result its provenance."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.codes import course_key
from ..core.columns import Kind, Schema, as_text
from ..core.errors import InvalidArgumentError, warn_of
from ..core.frames import ResultInfo, attach_info, declare_public, info
from ..core.grades import unrounded
from ..core.language import Caveat, say
from ..core.privacy import caveat

# Numbers a frame's groups once, so that every sum over them is one pass of numpy.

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


# The frame, and the result's provenance.

CUT_OFF = caveat(
    "It covers only the rows that were read; more may exist.", "只涵盖已读取的行，可能还有更多。"
)
PICKED = caveat(
    "These reviews were picked by keyword, so they are no fair sample.",
    "这些评价是按关键词挑出来的，不能代表全部评价。",
)
PICKED_BY_RATING = caveat(
    "These reviews were picked by their ratings, so they are no fair sample.",
    "这些评价是按评分挑出来的，不能代表全部评价。",
)


def how_picked(frame: pd.DataFrame) -> list[Caveat]:
    """Why its rows, or the reviews behind them, are no fair sample. Empty if they are one."""
    notes = [PICKED.say()] if "matched_terms" in frame or "picked_by" in frame else []
    with suppress(InvalidArgumentError):
        notes += info(frame).notes
    return [each for each in (PICKED, PICKED_BY_RATING) if not set(each).isdisjoint(notes)]


class Inputs:
    """A frame that has the columns which a statistic needs, and is not cut off unawares."""

    def __init__(self, frame: object, needs: Sequence[str], *, allow_incomplete: bool) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise InvalidArgumentError(
                say(
                    f"Give a DataFrame, not {type(frame).__name__}.",
                    f"请给出 DataFrame，而不是 {type(frame).__name__}。",
                )
            )
        self.frame = frame = frame.rename(columns=lambda name: str(name).strip().lower())
        if missing := [name for name in needs if list(frame.columns).count(name) != 1]:
            raise InvalidArgumentError(
                say(
                    f"The frame needs one column each of {', '.join(missing)}.",
                    f"表中需要这些列各一列：{', '.join(missing)}。",
                )
            )
        self.complete = not self._any("prov_complete", False)
        if not self.complete and not allow_incomplete:
            raise InvalidArgumentError(
                say(
                    "This frame is cut off (prov_complete is False), so its statistics could "
                    "mislead. Read every page with limit=None or --all, or pass "
                    "allow_incomplete=True.",
                    "这个表不完整（prov_complete 为 False），统计结果可能误导。"
                    "请用 limit=None 或 --all 读取全部，或传入 allow_incomplete=True。",
                )
            )
        self.notes = [] if self.complete else [CUT_OFF.say()]
        if "matched_terms" in frame or "picked_by" in frame:
            self.notes.append(PICKED.say())

    def scores(self, name: str) -> np.ndarray:
        """A column on the five-point scale, with NaN where it is empty."""
        if name not in self.frame:
            return np.full(len(self.frame), np.nan)
        given = self.frame[name]
        if not pd.api.types.is_numeric_dtype(given):
            given = given.pipe(as_text).str.strip().str.replace(",", ".").replace("", None)
        values = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
        if (bad := ~((values >= 1) & (values <= 5)) & given.notna().to_numpy()).any():
            raise InvalidArgumentError(
                say(
                    f"{name} takes numbers from 1 to 5, but row {given.index[bad][0]} has "
                    f"{str(given[bad].iloc[0])[:40]}.",
                    f"{name} 须是 1 到 5 的数，但第 {given.index[bad][0]} 行是 "
                    f"{str(given[bad].iloc[0])[:40]}。",
                )
            )
        return values

    def means(self, name: str, count: str) -> np.ndarray:
        """As `scores`, before the source rounded them."""
        pairs = zip(self.scores(name).tolist(), self.numbers(count).tolist(), strict=True)
        return np.array([unrounded(mean, n) for mean, n in pairs], float)

    def texts(self, name: str) -> pd.Series:
        """Numbered from 0, with "" where it is empty."""
        if name not in self.frame:
            raise _lacks(name)
        return as_text(self.frame[name]).fillna("").str.strip().reset_index(drop=True)

    def keep(self, rows: pd.Series) -> None:
        """Only these, by position. Of a review's two copies, one may lack what is counted."""
        self.frame = self.frame[rows.to_numpy(bool)]

    def numbers(self, name: str) -> np.ndarray:
        if name not in self.frame:
            return np.full(len(self.frame), np.nan)
        return pd.to_numeric(self.frame[name], errors="coerce").to_numpy(float, na_value=np.nan)

    def days(self, name: str = "date") -> pd.Series:
        if name not in self.frame:
            raise _lacks(name)
        given = self.frame[name]
        days = pd.to_datetime(given, utc=True, errors="coerce", format="ISO8601").dt.floor("D")
        if (bad := days.isna() & given.notna() & (given != "")).any():
            raise InvalidArgumentError(
                say(
                    f"{name} has {str(given[bad].iloc[0])[:40]}, which may be read day or month "
                    "first. Convert the column with pd.to_datetime and its format.",
                    f"{name} 中的 {str(given[bad].iloc[0])[:40]} 分不清日和月的先后。"
                    "请用 pd.to_datetime 按它的格式转换这一列。",
                )
            )
        return days

    def earliest(self, name: str) -> pd.Timestamp | None:
        if name not in self.frame:
            return None
        times = self.frame[name]
        if not pd.api.types.is_datetime64_any_dtype(times):
            times = pd.to_datetime(
                times.drop_duplicates(), utc=True, errors="coerce", format="mixed"
            )
        return None if pd.isna(first := times.min()) else pd.to_datetime(first, utc=True)

    def derive(self, result: pd.DataFrame, **details: Any) -> pd.DataFrame:
        def column(value: object, kind: Kind) -> pd.Series:
            return pd.Series(value, index=result.index, dtype=kind.dtype)

        result = result.reset_index(drop=True)
        result = result.assign(
            prov_source=column("derived", Kind.TEXT),
            prov_url=column(None, Kind.TEXT),
            prov_requested_at=column(self.earliest("prov_requested_at"), Kind.TIME),
            prov_as_of=column(self.earliest("prov_as_of"), Kind.TIME),
            prov_complete=self.complete,
            prov_demo=self._any("prov_demo", True),
        )
        source = ResultInfo((), None, None, (), ())
        with suppress(InvalidArgumentError):
            source = info(self.frame)
        about = replace(
            source,
            total=len(result),
            stop_reason=None if self.complete else CUT_OFF.say(),
            resume=(),
            notes=tuple(dict.fromkeys([*source.notes, *self.notes])),
            details={"inputs": source.details.get("inputs") or self._urls(), **details},
        )
        result.attrs = {}
        # A keyword's label is the user's own text.
        public = result if "term" in result else declare_public(result, self.frame)
        return attach_info(public, about)

    def derive_as(self, result: pd.DataFrame, schema: Schema) -> pd.DataFrame:
        """With just the schema's columns, in their declared types."""
        dtypes = {column.name: column.kind.dtype for column in schema.columns}
        return self.derive(result[list(dtypes)].astype(dtypes))

    def _urls(self) -> list[str]:
        if "prov_url" not in self.frame:
            return []
        return pd.Series(self.frame["prov_url"].unique()).dropna().pipe(as_text).tolist()

    def _any(self, name: str, flag: bool) -> bool:
        """By spelling too, and under any suffix: the frame may have been merged or saved."""
        columns = (values for label, values in self.frame.items() if str(label).startswith(name))
        return any(
            bool((values == flag).any())
            if values.dtype == bool
            else str(flag).lower() in {str(each).strip().lower() for each in values.unique()}
            for values in columns
        )


def _lacks(name: str) -> InvalidArgumentError:
    return InvalidArgumentError(say(f"The frame needs a {name} column.", f"表中缺少 {name} 列。"))


def warn_of_new_notes(result: pd.DataFrame, given: object) -> pd.DataFrame:
    known: tuple[str, ...] = ()
    with suppress(InvalidArgumentError):
        known = info(given).notes  # type: ignore[arg-type]
    # The explorer leaves such a note on its selection, where nobody has been warned of it.
    picked = [words for each in how_picked(result) for words in each]
    warn_of(note for note in info(result).notes if note not in known or note in picked)
    return result
