"""Finds a quotation among many texts. Case, punctuation and marked omissions are let pass."""

from __future__ import annotations

import html
import re
import time
from collections.abc import Iterator

import pandas as pd

from ...core._loop import checkpoint
from .._text import clean, fold

_BATCH_ROWS = 500
_OMISSION = re.compile(r"…+|\.\s?\.\s?\.|\[[^\[\]]*\]")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_WORD = re.compile(r"[\u3400-\u9fff]|\d+(?:\.\d+)?|(?<!\w)[a-df][+-](?!\w)|[^\W\d_\u3400-\u9fff]+")


class TextIndex:
    """Texts as bare letters and digits, end to end, so that one search covers a batch of rows."""

    def __init__(self, texts: pd.Series) -> None:
        self._batches = []
        for start in range(0, len(texts), _BATCH_ROWS):
            checkpoint()
            time.sleep(0)  # lets the shared loop have the interpreter
            self._batches.append(
                b"\n".join(map(_letters, texts.iloc[start : start + _BATCH_ROWS].tolist()))
            )

    def rows_that_may_hold(self, words: str) -> Iterator[int]:
        needle = max(map(_letters, _OMISSION.split(words)), key=len)
        for number, batch in enumerate(self._batches):
            checkpoint()
            if needle and needle in batch:
                lines = enumerate(batch.split(b"\n"), number * _BATCH_ROWS)
                yield from (row for row, line in lines if needle in line)


def _letters(text: object) -> bytes:
    if not isinstance(text, str):
        return b""
    if text.isascii() and "&" not in text:
        return text.lower().encode().translate(None, _NOT_LETTERS)
    return re.sub(r"[\W_]+", "", fold(html.unescape(text))).encode()


def is_quoted_from(quotation: str, text: str) -> bool:
    """Word for word, and in order."""
    source, position = _words(text), 0
    parts = [words for part in _OMISSION.split(quotation) if (words := _words(part)).strip()]
    for words in parts:
        position = source.find(words, position)
        if position < 0:
            return False
        position += len(words) - 1
    return bool(parts)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(fold(clean(html.unescape(text)))))} "
