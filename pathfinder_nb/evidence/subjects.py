"""Finds who and what a text names or quotes, and the rows that are about them."""

from __future__ import annotations

import html
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..core.codes import course_key, find_codes, parse_code
from ..core.columns import Kind
from ..core.loop import checkpoint
from ..core.names import name_key
from .figures import Figure
from .wording import COURSE, NAME, Table, clean, fold, mask, pattern

# Finds who and what a text names: professors, courses, majors, degrees, periods and scopes.

Topic = Literal["professor", "course", "major", "degree", "period", "scope"]


@dataclass(frozen=True)
class Mention:
    topic: Topic
    start: int
    end: int
    values: frozenset[str]
    """What it may stand for. Empty for a person whom the evidence does not know."""


_LONGEST_NAME = 8
_LONGEST_TITLE = 80
_ROWS_READ_FOR_TITLES = 200
_WORD = re.compile(
    r"(?!(?<=\w['’])s\b)[A-Za-z\u00c0-\u024f]+(?:['’](?!s\b)[A-Za-z\u00c0-\u024f]+)?|&"
)
_EVERYDAY_WORDS = (
    "a an the this that these those he she his her they their it its you your we our i my in on at"
    " of for by to as if so no yes and but or with both each all one only may will do does rate"
    " professor professors prof dr overall average mean rating ratings difficulty course courses"
    " student students review reviews class fall winter spring summer davis general total"
    " are art met ant my comparison recommendation recommendations options summary name"
)
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())
_PROPER = r"[A-Z\u00c0-\u00de][a-z\u00df-\u024f'’-]+"
_TWO_NAMES = rf"(?<![A-Za-z] [A-Z])(?<![A-Za-z])({_PROPER} {_PROPER})"
_SURELY_A_PERSON = (
    rf"\b(?:Professor|Prof\.?|Dr\.?)\s+({_PROPER}(?: {_PROPER})?)"
    rf"|({_PROPER}(?: {_PROPER})?)\s*(?:教授|老师)"
    rf"|{_TWO_NAMES}(?=\s+(?:teaches|taught|is rated|averages|scores|has (?:an? )?\d))"
)
_PERHAPS_A_PERSON = (
    rf"{_TWO_NAMES}(?=\s*(?:$|[:(\x02的在]|\s(?:has|is|was|gets|holds|earns|received|an?|at)\b)"
    r"|(?<=['’]s))"
)
_TWO_YEARS = r"(?:24[- ]?m|(?:two|2) years)"
_PHRASES: dict[tuple[Topic, str], str] = {
    ("degree", "AB"): r"(?-i:\b(?:A\.?B|B\.?A)\b)|bachelor of arts|文学学?士",
    ("degree", "BS"): r"(?-i:\bB\.?Sc?\b)|bachelor of science|理学学?士",
    ("period", "recent_24m"): rf"(?:last|past|recent) {_TWO_YEARS}|(?:近|过去)\s*(?:[两2]\s*年|24)",
    ("period", "previous_24m"): (
        rf"(?:previous|prior|earlier|preceding) {_TWO_YEARS}|(?:months|years) before"
        r"|two to four years ago|两到四年前|[此之再]前的?\s*(?:[两2]\s*年|24)"
    ),
    ("scope", "all"): (
        r"\b(?:all|every|each)[- ](?:of )?(?:(?:his|her|their|the) |\x01+['’]s )?"
        r"(?:courses?|class(?:es)?|subjects|teaching)\b|cross-course|course-wide|\bsite-?wide"
        r"|across (?:(?:his|her|their) )?(?:courses|classes|the board|everything)|\bprofile"
        r"|\bcareer|\blifetime|(?:所有|全部|各门?|跨)(?:[所任教授的]{0,3})(?:课程?|科目)|个人主页"
    ),
    ("scope", "overall"): (
        r"\b(?:overall|in general|in total|combined)\b|[总整]体(?![来而上])|综合(?=评|得)"
        r"|总评分?|总平均"
    ),
    ("scope", "course"): (
        r"\b(?:this|that|the) (?:one )?(?:course|class)\b"
        r"|\bcourse(?:-specific)? (?:rating|mean|average|n)\b|[这该本此]门?课程?"
    ),
}
_YEAR_AS_PERIOD = pattern(r"(?:\b(?:in|for|during)|[(在,，]|^|\band)\s*$")


class Directory:
    """The names that the evidence knows."""

    def __init__(self) -> None:
        self.names_by_id: dict[str, str] = {}
        self.ids_by_name: dict[str, set[str]] = defaultdict(set)
        self.course_subjects: set[str] = set()
        self._phrases: dict[tuple[Topic, str], set[str]] = defaultdict(set)
        self._not_people: set[str] = set()

    def add(self, table: Table) -> None:
        """To add one twice, or again after being stopped half-way, does no harm."""
        people = table.subjects.get("professor")
        if people and people.unit != "id":
            for name in _distinct(table, people.name):
                key, words = name_key(name), name_key(name).split()
                for part in (words, words[-1:], words[:1], [*words[-1:], *words[:-1]], words[-2:]):
                    self._phrases["professor", " ".join(part)].add(key)
            if table.professor_ids:
                pairs = table.frame[[table.professor_ids, people.name]].dropna().drop_duplicates()
                for id_, name in pairs.astype(str).to_numpy():
                    self.names_by_id[id_] = name
                    self.ids_by_name[name_key(name)].add(id_)
        if majors := table.subjects.get("major"):
            for major in _distinct(table, majors.name):
                self._phrases["major", name_key(major)].add(name_key(major))
        if courses := table.subjects.get("course"):
            codes = map(parse_code, _distinct(table, courses.name))
            self.course_subjects.update(code.subject for code in codes if code)
        # Titles and departments are written like names.
        for column in table.columns.values():
            if column.kind is Kind.TEXT and not column.subject and column.unit is None:
                for text in set(map(str, table.frame[column.name].head(_ROWS_READ_FOR_TITLES))):
                    if len(text) <= _LONGEST_TITLE and " " in text:
                        self._not_people.update(name_key(text).split())

    def find(self, text: str, *, wary: bool = False) -> tuple[list[Mention], str]:
        """The things that `text` names, and the text with its courses and names masked.

        If `wary`, any two capitalised words in the place of a name are taken for one.
        """
        courses = list(self.courses(text))
        text = mask(text, ((each.start, each.end) for each in courses), COURSE)
        names = list(self._names(text))
        names += self._strangers(mask(text, ((each.start, each.end) for each in names), NAME), wary)
        text = mask(text, ((each.start, each.end) for each in names), NAME)
        return [*courses, *names, *_phrases(text)], text

    def courses(self, text: str) -> Iterator[Mention]:
        for code in find_codes(text, self.course_subjects):
            yield Mention("course", code.start, code.end, frozenset(code.keys))

    def _names(self, text: str) -> Iterator[Mention]:
        words, at = list(_WORD.finditer(text)), 0
        keys = [name_key(word[0]) for word in words]
        while at < len(words):
            length = 1
            for count in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
                start, end = words[at].start(), words[at + count - 1].end()
                if found := self._look_up(" ".join(keys[at : at + count]), text[start:end]):
                    yield Mention(found[0], start, end, frozenset(self._phrases[found]))
                    length = count
                    break
            at += length

    def _look_up(self, key: str, typed: str) -> tuple[Topic, str] | None:
        if ("major", key) in self._phrases:
            return "major", key
        plausible = " " in key or (typed[0].isupper() and len(key) > 1 and key not in _EVERYDAY)
        if plausible and ("professor", key) in self._phrases and not re.search(r"[\d;|]", typed):
            return "professor", key
        return None

    def _strangers(self, text: str, wary: bool) -> Iterator[Mention]:
        person = f"{_SURELY_A_PERSON}|{_PERHAPS_A_PERSON}" if wary else _SURELY_A_PERSON
        for match in re.finditer(person, text):
            words = name_key(match[match.lastindex or 0]).split()
            if not any(word in _EVERYDAY or word in self._not_people for word in words):
                yield Mention("professor", *match.span(), frozenset())


def years_as_periods(figures: Sequence[Figure], text: str) -> Iterator[Mention]:
    for figure in figures:
        if len(figure.day) == 1 and _YEAR_AS_PERIOD.search(text[: figure.start]):
            yield Mention("period", figure.start, figure.end, frozenset({str(figure.day[0])}))


def _phrases(text: str) -> Iterator[Mention]:
    for (topic, value), phrase in _PHRASES.items():
        for match in pattern(phrase).finditer(text):
            yield Mention(topic, *match.span(), frozenset({value}))


def _distinct(table: Table, column: str) -> Iterator[str]:
    for value in table.frame[column].dropna().unique().tolist():
        checkpoint()
        yield str(value)


# Finds a quotation among many texts. Case, punctuation and marked omissions are let pass.

_BATCH_ROWS = 500
_OMISSION = re.compile(r"…+|\.\s?\.\s?\.|\[[^\[\]]*\]")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_QUOTED_WORD = re.compile(
    r"[\u3400-\u9fff]|\d+(?:\.\d+)?|(?<!\w)[a-df][+-](?!\w)|[^\W\d_\u3400-\u9fff]+"
)


class TextIndex:
    """Texts as bare letters and digits, end to end, so that one search covers a batch of rows."""

    def __init__(self, texts: pd.Series) -> None:
        self._batches = []
        for start in range(0, len(texts), _BATCH_ROWS):
            checkpoint()
            time.sleep(0)  # lets the shared loop have the interpreter
            self._batches.append(
                b"\n".join(map(_letters, texts.iloc[start : start + _BATCH_ROWS].tolist()))
            )

    def rows_that_may_hold(self, words: str) -> Iterator[int]:
        needle = max(map(_letters, _OMISSION.split(words)), key=len)
        for number, batch in enumerate(self._batches):
            checkpoint()
            if needle and needle in batch:
                lines = enumerate(batch.split(b"\n"), number * _BATCH_ROWS)
                yield from (row for row, line in lines if needle in line)


def _letters(text: object) -> bytes:
    if not isinstance(text, str):
        return b""
    if text.isascii() and "&" not in text:
        return text.lower().encode().translate(None, _NOT_LETTERS)
    return re.sub(r"[\W_]+", "", fold(html.unescape(text))).encode()


def is_quoted_from(quotation: str, text: str) -> bool:
    """Word for word, and in order."""
    source, position = _words(text), 0
    parts = [words for part in _OMISSION.split(quotation) if (words := _words(part)).strip()]
    for words in parts:
        position = source.find(words, position)
        if position < 0:
            return False
        position += len(words) - 1
    return bool(parts)


def _words(text: str) -> str:
    return f" {' '.join(_QUOTED_WORD.findall(fold(clean(html.unescape(text)))))} "


# Finds the rows of a table that are about someone or something, however many it has.

Wanted = Mapping[Topic, frozenset[str]]
"""For each topic, the keys that fit. None fit a person whom the evidence does not know."""

KEY_OF: dict[str, Callable[[str], str]] = {
    "professor": name_key,
    "course": course_key,
    "major": lambda name: name_key(re.split(r", (?:Bachelor|Minor)", name)[0]),
    "degree": lambda degree: degree.upper().replace(".", ""),
    "period": lambda period: period.rpartition(" ")[2],  # a term is in its year
}


class Rows:
    """A table and its indexes. Each is kept only once it is whole, as a check may be stopped."""

    def __init__(self, table: Table, directory: Directory) -> None:
        self.table, self.directory = table, directory
        self._codes: dict[str, tuple[np.ndarray, dict[str, list[int]]]] = {}
        self._texts: dict[str, TextIndex] = {}

    def all(self) -> np.ndarray:
        return np.arange(len(self.table))

    def about(self, rows: np.ndarray, wanted: Wanted) -> np.ndarray:
        """Those of `rows` that contradict nothing that is wanted."""
        for topic, column in self.table.subjects.items():
            if (keys := wanted.get(topic)) is None:
                continue
            fits, is_blank = self._having(column.name, KEY_OF[topic], keys, rows)
            if topic == "professor" and (ids := self.table.professor_ids):
                known = self.directory
                own = {id_ for key in keys for id_ in known.ids_by_name.get(key, ())}
                is_blank |= column.name == ids
                fits |= is_blank & self._having(ids, str, own, rows)[0]
                if is_blank.any():
                    is_blank &= ~self._having(ids, str, list(known.names_by_id), rows)[0]
            # A row with no name is still somebody's: it cannot be that of a known other person.
            rows = rows[fits if topic == "professor" and keys else fits | is_blank]
        return rows

    def names(self, rows: np.ndarray, topic: Topic, keys: frozenset[str]) -> np.ndarray:
        """Those of `rows` that are about one of `keys`, and not merely silent on the topic."""
        if topic not in self.table.subjects or not keys:
            return rows[:0]
        return np.setdiff1d(self.about(rows, {topic: keys}), self.about(rows, {topic: frozenset()}))

    def texts(self, column: str) -> TextIndex:
        if column not in self._texts:
            self._texts[column] = TextIndex(self.table.frame[column])
        return self._texts[column]

    def _having(
        self, column: str, key_of: Callable[[str], str], keys: Collection[str], rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `rows`, whether it has one of the keys, and whether it has no value."""
        if column not in self._codes:
            codes, values = pd.factorize(self.table.frame[column])
            by_key = defaultdict(list)
            for code, value in enumerate(values.tolist()):
                checkpoint()
                by_key[key_of(str(value))].append(code)
            self._codes[column] = codes, dict(by_key)
        codes, known = self._codes[column]
        wanted = [code for key in keys for code in known.get(key, ())]
        return np.isin(codes[rows], wanted), codes[rows] < 0
