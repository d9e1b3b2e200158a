"""Reads a change-of-major rule as a tree."""

from __future__ import annotations

import itertools
import math
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..student.attempts import plain
from .prerequisites import parse
from .tree import AllOf, AnyOf, Condition, Requirement, leaves

# Cuts a rule into clauses. They are the rule's own words, and together they are all of them.
#
# The service's text has lost its list marks, so items run together with only a capital between.

ENUMERATOR = (
    r"(?:(?<!\S)(?<![A-Z]{3} )(?<!and )(?<!\w, )\(?[1-9a-e][.)](?=\s|$)|\b[Oo]ption \w[:.)])"
)
CODE = r"(?!GPA|AND|OR\b|UC\b)[A-Z]{2,4} ?\d{1,3}[A-Z]{0,4}\b(?!\.\d)"

_OPENERS = (
    "Overall|Cumulative|Combined|Minimum|Maximum|No|Be|Have|Has|Complete|Completion|Earn|Maintain"
    "|Submit|Meet|Attend|Receive|Apply|Pass|Take|Must|Grades?|All|An?|At|Students?|You|Good|Letter"
)
_HEADING = r"(?:[A-Z][a-z]+ )(?:Requirements?|Students|Applicants|Criteria):"
_BREAK = re.compile(
    rf"(?<=[.!?])\**\s+(?=[A-Z*]|\d\.\d)|(?<=;)\s+(?=[a-z]|[A-Z][a-z])"
    rf"|\s+(?={ENUMERATOR}|{_HEADING}|(?:{_OPENERS}) |\d\.\d+ (?:\w+ ){{0,2}}GPA)"
    r"|\s*\n\s*(?=[-•*]|[A-Z][a-z]+ [a-z])|(?<=:)\s*\n\s*|(?:(?<=ments:)|(?<=dents:))\s+"
)
_UNFINISHED = re.compile(
    rf"(?:\b(?:an?|the|of|with|and|or|in|on|to|least|minimum|maximum|overall|cumulative|combined"
    rf"|have|maintain|earn|hold|than|either|e\.g\.|i\.e\.)|[,(&]|^[-•]|(?-i:{ENUMERATOR}))$",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    rf"(?i:or|and|alternatively|otherwise|unless|except|instead)\b|(?:{ENUMERATOR}|[-•*])?\s*"
    rf"(?:{CODE}|(?:One|Two|Three) of\b)|A(?: or |-)"
)
_OFFERS_A_CHOICE = re.compile(r"(?i)\b(?:one|two|three|either|any) of\b[^.]*:|\beither:")
_FOR_EVERYONE = re.compile(
    r"(?i)(?:(?:minimum|department(?:al)?|college|major|general|course|gpa|additional|other) )*"
    r"(?:requirements?|criteria)(?: (?:to|for) (?:chang|declar)[^:]*)?:"
    r"|(?:to (?:declare|change)[^,:]*, )?(?:you|students) must(?: (?:complete|meet|do))?"
    r"(?: all(?: of)?)?(?: the following(?: steps| requirements)?)?:"
)


class Clause(NamedTuple):
    text: str
    """With any heading that stands just before it."""
    body: str
    for_everyone: bool
    """False under a heading such as "Transfer Students:" or "Recommended:"."""


def clauses_of(rule: str) -> list[Clause]:
    clauses = []
    for_everyone, start_of_headings = True, None
    spans = _spans(rule)
    for start, end in spans:
        body = rule[start:end].strip()
        first = start if start_of_headings is None else start_of_headings
        if body.endswith(":") and end != spans[-1][1] and not re.search(rf"{CODE}|\d\.\d", body):
            heading_is_general = bool(_FOR_EVERYONE.fullmatch(" ".join(body.split())))
            for_everyone = heading_is_general and (for_everyone or start_of_headings is None)
            start_of_headings = first
        else:
            clauses.append(Clause(rule[first:end].strip(), body, for_everyone))
            start_of_headings = None
    return clauses


def _spans(rule: str) -> list[tuple[int, int]]:
    cuts = [0]
    for found in _BREAK.finditer(rule):
        before, after = rule[cuts[-1] : found.end()].strip(), rule[found.end() :]
        if before and after and not _belong_together(before, after):
            cuts.append(found.end())
    return list(itertools.pairwise([*cuts, len(rule)]))


def _belong_together(before: str, after: str) -> bool:
    if re.match(_HEADING, after):
        return before.endswith(("Minimum", "Maximum"))
    if before.endswith(":") and _FOR_EVERYONE.fullmatch(" ".join(before.split())):
        return False
    if _UNFINISHED.search(before) or before.count("(") > before.count(")"):
        return True
    if _OFFERS_A_CHOICE.search(before) and (
        before.endswith(":") or re.match(rf"{ENUMERATOR}|[-•]", after)
    ):
        return True
    starts_a_sentence = before.endswith(".") and re.match(CODE, after)
    return bool(_CONTINUES.match(after)) and not starts_a_sentence


# A rule's list of courses, put in the catalog's style so that the prerequisite parser reads it.

COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
COUNT = rf"(?:{'|'.join(COUNTS)}|[1-6])"
MOST_ROUTES = 2_000

_NUMBER = r"\d{1,3}[A-Z]{0,3}\b(?!\.\d| (?:\w+ )?units)"
_CHOICE = (
    rf"(?i:(?:at least |any )?\b({COUNT})(?: courses?)? (?:of|from)(?: the following)?"
    r"(?: (?:options|courses|series|sequences))?:?)"
)
_BETWEEN = rf"(?:[\s,;/&()•*-]|\.(?= (?i:or)\b| \d\.)|\b(?i:and|or|either|both)\b|{ENUMERATOR})"
LIST = re.compile(
    rf"(?:{_CHOICE}{_BETWEEN}*|(?i:either) )?\(*{CODE}"
    rf"(?:(?:{_BETWEEN}|{_CHOICE})+(?:{CODE}|(?!{ENUMERATOR}){_NUMBER}))*\)*"
)


def count_of(word: str) -> int:
    return COUNTS.get(word.lower()) or int(word)


def tree_of(written: str) -> Requirement | None:
    """None unless every word of a match of `LIST` is understood."""
    plain, *choices = re.split(_CHOICE, _with_subjects(written))
    if re.search(r"(?i)\bor\W*$", plain) and choices:
        return None
    parts = [_plain_list(plain)] if re.search(CODE, plain) else []
    parts += [
        _choice(count_of(n), text) for n, text in zip(choices[::2], choices[1::2], strict=True)
    ]
    understood = tuple(part for part in parts if part is not None)
    return AllOf(understood) if len(understood) == len(parts) else None


def _with_subjects(text: str) -> str:
    """ "MAT 21A, 21B" becomes "MAT 21A, MAT 21B", and each enumerator a bar."""
    subject = ""

    def in_full(found: re.Match[str]) -> str:
        nonlocal subject
        if found["code"]:
            subject = re.split(r"[ \d]", found["code"])[0]
        return f"{subject} {found['number']}" if found["number"] else found[0]

    barred = re.sub(rf"{ENUMERATOR}|[•*]|(?<!\S)-(?!\S)", "|", text)
    return re.sub(rf"{_CHOICE}|(?P<code>{CODE})|\b(?P<number>{_NUMBER})", in_full, barred)


def _plain_list(text: str) -> Requirement | None:
    if re.search(r"(?i)\bor\W*\|", text):
        return _choice(1, text)
    text = re.sub(rf"({CODE}) \(((?i:or) [^()]*)\)", r"(\1 \2)", text.strip(" ,;.|"))
    text = re.sub(r"(?i)\band$", "", text).replace("|", ";")
    # Items that stand side by side, or in a list that ends with ", and", are each required.
    text = re.sub(rf"({CODE}|\)) (?=\(*{CODE})", r"\1; ", text)
    if re.search(r"(?i), and\b", text) and not re.search(r"(?i), or\b|\([^)]*,", text):
        text = text.replace(",", ";")
    tree = parse(text).tree
    found = [leaf for leaf, _ in leaves(tree)]
    return tree if found and not any(isinstance(leaf, Condition) for leaf in found) else None


def _choice(count: int, text: str) -> Requirement | None:
    if "|" in text:
        written = [re.sub(r"(?i)\W*\bor\W*$", "", each) for each in text.split("|")]
    elif re.search(r"(?i)\band\b", text) and re.search(r"(?i)\bor\b", text):
        written = re.split(r"(?i)\bor\b", text)
    elif re.search(r"(?i)\band\b.*\band\b|[()]", text):
        return None
    elif re.search(r",.*\bOR\b.*,", text):
        written = text.split("OR")
    else:
        written = re.findall(CODE, text)
    options = [_plain_list(each) for each in written if re.search(CODE, each)]
    understood = [option for option in options if option is not None]
    if len(understood) < max(count, len(options)) or math.comb(len(options), count) > MOST_ROUTES:
        return None
    return AnyOf(tuple(map(AllOf, itertools.combinations(understood, count))))


# What a clause asks for. It is understood only if every one of its words is accounted for.

ENGINEERING = frozenset(
    ("BIM", "EAE", "EBS", "ECH", "ECI", "ECS", "EEC", "EME", "EMS", "ENG", "MAE")
)
"""The subjects of the College of Engineering."""

_GRADE = r"(?-i:[A-D][+-]?)(?![\w+-])"
_OR_BETTER = r"or (?:better|higher|above|greater)"
_GPA = r"(?:(?:minimum|overall|cumulative|combined|uc|davis) )*(?:gpa|grade point average)"
_SUBJECT = r"(?-i:(?!GPA|UC\b|AND)[A-Z]{3,4})"
_PHRASES = {
    "purpose": (
        r"^(?:in order )?to (?:declare|change (?:majors? )?(?:in)?to|enter|be eligible for)"
        r"(?: (?!if|with|as|after|before|from)[a-z&]+){1,6},"
    ),
    "letters": (
        r"(?:taken for|for|received|receive) (?:an? )?letter grades?(?: only)?|letter grades only"
        r"|no p/np(?: grading| grades| courses)?(?: is| are)?(?: allowed| accepted)?"
        r"|p/np (?:grading|grades|courses) (?:is|are) not (?:allowed|accepted)"
    ),
    "gpa": (
        rf"{_GPA} (?:of |must be )?(?:an? |at least )*(?P<after>[0-4]\.\d+)(?: {_OR_BETTER})?"
        rf"|(?P<before>[0-4]\.\d+)(?: {_OR_BETTER})? {_GPA}(?: {_OR_BETTER})?"
    ),
    "minimum": (
        rf"(?:grades? of )?(?:an? )?(?P<least>{_GRADE})(?: grade)? {_OR_BETTER}"
        rf"|(?:no grades? (?:lower than|below|less than)|minimum grade of|(?:grade of )?at least)"
        rf" (?:an? )?(?P<floor>{_GRADE})(?= in\b| for\b|\W*$)"
    ),
    "cap": (
        r"(?:(?:not (?:have )?(?:completed|earned)|no) more than|(?P<under>fewer than|less than"
        r"|apply before (?:reaching|completing))|at most|maximum of) (?P<most>\d+)"
        r" (?:cumulative |total |quarter )?units"
        r"(?P<without_exams> \(?(?:excluding|not counting) ap(?:/ib)?(?:/a-level)?(?: units)?\)?)?"
    ),
    "units": r"(?:at least|minimum of) (?P<fewest>\d+) units(?P<here> at uc davis)?",
    "some": (
        rf"(?:at least |any )?(?P<count>{COUNT}) (?P<level>upper|lower)[ -]division "
        rf"(?P<subject>{_SUBJECT}) (?:courses?|class(?:es)?)"
    ),
    "group": (
        rf"(?:all|any|every|each) (?:completed )?(?P<subjects>engineering|{_SUBJECT}"
        rf"(?:,? (?:and |or )?{_SUBJECT})*) (?:courses?|class(?:es)?)"
        r"(?P<required> required for (?:your|the) (?:intended )?major)?"
    ),
    "degree": r"all courses (?:that satisfy|required for) (?:\w+ ){1,2}(?:requirements|major)",
    "those": r"\b(?:(?:these|those)(?: courses| classes)?|them)\b",
}
_PHRASE = re.compile(
    "|".join(f"(?P<_{name}>{rule})" for name, rule in _PHRASES.items()), re.IGNORECASE
)
_HARMLESS = re.compile(
    r"(?i)\b(?:you|students?|applicants|must|need|to|may(?= take| complete)|have|has|be|is|are"
    r"|successful(?:ly)?|complet(?:e|ed|ion)|pass|taken?|earn(?:ed)?|receive|hold|maintain|with|an?"
    r"|the|in|of|for|and|all|each|both|following|courses?|class(?:es)?|required|additionally|also"
    r"|minimum|at least|overall|cumulative|combined|uc)\b|[^\w%<>]"
)
_ANOTHER_WAY = re.compile(
    rf"(?:\bor\b[\s,-]*(?:{ENUMERATOR} )?|\balternatively,? )"
    rf"(?=you\b|take\b|complete\b|earn\b|have\b|{COUNT} (?:upper|lower))",
    re.IGNORECASE,
)
_A_FURTHER_DEMAND = re.compile(
    r"(?i),? (?:and (?:submit|meet|attend|be|apply)|within|before|by the|at uc davis)\b"
    r"(?!.*\b(?:or|unless|except|if|recommended|encouraged)\b).*"
)


@dataclass(frozen=True)
class Group:
    """Courses that a rule describes, and does not name."""

    subjects: frozenset[str]
    only_if_required: bool = False
    """Only those that the major requires count, and we do not hold that list."""
    numbers: range = range(1000)
    count: int | None = None
    """How many of them must be taken."""


@dataclass(frozen=True)
class UnitLimit:
    units: float
    is_cap: bool
    without_exams: bool = False
    only_uc: bool = False


@dataclass(frozen=True)
class Demand:
    """The grades are asked of `courses` or `group`; with neither, of the whole record."""

    courses: Requirement | None = None
    group: Group | None = None
    gpa: float | None = None
    minimum: str | None = None
    letters_only: bool = False
    overall_gpa: float | None = None
    limit: UnitLimit | None = None
    more: str = ""
    """A further demand that we cannot judge."""


def ways_to_meet(clause: str, earlier: Requirement | None) -> list[Demand | None]:
    """The clause's alternatives; None for one that is not understood.

    `earlier` is what "these courses" means in a clause that names none.
    """
    text = " ".join(re.sub(r"(?<=\S)\*+", "", plain(clause)).split())
    text = re.sub(rf"^(?:{ENUMERATOR}|[-•])\s*", "", text)
    # "Two of the following with a C or better: X, Y, Z" says the same with the list first.
    text = re.sub(r"(following(?: courses)?)( with [^:]*):(.*?)\.?$", r"\1:\3\2", text)
    return [_demand(way, earlier) for way in _ANOTHER_WAY.split(text)]


def _demand(text: str, earlier: Requirement | None) -> Demand | None:
    demand = Demand()
    further = _A_FURTHER_DEMAND.search(text)
    if further and not any(m.start() < further.start() < m.end() for m in _PHRASE.finditer(text)):
        demand, text = Demand(more=further[0].strip(" ,.")), text[: further.start()]
    listed = LIST.search(text)
    if listed:
        demand = replace(demand, courses=tree_of(listed[0]))
        text = f"{text[: listed.start()]} § {text[listed.end() :]}"
    found = [((m.lastgroup or "")[1:], m) for m in _PHRASE.finditer(text)]
    names = [name for name, _ in found]
    if _HARMLESS.sub("", _PHRASE.sub(" ", text)) or (listed and demand.courses is None):
        return None
    if "those" in names and not listed:
        if earlier is None:
            return None
        demand = replace(demand, courses=earlier)
    for name, match in found:
        changed = _with_phrase(demand, name, match, text)
        if changed is None:
            return None
        demand = changed
    return demand if _is_whole(demand, names, text) else None


def _with_phrase(demand: Demand, name: str, match: re.Match[str], text: str) -> Demand | None:
    """None if the clause says two things that one demand cannot hold."""
    if name == "gpa":
        value = float(match["after"] or match["before"])
        if _is_overall(match, text):
            return None if demand.overall_gpa else replace(demand, overall_gpa=value)
        return None if demand.gpa else replace(demand, gpa=value)
    if name == "minimum":
        return None if demand.minimum else replace(demand, minimum=match["least"] or match["floor"])
    if name == "letters":
        return replace(demand, letters_only=True)
    if name in ("cap", "units"):
        return None if demand.limit else replace(demand, limit=_limit(match))
    if name in ("some", "group"):
        return None if demand.group or demand.courses else replace(demand, group=_group(match))
    return demand


def _is_overall(gpa: re.Match[str], text: str) -> bool:
    """A GPA is of the clause's courses if it is "in" them, or they are taken "with" it."""
    before, after = text[: gpa.start()].lower(), text[gpa.end() :].lower()
    if re.search(r"\b(?:in|for)\b", after) and not re.match(r",? and (?!grade)", after):
        return False
    is_called_overall = "overall" in f"{before[-20:]} {gpa[0].lower()} {after[:9]}"
    return is_called_overall or not re.search(r"\bwith\b(?!.*\band (?:hold|have|maintain))", before)


def _is_whole(demand: Demand, names: list[str], text: str) -> bool:
    """Whether it asks for something, and leaves no doubt about the courses that it asks it of."""
    has_scope = demand.courses is not None or demand.group is not None
    if (demand.gpa or demand.minimum) and not has_scope:
        return False
    if demand.limit and (has_scope or re.search(r"(?i)units\b.*\b(?:in|of|for|with)\b", text)):
        return False
    if "degree" in names and not demand.letters_only:
        return False
    if demand.group and not (demand.group.count or demand.gpa or demand.minimum):
        return False
    return bool(has_scope or demand.letters_only or demand.overall_gpa or demand.limit)


def _limit(match: re.Match[str]) -> UnitLimit:
    if match["fewest"]:
        return UnitLimit(float(match["fewest"]), is_cap=False, only_uc=bool(match["here"]))
    most = float(match["most"]) - (0.5 if match["under"] else 0)
    return UnitLimit(most, is_cap=True, without_exams=bool(match["without_exams"]))


def _group(match: re.Match[str]) -> Group:
    if match["count"]:
        numbers = range(100, 200) if match["level"].lower() == "upper" else range(100)
        return Group(frozenset([match["subject"]]), False, numbers, count_of(match["count"]))
    is_engineering = match["subjects"].lower() == "engineering"
    subjects = ENGINEERING if is_engineering else re.findall("[A-Z]{3,4}", match["subjects"])
    return Group(frozenset(subjects), only_if_required=bool(match["required"]))
