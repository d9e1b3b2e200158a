"""The parts of a brief that set ratings beside official grades, and say how far to trust them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..core.hints import with_hint
from ..core.language import Phrase
from ..core.loop import together
from ..core.messages import listed
from ..core.privacy import caveat
from ..core.terms import term_of
from ..stats.joins import beside_ratings
from ..stats.professors import RECENT_YEARS, in_order_of_merit, recent_instructors
from .writer import Found, Row, Writer, plain, rows_of

# The part of a brief that compares ratings, and says how far to trust them.

MOST_ROWS = 12
ANECDOTE_BELOW = 5
_MOST_RIVALS = 2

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
    "The ratings cannot tell {who} apart from {others} [{id}].",
    "仅凭评分无法区分 {who} 与 {others} [{id}]。",
)
_CLEAR = Phrase("That is clearly ahead of the others [{id}].", "这个差距是明显的 [{id}]。")
_POOLING = caveat(
    "A few ratings can be high or low by luck, so each is drawn towards the usual one, the more "
    "so the fewer there are. A good rating from many comes before any from a handful. The likely "
    "range does not allow for who chooses to write a review.",
    "评分条数少时，高低可能只是偶然，所以评分经过调整：条数越少，越向一般水平靠拢。"
    "条数多且评分好的教授，排在只有寥寥几条评分的教授之前。"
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
    """The ratings as the source gave them, in order of merit."""
    rivals: list[Row]
    """The next few, if the data cannot put them behind the first."""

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
    merited = [estimates.rows[number - 1] for number in in_order_of_merit(estimates.frame).index]
    close = [each for each in merited[1:] if each["verdict"] != "clearly lower"][:_MOST_RIVALS]

    def as_rated(chosen: list[Row]) -> list[Row]:
        return [by_pair[each["professor_id"], each["course"]] for each in chosen]

    return Ranking(estimates, as_rated(merited), as_rated(close))


def how_far_ahead(writer: Writer, first: str, rivals: Sequence[str], estimates: Found) -> str:
    """The sentence that says whether the first is really ahead."""
    if len(estimates.rows) < 2:
        return ""
    phrase = _TOO_CLOSE if rivals else _CLEAR
    return writer.say(phrase, who=first, others=writer.joined(rivals), id=estimates.id)


def explain(writer: Writer, estimates: Found, who: Callable[[Row], str], heading: Phrase) -> None:
    """The method and the intervals, a click deeper."""
    lines = [
        [who(row), row.value("estimate"), f"{row.value('low')} – {row.value('high')}"]
        for row in estimates.rows[:MOST_ROWS]
    ]
    writer.note(writer.say(_POOLING))
    if writer.stands_alone:
        writer.note(writer.table([heading, _ADJUSTED, _RANGE], lines))
    if len(estimates.rows) > 1:
        writer.chart("comparison", _CHART, estimates)


def ratings_table(
    writer: Writer, rows: Sequence[Row], who: Callable[[Row], str], heading: Phrase
) -> None:
    columns = ("course_rating", "course_n", "course_difficulty", "course_last_year")
    lines = ([who(row), *map(row.in_table, columns)] for row in rows)
    writer.short_table([heading, RATING, RATINGS, DIFFICULTY, LAST_REVIEW], lines)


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
SHARE_OF_FS = Phrase("Share of Fs", "F 档比例")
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
HOW_TO_GIVE_GRADES = Phrase(
    "Set PATHFINDER_GRADES, or give grades= to the consultation.",
    "请设置 PATHFINDER_GRADES，或在创建咨询时给出 grades=。",
)
_FILES_WOULD_ADD = caveat(
    *with_hint(
        Phrase(
            "The registrar's grade files would add official grades, who taught each term, and "
            "the seasons in which a course has run.",
            "教务处的成绩文件可以补充官方成绩、每学期的任课教师和以往的开课季节。",
        ),
        HOW_TO_GIVE_GRADES,
    )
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
    terms: Sequence[Row] = ()
    """A row for each term in which it ran, the latest last."""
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
    return Official(course, classes, rows_of(offerings), linked)


def who_taught_last(writer: Writer, official: Official) -> str:
    latest = official.terms[-1] if official.terms else None
    if latest is None or not latest["instructors"]:
        return ""
    return writer.say(_TAUGHT_LAST, latest, course=official.course)


def table_beside_grades(
    writer: Writer, ratings: list[Row], official: Official, *, with_difficulty: bool = False
) -> None:
    """The rated professors, and then the recent instructors who are not linked to one."""
    rated = {"course_rating": RATING, "course_n": RATINGS}
    rated |= {"course_difficulty": DIFFICULTY} if with_difficulty else {}
    rated |= {} if official.classes else {"course_last_year": LAST_REVIEW}

    def graded(row: Row | None) -> list[str | None]:
        return [row.in_table(column) if row else None for column in ("gpa", "last_term")]

    lines = [
        [
            professor_of(writer)(row),
            *map(row.in_table, rated),
            *graded(official.linked.get(row["professor_id"])),
        ]
        for row in ratings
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
    lines += [[plain(row["instructor"]), *blanks, *graded(row)] for row in unlinked]
    writer.short_table([PROFESSOR, *rated.values(), OFFICIAL_GPA, LAST_TAUGHT], lines)
    if official.classes:
        writer.note(writer.say(WHICH_IS_WHICH))
    if unlinked and ratings:
        writer.note(writer.say(_UNLINKED))
