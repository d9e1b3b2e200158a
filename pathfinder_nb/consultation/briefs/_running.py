"""Picks the recipes for a request, and runs them as a turn or as a model's tool."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...core._errors import AmbiguousNameError, InvalidArgumentError, PathfinderError
from ...core.queries._arguments import items_of
from ...core.text._language import Phrase
from ..board._bookkeeping import end_turn, stopped
from ..board._refusal import Refusal
from ..evidence._research import Research
from ..evidence._sources import Sources
from ..record._events import Ended
from ..record._log import Log
from ._courses import course_brief, shortlist_brief
from ._forum import forum_brief
from ._majors import major_brief
from ._professors import professor_brief
from ._request import BriefRequest
from ._writer import Writer

_NO_MODEL = Phrase("Made from the data alone, without a model.", "仅根据数据生成，未使用模型。")
_NOTHING = Phrase("Nothing was found.", "没有查到任何内容。")


async def run_brief(log: Log, sources: Sources, request: BriefRequest) -> None:
    """However it goes, the turn is ended in the log."""
    ending, language = stopped(log.state), log.state.language
    try:
        answer = await _follow_recipes(log, Research(log, sources), request)
        if answer:
            figures = log.checker.check(answer).figures
            notices = (_NO_MODEL.say(language),)
            ending = Ended(status="answered", answer=answer, figures=figures, notices=notices)
        else:
            notes = dict.fromkeys(note for each in log.state.current_lookups for note in each.notes)
            ending = Ended(status="failed", notices=(_NOTHING.say(language), *notes))
    except PathfinderError as error:
        ending = Ended(status="failed", notices=(str(error),))
        raise
    finally:
        end_turn(log, ending)


async def brief_for_model(log: Log, research: Research, arguments: Mapping[str, Any]) -> str:
    given = {name: value for name, value in arguments.items() if value not in (None, "", [])}
    if unknown := given.keys() - {"course", "professor", "major", "completed"}:
        raise Refusal(f"Unknown {', '.join(sorted(unknown))}.")
    try:
        request = BriefRequest.of(**given)
        research.spend(f"brief {request}", len(request.subjects))
        answer = await _follow_recipes(log, research, request)
    except (InvalidArgumentError, AmbiguousNameError) as error:
        raise Refusal(str(error)) from None
    caveats = dict.fromkeys(note for each in log.state.current_lookups for note in each.notes)
    found = f"The board is filled. As data, with its citations:\n{answer}" if answer else "No rows."
    return "\n".join([found, *(f"Caveat: {note}" for note in caveats)])


async def _follow_recipes(log: Log, research: Research, request: BriefRequest) -> str:
    writer = Writer(log, research)
    courses = items_of(request.course) if request.course else []
    if request.major:
        await major_brief(writer, request.major, request.completed, request.gpa)
    if request.professor:
        await professor_brief(writer, items_of(request.professor), courses)
    elif len(courses) == 1:
        await course_brief(writer, courses[0], request.completed)
    elif courses:
        await shortlist_brief(writer, courses, request.completed)
    if request.forum:
        await forum_brief(writer, request.forum)
    writer.publish()
    return "\n\n".join(writer.paragraphs)
