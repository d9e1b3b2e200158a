"""Briefs from the registrar's files: how students have done, and when a course runs."""

from __future__ import annotations

from ..core.grades import LETTERS
from ..core.language import Phrase
from ..core.loop import together
from ..core.terms import SEASONS, Season, coming_term, term_of
from ..sources.grades.columns import NOT_A_SCHEDULE, NOT_TEACHING
from ..stats.professors import recent_instructors
from . import comparisons
from .comparisons import (
    COURSE,
    INSTRUCTOR,
    LAST_TAUGHT,
    MOST_ROWS,
    NOT_ON_FILE,
    OFFICIAL_GPA,
    has_grade_files,
    official_grades,
    say_what_files_would_add,
)
from .request import BriefRequest
from .writer import Empty, Failed, Found, Outcome, Row, Writer, plain, rows_of

# How students have done in a course, by the registrar's counts.

_NO_GRADES = Phrase(
    "Our sources cannot say how students really do, as no grade files are loaded.",
    "没有加载成绩文件，我们的数据来源无法回答真实的成绩分布。",
)
_FAILING = Phrase(
    "In {course}, {share_f} failed and {share_d} got Ds, of the registrar's {graded_words}.",
    "教务处统计 {course} 共有 {graded_words}，其中 {share_f} 不及格，{share_d} 为 D 档。",
)
_THEIR_GRADES = Phrase(
    "In {course}, the classes of {who} have an official average GPA of {gpa}, from {graded_words}.",
    "{who} 所教的 {course} 官方平均绩点为 {gpa}，来自 {graded_words}。",
)
_NOT_LINKED = Phrase(
    "The grade files have no class that we can be sure was taught by {who}.",
    "成绩文件中没有可以确定由 {who} 任教的班级。",
)
_RECENT_FIRST = Phrase(
    "By instructor, with recent ones first and then the highest GPA:",
    "按任课教师列出，近年任教的在前，其次按绩点从高到低：",
)
_GRADES_CHART = Phrase("Official grades by instructor", "各任课教师的官方成绩分布")
_NOBODY_NAMED = Phrase("(not named)", "（未注明）")
_COLUMNS = ("gpa", "graded", "share_a", "share_f", "last_term")
_GRADES_HEADINGS = (
    OFFICIAL_GPA,
    Phrase("Letter grades", "字母成绩人数"),
    Phrase("Share of As", "A 档比例"),
    Phrase("Share of Fs", "F 档比例"),
    LAST_TAUGHT,
)
_SELF_REPORTED = Phrase(
    "These are only the grades that reviewers of {course} say they got. Reviewers choose "
    "themselves, so this is not the course's distribution.",
    "下表只是 {course} 的评价者自报的成绩。评价者是自愿参与的，所以这不是这门课的成绩分布。",
)


async def grades(writer: Writer, request: BriefRequest) -> None:
    if not has_grade_files(writer):
        await _without_files(writer, request)
    elif request.professors:
        await _of_professors(writer, request)
    else:
        for course in request.courses:
            await _grades_of_a_course(writer, course, failing=request.focus == "failing")


async def _grades_of_a_course(writer: Writer, course: str, *, failing: bool) -> None:
    whole, classes = await together(
        writer.look_up("grades_distribution", course=course, by=by)
        for by in ("course", "instructor")
    )
    if isinstance(whole, Empty):
        writer.answer(writer.say(NOT_ON_FILE, courses=course))
    for row in rows_of(whole):
        if failing and row["graded"]:
            writer.answer(writer.say(_FAILING, row, course=row["course"]))
        writer.answer(official_grades(writer, row))
    recent = recent_instructors(classes.frame) if isinstance(classes, Found) else set()
    rows = sorted(
        rows_of(classes), key=lambda row: (row["instructor"] not in recent, -(row["gpa"] or 0))
    )
    if isinstance(classes, Found):
        lines = [
            [_instructor(writer, row), *map(row.in_table, _COLUMNS)] for row in rows[:MOST_ROWS]
        ]
        writer.paragraph(writer.say(_RECENT_FIRST))
        writer.chart("grade_distribution", _GRADES_CHART, classes)
        writer.paragraph(writer.table([INSTRUCTOR, *_GRADES_HEADINGS], lines))
        writer.paragraph(writer.say(NOT_TEACHING))
    writer.follow_up(course=course, focus="professors")
    writer.follow_up(course=course, focus="offerings")


async def _of_professors(writer: Writer, request: BriefRequest) -> None:
    """A name is taken for the same person only in a course that both sources give them."""
    profiles, reviewed = await together(
        writer.look_up(method, professor=request.professors)
        for method in ("professor", "professor_courses")
    )
    if isinstance(reviewed, Failed):
        return
    for profile in rows_of(profiles):
        own = (r for r in rows_of(reviewed) if r["professor_id"] == profile["professor_id"])
        courses = [row["course"] for row in own if row["in_catalog"]]
        courses = [each for each in courses if each in (request.courses or courses)]
        found: Outcome = Empty()
        if courses:
            found = await writer.look_up(
                "grades_distribution", course=courses, instructor=profile["professor"], by="course"
            )
        rows, who = sorted(rows_of(found), key=lambda r: -r["graded"]), plain(profile["professor"])
        for row in [each for each in rows if each["graded"]][:1]:
            writer.answer(writer.say(_THEIR_GRADES, row, who=who, course=row["course"]))
        if rows:
            lines = [[row["course"], *map(row.in_table, _COLUMNS)] for row in rows[:MOST_ROWS]]
            writer.paragraph(writer.table([COURSE, *_GRADES_HEADINGS], lines))
            writer.paragraph(writer.say(NOT_TEACHING))
        elif isinstance(found, Empty):
            writer.answer(writer.say(_NOT_LINKED, who=who))
        for course in (request.courses or courses)[:3]:
            writer.follow_up(course=course, focus="grades")


def _instructor(writer: Writer, row: Row) -> str:
    return plain(row["instructor"]) if row["instructor"] else writer.say(_NOBODY_NAMED)


async def _without_files(writer: Writer, request: BriefRequest) -> None:
    writer.answer(writer.say(_NO_GRADES))
    say_what_files_would_add(writer)
    for course in request.courses:
        professors = await writer.look_up("course_professors", course=course)
        if isinstance(professors, Found):
            _self_reported(writer, request, professors)
        writer.follow_up(course=course, focus="difficulty")
    if request.professors:
        writer.follow_up(professor=request.professors, names=request.names)


def _self_reported(writer: Writer, request: BriefRequest, professors: Found) -> None:
    columns = {letter: _self_reported_column(letter) for letter in LETTERS}

    def is_wanted(row: Row) -> bool:
        is_asked_about = not request.professors or row["professor_id"] in request.professors
        return is_asked_about and any(row[column] for column in columns.values())

    rows = comparisons.latest_first([*filter(is_wanted, comparisons.rated_rows(professors))])
    if not (rows := rows[: comparisons.MOST_ROWS]):
        return
    given = [letter for letter, column in columns.items() if any(row[column] for row in rows)]
    who = comparisons.professor_of(writer)
    lines = [[who(row), *(row.value(columns[letter]) for letter in given)] for row in rows]
    writer.paragraph(writer.say(_SELF_REPORTED, course=rows[0]["course"]))
    headings = [comparisons.PROFESSOR, *(Phrase(letter, letter) for letter in given)]
    writer.paragraph(writer.table(headings, lines))
    comparisons.doubt_the_sample(writer, professors)


def _self_reported_column(letter: str) -> str:
    return "self_reported_" + letter.lower().replace("+", "_plus").replace("-", "_minus")


# In which terms a course has run, and the chance that it runs in a coming one.


_NO_FILES = Phrase(
    "Our sources cannot say when {courses} is offered, as no grade files are loaded. Look in "
    "Schedule Builder, or ask the department.",
    "没有加载成绩文件，我们的数据来源无法回答 {courses} 在哪些学期开课。请查看 Schedule Builder，"
    "或询问院系。",
)
_SEASONS = Phrase(
    "In the terms on file, {course} has run in {seasons} [{id}].",
    "在有记录的学期中，{course} 曾在{seasons}开课 [{id}]。",
)
_IN_SEASON = Phrase(
    "For {term}, {course} has {probability_words}: it ran in that season in {ran} of "
    "{years_words} {cite}.",
    "{course} 在 {term} {probability_words}：这个季节{years_words}，其中 {ran} 年开过课 {cite}。",
)
_DISCONTINUED = Phrase("No: {course} is discontinued {cite}.", "不会开课：{course} 已停开 {cite}。")
_NO_SUCH_SEASON = Phrase(
    "The grade files cannot say whether {course} runs in {season} {cite}.",
    "成绩文件无法判断 {course} 是否在{season}开课 {cite}。",
)
_TERMS_CHART = Phrase("Terms in which it ran", "以往的开课学期")
_TERMS_HEADINGS = (
    Phrase("Term", "学期"),
    Phrase("Taught by", "任课教师"),
    Phrase("Students", "学生人数"),
)


async def offerings(writer: Writer, request: BriefRequest) -> None:
    if has_grade_files(writer):
        for course in request.courses:
            await _terms_of_a_course(writer, course, request.season)
    else:
        writer.answer(writer.say(_NO_FILES, courses=writer.joined(request.courses)))
        say_what_files_would_add(writer)
    for course in request.courses:
        writer.follow_up(course=course, focus="teachers")


async def _terms_of_a_course(writer: Writer, course: str, season: Season | None) -> None:
    past = await writer.look_up("grades_offerings", course=course)
    if isinstance(past, Empty):
        writer.answer(writer.say(NOT_ON_FILE, courses=course))
    if not isinstance(past, Found):
        return
    if season:
        likely = await writer.look_up("grades_likely", term=str(coming_term(season)), course=course)
        for row in rows_of(likely):
            phrase = _NO_SUCH_SEASON if row["probability"] is None else _IN_SEASON
            phrase = _DISCONTINUED if row["discontinued"] else phrase
            text = writer.say(phrase, row, course=course, season=writer.say(SEASONS[season]))
            writer.answer(text, sure=False)
    ran_in = {term_of(row["term"]).season for row in past.rows}
    seasons = writer.joined(writer.say(words) for each, words in SEASONS.items() if each in ran_in)
    writer.answer(writer.say(_SEASONS, course=course, seasons=seasons, id=past.id))
    latest = past.rows[::-1][:MOST_ROWS]
    lines = [[*map(row.in_table, ("term", "instructors", "students"))] for row in latest]
    writer.paragraph(writer.table(_TERMS_HEADINGS, lines))
    writer.chart("terms_offered", _TERMS_CHART, past)
    writer.notice_once(NOT_A_SCHEDULE)
