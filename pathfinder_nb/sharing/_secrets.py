"""Finds keys, tokens and passwords in text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from ..core._secrets import entered_secrets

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


class Secrets:
    """Once one is seen in a telling place, it is removed everywhere."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        in_environment = (v for k, v in os.environ.items() if re.search(f"{_NAME}$", k, re.I))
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
