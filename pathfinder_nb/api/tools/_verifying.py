"""An assistant's draft, with its references written out and its figures marked."""

from __future__ import annotations

from typing import Literal

from typing_extensions import TypedDict

from ...answers._answer import for_student
from ...answers._results import Basis, Check, CheckedAnswer, Fact, Verdict
from ...core.text._language import Language, Phrase

_UNVERIFIED = Phrase(" (⚠ unverified)", "（⚠ 未核实）")
_LONGEST_QUOTE = 120


class FactLine(TypedDict):
    citation: str
    text: str
    source: str


class Mark(TypedDict):
    text: str
    mark: Literal["tick", "match", "warning"]
    verdict: Verdict
    basis: Basis
    reason: str
    cell: str | None


class Verified(TypedDict):
    passed: bool
    text: str
    facts: list[FactLine]
    marks: list[Mark]
    notice: str | None


def verified(checked: CheckedAnswer, language: Language) -> Verified:
    text = checked.text
    for end in sorted({each.end for each in checked.figures if not each.ok}, reverse=True):
        text = text[:end] + _UNVERIFIED.say(language) + text[end:]
    return Verified(
        passed=checked.ok,
        text=text,
        facts=[line_of(fact) for fact in checked.facts],
        marks=[_mark_of(check) for check in checked.figures],
        notice=for_student(checked.text, checked.figures, language) or None,
    )


def line_of(fact: Fact) -> FactLine:
    return FactLine(citation=fact.citation, text=fact.text, source=fact.source)


def _mark_of(check: Check) -> Mark:
    return Mark(
        text=check.text[:_LONGEST_QUOTE],
        mark="tick" if check.has_tick else "match" if check.ok else "warning",
        verdict=check.verdict,
        basis=check.basis,
        reason=check.reason,
        cell=str(check.cell) if check.cell else None,
    )
