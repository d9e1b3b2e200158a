"""Gives each typed figure of a sentence its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...core._loop import checkpoint
from ...core.text._citations import Citation, citations_in
from ...core.text._language import Phrase
from .._results import Check
from .._text import clean, fold
from ._claims import Claim, read
from ._columns import value_columns
from ._matching import SECOND_PERSON, Finding, Matcher
from ._names import Directory
from ._relevance import counts_something_else, is_offered_as_value, is_threshold
from ._rows import Rows

_GIVEN = Phrase("The student said so.", "这是学生自己说的。")
_NO_SUCH_EVIDENCE = Phrase("It cites evidence that does not exist.", "它引用的证据不存在。")
_UNCITED = Phrase("It cites no evidence.", "它没有引用任何证据。")


@dataclass
class StudentsWords:
    text: str = ""
    figures: set[object] = field(default_factory=set)
    courses: set[str] = field(default_factory=set)

    def add(self, text: str, directory: Directory) -> None:
        figures = read(clean(text), directory).figures
        self.figures |= {(each.kind, each.number, each.day, each.words) for each in figures}
        self.courses.update(*(each.values for each in directory.courses(clean(text).upper())))
        self.text += f"\n{fold(text)}"

    def include(self, claim: Claim) -> bool:
        """To repeat the student's own figure is fine; to echo their guess at a fact is not."""
        figure = claim.figure
        if figure.kind == "quotation":
            return not claim.citations and fold(figure.words).strip(" ,.") in self.text
        if (figure.kind, figure.number, figure.day, figure.words) not in self.figures:
            return False
        if claim.citations or "professor" in claim.about or "course" in claim.about:
            return bool(SECOND_PERSON.search(f"{claim.header} {claim.before}"))
        return True


@dataclass(frozen=True)
class Net:
    evidence: Mapping[str, Rows]
    said: StudentsWords

    def exists(self, citation: Citation) -> bool:
        rows = self.evidence.get(citation.evidence_id)
        return rows is not None and (citation.row is None or 1 <= citation.row <= len(rows.table))

    def checks(self, claims: Sequence[Claim], elsewhere: Sequence[Citation]) -> Iterator[Check]:
        """A sentence that cites nothing may repeat what the text cites `elsewhere`."""
        typed = [c for c in claims if c.figure.kind != "reference" and not is_threshold(c)]
        inputs = [citation for claim in typed for citation in self._inputs_beside_result(claim)]
        # A quotation or a full date picks out a review, and the other figures must fit that one.
        picked: dict[str, int | None] = {}
        for claim in sorted(typed, key=lambda each: not _picks_a_row(each)):
            checkpoint()
            cited = [*(claim.citations or elsewhere), *inputs]
            if not _picks_a_row(claim):
                cited += [Citation(id_, picked[id_]) for id_, _ in cited if id_ in picked]
            finding = self._find(claim, cited)
            if finding.holds and finding.cell and _picks_a_row(claim):
                picked.setdefault(finding.cell.evidence_id, finding.cell.row)
            if check := self._judged(claim, finding):
                yield check

    def _find(self, claim: Claim, citations: Sequence[Citation]) -> Finding:
        cited: dict[tuple[str, bool], list[int]] = {}
        for id_, row in filter(self.exists, dict.fromkeys(citations)):
            cited.setdefault((id_, row is None), []).extend([row - 1] if row else [])
        best = None
        for (id_, _), rows in cited.items():
            finding = Matcher(claim, self.evidence[id_], rows).find()
            if finding.holds:
                return finding
            if not best or finding.is_plausible or not (best.cell or best.is_plausible):
                best = finding
        return best or Finding(False, None, _NO_SUCH_EVIDENCE)

    def _judged(self, claim: Claim, finding: Finding) -> Check | None:
        span = claim.figure.start, claim.figure.end
        if finding.holds:
            return Check("", *span, "verified", finding.cell)
        if self.said.include(claim):
            return Check("", *span, "given", reason=_GIVEN.say())
        if finding.is_plausible:
            return None
        tables = [self.evidence[c.evidence_id].table for c in claim.citations if self.exists(c)]
        if counts_something_else(claim):
            if not any(value_columns(claim, table) for table in tables):
                return None
        elif not is_offered_as_value(claim, tables):
            return None
        if not claim.citations:
            return Check("", *span, "uncited", reason=_UNCITED.say())
        return Check("", *span, "unverified", finding.cell, finding.reason.say())

    def _inputs_beside_result(self, claim: Claim) -> list[Citation]:
        """In "4 + 5 = 9 units [e3]", the calculation's citation serves for its inputs too."""
        for id_, _ in filter(self.exists, claim.citations):
            rows = self.evidence[id_]
            for column in rows.table.measuring("inputs"):
                if Matcher(claim, rows, [0]).find().holds:
                    return citations_in(rows.table.value(0, column.name) or "")
        return []


def _picks_a_row(claim: Claim) -> bool:
    return claim.figure.kind == "quotation" or len(claim.figure.day) == 3
