"""A rule's list of courses, put in the catalog's style so that the prerequisite parser reads it."""

from __future__ import annotations

import itertools
import math
import re

from ..prerequisites._parser import parse
from ..prerequisites._requirements import AllOf, AnyOf, Condition, Requirement, leaves
from ._clauses import CODE, ENUMERATOR

COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
COUNT = rf"(?:{'|'.join(COUNTS)}|[1-6])"
MOST_ROUTES = 2_000

_NUMBER = r"\d{1,3}[A-Z]{0,3}\b(?!\.\d| (?:\w+ )?units)"
_CHOICE = (
    rf"(?i:(?:at least |any )?\b({COUNT})(?: courses?)? (?:of|from)(?: the following)?"
    r"(?: (?:options|courses|series|sequences))?:?)"
)
_BETWEEN = rf"(?:[\s,;/&()•*-]|\.(?= (?i:or)\b| \d\.)|\b(?i:and|or|either|both)\b|{ENUMERATOR})"
LIST = re.compile(
    rf"(?:{_CHOICE}{_BETWEEN}*|(?i:either) )?\(*{CODE}"
    rf"(?:(?:{_BETWEEN}|{_CHOICE})+(?:{CODE}|(?!{ENUMERATOR}){_NUMBER}))*\)*"
)


def count_of(word: str) -> int:
    return COUNTS.get(word.lower()) or int(word)


def tree_of(written: str) -> Requirement | None:
    """None unless every word of a match of `LIST` is understood."""
    plain, *choices = re.split(_CHOICE, _with_subjects(written))
    if re.search(r"(?i)\bor\W*$", plain) and choices:
        return None
    parts = [_plain_list(plain)] if re.search(CODE, plain) else []
    parts += [
        _choice(count_of(n), text) for n, text in zip(choices[::2], choices[1::2], strict=True)
    ]
    understood = tuple(part for part in parts if part is not None)
    return AllOf(understood) if len(understood) == len(parts) else None


def _with_subjects(text: str) -> str:
    """ "MAT 21A, 21B" becomes "MAT 21A, MAT 21B", and each enumerator a bar."""
    subject = ""

    def in_full(found: re.Match[str]) -> str:
        nonlocal subject
        if found["code"]:
            subject = re.split(r"[ \d]", found["code"])[0]
        return f"{subject} {found['number']}" if found["number"] else found[0]

    barred = re.sub(rf"{ENUMERATOR}|[•*]|(?<!\S)-(?!\S)", "|", text)
    return re.sub(rf"{_CHOICE}|(?P<code>{CODE})|\b(?P<number>{_NUMBER})", in_full, barred)


def _plain_list(text: str) -> Requirement | None:
    if re.search(r"(?i)\bor\W*\|", text):
        return _choice(1, text)
    text = re.sub(rf"({CODE}) \(((?i:or) [^()]*)\)", r"(\1 \2)", text.strip(" ,;.|"))
    text = re.sub(r"(?i)\band$", "", text).replace("|", ";")
    # Items that stand side by side, or in a list that ends with ", and", are each required.
    text = re.sub(rf"({CODE}|\)) (?=\(*{CODE})", r"\1; ", text)
    if re.search(r"(?i), and\b", text) and not re.search(r"(?i), or\b|\([^)]*,", text):
        text = text.replace(",", ";")
    tree = parse(text).tree
    found = [leaf for leaf, _ in leaves(tree)]
    return tree if found and not any(isinstance(leaf, Condition) for leaf in found) else None


def _choice(count: int, text: str) -> Requirement | None:
    if "|" in text:
        written = [re.sub(r"(?i)\W*\bor\W*$", "", each) for each in text.split("|")]
    elif re.search(r"(?i)\band\b", text) and re.search(r"(?i)\bor\b", text):
        written = re.split(r"(?i)\bor\b", text)
    elif re.search(r"(?i)\band\b.*\band\b|[()]", text):
        return None
    elif re.search(r",.*\bOR\b.*,", text):
        written = text.split("OR")
    else:
        written = re.findall(CODE, text)
    options = [_plain_list(each) for each in written if re.search(CODE, each)]
    understood = [option for option in options if option is not None]
    if len(understood) < max(count, len(options)) or math.comb(len(options), count) > MOST_ROUTES:
        return None
    return AnyOf(tuple(map(AllOf, itertools.combinations(understood, count))))
