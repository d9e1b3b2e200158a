"""What can happen in a consultation. Events hold results, so folding them decides nothing."""

from __future__ import annotations

from typing import Literal

from ._items import Conclusion, Doubt, Evidence, FollowUp, Frozen, Step

Ending = Literal["answered", "cancelled", "failed"]


class Asked(Frozen):
    question: str


class QueryStarted(Frozen):
    title: str


class QueryEnded(Frozen):
    title: str
    evidence: Evidence | None
    """None if the query was refused, which is no evidence of anything."""


class Updated(Frozen):
    """Each item replaces the one with its id, or joins the end of its section."""

    plan: tuple[Step, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    follow_ups: tuple[FollowUp, ...] | None = None
    removed: tuple[str, ...] = ()


class Ended(Frozen):
    status: Ending
    text: str


Event = Asked | QueryStarted | QueryEnded | Updated | Ended
