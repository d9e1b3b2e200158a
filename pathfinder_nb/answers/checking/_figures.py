"""Finds numbers, percentages, dates and letter grades in text whose names are already masked."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .._text import FIGURE, mask, mask_matches, pattern

Kind = Literal["number", "percent", "date", "grade", "quotation", "reference"]
Hedge = Literal["", "about", "over", "under"]


@dataclass(frozen=True)
class Figure:
    kind: Kind
    start: int
    end: int
    number: float = 0
    decimals: int = 0
    hedge: Hedge = ""
    day: tuple[int, ...] = ()
    """The year, then the month and the day as far as they are given."""
    words: str = ""
    """A grade, a quotation, or a reference's column."""
    is_signed: bool = False

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and not self.decimals


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SMALL += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORD_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {"single": 1}
_WORD_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_HAN_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_MONTHS = {name.lower(): n for n, name in enumerate(calendar.month_abbr) if name}
_MONTH = r"(?P<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"

_DATES = [
    pattern(rf"(?<![\d.]){source}(?!\d)")
    for source in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[ T]\d\d:\d\d(?::\d\d)?)?",
        rf"{_YEAR}\s*年\s*(?P<month>\d\d?)\s*月(?:\s*(?P<day>\d\d?)\s*[日号])?",
        rf"(?P<month>\d\d?)/(?P<day>\d\d?)/{_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"{_YEAR}-(?P<month>0\d|1[0-2])",
        rf"(?<![a-z]){_YEAR}(?:-[1-3]\d)?"
        r"(?![a-z%]|\.\d|\s*(?:条|个|份|人|ratings\b|reviews\b(?<!in .{12})))",
    )
]
# Numbers that name a scale, a place in an order or a span of time, and report nothing.
_NOT_FIGURES = pattern(
    r"\b\d\d?:\d\d\b|(?<![\d.])(?:\d in \d\d?|[1-3]/[2-4])(?![\d/]|\.\d)"
    r"|(?:/\s*|\bout of (?:a possible )?|(?<=\d )of )(?:5(?:\.0+)?|five)"
    r"(?![\d/%]|\.\d| (?:ratings|reviews|students|prof|instr|courses|classes|units))"
    r"|(?<![\d.])[01]\s*(?:-|to|到|至)\s*5(?!\d|\.\d|[- ]*(?:units|学分|ratings|reviews))"
    r"|\b(?:5|five|4\.0)[- ](?:point |star )?scale|满分\s*[为是]?\s*[5五](?:\.0)?\s*分?"
    r"|[5五]\s*分(?:制|满分)"
    r"|(?<![\d.])[1-5]\s*(?:(?:is|being|means|as|=) (?:the )?"
    r"(?:very|most|hard|eas|best|worst|high|low|average|mid|typical)|分?\s*(?:[为是=]|表示|代表)?\s*最)"
    r"|(?:\b(?:top|first|last|next|step|option|row|part|page|plan|pick|choice|year|term|quarter"
    r"|semester|week|day|rank|ranks|ranked|tier|level|session|phase|pass|no\.) |#|[第前]\s*)\d\d?"
    r"(?![\d%]|\.\d|[- ]*(?:units?|credits?|stars?|ratings|reviews|学分|条))"
    r"|\b24[- ]months?|24\s*个月|\(\d\)(?= [a-z])"
    r"|\b9[059]\s*%\s*(?=wilson|confiden|credible|ci\b|interval|range|的?(?:置信|区间))"
)
# In "81% rated it 4 or higher" and "36 five-star reviews", the second number names a band.
_BAND = pattern(
    r"(?P<keep>%[^%]{0,60}?)(?<![\d.])(?:[1245](?:\.0)?\s*(?:stars? |分|星)?"
    r"(?:or (?:more|higher|above|better|less|lower|below|worse)|\+|[及或]?以[上下])"
    r"|[14]s?[- ]*(?:分|星)?\s*(?:or|and|-|或|和)\s*(?:a )?[25](?!\d|\.\d))"
    r"|(?P<count>\d\s+|\d\s*[条个]\s*)[1-5](?=[- ]star|\s*星|\s*分的)"
)
_NUMBER = pattern(
    r"(?P<sign>(?<![\w\x02\x03)%])(?<!\d )[-+](?=\d))?"
    r"(?<![a-z\d.])(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?|\.\d+)"
    r"(?P<percent>\s*(?:%|percent\b|per cent\b))?(?![a-z\d]|\.\d)"
)
_GLUED_UNIT = pattern(r"(?<=\d)(?:units?|credits?|stars?|ratings|reviews|pts)\b")
_WORD = "|".join(word for word in _WORD_VALUES if word not in ("one", "single"))
_SPELLED = pattern(
    rf"\b(?P<english>(?:{_WORD})(?:[- ](?:one|{_WORD}))?"
    r"|(?:(?<=only )|(?<=just )|(?<=from )|(?<=on )|(?<=has )|(?<=is ))one|(?<=\ba )single)"
    r"(?=[- ](?:student )?(?:units?|credits?|ratings?|reviews?|stars?)\b)"
    r"|(?<![第这那每哪同某上下几数零一二两三四五六七八九十百])"
    r"(?P<han>[二两三四五六七八九十][零一二三四五六七八九十百]{0,4}"
    r"|一百[零一二三四五六七八九十]{0,3}|(?<=[仅有])一|一(?=个?学分))"
    r"(?=个?学分|[条个份则](?:学生)?(?:评价|评论|评分)|颗?星)"
)
_GRADE = re.compile(r"(?<![A-Za-z\d+./#-])([A-D][+-]|[A-DF])(?![A-Za-z\d+#]|\.[A-Z])")
_BEFORE_GRADE = pattern(
    r"(?:grades?(?: of| is| was)?:?|at least|minimum(?: of)?|\ban?|got|earned|received|than"
    r"|[为是得到了拿]|至少|不低于|成绩:?)\s*$"
)
OR_BETTER = pattern(r"\s*(?:or (?:better|higher|above)|grade|minimum|[及或]?以上|或更[高好])")
_HEDGE_WORDS: dict[Hedge, tuple[str, str]] = {
    "over": (
        r"at least|no (?:less|fewer) than|[≥>]=?|至少有?|不[低少]于|高于|逾"
        r"|(?<!no )(?:more|higher|greater) than|\babove|\bnorth of|\bexceed\w*|(?<!不)超过了?"
        r"|(?:\b(?:well|just|has|have|is|are|with|from|on|of|rated|anything|bit|little)|^) ?over",
        r"\+|or (?:more|higher|above|better)|and (?:up|above)|[条分个]?[及或]?以上|[多余]",
    ),
    "under": (
        r"at most|no more than|up to|[≤<]=?|最多|至多|不超过|(?:less|fewer|lower) than|\bbelow"
        r"|\bunder|低于|少于|不[到足]",
        r"or (?:less|fewer|lower|below)|[条分个]?[及或]?以[下内]",
    ),
    "about": (
        r"\babout|\baround|roughly|approximately|approx\.|nearly|almost|close to|\bsome"
        r"|[~≈约近]|约[为有]|大概",
        r"[条分个]?左右|-?ish|or so",
    ),
}
_HEDGES = {
    hedge: (pattern(rf"(?:{before})(?: an?| the)?\s*$"), pattern(rf"\s*(?:{after})"))
    for hedge, (before, after) in _HEDGE_WORDS.items()
}


def find_figures(text: str, *, bare_grades: bool = False) -> tuple[list[Figure], str]:
    """The figures in order, and the text with each of them masked."""
    found: list[Figure] = []
    text = mask_matches(
        text, pattern(r"https?://[!-~]+|20\d\d-[1-3]\d(?= ?(?:academic|school|学年))")
    )
    for layout in _DATES:
        dates = [Figure("date", *m.span(), day=_day(m.groupdict())) for m in layout.finditer(text)]
        found += dates
        text = mask(text, ((date.start, date.end) for date in dates), FIGURE)
    text = mask_matches(text, _NOT_FIGURES)
    searched = _BAND.sub(lambda band: (band["keep"] or band["count"]).ljust(len(band[0])), text)
    searched = mask_matches(searched, _GLUED_UNIT)
    others = [*_numbers(searched), *_spelled(searched), *_grades(searched, bare_grades)]
    text = mask(text, ((figure.start, figure.end) for figure in others), FIGURE)
    return sorted(found + others, key=lambda figure: figure.start), text


def _day(parts: dict[str, str | None]) -> tuple[int, ...]:
    month = _MONTHS[name.lower()] if (name := parts.get("name")) else parts.get("month")
    return tuple(int(part) for part in (parts["year"], month, parts.get("day")) if part)


def _numbers(text: str) -> Iterator[Figure]:
    for match in _NUMBER.finditer(text):
        digits = match["digits"].replace(",", "")
        is_percent = match["percent"] or text.endswith("百分之", 0, match.start())
        yield Figure(
            "percent" if is_percent else "number",
            *match.span(),
            number=float((match["sign"] or "") + digits),
            decimals=len(digits.partition(".")[2]),
            hedge=_hedge(text, *match.span()),
            is_signed=bool(match["sign"]),
        )


def _spelled(text: str) -> Iterator[Figure]:
    for match in _SPELLED.finditer(text):
        if match["english"]:
            value = sum(_WORD_VALUES[word] for word in re.split("[- ]", match[0].lower()))
        else:
            value = _han_number(match[0])
        # "36 five-star reviews"
        if not re.search(r"\d\s*[条个]?\s*$", text[max(0, match.start() - 4) : match.start()]):
            yield Figure("number", *match.span(), number=value, hedge=_hedge(text, *match.span()))


def _han_number(text: str) -> int:
    total = digit = 0
    for character in text:
        if character in _HAN_DIGITS:
            digit = _HAN_DIGITS[character]
        else:
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
    return total + digit


def _grades(text: str, bare: bool) -> Iterator[Figure]:
    for match in _GRADE.finditer(text):
        before = text[max(0, match.start() - 20) : match.start()]
        signalled = _BEFORE_GRADE.search(before) or OR_BETTER.match(text, match.end())
        is_article = match[0] == "A" and not re.search(r"\w\s*$", before)
        alone = bare and text.strip() == match[0]
        if (
            len(match[0]) == 2
            or alone
            or (signalled and not (is_article and "or " not in signalled[0]))
        ):
            yield Figure("grade", *match.span(), words=match[0])


def _hedge(text: str, start: int, end: int) -> Hedge:
    lead = text[max(0, start - 24) : start]
    for hedge, (before, after) in _HEDGES.items():
        if before.search(lead) or after.match(text, end):
            return hedge
    return ""
