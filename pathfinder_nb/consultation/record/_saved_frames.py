"""A frame as JSON, with its dtypes and what `pf.info` knows of it besides the raw replies."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Kind, as_text, is_text
from ...core.frames._info import ResultInfo, attach_info, info


class _Column(BaseModel, extra="forbid"):
    name: str
    dtype: Literal["str", "Int64", "float64", "boolean", "bool", "datetime64[us, UTC]"]
    values: list[bool | int | float | str | None]


class _Info(BaseModel, extra="forbid"):
    total: int | None
    stop_reason: str | None
    notes: tuple[str, ...]
    inputs: list[str] | None


class SavedFrame(BaseModel, extra="forbid"):
    columns: list[_Column]
    info: _Info | None

    @classmethod
    def of(cls, frame: pd.DataFrame) -> SavedFrame:
        about = None
        with suppress(InvalidArgumentError):
            found = info(frame)
            about = {"total": found.total, "stop_reason": found.stop_reason, "notes": found.notes}
            about["inputs"] = found.details.get("inputs")
        columns = [
            {
                "name": name,
                "dtype": _dtype_name(values),
                "values": list(map(_plain, values.tolist())),
            }
            for name, values in frame.items()
        ]
        return cls.model_validate({"columns": columns, "info": about})

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame({column.name: _values(column) for column in self.columns})
        frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
        if (about := self.info) is None:
            return frame
        details = {} if about.inputs is None else {"inputs": about.inputs}
        return attach_info(
            frame, ResultInfo((), about.total, about.stop_reason, (), about.notes, details)
        )


def _dtype_name(values: pd.Series) -> str:
    return Kind.TEXT.value if is_text(values) else str(values.dtype)


def _plain(value: Any) -> object:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _values(column: _Column) -> pd.Series:
    values = pd.Series(column.values, dtype=object)
    if column.dtype.startswith("datetime"):
        return pd.to_datetime(values, format="ISO8601", utc=True).dt.as_unit("us")
    return as_text(values) if column.dtype == Kind.TEXT.value else values.astype(column.dtype)
