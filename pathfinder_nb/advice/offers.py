"""Which of a question's unknown words were offered for a look-up, and the asking about the rest.

Any unknown word may be a student's name or their illness, and a service is a stranger's server.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from ..core.language import Phrase
from ..core.names import name_key
from .public_text import is_public
from .question_topics import examples
from .question_words import (
    PUNCTUATION,
    Word,
    listed,
    says_something,
    sentences_of,
    vocabulary,
    words_in,
)

AS_A_PROFESSOR = Phrase("Look up {words} as a professor?", "要把 {words} 当作教授来查询吗？")
AS_A_SEARCH = Phrase("Search for “{words}”?", "要搜索“{words}”吗？")
WHY_ASKED = Phrase(
    "That sends it to {service}, which is someone else's server. Say no if it is about a student.",
    "这会把它发送给 {service}，那是别人的服务器。如果它涉及学生个人，请选择不查询。",
)
YES = Phrase("Yes, look it up", "是，查询")
NO = Phrase("No", "不查询")

Stretch = Sequence[Word]
"""Unknown words that stand together."""

LONGEST_TOPIC = 4

_JOINERS = ("and", "than", "then", ",", "、", "和", "跟", "与")
_LONGEST_LINK = 4
_RESOLVED = ("COURSE", "PROF", "FIELD")


class Offer(IntEnum):
    NONE = 0
    LIKELY = 1
    """As in "is X hard", which could be asked of other things than a professor."""
    PLAIN = 2
    SURE = 3
    """As in "X's ratings", which the rest of a message cannot make mean something else."""


def says_yes(reply: str) -> bool:
    return name_key(reply) in listed("replies", "yes")


def says_no(reply: str) -> bool:
    return reply in NO or name_key(reply) in listed("replies", "no")


def titled_part(stretch: Stretch, sentence: Sequence[Word], text: str) -> Stretch:
    """The name in "Dr. Young" and "Young 老师". Empty if there is no title."""
    first, last = sentence.index(stretch[0]), sentence.index(stretch[-1])
    after = sentence[last + 1 : last + 2]
    if after and after[0].meaning == "professor" and not after[0].is_latin:
        return stretch
    title = sentence[first - 1] if first else None
    if not (title and title.is_latin and title.meaning == "professor") or title.text.endswith("s"):
        return ()
    capitalised = list(itertools.takewhile(lambda word: text[word.start].isupper(), stretch))
    if first > 1 and sentence[first - 2].text in listed("offers", "determiners"):
        return capitalised if title.text.startswith("prof") else ()  # not "my doctor Patel"
    return capitalised or stretch[:1]


def offers_in(
    stretches: Sequence[Stretch], sentence: Sequence[Word], message: Sequence[Word], text: str
) -> Iterator[tuple[Stretch, Offer]]:
    """How plainly a sentence of the message offers each of its stretches as a name to look up."""
    groups = _listed_together(stretches, sentence)
    beside = {group: _offer_beside(group, sentence, text) for group in groups}
    cued = {sentence[place] for group in groups if beside[group] for place in group}
    says_nothing_else = all(word in cued or _is_harmless(word) for word in message)
    for stretch in stretches:
        offer = next(beside[group] for group in groups if sentence.index(stretch[0]) in group)
        stands_alone = offer == Offer.SURE and not any(map(tells_of_someone, sentence))
        is_safe = says_nothing_else or (stands_alone and not _is_repeated(stretch, message))
        yield stretch, offer if is_safe and not any(map(tells_of_someone, stretch)) else Offer.NONE


def _is_harmless(word: Word) -> bool:
    is_known = word.meaning or examples().has(word) or vocabulary().is_everyday(word)
    is_plain = is_known or word.text in PUNCTUATION or is_public(word.text)
    return bool(is_plain) and not tells_of_someone(word)


def tells_of_someone(word: Word) -> bool:
    """As "my", "failed" and a number do. "I" alone does not: "should I take X"."""
    is_a_number = word.text[0].isdigit() and not word.meaning
    return is_a_number or word.meaning == "DONE" or _is_in(listed("offers", "telling"), word)


@functools.lru_cache(maxsize=1_000)  # each turn asks it of every earlier question
def is_about_a_person(text: str) -> bool:
    words = vocabulary().understood(words_in(text))
    return any(tells_of_someone(word) or _is_a_pronoun(word) for word in words)


def _is_a_pronoun(word: Word) -> bool:
    return not listed("people", "someone").isdisjoint(word.text.split())


def _is_repeated(stretch: Stretch, message: Sequence[Word]) -> bool:
    """As in "I have lupus. Any lupus reviews?"."""
    typed = {word.text for word in stretch}
    return any(word.text in typed for word in message if word not in stretch)


def _is_a_subject(group: range, sentence: Sequence[Word], text: str) -> bool:
    """As in "ECS courses"."""
    after = sentence[group.stop :]
    typed = text[sentence[group.start].start : sentence[group.stop - 1].end]
    return bool(re.fullmatch("[A-Z]{2,4}", typed) and after and after[0].meaning == "classes")


def topics_offered(words: Sequence[Word], text: str, *, is_all_a_search: bool) -> Iterator[str]:
    """The words to search for, of each sentence that asks for a search and says nothing else.

    `is_all_a_search` where the forum is the only source.
    """
    for sentence in sentences_of(words):
        groups = itertools.groupby(sentence, _is_unknown)
        topic = max((list(run) for unknown, run in groups if unknown), key=len, default=[])
        if not topic or sum(word.is_latin for word in topic) > LONGEST_TOPIC:
            continue
        before = sentence[: sentence.index(topic[0])]
        is_led = bool(before) and before[-1].text in listed("offers", "leads_to_a_topic")
        asks = {word.meaning or word.text for word in sentence} & listed("offers", "searches")
        is_a_search = is_all_a_search or "forum" in asks or (is_led and asks)
        if is_a_search and is_all_that_is_said(topic, words, text):
            yield text[topic[0].start : topic[-1].end]


def _is_unknown(word: Word) -> bool:
    return says_something(word) and not word.meaning and not is_public(word.text)


def is_all_that_is_said(topic: Sequence[Word], message: Sequence[Word], text: str) -> bool:
    """Whether the message would be public without the topic, which tells of nobody."""
    for word in reversed(message):
        is_in_topic = any(each.start <= word.start < each.end for each in topic)
        if is_in_topic and _is_a_pronoun(word):
            return False
        if is_in_topic or word.meaning in _RESOLVED:
            text = f"{text[: word.start]} course {text[word.end :]}"
    return is_public(text)


def _listed_together(stretches: Sequence[Stretch], sentence: Sequence[Word]) -> list[range]:
    """The places of each list of names, such as "X or Y"."""
    groups: list[range] = []
    for stretch in stretches:
        start, end = sentence.index(stretch[0]), sentence.index(stretch[-1]) + 1
        between = sentence[groups[-1].stop : start] if groups else ()
        if between and all(map(_joins, between)):
            start = groups.pop().start
        groups.append(range(start, end))
    return groups


def _offer_beside(group: range, sentence: Sequence[Word], text: str) -> Offer:
    before, after = sentence[: group.start][::-1], sentence[group.stop :]
    if _is_a_subject(group, sentence, text) or any(map(_compares_a_professor, (before, after))):
        return Offer.PLAIN
    # A course's professors are known, so a name that is not among them is a surprise.
    meanings = {word.meaning for word in sentence}
    if meanings & {"COURSE", "FIELD"} and not meanings & {"teach", "professor"}:
        return Offer.NONE
    earlier, later = (_first_cue(side, is_a_surname=len(group) == 1) for side in (before, after))
    # "X is bad" and "with X" tell, where "is X bad" asks.
    is_cut_off = len(before) > 1 and _starts_with("not_between", before)
    tells = is_cut_off or bool(after and after[0].text in ("is", "are", "was"))
    is_a_choice = any(sentence[place].meaning == "or" for place in group)
    is_framed = _starts_with("leads_to_a_name", before) or _starts_with("follows_a_name", after)
    is_likely = (is_a_choice or is_framed) and not tells
    return max(earlier, Offer.NONE if tells else later, Offer.LIKELY if is_likely else Offer.NONE)


def _starts_with(cues: str, words: Sequence[Word]) -> bool:
    return bool(words) and _is_in(listed("offers", cues), words[0])


def _compares_a_professor(words: Sequence[Word]) -> bool:
    """Whether they lead to one by "or", "harder than" and the like."""
    between = list(itertools.takewhile(lambda word: word.meaning != "PROF", words))
    if len(between) == len(words) or len(between) > _LONGEST_LINK:
        return False
    link = [word.text for word in between]
    compares = any(word.meaning == "or" or word.text in ("than", "then") for word in between)
    return (compares and "for" not in link) or (len(link) == 1 and _joins(between[0]))


def _joins(word: Word) -> bool:
    return word.meaning == "or" or word.text in _JOINERS


def _first_cue(words: Sequence[Word], *, is_a_surname: bool) -> Offer:
    """Of the nearest word that says something."""
    weak = listed("offers", "likely")
    weak |= listed("offers", "for_a_surname") if is_a_surname else frozenset()
    is_cut_off = False
    for word in words:
        reaches = word.meaning == "review" or not is_cut_off  # "ratings for X", not "teacher for X"
        if reaches and word.text in listed("offers", "sure"):
            return Offer.SURE
        if reaches and _is_in(listed("offers", "plain"), word):
            return Offer.PLAIN
        if reaches and _is_in(weak, word):
            return Offer.LIKELY
        if says_something(word) and word.meaning not in ("classes", "PROF", "best"):
            break
        is_cut_off |= word.text in listed("offers", "not_between")
    return Offer.NONE


def _is_in(cues: frozenset[str], word: Word) -> bool:
    return word.meaning in cues or word.text in cues
