"""The real catalog, rules and reviews in ../shared/data, as a campus for the stand-in."""

import functools
import gzip
import json
import statistics
from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from pathfinder_nb.demo.campus import Campus, CatalogCourse, Major, Professor, Review, key_of

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

_YES_NO = {"Yes": True, "No": False}
_ATTENDANCE = {"Mandatory": "mandatory", "Not Mandatory": "non mandatory"}


@functools.cache
def records(name):
    path = SHARED_DATA / f"{name}.jsonl.gz"
    if not path.exists():
        pytest.skip("needs ../shared/data")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@functools.cache
def real_campus():
    by_professor = defaultdict(list)
    for row in records("reviews/ucsc_reviews"):
        by_professor[int(row["instructor_id"])].append(row)
    return Campus(
        as_of=date(2017, 1, 1),
        catalog=[_course(row) for row in records("catalog/ucd_courses")],
        professors=[_professor(id_, rows) for id_, rows in by_professor.items()],
        reviews=[_review(row) for row in records("reviews/ucsc_reviews")],
        # The data names no degree.
        majors=[
            Major(row["major_code"], "BS", row["full_name"], row["college"], row["description"])
            for row in records("majors/ucd_change_of_major")
        ],
    )


@functools.cache
def davis_campus():
    """With Davis's own instructors, as the grade files name them. The dates are made up."""
    rows = [row for row in records("reviews/ucd_course_instructor_reviews") if row["instructor_id"]]
    rated = [row for row in rows if row["overall_rating"] and row["review"]]
    people = {row["instructor_id"]: row for row in rated}
    professors = [
        Professor(id_, *row["instructor_name"].rsplit(" ", 1), rating=row["overall_rating"])
        for id_, row in people.items()
    ]
    reviews = [
        Review(
            number,
            row["instructor_id"],
            "2024-06-01 12:00:00 +0000 UTC",
            row["course_id"],
            round(row["overall_rating"]),
            round(row["overall_difficulty"]),
            row["review"],
        )
        for number, row in enumerate(rated, 1)
    ]
    return replace(real_campus(), as_of=date(2025, 1, 1), professors=professors, reviews=reviews)


def _course(row):
    return CatalogCourse(
        key_of(row["course_id"]),
        row["course_title"],
        f"{row['units']} units" if row["units"] else "",
        row["description"] or "",
        (row["prerequisites"] or "").strip() or None,
        "; ".join(row["fulfillment_tags"] or []) or None,
    )


def _professor(professor_id, rows):
    first, _, last = rows[0]["instructor_name"].strip().rpartition(" ")
    return Professor(
        professor_id,
        first,
        last,
        rating=round(statistics.fmean(float(row["rOverall"]) for row in rows), 1),
        difficulty=round(statistics.fmean(float(row["rEasy"]) for row in rows), 1),
        total_ratings=len(rows),
    )


def _review(row):
    month, day, year = row["rDate"].split("/")
    return Review(
        int(row["review_id"]),
        int(row["instructor_id"]),
        f"{year}-{month}-{day} 12:00:00 +0000 UTC",
        row["rClass"],
        float(row["rOverall"]),
        float(row["rEasy"]),
        " ".join((row["rComments"] or "").splitlines()).strip(),
        row["teacherGrade"],
        tags=row["teacherRatingTags"],
        clarity=row["rClarity"],
        helpfulness=row["rHelpful"],
        would_take_again=_YES_NO.get(row["rWouldTakeAgain"]),
        is_online=row["onlineClass"] == "online",
        is_for_credit=_YES_NO.get(row["takenForCredit"]),
        attendance=_ATTENDANCE.get(row["attendance"], ""),
        textbook_used=_YES_NO.get(row["rTextBookUse"]),
        thumbs_up=row["helpCount"],
        thumbs_down=row["notHelpCount"],
    )
