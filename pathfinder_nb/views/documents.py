"""One description of a document, and its renderers: HTML, Markdown and a workbook.

Reports, plan pages, advisee pages and the static forms of widgets are all made of these blocks.
A `str` is always text, and each renderer escapes it. Only `Markup` passes as it is.
"""

from __future__ import annotations

import contextlib
import io
import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any, Literal, NamedTuple, assert_never

import pandas as pd

from ..core.language import Language
from .labels import web_link


class Markup(NamedTuple):
    """What is safe in a format already, such as a checked answer or a plan's board."""

    html: str
    markdown: str = ""


class Link(NamedTuple):
    """It shows its own address, and is plain text unless that is on the web."""

    address: str


class Styled(NamedTuple):
    style: Literal["strong", "em", "small"]
    words: Words


Words = str | Markup | Link | Styled | list["Words"]
"""What goes in a line. The items of a list follow one another with a space between."""


@dataclass(frozen=True)
class Heading:
    words: Words
    level: int = 2
    anchors: Sequence[str] = ()


@dataclass(frozen=True)
class Paragraph:
    words: Words
    kind: Literal["plain", "warning", "small print"] = "plain"


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Items:
    """Each item is one block or several."""

    items: Sequence[Sequence[Block]]
    kind: Literal["bullets", "numbers", "key", "facts"] = "bullets"


@dataclass(frozen=True)
class Summary:
    """Each heading with its lines."""

    entries: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Table:
    headings: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    anchors: Sequence[str] = ()
    """One a row. It is what a citation leads to, and it heads its row."""
    stressed: frozenset[tuple[int, int]] = frozenset()
    """Cells, by row and column."""


@dataclass(frozen=True)
class Figure:
    title: str
    image: str | None
    """As a data address."""
    caption: Words
    values: Sequence[Sequence[str]] = ()
    """Headings and rows, for Markdown, whose viewers may show no image that is held in a file."""


@dataclass(frozen=True)
class Folded:
    """It opens on a click. Markdown and paper do without it."""

    summary: str
    blocks: Sequence[Block]


Block = Heading | Paragraph | Code | Items | Summary | Table | Figure | Folded | Markup


@dataclass(frozen=True)
class Document:
    title: str
    language: Language
    blocks: Sequence[Block]
    style: str = ""
    """In place of the usual style sheet."""
    generator: str = "pathfinder-nb"


# HTML.

_LONG_CELL = 40
_COLUMNS_ON_PAPER = 12
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_page(document: Document) -> bytes:
    """One file that loads nothing, and prints well."""
    style = document.style or files(__package__).joinpath("templates/page.css").read_text("utf-8")
    lines = [
        f'<!doctype html>\n<html lang="{document.language}">\n<head>\n<meta charset="utf-8">',
        f'<meta name="generator" content="{escape(document.generator)}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="referrer" content="no-referrer">',
        f"<title>{escape(document.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>",
        as_html([Heading(document.title, 1), *document.blocks]),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def as_html(blocks: Iterable[Block]) -> str:
    """A fragment, which takes its style from the page or the notebook that it is in."""
    return "\n".join(filter(None, map(_html_of, blocks)))


def _html_of(block: Block) -> str:
    match block:
        case Markup():
            return block.html
        case Heading(words, level, anchors):
            places = "".join(f'<span id="{escape(each)}"></span>' for each in anchors)
            return f"<h{level}>{places}{_inline(words)}</h{level}>"
        case Paragraph(words, "small print"):
            return _tagged("p", _tagged("small", _inline(words)), "about")
        case Paragraph(words, kind):
            return _tagged("p", _inline(["⚠", words] if kind == "warning" else words))
        case Code(text):
            return f"<pre><code>{escape(text)}</code></pre>"
        case Items(items, "facts"):
            return _tagged("div", as_html(itertools.chain(*items)), "pf-facts")
        case Items(items, kind):
            lines = "".join(f"<li>{as_html(item)}</li>" for item in items)
            return _tagged("ul" if kind == "bullets" else "ol", lines, "about" * (kind == "key"))
        case Summary(entries):
            return _tagged("dl", "".join(itertools.starmap(_html_entry, entries.items())))
        case Table():
            return _html_table(block)
        case Figure(title, image, caption):
            described = escape(title or (caption if isinstance(caption, str) else ""))
            picture = f'<img alt="{described}" src="{escape(image)}">' if image else ""
            below = _tagged("figcaption", _inline(caption), "about")
            return (
                f"<figure>{_tagged('p', _tagged('strong', escape(title)))}{picture}{below}</figure>"
            )
        case Folded(summary, blocks):
            return _tagged(
                "details", f"<summary>{escape(summary)}</summary>{as_html(blocks)}", "about"
            )
    assert_never(block)


def _html_entry(heading: str, lines: Sequence[str]) -> str:
    return f"<dt>{escape(heading)}</dt>" + "".join(f"<dd>{escape(line)}</dd>" for line in lines)


def _html_table(table: Table) -> str:
    def is_long(words: Words) -> bool:
        return len(words.address if isinstance(words, Link) else words) > _LONG_CELL

    # Paper cannot scroll, so there each row of a wide table is a paragraph of labelled values.
    width = sum(3 if any(map(is_long, column)) else 1 for column in zip(*table.rows, strict=False))
    is_wide = width > _COLUMNS_ON_PAPER

    def cell(words: Words, row: int, column: int) -> str:
        classes = ["long"] * is_long(words) + ["cited"] * ((row, column) in table.stressed)
        marked = f' class="{" ".join(classes)}"' if classes else ""
        if is_wide and isinstance(heading := table.headings[column], str):
            marked += f' data-label="{escape(heading)}"'
        return f"<td{marked}>{_inline(words)}</td>"

    headings = "".join(f"<th>{_inline(each)}</th>" for each in table.headings)
    lines = [f"<thead><tr>{'<td></td>' * bool(table.anchors)}{headings}</tr></thead>"]
    for at, row in enumerate(table.rows):
        cells = "".join(cell(words, at, column) for column, words in enumerate(row))
        anchor = escape(table.anchors[at]) if table.anchors else None
        lines.append(
            f'<tr id="{anchor}"><th>{anchor}</th>{cells}</tr>' if anchor else f"<tr>{cells}</tr>"
        )
    opening = f'<div class="scroll{" wide" * is_wide}" tabindex="0"><table>'
    return "\n".join([opening, *lines, "</table></div>"])


def _inline(words: Words) -> str:
    match words:
        case Markup():
            return words.html
        case Link(address) if web_link(address):
            return f'<a href="{escape(address)}">{escape(address)}</a>'
        case Link(address):
            return escape(address)
        case Styled(style, inner):
            return _tagged(style, _inline(inner))
        case list():
            return " ".join(filter(None, map(_inline, words)))
    return escape(words)


def _tagged(tag: str, html: str, class_: str = "") -> str:
    """Nothing, if there is nothing to put in it."""
    marked = f' class="{class_}"' if class_ else ""
    return f"<{tag}{marked}>{html}</{tag}>" if html else ""


# Markdown, in which no viewer finds a tag, a link or an image that is not ours.

# What viewers turn into a link unasked. Only a code span stops them all.
_ADDRESS = re.compile(
    r"((?<![a-z0-9.+-])"
    r"(?:[a-z0-9.+-]++://|www\.|[\w.+-]++@|[a-z0-9.-]{1,200}\.(?:com|org|net|edu|gov|io|cn)\b)"
    r"[\w./:?#@&=%+~-]*+)",
    re.IGNORECASE | re.ASCII,
)


def as_markdown(document: Document) -> bytes:
    parts = map(_markdown_of, [Heading(document.title, 1), *document.blocks])
    return "\n\n".join(filter(None, parts)).encode(errors="replace") + b"\n"


def inert_markdown(text: str) -> str:
    """Someone else's Markdown. It keeps its lists and emphasis, and can load or link nothing."""
    if _ADDRESS.search(text):  # its own backticks could pair with ours
        text = text.replace("`", "'")
    return _around_addresses(text, _inert)


def plain_markdown(text: str) -> str:
    """Text on one line, such that Markdown reads nothing into it."""
    return _around_addresses(" ".join(text.split()), _escaped)


def _markdown_of(block: Block) -> str:
    match block:
        case Markup():
            return block.markdown
        case Heading(words, level):
            return f"{'#' * level} {_line(words)}"
        case Paragraph(words, kind):
            return f"> ⚠ {_line(words)}" if kind == "warning" else _line(words)
        case Code(text):
            return "\n".join(f"    {line}" for line in text.splitlines())
        case Items(items, kind):
            lines = (" ".join(" ".join(map(_markdown_of, item)).split()) for item in items)
            marks = (f"{n}." if kind in ("numbers", "key") else "-" for n in itertools.count(1))
            return "\n".join(f"{mark} {line}" for line, mark in zip(lines, marks, strict=False))
        case Summary(entries):
            return "\n".join(f"- {_line([Styled('strong', k), *v])}" for k, v in entries.items())
        case Table():
            return _markdown_table(block)
        case Figure(title, image, caption, values):
            picture = f"![{plain_markdown(title)}]({image})" if image else ""
            table = _markdown_table(Table(values[0], values[1:])) if len(values) > 1 else ""
            parts = [_line(Styled("strong", title)), picture, _line(caption), table]
            return "\n\n".join(filter(None, parts))
        case Folded():
            return ""
    assert_never(block)


def _markdown_table(table: Table) -> str:
    headings, rows = list(table.headings), list(table.rows)
    if table.anchors:
        headings = ["", *headings]
        rows = [[anchor, *row] for anchor, row in zip(table.anchors, rows, strict=True)]
    lines = [map(_line, headings), ["---"] * len(headings), *(map(_line, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _line(words: Words) -> str:
    match words:
        case Markup():
            return words.markdown
        case Link(address):
            return (
                f"<{address.replace('|', '%7C')}>" if web_link(address) else plain_markdown(address)
            )
        case Styled(style, inner):
            mark, text = {"strong": "**", "em": "*", "small": "*"}[style], _line(inner)
            return f"{mark}{text}{mark}" if text else ""
        case list():
            return " ".join(filter(None, map(_line, words)))
    return plain_markdown(words)


def _around_addresses(text: str, treat: Callable[[str], str]) -> str:
    pieces = enumerate(_ADDRESS.split(text))
    return "".join(f"`{piece}`" if at % 2 else treat(piece) for at, piece in pieces)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#~$]|&(?=\S)", r"\\\g<0>", text)


def _inert(text: str) -> str:
    """Keeps its lists and emphasis. A last backslash would undo the backtick after it."""
    return re.sub(r"\]([(:])", r"]\\\1", text.replace("<", "&lt;")).rstrip("\\")


# A workbook, in which text stays text and numbers stay numbers.

_LONGEST_CELL = 32_767  # Excel's
_EXACT_DIGITS = 10**15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Sheet(NamedTuple):
    title: str
    rows: Iterable[Sequence[object]]
    frozen_at: str | None = None
    """The first cell that scrolls, such as B2."""
    widths: Sequence[float] = ()


def as_workbook(sheets: Iterable[Sheet]) -> bytes:
    import openpyxl
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    try:
        for title, rows, frozen_at, widths in sheets:
            sheet = book.create_sheet(title)
            sheet.freeze_panes = frozen_at
            for number, width in enumerate(widths, 1):
                sheet.column_dimensions[get_column_letter(number)].width = width
            for row in rows:
                _append_row(sheet, row)
            sheet.close()  # each open one holds a file
        book.save(file := io.BytesIO())
    except BaseException:
        _discard_scratch_files(book)
        raise
    return file.getvalue()


def _append_row(sheet: Any, values: Sequence[object]) -> None:
    from openpyxl.cell import WriteOnlyCell

    cells = [WriteOnlyCell(sheet, _storable(value)) for value in values]
    for cell in (each for each in cells if isinstance(each.value, str)):
        cell.data_type = "s"  # or "=1+1" is a formula, and "#N/A" an error
        cell.quotePrefix = str(cell.value).startswith(("=", "+", "-", "@"))  # even after an edit
    sheet.append(cells)


def _storable(value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.tz_localize(None).to_pydatetime()
    value = value.item() if hasattr(value, "item") else value
    if not isinstance(value, str) and math.isfinite(value) and abs(value) < _EXACT_DIGITS:
        return value
    text = _NOT_IN_XML.sub("\ufffd", str(value))
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 5] + "[CUT]"


def _discard_scratch_files(book: Any) -> None:
    """openpyxl keeps each sheet in a temporary file, which would stay until the kernel ends."""
    for writer in filter(None, (sheet._writer for sheet in book.worksheets)):
        with contextlib.suppress(OSError, ValueError):
            writer.cleanup()
