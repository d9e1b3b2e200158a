"""Tells apart the questions on majors that are worded alike, and reads the reply to "Which?"."""

from __future__ import annotations

from collections.abc import Sequence

from ..requirements.programs.names import Title
from .program_names import is_supposed, program_alone
from .programs import is_minor, is_the_same
from .question_topics import examples
from .question_words import Word, listed, says_something, vocabulary, words_in
from .request import DEGREE_FOCUSES, Choice
from .topics import About

OF_A_DEGREE = frozenset(
    [*("graduate", "progress", "left", "finish", "four_years", "major", "minor", "FIELD"), "award"]
) | {"double_major", "on_time", "delay", "switch", "toward", "count", "ge", "my"}
"""A question with none of these is not about a degree, however like an example it is."""

_SHORTEST_START = 3
_OF_GETTING_IN = frozenset(["switch", "prerequisite", "gpa", "eligible"])
_OF_THE_RULE = frozenset(["need", "left", "prerequisite", "gpa", "eligible"])
_GO_ON_WITH_WHAT_IS_LEFT = ("prerequisites", "major")


def topic_meant(
    topic: str, words: list[Word], about: About, named: About, own: Sequence[str], last_topic: str
) -> tuple[str, About]:
    """The topic that the student would expect, and what it is then about.

    Args:
        topic: That of the examples which the sentence is most like.
        about: With what the sentence may point back to.
        named: Only what the question itself names.
        own: The student's majors and minors.
    """
    said = examples().features_of(words)
    # After "Can I take CODE 30?", "What do I still need?" is about that course.
    if said == {"left"} and last_topic in _GO_ON_WITH_WHAT_IS_LEFT and about.suits(last_topic):
        return last_topic, about
    if topic in ("major", "plan") and not named.courses:
        topic = _of_a_major(topic, words, about, own)
    if topic == "requirements" and "left" in said:
        topic = "progress"
    if topic not in DEGREE_FOCUSES:
        return topic, about
    if topic == "counts":
        is_of_own = not named.programs and "my" in said
        return topic, About(about.courses, programs=() if is_of_own else about.programs)
    # With no name and no "it", a question on a degree is about the student's own.
    points_back = topic == "switching" or any(word.text in ("it", "that", "它") for word in words)
    if not named.programs and (not points_back or "my" in said):
        about = About()
    if topic in ("requirements", "progress") and not about.programs:
        topic = "near_minors" if "minor" in said and "my" not in said else "progress"
    return topic, About(majors=about.majors, programs=about.programs)


def _of_a_major(topic: str, words: list[Word], about: About, own: Sequence[str]) -> str:
    """ "What do I need for CS?" asks how to get in, unless one is in, or there is no such rule."""
    said = examples().features_of(words)
    has_a_rule = bool(about.majors) and not any(map(is_minor, about.programs))
    is_weighed = is_supposed(words) or (not has_a_rule and any(w.text == "should" for w in words))
    if is_weighed and said & {"switch", "major"} and not said & _OF_THE_RULE:
        return "switching"
    if said & _OF_GETTING_IN or not about.programs:
        return topic
    is_own = any(is_the_same(each, other) for each in about.programs for other in own)
    # "What does CS require?" and "What do I need for the CS BS?" ask what it takes to finish.
    is_of_the_degree = any(
        w.text.startswith("req") or w.program not in ("", w.value) for w in words
    )
    is_of_the_degree |= topic == "plan" and not said.isdisjoint(["major", "classes"])
    if has_a_rule and not is_own and not is_of_the_degree:
        return topic
    if topic == "plan":
        return "graduation"
    return "progress" if is_own or "left" in said else "requirements"


def program_replied(reply: str, choice: Choice, titles: Sequence[Title]) -> str | None:
    """None if the reply does not single one out."""
    if reply in choice.options:
        return choice.options[reply]
    said = _meanings_in(reply)
    holding = [label for label in choice.options if said and said <= _meanings_in(label)]
    fitting = [label for label in holding if said == _meanings_in(label)] or holding
    if not fitting and len(reply) >= _SHORTEST_START:  # "bio" for "Biological Emphasis"
        start = reply.casefold()
        fitting = [e for e in choice.options if any(w.text.startswith(start) for w in words_in(e))]
    if len(fitting) == 1:
        return choice.options[fitting[0]]
    return None if choice.name else program_alone(reply, titles)


def _meanings_in(text: str) -> set[str]:
    """Equal for "the B.S." and "Bachelor of Science", and for "econ" and "Economics"."""
    words = vocabulary().understood(words_in(text))
    passed_over = {*listed("programs", "tracks"), "major", "degree", "the", "and", "of", "方", "向"}
    return {
        word.value or word.text
        for word in words
        if word.text not in passed_over and (says_something(word) or word.text == "general")
    }
