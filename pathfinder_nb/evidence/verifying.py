"""`pf.verify`: turns text with references and citations into a checked answer."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.columns import STUDENT, Kind
from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Language, Phrase, say, speaking
from ..core.loop import checkpoint, in_thread
from ..core.messages import listed
from ..core.names import name_key
from .claims import MOST_IN_A_SENTENCE, Attachment, Claim, Document, Sentence
from .references import (
    NO_EVIDENCE,
    Passage,
    Reference,
    blanked,
    find_references,
    passages,
    without_open_reference,
    write_out,
)
from .subjects import Directory, Mention, Rows, Topic, Wanted
from .typed_figures import Net, StudentsWords, figures_in
from .wording import (
    CITATION_GROUP,
    Cell,
    Check,
    CheckedAnswer,
    Citation,
    Fact,
    Table,
    Verification,
    cell_of,
    citations_in,
    clean,
    fact_line,
    pattern,
    phrase_at,
    subject_words,
    summary_line,
)

# Whether a sentence is about the same people and courses as the rows that it points to.

_MOST_TEXTS_READ = 200
_THERE_ARE_SOME = Phrase("There are some.", "实际上是有的。")
_STRANGER = Phrase("{name} is not in the cited rows.", "所引用的数据行中没有 {name}。")
_NO_PREREQUISITES = pattern(
    r"(?:\bno|n['’]t (?:have|require|list)(?: any)?|\bnot (?:have|require|list)(?: any)?"
    r"|without(?: any)?) (?:(?:formal|official|listed|specific|stated) )?pre-?req(?:uisite)?s?\b"
    r"(?! (?:other|beyond|except|besides|left|remaining|missing))"
    r"|(?:没有|无需?|不需要)(?:任何)?(?:先修|前置)(?:课程?|要求)?"
)


class Subjects:
    def __init__(
        self, evidence: Mapping[str, Rows], directory: Directory, said: StudentsWords
    ) -> None:
        self._evidence, self._directory, self._said = evidence, directory, said

    def checks(self, sentence: Sentence, cited: Sequence[Citation]) -> Iterator[Check]:
        """The wrong claims that can be told without a figure."""
        for start, end, cell in self._false_absences(sentence):
            yield Check("", start, end, "unverified", cell, _THERE_ARE_SOME.say())
        for each in self._strangers(sentence, cited):
            reason = _STRANGER.say(name=sentence.text[each.start : each.end])
            yield Check("", each.start, each.end, "unverified", None, reason)

    def misplaced(self, reference: Reference, claim: Claim, cited: Sequence[Citation]) -> str:
        """Why the reference cannot stand in its sentence, if it cannot."""
        id_, number = reference.citation
        if reference.cell is None or number is None:
            return ""
        rows, row = self._evidence[id_], np.array([number - 1])
        column = rows.table.columns.get(reference.cell.column or "")
        for topic in rows.table.subjects.keys() - {"period"}:
            if topic == "course" and column and column.scope == "all courses":
                continue
            said = claim.about.get(topic)
            if topic == "course" and self._is_in_passing(reference, claim, cited):
                continue
            is_wrong = said is not None and not len(rows.about(row, {topic: said}))
            if is_wrong or (
                topic != "course" and any(self._unfounded(claim.sentence, topic, cited))
            ):
                about = say(", ", "，").join(subject_words(rows.table, number - 1).values())
                return say(
                    f"{reference.citation} is about {about}, but the sentence names another.",
                    f"{reference.citation} 说的是 {about}，但这句话说的不是。",
                )
        return ""

    def _is_in_passing(self, reference: Reference, claim: Claim, cited: Sequence[Citation]) -> bool:
        """The sentence's courses are accounted for, so none is this row's by mistake.

        A rule or a reason names other courses itself. A figure leaves them to the other rows.
        """
        (id_, number), cell = reference.citation, reference.cell
        rows = self._evidence[id_]
        column = rows.table.columns.get(cell.column or "") if cell else None
        if not (column and column.names_others):
            if len(rows.names(np.array([(number or 1) - 1]), "course", claim.courses)):
                return False  # it may have been swapped with another
            cited = [each for each in cited if each != reference.citation]
        return not any(self._unfounded(claim.sentence, "course", cited))

    def _strangers(self, sentence: Sentence, cited: Sequence[Citation]) -> Iterator[Mention]:
        """The courses and professors that are neither in the cited rows nor the student's words."""
        tables = [self._evidence[id_].table for id_, _ in cited]
        # What is missing from an empty result or from a student's record may well be named.
        if not tables or any(not t or t.origin is STUDENT or t.measuring("result") for t in tables):
            return
        for course in self._unfounded(sentence, "course", cited, any_known=True):
            if course.values.isdisjoint(self._said.courses):
                yield course
        has_people = any("professor" in table.subjects for table in tables)
        for person in self._unfounded(sentence, "professor", cited):
            typed = sentence.text[person.start : person.end]
            is_a_person = person.values or has_people or re.match(r"Prof|Dr|.*[授师]$", typed)
            surname = name_key(typed).split()[-1]
            if is_a_person and not pattern(rf"\b{re.escape(surname)}s?\b").search(self._said.text):
                yield person

    def _unfounded(
        self,
        sentence: Sentence,
        topic: Topic,
        cited: Sequence[Citation],
        *,
        any_known: bool = False,
    ) -> Iterator[Mention]:
        mentions = sentence.of_topic(topic)
        typed = (each for each in mentions if each.start not in sentence.references)
        absent = [m for m in typed if not any(self._holds(c, m, sentence) for c in set(cited))]
        attachment = Attachment(sentence.masked, {}, mentions)
        for mention in absent:
            # In "unlike Bo, Ann has 4.2 [e1.1]", Bo needs no citation of his own. Nor does a course
            # that the advice goes on to, unless it is said to be required.
            is_next = any_known and not attachment.is_aside(mention)
            is_a_foil = len(absent) < len(mentions) and (attachment.is_compared(mention) or is_next)
            if not (is_a_foil and self._is_anywhere(mention, sentence)):
                yield mention

    def _is_anywhere(self, mention: Mention, sentence: Sentence) -> bool:
        return any(self._holds(Citation(id_, None), mention, sentence) for id_ in self._evidence)

    def _holds(self, citation: Citation, mention: Mention, sentence: Sentence) -> bool:
        """It is the subject of a cited row, or that row's text names it."""
        rows = self._evidence[citation.evidence_id]
        table, cited = (
            rows.table,
            rows.all() if citation.row is None else np.array([citation.row - 1]),
        )
        if len(rows.names(cited, mention.topic, mention.values)):
            return True
        # A code's number, or a name's last word, is the same in every spelling.
        if mention.topic == "course":
            clue = re.findall(r"[1-9]\d*", " ".join(sorted(mention.values)))[-1:]
        else:
            typed = sentence.text[mention.start : mention.end]
            clue = re.findall(r"[A-Za-z\u00c0-\u024f]+", typed)[-1:]
        for column in table.columns.values():
            if column.kind is not Kind.TEXT or column.unit or not clue:
                continue
            likely = cited
            if len(cited) > _MOST_TEXTS_READ:
                likely = np.fromiter(rows.texts(column.name).rows_that_may_hold(clue[0]), int)
            for text in set(map(str, table.frame[column.name].iloc[likely[:_MOST_TEXTS_READ]])):
                if clue[0].lower() in text.lower() and self._names(text, mention, column.subject):
                    return True
        return False

    def _names(self, text: str, mention: Mention, subject: str | None) -> bool:
        if mention.topic != "course":
            return subject is None
        found = {key for each in self._directory.find(clean(text))[0] for key in each.values}
        # "The MAT 21 series" is borne out by MAT 21A.
        return not mention.values.isdisjoint(
            found | {re.sub(r"(?<=\d)[A-Z]+$", "", key) for key in found}
        )

    def _false_absences(self, sentence: Sentence) -> Iterator[tuple[int, int, Cell]]:
        """Catches "it has no prerequisites" where some are listed. Weak models often say so."""
        for match in _NO_PREREQUISITES.finditer(sentence.masked):
            courses = sentence.of_topic("course")
            named = [each for each in courses if each.end <= match.start()][-1:] or courses[:1]
            wanted: Wanted = {"course": named[0].values} if named else {}
            entries = [
                (rows.table, row, column.name)
                for rows in self._evidence.values()
                for column in rows.table.measuring("prerequisites")
                for row in rows.about(rows.all(), wanted)[:_MOST_TEXTS_READ].tolist()
            ]
            if entries and all(
                str(table.value(row, name) or "").strip() for table, row, name in entries
            ):
                yield *match.span(), cell_of(*entries[-1])


# Goes through a text sentence by sentence, and puts each to every check.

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
        for passage in passages(blanked(self._text, self._references)):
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
        return Judged(sentence, cited, checks, list(references.values()))


# The fact lines of an answer: one for each row that it cites or speaks of.

_MOST_ROWS_OF_A_FRAME = 6


def facts_of(
    sentences: Iterable[Judged], evidence: Mapping[str, Rows], *, by_code: bool
) -> tuple[Fact, ...]:
    columns: dict[Citation, list[str]] = {}
    for each in sentences:
        cells = [check.cell for check in each.checks if check.cell]
        cells += [reference.cell for reference in each.references if reference.cell]
        rows = [row for citation in each.citations for row in _rows_meant(citation, each, evidence)]
        for row in rows:
            used = (cell.column for cell in cells if (cell.evidence_id, cell.row) == row)
            columns.setdefault(row, []).extend(filter(None, used))
    facts = []
    for citation, used_columns in columns.items():
        table = evidence[citation.evidence_id].table
        line = (
            fact_line(table, citation.row - 1, used_columns)
            if citation.row
            else summary_line(table)
        )
        facts.append(Fact(line, str(citation), table.source.say(), beside=not by_code))
    return tuple(facts)


def _rows_meant(citation: Citation, judged: Judged, evidence: Mapping[str, Rows]) -> list[Citation]:
    """A frame that is cited whole stands for the rows that the sentence names, if they are few."""
    rows, id_ = evidence[citation.evidence_id], citation.evidence_id
    is_counted = any(each.citation == citation for each in judged.references)
    if citation.row or is_counted or judged.sentence is None:
        return [citation]
    named = rows.all()
    for topic in rows.table.subjects:
        keys = frozenset().union(*(each.values for each in judged.sentence.of_topic(topic)))
        narrowed = rows.names(named, topic, keys)
        named = narrowed if len(narrowed) else named
    numbers = [int(row) + 1 for row in named] if len(named) <= _MOST_ROWS_OF_A_FRAME else []
    matched = [c.cell.row for c in judged.checks if c.cell and c.cell.evidence_id == id_]
    if len(named) == len(rows.table) and matched:
        numbers = []
    return [Citation(id_, number) for number in dict.fromkeys([*numbers, *matched])] or [citation]


# The checker.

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
        self._noted: set[tuple[object, ...]] = set()
        self._unread_notes: dict[str, None] = {}

    def add_evidence(
        self, evidence_id: str, frame: pd.DataFrame, *, is_users: bool = False, supposing: str = ""
    ) -> None:
        names = self._directory.names_by_id
        table = Table(evidence_id, frame, names, is_users=is_users, supposing=supposing)
        self._unread_tables[evidence_id] = table
        self._evidence[evidence_id] = Rows(table, self._directory)

    def add_students_words(self, text: str) -> None:
        self._unread_words[text] = None

    def add_our_words(self, text: str) -> None:
        """A caveat or a notice. Whoever repeats one of its figures has made nothing up."""
        self._unread_notes[text] = None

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
            written, checks = write_out(text, references, typed, by_code=by_code)
            facts = facts_of(sentences, self._evidence, by_code=by_code)
        return CheckedAnswer(written, tuple(sorted(checks, key=lambda check: check.start)), facts)

    async def answer_off_loop(self, text: str, language: Language, **options: Any) -> CheckedAnswer:
        return await in_thread(self.answer, text, language, **options)

    def draft(self, text: str, language: Language, *, hidden: Collection[str] = ()) -> str:
        """A text that is still being written, with its references in words. Nothing is checked."""
        text = without_open_reference(text)
        with speaking(language):
            return write_out(text, list(find_references(text, self._table, hidden=hidden))).text

    def check(self, text: str, hidden: Collection[str] = ()) -> Verification:
        """The text stays as it is, so a reference's check points at its braces."""
        _, references, checks = self._check(text, (), False, hidden)
        for each in references:
            if each.fault or not each.subject:
                checks.append(each.check(text[each.start : each.end], each.start))
        return Verification(tuple(sorted(checks, key=lambda check: check.start)), text)

    def _check(
        self, text: str, implied: Sequence[Citation], by_code: bool, hidden: Collection[str]
    ) -> tuple[list[Judged], list[Reference], list[Check]]:
        self._catch_up()
        found = list(find_references(text, self._table, by_code=by_code, hidden=hidden))
        net = Net(dict(self._evidence), self._said, frozenset(self._noted))
        judge = Judge(text, found, net, self._directory)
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
        for text in list(self._unread_notes):
            self._noted.update(figures_in(text, self._directory))
            self._unread_notes.pop(text, None)


def verify(text: str, evidence: Mapping[str, pd.DataFrame], *, given: str = "") -> Verification:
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
        with contextlib.suppress(InvalidArgumentError):  # a frame of one's own has no notes
            checker.add_our_words("\n".join(info(frame).notes))
    checker.add_students_words(given)
    return checker.check(text)


# What the model and the student are told about the checks that failed.

_MOST_REPORTED = 12

_UNVERIFIED = Phrase(
    "Unverified, so do not rely on: {phrases}.", "以下内容未能核实，请勿依赖：{phrases}。"
)
_SOURCE_SAYS = Phrase("“{phrase}” (the source says: {words})", "“{phrase}”（来源中为：{words}）")


def for_model(text: str, figures: Sequence[Check], hidden: Collection[str] = ()) -> str:
    """Empty if nothing failed. `hidden` is the evidence that the model may not read."""
    told = []
    for check in figures:
        if not check.ok:
            cell = f" {check.cell}." if check.cell and check.cell.evidence_id not in hidden else ""
            told.append(f"“{phrase_at(text, check.start, check.end)}”: {check.reason}{cell}")
    return " ".join(list(dict.fromkeys(told))[:_MOST_REPORTED])


def for_student(text: str, figures: Sequence[Check], language: Language) -> str:
    """Empty if nothing failed."""
    told: dict[str, str] = {}
    for check in figures:
        if not check.ok:
            phrase, cell = phrase_at(text, check.start, check.end), check.cell
            if cell and check.basis == "typed" and 0 < len(cell.words) <= 80:
                told[phrase] = _SOURCE_SAYS.say(language, phrase=phrase, words=cell.words)
            told.setdefault(phrase, f"“{phrase}”")
    with speaking(language):
        return _UNVERIFIED.say(phrases=listed(list(told.values()))) if told else ""
