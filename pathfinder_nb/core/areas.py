"""UC Davis's general education areas, by code and by name."""

import functools
import re

from .language import Phrase

AREAS = {
    "AH": Phrase("Arts & Humanities", "艺术与人文"),
    "SE": Phrase("Science & Engineering", "科学与工程"),
    "SS": Phrase("Social Sciences", "社会科学"),
    "ACGH": Phrase("American Cultures, Governance, & History", "美国文化、治理与历史"),
    "DD": Phrase("Domestic Diversity", "国内多元文化"),
    "OL": Phrase("Oral Skills", "口头表达"),
    "QL": Phrase("Quantitative Literacy", "定量素养"),
    "SL": Phrase("Scientific Literacy", "科学素养"),
    "VL": Phrase("Visual Literacy", "视觉素养"),
    "WC": Phrase("World Cultures", "世界文化"),
    "WE": Phrase("Writing Experience", "写作"),
}
_FILLERS = frozenset(["and", "ge"])


@functools.lru_cache(maxsize=4096)
def spelled_out(text: str | None) -> str | None:
    """A list of codes in the catalog's own form. Any other wording stays as it is."""
    codes = re.findall(r"\w+", (text or "").upper())
    if not codes or "OR" in codes or any(len(code) > 4 for code in codes):
        return text
    named = (f"{AREAS[code].en} ({code})" if code in AREAS else code for code in codes)
    return "; ".join(named) + "."


@functools.lru_cache(maxsize=4096)
def codes_in(text: str | None) -> frozenset[str]:
    by_code = re.findall(r"\b[A-Z]{2,4}\b", text or "")
    words = " ".join(_words(text or ""))
    by_name = [code for code, name in AREAS.items() if " ".join(_words(name.en)) in words]
    return frozenset([*by_code, *by_name])


def areas_meant(text: str) -> list[str]:
    """The codes that fit a code, or the start of a name such as "writing" or "social science"."""
    words = _words(text)
    if "".join(words).upper() in AREAS:
        return ["".join(words).upper()]
    return [code for code, name in AREAS.items() if words and _fits(words, code, name)]


def _fits(words: list[str], code: str, name: Phrase) -> bool:
    own = [*_words(name.en), code.lower()]
    return all(word in name.zh or any(each.startswith(word) for each in own) for word in words)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLERS]
