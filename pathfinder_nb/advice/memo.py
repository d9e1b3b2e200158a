"""A memo on a subject: three findings, the figures behind them, and what is missing."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ..core.codes import parse_code
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.terms import term_of
from ..sources.grades.columns import NOT_TEACHING
from .comparisons import COURSE, OFFICIAL_GPA, RATING, RATINGS, doubt_the_sample
from .grade_trend_briefs import (
    change_in_brief,
    has_fallen,
    method_of_changes,
    table_of_changes,
    tested,
)
from .memo_limits import say_limits
from .memo_research import (
    Gathered,
    gather,
    has_many_low_grades,
    has_nothing,
    is_rated_low,
)
from .request import BriefRequest
from .writer import Empty, Found, Outcome, Row, Writer, rows_of

_FINDINGS = 3
_MOST_NAMED = 5
_MOST_ROWS = 10

NOT_FOR_PERSONNEL = caveat(
    "Reviewers choose themselves and ratings carry known biases, so none of this is fit for "
    "hiring, promotion or any other personnel decision.",
    "评价者是自愿参与的，且评分存在已知的偏差，因此这些内容都不能用于聘用、晋升或其他人事决定。",
)
_UNKNOWN = Phrase(
    "Our sources have no course of the subject {subject}.", "数据来源中没有 {subject} 学科的课程。"
)
_MOST_LOW = Phrase(
    "{course_name} has the most D and F grades beyond the subject's rate: {share_df} of its "
    "{graded_words}, against {subject_share_df}.",
    "{course_name} 超出本学科总体水平的 D 和 F 最多：占 {graded_words}的 {share_df}，"
    "而本学科总体为 {subject_share_df}。",
)
_NONE_LOW = Phrase(
    "No course has clearly more D and F grades than the subject's {subject_share_df}.",
    "没有哪门课的 D 和 F 比例明显高于本学科总体的 {subject_share_df}。",
)
_WIDEST = Phrase(
    "{course_name} is the widest bottleneck: it is {holds_up_words}.",
    "{course_name} 是最大的瓶颈：它{holds_up_words}。",
)
_RAREST = Phrase(
    "{course_name} is a bottleneck that seldom runs: it is {holds_up_words}.",
    "{course_name} 是很少开课的瓶颈课程：它{holds_up_words}。",
)
_RAN = Phrase("It {terms_run_words}.", "{terms_run_words}。")
_MOST_RATED = Phrase(
    "{course_name} is the most reviewed course, rated {course_rating} out of 5 in "
    "{course_n_words}.",
    "{course_name} 的评价最多，评分为 {course_rating} 分（满分 5 分，{course_n_words}）。",
)
_NONE_RATED_LOW = Phrase(
    "No course is rated clearly under the subject's {usual} out of 5.",
    "没有哪门课的评分明显低于本学科的 {usual} 分（满分 5 分）。",
)
_ON = Phrase("{course}: {text}", "{course}：{text}")
_ENROLMENT = Phrase("### Term by term", "### 各学期情况")
_EACH_TERM = Phrase(
    "These are the subject's totals by term [{id}].", "以下是本学科各学期的合计 [{id}]。"
)
_IN_TERM = Phrase(
    "{term} had {enrolment_words}, with {share_df_words}.",
    "{term}{enrolment_words}，{share_df_words}。",
)
_A_YEAR_BEFORE = Phrase(
    "A year before, they were {enrolment} and {share_df}.",
    "一年前分别为 {enrolment} 和 {share_df}。",
)
_GRADE_CHANGES = Phrase("### Changes in grades", "### 成绩的变化")
_NO_WAY_ROUND = Phrase(
    "Other courses of the subject cannot be reached without these [{id}].",
    "不修这些课，就无法修读本学科的另一些课程 [{id}]。",
)
_RUNS_IN = Phrase("Has run in", "开课季节")
_ITEM = Phrase("- **{course}**: {text}", "- **{course}**：{text}")
_ATTENTION = Phrase("### Needs attention", "### 需要关注")
_MANY_LOW = Phrase(
    "{share_df} of its {graded_words} are a D or F, against {subject_share_df} in the subject.",
    "{graded_words}中有 {share_df} 是 D 或 F，而本学科总体为 {subject_share_df}。",
)
_GRADES_FELL = Phrase(
    "Its grades have fallen by more than chance {cite}.", "成绩的下降超出偶然波动 {cite}。"
)
_RATED_LOW = Phrase(
    "Reviewers rate it {course_rating} out of 5 in {course_n_words}, clearly under the subject's "
    "{usual}.",
    "评价者给出 {course_rating} 分（满分 5 分，{course_n_words}），明显低于本学科的 {usual} 分。",
)
_MOVED = Phrase(
    "Its rating {way} from {previous_rating} to {recent_rating} (ratings: {previous_n}, then "
    "{recent_n}).",
    "评分从 {previous_rating} {way}到 {recent_rating}"
    "（前后分别有 {previous_n} 条和 {recent_n} 条评分）。",
)
_ROSE, _FELL = Phrase("rose", "上升"), Phrase("fell", "下降")
_GONE = Phrase("It is not in the current catalog.", "现行课程目录中没有这门课。")
_HOLDS_UP = Phrase("It is {holds_up_words}.", "它{holds_up_words}。")
_CHANGES = Phrase("### Changes in ratings", "### 评分的变化")
_HOW_COMPARED = Phrase(
    "The last two years are set against the two before. Only changes too large to be chance are "
    "listed.",
    "这里把近两年与此前两年相比，只列出大到不像是偶然的变化。",
)
_NO_CHANGE = Phrase(
    "No course that could be tested changed by more than chance gives [{id}].",
    "能够检验的课程中，没有一门的变化超出偶然波动 [{id}]。",
)
_FIGURES = Phrase("### The largest courses", "### 规模最大的课程")
_GRADED, _LOW = Phrase("Letter grades", "字母成绩人数"), Phrase("D or F", "D 或 F 的比例")
_BOTTLENECKS = Phrase("### Bottleneck prerequisites", "### 瓶颈先修课")
_WAITING = Phrase("Courses that wait on it", "受其制约的课程数")
_REQUIRED_FOR = Phrase("Required for", "直接要求它的课程")
_NO_BOTTLENECK = Phrase(
    "No course is the only way into several others.", "没有哪门课是通往多门课程的唯一途径。"
)
_THEMES = Phrase("### What students say", "### 学生怎么说")
_THEME = Phrase(
    "{count_words}, against {share_elsewhere} in the other courses.",
    "{count_words}，其他课程中为 {share_elsewhere}。",
)
_NO_THEME = Phrase(
    "No phrase sets one course's recent reviews apart from the others'.",
    "没有哪种说法在某门课的近年评价中明显多于其他课程。",
)


async def memo(writer: Writer, request: BriefRequest) -> None:
    assert request.subject
    found = await gather(writer, request.subject)
    if has_nothing(found):
        writer.answer(writer.say(_UNKNOWN, subject=found.subject))
        return
    if not (rows_of(found.totals) or rows_of(found.grades) or rows_of(found.entries)):
        return  # the writer says what failed
    findings = itertools.islice(filter(None, _findings(writer, found)), _FINDINGS)
    writer.answer("\n".join(f"{number}. {each}" for number, each in enumerate(findings, 1)))
    writer.paragraph(f"**{writer.say(NOT_FOR_PERSONNEL)}**")
    _say_attention(writer, found)
    _say_terms(writer, found)
    _say_grade_changes(writer, found)
    _say_bottlenecks(writer, found)
    _say_figures(writer, found)
    _say_changes(writer, found)
    _say_themes(writer, found)
    say_limits(writer, found)
    if isinstance(found.ratings, Found):
        doubt_the_sample(writer, found.ratings)


def real_changes(changes: Found | None) -> list[Row]:
    return [row for row in rows_of(changes) if row["beyond_chance"]]


def _findings(writer: Writer, found: Gathered) -> Iterator[str]:
    """The most telling first: official figures before opinion, what stands out before the rest."""

    def about(phrase: Phrase, row: Row) -> str:
        return writer.say(phrase, row, course_name=f"**{row['course']}**")

    def on(row: Row, text: str) -> str:
        return writer.say(_ON, course=f"**{row['course']}**", text=text)

    low = _with_many_low_grades(found)
    for row in low[:1]:
        yield writer.sentences([about(_MOST_LOW, row), _if_gone(writer, found, row["course"])])
    if isinstance(changes := found.grade_changes, Found) and tested(changes):
        yield change_in_brief(writer, changes, found.subject)
    of_ratings = _of_ratings(writer, found)
    yield from (on(row, why) for row, why in of_ratings[:1])
    if widest := rows_of(found.bottlenecks):
        wide = (row for row in widest if 4 * row["holds_up"] >= widest[0]["holds_up"])
        seldom = list(filter(_seldom_runs, wide))
        row = (seldom or widest)[0]
        ran = writer.say(_RAN, row) if row["terms_run"] is not None else ""
        yield writer.sentences([about(_RAREST if seldom else _WIDEST, row), ran])
    yield from (writer.say(_NONE_LOW, row) for row in rows_of(found.grades)[:1] if not low)
    yield _latest_term(writer, found)
    yield from (on(row, writer.say(_THEME, row)) for row in _themes(found)[:1])
    yield from (about(_MOST_RATED, row) for row in _most_rated_first(found)[:1])
    if (usual := _usual_rating(found)) and not of_ratings:
        yield writer.say(_NONE_RATED_LOW, usual=usual[1])
    if isinstance(found.bottlenecks, Empty):
        yield writer.say(_NO_BOTTLENECK)


def _with_many_low_grades(found: Gathered) -> list[Row]:
    """Over all the terms, unless its grades have since risen to the subject's."""
    changed = (row for row in rows_of(found.grade_changes) if row["beyond_chance"])
    since = {row["course"]: row["recent_share_df"] for row in changed}
    low = filter(has_many_low_grades, rows_of(found.grades))
    return [row for row in low if since.get(row["course"], 1) > row["subject_share_df"]]


def _seldom_runs(row: Row) -> bool:
    """For a graduate course, once a year is usual."""
    is_graduate = (code := parse_code(row["course"])) and code.number >= 200
    ran = row["terms_run"]
    return not is_graduate and ran is not None and 2 * ran <= row["terms_on_file"]


def _if_gone(writer: Writer, found: Gathered, course: str) -> str:
    offered = _by_course(found.entries) if found.has_the_catalog else {}
    return writer.say(_GONE) if offered and course not in offered else ""


def _usual_rating(found: Gathered) -> tuple[float, str] | None:
    """The subject's mean, and a reference to it."""
    for row in rows_of(found.overall):
        if row[name := "rating" if "rating" in row.cells else "course_rating"]:
            return row[name], row.value(name)
    return None


def _of_ratings(writer: Writer, found: Gathered) -> list[tuple[Row, str]]:
    """The courses whose rating fell or is low, each with the reason."""
    fallen = (row for row in real_changes(found.changes) if row["course_trend_delta"] < 0)
    reasons = [(row, _moved(writer, row)) for row in fallen]
    if usual := _usual_rating(found):
        low = (row for row in _most_rated_first(found) if is_rated_low(row, usual[0]))
        reasons += [(row, writer.say(_RATED_LOW, row, usual=usual[1])) for row in low]
    return reasons


def _say_attention(writer: Writer, found: Gathered) -> None:
    """The most reasons first, and among equals the most D and F grades beyond the usual.

    A course that is no longer offered comes last.
    """
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for row in _with_many_low_grades(found):
        reasons[row["course"]].append(writer.say(_MANY_LOW, row))
    for row in rows_of(found.grade_changes):
        if row["beyond_chance"] and has_fallen(row):
            reasons[row["course"]].append(writer.say(_GRADES_FELL, row))
    for row, why in _of_ratings(writer, found):
        reasons[row["course"]].append(why)
    held_up, lines = _by_course(found.bottlenecks), []
    gone = {course: _if_gone(writer, found, course) for course in reasons}
    for course in sorted(reasons, key=lambda e: (gone[e], -len(reasons[e])))[:_MOST_NAMED]:
        waiting = writer.say(_HOLDS_UP, held_up[course]) if course in held_up else ""
        lines.append(_item(writer, course, [*reasons[course], waiting, gone[course]]))
        writer.follow_up(course=course)
    _section(writer, _ATTENTION, "\n".join(lines))


def _say_terms(writer: Writer, found: Gathered) -> None:
    """A view draws the terms under the paragraph that cites them all, as it does bottlenecks."""
    if isinstance(found.terms, Found):
        said = [_latest_term(writer, found), writer.say(_EACH_TERM, id=found.terms.id)]
        _section(writer, _ENROLMENT, writer.sentences(said))


def _latest_term(writer: Writer, found: Gathered) -> str:
    rows = {term_of(row["term"]).code: row for row in rows_of(found.terms) if row["graded"]}
    if not rows:
        return ""
    before = rows.get(max(rows) - 100)
    earlier = writer.say(_A_YEAR_BEFORE, before) if before else ""
    return writer.sentences([writer.say(_IN_TERM, rows[max(rows)]), earlier])


def _say_grade_changes(writer: Writer, found: Gathered) -> None:
    if isinstance(changes := found.grade_changes, Found):
        table = table_of_changes(writer, changes)
        parts = [table or change_in_brief(writer, changes, found.subject)]
        parts.append(method_of_changes(writer, changes))
        _section(writer, _GRADE_CHANGES, "\n\n".join(filter(None, parts)))


def _say_changes(writer: Writer, found: Gathered) -> None:
    if found.changes is None:
        return
    rows, id_ = real_changes(found.changes), found.changes.id
    if all(row["course_trend_delta"] is None for row in found.changes.rows):
        return  # the limits say that none could be tested
    text = "\n".join(_item(writer, row["course"], [_moved(writer, row)]) for row in rows)
    text = text or writer.say(_NO_CHANGE, id=id_)
    _section(writer, _CHANGES, f"{writer.say(_HOW_COMPARED)}\n\n{text}")


def _moved(writer: Writer, row: Row) -> str:
    return writer.say(
        _MOVED, row, way=writer.say(_FELL if row["course_trend_delta"] < 0 else _ROSE)
    )


def _say_figures(writer: Writer, found: Gathered) -> None:
    graded, rated = _by_course(found.grades), _by_course(found.totals)
    courses = sorted(graded, key=lambda course: -graded[course]["graded"])
    courses += [row["course"] for row in _most_rated_first(found) if row["course"] not in graded]
    lines = [
        [
            course,
            *_cells(graded.get(course), "graded", "gpa", "share_df"),
            *_cells(rated.get(course), "course_rating", "course_n"),
        ]
        for course in courses[:_MOST_ROWS]
    ]
    if lines:
        headings = [COURSE, _GRADED, OFFICIAL_GPA, _LOW, RATING, RATINGS]
        _section(writer, _FIGURES, writer.table(headings, lines))
    if graded:
        writer.paragraph(writer.say(NOT_TEACHING))


def _say_bottlenecks(writer: Writer, found: Gathered) -> None:
    if isinstance(found.bottlenecks, Empty):
        _section(writer, _BOTTLENECKS, writer.say(_NO_BOTTLENECK))
    if not isinstance(found.bottlenecks, Found):
        return
    graded = _by_course(found.grades)
    lines = [
        [
            row["course"],
            *_cells(row, "holds_up", "required_for"),
            row.worded("seasons_run") if row["seasons_run"] else None,
            *_cells(graded.get(row["course"]), "share_df"),
        ]
        for row in found.bottlenecks.rows[:_MOST_NAMED]
    ]
    _section(writer, _BOTTLENECKS, writer.say(_NO_WAY_ROUND, id=found.bottlenecks.id))
    writer.paragraph(writer.table([COURSE, _WAITING, _REQUIRED_FOR, _RUNS_IN, _LOW], lines))


def _themes(found: Gathered) -> list[Row]:
    """Each course's surest theme, those that most reviews share first."""
    surest = {row["course"]: row for row in reversed(rows_of(found.themes))}
    return sorted(surest.values(), key=lambda row: -row["count"])


def _say_themes(writer: Writer, found: Gathered) -> None:
    if found.themes is None:
        return
    lines = []
    for row in _themes(found)[:_MOST_NAMED]:
        quotation = row.worded("quotation") if row["quotation"] else ""
        lines.append(_item(writer, row["course"], [writer.say(_THEME, row), quotation]))
    _section(writer, _THEMES, "\n".join(lines) or writer.say(_NO_THEME))


def _section(writer: Writer, heading: Phrase, text: str) -> None:
    if text:
        writer.paragraph(f"{writer.say(heading)}\n\n{text}")


def _item(writer: Writer, course: str, sentences: list[str]) -> str:
    return writer.say(_ITEM, course=course, text=writer.sentences(sentences))


def _cells(row: Row | None, *columns: str) -> list[str | None]:
    return [row.in_table(column) if row else None for column in columns]


def _by_course(outcome: Outcome | None) -> dict[str, Row]:
    return {row["course"]: row for row in outcome.rows} if isinstance(outcome, Found) else {}


def _most_rated_first(found: Gathered) -> list[Row]:
    return sorted(rows_of(found.totals), key=lambda row: -(row["course_n"] or 0))
