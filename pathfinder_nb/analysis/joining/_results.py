"""Checks the frames that are joined, and gives the result what it inherits from them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Kind, Schema
from ...core.frames._info import ResultInfo, attach_info, info
from ...core.frames._provenance import with_provenance
from ...core.text._language import Phrase, say


def with_columns(frame: object, *needs: str, like: str) -> pd.DataFrame:
    """`like` is a call that gives such a frame."""
    if not isinstance(frame, pd.DataFrame) or not set(needs) <= set(frame.columns):
        names = ", ".join(needs)
        raise InvalidArgumentError(
            say(
                f"This needs a frame with the columns {names}, such as {like} gives.",
                f"这里需要含有 {names} 列的表，例如 {like} 的结果。",
            )
        )
    return frame


def joined(
    rows: pd.DataFrame, schema: Schema, inputs: Sequence[pd.DataFrame], *caveats: Phrase
) -> pd.DataFrame:
    campuses = {bool(each) for frame in inputs for each in frame.get("prov_demo", ())}
    if len(campuses) > 1:
        raise InvalidArgumentError(
            say("Demo and real data cannot be mixed.", "演示数据与真实数据不能混用。")
        )
    complete = all(all(frame.get("prov_complete", ())) for frame in inputs)
    dtypes = {column.name: column.kind.dtype for column in schema.columns if column.name in rows}
    result = rows[list(dtypes)].astype(dtypes).reset_index(drop=True)
    result = with_provenance(result, "derived", complete=complete, demo=True in campuses)
    days = [day for frame in inputs for day in frame.get("prov_as_of", ()) if pd.notna(day)]
    result["prov_as_of"] = pd.Series(min(days, default=None), result.index, Kind.TIME.dtype)

    known = []
    for frame in inputs:
        with suppress(InvalidArgumentError):
            known.append(info(frame))
    notes = [*(note for each in known for note in each.notes), *(each.say() for each in caveats)]
    cut_off = say("It covers only the rows that were read.", "只包含已读取的数据行。")
    about = ResultInfo(
        requests=tuple(reply for each in known for reply in each.requests),
        total=len(result),
        stop_reason=None if complete else cut_off,
        resume=(),
        notes=tuple(dict.fromkeys(notes)),
    )
    return attach_info(result, about)
