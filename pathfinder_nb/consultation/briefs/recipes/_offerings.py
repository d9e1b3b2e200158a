"""In which terms a course has run, and the chance that it runs in a coming one."""

from __future__ import annotations

from datetime import UTC, datetime

from ....core.text._language import Phrase
from ....core.text._terms import SEASONS, Season, Term, term_of
from ....sources.grades._schemas import NOT_A_SCHEDULE
from .._outcomes import Empty, Found, rows_of
from .._request import BriefRequest
from .._writer import Writer
from ._official import NOT_ON_FILE, has_grade_files, say_what_files_would_add
from ._ratings import MOST_ROWS

_FIRST_MONTHS: dict[Season, int] = {"winter": 1, "spring": 4, "summer": 7, "fall": 10}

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
_NO_SUCH_SEASON = Phrase(
    "The grade files cannot say whether {course} runs in {season} {cite}.",
    "成绩文件无法判断 {course} 是否在{season}开课 {cite}。",
)
_CHART = Phrase("Terms in which it ran", "以往的开课学期")
_HEADINGS = (
    Phrase("Term", "学期"),
    Phrase("Taught by", "任课教师"),
    Phrase("Students", "学生人数"),
)


async def offerings(writer: Writer, request: BriefRequest) -> None:
    if has_grade_files(writer):
        for course in request.courses:
            await _of_a_course(writer, course, request.season)
    else:
        writer.answer(writer.say(_NO_FILES, courses=writer.joined(request.courses)))
        say_what_files_would_add(writer)
    for course in request.courses:
        writer.follow_up(course=course, focus="teachers")


async def _of_a_course(writer: Writer, course: str, season: Season | None) -> None:
    past = await writer.look_up("grades_offerings", course=course)
    if isinstance(past, Empty):
        writer.answer(writer.say(NOT_ON_FILE, courses=course))
    if not isinstance(past, Found):
        return
    if season:
        likely = await writer.look_up("grades_likely", term=str(_next(season)), course=course)
        for row in rows_of(likely):
            phrase = _NO_SUCH_SEASON if row["probability"] is None else _IN_SEASON
            text = writer.say(phrase, row, course=course, season=writer.say(SEASONS[season]))
            writer.answer(text, sure=False)
    ran_in = {term_of(row["term"]).season for row in past.rows}
    seasons = writer.joined(writer.say(words) for each, words in SEASONS.items() if each in ran_in)
    writer.answer(writer.say(_SEASONS, course=course, seasons=seasons, id=past.id))
    latest = past.rows[::-1][:MOST_ROWS]
    lines = [[*map(row.in_table, ("term", "instructors", "students"))] for row in latest]
    writer.paragraph(writer.table(_HEADINGS, lines))
    writer.chart("terms_offered", _CHART, past)
    writer.notice_once(NOT_A_SCHEDULE)


def _next(season: Season) -> Term:
    """The next term of that season that has not begun."""
    today = datetime.now(UTC)
    has_begun = today.month >= _FIRST_MONTHS[season]
    return Term.of(today.year + 1 if has_begun else today.year, season)
