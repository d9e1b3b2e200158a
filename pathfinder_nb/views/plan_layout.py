"""Where each course and arrow of a plan goes. It reads the frame alone, so a saved one will do."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from ..core.terms import Term, parse_term, term_of

# Across, a column is 100 wide whatever its width on the page. Down, these are pixels.
COLUMN = 100
MARGIN = 8
ROW = 140
GAP = 16
_MOST_ROWS = 1_000

# Every plan that was ever saved has the first. It may lack the second, and any added later.
_FIRST_COLUMNS = {"term", "course", "units", "why", "title", "assumes", "rule", "prerequisites"}
_FIRST_COLUMNS |= {"needs", "minimum_grade", "on_chain", "change", "was", "gpa", "graded"}
_FIRST_COLUMNS |= {"best_professor", "best_rating", "best_n"}
_LATER_COLUMNS = dict.fromkeys(["needs_with", "findings", "blocked", "way_round"])
_LATER_COLUMNS |= dict.fromkeys(["must_be", "choices"])


@dataclass(eq=False)
class Card:
    row: dict[Any, Any]
    """The frame's, with None for what is missing."""
    column: int
    attempt: int = 1
    place: int = 0
    before: list[Card] = field(default_factory=list)

    @property
    def name(self) -> str:
        """It tells a retake from the failed attempt, and stays the same when either moves."""
        if self.row["course"] is None:
            return f"elective-{self.column}-{self.place}"
        return f"{self.row['course']}-{self.attempt}"

    @property
    def label(self) -> str:
        return str(self.row["course"] or self.row["title"])

    @property
    def findings(self) -> list[str]:
        return str(self.row["findings"] or "").splitlines()

    @property
    def mark(self) -> str:
        """The name of the board's word for its findings, if it has any."""
        return "blocked" if self.row["blocked"] else "to_check" if self.findings else ""

    @property
    def needs(self) -> dict[str, list[str]]:
        """Its prerequisites, by the name of the board's words for when they come."""
        may_share = _listed(self.row["needs_with"])
        beside = {each.row["course"] for each in self.before if each.column == self.column}
        found: dict[str, list[str]] = {}
        for key in _listed(self.row["needs"]):
            when = "after" if key not in may_share else "with" if key in beside else "after_or_with"
            found.setdefault(when, []).append(key)
        return found


def _listed(courses: str | None) -> list[str]:
    return [key.strip() for key in courses.split(",")] if courses else []


class Arrow(NamedTuple):
    start: Card
    end: Card
    path: str

    @property
    def is_within_a_term(self) -> bool:
        return self.start.column == self.end.column

    @property
    def is_on_chain(self) -> bool:
        return bool(self.start.row["on_chain"] and self.end.row["on_chain"])


class Column(NamedTuple):
    term: Term
    cards: list[Card]
    unchosen: float
    """The units that the student keeps for courses such as "GE (4)", which have no card."""

    @property
    def units(self) -> float:
        return self.unchosen + sum(float(card.row["units"] or 0) for card in self.cards)


def is_plan(frame: pd.DataFrame) -> bool:
    if not _FIRST_COLUMNS.issubset(frame.columns) or len(frame) > _MOST_ROWS:
        return False
    return all(map(parse_term, frame["term"]))


def columns_of(
    frame: pd.DataFrame, calendar: Sequence[str], unchosen: Mapping[str, float]
) -> list[Column]:
    """A term with no course is a column too, so that a wait can be seen."""
    by_term: dict[Term, list[dict[Any, Any]]] = {term_of(t): [] for t in [*calendar, *unchosen]}
    for row in frame.astype(object).where(frame.notna(), None).to_dict("records"):
        by_term.setdefault(term_of(row["term"]), []).append(_LATER_COLUMNS | row)
    for term in sorted(by_term):
        while (term := term.next()) < max(by_term) and term not in by_term:
            by_term[term] = []
    columns: list[Column] = []
    latest: dict[str, Card] = {}
    attempts: dict[str, int] = {}
    for number, term in enumerate(sorted(by_term)):
        cards = [Card(row, number) for row in by_term[term]]
        named = [card for card in cards if card.row["course"]]
        failed_attempts = {card: latest.get(card.row["course"]) for card in named}
        latest |= {card.row["course"]: card for card in named}
        for card in named:
            card.attempt = attempts[card.row["course"]] = attempts.get(card.row["course"], 0) + 1
            needed = map(latest.get, _listed(card.row["needs"]))
            card.before = [each for each in [failed_attempts[card], *needed] if each]
        cards.sort(key=_height)
        for place, card in enumerate(cards):
            card.place = place
        columns.append(Column(term, cards, unchosen.get(str(term), 0.0)))
    return columns


def _height(card: Card) -> tuple[bool, bool, float]:
    """The chain runs along the top, the rest keep near their prerequisites, and electives end."""
    places = [each.place for each in card.before if each.column < card.column]
    near = statistics.fmean(places) if places else _MOST_ROWS
    return not card.row["on_chain"], not card.row["course"], near


def arrows_of(columns: Sequence[Column]) -> list[Arrow]:
    cards = [card for column in columns for card in column.cards]
    arrows = [Arrow(start, end, _path(start, end)) for end in cards for start in end.before]
    return sorted(arrows, key=lambda arrow: arrow.is_on_chain)


def _path(start: Card, end: Card) -> str:
    from_y, to_y = ((card.place + 0.5) * ROW + GAP / 2 for card in (start, end))
    to_x = end.column * COLUMN + MARGIN
    if start.column == end.column:
        bend = to_x - 1.2 * MARGIN
        return f"M{to_x},{from_y + 14} C{bend},{from_y + 14} {bend},{to_y} {to_x},{to_y}"
    from_x = (start.column + 1) * COLUMN - MARGIN
    if end.column == start.column + 1:
        return f"M{from_x},{from_y} {_curve(from_x, from_y, to_y)}"
    # Past other terms it keeps to the gap between two rows, so as not to seem to touch a course.
    lane = max(start.place, end.place) * ROW + GAP / 2 + (start.column % 3 - 1) * 3
    if start.place == end.place:
        lane += ROW
    turn = to_x - 2 * MARGIN
    return f"M{from_x},{from_y} {_curve(from_x, from_y, lane)} H{turn} {_curve(turn, lane, to_y)}"


def _curve(x: float, from_y: float, to_y: float) -> str:
    """Across the space between two columns. It ends level, for the arrow's head."""
    middle = x + 0.75 * MARGIN
    return f"C{middle},{from_y} {middle},{to_y} {x + 1.5 * MARGIN},{to_y} H{x + 2 * MARGIN}"
