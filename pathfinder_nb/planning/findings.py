"""What can be wrong with a course in a term, and the words for it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ..core.language import Phrase
from ..core.terms import Term

Kind = Literal[
    "prerequisite", "credit", "standing", "restriction", "discontinued", "repeat", "season", "load",
    "unlisted",
]  # fmt: skip


class Fault(NamedTuple):
    kind: Kind
    blocks: bool
    """Else it is something to check."""
    finding: Phrase
    fix: Phrase
    campus_rule: Phrase | None = None
    """What it rests on, where the catalog's entry has no words for it."""

    def of(self, term: Term, course: str | None, rule: str | None, **values: object) -> Finding:
        return Finding(self, term, course, rule, values)


class Finding(NamedTuple):
    fault: Fault
    term: Term
    course: str | None
    rule: str | None
    """In the catalog's own words."""
    values: dict[str, object]

    @property
    def words(self) -> str:
        return self.fault.finding.say(course=self.course, term=self.term.say(), **self.values)

    @property
    def fix(self) -> str:
        return self.fault.fix.say(course=self.course, term=self.term.say(), **self.values)

    @property
    def rests_on(self) -> str | None:
        campus_rule = self.fault.campus_rule
        return self.rule or (campus_rule.say(**self.values) if campus_rule else None)

    def to_check(self) -> Finding:
        """The same, where the student has chosen it knowingly."""
        return self._replace(fault=self.fault._replace(blocks=False))


_ANOTHER = Phrase("Choose another course.", "请改选其他课程。")
_ASK = Phrase(
    "Read the rule, and ask an advisor if in doubt.", "请阅读规定原文，有疑问请咨询学业顾问。"
)
_ANOTHER_OR_ASK = Phrase(
    "Choose another course, or ask the department.", "请改选其他课程，或咨询开课院系。"
)
_CREDIT_ONCE = Phrase(
    "The campus's rule: a course earns credit once, and is repeated only after a low grade.",
    "校规：一门课只计一次学分，成绩偏低时才可以重修。",
)
_ONLY_LISTED = Phrase(
    "Only a course that the catalog lists can be taken.", "只能修读课程目录中列出的课。"
)
_MOVE_TO_A_SEASON = Phrase("Move it to a term in which it runs.", "请移到它开课的学期。")

UNLISTED = Fault(
    "unlisted",
    True,
    Phrase("{why}", "{why}"),
    Phrase("Check its code.", "请核对课程代码。"),
    _ONLY_LISTED,
)
RETIRED = Fault("discontinued", True, Phrase("{why}", "{why}"), _ANOTHER, _ONLY_LISTED)
ENDED = Fault(
    "discontinued",
    True,
    Phrase("{course} is discontinued from {ends}.", "{course} 自{ends}起停开。"),
    _ANOTHER,
    Phrase("Starting {ends}, this course is no longer offered.", "自{ends}起，本课程不再开设。"),
)

PASSED_ALREADY = Fault(
    "repeat",
    True,
    Phrase(
        "You have passed {same} ({grade}), so {course} earns no credit again.",
        "你已通过 {same}（{grade}），再修 {course} 不计学分。",
    ),
    Phrase(
        "Take it out. If you need a better grade, ask an advisor.",
        "请删去这门课。如果需要更高的成绩，请咨询学业顾问。",
    ),
    _CREDIT_ONCE,
)
TAKING_ALREADY = Fault(
    "repeat",
    False,
    Phrase("You are taking {same} now.", "你正在修读 {same}。"),
    Phrase("Keep it only in case you must repeat it.", "只有在需要重修时才保留。"),
    _CREDIT_ONCE,
)
PLANNED_TWICE = Fault(
    "repeat",
    True,
    Phrase(
        "{course} is in the plan already, as {same} in {first}.",
        "{course} 已在计划中：{first}的 {same}。",
    ),
    Phrase("Keep only one.", "请只保留一门。"),
    _CREDIT_ONCE,
)

NO_CREDIT = Fault(
    "credit",
    True,
    Phrase("{course} earns no credit after {others}.", "修过 {others} 之后，{course} 不计学分。"),
    Phrase("Take it out, or choose another course.", "请删去这门课，或改选其他课程。"),
)
NO_CREDIT_TOGETHER = Fault(
    "credit",
    True,
    Phrase("{course} and {others} do not both earn credit.", "{course} 与 {others} 不能都计学分。"),
    Phrase("Keep only one.", "请只保留一门。"),
)
LESS_CREDIT = Fault(
    "credit",
    False,
    Phrase(
        "{course} earns only {units} after {others}.", "修过 {others} 之后，{course} 只计 {units}。"
    ),
    Phrase("Count it for that much, or choose another course.", "请按此计算学分，或改选其他课程。"),
)
MAYBE_LESS_CREDIT = Fault(
    "credit",
    False,
    Phrase(
        "{course} may earn less credit, or none, because of {others}.",
        "因为 {others}，{course} 可能少计或不计学分。",
    ),
    _ASK,
)
UNREAD_LIMIT = Fault(
    "credit",
    False,
    Phrase(
        "{course} has a limit on credit that we cannot judge.",
        "{course} 有我们无法判断的学分限制。",
    ),
    _ASK,
)

_NOT_YOUR_MAJOR = Phrase(
    "{course} is not open to {major} majors.", "{course} 不对 {major} 专业开放。"
)
CLOSED = Fault("restriction", True, _NOT_YOUR_MAJOR, _ANOTHER_OR_ASK)
HELD_FOR_MAJORS = Fault(
    "restriction",
    True,
    Phrase(
        "{course} is held for majors other than {major} through both passes of registration.",
        "在两轮选课期间，{course} 都只对 {major} 以外的某些专业开放。",
    ),
    Phrase(
        "Change your major before then, or choose another course.",
        "请在此之前转专业，或改选其他课程。",
    ),
)
FOR_GRADUATES = Fault(
    "restriction",
    True,
    Phrase("{course} is for graduate students.", "{course} 只对研究生开放。"),
    _ANOTHER,
)
MAYBE_CLOSED = Fault(
    "restriction",
    False,
    Phrase("{course} is only for some students.", "{course} 只对部分学生开放。"),
    Phrase("Check that you are one of them.", "请确认自己是否在其列。"),
)
FOR_MAJORS = (HELD_FOR_MAJORS, MAYBE_CLOSED)
MAYBE_EXCLUDED = Fault(
    "restriction",
    False,
    Phrase("{course} is closed to some majors.", "{course} 不对某些专业开放。"),
    Phrase("Check that yours is not one of them.", "请确认自己的专业不在其列。"),
)
CLOSED_AFTER = Fault(
    "restriction",
    True,
    Phrase("{course} is closed after {others}.", "修过 {others} 之后不能再选 {course}。"),
    _ANOTHER,
)
CLOSED_BESIDE = Fault(
    "restriction",
    True,
    Phrase("{course} may not share a term with {others}.", "{course} 不能与 {others} 同学期修读。"),
    Phrase("Move one of them.", "请移动其中一门。"),
)
UNREAD_RESTRICTION = Fault(
    "restriction",
    False,
    Phrase(
        "{course} has a restriction that we cannot judge.", "{course} 有我们无法判断的选课限制。"
    ),
    _ASK,
)

TOO_LATE = Fault(
    "standing",
    True,
    Phrase(
        "{course} is for students with under {limit:g} units, and by {term} you have {units:g}.",
        "{course} 只对不足 {limit:g} 学分的学生开放，而到{term}你已有 {units:g} 学分。",
    ),
    Phrase("Move it sooner, or choose another course.", "请提前修读，或改选其他课程。"),
)
TOO_EARLY = Fault(
    "standing",
    True,
    Phrase(
        "{course} needs {limit:g} units first. With full-time terms you have {units:g} by {term}.",
        "{course} 要求先修满 {limit:g} 学分。按每学期全日制计算，到{term}你只有 {units:g} 学分。",
    ),
    Phrase(
        "Move it to {when} or later, or give your whole record.",
        "请移到{when}或更晚，或提供完整的成绩记录。",
    ),
)
MAYBE_TOO_EARLY = Fault(
    "standing",
    False,
    TOO_EARLY.finding,
    Phrase(
        "Take {missing:g} more units before then, or move it to {when}.",
        "请在此之前多修 {missing:g} 学分，或移到{when}。",
    ),
)

LACKS = Fault(
    "prerequisite",
    True,
    Phrase("{course} needs {needed}.", "{course} 需要 {needed}。"),
    Phrase("{fix}", "{fix}"),
)
UNJUDGED = Fault(
    "prerequisite",
    False,
    Phrase(
        "{course} is open only if we are right to suppose this. {assumed}",
        "只有下面的假设成立，才能修读 {course}。{assumed}",
    ),
    _ASK,
)

NOT_LISTED_THEN = Fault(
    "season",
    True,
    Phrase(
        "The catalog lists {course} only in {seasons}.", "课程目录显示 {course} 只在{seasons}开课。"
    ),
    _MOVE_TO_A_SEASON,
    Phrase("Offered: {seasons}.", "开课季节：{seasons}。"),
)
NEVER_RAN_THEN = Fault(
    "season",
    False,
    Phrase(
        "The grade files show {course} only in {seasons}.",
        "成绩文件显示 {course} 只在{seasons}开过。",
    ),
    Phrase("Check the timetable, or move it.", "请查看课表，或移到其他学期。"),
    Phrase(
        "Past terms in the grade files, which are no timetable.", "成绩文件中的往年记录，并非课表。"
    ),
)

OVERLOAD = Fault(
    "load",
    True,
    Phrase(
        "{term} has {units:g} units, and registration allows {limit:g}.",
        "{term}有 {units:g} 学分，而选课上限是 {limit:g} 学分。",
    ),
    Phrase("Move a course to another term.", "请把一门课移到其他学期。"),
    Phrase(
        "The campus's rule: at most {limit:g} units a term.", "校规：每学期最多 {limit:g} 学分。"
    ),
)
