"""What searches of text share: folding that keeps each character's place, and BM25."""

from __future__ import annotations

import functools
import itertools
import unicodedata
from typing import NamedTuple, TypeVar

import numpy as np
import numpy.typing as npt

Amount = TypeVar("Amount", float, npt.NDArray[np.float64])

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
    """Without case and width, one character for one."""
    return folded_codes(text).tobytes().decode("utf-32-le")


class BM25(NamedTuple):
    """A word scores its rarity, times the `saturated` sum of the weights of its occurrences."""

    saturation: float
    """k1: how slowly further occurrences stop counting."""
    length_effect: float
    """b: how much less an occurrence counts in a long text."""

    def weight_in(self, relative_length: Amount) -> Amount:
        return 1 / (1 - self.length_effect + self.length_effect * relative_length)

    def saturated(self, occurrences: Amount) -> Amount:
        return occurrences / (occurrences + self.saturation)
