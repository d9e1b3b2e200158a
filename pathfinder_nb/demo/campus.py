"""The invented campus, built from `campus.toml` the same way each time."""

import base64
import itertools
import math
import random
import re
import sqlite3
import statistics
import threading
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from importlib.resources import files
from typing import Any

# Course keys as the service makes them.
#
# The client has its own reading of course codes. Sharing one would let a mistake
# in it pass every test.

FULL_CODE = re.compile(r"([A-Z]{2,4})([0-9]{1,3})([A-Z]{0,3})")
NUMBER_ONLY = re.compile(r"([0-9]{1,3})([A-Z]{0,3})")


def key_of(label: str) -> str:
    text = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKC", label).upper())
    if match := FULL_CODE.fullmatch(text):
        return f"{match[1]}{int(match[2])}{match[3]}"
    if match := NUMBER_ONLY.fullmatch(text):
        return f"{int(match[1])}{match[2]}"
    return text


def code_of(key: str) -> str:
    match = FULL_CODE.fullmatch(key)
    return f"{match[1]} {int(match[2]):03}{match[3]}" if match else key


def subject_of(key: str) -> str | None:
    match = FULL_CODE.fullmatch(key)
    return match[1] if match else None


def number_of(key: str) -> str | None:
    """The number with its suffix: `21A` for both `MAT21A` and `21A`."""
    if match := FULL_CODE.fullmatch(key):
        return match[2] + match[3]
    return key if NUMBER_ONLY.fullmatch(key) else None


def ascii_lower(text: str) -> str:
    """Lower-case as SQLite does, which leaves accented capitals alone."""
    return text.encode().lower().decode()


# What a campus is made of: the invented one, or one that a test builds.


@dataclass(frozen=True, slots=True)
class CatalogCourse:
    key: str
    title: str
    units: str = ""
    description: str = ""
    prerequisites: str | None = None
    general_education: str | None = None


@dataclass(frozen=True, slots=True)
class Professor:
    """A profile. Its figures cover all of the person's courses and are served as given."""

    id: int
    first_name: str
    last_name: str
    department: str | None = None
    rating: float | None = None
    difficulty: float | None = None
    take_again_percent: float | None = -1.0
    total_ratings: int | None = None

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(frozen=True, slots=True)
class Link:
    course_key: str
    relationship: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Review:
    number: int
    professor_id: int
    posted: str  # in the service's spelling: 2026-03-14 18:22:05 +0000 UTC
    label: str | None  # the course, as the student typed it
    rating: float | None
    difficulty: float | None = None
    comment: str | None = ""
    grade: str | None = None
    tags: Sequence[str] = ()
    clarity: float | None = None
    helpfulness: float | None = None
    would_take_again: bool | None = None
    is_online: bool | None = None
    is_for_credit: bool | None = None
    attendance: str | None = None
    textbook_used: bool | None = None
    thumbs_up: int | None = 0
    thumbs_down: int | None = 0
    links: Sequence[Link] | None = None  # None: work them out from the label


@dataclass(frozen=True, slots=True)
class Major:
    code: str
    degree: str
    title: str
    college: str
    requirements: str | None = None  # None: the form showed no text
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Campus:
    as_of: date
    catalog: Sequence[CatalogCourse] = ()
    professors: Sequence[Professor] = ()
    reviews: Sequence[Review] = ()
    majors: Sequence[Major] = ()
    chinese_titles: Mapping[str, str] = field(default_factory=dict)
    pairs_without_stats: frozenset[tuple[str, int]] = frozenset()


# Building it.

_FIRST_PROFESSOR_ID = 9_000_001
_FIRST_REVIEW_NUMBER = 90_000_001
_LAST_YEAR_OF_HALF_STEPS = 2018
_GRADES = ["A+", "A", "A", "A-", "B+", "B", "B-", "C+", "C", "Not sure yet", "Rather not say", ""]


def plan_in(name: str) -> dict[str, Any]:
    """What one of the demo's data files holds."""
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def invented_campus() -> Campus:
    plan = plan_in("campus.toml")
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


# A campus arranged for the questions that the endpoints ask of it.

_INFERRED_CONFIDENCE = 0.96


@dataclass(frozen=True, slots=True)
class StoredReview:
    record: Review
    id: str
    links: Sequence[Link]

    @property
    def day(self) -> str:
        return self.record.posted[:10]

    @property
    def position(self) -> tuple[str, str]:
        return self.record.posted, self.id

    def confidence_in(self, course_key: str) -> float:
        """The best link to the course, or -1 if there is none."""
        return max(
            (link.confidence for link in self.links if link.course_key == course_key), default=-1
        )


class Index:
    def __init__(self, campus: Campus) -> None:
        self.campus = campus
        self.catalog = {course.key: course for course in campus.catalog}
        self.professors = {professor.id: professor for professor in campus.professors}
        self.reviews = sorted(self._stored(), key=lambda review: review.position, reverse=True)
        self.reviews_of: dict[int, list[StoredReview]] = {id_: [] for id_ in self.professors}
        self.linked: dict[str, dict[int, list[StoredReview]]] = {}
        for review in self.reviews:
            self._add(review)
        self._lock = threading.Lock()

    def _stored(self) -> Iterator[StoredReview]:
        taught: dict[int, set[str]] = defaultdict(set)
        for review in self.campus.reviews:
            if FULL_CODE.fullmatch(key := key_of(review.label or "")):
                taught[review.professor_id].add(key)
        for review in self.campus.reviews:
            links = review.links
            if links is None:
                links = self._links_from_label(review, taught[review.professor_id])
            yield StoredReview(
                review,
                base64.b64encode(f"Rating-{review.number}".encode()).decode(),
                sorted(links, key=lambda link: -link.confidence),
            )

    def _links_from_label(self, review: Review, taught: set[str]) -> list[Link]:
        key = key_of(review.label or "")
        if FULL_CODE.fullmatch(key):
            return [Link(key, "canonical" if key in self.catalog else "deterministic", 1.0)]
        if NUMBER_ONLY.fullmatch(key):
            matches = [course for course in taught if number_of(course) == key]
            if len(matches) == 1:
                return [Link(matches[0], "search_expansion", _INFERRED_CONFIDENCE)]
        return []

    def _add(self, review: StoredReview) -> None:
        professor_id = review.record.professor_id
        self.reviews_of[professor_id].append(review)
        # Every label counts as a course, junk included, whether or not anything links to it.
        if label := key_of(review.record.label or ""):
            self.linked.setdefault(label, {})
        for key in {link.course_key for link in review.links}:
            self.linked.setdefault(key, {}).setdefault(professor_id, []).append(review)

    def matching(self, terms: Sequence[str], *, every: bool) -> list[StoredReview]:
        """Reviews whose comment holds any or every phrase, newest first."""
        phrases = ['"' + term.replace('"', '""') + '"' for term in terms]
        with self._lock:
            rows = self._comments.execute(
                "SELECT rowid FROM comments WHERE comments MATCH ? ORDER BY rowid",
                [(" AND " if every else " OR ").join(phrases)],
            )
            return [self.reviews[row] for (row,) in rows]

    @cached_property
    def _comments(self) -> sqlite3.Connection:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.execute(
            "CREATE VIRTUAL TABLE comments"
            " USING fts5(comment, tokenize='unicode61 remove_diacritics 2')"
        )
        database.executemany(
            "INSERT INTO comments(rowid, comment) VALUES (?, ?)",
            ((row, review.record.comment or "") for row, review in enumerate(self.reviews)),
        )
        return database


# The statistics that the service keeps for a professor in one course.

_WINDOW_DAYS = 730
_TREND_MIN_RATINGS = 5
_TREND_STEP = 0.3
_Z = 1.96
_LETTERS = [letter + sign for letter in "ABCD" for sign in ("+", "", "-")] + ["F"]
_UNREPORTED = {"", "NOT SURE YET", "RATHER NOT SAY", "NOT_SURE_YET", "RATHER_NOT_SAY"}


def course_stats(
    course_key: str, professor_id: int, reviews: Sequence[StoredReview], as_of: date
) -> dict[str, Any]:
    counted, recent, previous = [], [], []
    years: dict[int, list[Review]] = defaultdict(list)
    for review in reviews:
        day = _day(review)
        if day and day > as_of:
            continue
        counted.append(review)
        if day:
            years[day.year].append(review.record)
            if (as_of - day).days <= _WINDOW_DAYS:
                recent.append(review.record)
            elif (as_of - day).days <= 2 * _WINDOW_DAYS:
                previous.append(review.record)
    confident = sum(review.confidence_in(course_key) >= 0.8 for review in counted)
    windows = {"recent_24m": _summary(recent), "previous_24m": _summary(previous)}
    return {
        "course_key": course_key,
        "professor_id": professor_id,
        "description": "Reviews of this professor that are linked to this course.",
        "as_of": as_of.isoformat(),
        "method_version": "2026-09-22-v1",
        "link_scope": "Links of every kind count, each review once.",
        "overall": _summary([review.record for review in counted]),
        **windows,
        "calendar_years": {str(year): _summary(years[year]) for year in sorted(years)},
        "link_confidence": {"at_least_0_8": confident, "below_0_8": len(counted) - confident},
        "trend": _trend(*windows.values()),
        "cautions": [
            "Reviewers chose to write, so they are no fair sample of a class.",
            "Some reviews were matched to this course by inference.",
            "There is no take-again figure for a single course.",
        ],
    }


def grade_distribution(reviews: Sequence[StoredReview]) -> dict[str, Any]:
    counts = Counter((review.record.grade or "").strip().upper() for review in reviews)
    unreported = sum(counts[text] for text in _UNREPORTED)
    return {
        "grades": [{"grade": letter, "count": counts[letter]} for letter in _LETTERS],
        "other_count": len(reviews) - unreported - sum(counts[letter] for letter in _LETTERS),
        "unreported_count": unreported,
        "reported_count": len(reviews) - unreported,
        "sample_size": len(reviews),
        "source": "Grades that reviewers gave for themselves, not official ones.",
    }


def _day(review: StoredReview) -> date | None:
    try:
        return date.fromisoformat(review.day)
    except ValueError:
        return None


def _summary(reviews: Sequence[Review]) -> dict[str, Any]:
    ratings = [review.rating for review in reviews if review.rating is not None]
    difficulties = [review.difficulty for review in reviews if review.difficulty is not None]
    stars = Counter(round(rating) for rating in ratings)
    n = len(ratings)
    positive = sum(rating >= 4 for rating in ratings)
    return {
        "reviews": len(reviews),
        "rating_n": n,
        "rating_mean": _rounded(statistics.fmean, ratings),
        "rating_median": _rounded(statistics.median, ratings),
        "rating_sd": _rounded(statistics.stdev, ratings) if n > 1 else None,
        "rating_distribution": {str(star): stars[star] for star in range(1, 6)},
        "difficulty_n": len(difficulties),
        "difficulty_mean": _rounded(statistics.fmean, difficulties),
        "difficulty_median": _rounded(statistics.median, difficulties),
        "positive_share": round(positive / n, 4) if n else None,
        "negative_share": round(sum(rating <= 2 for rating in ratings) / n, 4) if n else None,
        "positive_share_wilson95": _wilson(positive / n, n) if n else None,
    }


def _rounded(statistic: Callable[[list[float]], float], values: list[float]) -> float | None:
    return round(float(statistic(values)), 3) if values else None


def _wilson(share: float, n: int) -> list[float]:
    centre = share + _Z**2 / (2 * n)
    margin = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2))
    scale = 1 + _Z**2 / n
    return [
        round(max(0, (centre - margin) / scale), 4),
        round(min(1, (centre + margin) / scale), 4),
    ]


def _trend(recent: dict[str, Any], previous: dict[str, Any]) -> dict[str, Any]:
    status, delta = "insufficient_data", None
    if min(recent["rating_n"], previous["rating_n"]) >= _TREND_MIN_RATINGS:
        delta = round(recent["rating_mean"] - previous["rating_mean"], 3)
        status = "up" if delta >= _TREND_STEP else "down" if delta <= -_TREND_STEP else "stable"
    return {
        "status": status,
        "rating_mean_delta": delta,
        "description": "The last two years against the two before. It is not a significance test.",
    }
