"""Briefs on professors: who has taught a course, one person, and comparisons."""

from __future__ import annotations

from collections.abc import Callable

from ..core.language import Phrase
from ..core.loop import together
from ..core.privacy import caveat
from ..stats.professors import recent_professors
from . import comparisons
from .comparisons import (
    ANECDOTE_BELOW,
    COURSE,
    MOST_ROWS,
    PROFESSOR,
    Official,
    look_up_official,
    professor_of,
    rated_rows,
    say_who_taught_last,
    table_beside_grades,
)
from .request import BriefRequest
from .writer import Failed, Found, Outcome, Row, Writer, rows_of

# Who has taught a course, and who is rated best or easiest. Recent professors come first.

_BEST = Phrase(
    "Of those who have taught {course} recently, {who} is rated best: {rated}.",
    "在近年教过 {course} 的教授中，{who} 的评价最好：{rated}。",
)
_ONLY = Phrase(
    "Only {who} has recent ratings in {course}: {rated}.",
    "近年只有 {who} 在 {course} 有评分：{rated}。",
)
_NOBODY_LATELY = Phrase(
    "Nobody has been reviewed in {course} since {course_last_year}, so the reviews may say little "
    "of whoever teaches it now {cite}.",
    "{course} 自 {course_last_year} 年以后没有新的评价，现有评价未必适用于目前的任课教授 {cite}。",
)
_BEST_THEN = Phrase(
    "In those older reviews, {who} is rated best: {rated}.",
    "在这些较早的评价中，{who} 的评价最好：{rated}。",
)
_NOT_LATELY = Phrase(
    "Left out, as they have no recent review in {course}: {names}.",
    "以下教授近年在 {course} 没有评价，未参与比较：{names}。",
)
_LAST_IN = Phrase(
    "{who} (last in {course_last_year}) {cite}", "{who}（最近一次在 {course_last_year} 年）{cite}"
)
_NO_REVIEWS = Phrase(
    "CourseScope has no ratings for {course}.", "CourseScope 中没有 {course} 的评分。"
)
_EASIEST = Phrase(
    "Of those who have taught {course} recently, students find {who} the least difficult: "
    "{course_difficulty} out of 5, from {course_n_words}.",
    "在近年教过 {course} 的教授中，学生认为 {who} 的难度最低：{course_difficulty} 分（满分 5 分），"
    "来自 {course_n_words}。",
)
_EASY_IS_NOT_GOOD = caveat(
    "Difficulty is what reviewers felt. It is not a grade, and it says nothing of how much you "
    "would learn.",
    "难度只是评价者的感受，不是成绩，也不能说明你能学到多少。",
)
_THIN_LAST = Phrase(
    "Professors with very few ratings are listed last.", "评分条数很少的教授排在最后。"
)
_TAUGHT = Phrase(
    "Going by recent reviews, {course} has been taught by {names} [{id}].",
    "从近年的评价看，教过 {course} 的有 {names} [{id}]。",
)
NOT_A_SCHEDULE = caveat(
    "This is who has taught it, not who will. Schedule Builder has the coming term.",
    "这是以往的任课情况，不代表今后由谁授课。下学期的安排请查看 Schedule Builder。",
)

_Part = Callable[[Writer, Found, Official], None]


async def best(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, say_who_is_best)


async def easiest(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, _say_who_is_easiest)


async def who_has_taught(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, _say_who_has_taught)


async def _for_each_course(writer: Writer, request: BriefRequest, part: _Part) -> None:
    courses = request.courses
    found = await together(writer.look_up("course_professors", course=each) for each in courses)
    for course, professors in zip(courses, found, strict=True):
        if isinstance(professors, Found) and rated_rows(professors):
            comparisons.doubt_the_sample(writer, professors)
            part(writer, professors, await look_up_official(writer, course, professors))
            writer.paragraph(writer.say(NOT_A_SCHEDULE))
        elif not isinstance(professors, Failed):
            official = await look_up_official(writer, course, None)
            if request.focus == "teachers":
                say_who_taught_last(writer, official)
            _say_unrated(writer, [course])
            say_who_taught_last(writer, official)
            _table(writer, [], official)
        writer.follow_up(course=course, focus="prerequisites")
        writer.follow_up(course=course, focus="grades")


def say_which_are_unrated(writer: Writer, asked: list[str], rated: list[str]) -> None:
    """Only where every request was answered, since otherwise a gap proves nothing."""
    lacking = [course for course in asked if course not in rated]
    if lacking and len(lacking) + len(rated) == len(asked) and not writer.failures:
        _say_unrated(writer, lacking)


def _say_unrated(writer: Writer, courses: list[str]) -> None:
    writer.answer(writer.say(_NO_REVIEWS, course=writer.joined(courses)))
    writer.uses_reviews = True


def say_who_is_best(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who, everyone = professor_of(writer), rated_rows(professors)
    recent = _recent_or_say_so(writer, professors, everyone, official)
    ranking = comparisons.rank(writer, professors, recent or everyone)
    first = ranking.rows[0]
    phrase = _BEST_THEN if not recent else _BEST if len(recent) > 1 else _ONLY
    text = writer.say(phrase, course=course, who=who(first), rated=comparisons.rated(writer, first))
    writer.answer(text, sure=ranking.is_sure and bool(recent))
    if not ranking.is_sure:
        writer.paragraph(writer.say(comparisons.TOO_FEW))
    comparisons.explain(writer, ranking.estimates, who, PROFESSOR)
    say_who_taught_last(writer, official)
    if len(ranking.rows) > 1 or official.classes:
        _table(writer, ranking.rows, official)
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    about = {
        "professor": first["professor_id"],
        "names": {first["professor_id"]: writer.name(first)},
    }
    writer.follow_up(**about, course=course, focus="trend")
    writer.follow_up(**about, focus="teaching")


def _say_who_is_easiest(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who, everyone = professor_of(writer), rated_rows(professors)
    recent = _recent_or_say_so(writer, professors, everyone, official)
    rows = sorted(
        recent or everyone,
        key=lambda row: (row["course_n"] < ANECDOTE_BELOW, row["course_difficulty"] or 6),
    )
    if recent and rows[0]["course_difficulty"] is not None:
        is_sure = rows[0]["course_n"] >= ANECDOTE_BELOW
        writer.answer(writer.say(_EASIEST, rows[0], course=course, who=who(rows[0])), sure=is_sure)
    _table(writer, rows, official)
    if rows[-1]["course_n"] < ANECDOTE_BELOW:
        is_all_thin = rows[0]["course_n"] < ANECDOTE_BELOW
        writer.paragraph(writer.say(comparisons.TOO_FEW if is_all_thin else _THIN_LAST))
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    writer.paragraph(writer.say(_EASY_IS_NOT_GOOD))
    writer.follow_up(course=course, focus="professors")


def _say_who_has_taught(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who = professor_of(writer)
    rows = sorted(
        rated_rows(professors), key=lambda row: (-(row["course_last_year"] or 0), -row["course_n"])
    )
    say_who_taught_last(writer, official)
    if recent := _recent_or_say_so(writer, professors, rows, official):
        names = writer.joined(map(who, recent[:MOST_ROWS]))
        writer.answer(writer.say(_TAUGHT, course=course, names=names, id=professors.id))
    _table(writer, rows, official)
    writer.follow_up(course=course, focus="professors")


def _recent_or_say_so(
    writer: Writer, professors: Found, rows: list[Row], official: Official
) -> list[Row]:
    ids = recent_professors(professors.frame, official.classes.frame if official.classes else None)
    recent = [row for row in rows if row["professor_id"] in ids]
    last = max(rows, key=lambda row: row["course_last_year"] or 0)
    if not recent and last["course_last_year"]:
        writer.answer(writer.say(_NOBODY_LATELY, last, course=last["course"]))
    return recent


def _table(writer: Writer, rows: list[Row], official: Official) -> None:
    if official.classes:
        table_beside_grades(writer, rows, official)
    elif rows:
        comparisons.ratings_table(writer, rows, professor_of(writer), PROFESSOR)


def _name_those_left_out(writer: Writer, course: str, rows: list[Row]) -> None:
    latest = sorted(rows, key=lambda row: -(row["course_last_year"] or 0))[:MOST_ROWS]
    if names := [writer.say(_LAST_IN, row, who=professor_of(writer)(row)) for row in latest]:
        writer.paragraph(writer.say(_NOT_LATELY, course=course, names=writer.joined(names)))


# Briefs on one professor, and comparisons of several.

_PROFILE = Phrase(
    "Students rate {who} {all_courses_rating} out of 5, from {all_courses_n_words}",
    "学生给 {who} 的评分为 {all_courses_rating} 分（满分 5 分），来自 {all_courses_n_words}",
)
_PROFILE_DIFFICULTY = Phrase(
    ", and put the difficulty at {all_courses_difficulty} out of 5 {cite}",
    "；难度为 {all_courses_difficulty} 分（满分 5 分）{cite}",
)
_IN_COURSE = Phrase(
    "In {course}, students rate {who} {rated}", "在 {course}，学生给 {who} 的评分为 {rated}"
)
_COURSE_DIFFICULTY = Phrase(
    ", and put the difficulty at {course_difficulty} out of 5 {cite}",
    "；难度为 {course_difficulty} 分（满分 5 分）{cite}",
)
_STOP = Phrase(".", "。")
_HIGHER = Phrase("Of these, {who} is rated best: {rated}.", "其中 {who} 的评价最好：{rated}。")
_HIGHER_OVERALL = Phrase(
    "Over all of their courses, {who} is rated best of these {cite}.",
    "综合各自教过的所有课程，其中 {who} 的评价最好 {cite}。",
)
_WHO_IN = Phrase("{who} in {course}", "{who}（{course}）")
_NOT_IN = Phrase(
    "CourseScope has no ratings of {who} in {course}.",
    "CourseScope 中没有 {who} 在 {course} 的评分。",
)
_UNRATED = Phrase("CourseScope has no ratings of {who}.", "CourseScope 中没有 {who} 的评分。")
_LONG_AGO = Phrase(
    "{who} was last reviewed in {course} in {year}, and may no longer teach it {cite}.",
    "{who} 在 {course} 的最近一次评价是在 {year} 年，现在未必还教这门课 {cite}。",
)
_TRENDS = {
    "up": Phrase("have risen lately", "近来有所上升"),
    "down": Phrase("have fallen lately", "近来有所下降"),
    "stable": Phrase("have stayed about level", "基本持平"),
    "insufficient_data": Phrase("are too few to show a trend", "数量太少，看不出趋势"),
}
_TREND = Phrase(
    "The ratings of {who} in {course} {trend} {cite}.", "{who} 在 {course} 的评分{trend} {cite}。"
)
_TREND_METHOD = caveat(
    "A trend sets the latest ratings against those of the period before, by CourseScope's rule. "
    "It is no significance test, and shows no cause.",
    "趋势是按 CourseScope 的规则，把最近一段时间的评分与之前一段相比。它不是显著性检验，"
    "也不说明原因。",
)
_TEACHES = Phrase(
    "Students have reviewed {who} for {courses} [{id}].",
    "学生评价过 {who} 的这些课：{courses} [{id}]。",
)
_YEAR = Phrase("Year", "年份")
_BY_YEAR = Phrase("Ratings by year", "历年评分")
_DIFFERENT_COURSES = caveat(
    "These professors were rated in different courses.", "这些教授的评分来自不同的课程。"
)
_NAME_A_COURSE = caveat("Compare them in one course.", "请在同一门课中比较。")


async def ratings(writer: Writer, request: BriefRequest) -> None:
    profiles, summaries = await _look_up(writer, request)
    rows = rated_rows(summaries) if isinstance(summaries, Found) else []
    _say_what_is_unrated(writer, request, profiles, summaries)
    if request.courses and isinstance(summaries, Found) and rows:
        _in_courses(writer, summaries, rows)
    elif isinstance(summaries, Found) and len({row["professor_id"] for row in rows}) > 1:
        _across_courses(writer, summaries)
    for profile in rows_of(profiles):
        _say_profile(writer, profile)
    if not request.courses and rows:
        _list_courses(writer, rows, several=len(request.professors) > 1)
    for course in list(dict.fromkeys(row["course"] for row in rows))[:4]:
        writer.follow_up(course=course, focus="professors")


async def trend(writer: Writer, request: BriefRequest) -> None:
    profiles, summaries = await _look_up(writer, request)
    _say_what_is_unrated(writer, request, profiles, summaries)
    if isinstance(summaries, Found):
        _say_trends(writer, summaries, rated_rows(summaries), is_the_answer=True)
        years = [row for row in summaries.rows if row.get("year")]
        if len(rated_rows(summaries)) == 1 and years:
            lines = [[*map(row.in_table, ("year", "course_rating", "course_n"))] for row in years]
            writer.paragraph(writer.table([_YEAR, comparisons.RATING, comparisons.RATINGS], lines))
        else:
            _list_courses(writer, rated_rows(summaries), several=len(request.professors) > 1)


async def teaching(writer: Writer, request: BriefRequest) -> None:
    profiles, summaries = await _look_up(writer, request.model_copy(update={"course": None}))
    _say_what_is_unrated(writer, request, profiles, summaries)
    if not isinstance(summaries, Found):
        return
    rows = comparisons.latest_first(rated_rows(summaries))
    for id_ in dict.fromkeys(row["professor_id"] for row in rows):
        own = [row for row in rows if row["professor_id"] == id_][: comparisons.MOST_ROWS]
        courses, who = writer.joined(row["course"] for row in own), professor_of(writer)(own[0])
        writer.answer(writer.say(_TEACHES, who=who, courses=courses, id=summaries.id))
    _list_courses(writer, rows, several=len(request.professors) > 1)
    for row in rows[:4]:
        writer.follow_up(course=row["course"], focus="professors")


async def _look_up(writer: Writer, request: BriefRequest) -> tuple[Outcome, Outcome]:
    who = request.professors
    profiles, summaries = await together(
        [
            writer.look_up("professor", professor=who),
            writer.look_up("course_stats", course=request.courses, professor=who)
            if request.courses
            else writer.look_up("professor_courses", professor=who),
        ]
    )
    if isinstance(summaries, Found):
        comparisons.doubt_the_sample(writer, summaries)
    return profiles, summaries


def _say_what_is_unrated(
    writer: Writer, request: BriefRequest, profiles: Outcome, summaries: Outcome
) -> None:
    """Only where every request was answered, since otherwise a gap proves nothing."""
    if writer.failures:
        return
    rows = rated_rows(summaries) if isinstance(summaries, Found) else []
    for profile in rows_of(profiles):
        who = professor_of(writer)(profile)
        courses = {row["course"] for row in rows if row["professor_id"] == profile["professor_id"]}
        if len(courses) < len(request.courses):
            lacking = [course for course in request.courses if course not in courses]
            if len(lacking) + len(courses) == len(request.courses):
                writer.answer(writer.say(_NOT_IN, who=who, course=writer.joined(lacking)))
        elif not courses and not profile["all_courses_n"]:
            writer.answer(writer.say(_UNRATED, who=who))


def _in_courses(writer: Writer, summaries: Found, rows: list[Row]) -> None:
    name, several_courses = professor_of(writer), len({row["course"] for row in rows}) > 1

    def who(row: Row) -> str:
        in_course = writer.say(_WHO_IN, who=name(row), course=row["course"])
        return in_course if several_courses else name(row)

    ranking = comparisons.rank(writer, summaries, rows)
    first = ranking.rows[0]
    figures = comparisons.rated(writer, first)
    if len(rows) > 1:
        in_course = writer.say(_WHO_IN, who=name(first), course=first["course"])
        text = writer.say(_HIGHER, who=in_course, rated=figures)
    else:
        text = writer.say(_IN_COURSE, course=first["course"], who=name(first), rated=figures)
        if first["course_difficulty"] is not None:
            text += writer.say(_COURSE_DIFFICULTY, first)
        text += writer.say(_STOP)
    writer.answer(text, sure=ranking.is_sure)
    if not ranking.is_sure:
        writer.paragraph(writer.say(comparisons.TOO_FEW))
    _say_who_is_long_gone(writer, summaries, rows)
    comparisons.explain(writer, ranking.estimates, who, PROFESSOR)
    if len(rows) > 1:
        comparisons.ratings_table(writer, ranking.rows, who, PROFESSOR)
    _say_trends(writer, summaries, rows, is_the_answer=False)


def _say_who_is_long_gone(writer: Writer, summaries: Found, rows: list[Row]) -> None:
    for row in rows:
        pair = (row["professor_id"], row["course"])
        years = [
            r for r in summaries.rows if r["year"] and (r["professor_id"], r["course"]) == pair
        ]
        if years and not comparisons.is_recent(years[-1], "year"):
            who = professor_of(writer)(row)
            writer.finding(writer.say(_LONG_AGO, years[-1], who=who, course=row["course"]))


def _across_courses(writer: Writer, summaries: Found) -> None:
    estimates, who = writer.analyse("compare", summaries, by="professor"), professor_of(writer)
    first = estimates.rows[0]
    text = writer.say(_HIGHER_OVERALL, first, who=who(first))
    writer.answer(text, sure=first["n"] >= ANECDOTE_BELOW)
    comparisons.explain(writer, estimates, who, PROFESSOR)
    writer.doubt(_DIFFERENT_COURSES, _NAME_A_COURSE, summaries)


def _say_profile(writer: Writer, profile: Row) -> None:
    if not profile["all_courses_n"] or profile["all_courses_rating"] is None:
        return
    text = writer.say(_PROFILE, profile, who=professor_of(writer)(profile))
    if profile["all_courses_difficulty"] is not None:
        text += writer.say(_PROFILE_DIFFICULTY, profile)
    is_sure = profile["all_courses_n"] >= ANECDOTE_BELOW
    writer.answer(text + writer.say(_STOP), sure=is_sure)
    if not is_sure:
        writer.paragraph(writer.say(comparisons.TOO_FEW))


def _say_trends(writer: Writer, summaries: Found, rows: list[Row], *, is_the_answer: bool) -> None:
    known = [row for row in rows if row["course_trend"] in _TRENDS]
    # What has changed is the news, so it comes before what has not.
    for row in sorted(known, key=lambda row: list(_TRENDS).index(row["course_trend"]))[:6]:
        moved = writer.say(_TRENDS[row["course_trend"]])
        who = professor_of(writer)(row)
        text = writer.say(_TREND, row, who=who, course=row["course"], trend=moved)
        if is_the_answer or row["course_trend"] in ("up", "down"):
            writer.answer(text, sure=False)
            writer.note(writer.say(_TREND_METHOD))
    if any(row.get("year") for row in summaries.rows):
        writer.chart("trend", _BY_YEAR, summaries, "conclusions" if len(rows) == 1 else "plan")


def _list_courses(writer: Writer, rows: list[Row], *, several: bool) -> None:
    def label(row: Row) -> str:
        in_course = writer.say(_WHO_IN, who=professor_of(writer)(row), course=row["course"])
        return in_course if several else str(row["course"])

    if rows:
        comparisons.ratings_table(writer, comparisons.latest_first(rows), label, COURSE)
