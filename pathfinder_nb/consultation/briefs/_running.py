"""Picks the recipes for a request, and runs them as a turn or as a model's tool."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from ...core._errors import AmbiguousNameError, InvalidArgumentError, PathfinderError
from ...core._privacy import caveat
from ...core.text._language import Phrase
from ..board._bookkeeping import end_turn, stopped
from ..board._refusal import Refusal
from ..evidence._research import Research
from ..evidence._sources import Sources
from ..record._events import Ended, Ending
from ..record._log import Log
from ._request import MODEL_FIELDS, BriefRequest, Focus
from ._writer import Writer
from .memo._memo import memo
from .recipes import (
    _courses,
    _forum,
    _grades,
    _majors,
    _offerings,
    _plans,
    _prerequisites,
    _professors,
    _search,
    _teachers,
)

Recipe = Callable[[Writer, BriefRequest], Awaitable[None]]

_BY_FOCUS: dict[Focus, Recipe] = {
    "units": _courses.units,
    "general_education": _courses.general_education,
    "description": _courses.description,
    "difficulty": _courses.difficulty,
    "prerequisites": _prerequisites.prerequisites,
    "professors": _teachers.best,
    "easiest": _teachers.easiest,
    "teachers": _teachers.who_has_taught,
    "trend": _professors.trend,
    "teaching": _professors.teaching,
    "grades": _grades.grades,
    "failing": _grades.grades,
    "offerings": _offerings.offerings,
    "unlocks": _plans.unlocks,
    "next": _plans.what_next,
}
# With no focus, each of these arguments that was given adds its recipe, in this order.
_BY_ARGUMENT: dict[str, Recipe] = {
    "plan": _plans.plan,
    "search": _search.search,
    "major": _majors.change_of_major,
    "professor": _professors.ratings,
    "course": _courses.overview,
    "subject": memo,
    "forum": _forum.forum_brief,
}

NO_MODEL = caveat("Made from the data alone, without a model.", "仅根据数据生成，未使用模型。")
NO_ANSWER = Phrase(
    "This cannot be answered now, because a look-up failed.", "查询失败，目前无法回答这个问题。"
)
_NOTHING = Phrase("Nothing was found.", "没有查到任何内容。")


async def run_brief(log: Log, sources: Sources, request: BriefRequest) -> None:
    await as_turn(log, brief_ending(log, sources, request))


async def as_turn(log: Log, work: Awaitable[Ended]) -> None:
    """However the work goes, the turn is ended in the log."""
    ending = stopped(log.state)
    try:
        ending = await work
    except PathfinderError as error:
        ending = Ended(status="failed", notices=(str(error),))
        raise
    finally:
        end_turn(log, ending)


async def brief_ending(
    log: Log, sources: Sources, request: BriefRequest, *, if_empty: Ending = "failed"
) -> Ended:
    """A brief on nothing has failed, but "there is nothing" does answer a question."""
    writer = Writer(log, Research(log, sources))
    await _follow_recipes(writer, request, is_whole_turn=True)
    if not writer.has_content:
        return Ended(
            status="failed" if writer.failures else if_empty, notices=_why_no_answer(writer)
        )
    written = await writer.written()
    return Ended(
        status="answered",
        answer=written.text,
        figures=written.figures,
        facts=written.facts,
        notices=(*writer.notices, writer.say(NO_MODEL)),
    )


async def brief_for_model(log: Log, research: Research, arguments: Mapping[str, Any]) -> str:
    given = {name: value for name, value in arguments.items() if value not in (None, "", [])}
    if unknown := given.keys() - set(MODEL_FIELDS):
        raise Refusal(f"Unknown {', '.join(sorted(unknown))}.")
    writer = Writer(log, research)
    try:
        request = BriefRequest.of(**given)
        research.spend(f"brief {request}", max(1, len(request.subjects)))
        await _follow_recipes(writer, request, is_whole_turn=False)
    except (InvalidArgumentError, AmbiguousNameError) as error:
        raise Refusal(str(error)) from None
    if not writer.has_content:
        return " ".join(_why_no_answer(writer))
    found = f"The board is filled. As data, with its citations:\n{(await writer.written()).text}"
    notes = (note for each in log.state.current_lookups for note in each.notes)
    caveats = dict.fromkeys([*notes, *writer.notices])
    return "\n".join([found, *(f"Caveat: {note}" for note in caveats)])


async def _follow_recipes(writer: Writer, request: BriefRequest, *, is_whole_turn: bool) -> None:
    if request.focus:
        recipes = [_BY_FOCUS[request.focus]]
    else:
        given = [name for name in _BY_ARGUMENT if getattr(request, name)]
        if "professor" in given and "course" in given:
            given.remove("course")  # it only says which of the professor's courses is meant
        recipes = [_BY_ARGUMENT[name] for name in given]
    for recipe in recipes:
        await recipe(writer, request)
    if is_whole_turn:
        writer.say_coverage()
    await writer.publish(is_whole_turn=is_whole_turn)


def _why_no_answer(writer: Writer) -> tuple[str, ...]:
    opening = writer.say(NO_ANSWER if writer.failures else _NOTHING)
    return tuple(dict.fromkeys([opening, *writer.failures, *writer.absences]))
