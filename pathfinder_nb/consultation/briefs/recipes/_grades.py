"""How students have done in a course, and in which terms it has run."""

from __future__ import annotations

from ....analysis.transcripts._grades import LETTERS
from ....core._privacy import caveat
from ....core.text._language import Phrase
from .._outcomes import Found, Row
from .._request import BriefRequest
from .._writer import Writer
from . import _ratings

_NO_GRADES = Phrase(
    "Our sources cannot say how students really do, as no grade files are loaded.",
    "没有加载成绩文件，我们的数据来源无法回答真实的成绩分布。",
)
_NO_OFFERINGS = Phrase(
    "Our sources cannot say when {courses} is offered, as no grade files are loaded. Look in "
    "Schedule Builder, or ask the department.",
    "没有加载成绩文件，我们的数据来源无法回答 {courses} 在哪些学期开课。请查看 Schedule Builder，"
    "或询问院系。",
)
FILES_WOULD_ADD = caveat(
    "The registrar's grade files would add official grades, who taught each term, and the seasons "
    "in which a course has run. Set PATHFINDER_GRADES, or give grades= to the consultation.",
    "教务处的成绩文件可以补充官方成绩、每学期的任课教师和以往的开课季节。请设置 PATHFINDER_GRADES，"
    "或在创建咨询时给出 grades=。",
)
_SELF_REPORTED = Phrase(
    "These are only the grades that reviewers of {course} say they got. Reviewers choose "
    "themselves, so this is not the course's distribution.",
    "下表只是 {course} 的评价者自报的成绩。评价者是自愿参与的，所以这不是这门课的成绩分布。",
)


async def grades(writer: Writer, request: BriefRequest) -> None:
    writer.answer(writer.say(_NO_GRADES))
    writer.notices.append(writer.say(FILES_WOULD_ADD))
    for course in request.courses:
        professors = await writer.look_up("course_professors", course=course)
        if isinstance(professors, Found):
            _self_reported(writer, request, professors)
        writer.follow_up(course=course, focus="difficulty")
    if request.professors:
        writer.follow_up(professor=request.professors, names=request.names)


async def offerings(writer: Writer, request: BriefRequest) -> None:
    writer.answer(writer.say(_NO_OFFERINGS, courses=writer.joined(request.courses)))
    writer.notices.append(writer.say(FILES_WOULD_ADD))
    for course in request.courses:
        writer.follow_up(course=course, focus="teachers")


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
