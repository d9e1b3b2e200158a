"""Briefs on a plan, on the review of one, and on what can be taken next."""

from __future__ import annotations

import functools

import pandas as pd

from ..core.codes import parse_code
from ..core.frames import info
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.queries import Call
from ..planning import next_steps
from ..planning.blockers import NoPlanError
from ..planning.planner import make_plan
from ..planning.professors import PlanSources
from ..planning.request import PlanRequest
from ..planning.reviews import NO_FAULT, ToReview, review_frames
from ..requirements.checklists import checklist
from ..requirements.evaluator import Student
from ..requirements.tree import courses_in
from ..sources.coursescope.client import Client
from .catalog_use import catalog_for, with_the_wait
from .comparisons import COURSE, MOST_ROWS, OFFICIAL_GPA
from .course_briefs import PREREQUISITES, TITLE, UNITS
from .major_briefs import NO_VERDICT, NOT_SHOWN, check, look_up_rules, name_of
from .request import BriefRequest
from .writer import THE_REST, Empty, Found, Row, Writer, rows_of, say_which_record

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
_TO_CHECK, _RULE = Phrase("To check", "需要核对"), Phrase("The rule", "依据")
_STATUS = Phrase("For you", "你的情况")

_REVIEW = Phrase("Review of your plan", "对你的计划的检查")
_STANDS_IN_THE_WAY = Phrase(
    "This plan will not work as it is, because of {about} [{id}].",
    "这份计划目前行不通，问题出在 {about} [{id}]。",
)
_NO_AUDIT = caveat(
    "This goes by the catalog, and is no timetable or degree audit. %pathfinder review shows the "
    "plan as a board that you can change.",
    "这只依据课程目录，不是课表，也不是学位审核。"
    "用 %pathfinder review 可以把计划作为看板打开并调整。",
)
_FAULT = Phrase("What stands in the way", "障碍与建议")
_NO_RECORD = Phrase(
    "This takes it that you have passed nothing yet. Say which courses you have taken.",
    "这里假定你还没有修过任何课。请告诉我你修过哪些课。",
)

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
    "Without the whole catalog, only reviewed courses in the same subjects were looked at.",
    "没有完整的课程目录，所以只查看了相同学科中有评价的课程。",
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
    "This goes by the courses' own rules, and not by what is offered or what your degree needs.",
    "这里只依据各门课的规定，没有考虑哪些课会开，也没有考虑你的学位还差什么。",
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
    record, own = writer.record(request), writer.own_major(request)
    courses = [each for each in request.plan if (code := parse_code(each)) and code.subject]
    majors = [each for each in request.plan if each not in courses]
    if courses:
        await _plan_for(writer, writer.joined(courses), PlanRequest.of(courses, record, major=own))
    for rule in await look_up_rules(writer, majors) if majors else []:
        if rule["requirements_known"]:
            is_personal = record is not None or request.gpa is not None
            left = (
                check(writer, rule, record, request.gpa).frame
                if is_personal
                else checklist(rule.cells)
            )
            await _plan_for(writer, name_of(rule), PlanRequest.of(left, record, major=own))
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
    named = [each.key for each in courses_in(asked.checklist.rule)] if asked.checklist else []
    catalog = await catalog_for(writer, [*asked.targets, *named[:1]])
    sources = PlanSources(catalog, writer.sources.client("grades"))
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
    for column, heading in (("assumes", _ASSUMES), ("findings", _TO_CHECK)):
        if lines := [[row["course"], row.value(column)] for row in rows if row[column]]:
            writer.paragraph(writer.table([COURSE, heading], lines))
    writer.notices += info(made.frame).details["warnings"]
    for row in [each for each in rows if each["term"] == rows[0]["term"]][:3]:
        writer.follow_up(course=row["course"], focus="professors")


async def review(writer: Writer, request: BriefRequest) -> None:
    record, own = writer.record(request), writer.own_major(request)
    asked = ToReview.of([request.review], record, own)
    sources = PlanSources(await catalog_for(writer, None), writer.sources.client("grades"))

    async def findings() -> pd.DataFrame:
        return (await review_frames(asked, sources))[0]

    found = await writer.work_out(writer.say(_REVIEW), findings, is_personal=True)
    if not isinstance(found, Found | Empty):
        return
    faults = [row for row in rows_of(found) if row["blocks"]]
    doubts = [row for row in rows_of(found) if not row["blocks"]]
    if isinstance(found, Found) and faults:
        about = writer.joined(dict.fromkeys(row["course"] or row.value("term") for row in faults))
        writer.answer(writer.say(_STANDS_IN_THE_WAY, about=about, id=found.id))
    else:
        writer.answer(writer.say(NO_FAULT), sure=False)
    for heading, rows in ((_FAULT, faults), (_TO_CHECK, doubts)):
        if lines := [[row.value("term"), *map(row.in_table, ("finding", "rule"))] for row in rows]:
            writer.paragraph(writer.table([_TERM, heading, _RULE], lines))
    if record is None:
        writer.paragraph(writer.say(_NO_RECORD))
    say_which_record(writer, request)
    writer.notice_once(_NO_AUDIT)


async def what_next(writer: Writer, request: BriefRequest) -> None:
    record = writer.record(request)
    if not record:
        writer.answer(writer.say(_NEEDS_A_RECORD))
        return
    subjects = list(request.search.subject) if request.search else []
    catalog, title = await catalog_for(writer, None), writer.say(_NEXT_TITLE)
    own = writer.own_major(request)

    async def newly_open() -> pd.DataFrame:
        rows = await next_steps.next_courses(Student.of(record), Call(catalog), subjects, major=own)
        return rows[rows["builds_on"].notna() | rows["why"].notna()]

    title = title if subjects or isinstance(catalog, Client) else with_the_wait(writer, title)
    found = await writer.work_out(title, newly_open, is_personal=True)
    if isinstance(found, Empty):
        writer.answer(writer.say(_NOTHING_BUILDS))
    if isinstance(found, Found):
        met = [row for row in found.rows if row["status"] == "met"]
        courses = writer.joined(row["course"] for row in (met or found.rows)[:8])
        writer.answer(writer.say(_NEXT if met else _NEXT_IF, courses=courses, id=found.id))
        _list(writer, found, with_status=True)
        writer.paragraph(writer.say(_NOT_ADVICE))
        writer.follow_up(focus="graduation")
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer, catalog)


async def unlocks(writer: Writer, request: BriefRequest) -> None:
    record, catalog = writer.record(request), await catalog_for(writer, None)
    for course in request.courses:
        work = functools.partial(next_steps.unlocks, course, Call(catalog), Student.of(record))
        title = writer.say(_UNLOCKS_TITLE, course=course)
        title = title if isinstance(catalog, Client) else with_the_wait(writer, title)
        found = await writer.work_out(title, work, is_personal=bool(record))
        if isinstance(found, Empty):
            writer.answer(writer.say(_UNLOCKS_NOTHING, course=course))
        if isinstance(found, Found):
            some = writer.joined(row["course"] for row in found.rows[:4])
            writer.answer(writer.say(_UNLOCKS, course=course, count=found.count, courses=some))
            _list(writer, found, with_status=bool(record))
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer, catalog)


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


def _say_if_partial(writer: Writer, catalog: object) -> None:
    if isinstance(catalog, Client):
        writer.paragraph(writer.say(_ONLY_SOME))
