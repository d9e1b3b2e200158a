"""A plan's open electives: units that are kept for a course which the student has yet to choose."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.language import say
from ..core.terms import Term
from ..requirements.degree.audit import Audit
from ..requirements.degree.general_education import BREADTH, COMPOSITION, Part, parts
from ..requirements.degree.judged import Judged, units_in_words
from ..requirements.degree.university import UNITS, UPPER_DIVISION, room_under_the_ceiling
from ..requirements.programs.pools import is_upper
from ..student.attempts import LIKELY_UNITS, USUAL_UNITS
from ..student.campus import campus_rules
from .blockers import NoPlanError
from .setting import Setting


@dataclass(frozen=True)
class Card:
    units: float
    parts: tuple[Part, ...] = ()
    """Of general education."""
    requirement: Judged | None = None
    """A program's, for which no course could be named."""
    is_upper: bool = False
    is_spare: bool = False
    """The degree does not need its units. They make a term full-time, or bring class standing."""

    @property
    def may_be_upper(self) -> bool:
        need = self.requirement and self.requirement.need
        return not (need and need.courses) or any(map(is_upper, need.courses))


Electives = tuple[tuple[Term, Card], ...]


def cards_for(audit: Audit, cap: float) -> list[Card]:
    """For what general education and the programs still lack, in the order to take them."""
    size = min(USUAL_UNITS, math.floor(cap))
    by_name = {part.name: part for part in parts()}
    left = {row.name: row.left for row in audit.general_education}
    writing = [Card(size, (by_name[COMPOSITION],))] * math.ceil(left.get(COMPOSITION, 0) / size)
    general = _breadth_and_literacies(audit, left, size) if left else []
    return [*writing[:1], *general, *writing[1:], *_for_programs(audit.of_programs, size)]


def _breadth_and_literacies(audit: Audit, left: Mapping[str, float], size: float) -> list[Card]:
    rules = campus_rules().general_education.breadth
    areas = [part for part in parts() if part.is_breadth]
    units = {e.attempt.course: e.units for e in audit.credits}
    applied = {row.name: row.applied for row in audit.general_education}
    has = {part: sum(units.get(key, 0) for key in applied[part.name]) for part in areas}
    lacking = {part: left[part.name] for part in areas}
    cards, missing = [], left[BREADTH]
    while missing > 0 or any(each > 0 for each in lacking.values()):
        area = min(areas, key=lambda part: (lacking[part] <= 0, has[part]))
        cards.append(Card(size, (area,)))
        missing -= max(1, min(size, rules.most - has[area]))
        has[area] += size
        lacking[area] -= size
    literacies = (part for part in parts() if not part.is_breadth and part.name != COMPOSITION)
    for part in sorted(literacies, key=lambda each: len(each.often_in)):
        for _ in range(math.ceil(left[part.name] / size)):
            _add_literacy(cards, part, size)
    return cards


def _add_literacy(cards: list[Card], literacy: Part, size: float) -> None:
    """To a breadth course, where one can well serve both."""
    for place, card in enumerate(cards):
        if len(card.parts) == 1 and card.parts[0].name in literacy.often_in:
            cards[place] = replace(card, parts=(*card.parts, literacy))
            return
    cards.append(Card(size, (literacy,)))


def _for_programs(rows: Sequence[Judged], size: float) -> Iterator[Card]:
    for row in rows:
        yield from (Card(units, requirement=row) for units in _in_pieces(math.ceil(row.adds), size))


def _in_pieces(units: float, most: float) -> list[float]:
    """As few as can be, and as like one another."""
    count = math.ceil(max(units, 0) / most)
    return [(units + at) // count for at in reversed(range(count))]


def electives_for(
    setting: Setting,
    after: Audit,
    loads: Mapping[Term, float],
    standings: Mapping[Term, float],
) -> Electives:
    """`after` has the plan's courses, whose units are in `loads`. `standings` are the units that
    some of those courses need before their term."""
    terms = _Terms(setting, loads)
    cards = cards_for(after, setting.request.max_units)
    placed = terms.place(cards)
    if after.is_whole:
        left = {row.name: row.left for row in after.university}
        upper = left.get(UPPER_DIVISION, 0)
        needed = max(
            left[UNITS] - sum(each.units for each in cards),
            upper - sum(each.units for each in cards if each.may_be_upper),
        )
        room = room_under_the_ceiling(after.credits, after.colleges)
        spare = math.inf if room is None else room - sum(each.units for each in cards)
        terms.fill(math.ceil(needed), spare, standings)
        placed = _with_upper(placed + terms.free_cards(needed), upper)
    return tuple(sorted(placed, key=lambda each: each[0]))


class _Terms:
    """The units in each term, as electives are added."""

    def __init__(self, setting: Setting, loads: Mapping[Term, float]) -> None:
        self._setting, self._cap = setting, setting.request.max_units
        length = max([setting.span, *(setting.calendar.index(term) + 1 for term in loads)])
        self._loads = {term: loads.get(term, 0.0) for term in setting.calendar[:length]}
        self._free: dict[Term, float] = {}

    def place(self, cards: Sequence[Card]) -> list[tuple[Term, Card]]:
        placed: list[tuple[Term, Card]] = []
        for units in sorted({card.units for card in cards}, reverse=True):
            alike = [card for card in cards if card.units == units]
            terms = [self._add(self._lightest(units) or self._one_more(), units) for _ in alike]
            placed += zip(sorted(terms), alike, strict=True)
        return placed

    def fill(self, needed: float, spare: float, standings: Mapping[Term, float]) -> None:
        """With free electives, of which `spare` units would stay under the ceiling."""

        def still(units: float) -> float:
            return units - sum(self._free.values())

        for term in self._setting.settled_loads:
            while self._room_in(term) >= 1:
                self._add_free(term, self._room_in(term))
        for term, units in sorted(standings.items()):
            earlier = [each for each in self._loads if each < term]
            while (short := units - self._units_before(term)) > 0:
                if (lightest := self._lightest(1, earlier)) is None:
                    break
                self._add_free(lightest, max(short, still(needed)))
        full_time = min(campus_rules().load.full_time, self._cap)
        while still(needed) > 0:
            whole = min(still(needed), min(LIKELY_UNITS))
            term = self._lightest(whole) or self._lightest(1) or self._one_more()
            self._add_free(term, still(needed))
        for term in (each for each in self._loads if each.season != "summer"):
            while (short := min(full_time - self._loads[term], still(spare))) > 0:
                if not self._add_free(term, short):
                    break

    def free_cards(self, needed: float) -> list[tuple[Term, Card]]:
        cards = []
        for term, free in sorted(self._free.items()):
            for units in _in_pieces(free, max(LIKELY_UNITS)):
                cards.append((term, Card(units, is_spare=needed <= 0)))
                needed -= units
        return cards

    def _units_before(self, term: Term) -> float:
        earlier = (units for each, units in self._loads.items() if each < term)
        return self._setting.earned + sum(earlier)

    def _lightest(self, units: float, among: Sequence[Term] | None = None) -> Term | None:
        """A settled term is as full as it was, and a summer is used once the others are."""

        def rank(term: Term) -> tuple[bool, bool, float]:
            is_open = term not in self._setting.settled_loads
            return is_open, term.season == "summer", self._loads[term]

        terms = self._loads if among is None else among
        return min((term for term in terms if units <= self._room_in(term)), key=rank, default=None)

    def _room_in(self, term: Term) -> float:
        return self._setting.settled_loads.get(term, self._cap) - self._loads[term]

    def _one_more(self) -> Term:
        calendar = self._setting.calendar
        if len(self._loads) == len(calendar):
            words = say(
                f"At {units_in_words(self._cap)} a term, the degree takes over {len(calendar)} "
                "terms. Raise the cap.",
                f"每学期 {self._cap:g} 学分，需要超过 {len(calendar)} 个学期才能毕业。请提高上限。",
            )
            raise NoPlanError(words, blockers=[words])
        self._loads[calendar[len(self._loads)]] = 0
        return calendar[len(self._loads) - 1]

    def _add(self, term: Term, units: float) -> Term:
        self._loads[term] += units
        return term

    def _add_free(self, term: Term, wanted: float) -> float:
        """One course's worth at most."""
        units = min(math.ceil(wanted), USUAL_UNITS, math.floor(self._room_in(term)))
        self._free[self._add(term, units)] = self._free.get(term, 0) + units
        return units


def _with_upper(placed: list[tuple[Term, Card]], lacking: float) -> list[tuple[Term, Card]]:
    """The last electives make up the upper-division units, since by then such courses are open."""
    marked = []
    in_order = sorted(placed, key=lambda e: (not e[1].requirement, e[0], not e[1].parts))
    for term, card in reversed(in_order):
        if lacking > 0 and card.may_be_upper:
            card = replace(card, is_upper=True, is_spare=False)
            lacking -= card.units
        marked.append((term, card))
    return marked[::-1]
