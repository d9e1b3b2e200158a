"""A model's Markdown as HTML that can load nothing and lead nowhere."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..consultation._state import State
from ..consultation._updates import can_cite
from ..core._citations import CITATION_GROUP, citations_in


def _text(_: object, tokens: Sequence[Token], index: int, __: object, env: dict[str, Any]) -> str:
    def buttons(group: re.Match[str]) -> str:
        return "".join(
            f'<button class="pf-cite" data-cite="{citation}">{citation}</button>'
            if can_cite(env["state"], citation)
            else f'<span class="pf-bad-cite">[{citation}: no such evidence]</span>'
            for citation in citations_in(group[0])
        )

    return CITATION_GROUP.sub(buttons, escape(tokens[index].content, quote=False))


_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    ["image", "link", "autolink", "reference"]
)
_MARKDOWN.add_render_rule("text", _text)


def markdown_html(text: str, state: State) -> str:
    return str(_MARKDOWN.render(text, {"state": state}))


def without_buttons(html: str) -> str:
    """For the static form, where nothing can be clicked."""
    return re.sub("<button [^>]*>", "[", html).replace("</button>", "]")
