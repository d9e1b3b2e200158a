"""Gives each typed figure its verdict, from the cell that bears it out or contradicts it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..core.codes import has_chinese
from ..core.columns import DERIVED, STUDENT, Column, Kind
from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Phrase, speaking
from ..core.loop import checkpoint
from .claims import (
    FEW,
    Claim,
    Sentence,
    counts_something_else,
    is_offered_as_value,
    is_threshold,
    read,
)
from .figures import KNOWN, Figure, measures_of
from .meanings import columns_of
from .references import escaped
from .subjects import Directory, Rows, Topic, is_quoted_from
from .wording import (
    FIGURE,
    Cell,
    Check,
    Citation,
    Table,
    cell_of,
    citations_in,
    clean,
    fact_line,
    first_clause,
    fold,
    pattern,
    worded,
)

# Which columns of a table could hold a figure, by what they are declared to measure.

_NEVER_EACH_OTHER = {"rating", "difficulty", "units", "count", "gpa"}
_VAGUE_WORDS = {"course", "courses", "rated", "rating", "ratings", "that", "with", "the", "per"}
_TO = r"\s*(?:-|~|to|and|,|到|至)\s*"
_IS_THE_WHOLE = pattern(
    r"(?:\bof|among|\bn\s*=?|total|sample|[在共/]|总数|样本量?)(?: the| all)?\W*$"
)
_COUNTS_A_PART = pattern(
    r"star|\bgave \S+ an? |\breport|\bgot\b|grade|link|difficult|[星打给]|成绩"
)
_PROVENANCE = [Column(name, Kind.TIME, "") for name in ("prov_as_of", "prov_requested_at")]


def value_columns(claim: Claim, table: Table) -> list[Column]:
    """Those whose whole value the figure could be, the likeliest first."""
    figure, columns = claim.figure, table.columns.values()
    if figure.kind == "date":
        times = [c for c in columns if c.unit == "year" or c.kind is Kind.TIME]
        if claim.measures:
            return [c for c in times if c.measure in (*claim.measures, "when", None)]
        return times + [column for column in _PROVENANCE if column.name in table.series]
    if figure.kind not in ("number", "percent"):
        return []
    if results := table.measuring("result"):
        return results if _suits_calculation(claim, table) else []
    numeric = [column for column in columns if column.kind is Kind.NUMBER]
    if figure.is_whole and figure.number > 1:
        numeric = [column for column in numeric if column.unit != "share"]
    others = [c for c in numeric if c.measure not in KNOWN and c.unit != "id"]
    named = [column for column in others if _is_named(column, claim)]
    if counts_something_else(claim) or (named and not claim.measures):
        return named
    if claim.figure.kind == "percent":
        numeric = [c for c in numeric if c.unit in ("share", "percent", None)]
    found = [c for measure in _wanted(claim) for c in numeric if c.measure == measure]
    found = in_scope(found, claim) + named
    if not found and (table.schema is None or not claim.measures):
        found = others
    if claim.figure.is_whole and claim.figure.number >= 1000:
        found += [column for column in numeric if column.unit == "id"]
    return found


def _wanted(claim: Claim) -> list[str]:
    figure, text = claim.figure, claim.sentence.masked
    wanted = sorted(claim.measures - {"low", "high"}, reverse=True)
    if not claim.measures and figure.kind == "percent":
        wanted = ["take again", "positive", "negative", "share"]
    elif not claim.measures:
        wanted = ["rating", "estimate", "gpa"] if figure.decimals else ["count", "units", "rating"]
    if "count" in wanted:
        is_among = re.match(r"\s*条.{0,12}中", claim.after)
        if is_among or _IS_THE_WHOLE.search(f"{claim.header} {claim.before}"):
            wanted.insert(0, "whole")
        if _COUNTS_A_PART.search(first_clause(claim.after)):
            wanted.append("part")
    if re.match(_TO + FIGURE, claim.after):
        wanted.append("low")
    if re.search(f"{FIGURE}{_TO}$", text[: figure.start]):
        wanted.append("high")
    return wanted


def in_scope(columns: list[Column], claim: Claim) -> list[Column]:
    """A professor's figure for all their courses must not pass for one course's."""
    across = [column for column in columns if column.scope == "all courses"]
    within = [column for column in columns if column.scope != "all courses"]
    said = claim.about.get("scope", frozenset())
    in_sentence = {value for each in claim.sentence.of_topic("scope") for value in each.values}
    if "all" in said:
        return across + [column for column in within if column.scope is None]
    if "overall" in said or claim.figure.kind == "percent" or (not said and "all" in in_sentence):
        return within + across
    return within if within or said else across


def _suits_calculation(claim: Claim, table: Table) -> bool:
    """A sum of units bears out no rating."""
    of = [str(table.value(0, c.name)) for c in table.measuring("measured")]
    measured = {column.measure for column in columns_of(pd.DataFrame(columns=of)).values()}
    ours, theirs = {*measured, *of} & _NEVER_EACH_OTHER, claim.measures & _NEVER_EACH_OTHER
    return not ours or not theirs or bool(ours & theirs)


def _is_named(column: Column, claim: Claim) -> bool:
    """Whether the sentence uses a word of the column's label."""
    words = re.findall(r"[^\W_]+", " ".join(column.label or ()).lower())
    telling = (w for w in words if (len(w) > 3 or not w.isascii()) and w not in _VAGUE_WORDS)
    is_said = any(word.removesuffix("s").removesuffix("ie") in claim.wording for word in telling)
    return is_said or not claim.measures.isdisjoint(words)


# The numbers that cited rows give by plain arithmetic. One of them is no match, and no alarm.

_MOST_ROWS = 30
# What a decimal with no word of its own may be, besides a rating.
_BESIDE_A_SCORE = ("low", "high", "change")


def worked_out(claim: Claim, table: Table, rows: np.ndarray, own: Sequence[Column]) -> np.ndarray:
    """`rows` are the cited ones that it may be about, and `own` the columns that could hold it."""
    figure = claim.figure
    numeric = [c for c in table.columns.values() if c.kind is Kind.NUMBER and c.unit != "id"]
    found: list[np.ndarray] = [np.empty(0)]
    if "change" in claim.measures:
        values = _numbers(table, np.arange(len(table)), numeric)
        # One column in two rows, or two scores in one row.
        pools = [
            values[:, n] for n, c in enumerate(numeric) if c.unit != "count" or figure.is_whole
        ]
        pools += list(values[:, [column.unit == "of five" for column in numeric]])
        found += [abs(pool[:, None] - pool).ravel() for pool in pools]
        if figure.kind == "percent":
            found += [abs(pool[:, None] / pool[pool > 0] - 1).ravel() for pool in pools]
    elif figure.kind == "percent":
        shares = [c for c in numeric if c.unit == "share" and c.measure not in KNOWN]
        if not claim.measures or not own:
            found += [_runs(row) for row in _numbers(table, rows, shares)]
            found.append(1 - np.concatenate(found))
    elif figure.decimals and not claim.measures:
        others = [
            c for c in table.measuring(*_BESIDE_A_SCORE) if c in numeric and c.unit != "share"
        ]
        found.append(abs(_numbers(table, rows, others)).ravel())
    if len(rows) > 1:
        for column in _numbers(table, rows, [c for c in own if c in numeric]).T:
            found.append(np.array([column.mean(), *([column.sum()] if figure.is_whole else [])]))
        units = [c for c in own if c in numeric and c.measure == "units"]
        found += [_runs(column, 2) for column in _numbers(table, np.arange(len(table)), units).T]
    numbers = np.concatenate(found)
    if figure.kind == "percent":
        return np.asarray(numbers * 100)
    in_percentage_points = numbers * 100 if "change" in claim.measures else np.empty(0)
    return np.append(numbers, in_percentage_points)


def _numbers(table: Table, rows: np.ndarray, columns: Sequence[Column]) -> np.ndarray:
    cells = table.frame.iloc[rows[:_MOST_ROWS]][[column.name for column in columns]]
    return cells.to_numpy(float, na_value=np.nan)


def _runs(values: np.ndarray, shortest: int = 1) -> np.ndarray:
    """The sums of neighbours, such as the shares of A and B, or the units of a term."""
    totals = np.append(0, np.nancumsum(values))
    first, last = np.triu_indices(len(totals), shortest)
    return np.asarray(totals[last] - totals[first])


# Looks for the one cell that bears a claim out, or else for the one that contradicts it.

SECOND_PERSON = pattern(r"\byou(?:rs?)?\b|[你您]")

_RULES = ("prerequisites", "rule")
_VALUES = ("units", "grade", "first", "last")
_GUESSED: tuple[Topic, ...] = ("course", "period")
_MOST_ROWS_UNNAMED = 30
_MOST_TEXTS_READ = 40
_LONGEST_TEXT_READ = 5_000
_WERE_READ = pattern(r"\bread\b|读")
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
        is_their_word = table.origin is STUDENT and not table.measuring("grade")
        if is_their_word and not SECOND_PERSON.search(claim.sentence.masked):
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
        is_a_rule = column and column.names_others and self._table.origin.standing != "opinion"
        if column and (column.scope == "all courses" or column.measure in _RULES or is_a_rule):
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
        elif self._table.origin is DERIVED:  # code's own reasons have figures in them too
            found += [column for column in texts if column not in found and not column.subject]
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
            is_no_chance = not said and other.number > FEW
            fits = not claim.measures or claim.measures & measures or is_no_chance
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
        if _WERE_READ.search(claim.wording):
            counts.append(len(table))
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
        # The catalog's own "4 units" says more than the least that was read from it.
        as_worded = (c for c in table.measuring(columns[0].measure or "") if c.kind is Kind.TEXT)
        column = next(as_worded, columns[0]) if columns[0].unit == "units" else columns[0]
        rows = self._rows_for(column)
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


# The verdicts.

_GIVEN = Phrase("The student said so.", "这是学生自己说的。")
_NO_SUCH_EVIDENCE = Phrase("It cites evidence that does not exist.", "它引用的证据不存在。")
_UNCITED = Phrase("It cites no evidence.", "它没有引用任何证据。")


def figures_in(text: str, directory: Directory) -> Iterator[tuple[object, ...]]:
    return map(_key, read(clean(text), directory).figures)


def _key(figure: Figure) -> tuple[object, ...]:
    return figure.kind, figure.number, figure.day, figure.words


@dataclass
class StudentsWords:
    text: str = ""
    figures: set[object] = field(default_factory=set)
    courses: set[str] = field(default_factory=set)

    def add(self, text: str, directory: Directory) -> None:
        self.figures.update(figures_in(text, directory))
        self.courses.update(*(each.values for each in directory.courses(clean(text).upper())))
        self.text += f"\n{fold(text)}"

    def include(self, claim: Claim, *, is_of_them: bool) -> bool:
        """To repeat the student's own figure is fine; to echo their guess at a fact is not.

        `is_of_them` if the rows that it was looked for in are the student's own.
        """
        figure = claim.figure
        if figure.kind == "quotation":
            return not claim.citations and fold(figure.words).strip(" ,.") in self.text
        if _key(figure) not in self.figures:
            return False
        if claim.citations or "professor" in claim.about or "course" in claim.about:
            return is_of_them or bool(SECOND_PERSON.search(f"{claim.header} {claim.before}"))
        return True


@dataclass(frozen=True)
class Net:
    evidence: Mapping[str, Rows]
    said: StudentsWords
    noted: frozenset[tuple[object, ...]]
    """The figures of our own caveats."""

    def exists(self, citation: Citation) -> bool:
        rows = self.evidence.get(citation.evidence_id)
        return rows is not None and (citation.row is None or 1 <= citation.row <= len(rows.table))

    def checks(self, claims: Sequence[Claim], elsewhere: Sequence[Citation]) -> Iterator[Check]:
        """A sentence that cites nothing may repeat what the text cites `elsewhere`."""
        typed = [c for c in claims if c.figure.kind != "reference" and not is_threshold(c)]
        inputs = [citation for claim in typed for citation in self._inputs_beside_result(claim)]
        # A quotation or a full date picks out a review, and the other figures must fit that one.
        picked: dict[str, int | None] = {}
        for claim in sorted(typed, key=lambda each: not _picks_a_row(each)):
            checkpoint()
            cited = [*(claim.citations or elsewhere), *inputs]
            if not _picks_a_row(claim):
                cited += [Citation(id_, picked[id_]) for id_, _ in cited if id_ in picked]
            finding = self._find(claim, cited)
            if finding.holds and finding.cell and _picks_a_row(claim):
                picked.setdefault(finding.cell.evidence_id, finding.cell.row)
            if check := self._judged(claim, finding):
                yield check

    def _find(self, claim: Claim, citations: Sequence[Citation]) -> Finding:
        cited: dict[tuple[str, bool], list[int]] = {}
        for id_, row in filter(self.exists, dict.fromkeys(citations)):
            cited.setdefault((id_, row is None), []).extend([row - 1] if row else [])
        best = None
        for (id_, _), rows in cited.items():
            finding = Matcher(claim, self.evidence[id_], rows).find()
            if finding.holds:
                return finding
            if not best or finding.is_plausible or not (best.cell or best.is_plausible):
                best = finding
        return best or Finding(False, None, _NO_SUCH_EVIDENCE)

    def _judged(self, claim: Claim, finding: Finding) -> Check | None:
        span = claim.figure.start, claim.figure.end
        if finding.holds:
            return Check("", *span, "verified", finding.cell)
        against = self.evidence[finding.cell.evidence_id].table if finding.cell else None
        if self.said.include(claim, is_of_them=bool(against and against.origin is STUDENT)):
            return Check("", *span, "given", reason=_GIVEN.say())
        # A cited cell that says otherwise counts for more than a caveat that has the same number.
        is_gainsaid = finding.cell and claim.citations and claim.about
        if finding.is_plausible or (_key(claim.figure) in self.noted and not is_gainsaid):
            return None
        tables = [self.evidence[c.evidence_id].table for c in claim.citations if self.exists(c)]
        if counts_something_else(claim):
            if not any(value_columns(claim, table) for table in tables):
                return None
        elif not is_offered_as_value(claim, tables):
            return None
        if not claim.citations:
            return Check("", *span, "uncited", reason=_UNCITED.say())
        return Check("", *span, "unverified", finding.cell, finding.reason.say())

    def _inputs_beside_result(self, claim: Claim) -> list[Citation]:
        """In "4 + 5 = 9 units [e3]", the calculation's citation serves for its inputs too."""
        for id_, _ in filter(self.exists, claim.citations):
            rows = self.evidence[id_]
            for column in rows.table.measuring("inputs"):
                if Matcher(claim, rows, [0]).find().holds:
                    return citations_in(rows.table.value(0, column.name) or "")
        return []


def _picks_a_row(claim: Claim) -> bool:
    return claim.figure.kind == "quotation" or len(claim.figure.day) == 3
