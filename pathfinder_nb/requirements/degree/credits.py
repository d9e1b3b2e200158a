"""The units that a record has earned, or is earning, course by course."""

from __future__ import annotations

from typing import NamedTuple

from ...student.attempts import IN_PROGRESS, LIKELY_UNITS, Attempt
from ...student.record import Record
from ..programs.rows import Known


class Credit(NamedTuple):
    attempt: Attempt
    units: float
    """If nothing gives them, the fewest that the catalog allows, or else none."""
    most: float

    @property
    def is_in_progress(self) -> bool:
        return self.attempt.grade == IN_PROGRESS


def credits_of(record: Record, known: Known) -> list[Credit]:
    """A repeat in progress adds nothing to a pass that has earned the units already."""
    earned = [row.attempt for row in record.counted if row.earns_units]
    paid = {key for each in earned if not each.is_repeatable for key in each.keys}
    rows = (row for row in record.counted if not row.is_void)
    current = (row.attempt for row in rows if row.attempt.grade == IN_PROGRESS)
    return [_credit(e, known) for e in (*earned, *(e for e in current if paid.isdisjoint(e.keys)))]


def _credit(attempt: Attempt, known: Known) -> Credit:
    if attempt.units is not None:
        return Credit(attempt, attempt.units, attempt.units)
    return Credit(attempt, *(known.units_of(attempt.course) or (0, max(LIKELY_UNITS))))
