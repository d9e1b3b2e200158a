"""The statistics that the service keeps for a professor in one course."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from ._index import StoredReview
from ._records import Review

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
