"""Checks a prerequisite tree against a student's record."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ._completed import LETTERS, read_record
from ._parser import parse
from ._requirements import (
    AllOf,
    AnyOf,
    Condition,
    Course,
    Prerequisites,
    Recommended,
    Requirement,
    Unclear,
    leaves,
)

Status = Literal["unmet", "unknown", "conditional", "met"]
Record = Mapping[str, str] | Iterable[str] | None

NO_PROMISE = "This reads the catalog's words; it promises neither enrolment nor admission."

_WORST_FIRST: list[Status] = ["unmet", "unknown", "conditional", "met"]


class _Outcome(NamedTuple):
    status: Status
    reasons: tuple[str, ...] = ()
    needed: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Verdict(Prerequisites):
    status: Status
    """`conditional` means met if the courses in progress are passed."""
    reasons: tuple[str, ...]
    needed: tuple[str, ...]
    """The courses that would bring the verdict nearer to `met`; some may be alternatives."""

    def __repr__(self) -> str:
        reasons = "".join(f"\n- {reason}" for reason in self.reasons)
        return f"{self.status}{reasons}\n{super().__repr__()}\n{NO_PROMISE}"


def check(text: str | None, completed: Record) -> Verdict:
    """Whether the completed courses satisfy a catalog's prerequisite text.

    Args:
        text: The catalog's words.
        completed: Each course with its grade, `P`, `in progress` or `transfer`.
    """
    parsed, record = parse(text), read_record(completed)

    @functools.cache
    def judge(node: Requirement) -> _Outcome:
        match node:
            case Course():
                status, why = _course_status(node, record.get(node.key))
                return _Outcome(status, (f"{node}: {why}.",), (node.key,) * (status == "unmet"))
            case Condition():
                return _Outcome("unknown", (f"This cannot be judged from grades: {node}.",))
            case Recommended():
                return _Outcome("met")
            case AllOf():
                return _of_all([judge(part) for part in node.parts])
            case AnyOf():
                return _of_any([judge(part) for part in node.parts])
            case Unclear():
                return _of_readings([judge(reading) for reading in node.readings])

    status, reasons, needed = judge(parsed.tree)
    advice = [str(leaf) for leaf, role in leaves(parsed.tree) if role == "recommended"]
    reasons += (f"Recommended, not required: {', '.join(advice)}.",) * bool(advice)
    reasons = reasons or ("The catalog shows no prerequisite.",)
    return Verdict(parsed.text, parsed.tree, parsed.ways_round, status, reasons, needed)


def _course_status(course: Course, standing: str | None) -> tuple[Status, str]:
    if standing == "in progress":
        return ("met" if course.concurrent else "conditional"), "in progress"
    if standing is None or standing in ("F", "not passed"):
        return "unmet", "not passed" if standing else "not taken"
    minimum = LETTERS.index(course.minimum or "D-")
    if standing in LETTERS and LETTERS.index(standing) > minimum:
        return "unmet", f"{standing} is below the minimum"
    if course.concurrent == "required":
        return "unknown", "already taken, but the catalog asks for it at the same time"
    if standing not in LETTERS and course.minimum not in (None, "D-"):
        return "unknown", f"{standing} shows no letter grade, so ask whether it counts"
    return "met", f"you have {standing}" if standing in LETTERS else standing


def _of_all(outcomes: list[_Outcome]) -> _Outcome:
    status = _WORST_FIRST[min((_WORST_FIRST.index(each.status) for each in outcomes), default=-1)]
    return _merged(status, [each for each in outcomes if each.status != "met"] or outcomes)


def _of_any(outcomes: list[_Outcome]) -> _Outcome:
    best = max(outcomes, key=lambda each: _WORST_FIRST.index(each.status))
    if best.status in ("met", "conditional"):
        return best
    merged = _merged(best.status, outcomes)
    either = "; or ".join(reason.removesuffix(".") for reason in merged.reasons)
    return merged._replace(reasons=(f"Any one would do: {either[:2_000]}.",))


def _of_readings(outcomes: list[_Outcome]) -> _Outcome:
    if len({each.status for each in outcomes}) == 1:
        return outcomes[0]
    unclear = _Outcome(
        "unknown", ("The wording can be read in ways that give different verdicts.",)
    )
    return _merged("unknown", [unclear, min(outcomes, key=lambda o: _WORST_FIRST.index(o.status))])


def _merged(status: Status, outcomes: list[_Outcome]) -> _Outcome:
    reasons = dict.fromkeys(reason for each in outcomes for reason in each.reasons)
    needed = dict.fromkeys(key for each in outcomes for key in each.needed)
    return _Outcome(status, tuple(reasons), tuple(needed))
