"""From the parts of a question to a brief's arguments. Each condition is applied, or is named."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.codes import has_chinese
from ..core.grades import POINTS
from ..core.terms import coming_term, term_of
from ..student.campus import campus_rules
from .conditions import TAKEN_BY
from .limits import OF_A_LIMIT
from .question_conditions import Said, is_ones_own, several_terms_in, suppositions_in
from .question_names import Names
from .question_parts import Part
from .question_searches import LONGEST_SEARCH, wanted_in
from .question_topics import examples
from .question_words import FILLER, PUNCTUATION, Word, listed, says_something
from .request import DEGREE_FOCUSES, MOST_GRADED_UNITS
from .topics import FROM, TOPICS

PLANS = ("plan", "graduation")
OF_A_PLAN = ("max_units", "start", "finish_by", "summer")

_RANKINGS = {"professors": "bad", "easiest": "hard", "difficulty": "hard", "graders": "bad"}
"""With the meaning that turns each upside down."""
_OF_A_LOAD = ("units", "difficulty")
_OF_A_KIND = ("level", "area", "ge", "without_prerequisites")
_NOT_OF_A_SEARCH = ("hard", "bad", "fail", "recent", "professor")
_START_NEXT_TERM = ("next", *PLANS, "switching", "major", "progress", "unlocks", "standing")


@dataclass
class Briefing:
    """Makes the briefs of one question, and keeps count of the conditions that they apply."""

    text: str
    names: Names
    applied: set[Said | str] = field(default_factory=set)
    """Conditions, words' meanings, and the keys of courses that are unwanted or supposed."""

    def brief_for(self, part: Part, topic: str) -> dict[str, Any]:
        """As plain values that a saved file and a page can hold."""
        given = self._subjects(part, topic) | self.conditions_for(part, topic)
        if topic in DEGREE_FOCUSES and self.names.own_programs:
            given["my_major"] = self.names.own_programs[0]
        return {
            name: value for name, value in given.items() if value or name in ("summer", "search")
        }

    def _subjects(self, part: Part, topic: str) -> dict[str, Any]:
        about, needs, words = part.about, TOPICS[topic].needs, part.words
        meanings = {word.meaning for word in words}
        if topic == "search":
            return {"search": self.search_in(words)}
        if topic == "forum":
            searched = next((word.value for word in words if word.meaning == "TOPIC"), "")
            return {"forum": searched[:LONGEST_SEARCH] or " ".join(about.courses[:3])}
        if topic == "plan":
            return {
                "plan": list(about.majors if "switch" in meanings else ())
                or list(about.courses or about.majors)
            }
        given: dict[str, Any] = {"focus": TOPICS[topic].focus}
        if topic in DEGREE_FOCUSES:
            given |= _of_a_degree(topic, part)
        if "course" in needs or "professor" in needs or topic == "gpa":
            given["course"] = list(about.courses)
        if topic in _OF_A_LOAD and given["course"]:  # "if I take A, B and C, how many units"
            given["course"] = list(dict.fromkeys([*self.names.told.to_take, *about.courses]))
            self.applied.update(self.names.told.to_take)
        if topic == "counts":  # "can I use A instead of B" asks about both
            given["course"] += self.names.told.unwanted
            self.applied.update(self.names.told.unwanted)
        if "professor" in needs:
            rated = {id_: name for id_, name in about.professors.items() if id_ > 0}
            given["professor"] = list(rated)
            given["names"] = {str(id_): name for id_, name in rated.items()}
            given["instructor"] = [name for id_, name in about.professors.items() if id_ < 0]
        if "major" in needs:
            given |= {"major": list(about.majors), "rule_on": self._asked_of_a_rule()}
        if topic in _RANKINGS and (topic != "difficulty" or len(about.courses) > 1):
            given["worst_first"] = bool(
                meanings & {_RANKINGS[topic], "strict"}
            ) and not meanings & {"best", "easy"}
        if topic in ("next", "gpa") and (subject := wanted_in(words, [])[0].get("subject")):
            given["search"] = {"subject": subject}
        if topic == "subject_trends":
            given["subject"] = wanted_in(words, [])[0]["subject"][0]
        return given

    def _asked_of_a_rule(self) -> str | None:
        if any(word.meaning == "pass_fail" for word in self.names.words):
            self.applied.add("pass_fail")
            return "pass_fail"
        units = [each for each in self.names.conditions if each.name == "units"]
        self.applied.update(units)
        return "units" if units else None

    def search_in(self, words: list[Word]) -> dict[str, Any]:
        """The other sentences may say what kind of course it is to be."""
        told = self.names.told
        scene = (w for w in self.names.words if w.meaning in _OF_A_KIND and w not in words)
        wanted, applied = wanted_in([*words, *scene], self.names.conditions)
        left_out = [*told.unwanted, *told.lacking]
        self.applied.update(applied, left_out)
        if told.lacking or told.supposed or told.courses:
            wanted["open_to_me"] = True
        return wanted | ({"without": [*wanted.get("without", ()), *left_out]} if left_out else {})

    def conditions_for(self, part: Part, topic: str) -> dict[str, Any]:
        taken, told = TAKEN_BY.get(topic, ()), self.names.told
        given: dict[str, Any] = {}
        for said in sorted(self.names.conditions, key=lambda each: not _is_in(part, each.start)):
            name, value = _as_meant(said, topic)
            name = self._of_a_recovery(said) if topic == "standing" else name
            is_for_another_part = name in ("season", "term") and self._is_elsewhere(said, part)
            if name in taken and name not in given and not is_for_another_part:
                given[name] = value
            is_assumed = said.name == "next_term" and topic in _START_NEXT_TERM
            if is_assumed or (name, value) in given.items():
                self.applied.add(said)
        to_take = dict.fromkeys([] if topic in PLANS else told.to_take, "done")
        supposed = {
            k: v for k, v in (to_take | told.supposed).items() if k not in part.about.courses
        }
        of_courses: dict[str, Any] = {
            "supposed": supposed,
            "without": told.unwanted + (told.lacking if topic == "prerequisites" else []),
            "including": told.to_take,
        }
        for name, courses in of_courses.items():
            if name in taken and courses:
                given[name] = courses
                self.applied.update(courses)
        self.applied.update(part.about.courses)
        if "together" in taken and len(part.about.courses) > 1:
            given["together"] = any(w.meaning == "together" for w in part.words)
        return given

    def _of_a_recovery(self, said: Said) -> str:
        """A GPA is the one to reach unless it is called theirs, and many units are those so far."""
        stated = [e for e in self.names.conditions if e.name == "gpa" and is_ones_own(e, self.text)]
        if said.name in ("gpa", "threshold") and said not in stated and said.value <= POINTS["A"]:
            return "target_gpa"
        if said.name in ("units", "max_units") and 1 <= said.value <= campus_rules().load.most:
            return "next_units"
        is_so_far = said.name == "units" and stated and 1 <= said.value <= MOST_GRADED_UNITS
        return "graded_units" if is_so_far else said.name

    def _beyond_a_standing(self, part: Part) -> list[tuple[int, int]]:
        """It works out one term, and supposes only the grades of named courses."""
        spans = [] if self.names.told.supposed else suppositions_in(self.text)
        clauses = (
            _clause_of(word, self.names.words) for word in part.words if word.meaning == "COURSE"
        )
        return [*spans, *clauses, *several_terms_in(self.text)]

    def _is_elsewhere(self, said: Said, part: Part) -> bool:
        """In "Is it offered in winter, and who teaches it?", winter is the first part's."""
        return not _is_in(part, said.start) and said in self.applied

    def not_applied(self, answered: Sequence[Part], declined: Sequence[Part]) -> list[str]:
        """In the question's own words. `declined` are the parts that are told so already."""
        told, words, conditions = self.names.told, self.names.words, self.names.conditions
        spans = [(e.start, e.end) for e in conditions if e not in self.applied]
        of_courses = (*told.supposed, *told.to_take, *told.unwanted, *told.strangers)
        left = (each for each in of_courses if each not in self.applied)
        spans += [(told.stretches[key].start, told.stretches[key].end) for key in left]
        if told.loose_grade and told.loose_grade.value not in self.applied:
            spans.append(_clause_of(told.loose_grade, words))
        searched = [word for part in answered for word in part.words if word.meaning == "TOPIC"]
        read: list[Word | Said] = [*searched, *conditions]
        read += (word for word in words if word.meaning in self.applied)
        unread = [w for w in words if not any(e.start <= w.start < e.end for e in read)]
        spans += [
            _clause_of(word, words) for word in unread if _asks_for_more(word, words, answered)
        ]
        unknown = (w for w in unread if w.is_latin and says_something(w) and not examples().has(w))
        spans += [(w.start, w.end) for w in unknown if any(_is_in(e, w.start) for e in answered)]
        for part in (each for each in answered if each.topic == "standing"):
            spans += self._beyond_a_standing(part)
        if any(part.topic == "search" for part in answered):  # the catalog is in English
            spans += [(word.start, word.end) for word in searched if has_chinese(word.value)]
        spans = [span for span in spans if not any(_is_in(part, span[0]) for part in declined)]
        return [self.text[start:end].strip(" ,.?!，。？") for start, end in _merged(spans)]


def _is_in(part: Part, place: int) -> bool:
    return part.words[0].start <= place < part.words[-1].end


def _asks_for_more(word: Word, words: list[Word], answered: Sequence[Part]) -> bool:
    """It is a number that nothing has read, or speaks of what those briefs cannot apply."""
    topics = {part.topic for part in answered}
    if word.meaning in OF_A_LIMIT:
        return True
    own = next((part for part in answered if _is_in(part, word.start)), None)
    if own and word.meaning == "FIELD" and own.topic in ("progress", "requirements"):
        return (word.program or word.value) not in own.about.programs
    if own and word.meaning == "FIELD" and own.topic == "subject_trends":
        return word != next(each for each in own.words if each.meaning == "FIELD")
    if own and word.meaning == "major" and own.topic == "gpa":
        return True
    if own and word.meaning == "level":
        return own.topic in (
            "gpa",
            "standing",
            "requirements",
            "graduation",
            "next",
            "subject_trends",
        )
    if own and word.meaning in listed("parts", "of_their_own"):
        return not any(examples().is_usual(word.meaning, topic) for topic in topics)
    if word.meaning in _NOT_OF_A_SEARCH and topics == {"search"}:
        return not any(each.meaning in ("no", "easy", "good", "best") for each in words)
    return not word.meaning and re.fullmatch(r"\d+(?:[ap]m)?", word.text) is not None


def _as_meant(said: Said, topic: str) -> tuple[str, Any]:
    """In a plan, "summer" is leave to use it, and another term is the one to finish by."""
    if said.name not in ("season", "term", "next_term"):
        return said.name, said.value
    if topic not in PLANS:
        return "season" if said.name == "next_term" else said.name, said.value
    term = term_of(said.value) if said.name == "term" else coming_term(said.value)
    if term.season == "summer":
        return "summer", str(term) if said.name == "term" else True
    return ("", None) if said.name == "next_term" and topic == "plan" else ("finish_by", str(term))


def _of_a_degree(topic: str, part: Part) -> dict[str, Any]:
    meanings = {word.meaning for word in part.words}
    if topic == "programs":
        return {"of_minors": "minor" in meanings and "major" not in meanings}
    if topic in ("near_minors", "my_programs"):
        return {}
    if topic == "progress" and "ge" in meanings and meanings.isdisjoint(["major", "FIELD"]):
        return {"of_general_education": True}
    # "From Economics to Statistics" says which major to put beside the new one.
    pairs = itertools.pairwise(part.words)
    left = (b.program or b.value for a, b in pairs if a.text in FROM and b.meaning == "FIELD")
    levels = (word.value for word in part.words if word.meaning == "level" and topic == "progress")
    return {
        "level": next((each for each in levels if each != "graduate"), None),
        "program": _each_degree(part),
        "my_major": next(left, None) if topic == "switching" else None,
        "is_second_major": "double_major" in meanings and bool(part.about.programs),
    }


def _each_degree(part: Part) -> list[str]:
    """ "The Psychology AB and BS" are two programs."""
    programs = list(part.about.programs)
    awards = list(dict.fromkeys(word.value for word in part.words if word.meaning == "award"))
    is_of_several = len(programs) == 1 < len(awards)
    return [f"{programs[0]} {award}" for award in awards] if is_of_several else programs


def _clause_of(word: Word, words: list[Word]) -> tuple[int, int]:
    """With the few words beside it that make it readable: "no morning classes"."""

    def belongs(each: Word) -> bool:
        ends = each.text in PUNCTUATION or each.text in ("and", "but", "that")
        return not ends and not each.meaning.isupper()

    before = [each for each in words if each.end <= word.start][::-1]
    after = [each for each in words if each.start >= word.end]
    left, right = (list(itertools.takewhile(belongs, side))[:2] for side in (before, after))
    said = [word, *(each for each in (*left, *right) if each.meaning != FILLER)]
    return min(each.start for each in said), max(each.end for each in said)


def _merged(spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Those that touch or overlap are one."""
    ordered = sorted(spans)
    while ordered:
        start, end = ordered.pop(0)
        while ordered and ordered[0][0] <= end + 1:
            end = max(end, ordered.pop(0)[1])
        yield start, end
