"""A change-of-major rule as a checklist: a row a clause, each judged against a record."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core._privacy import Personal
from ...core.frames._origins import DERIVED
from ...core.frames._provenance import with_provenance
from ...core.text._language import say, speaking
from ..prerequisites._parser import LONGEST_TEXT, parse
from ..prerequisites._requirements import AllOf, AnyOf, Course, Requirement, leaves
from ..prerequisites._verdict import WORST_FIRST
from ..transcripts._record import Given, Record
from ._clauses import Clause, clauses_of
from ._demands import Demand, ways_to_meet
from ._findings import Finding, all_of, finding
from ._named import judge_named
from ._schemas import CHECKLIST
from ._unnamed import judge_group, judge_letters, judge_overall_gpa, judge_units

LONGEST_RULE = 10_000

Rule = str | Mapping[str, Any] | pd.Series | pd.DataFrame
_TEXT_NAMES = ("requirements_text", "description")


def checklist(
    rule: Rule, record: Given = None, *, gpa: Annotated[float | None, Personal] = None
) -> pd.DataFrame:
    """Each clause of a change-of-major rule beside what a record shows of it.

    What cannot be judged is `unknown`. It is never a verdict on admission.

    Args:
        rule: A major's text, or its row from `CourseScope.majors`.
        record: A `Record`, or whatever `Record` takes.
        gpa: The overall UC GPA, if the record does not hold every grade.
    """
    text, row = _text_and_row(rule)
    student = Record(record)
    clauses = clauses_of(text)
    demands = _demands_of(clauses)
    judge = _Judge(student, gpa, [way for ways in demands for way in ways if way])
    major = row.get("major", row.get("full_name"))
    rows = [
        {"major": major, "clause": clause.text, **_cells(judge.clause(ways))}
        for clause, ways in zip(clauses, demands, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=list(CHECKLIST.by_name))
    frame = frame.astype({c.name: c.kind.dtype for c in CHECKLIST.columns if c.name != "remaining"})
    complete = student.complete and bool(row.get("prov_complete", True))
    frame = with_provenance(frame, DERIVED.name, complete=complete, demo=bool(row.get("prov_demo")))
    for name in ("prov_url", "prov_as_of"):
        if pd.notna(row.get(name)):
            frame[name] = pd.Series([row[name]] * len(frame), dtype=frame[name].dtype)
    return frame


def requirement_of(checked: pd.DataFrame) -> Requirement:
    """All that a checklist leaves to take, with its alternatives and minimum grades."""
    return AllOf(tuple(parse(text).tree for text in checked["still_to_take"].dropna() if text))


def _demands_of(clauses: list[Clause]) -> list[list[Demand | None]]:
    demands: list[list[Demand | None]] = []
    earlier = None
    for clause in clauses:
        ways: list[Demand | None] = [None]
        if clause.for_everyone:
            ways = ways_to_meet(clause.body, earlier)
        earlier = ways[0].courses if len(ways) == 1 and ways[0] else None
        demands.append(ways)
    return demands


class _Judge:
    def __init__(self, record: Record, stated_gpa: float | None, demands: list[Demand]) -> None:
        self._record, self._stated_gpa = record, stated_gpa
        self._named = {
            leaf.key
            for demand in demands
            for leaf, _ in leaves(demand.courses or AllOf())
            if isinstance(leaf, Course)
        }

    def clause(self, ways: list[Demand | None]) -> Finding:
        findings = [self._demand(way) for way in ways]
        best = max(findings, key=lambda each: WORST_FIRST.index(each.status))
        if best.status == "met" and not self._record.complete:
            doubt = finding(
                "unknown",
                "Some lines of your record were not understood, and could change this.",
                "你的记录中有些行未能识别，可能改变这一结论。",
            )
            return best if self._is_settled(ways[findings.index(best)]) else all_of([best, doubt])
        if len(findings) == 1 or best.status in ("met", "conditional"):
            return best
        either = say(" Or: ", "或者：").join(" ".join(each.reasons) for each in findings)
        return replace(all_of(findings), status=best.status, reasons=(either,))

    def _is_settled(self, demand: Demand | None) -> bool:
        """Whether more courses in the record could not undo it."""
        return demand is not None and demand.courses is not None and not demand.overall_gpa

    def _demand(self, demand: Demand | None) -> Finding:
        if demand is None:
            return finding(
                "unknown",
                "This is not judged from your record. Read it, and ask an advisor if in doubt.",
                "这一条不根据成绩记录判断。请阅读原文，有疑问请咨询学业顾问。",
            )
        findings = []
        if demand.courses:
            findings.append(judge_named(demand.courses, demand, self._record))
        elif demand.group:
            findings.append(judge_group(demand.group, demand, self._record, self._named))
        elif demand.letters_only:
            findings.append(judge_letters(self._record, self._named))
        if demand.overall_gpa:
            findings.append(judge_overall_gpa(demand.overall_gpa, self._record, self._stated_gpa))
        if demand.limit:
            findings.append(judge_units(demand.limit, self._record))
        if demand.more:
            more = demand.more
            findings.append(finding("unknown", f"Not judged: ‹{more}›.", f"未作判断：‹{more}›。"))
        return all_of(findings)


def _cells(found: Finding) -> dict[str, object]:
    return {
        "status": found.status,
        "reason": say(" ", "").join(found.reasons),
        "remaining": [course.key for course in found.routes[0]] if found.routes else [],
        "grade_needed": found.grade_needed,
        "still_to_take": _as_prerequisite(found.routes) if found.routes else None,
    }


def _as_prerequisite(routes: tuple[tuple[Course, ...], ...]) -> str:
    """In words that `parse` reads. If they run too long, the longest routes are left out."""
    shared = [c for c in routes[0] if all(c.key in (o.key for o in route) for route in routes)]
    keys = {course.key for course in shared}
    rests = [tuple(course for course in route if course.key not in keys) for route in routes]
    options = tuple(rest[0] if len(rest) == 1 else AllOf(rest) for rest in rests)
    with speaking("en"):
        text = str(AllOf((*shared, AnyOf(options)) if all(rests) else tuple(shared)))
    return text if len(text) <= LONGEST_TEXT else _as_prerequisite(routes[: len(routes) // 2])


def _text_and_row(rule: object) -> tuple[str, Mapping[Any, Any]]:
    if isinstance(rule, pd.DataFrame):
        if len(rule) != 1:
            raise InvalidArgumentError(
                say(
                    f"Give one major's row, not {len(rule)}; for example majors.iloc[0].",
                    f"请只提供一个专业的数据行，而不是 {len(rule)} 行；例如 majors.iloc[0]。",
                )
            )
        rule = rule.iloc[0]
    row = (
        dict(rule.items()) if isinstance(rule, Mapping | pd.Series) else {"requirements_text": rule}
    )
    text = next((row[name] for name in _TEXT_NAMES if name in row), None)
    if not isinstance(text, str) or not text.strip():
        raise InvalidArgumentError(
            say(
                "There is no rule's text to check. That does not mean that the major has no "
                "requirements: ask its advisor.",
                "没有可供核对的规定原文。这不代表该专业没有要求，请咨询该专业的顾问。",
            )
        )
    if len(text) > LONGEST_RULE:
        raise InvalidArgumentError(
            say(
                f"A rule may have at most {LONGEST_RULE:,} characters.",
                f"规定原文最多 {LONGEST_RULE:,} 个字符。",
            )
        )
    return text, row
