"""Looks for the one cell that bears a claim out, or else for the one that contradicts it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..core._errors import InvalidArgumentError
from ..core.frames._days import day_in
from ..core.frames._info import info
from ..core.text._codes import course_key
from ._claims import Claim
from ._columns import grade_count_column, is_all_courses, measure_of, prose_columns, value_columns
from ._mentions import Directory, Mention, Topic
from ._results import Cell
from ._rows import rows_about
from ._text import clean, pattern
from ._values import agrees, text_says

_Subjects = Mapping[Topic, Sequence[Mention]]

SECOND_PERSON = pattern(r"\byou(?:rs?)?\b|[你您]")
_NEVER_EACH_OTHER = {"rating", "difficulty", "units", "count", "gpa"}
_HIGHEST = pattern(r"highest|\btop\b|\bbest|\bmost|hardest|max|latest|newest|最[高多好难新近]")
_LOWEST = pattern(r"lowest|worst|fewest|least|easiest|\bmin|earliest|oldest|since|最[低少差早]")
_RANGE = pattern(r"\brang|\bspan|between|from \x03+ to|\x03\s*[-到至]\s*\x03|之间")
_ONLY_THOSE_READ = pattern(
    r"newest|latest|recent|\bread\b|first|these|shown|sample|at least|最[新近]|这|读"
)


@dataclass(frozen=True)
class Finding:
    holds: bool
    cell: Cell | None
    reason: str = ""


@dataclass(frozen=True)
class Source:
    """A cited frame. `rows` are positions from 0, or None if the whole frame was cited."""

    id: str
    frame: pd.DataFrame
    rows: Sequence[int] | None

    @property
    def kind(self) -> str | None:
        frame = self.frame
        return str(frame["prov_source"].iloc[0]) if "prov_source" in frame and len(frame) else None

    @property
    def is_calculation(self) -> bool:
        return self.kind == "derived" and {"of", "result", "inputs"} <= set(self.frame)

    def cell(self, row: int, column: str) -> Cell:
        return Cell(self.id, row + 1, column, shown(self.frame[column].iloc[row], column))


class Matcher:
    def __init__(self, claim: Claim, directory: Directory) -> None:
        self._claim, self._directory = claim, directory

    def find(self, sources: Sequence[Source]) -> Finding:
        found = Finding(False, None)
        for subjects in self._alternatives():
            findings = [self._in_source(source, subjects) for source in sources]
            found = max(findings, key=lambda each: (each.holds, each.cell is not None))
            if not found.holds:
                break
        return found

    def _alternatives(self) -> Iterator[_Subjects]:
        """One set of subjects, or one for each member of "both Ann and Bo"."""
        subjects = self._claim.subjects
        choices = [
            [(mention,) for mention in subject.mentions] if subject.each else [subject.mentions]
            for subject in subjects.values()
        ]
        for chosen in itertools.islice(itertools.product(*choices), 100):
            yield dict(zip(subjects, chosen, strict=True))

    def _in_source(self, source: Source, subjects: _Subjects) -> Finding:
        claim, frame = self._claim, source.frame
        if source.kind == "student" and not SECOND_PERSON.search(claim.reading.masked):
            return Finding(False, None, "What the student said supports no other fact.")
        cited = range(len(frame)) if source.rows is None else source.rows
        if source.is_calculation:
            return self._in_calculation(source, cited[0])
        columns = value_columns(claim, frame)
        for column in columns:
            rows = self._rows(source, cited, subjects, column)
            if (row := self._row_that_agrees(source, rows, column)) is not None:
                return Finding(True, source.cell(row, column))
        if cell := self._in_text(source, cited, subjects) or self._as_count(source, subjects):
            return Finding(True, cell)
        return self._contradiction(source, cited, subjects, columns)

    def _rows(
        self, source: Source, among: Sequence[int], subjects: _Subjects, column: str
    ) -> list[int]:
        if is_all_courses(column):
            subjects = {topic: each for topic, each in subjects.items() if topic != "course"}
        if self._claim.figure.kind == "date":
            subjects = {topic: each for topic, each in subjects.items() if topic != "period"}
        rows = rows_about(source.frame, among, subjects, self._directory)
        by_default = "period" not in subjects and self._claim.figure.kind != "date"
        if source.rows is None and by_default and "period" in source.frame:
            return [row for row in rows if source.frame["period"].iloc[row] == "overall"]
        return rows

    def _row_that_agrees(self, source: Source, rows: Sequence[int], column: str) -> int | None:
        claim = self._claim
        values = source.frame[column].iloc[list(rows)].set_axis(list(rows))
        if source.rows is None and column != "year" and values.nunique(dropna=False) > 1:
            # Nothing picks out one row, so only "the highest" and the like can be checked.
            values, text = values.dropna(), claim.reading.masked
            spans = _RANGE.search(text)
            ends = [values.idxmax()] * bool(spans or _HIGHEST.search(text))
            ends += [values.idxmin()] * bool(spans or _LOWEST.search(text))
            values = (
                values
                if len(claim.figure.day) == 3 and not ends
                else values[values.index.isin(ends)]
            )
        distinct = values[~values.duplicated()]
        found = (
            row
            for row, value in zip(distinct.index, distinct, strict=True)
            if agrees(claim, column, value)
        )
        return next(map(int, found), None)

    def _in_calculation(self, source: Source, row: int) -> Finding:
        made_from = measure_of(str(source.frame["of"].iloc[row]))
        if len({made_from, self._claim.measure} & _NEVER_EACH_OTHER) > 1:
            return Finding(False, source.cell(row, "of"), "The calculation is of something else.")
        if agrees(self._claim, "result", source.frame["result"].iloc[row]):
            return Finding(True, source.cell(row, "result"))
        return Finding(False, source.cell(row, "result"), "The calculation gave another value.")

    def _in_text(self, source: Source, cited: Sequence[int], subjects: _Subjects) -> Cell | None:
        claim, frame = self._claim, source.frame
        if claim.figure.kind == "number" and claim.measure not in (
            None,
            "gpa",
            "units",
            "rows",
            "count",
        ):
            return None
        if "prerequisites" in frame or "requirements_text" in frame:
            subjects = {topic: each for topic, each in subjects.items() if topic != "course"}
        rows = rows_about(frame, cited, subjects, self._directory)
        # A number in one review among many is not tied to that review by its value alone.
        if (
            claim.figure.kind != "quotation"
            and source.rows is None
            and len(rows) > 1
            and ("comment" in frame or "topic_id" in frame)
        ):
            return None
        for column in prose_columns(frame):
            for row, text in zip(rows, frame[column].iloc[rows], strict=True):
                says = isinstance(text, str) and text_says(claim, text, self._directory)
                if says and self._is_about_this_course(frame, row, column, text):
                    return source.cell(row, column)
        counted = grade_count_column(claim.figure.words)
        if claim.figure.kind == "grade" and counted in frame and len(rows) == 1:
            return source.cell(rows[0], counted) if frame[counted].fillna(0).iloc[rows[0]] else None
        return None

    def _is_about_this_course(self, frame: pd.DataFrame, row: int, column: str, text: str) -> bool:
        """A rule names other courses, so naming one of those does not make it the subject."""
        claim = self._claim
        if "prerequisites" not in frame or "course" not in frame or not claim.courses:
            return True
        own = course_key(str(frame["course"].iloc[row]))
        if column == "units":
            subject = claim.subjects.get("course")
            return subject is None or any(own in mention.values for mention in subject.mentions)
        mentions, _ = self._directory.find(clean(text))
        return own in claim.courses or claim.courses <= {v for m in mentions for v in m.values}

    def _as_count(self, source: Source, subjects: _Subjects) -> Cell | None:
        """For "12 reviews mention a curve": the figure counts rows."""
        claim, frame = self._claim, source.frame
        one_each = "review_id" in frame or "comment" in frame or "topic_id" in frame or frame.empty
        if not (claim.measure == "rows" or (claim.measure == "count" and one_each)):
            return None
        cited = range(len(frame)) if source.rows is None else source.rows
        rows = rows_about(frame, cited, subjects, self._directory)
        counts = [len(rows)]
        if claim.measure == "rows":
            names = [name for name in ("professor_id", "course", "major") if name in frame]
            counts += [n for name in names if (n := frame[name].iloc[rows].nunique()) > 1]
        if source.rows is None and "prov_complete" in frame and not frame["prov_complete"].all():
            counts = counts if _ONLY_THOSE_READ.search(claim.reading.masked) else []
            with suppress(InvalidArgumentError):
                total = info(frame).total
                counts += [total] if total and len(rows) == len(frame) else []
        count = next((count for count in counts if agrees(claim, "rows", count)), None)
        return None if count is None else Cell(source.id, None, None, str(count))

    def _contradiction(
        self, source: Source, cited: Sequence[int], subjects: _Subjects, columns: Sequence[str]
    ) -> Finding:
        claim, frame = self._claim, source.frame
        in_prose = claim.figure.kind in ("quotation", "grade") or "requirements_text" in frame
        column = next(iter(columns or (prose_columns(frame) if in_prose else ())), None)
        if column is None:
            what = re.sub("_", " ", claim.measure or "figure")
            scope = " for one course" * (claim.scope == "course")
            return Finding(False, None, f"{source.id} has no such {what}{scope}.")
        rows = self._rows(source, cited, subjects, column)
        if len(rows) == 1 or (rows and source.rows is not None):
            return Finding(False, source.cell(rows[0], column), "The evidence says otherwise.")
        if rows:
            return Finding(False, None, f"It is tied to no one row of {source.id}; cite the row.")
        elsewhere = self._rows(source, range(len(frame)), subjects, column)
        cell = source.cell(elsewhere[0], column) if len(elsewhere) == 1 else None
        return Finding(False, cell, "The cited evidence is about someone or something else.")


def shown(value: Any, column: str) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "missing"
    return day_in(column, value) if isinstance(value, pd.Timestamp) else str(value)
