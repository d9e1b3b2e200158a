"""Briefs on changing major, on a plan, and on what can be taken next."""

from __future__ import annotations

import functools
from typing import Any

import pandas as pd

from ..core.codes import parse_code
from ..core.columns import as_text
from ..core.frames import info
from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.lookups import lookup_tools
from ..planning import next_steps
from ..planning.blockers import NoPlanError
from ..planning.planner import PlanSources, make_plan
from ..planning.request import PlanRequest
from ..requirements.checklists import checklist
from ..requirements.evaluator import Student
from ..student.record import Record
from .comparisons import COURSE, MOST_ROWS, OFFICIAL_GPA
from .course_briefs import PREREQUISITES, TITLE, UNITS
from .request import BriefRequest, official_title
from .search_briefs import CATALOG_WOULD_ADD
from .writer import THE_REST, Empty, Found, Row, Writer, plain, rows_of, say_which_record

# The brief on changing major: the rule, as a checklist if there is a record. Never a verdict.

_SHORT_RULE = 300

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
_ESTIMATED = Phrase("A GPA here may be slightly off.", "这里的绩点可能略有偏差。")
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
    if rules:
        writer.paragraph(writer.say(NO_VERDICT))


async def look_up_rules(writer: Writer, majors: list[str]) -> list[Row]:
    """One for each degree of each major."""
    rules = await writer.look_up("major_requirements", major=[*map(official_title, majors)])
    if isinstance(rules, Found):
        writer.doubt(_MAY_CHANGE, _ASK, rules)
    return rows_of(rules)


def check(writer: Writer, rule: Row, record: Record | None, gpa: float | None) -> Found:
    title = writer.say(_CHECKLIST, major=name_of(rule))
    frame = checklist(rule.cells, record, gpa=gpa)
    # A saved consultation holds no lists.
    frame["remaining"] = as_text(frame["remaining"].map(", ".join).replace("", None))
    checked = writer.add_evidence(frame, title, origin="derived", self_reported=True)
    if record and record.notes:
        writer.doubt(_ESTIMATED, _GIVE_A_TRANSCRIPT, checked, " ".join(record.notes))
    return checked


def name_of(rule: Row) -> str:
    return plain(f"{rule['major'] or rule['major_code']} {rule['degree'] or ''}")


def _say_rule(writer: Writer, rule: Row) -> None:
    if len(rule["requirements_text"]) <= _SHORT_RULE:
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


# A plan, what can be taken next, and what a course unlocks.

_PLAN = Phrase("Plan: {about}", "选课计划：{about}")
_REACHES = Phrase(
    "A plan for {about} takes {count}, and ends in {term}.",
    "{about} 的计划共有 {count}，在 {term} 完成。",
)
_NOTHING_LEFT = Phrase(
    "Going by what you gave, no course is left to plan for {about}.",
    "根据你提供的情况，{about} 没有需要再安排的课程。",
)
_NO_PLAN = Phrase("No plan for {about} was found.", "没有找到 {about} 的可行计划。")
_FROM_NOTHING = Phrase(
    "This plan starts from nothing. Say which courses you have taken to shorten it.",
    "这份计划假定你还没有修过任何课。告诉我你修过哪些课，计划可以更短。",
)
_CHAIN = Phrase(
    "The longest chain of prerequisites is {chain} [{id}].", "最长的先修链是 {chain} [{id}]。"
)
_A_DRAFT = caveat(
    "This is a draft for an advisor to read, not a timetable or a degree audit. %pathfinder plan "
    "opens it as a board that you can change.",
    "这只是供学业顾问参考的草案，不是课表，也不是学位审核。"
    "用 %pathfinder plan 可以打开并调整这份计划。",
)
_TERM, _WHY = Phrase("Term", "学期"), Phrase("Why", "原因")
_ASSUMES = Phrase("What it takes for granted", "前提假设")
_STATUS = Phrase("For you", "你的情况")

_NEXT_TITLE = Phrase("What you can take next", "接下来可以选的课")
_NEXT = Phrase(
    "Building on what you gave, you can go on to {courses} [{id}].",
    "根据你提供的课程，接下来可以修 {courses} [{id}]。",
)
_NEXT_IF = Phrase(
    "Your courses lead on to {courses}, subject to the conditions below [{id}].",
    "你修的课程可以通向 {courses}，但还有下列条件需要满足或确认 [{id}]。",
)
_ONLY_SOME = caveat(
    "With no catalog file, only reviewed courses in the same subjects were looked at.",
    "没有课程目录文件，所以只查看了相同学科中有评价的课程。",
)
_NOTHING_BUILDS = Phrase(
    "We find no course that your courses newly open.", "没有找到因你所修课程而可以选的新课。"
)
_NEEDS_A_RECORD = Phrase(
    "That depends on what you have taken, which our sources cannot say. Name your courses in the "
    "question, or give your transcript to %pathfinder record, and I can list what they open. Name "
    "a course or a major to aim for, and I can plan the way there.",
    "这取决于你修过哪些课，而我们的数据来源无法回答这一点。在问题里写出你修过的课，或用 "
    "%pathfinder record 提供成绩单，我就能列出接下来可选的课；说出目标课程或专业，"
    "我可以为你做计划。",
)
_NOT_ADVICE = caveat(
    "This goes by prerequisites alone. It does not know your degree's needs, or what is offered.",
    "这里只看先修要求，不知道你的学位要求，也不知道哪些课会开。",
)
_UNLOCKS_TITLE = Phrase("What {course} leads to", "{course} 的后续课程")
_UNLOCKS = Phrase(
    "{course} is named in the prerequisites of {count}, such as {courses}.",
    "先修要求中提到 {course} 的有 {count}，例如 {courses}。",
)
_UNLOCKS_NOTHING = Phrase(
    "We find no course whose prerequisites name {course}.",
    "没有找到先修要求中提到 {course} 的课程。",
)


async def plan(writer: Writer, request: BriefRequest) -> None:
    """One plan for all the courses, and one for each degree of a major."""
    record = writer.record(request)
    courses = [each for each in request.plan if (code := parse_code(each)) and code.subject]
    majors = [official_title(each) for each in request.plan if each not in courses]
    if courses:
        await _plan_for(writer, writer.joined(courses), PlanRequest.of(courses, record))
    for rule in await look_up_rules(writer, majors) if majors else []:
        if rule["requirements_known"]:
            is_personal = record is not None or request.gpa is not None
            left = (
                check(writer, rule, record, request.gpa).frame
                if is_personal
                else checklist(rule.cells)
            )
            await _plan_for(writer, name_of(rule), PlanRequest.of(left, record))
        else:
            writer.answer(writer.say(NOT_SHOWN, rule, major=name_of(rule)))
        writer.follow_up(major=rule["major"] or rule["major_code"])
    if not writer.has_content:
        return
    if majors:
        writer.paragraph(writer.say(NO_VERDICT))
    if record is None:
        writer.paragraph(writer.say(_FROM_NOTHING))
    say_which_record(writer, request)
    writer.notice_once(_A_DRAFT)


async def _plan_for(writer: Writer, about: str, asked: PlanRequest) -> None:
    sources = PlanSources(_catalog(writer), writer.sources.client("grades"))
    title, work = writer.say(_PLAN, about=about), functools.partial(make_plan, asked, sources)
    try:
        made = await writer.work_out(title, work, is_personal=asked.is_personal)
    except NoPlanError as error:
        writer.answer(writer.say(_NO_PLAN, about=about))
        writer.notices.append(str(error))
        return
    if isinstance(made, Empty):
        writer.answer(writer.say(_NOTHING_LEFT, about=about))
    if not isinstance(made, Found):
        return
    rows = made.rows
    writer.answer(writer.say(_REACHES, rows[-1], about=about, count=made.count), sure=False)
    lines = [
        [row.value("term"), row["course"], *map(row.in_table, ("title", "units", "why", "gpa"))]
        for row in rows
    ]
    writer.paragraph(writer.table([_TERM, COURSE, TITLE, UNITS, _WHY, OFFICIAL_GPA], lines))
    if len(chain := [row["course"] for row in rows if row["on_chain"]]) > 1:
        writer.finding(writer.say(_CHAIN, chain=" → ".join(chain), id=made.id))
    if assumed := [[row["course"], row.value("assumes")] for row in rows if row["assumes"]]:
        writer.paragraph(writer.table([COURSE, _ASSUMES], assumed))
    writer.notices += info(made.frame).details["warnings"]
    for row in [each for each in rows if each["term"] == rows[0]["term"]][:3]:
        writer.follow_up(course=row["course"], focus="professors")


async def what_next(writer: Writer, request: BriefRequest) -> None:
    record = writer.record(request)
    if not record:
        writer.answer(writer.say(_NEEDS_A_RECORD))
        return
    subjects = [request.search.subject] if request.search and request.search.subject else []

    async def newly_open() -> pd.DataFrame:
        rows = await next_steps.next_courses(Student.of(record), _catalog(writer), subjects)
        return rows[rows["builds_on"].notna()]

    found = await writer.work_out(writer.say(_NEXT_TITLE), newly_open, is_personal=True)
    if isinstance(found, Empty):
        writer.answer(writer.say(_NOTHING_BUILDS))
    if isinstance(found, Found):
        met = [row for row in found.rows if row["status"] == "met"]
        courses = writer.joined(row["course"] for row in (met or found.rows)[:8])
        writer.answer(writer.say(_NEXT if met else _NEXT_IF, courses=courses, id=found.id))
        _list(writer, found, with_status=True)
        writer.paragraph(writer.say(_NOT_ADVICE))
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer)


async def unlocks(writer: Writer, request: BriefRequest) -> None:
    record = writer.record(request)
    for course in request.courses:
        work = functools.partial(next_steps.unlocks, course, _catalog(writer), Student.of(record))
        title = writer.say(_UNLOCKS_TITLE, course=course)
        found = await writer.work_out(title, work, is_personal=bool(record))
        if isinstance(found, Empty):
            writer.answer(writer.say(_UNLOCKS_NOTHING, course=course))
        if isinstance(found, Found):
            some = writer.joined(row["course"] for row in found.rows[:4])
            writer.answer(writer.say(_UNLOCKS, course=course, count=found.count, courses=some))
            _list(writer, found, with_status=bool(record))
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer)


def _list(writer: Writer, found: Found, *, with_status: bool) -> None:
    def line(row: Row) -> list[str | None]:
        status = row.worded("status") if with_status else None
        return [row["course"], *map(row.in_table, ("title", "units", "prerequisites")), status]

    shown = found.rows[:MOST_ROWS]
    writer.paragraph(writer.table([COURSE, TITLE, UNITS, PREREQUISITES, _STATUS], map(line, shown)))
    if len(found.rows) > len(shown):
        writer.paragraph(writer.say(THE_REST, id=found.id))
    for row in shown[:4]:
        writer.follow_up(course=row["course"])


def _say_if_partial(writer: Writer) -> None:
    if not writer.can("catalog_search"):
        writer.paragraph(writer.say(_ONLY_SOME))
        writer.notice_once(CATALOG_WOULD_ADD)


def _catalog(writer: Writer) -> Any:
    """The file if there is one, and else CourseScope."""
    writer.sources.require(lookup_tools()["catalog"])
    return writer.sources.client("catalog") or writer.sources.client("cs")
