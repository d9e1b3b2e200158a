"""The briefs that fit what someone has typed, for when there is no model to read it."""

from __future__ import annotations

import re
from typing import Any

from ...core.text._codes import CHINESE_SUBJECTS, course_key
from ._fields import fields

CHINESE_MAJORS = fields()
IN_ENGLISH = {n: title for title, f in fields().items() for n in f.names if not n.isascii()}

_MOST = 6
_CODE = re.compile(
    rf"(?:(?<![A-Za-z])[A-Za-z]{{3,4}}|{'|'.join(CHINESE_SUBJECTS)})[ -]?\d{{1,3}}[A-Za-z]{{0,2}}"
    r"(?![A-Za-z\d]|\.\d)"
)
_NAME = re.compile(r"[A-ZÀ-Þ](?:['’][A-Z])?[a-zß-ÿ-]+(?: [A-ZÀ-Þ](?:['’][A-Z])?[a-zß-ÿ-]+)*")
_EVERYDAY = (
    "a about and any are can compare could davis did do does dr for from gpa had has have hello hi"
    " how is last least most my next over please prof professor should show take tell than thanks"
    " the top was what when where which who why will with would year"
)
_MAJOR = re.compile(
    "|".join(sorted([*CHINESE_MAJORS, *IN_ENGLISH], key=len, reverse=True)), re.IGNORECASE
)
_ENGLISH = {name.lower(): name for name in CHINESE_MAJORS} | IN_ENGLISH

_EXAMPLES: dict[bool, list[dict[str, Any]]] = {
    True: [{"course": "CALC10A"}, {"course": ["CODE15", "CODE20", "CODE30"]}],
    False: [{"course": "ECS20"}, {"course": ["MAT21A", "MAT17A"]}],
}


def examples(*, demo: bool) -> list[dict[str, Any]]:
    return [*_EXAMPLES[demo], {"major": "Mathematics"}]


def suggest(text: str, *, forum: bool) -> list[dict[str, Any]]:
    everyday = _EVERYDAY.split()
    codes = (course_key(code) for code in _CODE.findall(text))
    courses = list(dict.fromkeys(c for c in codes if re.split(r"\d", c)[0].lower() not in everyday))
    rest = _CODE.sub(",", text)
    majors = list(dict.fromkeys(_ENGLISH.get(name.lower(), name) for name in _MAJOR.findall(rest)))
    runs = (run.split() for run in _NAME.findall(_MAJOR.sub(",", rest)))
    names = [
        name for run in runs if (name := " ".join(w for w in run if w.lower() not in everyday))
    ]
    found: list[dict[str, Any]] = []
    if names:
        found.append(
            {"professor": names[:_MOST]} | ({"course": courses[:_MOST]} if courses else {})
        )
    if len(courses) > 1:
        found.append({"course": courses[:20]})
    found += [{"course": course} for course in courses] + [{"major": major} for major in majors]
    if forum and len(text) <= 40:
        found.append({"forum": text.strip(" ?？。")})
    return found[:_MOST]
