"""Code's verdict on what was asked, which stands above a model's answer."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..advice.briefs import Brief, write_brief
from ..advice.programs import name_of
from ..advice.public_text import courses_in
from ..advice.request import RECORD_FOCUSES, BriefRequest
from ..core.errors import PathfinderError
from ..core.language import Language, Phrase
from ..evidence.lookups import Research
from ..evidence.wording import Check, CheckedAnswer, citations_in, without_citations
from .asking_first import LIKELY
from .events import Conclusion
from .hearing import Heard
from .prompt import Context
from .state import State

_WHEN = "when do I finish"
_DECISIONS = {
    **dict.fromkeys(["prerequisites", "restrictions", "credit"], "may I take it"),
    **dict.fromkeys(["professors", "easiest", "graders", "professor"], "whom to take"),
    **dict.fromkeys(["plan", "graduation"], _WHEN),
    **dict.fromkeys(["major", "switching"], "may I change"),
    **{each: each for each in ("review", "progress", "counts", "gpa", "standing")},
}
"""The topics of briefs that decide something. Those that decide the same have one name."""
_OFTEN_BACKGROUND = ("progress", "gpa", "counts")
"""A model reads these on its way to other advice, so they stand above it only if they are asked."""
_MOST_VERDICTS = 3

_AS_THINGS_STAND = Phrase("**As things stand**", "**按目前的情况**")
_WHAT_IF = Phrase("**What if**", "**假设的情况**")
_THE_MODELS = Phrase("**The model's advice**", "**模型的建议**")


def decision_of(request: BriefRequest) -> str | None:
    """None for a brief that only gives facts."""
    topic = request.topics[0]
    return None if topic == "professor" and len(request.professors) < 2 else _DECISIONS.get(topic)


async def verdicts_for(
    context: Context, heard: Heard, made: Sequence[Brief], answer: CheckedAnswer
) -> list[Brief]:
    """Those that the model asked for, and any that it should have and did not."""
    state = context.log.state
    own = [each for each in made if each.verdict and decision_of(each.request)]
    parts = (each for each in heard.parts if state.record_id or each.focus not in RECORD_FOCUSES)
    asked = list(filter(decision_of, parts))
    if before_the_pause := state.turns[-1].brief:
        asked.append(BriefRequest.of(**before_the_pause))
    if not (own or asked):
        asked = list(_likely_at_stake(context, heard, answer))
    decisions = set(map(decision_of, [*asked, *filter(None, [first_decision(own, heard)])]))
    theirs = [each for each in own if _is_the_students_plan(each.request, state)]
    reviews = [] if any(each.review for each in asked) else theirs[:1]
    found = [e for e in own if decision_of(e.request) in decisions and not e.request.review]
    found = [*reviews, *found][:_MOST_VERDICTS]
    for request in asked[:_MOST_VERDICTS]:
        if unsettled := _left_of(request, found, context.log.programs):
            with contextlib.suppress(PathfinderError):  # the reader may have misread a name
                research = Research(context.log, context.sources)
                brief = await write_brief(unsettled, research, stands_alone=False)
                found.insert(_place_for(request, found), brief)
    return found


def _is_the_students_plan(request: BriefRequest, state: State) -> bool:
    """A model also reviews plans of its own, and a verdict does not say whose plan it is on."""
    planned, named = courses_in(request.review or ""), courses_in("\n".join(state.students_words))
    return len(planned & named) > len(planned - named)


def _place_for(asked: BriefRequest, found: Sequence[Brief]) -> int:
    """Before the model's own on the same decision, which is only on something nearby."""
    decisions = [decision_of(each.request) for each in found]
    return decisions.index(decision_of(asked)) if decision_of(asked) in decisions else len(found)


def _left_of(
    asked: BriefRequest, found: Sequence[Brief], own: Sequence[str]
) -> BriefRequest | None:
    """What none of the briefs has decided, as it was asked. None if they have decided it all."""

    def programs(request: BriefRequest) -> set[str]:
        return {name_of(each).casefold() for each in request.program or own}

    def is_as_asked(made: BriefRequest) -> bool:
        if made.topics[0] != asked.topics[0] or bool(made.supposed) != bool(asked.supposed):
            return False
        is_another_degree = made.program and programs(asked) and programs(made) != programs(asked)
        return not is_another_degree

    made = [each.request for each in found if each.verdict and is_as_asked(each.request)]
    if not made:
        return asked
    decided = set().union(*map(_courses_of, made))
    if not decided or decided >= _courses_of(asked):
        return None
    left = [each for each in asked.courses if not courses_in(each) <= decided]
    return asked.model_copy(update={"course": left}) if left else asked


def first_decision(made: Sequence[Brief], heard: Heard) -> BriefRequest | None:
    """A model's first is on the question. Its later ones may be only steps of its reasoning.

    So are all but a plan, when it is the model that picks the courses or the majors.
    """
    is_picking = heard.wants_advice >= LIKELY and not heard.has_a_subject
    for request in (each.request for each in made if each.verdict):
        decision = decision_of(request)
        if decision == _WHEN or not (is_picking or decision in (None, *_OFTEN_BACKGROUND)):
            return request
    return None


def one_of_each(verdicts: Sequence[Brief]) -> list[Brief]:
    """Of rival plans or what-ifs, the first as things stand, or else the first."""
    chosen: list[Brief] = []
    for brief in sorted(verdicts, key=lambda each: bool(each.request.supposed)):
        if not any(_are_rivals(each.request, brief.request) for each in chosen):
            chosen.append(brief)
    return chosen


def _likely_at_stake(
    context: Context, heard: Heard, answer: CheckedAnswer
) -> Iterator[BriefRequest]:
    """Where no decision was read, the cited rows may show one, or else the course."""
    frames, state = context.log.frames, context.log.state
    to_take, to_compare = [], []
    for id_ in dict.fromkeys(e.evidence_id for e in citations_in(answer.text) if state.can_cite(e)):
        evidence, frame = state.evidence[id_], frames[id_]
        method = evidence.lookup.method if evidence.lookup else None
        if not evidence.rows or "course" not in frame:
            continue
        if evidence.self_reported and (method == "prerequisites" or "may_take" in frame):
            to_take.append(frame["course"].iloc[0])
        elif method == "course_professors" and heard.is_vague:
            to_compare.append(frame["course"].iloc[0])
    # Code has worked it out for an overview, so it must not be said otherwise.
    has_judged = any(
        e.turn == state.turn and e.rows and "may_take" in frames[e.id] for e in state.own_evidence
    )
    if state.record_id and (heard.is_vague or has_judged):
        taken = set(frames[state.record_id]["course"])
        to_take += [each for each in heard.courses if each not in taken]
    for focus, courses in {"prerequisites": to_take, "professors": to_compare}.items():
        if courses:
            yield BriefRequest.of(course=list(dict.fromkeys(courses))[:_MOST_VERDICTS], focus=focus)


def _are_rivals(one: BriefRequest, other: BriefRequest) -> bool:
    ours, theirs = _courses_of(one), _courses_of(other)
    return decision_of(one) == decision_of(other) and bool(ours & theirs or not (ours and theirs))


def _courses_of(request: BriefRequest) -> set[str]:
    return courses_in(", ".join([*request.courses, *(request.plan or ())]))


def is_overruled(conclusion: Conclusion, verdicts: Sequence[Brief]) -> bool:
    """Code cannot tell whether a model's words agree with a verdict, so the verdict alone stays.

    Only a cited conclusion on other courses is surely on another matter.
    """
    about = courses_in(" ".join([conclusion.text, *(fact.text for fact in conclusion.facts)]))
    for each in verdicts:
        decided = _courses_of(each.request)
        if not (decided and about and conclusion.facts) or decided & about:
            return True
    return False


def under_verdicts(
    advice: CheckedAnswer, verdicts: Sequence[Brief], language: Language
) -> tuple[str, CheckedAnswer]:
    """The verdicts' text, and one answer that opens with it."""

    def heading(words: Phrase) -> CheckedAnswer:
        return CheckedAnswer(words.say(language), (), ())

    actual = _each_once([each for each in verdicts if not each.request.supposed])
    supposed = _each_once([each for each in verdicts if each.request.supposed])
    opening = [*actual, *supposed]
    if actual and supposed:
        opening = [heading(_AS_THINGS_STAND), *actual, heading(_WHAT_IF), *supposed]
    if not opening:
        return "", advice
    opening = [_without_caveat(e, opening[at + 1 :]) for at, e in enumerate(opening)]
    whole = _joined([*opening, heading(_THE_MODELS), advice] if advice.text else opening)
    return _joined(opening).text, whole


def _each_once(briefs: Sequence[Brief]) -> list[CheckedAnswer]:
    given = (each.verdict for each in briefs if each.verdict)
    return list({without_citations(each.text): each for each in given}.values())


def _without_caveat(verdict: CheckedAnswer, later: Sequence[CheckedAnswer]) -> CheckedAnswer:
    """Its closing caveat waits for the last verdict that has it."""
    rest, _, last = verdict.text.rpartition("\n\n")
    if not rest or citations_in(last) or not any(last in each.text for each in later):
        return verdict
    figures = tuple(each for each in verdict.figures if each.end <= len(rest))
    return replace(verdict, text=rest, figures=figures)


def _joined(parts: Sequence[CheckedAnswer]) -> CheckedAnswer:
    text, figures = "", list[Check]()
    for part in parts:
        text += "\n\n" * bool(text)
        figures += (
            replace(e, start=e.start + len(text), end=e.end + len(text)) for e in part.figures
        )
        text += part.text
    facts = {fact.citation: fact for part in parts for fact in part.facts}
    return CheckedAnswer(text, tuple(figures), tuple(facts.values()))
