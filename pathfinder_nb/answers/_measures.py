"""What a figure measures, read from the words around it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ._figures import Figure
from ._text import FIGURE, first_clause, last_clause, pattern

# Words that follow a number: "20 reviews", "3.1 for difficulty".
_LINK = (
    r"(?:points? |stars? |分)?\s*(?:(?:for|in terms of|in|on|as) )?"
    r"(?:(?:the|its|his|her|their|average|mean|overall|course|student) ){0,2}的?"
    r"(?:平均|总体|课程)?"
)
_AFTER = {
    "floor": r"楼",
    "replies": r"repl(?:y|ies)\b|[条个]?回[复帖]",
    "views": r"views\b|次?(?:浏览|点击)",
    "rows": (
        r"(?:\w+ )?(?:professors|instructors|courses|classes|majors|results|rows|hits|topics)\b"
        r"|[位名个](?:教授|老师|教师)|门"
    ),
    "units": r"(?:quarter |semester |total )?(?:units?|credits?)\b|个?学分",
    "stars": r"(?:[1-5]|one|two|three|four|five)[- ]star|[条个]\s*[1-5一二三四五]\s*星",
    "count": (
        r"(?:(?!and|with|from|in|on|over|across|by|for|of|per|among)[a-z-]+ ){0,2}?"
        r"(?:ratings|reviews?|reviewers?|responses?|students?|people|votes?|raters?|times)\b"
        r"|[多余]?\s*[条个份位名人次则篇]"
    ),
    "difficulty": _LINK + r"(?:difficulty|难度)",
    "gpa": (
        r"(?:or (?:higher|better|above) )?"
        r"(?:(?:overall|cumulative|combined|uc|major|minimum) ){0,3}(?:gpa|grade[- ]point)"
        r"|(?:以上)?的?\s*(?:gpa|绩点)"
    ),
    "rating": _LINK + r"(?:rating|quality|评分|好评)|stars?\b|颗?星",
}
# Words that lead up to one: "a difficulty of 3.1".
_BEFORE = {
    "sd": r"standard deviation|\bs\.?d\b|std|spread|±|标准差",
    "difficulty": (
        r"(?:rating|score) (?:for|of|on) difficulty"
        r"|difficult(?:y|ies)(?: (?:rating|score|level)s?)?|how (?:hard|difficult|tough)|hardness"
        r"|toughness|\bdiff\b|难度(?:评分|得分|分|系数)?|难易度?"
    ),
    "count": (
        r"\bn\b|sample(?: size)?|(?:number|count|no\.|#) (?:of )?(?:ratings|reviews)"
        r"|(?:rating|review) counts?|\bcount\b|\breviews\b(?=\W*$)"
        r"|(?:评价|评论|评分|打分)[人条总次]?数量?|样本[量数]?|[人条]数"
    ),
    "units": r"\bunits?\b|\bcredits?\b|学分",
    "gpa": r"\bgpa|grade[- ]point|绩点",
    "confidence": r"confidence(?! interval)|置信度",
    "id": r"\bid\b|编号|(?:\btopic|帖子|主题)(?=[\s#]*$)",
    "floor": r"(?:\bfloors?|楼层)(?=[\s#]*$)",
    "change": (
        r"(?:\b(?:rose|fell|risen|fallen|up|down|dropped|improved|increased|decreased|declined"
        r"|gained)(?: by)?|(?:change|rise|drop|delta|difference|gap)(?: of| is)?"
        r"|(?:上升|下降|提高|降低|上涨)了?)(?=\s*$)"
    ),
    "rating": r"\bratings?\b|quality|\bstars?\b|评分|口碑",
}
_SHARES = {
    "take_again": r"again|retake|re-take|再[次选上修]|重[选修]|还[会想愿]",
    "negative": r"negative|unfavou?rabl|or (?:less|lower|below|worse)|差评|负面|以下",
    "positive": r"positive|favou?rabl|or (?:more|higher|above|better)|好评|正面|以上",
    "confidence": r"confidence(?! interval)|置信度",
}
_DATES = {
    "as_of": r"as of|fetched|retrieved|snapshot|updated|截至|截止|更新",
    "first": r"\bsince|earliest|oldest|\bfirst|back to|最早|始于|自",
    "last": r"\blast\b|latest|newest|most recent|\buntil|through|最近|最新|最后|最晚",
}


def _choices(cues: dict[str, str], lead: str = "") -> re.Pattern[str]:
    return pattern(lead + "(?:" + "|".join(f"(?P<{k}>{cue})" for k, cue in cues.items()) + ")")


_FOLLOWING = _choices(_AFTER, r"[\s+-]*")
_LEADING, _OF_SHARES, _OF_DATES = _choices(_BEFORE), _choices(_SHARES), _choices(_DATES)
_WHOLE = {"count", "rows", "stars", "id", "floor", "replies", "views"}
_RATING_VERB = pattern(r"\brate[sd]?\b|\bg[ai]ves?\b|评为|打了?")
_AS_TOPIC = pattern(
    r"\b(?:on|for|terms of|as to|comes to) (?:\w+ )?difficulty|difficulty[- ]wise|难度(?:方面|上)"
    r"|论难度"
)
_INTRODUCES_NEXT = pattern(rf"(?: (?:rating|score)|评分)?\s*(?:of|is|was|at|[:=为是(])?\s*{FIGURE}")
_JOIN = pattern(r"\s*(?:[,、/和与及比对到至-]|and|, and|or|to|vs\.?|versus)\s*")
_MEDIAN = pattern(r"median|中位数")


def measures_of(figures: Sequence[Figure], text: str) -> list[str | None]:
    """For each figure, the measure that the text states; `text` has the figures masked."""
    found: list[str | None] = []
    start = 0
    for number, figure in enumerate(figures):
        limit = figures[number + 1].start if number + 1 < len(figures) else len(text)
        measure, used = _measure(figure, text[start : figure.start], text[figure.end : limit + 1])
        found.append(measure)
        start = min(figure.end + used, limit)
    _share_along_lists(figures, text, found)
    return found


def measures_in_label(label: str, figure: Figure) -> list[str]:
    """The measures that a header or a lead-in names, as far as they could apply to `figure`."""
    if figure.kind != "number":
        return _named(_OF_DATES if figure.kind == "date" else _OF_SHARES, label)
    named = _possible(_named(_LEADING, label), figure)
    if re.fullmatch(r"(?i)\W*(?:total )?ratings\W*", label) and not figure.decimals:
        return ["count"]
    return [
        _with_median(measure, label)
        for measure in named or ["rating"] * bool(_MEDIAN.search(label))
    ]


def _measure(figure: Figure, before: str, after: str) -> tuple[str | None, int]:
    """The measure, and how much of the following text it has used up."""
    if figure.kind == "date":
        return next(iter(_named(_OF_DATES, last_clause(before))[-1:]), None), 0
    if figure.kind == "percent":
        clause = first_clause(after)
        if not clause.endswith(FIGURE) and (named := _named(_OF_SHARES, clause)):
            return named[0], len(clause)
        return next(iter(_named(_OF_SHARES, before)[-1:] or _named(_OF_SHARES, clause)), None), 0
    if figure.kind != "number":
        return None, 0
    if (suffix := _FOLLOWING.match(after)) and _possible([suffix.lastgroup or ""], figure):
        measure, stated = suffix.lastgroup, _named(_LEADING, last_clause(before))
        is_unit = measure in (*_WHOLE, "units")
        stars_of_difficulty = measure == "rating" and "difficulty" in stated
        if is_unit or not (_INTRODUCES_NEXT.match(after, suffix.end()) or stars_of_difficulty):
            if measure == "rating" and not figure.decimals and suffix[0].strip() == "rating":
                return "rating_or_count", suffix.end()
            if measure == "stars":
                return f"stars{_star(suffix[0])}", suffix.end()
            return _with_median(measure or "", last_clause(before)), suffix.end()
    return _leading_measure(figure, before, after), 0


def _leading_measure(figure: Figure, before: str, after: str) -> str | None:
    clause, trailing = last_clause(before), first_clause(after)
    named = _possible(_named(_LEADING, clause), figure)
    if not named and not trailing.endswith(FIGURE):
        named = [m for m in _named(_LEADING, trailing) if m in ("difficulty", "rating")][:1]
    if not named and _RATING_VERB.search(clause) and not _AS_TOPIC.search(before):
        return _with_median("rating", clause) if _MEDIAN.search(clause) else "rated"
    named = named or _possible(_named(_LEADING, before), figure)[-1:]
    if not named:
        return "rating_median" if _MEDIAN.search(clause) else None
    if named[-1] == "rating" and not figure.decimals and re.search(r"(?i)ratings\W*$", clause):
        return "rating_or_count"
    # In "the difficulty has a rating of 3.1" the nearer word is the vaguer one.
    narrower = [measure for measure in named if measure in ("sd", "difficulty")]
    return _with_median(narrower[0] if narrower and named[-1] == "rating" else named[-1], clause)


def _share_along_lists(figures: Sequence[Figure], text: str, found: list[str | None]) -> None:
    """Reads "rating and difficulty are 4.2 and 3.1" in order, and "20 and 10 reviews" as counts."""
    first = 0
    for last, figure in enumerate(figures):
        following = figures[last + 1] if last + 1 < len(figures) else None
        gap = text[figure.end : following.start].replace("分", "") if following else ""
        if following and following.kind == figure.kind == "number" and _JOIN.fullmatch(gap):
            continue
        if last > first:
            lead = text[figures[first - 1].end if first else 0 : figures[first].start]
            named = _named(_LEADING, lead)[-(last - first + 1) :]
            if len(set(named)) == last - first + 1 and re.search(r"\band\b|[/和与及、]", lead):
                found[first : last + 1] = named
            elif found[first] is None and _possible([found[last] or ""], figures[first]):
                found[first:last] = [found[last]] * (last - first)
        first = last + 1


def _named(cues: re.Pattern[str], text: str) -> list[str]:
    return [match.lastgroup or "" for match in cues.finditer(text)]


def _possible(measures: Sequence[str], figure: Figure) -> list[str]:
    """A count has no decimals, and nothing on a five-point scale is far above five."""
    impossible = (
        _WHOLE if figure.decimals else {"rating", "difficulty"} if figure.number > 10 else ()
    )
    return [measure for measure in measures if measure not in impossible]


def _with_median(measure: str, text: str) -> str:
    is_median = measure in ("rating", "difficulty") and _MEDIAN.search(text)
    return f"{measure}_median" if is_median else measure


def _star(words: str) -> int:
    spellings = ["1|one|一", "2|two|二", "3|three|三", "4|four|四", "5|five|五"]
    return next(n for n, spelling in enumerate(spellings, 1) if re.search(spelling, words, re.I))
