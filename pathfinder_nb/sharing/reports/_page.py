"""A report as one HTML page, which loads nothing and prints well."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from ...core.queries._meanings import columns_of
from ...core.text._citations import CITATION_GROUP, citations_in
from ...core.text._language import Phrase
from ...views._captions import cell_text
from ...views._labels import label
from ...views._links import web_link
from ...views._markdown import markdown_html, with_anchors
from ...views._templates import TEMPLATES
from . import _words
from ._shapes import Passage, Report, Source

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
        words=_words,
        say=lambda name: label(name, language),
        html=html,
        headings=headings,
        cell_text=cell_text,
        web_link=web_link,
        licences=(_LICENCES.say(language), notices.read_text("utf-8")),
    )
    return text.encode(errors="replace")
