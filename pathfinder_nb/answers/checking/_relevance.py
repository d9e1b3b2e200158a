"""Whether a figure is plainly offered as a value from the evidence. No other raises an alarm.

"Take 2 courses", "aim for 3.3" and "1 in 6 gets an A" may be right or wrong: no cell says.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from .._tables import Table
from .._text import COURSE, FIGURE, NAME, first_clause, pattern
from ._claims import Claim
from ._figures import OR_BETTER
from ._measures import FOLLOWING

_FEW = 12

_TO = r"\s*(?:-|~|to|or|到|至|或)\s*"
_A_NOUN = pattern(
    r"[\s-]*(?!(?:and|or|but|from|in|for|with|on|at|across|over|while|whereas|versus|vs|so|to|is"
    r"|total|overall|respectively)\b|of them\s*[),.]|[分和与而及])[a-z\u3400-\u9fff]"
)
_ANOTHER_UNIT = pattern(
    rf"(?:{_TO}{FIGURE}+)?[\s+-]*(?:hours?|hrs?|minutes?|mins?|days?|weeks?|pages?|[ap]\.?m\b"
    r"|years?|times|×|个?(?:小时|分钟|天|周|页|倍))"
)
_SOME_OF = pattern(rf"\s*(?:out )?of (?:[\w{NAME}'’]+ )?{FIGURE}")
_HAS = pattern(
    r"(?:\b(?:has|have|is|from|for|rate[sd]?|g[ai]ves?)\b|[(有给打为是])[^\d\x03]{0,14}$"
)
_LABEL = pattern(r"(?:^|of|at|was|rating|difficulty|[:=\u3400-\u9fff])\s*$")
_OUT_OF_FIVE = pattern(r"\s*(?:/\s*5\b|分的评)")
_IS_THE_TOTAL = pattern(rf"{FIGURE} of (?:the )?$")
_SOME_OR_EACH = pattern(
    r"\b(?:who|that|each|per|a year|gave|got|earned|received|more|fewer)\b|[是给拿每]"
)
_A_LOAD = pattern(r"\b(?:quarter|term|semester|load|schedule|full-time|cap|limit)\b|学期|每季")
_SPEAKS_OF_ONE = pattern(rf"^\s*$|[{NAME}{COURSE}他她它]|\b(?:he|she|his|her|its?|they|their)\b")
_DENIES = r"\b(?:no|not|never|neither|none|nobody)\b|n['’]t|没"
_SUPPOSES = (
    r"\b(?:if|suppos\w+|assum\w+|aim\w*|want|budget|room for|would need)\b|[如若]|假设|建议|争取"
)
_IS_NOT_ASSERTED = pattern(rf"(?:{_DENIES}|{_SUPPOSES})[^:{NAME}{COURSE}]*$")
_BOUNDS_A_CHOICE = pattern(rf"{_DENIES}|{_SUPPOSES}|\b(?:any\w*|only \w+)\b")
_SEASON = pattern(r"(?:fall|winter|spring|summer)(?: \w+)? $")
_DATES_A_RECORD = pattern(
    r"review|rat(?:ed|ing)|comment|post|wr[io]t|\bdate|taught|\blast|latest|recent|since|as of|data"
    r"|through|评[价论分]|发[布表]|写|最[近新早后]|截至|教过"
)
_SPEECH = pattern(r"^\W*\x03|sa(?:id|ys)\b|wr[io]te|review|student|comment|note[sd]|[说写称评提]")
_SUGGESTS_WORDS = pattern(r"(?:\b(?:ask|e-?mail|search for|ask \w+)|可以问|问问)\W*$")
_NEEDED = pattern(r"(?:least|minimum|grade|with|need|至少|不低于|成绩)\W*(?:of )?(?:an? )?$")


def is_threshold(claim: Claim) -> bool:
    """As in "anything above 3". It is not looked for, lest it be shown as a match by chance."""
    is_rule = "gpa" in claim.measures or ("units" in claim.measures and claim.citations)
    if claim.figure.hedge not in ("over", "under") or claim.header or is_rule:
        return False
    return not _SPEAKS_OF_ONE.search(claim.before) or bool(_BOUNDS_A_CHOICE.search(claim.before))


def counts_something_else(claim: Claim) -> bool:
    """As in "2 midterms" or "10 hours". Only a column of that name, or a text, can bear it out."""
    figure = claim.figure
    if figure.kind == "number" and _ANOTHER_UNIT.match(claim.after):
        return True
    is_small = figure.is_whole and figure.number <= _FEW and not claim.measures
    has_a_noun = _A_NOUN.match(claim.after) and not _SOME_OF.match(claim.after)
    return bool(is_small and (_fills_a_cell(claim) or has_a_noun))


def is_offered_as_value(claim: Claim, tables: Sequence[Table]) -> bool:
    """`tables` are those that it cites."""
    figure, words, masked = claim.figure, claim.figure.words, claim.sentence.masked
    if figure.kind != "quotation" and _IS_NOT_ASSERTED.search(claim.before):
        return False
    match figure.kind:
        case "quotation" if len(words.split()) <= 3 and (words.isascii() or len(words) <= 4):
            # An "easy A" is a scare quote, unless a person is said to have written it.
            is_opinion = any(t.origin.standing == "opinion" and t.measuring("when") for t in tables)
            return is_opinion and bool(_SPEECH.search(masked, 0, figure.end))
        case "quotation":
            is_suggested = _SUGGESTS_WORDS.search(masked, 0, figure.start)
            return not is_suggested and bool(tables or _SPEECH.search(masked))
        case "grade" if any(t.measuring("prerequisites", "rule", "grade") for t in tables):
            return True
        case "grade":
            is_needed = OR_BETTER.match(claim.after) or _NEEDED.search(claim.before)
            return bool(is_needed and not any(table.measuring("gpa") for table in tables))
        case "date" if _SEASON.search(claim.before) and figure.day[0] >= datetime.now(UTC).year:
            return False
        case "date":
            has_periods = any("period" in table.subjects for table in tables)
            is_dating = len(figure.day) == 3 or has_periods or _DATES_A_RECORD.search(claim.wording)
            return bool(is_dating and (tables or "professor" in claim.about))
        case "percent":
            is_of_something = tables or "professor" in claim.about or "course" in claim.about
            return bool(claim.measures or (is_of_something and figure.number != 100))
    return _is_count_offered(claim, tables) if figure.is_whole else _is_score_offered(claim, tables)


def _is_score_offered(claim: Claim, tables: Sequence[Table]) -> bool:
    figure = claim.figure
    grades = (each for each in claim.sentence.figures if each.kind == "grade")
    if any(claim.sentence.text[each.end : figure.start].strip() == "(" for each in grades):
        return False  # "a B (3.0)"
    if "gpa" in claim.measures and figure.number == 4 and not tables:
        return False  # the top of the scale
    if "low" in claim.measures and not _is_in_a_range(claim):
        return False
    if claim.measures & {"sd", "low"} and tables:
        return any(table.measuring(*claim.measures) for table in tables)
    is_a_range = re.search(r"\bbetween\b[^,;]*$", claim.sentence.masked[: figure.start])
    return bool(claim.measures or not is_a_range)


def _is_count_offered(claim: Claim, tables: Sequence[Table]) -> bool:
    """Most whole numbers are incidental, so one needs words of its own that make it a value."""
    number, measures, before, after = claim.figure.number, claim.measures, claim.before, claim.after
    is_whole_frame = any(citation.row is None for citation in claim.citations)
    counts_rows = is_whole_frame and not any(table.measuring("count") for table in tables)
    if "rows" in measures or ("count" in measures and counts_rows and number <= 5):
        # Some of the rows may be meant, so only more than all of them is surely wrong.
        return is_whole_frame and all(number > len(table) != 1 for table in tables)
    if any(table.measuring("whole") for table in tables):
        return True
    if _is_in_a_range(claim):
        return False
    if _OUT_OF_FIVE.match(claim.sentence.text, claim.figure.end):
        return True
    if _IS_THE_TOTAL.search(before) and any(table.measuring("count") for table in tables):
        return not re.search(r"\b(?:who|that)\b", first_clause(after))
    if not (noun := FOLLOWING.match(after)):
        is_alone = not _A_NOUN.match(after) and not claim.figure.hedge
        is_offered = (
            _HAS.search(before) or _fills_a_cell(claim) or (measures and _LABEL.search(before))
        )
        return bool(is_alone and is_offered and (measures or tables))
    if "units" in measures and number >= _FEW:
        has_a_cap = any(t.measuring("rule") and t.origin.standing == "official" for t in tables)
        return not _A_LOAD.search(claim.wording) and bool(has_a_cap or claim.courses)
    return "units" in measures or not _SOME_OR_EACH.search(first_clause(after[noun.end() :])[:12])


def _is_in_a_range(claim: Claim) -> bool:
    return bool(re.search(f"{FIGURE}{_TO}$", claim.before) or re.match(_TO + FIGURE, claim.after))


def _fills_a_cell(claim: Claim) -> bool:
    return bool(claim.header.strip()) and not claim.sentence.masked.strip(f" {FIGURE}")
