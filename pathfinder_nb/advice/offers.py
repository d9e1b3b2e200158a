"""Which of a question's unknown words were offered for a look-up, and the asking about the rest.

Any unknown word may be a student's name or their illness, and a service is a stranger's server.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from ..core.language import Phrase
from ..core.names import name_key
from .public_text import is_public
from .question_words import (
    Word,
    listed,
    says_something,
    sentences_of,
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

_JOINERS = ("and", "than", ",", "、", "和", "跟", "与")
_CUES = ("plain", "likely", "for_a_surname")
_RESOLVED = ("COURSE", "PROF", "FIELD")


class Offer(IntEnum):
    NONE = 0
    LIKELY = 1
    """As in "is X hard", which could be asked of other things than a professor."""
    PLAIN = 2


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


def offer_of(stretches: Sequence[Stretch], sentence: Sequence[Word], text: str) -> Offer:
    """How plainly a sentence asks about its unknown words as professors, and says nothing else."""
    unknown = [word for stretch in stretches for word in stretch]
    cues = frozenset().union(*(listed("offers", each) for each in _CUES))
    if not says_no_more(sentence, text, [*unknown, *(w for w in sentence if _is_in(cues, w))]):
        return Offer.NONE
    if _is_a_subject(unknown, sentence, text):
        return Offer.PLAIN
    offer = min(_offer_beside(group, sentence) for group in _listed_together(stretches, sentence))
    # A course's professors are known, so a name that is not among them is a surprise.
    has_a_subject = any(word.meaning in ("COURSE", "FIELD") for word in sentence)
    asks_who_teaches = any(word.meaning in ("teach", "professor") for word in sentence)
    return Offer.NONE if has_a_subject and not asks_who_teaches else offer


def _is_a_subject(unknown: Sequence[Word], sentence: Sequence[Word], text: str) -> bool:
    """As in "ECS courses"."""
    after = sentence[sentence.index(unknown[-1]) + 1 :]
    is_a_code = re.fullmatch("[A-Z]{2,4}", text[unknown[0].start : unknown[-1].end])
    return bool(is_a_code and after and after[0].meaning == "classes")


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
        if is_a_search and is_all_that_is_said(topic, sentence, text):
            yield text[topic[0].start : topic[-1].end]


def _is_unknown(word: Word) -> bool:
    return says_something(word) and not word.meaning and not is_public(word.text)


def is_all_that_is_said(words: Sequence[Word], sentence: Sequence[Word], text: str) -> bool:
    return says_no_more(sentence, text, words) and not is_told_of_elsewhere(words, sentence, text)


def says_no_more(sentence: Sequence[Word], text: str, besides: Sequence[Word]) -> bool:
    """Whether the sentence would be public without those words."""
    rest = text[sentence[0].start : sentence[-1].end]
    for word in reversed(sentence):
        if word.meaning in _RESOLVED or any(w.start <= word.start < w.end for w in besides):
            start, end = word.start - sentence[0].start, word.end - sentence[0].start
            rest = f"{rest[:start]} course {rest[end:]}"
    return is_public(rest)


def is_told_of_elsewhere(words: Sequence[Word], sentence: Sequence[Word], text: str) -> bool:
    """As in "I have lupus. Is lupus bad?"."""
    others = name_key(f"{text[: sentence[0].start]} {text[sentence[-1].end :]}")
    typed = name_key(text[words[0].start : words[-1].end]).split()
    return any(each in (others.split() if each.isascii() else others) for each in typed)


def _listed_together(stretches: Sequence[Stretch], sentence: Sequence[Word]) -> list[range]:
    """The places of each list of names, such as "X or Y"."""
    groups: list[range] = []
    for stretch in stretches:
        start, end = sentence.index(stretch[0]), sentence.index(stretch[-1]) + 1
        between = sentence[groups[-1].stop : start] if groups else ()
        if between and all(word.meaning == "or" or word.text in _JOINERS for word in between):
            start = groups.pop().start
        groups.append(range(start, end))
    return groups


def _offer_beside(group: range, sentence: Sequence[Word]) -> Offer:
    before, after = sentence[: group.start][::-1], sentence[group.stop :]
    is_a_choice = any(sentence[place].meaning == "or" for place in group)
    # "X is bad" tells, where "is X bad" asks.
    tells = bool(after) and after[0].text in ("is", "are", "was")
    sides = [before] if tells else [before, after]
    offers = [_first_cue(side, is_a_surname=len(group) == 1) for side in sides]
    return max(*offers, Offer.LIKELY if is_a_choice else Offer.NONE)


def _first_cue(words: Sequence[Word], *, is_a_surname: bool) -> Offer:
    """Of the nearest word that says something."""
    weaker = listed("offers", "likely")
    weaker |= listed("offers", "for_a_surname") if is_a_surname else frozenset()
    is_cut_off = False
    for word in words:
        if _is_in(listed("offers", "plain"), word):
            return Offer.PLAIN
        if _is_in(weaker, word):
            return Offer.NONE if is_cut_off else Offer.LIKELY
        if says_something(word) and word.meaning not in ("classes", "PROF"):
            break
        is_cut_off |= word.text in listed("offers", "not_between")
    return Offer.NONE


def _is_in(cues: frozenset[str], word: Word) -> bool:
    return word.meaning in cues or word.text in cues
