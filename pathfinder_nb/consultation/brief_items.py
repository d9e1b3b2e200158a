"""What a brief puts on the board."""

from __future__ import annotations

from typing import Any

from ..advice.briefs import Brief
from ..core.language import clipped
from ..evidence.wording import without_citations
from .events import SECTIONS, Conclusion, Doubt, FollowUp, Step, Updated, Visual
from .log import Log, each_once
from .state import State

MOST_FOLLOW_UPS = 6
MOST_NEXT_STEPS = 4


def items_of(brief: Brief, log: Log) -> Updated:
    prefix = f"b{len(log.events)}-"
    stamp: dict[str, Any] = {"author": "code", "turn": log.state.turn}
    conclusions = tuple(
        Conclusion(
            id=f"{prefix}c{number}",
            text=claim.text.text,
            confidence="supported" if claim.is_sure else "tentative",
            evidence_ids=claim.evidence_ids[:40],
            figures=claim.text.figures,
            facts=claim.text.facts,
            **stamp,
        )
        for number, claim in enumerate(brief.claims, 1)
    )
    doubts = (
        Doubt(
            id=f"{prefix}d{number}",
            **doubt._replace(reason=clipped(doubt.reason, 1_800))._asdict(),
            **stamp,
        )
        for number, doubt in enumerate(brief.doubts, 1)
    )
    follow_ups = [FollowUp(question=q, brief=each, **stamp) for q, each in brief.follow_ups.items()]
    visuals = (
        Visual(
            section=section,
            title=title,
            origin="evidence",
            chart=name,
            evidence_ids=(id_,),
            **stamp,
        )
        for section, (name, title, id_) in brief.charts.items()
    )
    planned = {step.title for step in log.state.current_plan}
    steps = (
        Step(id=f"{prefix}s{number}", title=clipped(title, 400), **stamp)
        for number, title in enumerate(brief.next_steps[:MOST_NEXT_STEPS], 1)
        if title not in planned
    )
    return Updated(
        plan=tuple(steps),
        removed=finished_lookups(log.state) + _said_again(log.state, conclusions),
        conclusions=conclusions,
        doubts=each_once(log.state, doubts),
        follow_ups=tuple(follow_ups[:MOST_FOLLOW_UPS]),
        visuals=tuple(visuals),
        synced=SECTIONS,
    )


def _said_again(state: State, new: tuple[Conclusion, ...]) -> tuple[str, ...]:
    """Code's earlier conclusions that differ from a new one only in what they cite."""
    words = {without_citations(each.text) for each in new}
    earlier = (each for each in state.board.conclusions if each.author == "code")
    return tuple(each.id for each in earlier if without_citations(each.text) in words)


def finished_lookups(state: State) -> tuple[str, ...]:
    """They make way for the student's next steps. One that failed stays."""
    return tuple(step.id for step in state.current_plan if step.status == "completed")
