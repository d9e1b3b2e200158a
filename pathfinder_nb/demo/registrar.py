"""The demo campus's grade files, written as the real ones are, the same each time."""

import csv
import io
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from .campus import code_of, plan_in

_HEADINGS = "CRN SUBJ CRSE TERM UNITS GRADE ILNAME IFNAME ENROLLED CNTOFGRADE"
# Each season's name, how many years after the fall it is, and the end of its code.
_TERMS = {
    "fall": ("Fall Quarter", 0, 10),
    "winter": ("Winter Quarter", 1, 1),
    "spring": ("Spring Quarter", 1, 3),
    "summer": ("Summer Session 1", 1, 5),
}
_LETTERS = ["F", "F", "D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A", "A+"]
_FIRST_CRN = 20_001


class File(NamedTuple):
    name: str
    data: bytes
    saved_at: datetime | None = None


def grade_files() -> list[File]:
    plan, catalog = plan_in("registrar.toml"), plan_in("campus.toml")["catalog"]
    chance = random.Random(13)
    written = []
    for year in plan["years"]:
        for season, (name, later, part) in _TERMS.items():
            term = (year + later) * 100 + part
            rows: list[Sequence[object]] = [_HEADINGS.split()]
            for crn, each in enumerate(plan["classes"], _FIRST_CRN):
                course, seasons, names, gpa, size, *only_in = each
                if season in seasons and (not only_in or year in only_in[0]):
                    section = [crn, *code_of(course).split(), term, catalog[course][1].split()[0]]
                    counts = Counter(
                        _grades(chance, gpa, size // 2 if season == "summer" else size)
                    )
                    rows += _section_rows(section, names, counts)
            written.append(File(f"demo {term} {name} {year + later}.csv", _csv(rows)))
    return written


def _grades(chance: random.Random, gpa: float, size: int) -> Iterator[str]:
    # Only `random()` is used: Python keeps its sequence the same across versions.
    this_term = gpa + 0.3 * (chance.random() - 0.5)
    for _ in range(round(size * (0.85 + 0.3 * chance.random()))):
        points = this_term + 1.9 * (chance.random() - chance.random())
        if chance.random() < 0.04:
            yield "P*" if points > 1.5 else "NP*"
        else:
            yield _LETTERS[min(len(_LETTERS) - 1, max(0, round(points * 3)))]


def _section_rows(section: list[object], names: list[str], counts: Counter[str]) -> list[list[Any]]:
    return [
        [*section, grade, *reversed(name.split()), counts.total(), count]
        for name in names
        for grade, count in sorted(counts.items())
    ]


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()
