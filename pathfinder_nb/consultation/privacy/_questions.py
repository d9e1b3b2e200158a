"""The public-question rule: each word is a name that we resolved, or a fixed word of asking."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

from ...analysis.transcripts._words import usual_key
from ...core.text._codes import parse_code
from ...core.text._folding import folded

Words = tuple[str, ...]

# A run of letters and digits, or any other character. So a plus sign or an emoji is a word too.
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_PUNCTUATION = frozenset('.,;:?!()"“”/、。—')
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[-_](?=\w)")
_LONGEST_ENTRY = 10
_LONGEST_CODE = 5
_TITLES = ("dr", "mr", "mrs", "ms", "prof", "professor")
_YEARS = range(2015, 2050)


class Names:
    """The courses, professors and majors that a source is known to have."""

    def __init__(self) -> None:
        self._courses: set[str] = set()
        self._entries: set[Words] = set()

    def add_course(self, key: str) -> None:
        """Reviews carry labels as students typed them, of which only real codes count."""
        if (code := parse_code(key)) and code.subject:
            self._courses.add(code.key)
            self._entries.add(words_of(code.subject))
            if code.suffix:  # as in "MAT 21A and 21B"
                self._entries.add(words_of(f"{code.number}{code.suffix}"))

    def add_person(self, name: str) -> None:
        """Any part of the name will do, except an initial, which could be a grade."""
        words = words_of(name)
        parts = [words, *((word,) for word in words if len(word) > 1)]
        self._entries.update(parts, ((title, *part) for title in _TITLES for part in parts))

    def add(self, name: str) -> None:
        self._entries.add(words_of(name))

    def __contains__(self, words: Words) -> bool:
        return words in self._entries or _course_spelled(words) in self._courses


def is_public(text: str, names: Names) -> bool:
    words = words_of(text)
    return len(words) in _public_runs(words, names)


def names_used(text: str, names: Names) -> list[str]:
    """The pieces of a text that are resolved names."""
    words = words_of(text)
    pieces = (words[at : at + size] for at in range(len(words)) for size in _sizes(words, at))
    return list(dict.fromkeys(" ".join(piece) for piece in pieces if piece in names))


def courses_in(text: str) -> set[str]:
    """Whatever has the shape of a course code, resolved or not."""
    words = words_of(text)
    pieces = (words[at : at + size] for at in range(len(words)) for size in _sizes(words, at))
    return set(filter(None, map(_course_spelled, pieces)))


def words_of(text: str) -> Words:
    plain = _BETWEEN_LETTERS.sub(" ", folded(text)).replace("'s", "").replace("'", "")
    return tuple(word for word in _WORD.findall(plain) if word not in _PUNCTUATION)


def _public_runs(words: Words, names: Names) -> set[int]:
    """Each length at which the words so far divide into known entries."""
    reached, vocabulary = {0}, _vocabulary()
    for at in range(len(words)):
        for size in _sizes(words, at) if at in reached else ():
            if (piece := words[at : at + size]) in vocabulary or piece in names:
                reached.add(at + size)
    return reached


def _sizes(words: Words, at: int) -> Iterable[int]:
    return range(1, min(_LONGEST_ENTRY, len(words) - at) + 1)


def _course_spelled(words: Words) -> str | None:
    """A suffix must touch its number: in "MAT 21 A" the letter could be a grade."""
    if len(words) > _LONGEST_CODE or not any(map(str.isdigit, words[-1])):
        return None
    code = parse_code("".join(words))
    return usual_key(code.key) if code and code.subject else None


@functools.cache
def _vocabulary() -> frozenset[Words]:
    lists = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
    describing, asking = (lists[name].split(",") for name in ("describing", "asking"))
    seasons = {"fall": "秋季", "winter": "冬季", "spring": "春季", "summer": "夏季"}
    terms = [f"{en} {year},{year}年{zh}" for en, zh in seasons.items() for year in _YEARS]
    entries = [*describing, *asking, *(f"a {each}" for each in describing)]
    return frozenset(map(words_of, [*entries, *",".join(terms).split(",")]))
