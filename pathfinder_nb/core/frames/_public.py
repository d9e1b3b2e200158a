"""Remembers a public result, so that a frame in hand can be told from an edited copy of it."""

from __future__ import annotations

import uuid
from typing import Self

import pandas as pd

_ATTRS_KEY = "pathfinder_nb.public"


class _Original(str):
    """Travels in `DataFrame.attrs`, as a result's info does, and is never written to a file."""

    frame: pd.DataFrame
    inputs: tuple[pd.DataFrame, ...]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def declare_public(frame: pd.DataFrame, *inputs: pd.DataFrame) -> pd.DataFrame:
    """Say that `frame` holds nothing that a person typed, provided that no input does."""
    if not all(_ATTRS_KEY in each.attrs for each in inputs):
        return frame
    original = _Original(uuid.uuid4().hex)
    original.frame = frame.copy()  # text is in Arrow, which a copy shares
    original.frame.attrs = {}
    original.inputs = tuple(each.copy(deep=False) for each in inputs)
    frame.attrs[_ATTRS_KEY] = original
    return frame


def is_known_public(frame: pd.DataFrame) -> bool:
    """Whether it is a declared result, of which at most rows and columns were picked or sorted."""
    original = frame.attrs.get(_ATTRS_KEY)
    if not isinstance(original, _Original) or not all(map(is_known_public, original.inputs)):
        return False
    if any([*frame.index.names, *frame.columns.names]) or frame.index.dtype.kind != "i":
        return False
    if frame.columns.empty or not frame.columns.isin(original.frame.columns).all():
        return False
    known = original.frame[frame.columns]
    return frame.equals(known) or bool(_row_hashes(frame).isin(_row_hashes(known)).all())


def _row_hashes(frame: pd.DataFrame) -> pd.Series:
    objects = {name: str for name, dtype in frame.dtypes.items() if dtype == "object"}
    hashes: pd.Series = pd.util.hash_pandas_object(frame.astype(objects), index=False)
    return hashes
