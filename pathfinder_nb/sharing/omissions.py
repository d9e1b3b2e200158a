"""What is left out of something made for sharing, and the secrets that always are."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..core.hints import with_hint
from ..core.language import Language, Phrase, current_language
from ..core.settings import entered_secrets

# What was left out of something made for sharing.

_FORUM = Phrase("forum text", "论坛内容")
_PERSONAL = Phrase("what may be about a student", "可能涉及学生个人的内容")
_SECRETS = Phrase("keys, tokens and passwords", "密钥、令牌和密码")
_LEFT_OUT = Phrase("Left out, {what}: {count}.", "已略去{what}：{count} 处。")
_KEPT = Phrase("Kept on request: {what}.", "应要求保留了{what}。")
_PUT_BACK = Phrase("Put back on request: question {numbers}.", "应要求放回了第 {numbers} 个问题。")
_WROTE = Phrase("Wrote {path}. ", "已写入 {path}。")
_MEMO_ALONE = with_hint(
    Phrase("It holds the memo alone.", "其中只有备忘录。"),
    Phrase(
        "For the whole consultation, export with --whole or memo=False.",
        "如需整个咨询的报告，请在导出时加上 --whole 或 memo=False。",
    ),
)
_EARLIER = Phrase("The file that was there is now {kept}. ", "原有的文件已另存为 {kept}。")


@dataclass
class Omissions:
    path: Path
    forum: int | None
    """Passages, tables and outputs with forum text. None if the user chose to keep them."""
    personal: int | None
    secrets: int = 0
    put_back: tuple[int, ...] = ()
    kept: Path | None = None
    """The new name of a file that was in the way."""
    is_memo: bool = False

    def summary(self, language: Language | None = None) -> str:
        """Fit to publish: it names no file."""
        counts = {_FORUM: self.forum, _PERSONAL: self.personal, _SECRETS: self.secrets}
        parts = [
            (_KEPT if count is None else _LEFT_OUT).say(
                language, what=what.say(language), count=count
            )
            for what, count in counts.items()
        ]
        if self.put_back:
            parts.append(_PUT_BACK.say(language, numbers=", ".join(map(str, self.put_back))))
        return " ".join(parts)

    def text(self, language: Language = "en") -> str:
        earlier = _EARLIER.say(language, kept=self.kept) if self.kept else ""
        return earlier + (_MEMO_ALONE.say(language) if self.is_memo else self.summary(language))

    def __repr__(self) -> str:
        return _WROTE.say(path=self.path) + self.text(current_language())


# Finds keys, tokens and passwords in text.

REMOVED = "[removed]"

_SHORTEST = 6
_TELLING = r"(?:api|access|auth|private)[_-]?key|secret(?:_key)?|token|passw(?:or)?d|pwd|密码"
_NAME = rf"(?:{_TELLING}|[_.-]key)(?![a-z])"
_IS_SET_TO = r"[\"']?\]?\s*[=:：]\s*[\"']"
# In each, the last group that matches is the secret.
_SHAPES = [
    re.compile(shape, re.IGNORECASE | re.MULTILINE | re.ASCII)
    for shape in (
        r"\b((?:sk-|ghp_|hf_|AIza|demo-(?:access|refresh)-)[\w-]{12,})",
        r"\b(eyJ[\w-]{8,}+\.[\w-]++\.[\w-]*+)",
        r"\bBearer\s+([\w.~+/-]{16,}=*)",
        r"://[^\s/:@]{1,200}+:([^\s/@]{1,200}+)@",
        rf"[?&](?:key|sig|signature|[\w-]{{0,30}}?{_NAME})=([^\s&\"'<>]+)",
        rf"^[ \t]*+(?:%env|%set_env|env:|!?export)\s+\w{{0,80}}?{_NAME}"
        r"\s*[= ]\s*[\"']?([^\s\"'$]+)",
        rf"(?:{_TELLING}){_IS_SET_TO}([^\"'\n]{{6,}})[\"']",
        # Any other key may be a column to group by, so it must look like a secret too.
        rf"[_.-]key{_IS_SET_TO}((?=[^\"'\s]*\d)[^\"'\s]{{12,}})[\"']",
        rf"environ\[[\"']\w{{0,80}}?_key{_IS_SET_TO}([^\"'\n]{{6,}})[\"']",
        r"%(?:pathfinder\s+key|cc98\s+login[ \t]+\S+)[ \t]+([^\s#].*)",
    )
]


def is_a_secrets_name(variable: str) -> bool:
    return re.search(f"{_NAME}$", variable, re.IGNORECASE) is not None


class Secrets:
    """Once one is seen in a telling place, it is removed everywhere."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        in_environment = (v for k, v in os.environ.items() if is_a_secrets_name(k))
        known = {*entered_secrets, *(value for value in in_environment if len(value) >= 12)}
        known |= {m[1] for text in texts for shape in _SHAPES for m in shape.finditer(text)}
        self._known = sorted((k for k in known if len(k) >= _SHORTEST), key=len, reverse=True)
        self.count = 0

    def spans(self, text: str) -> list[tuple[int, int]]:
        found = [match.span(1) for shape in _SHAPES for match in shape.finditer(text)]
        for secret in (each for each in self._known if each in text):
            found += [match.span() for match in re.finditer(re.escape(secret), text)]
        return [(start, end) for start, end in _merged(found) if text[start:end] != REMOVED]

    def scrubbed(self, text: str) -> str:
        for start, end in reversed(self.spans(text)):
            text, self.count = text[:start] + REMOVED + text[end:], self.count + 1
        return text

    def masked(self, text: str) -> str:
        """Of the same length, so that the places of its figures still hold."""
        for start, end in self.spans(text):
            text, self.count = text[:start] + "•" * (end - start) + text[end:], self.count + 1
        return text


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    apart: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            start, end = apart[-1][0], max(end, apart.pop()[1])
        apart.append((start, end))
    return apart
