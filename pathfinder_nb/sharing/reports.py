"""Writes a consultation as one HTML page, as Markdown, or as a workbook of its evidence."""

from __future__ import annotations

import itertools
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from pathlib import Path

import pandas as pd

from ..advice.briefs import NO_MODEL
from ..advice.writer import unfolded
from ..consultation.events import Section
from ..consultation.log import Log
from ..consultation.privacy import FORMER, FORUM, PERSONAL
from ..core.columns import Kind
from ..core.errors import InvalidArgumentError
from ..core.files import save_file, writing
from ..core.language import Phrase, say, speaking
from ..evidence.meanings import columns_of
from ..evidence.references import JOINER, citing_nothing
from ..evidence.wording import CITATION_GROUP, Fact, citations_in
from ..views.documents import (
    Block,
    Code,
    Document,
    Figure,
    Folded,
    Heading,
    Items,
    Link,
    Markup,
    Paragraph,
    Sheet,
    Styled,
    Table,
    as_markdown,
    as_page,
    as_workbook,
    inert_markdown,
    plain_markdown,
)
from ..views.labels import cell_text, label
from ..views.markdown import (
    CHART_PLACE,
    cited_in_order,
    markdown_html,
    with_anchors,
    without_buttons,
)
from .choices import Choices
from .omissions import Omissions
from .report_contents import Builder, Entry, Exchange, Passage, Picture, Report, Source

_TITLE = Phrase("Consultation report", "咨询报告")
_EVIDENCE = Phrase("Evidence", "证据")
_MADE_WITH = Phrase("Made with pathfinder-nb on {day}.", "由 pathfinder-nb 生成于 {day}。")
_MEMO_MADE_WITH = Phrase(
    "A memo made with pathfinder-nb on {day}.", "备忘录，由 pathfinder-nb 生成于 {day}。"
)
_SOURCES = Phrase("Sources", "来源")
INDEPENDENT = Phrase(
    "CourseScope and this tool are independent of UC Davis and Rate My Professors. Confirm "
    "requirements with the university.",
    "CourseScope 和本工具均独立于 UC Davis 和 Rate My Professors。各项要求请向学校确认。",
)
_ROWS_SHOWN = Phrase("Rows shown: {shown} of {total}.", "共 {total} 行，列出 {shown} 行。")
_LICENCES = Phrase(
    "Charts are drawn with Apache ECharts. Licence notices", "图表由 Apache ECharts 绘制。许可声明"
)
_IN_UTC = Phrase("Times are in UTC.", "时间均为 UTC。")
_OPENING_BYTES = 8_192


def export(
    log: Log,
    path: Path,
    *,
    keep_forum: bool = False,
    keep_personal: bool = False,
    put_back: int | Iterable[int] = (),
    memo: bool | None = None,
) -> Omissions:
    suffix = path.suffix.lower()
    if suffix not in (".html", ".htm", ".md", ".xlsx"):
        raise InvalidArgumentError(
            say(
                "Name a file that ends in .html, .md or .xlsx.",
                "文件名须以 .html、.md 或 .xlsx 结尾。",
            )
        )
    choices = Choices.of(
        log.state.turn, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back
    )
    if memo is None:
        is_plain = suffix != ".xlsx" and choices == Choices()
        memo = is_plain and any(turn.is_memo for turn in log.state.own_turns[-1:])
    builder = Builder(log, choices, draws=suffix != ".xlsx")
    with speaking(builder.language):
        report = builder.memo(_latest_memo(log)) if memo else builder.report()
    omissions = Omissions(
        path,
        forum=None if keep_forum else _count(choices, "forum"),
        personal=None if keep_personal else _count(choices, "personal"),
        secrets=builder.secrets.count,
        put_back=tuple(sorted(choices.put_back)),
        is_memo=memo,
    )
    day = f"{datetime.now(UTC):%Y-%m-%d}"
    small_print = [
        (_MEMO_MADE_WITH if memo else _MADE_WITH).say(report.language, day=day),
        INDEPENDENT.say(report.language),
        *([] if memo else [omissions.summary(report.language)]),
    ]
    if report.is_demo:
        small_print.insert(0, label("demo", report.language))
    with writing(path):  # a workbook is put together in temporary files
        if suffix == ".xlsx":
            data = as_workbook(_sheets(report, small_print))
        else:
            render = as_markdown if suffix == ".md" else as_page
            data = render((_Handout if memo else _Layout)(report).document(small_print))
    omissions.kept = save_file(path, data, suffix=suffix, may_replace=_is_our_report)
    return omissions


def _latest_memo(log: Log) -> int:
    state = log.state
    for number in range(state.turn, state.former_turns, -1):
        if state.turns[number - 1].is_memo:
            return number
    raise InvalidArgumentError(
        say(
            "There is no memo to export. Write one with a brief on a subject.",
            "没有可导出的备忘录。请先为一个学科生成简报。",
        )
    )


def _count(choices: Choices, kind: str) -> int:
    return sum(kind in each.holds for each in choices.left_out)


def _is_our_report(path: Path) -> bool:
    """By words that every report has had near its start, in every release."""
    if path.suffix.lower() == ".xlsx":
        return any(map(_first_sheet(path).count, _made_with()))
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES).decode(errors="replace")
    if any(words.partition("{")[0] in opening for words in _MEMO_MADE_WITH):
        return True
    if path.suffix.lower() == ".md":
        is_titled = opening.startswith(tuple(f"# {title}\n" for title in _TITLE))
        return is_titled and any(mark in opening for mark in _made_with())
    return ".pf-cite {" in opening and any(f"<title>{title}</title>" in opening for title in _TITLE)


def _made_with() -> list[str]:
    return [words.partition("{")[0] for words in (*_MADE_WITH, *_MEMO_MADE_WITH)]


def _first_sheet(path: Path) -> str:
    import openpyxl

    try:
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True)
            rows = book.worksheets[0].iter_rows(max_row=3, max_col=1, values_only=True)
            return str(list(rows))
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError, OSError):
        return ""


class _Layout:
    """A report as a document."""

    def __init__(self, report: Report) -> None:
        self._report, self._language = report, report.language

    def document(self, small_print: Sequence[str]) -> Document:
        report, language = self._report, self._language
        licences = files("pathfinder_nb.views").joinpath("static/THIRD-PARTY-LICENSES.txt")
        blocks = [
            *(Paragraph(line, "small print") for line in small_print),
            *(block for each in report.exchanges for block in self._exchange(each)),
            *(block for name in report.sections for block in self._section(name)),
            Heading(_EVIDENCE.say(language)),
            *(block for each in report.sources for block in self._source(each)),
            Folded(_LICENCES.say(language), [Code(licences.read_text("utf-8"))]),
        ]
        return Document(_TITLE.say(language), language, blocks)

    def _exchange(self, exchange: Exchange) -> Iterator[Block]:
        yield Heading(exchange.question)
        yield from map(Paragraph, exchange.replies)
        yield from self._passage(exchange.answer, with_facts=True)
        yield self._facts(exchange.facts)
        yield from (Paragraph(notice, "warning") for notice in exchange.notices)
        yield Paragraph(exchange.remark, "small print")

    def _section(self, name: Section) -> Iterator[Block]:
        report = self._report
        yield Heading(label(name, self._language))
        if name in report.stale:
            yield Paragraph(label("stale", self._language), "warning")
        yield from self._figure(report.pictures.get(name))
        entries = list(map(self._entry, report.sections[name]))
        yield Items(entries) if entries else Paragraph(label(f"{name}_empty", self._language))

    def _entry(self, entry: Entry) -> list[Block]:
        remarks = Paragraph(Styled("small", self._citing(entry.remarks)))
        return [*(block for each in entry.passages for block in self._passage(each)), remarks]

    def _source(self, source: Source) -> Iterator[Block]:
        rows = source.excerpt
        unseen = (
            f"{source.id}.{number}" for number in source.cited_rows if number not in rows.index
        )
        yield Heading(f"{source.id}: {source.title}", 3, [source.id, *unseen])
        shown = _ROWS_SHOWN.say(self._language, shown=len(rows), total=len(source.frame))
        yield Paragraph([source.about, *source.notes, shown if len(rows) else ""], "small print")
        yield from (Paragraph(Link(address), "small print") for address in source.links)
        yield from self._figure(source.picture)
        yield self._facts(source.facts)
        if len(rows):
            yield self._table(source)

    def _table(self, source: Source) -> Table:
        rows, declared = source.excerpt, columns_of(source.frame)

        def heading(name: str) -> str:
            words = declared[name].label if name in declared else None
            return words.say(self._language) if words else name

        def cell(value: object, name: str) -> str | Link:
            text = cell_text(value, name)
            return Link(text) if name in source.link_columns else text

        cited = (
            (row, column)
            for row, number in enumerate(rows.index)
            for column, name in enumerate(rows.columns)
            if (number, name) in source.cited_cells
        )
        return Table(
            list(map(heading, rows.columns)),
            [list(map(cell, values, rows.columns)) for values in rows.itertuples(index=False)],
            [f"{source.id}.{number}" for number in rows.index],
            frozenset(cited),
        )

    def _figure(self, picture: Picture | None) -> Iterator[Block]:
        if picture:
            yield Figure(
                picture.title, picture.address, self._citing(picture.caption), picture.table
            )

    def _facts(self, facts: Iterable[Fact]) -> Items:
        lines = (self._citing(f"{citing_nothing(fact.text)} [{fact.citation}]") for fact in facts)
        return Items([[Paragraph(line)] for line in lines], "facts")

    def _passage(self, passage: Passage, *, with_facts: bool = False) -> Iterator[Block]:
        """In a page, a checked text has its fact lines in it. In Markdown they follow it."""
        if not passage.is_markdown:
            yield Paragraph(self._citing(passage.text))
            return
        marks, citable = (passage.figures, passage.terms, passage.facts), self._report.citable
        html = with_anchors(markdown_html(passage.text, citable, *marks, "", passage.pictures))
        text, warning = passage.text, f" (⚠ {label('unverified', self._language)})"
        for end in sorted({each.end for each in passage.figures if not each.ok}, reverse=True):
            text = text[:end] + warning + text[end:]
        yield from self._with_pictures(html, text, passage.pictures)
        beside = (fact for fact in passage.facts if fact.beside and with_facts)
        facts = "\n".join(f"- {plain_markdown(fact.text)} [{fact.citation}]" for fact in beside)
        yield Markup(self._key(passage.text), facts)

    def _with_pictures(self, html: str, text: str, pictures: dict[int, Picture]) -> Iterator[Block]:
        lines = text.split("\n")
        spans = itertools.pairwise([0, *(line + 1 for line in pictures), len(lines)])
        parts = html.replace("<details>", "<details open>").split(CHART_PLACE)  # open, for paper
        for part, (start, end), picture in itertools.zip_longest(parts, spans, pictures.values()):
            yield Markup(part, inert_markdown(unfolded("\n".join(lines[start:end]).lstrip("\n"))))
            yield from self._figure(picture)

    def _key(self, text: str) -> str:
        """The row behind each of a passage's numbers, for paper, where none can be clicked."""
        cited = enumerate(cited_in_order(text, self._report.citable), 1)
        rows = "; ".join(f"[{number}] {citation}" for number, citation in cited)
        words = f"{_EVIDENCE.say(self._language)} {rows}"
        return f'<p class="about">{words}</p>' if rows else ""

    def _citing(self, text: str) -> Markup:
        """Plain text whose citations lead to their rows."""

        def link(group: re.Match[str]) -> str:
            known = filter(self._report.citable.has, citations_in(group[0]))
            return "".join(f'<a class="pf-cite" href="#{c}">{c}</a>' for c in known) or group[0]

        markdown = re.sub(r"\\\[(e[\d.]+)\\\](?![(:])", r"[\1]", plain_markdown(text))
        html = CITATION_GROUP.sub(link, escape(text, quote=False))
        return Markup(html.replace(JOINER, ""), markdown.replace(JOINER, ""))


class _Handout(_Layout):
    """A memo alone. A citation is the number of its source, and the sources are listed last."""

    def document(self, small_print: Sequence[str]) -> Document:
        report, language = self._report, self._language
        (memo,) = report.exchanges
        numbers = {each.id: str(number) for number, each in enumerate(report.sources, 1)}

        def citing(name: Callable[[str], str]) -> str:
            def sources(group: re.Match[str]) -> str:
                ids = dict.fromkeys(each.evidence_id for each in citations_in(group[0]))
                return f"[{', '.join(map(name, ids))}]"

            return CITATION_GROUP.sub(sources, memo.answer.text)

        pictures = memo.answer.pictures
        html = markdown_html(unfolded(citing(str)), report.citable, charts_under=pictures)
        key = [[Paragraph([Styled("strong", each.title), each.about])] for each in report.sources]
        blocks = [
            Paragraph(list(small_print), "small print"),
            *self._with_pictures(without_buttons(html), citing(numbers.__getitem__), pictures),
            *(Paragraph(each, "warning") for each in memo.notices if each not in NO_MODEL),
            Heading(_SOURCES.say(language), 3),
            Items(key, "key"),
        ]
        return Document(memo.question, language, blocks)


def _sheets(report: Report, small_print: Sequence[str]) -> Iterator[Sheet]:
    lines = (*small_print, _IN_UTC.say(report.language), *report.caveats)
    about = [[line] for line in lines]
    for source in report.sources:
        about.append([source.id, source.title, source.about, *source.notes])
        about += [[fact.citation, fact.text] for fact in source.facts]
    yield Sheet(_EVIDENCE.say(report.language), about)
    for source in (each for each in report.sources if len(each.frame.columns)):
        rows = ([f"{source.id}.{number}", *values] for number, *values in source.frame.itertuples())
        yield Sheet(source.id, itertools.chain([["citation", *source.frame.columns]], rows), "B2")


# What an export would leave out, before anything is written.

_LONGEST_TEXT = 300
_REASONS = {
    PERSONAL: Phrase("It may be about the student.", "它可能涉及学生个人。"),
    FORMER: Phrase("It is from before this student came.", "它是这位学生到来之前的内容。"),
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
            _REASONS[FORMER if each.holds >= FORMER else each.holds].say(builder.language),
            " ".join(builder.secrets.scrubbed(each.text).split())[:_LONGEST_TEXT],
        )
        for each in sorted(choices.left_out, key=lambda each: each.turn)
    ]
    texts = dict.fromkeys(["what", "why", "text"], Kind.TEXT.dtype)
    return pd.DataFrame(rows, columns=["turn", *texts]).astype({"turn": "int64", **texts})
