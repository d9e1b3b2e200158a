"""Rows of an xlsx sheet in which text stays text."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

_LONGEST_CELL = 32_767  # Excel's
_EXACT_DIGITS = 10**15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def append_row(sheet: Any, values: Sequence[object]) -> None:
    from openpyxl.cell import WriteOnlyCell

    cells = [WriteOnlyCell(sheet, _storable(value)) for value in values]
    for cell in (each for each in cells if isinstance(each.value, str)):
        cell.data_type = "s"  # or "=1+1" is a formula, and "#N/A" an error
        cell.quotePrefix = str(cell.value).startswith(("=", "+", "-", "@"))  # even after an edit
    sheet.append(cells)


def _storable(value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.tz_localize(None).to_pydatetime()
    value = value.item() if hasattr(value, "item") else value
    if not isinstance(value, str) and math.isfinite(value) and abs(value) < _EXACT_DIGITS:
        return value
    text = _NOT_IN_XML.sub("\ufffd", str(value))
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 5] + "[CUT]"
