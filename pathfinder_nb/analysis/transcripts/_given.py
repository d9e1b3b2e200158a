"""A course and its grade, given apart: by a mapping, or by the cells of a frame."""

from __future__ import annotations

from ...core._errors import InvalidArgumentError
from ...core.text._codes import parse_code, series_keys
from ...core.text._language import say
from ._attempts import Attempt
from ._grades import NOT_PASSED, TRANSFER, grade_of, plain
from ._lines import read_lines
from ._words import usual_key


def read_pair(course: object, grade: object) -> list[Attempt]:
    keys, written = keys_of(course), plain(grade).strip()[:200]
    if known := NOT_PASSED if written == NOT_PASSED else grade_of(written):
        return [
            Attempt(key, known, credit="transfer" if known == TRANSFER else "UC") for key in keys
        ]
    read = read_lines([f"{key}: {written}" for key in keys])
    if read.unread or not any(map(str.isalpha, written)):
        shown = repr(str(grade)[:20])
        raise InvalidArgumentError(
            say(
                f'{course} has the grade {shown}. Give a letter grade, P, NP, "in progress" or '
                '"transfer".',
                f"{course} 的成绩是 {shown}。请填写字母成绩、P、NP、“在修”或“转学分”。",
            )
        )
    return read.attempts


def keys_of(course: object) -> list[str]:
    code = parse_code(plain(course))
    if not code or not code.subject:
        shown = repr(str(course)[:40])
        raise InvalidArgumentError(
            say(
                f"{shown} is not a course code, such as ECS 20.",
                f"{shown} 不是课程代码（例如 ECS 20）。",
            )
        )
    key = usual_key(code.key)
    if not key.isascii():
        raise InvalidArgumentError(
            say(
                f"Write {course} with its English subject code.",
                f"请用英文科目代码来写 {course}。",
            )
        )
    return series_keys(key)
