"""A brief: from a request and an evidence store to a cited answer, with no model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.lookups import Research
from ..evidence.wording import CheckedAnswer
from .counting_briefs import counts
from .course_briefs import description, difficulty, general_education, overview, units
from .degree_briefs import graduation, near_minors, progress, switching
from .grade_briefs import graders, grades, offerings
from .grade_trend_briefs import grade_trends
from .major_briefs import change_of_major
from .memo import memo
from .own_record import conditions_applied, gpa_and_units
from .plan_briefs import plan, review, unlocks, what_next
from .prerequisite_briefs import credit, prerequisites, restrictions
from .professor_briefs import ratings, teaching, trend
from .program_briefs import my_programs, programs, requirements
from .programs import Unsettled
from .request import BriefRequest, Choice
from .search_briefs import forum_brief, search
from .staff_briefs import best, easiest, who_has_taught
from .standing_briefs import standing
from .writer import Beside, Chart, Claim, Doubt, Recipe, Writer

_RECIPES: dict[str, Recipe] = {
    "overview": overview,
    "units": units,
    "general_education": general_education,
    "description": description,
    "difficulty": difficulty,
    "prerequisites": prerequisites,
    "restrictions": restrictions,
    "credit": credit,
    "professors": best,
    "easiest": easiest,
    "teachers": who_has_taught,
    "professor": ratings,
    "trend": trend,
    "teaching": teaching,
    "instructor": grades,
    "grades": grades,
    "failing": grades,
    "graders": graders,
    "grade_trends": grade_trends,
    "offerings": offerings,
    "search": search,
    "unlocks": unlocks,
    "next": what_next,
    "plan": plan,
    "review": review,
    "major": change_of_major,
    "gpa": gpa_and_units,
    "standing": standing,
    "progress": progress,
    "graduation": graduation,
    "switching": switching,
    "counts": counts,
    "near_minors": near_minors,
    "requirements": requirements,
    "programs": programs,
    "my_programs": my_programs,
    "memo": memo,
    "forum": forum_brief,
}

NO_MODEL = caveat("Made from the data alone, without a model.", "仅根据数据生成，未使用模型。")
NO_ANSWER = Phrase(
    "This cannot be answered now, because a look-up failed.", "查询失败，目前无法回答这个问题。"
)
_NOTHING = Phrase("Nothing was found.", "没有查到任何内容。")


@dataclass(frozen=True)
class Brief:
    request: BriefRequest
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
    next_steps: tuple[str, ...] = ()
    verdict: CheckedAnswer | None = None
    """The answer's opening, with what must be said beside it."""
    choice: Choice | None = None
    """What the student must name before there can be an answer."""


async def write_brief(request: BriefRequest, research: Research, *, stands_alone: bool) -> Brief:
    """One that `stands_alone` is the whole answer, so it also says what the reviews cover."""
    writer = Writer(research, stands_alone=stands_alone)
    try:
        for part in request.parts:
            await writer.read_listings(part)
            writer.begin_a_part(conditions_applied(writer, part))
            research.supposing = ", ".join(f"{k}: {v}" for k, v in (part.supposed or {}).items())
            try:
                for topic in part.topics:
                    await _RECIPES[topic](writer, part)
            finally:
                research.supposing = ""
    except Unsettled as unsettled:
        choice = unsettled.choice
        notices = (choice.question, *filter(None, ["; ".join(choice.options.values())]))
        return Brief(request, None, False, notices, (), (), (), {}, {}, choice=choice)
    if stands_alone:
        writer.say_coverage()
    answer = await writer.written() if writer.has_content else None
    return Brief(
        request,
        answer,
        bool(writer.failures),
        tuple(writer.notices) if answer else _why_no_answer(writer),
        tuple(each for each in writer.caveats if answer and each in answer.text),
        await writer.claims(),
        tuple(writer.doubts.values()),
        writer.follow_ups,
        writer.charts,
        tuple(writer.next_steps),
        await writer.verdict(),
    )


def _why_no_answer(writer: Writer) -> tuple[str, ...]:
    opening = writer.say(NO_ANSWER if writer.failures else _NOTHING)
    return tuple(dict.fromkeys([opening, *writer.failures, *writer.absences]))
