"""A notebook's frame as evidence. It may have been edited, so it never counts as official."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Kind, as_text
from ...core.frames._provenance import with_provenance
from ...core.queries._frame_privacy import privacy_of
from ...core.text._language import Phrase, say
from ..record._events import EvidenceAdded
from ..record._items import Evidence
from ..record._log import Log
from ._research import NO_MIXING

MOST_ROWS = 200_000
MOST_COLUMNS = 300

_INCOMPLETE = Phrase(
    "It comes from an incomplete result: more rows may exist.",
    "它来自不完整的结果：可能还有更多行。",
)
_DTYPES = {
    "boolean": Kind.FLAG,
    "integer": Kind.INTEGER,
    "floating": Kind.NUMBER,
    "mixed-integer-float": Kind.NUMBER,
    "decimal": Kind.NUMBER,
}


def attach(
    log: Log, given: object, title: str, drawing: Mapping[str, Any] | None = None
) -> Evidence:
    frame = _plain(given)
    holds = privacy_of(given) if isinstance(given, pd.DataFrame) else ()
    campuses = _campuses(frame)
    if len(campuses | {log.state.campus} - {None}) > 1:
        raise InvalidArgumentError(NO_MIXING.say())
    campus = next(iter(campuses), None)
    sources = _values(frame, "prov_source") | ({"forum"} if "topic_id" in frame else set())
    complete = "false" not in _values(frame, "prov_complete")
    own = frame[[name for name in frame.columns if not name.startswith("prov_")]]
    if own.columns.empty:
        raise InvalidArgumentError(
            say("The frame has no columns to attach.", "这个表没有可附加的列。")
        )
    source = next((each for each in ("forum", "student") if each in sources), "notebook")
    stamped = with_provenance(own, source, complete=complete, demo=campus == "demo")
    for name, kind in [("url", Kind.TEXT), ("requested_at", Kind.TIME), ("as_of", Kind.TIME)]:
        if (kept := frame.get(f"prov_{name}")) is not None:
            stamped[f"prov_{name}"] = _times(kept) if kind is Kind.TIME else kept.pipe(as_text)
    fetched = stamped["prov_requested_at"].min()
    evidence = log.new_evidence(
        stamped,
        title=title[:400],
        origin="notebook",
        turn=log.state.turn + (log.state.status != "needs_input"),
        notes=() if complete else (_INCOMPLETE.say(),),
        campus=campus,
        self_reported="student" in sources,
        known_public=bool(holds) and "personal" not in holds,
        drawing=drawing,
        forum="forum" in sources,
        **({"requested_at": fetched.to_pydatetime()} if pd.notna(fetched) else {}),
    )
    log.add(EvidenceAdded(evidence=evidence))
    return evidence


def _plain(given: object) -> pd.DataFrame:
    """A copy with one level of unique names, and only the dtypes that a saved file can hold."""
    frame = given.to_frame() if isinstance(given, pd.Series) else given
    if not isinstance(frame, pd.DataFrame):
        raise InvalidArgumentError(
            say(
                f"Only a DataFrame can be attached, not {type(given).__name__}.",
                f"只能附加 DataFrame，不能附加 {type(given).__name__}。",
            )
        )
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise InvalidArgumentError(
            say(
                f"An attached frame has at most {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.",
                f"附加的表最多 {MOST_ROWS:,} 行、{MOST_COLUMNS} 列。",
            )
        )
    # After a group-by the index says whom each row is about; row numbers say nothing.
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, pd.Series] = {}
    for label, values in frame.items():
        parts = label if isinstance(label, tuple) else (label,)
        name = "_".join(str(part) for part in parts if part != "")
        while name in columns:
            name += "_"
        columns[name] = _typed(values.reset_index(drop=True))
    plain = pd.DataFrame(columns)
    plain.attrs = {}
    return plain


def _typed(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    inferred = pd.api.types.infer_dtype(values)
    if inferred in ("datetime64", "datetime", "date"):
        return _times(values)
    kind = _DTYPES.get(inferred, Kind.TEXT)
    if kind is Kind.INTEGER and values.dropna().astype(float).abs().ge(2**63).any():
        kind = Kind.TEXT
    if kind is Kind.NUMBER:
        values = values.fillna(float("nan"))
    return values.astype(kind.dtype)


def _times(values: pd.Series) -> pd.Series:
    return pd.to_datetime(values, utc=True, errors="coerce", format="mixed").dt.as_unit("us")


def _campuses(frame: pd.DataFrame) -> set[str | None]:
    """A row that is not from the demo is live only if a request returned it."""
    found: set[str | None] = {"demo"} if "true" in _values(frame, "prov_demo") else set()
    for name in frame.filter(regex="^prov_url").columns:
        if "false" in _values(frame[frame[name].notna()], name.replace("url", "demo", 1)):
            found.add("live")
    return found


def _values(frame: pd.DataFrame, column: str) -> set[str]:
    """By spelling, and under any suffix, since the frame may have been merged or saved as CSV."""
    names = [name for name in frame.columns if name.startswith(column)]
    return {str(value).strip().lower() for name in names for value in frame[name].dropna().unique()}
