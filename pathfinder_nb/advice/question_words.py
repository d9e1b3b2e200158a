"""Cuts a question into words, and says what each means."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from string import ascii_letters
from typing import Any, Generic, TypeVar

from ..core.codes import FoundCode, find_codes, subject_of
from ..core.majors import fields
from ..core.text import folded

# The words. Their vocabulary is in `data`.

T = TypeVar("T")

_HAN = "\u3400-\u9fff"
_LETTERS = rf"[^\W\d_{_HAN}]+"
_WORD = re.compile(
    rf"b4\b|cc98|\d+\.\d+|\d+(?:[a-z]{{1,3}}(?![a-z\d]))?|{_LETTERS}(?:'{_LETTERS})*"
    rf"|[{_HAN}]|[.?!。\n,;、]"
)
_TITLES = ("dr", "prof", "mr", "ms", "mrs", "vs")
SENTENCE_ENDS = frozenset(".?!。\n")
PUNCTUATION = SENTENCE_ENDS | frozenset(",;、")


@dataclass(frozen=True)
class Word:
    """A word, a Chinese character, a number or a mark; or several, once they are understood."""

    start: int
    end: int
    text: str
    """In lower case, without apostrophes."""
    meaning: str = ""
    """Its name in the vocabulary, or a place such as COURSE."""
    value: str = ""
    program: str = ""
    """Of a FIELD, if a degree or a track is said too: "Economics AB: Policy"."""
    is_corrected: bool = False
    """Its meaning is that of a word which it may be a slip for."""

    @property
    def is_latin(self) -> bool:
        return self.text[0].isalpha() and self.text[0] < "\u3400"


def words_in(text: str) -> list[Word]:
    words: list[Word] = []
    for match in _WORD.finditer(folded(text)):
        ends_a_title = match[0] == "." and words and words[-1].text in _TITLES
        if not ends_a_title:
            words.append(Word(match.start(), match.end(), match[0].replace("'", "")))
    return words


def joined(words: Sequence[Word], meaning: str, value: str = "") -> Word:
    text = " ".join(word.text for word in words)
    return Word(words[0].start, words[-1].end, text, meaning, value)


def sentences_of(words: Sequence[Word]) -> list[list[Word]]:
    sentences: list[list[Word]] = [[]]
    for word in words:
        sentences[-1].append(word)
        if word.text in SENTENCE_ENDS:
            sentences.append([])
    return [each for each in sentences if any(word.text not in PUNCTUATION for word in each)]


class Phrases(Generic[T]):
    """Finds entries of one or more words, the longest first."""

    def __init__(self, entries: Mapping[T, str]) -> None:
        self._keys = {
            tuple(word.text for word in words_in(entry.strip())): key
            for key, listed in entries.items()
            for entry in listed.split(",")
        }
        self._longest = max(map(len, self._keys), default=0)
        self.single_words = {words[0]: key for words, key in self._keys.items() if len(words) == 1}

    def at(self, words: Sequence[Word], place: int) -> tuple[T, int] | None:
        """The key of the entry that starts there, and its length in words."""
        ahead = tuple(word.text for word in words[place : place + self._longest])
        for length in range(len(ahead), 0, -1):
            *first, last = ahead[:length]
            # The last word of a longer entry may be a plural: "pre reqs".
            for ending in (last, last.removesuffix("s")) if first else (last,):
                if (*first, ending) in self._keys:
                    return self._keys[*first, ending], length
        return None

    def find(self, words: Sequence[Word]) -> Iterator[tuple[T, int, int]]:
        """Each entry's key, and where it starts and ends among the words."""
        place = 0
        while place < len(words):
            found = self.at(words, place)
            if found:
                yield found[0], place, place + found[1]
            place += found[1] if found else 1


@functools.cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


@functools.cache
def listed(table: str, name: str) -> frozenset[str]:
    """One of the short lists of `words.toml`."""
    return frozenset(re.split(r",\s", read_data("words")[table][name]))


FILLER = "filler"
TOLD = "TOLD"
"""The meaning of words that tell of the student's major, or set a condition, and ask nothing."""


class Vocabulary:
    def __init__(self) -> None:
        data = read_data("words")
        entries = {(FILLER, ""): data["filler"]}
        for meaning, others in data["same"].items():
            entries[meaning, ""] = f"{meaning}, {others}" if meaning.isalpha() else others
        for meaning, values in data["values"].items():
            entries |= {(meaning, value): names for value, names in values.items()}
        for title, study in fields().items():
            entries["FIELD", title] = ", ".join([title.replace(",", ""), *study.names])
        self.meanings = Phrases(entries)
        self.entries = [(each, key[0]) for key, text in entries.items() for each in text.split(",")]
        """Each as it is written, with its meaning."""
        self.pronouns: Phrases[str] = Phrases(data["pronouns"])
        self._asking: Phrases[str] = Phrases(data["asking"])
        self.everyday = frozenset(data["everyday"].replace(",", " ").split())

    def understood(self, words: Sequence[Word]) -> list[Word]:
        """With each entry of the vocabulary as one word that has a meaning."""
        result, place = [], 0
        while place < len(words):
            word = words[place]
            found = None if word.meaning else self.meanings.at(words, place)
            if found and not any(each.meaning for each in words[place : place + found[1]]):
                result.append(joined(words[place : place + found[1]], *found[0]))
                place += found[1]
            else:
                result.append(word if word.meaning else self._by_its_stem(word))
                place += 1
        return result

    def _by_its_stem(self, word: Word) -> Word:
        for stem in () if word.text in self.everyday else stems_of(word.text):
            if stem in self.meanings.single_words:
                meaning, value = self.meanings.single_words[stem]
                return replace(word, meaning=meaning, value=value)
        return word

    def asks(self, word: Word) -> bool:
        return any(self._asking.find(words_in(word.text)))

    def is_everyday(self, word: Word) -> bool:
        return not self.everyday.isdisjoint([word.text, *stems_of(word.text)])


def stems_of(text: str) -> list[str]:
    """What the word could be a plural or a tense of."""
    endings = [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e")]
    endings += [("ing", ""), ("ing", "e")]
    return [
        text.removesuffix(ending) + instead
        for ending, instead in endings
        if text.endswith(ending) and len(text) - len(ending) >= 3
    ]


vocabulary = functools.cache(Vocabulary)


# Tells what is asked from what only sets the scene.


def is_a_question(words: Sequence[Word]) -> bool:
    return words[-1].text == "?" or any(map(vocabulary().asks, words))


def opens_a_question(word: Word) -> bool:
    return not word.meaning.isupper() and word.text.split()[0] in listed("parts", "openers")


def asks_plainly(clause: Sequence[Word]) -> bool:
    """ "My GPA is 3.2" has a word of asking, but does not open with it."""
    asking = (word for word in clause[1:] if word.text not in listed("parts", "also_telling"))
    return opens_a_question(clause[0]) or any(map(vocabulary().asks, [clause[0], *asking]))


def with_the_scene_apart(words: Sequence[Word]) -> list[Word]:
    """The comma of "I'm taking it next term, is it hard?" ends a sentence."""
    result, someone = [], listed("people", "someone")
    for sentence in sentences_of(words):
        commas = [place for place, word in enumerate(sentence[:-1]) if word.text == ","]
        is_supposed = any(word.text.endswith("if") for word in sentence[:2])  # "what if"
        is_a_scene = commas and (is_supposed or not opens_a_question(sentence[0]))
        if is_a_scene and is_a_question(sentence[commas[-1] + 1 :]):
            before = (part for word in sentence[: commas[-1]] for part in word.text.split())
            if not someone.isdisjoint(before):
                sentence[commas[-1]] = replace(sentence[commas[-1]], text=".")
        result += sentence
    return result


def asking_sentences(sentences: list[list[Word]]) -> list[list[Word]]:
    """The rest of a long message only sets the scene."""
    marked = [each for each in sentences if each[-1].text == "?"]
    if marked and sentences[-1] not in marked and is_a_question(sentences[-1]):
        marked.append(sentences[-1])  # people leave out the last question mark
    unmarked = list(filter(is_a_question, sentences))
    return marked or list(filter(asks_plainly, unmarked)) or unmarked or sentences[-1:]


def pronouns_in(words: Sequence[Word]) -> set[str]:
    """What they can point back to: a `course`, a `professor`, or both."""
    return {kind for kind, _, _ in vocabulary().pronouns.find(words)}


# Finds what is written like a course code. Whether it is one is for the sources to say.

_JOINERS = frozenset(["and", "or", "vs", "than", ",", "、", "和", "跟", "或", "是"])


@dataclass(frozen=True)
class Candidate:
    word: Word
    keys: tuple[str, ...]
    """What it may stand for, the likeliest first: MATH21A, MAT21A."""
    is_plain: bool
    """It can hardly be anything but a course, so the student is told if there is none."""


def candidates_in(
    text: str,
    words: Sequence[Word],
    earlier: str | None,
    known: Collection[str] = (),
    had: Collection[str] = (),
) -> list[Candidate]:
    """A bare number takes the subject of its series, as 21D does beside MAT 21A, or else that of
    the course before it.

    Args:
        words: The text's, understood already.
        known: The catalog's subjects. One of these before a number is that subject.
        had: The courses of the student's record.
    """
    found: list[Candidate] = []
    codes = find_codes(text, loosely=True)
    sure = {key for code in codes if code.is_sure for key in code.keys}
    if len(set(map(subject_of, sure))) == 1:  # "If I pass 36B, can I take ECS 36C?"
        earlier = min(sure)
    for code in codes:
        own = [word for word in words if word.start < code.end and word.end > code.start]
        before = [word for word in words if word.end <= code.start]
        if not own or any(word.meaning == TOLD for word in own):
            continue
        subjects, is_plain = _own_subjects(text, code, own, before)
        is_real = code.form == "full" and code.subjects[0] in known and own[0].start == code.start
        if is_real:
            subjects, is_plain = (*code.subjects, *subjects), is_plain or code.is_sure
        is_plain = is_plain and not code.may_be_units
        if code.form != "full" and subjects:
            own = [before[-1], *own]
        if not is_plain and _continues(code, [*before, *own[:-1]], found):
            last = found[-1].keys if found else (earlier,) if earlier else ()
            last = _of_the_series(code, [*last, *sorted(sure)]) or _of_the_series(code, had) or last
            inherited = tuple(map(subject_of, last))
            subjects = (*subjects, *inherited) if is_real else (*inherited, *subjects)
            own = own[-1:] if last and not is_real else own
        meant = replace(code, subjects=tuple(dict.fromkeys(subjects)))
        found += [Candidate(joined(own, "COURSE"), keys, is_plain) for keys in meant.courses]
    return found


def _of_the_series(code: FoundCode, keys: Collection[str]) -> tuple[str, ...]:
    """The first of the courses that have its number and another letter."""
    digits = code.number.rstrip(ascii_letters)
    in_series = (e for e in keys if e.removeprefix(subject_of(e)).rstrip(ascii_letters) == digits)
    return tuple(in_series)[:1] if digits != code.number else ()


def _own_subjects(
    text: str, code: FoundCode, own: Sequence[Word], before: Sequence[Word]
) -> tuple[tuple[str, ...], bool]:
    """The subjects that are written just before the number, and whether they plainly are that."""
    if code.form != "full":
        is_next = before and not text[before[-1].end : code.start].strip(" \u3000-_")
        if is_next and before[-1].meaning == "FIELD":
            return (fields()[before[-1].value].subject,), True
        return (), False
    subject = own[0]
    if subject.meaning == "FIELD":
        return (fields()[subject.value].subject, *code.subjects), True
    if not subject.meaning:
        return code.subjects, code.is_sure or not vocabulary().is_everyday(subject)
    # A word of asking may be a subject too, as ARE is, but "best 2" names no course.
    has_the_shape = code.is_sure or not code.number.isdigit() or int(code.number) >= 100
    return code.subjects if has_the_shape else (), text[subject.start : subject.end].isupper()


def _continues(code: FoundCode, before: Sequence[Word], found: Sequence[Candidate]) -> bool:
    if not code.number.isdigit() or (before and before[-1].meaning == "instead"):
        return True
    if not found:
        return len(before) == 1 and before[0].text in _JOINERS
    between = [word for word in before if word.start >= found[-1].word.end]
    return all(word.text in _JOINERS or word.meaning == "or" for word in between)


def says_something(word: Word) -> bool:
    is_number = word.text[0].isdigit() and not word.meaning
    return word.meaning not in (FILLER, TOLD) and word.text not in PUNCTUATION and not is_number
