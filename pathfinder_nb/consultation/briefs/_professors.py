"""Briefs on one professor, and comparisons of several."""

from __future__ import annotations

from ...core._loop import together
from ...core.text._language import Phrase
from ._courses import suggest_course
from ._ratings import overall, rank
from ._writer import Found, Row, Writer, plain

_PROFILE = Phrase(
    "Across all courses, {who} has a rating of {all_courses_rating:.1f}, with n = {all_courses_n} "
    "{cite}.",
    "{who} 所有课程的评分为 {all_courses_rating:.1f}，n = {all_courses_n} {cite}。",
)
_IN = Phrase("{who} in {course}", "{who}（{course}）")
_TRENDS = {
    "up": Phrase("have risen", "有所上升"),
    "down": Phrase("have fallen", "有所下降"),
    "stable": Phrase("are about level", "基本持平"),
    "insufficient_data": Phrase("are too few to show a trend", "数量太少，看不出趋势"),
}
_TREND = Phrase(
    "By the service's rule, which is no significance test, the recent ratings of {who} {trend} "
    "{cite}.",
    "按该服务的规则（并非显著性检验），{who} 近期的评分{trend} {cite}。",
)
_BY_YEAR = Phrase("Ratings by year", "历年评分")
_DIFFERENT_COURSES = Phrase(
    "These professors were rated in different courses.", "这些教授的评分来自不同的课程。"
)
_NAME_A_COURSE = Phrase("Compare them in one course.", "请在同一门课中比较。")


async def professor_brief(writer: Writer, professors: list[int | str], courses: list[str]) -> None:
    profiles, summaries = await together(
        [
            writer.look_up("professor", professor=professors),
            writer.look_up("course_stats", course=courses, professor=professors)
            if courses
            else writer.look_up("professor_courses", professor=professors),
        ]
    )
    if summaries:
        _compare(writer, summaries, by="pair" if courses or len(professors) == 1 else "professor")
    for row in profiles.rows if profiles else []:
        if row["all_courses_n"] and row["all_courses_rating"] is not None:
            text = writer.say(_PROFILE, who=plain(writer.name(row)), **row)
            writer.conclude(text, sure=row["all_courses_n"] >= 5, lead=len(professors) == 1)


def _compare(writer: Writer, summaries: Found, by: str) -> None:
    def who(row: Row) -> str:
        name = writer.name(row)
        return writer.say(_IN, who=name, course=row["course"]) if "course" in row else name

    rank(writer, summaries, who, by)
    pairs = overall(summaries)
    if by == "professor":
        writer.doubt(_DIFFERENT_COURSES, _NAME_A_COURSE, summaries)
    if "period" in summaries.frame:
        for row in (each for each in pairs if each["course_trend"] in _TRENDS):
            trend = writer.say(_TRENDS[row["course_trend"]])
            text = writer.say(_TREND, who=plain(who(row)), trend=trend, cite=row["cite"])
            writer.conclude(text, sure=False, lead=len(pairs) == 1)
        if summaries.frame["year"].notna().any():
            writer.chart("trend", _BY_YEAR, summaries, "conclusions" if len(pairs) == 1 else "plan")
    for key in list(dict.fromkeys(row["course"] for row in pairs))[:4]:
        suggest_course(writer, key)
