"""Checks a text against evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from ..core._errors import InvalidArgumentError
from ..core._loop import in_thread
from ..core.text._citations import CITATION_GROUP, Citation, citations_in
from ..core.text._language import Language, speaking
from ._absences import false_absences
from ._claims import MOST_FIGURES_IN_A_SENTENCE, Claim, Document
from ._matching import SECOND_PERSON, Matcher, Source
from ._mentions import Directory
from ._passages import Passage, passages
from ._reading import read
from ._references import find_references, without_open_reference, write_out
from ._results import Cell, Check, CheckedAnswer, Fact, Verdict, Verification
from ._tables import Table
from ._text import clean, fold, mask
from ._values import agrees
from ._wording import fact_line, summary_line

LONGEST_TEXT = 200_000
_LONGEST_SENTENCE = 5_000
_SCARE_QUOTE_WORDS = 2


class Checker:
    """Holds the evidence, and what the student has said, for any number of checks."""

    def __init__(self) -> None:
        self._frames: dict[str, pd.DataFrame] = {}
        self._directory = Directory()
        self._given: set[object] = set()
        self._said = ""
        self._tables: dict[str, Table] = {}
        self._names: dict[str, str] = {}

    def add_evidence(
        self, evidence_id: str, frame: pd.DataFrame, *, is_users: bool = False
    ) -> None:
        self._tables[evidence_id] = Table(evidence_id, frame, self._names, is_users=is_users)
        if {"professor_id", "professor"} <= set(frame):
            people = frame[["professor_id", "professor"]].dropna().drop_duplicates()
            self._names |= {str(id_): str(name) for id_, name in people.to_numpy()}
        frame = frame.rename(columns=str)
        self._frames[evidence_id] = frame = frame.loc[:, ~frame.columns.duplicated()]
        self._directory.add(frame)

    def add_students_words(self, text: str) -> None:
        figures = read(clean(text), self._directory, quotations=False).figures
        self._given |= {(each.kind, each.number, each.day, each.words) for each in figures}
        self._said += f"\n{fold(text)}"

    def was_given(self, number: float) -> bool:
        return ("number", number, (), "") in self._given

    def answer(
        self,
        text: str,
        language: Language,
        *,
        implied: Sequence[Citation] = (),
        by_code: bool = False,
        hidden: Collection[str] = (),
    ) -> CheckedAnswer:
        with speaking(language):
            references = list(find_references(text, self._tables, by_code=by_code, hidden=hidden))
            text, checks = write_out(text, references)
            checks += self.check(mask(text, ((c.start, c.end) for c in checks)), implied).figures
            facts = []
            for citation in filter(self._exists, dict.fromkeys([*citations_in(text), *implied])):
                table = self._tables[citation.evidence_id]
                line = fact_line(table, citation.row - 1) if citation.row else summary_line(table)
                facts.append(Fact(line, str(citation), table.origin.words.say(), not by_code))
        return CheckedAnswer(text, tuple(sorted(checks, key=lambda c: c.start)), tuple(facts))

    async def answer_off_loop(
        self,
        text: str,
        language: Language,
        *,
        implied: Sequence[Citation] = (),
        by_code: bool = False,
        hidden: Collection[str] = (),
    ) -> CheckedAnswer:
        return await in_thread(
            self.answer, text, language, implied=implied, by_code=by_code, hidden=hidden
        )

    def draft(self, text: str, language: Language, *, hidden: Collection[str] = ()) -> str:
        with speaking(language):
            text = without_open_reference(text)
            return write_out(text, list(find_references(text, self._tables, hidden=hidden))).text

    def check(self, text: str, implied: Sequence[Citation] = ()) -> Verification:
        """`implied` are the citations of any figure that has none of its own."""
        document = Document(text, self._directory)
        checks = [
            replace(check, text=text[check.start : check.end])
            for passage in passages(text)
            for check in self._check_passage(document, passage, tuple(implied))
        ]
        for group in CITATION_GROUP.finditer(text):
            if missing := [each for each in citations_in(group[0]) if not self._exists(each)]:
                reason = f"There is no evidence {missing[0]}."
                checks.append(Check(group[0], *group.span(), "unverified", reason=reason))
        return Verification(tuple(sorted(checks, key=lambda check: check.start)))

    def _check_passage(
        self, document: Document, passage: Passage, implied: tuple[Citation, ...]
    ) -> Iterator[Check]:
        start, end = passage.span
        reading = document.reading_of(passage) if end - start <= _LONGEST_SENTENCE else None
        if (
            not reading
            or max(len(reading.figures), len(reading.mentions)) > MOST_FIGURES_IN_A_SENTENCE
        ):
            yield Check("", start, end, "unverified", reason="The sentence is too long to check.")
            return
        for first, last, cell in false_absences(reading, self._frames, self._directory):
            yield Check("", start + first, start + last, "unverified", cell, "There are some.")
        # A quotation or a full date picks out a review, and the other figures must fit that one.
        picked: dict[str, int] = {}
        for claim in sorted(document.claims(passage, reading), key=lambda c: not _picks_a_row(c)):
            claim = replace(claim, citations=claim.citations or implied)
            if check := self._check_claim(claim, {} if _picks_a_row(claim) else picked):
                if check.ok and check.cell and check.cell.row and _picks_a_row(claim):
                    picked.setdefault(check.cell.evidence_id, check.cell.row - 1)
                yield check

    def _check_claim(self, claim: Claim, picked: Mapping[str, int]) -> Check | None:
        figure = claim.figure

        def result(verdict: Verdict, cell: Cell | None = None, reason: str = "") -> Check:
            span = claim.offset + figure.start, claim.offset + figure.end
            return Check("", *span, verdict, cell, reason)

        sources = self._sources(claim.citations, picked)
        sources += self._sources(_inputs_beside_result(claim, sources), picked)
        finding = Matcher(claim, self._directory).find(sources) if sources else None
        if finding and finding.holds:
            return result("verified", finding.cell)
        if self._is_the_students(claim):
            return result("given", reason="The student said so.")
        if _is_scare_quote(claim) and not any(
            {"comment", "topic_id"} & {*s.frame} for s in sources
        ):
            return None
        if finding:
            return result("unverified", finding.cell, finding.reason)
        if claim.citations:
            return result("unverified", reason="It cites evidence that does not exist.")
        return result("uncited", reason="It cites no evidence.")

    def _sources(self, citations: Sequence[Citation], picked: Mapping[str, int]) -> list[Source]:
        rows: dict[str, list[int | None]] = {}
        for citation in filter(self._exists, dict.fromkeys(citations)):
            rows.setdefault(citation.evidence_id, []).append(citation.row)
        sources = []
        for id_, cited in rows.items():
            if positions := [row - 1 for row in cited if row]:
                sources.append(Source(id_, self._frames[id_], positions))
            if None in cited:
                sources.append(Source(id_, self._frames[id_], None))
                if id_ in picked:
                    sources.append(Source(id_, self._frames[id_], [picked[id_]]))
        return sources

    def _exists(self, citation: Citation) -> bool:
        frame = self._frames.get(citation.evidence_id)
        return frame is not None and (citation.row is None or 1 <= citation.row <= len(frame))

    def _is_the_students(self, claim: Claim) -> bool:
        """To repeat the student's own figure is fine; to echo their guess at a fact is not."""
        figure = claim.figure
        if figure.kind == "quotation":
            return not claim.citations and fold(figure.words).strip(" ,.") in self._said
        if (figure.kind, figure.number, figure.day, figure.words) not in self._given:
            return False
        about_a_source = "professor" in claim.subjects or "course" in claim.subjects
        if claim.citations or about_a_source:
            return bool(SECOND_PERSON.search(claim.wording))
        return True


def _inputs_beside_result(claim: Claim, sources: Sequence[Source]) -> list[Citation]:
    """In "4 + 5 = 9 units [e3]", the calculation's citation serves for its inputs too."""
    others = [replace(claim, figure=each) for each in claim.reading.figures if each != claim.figure]
    return [
        citation
        for source in sources
        if source.is_calculation
        and any(agrees(other, "result", source.frame["result"].iloc[0]) for other in others)
        for citation in citations_in(source.frame["inputs"].iloc[0])
    ]


def _picks_a_row(claim: Claim) -> bool:
    return claim.figure.kind == "quotation" or len(claim.figure.day) == 3


def _is_scare_quote(claim: Claim) -> bool:
    words = claim.figure.words
    short = len(words.split()) <= _SCARE_QUOTE_WORDS and (words.isascii() or len(words) <= 4)
    return claim.figure.kind == "quotation" and short and not any(c.isdigit() for c in words)


def verify(text: str, evidence: Mapping[str, pd.DataFrame], *, given: str = "") -> Verification:
    """Tie each figure and quotation in `text` to one cell of the evidence that it cites.

    Args:
        text: English or Chinese, in Markdown. `[e3]` cites a frame and `[e3.2]` its second row.
        evidence: Frames by id, such as `{"e1": frame}` or a consultation's `evidence`.
        given: What the student said. Their own figures need no citation.
    """
    if not all(isinstance(each, str) and len(each) <= LONGEST_TEXT for each in (text, given)):
        raise InvalidArgumentError(f"Give text of at most {LONGEST_TEXT:,} characters.")
    if not isinstance(evidence, Mapping):
        raise InvalidArgumentError('Give the evidence by id, as in {"e1": frame}.')
    checker = Checker()
    for evidence_id, frame in evidence.items():
        cited = citations_in(f"[{evidence_id}]")
        if len(cited) != 1 or cited[0].row or not isinstance(frame, pd.DataFrame):
            raise InvalidArgumentError(
                f"{evidence_id!r} must be an id such as e1, for a DataFrame."
            )
        checker.add_evidence(cited[0].evidence_id, frame)
    checker.add_students_words(given)
    return checker.check(text)
