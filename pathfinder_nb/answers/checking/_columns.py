"""Which columns of a table could hold a figure, by what they are declared to measure."""

from __future__ import annotations

import re

import pandas as pd

from ...core.frames._columns import Column, Kind
from ...core.queries._meanings import columns_of
from .._tables import Table
from .._text import FIGURE, first_clause, pattern
from ._claims import Claim
from ._measures import KNOWN
from ._relevance import counts_something_else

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
