"""A student's courses and grades, as they really type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.text._codes import CHINESE_SUBJECTS, parse_code

LETTERS = [*(letter + sign for letter in "ABCD" for sign in ("+", "", "-")), "F"]
MOST_COURSES = 1_000

_SPELLINGS = {
    "P": "p pass passed s satisfactory 通过 合格",
    "in progress": "inprogress ip current taking enrolled 在修 在读 正在修",
    "transfer": "transfer transferred tr 转学分",
    "not passed": "np nopass notpassed u w withdrawn fail failed i incomplete 未通过",
    "done": "done completed taken yes true 已修",
}
_STANDINGS = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_ENTRY = re.compile(r"(.+?\d(?:[A-Za-z]{1,3}\b)?)(?:[\s=:]+\(?(.*?)\)?)?")


def read_record(completed: object) -> dict[str, str]:
    """By course key. Takes a mapping, a Series, or entries such as "ECS 20=B+, MAT 21A"."""
    record: dict[str, str] = {}
    for number, (course, grade) in enumerate(_pairs(completed)):
        if number == MOST_COURSES:
            raise InvalidArgumentError(f"Give at most {MOST_COURSES:,} completed courses.")
        key, standing = _key(course), _standing(course, grade)
        if record.setdefault(key, standing) != standing:
            raise InvalidArgumentError(
                f"{key} is given as both {record[key]} and {standing}. Give the one that counts."
            )
    return record


def _pairs(completed: object) -> Iterable[tuple[object, object]]:
    if completed is None:
        return
    if isinstance(completed, Mapping | pd.Series):
        yield from completed.items()
        return
    if isinstance(completed, pd.DataFrame) or not isinstance(completed, Iterable):
        raise InvalidArgumentError('Give the completed courses as in {"ECS 20": "B+"}.')
    for given in [completed] if isinstance(completed, str) else completed:
        for entry in re.split(r"[,;、\n]", _plain(given)):
            if entry := entry.strip():
                match = _ENTRY.fullmatch(entry[:200])
                yield (match[1], match[2] or "done") if match else (entry, "done")


def _key(course: object) -> str:
    code = parse_code(_plain(course))
    if not code or not code.subject:
        raise InvalidArgumentError(f"{str(course)[:40]!r} is not a course code, such as ECS 20.")
    subjects = CHINESE_SUBJECTS.get(code.subject, (code.subject,))
    if len(subjects) > 1 or not subjects[0].isascii():
        raise InvalidArgumentError(f"Write {course} with its English subject code.")
    return code._replace(subject=subjects[0]).key


def _standing(course: object, grade: object) -> str:
    text = re.sub("[−–—‑]", "-", _plain(grade)).replace(" ", "")
    if text.upper() in LETTERS:
        return text.upper()
    if standing := _STANDINGS.get(re.sub("[-_/]", "", text.lower())):
        return standing
    raise InvalidArgumentError(
        f"{course} has the grade {str(grade)[:20]!r}. Give a letter grade, P, NP, "
        '"in progress" or "transfer".'
    )


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip()
