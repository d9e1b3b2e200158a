"""What a figure is said to measure, in the terms in which columns declare it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._text import FIGURE, NAME, first_clause, last_clause, pattern
from ._figures import Figure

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
    "units": r"(?:quarter |semester |total )?(?:units?|credits?)\b|个?学分",
    "part": r"(?:[1-5]|one|two|three|four|five)[- ]star|[条个]\s*[1-5一二三四五]\s*[星分]",
    "count": (
        r"(?:(?!and|with|from|in|on|over|across|by|for|of|per|among|is|was|star)[a-z-]+ ){0,2}?"
        r"(?:ratings|reviews?|reviewers?|responses?|students?|people|votes?|raters?)\b"
        r"|[多余]?\s*(?:[条份名人则篇位](?!回)|个(?=评|同学|学生|人|样本|打分))"
    ),
    "change": (
        r"(?:of a )?(?:percentage |grade )?(?:points? |stars? )?(?:higher|lower|above|below|better"
        r"|worse|harder|easier|ahead|behind|apart|more than|less than|gap|difference|drop)\b"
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
_DATES = {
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
KNOWN = frozenset({*_AFTER, *_BEFORE, *_SHARES, *_DATES, "whole", "share", "when"}).union(
    *_DECLARED_AS.values(), ["median rating", "median difficulty"]
)


def _choices(cues: dict[str, str], lead: str = "") -> re.Pattern[str]:
    return pattern(lead + "(?:" + "|".join(f"(?P<{k}>{cue})" for k, cue in cues.items()) + ")")


FOLLOWING = _choices(_AFTER, r"[\s+-]*")
_LEADING, _OF_SHARES, _OF_DATES = _choices(_BEFORE), _choices(_SHARES), _choices(_DATES)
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
