"""One requirement beside what a record shows of it."""

from __future__ import annotations

from dataclasses import dataclass

from ...core.language import say
from ..checks import Shortfall, Status
from ..programs.needs import Need, Program

GPA = "GPA"


@dataclass(frozen=True)
class Judged:
    section: str
    words: str
    status: Status
    reasons: tuple[str, ...]
    name: str = ""
    """Of a GPA or a campus's requirement, the same in every language: "units", "AH"."""
    program: Program | None = None
    need: Need | None = None
    applied: tuple[str, ...] = ()
    remaining: tuple[str, ...] = ()
    """The courses of a shortest way to finish it."""
    done: float = 0
    in_progress: float = 0
    left: float = 0
    adds: float = 0
    """These four are units. It `adds` those left that no other row of its program asks for."""
    overlaps: bool = False
    """Another row of its section counts its units too."""
    doubts: tuple[str, ...] = ()
    """Those of the reasons that say what an advisor must settle."""
    is_confirmed: bool = True
    adjusted: str | None = None
    """What an advisor has allowed."""
    shortfalls: tuple[Shortfall, ...] = ()
    refused: tuple[str, ...] = ()
    """The courses on the record that it lists, and whose grade will not do, or is a doubtful P."""

    @property
    def notes(self) -> list[str]:
        need = self.need
        return [*need.notes, *([need.reading.in_words()] if need.reading else [])] if need else []

    @property
    def is_finished(self) -> bool:
        """Or will be, by the courses in progress."""
        return self.status in ("met", "conditional")


def units_in_words(count: float) -> str:
    return say("1 unit" if count == 1 else f"{count:g} units", f"{count:g} 学分")


def how_far(done: float, in_progress: float, asked: float) -> str:
    words = say(f"You have {done:g} of {asked:g} units", f"需要 {asked:g} 学分，已有 {done:g} 学分")
    if done >= asked:
        words = say(f"You have {done:g} units", f"已有 {done:g} 学分")
    if in_progress:
        words += say(f", and {in_progress:g} in progress", f"，另有 {in_progress:g} 学分在修")
    return words + say(".", "。")


def status_by_units(done: float, in_progress: float, in_doubt: float, asked: float) -> Status:
    if done >= asked:
        return "met"
    if done + in_progress >= asked:
        return "conditional"
    return "unknown" if done + in_progress + in_doubt >= asked else "unmet"
