"""The two languages in which code, as opposed to a model, can speak."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Literal, NamedTuple

from .shell import configured

Language = Literal["en", "zh"]

_CHINESE_GRAMMAR = frozenset("的了吗呢吧么啥谁哪怎几我你是不没有很还这那请想要")
_ENGLISH_GRAMMAR = re.compile(
    r"\b(?:the|is|what|which|who|how|do|does|can|should|for|of|in|to|about|mean|my|me)\b",
    re.IGNORECASE | re.ASCII,
)

_spoken: ContextVar[Language | None] = ContextVar("language", default=None)


class Phrase(NamedTuple):
    """Words that are declared ahead of their use, with `{places}` for values."""

    en: str
    zh: str

    def say(self, language: Language | None = None, /, **values: object) -> str:
        return self.template(language).format(**values)

    def template(self, language: Language | None = None) -> str:
        """With its `{places}` still open."""
        return self.zh if (language or current_language()) == "zh" else self.en


class Public(str):
    """A notice that says nothing of the student who got it. Any text made from one is not."""


class Caveat(Phrase):
    """A warning that is the same for everyone, so that every report may keep it."""

    __slots__ = ()

    def say(self, language: Language | None = None, /, **values: object) -> str:
        words = super().say(language, **values)
        return Public(words) if words in self else words


def clipped(text: str, longest: int) -> str:
    """Text that fits is given back as it is, so a `Public` one stays so."""
    return text if len(text) <= longest else text[:longest]


def say(en: str, zh: str) -> str:
    """A message for right now, such as an error's, in the current language."""
    return zh if current_language() == "zh" else en


def current_language() -> Language:
    """That of the question being answered, else the setting, else English."""
    return _spoken.get() or ("zh" if language_code(configured("language")) == "zh" else "en")


@contextlib.contextmanager
def speaking(language: Language) -> Iterator[None]:
    """It reaches the tasks and the work on the background loop that start within it."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def language_code(text: object) -> str:
    """Takes "zh-CN", "en_US.UTF-8", "Chinese" and the like."""
    spelled = str(text).strip().lower()
    return "zh" if spelled.startswith(("zh", "ch", "cn", "中", "简")) else spelled[:2]


def language_of(text: str) -> Language:
    """Each language borrows the other's nouns, but not its particles and question words."""
    unquoted = re.sub(r'"[^"]*"|“[^”]*”', "", text).strip() or text
    chinese = len(re.findall("[\u3400-\u9fff]", unquoted))
    if not _CHINESE_GRAMMAR.isdisjoint(unquoted):
        return "zh"
    english = len(_ENGLISH_GRAMMAR.findall(unquoted))
    return "zh" if chinese and (not english or chinese > 8 * english) else "en"
