"""A model's Markdown as HTML that can load nothing and lead nowhere, with its figures marked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..answers._results import Check
from ..consultation.record._items import TermUse
from ..consultation.record._state import State
from ..core.text._citations import CITATION_GROUP, Citation, citations_in
from ._labels import label

# Private-use characters carry each figure's place through the Markdown parser.
_MARKERS = re.compile("[\ue000-\ue002]")
_EDGE = re.compile("\ue000(\\d+)\ue001|\ue002")

_Marked = Check | TermUse


class _Inline:
    """Renders runs of text in order. A quotation may stay open across emphasis."""

    def __init__(self, state: State, figures: Sequence[_Marked]) -> None:
        self._state, self._figures = state, figures
        self._open: _Marked | None = None

    def render(self, content: str) -> str:
        pieces = _EDGE.split(content)
        html = self._run(pieces[0])
        for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
            if warning := _warning(self._open):
                html += f'<sup class="pf-warning">⚠ {self._say(warning)}</sup>'
            self._open = self._figures[int(number)] if number else None
            html += self._run(text)
        return html

    def _run(self, text: str) -> str:
        html, figure = escape(text, quote=False), self._open
        if figure is None or not text:
            return CITATION_GROUP.sub(self._citations, html)
        if isinstance(figure, TermUse):
            return _term(figure, html)
        if figure.verdict == "given":
            return html
        opens = ""
        if cell := figure.cell:
            place = Citation(cell.evidence_id, cell.row)
            opens = f' role="button" tabindex="0" data-cite="{place}"'
            opens += f' data-column="{escape(cell.column or "")}"'
        if figure.ok:
            return f'<span class="pf-figure"{opens}>{html}</span>'
        return f'<mark class="pf-unverified"{opens}>{html}</mark>'

    def _citations(self, group: re.Match[str]) -> str:
        return "".join(map(self._citation, citations_in(group[0])))

    def _citation(self, citation: Citation) -> str:
        if self._state.can_cite(citation):
            return f'<button class="pf-cite" data-cite="{citation}">{citation}</button>'
        why = self._say("corrected" if self._state.has(citation) else "no_such_evidence")
        return f'<span class="pf-bad-cite">[{citation}: {why}]</span>'

    def _say(self, name: str) -> str:
        return label(name, self._state.language)


def _warning(marked: _Marked | None) -> str:
    if isinstance(marked, TermUse):
        return "not_approved" * marked.is_breach
    return "unverified" if marked and not marked.ok else ""


def _term(use: TermUse, html: str) -> str:
    wording = f"{use.en} = {use.zh}" + f" ({use.status})" * bool(use.status)
    tip = escape(f"{wording}. {use.conditions}".strip())
    kind = "pf-term pf-unverified" if use.is_breach else "pf-term"
    return f'<span class="{kind}" tabindex="0" aria-description="{tip}">{html}</span>'


def _rule(wrapper: str) -> Any:
    def render(_: object, tokens: Sequence[Token], at: int, __: object, env: dict[str, Any]) -> str:
        return wrapper.format(env["inline"].render(tokens[at].content))

    return render


_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    # An entity could spell a marker, or a figure that the checker never saw.
    ["image", "link", "autolink", "reference", "entity"]
)
_MARKDOWN.add_render_rule("text", _rule("{}"))
_MARKDOWN.add_render_rule("code_inline", _rule("<code>{}</code>"))
_MARKDOWN.add_render_rule("code_block", _rule("<pre>{}</pre>"))
_MARKDOWN.add_render_rule("fence", _rule("<pre>{}</pre>"))


def markdown_html(
    text: str, state: State, checks: Sequence[Check] = (), terms: Sequence[TermUse] = ()
) -> str:
    taken = {position for check in checks for position in range(check.start, check.end)}
    apart = (use for use in terms if taken.isdisjoint(range(use.start, use.end)))
    figures: list[_Marked] = [*checks, *apart]
    figures.sort(key=lambda each: each.start)
    marked = _with_markers(_MARKERS.sub("\ufffd", text), figures)
    return str(_MARKDOWN.render(marked, {"inline": _Inline(state, figures)}))


def _with_markers(text: str, figures: Sequence[_Marked]) -> str:
    pieces, done = [], 0
    for number, figure in enumerate(figures):
        start = max(figure.start, done)
        if start < figure.end and not CITATION_GROUP.fullmatch(text[figure.start : figure.end]):
            pieces += [text[done:start], f"\ue000{number}\ue001{text[start : figure.end]}\ue002"]
            done = figure.end
    return "".join([*pieces, text[done:]])


def without_buttons(html: str) -> str:
    """For the static form, where nothing can be clicked."""
    html = re.sub("<button [^>]*>", "[", html).replace("</button>", "]")
    html = html.replace(' tabindex="0" aria-description="', ' title="')
    return re.sub('(<(?:span|mark) class="[\\w-]+") role=[^>]*>', r"\1>", html)


def with_anchors(html: str) -> str:
    """For a report, where a citation or a figure leads to its row further down the page."""
    html = re.sub('<button class="pf-cite" data-cite="', '<a class="pf-cite" href="#', html)
    figure = r'<(span|mark) class="([\w-]+)" role=[^>]*data-cite="([\w.]+)"[^>]*>([^<]*)</\1>'
    return without_buttons(
        re.sub(figure, r'<a class="\2" href="#\3">\4</a>', html.replace("</button>", "</a>"))
    )
