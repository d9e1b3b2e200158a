"""A model's Markdown as HTML that can load nothing and lead nowhere, with its figures marked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from ..consultation.events import TermUse
from ..consultation.state import State
from ..evidence.references import JOINER, Span, line_at, passages
from ..evidence.wording import CITATION_GROUP, Check, Citation, Fact, citations_in, mask
from .labels import label

CHART_PLACE = "<figure></figure>"

# Private-use characters carry each figure's place through the Markdown parser.
_MARKERS = re.compile("[\ue000-\ue003]")
_EDGE = re.compile("\ue000(\\d+)\ue001|\ue002")
_DETAILS = re.compile(r":::(?: details (?P<title>.+))?\s*")
# It follows a citation whose row a figure nearby already opens.
_SPARE = "\ue003"
_CITED = re.compile(f"(?i:{CITATION_GROUP.pattern}){_SPARE}?")
# In "according to [e1]," the sentence needs the citation where it is.
_NEEDS_A_NOUN = re.compile(r"(?i)(?:\b(?:to|in|see|from|per|by|and)|[见据在])\s*\Z")
_LONGEST_UNDERLINED = 48

_Marked = Check | TermUse


class _Edit(NamedTuple):
    start: int
    end: int
    new: str


def cited_in_order(text: str, state: State) -> list[Citation]:
    """A citation is shown as its place in this list, counted from 1."""
    return [each for each in dict.fromkeys(citations_in(text)) if state.stands(each)]


class _Inline:
    """Renders runs of text in order. A quotation may stay open across emphasis."""

    def __init__(
        self, state: State, figures: Sequence[_Marked], numbers: dict[Citation, int]
    ) -> None:
        self._state, self._figures, self._numbers = state, figures, numbers
        self._open: _Marked | None = None

    def render(self, content: str) -> str:
        pieces = _EDGE.split(content)
        html = self._run(pieces[0])
        for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
            if warning := _warning(self._open):
                html += f'<sup class="pf-warning">⚠ {self._say(warning)}</sup>'
            self._open = self._figures[int(number)] if number else None
            html += self._run(text)
        return html.replace(JOINER, "")

    def _run(self, text: str) -> str:
        html, figure = escape(text, quote=False), self._open
        if figure is None or not text:
            return _CITED.sub(self._citations, html)
        if isinstance(figure, TermUse):
            return _term(figure, html)
        if figure.verdict == "given":
            return html
        opens = ""
        if cell := figure.cell:
            place = Citation(cell.evidence_id, cell.row)
            opens = f' role="button" tabindex="0" data-cite="{place}"'
            opens += f' data-column="{escape(cell.column or "")}"'
            if cell.words not in ("", figure.text) and not _is_long(figure):
                opens += f' title="{escape(cell.words)}"'
        if not figure.ok:
            return f'<mark class="pf-unverified"{opens}>{html}</mark>'
        kind = "pf-figure" + " pf-written" * figure.has_tick + " pf-quotation" * _is_long(figure)
        span = f'<span class="{kind}"{opens}>{html}</span>'
        # Italics tell a typed figure even in the static form, which has no style sheet.
        return span if figure.has_tick else f"<i>{span}</i>"

    def _citations(self, group: re.Match[str]) -> str:
        is_spare = group[0].endswith(_SPARE)
        return "".join(self._citation(each, is_spare) for each in citations_in(group[0]))

    def _citation(self, citation: Citation, is_spare: bool) -> str:
        if number := self._numbers.get(citation):
            source = self._state.evidence[citation.evidence_id].title
            title = escape(label("source", self._state.language, names=source))
            return (
                f'<button class="pf-cite" data-cite="{citation}"{" hidden" * is_spare}'
                f' title="{title}" aria-label="{title}">{number}</button>'
            )
        if self._state.has(citation):
            return f'<span class="pf-bad-cite">[{self._say("corrected")}]</span>'
        return f'<span class="pf-bad-cite">[{citation}: {self._say("no_such_evidence")}]</span>'

    def _say(self, name: str) -> str:
        return label(name, self._state.language)


def _is_long(figure: Check) -> bool:
    """It is not underlined, so its sentence keeps a mark that leads to the row."""
    return figure.end - figure.start > _LONGEST_UNDERLINED


def _warning(marked: _Marked | None) -> str:
    if isinstance(marked, TermUse):
        return "not_approved" if marked.is_breach else ""
    return "unverified" if marked and not marked.ok else ""


def _term(use: TermUse, html: str) -> str:
    wording = f"{use.en} = {use.zh} ({use.status})" if use.status else f"{use.en} = {use.zh}"
    tip = escape(f"{wording}. {use.conditions}".strip())
    kind = "pf-term pf-unverified" if use.is_breach else "pf-term"
    return f'<span class="{kind}" tabindex="0" aria-description="{tip}">{html}</span>'


def _rule(wrapper: str) -> Any:
    def render(_: object, tokens: Sequence[Token], at: int, __: object, env: dict[str, Any]) -> str:
        return wrapper.format(env["inline"].render(tokens[at].content))

    return render


def _details(block: StateBlock, line: int, _: int, only_asking: bool) -> bool:
    """What stands between `::: details Title` and `:::` is one click deeper."""
    match = _DETAILS.fullmatch(block.src, block.bMarks[line], block.eMarks[line])
    if match is None or only_asking:
        return match is not None
    if block.level:
        return False
    if block.env.pop("in_details", False):
        block.push("html_block", "", 0).content = "</details>\n"
    if match["title"]:
        block.env["in_details"] = True
        block.push("html_block", "", 0).content = "<details><summary>"
        title = block.push("inline", "", 0)
        title.content, title.children = match["title"], []
        block.push("html_block", "", 0).content = "</summary>\n"
    block.line = line + 1
    return True


_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    # An entity could spell a marker, or a figure that the checker never saw.
    ["image", "link", "autolink", "reference", "entity"]
)
_MARKDOWN.block.ruler.before("table", "details", _details, {"alt": ["paragraph", "blockquote"]})
_MARKDOWN.add_render_rule("text", _rule("{}"))
_MARKDOWN.add_render_rule("code_inline", _rule("<code>{}</code>"))
_MARKDOWN.add_render_rule("code_block", _rule("<pre>{}</pre>"))
_MARKDOWN.add_render_rule("fence", _rule("<pre>{}</pre>"))


def markdown_html(
    text: str,
    state: State,
    checks: Sequence[Check] = (),
    terms: Sequence[TermUse] = (),
    facts: Sequence[Fact] = (),
    verdict: str = "",
    charts_under: Collection[int] = (),
) -> str:
    """`verdict` is the opening of a model's text that code wrote.

    `CHART_PLACE` follows the paragraph at each of the lines in `charts_under`.
    """
    taken = {position for check in checks for position in range(check.start, check.end)}
    apart = (use for use in terms if taken.isdisjoint(range(use.start, use.end)))
    figures: list[_Marked] = [*checks, *apart]
    figures.sort(key=lambda each: each.start)
    moves = _citations_moved(text, checks, state)
    marked = _edited(_MARKERS.sub("\ufffd", text), [*_markers(text, figures), *moves])
    numbers = {each: number for number, each in enumerate(cited_in_order(text, state), 1)}
    env: dict[str, Any] = {"inline": _Inline(state, figures, numbers)}
    lines = _FactLines(state, facts, numbers)
    parsed, ours = _MARKDOWN.parse(marked, env), len(verdict.splitlines())
    cut = next((at for at, e in enumerate(parsed) if e.map and e.map[0] >= ours), len(parsed))
    rest = list(_with_chart_places(parsed[cut:], charts_under))
    tokens = [*_as_a_verdict(parsed[:cut]), *lines.placed_among(rest)]
    html = str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, env))
    if env.get("in_details"):
        html += "</details>\n"
    return html + lines.of_listed_evidence()


def _with_chart_places(tokens: Sequence[Token], lines: Collection[int]) -> Iterator[Token]:
    due = 0
    for token in tokens:
        yield token
        if token.level == 0 and token.map:
            due = sum(line in range(*token.map) for line in lines)
        if token.level == 0 and token.nesting <= 0 and due:
            yield Token("html_block", "", 0, content=CHART_PLACE * due)
            due = 0


def _as_a_verdict(tokens: Sequence[Token]) -> list[Token]:
    opening = Token("html_block", "", 0, content='<div class="pf-verdict">')
    closing = Token("html_block", "", 0, content="</div>")
    return [opening, *tokens, closing] if tokens else []


class _FactLines:
    def __init__(self, state: State, facts: Sequence[Fact], numbers: dict[Citation, int]) -> None:
        self._state, self._numbers = state, numbers
        cited = ((citations_in(f"[{fact.citation}]")[0], fact) for fact in facts if fact.beside)
        self._facts = {place: fact for place, fact in cited if state.stands(place)}

    def placed_among(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """A row's line follows the first paragraph, list or table that cites it."""
        cited: set[Citation] = set()
        waiting = list(self._facts)
        for token in tokens:
            yield token
            cited.update(citations_in(token.content))
            if cited and token.level == 0 and token.nesting <= 0:
                places = [place for place in waiting if self._shown_under(place) in cited]
                waiting = [place for place in waiting if place not in places]
                yield Token("html_block", "", 0, content=self._html(places))
                cited = set()

    def of_listed_evidence(self) -> str:
        """A conclusion may only list its evidence. Private rows show only where they are cited."""
        places = []
        for place in self._facts:
            evidence = self._state.evidence[place.evidence_id]
            is_private = evidence.self_reported or evidence.forum or evidence.origin == "notebook"
            if not self._numbers and not is_private:
                places.append(place)
        return self._html(places)

    def _shown_under(self, place: Citation) -> Citation:
        """A row that a sentence speaks of may be cited only by way of its frame."""
        return place if place in self._numbers else Citation(place.evidence_id, None)

    def _html(self, places: Sequence[Citation]) -> str:
        lines = []
        for place in places:
            fact, number = self._facts[place], self._numbers.get(self._shown_under(place))
            mark = f'<span class="pf-fact-number">[{number}]</span> ' if number else ""
            source = f' <span class="pf-fact-source">({escape(fact.source)})</span>'
            words = escape(fact.text, quote=False)
            lines.append(f'<p class="pf-fact" data-cite="{place}">{mark}{words}{source}</p>')
        return f'<div class="pf-facts">{"".join(lines)}</div>\n' if lines else ""


def _markers(text: str, figures: Sequence[_Marked]) -> Iterator[_Edit]:
    done = 0
    for number, figure in enumerate(figures):
        start = max(figure.start, done)
        if start < figure.end and not CITATION_GROUP.fullmatch(text[figure.start : figure.end]):
            words = _MARKERS.sub("\ufffd", text[start : figure.end])
            yield _Edit(start, figure.end, f"\ue000{number}\ue001{words}\ue002")
            done = figure.end


def _citations_moved(text: str, checks: Sequence[Check], state: State) -> Iterator[_Edit]:
    """Each goes to the end of its sentence or cell, once a sentence or a table's row."""
    masked = mask(text, ((each.start, each.end) for each in checks), "x")
    if not CITATION_GROUP.search(masked):
        return
    seen: dict[Span, set[Citation]] = {}
    for passage in passages(masked):
        start, end = passage.span
        scope = line_at(masked, start) if passage.is_cell else passage.span
        said, cited = seen.setdefault(scope, set()), []
        for group in CITATION_GROUP.finditer(masked, start, end):
            own, before = citations_in(group[0]), masked[start : group.start()]
            if all(map(state.stands, own)) and before.strip() and not _NEEDS_A_NOUN.search(before):
                yield _Edit(start + len(before.rstrip()), group.end(), "")
                cited += [each for each in own if each not in said]
                said.update(own)
        if cited:
            opened, last = _opened_within(scope, checks), start + len(masked[start:end].rstrip())
            marks = (f"[{each}]{_SPARE * (each in opened)}" for each in dict.fromkeys(cited))
            yield _Edit(last, last, "".join(marks))


def _opened_within(span: Span, checks: Sequence[Check]) -> set[Citation]:
    """The rows that its underlined figures open, and their frames."""
    inside = (each for each in checks if span[0] <= each.start < span[1] and not _is_long(each))
    cells = [each.cell for each in inside if each.cell and each.verdict != "given"]
    return {Citation(cell.evidence_id, row) for cell in cells for row in (cell.row, None)}


def _edited(text: str, edits: Sequence[_Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


class Notes(NamedTuple):
    title_html: str = ""
    html: str = ""


def apart_from_notes(html: str) -> tuple[str, Notes]:
    """An answer, and the fold that ends it. A fold of one table is more rows, and not notes."""
    body, _, fold = html.rpartition("<details><summary>")
    title, _, inside = fold.removesuffix("</details>\n").partition("</summary>\n")
    is_a_table = inside.startswith("<table>") and inside.endswith("</table>\n")
    if not (body and fold.endswith("</details>\n")) or is_a_table:
        return html, Notes()
    return body, Notes(title, inside)


def without_buttons(html: str) -> str:
    """For the static form, where nothing can be clicked, and so every citation has its number."""
    html = re.sub("<button [^>]*>", "<sup>[", html).replace("</button>", "]</sup>")
    html = html.replace(' tabindex="0" aria-description="', ' title="')
    return re.sub('(<(?:span|mark) class="[\\w -]+") role=[^>]*>', r"\1>", html)


def with_anchors(html: str) -> str:
    """For a report, where a citation or a figure leads to its row further down the page."""
    html = re.sub(
        r'<button class="pf-cite" data-cite="([\w.]+)"( hidden)?[^>]*>',
        r'<a class="pf-cite" href="#\1"\2>',
        html,
    )
    figure = r'<(span|mark) class="([\w -]+)" role=[^>]*data-cite="([\w.]+)"[^>]*>([^<]*)</\1>'
    return without_buttons(
        re.sub(figure, r'<a class="\2" href="#\3">\4</a>', html.replace("</button>", "</a>"))
    )
