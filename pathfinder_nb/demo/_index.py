"""A campus arranged for the questions that the endpoints ask of it."""

import base64
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ._keys import FULL_CODE, NUMBER_ONLY, key_of, number_of
from ._records import Campus, Link, Review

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
