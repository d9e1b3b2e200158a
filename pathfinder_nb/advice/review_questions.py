"""Tells a question that lays out a plan to be checked. It is told by its shape, not its words."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..core.errors import InvalidArgumentError
from ..core.terms import current_term
from ..planning.written_plans import read_plan

_NAMES_A_PLAN = re.compile(
    r"(?i)\b(?:review|check|(?:my|this|the) (?:\w+ )?(?:plan|schedule))\b|计划|规划|课表"
)
_OPENS_A_PLAN = re.compile(
    r"(?i)(?:\b(?:fall|autumn|winter|spring|summer|[fws]q)|20\d\d ?年? ?[春夏秋冬])"
    r"[\w ']{0,16}[:：\n\t]"
)


class ReviewAsked(NamedTuple):
    before: str
    """What the question says first, which may tell of courses taken."""
    plan: str


def review_asked_in(question: str) -> ReviewAsked | None:
    """It heads its courses with terms to come: two or more, or one that it calls a plan."""
    opening = _OPENS_A_PLAN.search(question)
    if opening is None:
        return None
    before, now = question[: opening.start()], current_term()
    try:
        written = read_plan([question[opening.start() :]], now.next()).courses
    except InvalidArgumentError:
        return None
    terms = {each.slot.term for each in written}
    if min(terms) < now or (len(terms) == 1 and not _NAMES_A_PLAN.search(question)):
        return None
    return ReviewAsked(before.strip(), question[opening.start() :])
