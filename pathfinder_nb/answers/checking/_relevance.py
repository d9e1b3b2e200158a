"""Whether a figure that the evidence does not hold was meant as a fact from the evidence.

"Take 2 courses" and "trust only those with 15+ ratings" are advice, and no mistake.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from .._tables import Table
from .._text import COURSE, FIGURE, NAME, pattern
from ._claims import Claim
from ._figures import OR_BETTER

_FEW = 12
_SCARE_QUOTE_WORDS = 3

_A_NOUN_FOLLOWS = pattern(
    r"[\s-]*(?!(?:and|or|but|from|in|for|with|on|at|across|over|while|whereas|versus|vs|so|to|is"
    r"|total|overall|respectively)\b|[分和与而及])(?-i:[a-z\u3400-\u9fff])"
)
_TIME_OR_WORK = pattern(
    rf"(?:\s*(?:-|to|or|到|至)\s*{FIGURE}+)?[\s+-]*"
    r"(?:hours?|hrs?|minutes?|mins?|days?|weeks?|pages?|[ap]\.?m\b|个?(?:小时|分钟|天|周|页))"
)
_IN_A_RANGE = pattern(
    rf"{FIGURE}\s*(?:-|to|or|到|至|或)\s*\x00|\x00\s*(?:-|to|or|到|至|或)\s*{FIGURE}"
)
_SOME_OF = pattern(rf"\s*(?:out )?of (?:the |these |those |\w+ )?{FIGURE}")
_A_LOAD = pattern(r"\b(?:quarter|term|semester|load|schedule|full-time|cap|limit)\b|学期|每季")
_SPEAKS_OF_ONE = pattern(rf"[{NAME}{COURSE}他她它]|\b(?:he|she|his|her|its?|they|their|both)\b")
_DENIES_OR_SUPPOSES = pattern(
    r"\b(?:no|not|never|neither|if|want|anything|anyone)\b|n['’]t|[没如若]"
)
_DATES_A_RECORD = pattern(
    r"review|rat(?:ed|ing)|comment|post|wr[io]t|\bdate|taught|\blast|latest|recent|since|as of|data"
    r"|through|评[价论分]|发[布表]|写|最[近新早后]|截至|教过"
)
_SPEECH = pattern(
    r"sa(?:id|ys?)\b|wr[io]te|review|student|comment|note[sd]|states?|[说写称]|评价|提到"
)
_NEEDED = pattern(
    r"(?:at least|minimum|least an?|grade|with an?|need an?|至少|不低于|成绩)\W*(?:of )?(?:an? )?$"
)


def is_aside(claim: Claim) -> bool:
    """It is not even looked for, so that it is not shown as a match by chance."""
    figure = claim.figure
    if figure.kind not in ("number", "percent") or "gpa" in claim.measures:
        return False
    if figure.hedge in ("over", "under") and not claim.header:
        is_about_one = _SPEAKS_OF_ONE.search(claim.before) or not claim.before.strip()
        is_rule = "units" in claim.measures and claim.citations
        return not is_rule and (not is_about_one or bool(_DENIES_OR_SUPPOSES.search(claim.before)))
    return False


def counts_something_else(claim: Claim) -> bool:
    """As in "2 midterms" or "10 hours". Only a column of that name, or a text, can bear it out."""
    figure = claim.figure
    if figure.kind != "number":
        return False
    if _TIME_OR_WORK.match(claim.after):
        return True
    is_small = figure.is_whole and figure.number <= _FEW
    if _SOME_OF.match(claim.after):
        return False
    is_alone = claim.header.strip() and not claim.sentence.masked.strip(f" {FIGURE}")
    has_a_noun = _A_NOUN_FOLLOWS.match(claim.after) and not claim.measures & {
        "count",
        "units",
        "rows",
        "part",
    }
    return bool(is_small and not claim.measures and (is_alone or has_a_noun))


def is_meant_as_fact(claim: Claim, tables: Sequence[Table]) -> bool:
    """`tables` are those that it cites."""
    figure, prose = claim.figure, [c for t in tables for c in t.columns.values() if c.prose]
    match figure.kind:
        case "quotation":
            words = figure.words
            if len(words.split()) <= _SCARE_QUOTE_WORDS and (words.isascii() or len(words) <= 4):
                return any(table.origin.standing == "opinion" for table in tables) and any(
                    column.wording and column.name != "title" for column in prose
                )
            return bool(tables or _SPEECH.search(claim.sentence.masked) or not claim.before.strip())
        case "grade":
            has_grades = any(
                c.measure in ("prerequisites", "rule", "grade")
                for t in tables
                for c in t.columns.values()
            )
            return bool(has_grades or OR_BETTER.match(claim.after) or _NEEDED.search(claim.before))
        case "date":
            is_term = pattern(r"(?:fall|winter|spring|summer)(?: \w+)? $").search(claim.before)
            if is_term and figure.day[0] >= datetime.now(UTC).year and not claim.measures:
                return False
            has_periods = any("period" in table.subjects for table in tables) and not is_term
            is_dating = len(figure.day) == 3 or has_periods or _DATES_A_RECORD.search(claim.wording)
            return bool(is_dating and (tables or "professor" in claim.about))
        case "percent":
            return bool(claim.measures) or figure.number != 100
    return _is_number_meant(claim, tables)


def _is_number_meant(claim: Claim, tables: Sequence[Table]) -> bool:
    figure = claim.figure
    if not figure.is_whole:
        return True
    is_part = _SOME_OF.match(claim.after) or "rows" in claim.measures
    if is_part and not any(c.measure == "whole" for t in tables for c in t.columns.values()):
        # Some of the rows may be meant, so only more than all of them is surely wrong.
        return (
            "rows" in claim.measures
            and any(figure.number > len(t) > 1 for t in tables)
            and any(citation.row is None for citation in claim.citations)
        )
    in_a_range = _IN_A_RANGE.search(f"{claim.before[-12:]}\x00{claim.after[:12]}")
    if "units" in claim.measures and figure.number >= _FEW:
        return not (in_a_range or _A_LOAD.search(claim.wording)) and bool(tables or claim.courses)
    return bool(claim.measures or (tables and not in_a_range))
