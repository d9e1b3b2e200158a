"""The brief on changing major: the rule, as a checklist if there is a record. Never a verdict."""

from __future__ import annotations

import pandas as pd

from ..core.columns import as_text
from ..core.language import Phrase
from ..core.privacy import caveat
from ..requirements.checklists import checklist
from ..student.record import Record
from .request import BriefRequest
from .writer import Found, Row, Writer, plain, rows_of, say_which_record

SHORT_RULE = 300

_RULE = Phrase(
    "To change into {major}, the published rule is {requirements_text}.",
    "转入 {major} 的公开规定是 {requirements_text}。",
)
_LONG_RULE = Phrase(
    "Changing into {major} has several conditions, which follow in the department's own words "
    "{cite}.",
    "转入 {major} 有多项条件，以下是院系的原文 {cite}。",
)
NOT_SHOWN = Phrase(
    "The rule for changing into {major} is not displayed, which does not mean that there is none "
    "{cite}.",
    "转入 {major} 的规定没有显示，但这并不表示没有要求 {cite}。",
)
_LEFT = Phrase(
    "Going by what you gave, the shortest route into {major} still takes {courses} [{id}].",
    "根据你提供的情况，转入 {major} 的最短路径还需要修 {courses} [{id}]。",
)
_STANDINGS = {
    "unmet": Phrase(
        "For {major}, what you gave does not meet every condition [{id}].",
        "根据你提供的情况，{major} 的条件尚未全部满足 [{id}]。",
    ),
    "conditional": Phrase(
        "For {major}, it depends on how your courses in progress go [{id}].",
        "能否满足 {major} 的条件，取决于你在修课程的成绩 [{id}]。",
    ),
    "unknown": Phrase(
        "For {major}, we find no condition unmet, but some cannot be judged from what you gave "
        "[{id}].",
        "{major} 的条件中没有发现未满足的，但有些无法根据你提供的情况判断 [{id}]。",
    ),
    "met": Phrase(
        "For {major}, what you gave meets each published condition [{id}].",
        "根据你提供的情况，{major} 公开的各项条件均已满足 [{id}]。",
    ),
}
_ALSO_UNMET = Phrase("Also not met: {clause}.", "另有一项未满足：{clause}。")
_CHECKLIST = Phrase("Checklist: {major}", "条件清单：{major}")
_HEADINGS = (Phrase("The rule says", "规定原文"), Phrase("Status", "状态"), Phrase("Why", "原因"))
_SAY_WHAT_YOU_HAVE = Phrase(
    "Say which courses you have taken, with your grades, to see this as a checklist.",
    "告诉我你修过哪些课、成绩如何，就可以逐条对照。",
)
NO_VERDICT = caveat(
    "Only the department can say whether you are eligible.", "是否符合条件只能由院系判定。"
)
_MAY_CHANGE = caveat(
    "The rules may have changed, and they are not the major's whole curriculum.",
    "这些规定可能已有变化，也不是该专业的完整培养方案。",
)
_ASK = caveat("Confirm them with the major's advisor.", "请向该专业的顾问确认。")
_ESTIMATED = Phrase(
    "The record lacks something that a GPA needs.", "成绩记录缺少计算绩点所需的信息。"
)
_GIVE_A_TRANSCRIPT = Phrase("Paste your whole transcript.", "请粘贴完整的成绩单。")


async def change_of_major(writer: Writer, request: BriefRequest) -> None:
    rules = await look_up_rules(writer, request.major)
    record = writer.record(request)
    is_personal = record is not None or request.gpa is not None
    for rule in rules:
        if not rule["requirements_known"]:
            writer.answer(writer.say(NOT_SHOWN, rule, major=name_of(rule)), sure=False)
        elif is_personal:
            _say_checklist(writer, rule, check(writer, rule, record, request.gpa))
        else:
            _say_rule(writer, rule)
    if known := [rule for rule in rules if rule["requirements_known"]]:
        if is_personal:
            say_which_record(writer, request)
        else:
            writer.paragraph(writer.say(_SAY_WHAT_YOU_HAVE))
        for major in dict.fromkeys(rule["major"] or rule["major_code"] for rule in known):
            writer.follow_up(plan=major)
            writer.follow_up(focus="progress" if is_personal else "requirements", program=major)
    if rules:
        writer.paragraph(writer.say(NO_VERDICT))


async def look_up_rules(writer: Writer, majors: list[str]) -> list[Row]:
    """One for each degree of each major."""
    rules = await writer.look_up("major_requirements", major=majors)
    if isinstance(rules, Found):
        writer.doubt(_MAY_CHANGE, _ASK, rules)
    return rows_of(rules)


def check(writer: Writer, rule: Row, record: Record | None, gpa: float | None) -> Found:
    title = writer.say(_CHECKLIST, major=name_of(rule))
    frame = without_lists(checklist(rule.cells, record, gpa=gpa))
    checked = writer.add_evidence(frame, title, origin="derived", self_reported=True)
    if record and record.notes:
        writer.doubt(_ESTIMATED, _GIVE_A_TRANSCRIPT, checked, " ".join(record.notes))
    return checked


def without_lists(frame: pd.DataFrame) -> pd.DataFrame:
    """A checklist as a consultation can save it."""
    for name in ("remaining", "applied"):
        frame[name] = as_text(frame[name].map(", ".join).replace("", None))
    return frame


def name_of(rule: Row) -> str:
    return plain(f"{rule['major'] or rule['major_code']} {rule['degree'] or ''}")


def _say_rule(writer: Writer, rule: Row) -> None:
    if len(rule["requirements_text"]) <= SHORT_RULE:
        writer.answer(writer.say(_RULE, rule, major=name_of(rule)))
    else:
        writer.answer(writer.say(_LONG_RULE, rule, major=name_of(rule)))
        writer.finding(rule.value("requirements_text"))


def _say_checklist(writer: Writer, rule: Row, checked: Found) -> None:
    rows, about = checked.rows, {"major": name_of(rule), "id": checked.id}
    lists = (row["remaining"].split(", ") for row in rows if row["remaining"])
    if left := list(dict.fromkeys(course for courses in lists for course in courses)):
        writer.answer(writer.say(_LEFT, courses=writer.joined(left), **about))
        for row in rows:
            # Such as a P where a letter is needed, which taking the courses does not put right.
            if row["status"] == "unmet" and not row["remaining"]:
                writer.finding(writer.say(_ALSO_UNMET, row))
        writer.follow_up(course=left[:12])
    else:
        statuses = {row["status"] for row in rows}
        worst = next(status for status in _STANDINGS if status in statuses)
        writer.answer(writer.say(_STANDINGS[worst], **about))
    lines = [[row.value("clause"), row.worded("status"), row.in_table("reason")] for row in rows]
    writer.paragraph(writer.table(_HEADINGS, lines))
    writer.conclude(writer.say(_RULE, rule, major=name_of(rule)))
