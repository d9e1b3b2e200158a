"""References such as `{e2.1.course_rating}`: finding them, and writing them out."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..core.frames._columns import Subject
from ..core.text._citations import CITATION_GROUP, Citation, citations_in
from ..core.text._language import Phrase, say
from ._results import Cell, Check, Verdict
from ._tables import Table
from ._text import SENTENCE_END
from ._wording import bare, cell_of, fact_line, group_words, row_count, subject_words, worded

# Whatever starts like a reference is taken for one, so that a faulty one is never shown raw.
_REFERENCE = re.compile(
    r"[{｛]{1,2} ?e(?P<id>\d{1,6})(?:\.(?P<row>\d{1,9})\b)?(?P<rest>[^{}｛｝\n]{0,120})"
    r"(?:[}｝]{1,2}|$)",
    re.IGNORECASE | re.MULTILINE,
)
_JUST_OPENED = re.compile(r"[{｛]+ ?[eE]?\Z")
_SCALE = re.compile(r"\s*(?:/|out of)\s*5(?:\.0)?(?!\.?\d)")
NO_EVIDENCE = Phrase("There is no evidence {id}.", "没有证据 {id}。")
_NO_VALUE = Phrase("(no such value)", "（没有这项数据）")


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    citation: Citation
    words: str
    """What it stands for, as plain text."""
    cell: Cell | None = None
    fault: str = ""
    subject: Subject | None = None
    """Set if it stands for a name, and so claims nothing by itself."""

    def check(self, text: str, start: int) -> Check:
        verdict: Verdict = "unverified" if self.fault else "verified"
        return Check(text, start, start + len(text), verdict, self.cell, self.fault, "reference")


def find_references(
    text: str,
    table_of: Callable[[str], Table | None],
    *,
    by_code: bool = False,
    hidden: Collection[str] = (),
) -> Iterator[Reference]:
    for match in _REFERENCE.finditer(text):
        citation = Citation(f"e{int(match['id'])}", int(match["row"]) if match["row"] else None)
        table = None if citation.evidence_id in hidden else table_of(citation.evidence_id)
        name = match["rest"].replace("\\_", "_").strip().removeprefix(".")
        found = Reference(*match.span(), citation, _NO_VALUE.say())
        if table is None or (citation.row is not None and not 1 <= citation.row <= len(table)):
            yield replace(found, fault=NO_EVIDENCE.say(id=citation))
        else:
            yield _resolved(found, table, name, by_code)


def _resolved(found: Reference, table: Table, name: str, by_code: bool) -> Reference:
    row = found.citation.row or (1 if len(table) == 1 else None)
    if name == "rows" and found.citation.row is None and name not in table.columns:
        words = row_count(table)
        return replace(found, words=words, cell=Cell(table.id, None, None, str(len(table)), words))
    is_bare = name.endswith(":value") and name not in table.columns
    name = name.removesuffix(":value") if is_bare else name
    if row is None or (name and name not in table.columns):
        form, columns = f"{{{table.id}.ROW.COLUMN}}", ", ".join(table.columns)
        asked = f"{{{found.citation}.{name}}}" if name else f"{{{found.citation}}}"
        fault = say(
            f"{asked} names no cell. Write {form}, with one of these columns: {columns}.",
            f"{asked} 没有指向任何单元格。请写成 {form}，可用的列有：{columns}。",
        )
        return replace(found, fault=fault)
    found = replace(found, citation=Citation(table.id, row))
    if not name:
        words = fact_line(table, row - 1)
        return replace(found, words=words, cell=Cell(table.id, row, None, words, words))
    column, cell = table.columns[name], cell_of(table, row - 1, name)
    subjects = subject_words(table, row - 1)
    if column.subject and column.subject != "period" and column.unit != "id":
        words = worded(table, row - 1, name)
        if column is table.subjects[column.subject]:
            words = subjects.get(column.subject, words)
        return replace(found, words=words, cell=cell, subject=column.subject)
    if is_bare and by_code:
        return replace(found, words=bare(table, row - 1, name) or "–", cell=cell)
    words = worded(table, row - 1, name) or say("all years", "所有年份")
    # One year's rating must not pass for the rating.
    if (group := group_words(table, row - 1)) and not (by_code or column.subject):
        words += say(f" ({group})", f"（{group}）")
    return replace(found, words=words, cell=cell)


class Written(NamedTuple):
    text: str
    checks: list[Check]


def write_out(text: str, references: Sequence[Reference], typed: Sequence[Check] = ()) -> Written:
    """The text with its references in words and cited, and every check at its new place."""
    written, checks, done = "", [], 0
    waiting = sorted(typed, key=lambda check: check.start, reverse=True)

    def copy_until(position: int) -> None:
        nonlocal written
        shift = len(written) - done
        while waiting and waiting[-1].start < position:
            check = waiting.pop()
            start, end = max(check.start, done), min(check.end, position)
            if start < end:
                moved = replace(check, start=start + shift, end=end + shift)
                checks.append(replace(moved, text=text[start:end]))
        written += text[done:position]

    for reference, following in itertools.zip_longest(references, references[1:]):
        limit = following.start if following else len(text)
        start, end = _with_repeats(text, reference, done, limit)
        copy_until(start)
        words = escaped(reference.words)
        if not reference.subject or reference.fault:
            checks.append(reference.check(words, len(written)))
        written += words
        if reference.cell and not _is_cited_later(text[end:limit], reference, following):
            written += f" [{reference.citation}]"
        done = end
    copy_until(len(text))
    return Written(written, checks)


def _with_repeats(text: str, reference: Reference, first: int, last: int) -> tuple[int, int]:
    """Its span, widened over words that it has itself, as in "rated {…} out of 5"."""
    start, end, words = reference.start, reference.end, reference.words.split()
    if reference.cell is None or reference.subject:
        return start, end
    before, after = text[max(first, start - 80) : start], text[end : min(last, end + 80)]
    if before.endswith(('"', "“")) and after.startswith(('"', "”")) and "“" in reference.words:
        return start - 1, end + 1
    for count in range(1, min(len(words), 5)):
        opening, closing = (re.escape(" ".join(each)) for each in (words[:count], words[-count:]))
        if lead := re.search(rf"(?i)(?<![a-z]){opening} ?\Z", before):
            start = reference.start - len(lead[0])
        if tail := re.match(rf"(?i) ?{closing}(?![a-z\d])", after):
            end = reference.end + tail.end()
    if "5" in words[1:] and (scale := _SCALE.match(after)):
        end = reference.end + scale.end()
    return start, end


def _is_cited_later(between: str, reference: Reference, following: Reference | None) -> bool:
    """A run of references to one row is cited once, at its end."""
    rest = between.partition("\n")[0]
    end = SENTENCE_END.search(rest)
    if group := CITATION_GROUP.search(rest, 0, end.end() if end else len(rest)):
        return reference.citation in citations_in(group[0])
    goes_on = end is None and rest == between
    return bool(
        goes_on and following and following.cell and following.citation == reference.citation
    )


def without_open_reference(draft: str) -> str:
    """A draft may stop in the middle of one."""
    last = next(reversed(list(_REFERENCE.finditer(draft))), None)
    if last and last.end() == len(draft) and not draft.endswith(("}", "｝")):
        return draft[: last.start()]
    return _JUST_OPENED.sub("", draft)


def escaped(words: str) -> str:
    """A source's words, such that Markdown reads nothing into them and they cite nothing."""
    words = re.sub(r"[\\|*_`~]", r"\\\g<0>", words)
    return re.sub(r"[\[【{｛]+(?=\s*[eE]\d)", "(", words)
