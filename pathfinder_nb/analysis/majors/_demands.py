"""What a clause asks for. It is understood only if every one of its words is accounted for."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..prerequisites._requirements import Requirement
from ..transcripts._grades import plain
from ._clauses import ENUMERATOR
from ._course_lists import COUNT, LIST, count_of, tree_of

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
