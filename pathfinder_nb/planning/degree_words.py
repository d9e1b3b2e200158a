"""A plan to the degree in words: its electives, what its courses count for, and when it ends."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..core.language import Phrase, say
from ..core.terms import Term
from ..requirements.degree.audit import Audit
from ..requirements.degree.general_education import BREADTH, COMPOSITION
from ..requirements.degree.judged import GPA, Judged, units_in_words
from ..requirements.degree.university import UPPER_DIVISION
from ..requirements.programs.needs import Need
from ..student.campus import campus_rules
from .drafting import Draft
from .electives import Card
from .request import joined, sentences, terms_in_words
from .setting import Setting

_LONGEST_QUOTE = 120

_REQUIRED = Phrase("{program} requires it.", "{program} 的必修课。")
_A_CHOICE = Phrase("One choice for {program}: {section}.", "{program} 的可选课程之一：{section}。")
_FOR_GE_TOO = Phrase("It counts for general education: {parts}.", "同时计入通识教育：{parts}。")
_FOR_GE = Phrase("General education: {parts}.", "通识教育：{parts}。")
_FOR_A_PROGRAM = Phrase("For {program}: “{words}”", "用于 {program}：“{words}”")
_FOR_THE_UNITS = Phrase(
    "Towards the degree's {units:g} units.", "用于凑足毕业所需的 {units:g} 学分。"
)
_FOR_THE_UPPER = Phrase("Towards the upper-division units.", "用于凑足高年级课程学分。")
_SPARE = Phrase(
    "The degree does not need these units: they keep the term full-time, or bring class standing.",
    "毕业并不需要这些学分：它们用于保持全日制，或达到年级要求。",
)

_FINISH = Phrase(
    "You would finish in {last}: {terms} and {units} more.",
    "预计{last}毕业：还需 {terms}、{units}。",
)
_UNITS_SET = Phrase(
    "The plan's length is set by its {units:g} units{when}, at no more than {cap:g} a term.",
    "毕业时间由学分决定：{when}本计划共 {units:g} 学分，每学期最多 {cap:g} 学分。",
)
_IN_THE_MAJOR = Phrase(
    "This plan supposes that you have changed from {major} to {programs}.",
    "本计划假设你已从 {major} 转入 {programs}。",
)
_NOT_PLANNED = Phrase(
    "No course could be planned for “{words}”, so its units are kept open. The date holds only if "
    "an advisor finds a way.",
    "无法为“{words}”排出课程，只保留了它的学分。只有顾问找到解决办法，毕业时间才成立。",
)
_OPEN = Phrase("Still to settle: “{words}” {reason}", "仍待确认：“{words}”{reason}")


def reasons_for(key: str, after: Audit, setting: Setting) -> Iterator[str]:
    """`after` has the plan's courses."""
    for row in _served_by(key, after):
        assert row.program
        is_required = _alternatives(key, row.need, setting) is None
        yield (_REQUIRED if is_required else _A_CHOICE).say(
            program=row.program.title.name, section=row.section
        )
    counted = (r.name for r in after.general_education if key in r.applied and r.name != BREADTH)
    if parts := say(", ", "、").join(map(_short_name, counted)):
        yield _FOR_GE_TOO.say(parts=parts)


def rules_for(key: str, after: Audit) -> list[str]:
    return [row.words for row in _served_by(key, after)]


def choices_for(key: str, after: Audit, setting: Setting) -> str | None:
    """All that its requirement lists, if another could take its place."""
    rows = [row for row in _served_by(key, after) if not row.overlaps]
    alternatives = _alternatives(key, rows[0].need, setting) if rows else None
    return ", ".join(alternatives) if alternatives else None


def _served_by(key: str, after: Audit) -> list[Judged]:
    forms = after.known.forms_of(key)
    rows = [row for row in after.of_programs if any(each in row.applied for each in forms)]
    return [row for row in rows if not row.overlaps] or rows


def _alternatives(key: str, need: Need | None, setting: Setting) -> list[str] | None:
    """None if the requirement cannot do without the course."""
    spelled = next(each for needs in setting.spelled for each in needs if each.need is need)
    if key in spelled.required:
        return None
    sure = (each.key for each in spelled.courses if each in spelled.held or not each.doubt)
    forms = (filter(setting.entries.is_offered, setting.entries.forms_of(each)) for each in sure)
    return list(dict.fromkeys(filter(None, (min(each, default=None) for each in forms))))


def _short_name(part: str) -> str:
    return say("composition", "写作") if part == COMPOSITION else part


def row_of_a_card(term: Term, card: Card) -> dict[str, Any]:
    need = card.requirement and card.requirement.need
    marks = [*(part.name for part in card.parts), *[UPPER_DIVISION] * card.is_upper]
    return {
        "term": str(term),
        "course": None,
        "units": card.units,
        "why": sentences(_reasons_of(card)),
        "title": _title_of(card),
        "rule": need and need.words,
        "on_chain": False,
        "blocked": False,
        "must_be": ", ".join(marks) or None,
        "choices": (need and ", ".join(need.courses)) or None,
    }


def _title_of(card: Card) -> str:
    if card.requirement:
        return say("Elective: ask an advisor", "专业选修：请咨询顾问")
    if card.parts:
        parts = " + ".join(_short_name(each.name) for each in card.parts)
        return say(f"GE: {parts}", f"通识：{parts}")
    if card.is_upper:
        return say("Upper-division elective", "高年级选修")
    return say("Free elective", "自由选修")


def _reasons_of(card: Card) -> Iterator[str]:
    if (row := card.requirement) and row.program:
        yield _FOR_A_PROGRAM.say(program=row.program.title.name, words=shortened(row.words))
    elif card.parts:
        yield _FOR_GE.say(parts=joined(each.title for each in card.parts))
    elif card.is_spare:
        yield _SPARE.say()
    elif not card.is_upper:
        yield _FOR_THE_UNITS.say(units=campus_rules().degree.units)
    if card.is_upper:
        yield _FOR_THE_UPPER.say()


def shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rstrip()}…"


def finish_of(draft: Draft) -> str:
    terms, units = terms_in_words(draft.length), units_in_words(draft.units)
    return _FINISH.say(last=draft.calendar[-1].say(), terms=terms, units=units)


def units_that_set_the_length(draft: Draft, setting: Setting) -> str | None:
    """None if they would fit in fewer terms, or if the goal is no whole degree."""
    if not (draft.calendar and draft.after and draft.after.is_whole):
        return None
    cap = setting.request.max_units
    failed = max((step.term for step in draft.steps if step.is_failed), default=None)
    terms = [term for term in draft.calendar if not failed or term > failed]
    spare = (card.units for term, card in draft.electives if card.is_spare and term in terms)
    units = sum(draft.loads.get(term, 0) for term in terms) - sum(spare)
    if draft.steps and len(terms) > math.ceil(units / cap):
        return None
    when = say(f" after {failed.say()}", f"{failed.say()}之后") if failed else ""
    return _UNITS_SET.say(units=units, cap=cap, when=when)


def obstacles_of(draft: Draft) -> Iterator[str]:
    for row in draft.after.of_programs if draft.after else ():
        is_stuck = row.status == "unmet" or (row.left and row.need in draft.obstacles)
        if is_stuck and row.name != GPA:
            why = draft.obstacles.get(row.need) if row.need else None
            yield sentences([_NOT_PLANNED.say(words=shortened(row.words)), *(why or row.reasons)])


def warnings_of(draft: Draft, setting: Setting) -> Iterator[str]:
    after, present = draft.after, setting.request.major
    if after is None:
        return
    if present and after.majors and not after.has_the_major(present):
        yield _IN_THE_MAJOR.say(major=present, programs=joined(after.majors))
    yield from after.warnings
    # The plan's own grades are not known, so a GPA is judged as it stands.
    gpas = [row for row in setting.audit_with(()).rows if row.name == GPA]
    others = [row for row in after.of_programs if row.name != GPA and not row.left]
    for row in (each for each in (*gpas, *others) if each.doubts):
        yield _OPEN.say(words=shortened(row.words), reason=sentences(row.doubts))
