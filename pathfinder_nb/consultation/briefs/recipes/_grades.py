"""How students have done in a course, by the registrar's counts."""

from __future__ import annotations

from ....analysis.transcripts._grades import LETTERS
from ....core._loop import together
from ....core.text._language import Phrase
from ....sources.grades._schemas import NOT_TEACHING
from .._outcomes import Empty, Failed, Found, Outcome, Row, rows_of
from .._request import BriefRequest
from .._writer import Writer, plain
from . import _ratings
from ._official import (
    INSTRUCTOR,
    LAST_TAUGHT,
    NOT_ON_FILE,
    OFFICIAL_GPA,
    has_grade_files,
    official_grades,
    say_what_files_would_add,
    taught_recently,
)
from ._ratings import COURSE, MOST_ROWS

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
_CHART = Phrase("Official grades by instructor", "各任课教师的官方成绩分布")
_NOBODY_NAMED = Phrase("(not named)", "（未注明）")
_COLUMNS = ("gpa", "graded", "share_a", "share_f", "last_term")
_HEADINGS = (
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
            await _of_a_course(writer, course, failing=request.focus == "failing")


async def _of_a_course(writer: Writer, course: str, *, failing: bool) -> None:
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
    rows = sorted(
        rows_of(classes), key=lambda row: (not taught_recently(row, classes), -(row["gpa"] or 0))
    )
    if isinstance(classes, Found):
        lines = [
            [_instructor(writer, row), *map(row.in_table, _COLUMNS)] for row in rows[:MOST_ROWS]
        ]
        writer.paragraph(writer.say(_RECENT_FIRST))
        writer.chart("grade_distribution", _CHART, classes)
        writer.paragraph(writer.table([INSTRUCTOR, *_HEADINGS], lines))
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
            writer.paragraph(writer.table([COURSE, *_HEADINGS], lines))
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

    rows = _ratings.latest_first([*filter(is_wanted, _ratings.rated_rows(professors))])
    if not (rows := rows[: _ratings.MOST_ROWS]):
        return
    given = [letter for letter, column in columns.items() if any(row[column] for row in rows)]
    who = _ratings.professor_of(writer)
    lines = [[who(row), *(row.value(columns[letter]) for letter in given)] for row in rows]
    writer.paragraph(writer.say(_SELF_REPORTED, course=rows[0]["course"]))
    headings = [_ratings.PROFESSOR, *(Phrase(letter, letter) for letter in given)]
    writer.paragraph(writer.table(headings, lines))
    _ratings.doubt_the_sample(writer, professors)


def _self_reported_column(letter: str) -> str:
    return "self_reported_" + letter.lower().replace("+", "_plus").replace("-", "_minus")
