"""The two languages in which code, as opposed to a model, can speak."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]


class Phrase(NamedTuple):
    en: str
    zh: str

    def say(self, language: Language, **values: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**values)


def language_of(text: str) -> Language:
    """Names and course codes are left out of the count, as both languages borrow them."""
    chinese = len(re.findall("[\u3400-\u9fff]", text))
    english = len(re.findall(r"\b[a-z]{2,}\b", text, re.ASCII))
    return "zh" if chinese > 2 * english else "en"
