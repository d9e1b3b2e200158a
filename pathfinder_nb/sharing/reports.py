"""Writes a consultation as one HTML page, as Markdown, or as a workbook of its evidence."""

from __future__ import annotations

import contextlib
import io
import itertools
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from ..consultation.log import Log
from ..consultation.privacy import FORUM, PERSONAL
from ..core.columns import Kind
from ..core.errors import InvalidArgumentError
from ..core.files import save_file, writing
from ..core.language import Language, Phrase, say, speaking
from ..evidence.meanings import columns_of
from ..evidence.wording import CITATION_GROUP, Fact, citations_in
from ..views.labels import TEMPLATES, cell_text, label, web_link
from ..views.markdown import markdown_html, with_anchors
from ..views.sheets import append_row
from . import report_words
from .caveats import caveats_in
from .omissions import Omissions
from .report_contents import Builder, Choices, Entry, Exchange, Passage, Picture, Report, Source
from .report_words import EVIDENCE, INDEPENDENT, MADE_WITH, ROWS_SHOWN, TITLE

# A report as Markdown in which no viewer finds a tag, a link or an image that is not ours.

# What viewers turn into a link unasked. Only a code span stops them all.
_ADDRESS = re.compile(
    r"((?<![a-z0-9.+-])"
    r"(?:[a-z0-9.+-]++://|www\.|[\w.+-]++@|[a-z0-9.-]{1,200}\.(?:com|org|net|edu|gov|io|cn)\b)"
    r"[\w./:?#@&=%+~-]*+)",
    re.IGNORECASE | re.ASCII,
)


def markdown(report: Report, small_print: Sequence[str]) -> bytes:
    language = report.language
    blocks = [f"# {TITLE.say(language)}", *map(_plain, small_print)]
    for exchange in report.exchanges:
        blocks += _exchange(exchange, language)
    for section, entries in report.sections.items():
        blocks.append(f"## {label(section, language)}")
        if section in report.stale:
            blocks.append(f"⚠ {label('stale', language)}")
        blocks += _picture(report.pictures.get(section))
        lines = "\n".join(_entry(each, language) for each in entries)
        blocks.append(lines or label(f"{section}_empty", language))
    blocks.append(f"## {EVIDENCE.say(language)}")
    for source in report.sources:
        blocks += _source(source, language)
    return "\n\n".join(filter(None, blocks)).encode(errors="replace") + b"\n"


def _exchange(exchange: Exchange, language: Language) -> Iterator[str]:
    yield f"## {_plain(exchange.question)}"
    yield from map(_plain, exchange.replies)
    yield _passage(exchange.answer, language)
    yield _facts([*(fact for fact in exchange.answer.facts if fact.beside), *exchange.facts])
    yield from (f"> ⚠ {_plain(notice)}" for notice in exchange.notices)
    yield exchange.remark


def _entry(entry: Entry, language: Language) -> str:
    words = [_passage(each, language) for each in entry.passages]
    if entry.remarks:
        words.append(f"*{entry.remarks}*")
    return "- " + " ".join(" ".join(words).split())


def _passage(passage: Passage, language: Language) -> str:
    if not passage.is_markdown:
        return _plain(passage.text)
    text, warning = passage.text, f" (⚠ {label('unverified', language)})"
    for end in sorted({each.end for each in passage.figures if not each.ok}, reverse=True):
        text = text[:end] + warning + text[end:]
    if _ADDRESS.search(text):  # its own backticks could pair with ours
        text = text.replace("`", "'")
    return _around_addresses(text, _inert)


def _facts(facts: Iterable[Fact]) -> str:
    return "\n".join(f"- {_plain(fact.text)} [{fact.citation}]" for fact in facts)


def _picture(picture: Picture | None) -> Iterator[str]:
    """With its values too, since some viewers show no image that is held in the file."""
    if picture is None:
        return
    yield f"**{_plain(picture.title)}**" if picture.title else ""
    yield f"![{_plain(picture.title)}]({picture.address})" if picture.address else ""
    yield _plain(picture.caption)
    if len(picture.table) > 1:
        yield _table([list(map(_plain, row)) for row in picture.table])


def _source(source: Source, language: Language) -> Iterator[str]:
    def cell(value: object, column: str) -> str:
        text = cell_text(value, column)
        return _link(text) if column in source.link_columns and web_link(text) else _plain(text)

    yield f"### {source.id}: {_plain(source.title)}"
    yield from map(_plain, [source.about, *source.notes])
    yield from map(_link, source.links)
    yield from _picture(source.picture)
    yield _facts(source.facts)
    if len(excerpt := source.excerpt):
        rows = (
            [f"{source.id}.{number}", *map(cell, values, excerpt.columns)]
            for number, *values in excerpt.itertuples()
        )
        yield _table([["", *map(_plain, excerpt.columns)], *rows])
        yield ROWS_SHOWN.say(language, shown=len(excerpt), total=len(source.frame))


def _table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _link(address: str) -> str:
    return f"<{address.replace('|', '%7C')}>"


def _plain(text: object) -> str:
    return _around_addresses(" ".join(str(text).split()), _escaped)


def _around_addresses(text: str, treat: Callable[[str], str]) -> str:
    pieces = enumerate(_ADDRESS.split(text))
    return "".join(f"`{piece}`" if at % 2 else treat(piece) for at, piece in pieces)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#~$]|&(?=\S)", r"\\\g<0>", text)


def _inert(text: str) -> str:
    """Keeps its lists and emphasis. A last backslash would undo the backtick after it."""
    return re.sub(r"\]([(:])", r"]\\\1", text.replace("<", "&lt;")).rstrip("\\")


# A report as one HTML page, which loads nothing and prints well.

_LICENCES = Phrase(
    "Charts are drawn with Apache ECharts. Licence notices", "图表由 Apache ECharts 绘制。许可声明"
)


def page(report: Report, small_print: Sequence[str]) -> bytes:
    language = report.language

    def link(group: re.Match[str]) -> str:
        known = list(filter(report.citable.has, citations_in(group[0])))
        return "".join(f'<a class="pf-cite" href="#{c}">{c}</a>' for c in known) or group[0]

    def html(passage: Passage | str) -> str:
        passage = Passage(passage) if isinstance(passage, str) else passage
        if not passage.is_markdown:
            return CITATION_GROUP.sub(link, escape(passage.text, quote=False))
        marks = (passage.figures, passage.terms, passage.facts)
        written = with_anchors(markdown_html(passage.text, report.citable, *marks))
        return written.replace("<details>", "<details open>")  # paper cannot be clicked

    def headings(source: Source) -> list[str]:
        labels = {name: column.label for name, column in columns_of(source.frame).items()}
        named = ((name, labels.get(name)) for name in source.excerpt.columns)
        return [words.say(language) if words else name for name, words in named]

    notices = files("pathfinder_nb.views").joinpath("static/THIRD-PARTY-LICENSES.txt")
    text = TEMPLATES.get_template("report.html").render(
        report=report,
        small_print=small_print,
        words=report_words,
        say=lambda name: label(name, language),
        html=html,
        headings=headings,
        cell_text=cell_text,
        web_link=web_link,
        licences=(_LICENCES.say(language), notices.read_text("utf-8")),
    )
    return text.encode(errors="replace")


# Evidence as an xlsx workbook in which text stays text.

Row = Sequence[object]

_IN_UTC = Phrase("Times are in UTC.", "时间均为 UTC。")


def workbook(report: Report, small_print: Sequence[str]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    try:
        for title, rows in _sheets(report, small_print):
            sheet = book.create_sheet(title)
            sheet.freeze_panes = "B2" if len(book.worksheets) > 1 else None
            for row in rows:
                append_row(sheet, row)
            sheet.close()  # each open one holds a file
        book.save(file := io.BytesIO())
    except BaseException:
        _discard_scratch_files(book)
        raise
    return file.getvalue()


def _sheets(report: Report, small_print: Sequence[str]) -> Iterator[tuple[str, Iterable[Row]]]:
    said = [text for turn in report.exchanges for text in (turn.answer.text, *turn.notices)]
    said += [passage.text for entry in report.sections["doubts"] for passage in entry.passages]
    warnings = caveats_in(said)
    about: list[Row] = [[line] for line in (*small_print, _IN_UTC.say(report.language), *warnings)]
    for source in report.sources:
        about.append([source.id, source.title, source.about, *source.notes])
        about += [[fact.citation, fact.text] for fact in source.facts]
    yield EVIDENCE.say(report.language), about
    for source in (each for each in report.sources if len(each.frame.columns)):
        rows = ([f"{source.id}.{number}", *values] for number, *values in source.frame.itertuples())
        yield source.id, itertools.chain([["citation", *source.frame.columns]], rows)


def _discard_scratch_files(book: Any) -> None:
    """openpyxl keeps each sheet in a temporary file, which would stay until the kernel ends."""
    for writer in filter(None, (sheet._writer for sheet in book.worksheets)):
        with contextlib.suppress(OSError, ValueError):
            writer.cleanup()


# Writes a consultation as one HTML page, as Markdown, or as a workbook of its evidence.

_WRITERS = {".html": page, ".htm": page, ".md": markdown, ".xlsx": workbook}
_OPENING_BYTES = 8_192


def export(
    log: Log,
    path: Path,
    *,
    keep_forum: bool = False,
    keep_personal: bool = False,
    put_back: int | Iterable[int] = (),
) -> Omissions:
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise InvalidArgumentError(
            say(
                "Name a file that ends in .html, .md or .xlsx.",
                "文件名须以 .html、.md 或 .xlsx 结尾。",
            )
        )
    choices = Choices.of(
        log.state.turn, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back
    )
    builder = Builder(log, choices, draws=suffix != ".xlsx")
    with speaking(builder.language):
        report = builder.report()
    omissions = Omissions(
        path,
        forum=None if keep_forum else _count(choices, "forum"),
        personal=None if keep_personal else _count(choices, "personal"),
        secrets=builder.secrets.count,
        put_back=() if keep_personal else tuple(sorted(choices.put_back)),
    )
    small_print = [
        MADE_WITH.say(report.language, day=f"{datetime.now(UTC):%Y-%m-%d}"),
        INDEPENDENT.say(report.language),
        omissions.summary(report.language),
    ]
    if report.is_demo:
        small_print.insert(0, label("demo", report.language))
    with writing(path):  # a workbook is put together in temporary files
        data = _WRITERS[suffix](report, small_print)
    omissions.kept = save_file(path, data, suffix=suffix, may_replace=_is_our_report)
    return omissions


def _count(choices: Choices, kind: str) -> int:
    return sum(kind in each.holds for each in choices.left_out)


def _is_our_report(path: Path) -> bool:
    """By words that every report has had near its start, in every release."""
    if path.suffix.lower() == ".xlsx":
        return any(map(_first_sheet(path).count, _made_with()))
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES).decode(errors="replace")
    if path.suffix.lower() == ".md":
        is_titled = opening.startswith(tuple(f"# {title}\n" for title in TITLE))
        return is_titled and any(mark in opening for mark in _made_with())
    return ".pf-cite {" in opening and any(f"<title>{title}</title>" in opening for title in TITLE)


def _made_with() -> list[str]:
    return [words.partition("{")[0] for words in MADE_WITH]


def _first_sheet(path: Path) -> str:
    import openpyxl

    try:
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True)
            rows = book.worksheets[0].iter_rows(max_row=3, max_col=1, values_only=True)
            return str(list(rows))
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError, OSError):
        return ""


# What an export would leave out, before anything is written.

_LONGEST_TEXT = 300
_REASONS = {
    PERSONAL: Phrase("It may be about the student.", "它可能涉及学生个人。"),
    FORUM: Phrase("It may repeat forum posts.", "它可能含有论坛帖子的内容。"),
    PERSONAL | FORUM: Phrase(
        "It may be about the student, and repeat forum posts.",
        "它可能涉及学生个人，也可能含有论坛帖子的内容。",
    ),
}


def preview(
    log: Log,
    *,
    keep_forum: bool = False,
    keep_personal: bool = False,
    put_back: int | Iterable[int] = (),
) -> pd.DataFrame:
    """It is made by building the report, so the two cannot differ."""
    choices = Choices.of(
        log.state.turn, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back
    )
    builder = Builder(log, choices, draws=False)
    builder.report()
    rows = [
        (
            each.turn,
            each.what.say(builder.language),
            _REASONS[each.holds].say(builder.language),
            " ".join(builder.secrets.scrubbed(each.text).split())[:_LONGEST_TEXT],
        )
        for each in sorted(choices.left_out, key=lambda each: each.turn)
    ]
    texts = dict.fromkeys(["what", "why", "text"], Kind.TEXT.dtype)
    return pd.DataFrame(rows, columns=["turn", *texts]).astype({"turn": "int64", **texts})
