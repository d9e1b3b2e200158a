"""Checks one text, sentence by sentence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...core._loop import checkpoint
from ...core.text._citations import CITATION_GROUP, Citation, citations_in
from ...core.text._language import Phrase, say
from .._passages import passages
from .._references import Reference
from .._results import Check, Verdict
from .._subjects import Subjects
from .._text import clean, fold, mask
from ._claims import MOST_IN_A_SENTENCE, Claim, Document, Sentence, read
from ._columns import value_columns
from ._matching import SECOND_PERSON, Finding, Matcher
from ._names import Directory, Mention
from ._relevance import counts_something_else, is_aside, is_meant_as_fact
from ._rows import Rows

_LONGEST_SENTENCE = 5_000
_MOST_BORROWED = 30

_TOO_LONG = Phrase("The sentence is too long to check.", "这句话太长，无法核对。")
_THERE_ARE_SOME = Phrase("There are some.", "实际上是有的。")
_STRANGER = Phrase("{name} is not in the cited rows.", "所引用的数据行中没有 {name}。")
_GIVEN = Phrase("The student said so.", "这是学生自己说的。")
_NO_SUCH_EVIDENCE = Phrase("It cites evidence that does not exist.", "它引用的证据不存在。")
_UNCITED = Phrase("It cites no evidence.", "它没有引用任何证据。")


@dataclass
class StudentsWords:
    text: str = ""
    figures: set[object] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    def add(self, text: str, directory: Directory) -> None:
        said = read(clean(text), directory)
        self.figures |= {(each.kind, each.number, each.day, each.words) for each in said.figures}
        # People type codes and names in lower case too.
        for spelling in (text.upper(), text.title()):
            self.names.update(*(each.values for each in directory.find(clean(spelling))[0]))
        self.text += f"\n{fold(text)}"

    def name(self, mention: Mention, typed: str) -> bool:
        if mention.values:
            return not mention.values.isdisjoint(self.names)
        return fold(typed).removesuffix("教授").removesuffix("老师").split()[-1] in self.text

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
class Caught:
    """What came of one sentence. Places count from the start of the whole text."""

    sentence: Sentence
    citations: tuple[Citation, ...]
    checks: list[Check]
    references: list[Reference]


class Net:
    def __init__(
        self, evidence: Mapping[str, Rows], directory: Directory, said: StudentsWords
    ) -> None:
        self._evidence, self._directory, self._said = evidence, directory, said
        self._subjects = Subjects(evidence, directory)

    def sentences(
        self,
        text: str,
        references: Sequence[Reference],
        implied: Sequence[Citation],
        *,
        by_code: bool,
    ) -> Iterator[Caught]:
        """`implied` are the citations of whatever has none of its own."""
        document = Document(text, references, self._directory)
        elsewhere = [*citations_in(text), *(each.citation for each in references if each.cell)]
        elsewhere = list(dict.fromkeys(elsewhere))[:_MOST_BORROWED]
        for passage in passages(mask(text, ((each.start, each.end) for each in references), "r")):
            checkpoint()
            start, end = passage.span
            sentence = document.sentence(passage) if end - start <= _LONGEST_SENTENCE else None
            if (
                not sentence
                or max(len(sentence.figures), len(sentence.mentions)) > MOST_IN_A_SENTENCE
            ):
                check = Check("", start, end, "unverified", reason=_TOO_LONG.say())
                inside = [
                    replace(r, fault=check.reason) for r in references if start <= r.start < end
                ]
                yield Caught(read("", self._directory), (), [check], inside)
                continue
            cited = tuple(filter(self.exists, document.citations(passage) or implied))
            claims = [
                replace(c, citations=c.citations or tuple(implied))
                for c in document.claims(passage)
            ]
            checks = list(self._typed(claims, elsewhere))
            placed = dict(sentence.references)
            if not by_code:
                for claim in (each for each in claims if each.figure.kind == "reference"):
                    own = placed[claim.figure.start]
                    fault = self._subjects.misplaced(own, replace(claim, citations=cited))
                    placed[claim.figure.start] = replace(own, fault=own.fault or fault)
                checks += self._names(
                    sentence, [*filter(self.exists, document.row_citations(passage))]
                )
            checks = [
                replace(each, start=start + each.start, end=start + each.end) for each in checks
            ]
            yield Caught(sentence, cited, checks, list(placed.values()))

    def exists(self, citation: Citation) -> bool:
        rows = self._evidence.get(citation.evidence_id)
        return rows is not None and (citation.row is None or 1 <= citation.row <= len(rows.table))

    def bad_citations(self, text: str) -> Iterator[Check]:
        for group in CITATION_GROUP.finditer(text):
            if missing := [each for each in citations_in(group[0]) if not self.exists(each)]:
                reason = say(f"There is no evidence {missing[0]}.", f"没有证据 {missing[0]}。")
                yield Check("", *group.span(), "unverified", reason=reason)

    def _names(self, sentence: Sentence, cited: Sequence[Citation]) -> Iterator[Check]:
        for start, end, cell in self._subjects.false_absences(sentence):
            yield Check("", start, end, "unverified", cell, _THERE_ARE_SOME.say())
        for mention in self._subjects.strangers(sentence, cited):
            name = sentence.text[mention.start : mention.end]
            if mention.start not in sentence.references and not self._said.name(mention, name):
                reason = _STRANGER.say(name=name)
                yield Check("", mention.start, mention.end, "unverified", None, reason)

    def _typed(self, claims: Sequence[Claim], elsewhere: Sequence[Citation]) -> Iterator[Check]:
        # A quotation or a full date picks out a review, and the other figures must fit that one.
        picked: dict[str, int] = {}
        inputs: list[Citation] = []
        typed = [c for c in claims if c.figure.kind != "reference" and not is_aside(c)]
        for claim in typed:
            inputs += self._inputs_beside_result(claim)
        for claim in sorted(typed, key=lambda each: not _picks_a_row(each)):
            checkpoint()
            # A sentence that cites nothing may repeat what another one cites.
            citations = [*(claim.citations or elsewhere), *inputs]
            finding = self._find(claim, citations, {} if _picks_a_row(claim) else picked)
            if (
                finding
                and finding.holds
                and finding.cell
                and finding.cell.row
                and _picks_a_row(claim)
            ):
                picked.setdefault(finding.cell.evidence_id, finding.cell.row)
            if check := self._judged(claim, finding):
                yield check

    def _find(
        self, claim: Claim, citations: Sequence[Citation], picked: Mapping[str, int]
    ) -> Finding | None:
        findings = []
        for id_, row in filter(self.exists, dict.fromkeys(citations)):
            rows = self._evidence[id_]
            own = [
                each.row - 1
                for each in citations
                if each.evidence_id == id_ and each.row and self.exists(each)
            ]
            if row is None and id_ in picked and claim.measures.isdisjoint({"count", "rows"}):
                own, row = [picked[id_] - 1], picked[id_]
            if row is None or row - 1 == own[0]:
                findings.append(Matcher(claim, rows, own if row else None, self._directory).find())
                if findings[-1].holds:
                    break
        return max(findings, key=lambda each: (each.holds, each.cell is not None), default=None)

    def _judged(self, claim: Claim, finding: Finding | None) -> Check | None:
        def check(verdict: Verdict, reason: Phrase | None) -> Check:
            cell = finding.cell if finding and verdict in ("verified", "unverified") else None
            span = claim.figure.start, claim.figure.end
            return Check("", *span, verdict, cell, reason.say() if reason else "")

        if finding and finding.holds:
            return check("verified", None)
        if self._said.include(claim):
            return check("given", _GIVEN)
        tables = [self._evidence[c.evidence_id].table for c in claim.citations if self.exists(c)]
        if counts_something_else(claim):
            if not any(value_columns(claim, table) for table in tables):
                return None
        elif not is_meant_as_fact(claim, tables):
            return None
        if not claim.citations:
            return check("uncited", _UNCITED)
        return check("unverified", finding.reason if finding else _NO_SUCH_EVIDENCE)

    def _inputs_beside_result(self, claim: Claim) -> list[Citation]:
        """In "4 + 5 = 9 units [e3]", the calculation's citation serves for its inputs too."""
        for id_, _ in filter(self.exists, claim.citations):
            table = self._evidence[id_].table
            for column in table.measuring("inputs"):
                if Matcher(claim, self._evidence[id_], None, self._directory).find().holds:
                    return citations_in(table.value(0, column.name) or "")
        return []


def _picks_a_row(claim: Claim) -> bool:
    return claim.figure.kind == "quotation" or len(claim.figure.day) == 3
