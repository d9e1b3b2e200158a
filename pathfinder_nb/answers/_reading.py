"""One stretch of text, taken apart into citations, names and figures."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.text._citations import CITATION_GROUP, Citation, citations_in
from ._figures import Figure, find_figures
from ._measures import measures_of
from ._mentions import Directory, Mention, Topic, years_as_periods
from ._text import FIGURE, QUOTATION, mask, mask_matches


@dataclass(frozen=True)
class CitationGroup:
    start: int
    end: int
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Reading:
    masked: str
    citations: list[CitationGroup]
    mentions: list[Mention]
    figures: list[Figure]
    measures: list[str | None]

    def of_topic(self, topic: Topic) -> list[Mention]:
        found = [each for each in self.mentions if each.topic == topic]
        if topic == "scope":  # to name a course is to mean that course's figure
            found += [
                Mention("scope", each.start, each.end, frozenset({"course"}))
                for each in self.of_topic("course")
            ]
        return sorted(found, key=lambda each: each.start)


def read(
    text: str, directory: Directory, *, is_cell: bool = False, quotations: bool = True
) -> Reading:
    """`text` has been cleaned. With `quotations` off, the figures inside them are read."""
    citations = _citation_groups(text)
    text = mask_matches(text, CITATION_GROUP)
    quoted = [
        Figure("quotation", *match.span(), words=match[0][1:-1])
        for match in QUOTATION.finditer(text)
        if quotations
    ]
    mentions, text = directory.find(mask(text, ((q.start, q.end) for q in quoted), FIGURE))
    figures, text = find_figures(text, bare_grades=is_cell)
    figures = sorted(figures + quoted, key=lambda figure: figure.start)
    mentions += years_as_periods(figures, text)
    return Reading(text, citations, mentions, figures, measures_of(figures, text))


def _citation_groups(text: str) -> list[CitationGroup]:
    groups: list[CitationGroup] = []
    for match in CITATION_GROUP.finditer(text):
        start, cited = match.start(), tuple(citations_in(match[0]))
        if groups and not text[groups[-1].end : start].strip(" ,，、"):
            earlier = groups.pop()
            start, cited = earlier.start, earlier.citations + cited
        groups.append(CitationGroup(start, match.end(), cited))
    return groups
