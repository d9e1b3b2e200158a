"""Briefs on a plan, on the review of one, and on what can be taken next."""

from __future__ import annotations

import contextlib
import functools

import pandas as pd

from ..core.codes import parse_code
from ..core.errors import PathfinderError
from ..core.frames import info
from ..core.hints import with_hint
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.queries import Call
from ..planning import next_steps
from ..planning.blockers import NoPlanError
from ..planning.degrees import make_progress
from ..planning.planner import make_plan
from ..planning.professors import PlanSources
from ..planning.reviews import NO_FAULT, ToReview, review_frames
from ..requirements.checklists import checklist
from ..requirements.evaluator import Student
from ..requirements.tree import courses_in
from ..sources.coursescope.client import Client
from .catalog_use import catalog_for, with_the_wait
from .comparisons import COURSE
from .course_briefs import TITLE, UNITS
from .major_briefs import NO_VERDICT, NOT_SHOWN, check, look_up_rules, name_of
from .own_record import GIVE_A_RECORD, say_which_record
from .plan_answers import SHOW_AN_ADVISOR, plan_request, say_plan
from .program_briefs import own_programs
from .programs import Unsettled, catalog_call, settled
from .request import BriefRequest
from .writer import MOST_IN_SIGHT, Empty, Found, Row, Writer, rows_of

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
_CHANGING = Phrase("changing into {major}", "转入 {major}")
_FROM_NOTHING = Phrase(
    "This plan starts from nothing, as I have none of your courses.",
    "我还没有你的已修课程，所以这份计划从零开始。",
)
_A_DRAFT = caveat(
    *with_hint(
        Phrase(
            "This is a draft for an advisor to read, not a timetable or a degree audit.",
            "这只是供学业顾问参考的草案，不是课表，也不是学位审核。",
        ),
        Phrase(
            "%pathfinder plan opens it as a board that you can change.",
            "用 %pathfinder plan 可以打开并调整这份计划。",
        ),
    )
)
_TERM, _WHY = Phrase("Term", "学期"), Phrase("Why", "原因")
_TO_CHECK, _RULE = Phrase("To check", "需要核对"), Phrase("The rule", "依据")
_STATUS = Phrase("For you", "你的情况")

_REVIEW = Phrase("Review of your plan", "对你的计划的检查")
_STANDS_IN_THE_WAY = Phrase(
    "This plan will not work as it is, because of {about} [{id}].",
    "这份计划目前行不通，问题出在 {about} [{id}]。",
)
_NO_AUDIT = caveat(
    *with_hint(
        Phrase(
            "This goes by the catalog, and is no timetable or degree audit.",
            "这只依据课程目录，不是课表，也不是学位审核。",
        ),
        Phrase(
            "%pathfinder review shows the plan as a board that you can change.",
            "用 %pathfinder review 可以把计划作为看板打开并调整。",
        ),
    )
)
_PUT_RIGHT = Phrase("Put these faults right, and ask again.", "修改这些问题后再检查一次。")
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
    "That depends on what you have taken, and I have none of your courses yet. Name them in the "
    "question or under My courses, or name a course or a major to aim for.",
    "这取决于你修过哪些课，而我还没有你的记录。请在问题里或“我的课程”中写出已修课程，"
    "或说出目标课程或专业。",
)
_NOT_ADVICE = caveat(
    "This goes by the courses' own rules, and not by what is offered. Those that your major still "
    "needs come first, if its degree and track are known.",
    "这里只依据各门课的规定，没有考虑哪些课会开。如果已知你的学位和方向，专业尚缺的课排在最前。",
)
_SEE_WHICH_RUN = Phrase(
    "See in Schedule Builder which of these run next term.",
    "在 Schedule Builder 中查看其中哪些下学期开课。",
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
    majors = [each for each in request.plan if each not in courses]
    if courses:
        await _plan_for(writer, request, writer.joined(courses), courses)
    for rule in await look_up_rules(writer, majors) if majors else []:
        if rule["requirements_known"]:
            is_personal = record is not None or request.gpa is not None
            left = (
                check(writer, rule, record, request.gpa).frame
                if is_personal
                else checklist(rule.cells)
            )
            await _plan_for(writer, request, writer.say(_CHANGING, major=name_of(rule)), left)
        else:
            writer.answer(writer.say(NOT_SHOWN, rule, major=name_of(rule)))
        writer.follow_up(major=rule["major"] or rule["major_code"])
    if not writer.has_content:
        return
    if majors:
        writer.qualify(writer.say(NO_VERDICT))
    if record is None:
        writer.qualify(writer.say(_FROM_NOTHING))
        writer.next_step(writer.say(GIVE_A_RECORD))
    say_which_record(writer, request)
    writer.note(writer.say(_A_DRAFT))


async def _plan_for(writer: Writer, request: BriefRequest, about: str, goal: object) -> None:
    asked = plan_request(writer, request, goal)
    named = [each.key for each in courses_in(asked.checklist.rule)] if asked.checklist else []
    catalog = await catalog_for(writer, [*asked.targets, *named[:1]])
    sources = PlanSources(catalog, writer.sources.client("grades"))
    title, work = writer.say(_PLAN, about=about), functools.partial(make_plan, asked, sources)
    try:
        made = await writer.work_out(
            title, work, is_personal=asked.is_personal or request.is_personal
        )
    except NoPlanError as error:
        writer.answer(writer.say(_NO_PLAN, about=about))
        writer.notices.append(str(error))
        return
    if isinstance(made, Empty):
        writer.answer(writer.say(_NOTHING_LEFT, about=about))
    if isinstance(made, Found):
        verdict = writer.say(_REACHES, made.rows[-1], about=about, count=made.count)
        say_plan(writer, request, made, verdict)
        writer.notices += info(made.frame).details["warnings"]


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
        writer.qualify(writer.say(_NO_RECORD))
    say_which_record(writer, request)
    writer.note(writer.say(_NO_AUDIT))
    writer.next_step(writer.say(_PUT_RIGHT if faults else SHOW_AN_ADVISOR))


async def what_next(writer: Writer, request: BriefRequest) -> None:
    record = writer.record(request)
    if not record:
        writer.answer(writer.say(_NEEDS_A_RECORD))
        writer.next_step(writer.say(GIVE_A_RECORD))
        return
    subjects = [
        *(request.search.subject if request.search else ()),
        *filter(None, [request.subject]),
    ]
    catalog, title = await catalog_for(writer, None), writer.say(_NEXT_TITLE)
    own = writer.own_major(request)

    async def newly_open() -> pd.DataFrame:
        student, goal = Student.of(record), await _left_of_own_programs(writer, request)
        rows = await next_steps.next_courses(student, Call(catalog), subjects, major=own, goal=goal)
        rows = rows[~rows["course"].isin(request.without or ())]
        return rows[rows["builds_on"].notna() | rows["why"].notna()]

    title = title if subjects or isinstance(catalog, Client) else with_the_wait(writer, title)
    found = await writer.work_out(title, newly_open, is_personal=True)
    if isinstance(found, Empty):
        writer.answer(writer.say(_NOTHING_BUILDS))
    if isinstance(found, Found):
        first = found.rows[:MOST_IN_SIGHT]
        met = [row for row in first if row["status"] == "met"]
        courses = writer.joined(row["course"] for row in met or first)
        writer.answer(writer.say(_NEXT if met else _NEXT_IF, courses=courses, id=found.id))
        _list(writer, found, with_status=True)
        writer.note(writer.say(_NOT_ADVICE))
        writer.next_step(writer.say(_SEE_WHICH_RUN))
        writer.follow_up(focus="graduation")
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer, catalog)


async def _left_of_own_programs(writer: Writer, request: BriefRequest) -> list[str]:
    """Nothing, if that would take a question or the catalog cannot say."""
    with contextlib.suppress(Unsettled, PathfinderError):
        call = catalog_call(writer.sources)
        own = [await settled(call, e, is_own=True) for e in await own_programs(writer, request)]
        if own:
            progress = await make_progress(call, Student.of(writer.record(request)), own)
            return [course for courses in progress["remaining"] for course in courses]
    return []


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
            writer.next_step(writer.say(_SEE_WHICH_RUN))
    if writer.has_content:
        say_which_record(writer, request)
        _say_if_partial(writer, catalog)


def _list(writer: Writer, found: Found, *, with_status: bool) -> None:
    def line(row: Row) -> list[str | None]:
        status = row.worded("status") if with_status else None
        return [row["course"], *map(row.in_table, ("title", "units", "why")), status]

    writer.short_table([COURSE, TITLE, UNITS, _WHY, _STATUS], map(line, found.rows))
    for row in found.rows[:4]:
        writer.follow_up(course=row["course"])


def _say_if_partial(writer: Writer, catalog: object) -> None:
    if isinstance(catalog, Client):
        writer.qualify(writer.say(_ONLY_SOME))
