"""Picks the recipes for a request, and runs them as a turn or as a model's tool."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from ..consultation.board import Refusal
from ..consultation.bookkeeping import end_turn, stopped
from ..consultation.events import Ended, Ending
from ..consultation.log import Log
from ..core.errors import AmbiguousNameError, InvalidArgumentError, PathfinderError
from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.lookups import Sources
from ..evidence.store import Research
from .course_briefs import (
    description,
    difficulty,
    general_education,
    overview,
    prerequisites,
    units,
)
from .grade_briefs import grades, offerings
from .memo import memo
from .plan_briefs import change_of_major, plan, unlocks, what_next
from .professor_briefs import best, easiest, ratings, teaching, trend, who_has_taught
from .request import MODEL_FIELDS, BriefRequest, Focus
from .search_briefs import forum_brief, search
from .writer import Writer

Recipe = Callable[[Writer, BriefRequest], Awaitable[None]]

_BY_FOCUS: dict[Focus, Recipe] = {
    "units": units,
    "general_education": general_education,
    "description": description,
    "difficulty": difficulty,
    "prerequisites": prerequisites,
    "professors": best,
    "easiest": easiest,
    "teachers": who_has_taught,
    "trend": trend,
    "teaching": teaching,
    "grades": grades,
    "failing": grades,
    "offerings": offerings,
    "unlocks": unlocks,
    "next": what_next,
}
# With no focus, each of these arguments that was given adds its recipe, in this order.
_BY_ARGUMENT: dict[str, Recipe] = {
    "plan": plan,
    "search": search,
    "major": change_of_major,
    "professor": ratings,
    "course": overview,
    "subject": memo,
    "forum": forum_brief,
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
