"""Briefs on one course, and on a shortlist."""

from __future__ import annotations

from ...core._loop import together
from ...core.text._language import Phrase
from ._ratings import doubt_the_sample, rank
from ._writer import Found, Row, Writer, decimal, plain, quoted

_UNITS = Phrase(
    "{course}, {title}, carries {units} {cite}.", "{course}（{title}）的学分为 {units} {cite}。"
)
_NEEDS = Phrase(
    "The prerequisites of {course} are {text} {cite}.", "{course} 的先修要求是 {text} {cite}。"
)
_NEEDS_NOTHING = Phrase(
    "The catalog shows no prerequisite for {course} {cite}.",
    "课程目录未列出 {course} 的先修要求 {cite}。",
)
_GE = Phrase(
    "General education for {course}: {text} {cite}.", "{course} 的通识（GE）类别：{text} {cite}。"
)
_STANDINGS = {
    "met": Phrase("met", "已满足"),
    "unmet": Phrase("not met", "未满足"),
    "conditional": Phrase("met if you pass the courses in progress", "通过在修课程后即满足"),
    "unknown": Phrase("not decided by grades alone", "仅凭成绩无法判断"),
}
_STANDING = Phrase(
    "By the courses that you gave, the prerequisites of {course} are {standing} {cite}.",
    "根据你提供的课程，{course} 的先修要求：{standing} {cite}。",
)
_STILL_NEEDED = Phrase(
    " Still to take, some of them as alternatives: {courses} [{id}].",
    "尚未完成（其中部分可任选其一）：{courses} [{id}]。",
)
_NO_PROMISE = Phrase(
    "Meeting the prerequisites promises no enrolment.", "满足先修要求并不保证能选上课。"
)
_ASK_ADVISOR = Phrase("Confirm with the department's advisor.", "请向院系顾问确认。")
_CHAIN = Phrase("Prerequisites", "先修课程")
_HEADER = Phrase(
    "Course|Units|General education|Prerequisites|Rating|n|Difficulty",
    "课程|学分|通识（GE）|先修要求|评分|n|难度",
)
_RATED = Phrase(
    "{course} has a rating of {course_rating:.2f}, with n = {course_n} {cite}.",
    "{course} 的评分为 {course_rating:.2f}，n = {course_n} {cite}。",
)
_POOLED = Phrase(
    "Ratings and difficulty count every listed professor's reviews together. The service has no "
    "campus-wide search by general education, so only the courses named are covered.",
    "评分和难度合并计算了所列全部教授的评价。该服务不支持按通识（GE）类别搜索全校课程，因此这里只涵盖所列课程。",
)
_SCATTER = Phrase("Rating against difficulty", "评分与难度")
_OVER_TIME = Phrase(
    "How has {who} been rated in {course} over time?", "{who} 在 {course} 的评分有何变化？"
)
_THEIR_COURSES = Phrase("How do the courses of {who} compare?", "{who} 的各门课相比如何？")
_WHO_IS_BEST = Phrase("Who is rated best in {course}?", "{course} 哪位教授评价最好？")


async def course_brief(writer: Writer, course: str, completed: dict[str, str] | None) -> None:
    catalog, professors, chain = await together(
        [
            writer.look_up("catalog", course=course),
            writer.look_up("course_professors", course=course),
            writer.look_up("prerequisites", course=course, completed=completed),
        ]
    )
    if catalog:
        facts = _catalog_facts(writer, catalog.rows[0])
        writer.paragraphs.append(" ".join(facts))
        for fact in facts:
            writer.conclude(fact)
    if chain:
        _standings(writer, chain)
    for best in (rank(writer, professors, writer.name) if professors else [])[:1]:
        who, key, id_ = writer.name(best), best["course"], best["professor_id"]
        writer.follow_up(writer.say(_OVER_TIME, who=who, course=key), course=key, professor=id_)
        writer.follow_up(writer.say(_THEIR_COURSES, who=who), professor=id_)
    if chain and len(chain.frame) > 1:
        writer.chart("prerequisites", _CHAIN, chain, "plan" if professors else "conclusions")
        for row in [each for each in chain.rows if each["depth"] == 1 and each["in_catalog"]][:2]:
            suggest_course(writer, row["course"])


async def shortlist_brief(
    writer: Writer, courses: list[str], completed: dict[str, str] | None
) -> None:
    catalog, professors = await together(
        writer.look_up(method, course=courses) for method in ("catalog", "course_professors")
    )
    totals = writer.analyse("combine", professors) if professors else None
    entries, ratings = ({r["course"]: r for r in f.rows} if f else {} for f in (catalog, totals))
    if not (keys := list(entries | ratings)):
        return
    writer.table(_HEADER, (_line(key, entries.get(key), ratings.get(key)) for key in keys))
    writer.paragraphs.append(writer.say(_POOLED))
    for key in keys:
        facts = _catalog_facts(writer, entries[key]) if key in entries else []
        n = ratings[key]["course_n"] if key in ratings else 0
        facts += [writer.say(_RATED, **ratings[key])] if n else []
        if facts:
            writer.conclude(" ".join(facts), sure=not 0 < n < 5)
        suggest_course(writer, key)
    if completed is not None and entries:
        chain = await writer.look_up("prerequisites", course=list(entries), completed=completed)
        if chain:
            _standings(writer, chain)
    if professors and totals:
        doubt_the_sample(writer, professors)
        if totals.frame["course_difficulty"].notna().any():
            writer.chart("rating_vs_difficulty", _SCATTER, totals)


def suggest_course(writer: Writer, key: str) -> None:
    writer.follow_up(writer.say(_WHO_IS_BEST, course=key), course=key)


def _catalog_facts(writer: Writer, entry: Row) -> list[str]:
    about = {"course": entry["course"], "cite": entry["cite"]}
    facts = []
    if entry["units"]:
        title = _title(entry["title"] or "–")
        facts.append(writer.say(_UNITS, title=title, units=_title(entry["units"]), **about))
    text = quoted(entry["prerequisites"], 1_200)
    facts.append(writer.say(_NEEDS if text else _NEEDS_NOTHING, text=text, **about))
    if entry["general_education"]:
        facts.append(writer.say(_GE, text=quoted(entry["general_education"], 300), **about))
    return facts


def _title(text: str) -> str:
    """In quotation marks if it could be taken for a claim, as "Calculus 2" could."""
    return plain(text) if text.removesuffix(" units").isdigit() else quoted(text) or ""


def _standings(writer: Writer, chain: Found) -> None:
    rows = chain.rows
    judged = [row for row in rows if row["depth"] == 0 and row["status"]]
    for row in judged:
        standing = writer.say(_STANDINGS[row["status"]])
        text = writer.say(_STANDING, course=row["course"], standing=standing, cite=row["cite"])
        needed = (
            r["course"] for r in rows if r["required_by"] == row["course"] and r["still_needed"]
        )
        if courses := ", ".join(dict.fromkeys(needed)):
            text += writer.say(_STILL_NEEDED, courses=courses, id=chain.id)
        writer.conclude(text, lead=True)
    if judged:
        reasons = " ".join(f"{row['course']}: {row['reasons']}" for row in judged)
        writer.doubt(_NO_PROMISE, _ASK_ADVISOR, chain, reasons)


def _line(key: str, entry: Row | None, rating: Row | None) -> list[object]:
    cells: list[object] = [key]
    for name in ("units", "general_education", "prerequisites"):
        text = entry and entry[name] and _title(entry[name])
        cells.append(entry and text and f"{text} {entry['cite']}")
    if not rating or not rating["course_n"]:
        return [*cells, None, None, None]
    figures = (
        decimal(rating["course_rating"]),
        rating["course_n"],
        decimal(rating["course_difficulty"]),
    )
    return cells + [figure and f"{figure} {rating['cite']}" for figure in figures]
