"""No courses or major are recommended to a student of whom nothing is known.

A model declares whether its answer recommends any, and code has its own reading of the question.
The surer one of them is, the less is asked of the other.
"""

from __future__ import annotations

from ..advice.public_text import courses_in
from ..advice.question_words import vocabulary, words_in
from ..core.language import Language, Phrase
from .events import Clarification
from .hearing import Heard
from .state import State

_SURELY_A_FACT = 0.1
LIKELY = 0.5
_SURELY_ADVICE = 0.85
_LONGEST_READ = 10_000

_QUESTION = Phrase(
    "What is your major, or what interests you, and what have you taken so far?",
    "你的专业或感兴趣的方向是什么？已经修过哪些课？",
)
_REASON = Phrase(
    "What suits you depends on it. You may also skip this, for a general answer.",
    "什么适合你取决于这些情况。也可以跳过，得到一般性的回答。",
)
_OPTIONS = (
    Phrase("I am new here, and have no major yet", "我是新生，还没有定专业"),
    Phrase("I only need general education courses", "我只需要通识课"),
)


def is_unknown(state: State, heard: Heard) -> bool:
    """There is no record, major or answer, and the student has not chosen to go without."""
    has_answered = any(not each.may_send for each in state.own_answers.values())
    has_skipped = any(turn.skipped for turn in state.own_turns)
    is_told = state.record_id or state.programs_id or heard.tells_a_major
    return not (is_told or has_answered or has_skipped)


def may_have_to_ask(state: State, heard: Heard) -> bool:
    return is_unknown(state, heard) and not is_a_fact(heard)


def must_ask(state: State, heard: Heard, recommends: bool | None, answer: str) -> bool:
    """`recommends` is what the model declared of its answer, if it did."""
    if not may_have_to_ask(state, heard):
        return False
    is_undeclared, is_the_first = recommends is None, len(state.own_turns) == 1
    if recommends or (is_undeclared and is_the_first and heard.wants_advice >= _SURELY_ADVICE):
        return True
    least = LIKELY if is_undeclared else _SURELY_ADVICE
    return heard.wants_advice >= least and _names_a_choice(state, answer)


def _names_a_choice(state: State, answer: str) -> bool:
    """A course or a field of study that no earlier exchange was about."""
    earlier = " ".join(f"{each.question} {each.answer}" for each in state.own_turns[:-1])
    return bool(_choices_in(answer) - _choices_in(earlier[-_LONGEST_READ:]))


def _choices_in(text: str) -> set[str]:
    words = vocabulary().understood(words_in(text[:_LONGEST_READ]))
    fields = {each.value or each.meaning for each in words if each.meaning in ("FIELD", "major")}
    return courses_in(text) | fields


def is_a_fact(heard: Heard) -> bool:
    """Of a course or a professor, and the same for every student."""
    return heard.has_a_subject and heard.wants_advice < _SURELY_A_FACT


def first_question(language: Language) -> Clarification:
    return Clarification(
        question=_QUESTION.say(language),
        reason=_REASON.say(language),
        options=tuple(each.say(language) for each in _OPTIONS),
    )
