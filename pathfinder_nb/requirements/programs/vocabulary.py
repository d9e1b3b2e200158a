"""The patterns that a program's instructions are made of. `wording` puts them together."""

from __future__ import annotations

import re

from ..tokens import COUNT, MINIMUM_GRADE


def _either(*parts: str) -> re.Pattern[str]:
    return re.compile("|".join(parts), re.IGNORECASE)


# Where a line begins, and where it parts.

MARK = re.compile(r"^(?:\(?(?:\d|[A-Za-z])[.)]|•)(?: |$)")
JOIN = _either(r"^(or|and)\b[, ]*(?:if prerequisites are met,?)? ?")
_OUTSIDE_BRACKETS = r"(?![^()]*\))"
FULL_STOP = re.compile(rf"(?<!\b[A-Za-z])(?<!\b\d)\. {_OUTSIDE_BRACKETS}|\. ?$")
CLAUSE_END = re.compile(rf"(?:;|(?<![Ee]xcept): (?=[A-Za-z(])|, (?=choose\b)){_OUTSIDE_BRACKETS}")
LEAD_IN = _either(
    r"^(?:or (?=choose|select)|in addition to the courses (?:listed )?above, )",
    r"^(?:the )?[\w ]{0,30} will consist of ",
)

# Orders.

_VERB = r"(?:(?:students |all majors )?must )?(?:choose|select|complete|take|pick)\b"
_HEDGE = r"(?:(?:any|at least|(?:a )?minimum(?: of)?|an additional|the remaining|remaining) )*"
_NUMBER = (
    rf"\(?(?P<count>{COUNT}|0)\)?(?: \(\d+\))?"
    rf"(?P<or_more>(?:-| or | to ){COUNT}| or more)?(?!\w)"
)
_KINDS = r"(?: (?:additional|more|total|elective|quarter|upper[ -]division|lower[ -]division))*"
COMMAND = _either(rf"^{_VERB}")
HOW_MANY = _either(rf"^(?:{_VERB} )?{_HEDGE}{_NUMBER}(?P<units>(?={_KINDS} units?\b))?")
ONE = _either(rf"^{_VERB} (?:an?(?: additional)?|any(?: additional)?(?!.*\b(?:courses|units)\b)) ")
ALSO_UNITS = _either(
    rf"\(?(?:(?:for|and|with|totaling|totalling|adding (?:up )?to) )?(?:a total of )?{_HEDGE}"
    r"(?P<units>\d+)(?:-\d+)? units(?: total| minimum)?\)?"
)
TAKE_ALL = _either(rf"^{_VERB} (?:all|each|both)\b", r"^all of the following")
CHOICE = _either(
    rf"^{_VERB}",
    r"^(?:the )?(?:remaining|additional)\b",
    r"^chosen from",
    r"^(?=upper[ -]division units,)",
)
REMAINDER = _either(r"\b(?:remaining|remainder|balance)\b")
SERIES = _either(r"\b(?:series|sequences?|options?|combinations)\b")

# What an order draws on.

_GROUP = r"(?:groups?|areas?|categor(?:y|ies)|lists?|clusters?|fields?|tracks?|sections?)"
_THE_GROUPS = (
    rf"(?: of)?(?: the| these)?(?: following)?(?: {COUNT})?"
    rf"(?: (?:\w+ )?{_GROUP}(?: options| of study)?|:?$)"
)
OF_GROUPS = _either(
    rf"(?:each )?(?:from|in) (?:(?P<every>each)|(?:any )?(?P<some>{COUNT})){_THE_GROUPS}"
)
ACROSS_GROUPS = _either(
    rf"(?:, )?(?:including|include|with) at least (?P<each>{COUNT})(?: courses?)? (?:from|in) each"
    rf"{_THE_GROUPS}",
    rf"(?:from|in) at least (?P<some>{COUNT})(?: different)?{_THE_GROUPS}",
)
LISTS = re.compile(
    r"\b(?i:(group|list|section)s?) ([A-H1-9])\b"
    r"((?:(?:-|,? (?:or|and|&) |, )(?i:(?:group|list) )?[A-H1-9]\b)*)"
)
ABOVE = _either(
    r"(?:the )?(?:lists? |courses )?(?:listed )?(?<!or )(?<!and )above(?: lists?)?",
    r"(?:the )?previous list",
)
# Words that change nothing: one course serves one requirement anyway, and advice is no approval.
IDLE = _either(
    r"(?:if |when |that (?:have|has|are|were) )?not (?:been )?(?:already |previously |otherwise )?"
    r"(?:used|counted|chosen|taken|selected)\b.*",
    r"in consultation with [\w ]{0,30}advis[oe]r(?=,? from the (?:following|list))",
    r"\bmay be (?:chosen|selected|taken)(?= from)",
    rf"(?<=of the ){COUNT} (?=\w+s\b|must\b)",
)
FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a additional also an and any are at be below between by chosen class classes count
        counted course courses coursework department elective electives following from graded in
        including inclusive letter list listed lists may more numbered of offered offerings one or
        other s select selected seminar seminars taken the these this unit units used work areas
        choose can toward towards total applied credit minor major requirement category to for as
        completed reach must which combination remaining variable will core restricted balance""",
    )
)

# Bounds on some of the courses.

CAP = _either(
    r"^(?:(?:students )?may (?:include|use|take|count) (?:no more than |up to |only )?"
    r"|(?:no more than|up to|only|a maximum of|maximum(?: of)?|at most) )"
    rf"(?P<count>{COUNT})\b(?: \(\d+(?: units)?\))?(?P<units> units?)?",
    rf"^(?P<few>{COUNT}) (?:of|from) (?:which|the following)(?: \w+){{0,2}} may",
)
FLOOR = _either(rf"^(?:including )?at least (?P<count>{COUNT})(?P<units> units?)?(?=.* must )")
DO_NOT_COUNT = _either(r"\b(?:(?:may|do|does|will) not|cannot) (?:be )?(?:count|used|applied)\w*")
TAKEN_FOR_UNITS = _either(
    rf"^(?:the course )?must (?:be taken for|take) (?:at least )?{COUNT} units(?: to count\b.*)?$"
)

# Grades.

GRADE = _either(MINIMUM_GRADE, r"minimum (?-i:[A-D][+-]?)(?!\w)")
LETTER_GRADE = _either(r"\b(?:for|with) (?:a )?letter grade")
GPA = _either(r"\b(?P<gpa>[23]\.\d+)\b(?=.*\b(?:GPA|courses)\b)")

# Words that ask for no course.

OPTIONAL = _either(
    r"^(?:[\w-]+ ){0,2}recommended(?:,? (?:but )?not required| as\b.*|(?: [\w-]+){0,3})$",
    r"\bare (?:optional|recommended)(?:,? (?:but )?not required)?$|\(optional\)",
    r"^(?:the |an )?optional\b|^not required$",
)
ASKS_NOTHING = _either(
    r"^(?:note|please note|important|grading|subtotal|formerly|see|visit|for (?:a|more|details))\b"
    r"(?! that)",
    r"\b(?:recommend|prefer|encourage|suggest|prerequisite|discontinued|transfer|repeat)",
    r"\b(?:before declaring|in addition to meeting|minimum (?:number of|total) units)\b",
    r"\bmay (?:also count|overlap)\b|\bsimultaneously satisfy the college|\bconcurrently\b",
    r"\bconsecutive quarters|^not all courses|\b(?:should|to) (?:see|consult|plan|consider)",
    r"^consult\b|^(?:fall|winter|spring) only$|\bnot (?:usually |always )?(?:available|offered)",
    # These are about the degree, or another program, and not about this one's courses.
    r"\bdouble major|\bgranted minors|\bmay be applied toward a student.s major",
    r"\bupper[ -]division unit requirement|\b(?:may|are)\b.*\bon a P/NP basis",
    # What is not on a list does not count anyway.
    r"\bexam (?:does|will) not satisfy|\bmixing of courses\b.*\bnot allowed",
    # One course serves one requirement anyway.
    r"\b(?:only (?:be used to )?(?:satisfy|fulfill) one|(?:satisfy|fulfill) only one|only once)\b",
    r"\b(?:not?|cannot)\b.*\b(?:as both|overlap|more than one req|multiple|simultaneously|twice)",
    r"\b(?:used|taken|counted) (?:to|in|for|toward)\b.*\b(?:cannot|may not)\b",
    r"\bcannot have been used|\bfulfilling more than one req",
    r"^can only be used for this requirement if|^if you take\b.*\bneed additional",
)

# Ways that a record cannot show.

EXAM = _either(r"^(?:by )?(?:successfully )?passing\b.*\bexam", r"^advanced placement\b")
APPROVAL = _either(r"\b(?:approv|petition|consent|consult|permission|advis[oe]r)")
ON_APPROVAL = _either(r"^with\b[\w ]{0,30}\b(?:approval|consent|permission|consultation)")
ON_REQUEST = _either(r",? or (?:seek|with|by)\b.*\b(?:approv|petition|consent).*")
EQUIVALENT = _either(r"^(?:the |an |its )?equivalent\b")
OUTSIDE = _either(r"\b(?:equivalent|abroad|exam|examination|waived?|proficien\w+)\b")

# Which way a sentence leans, if it cannot be read.

PERMITS = _either(
    r"\b(?:may(?! not)|can|also|allowed|substitut\w+|waive\w*|other|any|(?<!not )accepted)\b",
    r"^(?:or|with)\b",
)
DEMANDS = _either(r"\b(?:must|required|minimum|at least|need to|achieve|reach|total of)\b")
LIMITS = _either(
    r"\b(?:only|not?|cannot|except\w*|exclud\w+|maximum|up to|at most|limited|exceed)\b"
)
REPLACES = _either(r"\b(?:substitut|replace|instead|in lieu|in place of)")
SO_MANY_MAY = _either(rf"\b{COUNT}\b.*\b(?:may|can)\b")
NEGATION = _either(r"(?<!but )\b(?:not|cannot)\b")
BEARS_ON_COURSES = _either(
    DEMANDS.pattern,
    LIMITS.pattern,
    rf"\b(?:{COUNT}|each|both|all|half)\b",
    REPLACES.pattern,
    r"\d|\b(?:count|use|satisf|take|cho[os]|select|appl[yi]|includ|fulfil|complet|accept|waive)",
    r"\b(?:combin|allow|any\b|other\b|courses?\b|electives?\b)",
)
# Among the words that describe a list, these would change what is asked of it.
WEIGHTY = _either(
    DEMANDS.pattern,
    LIMITS.pattern,
    APPROVAL.pattern,
    rf"\b(?:{COUNT}|each|different|same|including|total|above|outside|may|can|unless|if)\b",
    r"\b(?:or|and/or) (?:any|from|an?|other)\b|\bsuch as\b|\be\.g\b|\bother than\b",
)
NO_TITLE = _either(
    r"\b(?:is|are|be|have|will|may|can|must|should|any|only|except|units?|choose|chosen)\b"
)
