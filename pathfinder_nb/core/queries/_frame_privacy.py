"""What a frame in hand is known to hold."""

from __future__ import annotations

import pandas as pd

from ..frames._origins import Privacy
from ..frames._public import is_known_public
from ._meanings import origins_of, private_columns


def privacy_of(frame: pd.DataFrame) -> tuple[Privacy, ...]:
    """Empty if that cannot be told, as for a frame that the user made or edited."""
    if "prov_source" not in frame or not frame.columns.is_unique:
        return ("public",) if is_known_public(frame) else ()
    named = frame.rename(columns=str)
    holds = {origin.privacy for origin in origins_of(named)} - {"public"}
    holds |= {kind for name, kind in private_columns(named).items() if named[name].notna().any()}
    if "personal" in holds:
        return tuple(sorted(holds))
    if not is_known_public(frame):
        return ()
    return ("forum",) if holds else ("public",)
