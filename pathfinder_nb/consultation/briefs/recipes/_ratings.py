"""The part of a brief that compares ratings, and says how far to trust them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....core._privacy import caveat
from ....core.text._language import Phrase
from ....core.text._messages import listed
from .._outcomes import Found, Row
from .._writer import Writer, plain

MOST_ROWS = 12
ANECDOTE_BELOW = 5
_RECENT_YEARS = 2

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
_THE_REST = Phrase("The others are in the evidence [{id}].", "其余见证据 [{id}]。")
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
    """Reviewed in this course in the year of the data, or in the two before it."""
    today = row["prov_as_of"] or row["prov_requested_at"]
    return bool((row.get(column) or 0) >= today.year - _RECENT_YEARS)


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
    writer.method(writer.say(_POOLING))
    writer.method(writer.table([heading, _ADJUSTED, _RANGE], lines))
    if others:
        writer.chart("comparison", _CHART, estimates)


def ratings_table(
    writer: Writer, rows: Sequence[Row], who: Callable[[Row], str], heading: Phrase
) -> None:
    columns = ("course_rating", "course_n", "course_difficulty", "course_last_year")
    lines = [[who(row), *map(row.in_table, columns)] for row in rows[:MOST_ROWS]]
    writer.paragraph(writer.table([heading, RATING, RATINGS, DIFFICULTY, LAST_REVIEW], lines))
    if len(rows) > MOST_ROWS:
        writer.paragraph(writer.say(_THE_REST, id=rows[0].citation.partition(".")[0]))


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
