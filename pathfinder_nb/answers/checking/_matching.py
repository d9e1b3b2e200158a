"""Looks for the one cell that bears a claim out, or else for the one that contradicts it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core._loop import checkpoint
from ...core.frames._columns import Column, Kind
from ...core.frames._info import info
from ...core.frames._origins import STUDENT
from ...core.text._codes import has_chinese
from ...core.text._language import Phrase, speaking
from .._references import escaped
from .._results import Cell
from .._text import clean, pattern
from .._wording import cell_of, fact_line, worded
from ._arithmetic import worked_out
from ._claims import Claim, Sentence, read
from ._columns import in_scope, value_columns
from ._figures import Figure
from ._measures import measures_of
from ._names import Topic
from ._prose import is_quoted_from
from ._rows import Rows

SECOND_PERSON = pattern(r"\byou(?:rs?)?\b|[你您]")

_RULES = ("prerequisites", "rule")
_VALUES = ("units", "grade", "first", "last")
_GUESSED: tuple[Topic, ...] = ("course", "period")
_MOST_ROWS_UNNAMED = 30
_MOST_TEXTS_READ = 40
_LONGEST_TEXT_READ = 5_000
_ONLY_THOSE_READ = pattern(
    r"newest|latest|recent|\bread\b|first|these|shown|sample|at least|最[新近]|这|读|至少"
)
_GOVERNS_WHAT_FOLLOWS = pattern(
    r"(?: or (?:better|higher|above))?(?: grade)?(?: is (?:needed|required))? (?:in|for|from)\b"
    r"|\s*[及或]?以上的?(?:成绩)?(?:通过|完成|修完)"
)

_OTHERWISE = Phrase("The evidence says otherwise.", "证据与此不符。")
_NOWHERE = Phrase("It is not in the cited rows.", "所引用的数据行中没有这项内容。")
_SOMEONE_ELSE = Phrase(
    "The cited evidence is about someone or something else.", "所引用的证据说的是别的人或别的事。"
)
_SELF_REPORTED = Phrase(
    "What the student said supports no other fact.", "学生的自述不能证明其他事实。"
)


@dataclass(frozen=True)
class Finding:
    holds: bool
    cell: Cell | None
    reason: Phrase = _NOWHERE
    is_plausible: bool = False
    """No one cell bears it out, but the cited rows may well."""


class Matcher:
    """One claim against one table. With no `cited` rows, the table is cited whole."""

    def __init__(self, claim: Claim, rows: Rows, cited: Sequence[int]) -> None:
        self._claim, self._rows, self._table = claim, rows, rows.table
        self._is_whole = not cited
        self._cited = np.array(cited, int) if cited else rows.all()

    def find(self) -> Finding:
        claim, table = self._claim, self._table
        if table.origin is STUDENT and not SECOND_PERSON.search(claim.sentence.masked):
            return Finding(False, None, _SELF_REPORTED)
        columns = value_columns(claim, table)
        for column in columns:
            rows = self._rows_for(column)
            values = table.series[column.name].iloc[rows]
            agreeing = _agreeing(claim.figure, column, values)
            # Among many rows any value can be found, so only their extremes can be checked.
            if self._is_whole and len(rows) > _MOST_ROWS_UNNAMED and not claim.figure.day:
                agreeing &= values.isin([values.min(), values.max()]).to_numpy(bool)
            if agreeing.any():
                return Finding(True, cell_of(table, int(rows[agreeing.argmax()]), column.name))
        if cell := self._in_text() or self._as_row_count(columns) or self._in_our_own_words():
            return Finding(True, cell)
        if self._is_plausible(columns):
            return Finding(False, None, is_plausible=True)
        return self._contradiction(columns)

    def _rows_for(self, column: Column | None, among: np.ndarray | None = None) -> np.ndarray:
        claim, about = self._claim, dict(self._claim.about)
        rows = narrowed = self._cited if among is None else among
        period = self._table.subjects.get("period")
        if column and (column.scope == "all courses" or column.measure in _RULES):
            # A rule names other courses, so the sentence's nearest course need not be the row's.
            about.pop("course", None)
            narrowed = self._rows.names(rows, "course", claim.courses)
        if claim.figure.kind == "date":
            about.pop("period", None)
        elif self._is_whole and period and "period" not in about:
            all_years = frozenset(value for value, words in period.choices.items() if not words.en)
            narrowed = self._rows.names(rows, "period", all_years)
        return self._rows.about(narrowed if len(narrowed) else rows, about)

    def _text_columns(self) -> list[Column]:
        """A rule first, then the source's other sentences, then values such as "4 units"."""
        texts = [c for c in self._table.columns.values() if c.kind is Kind.TEXT]
        found = [c for c in texts if c.prose or c.measure in _VALUES or c.subject == "period"]
        if self._claim.figure.kind == "grade":
            found = [column for column in texts if not column.unit and not column.subject]
        return sorted(found, key=lambda column: (column.measure not in _RULES, not column.prose))

    def _in_text(self) -> Cell | None:
        figure, table = self._claim.figure, self._table
        # A number in one review among many is not tied to that review by its value alone.
        most = 1 if self._is_whole and table.origin.standing == "opinion" else _MOST_TEXTS_READ
        for column in self._text_columns():
            rows = self._rows_for(column)
            if figure.kind == "quotation" and len(rows) > _MOST_TEXTS_READ:
                likely = self._rows.texts(column.name).rows_that_may_hold(figure.words)
                rows = np.intersect1d(rows, np.fromiter(likely, int), assume_unique=True)
            elif figure.kind != "quotation" and len(rows) > most:
                continue
            for row in rows.tolist():
                checkpoint()
                if (text := table.value(row, column.name)) and self._says(str(text), column):
                    return cell_of(table, row, column.name)
        return None

    def _says(self, text: str, column: Column) -> bool:
        claim, figure = self._claim, self._claim.figure
        if figure.kind == "quotation":
            return is_quoted_from(figure.words, text)
        if figure.kind == "number" and not claim.measures <= {"gpa", "units", "rows", "count"}:
            return False
        cell = read(clean(text[:_LONGEST_TEXT_READ]), self._rows.directory, is_cell=True)
        if figure.kind == "grade":
            return _grade_agrees(claim, cell)
        for other, said in zip(cell.figures, measures_of(cell.figures, cell.masked), strict=True):
            is_same = (other.kind, other.number) == (figure.kind, figure.number)
            measures = said or {column.measure, "gpa" if other.decimals else "rows"}
            fits = not claim.measures or claim.measures & measures
            if is_same and fits and other.day[: len(figure.day)] == figure.day:
                return True
        return False

    def _as_row_count(self, columns: Sequence[Column]) -> Cell | None:
        """For "12 reviews mention a curve": the figure counts rows."""
        claim, table = self._claim, self._table
        if "rows" not in claim.measures and ("count" not in claim.measures or columns):
            return None
        rows = self._rows_for(None)
        counts = [len(rows)]
        if "rows" in claim.measures:
            counts += [table.frame[c.name].iloc[rows].nunique() for c in table.subjects.values()]
        if self._is_whole and not table.is_complete:
            counts = counts if _ONLY_THOSE_READ.search(claim.sentence.masked) else []
            with suppress(InvalidArgumentError):
                if (total := info(table.frame).total) and len(rows) == len(table):
                    counts.append(total)
        agreeing = _rounds_to(np.array(counts, float), claim.figure)
        return (
            Cell(table.id, None, None, str(counts[agreeing.argmax()])) if agreeing.any() else None
        )

    def _in_our_own_words(self) -> Cell | None:
        """Code's wording of a cell says what the figure is, whoever has copied it out."""
        claim, table = self._claim, self._table
        if claim.figure.kind == "quotation" or len(self._cited) != 1:
            return None
        row, start, end = int(self._cited[0]), claim.figure.start, claim.figure.end
        with speaking("zh" if has_chinese(claim.sentence.masked) else "en"):
            wordings = {name: worded(table, row, name) for name in table.columns}
            for name, words in [*wordings.items(), ("", fact_line(table, row))]:
                copied = clean(escaped(words))
                at = claim.sentence.text.find(copied, max(0, end - len(copied)))
                if 0 <= at <= start and len(copied) > end - start + 2:
                    column = table.columns.get(name)
                    if column is None:
                        return Cell(table.id, row + 1, None, words)
                    if in_scope([column], claim) and len(self._rows_for(column)):
                        return cell_of(table, row, name)
        return None

    def _is_plausible(self, columns: Sequence[Column]) -> bool:
        claim, table, figure = self._claim, self._table, self._claim.figure
        if figure.kind not in ("number", "percent"):
            return len(figure.day) == 1 and self._names_a_term_of(figure.day[0])
        # Which of several courses or periods a figure goes with is a guess. Its person is not.
        cites_several = not self._is_whole and len(self._cited) > 1
        unsure = [t for t in _GUESSED if cites_several or len(claim.sentence.of_topic(t)) > 1]
        sure = {topic: keys for topic, keys in claim.about.items() if topic not in unsure}
        rows = self._rows.about(self._cited, sure)
        if "period" in unsure and "period" in table.subjects and not self._is_whole:
            for column in columns:
                if _agreeing(figure, column, table.series[column.name].iloc[rows]).any():
                    return True
        size = replace(figure, number=abs(figure.number))
        return bool(_rounds_to(worked_out(claim, table, rows, columns), size).any())

    def _names_a_term_of(self, year: int) -> bool:
        term = pattern(rf"(?:fall|winter|spring|summer)[\w ]{{0,12}} {year}")
        rows = self._table.frame.iloc[self._rows_for(None)[:_MOST_TEXTS_READ]]
        texts = (c for c in self._table.columns.values() if c.kind is Kind.TEXT and not c.prose)
        return any(term.search(str(cell)) for column in texts for cell in rows[column.name])

    def _contradiction(self, columns: Sequence[Column]) -> Finding:
        claim, table = self._claim, self._table
        in_prose = claim.figure.kind in ("quotation", "grade") or table.measuring("rule")
        if not (columns := columns or (self._text_columns() if in_prose else ())):
            return Finding(False, None)
        column, rows = columns[0], self._rows_for(columns[0])
        if len(rows) > 1 and self._is_whole:
            return Finding(False, None)
        if len(rows):
            return Finding(False, cell_of(table, int(rows[0]), column.name), _OTHERWISE)
        elsewhere = self._rows_for(column, self._rows.all())
        cell = cell_of(table, int(elsewhere[0]), column.name) if len(elsewhere) == 1 else None
        return Finding(False, cell, _SOMEONE_ELSE)


def _agreeing(figure: Figure, column: Column, values: pd.Series) -> np.ndarray:
    if pd.api.types.is_datetime64_any_dtype(values):
        times = values.dt.tz_convert(column.zone) if column.zone and values.dt.tz else values
        parts = zip((times.dt.year, times.dt.month, times.dt.day), figure.day, strict=False)
        return np.asarray(np.all([part == stated for part, stated in parts], axis=0))
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
    if figure.kind == "date":
        return np.isin(numbers, figure.day if len(figure.day) == 1 else ())
    if figure.number >= 0 and column.measure in ("change", "result"):
        numbers = np.abs(numbers)  # "fell by 0.4"
    if figure.kind != "percent" or column.unit == "percent":
        return _rounds_to(numbers, figure)
    as_share = _rounds_to(numbers * 100, figure)
    return as_share if column.unit == "share" else as_share | _rounds_to(numbers, figure)


def _rounds_to(numbers: np.ndarray, figure: Figure) -> np.ndarray:
    stated, tolerance = figure.number, 0.5 * 10.0**-figure.decimals
    if figure.hedge == "about" and not figure.decimals and stated % 5 == 0 and stated > 5:
        tolerance = max(2.5, 0.05 * stated)
    elif figure.is_whole and figure.hedge != "about" and stated <= 5:
        tolerance = 0.05  # on a five-point scale, 4 does not stand for 4.4
    low = -np.inf if figure.hedge == "under" else stated - tolerance - 1e-9
    high = np.inf if figure.hedge == "over" else stated + tolerance + 1e-9
    return (low <= numbers) & (numbers <= high)


def _grade_agrees(claim: Claim, cell: Sentence) -> bool:
    """The grade is in the cell, and for each course that the claim gives it to."""
    grade, required = claim.figure.words, _graded_courses(cell)
    claimed = {course for course, each in _graded_courses(claim.sentence) if each == claim.figure}
    return any(other.words == grade for other in cell.figures) and all(
        grade in ({figure.words for each, figure in required if each == course} or {grade})
        for course in claimed
    )


def _graded_courses(sentence: Sentence) -> list[tuple[str, Figure]]:
    """Pairs courses with grades, in both "C or better in X and Y" and "X and Y with a C"."""
    grades = [figure for figure in sentence.figures if figure.kind == "grade"]
    leading = [g for g in grades if _GOVERNS_WHAT_FOLLOWS.match(sentence.masked, g.end)]
    pairs = []
    for mention in sentence.of_topic("course"):
        before = next((g for g in reversed(grades) if g.end <= mention.start), None)
        after = next((g for g in grades if g.start >= mention.end), None)
        gap = sentence.masked[mention.end : after.start] if after else ""
        grade = before if before in leading else None
        is_close = not re.search("[;；.]", gap) and (not grade or len(gap) < 12)
        if after and after not in leading and is_close:
            grade = after
        pairs += [(course, grade) for course in mention.values if grade]
    return pairs
