"""Cuts a question into words, and says what each means. The vocabulary is in `data`."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, Generic, TypeVar

from ...core.text._folding import folded
from ..briefs._fields import fields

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


FILLER = "filler"


class Vocabulary:
    def __init__(self) -> None:
        data = read_data("words")
        entries = {(FILLER, ""): data["filler"]}
        for meaning, others in data["same"].items():
            entries[meaning, ""] = f"{meaning}, {others}" if meaning.isalpha() else others
        for meaning, values in data["values"].items():
            entries |= {(meaning, value): names for value, names in values.items()}
        for title, field in fields().items():
            entries["FIELD", title] = ", ".join([title.replace(",", ""), *field.names])
        self.meanings = Phrases(entries)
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
