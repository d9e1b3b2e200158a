"""Checks a prerequisite tree against a student's record."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..core.language import Phrase, say
from ..core.privacy import caveat
from ..student.attempts import IN_PROGRESS, LETTERS, NOT_PASSED, grade_in_words
from ..student.record import Given, read_record
from ..student.transcript_lines import usual_key
from .prerequisites import parse
from .tree import (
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

READS_THE_WORDS = caveat(
    "This reads the catalog's words; it promises neither enrolment nor admission.",
    "这只是对课程目录原文的解读，不保证能选上课，也不保证录取。",
)
STATUS_WORDS: dict[Status, Phrase] = {
    "met": Phrase("met", "已满足"),
    "conditional": Phrase("conditional", "有条件满足"),
    "unknown": Phrase("unknown", "无法判断"),
    "unmet": Phrase("unmet", "未满足"),
}

WORST_FIRST: list[Status] = ["unmet", "unknown", "conditional", "met"]

RETIRED = Phrase("retired, no longer in the catalog", "已停开，课程目录中已没有这门课")
_NOT_FROM_GRADES = Phrase(
    "This cannot be judged from grades: {condition}.", "这一条无法根据成绩判断：{condition}。"
)
_ONLY_ADVICE = Phrase("Recommended, not required: {advice}.", "建议先修，但不是必需：{advice}。")
READINGS_DIFFER = Phrase(
    "The wording can be read in ways that give different verdicts.",
    "原文有多种读法，结论各不相同。",
)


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
        status = STATUS_WORDS[self.status].say()
        reasons = "".join(f"\n- {reason}" for reason in self.reasons)
        return f"{status}{reasons}\n{super().__repr__()}\n{READS_THE_WORDS.say()}"


def check(text: str | None, completed: Given) -> Verdict:
    """Whether the completed courses satisfy a catalog's prerequisite text.

    Args:
        text: The catalog's words.
        completed: A `Record`, or each course with its grade, `P`, `in progress` or `transfer`.
    """
    return judge(parse(text), read_record(completed))


def judge(
    parsed: Prerequisites, record: Mapping[str, str], retired: Collection[str] = ()
) -> Verdict:
    """`retired` courses count if they were taken, but are never among those still needed."""

    @functools.cache
    def outcome(node: Requirement) -> _Outcome:
        match node:
            case Course():
                status, why = course_status(node, record.get(usual_key(node.key)))
                needed = (node.key,) if status == "unmet" else ()
                if needed and node.key in retired:
                    why, needed = RETIRED.say(), ()
                return _Outcome(status, (say(f"{node}: {why}.", f"{node}：{why}。"),), needed)
            case Condition():
                return _Outcome("unknown", (_NOT_FROM_GRADES.say(condition=node),))
            case Recommended():
                return _Outcome("met")
            case AllOf():
                return _of_all([outcome(part) for part in node.parts])
            case AnyOf():
                return _of_any([outcome(part) for part in node.parts])
            case Unclear():
                return _of_readings([outcome(reading) for reading in node.readings])

    status, reasons, needed = outcome(parsed.tree)
    advice = [str(leaf) for leaf, role in leaves(parsed.tree) if role == "recommended"]
    if advice:
        reasons += (_ONLY_ADVICE.say(advice=", ".join(advice)),)
    reasons = reasons or (say("The catalog shows no prerequisite.", "课程目录未列出先修要求。"),)
    return Verdict(parsed.text, parsed.tree, parsed.ways_round, status, reasons, needed)


def course_status(course: Course, standing: str | None) -> tuple[Status, str]:
    """Whether a grade, as `Record.completed` spells it, will do for a course; and why."""
    if standing is None:
        return "unmet", say("not taken", "未修")
    grade = grade_in_words(standing)
    if standing == IN_PROGRESS:
        return ("met" if course.concurrent else "conditional"), grade
    if standing in ("F", NOT_PASSED):
        return "unmet", grade_in_words(NOT_PASSED)
    minimum = LETTERS.index(course.minimum or "D-")
    if standing in LETTERS and LETTERS.index(standing) > minimum:
        return "unmet", say(f"{grade} is below the minimum", f"{grade} 低于最低成绩要求")
    if course.concurrent == "required":
        return "unknown", say(
            "already taken, but the catalog asks for it at the same time",
            "已经修过，但课程目录要求同时修读",
        )
    if standing in LETTERS:
        return "met", say(f"you have {grade}", f"你的成绩是 {grade}")
    if course.minimum not in (None, "D-"):
        return "unknown", say(
            f"{grade} shows no letter grade, so ask whether it counts",
            f"“{grade}”没有字母成绩，请询问是否算数",
        )
    return "met", grade


def _of_all(outcomes: list[_Outcome]) -> _Outcome:
    status = WORST_FIRST[min((WORST_FIRST.index(each.status) for each in outcomes), default=-1)]
    return _merged(status, [each for each in outcomes if each.status != "met"] or outcomes)


def _of_any(outcomes: list[_Outcome]) -> _Outcome:
    best = max(outcomes, key=lambda each: WORST_FIRST.index(each.status))
    if best.status in ("met", "conditional"):
        return best
    merged = _merged(best.status, outcomes)
    either = say("; or ", "；或 ").join(reason.rstrip(".。") for reason in merged.reasons)[:2_000]
    reason = say(f"Any one would do: {either}.", f"满足其中一项即可：{either}。")
    return merged._replace(reasons=(reason,))


def _of_readings(outcomes: list[_Outcome]) -> _Outcome:
    if len({each.status for each in outcomes}) == 1:
        return outcomes[0]
    unclear = _Outcome("unknown", (READINGS_DIFFER.say(),))
    return _merged("unknown", [unclear, min(outcomes, key=lambda o: WORST_FIRST.index(o.status))])


def _merged(status: Status, outcomes: list[_Outcome]) -> _Outcome:
    reasons = dict.fromkeys(reason for each in outcomes for reason in each.reasons)
    needed = dict.fromkeys(key for each in outcomes for key in each.needed)
    return _Outcome(status, tuple(reasons), tuple(needed))
