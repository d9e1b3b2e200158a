"""Which course serves which requirement, as an integer program. Progress and plans both use it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from ..checks import Status
from ..counting import Levels, Program, Sum, summed
from ..tree import Assumption, Course, Leaf, Requirement
from .spelling import Spelled

_WORTH: dict[Status, float] = {"met": 5_000, "conditional": 1_000, "unknown": 200}
WORTH_OF_A_WAY = 30_000.0
"""That a requirement can still be finished. A unit that is left to take costs 1."""


def worth_of(status: Status, size: float, sizes: Sequence[float]) -> float:
    """That a requirement has a status. Of two that want one course, the smaller is worth more.

    It was met first, as the record grew, and so one more course does not take it back.
    """
    larger = sum(each > size for each in sizes)
    return _WORTH[status] * (1 + 0.1 * larger / len(sizes))


class Allotment(Program):
    """Within one program a course serves one requirement, unless that one is `shared`.

    A course that two requirements both ask for by name serves both, since nobody can take it twice.
    """

    def __init__(self, programs: Sequence[Sequence[Spelled]]) -> None:
        super().__init__()
        self.taken: dict[str, Sum] = defaultdict(self.variable)
        """Whether a course that the student does not have is taken."""
        self.serves: dict[Spelled, dict[str, Sum]] = {}
        for needs in programs:
            self._add(needs)

    def can_finish(self, spelled: Spelled) -> Sum:
        """With the courses that are held, and those that are taken."""
        return self._level(spelled, spelled.wanted, ("met", "conditional", "unknown", None))

    def is_at_least(self, spelled: Spelled, *statuses: Status) -> Sum:
        """With only the held courses that have those statuses."""
        return self._level(spelled, spelled.tree, statuses)

    def _level(
        self, spelled: Spelled, tree: Requirement, counted: Collection[Status | None]
    ) -> Sum:
        def of_leaf(leaf: Leaf) -> Sum:
            if isinstance(leaf, Course) and spelled.held.get(leaf) in counted:
                return self.serves[spelled].get(leaf.key, {})
            return self.one if isinstance(leaf, Assumption) and "unknown" in counted else {}

        is_reached = self.variable()
        self.at_most(is_reached, Levels(self, of_leaf).of(tree))
        return is_reached

    def _add(self, needs: Sequence[Spelled]) -> None:
        spending = [each for each in needs if each.need.kind != "shared"]
        required = set().union(*(each.required for each in spending))
        held_by: dict[str, list[Sum]] = defaultdict(list)
        taken_by: dict[str, list[Sum]] = defaultdict(list)
        for spelled in needs:
            self.serves[spelled] = serves = {}
            for course in spelled.courses:
                key, is_held = course.key, course in spelled.held
                is_free = spelled not in spending or key in spelled.required
                if key in serves or (key in required and not is_free):
                    continue
                serves[key] = self.variable()
                if not is_free:
                    (held_by if is_held else taken_by)[key].append(serves[key])
                elif not is_held:
                    self.at_most(serves[key], self.taken[key])
        for key, rivals in taken_by.items():
            self.at_most(summed(rivals), self.taken[key])
        for key, rivals in held_by.items():
            self.limit(summed([*rivals, *taken_by.get(key, ())]), 1)
