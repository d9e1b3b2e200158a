"""Am I on probation, and what would bring my GPA back? The campus's rule applied to a record."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..core.frames import derived_frame
from ..core.language import Phrase
from ..planning.recovery import RECOVERY, recovery_of, recovery_of_a_gpa, rest_of_the_term, way_back
from ..planning.recovery_words import recovery_in_words
from ..requirements.checks import Shortfall
from ..student.attempts import IN_PROGRESS
from ..student.record import Record
from ..student.standing import (
    CAUSES,
    EACH_QUARTER,
    STANDING_NOW,
    STANDINGS,
    TERMS,
    THE_COLLEGE_DECIDES,
    Verdict,
    cells_of_a_standing,
    standing_of,
    standing_of_a_gpa,
)
from ..student.transcripts import Lines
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
    "Your standing cannot be told without letter grades and their units {cite}.",
    "没有字母成绩及其学分，无法判断你的学业状况 {cite}。",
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
    own = _with_what_is_supposed(writer, request) or Record()
    if not own and request.gpa is None:
        writer.answer(writer.say(NO_RECORD))
        writer.next_step(writer.say(GIVE_A_RECORD))
        return
    if request.gpa is None:
        record, verdict, cells = own, standing_of(own.counted), {}
    else:  # the GPA that was typed stands for the whole record
        record, verdict = Record(), standing_of_a_gpa(request.gpa)
        cells = {"own_gpa": request.gpa, "record_gpa": own.gpa()}
    cells = cells_of_a_standing(verdict, record.counted) | cells
    cells["target_gpa"] = cells["good_gpa"] if request.target_gpa is None else request.target_gpa
    frame = derived_frame(STANDING_NOW, [cells], complete=record.complete, demo=False)
    found = writer.add_evidence(frame, writer.say(_STANDING), origin="derived", self_reported=True)
    row, is_bad = found.rows[0], bool(verdict and verdict.severity)

    writer.answer(writer.sentences(_the_verdict(writer, request, record, verdict, row)))
    writer.qualify("" if row["record_gpa"] is None else writer.say(_TYPED, row))
    _say_the_way_back(writer, request, record, row, is_bad=is_bad)
    if is_bad or request.target_gpa is None:
        writer.qualify(writer.say(THE_COLLEGE_DECIDES))
    if is_bad:
        writer.next_step(writer.say(_SEE_THE_COLLEGE))
    if record:
        _say_the_record(writer, request, record)
    elif not own:
        writer.next_step(writer.say(GIVE_A_RECORD))


def _the_verdict(
    writer: Writer, request: BriefRequest, record: Record, verdict: Verdict | None, row: Row
) -> Iterator[str]:
    are, is_ = (_WOULD_BE, _IT_WOULD_BE) if request.supposed else (_ARE, _IS)

    def said(phrase: Phrase, **values: str) -> str:
        return writer.say(phrase, row, are=writer.say(are), is_=writer.say(is_), **values)

    rest = rest_of_the_term(record)
    is_of_a_target = request.target_gpa is not None and row["own_gpa"] is not None
    if is_of_a_target:
        yield said(_REACHED if row["own_gpa"] >= row["target_gpa"] else _NOT_REACHED)
    if verdict is None:
        yield "" if is_of_a_target else said(_NO_STANDING)
    elif verdict.cause:
        why = said(CAUSES[verdict.cause])
        yield said(_IN_TROUBLE, standing=writer.say(STANDINGS[verdict.standing]), why=why)
    elif not (is_of_a_target or (rest and request.supposed)):
        yield said(_IN_GOOD_STANDING if row["term"] else _BY_THE_OVERALL_GPA)
    if rest:
        yield _in_words(writer, rest, record)
    elif not is_of_a_target:
        figures = {"term_gpa": _LAST_TERM, "own_gpa": _OVERALL}
        yield from (said(phrase) for name, phrase in figures.items() if row[name] is not None)


def _say_the_way_back(
    writer: Writer, request: BriefRequest, record: Record, row: Row, *, is_bad: bool
) -> None:
    gpa, target = row["own_gpa"], row["target_gpa"]
    if is_bad and (gpa is None or gpa >= row["good_gpa"]) and not rest_of_the_term(record):
        writer.qualify(writer.say(EACH_QUARTER, row))
    way = way_back(record, target, request.next_units)
    if request.gpa is not None and request.gpa < target and request.graded_units:
        way = recovery_of_a_gpa(request.gpa, request.graded_units, target, request.next_units)
    if way:
        writer.qualify(_in_words(writer, way, record))


def _with_what_is_supposed(writer: Writer, request: BriefRequest) -> Record | None:
    """A supposed grade is of the term in progress or of the next, and leaves the past as it was."""
    supposed = record_as_it_counts(writer, request)
    own = writer.record(request.model_copy(update={"supposed": None}))
    last = max(filter(None, (each.term for each in own.attempts)), default=None) if own else None
    if not (supposed and own and last and request.supposed):
        return supposed
    is_open = any(each.grade == IN_PROGRESS and each.term == last for each in own.attempts)
    term = last if is_open else last.next()
    past = [e for e in own.attempts if e.grade != IN_PROGRESS or e in supposed.attempts]
    new = [replace(e, term=e.term or term) for e in supposed.attempts if e not in own.attempts]
    record = Record.of(Lines([*past, *new]))
    record.complete = own.complete
    return record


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
