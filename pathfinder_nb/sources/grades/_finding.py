"""From the courses and names that were asked for to those in the grade files."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

import numpy as np

from ...core._errors import AmbiguousNameError
from ...core.queries._arguments import items_of
from ...core.queries._call import Call
from ...core.queries._course_lists import own_key, similar_courses
from ...core.text._language import say
from ...core.text._messages import listed
from ...core.text._names import name_key
from ._book import Book, Mask
from ._client import GradesClient

GradesCall = Call[GradesClient]


def find_courses(call: GradesCall, book: Book, asked: object) -> list[str]:
    """Those that the files lack are kept, with a note."""
    known = set(book.courses)
    keys = list(dict.fromkeys(own_key(key, known) for key in items_of(asked)))
    if missing := [key for key in keys if key not in known]:
        note = say(
            f"The grade files have no {listed(missing)}. That does not prove that it never ran: "
            "classes of under 10 students are not in them.",
            f"成绩文件中没有 {listed(missing)}。这不代表从未开课：不足 10 人的班级不在其中。",
        )
        call.warn(note + similar_courses(missing[0], book.courses))
    return keys


def listings_of_courses(call: GradesCall, book: Book, asked: object) -> Mask:
    if asked is None:
        return np.ones(len(book.listings), dtype=bool)
    return np.array(book.listings["course"].isin(find_courses(call, book, asked)))


def find_instructors(call: GradesCall, book: Book, asked: object, among: Mask) -> list[str]:
    """Part of a name will do if only one instructor of those listings has it."""
    names = book.listings["instructor"][among].dropna().unique()
    by_key = {name_key(name): name for name in names}
    found = []
    for name in items_of(asked):
        key = name_key(name)
        keys = [key] if key in by_key else _with_words(key, by_key)
        candidates = sorted(by_key[each] for each in keys)
        if len(candidates) > 1:
            raise AmbiguousNameError(
                say(
                    f"{name} could be: {listed(candidates)}.",
                    f"{name} 可能是：{listed(candidates)}。",
                ),
                candidates=candidates,
            )
        if not candidates:
            call.warn(_not_found(name, by_key))
        found += candidates
    return found


def _with_words(key: str, keys: Iterable[str]) -> list[str]:
    words = set(key.split())
    return [each for each in keys if words and words <= set(each.split())]


def _not_found(name: str, by_key: dict[str, str]) -> str:
    note = say(
        f"The grade files have no such class taught by {name}.",
        f"成绩文件中没有 {name} 任教的相应班级。",
    )
    close = listed(
        [by_key[key] for key in difflib.get_close_matches(name_key(name), by_key, 3, 0.8)]
    )
    return note + say(f" Did you mean {close}?", f"你是不是想找 {close}？") if close else note
