"""General education: where each course counts, and how many units each part still lacks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.areas import AREAS
from ...core.language import Phrase, say
from ...student.campus import campus_rules
from ..checks import Status, listing
from ..counting import Program, Sum, summed, value_of, weighted
from ..programs.rows import Known
from .allotting import worth_of
from .credits import Credit
from .judged import Judged, how_far, status_by_units

BREADTH, COMPOSITION = "breadth", "composition"
BREADTH_SECTION = Phrase("General education: topical breadth", "通识教育：学科广度")
LITERACY_SECTION = Phrase("General education: core literacies", "通识教育：核心素养")

# Composition comes before all else, since no other course can serve it.
_COST_OF_A_UNIT_OF_COMPOSITION = 10_000
_COST_OF_USE = 0.02

_BREADTH = Phrase(
    "{units:g} units of breadth: {least:g} to {most:g} in each of {codes}",
    "学科广度共 {units:g} 学分：{codes} 每类 {least:g} 至 {most:g} 学分",
)
_NOT_LISTED = Phrase(
    "The catalog does not say where {courses} would count, so ask an advisor.",
    "课程目录没有说明 {courses} 属于哪一类，请咨询学业顾问。",
)
_IGETC = Phrase(
    "A transfer student's IGETC meets all of general education: give it as a waiver.",
    "转学生的 IGETC 可满足全部通识要求：请把它作为免修项给出。",
)


class Part(NamedTuple):
    """An area of breadth, a literacy, or composition."""

    name: str
    units: float
    areas: frozenset[str]
    """The catalog's marks that serve it."""
    is_breadth: bool = False
    is_confirmed: bool = True
    often_in: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        if self.name == COMPOSITION:
            return say("English composition", "英语写作")
        codes = self.name.split("/")
        names = (f"{AREAS[code].say()} ({code})" if code in AREAS else code for code in codes)
        return say(" or ", "或").join(names)


class Candidate(NamedTuple):
    """A course that could count."""

    key: str
    units: float
    marks: frozenset[str]
    is_had: Sum
    is_in_progress: bool = False


def parts() -> list[Part]:
    rules = campus_rules().general_education
    breadth, writing = rules.breadth, rules.composition
    return [
        *(Part(code, breadth.least, frozenset([code]), is_breadth=True) for code in breadth.areas),
        Part(COMPOSITION, writing.units, frozenset([COMPOSITION]), is_confirmed=writing.confirmed),
        *(
            Part("/".join(e.areas), e.units, frozenset(e.areas), False, e.confirmed, e.often_in)
            for e in rules.literacies
        ),
    ]


def marks_of(key: str, known: Known) -> frozenset[str]:
    is_composition = any(map(campus_rules().general_education.composition.has, known.forms_of(key)))
    return (known.areas_of(key) or frozenset()).union([COMPOSITION] * is_composition)


def held_candidates(program: Program, credits: Iterable[Credit], known: Known) -> list[Candidate]:
    """Exam credit counts for nothing here."""
    courses = ((each.attempt.course, each) for each in credits if each.attempt.is_course)
    return [
        Candidate(key, each.units, marks_of(key, known), program.one, each.is_in_progress)
        for key, each in courses
    ]


class Placing:
    """Writes general education into an integer program. A rough one may split a course."""

    def __init__(
        self, program: Program, candidates: Iterable[Candidate], *, is_rough: bool = False
    ) -> None:
        self._program, self.parts = program, parts()
        self.serves: dict[Part, list[tuple[Candidate, Sum]]] = {part: [] for part in self.parts}
        for course in candidates:
            fitting = (part for part in self.parts if part.areas & course.marks)
            own = {part: program.variable(whole=not is_rough) for part in fitting}
            for part, serves in own.items():
                self.serves[part].append((course, serves))
            for is_breadth in (True, False):
                rivals = (p for p in own if p.is_breadth == is_breadth or p.name == COMPOSITION)
                program.at_most(summed(own[part] for part in rivals), course.is_had)

    def shortfalls(self, counts: Callable[[Candidate], bool] = lambda _: True) -> dict[str, Sum]:
        """At least the units that each part lacks, and that breadth as a whole does."""
        program, breadth = self._program, campus_rules().general_education.breadth
        short, counted = {BREADTH: program.amount(breadth.units)}, []
        for part in self.parts:
            held = weighted(*((c.units, serves) for c, serves in self.serves[part] if counts(c)))
            short[part.name] = program.amount(part.units)
            program.limit(weighted((-1, held), (-1, short[part.name])), -part.units)
            if part.is_breadth:
                counted.append(program.amount(breadth.most))
                program.at_most(counted[-1], held)
        program.limit(weighted(*((-1, e) for e in [*counted, short[BREADTH]])), -breadth.units)
        program.at_most(summed(short[code] for code in breadth.areas), short[BREADTH])
        return short


def judge_general_education(credits: Sequence[Credit], known: Known) -> list[Judged]:
    program, courses = Program(), [each for each in credits if each.attempt.is_course]
    placing = Placing(program, held_candidates(program, credits, known))
    values = program.cheapest(_cost(program, placing), within=_COST_OF_USE / 2)
    applied = {
        part: [course for course, serves in each if value_of(serves, values)]
        for part, each in placing.serves.items()
    }
    unlisted = [each for each in courses if known.areas_of(each.attempt.course) is None]
    is_transfer = any(each.attempt.credit == "transfer" for each in courses)
    return [
        _breadth(applied, unlisted, is_transfer=is_transfer),
        *(_row(part, applied[part], unlisted) for part in placing.parts),
    ]


def _cost(program: Program, placing: Placing) -> Sum:
    most = campus_rules().general_education.breadth.units
    with_all = placing.shortfalls()
    with_done = placing.shortfalls(lambda course: not course.is_in_progress)
    costs = [(1.0, each) for each in with_all.values()]
    costs.append((_COST_OF_A_UNIT_OF_COMPOSITION, with_all[COMPOSITION]))
    asked = {BREADTH: most} | {part.name: part.units for part in placing.parts}
    sizes = {name: units + place / len(asked) for place, (name, units) in enumerate(asked.items())}
    by_status: dict[Status, dict[str, Sum]] = {"met": with_done, "conditional": with_all}
    for status, short in by_status.items():
        for name, units in short.items():
            is_open = program.variable()
            program.at_most(units, weighted((asked[name], is_open)))
            costs.append((worth_of(status, sizes[name], [*sizes.values()]), is_open))
    for place, uses in enumerate(placing.serves.values()):
        costs += [(_COST_OF_USE * (1 + place / len(placing.parts)), each) for _, each in uses]
    return weighted(*costs)


def _units(courses: Iterable[Candidate], *, only_done: bool = False) -> float:
    return sum(each.units for each in courses if not (only_done and each.is_in_progress))


def _in_doubt(unlisted: Sequence[Credit]) -> float:
    return sum(each.most for each in unlisted)


def _doubts(status: Status, unlisted: Sequence[Credit]) -> Iterator[str]:
    if status == "unknown":
        yield _NOT_LISTED.say(courses=listing(dict.fromkeys(e.attempt.course for e in unlisted)))


def _row(part: Part, applied: Sequence[Candidate], unlisted: Sequence[Credit]) -> Judged:
    done, held = _units(applied, only_done=True), _units(applied)
    left = max(0, part.units - held)
    status = status_by_units(done, held - done, _in_doubt(unlisted), part.units)
    least = say("at least ", "至少 ") if part.is_breadth else ""
    keys = tuple(dict.fromkeys(each.key for each in applied))
    counted = [say(f"Counted: {listing(keys)}.", f"已计入：{listing(keys)}。")] if keys else []
    return Judged(
        (BREADTH_SECTION if part.is_breadth else LITERACY_SECTION).say(),
        say(
            f"{part.title}: {least}{part.units:g} units",
            f"{part.title}：{least}{part.units:g} 学分",
        ),
        status,
        (how_far(done, held - done, part.units), *counted, *_doubts(status, unlisted)),
        part.name,
        applied=keys,
        done=min(done, part.units),
        in_progress=min(held, part.units) - min(done, part.units),
        left=left,
        overlaps=part.is_breadth,
        is_confirmed=part.is_confirmed,
    )


def _breadth(
    applied: dict[Part, list[Candidate]], unlisted: Sequence[Credit], *, is_transfer: bool
) -> Judged:
    rules = campus_rules().general_education.breadth
    areas = [each for part, each in applied.items() if part.is_breadth]

    def lacking(*, only_done: bool) -> float:
        units = [min(_units(each, only_done=only_done), rules.most) for each in areas]
        return max(rules.units - sum(units), sum(max(0, rules.least - each) for each in units))

    left_now, left = lacking(only_done=True), lacking(only_done=False)
    done, current, codes = rules.units - left_now, left_now - left, listing(rules.areas)
    status = status_by_units(done, current, _in_doubt(unlisted), rules.units)
    reasons = [how_far(done, current, rules.units)]
    reasons += [*_doubts(status, unlisted), *[_IGETC.say()] * bool(is_transfer and left)]
    return Judged(
        BREADTH_SECTION.say(),
        _BREADTH.say(units=rules.units, least=rules.least, most=rules.most, codes=codes),
        status,
        tuple(reasons),
        BREADTH,
        applied=tuple(dict.fromkeys(course.key for each in areas for course in each)),
        done=done,
        in_progress=current,
        left=left,
    )
