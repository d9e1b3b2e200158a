"""A plan in words: why each course is there, what it assumes, what changed and what to mind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..core.grades import LETTERS
from ..core.language import Phrase, say
from ..core.privacy import caveat
from ..core.terms import SEASONS
from ..requirements.checklists import NO_VERDICT, row_of
from ..requirements.tree import Assumption, Clause, Course, courses_in
from ..student.attempts import IN_PROGRESS, USUAL_UNITS, grade_in_words, may_be_repeated
from .drafting import Draft, Setting, Step
from .request import joined, seasons_in_words, sentences, terms_in_words, units_in_words
from .solver import TIME_LIMIT_SECONDS

# Each course of a plan, with why it is there and what it assumes.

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


def assumption(given: Assumption) -> str | None:
    course = given.course
    if given.kind == "condition":
        return _CONDITION.say(words=given.words)
    if given.kind == "reading":
        return _READING.say()
    if course is None or given.kind == "planned":
        return None
    if given.kind == "may count":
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
    goal = [*draft.goal.courses, *(each.course for each in draft.goal.assumptions if each.course)]
    wanted = [course for course in goal if course.key == key]
    clause = _clause_asking_for(wanted[0], setting) if wanted else None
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


def _clause_asking_for(course: Course, setting: Setting) -> str | None:
    """Of those that leave it to take, the one that it is in the plan for, or else the first."""
    asking = {
        clause.node.words: courses_in(clause.remaining)
        for clause in setting.clauses.parts
        if isinstance(clause.node, Clause)
    }
    exactly = (words for words, left in asking.items() if course in left)
    by_key = (words for words, left in asking.items() if any(c.key == course.key for c in left))
    return next(exactly, None) or next(by_key, None)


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
    yield from filter(None, map(assumption, step.way.assumptions))
    standing = setting.student.completed.get(key)
    is_passed = standing not in (None, IN_PROGRESS) and setting.student.has_passed(key)
    if is_passed and not may_be_repeated(standing or ""):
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


# A plan as a whole, in sentences: its length, what sets it, what changed, and what to mind.

_NOTHING_LEFT = Phrase("No course is left to plan.", "没有需要再安排的课程。")
_LENGTH = Phrase("{terms} and {units}, until {last}.", "共 {terms}、{units}，{last}完成。")
_CHAIN_SETS = Phrase("This chain sets the length: {chain}.", "决定时长的先修链：{chain}。")
_CAP_SETS = Phrase(
    "The cap of {cap} a term sets the length. The longest chain, {chain}, could end in {last}.",
    "每学期 {cap}的上限决定了时长。最长的先修链 {chain} 本可在{last}完成。",
)
_WAITS = Phrase(
    "{course} waits for {term}, since it has run only in {seasons}.",
    "{course} 要等到{term}，因为它只在{seasons}开过课。",
)
_PLACED = Phrase("You placed {course} in {term}.", "你把 {course} 排在了{term}。")
_ON_RECORD = Phrase("Already on your record: {courses}.", "已在你的记录中：{courses}。")
_IF_PASSED = Phrase(
    "In progress, and taken as passed: {courses}.", "正在修读，按能通过计算：{courses}。"
)

_SAME_END = Phrase("It still ends in {last}.", "仍在{last}完成。")
_LATER = Phrase("It now ends later: in {last}, not {was}.", "完成时间从{was}推迟到{last}。")
_SOONER = Phrase("It now ends sooner: in {last}, not {was}.", "完成时间从{was}提前到{last}。")
_UNITS_CHANGED = Phrase("It has {units}, not {was:g}.", "总学分从 {was:g} 变为 {units}。")
_MOVES = Phrase("{course} moves from {was} to {term}.", "{course} 从{was}移到{term}。")
_REPEATS = Phrase("{course} is taken again in {term}.", "{course} 在{term}重修。")
_ADDED = Phrase("Added: {courses}.", "新增：{courses}。")
_DROPPED = Phrase("No longer needed: {courses}.", "不再需要：{courses}。")
_NO_CHANGE = Phrase("Nothing changes.", "计划没有变化。")

_MAY_BE_LONGER = Phrase(
    "The search stopped at its limit of {seconds:g} seconds. This is the best plan that it found, "
    "and it may not be the shortest.",
    "搜索已达到 {seconds:g} 秒的时限。这是目前找到的最好计划，但未必是最短的。",
)
_MAY_BE_HEAVIER = Phrase(
    "The search stopped at its limit of {seconds:g} seconds. No plan has fewer terms, but this "
    "one may not be the shortest in units.",
    "搜索已达到 {seconds:g} 秒的时限。学期数已是最少，但学分未必最少。",
)
_GUESSES = Phrase(
    "This plan counts on something that we cannot judge in place of {courses}. The cautious plan "
    "does not, and takes {terms} and {units}.",
    "本计划依赖我们无法判断的条件，从而省去了 {courses}。"
    "稳妥方案不依赖这些条件，需要 {terms}、{units}。",
)
_UNREAD = Phrase(
    "Some lines of the record were not understood, and count for nothing.",
    "成绩记录中有些行未能识别，没有计入。",
)
_OPEN_CLAUSE = Phrase(
    "Beyond taking courses, the rule says: “{clause}” {reason}",
    "除修课外，规定还要求：“{clause}”{reason}",
)
NO_SEASONS = caveat(
    "This plan knows no seasons: it takes every course to run in every term. The registrar's "
    "grade files would show when each has run.",
    "本计划不知道各门课的开课季节，假定每学期都开课。教务处的成绩文件可以显示各门课在哪些季节开过。",
)
_PAST_SEASONS = caveat(
    "Each course is in a season in which it has run, unless it says otherwise. That is no promise "
    "that it will run again.",
    "除非另有说明，每门课都排在它曾经开过课的季节；这并不保证今后还会开课。",
)
_A_DRAFT = caveat(
    "This is a draft for an advisor to read. It cannot see timetables, seats, limits on credit, or "
    "a department's own rules, such as a series that is closed to other majors.",
    "这只是供学业顾问参考的草案。它看不到课表、名额、学分限制和院系自己的规定"
    "（例如某些系列课不对其他专业开放）。",
)


def summary_of(draft: Draft, setting: Setting) -> Iterator[str]:
    if draft.steps:
        terms, units = terms_in_words(draft.length), units_in_words(draft.units)
        yield _LENGTH.say(terms=terms, units=units, last=draft.calendar[-1].say())
        yield from _what_sets_the_length(draft, setting)
    else:
        yield _NOTHING_LEFT.say()
    student = setting.student
    done = [key for key in setting.request.targets if student.has_passed(key)]
    current = [key for key in done if student.completed[key] == IN_PROGRESS]
    if passed := [key for key in done if key not in current]:
        yield _ON_RECORD.say(courses=joined(passed))
    if current:
        yield _IF_PASSED.say(courses=joined(current))


def _what_sets_the_length(draft: Draft, setting: Setting) -> Iterator[str]:
    chain = draft.chain()
    named, soonest = " → ".join(step.course for step in chain), chain[-1].soonest
    if soonest < draft.calendar[-1]:
        cap = units_in_words(setting.request.max_units)
        yield _CAP_SETS.say(cap=cap, chain=named, last=soonest.say())
        return
    if len(draft.calendar) > 1:
        yield _CHAIN_SETS.say(chain=named)
    for step in chain:
        if step.waits_for == "season":
            seasons = seasons_in_words(setting.seasons.ran_in[step.course])
            yield _WAITS.say(course=step.course, term=step.term.say(), seasons=seasons)
        elif step.waits_for == "pin":
            yield _PLACED.say(course=step.course, term=step.term.say())


def change_of(step: Step, before: Draft, setting: Setting) -> dict[str, Any]:
    """The `change` and `was` of its row."""
    was = before.terms.get(step.course)
    if step.is_failed:
        return {"change": "failed"}
    if step.course in setting.request.what_if.fails:
        return {"change": "repeated"}
    if was is None:
        return {"change": "added"}
    return {"change": "moved", "was": str(was)} if was != step.term else {}


def changes_from(before: Draft, draft: Draft, setting: Setting) -> list[str]:
    changes, added = [], []
    for step in draft.steps:
        change, term = change_of(step, before, setting).get("change"), step.term.say()
        if change == "moved":
            was = before.terms[step.course].say()
            changes.append(_MOVES.say(course=step.course, was=was, term=term))
        elif change == "repeated":
            changes.append(_REPEATS.say(course=step.course, term=term))
        elif change == "added":
            added.append(step.course)
    if added:
        changes.append(_ADDED.say(courses=joined(added)))
    if dropped := [key for key in before.terms if key not in draft.terms]:
        changes.append(_DROPPED.say(courses=joined(dropped)))
    if not changes:
        return [_NO_CHANGE.say()]
    if draft.units != before.units:
        changes.append(_UNITS_CHANGED.say(units=units_in_words(draft.units), was=before.units))
    if not (draft.steps and before.steps):
        return changes
    last, was_last = draft.calendar[-1], before.calendar[-1]
    if last == was_last:
        return [_SAME_END.say(last=last.say()), *changes]
    end = _LATER if last > was_last else _SOONER
    return [end.say(last=last.say(), was=was_last.say()), *changes]


def stop_reason(draft: Draft) -> str | None:
    if not draft.has_fewest_terms:
        return _MAY_BE_LONGER.say(seconds=TIME_LIMIT_SECONDS)
    return None if draft.has_fewest_units else _MAY_BE_HEAVIER.say(seconds=TIME_LIMIT_SECONDS)


def guess_note(draft: Draft) -> str | None:
    cautious = draft.cautious
    if cautious is None:
        return None
    skipped = [key for key in cautious.terms if key not in draft.terms]
    return _GUESSES.say(
        courses=joined(skipped) or say("a stricter order", "更严格的先后顺序"),
        terms=terms_in_words(cautious.length),
        units=units_in_words(cautious.units),
    )


def notes_on(setting: Setting) -> Iterator[str]:
    if not setting.student.record.complete:
        yield _UNREAD.say()
    for row in (row_of(clause, setting.student) for clause in setting.clauses.parts):
        is_stuck = row["status"] == "unmet" and not row["still_to_take"]
        if is_stuck or row["status"] == "unknown" or row["grade_needed"]:
            yield _OPEN_CLAUSE.say(clause=" ".join(row["clause"].split()), reason=row["reason"])
    if setting.request.checklist:
        yield NO_VERDICT.say()
    yield (_PAST_SEASONS if setting.seasons.covered else NO_SEASONS).say()
    yield _A_DRAFT.say()
