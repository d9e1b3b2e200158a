"""A tree of prerequisites as a sentence, with no brackets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..core.language import Phrase, say
from .checks import listing
from .tree import Assumption, AtLeast, Condition, Course, Recommended, Requirement, Standing

FormsOf = Callable[[str], Sequence[str]]

_MINIMUM = Phrase("{courses} with {grade} or better", "{courses} 达到 {grade} 或以上")
_SHARED_MINIMUM = Phrase("{courses}, with {grade} or better", "{courses}，成绩须 {grade} 或以上")
_EACH_MINIMUM = Phrase("{courses}, each with {grade} or better", "{courses}，每门须 {grade} 或以上")
_TIMINGS = {
    None: Phrase("{courses}", "{courses}"),
    "allowed": Phrase("{courses}, before or in the same term", "{courses}（可同学期修读）"),
    "required": Phrase("{courses} in the same term", "{courses}（须同学期修读）"),
}
_ONE_OF = Phrase("one of {courses}", "{courses} 之一")
_COUNTS = {
    "parts": Phrase("{count:g} of {courses}", "{courses} 中的 {count:g} 项"),
    "courses": Phrase("{count:g} of {courses}", "{courses} 中的 {count:g} 门"),
    "units": Phrase("{count:g} units from {courses}", "{courses} 中的 {count:g} 学分"),
}


class _TooTangled(Exception):
    """A sentence could not show how its parts are grouped."""


def in_plain_words(tree: Requirement, forms_of: FormsOf) -> str | None:
    """None if it asks nothing, or if only the catalog's own words can say it.

    Args:
        forms_of: A course's keys, the one to name first. None of them if it cannot be taken.
    """
    groups = [_pruned(each, forms_of) for each in _all_parts(tree)]
    grades = {course.minimum for group in groups for course in _courses(group)}
    has_only_courses = all(_courses(group) for group in groups)
    shared = grades.pop() if len(groups) > 1 and len(grades) == 1 and has_only_courses else None
    try:
        words = say("; and ", "；以及 ").join(dict.fromkeys(_group(e, shared) for e in groups))
    except _TooTangled:
        return None
    return _EACH_MINIMUM.say(courses=words, grade=shared) if shared else words or None


def with_its_terms(names: str, course: Course, *, of_several: bool = False) -> str:
    """With the grade and the timing that are asked of the course."""
    phrase = _SHARED_MINIMUM if of_several else _MINIMUM
    graded = phrase.say(courses=names, grade=course.minimum) if course.minimum else names
    return _TIMINGS[course.concurrent].say(courses=graded)


def _all_parts(node: Requirement) -> Iterator[Requirement]:
    if isinstance(node, AtLeast) and node.is_all:
        for part in node.parts:
            yield from _all_parts(part)
    elif not isinstance(node, Recommended):
        yield node


def _any_parts(node: Requirement) -> Iterator[Requirement]:
    if isinstance(node, AtLeast) and node.is_any:
        for part in node.parts:
            yield from _any_parts(part)
    else:
        yield node


def _pruned(node: Requirement, forms_of: FormsOf) -> Requirement:
    """Of a choice, without the retired courses and the online twins of the others."""
    if not isinstance(node, AtLeast):
        return node
    if not node.is_any:
        return replace(node, parts=tuple(_pruned(each, forms_of) for each in node.parts))
    parts = list(_any_parts(node))
    named = {each.key for each in parts if isinstance(each, Course)}

    def is_kept(part: Requirement) -> bool:
        if not isinstance(part, Course):
            return all(forms_of(e.key) for e in _all_parts(part) if isinstance(e, Course))
        return next((key for key in forms_of(part.key) if key in named), None) == part.key

    kept = tuple(_pruned(each, forms_of) for each in filter(is_kept, parts)) or tuple(parts)
    return kept[0] if len(kept) == 1 else replace(node, parts=kept)


def _courses(node: Requirement) -> list[Course]:
    if isinstance(node, AtLeast):
        return [course for part in node.parts for course in _courses(part)]
    return [node] if isinstance(node, Course) else []


def _group(node: Requirement, said_minimum: str | None) -> str:
    """Terms that all of its courses share are said once, at its end."""
    courses = [replace(e, minimum=None) if said_minimum else e for e in _courses(node)]
    is_alike = len({(each.minimum, each.concurrent) for each in courses}) == 1
    leaves = node.parts if isinstance(node, AtLeast) else (node,)
    is_shared = is_alike and all(map(_courses, leaves))

    def leaf(part: Requirement) -> str:
        match part:
            case Course():
                own = replace(part, minimum=None) if said_minimum else part
                return part.key if is_shared else with_its_terms(part.key, own)
            case Condition() | Standing():
                return f"“{part.text}”"
            case Assumption(kind="condition"):
                return f"“{part.words}”"
        raise _TooTangled

    words = _choice(node, leaf)
    return with_its_terms(words, courses[0], of_several=len(courses) > 1) if is_shared else words


def _choice(node: Requirement, leaf: Callable[[Requirement], str]) -> str:
    if not isinstance(node, AtLeast):
        return leaf(node)
    if not node.parts:
        raise _TooTangled
    if not node.is_any:
        return _COUNTS[node.of].say(count=node.count, courses=listing(map(leaf, node.parts)))
    if not any(isinstance(part, AtLeast) for part in node.parts):
        options = list(map(leaf, node.parts))
        are_bare = all(" " not in each for each in options)
        return (say(" or ", " 或 ") if are_bare else say(", or ", "，或 ")).join(options)

    def step(part: Requirement) -> str:
        if isinstance(part, AtLeast) and part.is_any:
            return _ONE_OF.say(courses=listing(map(leaf, _any_parts(part))))
        return leaf(part)

    ways = (say(" and ", " 和 ").join(map(step, _all_parts(part))) for part in node.parts)
    either = say(", or else ", "，或者 ").join(ways)
    return say(f"either {either}", either)
