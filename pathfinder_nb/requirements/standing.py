"""Class standing, as prerequisites and enrolment restrictions word it."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..student.campus import campus_rules

_LEVEL = (
    r"(?:freshm[ae]n|first[ -]year|first-|second[ -]year|sophomores?|juniors?|seniors?"
    r"|(?:upper|lower)[ -]division|graduate)"
)
_LEVELS = re.compile(
    rf"\b{_LEVEL}(?:(?:,| or| and| &|/|, or|, and) ?{_LEVEL})*"
    r"(?P<noun>(?: (?:class|level|standing|status|students?|undergraduates?))*)(?![\w-])"
    r"(?: (?:or|and) (?:above|higher))?",
    re.IGNORECASE,
)
_UNITS = re.compile(
    r"(?i)(?:completion of|(?:who |must )?have completed|must have|with)"
    r"(?: a minimum(?: of)?| at least)? (?P<units>\d{2,3})(?: or more)? (?:quarter )?units"
    r"(?: completed?| toward graduation)?(?! (?:of|in|from)\b)"
)
_OR = re.compile(r"(?i)\bor\b(?! (?:higher|better|minors?)\b)")
_ANOTHER_WAY = re.compile(
    r"(?i)\b(?:or|and) (?:to|other|transfer)\b|\b(?:if|unless|not)\b"
    r"|\bor (?:enroll|graduate|completion|concurrent|those|students)"
)


class Standings(NamedTuple):
    least: float
    under: float | None
    """The units at which a student is past it, if it is for the early years."""
    rest: str
    """The other words."""

    @property
    def has_another_way(self) -> bool:
        """Whether those may let a student in without it. "In biology or chemistry" does not."""
        is_of_a_field = re.search(r"(?i)\bin (?:an? |any |the )?\w", self.rest.partition(" or ")[0])
        return bool(_ANOTHER_WAY.search(self.rest) or (_OR.search(self.rest) and not is_of_a_field))


def standings_in(words: str) -> Standings | None:
    """None unless the words name a standing, or the units that make one."""
    if counted := _UNITS.search(words):
        return Standings(float(counted["units"]), None, _without(counted))
    found = next(filter(_is_of_students, _LEVELS.finditer(words)), None)
    if found is None:
        return None
    rules = campus_rules().standing
    spans = {
        "fresh": (rules.freshman, rules.sophomore),
        "first": (rules.freshman, rules.sophomore),
        "second": (rules.sophomore, rules.junior),
        "sophomore": (rules.sophomore, rules.junior),
        "lower": (rules.freshman, rules.junior),
        "junior": (rules.junior, None),
        "upper": (rules.junior, None),
        "senior": (rules.senior, None),
    }
    named = [span for name, span in spans.items() if name in found[0].lower()]
    if not named:
        return None
    least, limits = min(least for least, _ in named), [under for _, under in named]
    # "Sophomore standing" is where a course opens. Only the first years close one.
    is_capped = least == rules.freshman and None not in limits
    return Standings(least, max(filter(None, limits)) if is_capped else None, _without(found))


def _is_of_students(found: re.Match[str]) -> bool:
    """As against "an upper division course" and "a senior thesis"."""
    after = found.string[found.end() :]
    is_before_a_major = re.match(
        r" (?!Honors|Thesis)[A-Z].*\b(?:[Mm]ajors?|students)\b| majors?\b| only", after
    )
    return bool(found["noun"] or found[0].endswith("s") or is_before_a_major or not after)


def _without(found: re.Match[str]) -> str:
    return " ".join(f"{found.string[: found.start()]} {found.string[found.end() :]}".split())
