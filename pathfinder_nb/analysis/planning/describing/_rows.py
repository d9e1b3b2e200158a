"""Each course of a plan, with why it is there and what it assumes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ....core.text._language import Phrase
from ....core.text._terms import SEASONS
from ...prerequisites._requirements import Course
from ...transcripts._grades import IN_PROGRESS, LETTERS, grade_in_words
from .._drafting import Draft, Step
from .._setting import USUAL_UNITS, Setting
from .._words import joined, seasons_in_words, sentences
from ..solving._needs import Given

_TARGET = Phrase("You asked for it.", "这是你的目标课程。")
_FOR_THE_MAJOR = Phrase("The major's rule asks for it.", "转专业规定要求修这门课。")
_PINNED = Phrase("You pinned it.", "你固定了这门课。")
_MOVED = Phrase("You moved it here.", "你把它移到了这里。")
_NEEDED = Phrase("Needed for {courses}.", "是 {courses} 的先修课。")
_NEEDED_WITH = Phrase("Needed before or with {courses}.", "须在 {courses} 之前或同时修读。")
_FAILED = Phrase("Suppose that you fail it here.", "假设你在这个学期不及格。")
_KEPT = Phrase("It was planned before the failed course.", "这门课在不及格之前已经排定。")
_AGAIN = Phrase("You take it again; your record shows {grade}.", "需要重修：你的记录是“{grade}”。")

_CONDITION = Phrase(
    "You meet this, which we cannot judge: “{words}”.", "你满足这个我们无法判断的条件：“{words}”。"
)
_READING = Phrase(
    "Its prerequisites can be read in several ways, and the easier reading holds.",
    "其先修要求有多种读法，这里按较宽松的读法。",
)
_PASSES = Phrase("You pass {course}, now in progress.", "你能通过正在修读的 {course}。")
_EARNS = Phrase(
    "You get {grade} or better in {course}, now in progress.",
    "你正在修读的 {course} 能拿到 {grade} 或以上。",
)
_COUNTS = Phrase("{course} counts: {why}.", "{course} 可以算数：{why}。")
_MAY_REPEAT = Phrase(
    "You may repeat it, though a grade above D+ usually cannot be repeated for credit.",
    "你获准重修；高于 D+ 的成绩通常不能重修计学分。",
)
_NO_UNITS = Phrase(
    "It has {units:g} units; the catalog gives none.", "按 {units:g} 学分计算；课程目录未给出学分。"
)
_FEWEST_UNITS = Phrase(
    "You take it for the fewest of its {least:g} to {most:g} units.",
    "按最少的学分修读（可选 {least:g} 至 {most:g} 学分）。",
)
_NEVER_SEEN = Phrase(
    "It runs in {season}; the grade files never show it.",
    "它在{season}开课；成绩文件中没有这门课。",
)
_OUT_OF_SEASON = Phrase(
    "It runs in {season}; the grade files show it only in {seasons}.",
    "它在{season}开课；成绩文件显示它只在{seasons}开过。",
)
_NOT_LISTED = Phrase(
    "It runs in {season}; the catalog lists only {seasons}.",
    "它在{season}开课；课程目录只列出{seasons}。",
)


def rows_of(draft: Draft, setting: Setting) -> list[dict[str, Any]]:
    chain = draft.chain()
    return [_row(step, draft, setting) | {"on_chain": step in chain} for step in draft.steps]


def assumption(given: Given) -> str | None:
    course = given.course
    if given.kind == "condition":
        return _CONDITION.say(words=given.words)
    if given.kind == "reading":
        return _READING.say()
    if course is None or given.kind == "planned":
        return None
    if given.kind == "standing":
        return _COUNTS.say(course=course.key, why=given.words)
    return (_EARNS if course.minimum else _PASSES).say(course=course.key, grade=course.minimum)


def _row(step: Step, draft: Draft, setting: Setting) -> dict[str, Any]:
    key, entry = step.course, setting.entries[step.course]
    needed_by = {
        later.course: link
        for later in draft.steps
        for link in later.links
        if link.key == key and later.term >= step.term
    }
    checklist = setting.request.checklist
    goal = [*draft.goal.courses, *(each.course for each in draft.goal.given if each.course)]
    wanted = [course for course in goal if course.key == key]
    clause = checklist.clauses.get(key) if checklist and wanted else None
    rules = [f"{later}: {setting.entries[later].prerequisites}" for later in needed_by]
    minimums = [course.minimum for course in [*needed_by.values(), *wanted] if course.minimum]
    why = sentences(_reasons(step, setting, needed_by, for_major=clause is not None))
    return {
        "term": str(step.term),
        "course": key,
        "units": step.units,
        "why": why or _KEPT.say(),
        "title": entry.title,
        "assumes": "\n".join(dict.fromkeys(_assumptions(step, setting))) or None,
        "rule": "\n".join([clause, *rules] if clause else rules) or None,
        "prerequisites": entry.prerequisites,
        "needs": ", ".join(dict.fromkeys(link.key for link in step.links)) or None,
        "minimum_grade": min(minimums, key=LETTERS.index, default=None),
    }


def _reasons(
    step: Step, setting: Setting, needed_by: dict[str, Course], *, for_major: bool
) -> Iterator[str]:
    key, request = step.course, setting.request
    if step.is_failed:
        yield _FAILED.say()
    if key in request.targets:
        yield _TARGET.say()
    if for_major:
        yield _FOR_THE_MAJOR.say()
    if before := [later for later, link in needed_by.items() if not link.concurrent]:
        yield _NEEDED.say(courses=joined(before))
    if alongside := [later for later, link in needed_by.items() if link.concurrent]:
        yield _NEEDED_WITH.say(courses=joined(alongside))
    if key in request.what_if.pins:
        yield _PINNED.say()
    if request.what_if.moves.get(key) == step.term:
        yield _MOVED.say()
    if standing := setting.student.completed.get(key):
        yield _AGAIN.say(grade=grade_in_words(standing))


def _assumptions(step: Step, setting: Setting) -> Iterator[str]:
    key, entry, seasons = step.course, setting.entries[step.course], setting.seasons
    yield from filter(None, map(assumption, step.way.given))
    standing = setting.student.completed.get(key)
    is_low = standing in LETTERS and LETTERS.index(standing) >= LETTERS.index("D+")
    if setting.student.has_passed(key) and not is_low and standing != IN_PROGRESS:
        yield _MAY_REPEAT.say()
    if entry.units_min is None:
        yield _NO_UNITS.say(units=USUAL_UNITS)
    elif entry.units_max != entry.units_min:
        yield _FEWEST_UNITS.say(least=entry.units_min, most=entry.units_max)
    season = step.term.season
    named = SEASONS[season].say()
    if seasons.never_saw(key):
        yield _NEVER_SEEN.say(season=named)
    elif season not in seasons.ran_in.get(key, [season]):
        yield _OUT_OF_SEASON.say(season=named, seasons=seasons_in_words(seasons.ran_in[key]))
    elif entry.offered and season not in entry.offered:
        yield _NOT_LISTED.say(season=named, seasons=seasons_in_words(entry.offered))
