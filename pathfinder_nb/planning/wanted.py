"""What a student wants of a course: the conditions that the finder takes."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from ..core.terms import Season

Order = Literal["gpa", "rating", "difficulty"]
"""The highest official GPA, the best rating or the lowest difficulty comes first."""


class Wanted(BaseModel, extra="forbid", frozen=True):
    text: str | None = None
    subject: tuple[str, ...] = ()
    """Any one of them."""
    ge: tuple[str, ...] = ()
    """All of these areas, by their codes; or `any`."""
    level: Literal["lower", "upper", "graduate"] | None = None
    units: float | None = None
    season: Season | None = None
    no_prerequisites: bool = False
    open_to_me: bool = False
    """The student's record meets its rules, and it would earn them credit."""
    counts_for: str | None = None
    """A major or a minor, as `progress` takes it. The course serves what is left of that."""
    without: tuple[str, ...] = ()
    """Courses or subjects to leave out."""
    min_gpa: float | None = None
    min_rating: float | None = None
    sort: Order | None = None
