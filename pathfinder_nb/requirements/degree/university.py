"""The university's own requirements for a degree: units, upper-division units and the GPA."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.codes import parse_code
from ...core.language import Phrase, say
from ...student.campus import College, campus_rules
from ...student.record import Record
from ..checks import judge_overall_gpa
from ..programs.pools import UPPER, is_upper
from .credits import Credit
from .judged import GPA, Judged, how_far, status_by_units

UNITS, UPPER_DIVISION = "units", "upper division"
UNIVERSITY = Phrase("University", "学校要求")

_NOT_GIVEN = Phrase(
    "Your record does not give the units of every course.", "你的记录没有给出每门课的学分。"
)
_TRANSFER_CAP = Phrase(
    "Only {most:g} of your {units:g} lower-division transfer units count.",
    "你的 {units:g} 个低年级转学分中只有 {most:g} 个计入。",
)
_OVER_THE_CEILING = Phrase(
    "This comes to {units:g} units, over the ceiling of {most:g}. Ask your college about going on.",
    "总计 {units:g} 学分，超过了 {most:g} 学分的上限。能否继续修读请咨询所在学院。",
)
_TOO_MANY_PASSES = Phrase(
    "{passed:g} of your {units:g} units at Davis are graded P, and at most a third may be when "
    "you graduate.",
    "你在本校的 {units:g} 学分中有 {passed:g} 学分为 P；毕业时这类学分最多占三分之一。",
)


def judge_university(
    record: Record, credits: Sequence[Credit], colleges: Sequence[College], gpa: float | None
) -> Iterator[Judged]:
    """`colleges` are those of the student's majors."""
    yield _units(credits)
    if row := _upper_division(credits, colleges):
        yield row
    asked = campus_rules().degree.gpa
    found = judge_overall_gpa(asked, record, gpa)
    has_begun = gpa is not None or any(not each.is_in_progress for each in credits)
    doubts = found.reasons if found.status == "unmet" else ()
    words = say(f"A UC GPA of at least {asked:.3f}", f"UC 绩点不低于 {asked:.3f}")
    status = found.status if has_begun or found.status != "unknown" else "unmet"
    status = status if record.complete or gpa is not None else "unknown"
    row = Judged(UNIVERSITY.say(), words, status, found.reasons, GPA)
    yield replace(row, doubts=doubts, shortfalls=found.shortfalls)


def room_under_the_ceiling(credits: Sequence[Credit], colleges: Sequence[College]) -> float | None:
    """None if the student's college has no ceiling."""
    if not all(each.has_a_ceiling for each in colleges):
        return None
    units = sum(each.units for each in credits if each.attempt.credit != "exam")
    return campus_rules().degree.ceiling - units + _lost_in_transfer(credits)


def warnings_on(credits: Sequence[Credit], colleges: Sequence[College]) -> Iterator[str]:
    """Of limits, which are nothing to work towards."""
    rules, room = campus_rules().degree, room_under_the_ceiling(credits, colleges)
    if room is not None and room < 0:
        yield _OVER_THE_CEILING.say(units=rules.ceiling - room, most=rules.ceiling)
    here = [each for each in credits if each.attempt.credit == "UC"]
    units = sum(each.units for each in here)
    passed = sum(each.units for each in here if each.attempt.grade == "P")
    if passed > rules.pass_share * units:
        yield _TOO_MANY_PASSES.say(passed=passed, units=units)


def _lower_transfer(credits: Sequence[Credit]) -> float:
    outside = (each for each in credits if each.attempt.credit == "transfer")
    return sum(each.units for each in outside if not is_upper(each.attempt.course))


def _lost_in_transfer(credits: Sequence[Credit]) -> float:
    return max(0, _lower_transfer(credits) - campus_rules().degree.lower_division_transfer)


def _units(credits: Sequence[Credit]) -> Judged:
    rules = campus_rules().degree
    words = say(f"{rules.units:g} units in all", f"总计 {rules.units:g} 学分")
    lost = _lost_in_transfer(credits)
    cap = _TRANSFER_CAP.say(most=rules.lower_division_transfer, units=_lower_transfer(credits))
    return _counted(UNITS, words, credits, rules.units, lost, [cap] * bool(lost))


def _upper_division(credits: Sequence[Credit], colleges: Sequence[College]) -> Judged | None:
    """With no major, it is the strictest college's."""
    asking = colleges or campus_rules().degree.colleges
    college = max(asking, key=lambda each: each.upper_division or 0)
    if (asked := college.upper_division) is None:
        return None
    words = say(
        f"{asked:g} upper-division units (courses numbered 100 to 199), in {college.name}",
        f"高年级课程（编号 100 至 199）{asked:g} 学分，按 {college.name} 学院的规定",
    )
    codes = ((each, parse_code(each.attempt.course)) for each in credits)
    upper = [each for each, code in codes if code and code.number in UPPER]
    proviso = say(
        "The figure depends on your college, so name your major.",
        "这个数字因学院而异，请指明你的专业。",
    )
    row = _counted(UPPER_DIVISION, words, upper, asked, 0, [] if colleges else [proviso])
    is_confirmed = bool(colleges) and college.confirmed
    return replace(row, overlaps=True, is_confirmed=is_confirmed)


def _counted(
    name: str, words: str, credits: Sequence[Credit], asked: float, lost: float, notes: list[str]
) -> Judged:
    current = sum(each.units for each in credits if each.is_in_progress)
    done = sum(each.units for each in credits) - current - lost
    in_doubt = sum(each.most - each.units for each in credits)
    return Judged(
        UNIVERSITY.say(),
        words,
        status_by_units(done, current, in_doubt, asked),
        (how_far(done, current, asked), *notes, *[_NOT_GIVEN.say()] * bool(in_doubt)),
        name,
        applied=tuple(dict.fromkeys(each.attempt.course for each in credits)),
        done=done,
        in_progress=current,
        left=max(0, asked - done - current),
    )
