"""Briefs on a student's degree: what is left, when it ends, another major, and near minors."""

from __future__ import annotations

from collections.abc import Awaitable, Iterator
from dataclasses import replace

import pandas as pd

from ..core.frames import attach_info, info
from ..core.hints import with_hint
from ..core.language import Phrase
from ..core.names import name_key
from ..planning import switching as comparing
from ..planning.blockers import NoPlanError
from ..planning.degrees import make_progress
from ..planning.planner import make_plan
from ..planning.professors import PlanSources
from ..planning.request import PlanRequest
from ..requirements.checks import worst
from ..requirements.degree.audit import A_DRAFT, Audit
from ..requirements.degree.judged import Judged
from ..requirements.degree.university import UNITS
from ..requirements.evaluator import Student
from ..requirements.programs.names import split_track
from ..sources.catalog.index import level_of
from ..student.record import Record
from .major_briefs import NO_VERDICT, without_lists
from .own_record import GIVE_A_RECORD, say_which_record
from .plan_answers import FULL_LOAD, plan_request, say_plan
from .program_briefs import named_programs, on_programs, own_programs
from .programs import (
    ONLY_A_MINOR,
    catalog_call,
    is_minor,
    is_the_same,
    major_in,
    name_of,
    settled,
    titles_for,
    which_major,
    which_of,
)
from .request import BriefRequest
from .standing_briefs import say_recovery
from .writer import Empty, Found, Outcome, Row, Writer, plain, rows_of

_MOST_COURSES = 12

_Rows = list[tuple[Judged, Row]]

_NO_RECORD = Phrase(
    "This is for a new student with no courses, as I have none of yours.",
    "我还没有你的已修课程，所以这是按还没有修过任何课的新生计算的。",
)
_SEE_AN_ADVISOR = Phrase(
    "Check this against MyDegree, with your advisor.", "与学业顾问一起，对照 MyDegree 核对。"
)

_PROGRESS = Phrase("Progress to the degree", "学业进度")
_UNITS_LEFT = Phrase(
    "In all you need {units_left} more units to graduate{beyond} {cite}.",
    "{beyond}毕业总共还差 {units_left} 学分 {cite}。",
)
_BEYOND = Phrase(", besides those in progress", "除在修课程外，")
_STILL_TAKES = Phrase(
    "One shortest way to finish {program} takes {courses}, plus any prerequisites [{id}].",
    "修完 {program} 的一条最短路径还需要 {courses}，先修课另计 [{id}]。",
)
_AND_MORE = Phrase("{courses} and more", "{courses} 等")
_STANDINGS = {
    "unmet": Phrase(
        "Your record does not yet meet all that {program} requires [{id}].",
        "你的记录尚未满足 {program} 的全部要求 [{id}]。",
    ),
    "unknown": Phrase(
        "We find nothing unmet in {program}, but cannot judge all of it [{id}].",
        "{program} 中没有发现未满足的要求，但有些我们无法判断 [{id}]。",
    ),
    "conditional": Phrase(
        "Your courses in progress would finish {program} [{id}].",
        "在修课程通过后，你就修完了 {program} [{id}]。",
    ),
    "met": Phrase(
        "Your record meets each published requirement of {program} [{id}].",
        "你的记录已满足 {program} 公布的各项要求 [{id}]。",
    ),
}
_ALSO_OPEN = Phrase("Also not met yet: {what} [{id}].", "另外尚未满足：{what} [{id}]。")
_GE = Phrase("general education", "通识教育")
_GE_LEFT = Phrase(
    "In general education you have yet to meet {what} [{id}].",
    "通识教育中尚未满足：{what} [{id}]。",
)
_GE_MET = Phrase("Already met: {what} [{id}].", "已满足：{what} [{id}]。")
_LEVELS = {"lower": Phrase("lower-division", "低年级"), "upper": Phrase("upper-division", "高年级")}
_LEFT_AT_A_LEVEL = Phrase(
    "You still have {level} courses to take. One shortest way to finish {program} has {courses} "
    "[{id}].",
    "还有{level}课程要修。修完 {program} 的一条最短路径包括 {courses} [{id}]。",
)
_NONE_AT_A_LEVEL = Phrase(
    "One shortest way to finish {program} has no {level} course left [{id}].",
    "修完 {program} 的一条最短路径上已没有{level}课程 [{id}]。",
)
_TO_ASK = Phrase(
    "An advisor must judge some requirements, under {sections} [{id}].",
    "有些要求须由顾问判断，见 {sections} [{id}]。",
)

_PLAN = Phrase("Plan to the degree", "毕业计划")
_FINISH = Phrase(
    "You could graduate in {term}, with {programs} {cite}.",
    "修读 {programs}，你预计可在 {term} 毕业 {cite}。",
)
_FINISH_IF = Phrase(
    "This plan for {programs} ends in {term}, but an advisor must settle what it could not plan.",
    "{programs} 的这份计划在 {term} 结束，但其中有排不出的要求，须由顾问解决。",
)
_NOTHING_LEFT = Phrase(
    "Going by your record, no course is left to plan for {programs}.",
    "根据你的记录，{programs} 没有需要再安排的课程。",
)
_NO_PLAN = Phrase("No plan for {programs} was found.", "没有找到 {programs} 的可行计划。")

_PRESENT, _OTHER = Phrase("In your major", "现在的专业"), Phrase("If you switch", "如果转专业")
_WOULD_FINISH = Phrase(
    "In {name} you would graduate in {finish} {cite}.", "修读 {name}，预计 {finish} 毕业 {cite}。"
)
_NO_LATER = Phrase(
    "If you are let in, {name} need not delay you: you could graduate in {finish} either way "
    "{cite}.",
    "若获准转入，转到 {name} 不必推迟毕业：转与不转，预计都可在 {finish} 毕业 {cite}。",
)
_MINOR_LEFT = Phrase(
    "{name} is a minor, in which you have {units_left_words}.",
    "{name} 是辅修，你{units_left_words}。",
)
_ALREADY = Phrase("{name} is your major already.", "{name} 已经是你的专业。")
_NO_PRESENT = Phrase(
    "Tell me your major, as in “I'm an Economics major”, to see it beside this.",
    "告诉我你现在的专业（例如“我是经济学专业的”），就可以并排比较。",
)
_COMPARED = {
    "program": Phrase("Program", "专业"),
    "units_that_count": Phrase("Your units that count", "可计入的学分"),
    "units_left": Phrase("Units left in it", "专业剩余学分"),
    "to_ask": Phrase("Requirements to ask about", "须咨询顾问的要求"),
    "finish": Phrase("Would finish", "预计完成"),
}
_RULE = Phrase(
    "To change into {name}, the published rule is {change_of_major}",
    "转入 {name} 的公开规定是 {change_of_major}",
)
_RULE_TITLE = Phrase("The rule for changing major", "转专业规定")
_RULE_STANDS = Phrase(
    "The rule for changing into {name}: {may_change_words}.",
    "转入 {name} 的规定：{may_change_words}。",
)
_NO_RULE = Phrase(
    "We have no rule for changing into {name}, which does not mean that there is none.",
    "我们没有转入 {name} 的规定，但这并不表示没有要求。",
)
_NEAREST_TRACK = Phrase(
    "Where a program has several tracks, this is the one with the fewest units left.",
    "专业分为多个方向时，这里列出的是剩余学分最少的一个。",
)

_NEAR = Phrase("Minors within reach", "接近完成的辅修")
_NEAREST = Phrase(
    "The minor that you are closest to is {name}, with {courses_left_words}.",
    "你最接近完成的辅修是 {name}，{courses_left_words}。",
)
_NONE_NEAR = Phrase(
    "We find no minor that your courses bring within three courses.",
    "没有找到凭你已修课程只差三门以内的辅修。",
)
_NEEDS_A_RECORD = with_hint(
    Phrase(
        "That depends on the courses that you have taken, and I have none. Paste your "
        "transcript under My courses, and ask again.",
        "这取决于你修过哪些课，而我还没有你的记录。请在“我的课程”中粘贴成绩单，然后再问一次。",
    ),
    Phrase(
        "%pathfinder record takes it too.",
        "也可以用 %pathfinder record 提供。",
    ),
)
_NEAR_MINORS = {
    "program": Phrase("Minor", "辅修"),
    "courses_left": Phrase("Courses left", "剩余课程数"),
    "remaining": Phrase("For example", "例如"),
}


@on_programs
async def progress(writer: Writer, request: BriefRequest) -> None:
    programs = []
    if not request.of_general_education:
        programs = await _programs_to_judge(writer, request, with_own=request.is_second_major)

    async def work() -> pd.DataFrame:
        return without_lists(await _progress_in(writer, request, programs))

    found = await _worked_out(writer, _PROGRESS, work())
    if not isinstance(found, Found):
        return
    audit = Audit.behind(found.frame)
    assert audit
    rows = list(zip(audit.rows, found.rows, strict=True))
    if not programs:
        rows = [(each, row) for each, row in rows if each in audit.general_education]
    elif not audit.majors:  # the rest of the degree is no part of a question on a minor
        rows = [(each, row) for each, row in rows if each.program]
    if programs and request.level:
        writer.answer(writer.sentences(_left_at_a_level(writer, audit, request.level, found.id)))
    else:
        left = _what_is_left(writer, audit, rows, found.id) if programs else []
        writer.answer(writer.sentences(left) or _general_education_left(writer, rows, found.id))
        _say_the_rest(writer, audit, rows, found.id)
        shortfalls = (short for each, _ in rows for short in each.shortfalls)
        say_recovery(writer, audit.judged_student.record, shortfalls)
    _fold_the_notes(writer, found)
    _say_the_basis(writer, request, found)
    writer.follow_up(focus="graduation", **_as_asked(request))
    for each in request.program or ():
        if not is_minor(each) and not any(is_the_same(each, own) for own in writer.programs):
            writer.follow_up(major=name_of(each))
    writer.follow_up(focus="near_minors")


def _what_is_left(writer: Writer, audit: Audit, rows: _Rows, id_: str) -> Iterator[str]:
    """In each program, and then of the degree's units."""
    for program in audit.programs:
        own = [each for each in audit.of_programs if each.program is program]
        about = {"program": plain(program.name), "id": id_}
        if left := list(dict.fromkeys(key for each in own for key in each.remaining)):
            courses = writer.joined(left[:_MOST_COURSES])
            if len(left) > _MOST_COURSES or any(each.left and not each.remaining for each in own):
                courses = writer.say(_AND_MORE, courses=courses)
            yield writer.say(_STILL_TAKES, courses=courses, **about)
        else:
            yield writer.say(
                _STANDINGS[worst([each.status for each in own] or ["unknown"])], **about
            )
    for each, row in rows:
        if each.name == UNITS and each.left:
            beyond = writer.say(_BEYOND) if each.in_progress else ""
            yield writer.say(_UNITS_LEFT, row, beyond=beyond)


def _left_at_a_level(writer: Writer, audit: Audit, level: str, id_: str) -> Iterator[str]:
    for program in audit.programs:
        own = (each for each in audit.of_programs if each.program is program)
        left = dict.fromkeys(key for e in own for key in e.remaining if level_of(key) == level)
        about = {"program": plain(program.name), "level": writer.say(_LEVELS[level]), "id": id_}
        phrase = _LEFT_AT_A_LEVEL if left else _NONE_AT_A_LEVEL
        yield writer.say(phrase, courses=writer.joined(left), **about)


def _general_education_left(writer: Writer, rows: _Rows, id_: str) -> str:
    if unmet := [row.value("clause") for each, row in rows if each.status == "unmet"]:
        return writer.say(_GE_LEFT, what="; ".join(unmet), id=id_)
    standing = _STANDINGS[worst(each.status for each, _ in rows)]
    return writer.say(standing, program=writer.say(_GE), id=id_)


def _say_the_rest(writer: Writer, audit: Audit, rows: _Rows, id_: str) -> None:
    """What no list of courses puts right, and what we cannot judge."""
    unmet = [(each, row) for each, row in rows if each.status == "unmet" and not each.remaining]
    general = [row for each, row in unmet if each in audit.general_education]
    others = [row for each, row in unmet if each.name != UNITS and row not in general]
    open_ = [row.value("clause") for row in others] + [writer.say(_GE)] * bool(general)
    if open_ and audit.programs:
        writer.qualify(writer.say(_ALSO_OPEN, what="; ".join(open_), id=id_))
    met = [row.value("clause") for each, row in rows if each.status == "met"]
    if met and general and not audit.programs:
        writer.paragraph(writer.say(_GE_MET, what="; ".join(met), id=id_))
    if unknown := {e.section: row.value("section") for e, row in rows if e.status == "unknown"}:
        writer.paragraph(writer.say(_TO_ASK, sections="; ".join(unknown.values()), id=id_))


@on_programs
async def graduation(writer: Writer, request: BriefRequest) -> None:
    named = await named_programs(writer, request)
    with_own = request.is_second_major or all(map(is_minor, named))
    programs = await _programs_to_judge(writer, request, with_own=with_own)
    about = plain("; ".join(programs))

    async def work() -> pd.DataFrame:
        left = await _progress_in(writer, request, programs)
        return await make_plan(plan_request(writer, request, left), _plan_sources(writer))

    try:
        found = await _worked_out(writer, _PLAN, work())
    except NoPlanError as error:
        writer.answer(writer.say(_NO_PLAN, programs=about))
        writer.notices.append(str(error))
    else:
        if isinstance(found, Empty):
            writer.answer(writer.say(_NOTHING_LEFT, programs=about))
        elif isinstance(found, Found):
            verdict = _FINISH_IF if info(found.frame).details["obstacles"] else _FINISH
            say_plan(writer, request, found, writer.say(verdict, found.rows[-1], programs=about))
            _fold_the_notes(writer, found)
        else:
            return
        _say_the_basis(writer, request, found)
    writer.follow_up(focus="progress", **_as_asked(request))


@on_programs
async def switching(writer: Writer, request: BriefRequest) -> None:
    call = catalog_call(writer.sources)
    for typed in request.program:
        # The degrees of one major are shown side by side, but different majors are asked about.
        meant = await titles_for(call, typed)
        if len({each.name for each in meant}) > 1:
            raise which_of(meant, typed, is_own=False)
    majors = [each for each in await own_programs(writer, request) if not is_minor(each)]
    present = [await settled(call, each, is_own=True) for each in majors]
    asked = [name for each in request.program for name in await _degrees_of(writer, each)]
    others = [name for name in asked if not any(own.startswith(name) for own in present)]
    if not others:
        writer.answer(writer.say(_ALREADY, name=plain(present[0])))
        writer.follow_up(focus="progress")
        return
    new = await _compared(writer, request, _OTHER, others, with_rules=True)
    if not isinstance(new, Found):
        return
    # Apart, since to ask for the present major's rule would tell CourseScope what that is.
    now = await _compared(writer, request, _PRESENT, present) if present else None
    rows = [*new.rows, *rows_of(now)]
    writer.answer(_verdict_on(writer, new.rows, rows_of(now)), sure=False)
    _table(writer, _COMPARED, rows)
    for row in {row["why"]: row for row in rows if row["why"]}.values():
        sharing = "; ".join(plain(each["program"]) for each in rows if each["why"] == row["why"])
        is_of_all = all(each["why"] == row["why"] for each in rows)
        writer.note(row.value("why") if is_of_all else f"**{sharing}** {row.value('why')}")
    if any(row["program"] not in others for row in new.rows):
        writer.note(writer.say(_NEAREST_TRACK))
    _say_rules(writer, [row for row in new.rows if not is_minor(row["program"])], request)
    if not present:
        writer.paragraph(writer.say(_NO_PRESENT))
    _say_the_basis(writer, request, new)
    for row in new.rows:
        writer.follow_up(focus="graduation", program=row["program"])
        writer.follow_up(focus="progress", program=row["program"])


async def _degrees_of(writer: Writer, typed: str) -> list[str]:
    """With a track only if one is named."""
    call = catalog_call(writer.sources)
    meant = await titles_for(call, typed)
    if is_minor(meant[0].whole) and not is_minor(typed):
        writer.paragraph(writer.say(ONLY_A_MINOR, name=plain(meant[0].name)))
    if split_track(typed)[1]:
        return [await settled(call, typed, is_own=False)]
    return [each.whole for each in meant]


async def _compared(
    writer: Writer,
    request: BriefRequest,
    title: Phrase,
    programs: list[str],
    *,
    with_rules: bool = False,
) -> Outcome:
    cap = request.max_units or FULL_LOAD
    asked = PlanRequest.for_no_goal(_student(writer, request), request.start, cap)
    rules = writer.sources.client("cs") if with_rules else None
    sources = replace(_plan_sources(writer), reviews=rules)
    work = comparing.compare(catalog_call(writer.sources), programs, asked, sources)
    return await _worked_out(writer, title, work)


def _verdict_on(writer: Writer, new: list[Row], now: list[Row]) -> str:
    rows = [*new, *now]
    are_majors = not any(is_minor(row["program"]) for row in rows)
    if now and are_majors and rows[0]["finish"] and len({row["finish"] for row in rows}) == 1:
        names = writer.joined(dict.fromkeys(plain(name_of(row["program"])) for row in new))
        return writer.say(_NO_LATER, rows[0], name=names)
    return writer.sentences(_outlook(writer, row) for row in rows)


def _outlook(writer: Writer, row: Row) -> str:
    name = plain(row["program"])
    if is_minor(row["program"]):
        return writer.say(_MINOR_LEFT, row, name=plain(name_of(row["program"])))
    if row["finish"]:
        return writer.say(_WOULD_FINISH, row, name=name)
    return writer.say(_NOTHING_LEFT if row["terms"] == 0 else _NO_PLAN, programs=name)


def _say_rules(writer: Writer, rows: list[Row], request: BriefRequest) -> None:
    is_judged = writer.record(request) is not None
    # The degrees of one major often share a rule.
    for row in {(name_of(r["program"]), r["change_of_major"]): r for r in rows}.values():
        name = name_of(row["program"])
        if not row["change_of_major"]:
            writer.paragraph(writer.say(_NO_RULE, name=plain(name)))
            continue
        is_shared = len({r["change_of_major"] for r in rows if name_of(r["program"]) == name}) == 1
        called = plain(name if is_shared else row["program"])
        standing = writer.say(_RULE_STANDS, row, name=called)
        rule = writer.say(_RULE, row, name=called)
        writer.qualify(standing if is_judged else "")
        with writer.folded(_RULE_TITLE):
            writer.paragraph(rule)
            writer.paragraph(row.in_table("to_change") or "" if is_judged else "")
        writer.follow_up(major=name)
    if any(row["change_of_major"] for row in rows):
        writer.qualify(writer.say(NO_VERDICT))


@on_programs
async def near_minors(writer: Writer, request: BriefRequest) -> None:
    if not writer.record(request):
        writer.answer(writer.say(_NEEDS_A_RECORD))
        writer.follow_up(focus="programs", of_minors=True)
        return
    work = comparing.near_minors(catalog_call(writer.sources), _student(writer, request))
    found = await _worked_out(writer, _NEAR, work)
    if isinstance(found, Empty):
        writer.answer(writer.say(_NONE_NEAR))
        writer.notices += filter(None, [found.reason])
    elif isinstance(found, Found):
        writer.notices += info(found.frame).notes
        # Nobody minors in the subject of their major.
        own = name_key(writer.own_major(request) or "")
        rows = [row for row in found.rows if name_key(name_of(row["program"])) != own]
        _say_minors(writer, rows)
    else:
        return
    _say_the_basis(writer, request, found)


def _say_minors(writer: Writer, rows: list[Row]) -> None:
    if not rows:
        writer.answer(writer.say(_NONE_NEAR))
        return
    writer.answer(writer.say(_NEAREST, rows[0], name=plain(name_of(rows[0]["program"]))))
    _table(writer, _NEAR_MINORS, rows)
    for row in rows[:3]:
        writer.follow_up(focus="progress", program=row["program"])


# What these briefs share.


async def _programs_to_judge(writer: Writer, request: BriefRequest, *, with_own: bool) -> list[str]:
    """Those that are asked about, or else the student's own; `with_own`, both."""
    call, named = catalog_call(writer.sources), await named_programs(writer, request)
    if named and not with_own:
        return named
    own = await own_programs(writer, request)
    if major_in(own) is None:
        raise await which_major(call)
    others = (each for each in own if not any(is_the_same(each, name) for name in named))
    return [*[await settled(call, each, is_own=True) for each in others], *named]


def _as_asked(request: BriefRequest) -> dict[str, object]:
    return request.model_dump(include={"program", "is_second_major"}, exclude_defaults=True)


def _student(writer: Writer, request: BriefRequest) -> Student:
    return Student(Record(writer.record(request)), request.gpa)


def _plan_sources(writer: Writer) -> PlanSources:
    return PlanSources(writer.sources.client("catalog"), writer.sources.client("grades"))


async def _progress_in(writer: Writer, request: BriefRequest, programs: list[str]) -> pd.DataFrame:
    return await make_progress(catalog_call(writer.sources), _student(writer, request), programs)


async def _worked_out(writer: Writer, title: Phrase, work: Awaitable[pd.DataFrame]) -> Outcome:
    """Without the note that it is a draft, which the answer says."""

    async def result() -> pd.DataFrame:
        frame = await work
        notes = tuple(note for note in info(frame).notes if note not in A_DRAFT)
        return attach_info(frame, replace(info(frame), notes=notes))

    return await writer.work_out(writer.say(title), result, is_personal=True)


def _table(writer: Writer, headings: dict[str, Phrase], rows: list[Row]) -> None:
    """Where there is nothing to ask about, that column is left out."""
    names = [name for name in headings if name != "to_ask" or any(row[name] for row in rows)]
    lines = ([*map(row.in_table, names)] for row in rows)
    writer.short_table([headings[name] for name in names], lines)


def _fold_the_notes(writer: Writer, found: Found) -> None:
    """Its page has them too, but not every reader sees that."""
    about = info(found.frame)
    for note in (each for each in about.notes if each not in about.details["warnings"]):
        writer.note(plain(note))


def _say_the_basis(writer: Writer, request: BriefRequest, found: Outcome) -> None:
    if writer.record(request) is None:
        writer.qualify(writer.say(_NO_RECORD))
        writer.next_step(writer.say(GIVE_A_RECORD))
    writer.next_step(writer.say(_SEE_AN_ADVISOR))
    say_which_record(writer, request)
    if isinstance(found, Found):
        writer.notices += info(found.frame).details.get("warnings", ())
