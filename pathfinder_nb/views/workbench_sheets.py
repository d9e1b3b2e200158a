"""A plan, or progress to a degree, drawn under its answer without what that answer has said."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape

import pandas as pd

from ..consultation.log import Log
from ..consultation.state import State, Turn
from ..evidence.references import escaped
from ..evidence.store import Evidence
from .plan_layout import is_plan
from .plan_picture import Picture
from .plan_words import words_in
from .progress_page import is_progress, notes_of, progress_sheet
from .workbench_messages import Sheet

_Unsaid = Callable[[Iterable[str]], list[str]]


def has_sheet(frame: pd.DataFrame) -> bool:
    return is_plan(frame) or is_progress(frame)


def sheet(evidence: Evidence, turn: Turn | None, log: Log, state: State) -> Sheet:
    frame, said = log.frames[evidence.id], turn.text if turn else ""
    language = turn.language if turn else state.language

    def unsaid(lines: Iterable[str]) -> list[str]:
        return [line for line in lines if line not in said and escaped(line) not in said]

    if is_plan(frame):
        plan = Picture.of(frame, language, evidence.notes)
        # A brief says in its own words when the plan ends, and what sets that date.
        summary = [] if turn and turn.brief is not None else unsaid(plan.summary)
        html = _plan(replace(plan, summary=summary, notes=()), unsaid)
        notes = unsaid(plan.notes)
    else:
        warnings, notes = map(unsaid, notes_of(frame, language, evidence.notes))
        html = progress_sheet(frame, language, warnings, ())
    if evidence.supposing:
        html = f"<p><b>{escape(evidence.title)}</b></p>{html}"
    return {"part": "sheet", "turn": evidence.turn, "html": html, "notes": notes}


def _plan(plan: Picture, unsaid: _Unsaid) -> str:
    plan = replace(plan, changes=unsaid(plan.changes), warnings=unsaid(plan.warnings))
    pieces = [plan.html("styles")]
    if plan.summary or plan.changes or plan.warnings:
        pieces.append(plan.html("head"))
    if plan.columns:
        title = escape(words_in(plan.language)["reasons"])
        reasons = f"<details><summary>{title}</summary>{plan.reasons()}</details>"
        pieces += [plan.html("board"), reasons]
    if unsaid([*(line for _, line in plan.findings), *plan.assumptions]):
        pieces.append(plan.html("foot"))
    kind = "pf-plan pf-holds-personal" if plan.is_personal else "pf-plan"
    return f'<div class="{kind}" lang="{plan.language}">{"".join(pieces)}</div>'
