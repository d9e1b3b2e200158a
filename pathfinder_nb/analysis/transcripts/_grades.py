"""The grades that a record can hold, and the ways in which people write them."""

from __future__ import annotations

import re
import unicodedata

from ...core.text._language import Phrase

POINTS = {
    **{"A+": 4.0, "A": 4.0, "A-": 3.7, "B+": 3.3, "B": 3.0, "B-": 2.7},
    **{"C+": 2.3, "C": 2.0, "C-": 1.7, "D+": 1.3, "D": 1.0, "D-": 0.7, "F": 0.0},
}
LETTERS = list(POINTS)
"""The best first."""

IN_PROGRESS = "in progress"
TRANSFER = "transfer"
DONE = "done"
"""Passed, with a grade that was not given."""
NOT_PASSED = "not passed"
UNFINISHED = ("W", "I", "NG")
"""Withdrawn, incomplete and no grade: these leave an earlier grade standing."""

SPELLINGS = {
    "P": "p|pass|passed|s|satisfactory|通过|合格|及格|过了",
    "NP": "np|no pass|not passed|not pass|u|unsatisfactory|未通过|不通过|没通过|没过",
    NOT_PASSED: "fail|failed|挂了|挂科|不及格",
    "W": "w|wd|withdrawn|withdrew|dropped|退课|退了",
    "I": "i|inc|incomplete",
    "NG": "ng|nc|y",
    IN_PROGRESS: "ip|wip|in progress|current|taking|enrolled|registered|ongoing|retaking"
    "|currently in|正在修|正在上|在修|在读|在上|修读中|进行中",
    TRANSFER: "transfer|transferred|tr|转学分",
    DONE: "done|completed|complete|finished|taken|yes|true|已修|修过|修完|已完成",
}
_GRADES = {
    word.replace(" ", ""): grade for grade, words in SPELLINGS.items() for word in words.split("|")
}
_WORDS = {
    IN_PROGRESS: Phrase("in progress", "在修"),
    TRANSFER: Phrase("transfer credit", "转学分"),
    DONE: Phrase("done", "已修"),
    NOT_PASSED: Phrase("not passed", "未通过"),
}


def plain(value: object) -> str:
    """With ordinary letter widths, dashes and apostrophes."""
    text = unicodedata.normalize("NFKC", str(value)).replace("’", "'")
    return re.sub("[−–—‑‐]", "-", re.sub("[\u200b\ufeff]", "", text))


def grade_of(written: str) -> str | None:
    """None unless the whole text is one grade."""
    text = re.sub(r"\s|[*^&#]$", "", written.lower())
    letter = text.replace("plus", "+").replace("-minus", "-").replace("minus", "-").upper()
    return letter if letter in POINTS else _GRADES.get(re.sub("[-_/]", "", text))


def is_pass(grade: str) -> bool:
    return grade in ("P", TRANSFER, DONE) or POINTS.get(grade, 0) > 0


def may_be_repeated(grade: str) -> bool:
    """For credit: after a D+ or lower, or NP."""
    return grade in ("NP", NOT_PASSED) or POINTS.get(grade, 4) <= POINTS["D+"]


def grade_in_words(grade: str) -> str:
    return _WORDS[grade].say() if grade in _WORDS else grade
