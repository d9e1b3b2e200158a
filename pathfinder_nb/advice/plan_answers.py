"""What every brief that plans shares: the student's conditions, and a plan in a few words."""

from __future__ import annotations

import itertools

from ..core.frames import info
from ..core.language import Phrase
from ..core.terms import term_of
from ..planning.request import PlanRequest
from ..sources.catalog.entries import FORM_ENDINGS
from ..student.attempts import is_pass
from ..student.record import Record
from .comparisons import COURSE
from .request import BriefRequest
from .writer import Found, Row, Writer, plain

FULL_LOAD = 16

SHOW_AN_ADVISOR = Phrase("Show this plan to your advisor.", "把这份计划给学业顾问看。")

_IN_TIME = Phrase("Yes, in time. {verdict}", "来得及。{verdict}")
_TOO_LATE = Phrase("No, not by then. {verdict}", "来不及。{verdict}")
_DEGREE_TOO_LATE = Phrase(
    "No, not the whole degree by then. {verdict}", "来不及修完整个学位。{verdict}"
)
_ONE_SUMMER_TERM = Phrase(
    "The plan takes a summer as one term. Its two sessions may let you go faster.",
    "本计划把一个暑假当作一个学期；利用前后两期，也许还能更快。",
)
_ENROL = Phrase("Enrol in {courses} for {term}.", "{term}选修 {courses}。")
_BY_TERM = Phrase("Term by term, with what it assumes", "各学期安排与前提假设")
_TERM, _COURSES = Phrase("Term", "学期"), Phrase("Courses", "课程")
_DOUBTS = {
    "assumes": Phrase("What it takes for granted", "前提假设"),
    "findings": Phrase("To check", "需要核对"),
}


def plan_request(writer: Writer, request: BriefRequest, goal: object) -> PlanRequest:
    """A course that is supposed failed, and is not on the record yet, is failed in the plan."""
    own = Record(writer.record(request.model_copy(update={"supposed": None}))).completed
    supposed = Record(request.supposed).attempts
    failed = [e.course for e in supposed if not is_pass(e.grade) and e.course not in own]
    return PlanRequest.of(
        goal,
        writer.record(request),
        request.start,
        request.max_units or FULL_LOAD,
        major=writer.own_major(request),
        # Whoever would do without a course does not mean to take it online.
        ban=[key + ending for key in request.without or () for ending in ("", *FORM_ENDINGS)],
        pin=request.including,
        summer=request.summer,
        fail=failed,
    )


def say_plan(writer: Writer, request: BriefRequest, plan: Found, verdict: str) -> None:
    """The verdict, and what sets the last term. The rest opens on a click."""
    if request.finish_by:
        is_in_time = term_of(plan.rows[-1]["term"]) <= term_of(request.finish_by)
        too_late = _DEGREE_TOO_LATE if request.focus == "graduation" else _TOO_LATE
        verdict = writer.say(_IN_TIME if is_in_time else too_late, verdict=verdict)
    writer.answer(verdict, sure=False)
    terms = [list(rows) for _, rows in itertools.groupby(plan.rows, lambda row: row["term"])]
    if first := [row["course"] for row in terms[0] if row["course"]]:
        courses, term = writer.joined(first), term_of(terms[0][0]["term"]).say(writer.language)
        writer.next_step(writer.say(_ENROL, courses=courses, term=term))
    writer.next_step(writer.say(SHOW_AN_ADVISOR))
    writer.notices += info(plan.frame).details["what_sets_it"]
    if request.summer:
        writer.notices.append(writer.say(_ONE_SUMMER_TERM))
    with writer.folded(_BY_TERM):  # the workbench draws it
        lines = [[rows[0].value("term"), writer.joined(map(_card, rows))] for rows in terms]
        writer.paragraph(writer.table([_TERM, _COURSES], lines))
        for column, heading in _DOUBTS.items():
            if lines := [[_card(row), row.value(column)] for row in plan.rows if row[column]]:
                writer.paragraph(writer.table([COURSE, heading], lines))
    for course in first[:3]:
        writer.follow_up(course=course, focus="professors")


def _card(row: Row) -> str:
    """An open elective has no course."""
    return row["course"] or plain(row["title"])
