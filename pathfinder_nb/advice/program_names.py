"""Finds the majors and minors in a question's words, and those that are the student's own."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from ..requirements.programs.names import MINOR, Title
from .question_words import (
    FILLER,
    PUNCTUATION,
    SENTENCE_ENDS,
    TOLD,
    Phrases,
    Word,
    joined,
    listed,
    says_something,
    vocabulary,
    words_in,
)

_OF_A_PROGRAM = frozenset(
    ["major", "minor", "double_major", "switch", "graduate", "progress", "finish", "left", "award"]
)
_JOINERS = (",", "and")
_A_CLASS = ("class", "classes", "course", "courses")
_BESIDE_A_NAME = (",", "in", "of", "major", "degree", "专 业")
_LONGEST_TRACK = 10


def may_name_a_program(words: Sequence[Word]) -> bool:
    """Elsewhere "French" or "Business" is more likely a subject, or a surname."""
    meanings = {word.meaning for word in words}
    asks_of_no_course = "need" in meanings and not any(word.text[0].isdigit() for word in words)
    return asks_of_no_course or not meanings.isdisjoint(_OF_A_PROGRAM)


def with_programs(words: list[Word], text: str, titles: Sequence[Title]) -> list[Word]:
    """With each program as a FIELD that holds its degree and its track, whose words are gone."""
    words, place = _with_titles(words, text, tuple(titles)), 0
    while place < len(words):
        if words[place].meaning == "FIELD":
            field, own_words = _in_full(words, place, text)
            before = [word for word in words[:place] if word not in own_words]
            words = [*before, field, *(w for w in words[place + 1 :] if w not in own_words)]
            place = len(before)
        place += 1
    # In "the Biology emphasis of Psychology", Biology is no program.
    tracks = [a for a, b in itertools.pairwise(words) if _is_a_track_word(b)]
    return [
        replace(w, meaning=FILLER) if w in tracks and w.meaning == "FIELD" else w for w in words
    ]


def program_alone(text: str, titles: Sequence[Title]) -> str | None:
    """The one program that a text names, if it says nothing else: "the econ major", "统计辅修"."""
    words = with_programs(vocabulary().understood(words_in(text)), text, titles)
    said = [w for w in words if says_something(w) and w.meaning not in ("major", "minor")]
    if len(said) != 1 or said[0].meaning != "FIELD":
        return None
    return said[0].program or said[0].value


@functools.lru_cache(maxsize=4)
def _phrases_of(titles: tuple[Title, ...]) -> Phrases[str]:
    names = {each.name.removesuffix(", Individual") for each in titles}
    spelled = {name: [w.text for w in words_in(name) if w.text not in _JOINERS] for name in names}
    return Phrases({name: " ".join(words) for name, words in spelled.items()})


def _with_titles(words: list[Word], text: str, titles: tuple[Title, ...]) -> list[Word]:
    raw = [word for word in words_in(text) if word.text not in _JOINERS]
    for name, start, end in _phrases_of(titles).find(raw):
        title = joined(raw[start:end], "FIELD", name)
        covered = [w for w in words if w.start < title.end and title.start < w.end]
        is_free = all(
            title.start <= w.start and w.end <= title.end and w.meaning not in ("COURSE", "DONE")
            for w in covered
        )
        is_known = [w.meaning for w in covered] == ["FIELD"]
        is_a_subject = any(word.text in _A_CLASS for word in raw[end : end + 1])
        if is_free and not is_known and not is_a_subject:
            others = (word for word in words if word not in covered)
            words = sorted([*others, title], key=lambda word: word.start)
    return words


def _in_full(words: list[Word], place: int, text: str) -> tuple[Word, list[Word]]:
    """The FIELD at that place, and the words that gave its degree and its track."""
    before, field, after = words[:place][::-1], words[place], words[place + 1 :]
    name, own_words = field.value, []
    awards = [w for side in (after, before) if (w := _next_to(side)) and w.meaning == "award"]
    if _is_a_minor(before, after):
        name += f" {MINOR}"
    elif awards and len({w.value for w in words if w.meaning == "award"}) == 1:  # not "AB or BS"
        name, own_words = f"{name} {awards[0].value}", awards[:1]
    after = [word for word in after if word not in own_words]
    if (word := _next_to(after)) and word.text == "individual":
        name, own_words = f"{name} Individual", [*own_words, word]
    track, track_words = _track_in(after, text, field.end)
    name += f": {track}" if track else ""
    return replace(field, program=name), [*own_words, *track_words]


def _next_to(side: list[Word]) -> Word | None:
    return next((word for word in side if word.text not in _BESIDE_A_NAME), None)


def _is_a_minor(before: list[Word], after: list[Word]) -> bool:
    """In "CS minor in Statistics" the word belongs to the name that follows it."""

    def meanings(side: list[Word]) -> list[str]:
        return [word.meaning for word in side[:3] if word.text not in ("in", "as", "a")]

    following = meanings(after[1:] if after and after[0].text == "," else after)
    is_led = meanings(before)[:1] == ["minor"]
    return is_led or (following[:1] == ["minor"] and following[1:2] != ["FIELD"])


def _is_a_track_word(word: Word) -> bool:
    return word.text in listed("programs", "tracks")


def _track_in(after: list[Word], text: str, start: int) -> tuple[str, list[Word]]:
    """Of ": Policy", "on the policy track" or "with an emphasis in policy"."""

    def ends_it(word: Word) -> bool:
        is_a_verb = word.meaning in ("switch", "minor", "need", "left", "graduate")
        return word.text in PUNCTUATION or is_a_verb or vocabulary().asks(word)

    rest = list(itertools.dropwhile(lambda word: word.text in _BESIDE_A_NAME, after))
    clause = list(itertools.takewhile(lambda word: not ends_it(word), rest))[:_LONGEST_TRACK]
    if not clause:
        return "", []
    marker = next(filter(_is_a_track_word, clause), None)
    if re.search("[:：]", text[start : clause[0].start]):
        named = clause
    elif marker is None:
        return "", []
    elif named := list(filter(says_something, clause[: clause.index(marker)])):
        clause = clause[: clause.index(marker) + 1]
    else:
        named = list(filter(says_something, clause[clause.index(marker) + 1 :]))
    return (text[named[0].start : named[-1].end], clause) if named else ("", [])


# A student says what their major is. It is remembered, so only the plainest ways count.

_NAMES = r"@(?: (?:and|和) @)*"
_YEAR = r"(?:(?:first|second|third|fourth|\d\w+|year|freshman|sophomore|junior|senior|transfer) )*"
_I_AM = rf"(?:im|i am) (?:currently |now |also |actually )?(?:an? )?(?:declared )?{_YEAR}"
_WAYS = (
    rf"{_I_AM}{_NAMES} (?:double )?(?:major|minor)",
    rf"{_I_AM}(?:student )?(?:double )?(?:major|minor)(?:ing)? in {_NAMES}",
    rf"i (?:double )?(?:major|minor) in {_NAMES}",
    rf"my (?:current )?(?:major|minor)s? (?:is|are) (?:now )?{_NAMES}",
    rf"我 (?:现 在 |目 前 )?(?:是|读|学) (?:的 是 |一 名 |大 . )?{_NAMES} "
    r"(?:双 )?(?:专 业|系)(?: 的)?",
    r"我 是 学 @ 的",
    rf"我 (?:现 在 )?(?:的 )?(?:专 业|主 修|辅 修) 是 {_NAMES}",
    rf"我 (?:主 修|(?:正 )?在 辅 修) {_NAMES}",
)
_WITH_A_MINOR = r"(?: (?:,|and|with))*(?: an?)? (?:@ minor|minor(?:ing)? in @|辅 修 @)"
_NOT_YET = r" (?:hopeful|applicant|wannabe|advis[eo]r|professor|的 话|话|吗|老 师|的 老 师)(?= |$)"
_TELLS = re.compile(
    rf"(?:^|(?<=[.,;?!。\n] ))(?:(?:hi|hey|so|ok|well|btw|but|and|actually) )*"
    rf"(?>(?:{'|'.join(_WAYS)})(?:{_WITH_A_MINOR})?)(?= |$)(?!{_NOT_YET})"
)


def own_programs_in(words: list[Word]) -> tuple[list[str], list[Word]]:
    """Those that the student says are theirs, and the words with each such saying as one."""
    pieces = ["@" if word.meaning == "FIELD" else word.text for word in words]
    starts = [0, *itertools.accumulate(len(piece) + 1 for piece in pieces)]
    own, kept = [], list(words)
    for found in _TELLS.finditer(" ".join(pieces)):
        places = [at for at in range(len(words)) if found.start() <= starts[at] < found.end()]
        earlier = reversed(words[: places[0]])
        if is_supposed(
            [*itertools.takewhile(lambda w: w.text not in SENTENCE_ENDS, earlier)][::-1]
        ):
            continue
        saying = [words[at] for at in places]
        is_of_minors = not any(word.meaning in ("major", "double_major") for word in saying)
        is_of_minors = is_of_minors and any(word.meaning == "minor" for word in saying[:-2])
        for word in (each for each in saying if each.meaning == "FIELD"):
            name = word.program or word.value
            own.append(f"{word.value} {MINOR}" if is_of_minors and name == word.value else name)
        kept = [word for word in kept if word not in saying] + [joined(saying, TOLD)]
    return own, sorted(kept, key=lambda word: word.start)


def is_supposed(words: Sequence[Word]) -> bool:
    said = f" {' '.join(word.text for word in words)} "
    return any(f" {each} " in said for each in listed("programs", "supposing"))
