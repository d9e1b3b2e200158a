"""Cuts a rule into clauses. They are the rule's own words, and together they are all of them.

The service's text has lost its list marks, so items run together with only a capital between.
"""

from __future__ import annotations

import itertools
import re
from typing import NamedTuple

ENUMERATOR = (
    r"(?:(?<!\S)(?<![A-Z]{3} )(?<!and )(?<!\w, )\(?[1-9a-e][.)](?=\s|$)|\b[Oo]ption \w[:.)])"
)
CODE = r"(?!GPA|AND|OR\b|UC\b)[A-Z]{2,4} ?\d{1,3}[A-Z]{0,4}\b(?!\.\d)"

_OPENERS = (
    "Overall|Cumulative|Combined|Minimum|Maximum|No|Be|Have|Has|Complete|Completion|Earn|Maintain"
    "|Submit|Meet|Attend|Receive|Apply|Pass|Take|Must|Grades?|All|An?|At|Students?|You|Good|Letter"
)
_HEADING = r"(?:[A-Z][a-z]+ )(?:Requirements?|Students|Applicants|Criteria):"
_BREAK = re.compile(
    rf"(?<=[.!?])\**\s+(?=[A-Z*]|\d\.\d)|(?<=;)\s+(?=[a-z]|[A-Z][a-z])"
    rf"|\s+(?={ENUMERATOR}|{_HEADING}|(?:{_OPENERS}) |\d\.\d+ (?:\w+ ){{0,2}}GPA)"
    r"|\s*\n\s*(?=[-•*]|[A-Z][a-z]+ [a-z])|(?<=:)\s*\n\s*|(?:(?<=ments:)|(?<=dents:))\s+"
)
_UNFINISHED = re.compile(
    rf"(?:\b(?:an?|the|of|with|and|or|in|on|to|least|minimum|maximum|overall|cumulative|combined"
    rf"|have|maintain|earn|hold|than|either|e\.g\.|i\.e\.)|[,(&]|^[-•]|(?-i:{ENUMERATOR}))$",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    rf"(?i:or|and|alternatively|otherwise|unless|except|instead)\b|(?:{ENUMERATOR}|[-•*])?\s*"
    rf"(?:{CODE}|(?:One|Two|Three) of\b)|A(?: or |-)"
)
_OFFERS_A_CHOICE = re.compile(r"(?i)\b(?:one|two|three|either|any) of\b[^.]*:|\beither:")
_FOR_EVERYONE = re.compile(
    r"(?i)(?:(?:minimum|department(?:al)?|college|major|general|course|gpa|additional|other) )*"
    r"(?:requirements?|criteria)(?: (?:to|for) (?:chang|declar)[^:]*)?:"
    r"|(?:to (?:declare|change)[^,:]*, )?(?:you|students) must(?: (?:complete|meet|do))?"
    r"(?: all(?: of)?)?(?: the following(?: steps| requirements)?)?:"
)


class Clause(NamedTuple):
    text: str
    """With any heading that stands just before it."""
    body: str
    for_everyone: bool
    """False under a heading such as "Transfer Students:" or "Recommended:"."""


def clauses_of(rule: str) -> list[Clause]:
    clauses = []
    for_everyone, start_of_headings = True, None
    spans = _spans(rule)
    for start, end in spans:
        body = rule[start:end].strip()
        first = start if start_of_headings is None else start_of_headings
        if body.endswith(":") and end != spans[-1][1] and not re.search(rf"{CODE}|\d\.\d", body):
            heading_is_general = bool(_FOR_EVERYONE.fullmatch(" ".join(body.split())))
            for_everyone = heading_is_general and (for_everyone or start_of_headings is None)
            start_of_headings = first
        else:
            clauses.append(Clause(rule[first:end].strip(), body, for_everyone))
            start_of_headings = None
    return clauses


def _spans(rule: str) -> list[tuple[int, int]]:
    cuts = [0]
    for found in _BREAK.finditer(rule):
        before, after = rule[cuts[-1] : found.end()].strip(), rule[found.end() :]
        if before and after and not _belong_together(before, after):
            cuts.append(found.end())
    return list(itertools.pairwise([*cuts, len(rule)]))


def _belong_together(before: str, after: str) -> bool:
    if re.match(_HEADING, after):
        return before.endswith(("Minimum", "Maximum"))
    if before.endswith(":") and _FOR_EVERYONE.fullmatch(" ".join(before.split())):
        return False
    if _UNFINISHED.search(before) or before.count("(") > before.count(")"):
        return True
    if _OFFERS_A_CHOICE.search(before) and (
        before.endswith(":") or re.match(rf"{ENUMERATOR}|[-•]", after)
    ):
        return True
    starts_a_sentence = before.endswith(".") and re.match(CODE, after)
    return bool(_CONTINUES.match(after)) and not starts_a_sentence
