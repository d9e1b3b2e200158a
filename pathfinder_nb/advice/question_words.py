"""Cuts a question into words, and says what each means."""

from __future__ import annotations

import functools
import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any, Generic, TypeVar

from ..core.codes import FoundCode, find_codes, subject_of, usual_key
from ..core.majors import fields
from ..core.names import slips_between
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
"""The meaning of the words in which a student says what their major is. They ask nothing."""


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
        self.cues: Phrases[str] = Phrases(data["cues"])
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


def with_the_scene_apart(words: Sequence[Word]) -> list[Word]:
    """The comma of "I'm taking it next term, is it hard?" ends a sentence."""
    result, someone = [], listed("people", "someone")
    for sentence in sentences_of(words):
        commas = [place for place, word in enumerate(sentence[:-1]) if word.text == ","]
        if commas and is_a_question(sentence[commas[-1] + 1 :]):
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
    return marked or [each for each in sentences if is_a_question(each)] or sentences[-1:]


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


def candidates_in(text: str, words: Sequence[Word], earlier: str | None) -> list[Candidate]:
    """`words` are understood already. A bare number takes the subject of the course before it."""
    found: list[Candidate] = []
    for code in find_codes(text, loosely=True):
        own = [word for word in words if word.start < code.end and word.end > code.start]
        before = [word for word in words if word.end <= code.start]
        if not own:
            continue
        subjects, is_plain = _own_subjects(text, code, own, before)
        is_plain = is_plain and not code.may_be_units
        if code.form != "full" and subjects:
            own = [before[-1], *own]
        if not is_plain and _continues(code, [*before, *own[:-1]], found):
            last = found[-1].keys if found else (earlier,) if earlier else ()
            own, subjects = own[-1:] if last else own, (*map(subject_of, last), *subjects)
        meant = replace(code, subjects=tuple(dict.fromkeys(subjects)))
        found += [Candidate(joined(own, "COURSE"), keys, is_plain) for keys in meant.courses]
    return found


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


# Scores how like each topic's examples a sentence is.

PLACES = ("COURSE", "PROF", "FIELD", "DONE", "TOPIC")

_PLACE_WEIGHT = 1.2
# A word that no example has counts against every topic, which is what makes the reader ask.
_UNKNOWN_WEIGHT = 2.8
_UNKNOWN_CHARACTER_WEIGHT = 1.7
_SHARE_OF_NEAREST = 0.6
_SHORTEST_TO_CORRECT = 5


class Examples:
    def __init__(self) -> None:
        self._examples = {
            topic: [_features_of_example(line) for line in lines.strip().splitlines()]
            for topic, lines in read_data("examples").items()
        }
        self.features = {
            topic: frozenset().union(*examples) for topic, examples in self._examples.items()
        }
        topics_with = Counter(each for found in self.features.values() for each in found)
        # A word says more, the fewer topics use it.
        self._weights = {
            feature: math.log(1 + len(self.features) / count)
            for feature, count in topics_with.items()
        } | dict.fromkeys(PLACES, _PLACE_WEIGHT)
        self._spellings = sorted({*vocabulary().meanings.single_words, *self._weights})

    def has(self, word: Word) -> bool:
        """Whether the word, as it is spelled, is one of those that questions are made of."""
        return bool(word.meaning) or not self._weights.keys().isdisjoint(_forms(word.text))

    def corrected(self, word: Word) -> Word:
        """With the meaning of a known word that is a slip of the fingers away."""
        is_ordinary = self.has(word) or vocabulary().is_everyday(word)
        if is_ordinary or not word.is_latin or len(word.text) < _SHORTEST_TO_CORRECT:
            return word
        slips = 2 if len(word.text) >= 9 else 1
        alike = [each for each in self._spellings if each[0] == word.text[0]]
        near = min(alike, key=lambda each: slips_between(word.text, each), default=None)
        if near is None or slips_between(word.text, near) > slips:
            return word
        meaning, value = vocabulary().meanings.single_words.get(near, (near, ""))
        return replace(word, meaning=meaning, value=value)

    def features_of(self, words: Iterable[Word]) -> frozenset[str]:
        return frozenset(
            word.meaning or next((f for f in _forms(word.text) if f in self._weights), word.text)
            for word in words
            if says_something(word)
        )

    def scores(self, features: frozenset[str]) -> dict[str, float]:
        """From 0 to 1: likeness to the nearest example, and how much the topic accounts for."""
        whole = self._mass(features)
        if not whole:
            return dict.fromkeys(self._examples, 0.0)
        scores = {}
        for topic, examples in self._examples.items():
            nearest = max(
                self._mass(features & each) / math.sqrt(whole * self._mass(each))
                for each in examples
            )
            covered = self.covered(features, topic)
            scores[topic] = _SHARE_OF_NEAREST * nearest + (1 - _SHARE_OF_NEAREST) * covered
        return scores

    def covered(self, features: frozenset[str], topic: str) -> float:
        """The share of what is said that some example of the topic says too."""
        return self._mass(features & self.features[topic]) / (self._mass(features) or 1)

    def _mass(self, features: Iterable[str]) -> float:
        return sum(self._weight(feature) ** 2 for feature in features)

    def _weight(self, feature: str) -> float:
        unknown = _UNKNOWN_WEIGHT if len(feature) > 1 else _UNKNOWN_CHARACTER_WEIGHT
        return self._weights.get(feature, unknown)


def says_something(word: Word) -> bool:
    is_number = word.text[0].isdigit() and not word.meaning
    return word.meaning not in (FILLER, TOLD) and word.text not in PUNCTUATION and not is_number


def _forms(text: str) -> Sequence[str]:
    return [text, *stems_of(text), f"{text}s"]


def _features_of_example(line: str) -> frozenset[str]:
    words = []
    for word in words_in(line):
        typed = line[word.start : word.end].removesuffix("'s")
        words.append(replace(word, meaning=typed) if typed in PLACES else word)
    return frozenset(
        word.meaning or word.text for word in vocabulary().understood(words) if says_something(word)
    )


examples = functools.cache(Examples)


# The courses, grades and GPA that a student mentions on the way to a question.

_GRADE = r"(?P<grade>[a-d][+-]?|f|np|p)(?![a-z\d'])"
_GRADE_BEFORE = re.compile(rf"(?<![a-z\d']){_GRADE}\s+(?:in|for|on)\s+$")
_GRADE_AFTER = re.compile(
    r"\s*(?:[(:=]|(?:with|w/?|(?:and |but )?(?:i )?got)\s|我?(?:拿了?|得了|考了|成绩是?|是))?"
    rf"\s*(?:an?\s+)?{_GRADE}(?!\s+(?:in|for|on)\s)"
)
_GPA = re.compile(
    r"(?:gpa|绩点)\s*(?:is|of|是|有|只有|[:=])?\s*([0-4]\.\d+)|(?<![\d.])([0-4]\.\d+)\s*的?(?:gpa|绩点)"
)
_STILL_AHEAD = re.compile(r"\s*(?:next|this coming)\b")
_ASKED = "asked"


@dataclass
class Told:
    courses: dict[str, str] = field(default_factory=dict)
    """Each with its grade, or `done`, `in progress` or `not passed`."""
    stretches: list[tuple[int, int]] = field(default_factory=list)
    """Where the question says so."""
    gpa: float | None = None

    def covers(self, word: Word) -> bool:
        return any(start <= word.start < end for start, end in self.stretches)


def told_in(text: str, words: Sequence[Word], candidates: Sequence[Candidate]) -> Told:
    """A course is the student's if it has a grade, or the last cue before it says so."""
    told, plain = Told(), folded(text)
    cues = [
        (words[start].start, words[end - 1].end, cue)
        for cue, start, end in vocabulary().cues.find(words)
    ]
    cues += [(word.start, word.end, _ASKED) for word in words if word.text in SENTENCE_ENDS]
    cues.sort()
    shared = None
    for candidate in candidates:
        word = candidate.word
        earlier = [each for each in cues if each[1] <= word.start]
        start, _, cue = earlier[-1] if earlier else (0, 0, _ASKED)
        if len(earlier) > 1 and _is_negated(plain, earlier[-2], start):
            cue = _ASKED
        before = _GRADE_BEFORE.search(plain, max(0, word.start - 12), word.start)
        after = _grade_after(text, plain, word)
        if _STILL_AHEAD.match(plain, word.end):
            continue
        is_supposed = plain[word.end :].lstrip().startswith(("enough", "good enough", "ok"))
        if before and (cue != _ASKED or is_supposed or _follows_with(plain, before.start())):
            standing, end = before["grade"].upper(), word.end
            start = before.start() if cue == _ASKED else start
        elif after:
            standing, end = after["grade"].upper(), after.end()
            start = word.start if cue == _ASKED else start
        elif shared and plain[told.stretches[-1][1] : word.start].strip() in ("and", "&"):
            standing, start, end = shared, word.start, word.end
        elif cue != _ASKED:
            standing, end = cue, word.end
        else:
            continue
        shared = standing if before else None  # "a B in CALC 10A and CALC 10B"
        told.courses[candidate.keys[0]] = standing
        told.stretches.append((start, end))
    if (gpa := _GPA.search(plain)) and (value := float(gpa[1] or gpa[2])) <= 4:
        told.gpa = value
        if not any(start <= gpa.start() < end for start, end in told.stretches):
            told.stretches.append(gpa.span())
    return told


@functools.lru_cache(maxsize=1_000)
def courses_told(text: str) -> frozenset[str]:
    """Those that the text says the student has taken or is taking."""
    words = words_in(text)
    candidates = candidates_in(text, vocabulary().understood(words), None)
    return frozenset(map(usual_key, told_in(text, words, candidates).courses))


def _is_negated(plain: str, cue_before: tuple[int, int, str], start: int) -> bool:
    """As in "haven't taken" and "has anyone taken"."""
    is_adjacent = not plain[cue_before[1] : start].strip().removeprefix("yet")
    return cue_before[2] == _ASKED and is_adjacent and plain[cue_before[0]].isalpha()


def _follows_with(plain: str, start: int) -> bool:
    """ "With a C in" tells of a grade, and "need a C in" asks about one."""
    words = plain[max(0, start - 24) : start].split()
    return not {"with", "w", "w/", "have", "has"}.isdisjoint(words[-3:]) or len(words) <= 1


def _grade_after(text: str, plain: str, course: Word) -> re.Match[str] | None:
    found = _GRADE_AFTER.match(plain, course.end)
    if found is None:
        return None
    # "Is CODE 30 a good class" gives no grade.
    goes_on = plain[found.end() :].lstrip()[:1]
    is_article = text[found.start("grade") : found.end()] == "a" and goes_on.isalnum()
    return None if is_article else found
