"""People's names, as a registrar's file writes them."""

import re
import unicodedata


def full_name(first: str, last: str = "") -> str:
    """As "First Last". Given alone, `first` may be "Last, First"."""
    if not last and first.count(",") == 1:
        last, first = first.split(",")
    name = " ".join(f"{first} {last}".split())
    return name.title() if name.isupper() or name.islower() else name


def name_key(name: str) -> str:
    """Equal for two spellings that differ only in case, accents, spacing or punctuation."""
    if name.isascii() and name.replace(" ", "").isalpha():
        return " ".join(name.lower().split())
    plain = re.sub("[\u0300-\u036f'’.]", "", unicodedata.normalize("NFKD", name))
    return " ".join(re.findall(r"\w+", plain.casefold()))
