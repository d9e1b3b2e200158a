"""Briefs on a course's rules: what it requires, who may take it, and whether the student may."""

from __future__ import annotations

import functools

from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.terms import coming_term, term_of
from ..planning.eligibility import Asked, eligibility
from ..planning.professors import PlanSources
from ..student.record import read_record
from .catalog_entries import Entries, look_up_entries, say_what_is_unlisted, sentence
from .catalog_use import catalog_for
from .own_record import say_which_record
from .request import BriefRequest
from .writer import Found, Row, Writer, rows_of

_SHORT_RULE = 60
"""In characters. The catalog's own words are then as plain as ours."""

_TITLE = Phrase("Prerequisites and rules: {courses}", "先修要求与选课规定：{courses}")
_NEEDS = Phrase("{course} needs {asks_for}.", "{course} 需要先修 {asks_for}。")
_MET = Phrase(
    "you meet the prerequisites of {course} {cite}.", "你已满足 {course} 的先修要求 {cite}。"
)
_NONE_TO_MEET = Phrase("{course} has no prerequisite {cite}.", "{course} 没有先修要求 {cite}。")
_YES = Phrase("Yes: {why}", "可以：{why}")
_YES_BUT = Phrase("Perhaps: {why} But {to_check}", "也许可以：{why}但 {to_check}")
_ONLY_IF = {
    "conditional": Phrase(
        "Yes, you can take {course} if {only_if}.", "可以修 {course}，前提是{only_if}。"
    ),
    "unknown": Phrase(
        "It depends: you can take {course} only if {only_if}.",
        "要看情况：只有{only_if}，才能修 {course}。",
    ),
}
_LACKS = Phrase(
    "Not yet: you do not meet the prerequisites of {course}. You still need {lacks}.",
    "还不行：你尚未满足 {course} 的先修要求，还需要 {lacks}。",
)
_BARRED = Phrase("No: {obstacle}", "不行：{obstacle}")
_YOU_HAVE = Phrase(
    "Of the courses that it names, you have {your_courses}.", "相关课程：{your_courses}。"
)
_WAY_ROUND = Phrase(
    "For {course} the catalog also allows {way_round}.",
    "对于 {course}，课程目录也允许{way_round}。",
)
_UNRELATED = Phrase(
    "Neither of {courses} is a prerequisite of the other [{id}].", "{courses} 互不为先修课 [{id}]。"
)
_OVERLAP = Phrase(
    "They may not both earn full credit: {course} says {overlap}.",
    "两门课未必都计全部学分：{course} 规定{overlap}。",
)
_NO_OVERLAP = Phrase(
    "We find no limit on credit between {courses} [{id}].",
    "没有发现 {courses} 之间有学分限制 [{id}]。",
)
_UNRESTRICTED = Phrase(
    "The catalog does not restrict {course} to any major or college {cite}.",
    "课程目录没有把 {course} 限定给某个专业或学院 {cite}。",
)
_REPEATS = Phrase(
    "The catalog lets {course} be repeated for credit {cite}.",
    "课程目录允许重复修读 {course} 并计学分 {cite}。",
)
_COUNTS_ONCE = Phrase(
    "It earns its units once: the catalog does not list it as repeatable {cite}.",
    "它只计一次学分：课程目录没有注明可以重复修读 {cite}。",
)
_NO_LIMIT = Phrase(
    "No other course limits the credit for {course} {cite}.",
    "{course} 的学分不受其他课程的限制 {cite}。",
)
_LIMITS_UNSEEN = Phrase(
    "The catalog's own entry for {course} could not be read, and only that has its limits on "
    "credit.",
    "未能读取课程目录中 {course} 的条目，而学分限制只在那里。",
)
_OWN_WORDS = Phrase("The catalog's own words", "课程目录原文")
_CHAIN = Phrase("Prerequisites", "先修课程")
_NO_PROMISE = caveat(
    "Meeting the prerequisites promises no enrolment.", "满足先修要求并不保证能选上课。"
)
_ASK_ADVISOR = caveat("Confirm with the department's advisor.", "请向院系顾问确认。")
_GIVE_COURSES = Phrase(
    "Add your courses and grades under My courses, to have them checked against {course}.",
    "在“我的课程”中填写已修课程和成绩，即可对照 {course} 的要求。",
)
_NEXT_STEPS = {
    "met": Phrase("Find {course} in Schedule Builder.", "在 Schedule Builder 中查找 {course}。"),
    "conditional": Phrase(
        "Finish your courses in progress, and then take {course}.", "修完在修课程后再选 {course}。"
    ),
    "unknown": Phrase(
        "Ask the department whether you may take {course}.", "向院系确认能否修 {course}。"
    ),
    "unmet": Phrase("Plan the courses that {course} still needs.", "安排 {course} 尚缺的先修课。"),
}
_CHOOSE_ANOTHER = Phrase(
    "Choose another course than {course}, or ask its department.",
    "改选 {course} 以外的课，或咨询开课院系。",
)


async def prerequisites(writer: Writer, request: BriefRequest) -> None:
    entries, found = await _judged(writer, request)
    if found:
        # Of two courses, with no more said, the question is whether one needs the other.
        is_of_a_pair = len(found.rows) == 2 and not request.together
        if is_of_a_pair or found.rows[0]["may_take"] is None:
            _say_how_they_are_related(writer, request, found)
        await _say_each(writer, request, entries, found)
    say_what_is_unlisted(writer, entries)


async def restrictions(writer: Writer, request: BriefRequest) -> None:
    entries, found = await _judged(writer, request)
    for row in rows_of(found):
        _say_who_may_take(writer, row, entries)
    if found:
        _say_the_basis(writer, request, found)
    say_what_is_unlisted(writer, entries)


def _say_who_may_take(writer: Writer, row: Row, entries: Entries) -> None:
    course = row["course"]
    entry = entries.own(course)
    rules = [sentence(writer, entry, each) for each in entries.other_rules(course)]
    if row["obstacle"]:
        writer.answer(writer.say(_BARRED, row))
        with writer.folded(_OWN_WORDS):
            writer.paragraph(writer.sentences(rules))
    elif entry.get("restriction") or course not in entries.checked:
        needs = _needs(writer, row, entry) if row["prerequisites"] or not rules else ""
        writer.answer(writer.sentences([*rules, needs]))
    else:  # class standing is often among the prerequisites, so they are part of the verdict
        unrestricted = writer.say(_UNRESTRICTED, entry, course=course)
        writer.answer(writer.sentences([unrestricted, _needs(writer, row, entry)]))
        writer.paragraph(writer.sentences(rules))


async def credit(writer: Writer, request: BriefRequest) -> None:
    """Whether a course earns its units: after another, or when it is repeated."""
    entries, found = await _judged(writer, request)
    if found and len(request.courses) > 1:
        overlaps = [writer.say(_OVERLAP, r, course=r["course"]) for r in found.rows if r["overlap"]]
        none = writer.say(_NO_OVERLAP, courses=writer.joined(request.courses), id=found.id)
        writer.answer(writer.sentences(overlaps) or none)
    elif found:
        row = found.rows[0]
        course, entry = row["course"], entries.own(row["course"])
        said = [writer.say(_BARRED, row)] if row["obstacle"] else []
        if entry.get("credit_limitation"):
            said.append(sentence(writer, entry, "credit_limitation"))
        if course in entries.checked:
            limits = "" if said else writer.say(_NO_LIMIT, row, course=course)
            repeats = _REPEATS if row["is_repeatable"] else _COUNTS_ONCE
            said += [limits, writer.say(repeats, row, course=course)]
        writer.answer(writer.sentences(said) or writer.say(_LIMITS_UNSEEN, course=course))
    if found:
        _say_the_basis(writer, request, found)
    say_what_is_unlisted(writer, entries)


async def add_to_overview(writer: Writer, request: BriefRequest, entries: Entries) -> None:
    """What each course needs or, with a record, whether it is open."""
    found = await _look_up_rules(writer, request, list(entries.rows))
    for row in rows_of(found):
        entry = entries.own(row["course"])
        writer.answer(_verdict(writer, row, entry))
    if found and writer.record(request) is not None:
        _say_the_basis(writer, request, found)
    if len(entries.rows) == 1:
        await _draw_the_chain(writer, request, entries)


async def _judged(writer: Writer, request: BriefRequest) -> tuple[Entries, Found | None]:
    entries = await look_up_entries(writer, request.courses, with_rules=True)
    found = await _look_up_rules(writer, request, list(entries.rows)) if entries.rows else None
    for course in entries.rows if found is None else ():
        writer.answer(sentence(writer, entries.own(course), "prerequisites"))
    return entries, found


async def _look_up_rules(writer: Writer, request: BriefRequest, courses: list[str]) -> Found | None:
    term = coming_term(request.season) if request.season else None
    asked = Asked(
        courses,
        writer.record(request),
        writer.own_major(request),
        others=request.without or (),
        term=term_of(request.term) if request.term else term,
        together=request.together,
    )
    sources = PlanSources(await catalog_for(writer, courses), writer.sources.client("grades"))
    found = await writer.work_out(
        writer.say(_TITLE, courses=writer.joined(courses)),
        functools.partial(eligibility, asked, sources),
        is_personal=asked.record is not None or asked.major is not None,
    )
    return found if isinstance(found, Found) else None


def _say_how_they_are_related(writer: Writer, request: BriefRequest, found: Found) -> None:
    """For "Do I need A before B?" and "Can I take them together?"."""
    related = [row.value("on_others") for row in found.rows if row["on_others"]]
    if request.together and len(found.rows) > 1 and not related and not found.rows[0]["may_take"]:
        courses = writer.joined(row["course"] for row in found.rows)
        related = [writer.say(_UNRELATED, courses=courses, id=found.id)]
    writer.answer(writer.sentences(related))


async def _say_each(writer: Writer, request: BriefRequest, entries: Entries, found: Found) -> None:
    # In "do I need A before B", the question is about B.
    rows = sorted(found.rows, key=lambda row: (not row["on_others"], row["may_take"] == "unmet"))
    is_judged = rows[0]["may_take"] is not None
    if rows[0]["on_others"] and not is_judged:
        rows = [row for row in rows if row["on_others"]]
    verdicts = (_verdict(writer, row, entries.own(row["course"])) for row in rows)
    writer.answer(writer.sentences(verdicts), sure=all(e["may_take"] != "unknown" for e in rows))
    if (
        len(rows) == 1
        and rows[0]["your_courses"]
        and not (rows[0]["obstacle"] or rows[0]["only_if"])
    ):
        writer.paragraph(writer.say(_YOU_HAVE, rows[0]))
    if request.without:
        _say_how_they_are_related(writer, request, found)
    for row in rows:
        _say_the_rest(writer, row, entries)
    with writer.folded(_OWN_WORDS):
        for row in rows:
            entry = entries.own(row["course"])
            is_said = not row["prerequisites"] or (not is_judged and _is_best_quoted(row))
            columns = ["prerequisites"] * (not is_said) + entries.other_rules(row["course"])
            writer.paragraph(writer.sentences(sentence(writer, entry, each) for each in columns))
    entries.note_differences(writer, "prerequisites")
    _say_the_basis(writer, request, found)
    await _draw_the_chain(writer, request, entries)


def _verdict(writer: Writer, row: Row, entry: Row) -> str:
    """With no record, what it needs."""
    course = row["course"]
    if not row["may_take"]:
        return _needs(writer, row, entry)
    if row["obstacle"]:
        return writer.say(_BARRED, row)
    if row["lacks"]:
        return writer.say(_LACKS, row, course=course)
    if row["only_if"]:
        return writer.say(_ONLY_IF[row["may_take"]], row, course=course)
    why = writer.say(_MET if entry["prerequisites"] else _NONE_TO_MEET, row, course=course)
    return writer.say(_YES_BUT if row["to_check"] else _YES, row, why=why)


def _needs(writer: Writer, row: Row, entry: Row) -> str:
    if _is_best_quoted(row):
        return sentence(writer, entry, "prerequisites")
    return writer.say(_NEEDS, row, course=row["course"])


def _is_best_quoted(row: Row) -> bool:
    words = row["prerequisites"] or ""
    return not row["asks_for"] or (0 < len(words) <= _SHORT_RULE and "(" not in words)


def _say_the_rest(writer: Writer, row: Row, entries: Entries) -> None:
    """What else could change the decision."""
    course, status = row["course"], row["may_take"]
    rest = []
    is_way_unseen = row["lacks"] or not (status or _is_best_quoted(row))
    if row["way_round"] and is_way_unseen:
        rest.append(writer.say(_WAY_ROUND, row, course=course))
    if row["obstacle"] and not status:
        rest.append(row.value("obstacle"))
    if row["to_check"] and status not in ("met", "unmet"):
        rest.append(row.value("to_check"))
    writer.paragraph(writer.sentences(rest))
    writer.follow_up(course=course, focus="professors")
    if row["lacks"] or (entries.own(course)["prerequisites"] and not status):
        writer.follow_up(plan=course)


def _say_the_basis(writer: Writer, request: BriefRequest, found: Found) -> None:
    say_which_record(writer, request)
    writer.doubt(_NO_PROMISE, _ASK_ADVISOR, found)
    for row in found.rows:
        step = _NEXT_STEPS.get(row["may_take"] or ("" if row["prerequisites"] else "met"))
        step = _CHOOSE_ANOTHER if row["obstacle"] else step or _GIVE_COURSES
        writer.next_step(writer.say(step, course=row["course"]))


async def _draw_the_chain(writer: Writer, request: BriefRequest, entries: Entries) -> None:
    """It is CourseScope's, so it is left out where it would gainsay the catalog."""
    courses = [
        course
        for course, entry in entries.rows.items()
        if entry["prerequisites"] and not entries.differs(course, "prerequisites")
    ]
    if not courses:
        return
    record = writer.record(request)
    completed = None if record is None else read_record(record)
    chain = await writer.look_up("prerequisites", course=courses, completed=completed)
    if isinstance(chain, Found) and len(chain.rows) > 1:
        writer.chart("prerequisites", _CHAIN, chain, "plan")
