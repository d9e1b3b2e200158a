"""Finds the figures typed in a text, and what each is said to measure."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .wording import FIGURE, NAME, first_clause, last_clause, mask, mask_matches, pattern

# Finds numbers, percentages, dates and letter grades in text whose names are already masked.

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


# What a figure is said to measure, in the terms in which columns declare it.

Measures = frozenset[str]
"""Empty if the words do not say, and more than one if they leave it open."""

# Words that follow a number: "20 reviews", "3.1 for difficulty".
_LINK = (
    r"(?:points? |stars? |分)?\s*(?:(?:for|in terms of|in|on|as) )?"
    r"(?:(?:the|its|his|her|their|average|avg|mean|overall|course|student) ){0,2}的?"
    r"(?:平均|总体|课程)?"
)
_AFTER = {
    "rows": (
        r"(?:\w+ )?(?:professors|instructors|teachers|courses|classes|majors|results|rows|hits"
        r"|topics)\b|[位名个](?:教授|老师|教师)|门"
    ),
    "units": r"(?:quarter |semester |total )?(?:units?|credits?)\b(?! lighter| heavier)|个?学分",
    "part": r"(?:[1-5]|one|two|three|four|five)[- ]star|[条个]\s*[1-5一二三四五]\s*[星分]",
    "count": (
        r"(?:(?!and|with|from|in|on|over|across|by|for|of|per|among|is|was|star)[a-z-]+ ){0,2}?"
        r"(?:ratings|reviews?|reviewers?|responses?|students?|people|votes?|raters?)\b"
        r"|[多余]?\s*(?:[条份名人则篇位](?!回)|个(?=评|同学|学生|人|样本|打分))"
    ),
    "change": (
        r"(?:of a )?(?:percentage |grade )?(?:points? |stars? |units? )?(?:higher|lower|above|below"
        r"|better|worse|harder|easier|lighter|heavier|ahead|behind|apart|more than|less than|gap"
        r"|difference|drop)\b"
        r"|percentage points|个百分点|分?的?差距"
    ),
    "difficulty": _LINK + r"(?:difficulty|难度)",
    "gpa": (
        r"(?:or (?:higher|better|above) )?"
        r"(?:(?:overall|cumulative|combined|uc|major|minimum|average|class) ){0,3}"
        r"(?:gpa|grade[- ]point)|(?:以上)?的?\s*(?:gpa|绩点)"
    ),
    "rating": _LINK + r"(?:rating|quality|评分|好评)|stars?\b|颗?星|[★⭐]",
}
# Words that lead up to one: "a difficulty of 3.1".
_BEFORE = {
    "sd": r"standard deviation|\bs\.?d\b|std|spread|±|标准差",
    "difficulty": (
        r"(?:rating|score) (?:for|of|on) difficulty"
        r"|difficult(?:y|ies)(?: (?:rating|score|level)s?)?|how (?:hard|difficult|tough)"
        r"|how challenging|hardness|toughness|\bdiff\b|难度(?:评分|得分|分|系数)?|难易度?"
    ),
    "count": (
        r"\bn\b|sample(?: size)?|(?:number|count|no\.|#) ?(?:of )?(?:ratings|reviews)"
        r"|(?:rating|review) counts?|\bcount\b|\b(?:reviews|students)\b(?=\W*$)"
        r"|(?:评价|评论|评分|打分)[人条总次]?数量?|样本[量数]?|[人条]数"
    ),
    "units": r"\bunits?\b|\bcredits?\b|学分",
    "gpa": r"\bgpa|grade[- ]point|绩点",
    "change": (
        r"(?:\b(?:rose|fell|risen|fallen|up|down|dropped|slipped|improved|increased|decreased"
        r"|declined|gained|by)|(?:change|rise|drop|delta|difference|gap)(?: of| is)?"
        r"|(?:上升|下降|提高|降低|上涨|相差|差距|[高低]出|(?<![最很较偏])[高低差])了?)(?=\s*(?:about|only|just|约)?\s*$)"
    ),
    "estimate": r"(?:estimat|pooled|adjusted|shrunk)\w*(?: mean| average| rating)?|估计|校正评?分?",
    "raw": r"\braw\b(?: (?:mean|average|rating))?|原始评?分?",
    "interval": r"interval|\bci\b|区间",
    "rating": r"\bratings?\b|quality|\bstars?\b|评分|口碑",
}
_SHARES = {
    "again": r"again|retake|re-take|再[次选上修]|重[选修]|还[会想愿]",
    "negative": r"negative|unfavou?rabl|or (?:less|lower|below|worse)|差评|负面|以下",
    "positive": r"positive|favou?rabl|or (?:more|higher|above|better)|好评|正面|以上",
}
_DATE_WORDS = {
    "first": r"earliest|oldest|\bfirst|back to|最早|始于",
    "last": r"\blast\b|latest|newest|most recent|\buntil|through|最近|最新|最后|最晚",
}
_DECLARED_AS = {
    "rating": {"rating", "estimate"},
    "raw": {"rating"},
    "average": {"rating", "estimate", "gpa"},
    "estimate": {"estimate", "gpa"},
    "interval": {"low", "high"},
    "again": {"take again"},
}
KNOWN = frozenset({*_AFTER, *_BEFORE, *_SHARES, *_DATE_WORDS, "whole", "share", "when"}).union(
    *_DECLARED_AS.values(), ["median rating", "median difficulty"]
)


def _choices(cues: dict[str, str], lead: str = "") -> re.Pattern[str]:
    return pattern(lead + "(?:" + "|".join(f"(?P<{k}>{cue})" for k, cue in cues.items()) + ")")


FOLLOWING = _choices(_AFTER, r"[\s+-]*")
_LEADING, _OF_SHARES, _OF_DATES = _choices(_BEFORE), _choices(_SHARES), _choices(_DATE_WORDS)
_COUNTS = {"count", "rows", "part"}
_SCORES = {"rating", "difficulty", "estimate", "raw", "average", "gpa", "sd"}
_PASSING = {"change", "sd", "interval"}  # said of one figure, and not of those after it
_RATES = pattern(
    r"(?P<rating>\brate[sd]?\b|\bg[ai]ves?\b|评为|打)|(?P<average>\baverag|\bavg|\bmean\b|均分)"
)
_HARD = pattern(r"\bhard|tough|\beas[yi]|challeng|demanding|workload|intens|manageable|[难易]|轻松")
_AS_TOPIC = pattern(
    r"\b(?:on|for|terms of|as to|comes to) (?:\w+ )?difficulty|difficulty[- ]wise"
    r"|难度(?:方面|上|来)|论难度"
)
_INTRODUCES_NEXT = pattern(rf"(?: (?:rating|score)|评分)?\s*(?:of|is|was|at|[:=为是(])?\s*{FIGURE}")
_JOIN = pattern(r"\s*分?\s*(?:[,、/和与及比对到至-]|and|, and|or|to|vs\.?|versus)\s*")
_MEDIAN = pattern(r"median|middle (?:rating|diff)|中位数")


def measures_of(figures: Sequence[Figure], text: str, labels: Sequence[str] = ()) -> list[Measures]:
    """`text` has the figures masked. `labels` are a header, a lead-in or a heading."""
    stated: list[str] = []
    start = 0
    for number, figure in enumerate(figures):
        limit = figures[number + 1].start if number + 1 < len(figures) else len(text)
        name, used = _stated(figure, text[start : figure.start], text[figure.end : limit + 1])
        stated.append(name)
        start = min(figure.end + used, limit)
    _share_along_lists(figures, text, stated)
    found: list[set[str]] = []
    for number, (figure, name) in enumerate(zip(figures, stated, strict=True)):
        names = {name} if name else _implied(figures, number, text, found, labels)
        lead = " ".join([last_clause(text[: figure.start]), *labels[:1]])
        if figure.kind == "number" and names <= _SCORES and _MEDIAN.search(lead):
            names = {f"median {'difficulty' if 'difficulty' in names else 'rating'}"}
        found.append(names)
    return [frozenset().union(*(_DECLARED_AS.get(n, {n}) for n in names)) for names in found]


def _stated(figure: Figure, before: str, after: str) -> tuple[str, int]:
    """What the words next to it name, and how much of the following text that uses up."""
    clause, trailing = last_clause(before), first_clause(after)
    if figure.kind == "date":
        return _last(_named(_OF_DATES, clause)), 0
    is_more_or_less = (suffix := FOLLOWING.match(after)) and suffix.lastgroup == "change"
    if figure.kind in ("number", "percent") and (is_more_or_less or figure.is_signed):
        return "change", 0
    if figure.kind == "percent":
        named = _named(_OF_SHARES, trailing)
        if named and not trailing.endswith(FIGURE):
            return named[0], len(trailing)
        return _last(_named(_OF_SHARES, before) or named), 0
    if figure.kind != "number":
        return "", 0
    named = _possible(_named(_LEADING, clause), figure)
    if suffix and _possible([name := suffix.lastgroup or ""], figure):
        if name == "rating" and figure.number == 1 and suffix[0].strip() == "rating":
            return "count", suffix.end()
        is_vaguer = name == "rating" and {"difficulty", "estimate"}.intersection(named)
        if name not in _SCORES or not (is_vaguer or _INTRODUCES_NEXT.match(after, suffix.end())):
            return name, suffix.end()
    if not named and not trailing.endswith(FIGURE):
        named = [n for n in _named(_LEADING, trailing) if n in ("difficulty", "rating")][:1]
    if not named and not (_RATES.search(clause) and not _AS_TOPIC.search(before)):
        named = [name for name in _named(_LEADING, before)[-1:] if name not in _PASSING]
    if _last(named) == "rating" and figure.is_whole and re.search(r"(?i)ratings\W*$", clause):
        return "count", 0
    # In "the difficulty has a rating of 3.1" the nearer word is the vaguer one.
    narrower = [name for name in named if name in ("sd", "difficulty", "estimate")]
    return _last(_possible(narrower if narrower and named[-1] == "rating" else named, figure)), 0


def _implied(
    figures: Sequence[Figure], number: int, text: str, found: list[set[str]], labels: Sequence[str]
) -> set[str]:
    """A figure with no word of its own takes that of one like it, or else of its header."""
    figure = figures[number]
    lead = text[figures[number - 1].end if number else 0 : figure.start]
    near = last_clause(lead) + first_clause(text[figure.end :]).partition(FIGURE)[0]
    is_score = figure.kind == "number" and figure.number <= 5
    verb = _RATES.search(near) if is_score else None
    rated = {verb.lastgroup or ""} if verb else set()
    alike = [n for n in range(number) if shape(figures[n]) == shape(figure)]
    if earlier := {name for n in alike for name in _possible(list(found[n] - _PASSING), figure)}:
        return rated if rated and NAME not in lead else earlier | rated
    cues = {"date": _OF_DATES, "percent": _OF_SHARES}.get(figure.kind, _LEADING)
    for label in labels:
        if figure.is_whole and re.fullmatch(r"(?i)\W*(?:total )?ratings\W*", label):
            return {"count"}
        named = list(dict.fromkeys(_named(cues, label)))
        if len(named) == len(figures) > 1:
            named = [named[number]]
        elif number and figure.is_whole and _SCORES.issuperset(named):
            continue  # the 20 in "4.2 (20)"
        if named := _possible(named, figure):
            return {named[0]}
    if (
        is_score
        and figure.decimals
        and _HARD.search(" ".join([near if rated else text, *labels[:1]]))
    ):
        return {"rating", "difficulty"}
    return rated if figure.decimals else set()


def shape(figure: Figure) -> str:
    """Figures of one shape can stand in parallel, as two ratings can."""
    if figure.kind == "number":
        return "score" if figure.decimals else "whole"
    return figure.words if figure.kind == "reference" else figure.kind


def _share_along_lists(figures: Sequence[Figure], text: str, stated: list[str]) -> None:
    """Reads "rating and difficulty are 4.2 and 3.1" in order, and "20 and 10 reviews" as counts."""
    first = 0
    for last, figure in enumerate(figures):
        following = figures[last + 1] if last + 1 < len(figures) else None
        are_numbers = following and following.kind == figure.kind == "number"
        if following and are_numbers and _JOIN.fullmatch(text, figure.end, following.start):
            continue
        if last > first:
            lead = text[figures[first - 1].end if first else 0 : figures[first].start]
            named = _named(_LEADING, lead)[-(last - first + 1) :]
            if len(set(named)) == last - first + 1 and re.search(r"\band\b|[/和与及、]", lead):
                stated[first : last + 1] = named
            elif stated[first] == "interval":
                stated[last] = "interval"
            elif not stated[first] and _possible([stated[last]], figures[first]):
                stated[first:last] = [stated[last]] * (last - first)
        first = last + 1


def _named(cues: re.Pattern[str], text: str) -> list[str]:
    return [match.lastgroup or "" for match in cues.finditer(text)]


def _last(names: Sequence[str]) -> str:
    return names[-1] if names else ""


def _possible(names: Sequence[str], figure: Figure) -> list[str]:
    """A count has no decimals, and nothing on a five-point scale is far above five."""
    if figure.decimals and figure.kind == "number":
        return [name for name in names if name not in _COUNTS]
    return [name for name in names if name not in _SCORES or figure.number <= 10]
