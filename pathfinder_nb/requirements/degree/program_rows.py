"""Judges a program's requirements, with the courses put where they finish the most."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...core.language import Phrase, say
from ...student.attempts import IN_PROGRESS, LIKELY_UNITS, USUAL_UNITS, Attempt
from ...student.campus import campus_rules
from ..checks import Status, judge_used_grades, listing
from ..counting import Sum, holds, value_of, weighted
from ..evaluator import Student
from ..programs.counts import span_of
from ..programs.needs import Need, Program
from ..programs.pools import is_upper
from ..programs.rows import Known
from ..tree import Assumption, Course, UsedGrades, nodes_of
from .adjustments import Adjustments
from .allotting import WORTH_OF_A_WAY, Allotment, worth_of
from .judged import GPA, Judged, units_in_words
from .spelling import Spelled, Speller

_COST_OF_USE = 0.02
_COST_OF_A_COURSE = 0.25
_TIE_BREAK = 0.001
_MOST_NAMED = 6

_NOT_JUDGED = Phrase(
    "We cannot judge these words from a record: “{words}” Ask an advisor.",
    "以下规定无法根据成绩记录判断：“{words}”请咨询学业顾问。",
)
_ASK = Phrase(
    "We cannot judge this from a record. Ask an advisor.", "无法根据成绩记录判断，请咨询学业顾问。"
)
_NEEDS_APPROVAL = Phrase("An advisor must approve its courses.", "所选课程须经学业顾问批准。")
_NO_WAY = Phrase(
    "The courses still open to you cannot finish it. Ask an advisor what else would count.",
    "你仍可修读的课程不足以完成这项要求，请咨询学业顾问可用什么代替。",
)
_GONE = Phrase("The catalog does not offer {courses} now.", "课程目录目前不开设 {courses}。")


class _Outcome(NamedTuple):
    status: Status
    has_a_way: bool
    applied: list[Course]
    to_take: list[Course]


def judge_program(
    program: Program, student: Student, known: Known, adjustments: Adjustments
) -> list[Judged]:
    spelled = Speller(student, known, adjustments).all_of(program)
    outcomes = _outcomes(spelled, known)
    spending = [each for each in spelled if each.need.kind != "shared"]
    serves = {c.key: each for each in spending for c in outcomes[each].applied}
    rows = {e.need: _row(e, outcomes[e], serves, student, known) for e in spelled}
    bought = {key for each in spending for key in rows[each.need].remaining}
    for each in (each for each in spelled if each not in spending):
        row, to_take = rows[each.need], outcomes[each].to_take
        twice = sum(course.units for course in to_take if course.key in bought)
        rows[each.need] = replace(row, adds=max(0, row.left - twice))
        bought.update(row.remaining)
    rows |= {e: _gpa_row(e, list(serves), student) for e in program.needs if e.kind == "gpa"}
    untitled = say("Requirements", "修读要求")
    placed = (
        replace(rows[e], section=e.section or untitled, program=program, need=e)
        for e in program.needs
    )
    return list(map(adjustments.shown_in, placed))


def _outcomes(needs: Sequence[Spelled], known: Known) -> dict[Spelled, _Outcome]:
    allotment = Allotment([needs])
    ways = {each: allotment.can_finish(each) for each in needs}
    levels = {each: dict(_levels(allotment, each)) for each in needs}
    costs = [(-WORTH_OF_A_WAY, way) for way in ways.values()]
    sizes = [span_of(e.need.tree, known).least + _TIE_BREAK * at for at, e in enumerate(needs)]
    for size, own in zip(sizes, levels.values(), strict=True):
        costs += [(-worth_of(status, size, sizes), level) for status, level in own.items()]
    # A 1-unit seminar is no better an example of what to take for being short.
    open_ = (c for each in needs for c in each.courses if c not in each.held)
    units = {course.key: max(course.units, min(LIKELY_UNITS)) for course in open_}
    for place, (key, taken) in enumerate(allotment.taken.items()):
        costs.append((units[key] + _COST_OF_A_COURSE + _TIE_BREAK * place / len(units), taken))
    for place, serves in enumerate(allotment.serves.values()):
        costs += [
            (_COST_OF_USE + _TIE_BREAK * place / len(needs), each) for each in serves.values()
        ]
    values = allotment.cheapest(weighted(*costs), within=_COST_OF_USE / 2)

    def outcome(spelled: Spelled) -> _Outcome:
        serves = allotment.serves[spelled]
        used: dict[str, Course] = {}
        for course in (c for c in spelled.courses if value_of(serves.get(c.key, {}), values)):
            first = used.setdefault(course.key, course)
            if first not in spelled.held and course.units > first.units:
                used[course.key] = course
        reached = (s for s, level in levels[spelled].items() if value_of(level, values))
        return _Outcome(
            next(reached, "unmet"),
            bool(value_of(ways[spelled], values)),
            [each for each in used.values() if each in spelled.held],
            [each for each in used.values() if each not in spelled.held],
        )

    return {each: outcome(each) for each in needs}


def _levels(allotment: Allotment, spelled: Spelled) -> Iterator[tuple[Status, Sum]]:
    """The best first. One that could add nothing is left out, to keep the program small."""
    statuses = set(spelled.held.values())
    yield "met", (level := allotment.is_at_least(spelled, "met"))
    if "conditional" in statuses:
        level = allotment.is_at_least(spelled, "met", "conditional")
    yield "conditional", level
    if "unknown" in statuses or not spelled.need.is_decided:
        level = allotment.is_at_least(spelled, "met", "conditional", "unknown")
    yield "unknown", level


def _row(
    spelled: Spelled,
    outcome: _Outcome,
    serves: dict[str, Spelled],
    student: Student,
    known: Known,
) -> Judged:
    need, applied, status = spelled.need, outcome.applied, outcome.status
    if not outcome.has_a_way:
        applied = list({c.key: c for c in spelled.held if c.key not in serves}.values())
        # A department that has dropped a course which it requires takes something in its place.
        status = "unknown" if spelled.gone and not spelled.refused else status
    current = sum(each.units for each in applied if spelled.held[each] == "conditional")
    done = sum(each.units for each in applied) - current
    left = sum(each.units for each in outcome.to_take)
    if status in ("met", "conditional"):
        left, outcome = 0, outcome._replace(to_take=[])
    elif not outcome.has_a_way or holds(spelled.wanted, lambda _: False):
        # The catalog's own figure stays reserved.
        printed = need.units or span_of(need.tree, known)
        left = max(printed.least - done - current, 0 if outcome.has_a_way else USUAL_UNITS)
    outcome = outcome._replace(applied=applied)
    doubts = () if status in ("met", "conditional") else (*_doubts(spelled, outcome, student),)
    passes = [c.key for c in applied if c.doubt and student.grade_in(c) == "P"]
    stand_ins = {c.key: spelled.stand_ins.get(c.key) for c in [*applied, *outcome.to_take]}
    return Judged(
        need.section,
        need.words,
        status,
        (*_reasons(spelled, outcome, serves, student), *doubts),
        doubts=doubts,
        refused=(*spelled.refused, *passes),
        applied=tuple(each.key for each in applied),
        remaining=tuple(each.key for each in outcome.to_take),
        done=done,
        in_progress=current,
        left=left,
        adds=left,
        overlaps=need.kind == "shared",
        is_confirmed=need.reading is None and not any(_by_a_chart(c, student) for c in applied),
        adjusted=listing(
            say(f"{key} in place of {other}", f"以 {key} 代替 {other}")
            for key, other in stand_ins.items()
            if other
        )
        or None,
    )


def _by_a_chart(course: Course, student: Student) -> bool:
    attempt = student.attempt_at(course.key)
    return attempt is not None and bool(attempt.score) and not campus_rules().ap.confirmed


def _reasons(
    spelled: Spelled, outcome: _Outcome, serves: dict[str, Spelled], student: Student
) -> Iterator[str]:
    by_status: dict[Status, list[str]] = {"met": [], "conditional": []}
    for course in (each for each in outcome.applied if not each.doubt):
        by_status[spelled.held[course]].append(_named(course.key, student.attempt_at(course.key)))
    if done := listing(by_status["met"]):
        yield say(f"Taken: {done}.", f"已修：{done}。")
    if current := listing(by_status["conditional"]):
        yield say(f"In progress: {current}.", f"在修：{current}。")
    if outcome.status in ("met", "conditional"):
        return
    own = {each.key for each in outcome.applied}
    spent = [each.key for each in spelled.held if each.key in serves and each.key not in own]
    if spelled.need.kind != "shared" and (names := listing(dict.fromkeys(spent))):
        yield say(f"Counted for another requirement: {names}.", f"已计入其他要求：{names}。")
    yield from spelled.refused.values()
    if outcome.to_take:
        yield from _left_to_take(spelled, outcome.to_take)
    elif not outcome.has_a_way:
        gone = listing(list(dict.fromkeys(spelled.gone))[:_MOST_NAMED])
        yield from [_GONE.say(courses=gone)] * bool(gone)
        yield _NO_WAY.say()


def _named(key: str, attempt: Attempt | None) -> str:
    if attempt is None or attempt.grade == IN_PROGRESS:
        return key
    return f"{key} ({attempt.course if attempt.score else attempt.grade})"


def _left_to_take(spelled: Spelled, to_take: Sequence[Course]) -> Iterator[str]:
    if names := listing(each.key for each in to_take if each.key in spelled.required):
        yield say(f"Left to take: {names}.", f"还需修读：{names}。")
    if chosen := [each for each in to_take if each.key not in spelled.required]:
        count, names = len(chosen), listing(each.key for each in chosen)
        units = units_in_words(math.ceil(sum(each.units for each in chosen)))
        yield say(
            f"Left to choose: {count} course{'s' * (count > 1)}, about {units}, such as {names}.",
            f"还需选修 {count} 门课，约 {units}，例如 {names}。",
        )


def _doubts(spelled: Spelled, outcome: _Outcome, student: Student) -> Iterator[str]:
    keys = {each.key for each in outcome.applied if each.doubt or outcome.status == "unknown"}
    for course in {e.key: e for e in spelled.held if e.doubt and e.key in keys}.values():
        why = (course.doubt or "").rstrip(".。")
        yield say(
            f"Ask whether {course.key} counts: {why}.", f"请询问 {course.key} 是否算数：{why}。"
        )
    if outcome.status != "unknown":
        return
    need = spelled.need
    for guess in (each for each in nodes_of(spelled.tree) if isinstance(each, Assumption)):
        if guess.words != need.words:
            yield _NOT_JUDGED.say(words=guess.words.rstrip(".") + ".")
            continue
        yield (_NEEDS_APPROVAL if need.kind == "approval" else _ASK).say()
        if not spelled.held and (own := listing(k for k in need.courses if student.has_passed(k))):
            yield say(f"Of those that it lists, you have {own}.", f"它所列的课程中，你有 {own}。")


def _gpa_row(need: Need, applied: Sequence[str], student: Student) -> Judged:
    """Over the courses that count so far. Only UC's letters are in a GPA."""
    attempts = {key: student.attempt_at(key) for key in applied}
    meant = {
        k: e for k, e in attempts.items() if e and (is_upper(k) or not need.is_of_upper_division)
    }
    graded = [key for key, each in meant.items() if each.has_uc_letter]
    found = judge_used_grades(UsedGrades(need.gpa), student.record, graded, [])
    has_begun = any(each.grade != IN_PROGRESS for each in meant.values())
    status = found.status if has_begun else "unmet"
    doubts = found.reasons if found.status == "unmet" else ()
    # Any course that is yet to count for the program is in this GPA too.
    shortfalls = tuple(replace(each, units_left=None) for each in found.shortfalls)
    row = Judged(need.section, need.words, status, found.reasons, GPA)
    return replace(row, doubts=doubts, shortfalls=shortfalls)
