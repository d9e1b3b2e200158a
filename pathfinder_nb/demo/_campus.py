"""Builds the invented campus from `campus.toml`, the same each time."""

import itertools
import random
import statistics
import tomllib
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from importlib.resources import files
from typing import Any

from ._keys import code_of, number_of, subject_of
from ._records import Campus, CatalogCourse, Link, Major, Professor, Review

_FIRST_PROFESSOR_ID = 9_000_001
_FIRST_REVIEW_NUMBER = 90_000_001
_LAST_YEAR_OF_HALF_STEPS = 2018
_GRADES = ["A+", "A", "A", "A-", "B+", "B", "B-", "C+", "C", "Not sure yet", "Rather not say", ""]


def invented_campus() -> Campus:
    plan = tomllib.loads(files(__package__).joinpath("campus.toml").read_text("utf-8"))
    writer = _ReviewWriter(plan)
    professors, reviews = [], []
    for professor_id, person in enumerate(plan["professors"], _FIRST_PROFESSOR_ID):
        written = list(writer.reviews(professor_id, person))
        professors.append(_profile(professor_id, person, written))
        reviews += written
    return Campus(
        as_of=plan["as_of"],
        catalog=[
            CatalogCourse(key, title, units, description, needs or None, education or None)
            for key, (title, units, needs, education, description) in plan["catalog"].items()
        ],
        professors=professors,
        reviews=reviews,
        majors=[Major(**major) for major in plan["majors"]],
        chinese_titles=plan["chinese_titles"],
    )


def _profile(professor_id: int, person: dict[str, Any], reviews: Sequence[Review]) -> Professor:
    answers = [review.would_take_again for review in reviews if review.would_take_again is not None]
    first_name, last_name = person["name"]
    return Professor(
        professor_id,
        first_name,
        last_name,
        person["department"],
        rating=round(statistics.fmean(review.rating or 0 for review in reviews), 1),
        difficulty=round(statistics.fmean(review.difficulty or 0 for review in reviews), 1),
        take_again_percent=round(100 * statistics.fmean(answers), 4) if len(answers) > 1 else -1.0,
        # Profiles also count reviews that the service did not keep.
        total_ratings=len(reviews) + len(reviews) // 12,
    )


class _ReviewWriter:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._plan = plan
        self._numbers = itertools.count(_FIRST_REVIEW_NUMBER)
        # Only `random()` is used: Python keeps its sequence the same across versions.
        self._chance = random.Random(21).random

    def reviews(self, professor_id: int, person: dict[str, Any]) -> Iterator[Review]:
        for course, count, first_year, last_year, then, now in person["classes"]:
            start = datetime(first_year, 1, 1, tzinfo=UTC)
            end = datetime.combine(
                min(date(last_year, 12, 31), self._plan["as_of"]), start.timetz()
            )
            for position in range(count):
                progress = (position + self._chance()) / count
                posted = start + timedelta(seconds=int((end - start).total_seconds() * progress))
                typical = then + (now - then) * progress
                label, links = _labelled(course, position)
                yield self._review(
                    professor_id, posted, label, links, typical, person["difficulty"]
                )

    def _review(
        self,
        professor_id: int,
        posted: datetime,
        label: str,
        links: list[Link] | None,
        typical_rating: float,
        typical_difficulty: float,
    ) -> Review:
        old = posted.year <= _LAST_YEAR_OF_HALF_STEPS
        rating = self._score(typical_rating, step=0.5 if old else 1)
        mood = "good" if rating >= 4 else "poor" if rating <= 2 else "mixed"
        sentences = [self._pick(self._plan["comments"][kind]) for kind in (mood, "details")]
        return Review(
            next(self._numbers),
            professor_id,
            f"{posted:%Y-%m-%d %H:%M:%S} +0000 UTC",
            label,
            rating,
            self._score(typical_difficulty, step=1),
            " ".join(sentences).strip(),
            self._pick(_GRADES),
            tags=[self._pick(self._plan["tags"][mood])],
            clarity=int(rating),
            helpfulness=int(rating + 0.5),
            would_take_again=None if old else rating >= 3,
            is_online=posted.year == 2020,
            is_for_credit=True,
            attendance=self._pick(["mandatory", "non mandatory", ""]),
            textbook_used=self._pick([True, False, None]),
            thumbs_up=self._pick([0, 0, 0, 1, 2]),
            links=links,
        )

    def _score(self, typical: float, *, step: float) -> float:
        spread = 2 * (self._chance() - self._chance())
        return float(min(5, max(1, round((typical + spread) / step) * step)))

    def _pick(self, options: Sequence[Any]) -> Any:
        return options[int(self._chance() * len(options))]


def _labelled(course: str, position: int) -> tuple[str, list[Link] | None]:
    """Students spell a course many ways, and the service links some of them badly."""
    subject, number = subject_of(course), number_of(course) or ""
    match position % 40:
        case 5 | 15 | 25:
            return number, None
        case 22:
            return f"{subject} LECTURE", [Link(course, "weak_alias", 0.55)]
        case 28:
            return course, [Link(course, "canonical", 1.0), Link(course, "auto_linked", 0.97)]
        case 33:
            return "TUESDAYS", None
        case 37:
            return f"{course[:3]}{number}", None  # a clipped subject makes a key of its own
        case place:
            return (code_of(course) if place % 3 == 1 else course), None
