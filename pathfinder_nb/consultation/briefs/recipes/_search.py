"""Finding courses by their words, subject, general education, level, units or season."""

from __future__ import annotations

from ....core._privacy import caveat
from ....core.text._codes import parse_code
from ....core.text._language import Phrase
from .._outcomes import Empty, Found, Row, rows_of
from .._request import BriefRequest, Search
from .._writer import Writer
from ._courses import TITLE
from ._ratings import COURSE, MOST_ROWS

_SUBJECT_REQUESTS = 11
_LEVELS = {"lower": range(100), "upper": range(100, 200), "graduate": range(200, 300)}

_NEEDS_A_CATALOG = Phrase(
    "Our sources cannot say which courses fit, as CourseScope looks up one course at a time and "
    "no catalog file is loaded. Search the General Catalog or Schedule Builder, then name the "
    "courses here to compare them.",
    "CourseScope 一次只能查一门课，且没有加载课程目录文件，"
    "所以我们的数据来源无法回答哪些课符合条件。"
    "请先在 General Catalog 或 Schedule Builder 中搜索，再在这里列出课程进行比较。",
)
CATALOG_WOULD_ADD = caveat(
    "A catalog file would add a search of every course, and what each one leads to. Set "
    "PATHFINDER_CATALOG, or give catalog= to the consultation.",
    "课程目录文件可以补充全校课程的搜索，以及每门课的后续课程。请设置 PATHFINDER_CATALOG，"
    "或在创建咨询时给出 catalog=。",
)
_REVIEWED = Phrase(
    "Among the courses that students have reviewed, these match [{id}].",
    "在有学生评价的课程中，以下这些符合条件 [{id}]。",
)
_NONE_REVIEWED = Phrase(
    "No course that students have reviewed matches, going by codes and titles alone.",
    "仅按课程编号和名称查找，有学生评价的课程中没有符合条件的。",
)
_NOT_RANKED = Phrase(
    "They are not ranked by rating or difficulty. Name a few to compare them.",
    "它们没有按评分或难度排序。列出其中几门，就可以进行比较。",
)
_THE_REST = Phrase("The others are in the evidence [{id}].", "其余见证据 [{id}]。")


async def search(writer: Writer, request: BriefRequest) -> None:
    assert request.search
    await _among_the_reviewed(writer, request.search)


async def _among_the_reviewed(writer: Writer, wanted: Search) -> None:
    writer.notices.append(writer.say(CATALOG_WOULD_ADD))
    needs_entries = wanted.ge or wanted.units or wanted.no_prerequisites or wanted.offered
    if needs_entries or not (wanted.text or wanted.subject):
        writer.answer(writer.say(_NEEDS_A_CATALOG))
        return
    if wanted.text:
        found = await writer.look_up("search", q=wanted.text, type="course", limit=100)
    else:
        found = await writer.look_up(
            "subject_courses", subject=wanted.subject, budget=_SUBJECT_REQUESTS
        )
    rows = [row for row in rows_of(found) if row["in_catalog"] and _fits(row, wanted)]
    if isinstance(found, Found) and rows:
        writer.answer(writer.say(_REVIEWED, id=found.id))
        lines = [[row["course"], row.in_table("title")] for row in rows[: 2 * MOST_ROWS]]
        writer.paragraph(writer.table([COURSE, TITLE], lines))
        if len(rows) > len(lines):
            writer.paragraph(writer.say(_THE_REST, id=found.id))
        writer.paragraph(writer.say(_NOT_RANKED))
        writer.follow_up(course=[row["course"] for row in rows[:MOST_ROWS]])
    elif isinstance(found, Found | Empty):
        writer.answer(writer.say(_NONE_REVIEWED))


def _fits(row: Row, wanted: Search) -> bool:
    code = parse_code(row["course"])
    if code is None or wanted.subject not in (None, code.subject):
        return False
    return wanted.level is None or code.number in _LEVELS[wanted.level]
