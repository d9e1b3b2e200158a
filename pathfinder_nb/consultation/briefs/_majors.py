"""The brief on changing major. It sets the rules beside the student's record, and never judges."""

from __future__ import annotations

import re

from ...core.text._codes import course_key
from ...core.text._language import Phrase
from ._writer import Found, Row, Writer, plain, quoted

# Model-written. Each English name is looked up as it stands.
CHINESE_MAJORS = {
    "Aerospace Science and Engineering": "航空航天 航空航天工程",
    "Animal Science": "动物科学",
    "Anthropology": "人类学",
    "Applied Mathematics": "应用数学 应数",
    "Biochemistry and Molecular Biology": "生物化学 生物化学与分子生物学 生化",
    "Biological Sciences": "生物 生物学 生物科学",
    "Biomedical Engineering": "生物医学工程",
    "Biotechnology": "生物技术",
    "Chemical Engineering": "化学工程 化工",
    "Chemistry": "化学",
    "Civil Engineering": "土木 土木工程",
    "Cognitive Science": "认知科学",
    "Communication": "传播 传播学 传媒",
    "Computer Engineering": "计算机工程",
    "Computer Science": "计算机 计算机科学",
    "Computer Science and Engineering": "计算机科学与工程",
    "Data Science": "数据科学",
    "Design": "设计",
    "Economics": "经济 经济学",
    "Electrical Engineering": "电气工程 电子工程",
    "English": "英语 英文",
    "Food Science": "食品科学",
    "History": "历史 历史学",
    "International Relations": "国际关系",
    "Linguistics": "语言学",
    "Managerial Economics": "管理经济学",
    "Mathematics": "数学",
    "Mechanical Engineering": "机械 机械工程",
    "Philosophy": "哲学",
    "Physics": "物理 物理学",
    "Political Science": "政治学",
    "Psychology": "心理 心理学",
    "Sociology": "社会学",
    "Statistics": "统计 统计学",
}
IN_ENGLISH = {name: major for major, names in CHINESE_MAJORS.items() for name in names.split()}

_COURSE = re.compile(r"\b(?!GPA|AND|OR\b)[A-Z]{2,4} ?\d{1,3}[A-Z]{0,3}\b(?!\.\d)")
_RULE = Phrase("To change into {major}: {text} {cite}.", "转入 {major} 的要求：{text} {cite}。")
_NOT_SHOWN = Phrase(
    "The requirements are not displayed, which does not mean that there are none",
    "要求未显示，但这并不表示没有要求",
)
_YOU_HAVE = Phrase("You gave {course}: {grade} {cite}.", "你提供的 {course}：{grade} {cite}。")
_YOUR_GPA = Phrase(
    "Your GPA, as you gave it, is {gpa:g} {cite}.", "你自述的 GPA 为 {gpa:g} {cite}。"
)
_NOT_GIVEN = Phrase(
    "Named, but not among your courses: {courses}.", "要求中提到但你未提供：{courses}。"
)
_NO_VERDICT = Phrase(
    "Only the department can say whether you are eligible.", "是否符合条件只能由院系判定。"
)
_MAY_CHANGE = Phrase(
    "The rules may have changed, and they are not the major's whole curriculum.",
    "这些规定可能已有变化，也不是该专业的完整培养方案。",
)
_ASK = Phrase("Confirm them with the major's advisor.", "请向该专业的顾问确认。")
_THESE_COURSES = Phrase("What are these courses like: {courses}?", "这些课怎么样：{courses}？")


async def major_brief(
    writer: Writer, majors: list[str], completed: dict[str, str] | None, gpa: float | None
) -> None:
    names = [IN_ENGLISH.get(re.sub("(?:专业|系)$", "", name), name) for name in majors]
    found = await writer.look_up("major_requirements", major=names)
    if not found:
        return
    rules = found.rows
    labels = [plain(f"{r['major'] or r['major_code']} {r['degree'] or ''}") for r in rules]
    lines = [[f"{_text(writer, rule, 4_000)} {rule['cite']}" for rule in rules]]
    for label, rule in zip(labels, rules, strict=True):
        text = writer.say(_RULE, major=label, text=_text(writer, rule, 1_500), cite=rule["cite"])
        writer.conclude(text, sure=bool(rule["requirements_known"]))
    record = writer.record(completed or {}, gpa) if completed or gpa is not None else None
    if record:
        lines.append([_beside(writer, rule, record) for rule in rules])
    writer.table("|".join(label.replace("|", "/") for label in labels), lines)
    named = list(dict.fromkeys(key for rule in rules for key in _courses_in(rule)))
    for row in record.rows if record else []:
        if row["course"] and row["course"] not in named:
            writer.paragraphs.append(writer.say(_YOU_HAVE, **row))
    writer.paragraphs.append(writer.say(_NO_VERDICT))
    writer.doubt(_MAY_CHANGE, _ASK, found)
    if named := named[:12]:
        writer.follow_up(writer.say(_THESE_COURSES, courses=", ".join(named)), course=named)


def _text(writer: Writer, rule: Row, longest: int) -> str:
    text = quoted(rule["requirements_text"], longest) if rule["requirements_known"] else None
    return text or writer.say(_NOT_SHOWN)


def _courses_in(rule: Row) -> list[str]:
    return [course_key(code) for code in _COURSE.findall(rule["requirements_text"] or "")]


def _beside(writer: Writer, rule: Row, record: Found) -> str:
    named, rows = _courses_in(rule), record.rows
    parts = [writer.say(_YOU_HAVE, **row) for row in rows if row["course"] in named]
    given = {row["course"] for row in rows if row["course"]}
    if given and (missing := [key for key in dict.fromkeys(named) if key not in given]):
        parts.append(writer.say(_NOT_GIVEN, courses=", ".join(missing)))
    parts += [writer.say(_YOUR_GPA, **row) for row in rows if row["gpa"] is not None]
    return " ".join(parts) or "–"
