"""Turns text with references and citations into a checked answer."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd

from ..core._errors import InvalidArgumentError
from ..core._loop import in_thread
from ..core._privacy import Personal
from ..core.text._citations import Citation, citations_in
from ..core.text._language import Language, say, speaking
from ._facts import facts_of
from ._references import Reference, find_references, without_open_reference, write_out
from ._results import Check, CheckedAnswer, Verification
from ._sentences import Judge, Judged
from ._tables import Table
from .checking._names import Directory
from .checking._net import Net, StudentsWords
from .checking._rows import Rows

LONGEST_TEXT = 200_000


class Checker:
    """Holds the evidence, and what the student has said, for any number of checks.

    Adding to it costs nothing. The work is done by the first check that needs it, in that
    check's thread, and a check that is stopped leaves nothing half done.
    """

    def __init__(self) -> None:
        self._directory, self._said = Directory(), StudentsWords()
        self._evidence: dict[str, Rows] = {}
        self._unread_tables: dict[str, Table] = {}
        self._unread_words: dict[str, None] = {}

    def add_evidence(
        self, evidence_id: str, frame: pd.DataFrame, *, is_users: bool = False
    ) -> None:
        table = Table(evidence_id, frame, self._directory.names_by_id, is_users=is_users)
        self._unread_tables[evidence_id] = table
        self._evidence[evidence_id] = Rows(table, self._directory)

    def add_students_words(self, text: str) -> None:
        self._unread_words[text] = None

    def was_given(self, number: float) -> bool:
        self._catch_up()
        return ("number", number, (), "") in self._said.figures

    def answer(
        self,
        text: str,
        language: Language,
        *,
        implied: Sequence[Citation] = (),
        by_code: bool = False,
        hidden: Collection[str] = (),
    ) -> CheckedAnswer:
        """Write the references out, check what is typed, and word each cited row.

        Args:
            implied: The citations of whatever has none of its own.
            by_code: Code wrote the sentences too, so they need no fact line beside them.
            hidden: The evidence that the author may not read, and so may not refer to.
        """
        with speaking(language):
            sentences, references, typed = self._check(text, implied, by_code, hidden)
            written, checks = write_out(text, references, typed)
            facts = facts_of(sentences, self._evidence, by_code=by_code)
        return CheckedAnswer(written, tuple(sorted(checks, key=lambda check: check.start)), facts)

    async def answer_off_loop(self, text: str, language: Language, **options: Any) -> CheckedAnswer:
        return await in_thread(self.answer, text, language, **options)

    def draft(self, text: str, language: Language, *, hidden: Collection[str] = ()) -> str:
        """A text that is still being written, with its references in words. Nothing is checked."""
        text = without_open_reference(text)
        with speaking(language):
            return write_out(text, list(find_references(text, self._table, hidden=hidden))).text

    def check(self, text: str) -> Verification:
        """The text stays as it is, so a reference's check points at its braces."""
        _, references, checks = self._check(text, (), False, ())
        for each in references:
            if each.fault or not each.subject:
                checks.append(each.check(text[each.start : each.end], each.start))
        return Verification(tuple(sorted(checks, key=lambda check: check.start)), text)

    def _check(
        self, text: str, implied: Sequence[Citation], by_code: bool, hidden: Collection[str]
    ) -> tuple[list[Judged], list[Reference], list[Check]]:
        self._catch_up()
        found = list(find_references(text, self._table, by_code=by_code, hidden=hidden))
        judge = Judge(text, found, Net(dict(self._evidence), self._said), self._directory)
        sentences = list(judge.sentences(implied, by_code=by_code))
        judged = {each.start: each for sentence in sentences for each in sentence.references}
        typed = [*(check for each in sentences for check in each.checks), *judge.bad_citations()]
        typed = [replace(check, text=text[check.start : check.end]) for check in typed]
        return sentences, [judged.get(each.start, each) for each in found], typed

    def _table(self, evidence_id: str) -> Table | None:
        rows = self._evidence.get(evidence_id)
        return rows.table if rows else None

    def _catch_up(self) -> None:
        for id_, table in list(self._unread_tables.items()):
            self._directory.add(table)
            self._unread_tables.pop(id_, None)
        for text in list(self._unread_words):
            self._said.add(text, self._directory)
            self._unread_words.pop(text, None)


def verify(
    text: str, evidence: Mapping[str, pd.DataFrame], *, given: Annotated[str, Personal] = ""
) -> Verification:
    """Tie each figure and quotation in `text` to one cell of the evidence that it cites.

    Args:
        text: English or Chinese, in Markdown. `[e3]` cites a frame, `[e3.2]` its second row, and
            `{e3.2.units}` refers to a cell.
        evidence: Frames by id, such as `{"e1": frame}` or a consultation's `evidence`.
        given: What the student said. Their own figures need no citation.
    """
    if not all(isinstance(each, str) and len(each) <= LONGEST_TEXT for each in (text, given)):
        raise InvalidArgumentError(
            say(
                f"Give text of at most {LONGEST_TEXT:,} characters.",
                f"请给出不超过 {LONGEST_TEXT:,} 个字符的文字。",
            )
        )
    if not isinstance(evidence, Mapping):
        raise InvalidArgumentError(
            say(
                'Give the evidence by id, as in {"e1": frame}.',
                '请按编号给出证据，例如 {"e1": frame}。',
            )
        )
    checker = Checker()
    for evidence_id, frame in evidence.items():
        cited = citations_in(f"[{evidence_id}]")
        if len(cited) != 1 or cited[0].row or not isinstance(frame, pd.DataFrame):
            raise InvalidArgumentError(
                say(
                    f"{evidence_id!r} must be an id such as e1, for a DataFrame.",
                    f"{evidence_id!r} 须是 e1 这样的编号，对应一个 DataFrame。",
                )
            )
        checker.add_evidence(cited[0].evidence_id, frame)
    checker.add_students_words(given)
    return checker.check(text)
