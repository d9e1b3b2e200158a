"""Reads a course's enrolment restriction: who is let in, when, and with what else.

A restriction on Pass One alone only delays a student, and so asks nothing.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from ..core.codes import find_codes
from .audiences import Audience, audience_of
from .credit import Limit, limits_in
from .prose import read_prerequisites, with_terms
from .standing import standings_in
from .tokens import sentences_in
from .tree import NOTHING, Course, Requirement, Standing, all_of, leaves

_PASS = re.compile(
    r"(?i)^(?:[\w ]+ quarters?,? |during |in |for )?pass (?P<first>one|two|1|2|ii?)\b"
    r"(?P<second>(?: and| &|,) (?:pass )?(?:two|2|ii)\b)?[:,]? ?"
)
_IN_PASS_ONE = re.compile(r"(?i)\b(?:during|in|for) pass (?:one|1)\b(?!.*\b(?:two|2)\b)")
_OPENS_LATER = re.compile(r"(?i)\bopen (?:enrollment|registration)\b.{0,80}\b(?:any|all)\b")
_SIZE = (
    r"(?:enrollment |class size )?(?:is |will be )?(?:limited|restricted|maximum|minimum)"
    r"(?: enrollment)?(?: to| of)?(?: a (?:minimum|maximum) of)? \d+(?:-\d+)?\b(?! units)"
)
_ASKS_NOTHING = re.compile(
    r"(?i)\b(?:priority|preference|not intended|intended for|attendance|fees?|counts toward"
    r"|regardless of major|other advanced students|change grade mode|recommended)\b"
    r"|^(?:limited enrollment|enrollment (?:is )?limited|limited (?:seats|space))$"
    r"|^\d+ sections\b|^\(?former|concurrent student enrollment"
    rf"|(?:^|, ){_SIZE}(?! (?:upper|lower))(?!.*\b(?:majors?|standing|only)\b)"
    r"|^(?:non-majors|others) (?:by|require|with|need|accommodated)\b|^open enrollment\b"
)
_ONLY = re.compile(
    r"(?i)^(?:(?:the |this )?(?:enrollment|registration|course|eligibility) (?:is )?|is |are )?"
    r"(?:only )?(?:open|restricted|limited|available|reserved)(?: only)? (?:to|for)(?: \d+)? "
    r"|^(?:for|must (?:be|have)(?: an?)?) "
)
_NOT = re.compile(r"(?i)^(?:not (?:open|available)|closed) (?:to|for) ")
_WAY_ROUND = re.compile(
    r"(?i),? (?:or|and) (?:(?:non-majors|others|other students) )?(?:with |by )?"
    r"(?:the )?(?:consent|permission) of (?:the )?instructor$"
)
_ANYONE = re.compile(
    r"(?i)\b(?:all|any|only|the|of|in|with|and|or|students?|undergraduates?|graduate|majors?"
    r"|university|level)\b|\W"
)
_GRADUATES = re.compile(
    r"(?i)(?:graduate|MBA|Ph\.?D\.?) (?:students?|standing)\b(?!.*\b(?:or|and)\b)"
)
_CONCURRENT = re.compile(r"(?i)\bconcurrent(?:ly)?\b")
_REFUSES = re.compile(r"(?i)\b(?:no|not|cannot|prohibited)\b")
_AROUND_COURSES = re.compile(
    r"(?i)\b(?:must|be|is|enroll(?:ed|ment)?|concurrent(?:ly)?|in|with|required|no|not|allowed"
    r"|prohibited|permitted|students?|may|cannot|take|taken)\b"
)


@dataclass(frozen=True)
class Ceiling:
    words: str
    units: float


@dataclass
class Restriction:
    needs: Requirement = NOTHING
    """Class standing, and courses to take before or alongside."""
    ceiling: Ceiling | None = None
    audiences: list[Audience] = field(default_factory=list)
    after: list[Limit] = field(default_factory=list)
    """The courses after which it is closed."""
    beside: list[Limit] = field(default_factory=list)
    """The courses that it may not share a term with."""
    unread: list[str] = field(default_factory=list)


def read_restriction(text: str | None, course: str) -> Restriction:
    found, first_pass = Restriction(), Restriction()
    for sentence in sentences_in(text or ""):
        timing = _PASS.match(sentence)
        words = sentence[timing.end() :] if timing else sentence
        is_first_only = bool(timing and not timing["second"] and _is_first(timing["first"]))
        # Whoever is kept out of Pass Two may wait, if the rule says who is let in after it.
        only_delays = timing and _OPENS_LATER.search(text or "")
        if is_first_only or only_delays or _IN_PASS_ONE.search(words):
            _read(first_pass, words, sentence, course)
        elif not _ASKS_NOTHING.search(words):
            known = len(found.audiences)
            if not _read(found, words, sentence, course):
                found.unread.append(sentence)
            if timing and len(found.audiences) > known:
                found.audiences[-1] = _by_passes(found.audiences[-1], first_pass)
    return found


def _is_first(number: str) -> bool:
    return number.lower() in ("one", "1", "i")


def _by_passes(second: Audience, first: Restriction) -> Audience:
    """Whoever may enrol in Pass One is in already."""
    early = [name for each in first.audiences if not each.is_excluded for name in each.names]
    names = second.names if second.is_excluded else (*second.names, *early)
    return replace(second, names=names, is_by_passes=True)


def _read(found: Restriction, words: str, sentence: str, course: str) -> bool:
    """Adds what the sentence asks. False if it may ask more."""
    if find_codes(words):
        return _about_courses(found, words, sentence, course)
    words = _WAY_ROUND.sub("", words)
    if refusal := _NOT.match(words):
        audience = audience_of(sentence, words[refusal.end() :])
        found.audiences += [replace(audience, is_excluded=True)] if audience else []
        return audience is not None
    lead = _ONLY.match(words)
    who = words[lead.end() :] if lead else words
    standings = standings_in(who)
    if standings and not standings.has_another_way:
        if standings.least:
            found.needs = all_of([found.needs, Standing(sentence, standings.least)])
        if standings.under:
            found.ceiling = Ceiling(sentence, standings.under)
        who = standings.rest
    elif standings:
        return False
    elif _GRADUATES.match(who) and "undergrad" not in who.lower():
        found.audiences.append(Audience(sentence, (), is_for_graduates=True))
        return True
    if not _ANYONE.sub("", who):
        return bool(standings or re.search(r"(?i)\b(?:all|any|undergraduates?)\b", who))
    is_of_majors = lead or standings or re.search(r"(?i)\bmajors?\b", who)
    audience = audience_of(sentence, who) if is_of_majors else None
    found.audiences += [audience] if audience else []
    return audience is not None


def _about_courses(found: Restriction, words: str, sentence: str, course: str) -> bool:
    is_refused, is_concurrent = _REFUSES.search(words), _CONCURRENT.search(words)
    if is_refused and (limits := limits_in(words, course)):
        found.after += limits
        return True
    if is_concurrent:
        listed = read_prerequisites(" ".join(_AROUND_COURSES.sub("", words).split())).tree
        listed = with_terms(listed, {"concurrent": "required"})
    else:
        lead = _ONLY.match(words)
        wanted = words[lead.end() :] if lead else words
        if is_refused or not wanted.lower().startswith("completion of"):
            return False
        listed = read_prerequisites(wanted).tree
    named = [leaf for leaf, _ in leaves(listed)]
    keys = [leaf.key for leaf in named if isinstance(leaf, Course)]
    if not keys or len(keys) < len(named):
        return False
    if is_refused:
        found.beside.append(Limit(sentence, (frozenset(keys),)))
    else:
        found.needs = all_of([found.needs, listed])
    return True
