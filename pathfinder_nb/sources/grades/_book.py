"""All the grades that were loaded, and their sums by course, instructor and term."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.queries._from_files import Receipt
from ...core.text._language import say
from ...core.text._terms import Season, Term, term_of
from ._marks import LETTER_POINTS, LETTERS, MARKS, POINTS, count_column
from .forecasts._class_gpa import ClassGpaModel
from .reading._sections import Listings

Grouping = Literal["course", "instructor", "term"]
Mask = npt.NDArray[np.bool_]

_KEY = re.compile("([A-Z]+)([0-9]+)(.*)")


class Book:
    def __init__(self, listings: Listings, receipt: Receipt) -> None:
        self.receipt = receipt
        self._counts = listings.counts
        self._file_names = listings.file.values
        self.terms: list[Term] = [term_of(code) for code in np.unique(listings.term)]
        self.courses = sorted(listings.course.values, key=_course_order)
        self.instructors = sorted(filter(None, listings.instructor.values))
        codes = [term.code for term in self.terms]
        self.listings = pd.DataFrame(
            {
                "course": _category(listings.course.values, listings.course.places, self.courses),
                "instructor": _category(
                    listings.instructor.values, listings.instructor.places, self.instructors
                ),
                "term": pd.Categorical.from_codes(
                    np.searchsorted(codes, listings.term),
                    pd.Index([str(term) for term in self.terms]),
                    ordered=True,
                ),
                "section": listings.section,
                "file": listings.file.places,
                "students": listings.counts.sum(axis=1),
            }
        )
        """A row for each section and instructor. The first three columns are categories."""

    def __str__(self) -> str:
        courses, first, last = f"{len(self.courses):,}", self.terms[0].say(), self.terms[-1].say()
        return say(f"{courses} courses, {first} to {last}", f"{courses} 门课，{first}至{last}")

    def totals(self, by: Sequence[Grouping], wanted: Mask | None = None) -> pd.DataFrame:
        """A row a group, in order, with the columns of a distribution and the `files` behind it."""
        rows = self.listings if wanted is None else self.listings[wanted]
        rows = rows.assign(group=_group_numbers(rows, by)).sort_values(["group", "section"])
        # A section that is listed under several names has each grade's students only once.
        sections = np.flatnonzero(~rows.duplicated(["group", "section"]))
        counts = np.maximum.reduceat(self._counts[rows.index], sections)
        rows = rows.iloc[sections]
        starts = np.flatnonzero(np.diff(rows["group"], prepend=-1))
        counts = np.add.reduceat(counts, starts, dtype=np.int64)
        terms, term_names = rows["term"].cat.codes.to_numpy(), rows["term"].cat.categories
        totals: dict[str, Any] = {name: rows[name].to_numpy()[starts] for name in by}
        totals |= _figures(counts)
        totals["sections"] = np.diff(starts, append=len(rows))
        if "term" not in by:
            totals["first_term"] = term_names[np.minimum.reduceat(terms, starts)]
            totals["last_term"] = term_names[np.maximum.reduceat(terms, starts)]
        files = rows["file"].to_numpy()
        totals["files"] = self._files(np.split(files, starts[1:]) if len(rows) else [])
        return pd.DataFrame(totals)

    @functools.cached_property
    def students(self) -> pd.DataFrame:
        """A row a course and a column a `Term`, with 0 where it did not run."""
        once = self.listings.drop_duplicates("section")
        grid = np.zeros((len(self.courses), len(self.terms)))
        np.add.at(grid, (once["course"].cat.codes, once["term"].cat.codes), once["students"])
        return pd.DataFrame(grid, pd.Index(self.courses), pd.Index(self.terms, dtype=object))

    @functools.cached_property
    def seasons(self) -> dict[str, frozenset[Season]]:
        """Those in which each course has run. A course that never has is absent."""
        ran = (self.students.to_numpy() > 0).tolist()
        seasons = [term.season for term in self.terms]
        return {
            course: frozenset(season for season, did in zip(seasons, own, strict=True) if did)
            for course, own in zip(self.courses, ran, strict=True)
            if any(own)
        }

    @property
    def seasons_covered(self) -> frozenset[Season]:
        """Of any other season the files say nothing."""
        return frozenset(term.season for term in self.terms)

    @functools.cached_property
    def gpa_by_course(self) -> dict[str, float]:
        return dict(self._graded_courses[["course", "gpa"]].to_numpy().tolist())

    @functools.cached_property
    def graded_by_course(self) -> dict[str, int]:
        """The letter grades behind each of those GPAs."""
        return dict(self._graded_courses[["course", "graded"]].to_numpy().tolist())

    @functools.cached_property
    def _graded_courses(self) -> pd.DataFrame:
        return self.totals(["course"]).query("graded > 0")

    @functools.cached_property
    def class_gpa(self) -> ClassGpaModel:
        return ClassGpaModel(self.totals(["course", "instructor", "term"]).query("graded > 0"))

    def _files(self, groups: list[npt.NDArray[np.intp]]) -> list[str]:
        @functools.cache
        def names(files: frozenset[int]) -> str:
            return "; ".join(dict.fromkeys(self._file_names[file] for file in sorted(files)))

        return [names(frozenset(files.tolist())) for files in groups]


def _course_order(key: str) -> tuple[str, int, str]:
    found = _KEY.fullmatch(key)
    return (found[1], int(found[2]), found[3]) if found else (key, 0, "")


def _category(values: list[str], places: npt.NDArray[np.intp], order: list[str]) -> pd.Categorical:
    """A value that is not in `order` becomes missing."""
    categories = pd.Index(order, dtype=object)
    return pd.Categorical.from_codes(categories.get_indexer(pd.Index(values))[places], categories)


def _group_numbers(rows: pd.DataFrame, by: Sequence[Grouping]) -> npt.NDArray[np.int64]:
    """They sort as the groups do, with a missing instructor last."""
    numbers = np.zeros(len(rows), dtype=np.int64)
    for name in by:
        size = len(rows[name].cat.categories) + 1
        numbers = numbers * size + rows[name].cat.codes.to_numpy(np.int64) % size
    return numbers


def _figures(counts: npt.NDArray[np.int64]) -> dict[str, Any]:
    letters = counts[:, LETTERS]
    graded = letters.sum(axis=1)
    divisor = np.where(graded > 0, graded, np.nan)
    figures = {
        "students": counts.sum(axis=1),
        "graded": graded,
        "gpa": letters @ LETTER_POINTS / divisor,
    }
    for letter in "ABCDF":
        in_range = [mark.startswith(letter) for mark in POINTS]
        figures[f"share_{letter.lower()}"] = letters[:, in_range].sum(axis=1) / divisor
    return figures | {count_column(mark): counts[:, place] for place, mark in enumerate(MARKS)}
