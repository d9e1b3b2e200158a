"""Code's verdict on what was asked, which stands above a model's answer."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..advice.briefs import Brief, write_brief
from ..advice.public_text import courses_in
from ..advice.request import BriefRequest
from ..core.errors import PathfinderError
from ..core.language import Language, Phrase
from ..evidence.lookups import Research
from ..evidence.wording import Check, CheckedAnswer, citations_in
from .events import Conclusion
from .hearing import Heard
from .prompt import Context

_DECISIONS = {
    **dict.fromkeys(["prerequisites", "restrictions", "credit"], "may I take it"),
    **dict.fromkeys(["professors", "easiest", "graders", "professor"], "whom to take"),
    **dict.fromkeys(["plan", "graduation"], "when do I finish"),
    **dict.fromkeys(["major", "switching"], "may I change"),
    **{each: each for each in ("review", "progress", "next", "counts", "gpa", "near_minors")},
    "difficulty": "which is easier",
}
"""The topics of briefs that decide something. Those that decide the same have one name."""
_ONLY_AS_A_COMPARISON = ("professor", "difficulty")
_MOST_VERDICTS = 3

_THE_MODELS = Phrase("**The model's advice**", "**模型的建议**")


def decision_of(request: BriefRequest) -> str | None:
    """None for a brief that only gives facts."""
    topic = request.topics[0]
    compared = request.professors if topic == "professor" else request.courses
    return None if topic in _ONLY_AS_A_COMPARISON and len(compared) < 2 else _DECISIONS.get(topic)


async def verdicts_for(
    context: Context, heard: Heard, made: Sequence[Brief], answer: CheckedAnswer
) -> list[Brief]:
    """Those that the model asked for, and any that it should have and did not."""
    own = [each for each in made if each.verdict and decision_of(each.request)]
    asked = list(filter(decision_of, heard.parts))
    if not (own or asked):
        asked = list(_behind_the_rows(context, heard, answer))
    # Its first brief is on the question. The later ones may be only steps of its reasoning.
    decisions = set(map(decision_of, [*asked, *(each.request for each in own[:1])]))
    found = [each for each in own if decision_of(each.request) in decisions]
    for request in asked[:_MOST_VERDICTS]:
        if not any(_settles(each.request, request) for each in found):
            with contextlib.suppress(PathfinderError):  # the reader may have misread a name
                research = Research(context.log, context.sources)
                found.insert(0, await write_brief(request, research, stands_alone=False))
    return found[:_MOST_VERDICTS]


def _behind_the_rows(
    context: Context, heard: Heard, answer: CheckedAnswer
) -> Iterator[BriefRequest]:
    """Where the question was not understood, the rows that the answer cites say what it decides."""
    frames, state = context.log.frames, context.log.state
    for id_ in dict.fromkeys(e.evidence_id for e in citations_in(answer.text) if state.can_cite(e)):
        evidence, frame = state.evidence[id_], frames[id_]
        method = evidence.lookup.method if evidence.lookup else None
        if not evidence.rows or "course" not in frame:
            continue
        course = frame["course"].iloc[0]
        if evidence.self_reported and (method == "prerequisites" or "may_take" in frame):
            yield BriefRequest.of(course=course, focus="prerequisites")
        elif method == "course_professors" and not heard.parts:
            yield BriefRequest.of(course=course, focus="professors")


def _settles(made: BriefRequest, asked: BriefRequest) -> bool:
    is_on_the_same = not _courses_of(asked) or _courses_of(asked) & _courses_of(made)
    return decision_of(made) == decision_of(asked) and bool(is_on_the_same)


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
    opening = list({each.verdict.text: each.verdict for each in verdicts if each.verdict}.values())
    if not opening:
        return "", advice
    label = CheckedAnswer(_THE_MODELS.say(language), (), ())
    whole = _joined([*opening, label, advice] if advice.text else opening)
    return _joined(opening).text, whole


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
