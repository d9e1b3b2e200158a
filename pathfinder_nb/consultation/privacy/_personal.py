"""Recognises, by rule of thumb, a sentence about the student's own situation."""

from __future__ import annotations

import re

from ..record._state import State

_ABOUT_ONESELF = re.compile(
    r"\b(?:my|mine|I['’](?:m|ve|d)|as an? [\w -]{2,40}? (?:major|student))\b"
    r"|(?<!\bdo )(?<!can )(?<!ould )(?<!will )(?<!may )(?<!shall )(?<!must )\bI\b"
    r"|我(?!们|应该|该|能|可以|需要|要不要|想(?:问|知道|了解))(?<![帮给诉合]我)",
    re.IGNORECASE | re.ASCII,
)
_ABOUT_THE_READER = re.compile(
    r"\byou(?:['’](?:re|ve)| (?:are|were|said|gave|told|mentioned|got|took|had|failed|passed"
    r"|completed|want|prefer|have(?! to)))\b|\byour (?!question)"
    r"|[你您](?:的(?!问题)|是|说|提到|已|修|想|有|目前|现在)",
    re.IGNORECASE | re.ASCII,
)


def is_about_oneself(sentence: str) -> bool:
    return bool(_ABOUT_ONESELF.search(sentence))


def is_about_the_reader(sentence: str) -> bool:
    return bool(_ABOUT_THE_READER.search(sentence))


def holds_personal_matter(state: State) -> bool:
    said = any(each.self_reported for each in state.evidence.values())
    return said or any(is_about_oneself(turn.question) for turn in state.turns)
