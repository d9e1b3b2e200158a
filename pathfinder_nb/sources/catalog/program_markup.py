"""Reads the markup of the catalog's programs into rows. What they mean is for `requirements`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.codes import find_codes
from ...core.language import Phrase
from ...requirements.programs.names import Title
from ...requirements.programs.rows import Named, ProgramPage, Row, Span, Table
from .entries import FORM_ENDINGS, read_units
from .markup import changed_page, html_of, root_of, text_of

MOST_ROWS = 5_000

_PROGRAM_LINK = re.compile(r"/departments-programs-degrees/([\w-]+/[\w-]+)/?(?:index\.\w+)?$")
_DISCONTINUED = re.compile(r" ?DISCONTINUED[^&/]*")
_TOGETHER = re.compile(r"&|\band\b", re.IGNORECASE)
_REMARK = re.compile(r"\(((?:[^()]|\([^()]*\))+)\)$")
_TOTAL = re.compile(
    r"(?i)\bsub-?total\b|^(?:\w+ ){1,4}total$|^total(?: \w+){0,4} units\b[^.]{0,30}$"
)
_KINDS: dict[str, Any] = {
    "listsum": "total",
    "areaheader": "section",
    "areasubheader": "subsection",
}

_NO_PROGRAMS = Phrase("it links to no major or minor", "其中没有任何专业或辅修的链接")
_TOO_LONG = Phrase("it has more than {most:,} rows", "它超过了 {most:,} 行")


def read_programs(page: bytes, url: str) -> dict[Title, str]:
    """The majors and minors, each with its folder."""
    found = {}
    for link in html_of(page, url).css("a"):
        folder = _PROGRAM_LINK.search(link.attributes.get("href") or "")
        if folder and (title := Title.of(text_of(link))):
            found[title] = folder[1]
    if not found:
        raise changed_page(url, _NO_PROGRAMS.say())
    return found


def read_program_page(page: bytes, url: str) -> ProgramPage:
    root = root_of(page, url)
    html = LexborHTMLParser(root.findtext("requirementstext") or "")
    if len(html.css("tr")) > MOST_ROWS:
        raise changed_page(url, _TOO_LONG.say(most=MOST_ROWS))
    for line_break in html.css("br"):
        line_break.replace_with(" ")
    tables = tuple(_tables(list(_parts(html))))
    return ProgramPage(" ".join((root.findtext("title") or "").split()), tables)


def _parts(html: LexborHTMLParser) -> Iterator[LexborNode]:
    """In the page's order, however deep a box or a fold has put them."""
    for node in html.css("h2, h3, h4, h5, h6, p, li, table.sc_courselist, dl"):
        parent = node.parent
        while parent is not None and parent.tag not in ("table", "dl", "li"):
            parent = parent.parent
        if parent is None and text_of(node):
            yield node


def _tables(parts: list[LexborNode]) -> Iterator[Table]:
    by_level: dict[str, str] = {}
    for place, node in enumerate(parts):
        tag, headings = node.tag or "", tuple(by_level.values())
        if tag.startswith("h"):
            by_level = {level: text for level, text in by_level.items() if level < tag}
            by_level[tag] = _marks_and_text(node)[1]
        elif tag == "table":
            # A mark means the nearest footnote after it, since each table may count from 1.
            lists = [each for each in (*parts[place:], *parts[:place]) if each.tag == "dl"]
            footnotes = {k: v for each in reversed(lists) for k, v in _footnotes(each).items()}
            yield Table(headings, tuple(_rows(node, footnotes)))
        elif tag != "dl":
            yield Table(headings, (Row("comment", text_of(node)),), is_prose=True)


def _footnotes(node: LexborNode) -> dict[str, str]:
    pairs = zip(node.css("dt"), node.css("dd"), strict=False)
    return {text_of(mark): text_of(words) for mark, words in pairs}


def _rows(table: LexborNode, footnotes: dict[str, str]) -> list[Row]:
    rows: list[Row] = []
    for line in table.css("tr"):
        if line.css_first("td") is None:
            continue
        row = _row(line, footnotes)
        is_alternative = "orclass" in (line.attributes.get("class") or "")
        if is_alternative and row.ways and rows and rows[-1].ways:
            rows[-1] = _with_alternative(rows[-1], row)
        elif row.text:
            rows.append(row)
    return rows


def _row(line: LexborNode, footnotes: dict[str, str]) -> Row:
    hours = line.css_first("td.hourscol")
    _, least, most = read_units(text_of(hours))
    cells = [_marks_and_text(cell) for cell in line.css("td:not(.hourscol)")] or [([], "")]
    notes = (footnotes.get(mark, "") for marks, _ in cells for mark in marks)
    classes = (line.attributes.get("class") or "").split()
    text = " ".join(words for _, words in cells).strip()
    row = Row(
        next((kind for name, kind in _KINDS.items() if name in classes), "comment"),
        text,
        None if least is None or most is None else Span(least, most),
        line.css_first("div.blockindent, .commentindent") is not None,
        # The note on discontinued courses is the same everywhere, and the catalog itself tells.
        footnotes=tuple(n for n in notes if n and not n.startswith("Course(s) discontinued")),
    )
    codes = _DISCONTINUED.sub(" ", cells[0][1]).strip(" *")
    if line.css_first("td.codecol") and (way := _way(codes)):
        remark = _REMARK.search(cells[-1][1]) if len(cells) > 1 else None
        remarks = (remark[1],) if remark and "iscontinued" not in remark[1] else ()
        words = " ".join(codes.split())
        return replace(row, kind="course", text=words, ways=(way,), remarks=remarks)
    return replace(row, kind="total") if _TOTAL.search(text) else row


def _marks_and_text(cell: LexborNode) -> tuple[list[str], str]:
    marks = []
    for raised in cell.css("sup"):
        if (text := text_of(raised)) not in ("st", "nd", "rd", "th"):
            marks += re.findall(r"\w+|\*+", text)
            raised.replace_with(" ")
    return marks, text_of(cell)


def _way(codes: str) -> tuple[Named, ...]:
    """Of "MAT/BIS 027A & 027AL": a slash joins one course's names, and "&" joins courses."""
    way: list[Named] = []
    end = 0
    for code in find_codes(codes, loosely=True):
        for course in code.courses:
            if way and len(code.courses) == 1 and not _TOGETHER.search(codes[end : code.start]):
                way[-1] += course
            else:
                way.append(course)
        end = code.end
    return tuple(way)


def _with_alternative(row: Row, other: Row) -> Row:
    *earlier, last = row.ways
    ((first, *rest),) = other.ways
    ways = (*row.ways, *other.ways)
    # "BIS 102", then "or BIS 102V & BIS 103": either form goes with the second course.
    if rest and len(last) == 1 and any(first[0] == last[0][0] + end for end in FORM_ENDINGS):
        ways = (*earlier, (last[0] + first, *rest))
    return replace(
        row,
        text=f"{row.text} {other.text}",
        ways=ways,
        units=row.units or other.units,
        remarks=row.remarks + other.remarks,
        footnotes=row.footnotes + other.footnotes,
    )
