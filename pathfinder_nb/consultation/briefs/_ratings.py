"""The part of a brief that ranks professors or courses, and says how far to trust it."""

from __future__ import annotations

from collections.abc import Callable

from ...core.text._language import Phrase
from ...core.text._messages import listed
from ._writer import Found, Row, Writer, decimal, plain

_MOST_ROWS = 12
_OLD_AFTER_YEARS = 3
_ANECDOTE_BELOW = 5

_HIGHEST = Phrase("{who} has the highest estimate, {figures}", "{who} 的估计值最高，为 {figures}")
_ONLY = Phrase("{who} has an estimate of {figures}", "{who} 的估计值为 {figures}")
_FIGURES = Phrase(
    "{estimate:.2f} (95% interval {low:.2f} to {high:.2f}); the raw mean is {mean:.2f}, "
    "with n = {n} {cite}.",
    "{estimate:.2f}（95% 区间 {low:.2f} 至 {high:.2f}）；原始平均分为 {mean:.2f}，n = {n} {cite}。",
)
_TOO_CLOSE = Phrase(
    "The data cannot tell {who} apart from: {others} [{id}].",
    "现有数据无法区分 {who} 与：{others} [{id}]。",
)
_CLEAR = Phrase(
    "These are clearly rated lower than {who}: {others} [{id}].",
    "以下的评分明显低于 {who}：{others} [{id}]。",
)
_HEADER = Phrase(
    "|Estimate|95% interval|Raw mean|n|Difficulty|SD|Last review",
    "|估计值|95% 区间|原始平均分|n|难度|标准差|最近评价",
)
_THE_REST = Phrase("The others are in [{id}].", "其余见 [{id}]。")
_CHART = Phrase("Estimated ratings, with 95% intervals", "评分估计值及 95% 区间")
_OLD = Phrase("Some reviews are years old.", "部分评价已是多年前的。")
_WHO_TEACHES = Phrase(
    "See who teaches now in Schedule Builder.", "请在 Schedule Builder 中查看目前由谁授课。"
)
_INFERRED = Phrase(
    "Some reviews were linked to the course by inference.", "部分评价与课程的对应关系是推断的。"
)
_READ_LINKS = Phrase(
    "Read course_raw in those reviews, or set min_confidence.",
    "请查看这些评价的 course_raw，或设置 min_confidence。",
)
_SELF_SELECTED = Phrase(
    "Reviewers choose themselves, and ratings carry known biases.",
    "评价者是自愿参与的，且学生评分存在已知的偏差。",
)
_READ_COMMENTS = Phrase(
    "Read the comments, and ask students who took the course.", "请阅读评论原文，并询问修过的同学。"
)


def rank(
    writer: Writer, summaries: Found, who: Callable[[Row], str], by: str = "pair"
) -> list[Row]:
    """Returns the estimates, best first. `who` words what a row is about."""
    rated = [r for r in overall(summaries) if r["course_n"] and r["course_rating"] is not None]
    if not rated:
        return []
    several = len({_key(row, by) for row in rated}) > 1
    found = (
        writer.analyse("compare", summaries, by=by)
        if several
        else writer.analyse("estimate", summaries)
    )
    best, *others = rows = found.rows
    name, figures = plain(who(best)), writer.say(_FIGURES, **best)
    lead = writer.say(_HIGHEST if several else _ONLY, who=name, figures=figures)
    writer.conclude(lead, sure=best["n"] >= _ANECDOTE_BELOW, lead=True)
    if not several:
        doubt_the_sample(writer, summaries)
        return rows
    for phrase, is_clear in [(_TOO_CLOSE, False), (_CLEAR, True)]:
        if names := [
            plain(who(r)) for r in others if (r["verdict"] == "clearly lower") == is_clear
        ]:
            shown = "; ".join(names[:_MOST_ROWS]) + "; …" * (len(names) > _MOST_ROWS)
            text = writer.say(phrase, who=name, others=shown, id=found.id)
            writer.conclude(text, lead=not is_clear or len(names) == len(others))
    sources = {_key(row, by): row for row in rated} if by == "pair" else {}
    lines = [_line(plain(who(row)), row, sources.get(_key(row, by))) for row in rows[:_MOST_ROWS]]
    writer.table("|".join(writer.say(_HEADER).split("|")[: len(lines[0])]), lines)
    writer.paragraphs += [writer.say(_THE_REST, id=found.id)] * (len(rows) > _MOST_ROWS)
    writer.chart("comparison", _CHART, found)
    doubt_the_sample(writer, summaries)
    return rows


def overall(summaries: Found) -> list[Row]:
    return [row for row in summaries.rows if row.get("period", "overall") == "overall"]


def doubt_the_sample(writer: Writer, summaries: Found) -> None:
    old, inferred = [], []
    for row in overall(summaries):
        who, last = f"{writer.name(row)} ({row['course']})", row.get("course_last_year")
        if last and last <= row["prov_requested_at"].year - _OLD_AFTER_YEARS:
            old.append(f"{who}: {last}")
        if row.get("course_weak_links"):
            inferred.append(f"{who}: {row['course_weak_links']}/{row['course_reviews']}")
    if old:
        writer.doubt(_OLD, _WHO_TEACHES, summaries, listed(old))
    if inferred:
        writer.doubt(_INFERRED, _READ_LINKS, summaries, listed(inferred))
    writer.doubt(_SELF_SELECTED, _READ_COMMENTS, summaries)


def _key(row: Row, by: str) -> tuple[object, ...]:
    return (row["professor_id"], row["course"] if by == "pair" else None)


def _line(who: str, row: Row, source: Row | None) -> list[object]:
    line: list[object] = [who, f"{row['estimate']:.2f} {row['cite']}"]
    line += [f"{row['low']:.2f}–{row['high']:.2f}", decimal(row["mean"]), row["n"]]
    if source:
        cells = [decimal(source["course_difficulty"]), decimal(source["course_rating_sd"])]
        cells += [source["course_last_year"]] if "course_last_year" in source else []
        line += [cell and f"{cell} {source['cite']}" for cell in cells]
    return line
