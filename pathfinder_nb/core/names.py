"""Names of people, majors and commands: one way to normalise them, and one to match them."""

import re
import unicodedata
from collections.abc import Iterable


def full_name(first: str, last: str = "") -> str:
    """As "First Last". Given alone, `first` may be "Last, First"."""
    if not last and first.count(",") == 1:
        last, first = first.split(",")
    name = " ".join(f"{first} {last}".split())
    return name.title() if name.isupper() or name.islower() else name


def unaccented(text: str) -> str:
    """In lower case too."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def name_key(name: str) -> str:
    """Equal for two spellings that differ only in case, accents, spacing or punctuation."""
    if name.isascii() and name.replace(" ", "").isalpha():
        return " ".join(name.lower().split())
    joined = re.sub("['’‘]", "", unaccented(name)).replace("&", " and ")
    return " ".join(re.findall(r"[^\W_]+", joined))


def fitting(asked: str, names: Iterable[str]) -> list[str]:
    """The names that are the one asked for, in any order of words; or else that hold its words."""
    words = set(name_key(asked).split())
    holding = [(name, own) for name in names if words <= (own := set(name_key(name).split()))]
    whole = [name for name, own in holding if own == words]
    return (whole or [name for name, _ in holding]) if words else []


def closest(typed: str, names: Iterable[str], *, most: int = 1, likeness: int = 60) -> list[str]:
    """To suggest, and never to pick. `likeness` runs from 0 to 100."""
    from rapidfuzz import fuzz, process  # late, since a right name never needs it

    found = process.extract(
        typed, list(names), scorer=fuzz.ratio, processor=name_key, limit=most, score_cutoff=likeness
    )
    return [name for name, _, _ in found]


def slips_between(typed: str, word: str) -> int:
    """The letters that were added, dropped, changed or swapped."""
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, word)
