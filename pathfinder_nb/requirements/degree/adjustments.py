"""An advisor's substitutions and waivers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...core.arguments import clean_text, items_of
from ...core.codes import parse_code, split_courses, usual_key
from ...core.errors import AmbiguousNameError, InvalidArgumentError
from ...core.language import say
from ...core.names import name_key
from ..checks import listing
from ..programs.needs import Need
from ..tree import (
    NOTHING,
    AtLeast,
    Course,
    Pool,
    Requirement,
    all_of,
    changed,
    leaves,
    nodes_of,
    with_parts,
)
from .judged import Judged

MOST_ADJUSTMENTS = 100
_LONGEST_NAME = 10_000
_MOST_SHOWN = 5
_FOR_ALL_OF_GENERAL_EDUCATION = (
    "igetc",
    "cal getc",
    "calgetc",
    "ge",
    "general education",
    "通识教育",
)


@dataclass(frozen=True)
class Adjustments:
    advisor: str | None = None
    stand_ins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a course, those that count in its place."""
    wholes: Mapping[Need | str, tuple[str, ...]] = field(default_factory=dict)
    """For a requirement, the courses that meet all of it. With none it is waived."""
    waived_courses: Mapping[str, Need] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        substitutions: object,
        waivers: object,
        advisor: object,
        rows: Sequence[Judged],
        general_education: Sequence[Judged],
    ) -> Adjustments:
        """`rows` are all that a name may mean."""
        stand_ins: dict[str, tuple[str, ...]] = {}
        wholes: dict[Need | str, tuple[str, ...]] = {}
        waived: dict[str, Need] = {}
        for name, courses in _pairs(substitutions):
            if key := _key_of(name):
                _listing(key, rows)
                stand_ins[key] = courses
            else:
                wholes[_identity(_one(name, _rows_named(name, rows)))] = courses
        for name in _names(waivers):
            if key := _key_of(name):
                waived[key] = _asking_for(key, rows)
            elif name_key(name) in _FOR_ALL_OF_GENERAL_EDUCATION and general_education:
                wholes |= dict.fromkeys(map(_identity, general_education), ())
            else:
                section = [each for each in rows if name_key(each.section) == name_key(name)]
                meant = section or [_one(name, _rows_named(name, rows))]
                wholes |= dict.fromkeys(map(_identity, meant), ())
        return cls(next(iter(_names(advisor)), None), stand_ins, wholes, waived)

    @property
    def courses(self) -> list[str]:
        return [key for each in (*self.stand_ins.values(), *self.wholes.values()) for key in each]

    def stand_ins_for(self, forms: Iterable[str]) -> tuple[str, ...]:
        return next((self.stand_ins[key] for key in forms if key in self.stand_ins), ())

    def tree_of(self, need: Need) -> Requirement:
        if need in self.wholes:
            return all_of(map(Course, self.wholes[need]))
        waived = self._waived_in(need)

        def change(node: Requirement) -> Requirement:
            if isinstance(node, AtLeast) and node.of != "units" and NOTHING in node.parts:
                return with_parts(node, node.parts)
            return NOTHING if isinstance(node, Course) and node.key in waived else node

        return changed(need.tree, change) if waived else need.tree

    def shown_in(self, row: Judged) -> Judged:
        """With what was allowed, as the advisor's. `row.adjusted` has its stand-ins so far."""
        allowed = [row.adjusted] if row.adjusted else []
        courses = self.wholes.get(_identity(row))
        if courses:
            names = listing(courses)
            allowed.append(say(f"{names} for this requirement", f"以 {names} 满足此项要求"))
        elif courses is not None:
            allowed.append(say("waived", "免修"))
            row = replace(row, status="met", reasons=(), left=0, adds=0)
        if waived := listing(self._waived_in(row.need)):
            allowed.append(say(f"{waived} waived", f"免修 {waived}"))
        if not allowed:
            return row
        who = self.advisor or say("your advisor", "学业顾问")
        what = say("; ", "；").join(allowed)
        return replace(row, adjusted=say(f"Allowed by {who}: {what}.", f"经{who}批准：{what}。"))

    def _waived_in(self, need: Need | None) -> list[str]:
        return [key for key, own in self.waived_courses.items() if own is need]


def _identity(row: Judged) -> Need | str:
    return row.need or row.name


def _names(given: object) -> list[str]:
    if given is None or (isinstance(given, Sequence | Mapping) and not given):
        return []
    try:
        names = [clean_text(each, longest=_LONGEST_NAME) for each in items_of(given)]
    except ValueError as error:
        raise InvalidArgumentError(
            say(f"A substitution or a waiver: {error}.", f"课程替代或免修：{error}。")
        ) from None
    if len(names) > MOST_ADJUSTMENTS:
        raise InvalidArgumentError(
            say(
                f"Give at most {MOST_ADJUSTMENTS} substitutions or waivers.",
                f"课程替代或免修最多 {MOST_ADJUSTMENTS} 项。",
            )
        )
    return names


def _pairs(given: object) -> list[tuple[str, tuple[str, ...]]]:
    """From {"ECS 20": "MAT 108"}, or from "ECS 20=MAT 108"."""
    if isinstance(given, Mapping):
        pairs = list(zip(_names(list(given)), map(_names, given.values()), strict=True))
    else:
        pairs = [(e.rpartition("=")[0].strip(), [e.rpartition("=")[2]]) for e in _names(given)]
    found = []
    for name, texts in pairs:
        keys = [_key_of(each) for text in texts for each in split_courses(text) or [text]]
        if not (name and keys and all(keys)):
            raise InvalidArgumentError(
                say(
                    "A substitution names what is required, then the course that counts in its "
                    'place, as in {"ECS 20": "MAT 108"}.',
                    '课程替代须先写原要求，再写用来代替的课程，例如 {"ECS 20": "MAT 108"}。',
                )
            )
        found.append((name, tuple(filter(None, keys))))
    return found


def _key_of(text: str) -> str | None:
    code = parse_code(text)
    return usual_key(code.key) if code and code.subject else None


def _listing(key: str, rows: Sequence[Judged]) -> list[Judged]:
    def lists(node: Requirement) -> bool:
        return key in node if isinstance(node, Pool) else getattr(node, "key", None) == key

    found = [row for row in rows if row.need and any(map(lists, nodes_of(row.need.tree)))]
    if not found:
        raise InvalidArgumentError(
            say(
                f"No requirement that we judge here asks for {key}. Name one of its courses, or "
                "give some of the requirement's words.",
                f"这里能判断的要求中没有用到 {key}。请给出要求所列的课程，或要求原文中的几个词。",
            )
        )
    return found


def _asking_for(key: str, rows: Sequence[Judged]) -> Need:
    """A course is waived where it is required, and not in each list that has it too."""

    def requires(row: Judged) -> bool:
        found = leaves(row.need.tree) if row.need else ()
        return any(getattr(e, "key", None) == key and role == "required" for e, role in found)

    listed = _listing(key, rows)
    need = _one(key, list(filter(requires, listed))[:1] or listed).need
    assert need
    return need


def _rows_named(name: str, rows: Sequence[Judged]) -> list[Judged]:
    wanted = name_key(name)
    exact = [each for each in rows if wanted in (name_key(each.words), name_key(each.name))]
    return exact or [each for each in rows if f" {wanted} " in f" {name_key(each.words)} "]


def _one(name: str, found: Sequence[Judged]) -> Judged:
    if len(found) == 1 and name_key(name):
        return found[0]
    shown = repr(name[:60])
    if not found or not name_key(name):
        raise InvalidArgumentError(
            say(
                f"No requirement has the words {shown}. Copy them from the `clause` column.",
                f"没有哪项要求含有 {shown}。请从 `clause` 列中复制原文。",
            )
        )
    starts = "; ".join(f"“{each.words[:60]}”" for each in found[:_MOST_SHOWN])
    raise AmbiguousNameError(
        say(
            f"{shown} fits several requirements. Give more of the words of one: {starts}.",
            f"{shown} 对应多项要求。请多给出其中一项的原文：{starts}。",
        ),
        candidates=[each.words for each in found],
    )
