"""A question in a notebook, without the sentences that are not public."""

from __future__ import annotations

import re

from ....consultation.privacy import Names, is_public
from ...omissions import REMOVED

_SENTENCE = re.compile(r".+?(?:[.!?](?=\s|$)|[。！？\n]|$)", re.DOTALL)


def public_part(question: str, names: Names) -> str:
    """Beside something personal only a whole question stays, as "MAT 21A." could finish a tale."""
    if is_public(question.replace(REMOVED, " "), names):
        return question
    kept = ""
    for sentence in _SENTENCE.findall(question):
        if sentence.rstrip().endswith(("?", "？")) and is_public(sentence, names):
            kept += sentence
        elif sentence.strip() and not kept.rstrip().endswith(REMOVED):
            kept += sentence[: len(sentence) - len(sentence.lstrip())] + REMOVED
    return kept
