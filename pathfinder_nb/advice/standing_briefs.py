"""Am I on probation, and what would bring my GPA back? The campus's rule applied to a record."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..core.frames import derived_frame
from ..core.language import Phrase
from ..planning.recovery import (
    RECOVERY,
    recovery_in_words,
    recovery_of,
    recovery_of_a_gpa,
    repeats_worth_taking,
)
from ..requirements.checks import Shortfall
from ..student.campus import campus_rules
from ..student.record import Record
from ..student.standing import (
    CAUSES,
    EACH_QUARTER,
    STANDING_NOW,
    STANDINGS,
    TERMS,
    THE_COLLEGE_DECIDES,
    cells_of_a_standing,
    standing_of,
    standing_of_a_gpa,
)
from .own_record import GIVE_A_RECORD, NO_RECORD, ONLY_THESE, record_as_it_counts, say_which_record
from .request import BriefRequest
from .writer import Row, Writer

_STANDING = Phrase("Your academic standing", "你的学业状况")
_RECOVERY = Phrase("The way back to a GPA", "提高绩点的办法")
_BY_TERM = Phrase("Your GPA term by term", "你各学期的绩点")

_IN_TROUBLE = Phrase(
    "By these grades you {are} {standing}: {why} {cite}.",
    "按这些成绩，你{are}{standing}：{why} {cite}。",
)
_ARE, _WOULD_BE = Phrase("are", ""), Phrase("would be", "将")
_IN_GOOD_STANDING = Phrase(
    "By these grades you {are} in good standing, and not on probation {cite}.",
    "按这些成绩，你{are}不处于学业警示状态，学业状况良好 {cite}。",
)
_BY_THE_OVERALL_GPA = Phrase(
    "Your overall GPA is enough for good standing, but each quarter's must reach {good_gpa} too. "
    "Give the term of each course, and I can check that.",
    "你的总绩点达到了学业状况良好的要求，但每个学期的绩点也须达到 {good_gpa}。"
    "提供每门课的学期后，我可以核对这一点。",
)
_NO_STANDING = Phrase(
    "Your standing cannot be told without letter grades and their units [{id}].",
    "没有字母成绩及其学分，无法判断你的学业状况 [{id}]。",
)
_REACHED = Phrase(
    "Your overall GPA {is_} {own_gpa}, so it reaches {target_gpa}.",
    "你的总绩点{is_} {own_gpa}，达到了 {target_gpa}。",
)
_NOT_REACHED = Phrase(
    "Your overall GPA {is_} {own_gpa}, which is under {target_gpa}.",
    "你的总绩点{is_} {own_gpa}，低于 {target_gpa}。",
)
_IS, _IT_WOULD_BE = Phrase("is", "是"), Phrase("would be", "将是")
_OVERALL = Phrase("Your overall GPA {is_} {own_gpa}.", "你的总绩点{is_} {own_gpa}。")
_LAST_TERM = Phrase("Your GPA for {term} {is_} {term_gpa}.", "你在 {term} 的绩点{is_} {term_gpa}。")
_TYPED = Phrase(
    "This goes by the GPA that you typed. The courses in your record give {record_gpa}.",
    "这里依据的是你输入的绩点。按你记录中的课程计算，绩点是 {record_gpa}。",
)
_OTHER_GPAS = Phrase("The other GPAs that fall short", "其他未达标的绩点")
_SEE_THE_COLLEGE = Phrase(
    "See your college's advisors before you register.", "选课前请先咨询学院顾问。"
)
_TERM_COLUMNS = ("term", "units", "gpa", "overall_gpa", "standing")


async def standing(writer: Writer, request: BriefRequest) -> None:
    record, good = record_as_it_counts(writer, request), campus_rules().academic_standing.good_gpa
    if not record and request.gpa is None:
        writer.answer(writer.say(NO_RECORD))
        writer.next_step(writer.say(GIVE_A_RECORD))
        return
    target = good if request.target_gpa is None else request.target_gpa
    recorded = record.gpa() if record and request.gpa is not None else None
    if record and request.gpa is None:
        verdict, gpa = standing_of(record.counted), record.gpa()
    else:
        record, verdict, gpa = Record(), standing_of_a_gpa(request.gpa or 0), request.gpa
    cells = cells_of_a_standing(verdict, record.counted) | {"own_gpa": gpa, "target_gpa": target}
    cells["record_gpa"] = recorded
    frame = derived_frame(STANDING_NOW, [cells], complete=record.complete, demo=False)
    found = writer.add_evidence(frame, writer.say(_STANDING), origin="derived", self_reported=True)
    row, is_bad = found.rows[0], bool(verdict and verdict.severity)
    tense = {
        "are": writer.say(_WOULD_BE if request.supposed else _ARE),
        "is_": writer.say(_IT_WOULD_BE if request.supposed else _IS),
    }
    said = []
    if request.target_gpa is not None and gpa is not None:
        said.append(writer.say(_REACHED if gpa >= target else _NOT_REACHED, row, **tense))
    if verdict and verdict.cause:
        why, words = writer.say(CAUSES[verdict.cause], row), writer.say(STANDINGS[verdict.standing])
        said.append(writer.say(_IN_TROUBLE, row, standing=words, why=why, **tense))
    elif not said:
        phrase = _IN_GOOD_STANDING if row["term"] else _BY_THE_OVERALL_GPA
        said.append(writer.say(phrase if verdict else _NO_STANDING, row, id=found.id, **tense))
    if request.target_gpa is None:
        figures = {"term_gpa": _LAST_TERM, "own_gpa": _OVERALL}
        said += [
            writer.say(e, row, **tense) for name, e in figures.items() if row[name] is not None
        ]
    writer.answer(writer.sentences(said))
    writer.qualify("" if recorded is None else writer.say(_TYPED, row))

    way_back = recovery_of(record, Shortfall(target), request.next_units)
    if request.gpa is not None and request.gpa < target and request.graded_units:
        way_back = recovery_of_a_gpa(request.gpa, request.graded_units, target, request.next_units)
    if way_back:
        writer.qualify(_in_words(writer, way_back, record))
    elif record:
        writer.qualify(writer.say(EACH_QUARTER, row) if is_bad else "")
        if repeats := repeats_worth_taking(record):
            writer.paragraph(_in_words(writer, repeats, record))
    if is_bad or request.target_gpa is None:
        writer.qualify(writer.say(THE_COLLEGE_DECIDES))
    if is_bad:
        writer.next_step(writer.say(_SEE_THE_COLLEGE))
    if record:
        _say_the_record(writer, request, record)
    else:
        writer.next_step(writer.say(GIVE_A_RECORD))


def say_recovery(writer: Writer, record: Record, shortfalls: Iterable[Shortfall]) -> None:
    """For each GPA of a major or a degree that the student is under."""
    ways = filter(None, (recovery_of(record, each) for each in dict.fromkeys(shortfalls)))
    first, *others = [_in_words(writer, each, record) for each in ways] or [""]
    writer.paragraph(first)
    with writer.folded(_OTHER_GPAS):
        for each in others:
            writer.paragraph(each)


def _in_words(writer: Writer, cells: dict[str, Any], record: Record) -> str:
    frame = derived_frame(RECOVERY, [cells], complete=record.complete, demo=False)
    found = writer.add_evidence(frame, writer.say(_RECOVERY), origin="derived", self_reported=True)
    return writer.sentences(writer.say(each, found.rows[0]) for each in recovery_in_words(cells))


def _say_the_record(writer: Writer, request: BriefRequest, record: Record) -> None:
    terms = record.terms
    if terms.empty:
        writer.qualify(writer.say(ONLY_THESE))
    else:
        found = writer.add_evidence(
            terms, writer.say(_BY_TERM), origin="derived", self_reported=True
        )
        headings = [label for name in _TERM_COLUMNS if (label := TERMS.by_name[name].label)]
        writer.short_table(headings, map(_line_of, reversed(found.rows)))
    writer.notices += record.notes
    say_which_record(writer, request)
    writer.follow_up(focus="progress")


def _line_of(term: Row) -> list[str | None]:
    *figures, standing = _TERM_COLUMNS
    return [*map(term.in_table, figures), term[standing] and term.worded(standing)]
