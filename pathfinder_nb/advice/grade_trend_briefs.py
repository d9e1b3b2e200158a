"""Changes in official grades: a brief of their own, and a part of the memo."""

from __future__ import annotations

from ..core.language import Phrase
from ..sources.grades.columns import NOT_TEACHING
from ..stats.grade_changes import changes_in_grades
from .comparisons import COURSE, has_grade_files, say_what_files_would_add
from .request import BriefRequest
from .writer import Empty, Found, Outcome, Row, Writer

_MOST_ROWS = 8

_TITLE = Phrase("Changes in official grades in {about}", "{about} 官方成绩的变化")
_MOVED = Phrase(
    "the GPA went from {earlier_gpa} to {recent_gpa}, and the share of D and F from "
    "{earlier_share_df} to {recent_share_df}",
    "绩点从 {earlier_gpa} 变为 {recent_gpa}，D 和 F 的比例从 {earlier_share_df} 变为 "
    "{recent_share_df}",
)
_CHANGED = Phrase(
    "Grades in {course} have {way} since {since} by more than chance: {moved}.",
    "{course} 的成绩自 {since}以来{way}，幅度超出偶然波动：{moved}。",
)
_FALLEN, _RISEN = Phrase("fallen", "下降"), Phrase("risen", "上升")
_ALSO = Phrase("They changed in {courses} too {cite}.", "{courses} 的成绩也有变化 {cite}。")
_NONE_SURE = Phrase(
    "Grades in {about} show no sure change since {since}.",
    "自 {since}以来，{about} 的成绩没有确凿的变化。",
)
_NEAREST = Phrase("The one to watch is {course}: {moved}.", "最值得留意的是 {course}：{moved}。")
_AS_IT_IS = Phrase("In {course}, {moved}.", "{course} 的{moved}。")
_TOO_FEW = Phrase(
    "The grade files have too few classes of {about} to test for a change [{id}].",
    "成绩文件中 {about} 的授课次数太少，无法检验变化 [{id}]。",
)
_NO_FILES = Phrase(
    "Our sources cannot say whether grades have changed, as no grade files are loaded.",
    "没有加载成绩文件，我们的数据来源无法判断成绩是否有变化。",
)
_NOT_ON_FILE = Phrase(
    "The grade files have no class of {about}.", "成绩文件中没有 {about} 的班级。"
)
_METHOD = Phrase(
    "{recent_from} to {recent_to} is set against the earlier terms, back to {earlier_from}, "
    "without summers. A change counts if it is larger than the course's classes differ anyway, "
    "allowing for who taught and for the number of courses. One that could be chance may still be "
    "real.",
    "这里把 {recent_from}至 {recent_to}与此前自 {earlier_from}起的各学期相比，不含夏季。"
    "考虑任课教师和课程数量之后，变化仍大于各次授课之间通常的差异，才算超出偶然波动。"
    "可能是偶然的变化，也未必不是真的。",
)
_HEADINGS = (
    COURSE,
    Phrase("GPA before", "此前绩点"),
    Phrase("GPA since", "近期绩点"),
    Phrase("D or F before", "此前 D 或 F"),
    Phrase("D or F since", "近期 D 或 F"),
    Phrase("The change", "变化"),
)
_FIGURES = ("earlier_gpa", "recent_gpa", "earlier_share_df", "recent_share_df")
_SURE, _UNSURE = (
    Phrase("**more than chance**", "**超出偶然波动**"),
    Phrase("could be chance", "可能是偶然"),
)


async def grade_trends(writer: Writer, request: BriefRequest) -> None:
    if not has_grade_files(writer):
        writer.answer(writer.say(_NO_FILES))
        say_what_files_would_add(writer)
        return
    about = request.about
    found = await look_up_changes(writer, about, request.subject, request.courses or None)
    if isinstance(found, Empty):
        writer.answer(writer.say(_NOT_ON_FILE, about=about))
    elif isinstance(found, Found):
        writer.answer(change_in_brief(writer, found, about), sure=bool(_sure_changes(found)))
        if len(found.rows) > 1:
            writer.paragraph(table_of_changes(writer, found, is_whole=bool(request.course)))
        writer.note(method_of_changes(writer, found))
        writer.note(writer.say(NOT_TEACHING))
        if tested(found):
            writer.chart("grade_trends", _HEADINGS[-1], found)


async def look_up_changes(
    writer: Writer, about: str, subject: str | None, courses: list[str] | None = None
) -> Outcome:
    client = writer.sources.client("grades")
    title = writer.say(_TITLE, about=about)
    return await writer.work_out(title, lambda: changes_in_grades(client, subject, courses))


def _sure_changes(found: Found) -> list[Row]:
    """The falls first."""
    rows = (row for row in found.rows if row["beyond_chance"])
    return sorted(rows, key=lambda row: not has_fallen(row))


def has_fallen(row: Row) -> bool:
    return bool(row["gpa_change"] < 0 if row["gpa_beyond_chance"] else row["share_df_change"] > 0)


def change_in_brief(writer: Writer, found: Found, about: str) -> str:
    if sure := _sure_changes(found):
        others = sure[1:_MOST_ROWS]
        cite = f"[{', '.join(row.citation for row in others)}]"
        also = writer.say(_ALSO, courses=writer.joined(row["course"] for row in others), cite=cite)
        way = writer.say(_FALLEN if has_fallen(sure[0]) else _RISEN)
        changed = _about(writer, _CHANGED, sure[0], way=way, since=sure[0].value("recent_from"))
        return writer.sentences([changed, also if others else ""])
    if not (rows := tested(found)):
        said = [writer.say(_TOO_FEW, about=about, id=found.id)]
    else:
        said = [writer.say(_NONE_SURE, about=about, since=rows[0].value("recent_from"))]
    first = found.rows[0]
    if len(found.rows) == 1 and first["gpa_change"] is not None:
        said.append(_about(writer, _AS_IT_IS, first))
    elif _is_notable(first):
        said.append(_about(writer, _NEAREST, first))
    return writer.sentences(said)


def table_of_changes(writer: Writer, found: Found, *, is_whole: bool = False) -> str:
    rows = tested(found) if is_whole else list(filter(_is_notable, found.rows))[:_MOST_ROWS]
    lines = [
        [
            row["course"],
            *map(row.in_table, _FIGURES),
            writer.say(_SURE if row["beyond_chance"] else _UNSURE),
        ]
        for row in rows
    ]
    return writer.table(_HEADINGS, lines) if lines else ""


def method_of_changes(writer: Writer, found: Found) -> str:
    return writer.say(_METHOD, found.rows[0]) if tested(found) else ""


def _about(writer: Writer, phrase: Phrase, row: Row, **values: str) -> str:
    return writer.say(
        phrase, course=f"**{row['course']}**", moved=writer.say(_MOVED, row), **values
    )


def tested(found: Found) -> list[Row]:
    return [row for row in found.rows if row["p_value"] is not None]


def _is_notable(row: Row) -> bool:
    """Chance gives a change like it in fewer than half of all subjects."""
    return row["p_value"] is not None and bool(row["p_value"] < 0.5)
