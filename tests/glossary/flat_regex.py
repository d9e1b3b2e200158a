"""The plain way to find terms, as a reference for tests and as the benchmark's baseline."""

import re

from pathfinder_nb.core.text import folded


def flat_regex(spellings):
    def bounded(text):
        before = "(?<![a-z0-9])" * (text[0].isascii() and text[0].isalnum())
        after = "(?![a-z0-9])" * (text[-1].isascii() and text[-1].isalnum())
        return before + re.escape(text).replace("\\ ", " +") + after

    longest_first = sorted(map(folded, spellings), key=len, reverse=True)
    pattern = re.compile("|".join(map(bounded, longest_first)))
    return lambda text: [match.span() for match in pattern.finditer(folded(text))]
