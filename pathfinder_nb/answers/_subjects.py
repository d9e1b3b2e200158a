"""Whether a sentence is about the same people and courses as the rows that it points to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..core.frames._columns import Kind
from ..core.frames._origins import STUDENT
from ..core.text._citations import Citation
from ..core.text._language import Phrase, say
from ._references import Reference
from ._results import Cell, Check
from ._text import clean, pattern
from ._wording import cell_of, subject_words
from .checking._attachment import Attachment
from .checking._claims import Claim, Sentence
from .checking._names import Directory, Mention, Topic, name_key
from .checking._net import StudentsWords
from .checking._rows import Rows, Wanted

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

    def _strangers(self, sentence: Sentence, cited: Sequence[Citation]) -> Iterator[Mention]:
        """The courses and professors that are neither in the cited rows nor the student's words."""
        tables = [self._evidence[id_].table for id_, _ in cited]
        # What is missing from an empty result or from a student's record may well be named.
        if not tables or any(not t or t.origin is STUDENT or t.measuring("result") for t in tables):
            return
        for course in self._unfounded(sentence, "course", cited):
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
        self, sentence: Sentence, topic: Topic, cited: Sequence[Citation]
    ) -> Iterator[Mention]:
        mentions = sentence.of_topic(topic)
        typed = (each for each in mentions if each.start not in sentence.references)
        absent = [m for m in typed if not any(self._holds(c, m, sentence) for c in set(cited))]
        is_compared = Attachment(sentence.masked, {}, mentions).is_compared
        for mention in absent:
            # In "unlike Bo, Ann has 4.2 [e1.1]", Bo needs no citation of his own.
            is_a_foil = len(absent) < len(mentions) and is_compared(mention)
            if not (is_a_foil and self._is_anywhere(mention)):
                yield mention

    def _is_anywhere(self, mention: Mention) -> bool:
        return any(
            len(rows.names(rows.all(), mention.topic, mention.values))
            for rows in self._evidence.values()
        )

    def _holds(self, citation: Citation, mention: Mention, sentence: Sentence) -> bool:
        """It is the subject of a cited row, or that row's text names it."""
        rows = self._evidence[citation.evidence_id]
        table, cited = (
            rows.table,
            rows.all() if citation.row is None else np.array([citation.row - 1]),
        )
        if len(rows.names(cited, mention.topic, mention.values)):
            return True
        typed = sentence.text[mention.start : mention.end]
        # A code's number, or a name's last word, is the same in every spelling.
        clue = re.findall(
            r"[1-9]\d*" if mention.topic == "course" else r"[A-Za-z\u00c0-\u024f]+", typed
        )[-1:]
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
