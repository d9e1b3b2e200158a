"""The conditions that a question sets in numbers and dates: a cap on units, terms and a GPA."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core.codes import find_codes
from ..core.grades import POINTS
from ..core.terms import Season, Term, coming_term, current_term, parse_season
from ..core.text import folded
from ..planning.request import LARGEST_CAP
from ..student.attempts import grade_of


class Said(NamedTuple):
    """A condition, and where the question says it."""

    name: str
    """A brief's argument; or `threshold` for a least GPA or rating, or `units` for a count."""
    value: Any
    start: int
    end: int


_IN_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_IN_WORDS += "fifteen sixteen seventeen eighteen nineteen twenty"
_DIGITS = "一二三四五六七八九"
_IN_CHINESE = [*_DIGITS, "十", *(f"十{each}" for each in _DIGITS), "二十"]
_NUMBERS = {"两": 2} | {
    word: number
    for words in (_IN_WORDS.split(), _IN_CHINESE)
    for number, word in enumerate(words, 1)
}
_NUMBER = rf"(?<![a-z\d.])(?P<number>\d+(?:\.\d)?|{'|'.join(sorted(_NUMBERS, key=len)[::-1])})"
_UNITS = r"(?:(?: more)?[ -]?(?:units?|credits?|credit hours)\b| ?个? ?学分)"
_A_TERM = r"(?:quarter|term|semester|qtr)s?"
_EACH_TERM = (
    rf"(?:\b(?:a|per|each|every|any|in (?:a|any|one)) |/ ?){_A_TERM}"
    r"|每个?(?:学期|学季|季度)|一个?学期"
)
_AT_MOST = (
    r"\b(?:at most|max(?:imum)?|no more than|more than|up to|cap(?:ped)?|limit(?:ed)?|keep \w+|tops"
    r"|only (?:take|do|handle|manage)|or (?:less|fewer)|exceed\w*|go (?:over|above))\b"
    r"|最多|不超过|不要超过|不能超过|别超过|以内|上限|以下|只能|只想"
)
_UNDER = re.compile(r"(?:\b(?:under|below|less than|fewer than)|少于|低于) ?$")
_AT_LEAST = re.compile(r"\b(?:at least|min(?:imum)?|or more)\b|至少|最少|不少于|以上")
_COUNT_OF_UNITS = re.compile(rf"{_NUMBER}(?:{_UNITS}|(?= ?(?:{_EACH_TERM}|max\b)))")
_COUNT_OF_COURSES = re.compile(
    rf"(?:(?:{_EACH_TERM})\D{{0,6}})?{_NUMBER}(?: (?:class|course)(?:e?s)?\b| ?门课?)"
    rf"(?: ?(?:{_EACH_TERM}))?"
)
_CLAUSE_END = re.compile(r"[,;?!。\n]|\.(?!\d)| and | but ")

_SEASON = r"(?<![a-z])(?:fall|autumn|winter|spring|summers?)(?![a-z])|[春夏秋冬][季天]?|暑[假期课]"
_TERM = re.compile(
    r"(?:(?P<which>(?<![a-z])(?:next|last|this|coming) |今年|明年|去年)"
    r"|(?P<first>20\d\d) ?年? ?的?)?"
    rf"(?P<season>{_SEASON})(?: (?:{_A_TERM}|sessions?(?: [12]\b)?|school|classes)|学期)?"
    r"(?:(?: of)? ?(?P<year>20\d\d|(?<=[ a-z])'?[2-4]\d(?![\da-z]| (?:units|credits))))?"
)
_YEAR = re.compile(r"(?:\b(?P<month>june|may) )?(?P<year>20[2-4]\d)(?: ?年(?P<sixth>6月)?)?")
_NEXT_TERM = re.compile(rf"\b(?:next|coming|upcoming) {_A_TERM}\b|下个?学[期季]")
_STARTS = re.compile(
    r"(?:\b(?:start\w*|begin\w*|from|enter\w*|incoming|com\w+ back|return\w*)\b[^,.]{0,18}|从)$"
)
_STARTS_AFTER = re.compile(r" ?(?:才|再)?(?:开始|起|入学|start\b)")
_ENDS = re.compile(r"\b(?P<word>by|before|no later than) (?:the )?(?:end of )?(?:the )?$")
_ENDS_AFTER = re.compile(r"(?:结束)?[之以]?前")
_REFUSES = re.compile(
    r"(?:\b(?:no|not|without|skip\w*|avoid\w*|never|cant|can't|dont|don't|wont|won't"
    r"|away|abroad|gone|off|interning)\b|(?<![能是要开])不|(?<!有)没|别)"
    r"(?!.*(?:pre.?req|that|which|final|lab|先修|前置))"  # it refuses that, and not the season
)
_REFUSES_AFTER = re.compile(
    r" ?(?:off\b|free\b|(?:are |is )?(?:not|out)\b|我?(?:不|没|要(?:实习|回|工作|打工)))"
)

_DECIMAL = re.compile(r"(?<![\d.a-z])([0-5]\.\d{1,3})(?![\d]|\.\d| ?(?:units?|years?|学分))")
_LETTER_AVERAGE = re.compile(r"(?<=\ba )(?P<letter>[bc](?:[+-]| plus| minus)?) (?=average|gpa)")
_IS_A_THRESHOLD = re.compile(
    r"(?:\b(?:to|reach\w*|above|over|least|hit|than|keep|maintain|under|below|for"
    r"|to (?:get|have|make))|到|回|至|高于|超过|大于|不低于|低于)(?: an?)? ?$"
)
_IS_ONES_OWN = re.compile(
    r"(?:\b(?:have|has|got|is|was|am|at|with|of|my|gpa|only|now|currently)|'[ms]|是|有|才|绩点|gpa)"
    r"(?: (?:an?|about|around|like))*:? ?$"
)
_SUPPOSITION = re.compile(
    r"(?:\b(?:if|suppose) (?:i|she|he|they) (?:fail|get|pass|drop|take)|要是|如果|假如)"
    r".*?(?= (?:will|would|am|can|do|is) |[,;?!。]|$)"
)
_SEVERAL_TERMS = re.compile(rf"{_NUMBER}(?: more)? ?(?:(?:quarter|term|semester)s|个学[期季])")
_IS_A_THRESHOLD_AFTER = re.compile(r"\+| ?(?:or (?:higher|better|above|more)|and up|分?以上)")


def conditions_in(text: str, *, is_of_a_plan: bool = False) -> list[Said]:
    """In order. After a plan, `is_of_a_plan`, a bare number of units is its cap."""
    plain = folded(text)
    for code in find_codes(text):  # the number of "CODE 30 every quarter" counts no units
        plain = f"{plain[: code.start]}{'#' * (code.end - code.start)}{plain[code.end :]}"
    found = [*_of_units(plain, is_of_a_plan=is_of_a_plan), *_of_terms(plain), *_of_decimals(plain)]
    counts = (e for e in _COUNT_OF_COURSES.finditer(plain) if re.search(_EACH_TERM, e[0]))
    found += (Said("courses_a_term", None, *each.span()) for each in counts)
    return sorted(found, key=lambda each: each.start)


def is_ones_own(gpa: Said, text: str) -> bool:
    """As in "my GPA is 1.8", and not in "can I still get a 2.0"."""
    return _IS_ONES_OWN.search(folded(text)[: gpa.start]) is not None


def suppositions_in(text: str) -> list[tuple[int, int]]:
    """Where it says "if I fail everything" or the like."""
    return [found.span() for found in _SUPPOSITION.finditer(folded(text))]


def several_terms_in(text: str) -> list[tuple[int, int]]:
    """Where it says "two quarters" or the like."""
    return [
        found.span() for found in _SEVERAL_TERMS.finditer(folded(text)) if found["number"] != "一"
    ]


def _clause_around(plain: str, found: re.Match[str]) -> tuple[str, str]:
    """Its words before the match, and those after."""
    before, after = plain[: found.start()], plain[found.end() :]
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]


def _of_units(plain: str, *, is_of_a_plan: bool) -> Iterator[Said]:
    for found in _COUNT_OF_UNITS.finditer(plain):
        before, after = _clause_around(plain, found)
        number = float(_NUMBERS.get(found["number"]) or found["number"])
        near = f"{before[-30:]}@{after[:22]}"
        signs = list(re.finditer(f"{_AT_MOST}|{_EACH_TERM}|{_UNDER.pattern[:-3]}", near))
        is_a_cap = (signs or is_of_a_plan) and not _AT_LEAST.search(near)
        if not is_a_cap or not 1 <= number - bool(_UNDER.search(before)) <= LARGEST_CAP:
            yield Said("units", number, *found.span())
            continue
        mark = len(before[-30:])
        start = min([found.start(), *(found.start() - mark + e.start() for e in signs)])
        end = max([found.end(), *(found.end() + e.end() - mark - 1 for e in signs)])
        yield Said("max_units", number - bool(_UNDER.search(before)), start, end)


def _of_terms(plain: str) -> Iterator[Said]:
    terms = list(_TERM.finditer(plain))
    for found in terms:
        season = parse_season(found["season"].replace("summers", "summer").replace("暑课", "暑假"))
        if season and (said := _role_of(plain, found, season, _term_in(found, season))):
            yield said
    for found in _NEXT_TERM.finditer(plain):
        coming = current_term().next()
        role = _role_of(plain, found, coming.season, None)
        yield role._replace(name="next_term") if role.name == "season" else role
    for found in _YEAR.finditer(plain):
        if not any(each.start() <= found.start("year") < each.end() for each in terms):
            role = _role_of(plain, found, "fall", Term.of(int(found["year"]), "fall"))
            is_by_june = found["month"] or found["sixth"]
            if is_by_june and role.name != "start":
                yield role._replace(value=f"Spring {found['year']}")
            else:
                yield role._replace(name="year") if role.name == "term" else role


def _term_in(found: re.Match[str], season: Season) -> Term | None:
    """None for a season alone."""
    now, which = current_term(), (found["which"] or "").strip()
    if year := found["year"] or found["first"]:
        return Term.of(2000 + int(year[-2:]), season)
    if which == "last":
        return Term.of(now.year - (Term.of(now.year, season) >= now), season)
    shifts = {"今年": 0, "明年": 1, "去年": -1}
    return Term.of(now.year + shifts[which], season) if which in shifts else None


def _role_of(plain: str, found: re.Match[str], season: Season, term: Term | None) -> Said:
    before, after = _clause_around(plain, found)
    start, end, when = found.start(), found.end(), term or coming_term(season)
    if ends := _ENDS.search(before):
        last = _term_before(when) if ends["word"] == "before" else when
        return Said("finish_by", str(last), start - len(ends[0]), end)
    if ends := _ENDS_AFTER.match(after):
        return Said("finish_by", str(when), start, end + ends.end())
    starts, starts_after = _STARTS.search(before), _STARTS_AFTER.match(after)
    if starts or starts_after:
        start -= len(starts[0]) if starts else 0
        return Said("start", str(when), start, end + (starts_after.end() if starts_after else 0))
    refuses, refuses_after = _REFUSES.search(before[-28:]), _REFUSES_AFTER.match(after)
    if refuses or refuses_after:
        start -= len(before[-28:]) - refuses.start() if refuses else 0
        end += refuses_after.end() if refuses_after else 0
        return Said("summer" if season == "summer" else "not_in_season", False, start, end)
    return Said("term", str(term), start, end) if term else Said("season", season, start, end)


def _term_before(term: Term) -> Term:
    earlier = Term.of(term.year - 1, "spring")
    while earlier.next(summer=True) < term:
        earlier = earlier.next(summer=True)
    return earlier


def _of_decimals(plain: str) -> Iterator[Said]:
    numbers = [(found, float(found[1])) for found in _DECIMAL.finditer(plain)]
    numbers += [(e, POINTS[grade_of(e["letter"]) or ""]) for e in _LETTER_AVERAGE.finditer(plain)]
    for found, number in numbers:
        before, after = _clause_around(plain, found)
        is_a_threshold = _IS_A_THRESHOLD.search(before) or _IS_A_THRESHOLD_AFTER.match(after)
        is_a_gpa = not is_a_threshold and number <= 4
        if not (is_a_gpa and found.re is _LETTER_AVERAGE):  # that is only roughly their GPA
            yield Said("gpa" if is_a_gpa else "threshold", number, *found.span())
