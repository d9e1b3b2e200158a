"""A record term by term: each GPA, and the academic standing that the campus's rules give it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from ..core.columns import IN_UNITS, STUDENT, Column, Kind, Schema
from ..core.frames import derived_frame
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.terms import Term
from .attempts import IN_PROGRESS, NOT_PASSED, Attempt, gpa_of, is_pass, is_under, may_be_under
from .campus import campus_rules
from .repeats import Counted

_FAILED = ("F", "NP", NOT_PASSED)

Standing = Literal["good standing", "probation", "subject to disqualification"]
Cause = Literal["overall", "quarter", "twice", "incompletes"]

STANDINGS: dict[Standing, Phrase] = {
    "good standing": Phrase("in good standing", "学业状况良好"),
    "probation": Phrase("on probation (academic notice)", "处于学业警示状态"),
    "subject to disqualification": Phrase("subject to disqualification", "可能被取消学籍"),
}
"""The best first."""

CAUSES: dict[Cause, Phrase] = {
    "overall": Phrase("the overall GPA is under {limit_gpa}", "总绩点低于 {limit_gpa}"),
    "quarter": Phrase("the GPA for {term} is under {limit_gpa}", "{term} 的绩点低于 {limit_gpa}"),
    "twice": Phrase(
        "a second quarter in a row falls short of {good_gpa}", "连续第二个学期未达到 {good_gpa}"
    ),
    "incompletes": Phrase(
        "more than {incomplete_units} units are incomplete", "未完成的学分超过 {incomplete_units}"
    ),
}
"""Their places are columns of `STANDING_NOW`."""

EACH_QUARTER = Phrase(
    "For good standing, the next quarter must average {good_gpa} or better.",
    "要恢复良好的学业状况，下学期的平均绩点须不低于 {good_gpa}。",
)
THE_COLLEGE_DECIDES = caveat(
    "This is the campus's rule applied to these grades. The college decides, and may know more.",
    "这只是把学校的规定套用到这些成绩上。最终由学院决定，学院掌握的情况也可能更多。",
)


@dataclass(frozen=True)
class Verdict:
    standing: Standing
    cause: Cause | None = None
    term: Term | None = None
    """The one that it was reached in. None if the record has no terms."""

    @property
    def severity(self) -> int:
        """0 is good standing."""
        return list(STANDINGS).index(self.standing)

    @property
    def limit_gpa(self) -> float:
        """Under it, this standing begins. Good standing has the GPA at which it ends."""
        rules = campus_rules().academic_standing
        is_lowest = self.standing == "subject to disqualification"
        return rules.lowest_gpa if is_lowest else rules.good_gpa


GOOD = Verdict("good standing")


@dataclass(frozen=True)
class TermResult:
    """As things stood when the term ended, before any later repeat."""

    term: Term
    units: float
    """Those taken at Davis and not dropped. A course whose units nothing gives adds none."""
    units_passed: float
    units_failed: float
    has_all_units: bool
    is_over: bool
    """None of its courses is in progress."""
    gpa: float | None
    overall_gpa: float | None
    is_judged: bool
    """It has Davis courses, and most of their grades are in."""
    verdict: Verdict | None
    """None if it is not judged, or if that turns on units that nothing gave."""


def term_results(rows: Sequence[Counted]) -> list[TermResult]:
    """The earliest first. A grade with no term is in every overall GPA, and in no term's own."""
    taken = [row for row in rows if row.attempt.credit in ("UC", "other UC") and not row.is_void]
    results: list[TermResult] = []
    last_quarter = GOOD
    for term in sorted({row.attempt.term for row in taken if row.attempt.term}):
        own = [row for row in taken if row.attempt.term == term and row.attempt.credit == "UC"]
        graded = [row.attempt for row in own if row.attempt.has_uc_letter]
        graded = [each for each in graded if each.mark != "no credit"]
        overall = [row.attempt for row in taken if _is_in_the_gpa(row, term)]
        kept = [row.attempt for row in own if row.attempt.grade != "W"]
        to_come = sum(each.weight for each in kept if each.grade == IN_PROGRESS)
        # One early grade does not make a term, and one late grade does not hold it up.
        is_judged = bool(own) and (not to_come or to_come < sum(each.weight for each in graded))
        verdict = None
        if is_judged:
            # The rule speaks of quarters, which a summer or a term that was dropped whole is not.
            quarter = graded if kept and term.season != "summer" else None
            verdict = _verdict(term, quarter, overall, _incomplete_units(taken, term), last_quarter)
            last_quarter = last_quarter if quarter is None else verdict or GOOD
        results.append(
            TermResult(
                term=term,
                units=sum(each.units or 0 for each in kept),
                units_passed=sum(each.units or 0 for each in kept if is_pass(each.grade)),
                units_failed=sum(each.units or 0 for each in kept if each.grade in _FAILED),
                has_all_units=all(each.units is not None for each in kept),
                is_over=not to_come,
                gpa=gpa_of(graded),
                overall_gpa=gpa_of(overall),
                is_judged=is_judged,
                verdict=verdict,
            )
        )
    return results


def standing_of(rows: Sequence[Counted]) -> Verdict | None:
    """Now. The overall GPA is judged again, with the grades of a term that is not over."""
    judged = [each for each in term_results(rows) if each.is_judged]
    last = judged[-1].verdict if judged else GOOD
    graded = [row.attempt for row in rows if row.in_gpa]
    overall = _verdict(None, None, graded, _incomplete_units(rows, None), GOOD)
    if overall and overall.severity > (last or GOOD).severity:
        return overall
    if judged:
        return last
    return overall if graded else None


def standing_of_a_gpa(overall_gpa: float) -> Verdict:
    """As far as that alone tells."""
    rules = campus_rules().academic_standing
    if overall_gpa >= rules.good_gpa:
        return GOOD
    is_lowest = overall_gpa < rules.lowest_gpa
    return Verdict("subject to disqualification" if is_lowest else "probation", "overall")


def _is_in_the_gpa(row: Counted, term: Term) -> bool:
    """At the end of that term."""
    was_in = row.attempt.has_uc_letter and row.attempt.mark != "no credit"
    is_replaced_later = row.succeeded_in is not None and row.succeeded_in > term
    return _is_by(row.attempt, term) and (row.in_gpa or (was_in and is_replaced_later))


def _incomplete_units(rows: Sequence[Counted], term: Term | None) -> float:
    """Of the courses whose last attempt by then, or by now, is graded I."""
    ended = (row.attempt for row in rows if row.attempt.grade not in ("W", IN_PROGRESS))
    by_then = [each for each in ended if _is_by(each, term)]
    last = {e.course: e for e in sorted(by_then, key=lambda e: e.term.code if e.term else 0)}
    return sum(each.weight for each in last.values() if each.grade == "I")


def _is_by(attempt: Attempt, term: Term | None) -> bool:
    return attempt.term is None or term is None or attempt.term <= term


def _verdict(
    term: Term | None,
    quarter: Sequence[Attempt] | None,
    overall: Sequence[Attempt],
    incomplete_units: float,
    last: Verdict,
) -> Verdict | None:
    """`quarter` is None where no quarter has ended, and then the `last` verdict is not lifted."""
    rules = campus_rules().academic_standing

    def judged(under: Callable[[Sequence[Attempt], float], bool]) -> Verdict:
        gpas: dict[Cause, Sequence[Attempt]] = {"overall": overall, "quarter": quarter or ()}
        for cause, graded in gpas.items():
            if under(graded, rules.lowest_gpa):
                return Verdict("subject to disqualification", cause, term)
        if incomplete_units > rules.incomplete_units:
            return Verdict("subject to disqualification", "incompletes", term)
        causes = [cause for cause, graded in gpas.items() if under(graded, rules.good_gpa)]
        if causes and quarter is not None and last.severity:
            return Verdict("subject to disqualification", "twice", term)
        return Verdict("probation", causes[0], term) if causes else replace(GOOD, term=term)

    sure = judged(is_under)
    if quarter is None and last.severity > sure.severity:
        return last
    return sure if sure.severity or not judged(may_be_under).severity else None


# As rows of a frame.


def gpa_column(name: str, meaning: str, en: str, zh: str) -> Column:
    label = Phrase(en, zh)
    return Column(name, Kind.NUMBER, meaning, label=label, measure="gpa", unit="own grade points")


def units_column(name: str, meaning: str, en: str, zh: str) -> Column:
    label, wording = Phrase(en, zh), IN_UNITS.phrase if name == "units" else None
    return Column(
        name, Kind.NUMBER, meaning, label=label, wording=wording, measure="units", unit="units"
    )


STANDING = Column(
    "standing",
    Kind.TEXT,
    "`good standing`, `probation` or `subject to disqualification`. Missing until most of its "
    "grades are in, and where it turns on missing units",
    label=Phrase("Standing", "学业状况"),
    choices=STANDINGS,
)
TERMS = Schema(
    STUDENT,
    (
        Column("term", Kind.TEXT, "Such as `Fall 2025`", label=Phrase("Term", "学期"), key=True),
        units_column("units", "Taken at Davis and not dropped, passed or not", "Units", "学分"),
        gpa_column("gpa", "Of that term's grades", "Term GPA", "学期绩点"),
        gpa_column(
            "overall_gpa", "When it ended, before any later repeat", "Overall GPA", "总绩点"
        ),
        STANDING,
        units_column("units_passed", "Of those units", "Units passed", "已通过学分"),
    ),
    counted=Phrase("{value} term{s}", "{value} 个学期"),
)
STANDING_NOW = Schema(
    STUDENT,
    (
        STANDING,
        Column("term", Kind.TEXT, "The last that was judged", label=Phrase("Term", "学期")),
        gpa_column("term_gpa", "Of that term", "Term GPA", "学期绩点"),
        gpa_column("own_gpa", "Overall", "Overall GPA", "总绩点"),
        gpa_column("record_gpa", "The record's, if one was typed", "Record's GPA", "记录中的绩点"),
        gpa_column("target_gpa", "The GPA that was asked about", "GPA to reach", "目标绩点"),
        gpa_column("good_gpa", "By the campus's rule", "For good standing", "良好状况所需绩点"),
        gpa_column("limit_gpa", "Under it, this standing begins", "The rule's GPA", "规定的绩点"),
        units_column(
            "incomplete_units", "The most allowed", "Incomplete at most", "未完成学分上限"
        ),
    ),
    fact=("standing", "term", "term_gpa", "own_gpa"),
)


def cells_of_a_standing(verdict: Verdict | None, rows: Sequence[Counted]) -> dict[str, Any]:
    rules, term = campus_rules().academic_standing, verdict and verdict.term
    return {
        "standing": verdict and verdict.standing,
        "term": term and str(term),
        "term_gpa": next((each.gpa for each in term_results(rows) if each.term == term), None),
        "own_gpa": gpa_of(row.attempt for row in rows if row.in_gpa),
        "good_gpa": rules.good_gpa,
        "limit_gpa": (verdict or GOOD).limit_gpa,
        "incomplete_units": rules.incomplete_units,
    }


def cells_of_a_term(result: TermResult) -> dict[str, Any]:
    return vars(result) | {
        "term": str(result.term),
        "standing": result.verdict and result.verdict.standing,
    }


def frame_of_terms(rows: Sequence[Counted], *, complete: bool) -> pd.DataFrame:
    cells = [cells_of_a_term(each) for each in term_results(rows)]
    return derived_frame(TERMS, cells, complete=complete, demo=False)
