"""Folds case and width, one character for one, so that a match keeps its place in the text."""

from __future__ import annotations

import functools
import itertools
import unicodedata

import numpy as np
import numpy.typing as npt

# Outside these lie the Han characters and scripts that have neither case nor a wide form.
_FOLDABLE = (range(0x600), range(0x1E00, 0x2200), range(0x3000, 0x3001), range(0xFE30, 0xFFF0))
_LOOK_ALIKES = {"‘": "'", "’": "'", "‐": "-", "‑": "-", "–": "-", "\t": " "}


@functools.cache
def _table() -> npt.NDArray[np.uint32]:
    table = np.arange(0x110000, dtype="<u4")
    for code in itertools.chain(*_FOLDABLE):
        plain = _LOOK_ALIKES.get(chr(code)) or unicodedata.normalize("NFKC", chr(code)).casefold()
        if len(plain) == 1:
            table[code] = ord(plain)
    table[0xD800:0xE000] = 0xFFFD
    return table


def folded_codes(text: str) -> npt.NDArray[np.uint32]:
    return _table().take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4"))


def folded(text: str) -> str:
    return folded_codes(text).tobytes().decode("utf-32-le")
