"""A course's entry, whichever catalog it was read from, and the entries that are in hand."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from ...core.areas import codes_in, spelled_out
from ...core.arguments import similar_courses
from ...core.codes import find_codes, parse_code
from ...core.language import say
from ...core.terms import Season, Term, parse_term
from ...student.listings import Listing

# The labels of a catalog page's lines. A file's columns and CourseScope's details use them too.
DESCRIPTION = "Course Description"
PREREQUISITES = "Prerequisite(s)"
COREQUISITES = "Corequisite(s)"
CREDIT_LIMITATION = "Credit Limitation(s)"
RESTRICTION = "Enrollment Restriction(s)"
CROSS_LISTING = "Cross Listing"
REPEAT_CREDIT = "Repeat Credit"
GENERAL_EDUCATION = "General Education"
GRADE_MODE = "Grade Mode"
EFFECTIVE = "This course version is effective from, and including"
_LABELS = (
    *(DESCRIPTION, PREREQUISITES, COREQUISITES, CREDIT_LIMITATION, RESTRICTION, CROSS_LISTING),
    *(REPEAT_CREDIT, GENERAL_EDUCATION, EFFECTIVE, "Learning Activities", GRADE_MODE),
)
_SPELLINGS = {label.replace("(s)", end): label for label in _LABELS for end in ("(s)", "s", "")}
_LABEL = re.compile(f"({'|'.join(map(re.escape, _SPELLINGS))}):")

VERSION_ENDED = re.compile(r"^this version has ended[^.]*\.\s*", re.IGNORECASE)
_NO_LONGER_OFFERED = re.compile(r"Starting ([\w ]{1,40}), this course is no longer offered\.?")

_UNITS = re.compile(
    r"\(?(\d{1,2}(?:[.,]\d+)?)(?: ?(?:[-–]|to) ?(\d{1,2}(?:[.,]\d+)?))?"
    r" ?(?:units?|credits?|学分)?\)?"
)
NOTHING = frozenset(["", "none", "n/a", "na", "nan", "null", "-", "—", "[]", "无"])

_REPEATABLE = re.compile(r"may be repeated|repeatable|yes\b|true\b|可", re.IGNORECASE)
_REFUSAL = re.compile(r"not? .*\bcredit\b.*\btaken\b", re.IGNORECASE)
FORM_ENDINGS = ("V", "Y")
"""After a course's number: online and hybrid."""


class Entry(NamedTuple):
    """What the catalog does not give is None."""

    course: str
    title: str | None
    units: str | None
    units_min: float | None
    units_max: float | None
    prerequisites: str | None
    corequisites: str | None
    credit_limitation: str | None
    restriction: str | None
    cross_listed: tuple[str, ...]
    is_repeatable: bool
    general_education: str | None
    description: str | None
    details: str
    offered: tuple[Season, ...] = ()
    catalog_url: str | None = None
    superseded: bool = False
    """The catalog marks this text as a version that has ended."""
    begins: Term | None = None
    earlier: Entry | None = None
    """The version that is in force until this one begins."""
    ends: Term | None = None
    """The first term in which it is no longer offered."""

    @classmethod
    def of(cls, key: str, title: str | None, units: str, lines: Mapping[str, str]) -> Entry:
        """`lines` has the text under each label."""
        lines = {_SPELLINGS.get(label, label): text for label, text in lines.items() if text}
        twins = (each for code in find_codes(lines.get(CROSS_LISTING, "")) for each in code.keys)
        details = {label: text for label, text in lines.items() if label != DESCRIPTION}
        repeats = lines.get(REPEAT_CREDIT, "")
        # A few pages print a credit limitation under the label for repeats.
        limits = [lines.get(CREDIT_LIMITATION), repeats if _REFUSAL.match(repeats) else None]
        return cls(
            key,
            title,
            *read_units(units),
            prerequisites=lines.get(PREREQUISITES),
            corequisites=lines.get(COREQUISITES),
            credit_limitation=" ".join(filter(None, limits)) or None,
            restriction=lines.get(RESTRICTION),
            cross_listed=tuple(each for each in dict.fromkeys(twins) if each != key),
            is_repeatable=bool(_REPEATABLE.match(repeats)),
            general_education=spelled_out(lines.get(GENERAL_EDUCATION)),
            description=lines.get(DESCRIPTION),
            details=json.dumps(details, ensure_ascii=False),
        )

    def in_force(self, term: Term) -> Entry:
        if self.earlier and self.begins and term < self.begins:
            return self.earlier.in_force(term)
        return self

    def has_ended(self, term: Term) -> bool:
        return self.ends is not None and term >= self.ends


def labelled(text: str) -> tuple[str, dict[str, str]]:
    """What stands before the first label, and the text under each label."""
    before, *rest = _LABEL.split(text)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return before.strip(), {_SPELLINGS[label]: words.strip() for label, words in pairs}


def ending_in(text: str) -> tuple[str, Term | None]:
    """The text less the catalog's notice that a course is no longer offered, and from when."""
    notice = _NO_LONGER_OFFERED.search(text)
    term = parse_term(notice[1]) if notice else None
    return (text.replace(notice[0], "").strip(), term) if notice and term else (text, None)


def read_units(cell: str) -> tuple[str | None, float | None, float | None]:
    found = _UNITS.fullmatch(cell.lower())
    if found is None:
        return None if cell.lower() in NOTHING else cell, None, None
    least, most = (float(each.replace(",", ".")) for each in (found[1], found[2] or found[1]))
    amount = f"{least:g}" if least == most else f"{least:g}-{most:g}"
    return f"{amount} unit" if amount == "1" else f"{amount} units", least, most


class Shelf(dict[str, Entry]):
    """Entries by key, which knows the keys that are one course."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        super().__init__()
        self._twins: dict[str, tuple[str, ...]] = {}
        self._forms: dict[str, list[str]] = {}
        self.add(entries)

    @classmethod
    def of(cls, shelves: Iterable[Shelf]) -> Shelf:
        whole = cls()
        for shelf in shelves:
            whole.update(shelf)
            for key, twins in shelf._twins.items():
                whole._twins[key] = whole._twins.get(key, ()) + twins
        return whole

    def add(self, entries: Iterable[Entry]) -> None:
        self._forms.clear()
        for entry in entries:
            self[entry.course] = entry
            # A cross-listing may be printed on one side only, or the other may not be in hand.
            for twin in entry.cross_listed:
                self._twins[twin] = (*self._twins.get(twin, ()), entry.course)

    def forms_of(self, key: str) -> list[str]:
        """The key itself, then its online and hybrid forms and its cross-listings."""
        if key not in self._forms:
            forms = [key]
            for form in forms:
                forms += [each for each in dict.fromkeys(self._beside(form)) if each not in forms]
            self._forms[key] = forms
        return self._forms[key]

    def listings(self, keys: Iterable[str]) -> dict[str, Listing]:
        found = {}
        for key in keys:
            forms = self.forms_of(key)
            if entry := self.in_any_form(key):
                units = entry.units_min if entry.units_min == entry.units_max else None
                found[key] = Listing(units, frozenset(forms[1:]), entry.is_repeatable)
        return found

    def units_of(self, key: str) -> tuple[float, float] | None:
        """The fewest and the most."""
        entry = self.in_any_form(key)
        if entry is None or entry.units_min is None or entry.units_max is None:
            return None
        return entry.units_min, entry.units_max

    def is_offered(self, key: str) -> bool:
        return key in self and self[key].ends is None

    def has_no_letters(self, key: str) -> bool:
        entry = self.in_any_form(key)
        return entry is not None and json.loads(entry.details).get(GRADE_MODE, "L")[0] != "L"

    def areas_of(self, key: str) -> frozenset[str] | None:
        """Of general education. None if the catalog does not say."""
        entry = self.in_any_form(key)
        if entry is None or not (entry.general_education or entry.catalog_url or self._has_areas):
            return None
        return codes_in(entry.general_education)

    @functools.cached_property
    def _has_areas(self) -> bool:
        return any(entry.general_education for entry in self.values())

    def in_any_form(self, key: str) -> Entry | None:
        return next((self[each] for each in self.forms_of(key) if each in self), None)

    @functools.cached_property
    def lists_seasons(self) -> bool:
        return any(entry.offered for entry in self.values())

    @functools.cached_property
    def has_rules(self) -> bool:
        """Beyond prerequisites. Many files have none."""
        return any(entry.credit_limitation or entry.restriction for entry in self.values())

    def has_retired(self, key: str) -> bool:
        """Whether a course that is gone from the catalog is still named in its rules."""
        code = parse_code(key)
        if code is None or key in self:
            return False
        rules = (
            text
            for entry in self.values()
            for text in (entry.prerequisites, entry.credit_limitation)
            if text and code.subject in text and f"{code.number}{code.suffix}" in text
        )
        return any(key in found.keys for text in rules for found in find_codes(text))

    def why_not(self, key: str) -> str:
        """Of a course that is not here."""
        if series := self._series_of(key):
            return say(
                f"{key} is a series, not one course. Did you mean {', '.join(series)}?",
                f"{key} 是一个系列，不是一门课。你是不是想找 {'、'.join(series)}？",
            )
        if self.has_retired(key):
            return say(
                f"{key} is not in the catalog: it is discontinued, though rules still name it.",
                f"课程目录中没有 {key}：这门课已停开，只是规定中仍会提到它。",
            )
        absent = say(f"{key} is not in the catalog.", f"课程目录中没有 {key}。")
        return absent + similar_courses(key, self)

    def _series_of(self, key: str) -> list[str]:
        parts = [key + letter for letter in "ABCDE" if key + letter in self]
        return parts if key[-1:].isdigit() and len(parts) > 1 else []

    def _beside(self, key: str) -> Iterator[str]:
        entry = self.get(key)
        yield from entry.cross_listed if entry else ()
        yield from self._twins.get(key, ())
        stem = key[:-1] if key.endswith(FORM_ENDINGS) else key
        for other in filter(None, (self.get(stem + form) for form in ("", *FORM_ENDINGS))):
            # A form that the catalog has dropped has no title left to compare.
            if other is not entry and (_same_title(entry, other) if entry else key != stem):
                yield other.course


def _same_title(one: Entry, other: Entry) -> bool:
    """One may add a word or two, such as "Online"."""
    first, second = (set(re.findall(r"\w+", (e.title or "").casefold())) for e in (one, other))
    return first - {"and", "the"} <= second or second - {"and", "the"} <= first


class Page(NamedTuple):
    """Entries that were read together: a subject's page, or a whole file."""

    entries: Shelf
    url: str
    read_at: datetime
    as_of: datetime | None
    is_demo: bool = False
