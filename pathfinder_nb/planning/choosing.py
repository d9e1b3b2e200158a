"""Chooses the courses for a degree's requirements, and then has the solver give them terms.

Choosing among hundreds of electives and scheduling them are each quick, and both at once are not.
So they are done together only if the first choice makes the plan longer than its units do.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.codes import subject_of
from ..core.terms import Term
from ..requirements.counting import Levels, Sum, value_of, weighted
from ..requirements.degree.allotting import Allotment
from ..requirements.degree.general_education import (
    BREADTH,
    COMPOSITION,
    Candidate,
    Placing,
    held_candidates,
    marks_of,
)
from ..requirements.degree.spelling import Spelled
from ..requirements.programs.needs import Need
from ..requirements.programs.pools import is_upper
from ..requirements.tree import (
    IMPOSSIBLE,
    NOTHING,
    Assumption,
    AtLeast,
    Course,
    Leaf,
    Requirement,
    all_of,
    changed,
    courses_in,
)
from ..student.attempts import LIKELY_UNITS, USUAL_UNITS
from ..student.campus import campus_rules
from .blockers import no_plan
from .concerns import cost_of_a_guess, with_concerns
from .electives import cards_for
from .problem import FORBIDDEN, MOST_TERMS, Option, Problem, length_of
from .setting import Setting
from .solver import Deadline, Solution, run_for, search, shortened

# A usual course costs 4. Its units of general education are cheaper to leave open, so a course is
# picked for counting twice, and never for general education alone.
_COST_OF_LEAVING_OUT = 10_000.0
_COST_OF_A_FORBIDDEN_ORDER = 100
_COST_OF_A_LATER_END = 40
_COST_OF_A_CONCERN = 2
_COST_OF_NEVER_HAVING_RUN = 8
_COST_OF_A_SHORT_COURSE = 4
_COST_OF_ANOTHER_SUBJECT = 1.5
_COST_OF_A_CLOSED_SEASON = 0.5
_COST_OF_FEW_STUDENTS, _MANY_GRADES = 2, 300
_COST_OF_A_CHANGE = 3
_COSTS_OF_GENERAL_EDUCATION = {BREADTH: 0.5, COMPOSITION: 0.8}
_COST_OF_A_LITERACY = 0.3
_NEAR_ENOUGH = 0.4
_SHARE_FOR_CHOOSING, _LEAST_SECONDS = 0.5, 0.5
_REGULAR_SEASONS = frozenset(["fall", "winter", "spring"])
_HASTE_OF_THE_REQUIRED = 0.5
_MOST_OBSTACLES = 2


class Solved(NamedTuple):
    problem: Problem
    solution: Solution
    whole: Problem
    """With every course, and the guesses that `problem` may do without."""
    obstacles: Mapping[Need, Sequence[str]]
    """For each requirement that no plan can finish, why."""


class _Choice(NamedTuple):
    wanted: list[Course]
    """For the requirements."""
    taken: set[str]
    """With their prerequisites."""
    any_way: Requirement
    """What the record leaves of the requirements, with all their alternatives."""
    left_out: list[Spelled]
    is_proven: bool


def solve_degree(setting: Setting, deadline: Deadline, before: Mapping[str, Term]) -> Solved:
    whole, problem = _problems(setting, before)
    if (pinned := whole.only_for(setting.pins)).fewest_terms is None:
        raise no_plan(setting, pinned, is_proven=True)
    choice = _choose(setting, problem, deadline)
    obstacles = _obstacles(setting, whole, choice.left_out)
    cards = _room_for_cards(setting, choice.taken, before)
    chosen, solution = _scheduled(setting, problem, choice, cards, deadline)
    if solution.schedule is None:
        named = replace(whole, goal=all_of([*choice.wanted, pinned.goal]))
        raise no_plan(setting, named, is_proven=solution.has_fewest_terms)
    courses = chosen.way_to(chosen.goal, solution.schedule).courses
    chosen = replace(chosen, goal=all_of(each for each in courses if each.key not in cards))
    schedule = {key: term for key, term in solution.schedule.items() if key not in cards}
    # Free electives make up the units, so a degree has no fewest to prove.
    is_shortest = solution.has_fewest_terms and choice.is_proven
    return Solved(chosen, Solution(schedule, is_shortest, has_fewest_units=True), whole, obstacles)


def _scheduled(
    setting: Setting,
    problem: Problem,
    choice: _Choice,
    cards: dict[str, Option],
    deadline: Deadline,
) -> tuple[Problem, Solution]:
    required = {key for needs in setting.spelled for each in needs for key in each.required}

    def problem_of(goal: Sequence[Requirement], keys: Collection[str]) -> Problem:
        """A course with no alternative is the worst to leave to the last."""
        options = {
            key: replace(each, haste=each.haste + _HASTE_OF_THE_REQUIRED * (key in required))
            for key, each in problem.options.items()
            if key in keys
        }
        parts = [*goal, *map(Course, [*setting.pins, *cards])]
        return replace(problem, goal=all_of(parts), options=options | cards)

    chosen = problem_of(choice.wanted, choice.taken)
    first = search(chosen, deadline)
    if first.schedule is not None and length_of(first.schedule) <= setting.span:
        return chosen, first
    free = problem_of([choice.any_way], problem.options)
    if first.schedule is None:
        return free, search(free, deadline)
    shorter, is_proven = shortened(free, first.schedule, deadline)
    if shorter is None or length_of(shorter) == length_of(first.schedule):
        return chosen, Solution(first.schedule, is_proven)
    chosen = problem_of(free.way_to(choice.any_way, shorter).courses, shorter)
    tidier = search(chosen, deadline).schedule or shorter
    return chosen, Solution(min(tidier, shorter, key=length_of), is_proven)


def _problems(setting: Setting, before: Mapping[str, Term]) -> tuple[Problem, Problem]:
    whole = with_concerns(setting.problem(before), setting)
    careful = whole.without_guesses(cost_of_a_guess) if setting.request.is_cautious else whole
    return whole, replace(careful, span=setting.span)


def _choose(setting: Setting, problem: Problem, deadline: Deadline) -> _Choice:
    allotment = Allotment(setting.spelled)
    ways = {each: allotment.can_finish(each) for needs in setting.spelled for each in needs}
    for key in sorted(allotment.taken.keys() - problem.earliest.keys()):
        allotment.limit(allotment.taken[key], 0)
    for key in setting.pins:
        allotment.at_most(allotment.one, allotment.taken[key])
    _require_prerequisites(allotment, problem)
    taken = {key: each for key, each in allotment.taken.items() if key in problem.earliest}
    costs = [(-_COST_OF_LEAVING_OUT, way) for way in ways.values()]
    costs += _costs_of_courses(setting, problem, taken)
    costs += _costs_of_concerns(allotment, problem, taken)
    costs += _cost_of_ending_late(allotment, problem, taken)
    costs += _costs_of_general_education(allotment, setting, taken)
    seconds = max(deadline.seconds_left * _SHARE_FOR_CHOOSING, _LEAST_SECONDS)
    values, is_proven = run_for(
        allotment.loaded(weighted(*costs)), seconds, mip_abs_gap=_NEAR_ENOUGH
    )
    if values is None:
        raise no_plan(setting, problem, is_proven=is_proven)

    def serving(spelled: Spelled) -> list[Course]:
        serves = allotment.serves[spelled]
        return [each for each in spelled.courses if value_of(serves.get(each.key, {}), values)]

    def what_is_left(needs: Sequence[Spelled]) -> Requirement:
        left = {e: _left_of(e, serving(e)) for e in needs if value_of(ways[e], values)}
        shared = [left.pop(each) for each in list(left) if each.need.kind == "shared"]
        return all_of([all_of(left.values(), spends=True), *shared])

    finished = [each for each, way in ways.items() if value_of(way, values)]
    return _Choice(
        [course for each in finished for course in serving(each) if course not in each.held],
        {key for key, each in taken.items() if value_of(each, values)},
        all_of(map(what_is_left, setting.spelled)),
        [each for each in ways if each not in finished],
        is_proven,
    )


def _require_prerequisites(allotment: Allotment, problem: Problem) -> None:
    keys = [key for key in allotment.taken if key in problem.earliest]

    def of_leaf(leaf: Leaf) -> Sum:
        if isinstance(leaf, Course) and leaf.key in problem.earliest:
            keys.extend([leaf.key] * (leaf.key not in allotment.taken))
            return allotment.taken[leaf.key]
        return allotment.one if isinstance(leaf, Assumption) else {}

    levels = Levels(allotment, of_leaf)
    for key in keys:
        allotment.at_most(allotment.taken[key], levels.of(problem.options[key].need_in()))


_Costs = Iterator[tuple[float, Sum]]


def _costs_of_courses(setting: Setting, problem: Problem, taken: Mapping[str, Sum]) -> _Costs:
    """Of equals: one in the program's own subject, that runs often and that many students take."""
    listed = (c.key for needs in setting.spelled for each in needs for c in each.courses)
    subjects = Counter(map(subject_of, filter(is_upper, listed)))
    required = (key for needs in setting.spelled for each in needs for key in each.required)
    own = Counter(map(subject_of, filter(is_upper, required))) or subjects
    main = max(own, key=own.__getitem__, default=None)
    for key, is_taken in taken.items():
        option, seasons = problem.options[key], setting.seasons.open_to(setting.entries[key])
        cost = (USUAL_UNITS + option.units) / 2
        cost += _COST_OF_A_CLOSED_SEASON * len(_REGULAR_SEASONS - seasons)
        cost += _COST_OF_FEW_STUDENTS / (1 + setting.seasons.graded.get(key, 0) / _MANY_GRADES)
        cost += _COST_OF_NEVER_HAVING_RUN * option.is_doubtful
        cost += _COST_OF_A_SHORT_COURSE * (option.units < min(LIKELY_UNITS))
        cost += _COST_OF_ANOTHER_SUBJECT * (subject_of(key) != main)
        cost += _COST_OF_A_CHANGE * (bool(problem.before) and key not in problem.before)
        yield cost, is_taken


def _costs_of_concerns(allotment: Allotment, problem: Problem, taken: Mapping[str, Sum]) -> _Costs:
    """With no terms yet, courses that clash in one order are best not both taken."""
    for concern in (each for each in problem.concerns if each.timing != "beside"):
        groups = [[taken[key] for key in sorted(each) if key in taken] for each in concern.groups]
        if not all(groups):
            continue
        arises, has_one = allotment.variable(whole=False), []
        for group in groups:
            has_one.append(allotment.variable(whole=False))
            for is_taken in group:
                allotment.at_most(is_taken, has_one[-1])
        allotment.limit(weighted(*((1, each) for each in has_one), (-1, arises)), len(groups) - 1)
        is_forbidden = concern.cost == FORBIDDEN
        yield (
            _COST_OF_A_FORBIDDEN_ORDER if is_forbidden else _COST_OF_A_CONCERN * concern.cost,
            arises,
        )


def _cost_of_ending_late(
    allotment: Allotment, problem: Problem, taken: Mapping[str, Sum]
) -> _Costs:
    terms_over = allotment.amount(MOST_TERMS)
    for key, is_taken in taken.items():
        if (over := problem.earliest[key] + 1 - problem.span) > 0:
            allotment.at_most(weighted((over, is_taken)), terms_over)
    yield _COST_OF_A_LATER_END, terms_over


def _costs_of_general_education(
    allotment: Allotment, setting: Setting, taken: Mapping[str, Sum]
) -> _Costs:
    audit, known = setting.audit_with(()), setting.entries
    if not any(row.left for row in audit.general_education):
        return
    courses = held_candidates(allotment, audit.credits, known)
    for key, is_taken in taken.items():
        courses.append(
            Candidate(key, setting.enrolment.units_of(key), marks_of(key, known), is_taken)
        )
    areas = campus_rules().general_education.breadth.areas
    for name, short in Placing(allotment, courses, is_rough=True).shortfalls().items():
        if name not in areas:
            yield _COSTS_OF_GENERAL_EDUCATION.get(name, _COST_OF_A_LITERACY), short


def _left_of(spelled: Spelled, serving: Sequence[Course]) -> Requirement:
    """Once the held courses among those `serving` it are counted."""

    def change(node: Requirement) -> Requirement:
        if not isinstance(node, AtLeast) or node is NOTHING:
            return node
        done = [each for each in node.parts if is_done(each)]
        count = node.count - sum(map(node.weight_of, done))
        parts = tuple(each for each in node.parts if each not in done and not is_lost(each))
        return NOTHING if count <= 0 else replace(node, count=count, parts=parts)

    def is_done(node: Requirement) -> bool:
        is_held = isinstance(node, Course) and node in spelled.held and node in serving
        return is_held or node is NOTHING or isinstance(node, Assumption)

    def is_lost(node: Requirement) -> bool:
        return node is IMPOSSIBLE or node in spelled.held

    return changed(AtLeast(1, (spelled.wanted,)), change)


def _obstacles(
    setting: Setting, problem: Problem, left_out: Sequence[Spelled]
) -> dict[Need, Sequence[str]]:
    """What the student's own bans or cap rule out is an error. The rest is for an advisor."""
    request, most = setting.request, campus_rules().load.most
    left = {each.need: _left_of(each, list(each.held)) for each in left_out}
    if left and (request.what_if.bans or request.max_units < most):
        freer = replace(request, what_if=replace(request.what_if, bans=()))
        roomy = replace(setting, request=replace(freer, max_units=max(most, request.max_units)))
        anyway = {
            each.need for each in _choose(roomy, _problems(roomy, {})[1], Deadline()).left_out
        }
        if own := [tree for need, tree in left.items() if need not in anyway]:
            raise no_plan(setting, replace(problem, goal=all_of(own), pins={}), is_proven=True)

    def why(tree: Requirement) -> Sequence[str]:
        alone = replace(problem, goal=tree, pins={})
        is_within_reach = all(each.key in problem.earliest for each in courses_in(tree))
        if is_within_reach or alone.fewest_terms is not None:
            return ()
        return no_plan(setting, alone, is_proven=True).blockers[:_MOST_OBSTACLES]

    return {need: why(tree) for need, tree in left.items()}


def _room_for_cards(
    setting: Setting, taken: set[str], before: Mapping[str, Term]
) -> dict[str, Option]:
    """Stand-ins for the open electives that a requirement needs, so that terms leave room."""
    cards = cards_for(setting.audit_with(taken), setting.request.max_units)
    room = dict(setting.settled_loads)
    for key, term in before.items():
        if term in room:
            room[term] -= setting.enrolment.units_of(key)
    settled = sum(math.floor(each / USUAL_UNITS) for each in room.values())
    terms = frozenset(range(len(room), MOST_TERMS))
    return {
        f"card {number}": Option(card.units, ((0, NOTHING),), terms, haste=0, is_open=True)
        for number, card in enumerate(cards[settled:])
    }
