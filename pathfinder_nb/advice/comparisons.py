"""The parts of a brief that set ratings beside official grades, and say how far to trust them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..core.language import Phrase
from ..core.loop import together
from ..core.messages import listed
from ..core.privacy import caveat
from ..core.terms import term_of
from ..stats.joins import beside_ratings
from ..stats.professors import RECENT_YEARS, recent_instructors
from .writer import THE_REST, Found, Row, Writer, plain, rows_of

# The part of a brief that compares ratings, and says how far to trust them.

MOST_ROWS = 12
ANECDOTE_BELOW = 5

RATING = Phrase("Rating, out of 5", "评分（满分 5 分）")
RATINGS = Phrase("Ratings", "评分条数")
DIFFICULTY = Phrase("Difficulty, out of 5", "难度（满分 5 分）")
LAST_REVIEW = Phrase("Last review", "最近评价")
PROFESSOR = Phrase("Professor", "教授")
COURSE = Phrase("Course", "课程")
TOO_FEW = caveat("That is too few ratings to rely on.", "评分条数太少，不足为凭。")

_RATED = Phrase(
    "{course_rating} out of 5, from {course_n_words}",
    "{course_rating} 分（满分 5 分），来自 {course_n_words}",
)
_TOO_CLOSE = Phrase(
    "The ratings are too close or too few to tell {who} apart from {others} [{id}].",
    "评分过于接近或条数太少，无法区分 {who} 与 {others} [{id}]。",
)
_CLEAR = Phrase(
    "Rated clearly lower than {who}: {others} [{id}].", "评分明显低于 {who} 的有：{others} [{id}]。"
)
_POOLING = caveat(
    "A few ratings can be high or low by luck, so the order goes by an adjusted rating, which is "
    "drawn towards the usual one the fewer ratings there are. The likely range does "
    "not allow for who chooses to write a review.",
    "评分条数少时，高低可能只是偶然，所以排序依据的是调整后的评分：条数越少，越向一般水平靠拢。"
    "可能范围无法排除评价者自愿参与带来的偏差。",
)
_ADJUSTED = Phrase("Adjusted rating", "调整后的评分")
_RANGE = Phrase("Likely range (95% interval)", "可能范围（95% 区间）")
_CHART = Phrase("Adjusted ratings and their likely ranges", "调整后的评分及其可能范围")
_OLD = caveat("Some reviews are years old.", "部分评价已是多年前的。")
WHO_TEACHES = caveat(
    "See who teaches now in Schedule Builder.", "请在 Schedule Builder 中查看目前由谁授课。"
)
_INFERRED = caveat(
    "Some reviews were linked to the course by inference.", "部分评价与课程的对应关系是推断的。"
)
_READ_LINKS = caveat(
    "Read those reviews, and see which course each student named.",
    "请阅读这些评价，看看学生自己写的是哪门课。",
)
_SELF_SELECTED = caveat(
    "Reviewers choose themselves, and ratings carry known biases.",
    "评价者是自愿参与的，且学生评分存在已知的偏差。",
)
_READ_COMMENTS = caveat(
    "Read the comments, and ask students who took the course.", "请阅读评论原文，并询问修过的同学。"
)


@dataclass(frozen=True)
class Ranking:
    estimates: Found
    rows: list[Row]
    """The ratings as the source gave them, in the order of the estimates."""

    @property
    def is_sure(self) -> bool:
        return bool(self.rows[0]["course_n"] >= ANECDOTE_BELOW)


def rated_rows(summaries: Found) -> list[Row]:
    """One for each professor and course that has a rating."""
    overall = (row for row in summaries.rows if row.get("period") in (None, "overall"))
    return [row for row in overall if row["course_n"] and row["course_rating"] is not None]


def is_recent(row: Row, column: str = "course_last_year") -> bool:
    """Whether the year in that column is, counted from the date of the data."""
    as_of = row["prov_as_of"] or row["prov_requested_at"]
    return bool((row.get(column) or 0) >= as_of.year - RECENT_YEARS)


def latest_first(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not is_recent(row), -row["course_n"]))


def rated(writer: Writer, row: Row) -> str:
    return writer.say(_RATED, row)


def rank(writer: Writer, summaries: Found, rows: Sequence[Row]) -> Ranking:
    """`rows` are some or all of the rated rows of `summaries`."""
    among = sorted({row["professor_id"] for row in rows})
    only = {"among": among} if len(rows) < len(rated_rows(summaries)) else {}
    estimates = writer.analyse("compare" if len(rows) > 1 else "estimate", summaries, **only)
    by_pair = {(row["professor_id"], row["course"]): row for row in rows}
    return Ranking(estimates, [by_pair[e["professor_id"], e["course"]] for e in estimates.rows])


def explain(writer: Writer, estimates: Found, who: Callable[[Row], str], heading: Phrase) -> None:
    """Whether the first is really ahead, with the method and the intervals a click deeper."""
    best, *others = estimates.rows
    lower = [row for row in others if row["verdict"] == "clearly lower"]
    close = [row for row in others if row not in lower]
    for phrase, rows in [(_TOO_CLOSE, close), (_CLEAR, lower)]:
        if rows:
            names = [who(row) for row in rows[:MOST_ROWS]]
            if len(rows) > MOST_ROWS:
                names.append("…")
            others_named = writer.joined(names)
            writer.finding(writer.say(phrase, who=who(best), others=others_named, id=estimates.id))
    lines = [
        [who(row), row.value("estimate"), f"{row.value('low')} – {row.value('high')}"]
        for row in estimates.rows[:MOST_ROWS]
    ]
    writer.note(writer.say(_POOLING))
    writer.note(writer.table([heading, _ADJUSTED, _RANGE], lines))
    if others:
        writer.chart("comparison", _CHART, estimates)


def ratings_table(
    writer: Writer, rows: Sequence[Row], who: Callable[[Row], str], heading: Phrase
) -> None:
    columns = ("course_rating", "course_n", "course_difficulty", "course_last_year")
    lines = [[who(row), *map(row.in_table, columns)] for row in rows[:MOST_ROWS]]
    writer.paragraph(writer.table([heading, RATING, RATINGS, DIFFICULTY, LAST_REVIEW], lines))
    if len(rows) > MOST_ROWS:
        writer.paragraph(writer.say(THE_REST, id=rows[0].citation.partition(".")[0]))


def professor_of(writer: Writer) -> Callable[[Row], str]:
    return lambda row: plain(writer.name(row))


def doubt_the_sample(writer: Writer, summaries: Found) -> None:
    old, inferred = [], []
    for row in rated_rows(summaries):
        who = f"{writer.name(row)} ({row['course']})"
        if row.get("course_last_year") and not is_recent(row):
            old.append(f"{who}: {row['course_last_year']}")
        if row.get("course_weak_links"):
            inferred.append(f"{who}: {row['course_weak_links']}/{row['course_reviews']}")
    if old:
        writer.doubt(_OLD, WHO_TEACHES, summaries, listed(old))
    if inferred:
        writer.doubt(_INFERRED, _READ_LINKS, summaries, listed(inferred))
    writer.doubt(_SELF_SELECTED, _READ_COMMENTS, summaries)
    writer.uses_reviews = True


# The registrar's figures, as other briefs show them beside ratings.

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

    @functools.cached_property
    def recent_instructors(self) -> set[str]:
        return recent_instructors(self.classes.frame) if self.classes else set()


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
        and row["instructor"] in official.recent_instructors
    ]
    unlinked.sort(key=lambda row: term_of(row["last_term"]), reverse=True)
    blanks = [None] * len(rated)
    lines += [[plain(row["instructor"]), *blanks, *graded(row)] for row in unlinked[:MOST_ROWS]]
    if lines:
        headings = [PROFESSOR, RATING, RATINGS, DIFFICULTY, LAST_REVIEW, OFFICIAL_GPA, LAST_TAUGHT]
        writer.paragraph(writer.table(headings, lines))
        writer.paragraph(writer.say(WHICH_IS_WHICH))
    if unlinked and ratings:
        writer.note(writer.say(_UNLINKED))
