"""Resolves the courses, professors and majors in a question against the sources."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..core.codes import parse_code
from ..core.errors import NotFoundError
from ..core.loop import together
from ..core.names import name_key, slips_between
from ..evidence.lookups import Sources, lookup_tools
from .question_words import (
    SENTENCE_ENDS,
    Told,
    Word,
    candidates_in,
    examples,
    joined,
    sentences_of,
    told_in,
    vocabulary,
    words_in,
)

# Asks the sources whether a name is theirs. Nothing that it reads becomes evidence.

Row = dict[Any, Any]


class Finder:
    """A request that fails raises, so that a name is never called unknown for want of a reply."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    async def course(self, keys: tuple[str, ...], *, even_if_only_reviewed: bool) -> str | None:
        """The first of the keys that a catalog has or, failing that, that has reviews."""
        methods = ["catalog", "catalog_courses"]
        if even_if_only_reviewed:
            methods.append("course_summary")
        for method in methods:
            for key in keys:
                if await self._rows(method, key):
                    return key
        return None

    async def named(self, words: str) -> list[Row]:
        """The professors and the courses that have the words in their names."""
        rows = await self._rows("search", words, limit=100)
        entries = await self._rows("catalog_search", words, limit=20)
        as_hits = {"kind": "course", "in_catalog": True, "professor_id": None}
        return rows + [entry | as_hits for entry in entries]

    async def professors_of(self, course: str) -> set[int]:
        return {row["professor_id"] for row in await self._rows("course_professors", course)}

    async def majors(self) -> list[Row]:
        return await self._rows("majors")

    async def _rows(self, method: str, subject: str | None = None, **others: Any) -> list[Row]:
        tool = lookup_tools().get(method)
        if tool is None or not self._sources.offers(tool.source.key):
            return []
        given = {tool.query.parameters[0].name: subject} if subject else {}
        try:
            frame = await self._sources.run(tool.lookup(given | others))
        except NotFoundError:
            return []
        return [
            {name: None if pd.isna(value) else value for name, value in row.items()}
            for row in frame.to_dict("records")
        ]


# Picks the names out of a question's words.

MOST_COURSES = 12
MOST_SEARCHES = 6  # each search for a name is a request to CourseScope

_SECOND_TRIES = 2
_LONGEST_NAME = 6
_LETTERS_IN_A_NAME = range(2, 31)
# In a longer sentence only a capital or a title makes a word worth sending to the service.
_SHORT_SENTENCE = 14
_DETERMINERS = ("the", "a", "an", "my", "this", "that")


@dataclass
class Names:
    words: list[Word]
    """The question, with each name as one word whose meaning is COURSE, PROF, FIELD or DONE."""
    told: Told
    professors: dict[int, str] = field(default_factory=dict)
    """By id, which is the value of a PROF."""
    majors: dict[str, str] = field(default_factory=dict)
    """The source's title, by the value of a FIELD."""
    unknown: list[Word] = field(default_factory=list)
    """Written as a course or a professor, but no source has it."""
    namesakes: dict[Word, list[Row]] = field(default_factory=dict)
    """The professors or courses that a name could equally mean."""

    def put(self, *named: Word) -> None:
        """In place of the words that they cover."""
        kept = [w for w in self.words if not any(n.start <= w.start < n.end for n in named)]
        self.words = sorted([*kept, *named], key=lambda word: word.start)


async def names_in(text: str, finder: Finder, earlier_course: str | None) -> Names:
    raw = words_in(text)
    words = vocabulary().understood(raw)
    candidates = candidates_in(text, words, earlier_course)
    names = Names(words, told_in(text, raw, candidates))
    names.put(*(Word(start, end, "done", "DONE") for start, end in names.told.stretches))

    # What a student has taken is their own affair, so only the other courses are looked up.
    asked = [each for each in candidates if not names.told.covers(each.word)][:MOST_COURSES]
    keys = await together(finder.course(c.keys, even_if_only_reviewed=c.is_plain) for c in asked)
    found = list(zip(asked, keys, strict=True))
    names.put(*(joined([each.word], "COURSE", key) for each, key in found if key))
    names.unknown = [joined([c.word], "COURSE") for c, key in found if c.is_plain and not key]
    names.put(*names.unknown)

    if any(word.meaning in ("FIELD", "major", "switch") for word in names.words):
        _put_majors(names, raw, await finder.majors())
    await _put_people_and_titles(names, text, finder)
    names.words = [examples().corrected(word) for word in names.words]
    return names


def _put_majors(names: Names, raw: Sequence[Word], majors: list[Row]) -> None:
    titles = {_letters(row["major"]): row["major"] for row in majors if row["major"]}
    codes = {row["major_code"].lower(): row["major"] for row in majors if row["major_code"]}
    courses = [word for word in names.words if word.meaning in ("COURSE", "DONE")]
    free = [word for word in raw if not any(c.start <= word.start < c.end for c in courses)]
    # The longest comes last, and so replaces a shorter title inside it.
    for run in reversed(_runs(free)):
        spelled = _letters(" ".join(word.text for word in run))
        title = titles.get(spelled) or codes.get(spelled)
        if title and not _is_inside_a_field(run, names.words):
            names.put(joined(run, "FIELD", title))
    for word in names.words:
        if word.meaning == "FIELD" and _letters(word.value) in titles:
            names.majors[word.value] = titles[_letters(word.value)]


def _is_inside_a_field(run: Sequence[Word], words: Sequence[Word]) -> bool:
    fields = (word for word in words if word.meaning == "FIELD")
    return any(each.start <= run[0].start and run[-1].end <= each.end for each in fields)


async def _put_people_and_titles(names: Names, text: str, finder: Finder) -> None:
    possible = _possible_names(names.words, text)[:MOST_SEARCHES]
    titles = [
        " ".join(word.text for word in run)[:100]
        for run in _unknown_stretches(names.words)
        if 1 < len(run) <= _LONGEST_NAME and any(word in possible for word in run)
    ]
    hits = await _search(finder, [_searchable(word, text) for word in possible], titles)
    for run in _runs(names.words) if hits else ():
        if any(word in possible for word in run) and all(word in names.words for word in run):
            await _put_one(names, run, _fitting(run, hits), finder)
    subjects = {
        code.subject for row in hits if row["in_catalog"] and (code := parse_code(row["course"]))
    }
    for word in possible:
        if word in names.words and word.text.upper() in subjects:
            names.put(joined([word], "FIELD", word.text.upper()))
        elif word in names.words and _has_title(word, names.words) and text[word.start].isupper():
            names.unknown.append(joined([word], "PROF"))
            names.put(names.unknown[-1])


async def _put_one(names: Names, run: Sequence[Word], rows: list[Row], finder: Finder) -> None:
    courses = [word.value for word in names.words if word.meaning == "COURSE" and word.value]
    if len(rows) > 1 and courses and rows[0]["kind"] == "professor":
        teachers = await finder.professors_of(courses[0])
        rows = [row for row in rows if row["professor_id"] in teachers] or rows
    if not rows:
        return
    meaning = "PROF" if rows[0]["kind"] == "professor" else "COURSE"
    if len(rows) > 1:
        names.namesakes[joined(run, meaning)] = rows
        names.put(joined(run, meaning))
    elif meaning == "PROF":
        names.professors[rows[0]["professor_id"]] = rows[0]["professor"]
        names.put(joined(run, meaning, str(rows[0]["professor_id"])))
    else:
        names.put(joined(run, meaning, rows[0]["course"]))


def _possible_names(words: Sequence[Word], text: str) -> list[Word]:
    """The surest first. An ordinary word counts only if it is written as a name."""
    ranked = []
    for sentence in sentences_of(words):
        is_short = sum(word.is_latin for word in sentence) <= _SHORT_SENTENCE
        for before, word in zip([None, *sentence], sentence, strict=False):
            if (
                not word.is_latin
                or word.meaning.isupper()
                or len(word.text) not in _LETTERS_IN_A_NAME
            ):
                continue
            has_title = _has_title(word, sentence)
            has_capital = text[word.start].isupper() and not text[word.start : word.end].isupper()
            if examples().has(word):
                is_possible = has_title and has_capital
            elif vocabulary().is_everyday(word):
                stands_out = has_capital and before is not None and before.text not in _DETERMINERS
                is_possible = has_title or stands_out
            else:
                is_possible = has_title or has_capital or is_short
            if is_possible:
                ranked.append((not has_title, not has_capital, word.start, word))
    return [each[-1] for each in sorted(ranked)]


def _has_title(word: Word, words: Sequence[Word]) -> bool:
    """As in "Dr. Young" and "Young 老师"."""
    place = words.index(word)
    before, after = words[max(0, place - 1) : place], words[place + 1 : place + 2]
    titles = [each for each in before if each.is_latin and not each.text.endswith("s")]
    titles += [each for each in after if not each.is_latin]
    return any(each.meaning == "professor" for each in titles)


def _searchable(word: Word, text: str) -> str:
    """The service matches neither an accent nor a missing apostrophe."""
    pieces = re.findall("[a-z]+", text[word.start : word.end].lower())
    return max(pieces, key=len, default=word.text)


async def _search(finder: Finder, pieces: list[str], titles: list[str]) -> list[Row]:
    queries = list(dict.fromkeys([*pieces, *titles]))[: MOST_SEARCHES - _SECOND_TRIES]
    found = await together(map(finder.named, queries))
    # The middle of a name still finds it after a slip, and finds O'Neil from "oneil".
    missed = [query for query, rows in zip(queries, found, strict=True) if not rows]
    middles = [query[1:4] for query in missed if query in pieces and len(query) >= 5]
    found += await together(map(finder.named, middles[:_SECOND_TRIES]))
    hits = {(row["course"], row["professor_id"]): row for rows in found for row in rows}
    return list(hits.values())


def _fitting(run: Sequence[Word], hits: list[Row]) -> list[Row]:
    """Whole names come before surnames, and those before slips, first names and titles."""
    typed = _letters(" ".join(word.text for word in run))
    people = [(row, _forms_of(row["professor"])) for row in hits if row["kind"] == "professor"]
    courses = [(row, _letters(row["title"] or "")) for row in hits if row["in_catalog"]]
    tiers = [
        [row for row, forms in people if typed in forms],
        [row for row, title in courses if title == typed],
        [row for row, forms in people if any(_is_slip(typed, form) for form in forms)],
        [row for row, _ in people if typed == _letters(row["professor"].split()[0])],
    ]
    return next(filter(None, tiers), [])


def _forms_of(name: str) -> set[str]:
    first, *rest = name.split()
    last = " ".join(rest)
    return {_letters(each) for each in (name, last, f"{last} {first}", name.split()[-1])}


def _is_slip(typed: str, name: str) -> bool:
    return typed == f"{name}s" or (len(name) >= 9 and slips_between(typed, name) <= 1)


def _letters(text: str) -> str:
    """Without case, accents, spaces, marks or "and"."""
    return "".join(word for word in name_key(text).split() if word != "and")


def _runs(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Every stretch that could be one name, the longest first."""
    runs = (
        words[start : start + length]
        for length in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words) - length + 1)
    )
    return [
        run
        for run in runs
        if run[0].is_latin
        and run[-1].is_latin
        and "and" not in (run[0].text, run[-1].text)
        and not any(word.text in SENTENCE_ENDS for word in run)
        and all(word.is_latin or word.text == "," for word in run)
    ]


def _unknown_stretches(words: Sequence[Word]) -> list[list[Word]]:
    def is_unknown(word: Word) -> bool:
        return word.is_latin and word.meaning in ("", "FIELD")

    return [list(run) for unknown, run in itertools.groupby(words, is_unknown) if unknown]
