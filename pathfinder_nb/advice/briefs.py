"""A brief: from a request and an evidence store to a cited answer, with no model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.lookups import Research
from ..evidence.wording import CheckedAnswer
from .course_briefs import (
    description,
    difficulty,
    general_education,
    overview,
    prerequisites,
    units,
)
from .degree_briefs import graduation, near_minors, progress, switching
from .grade_briefs import grades, offerings
from .major_briefs import change_of_major
from .memo import memo
from .plan_briefs import plan, review, unlocks, what_next
from .professor_briefs import best, easiest, ratings, teaching, trend, who_has_taught
from .program_briefs import my_programs, programs, requirements
from .programs import Unsettled
from .request import BriefRequest, Choice, Focus
from .search_briefs import forum_brief, search
from .writer import Beside, Chart, Claim, Doubt, Recipe, Writer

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
    "progress": progress,
    "graduation": graduation,
    "switching": switching,
    "near_minors": near_minors,
    "requirements": requirements,
    "programs": programs,
    "my_programs": my_programs,
}
# With no focus, each of these arguments that was given adds its recipe, in this order.
_BY_ARGUMENT: dict[str, Recipe] = {
    "review": review,
    "plan": plan,
    "program": progress,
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


@dataclass(frozen=True)
class Brief:
    answer: CheckedAnswer | None
    """None if there was nothing to say, and then the notices say why."""
    has_failures: bool
    """Some look-up was not answered."""
    notices: tuple[str, ...]
    caveats: tuple[str, ...]
    """The sentences of the answer that are public warnings."""
    claims: tuple[Claim, ...]
    doubts: tuple[Doubt, ...]
    follow_ups: Mapping[str, dict[str, Any]]
    """Questions, each with the arguments of the brief that answers it."""
    charts: Mapping[Beside, Chart]
    choice: Choice | None = None
    """What the student must name before there can be an answer."""


async def write_brief(request: BriefRequest, research: Research, *, stands_alone: bool) -> Brief:
    """One that `stands_alone` is the whole answer, so it also says what the reviews cover."""
    writer = Writer(research)
    if request.major or request.plan or request.program:  # a major's rule may ask for a GPA
        await writer.read_listings(request)
    try:
        for recipe in _recipes_for(request):
            await recipe(writer, request)
    except Unsettled as unsettled:
        choice = unsettled.choice
        notices = (choice.question, *filter(None, ["; ".join(choice.options.values())]))
        return Brief(None, False, notices, (), (), (), {}, {}, choice)
    if stands_alone:
        writer.say_coverage()
    answer = await writer.written() if writer.has_content else None
    return Brief(
        answer,
        bool(writer.failures),
        tuple(writer.notices) if answer else _why_no_answer(writer),
        tuple(each for each in writer.caveats if answer and each in answer.text),
        await writer.claims(),
        tuple(writer.doubts.values()),
        writer.follow_ups,
        writer.charts,
    )


def _recipes_for(request: BriefRequest) -> list[Recipe]:
    if request.focus:
        return [_BY_FOCUS[request.focus]]
    given = [name for name in _BY_ARGUMENT if getattr(request, name)]
    if "professor" in given and "course" in given:
        given.remove("course")  # it only says which of the professor's courses is meant
    return [_BY_ARGUMENT[name] for name in given]


def _why_no_answer(writer: Writer) -> tuple[str, ...]:
    opening = writer.say(NO_ANSWER if writer.failures else _NOTHING)
    return tuple(dict.fromkeys([opening, *writer.failures, *writer.absences]))
