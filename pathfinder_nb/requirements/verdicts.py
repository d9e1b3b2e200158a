"""A verdict on a course's prerequisites, with its reasons in words."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..core.language import Phrase, say
from ..core.privacy import caveat
from ..student.record import Given
from .checks import WORST_FIRST, Status
from .evaluator import Result, Student, evaluate
from .prose import Prerequisites, parse
from .tree import AtLeast, Condition, Course, Standing, Unclear, courses_in, leaves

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
RETIRED = Phrase("retired, no longer in the catalog", "已停开，课程目录中已没有这门课")
UNITS_NOT_GIVEN = Phrase(
    "That turns on units that your record does not give.", "这取决于你的记录中没有给出的学分数。"
)

_NOT_FROM_GRADES = Phrase(
    "This cannot be judged from grades: {condition}.", "这一条无法根据成绩判断：{condition}。"
)
_ONLY_ADVICE = Phrase("Recommended, not required: {advice}.", "建议先修，但不是必需：{advice}。")
_ANY_ONE = Phrase("Any one would do: {options}.", "满足其中一项即可：{options}。")
_SOME = Phrase("{count:g} of these would do: {options}.", "满足其中 {count:g} 项即可：{options}。")
_SOME_UNITS = Phrase(
    "{count:g} units of these would do: {options}.", "修满其中 {count:g} 学分即可：{options}。"
)
_LONGEST_REASON = 2_000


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
    return judge(parse(text), Student.of(completed))


def judge(parsed: Prerequisites, student: Student, retired: Collection[str] = ()) -> Verdict:
    """`retired` courses count if they were taken, but are never among those still needed."""
    result = evaluate(parsed.tree, student)
    reasons, needed = _explained(result, retired)
    advice = [str(leaf) for leaf, role in leaves(parsed.tree) if role == "recommended"]
    if advice:
        reasons += (_ONLY_ADVICE.say(advice=", ".join(advice)),)
    reasons = reasons or (say("The catalog shows no prerequisite.", "课程目录未列出先修要求。"),)
    return Verdict(parsed.text, parsed.tree, parsed.ways_round, result.status, reasons, needed)


def turns_on_units(result: Result) -> bool:
    """Whether a count of units is unknown only because some courses' units are."""
    is_of_units = isinstance(result.node, AtLeast) and result.node.of == "units"
    return is_of_units and result.status == "unknown" and not result.courses("unknown")


class _Explanation(NamedTuple):
    reasons: tuple[str, ...] = ()
    needed: tuple[str, ...] = ()


def _explained(result: Result, retired: Collection[str]) -> _Explanation:
    node = result.node
    match node:
        case Condition() | Standing() if result.status == "unknown":
            return _Explanation((_NOT_FROM_GRADES.say(condition=f"‹{node.text}›"),))
        case Course() | Standing() | Condition():
            to_take = [each.key for each in courses_in(result.remaining)]
            needed = tuple(key for key in to_take if key not in retired)
            reason = RETIRED.say() if to_take and not needed else result.reason
            return _Explanation((say(f"{node}: {reason}.", f"{node}：{reason}。"),), needed)
        case Unclear() if not result.chosen:
            hardest = min(result.parts, key=lambda each: WORST_FIRST.index(each.status))
            reasons, needed = _explained(hardest, retired)
            return _Explanation((result.reason, *reasons), needed)
        case AtLeast(is_all=True):
            open_parts = [each for each in result.parts if each.status != "met"]
            return _merged(open_parts or result.parts, retired)
        case AtLeast() if result.status in ("unmet", "unknown"):
            return _of_a_choice(node, result, retired)
    return _merged(result.chosen, retired)


def _of_a_choice(node: AtLeast, result: Result, retired: Collection[str]) -> _Explanation:
    reasons, needed = _merged(result.parts, retired)
    separator = say("; or ", "；或 ") if node.is_any else say("; ", "；")
    options = separator.join(reason.rstrip(".。") for reason in reasons)[:_LONGEST_REASON]
    phrase = _ANY_ONE if node.is_any else _SOME_UNITS if node.of == "units" else _SOME
    reasons = (phrase.say(count=node.count, options=options),)
    return _Explanation(reasons + (UNITS_NOT_GIVEN.say(),) * turns_on_units(result), needed)


def _merged(results: Sequence[Result], retired: Collection[str]) -> _Explanation:
    parts = [_explained(each, retired) for each in results]
    reasons = dict.fromkeys(reason for each in parts for reason in each.reasons)
    needed = dict.fromkeys(key for each in parts for key in each.needed)
    return _Explanation(tuple(reasons), tuple(needed))
