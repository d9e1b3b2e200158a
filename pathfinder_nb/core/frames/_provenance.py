"""Provenance for the frames that no service returned: answers, calculations and attachments."""

from __future__ import annotations

import pandas as pd

from ._columns import Kind, is_text


def with_provenance(
    frame: pd.DataFrame, source: str, *, complete: bool = True, demo: bool = False
) -> pd.DataFrame:
    def column(value: object, kind: Kind) -> pd.Series:
        return pd.Series([value] * len(frame), index=frame.index, dtype=kind.dtype)

    # pandas 2 leaves text as Python objects, which a saved frame would not come back as.
    texts = {name: Kind.TEXT.dtype for name, values in frame.items() if is_text(values)}
    return frame.astype(texts).assign(
        prov_source=column(source, Kind.TEXT),
        prov_url=column(None, Kind.TEXT),
        prov_requested_at=column(pd.Timestamp.now("UTC"), Kind.TIME),
        prov_as_of=column(None, Kind.TIME),
        prov_complete=complete,
        prov_demo=demo,
    )
