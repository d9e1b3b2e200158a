"""Goes through a text sentence by sentence, and puts each to every check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..core._loop import checkpoint
from ..core.text._citations import CITATION_GROUP, Citation, citations_in
from ..core.text._language import Phrase
from ._passages import Passage, passages
from ._references import NO_EVIDENCE, Reference
from ._results import Check
from ._subjects import Subjects
from ._text import mask
from .checking._claims import MOST_IN_A_SENTENCE, Document, Sentence
from .checking._names import Directory
from .checking._net import Net

_LONGEST_SENTENCE = 5_000
_MOST_BORROWED = 30
_TOO_LONG = Phrase("The sentence is too long to check.", "这句话太长，无法核对。")


@dataclass(frozen=True)
class Judged:
    """What came of one sentence. Places count from the start of the whole text."""

    sentence: Sentence | None
    citations: tuple[Citation, ...]
    checks: list[Check]
    references: list[Reference]
    is_cell: bool = False


class Judge:
    def __init__(
        self, text: str, references: Sequence[Reference], net: Net, directory: Directory
    ) -> None:
        self._text, self._references, self._net = text, references, net
        self._document = Document(text, references, directory)
        self._subjects = Subjects(net.evidence, directory, net.said)
        cited = [*citations_in(text), *(each.citation for each in references if each.cell)]
        self._cited = list(dict.fromkeys(cited))[:_MOST_BORROWED]

    def sentences(self, implied: Sequence[Citation], *, by_code: bool) -> Iterator[Judged]:
        """`implied` are the citations of whatever has none of its own."""
        for passage in passages(
            mask(self._text, ((r.start, r.end) for r in self._references), "r")
        ):
            checkpoint()
            start, end = passage.span
            sentence = (
                self._document.sentence(passage) if end - start <= _LONGEST_SENTENCE else None
            )
            if (
                sentence
                and max(len(sentence.figures), len(sentence.mentions)) <= MOST_IN_A_SENTENCE
            ):
                yield self._judged(passage, sentence, tuple(implied), by_code)
            else:
                reason, inside = _TOO_LONG.say(), self._document.references_in(passage.span)
                refused = [replace(each, fault=reason) for each in inside.values()]
                yield Judged(
                    None, (), [Check("", start, end, "unverified", reason=reason)], refused
                )

    def bad_citations(self) -> Iterator[Check]:
        for group in CITATION_GROUP.finditer(self._text):
            if missing := [each for each in citations_in(group[0]) if not self._net.exists(each)]:
                yield Check("", *group.span(), "unverified", reason=NO_EVIDENCE.say(id=missing[0]))

    def _judged(
        self, passage: Passage, sentence: Sentence, implied: tuple[Citation, ...], by_code: bool
    ) -> Judged:
        exists, start = self._net.exists, passage.span[0]
        cited = tuple(filter(exists, self._document.citations(passage) or implied))
        claims = list(self._document.claims(passage, implied))
        checks, references = list(self._net.checks(claims, self._cited)), dict(sentence.references)
        if not by_code:
            in_row = list(filter(exists, self._document.row_citations(passage)))
            checks += self._subjects.checks(sentence, in_row)
            for claim in claims:
                own = references.get(claim.figure.start)
                if own and (fault := self._subjects.misplaced(own, claim, cited)):
                    references[claim.figure.start] = replace(own, fault=fault)
        checks = [replace(each, start=start + each.start, end=start + each.end) for each in checks]
        return Judged(sentence, cited, checks, list(references.values()), passage.is_cell)
