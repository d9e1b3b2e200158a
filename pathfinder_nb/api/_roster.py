"""`pf.planning.roster`. See docs/advisors.md."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import Annotated

import pandas as pd

from ..analysis.majors._checklist import Rule
from ..analysis.rosters._reading import LARGEST_FILE
from ..analysis.rosters._roster import Goal, make_roster
from ..core._errors import PathfinderWarning
from ..core._files import path_of
from ..core._loop import run
from ..core._privacy import Personal
from ..core.tables._opening import File, open_path
from ..sources.catalog._service import Catalog
from ..sources.grades._service import Grades
from ._coursescope import CourseScope
from ._plans import planner


def roster(
    students: Annotated[str | os.PathLike[str] | pd.DataFrame, Personal],
    catalog: Catalog | CourseScope,
    *,
    targets: str | Iterable[str] | None = None,
    major: Rule | None = None,
    grades: Grades | None = None,
    start: str | int | None = None,
    max_units: float = 16,
    pages: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """A row a student: what is left, what is at risk, and the earliest finish.

    Those who most need an advisor come first. Rows that cannot be read are left out, and listed
    in `pf.info(result).details["bad_rows"]`.

    Args:
        students: A CSV or xlsx file, or a frame, with a row for each student and course: a name
            or an id, the course, the grade, and if you have them the term and the units.
        catalog: A `Catalog`, or a `CourseScope`, which is asked only for the chain.
        targets: The courses to reach.
        major: In place of `targets`, a major's row from `CourseScope.majors`, or its rule's text.
        grades: With these, a course goes only in the seasons in which it has run.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
        pages: A folder in which to write a page for each student.
    """
    folder = None if pages is None else path_of(pages)
    goal, sources = Goal(targets, major, start, max_units), planner(catalog, grades, None).sources
    made = run(make_roster(_file_of(students), goal, sources))
    if folder is not None and made.standings:
        from ..views.roster._pages import write_pages

        write_pages(made, folder)
    for note in made.warnings:
        warnings.warn(note, PathfinderWarning, stacklevel=2)
    return made.frame


def _file_of(students: object) -> File | None:
    """None for what a shared notebook has in place of the students."""
    if isinstance(students, pd.DataFrame):
        if students.empty:
            return None
        # Whole numbers, such as ids and term codes, must not gain a ".0" beside an empty cell.
        text = students.convert_dtypes().to_csv(index=any(students.index.names))
        return File("DataFrame", text.encode(errors="replace"))
    return None if students in ("", {}) else open_path(students, LARGEST_FILE)
