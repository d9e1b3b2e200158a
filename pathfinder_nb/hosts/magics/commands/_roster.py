"""`%pathfinder roster`."""

from __future__ import annotations

from typing import Annotated, Any

import pandas as pd

from ....core._privacy import Personal
from ....core.queries._service import default_service
from ..parsing._binding import names_in
from ..parsing._command import Context
from ..parsing._words import Word, phrase
from ._planning import catalog_in_use, one_rule

_Flag = list[Word] | None


def _roster(
    context: Context,
    *file: Annotated[Word, Personal],
    course: _Flag = None,
    major: _Flag = None,
    degree: _Flag = None,
    start: _Flag = None,
    max_units: _Flag = None,
    pages: _Flag = None,
) -> pd.DataFrame:
    """roster FILE --course COURSES | --major M [--degree D] [--pages FOLDER]
    A row for each advisee in a spreadsheet or a frame: what is left, what is at risk, and the
    earliest finish. --pages writes a page for each. It takes --start TERM and --max-units N."""
    from ....api._roster import roster
    from ....sources.grades._service import Grades

    students: Any = file[0].value if len(file) == 1 else phrase(file)
    if len(file) == 1 and file[0].kind == "plain" and file[0].text in context.variables:
        students = context.value_of(file[0])
    flags = {"start": start, "max_units": max_units, "pages": pages}
    given: dict[str, Any] = {name: phrase(words) for name, words in flags.items() if words}
    if course:
        given["targets"] = names_in(course)
    if major:
        given["major"] = one_rule(context, phrase(major), phrase(degree or []))
    grades = default_service(Grades, demo=context.session.demo)
    return roster(students, catalog_in_use(context), grades=grades, **given)


COMMANDS = (_roster,)
