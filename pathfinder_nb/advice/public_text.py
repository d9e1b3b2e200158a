"""The rule for public text: each word is a name that we resolved, or a fixed word of asking."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable

import pandas as pd

from ..core.codes import find_codes, parse_code, subject_of, usual_key
from ..core.majors import fields
from ..core.terms import SEASONS, Term
from ..core.text import folded
from ..evidence.meanings import named_in
from .question_words import read_data, vocabulary

Words = tuple[str, ...]

# A run of letters and digits, or any other character. So a plus sign or an emoji is a word too.
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_PUNCTUATION = frozenset('.,;:?!()"“”/、。—')
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[-_](?=\w)")
_LONGEST_ENTRY = 10
_LONGEST_CODE = 5
_TITLES = ("dr", "mr", "mrs", "ms", "prof", "professor")
_YEARS = range(2015, 2050)
_SHORTEST_ID = 4  # a shorter number could be part of a GPA


class Names:
    """The courses, professors and majors that a source is known to have."""

    def __init__(self) -> None:
        self._courses: set[str] = set()
        self._subjects: set[str] = set()
        self._entries: set[Words] = set()

    def add_course(self, key: str) -> None:
        """Reviews carry labels as students typed them, of which only real codes count."""
        if (code := parse_code(key)) and code.subject:
            self._courses.add(code.key)
            self._entries.add(words_of(code.subject))
            if code.suffix:  # as in "MAT 21A and 21B"
                self._entries.add(words_of(f"{code.number}{code.suffix}"))

    def add_person(self, name: str) -> None:
        """A surname will do. A first name could be any student's, and an initial a grade."""
        words = words_of(name)
        parts = [words, *((word,) for word in words[1:] or words if len(word) > 1)]
        self._entries.update(parts, ((title, *part) for title in _TITLES for part in parts))

    def add(self, name: str) -> None:
        self._entries.add(words_of(name))

    def add_subject(self, subject: str) -> None:
        """Every code in it counts, as one that does not exist tells nothing."""
        if subject:
            self._subjects.add(subject)
            self._entries.add(words_of(subject))

    def copy(self) -> Names:
        names = Names()
        vars(names).update({name: set(each) for name, each in vars(self).items()})
        return names

    def among(self, text: str) -> Names:
        """Only those that the text uses, in any spelling."""
        names, used = Names(), {words_of(each) for each in names_used(text, self)}
        names._courses = self._courses & courses_in(text)
        names._entries = used | {
            entry
            for entry in self._entries
            if len(entry) > 1 and (entry[-1:] in used or entry[1:] in used)
        }
        return names

    def __contains__(self, words: Words) -> bool:
        if words in self._entries:
            return True
        key = _course_spelled(words)
        return key is not None and (key in self._courses or subject_of(key) in self._subjects)


def is_public(text: str, names: Names | None = None) -> bool:
    words = words_of(text)
    return len(words) in _public_runs(words, names or Names()) and not _as_a_name().search(text)


def names_used(text: str, names: Names) -> list[str]:
    """The pieces of a text that are resolved names."""
    words = words_of(text)
    pieces = (words[at : at + size] for at in range(len(words)) for size in _sizes(words, at))
    return list(dict.fromkeys(" ".join(piece) for piece in pieces if piece in names))


def courses_in(text: str) -> set[str]:
    """Whatever has the shape of a course code, resolved or not."""
    codes = (code for code in find_codes(text, loosely=True) if code.form != "alone")
    return {usual_key(key) for code in codes for key in code.keys}


def words_of(text: str) -> Words:
    plain = _BETWEEN_LETTERS.sub(" ", folded(text)).replace("'s", "").replace("'", "")
    return tuple(word for word in _WORD.findall(plain) if word not in _PUNCTUATION)


def _public_runs(words: Words, names: Names) -> set[int]:
    """Each length at which the words so far divide into known entries."""
    reached, known = {0}, _vocabulary()
    for at in range(len(words)):
        for size in _sizes(words, at) if at in reached else ():
            if (piece := words[at : at + size]) in known or piece in names:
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
    lists = read_data("public_words")
    describing, asking = (lists[name].split(",") for name in ("describing", "asking"))
    terms = [Term.of(year, season) for season in SEASONS for year in _YEARS]
    spelled = [term.say(language) for term in terms for language in ("en", "zh")]
    meanings = {each.strip() for each in lists["meanings"].split(",")}
    readers = [text for text, meaning in vocabulary().entries if meaning in meanings]
    units = [f"{count} {unit}" for count in range(1, 7) for unit in ("unit", "units", "学分")]
    entries = [*describing, *asking, *(f"a {each}" for each in [*describing, *units])]
    known = frozenset(map(words_of, [*entries, *readers, *units, *spelled]))
    return known - set(map(words_of, lists["telling"].split(",")))


@functools.cache
def _as_a_name() -> re.Pattern[str]:
    """Not in a heading, where the next word has a capital too."""
    name = read_data("public_words")["also_names"].replace(", ", "|")
    return re.compile(rf"(?<=[a-z] )({name})\b(?! [A-Z][a-z])|^\W*({name})\W*$")


def learn_names(frame: pd.DataFrame, names: Names) -> None:
    """From rows that a source returned."""
    for column, value in named_in(frame):
        if column.subject == "course":
            names.add_course(value)
        elif column.subject == "professor" and column.unit != "id":
            names.add_person(value)
        elif column.unit != "id" or len(value) >= _SHORTEST_ID:
            names.add(value)
            for other in fields()[value].names if value in fields() else ():
                names.add(other)  # what students call the major
