"""Sentences that tell a notebook's user what to type. A model can act on none, so it gets none."""

from __future__ import annotations

from .language import Phrase

_DECLARED: list[str] = []


def as_a_hint(hint: Phrase) -> Phrase:
    _DECLARED.extend(hint)
    return hint


def with_hint(words: Phrase, hint: Phrase) -> Phrase:
    as_a_hint(hint)
    return Phrase(f"{words.en} {hint.en}", f"{words.zh}{hint.zh}")


def without_hints(text: str) -> str:
    for hint in _DECLARED:
        if hint in text:
            text = text.replace(f" {hint}", "").replace(hint, "")
    return text
