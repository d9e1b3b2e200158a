"""The changes made on a board: a list, in order, that is replayed over the cell's request."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import Language, Phrase
from ..core.terms import parse_term
from ..planning.request import PlanRequest, WhatIf, unit_cap
from .plan_messages import Kind

_LABELS: dict[Kind, Phrase] = {
    "pin": Phrase("Pin {subject} in {term}", "{subject} 固定在{term}"),
    "move": Phrase("{subject} in {term}", "{subject} 排在{term}"),
    "ban": Phrase("Without {subject}", "不修 {subject}"),
    "fail": Phrase("Fail {subject}", "{subject} 不及格"),
    "meet": Phrase("Condition met for {subject}", "已满足 {subject} 的条件"),
    "summer": Phrase("{term}", "{term}"),
    "cap": Phrase("At most {subject} units", "最多 {subject} 学分"),
}


class Edit(NamedTuple):
    kind: Kind
    value: str
    """As the keyword of that name takes it, such as `ECS20=Winter 2027`."""

    @classmethod
    def of(cls, kind: Kind, value: str) -> Edit:
        return cls(kind, f"{unit_cap(value):g}" if kind == "cap" else value)

    @property
    def subject(self) -> str:
        return self.value.partition("=")[0]

    def label(self, language: Language) -> str:
        when = self.value.rpartition("=")[2]
        term = parse_term(when)
        shown = term.say(language) if term else when
        return _LABELS[self.kind].say(language, subject=self.subject, term=shown)

    def replaces(self, earlier: Edit) -> bool:
        if self == earlier or self.kind == earlier.kind == "cap":
            return True
        # A fail names its own term, and a pin that was left standing would be the retake's.
        later_kinds = {"pin", "move", "ban"} | ({"fail"} if earlier.kind != "ban" else set())
        is_placing = earlier.kind in ("pin", "move", "ban") and self.kind in later_kinds
        return is_placing and self.subject == earlier.subject


Edits = tuple[Edit, ...]


def in_force(edits: Edits) -> Edits:
    """One that was replaced stays in the list, and holds again when the later one is undone."""
    return tuple(
        edit for at, edit in enumerate(edits) if not any(e.replaces(edit) for e in edits[at + 1 :])
    )


def replayed(request: PlanRequest, edits: Edits) -> PlanRequest:
    for kind, value in in_force(edits):
        if kind == "cap":
            request = replace(request, max_units=unit_cap(value))
        else:
            request = request.changed_by(WhatIf.of(**{kind: value}))
    return request


class Outcome(NamedTuple):
    plan: pd.DataFrame
    edits: Edits
    dropped: Sequence[Edit] = ()


def those_that_hold(edits: Edits, plan_with: Callable[[Edits], pd.DataFrame]) -> Outcome:
    """All of them if a plan can have them all; otherwise each in turn that leaves a plan."""
    try:
        return Outcome(plan_with(edits), edits)
    except InvalidArgumentError:
        plan, kept, dropped = plan_with(()), Edits(), []
    for edit in edits:
        try:
            plan, kept = plan_with((*kept, edit)), (*kept, edit)
        except InvalidArgumentError:
            dropped.append(edit)
    return Outcome(plan, kept, dropped)


def as_code(edits: Edits) -> dict[str, str]:
    """The keywords and the flags that make the same changes, by what takes them."""
    values: dict[Kind, list[str]] = {}
    for kind, value in in_force(edits):
        values.setdefault(kind, []).append(value)
    keywords, flags = [], []
    for kind, each in values.items():
        listed = ", ".join(each)
        keywords.append(f"max_units={listed}" if kind == "cap" else f"{kind}={json.dumps(listed)}")
        flags.append(f"--{'max-units' if kind == 'cap' else kind} {listed}")
    return {"pf.planning.plan": ", ".join(keywords), "%pathfinder plan": " ".join(flags)}
