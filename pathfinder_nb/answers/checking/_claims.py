"""Reads a text into sentences, and each into claims: a figure, its meaning and its citations."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from ...core.text._citations import CITATION_GROUP, Citation, citations_in
from .._passages import Passage, Span
from .._references import Reference
from .._text import CLAUSE_BREAK, FIGURE, NAME, QUOTATION, clean, last_clause, mask, pattern
from ._attachment import Attachment
from ._figures import Figure, find_figures
from ._measures import Measures, measures_of
from ._names import Directory, Mention, Topic, years_as_periods
from ._rows import KEY_OF, Wanted

MOST_IN_A_SENTENCE = 60

_PRONOUNS = {
    "professor": pattern(r"\b(?:he|she|his|her|him)\b|(?<!其)[他她](?!们)"),
    "course": pattern(r"^\s*(?:its?\b|它|[这该]门?课)"),
}
_END_OF_QUOTATION = re.compile(rf"{CITATION_GROUP.pattern}|—|\s--\s")


class Cited(NamedTuple):
    start: int
    end: int
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Sentence:
    """Or a table's cell. Its places count from its own start."""

    text: str
    masked: str
    groups: list[Cited]
    references: Mapping[int, Reference]
    mentions: list[Mention]
    figures: list[Figure]

    @property
    def citations(self) -> tuple[Citation, ...]:
        typed = (citation for group in self.groups for citation in group.citations)
        return (*typed, *(each.citation for each in self.references.values() if each.cell))

    def of_topic(self, topic: Topic) -> list[Mention]:
        found = [each for each in self.mentions if each.topic == topic]
        if topic == "scope":  # to name a course is to mean that course's figure
            courses = self.of_topic("course")
            found += [Mention("scope", m.start, m.end, frozenset({"course"})) for m in courses]
        return sorted(found, key=lambda each: each.start)


def read(
    text: str,
    directory: Directory,
    references: Mapping[int, Reference] = {},
    *,
    is_cell: bool = False,
    quoted: Sequence[Span] = (),
    wary: bool = False,
) -> Sentence:
    """`text` has been cleaned, and its references blanked. `quoted` spans are not read into."""
    groups = list(_citation_groups(text))
    figures = [
        Figure("quotation", a, b, words=text[a:b].strip("\"'‘’“”「」『』")) for a, b in quoted
    ]
    masked = mask(mask(text, (group[:2] for group in groups)), quoted, FIGURE)
    mentions, masked = directory.find(masked, wary=wary)
    for start, reference in references.items():
        end = start + reference.end - reference.start
        masked = mask(masked, [(start, end)], NAME if reference.subject else FIGURE)
        if topic := reference.subject:
            mentions.append(Mention(topic, start, end, frozenset({KEY_OF[topic](reference.words)})))
        else:
            column = reference.cell.column if reference.cell else None
            figures.append(Figure("reference", start, end, words=column or ""))
    typed, masked = find_figures(masked, bare_grades=is_cell)
    figures = sorted(figures + typed, key=lambda figure: figure.start)
    mentions += years_as_periods(figures, masked)
    return Sentence(text, masked, groups, references, mentions, figures)


def _citation_groups(text: str) -> Iterator[Cited]:
    for run in re.finditer(rf"(?i)(?:{CITATION_GROUP.pattern}[ ,，、]*)+", text):
        yield Cited(
            run.start(), run.start() + len(run[0].rstrip(" ,，、")), tuple(citations_in(run[0]))
        )


@dataclass(frozen=True)
class Claim:
    figure: Figure
    sentence: Sentence
    citations: tuple[Citation, ...]
    measures: Measures
    about: Wanted
    """Whom and what it is said of. Under `scope`: `course`, `all` or `overall`."""
    header: str
    courses: frozenset[str]
    """Every course that the sentence and its surroundings name."""

    @property
    def before(self) -> str:
        return last_clause(self.sentence.masked[: self.figure.start])

    @property
    def after(self) -> str:
        return self.sentence.masked[self.figure.end :]

    @property
    def wording(self) -> str:
        return f"{self.header} {self.before} {CLAUSE_BREAK.split(self.after[:30])[0]}".lower()


class Document:
    def __init__(self, text: str, references: Sequence[Reference], directory: Directory) -> None:
        self._text = mask(clean(text), ((each.start, each.end) for each in references))
        self._references, self._directory = references, directory
        self._read = functools.cache(self._read_span)
        named = [m for m in directory.find(self._text)[0] if m.topic == "professor" and m.values]
        self._names_nobody = not named and not any(r.subject == "professor" for r in references)

    def sentence(self, passage: Passage) -> Sentence:
        return self._read(passage.span, passage.is_cell, passage.is_quoted)

    def references_in(self, span: Span) -> dict[int, Reference]:
        first, last = (
            bisect.bisect_left(self._references, at, key=lambda r: r.start) for at in span
        )
        return {each.start - span[0]: each for each in self._references[first:last]}

    def _read_span(self, span: Span, is_cell: bool = False, is_quoted: bool = False) -> Sentence:
        start, end = span
        text = self._text[start:end]
        references = self.references_in(span)
        quoted = [match.span() for match in QUOTATION.finditer(text)]
        if is_quoted and (words := _END_OF_QUOTATION.split(text)[0].rstrip()):
            quoted = [(0, len(words))]
        quoted = [(a, b) for a, b in quoted if not any(a <= at <= b for at in references)]
        return read(
            text,
            self._directory,
            references,
            is_cell=is_cell,
            quoted=quoted,
            wary=self._names_nobody,
        )

    def citations(self, passage: Passage) -> tuple[Citation, ...]:
        """Its own, or else those of the lead-in, the row or the header that stand for it."""
        own = self.sentence(passage).citations
        return own or next(filter(None, (self._read(s).citations for s in passage.sources)), ())

    def row_citations(self, passage: Passage) -> tuple[Citation, ...]:
        """Those of a sentence itself, or of the whole row that a cell stands in."""
        spans = [passage.span, *passage.neighbours]
        return tuple(each for span in spans for each in self._read(span).citations)

    def claims(self, passage: Passage, listed: tuple[Citation, ...]) -> Iterator[Claim]:
        sentence = self.sentence(passage)
        if not sentence.figures:
            return
        labels = [self._read(span) for span in passage.labels]
        # A label's own figures have used its words up.
        telling = [each.masked for each in labels if not any(f.decimals for f in each.figures)]
        found = measures_of(sentence.figures, sentence.masked, telling)
        measures = dict(zip(sentence.figures, found, strict=True))
        about: dict[Figure, dict[Topic, frozenset[str]]] = {figure: {} for figure in measures}
        for topic in get_args(Topic):
            attachment = Attachment(sentence.masked, measures, sentence.of_topic(topic))
            implied = self._implied(passage, topic)
            for figure in measures:
                if owners := attachment.owners(figure) or implied:
                    about[figure][topic] = frozenset().union(*(each.values for each in owners))
        # Set against one course's rating, "overall" means all courses.
        scopes = {figure: about[figure].get("scope", ()) for figure in measures}
        in_course = {measures[figure] for figure in measures if {*scopes[figure]} == {"course"}}
        for figure, measure in measures.items():
            if "overall" in scopes[figure] and in_course & {measure, frozenset()}:
                about[figure]["scope"] = frozenset({"all"})
        around = [sentence, *labels, *map(self._read, passage.neighbours)]
        courses = frozenset(key for s in around for m in s.of_topic("course") for key in m.values)
        header = labels[0].masked if labels and passage.is_cell else ""
        for figure, measure in measures.items():
            cited = _citations(sentence, figure) or self.citations(passage) or listed
            if not (passage.is_header and figure.kind == "grade"):  # it heads that grade's counts
                yield Claim(figure, sentence, cited, measure, about[figure], header, courses)

    def _implied(self, passage: Passage, topic: Topic) -> Sequence[Mention]:
        """The one thing of this topic that the surroundings name."""
        spans = [*passage.labels[:1], *passage.neighbours, *passage.labels[1:]]
        pronoun = _PRONOUNS.get(topic)
        if passage.previous and pronoun and pronoun.search(self.sentence(passage).masked):
            spans.insert(0, passage.previous)
        for other in map(self._read, spans):
            mentions = other.of_topic(topic)[:MOST_IN_A_SENTENCE]
            is_aside = Attachment(other.masked, {}, mentions).is_aside
            named = {each.values: each for each in mentions if not is_aside(each)}
            if frozenset({"all"}) in named:
                named.pop(frozenset({"overall"}), None)
            if named:
                return list(named.values()) if len(named) == 1 else ()
        return ()


def _citations(sentence: Sentence, figure: Figure) -> tuple[Citation, ...]:
    """The next citation, unless this sentence puts each one before its figures."""
    groups, figures = sentence.groups, sentence.figures
    if not groups or sentence.references:
        return sentence.citations
    before = [group for group in groups if group.end <= figure.start]
    after = [group for group in groups if group.start >= figure.end]
    they_lead = groups[0].end <= figures[0].start and groups[-1].end <= figures[-1].start
    if before and (they_lead or not after):
        return before[-1].citations
    # "4.2 [e1.1] from 20 reviews, and Bo has 3.9 [e1.2]"
    if before and not CLAUSE_BREAK.search(sentence.masked, before[-1].end, figure.start):
        return before[-1].citations + after[0].citations
    return after[0].citations if after else sentence.citations
