"""Course codes: finding them in text, and their compact keys, such as `MAT21C`."""

import functools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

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
# What students write for a subject, and the catalog's code for it.
_FAMILIAR_SUBJECTS = {
    **{"MATH": "MAT", "CHEM": "CHE", "PHYS": "PHY", "PHYSICS": "PHY", "ECON": "ECN"},
    **{"STAT": "STA", "STATS": "STA", "PSYCH": "PSC"},
    **{name: codes[0] for name, codes in CHINESE_SUBJECTS.items() if len(codes) == 1},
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


@functools.lru_cache(maxsize=20_000)
def usual_key(key: str) -> str:
    """With the catalog's subject for a familiar one: `MATH21A` and `数学21A` are `MAT21A`."""
    code = parse_code(key)
    return code._replace(subject=usual_subject(code.subject)).key if code else key


def usual_subject(subject: str) -> str:
    return _FAMILIAR_SUBJECTS.get(subject, subject)


@functools.lru_cache(maxsize=20_000)
def subject_of(key: str) -> str:
    """A few courses have a letter for a number, such as MAT B."""
    code = parse_code(key)
    return code.subject if code else key[:-1]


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


@dataclass(frozen=True)
class FoundCode:
    """A place in a text that names a course, or a series such as MAT 21ABC."""

    start: int
    end: int
    subjects: tuple[str, ...]
    """Several for one course under several names, as in MAT/BIS 27A."""
    number: str
    form: Literal["full", "listed", "alone"]
    """A `listed` number continues a list, as in "MAT 21A, 21B". One that stands `alone` has only
    the last subject before it to go by, if there is any."""
    is_sure: bool
    """It can hardly be anything but a course."""
    may_be_units: bool = False
    """As in "ECS 20 units?" and "CHEM 5 units", which only the catalog can tell apart."""

    @property
    def courses(self) -> list[tuple[str, ...]]:
        """Each course that it names, as that course's key in each of the subjects."""
        spelled = (series_keys(course_key(subject + self.number)) for subject in self.subjects)
        return list(zip(*spelled, strict=True))

    @property
    def keys(self) -> list[str]:
        return [key for course in self.courses for key in course]


def _words(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


# Words that come before numbers, and are no subject however they are written.
_NEVER_SUBJECTS = _words(
    "AND OR IN OF TO AT ON IS AS AN BY IF VS THE NOT ALL ANY TOP AGE ROW WITH FROM THAN THEN ALSO",
    "ONLY BOTH EACH GPA SD CI ID II AP IB IP NP TR UG UC UCD GE AB BA BS CC RMP SAT ACT PAGE PART",
    "PASS DONE STEP TERM UNIT WEEK YEAR FALL FQ WQ SQ SS FA WI SP",
)
# Some of these are subjects too, as ARE, FOR and HIS are. Only capitals make one sure.
_EVERYDAY_WORDS = _words(
    "are for his was art ant met per can do did does my me we it so up no be am had has have get",
    "got her its our but out now new how why who what when that this they them take took need",
    "want like over into just some last next past plus were been skip fail drop try via",
)
_SOMETIMES_SUBJECTS = frozenset({"are", "for", "his", "art", "ant", "per"})

_LONG_NAMES = "|".join(sorted({*CHINESE_SUBJECTS, "physics", "stats", "psych"}, key=len)[::-1])
# `\b` would not do: Chinese is written with no space before or after a code.
_NUMBER = (
    r"(?P<number>(?P<digits>0?[0-9]{1,3})"
    r"(?!(?:st|nd|rd|th|(?-i:am|pm|hrs?|ish))\b)(?P<suffix>abcde?|[a-z]{0,3}))"
    r"(?![a-z0-9%]|\.[0-9]|\+(?![a-z0-9]))"
)
_FULL_CODE = re.compile(
    rf"(?P<subjects>(?<![a-z0-9])(?:(?-i:[A-Z]{{3}}/){{0,4}}[a-z]{{2,4}})"
    rf"|(?:(?<![a-z0-9])|(?=[^a-z]))(?:{_LONG_NAMES}))"
    rf"(?P<gap>[ \t]{{0,20}}|[-_.]|(?<=[a-z]{{3}}),(?=0[0-9][0-9])){_NUMBER}",
    re.IGNORECASE,
)
_DIGIT = re.compile("[0-9]")
_BARE_NUMBER = re.compile(rf"(?<![a-z0-9])(?<![0-9]\.){_NUMBER}", re.IGNORECASE)
_NEXT_LETTER = re.compile(r"/([a-e])(?![a-z0-9+-])", re.IGNORECASE)
_UNITS = re.compile(r" ?(?:(?:units?|credits?)\b|个?学分)", re.IGNORECASE)
_COUNTED = re.compile(
    r" ?(?:(?:classes|courses|hours|people|students|or (?:more|above|better|higher))\b"
    r"|[条个位分门])",
    re.IGNORECASE,
)
_JOINER = r"[,;/&+、和或与及跟]|(?<![a-z])(?:and|or|vs\.?|than|through|either|both)(?![a-z])"
_GRADE_ASKED = r"(?-i:[A-D][+-]?) or (?:better|higher|above)"
_JOINS_A_LIST = re.compile(
    rf"(?:[\s()]|{_GRADE_ASKED})*+(?:{_JOINER})(?:[\s()]|{_JOINER})*+", re.IGNORECASE
)
# "MAT 21A or 67" is a list. "MAT 21A, 99 reviews" is not: a noun follows.
_ENDS_AN_ITEM = re.compile(
    rf"\s?(?:$|[\n)(。?!的哪]|\.(?![0-9])|{_JOINER}|{_GRADE_ASKED}"
    r"|(?:with|before|after|first|next|together)\b|(?-i:[A-Z]{2,4} ?[0-9]|One of|Two of))",
    re.IGNORECASE,
)
_LONGEST_JOIN = 40
# One character for one, so that spans hold.
_PLAIN_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0xA0: 32}


def find_codes(
    text: str, subjects: Collection[str] = (), *, loosely: bool = False
) -> list[FoundCode]:
    """The course codes in a text, in order.

    Args:
        subjects: The catalog's, which are sure in any letter case.
        loosely: Give also what is only shaped like a code, for a caller that can check it.
    """
    return [code for code in _codes_in(text, subjects) if code.is_sure or loosely]


def split_courses(text: str) -> list[str]:
    """The courses of an argument such as "MAT 21A, 21B and ECS 20".

    What is no code, such as a reviewer's own label, comes back as it was typed.
    """
    if parse_code(text):
        return [course_key(text)]
    codes = [code for code in find_codes(text, loosely=True) if code.form != "alone"]
    edges = [0, *(edge for code in codes for edge in (code.start, code.end)), len(text)]
    between = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if codes and not re.sub(r"[\s,;.&/，；、和与及]|\b(?i:and)\b", "", between):
        return [course[0] for code in codes for course in code.courses]
    return [part.strip() for part in re.split("[,;，；、]", text) if part.strip()]


def _codes_in(text: str, known: Collection[str]) -> Iterator[FoundCode]:
    text = text if text.isascii() else text.translate(_PLAIN_WIDTH)
    if not _DIGIT.search(text):
        return
    full = (_full_code(match, known) for match in _FULL_CODE.finditer(text))
    by_end = {code.end: code for code in full if code}
    bare = {match.end(): match for match in _BARE_NUMBER.finditer(text)}
    last: FoundCode | None = None
    for end in sorted({*by_end, *bare}):
        code = by_end.get(end) or _bare_code(bare[end], last)
        while code:
            yield code
            if code.form != "alone":
                last = code
            code = _next_letter(text, code)


def _full_code(match: re.Match[str], known: Collection[str]) -> FoundCode | None:
    typed = match["subjects"]
    names = tuple(name for name in typed.upper().split("/") if name not in _NEVER_SUBJECTS)
    if not names:
        return None
    if typed.isupper():
        is_sure = True
    elif _is_before(_COUNTED, match):
        return None
    elif typed.lower() in _EVERYDAY_WORDS:
        is_a_count = typed.lower() in ("are", "for", "per") and len(match["number"]) == 1
        if typed.lower() not in _SOMETIMES_SUBJECTS or is_a_count:
            return None
        is_sure = False
    else:
        has_a_letter = match["suffix"] not in ("", "s")  # as "low 2s" is a plural
        has_the_shape = has_a_letter or not match["gap"] or match["digits"].startswith("0")
        is_named = names[0] in known or names[0] in CHINESE_SUBJECTS
        is_sure = has_the_shape or is_named or names[0] in _FAMILIAR_SUBJECTS
    if len(names[0]) > 4 or has_chinese(typed):
        names = CHINESE_SUBJECTS.get(typed) or (usual_subject(names[0]),)
    may_be_units = _is_before(_UNITS, match)
    is_sure = is_sure and not may_be_units
    return FoundCode(*match.span(), names, _number_of(match), "full", is_sure, may_be_units)


def _bare_code(match: re.Match[str], last: FoundCode | None) -> FoundCode | None:
    text, (start, end) = match.string, match.span()
    subjects = last.subjects if last else ()
    if _is_before(_COUNTED, match) or _is_before(_UNITS, match):
        return None
    is_joined = (
        last is not None
        and start - last.end <= _LONGEST_JOIN
        and _JOINS_A_LIST.fullmatch(text, last.end, start)
    )
    if last and is_joined and (match["suffix"] or _ENDS_AN_ITEM.match(text, end)):
        return FoundCode(start, end, subjects, _number_of(match), "listed", last.is_sure)
    return FoundCode(start, end, subjects, _number_of(match), "alone", is_sure=False)


def _next_letter(text: str, code: FoundCode) -> FoundCode | None:
    """The B of "MAT 21A/B"."""
    letter = None if code.number.isdigit() else _NEXT_LETTER.match(text, code.end)
    if letter is None:
        return None
    number = re.sub("[A-Z]", "", code.number) + letter[1].upper()
    form: Literal["listed", "alone"] = "alone" if code.form == "alone" else "listed"
    return replace(code, start=letter.start(1), end=letter.end(), number=number, form=form)


def _is_before(noun: re.Pattern[str], match: re.Match[str]) -> bool:
    """Whether the number may count that noun. One with a letter counts nothing."""
    return not match["suffix"] and bool(noun.match(match.string, match.end()))


def _number_of(match: re.Match[str]) -> str:
    return f"{int(match['digits'])}{match['suffix'].upper()}"
