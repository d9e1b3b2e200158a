"""A report as Markdown in which no viewer finds a tag, a link or an image that is not ours."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...answers._results import Fact
from ...core.text._language import Language
from ...views._captions import cell_text
from ...views._labels import label
from ...views._links import web_link
from ._shapes import Entry, Exchange, Passage, Picture, Report, Source
from ._words import EVIDENCE, ROWS_SHOWN, TITLE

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
