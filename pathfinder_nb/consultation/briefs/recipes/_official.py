"""The registrar's figures, as other briefs show them beside ratings."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....analysis.joining._instructors import beside_ratings
from ....core._loop import together
from ....core._privacy import caveat
from ....core.frames._info import info
from ....core.text._language import Phrase
from ....core.text._terms import term_of
from .._outcomes import Found, Outcome, Row, rows_of
from .._writer import Writer, plain
from ._ratings import DIFFICULTY, LAST_REVIEW, MOST_ROWS, PROFESSOR, RATING, RATINGS, professor_of

_RECENT_YEARS = 2

INSTRUCTOR = Phrase("Instructor", "任课教师")
OFFICIAL_GPA = Phrase("Official GPA", "官方平均绩点")
LAST_TAUGHT = Phrase("Last taught", "最近任教")
NOT_ON_FILE = Phrase(
    "The grade files have no class of {courses}. Very small classes are not in them, so it may "
    "still have run.",
    "成绩文件中没有 {courses} 的班级。人数很少的班级不在其中，所以不能据此断定没有开过课。",
)
WHICH_IS_WHICH = caveat(
    "Ratings and difficulty are reviewers' opinions, and the GPA is the registrar's count. A high "
    "GPA is not good teaching.",
    "评分和难度是评价者的看法，绩点是教务处的统计。绩点高不等于教得好。",
)
_FILES_WOULD_ADD = caveat(
    "The registrar's grade files would add official grades, who taught each term, and the seasons "
    "in which a course has run. Set PATHFINDER_GRADES, or give grades= to the consultation.",
    "教务处的成绩文件可以补充官方成绩、每学期的任课教师和以往的开课季节。请设置 PATHFINDER_GRADES，"
    "或在创建咨询时给出 grades=。",
)
_GRADES = Phrase(
    "The registrar's average GPA in {course} is {gpa}, from {graded_words}, with {share_a_words}.",
    "教务处统计的 {course} 平均绩点为 {gpa}，来自 {graded_words}，{share_a_words}。",
)
_NO_LETTERS = Phrase(
    "The grade files have {course}, but no letter grade in it {cite}.",
    "成绩文件中有 {course}，但没有字母成绩 {cite}。",
)
_TAUGHT_LAST = Phrase(
    "In the grade files, {course} was last taught in {term} by {instructors}.",
    "根据成绩文件，{course} 最近一次开课是在 {term}，由 {instructors} 任教。",
)
_UNLINKED = Phrase(
    "A name with grades and no ratings is one that we could not match for certain to a professor "
    "in CourseScope.",
    "只有成绩、没有评分的教师，是我们无法确定对应 CourseScope 中哪位教授的。",
)


@dataclass(frozen=True)
class Official:
    """What the grade files say of one course's instructors. Nothing, if there are no files."""

    course: str
    classes: Found | None = None
    """A row for each instructor."""
    latest: Row | None = None
    linked: dict[int, Row] = field(default_factory=dict)
    """The rows of `classes` that are surely about a CourseScope professor, by id."""

    def taught_recently(self, rating: Row) -> bool:
        row = self.linked.get(rating["professor_id"])
        return row is not None and taught_recently(row, self.classes)


def has_grade_files(writer: Writer) -> bool:
    return writer.can("grades_distribution")


def say_what_files_would_add(writer: Writer) -> None:
    writer.notice_once(_FILES_WOULD_ADD)


async def look_up_totals(writer: Writer, courses: list[str]) -> list[Row]:
    """A row for each course that the files have."""
    if not has_grade_files(writer):
        say_what_files_would_add(writer)
        return []
    return rows_of(await writer.look_up("grades_distribution", course=courses))


async def say_official_grades(writer: Writer, courses: list[str]) -> None:
    for row in await look_up_totals(writer, courses):
        writer.answer(official_grades(writer, row))


def official_grades(writer: Writer, row: Row) -> str:
    return writer.say(_GRADES if row["graded"] else _NO_LETTERS, row, course=row["course"])


async def look_up_official(writer: Writer, course: str, professors: Found | None) -> Official:
    course = professors.rows[0]["course"] if professors else course
    if not has_grade_files(writer):
        say_what_files_would_add(writer)
        return Official(course)
    classes, offerings = await together(
        [
            writer.look_up("grades_distribution", course=course, by="instructor"),
            writer.look_up("grades_offerings", course=course),
        ]
    )
    if not isinstance(classes, Found):
        return Official(course)
    linked = {}
    if professors:
        by_name = {row["instructor"]: row for row in classes.rows}
        joined = beside_ratings(classes.frame, professors.frame).query("link == 'linked'")
        pairs = joined[["professor_id", "instructor"]].to_numpy()
        linked = {id_: by_name[name] for id_, name in pairs}
    return Official(course, classes, next(reversed(rows_of(offerings)), None), linked)


def taught_recently(row: Row, among: Outcome | None) -> bool:
    """In the year of the newest term on file, or in the two before it."""
    assert isinstance(among, Found)
    newest = term_of(info(among.frame).details["terms"][-1])
    return term_of(row["last_term"]).year >= newest.year - _RECENT_YEARS


def say_who_taught_last(writer: Writer, official: Official) -> None:
    if official.latest and official.latest["instructors"]:
        writer.answer(writer.say(_TAUGHT_LAST, official.latest, course=official.course))


def table_beside_grades(writer: Writer, ratings: list[Row], official: Official) -> None:
    """The rated professors, and then the recent instructors who are not linked to one."""
    rated = ("course_rating", "course_n", "course_difficulty", "course_last_year")

    def graded(row: Row | None) -> list[str | None]:
        return [row.in_table(column) if row else None for column in ("gpa", "last_term")]

    lines = [
        [
            professor_of(writer)(row),
            *map(row.in_table, rated),
            *graded(official.linked.get(row["professor_id"])),
        ]
        for row in ratings[:MOST_ROWS]
    ]
    unlinked = [
        row
        for row in rows_of(official.classes)
        if row["instructor"]
        and row not in official.linked.values()
        and taught_recently(row, official.classes)
    ]
    unlinked.sort(key=lambda row: term_of(row["last_term"]), reverse=True)
    blanks = [None] * len(rated)
    lines += [[plain(row["instructor"]), *blanks, *graded(row)] for row in unlinked[:MOST_ROWS]]
    if lines:
        headings = [PROFESSOR, RATING, RATINGS, DIFFICULTY, LAST_REVIEW, OFFICIAL_GPA, LAST_TAUGHT]
        writer.paragraph(writer.table(headings, lines))
        writer.paragraph(writer.say(WHICH_IS_WHICH))
    if unlinked and ratings:
        writer.method(writer.say(_UNLINKED))
