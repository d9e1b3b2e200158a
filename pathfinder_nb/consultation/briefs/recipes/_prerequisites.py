"""What a course requires, and how the student's courses stand against that."""

from __future__ import annotations

from ....core._privacy import caveat
from ....core.text._language import Phrase
from .._outcomes import Found, Row, rows_of
from .._request import BriefRequest
from .._writer import Writer
from ._entries import look_up_entries, say_what_is_unlisted, say_where_the_file_differs, sentence
from ._student import say_which_record

_STANDINGS = {
    "met": Phrase(
        "By the courses that you gave, you meet the prerequisites of {course} {cite}.",
        "根据你提供的课程，你已满足 {course} 的先修要求 {cite}。",
    ),
    "unmet": Phrase(
        "By the courses that you gave, you do not yet meet the prerequisites of {course} {cite}.",
        "根据你提供的课程，你尚未满足 {course} 的先修要求 {cite}。",
    ),
    "conditional": Phrase(
        "You will meet the prerequisites of {course} if you do well enough in your courses in "
        "progress {cite}.",
        "只要在修的课程达到要求，你就能满足 {course} 的先修要求 {cite}。",
    ),
    "unknown": Phrase(
        "The courses that you gave do not settle whether you meet the prerequisites of {course} "
        "{cite}.",
        "仅凭你提供的课程，无法判断你是否满足 {course} 的先修要求 {cite}。",
    ),
}
_STILL_NEEDED = Phrase(
    "Still to take, some of them as alternatives: {courses} [{id}].",
    "尚未完成（其中部分可任选其一）：{courses} [{id}]。",
)
_NO_PROMISE = caveat(
    "Meeting the prerequisites promises no enrolment.", "满足先修要求并不保证能选上课。"
)
_ASK_ADVISOR = caveat("Confirm with the department's advisor.", "请向院系顾问确认。")
_SAY_WHAT_YOU_HAVE = Phrase(
    "Say which courses you have taken, with your grades, to have them checked against this.",
    "告诉我你修过哪些课、成绩如何，就可以对照这些要求检查。",
)
_CHAIN = Phrase("Prerequisites", "先修课程")


async def prerequisites(writer: Writer, request: BriefRequest) -> None:
    entries = await look_up_entries(writer, request.courses)
    chain = await _look_up_chain(writer, request, list(entries.rows)) if entries.rows else None
    verdicts = {row["course"]: row for row in _judged(chain)}
    # In "do I need A before B", the question is about B.
    leads_on = {row["course"] for row in rows_of(chain) if row["required_by"] in entries.rows}
    for course, entry in sorted(entries.rows.items(), key=lambda item: item[0] in leads_on):
        if chain and course in verdicts:
            _say_verdict(writer, chain, verdicts[course])
        writer.answer(sentence(writer, entry, "prerequisites"))
        writer.follow_up(course=course, focus="professors")
        if entry["prerequisites"]:
            writer.follow_up(plan=course)
    say_where_the_file_differs(writer, entries, "prerequisites")
    say_what_is_unlisted(writer, entries)
    if verdicts:
        say_which_record(writer, request)
    has_some = any(entry["prerequisites"] for entry in entries.rows.values())
    if has_some and writer.record(request) is None:
        writer.paragraph(writer.say(_SAY_WHAT_YOU_HAVE))
    if chain and len(chain.rows) > 1:
        writer.chart("prerequisites", _CHAIN, chain)


async def add_to_overview(writer: Writer, request: BriefRequest, courses: list[str]) -> None:
    chain = await _look_up_chain(writer, request, courses)
    if chain is None:
        return
    for row in _judged(chain):
        _say_verdict(writer, chain, row)
    if _judged(chain):
        say_which_record(writer, request)
    if len(courses) == 1 and len(chain.rows) > 1:
        writer.chart("prerequisites", _CHAIN, chain, "plan")
        for row in [each for each in chain.rows if each["depth"] == 1 and each["in_catalog"]][:2]:
            writer.follow_up(course=row["course"], focus="professors")


async def _look_up_chain(writer: Writer, request: BriefRequest, courses: list[str]) -> Found | None:
    record = writer.record(request)
    completed = None if record is None else record.completed
    chain = await writer.look_up("prerequisites", course=courses, completed=completed)
    return chain if isinstance(chain, Found) else None


def _judged(chain: Found | None) -> list[Row]:
    return [row for row in rows_of(chain) if row["depth"] == 0 and row["status"]]


def _say_verdict(writer: Writer, chain: Found, row: Row) -> None:
    course = row["course"]
    writer.answer(writer.say(_STANDINGS[row["status"]], row, course=course))
    needed = (r["course"] for r in chain.rows if r["required_by"] == course and r["still_needed"])
    reasons = [row.value("reasons")] if row["reasons"] and row["status"] != "met" else []
    if courses := writer.joined(dict.fromkeys(needed)):
        reasons.append(writer.say(_STILL_NEEDED, courses=courses, id=chain.id))
    writer.paragraph(writer.sentences(reasons))
    writer.doubt(_NO_PROMISE, _ASK_ADVISOR, chain)
