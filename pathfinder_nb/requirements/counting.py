"""Counting over a tree: whether some courses meet it, by which way, and where each is spent.

Most trees are walked. Only where two parts want one course is it an integer program for HiGHS,
which the planner's own program extends.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .tree import (
    Assumption,
    AtLeast,
    Clause,
    Course,
    Leaf,
    Recommended,
    Requirement,
    Unclear,
    changed,
    children_of,
    courses_in,
    leaves,
    with_children,
    with_parts,
)

Has = Callable[[Course], bool]
Price = Callable[[Leaf], float | None]
"""How far a leaf is from being met: 0 if it is, 1 for a course to take, None if it cannot be."""

Sum = dict[int, float]
"""The coefficient of each variable."""

_COST_OF_AN_OPEN_PART = 0.1
_TIE_BREAK = 0.001
# A bound on the work that, unlike a time limit, gives the same answer on any machine.
_MOST_SEARCH_NODES = 2_000


class Way(NamedTuple):
    """One way to meet what remains of a tree."""

    courses: tuple[Course, ...] = ()
    assumptions: tuple[Assumption, ...] = ()


def holds(remaining: Requirement, has: Has, *, guessing: bool = True) -> bool:
    """Whether the courses that one `has` meet what remains of a tree."""
    known: dict[Requirement, bool] = {}

    def visit(node: Requirement) -> bool:
        if isinstance(node, Course):
            return not node.is_spent and has(node)
        if not isinstance(node, AtLeast):
            return isinstance(node, Assumption) and (guessing or not node.is_guess)
        if node not in known:
            known[node] = is_met(node) and (not node.spends or is_met(_assigned_to(node, has)))
        return known[node]

    def is_met(node: AtLeast) -> bool:
        if node.is_all:
            return all(map(visit, node.parts))
        return node.is_reached_by(filter(visit, node.parts))

    return visit(remaining)


def best_way(remaining: Requirement, has: Has, cost: Callable[[Way], float]) -> Way | None:
    """Of the alternatives that hold, the cheapest, and of equals the first named."""

    @functools.cache
    def visit(node: Requirement) -> Way | None:
        if isinstance(node, Course):
            return Way(courses=(node,)) if not node.is_spent and has(node) else None
        if not isinstance(node, AtLeast):
            return Way(assumptions=(node,)) if isinstance(node, Assumption) else None
        parts = _assigned_to(node, has).parts if node.spends else node.parts
        ways = [(node.weight_of(part), way) for part in parts if (way := visit(part)) is not None]
        if not node.is_all:
            ways.sort(key=lambda each: cost(each[1]) / (each[0] or _TIE_BREAK))
        chosen, reached = [], 0.0
        for weight, way in ways:
            if reached < node.count:
                chosen.append(way)
                reached += weight
        return _joined(chosen) if reached >= node.count else None

    return visit(remaining)


def surest(remaining: Requirement, is_sure: Has) -> Requirement:
    """Wherever there is a choice, only the alternatives that rest on no guess, if they will do."""

    @functools.cache
    def visit(node: Requirement) -> tuple[Requirement, bool]:
        if isinstance(node, Course):
            return node, is_sure(node)
        if not isinstance(node, AtLeast):
            return node, isinstance(node, Assumption) and not node.is_guess
        parts = [visit(part) for part in node.parts]
        sure = [part for part, is_safe in parts if is_safe]
        if node.is_reached_by(sure):
            return with_parts(node, sure), True
        return with_parts(node, (part for part, _ in parts)), False

    return visit(remaining)[0]


def _joined(ways: Sequence[Way]) -> Way:
    return Way(
        tuple(dict.fromkeys(course for way in ways for course in way.courses)),
        tuple(dict.fromkeys(each for way in ways for each in way.assumptions)),
    )


def _assigned_to(node: AtLeast, has: Has) -> AtLeast:
    def price(leaf: Leaf) -> float | None:
        if isinstance(leaf, Course):
            return 0 if has(leaf) else None
        return _COST_OF_AN_OPEN_PART if isinstance(leaf, Assumption) else None

    return assigned(node, price)


def assigned(node: AtLeast, price: Price) -> AtLeast:
    """A copy in which a course that several parts want is marked as spent in all but one.

    The courses go where they leave least to do, and then where they finish most parts.
    """
    if not _contests(node):
        return node
    program, bought = Program(), {}

    def buy(leaf: Leaf) -> Sum:
        if price(leaf) is not None and leaf not in bought:
            bought[leaf] = program.variable()
        return bought.get(leaf, {})

    levels = Levels(program, buy)
    program.at_most(program.one, levels.of(node))
    costs = [
        ((price(leaf) or 0) + _TIE_BREAK * math.sqrt(place / len(bought)), variable)
        for place, (leaf, variable) in enumerate(bought.items())
    ]
    for place, part in enumerate(node.parts):
        is_open = program.variable()
        costs.append((_COST_OF_AN_OPEN_PART * (1 - place / len(node.parts) / 10), is_open))
        for leaf, _ in leaves(part):
            if price(leaf):
                program.at_most(bought.get(leaf, {}), is_open)
    marked = _marked(node, levels.losers(program.cheapest(weighted(*costs))))
    assert isinstance(marked, AtLeast)
    return marked


def _marked(tree: Requirement, lost: dict[tuple[Requirement, int], set[str]]) -> Requirement:
    """`lost` has the courses that each part of a node must do without."""

    def spend(part: Requirement, keys: set[str]) -> Requirement:
        def mark(node: Requirement) -> Requirement:
            if isinstance(node, Course) and node.key in keys:
                return replace(node, is_spent=True)
            return node

        return changed(part, mark) if keys else part

    @functools.cache
    def visit(node: Requirement) -> Requirement:
        children = enumerate(map(visit, children_of(node)))
        return with_children(
            node, tuple(spend(c, lost.get((node, at), set())) for at, c in children)
        )

    return visit(tree)


@functools.lru_cache(maxsize=1_000)
def _contests(node: AtLeast) -> dict[str, list[list[int]]]:
    """For each course that several parts want, the rivals: each a list of parts, by their places.

    Parts that all require a course outright are one rival, since nobody can take it twice.
    """
    if not node.spends or node.is_any:
        return {}
    rivals: dict[str, list[list[int]]] = defaultdict(lambda: [[]])
    for place, part in enumerate(node.parts):
        if isinstance(part, Clause) and not part.spends:
            continue
        required = {
            leaf.key
            for leaf, role in leaves(part)
            if isinstance(leaf, Course) and role == "required" and node.is_all
        }
        for key in dict.fromkeys(each.key for each in courses_in(part) if not each.is_spent):
            if key in required:
                rivals[key][0].append(place)
            else:
                rivals[key].append([place])
    contests = {key: list(filter(None, each)) for key, each in rivals.items()}
    return {key: each for key, each in contests.items() if len(each) > 1}


def weighted(*parts: tuple[float, Sum]) -> Sum:
    total: Sum = {}
    for weight, part in parts:
        for at, each in part.items():
            total[at] = total.get(at, 0) + weight * each
    return {at: weight for at, weight in total.items() if weight}


def summed(parts: Iterable[Sum]) -> Sum:
    return weighted(*((1, each) for each in parts))


def value_of(total: Sum, values: Sequence[float]) -> float:
    """Less the solver's rounding errors."""
    return round(sum(weight * values[at] for at, weight in total.items()), 2)


class Program:
    """An integer program whose variables each run from 0 to 1."""

    def __init__(self) -> None:
        self._is_whole: list[bool] = []
        self._rows: list[tuple[Sum, float]] = []
        self.one = self.variable()
        self.limit(weighted((-1, self.one)), -1)

    @property
    def size(self) -> int:
        return len(self._is_whole)

    def variable(self, *, whole: bool = True) -> Sum:
        self._is_whole.append(whole)
        return {self.size - 1: 1.0}

    def amount(self, most: float) -> Sum:
        """Any from 0 to `most`."""
        return weighted((most, self.variable(whole=False)))

    def limit(self, total: Sum, most: float) -> None:
        self._rows.append((total, most))

    def at_most(self, smaller: Sum, larger: Sum) -> None:
        if smaller:
            self.limit(weighted((1, smaller), (-1, larger)), 0)

    def loaded(self, cost: Sum) -> Any:
        """HiGHS, ready to find the least cost."""
        import highspy  # late, since checking a prerequisite hardly ever needs it

        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = self.size, len(self._rows)
        model.col_cost_ = np.array([cost.get(at, 0.0) for at in range(self.size)])
        model.col_lower_, model.col_upper_ = [0.0] * self.size, [1.0] * self.size
        kinds = highspy.HighsVarType
        model.integrality_ = [kinds.kInteger if w else kinds.kContinuous for w in self._is_whole]
        model.row_lower_ = [-math.inf] * len(self._rows)
        model.row_upper_ = [most for _, most in self._rows]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = [0, *itertools.accumulate(len(row) for row, _ in self._rows)]
        matrix.index_ = [at for row, _ in self._rows for at in row]
        matrix.value_ = [weight for row, _ in self._rows for weight in row.values()]
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.silent()
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.setOptionValue("threads", 1)
        # These pay off only on programs far larger than ours.
        highs.setOptionValue("mip_heuristic_run_feasibility_jump", False)
        highs.setOptionValue("mip_detect_symmetry", False)
        highs.passModel(model)
        return highs

    def cheapest(self, cost: Sum, within: float = 1e-6) -> Sequence[float]:
        """Each variable's value, at a cost that is `within` so much of the least."""
        highs = self.loaded(cost)
        highs.setOptionValue("mip_max_nodes", _MOST_SEARCH_NODES)
        highs.setOptionValue("mip_abs_gap", within)
        highs.setOptionValue("mip_allow_restart", False)
        highs.run()
        solution = highs.getSolution()
        return solution.col_value if solution.value_valid else [0.0] * self.size


_Rights = frozenset[tuple[str, int]]
"""Contested courses, each with the variable that says whether this branch has won it."""


class Levels:
    """Writes trees into a program. A node's level is a sum that is above 0 only if it is met."""

    def __init__(self, program: Program, level_of_leaf: Callable[[Leaf], Sum]) -> None:
        self._program, self._level_of_leaf = program, level_of_leaf
        self._levels: dict[tuple[Requirement, _Rights], Sum] = {}
        self._wins: dict[AtLeast, dict[str, list[int]]] = {}

    def of(self, node: Requirement, rights: _Rights = frozenset()) -> Sum:
        if (node, rights) not in self._levels:
            self._levels[node, rights] = self._level(node, rights)
        return self._levels[node, rights]

    def losers(self, values: Sequence[float]) -> dict[tuple[Requirement, int], set[str]]:
        """From a solution, the courses that each part of a node has lost to another."""
        lost: dict[tuple[Requirement, int], set[str]] = defaultdict(set)
        for node, wins in self._wins.items():
            for key, rivals in _contests(node).items():
                scores = [values[variable] for variable in wins[key]]
                winner = rivals[scores.index(max(scores))]
                for place in (at for rival in rivals if rival is not winner for at in rival):
                    lost[node, place].add(key)
        return lost

    def _level(self, node: Requirement, rights: _Rights) -> Sum:
        match node:
            case Course(is_spent=True):
                return {}
            case Course():
                won = [{variable: 1.0} for key, variable in rights if key == node.key]
                return self._of_all([self._level_of_leaf(node), *won])
            case AtLeast():
                return self._of_count(node, rights)
            case Clause():
                return self.of(node.part, rights)
            case Unclear():
                return self._of_all([self.of(reading, rights) for reading in node.readings])
            case Recommended():
                return self._program.one
        return self._level_of_leaf(node)

    def _of_all(self, parts: list[Sum]) -> Sum:
        if len(parts) == 1:
            return parts[0]
        level = self._program.variable(whole=False)
        for part in parts:
            self._program.at_most(level, part)
        return level

    def _of_count(self, node: AtLeast, rights: _Rights) -> Sum:
        own = defaultdict(set)
        for place, right in self._rights_in(node):
            own[place].add(right)
        parts = [self.of(part, rights.union(own[at])) for at, part in enumerate(node.parts)]
        if node.is_all:
            return self._of_all(parts)
        # Two halves of a larger count must not add up to one alternative of its parent.
        level = self._program.variable(whole=not node.is_any)
        reached = weighted(*zip(map(node.weight_of, node.parts), parts, strict=True))
        self._program.at_most(weighted((node.count, level)), reached)
        return level

    def _rights_in(self, node: AtLeast) -> Iterator[tuple[int, tuple[str, int]]]:
        contests = _contests(node) if node.spends else {}
        if contests and node not in self._wins:
            self._wins[node] = {key: self._one_of(len(each)) for key, each in contests.items()}
        for key, rivals in contests.items():
            for rival, variable in zip(rivals, self._wins[node][key], strict=True):
                yield from ((place, (key, variable)) for place in rival)

    def _one_of(self, count: int) -> list[int]:
        """Variables of which at most one can be 1."""
        variables = [at for _ in range(count) for at in self._program.variable()]
        self._program.limit(dict.fromkeys(variables, 1.0), 1)
        return variables
