"""Briefs on one professor, and comparisons of several."""

from __future__ import annotations

from ..core.language import Phrase
from ..core.loop import together
from ..core.privacy import caveat
from ..stats.professors import in_order_of_merit
from . import comparisons
from .comparisons import (
    ANECDOTE_BELOW,
    COURSE,
    PROFESSOR,
    WHO_TEACHES,
    professor_of,
    rated_rows,
)
from .grade_briefs import classes_of, grades
from .request import BriefRequest
from .writer import Failed, Found, Outcome, Row, Writer, rows_of

_PROFILE = Phrase(
    "Students rate {who} {all_courses_rating} out of 5, from {all_courses_n_words}",
    "学生给 {who} 的评分为 {all_courses_rating} 分（满分 5 分），来自 {all_courses_n_words}",
)
_PROFILE_UNCOUNTED = Phrase(
    "Over all their courses, students rate {who} {all_courses_rating} out of 5",
    "综合所有课程，学生给 {who} 的评分为 {all_courses_rating} 分（满分 5 分）",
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
_LEVEL = Phrase(
    "{names} have the same rating: {course_rating} out of 5.",
    "{names} 的评分相同，都是 {course_rating} 分（满分 5 分）。",
)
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
_HAS_TAUGHT = Phrase(
    "Yes: {who} has taught {course}, last in {last_term}.",
    "教过：{who} 最近一次教 {course} 是在 {last_term}。",
)
_WAS_REVIEWED = Phrase(
    "Yes: students have reviewed {who} for {course} {cite}.",
    "教过：有学生评价过 {who} 的 {course} {cite}。",
)
_NO_SIGN = Phrase(
    "Our sources do not show that {who} has taught {course}.",
    "我们的数据中没有 {who} 教 {course} 的记录。",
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
    writer.next_step(writer.say(WHO_TEACHES))


async def trend(writer: Writer, request: BriefRequest) -> None:
    if request.instructor:
        await grades(writer, request)
        return
    profiles, summaries = await _look_up(writer, request)
    _say_what_is_unrated(writer, request, profiles, summaries)
    if isinstance(summaries, Found):
        _say_trends(writer, summaries, rated_rows(summaries), is_the_answer=True)
        years = [row for row in summaries.rows if row.get("year")]
        if len(rated_rows(summaries)) == 1 and years:
            lines = [[*map(row.in_table, ("year", "course_rating", "course_n"))] for row in years]
            writer.short_table([_YEAR, comparisons.RATING, comparisons.RATINGS], lines[::-1])
        else:
            _list_courses(writer, rated_rows(summaries), several=len(request.professors) > 1)


async def teaching(writer: Writer, request: BriefRequest) -> None:
    if request.instructor:
        await grades(writer, request)
        return
    whole = request.model_copy(update={"course": None})
    profiles, summaries = await _look_up(writer, whole)
    rows = comparisons.latest_first(rated_rows(summaries)) if isinstance(summaries, Found) else []
    for profile in rows_of(profiles) if not isinstance(summaries, Failed) else ():
        own = [row for row in rows if row["professor_id"] == profile["professor_id"]]
        who = professor_of(writer)(profile)
        for course in request.courses:
            writer.answer(await _has_taught(writer, profile, course, own))
        if isinstance(summaries, Found) and own:
            courses = writer.joined(row["course"] for row in own)
            writer.answer(writer.say(_TEACHES, who=who, courses=courses, id=summaries.id))
    _say_what_is_unrated(writer, whole, profiles, summaries)
    _list_courses(writer, rows, several=len(request.professors) > 1)
    writer.next_step(writer.say(WHO_TEACHES))
    for row in rows[:4]:
        writer.follow_up(course=row["course"], focus="professors")


async def _has_taught(writer: Writer, profile: Row, course: str, reviewed: list[Row]) -> str:
    about = {"who": professor_of(writer)(profile), "course": course}
    if classes := await classes_of(writer, profile["professor"], [course]):
        return writer.say(_HAS_TAUGHT, classes[0], **about)
    if rated := next((row for row in reviewed if row["course"] == course), None):
        return writer.say(_WAS_REVIEWED, rated, **about)
    return "" if writer.failures else writer.say(_NO_SIGN, **about)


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
    level = [who(row) for row in ranking.rows if row["course_rating"] == first["course_rating"]]
    if len(level) > 1:
        text = writer.say(_LEVEL, first, names=writer.joined(level))
    elif len(rows) > 1:
        in_course = writer.say(_WHO_IN, who=name(first), course=first["course"])
        text = writer.say(_HIGHER, who=in_course, rated=figures)
    else:
        text = writer.say(_IN_COURSE, course=first["course"], who=name(first), rated=figures)
        if first["course_difficulty"] is not None:
            text += writer.say(_COURSE_DIFFICULTY, first)
        text += writer.say(_STOP)
    rivals = list(map(who, ranking.rivals))
    ahead = comparisons.how_far_ahead(writer, who(first), rivals, ranking.estimates)
    ahead = "" if len(level) > 1 else ahead
    how_sure = ahead if ranking.is_sure else writer.say(comparisons.TOO_FEW)
    writer.answer(writer.sentences([text, how_sure]), sure=ranking.is_sure)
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
            writer.paragraph(writer.say(_LONG_AGO, years[-1], who=who, course=row["course"]))


def _across_courses(writer: Writer, summaries: Found) -> None:
    estimates, who = writer.analyse("compare", summaries, by="professor"), professor_of(writer)
    first, *others = (estimates.rows[n - 1] for n in in_order_of_merit(estimates.frame).index)
    rivals = [who(row) for row in others if row["verdict"] != "clearly lower"]
    text = writer.say(_HIGHER_OVERALL, first, who=who(first))
    ahead = comparisons.how_far_ahead(writer, who(first), rivals, estimates)
    writer.answer(writer.sentences([text, ahead]), sure=first["n"] >= ANECDOTE_BELOW)
    comparisons.explain(writer, estimates, who, PROFESSOR)
    writer.doubt(_DIFFERENT_COURSES, _NAME_A_COURSE, summaries)


def _say_profile(writer: Writer, profile: Row) -> None:
    if profile["all_courses_rating"] is None:
        return
    count = profile["all_courses_n"]
    who = professor_of(writer)(profile)
    text = writer.say(_PROFILE if count else _PROFILE_UNCOUNTED, profile, who=who)
    if profile["all_courses_difficulty"] is not None:
        text += writer.say(_PROFILE_DIFFICULTY, profile)
    too_few = writer.say(comparisons.TOO_FEW) if count and count < ANECDOTE_BELOW else ""
    is_sure = bool(count and not too_few)
    writer.answer(writer.sentences([text + writer.say(_STOP), too_few]), sure=is_sure)


def _say_trends(writer: Writer, summaries: Found, rows: list[Row], *, is_the_answer: bool) -> None:
    known = [row for row in rows if row["course_trend"] in _TRENDS]
    # What has changed is the news, so it comes before what has not.
    for row in sorted(known, key=lambda row: list(_TRENDS).index(row["course_trend"]))[:3]:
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
