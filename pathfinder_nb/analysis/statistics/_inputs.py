"""Reads a frame for a statistic, and gives the result its provenance."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError, PathfinderWarning
from ...core._privacy import caveat
from ...core.frames._columns import Kind, as_text
from ...core.frames._info import ResultInfo, attach_info, info
from ...core.frames._public import declare_public
from ...core.text._language import say

_CUT_OFF = caveat(
    "It covers only the rows that were read; more may exist.", "只涵盖已读取的行，可能还有更多。"
)
PICKED = caveat(
    "These reviews were picked by keyword, so they are no fair sample.",
    "这些评价是按关键词挑出来的，不能代表全部评价。",
)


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
        self.notes = [] if self.complete else [_CUT_OFF.say()]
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
            stop_reason=None if self.complete else _CUT_OFF.say(),
            resume=(),
            notes=tuple(dict.fromkeys([*source.notes, *self.notes])),
            details={"inputs": source.details.get("inputs") or self._urls(), **details},
        )
        result.attrs = {}
        # A keyword's label is the user's own text.
        public = result if "term" in result else declare_public(result, self.frame)
        return attach_info(public, about)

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
    for note in info(result).notes:
        if note not in known:
            warnings.warn(note, PathfinderWarning, stacklevel=3)
    return result
