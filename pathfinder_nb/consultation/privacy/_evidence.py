"""What one piece of evidence tells of a student, and which names it resolves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import pandas as pd

from ...core.queries._meanings import columns_of, origins_of, private_columns
from ...core.queries._query import Parameter
from ..briefs._fields import fields
from ..evidence._lookups import tool_of
from ..record._items import Evidence, Lookup
from ._questions import Names, courses_in, is_public

Holds = frozenset[Literal["personal", "forum"]]
"""What something may hold besides public matter."""

NOTHING: Holds = frozenset()
PERSONAL: Holds = frozenset(["personal"])
FORUM: Holds = frozenset(["forum"])

_NAMING_PARAMETERS = ("course", "courses", "professor", "instructor", "major")
_LARGEST_LIMIT = 10_000
_SHORTEST_ID = 4  # a shorter number could be part of a GPA
_OTHER_NAMES = ("major_code", "department")


@dataclass(frozen=True)
class Exposure:
    """What each part of a piece of evidence may hold. Forum text goes by column, apart."""

    rows: Holds = NOTHING
    """Any one row, and so its fact line."""
    selection: Holds = NOTHING
    """The table as a whole, and so a chart of it: which rows it has can tell something."""
    wording: Holds = NOTHING
    """The title, the addresses and the notes, which repeat what was asked for."""


def has_personal_rows(evidence: Evidence, frame: pd.DataFrame | None) -> bool:
    if evidence.self_reported:
        return True
    if evidence.origin == "notebook":
        return not evidence.known_public
    if evidence.origin not in ("lookup", "derived"):
        return True
    if frame is None:
        return False
    personal = [name for name, kind in private_columns(frame).items() if kind == "personal"]
    is_own = any(origin.privacy == "personal" for origin in origins_of(frame))
    return is_own or any(frame[name].notna().any() for name in personal)


def learn_names(frame: pd.DataFrame, names: Names) -> None:
    """From rows that a source returned."""
    for name, column in columns_of(frame).items():
        if column.subject in (None, "period") and name not in _OTHER_NAMES:
            continue
        for value in map(str, frame[name].dropna().unique()):
            if column.subject == "course":
                names.add_course(value)
            elif column.subject == "professor" and column.unit != "id":
                names.add_person(value)
            elif column.unit != "id" or len(value) >= _SHORTEST_ID:
                names.add(value)
                for other in fields()[value].names if value in fields() else ():
                    names.add(other)  # what students call the major


def students_courses(evidence: Evidence, frame: pd.DataFrame | None) -> set[str]:
    """The courses that personal evidence says the student has taken."""
    if evidence.lookup:
        parameters = _parameters(evidence.lookup)
        given = evidence.lookup.arguments.items()
        own = (
            value for name, value in given if name in parameters and parameters[name].is_personal
        )
        return courses_in(" , ".join(_texts(list(own))))
    if frame is not None and evidence.origin in ("student", "notebook") and "course" in frame:
        return courses_in(" , ".join(map(str, frame["course"].dropna().unique())))
    return set()


def of_lookup(
    lookup: Lookup, frame: pd.DataFrame | None, names: Names, taken: set[str], known: Holds
) -> Exposure:
    """For a look-up by a model or a recipe that knew something private, which may be in it.

    Args:
        taken: Courses that only the student's record could have suggested.
        known: What its author knew.
    """
    parameters = _parameters(lookup)
    private = [
        name
        for name, value in lookup.arguments.items()
        if not _is_public_argument(value, parameters.get(name), names)
    ]
    if any(name not in _NAMING_PARAMETERS for name in private):
        # A search. A catalog's row says the same whatever found it, but a review repeats the words.
        return Exposure(NOTHING if is_official(frame) else known, known, known)
    if taken & courses_in(" , ".join(_texts(lookup.arguments))):
        return Exposure(NOTHING, known, known)
    return Exposure(wording=known if private else NOTHING)


def is_official(frame: pd.DataFrame | None) -> bool:
    return frame is not None and all(each.standing == "official" for each in origins_of(frame))


def _parameters(lookup: Lookup) -> dict[str, Parameter]:
    tool = tool_of(lookup)
    return {each.name: each for each in tool.query.parameters} if tool else {}


def _is_public_argument(value: Any, parameter: Parameter | None, names: Names) -> bool:
    if isinstance(value, list | tuple):
        return all(_is_public_argument(each, parameter, names) for each in value)
    if value is None or isinstance(value, bool):
        return True
    if isinstance(value, int):  # a limit, or an id that must then be a known one
        is_name = parameter is not None and parameter.name in _NAMING_PARAMETERS
        return is_public(str(value), names) or (not is_name and value <= _LARGEST_LIMIT)
    if isinstance(value, str) and parameter and value in _choices(parameter.type):
        return True
    return all(is_public(text, names) for text in _texts(value))


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from _texts(list(value.items()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each)
    else:
        yield str(value)
