"""Whether a figure that the evidence does not hold was meant as a fact from the evidence.

"Take 2 courses" and "trust only those with 15+ ratings" are advice, and no mistake.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from .._tables import Table
from .._text import COURSE, FIGURE, NAME, pattern
from ._claims import Claim
from ._figures import OR_BETTER

_FEW = 12

_TO = r"\s*(?:-|to|or|到|至|或)\s*"
_A_NOUN = pattern(
    r"[\s-]*(?!(?:and|or|but|from|in|for|with|on|at|across|over|while|whereas|versus|vs|so|to|is"
    r"|total|overall|respectively)\b|of them[),.]|[分和与而及])[a-z\u3400-\u9fff]"
)
_TIME_OR_WORK = pattern(
    rf"(?:{_TO}{FIGURE}+)?[\s+-]*"
    r"(?:hours?|hrs?|minutes?|mins?|days?|weeks?|pages?|[ap]\.?m\b|个?(?:小时|分钟|天|周|页))"
)
_SOME_OF = pattern(rf"\s*(?:out )?of (?:\w+ )?{FIGURE}")
_A_LOAD = pattern(r"\b(?:quarter|term|semester|load|schedule|full-time|cap|limit)\b|学期|每季")
_SPEAKS_OF_ONE = pattern(rf"^\s*$|[{NAME}{COURSE}他她它]|\b(?:he|she|his|her|its?|they|their)\b")
_DENIES_OR_SUPPOSES = pattern(r"\b(?:no|not|never|neither|if|want|any\w*)\b|n['’]t|[没如若]")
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
    return not _SPEAKS_OF_ONE.search(claim.before) or bool(_DENIES_OR_SUPPOSES.search(claim.before))


def counts_something_else(claim: Claim) -> bool:
    """As in "2 midterms" or "10 hours". Only a column of that name, or a text, can bear it out."""
    figure = claim.figure
    if figure.kind == "number" and _TIME_OR_WORK.match(claim.after):
        return True
    fills_a_cell = claim.header.strip() and not claim.sentence.masked.strip(f" {FIGURE}")
    is_small = figure.is_whole and figure.number <= _FEW and not claim.measures
    has_a_noun = _A_NOUN.match(claim.after) and not _SOME_OF.match(claim.after)
    return bool(is_small and (fills_a_cell or has_a_noun))


def is_meant_as_fact(claim: Claim, tables: Sequence[Table]) -> bool:
    """`tables` are those that it cites."""
    figure, words = claim.figure, claim.figure.words
    match figure.kind:
        case "quotation" if len(words.split()) <= 3 and (words.isascii() or len(words) <= 4):
            # An "easy A" is a scare quote, unless it is cited to something that a person wrote.
            return any(t.origin.standing == "opinion" and t.measuring("when") for t in tables)
        case "quotation":
            is_suggested = _SUGGESTS_WORDS.search(claim.sentence.masked, 0, figure.start)
            return not is_suggested and bool(tables or _SPEECH.search(claim.sentence.masked))
        case "grade":
            has_grades = any(table.measuring("prerequisites", "rule", "grade") for table in tables)
            return bool(has_grades or OR_BETTER.match(claim.after) or _NEEDED.search(claim.before))
        case "date" if _SEASON.search(claim.before) and figure.day[0] >= datetime.now(UTC).year:
            return False
        case "date":
            has_periods = any("period" in table.subjects for table in tables)
            is_dating = len(figure.day) == 3 or has_periods or _DATES_A_RECORD.search(claim.wording)
            return bool(is_dating and (tables or "professor" in claim.about))
        case "percent":
            is_of_something = tables or "professor" in claim.about or "course" in claim.about
            return bool(claim.measures or (is_of_something and figure.number != 100))
        case "number" if "gpa" in claim.measures and figure.number == 4 and not tables:
            return False  # the top of the scale, as in "you need no 4.0"
    return not figure.is_whole or _is_count_meant(claim, tables)


def _is_count_meant(claim: Claim, tables: Sequence[Table]) -> bool:
    number = claim.figure.number
    is_whole_frame = any(citation.row is None for citation in claim.citations)
    counts_rows = is_whole_frame and not any(table.measuring("count") for table in tables)
    if "rows" in claim.measures or ("count" in claim.measures and counts_rows and number <= 5):
        # Some of the rows may be meant, so only more than all of them is surely wrong.
        return is_whole_frame and all(number > len(table) != 1 for table in tables)
    if _SOME_OF.match(claim.after):
        return any(table.measuring("whole") for table in tables)
    in_a_range = re.search(f"{FIGURE}{_TO}$", claim.before) or re.match(_TO + FIGURE, claim.after)
    if "units" in claim.measures and number >= _FEW:
        return not (in_a_range or _A_LOAD.search(claim.wording)) and bool(tables or claim.courses)
    return bool(claim.measures or (tables and not in_a_range))
