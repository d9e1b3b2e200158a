"""Turns a passage into claims: a figure, what it measures, whom it is about, and its citations."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.text._citations import CITATION_GROUP, Citation
from ._attachment import Sentence, Subject
from ._figures import Figure
from ._measures import measures_in_label
from ._mentions import Directory, Topic
from ._passages import Passage, Span
from ._reading import Reading, read
from ._text import clean, last_clause, pattern

MOST_FIGURES_IN_A_SENTENCE = 60

_TOPICS: tuple[Topic, ...] = ("professor", "course", "major", "degree", "period", "scope")
_PRONOUNS = {
    "professor": pattern(r"\b(?:he|she|his|her|him)\b|(?<!其)[他她](?!们)"),
    "course": pattern(r"^\s*(?:its?\b|它|[这该]门?课)"),
}
_RATINGS = (None, "rated", "rating")


@dataclass(frozen=True)
class Claim:
    figure: Figure
    offset: int
    """Where `reading` starts in the whole text."""
    reading: Reading
    citations: tuple[Citation, ...]
    measure: str | None
    subjects: Mapping[Topic, Subject]
    scope: str | None
    """`course`, `all`, `either`, or None if the text does not say."""
    wording: str
    """The words that lead up to the figure, with its header if it has one."""
    courses: frozenset[str]
    """Every course that the passage and its labels name."""


class Document:
    def __init__(self, text: str, directory: Directory) -> None:
        self._text, self._directory = clean(text), directory
        self._read = functools.cache(self._read_span)

    def _read_span(self, span: Span, is_cell: bool = False) -> Reading:
        return read(self._text[slice(*span)], self._directory, is_cell=is_cell)

    def reading_of(self, passage: Passage) -> Reading:
        reading = self._read(passage.span, passage.is_cell)
        if not passage.is_quoted:
            return reading
        # A block quotation, up to its citation or the dash before its author.
        line = self._text[slice(*passage.span)]
        words = re.split(rf"{CITATION_GROUP.pattern}|—|\s--\s", line)[0].rstrip()
        figures = [Figure("quotation", 0, len(words), words=words)] if words else []
        mentions = [each for each in reading.mentions if each.start >= len(words)]
        return replace(reading, figures=figures, measures=[None] * len(figures), mentions=mentions)

    def claims(self, passage: Passage, reading: Reading) -> Iterator[Claim]:
        figures = reading.figures
        sentence = Sentence(reading.masked, figures, reading.measures)
        subjects: list[dict[Topic, Subject]] = [{} for _ in figures]
        for topic in _TOPICS:
            implied = self._implied(passage, reading, topic)
            for found, own in zip(
                subjects, sentence.subjects(reading.of_topic(topic)), strict=True
            ):
                if subject := own or implied:
                    found[topic] = subject
        labels = [self._read(span) for span in passage.labels]
        measures = _completed_measures(reading, sentence, subjects, labels, passage.is_cell)
        named = [reading, *labels, *(self._read(span) for span in passage.neighbours)]
        courses = frozenset(key for r in named for m in r.of_topic("course") for key in m.values)
        header = labels[0].masked if labels and passage.is_cell else ""
        for figure, measure, about in zip(figures, measures, subjects, strict=True):
            yield Claim(
                figure,
                passage.span[0],
                reading,
                _citations(reading, figure) or self.inherited_citations(passage),
                measure,
                about,
                _scope(reading, figure, about, bool(courses)),
                f"{header} {last_clause(reading.masked[: figure.start])}",
                courses,
            )

    def inherited_citations(self, passage: Passage) -> tuple[Citation, ...]:
        for span in passage.sources:
            if groups := self._read(span).citations:
                return tuple(citation for group in groups for citation in group.citations)
        return ()

    def _implied(self, passage: Passage, reading: Reading, topic: Topic) -> Subject | None:
        """The one thing of this topic that the surroundings name."""
        spans = [*passage.labels[:1], *passage.neighbours, *passage.labels[1:]]
        if passage.previous and topic in _PRONOUNS and _PRONOUNS[topic].search(reading.masked):
            spans.insert(0, passage.previous)
        for span in spans:
            other = self._read(span)
            mentions = other.of_topic(topic)[:MOST_FIGURES_IN_A_SENTENCE]
            sentence = Sentence(other.masked, [], [])
            named = {m.values: m for m in mentions if not sentence.is_aside(m, mentions)}
            if topic == "scope" and frozenset({"all"}) in named and len(named) == 2:
                named.pop(frozenset({"overall"}), None)
            if named:
                return Subject(tuple(named.values())) if len(named) == 1 else None
        return None


def _citations(reading: Reading, figure: Figure) -> tuple[Citation, ...]:
    """The next citation, unless this sentence puts each one before its figures."""
    groups = reading.citations
    before = [group for group in groups if group.end <= figure.start]
    after = [group for group in groups if group.start >= figure.end]
    if not groups:
        return ()
    leading = (
        groups[0].end <= reading.figures[0].start and groups[-1].end <= reading.figures[-1].start
    )
    same_clause = before and not re.search(
        r"[;；,，]|and|but", reading.masked[before[-1].end : figure.start]
    )
    if before and (leading or not after):
        return before[-1].citations
    # "4.2 [e1.1] from 20 reviews, and Bo has 3.9 [e1.2]"
    if same_clause and re.search(r"[;；,，]|and|but", reading.masked[figure.end : after[0].start]):
        return before[-1].citations + after[0].citations
    return after[0].citations


def _completed_measures(
    reading: Reading,
    sentence: Sentence,
    subjects: Sequence[Mapping[Topic, Subject]],
    labels: Sequence[Reading],
    is_cell: bool,
) -> list[str | None]:
    """A figure with no measure of its own takes that of its parallel, or of its header."""
    figures, found = reading.figures, list(reading.measures)
    for number, figure in enumerate(figures):
        if found[number] not in (None, "rated"):
            continue
        earlier = [n for n in range(number) if sentence.shape(figures[n]) == sentence.shape(figure)]
        own = [n for n in earlier if subjects[n] == subjects[number]]
        others = [n for n in earlier if n not in own]
        parallel = [n for n in others if subjects[n] == subjects[others[0]]]
        if len(own) < len(parallel):
            found[number] = found[parallel[len(own)]]
        elif own and found[number] is None and not is_cell:
            found[number] = found[own[-1]]
        elif found[number] is None:
            found[number] = _from_labels(labels, figure, number, len(figures))
    return ["rating" if measure == "rated" else measure for measure in found]


def _from_labels(labels: Sequence[Reading], figure: Figure, number: int, count: int) -> str | None:
    for label in labels:
        # A label's own figures have used its words up.
        if any(each.kind == figure.kind for each in label.figures):
            continue
        if named := list(dict.fromkeys(measures_in_label(label.masked, figure))):
            if len(named) == count:
                return named[number]
            if number and not figure.decimals and named[0] in ("rating", "difficulty"):
                return None  # the 20 in "4.2 (20)"
            return named[0]
    return None


def _scope(
    reading: Reading, figure: Figure, subjects: Mapping[Topic, Subject], names_a_course: bool
) -> str | None:
    said = (
        {value for m in subjects["scope"].mentions for value in m.values}
        if "scope" in subjects
        else set()
    )
    scopes = {value for mention in reading.of_topic("scope") for value in mention.values}
    if "all" in said or ("overall" in said and "all" in scopes):
        return "all"
    if "overall" not in said:
        return "course" if said else None
    # "Overall" means all courses when set against one course. Beside one, it may mean either.
    ratings = [
        other
        for other, measure in zip(reading.figures, reading.measures, strict=True)
        if other.decimals and measure in _RATINGS
    ]
    if not names_a_course or len(ratings) > 1:
        return "all"
    clause = last_clause(reading.masked[: figure.start])
    in_a_course = re.match(r"(?i)\s*(?:in|for)\s+\x02", reading.masked) or "\x02" in clause
    return "course" if in_a_course else "either"
