"""Course codes: from any ordinary spelling to CourseScope's compact key, such as `MAT21C`."""

import re
from typing import NamedTuple

# The subjects that the service's search knows by a Chinese name.
CHINESE_SUBJECTS = {
    "普通化学": ("CHE",),
    "化学": ("CHE",),
    "数学": ("MAT",),
    "生物": ("BIS", "BIO"),
    "物理": ("PHY",),
    "统计": ("STA",),
    "计算机": ("ECS",),
    "经济": ("ECN",),
    "心理学": ("PSC",),
    "历史": ("HIS",),
    "英语": ("ENL",),
}

_HAN = re.compile(r"[\u3400-\u9fff]")
_CODE = re.compile(r"([A-Z]{2,4}|[\u3400-\u9fff]+|)([0-9]{1,3})([A-Z]{0,3}|ABCDE?)")
_SEPARATORS = re.compile(r"[\s._\-\u2010-\u2015\u200b]")


class Code(NamedTuple):
    subject: str
    """Letters, a Chinese name, or empty for a bare number."""
    number: int
    suffix: str

    @property
    def key(self) -> str:
        return f"{self.subject}{self.number}{self.suffix}"


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def compact(text: str) -> str:
    return _SEPARATORS.sub("", text.upper())


def parse_code(text: str) -> Code | None:
    found = _CODE.fullmatch(compact(text))
    return Code(found[1], int(found[2]), found[3]) if found else None


def course_key(text: str) -> str:
    """The key, or for a label that is no code, the label in the service's compact form."""
    code = parse_code(text)
    return code.key if code else compact(text)


def may_be_same_subject(one: str, other: str) -> bool:
    """Whether one could abbreviate the other, as MAT does MATH and ECN does ECON."""
    if not one or not other or one == other:
        return False
    short, long = sorted((one, other), key=len)
    return re.match(".*".join(short), long) is not None


def series_keys(key: str) -> list[str]:
    """`MAT21ABC` is three courses. No course's own suffix runs in order, as `ABC` does."""
    code = parse_code(key)
    if code and len(code.suffix) > 1 and code.suffix in "ABCDE":
        return [code._replace(suffix=letter).key for letter in code.suffix]
    return [key]
