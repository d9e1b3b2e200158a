"""The `%pathfinder` commands that need no model."""

from __future__ import annotations

from typing import Annotated, Any

import pandas as pd

from ....analysis.prerequisites._verdict import READS_THE_WORDS, STATUS_WORDS
from ....api._coursescope import CourseScope
from ....core._privacy import Personal
from ....core.text._language import say
from .._output import show_note
from .._turns import show_turn
from ..parsing._binding import names_in
from ..parsing._command import Context
from ..parsing._words import Word, phrase

_Flag = list[Word] | None
_OwnFlag = Annotated[_Flag, Personal]


def _brief(
    context: Context,
    *courses: Word,
    course: _Flag = None,
    professor: _Flag = None,
    major: _Flag = None,
    plan: _Flag = None,
    subject: _Flag = None,
    forum: _Flag = None,
    done: _OwnFlag = None,
    completed: _OwnFlag = None,
    gpa: _OwnFlag = None,
    focus: _Flag = None,
    language: _Flag = None,
) -> None:
    """brief [--course C] [--professor P] [--major M] [--plan TARGETS] [--forum WORDS]
    Fill the workbench from data alone. Commas make a shortlist or a comparison.
    --subject CODE writes an advisor's memo. It also takes
    --done COURSE=GRADE, --gpa N, --focus WORD and --language en|zh."""
    from ....consultation.briefs._request import BriefRequest

    lists = {"course": course or courses, "professor": professor, "major": major, "plan": plan}
    given: dict[str, Any] = {name: names_in(words) for name, words in lists.items() if words}
    texts = {"subject": subject, "forum": forum, "gpa": gpa, "focus": focus}
    given |= {name: phrase(words) for name, words in texts.items() if words}
    request = BriefRequest.of(completed=_record(done or completed), **given)
    engine = context.session.engine()
    show_turn(context, engine, engine.briefing(request, phrase(language or [])))


def _prereqs(context: Context, first: Word, *rest: Word, done: _OwnFlag = None) -> pd.DataFrame:
    """prereqs COURSE [--done C=GRADE]
    Follow a course's prerequisites back, and check them against the courses that you have done."""
    course: Any = names_in([first, *rest])
    chain = context.session.service(CourseScope).prerequisites(course, _record(done))
    for row in chain[chain["depth"] == 0].to_dict("records"):
        show_note(f"{row['course']}: {_verdict(row)}{_catalogs_words(row)} {READS_THE_WORDS.say()}")
    return chain


def _verdict(row: dict[Any, Any]) -> str:
    if pd.isna(row["status"]):
        return ""
    status = say(f"{row['status']}.", f"{STATUS_WORDS[row['status']].zh}。")
    return f"{status} {row['reasons']} "


def _catalogs_words(row: dict[Any, Any]) -> str:
    if pd.isna(row["prerequisites"]):
        return say("Catalog: none shown.", "课程目录：未列出。")
    return say(f"Catalog: {row['prerequisites']}", f"课程目录：{row['prerequisites']}")


def _record(words: _Flag) -> Any:
    return names_in(words) if words else None


COMMANDS = (_brief, _prereqs)
