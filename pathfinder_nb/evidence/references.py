"""References such as `{e2.1.course_rating}`, and the passages of text that hold them."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..core.columns import Subject
from ..core.language import Phrase, say
from .values import Value, is_a_name, rows_of, value_of
from .wording import (
    CITATION_GROUP,
    CLAUSE_BREAK,
    QUOTATION,
    SENTENCE_END,
    Cell,
    Check,
    Citation,
    Table,
    Verdict,
    bare,
    cell_of,
    citations_in,
    clean,
    fact_line,
    mask,
    mask_matches,
    pattern,
    without_citations,
    worded,
)

# Finding references, and writing them out.

# Whatever starts like a reference is taken for one, so that a faulty one is never shown raw.
_REFERENCE = re.compile(
    r"[{｛]{1,2} ?e(?P<id>\d{1,6})(?:\.(?P<row>\d{1,9})\b)?(?P<rest>[^{}｛｝\n]{0,120})"
    r"(?:[}｝]{1,2}|$)",
    re.IGNORECASE | re.MULTILINE,
)
_JUST_OPENED = re.compile(r"[{｛]+ ?[eE]?\Z")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")
_PHRASE_END = re.compile(rf"{CLAUSE_BREAK.pattern}|\.(?!\d)|[:!?()（）、：！？\[\n]|$")
_REACH = 80
NO_EVIDENCE = Phrase("There is no evidence {id}.", "没有证据 {id}。")
_NO_VALUE = Phrase("(no such value)", "（没有这项数据）")


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    citation: Citation
    value: Value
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
        found = Reference(*match.span(), citation, Value(_NO_VALUE.say()))
        if table is None or (citation.row is not None and not 1 <= citation.row <= len(table)):
            yield replace(found, fault=NO_EVIDENCE.say(id=citation))
        else:
            yield _resolved(found, table, name, by_code)


def _resolved(found: Reference, table: Table, name: str, by_code: bool) -> Reference:
    row = found.citation.row or (1 if len(table) == 1 else None)
    if name == "rows" and found.citation.row is None and name not in table.columns:
        value = rows_of(table)
        cell = Cell(table.id, None, None, str(len(table)), value.words)
        return replace(found, value=value, cell=cell)
    form = ""
    if name not in table.columns:
        name, _, form = name.partition(":")
    if row is None or (name and name not in table.columns):
        right, columns = f"{{{table.id}.ROW.COLUMN}}", ", ".join(table.columns)
        asked = f"{{{found.citation}.{name}}}" if name else f"{{{found.citation}}}"
        fault = say(
            f"{asked} names no cell. Write {right}, with one of these columns: {columns}.",
            f"{asked} 没有指向任何单元格。请写成 {right}，可用的列有：{columns}。",
        )
        return replace(found, fault=fault)
    found = replace(found, citation=Citation(table.id, row))
    if not name:
        words = fact_line(table, row - 1)
        return replace(found, value=Value(words), cell=Cell(table.id, row, None, words, words))
    found = replace(found, cell=cell_of(table, row - 1, name))
    if is_a_name(column := table.columns[name]):
        return replace(found, value=value_of(table, row - 1, name), subject=column.subject)
    # Code's own sentences ask for the value alone, or for it with its meaning.
    if by_code and form == "value":
        return replace(found, value=Value(bare(table, row - 1, name) or "–"))
    if by_code and form == "words":
        return replace(found, value=Value(worded(table, row - 1, name)))
    return replace(found, value=value_of(table, row - 1, name))


class Written(NamedTuple):
    text: str
    checks: list[Check]


def write_out(
    text: str,
    references: Sequence[Reference],
    typed: Sequence[Check] = (),
    *,
    by_code: bool = False,
) -> Written:
    """The text with its references in words and cited, and every check at its new place."""
    written, checks, done = "", [], 0
    headings = _headings(text, references)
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
        before = text[max(done, reference.start - _REACH) : reference.start]
        after = text[reference.end : min(limit, reference.end + _REACH)]
        words = reference.value.between(before, after, headings.get(reference.start, ""))
        lead, tail = _repeats(before, words, after) if reference.cell else (0, 0)
        words, end = escaped(words), reference.end + tail
        copy_until(reference.start - lead)
        if not reference.subject or reference.fault:
            checks.append(reference.check(words, len(written)))
        written += words
        done = end
        if reference.cell and not _is_cited_later(text[end:limit], reference, following):
            if not by_code:  # so that it does not part "14" from "ratings"
                done = _end_of_phrase(text, end, min([limit, *(e.start for e in waiting[-1:])]))
                written += text[end:done]
            written += f" [{reference.citation}]"
    copy_until(len(text))
    return Written(written, checks)


def _headings(text: str, references: Sequence[Reference]) -> dict[int, str]:
    """The column's heading for each reference that is alone in its cell, by its start."""
    starts = [each.start for each in references]
    found: dict[int, str] = {}
    for passage in passages(blanked(text, references)) if references and "|" in text else ():
        if passage.is_cell and passage.labels:
            first, last = (bisect.bisect_left(starts, at) for at in passage.span)
            if last - first == 1:
                found[starts[first]] = text[slice(*passage.labels[0])]
    return found


def blanked(text: str, references: Iterable[Reference]) -> str:
    """So that the full stops in references end no sentence."""
    return mask(text, ((each.start, each.end) for each in references), "r")


def _repeats(before: str, words: str, after: str) -> tuple[int, int]:
    """How many characters on each side the value has itself, as in "grade {…} or better"."""
    if before.endswith(('"', "“")) and after.startswith(('"', "”")) and words.startswith("“"):
        return 1, 1
    parts = [match.span() for match in _WORD.finditer(words)]
    lead = tail = 0
    for (_, end), (start, _) in zip(parts[:-1][:4], parts[:0:-1], strict=False):
        if found := re.search(rf"(?i)(?<![a-z\d]){re.escape(words[:end])} ?\Z", before):
            lead = len(found[0])
        if found := re.match(rf"(?i) ?{re.escape(words[start:])}(?![a-z\d])", after):
            tail = found.end()
    return lead, tail


def _end_of_phrase(text: str, start: int, limit: int) -> int:
    """Where there is none before the limit, the start."""
    stop = _PHRASE_END.search(text, start)
    if stop is None or stop.start() > limit:
        return start
    return start + len(text[start : stop.start()].rstrip())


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


# Quoting a source, so that its words show as they were written.

JOINER = "\u2060"
"""It has no width, and after a bracket it keeps "[e1.1]" from being read as ours."""

_LIKE_OURS = re.compile(r"[\[【{｛](?=\s*[eE]\d)")
# Emphasis, a table's bar or an entity anywhere; a heading, a quote, a list or a fold at the start.
_MARKUP = re.compile(r"[\\|*_`~]|&(?=#?\w+;)|^(?:[#>]|[-+](?=[-\s])|:(?=::))")
_NUMBERED_ITEM = re.compile(r"^\d{1,9}(?=[.)]\s)")


def citing_nothing(words: str) -> str:
    """A source's words, such that no reference or citation is found in them."""
    return _LIKE_OURS.sub(rf"\g<0>{JOINER}", words)


def escaped(words: str) -> str:
    """A source's words, such that Markdown reads nothing into them and they cite nothing."""
    words = _MARKUP.sub(r"\\\g<0>", words)
    return citing_nothing(_NUMBERED_ITEM.sub(r"\g<0>\\", words))


# Cuts Markdown into sentences and table cells, each with the text that it leans on.

Span = tuple[int, int]

_MARKER = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6}\s+(?:\d+[.)]\s)?)|(?P<quote>>\s*)"
    r"|(?P<item>(?:[-*+•·]\s|\**\(?\d{1,2}[.)](?!\d)|\d{1,2}、|（\d{1,2}）)\s*))?"
)
_BOLD_LINE = re.compile(r"\*\*[^*.。]+\*\*[:：]?\s*")
_TABLE_RULE = re.compile(r"[\s|:]*-[-\s|:]*")
_RANK_HEADER = pattern(r"\s*(?:#|no\.?|rank(?:ing)?|row|step|order|priority|排名|名次|序号)\s*")
_ABOUT_OTHER_COURSES = pattern(r"prereq|require|notes?\b|comment|先修|要求|备注")


@dataclass(frozen=True)
class Passage:
    span: Span
    labels: tuple[Span, ...] = ()
    """What says who and what this is about, nearest first: a header, a parent item, a heading."""
    neighbours: tuple[Span, ...] = ()
    """The other cells of its row."""
    sources: tuple[Span, ...] = ()
    """Where a citation may stand for this passage, if it has none of its own."""
    previous: Span | None = None
    """The sentence before, to which a pronoun may refer."""
    is_cell: bool = False
    is_header: bool = False
    is_quoted: bool = False


def passages(text: str) -> Iterator[Passage]:
    plain = clean(text)
    unquoted = mask_matches(plain, QUOTATION, "q")
    lines = [match.span() for match in re.finditer(r"[^\n]*\S[^\n]*", text)]
    heading: tuple[Span, ...] = ()
    lead: tuple[Span, ...] = ()
    parents: list[tuple[int, Span]] = []
    position = 0
    while position < len(lines):
        start, end = lines[position]
        if rows := _table_at(unquoted, lines, position):
            position += len(rows)
            after = [line for line in lines[position : position + 1] if _is_caption(plain, line)]
            yield from _cells(unquoted, rows, (*lead, *heading), (*lead, *after))
            continue
        position += 1
        marker = _MARKER.match(text, start, end)
        assert marker is not None
        body = marker.end(), end
        labels, sources = heading, heading
        is_heading = marker["heading"] or _BOLD_LINE.fullmatch(text, start, end)
        if is_heading:
            heading, lead, parents, labels, sources = (body,), (), [], (), ()
        elif marker["item"] or marker["quote"] or (parents and marker["indent"]):
            depth = len(marker["indent"])
            parents = [parent for parent in parents if parent[0] < depth]
            above = (*(span for _, span in reversed(parents)), *lead)
            labels = (*above, *heading)
            sources = (*(span for span in above if _introduces(plain, span)), *heading)
            parents.append((depth, body))
        else:
            parents = []
        if marker["quote"] and not QUOTATION.search(plain, *body):
            yield Passage(body, labels, sources=sources, is_quoted=True)
            continue
        sentences = _sentences(unquoted, body)
        for previous, span in zip([None, *sentences], sentences, strict=False):
            yield Passage(span, labels, sources=sources, previous=previous)
        if not parents and not is_heading:
            lead = tuple(sentences[-1:])


def line_at(text: str, position: int) -> Span:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def _sentences(text: str, line: Span) -> list[Span]:
    cuts = [line[0], *(match.end() for match in SENTENCE_END.finditer(text, *line)), line[1]]
    return [(start, end) for start, end in itertools.pairwise(cuts) if text[start:end].strip()]


def _introduces(text: str, span: Span) -> bool:
    """Whether the line is a lead-in, such as `Ratings [e1]:`, and not a sentence of its own."""
    return not without_citations(text[slice(*span)]).rstrip().endswith((".", "。"))


def _is_caption(text: str, line: Span) -> bool:
    rest = without_citations(text[slice(*line)])
    return bool(re.match(r"(?i)\W*(?:$|source|data|from|(?:数据)?来源)", rest))


def _table_at(text: str, lines: Sequence[Span], first: int) -> list[Span]:
    def is_row(number: int) -> bool:
        return number < len(lines) and "|" in text[slice(*lines[number])]

    if not (is_row(first) and is_row(first + 1) and _TABLE_RULE.fullmatch(text, *lines[first + 1])):
        return []
    last = first + 2
    while is_row(last) and lines[last][0] - lines[last - 1][1] == 1:
        last += 1
    return list(lines[first:last])


def _cells(
    text: str, rows: Sequence[Span], labels: tuple[Span, ...], sources: tuple[Span, ...]
) -> Iterator[Passage]:
    headers = _split_row(text, rows[0])
    for header in headers:
        yield Passage(header, labels, sources=(rows[0], *rows[2:3], *sources), is_header=True)
    for row in rows[2:]:
        columns = [
            (header, cell)
            for header, cell in itertools.zip_longest(headers, _split_row(text, row))
            if cell and not (header and _RANK_HEADER.fullmatch(text, *header))
        ]
        naming = [c for h, c in columns if not (h and _ABOUT_OTHER_COURSES.search(text, *h))]
        for header, cell in columns:
            above = (header,) if header else ()
            yield Passage(
                cell,
                labels=(*above, *(label for label in naming[:1] if label != cell), *labels),
                neighbours=tuple(other for other in naming if other != cell),
                sources=(*above, row, rows[0], *sources),
                is_cell=True,
            )


def _split_row(text: str, row: Span) -> list[Span]:
    bars = [at for at in range(*row) if text[at] == "|" and text[at - 1 : at] != "\\"]
    cells = [(left + 1, right) for left, right in itertools.pairwise([row[0] - 1, *bars, row[1]])]
    outer = {0, len(cells) - 1}
    return [cell for n, cell in enumerate(cells) if n not in outer or text[slice(*cell)].strip()]
