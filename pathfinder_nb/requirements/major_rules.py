"""Reads a change-of-major rule as a tree with a clause for each of its demands.

A clause is understood only if every one of its words is accounted for.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..core.codes import find_codes
from ..core.errors import InvalidArgumentError
from ..core.grades import LETTERS
from .prose import GRADES, JOINS, Parser, with_terms
from .tokens import (
    COUNT,
    ENUMERATOR,
    MINIMUM_GRADE,
    OR_BETTER,
    Token,
    count_of,
    keys_in,
    letter_in,
    tidied,
    tokenize,
)
from .tree import (
    NOTHING,
    AtLeast,
    Check,
    Clause,
    Condition,
    Course,
    NoPassGrades,
    OverallGpa,
    Pool,
    Requirement,
    TakenGrades,
    UnitLimit,
    UsedGrades,
    all_of,
    any_of,
    changed,
    courses_in,
)


@functools.lru_cache(maxsize=64)
def read_rule(text: str) -> AtLeast:
    """All of its clauses. They are the rule's own words, and together they are all of them."""
    passages, earlier = _passages_of(text), None
    ways_by_passage = []
    for passage in passages:
        ways: list[_Demand | None] = [None]
        if passage.for_everyone:
            ways = _ways_to_meet(passage.body, earlier)
        earlier = ways[0].courses if len(ways) == 1 and ways[0] else None
        ways_by_passage.append(ways)
    demands = [way for ways in ways_by_passage for way in ways if way and way.courses]
    named = frozenset(
        course.key for way in demands for course in courses_in(way.courses or NOTHING)
    )
    clauses = tuple(
        _clause(passage.text, ways, named)
        for passage, ways in zip(passages, ways_by_passage, strict=True)
    )
    return AtLeast(len(clauses), _with_lowest_grades(clauses), spends=True)


def _with_lowest_grades(clauses: tuple[Clause, ...]) -> tuple[Requirement, ...]:
    """ "No grade under C- in any MAT course" holds for the MAT courses of the other clauses."""
    checks = (check for clause in clauses for check in clause.checks)
    pools = [each.pool for each in checks if isinstance(each, TakenGrades) and each.pool.minimum]

    def raised(node: Requirement) -> Requirement:
        if not isinstance(node, Course):
            return node
        asked = filter(None, [node.minimum, *(each.minimum for each in pools if node.key in each)])
        return replace(node, minimum=min(asked, key=LETTERS.index, default=None))

    return tuple(changed(clause, raised) for clause in clauses) if pools else clauses


# Cutting the text. The service's has lost its list marks, so items run together with only a
# capital between.

_OPENERS = (
    "Overall|Cumulative|Combined|Minimum|Maximum|No|Be|Have|Has|Complete|Completion|Earn|Maintain"
    "|Submit|Meet|Attend|Receive|Apply|Pass|Take|Must|Grades?|All|An?|At|Students?|You|Good|Letter"
)
_HEADING = r"(?:[A-Z][a-z]+ )(?:Requirements?|Students|Applicants|Criteria):"
_BREAK = re.compile(
    r"(?<!\s)(?:(?<=[.!?])\*{0,3}\s++(?=[A-Z*]|\d\.\d)|(?<=;)\s++(?=[a-z]|[A-Z][a-z])"
    rf"|\s++(?={ENUMERATOR}|{_HEADING}|(?:{_OPENERS}) |\d\.\d+ (?:\w+ ){{0,2}}GPA)"
    r"|[^\S\n]*+\n\s*+(?=[-•*]|[A-Z][a-z]+ [a-z])|(?<=:)[^\S\n]*+\n\s*+"
    r"|(?:(?<=ments:)|(?<=dents:))\s++)"
)
_UNFINISHED = re.compile(
    rf"(?:\b(?:an?|the|of|with|and|or|in|on|to|least|minimum|maximum|overall|cumulative|combined"
    rf"|have|maintain|earn|hold|than|either|e\.g\.|i\.e\.)|[,(&]|(?-i:{ENUMERATOR}))$",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"(?i:or|and|alternatively|otherwise|unless|except|instead)\b|A(?: or |-)")
_ITEM_MARK = re.compile(rf"(?:{ENUMERATOR}|[-•*])?\s*+")
_OPENS_A_CHOICE = re.compile(r"(?:One|Two|Three) of\b")
_OFFERS_A_CHOICE = re.compile(
    rf"(?i)\b(?:{COUNT}|either|any)(?: \w+)? (?:of|from)\b[^.:]{{0,100}}:|\beither:"
)
_FOR_EVERYONE = re.compile(
    r"(?i)(?:(?:minimum|department(?:al)?|college|major|general|course|gpa|additional|other) )*"
    r"(?:requirements?|criteria)(?: (?:to|for) (?:chang|declar)[^:]*)?:"
    r"|(?:to (?:declare|change)[^,:]*, )?(?:you|students) must(?: (?:complete|meet|do))?"
    r"(?: all(?: of)?)?(?: the following(?: steps| requirements)?)?:"
)
_LONGEST_HEADING = 200
_LONGEST_ENDING = 20


class _Passage(NamedTuple):
    text: str
    """With any heading that stands just before it."""
    body: str
    for_everyone: bool
    """False under a heading such as "Transfer Students:" or "Recommended:"."""


def _passages_of(rule: str) -> list[_Passage]:
    passages = []
    for_everyone, start_of_headings = True, None
    for start, end in itertools.pairwise([*_cuts_in(rule), len(rule)]):
        body = rule[start:end].strip()
        first = start if start_of_headings is None else start_of_headings
        is_heading = body.endswith(":") and not (find_codes(body) or re.search(r"\d\.\d", body))
        if is_heading and end < len(rule):
            for_everyone = _is_for_everyone(body) and (for_everyone or start_of_headings is None)
            start_of_headings = first
        else:
            passages.append(_Passage(rule[first:end].strip(), body, for_everyone))
            start_of_headings = None
    return passages


def _is_for_everyone(heading: str) -> bool:
    is_short = len(heading) <= _LONGEST_HEADING
    return is_short and bool(_FOR_EVERYONE.fullmatch(" ".join(heading.split())))


def _cuts_in(rule: str) -> list[int]:
    codes = {code.start for code in find_codes(rule) if code.form == "full"}
    offers = iter(_OFFERS_A_CHOICE.finditer(rule))
    cuts, offer, last_offer = [0], next(offers, None), -1
    for found in _BREAK.finditer(rule):
        at = found.end()
        while offer and offer.end() <= at:
            last_offer, offer = offer.start(), next(offers, None)
        before = rule[cuts[-1] : at].strip()
        is_in_a_choice = last_offer >= cuts[-1]
        if before and at < len(rule) and not _runs_on(before, rule, at, codes, is_in_a_choice):
            cuts.append(at)
    return cuts


def _runs_on(before: str, rule: str, at: int, codes: Container[int], is_in_a_choice: bool) -> bool:
    """Whether what starts `at` belongs to the words `before` it. Courses start at `codes`."""
    if re.compile(_HEADING).match(rule, at):
        return before.endswith(("Minimum", "Maximum"))
    if before.endswith(":") and _is_for_everyone(before):
        return False
    is_unfinished = _UNFINISHED.search(before, max(0, len(before) - _LONGEST_ENDING))
    if is_unfinished or before in "-•" or before.count("(") > before.count(")"):
        return True
    mark = _ITEM_MARK.match(rule, at)
    item = mark.end() if mark else at
    if is_in_a_choice and (before.endswith(":") or (item > at and rule[at] != "*")):
        return True
    if at in codes:
        return not before.endswith(".")
    return item in codes or bool(_CONTINUES.match(rule, at) or _OPENS_A_CHOICE.match(rule, item))


# Reading a clause.

_ENGINEERING = frozenset(
    ("BIM", "EAE", "EBS", "ECH", "ECI", "ECS", "EEC", "EME", "EMS", "ENG", "MAE")
)
"""The subjects of the College of Engineering."""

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
        rf"{_GPA} (?:of |must be )?(?:an? |at least )*(?P<after>[0-4]\.\d+)(?: {OR_BETTER})?"
        rf"|(?P<before>[0-4]\.\d+)(?: {OR_BETTER})? {_GPA}(?: {OR_BETTER})?"
    ),
    "minimum": MINIMUM_GRADE,
    "cap": (
        r"(?:(?:not (?:have )?(?:completed|earned)|no) more than|(?P<under>fewer than|less than"
        r"|apply before (?:reaching|completing))|at most|maximum of) (?P<most>\d+)"
        r" (?:cumulative |total |quarter )?units"
        r"(?P<without_exams> \(?(?:excluding|not counting) ap(?:/ib)?(?:/a-level)?(?: units)?\)?)?"
    ),
    "some": (
        rf"(?:at least |any |(?:a )?minimum of )?(?P<count>{COUNT}) "
        r"(?P<of_units>units (?:of|in|from) )?"
        rf"(?P<level>upper|lower)[ -]division (?P<subject>{_SUBJECT})(?: courses?| class(?:es)?)?"
        r"(?P<but>,? \(?(?:except|excluding|other than) (?=§))?"
    ),
    "units": r"(?:at least|minimum of) (?P<fewest>\d+) units(?P<here> at uc davis)?",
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
_ASKS_TO_TAKE = re.compile(r"(?i)\b(?:complete|completion|take|pass|choose|select)\b")
_LIST_WORDS = ("course", "group", "choice", "item", "stop", "filler", *JOINS, *GRADES)
_A_FURTHER_DEMAND = re.compile(
    r"(?i),? (?:and (?:submit|meet|attend|be|apply)|within|before|by the|at uc davis)\b"
)
_SOFTENS = re.compile(r"(?i)\b(?:or|unless|except|if|recommended|encouraged)\b")
_LONGEST_DEMAND = 3_000


@dataclass(frozen=True)
class _Demand:
    """One way to meet a clause. Its grades are asked of `courses` or `pool`, or else of all."""

    courses: Requirement | None = None
    pool: Pool | None = None
    only_if_required: bool = False
    """Of the pool, only those that the major requires count, and we do not hold that list."""
    gpa: float | None = None
    minimum: str | None = None
    letters_only: bool = False
    overall_gpa: float | None = None
    limit: UnitLimit | None = None
    more: str = ""
    """A further demand that we cannot judge."""
    spends: bool = True


def _clause(words: str, ways: list[_Demand | None], named: frozenset[str]) -> Clause:
    """`named` has the courses that the rule itself shows the major to require."""
    parts = [_way(words, way, named) if way else Condition(words) for way in ways]
    if len(parts) == 1 and isinstance(parts[0], Clause):
        return parts[0]
    return Clause(words, any_of(parts), spends=any(way.spends for way in ways if way))


def _way(words: str, demand: _Demand, named: frozenset[str]) -> Clause:
    courses, gpa, letters_only = demand.courses or NOTHING, demand.gpa, demand.letters_only
    checks: list[Check] = []
    if demand.courses and (gpa or letters_only):
        checks.append(UsedGrades(gpa, letters_only, demand.pool))
    elif demand.pool and not demand.courses:
        pool = replace(demand.pool, minimum=demand.minimum)
        checks.append(
            TakenGrades(pool, gpa, letters_only, named if demand.only_if_required else None)
        )
    elif letters_only:
        checks.append(NoPassGrades(named))
    if demand.overall_gpa:
        checks.append(OverallGpa(demand.overall_gpa))
    if demand.limit:
        checks.append(demand.limit)
    if demand.minimum:
        courses = with_terms(courses, {"minimum": demand.minimum})
    part = all_of([courses, Condition(demand.more) if demand.more else NOTHING])
    return Clause(words, part, tuple(checks), demand.spends)


def _ways_to_meet(clause: str, earlier: Requirement | None) -> list[_Demand | None]:
    """The clause's alternatives; None for one that is not understood.

    `earlier` is what "these courses" means in a clause that names none.
    """
    text = tidied(re.sub(r"(?<=[^\s*])\*+", "", clause))
    if len(text) > _LONGEST_DEMAND:
        return [None]
    text = re.sub(rf"^(?:{ENUMERATOR}|[-•])\s*", "", text)
    # "Two of the following with a C or better: X, Y, Z" says the same with the list first.
    text = re.sub(
        r"((?:following|these)(?: \w+){0,2}),?( (?:each )?with [^:]{1,100}):(.*?)\.?$",
        r"\1:\3\2",
        text,
    )
    return [_demand(way, earlier) for way in _ANOTHER_WAY.split(text)]


def _demand(text: str, earlier: Requirement | None) -> _Demand | None:
    text, more = _without_further_demand(text)
    listed = _list_in(text)
    demand = _Demand(more=more)
    if listed:
        courses = _tree_of(Parser(text), listed)
        if courses is None:
            return None
        lead, is_a_choice = text[: listed[0].start], listed[0].kind == "choice"
        # "A GPA of 3.0 in X or Y" sets terms for courses that another clause may ask for.
        spends = is_a_choice or bool(_ASKS_TO_TAKE.search(lead)) or not _PHRASE.search(lead)
        demand = replace(demand, courses=courses, spends=spends)
        text = f"{lead}§ {text[listed[-1].end :]}"
    found = [((m.lastgroup or "")[1:], m) for m in _PHRASE.finditer(text)]
    names = [name for name, _ in found]
    if _HARMLESS.sub("", _PHRASE.sub(" ", text)):
        return None
    if "those" in names and not listed:
        if earlier is None:
            return None
        demand = replace(demand, courses=earlier, spends=False)
    for name, match in found:
        changed = _with_phrase(demand, name, match, text)
        if changed is None:
            return None
        demand = changed
    return demand if _is_whole(demand, names, text) else None


def _without_further_demand(text: str) -> tuple[str, str]:
    """ "…and submit a form" is split off, unless it may change the sense of the rest."""
    softened = max((each.end() for each in _SOFTENS.finditer(text)), default=0)
    further = _A_FURTHER_DEMAND.search(text, softened)
    if not further or any(m.start() < further.start() < m.end() for m in _PHRASE.finditer(text)):
        return text, ""
    return text[: further.start()], text[further.start() :].strip(" ,.")


def _list_in(text: str) -> list[Token]:
    """The tokens of its first list of courses."""
    try:
        tokens = tokenize(text)
    except InvalidArgumentError:
        return []
    for is_list, run in itertools.groupby(tokens, lambda token: token.kind in _LIST_WORDS):
        words = list(run)
        courses = [at for at, token in enumerate(words) if keys_in([token])]
        if is_list and courses:
            choices = [at for at, token in enumerate(words) if token.kind == "choice"]
            start, end = min(courses[:1] + choices[:1]), courses[-1] + 1
            # A grade after the last course is the whole clause's, unless others have their own.
            has_own_grades = any(token.kind in GRADES for token in words[start:end])
            if has_own_grades and end < len(words) and words[end].kind in GRADES:
                end += 1
            return words[start:end]
    return []


def _tree_of(parser: Parser, tokens: list[Token]) -> Requirement | None:
    """Courses by name, and then any choices."""
    starts = [at for at, token in enumerate(tokens) if token.kind == "choice"]
    named = tokens[: starts[0]] if starts else tokens
    kinds = [token.kind for token in named]
    if starts and kinds[-1:] == ["or"]:
        return parser.courses(tokens)
    parts = []
    if ("or", "item") in itertools.pairwise(kinds):
        parts.append(parser.choice(Token("choice", 0, 0, ("1", "parts")), named))
    elif named:
        parts.append(parser.courses(named))
    for start, end in itertools.pairwise([*starts, len(tokens)]):
        options = tokens[start + 1 : end]
        if end < len(tokens) and options and options[-1].kind == "or":
            return parser.courses(tokens)
        while options and options[-1].kind in (*JOINS, "stop"):
            options.pop()
        parts.append(parser.choice(tokens[start], options))
    understood = [part for part in parts if part is not None]
    return all_of(understood, spends=True) if len(understood) == len(parts) else None


def _with_phrase(demand: _Demand, name: str, match: re.Match[str], text: str) -> _Demand | None:
    """None if the clause says two things that one demand cannot hold."""
    if name == "gpa":
        value = float(match["after"] or match["before"])
        if _is_overall(match, text):
            return None if demand.overall_gpa else replace(demand, overall_gpa=value)
        return None if demand.gpa else replace(demand, gpa=value)
    if name == "minimum":
        return None if demand.minimum else replace(demand, minimum=letter_in(match[0]))
    if name == "letters":
        return replace(demand, letters_only=True)
    if name in ("cap", "units"):
        return None if demand.limit else replace(demand, limit=_limit(match))
    if name == "some":
        return _with_some(demand, match)
    if name == "group":
        return None if demand.pool or demand.courses else _with_group(demand, match)
    return demand


def _is_overall(gpa: re.Match[str], text: str) -> bool:
    """A GPA is of the clause's courses if it is "in" them, or they are taken "with" it."""
    before, after = text[: gpa.start()].lower(), text[gpa.end() :].lower()
    if re.search(r"\b(?:in|for)\b", after) and not re.match(r",? and (?!grade)", after):
        return False
    is_called_overall = "overall" in f"{before[-20:]} {gpa[0].lower()} {after[:9]}"
    return is_called_overall or not re.search(r"\bwith\b(?!.*\band (?:hold|have|maintain))", before)


def _is_whole(demand: _Demand, names: list[str], text: str) -> bool:
    """Whether it asks for something, and leaves no doubt about the courses that it asks it of."""
    has_scope = demand.courses is not None or demand.pool is not None
    if (demand.gpa or demand.minimum) and not has_scope:
        return False
    if demand.limit and (has_scope or re.search(r"(?i)units\b.*\b(?:in|of|for|with)\b", text)):
        return False
    if "degree" in names and not demand.letters_only:
        return False
    if demand.pool and not (demand.courses or demand.gpa or demand.minimum):
        return False
    return bool(has_scope or demand.letters_only or demand.overall_gpa or demand.limit)


def _limit(match: re.Match[str]) -> UnitLimit:
    if match["fewest"]:
        return UnitLimit(float(match["fewest"]), is_cap=False, only_uc=bool(match["here"]))
    most = float(match["most"]) - (0.5 if match["under"] else 0)
    return UnitLimit(most, is_cap=True, without_exams=bool(match["without_exams"]))


def _with_some(demand: _Demand, match: re.Match[str]) -> _Demand | None:
    """ "Three upper division PSC courses". A list after "except" is left out of them."""
    if demand.pool or bool(demand.courses) != bool(match["but"]):
        return None
    numbers = range(100, 200) if match["level"].lower() == "upper" else range(100)
    excluded = frozenset(course.key for course in courses_in(demand.courses or NOTHING))
    pool = Pool(frozenset([match["subject"]]), numbers, excluded)
    some = AtLeast(
        count_of(match["count"]), (pool,), "units" if match["of_units"] else "courses", spends=True
    )
    return replace(demand, courses=some, pool=pool, spends=True)


def _with_group(demand: _Demand, match: re.Match[str]) -> _Demand:
    is_engineering = match["subjects"].lower() == "engineering"
    subjects = _ENGINEERING if is_engineering else re.findall("[A-Z]{3,4}", match["subjects"])
    return replace(demand, pool=Pool(frozenset(subjects)), only_if_required=bool(match["required"]))
