"""Which column of a `pf.stats` result a figure claims to be: they hold several of each kind."""

from __future__ import annotations

import pandas as pd

from ._claims import Claim
from ._text import FIGURE, first_clause, pattern

_TO = r"(?:\s*(?:-|~|to|and|到|至)\s*|,\s*(?=\x03+[\])]))"
_OPENS_A_RANGE = pattern(rf"{_TO}{FIGURE}")
_CLOSES_A_RANGE = pattern(rf"{FIGURE}\s*(?:-|~|to|and|到|至|,)\s*$")
_INTERVAL = pattern(r"interval|\bci\b|plausibl|likely|区间")
_SCORES = pattern(
    r"(?P<estimate>(?:estimat|pooled|adjusted|shrunk)\w*(?: (?:mean|average))?|估计|校正|收缩)"
    r"|(?P<mean>\braw\b|\bmean|averag|原始|平均)"
)
_GAP = pattern(r"\bgap|differ|\b(?:lower|below|behind|ahead|trails|leads)\b|差距|相差|[低高][了出]")
_WHOLE_BEFORE = pattern(
    r"(?:\bof|among|\bn\s*=?|total|sample|[在共/]|总数|样本量?)(?: the| all)?\W*$"
)
_WHOLE_AFTER = pattern(r"\s*条[^\x03,，]{0,6}中")
_WINDOWS = pattern(
    r"(?P<previous>previous|prior|earlier|before|\bfrom\s*$|[此之]前|[从由]\s*$)"
    r"|(?P<recent>recent|\blast|\bpast|\bnow|\bto\s*$|近|过去|[到至]\s*$)"
)


def statistic_columns(claim: Claim, frame: pd.DataFrame) -> list[str] | None:
    """None if the frame or the figure is of the ordinary kind."""
    figure, text = claim.figure, claim.reading.masked
    if figure.kind not in ("number", "percent") or claim.measure in ("difficulty", "units", "rows"):
        return None
    is_count = figure.kind == "number" and not figure.decimals and claim.measure != "rating"
    before, after = text[: figure.start], text[figure.end :]
    if "recent_rating" in frame and claim.measure != "change":
        windows = [*_WINDOWS.finditer(first_clause(after)), *_WINDOWS.finditer(claim.wording)]
        return [f"{each.lastgroup}_{'n' if is_count else 'rating'}" for each in windows[-1:]]
    if not {"low", "high", "n"} <= set(frame):
        return None
    if is_count:
        is_whole = _WHOLE_BEFORE.search(claim.wording) or _WHOLE_AFTER.match(after)
        return ["n" if is_whole or "count" not in frame else "count"]
    of_gap = "gap" in frame and _GAP.search(claim.wording)
    if _INTERVAL.search(f"{claim.wording} {first_clause(after)}") or before.rstrip(
        f"{FIGURE} -~to,"
    ).endswith(("(", "[")):
        if _OPENS_A_RANGE.match(after):
            return ["gap_low" if of_gap else "low"]
        if _CLOSES_A_RANGE.search(before):
            return ["gap_high" if of_gap else "high"]
    if "share" in frame:
        return ["share"]
    if of_gap or ("gap" in frame and _GAP.match(after.removeprefix(" points").lstrip())):
        return ["gap"]
    named = [each.lastgroup or "" for each in _SCORES.finditer(claim.wording)]
    return [name for name in named[-1:] or ["estimate", "mean"] if name in frame]
