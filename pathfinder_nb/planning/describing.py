"""A plan in words: why each course is there, what it assumes, what changed and what to mind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..core.grades import LETTERS
from ..core.language import Phrase, say
from ..core.privacy import caveat
from ..core.terms import SEASONS
from ..requirements.checklists import NO_VERDICT, row_of
from ..requirements.degree.judged import units_in_words
from ..requirements.tree import Clause, Course, courses_in
from ..student.attempts import IN_PROGRESS, USUAL_UNITS, Attempt, grade_in_words, may_be_repeated
from . import degree_words
from .blockers import with_its_rule
from .drafting import Draft, Step
from .enrolment import rule_of_needs, rules_of
from .findings import HELD_FOR_MAJORS, Finding
from .request import joined, seasons_in_words, sentences, terms_in_words
from .reviewing import assumption, links_of
from .series import series_of
from .setting import Setting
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
_UNFINISHED = Phrase(
    "Your record shows an Incomplete: finish that with the instructor, and do not enrol again.",
    "你的记录是“未完成”：请联系授课教师补完，不要重新选课。",
)

_MEETS = Phrase("You said that you meet this: “{words}”.", "你已表示满足这个条件：“{words}”。")
_STANDING = Phrase(
    "You have {limit:g} units by then. Your record shows {units:g}, so that supposes full-time "
    "terms, with other courses besides these.",
    "届时你已修满 {limit:g} 学分。你的记录中有 {units:g} 学分，"
    "所以这里假设你每学期都是全日制，还会修这些课以外的课。",
)
_NO_UNITS = Phrase(
    "It has {units:g} units; the catalog gives none.", "按 {units:g} 学分计算；课程目录未给出学分。"
)
_FEWEST_UNITS = Phrase(
    "You take it for the fewest of its {least:g} to {most:g} units.",
    "按最少的学分修读（可选 {least:g} 至 {most:g} 学分）。",
)
_CHOSEN_UNITS = Phrase(
    "You take it for {units:g} of its {least:g} to {most:g} units.",
    "按 {units:g} 学分修读（可选 {least:g} 至 {most:g} 学分）。",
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
    chain = [] if degree_words.units_that_set_the_length(draft, setting) else draft.chain()
    return [_row(step, draft, setting) | {"on_chain": step in chain} for step in draft.steps]


def _row(step: Step, draft: Draft, setting: Setting) -> dict[str, Any]:
    key, entry = step.course, setting.entries[step.course].in_force(step.term)
    needed_by = {
        later.course: link
        for later in draft.steps
        for link in later.links
        if link.key == key and later.term >= step.term
    }
    goal = [*draft.goal.courses, *(each.course for each in draft.goal.assumptions if each.course)]
    wanted = [course for course in goal if course.key == key]
    clause = _clause_asking_for(wanted[0], setting) if wanted else None
    askers = (setting.entries[later].in_force(draft.terms[later]) for later in needed_by)
    rules = [f"{each.course}: {rule_of_needs(each)}" for each in askers]
    reasons = list(_reasons(step, setting, needed_by, for_major=clause is not None))
    choices = None
    if draft.after:
        first = 1 if step.is_failed else 0  # that it is failed is said before all else
        for_the_degree = degree_words.reasons_for(key, draft.after, setting)
        reasons = [*reasons[:first], *for_the_degree, *reasons[first:]]
        rules = degree_words.rules_for(key, draft.after) + rules
        choices = degree_words.choices_for(key, draft.after, setting)
    return {
        "term": str(step.term),
        "course": key,
        "units": step.units,
        "why": sentences(reasons) or _KEPT.say(),
        "title": entry.title,
        "assumes": "\n".join(dict.fromkeys(_assumptions(step, setting))) or None,
        "rule": "\n".join([clause, *rules] if clause else rules) or None,
        "prerequisites": entry.prerequisites,
        **cells_of_links(step.links),
        # Its assumptions already tell of the others.
        **cells_of_findings(
            f for f in step.findings if f.fault.kind not in ("prerequisite", "season")
        ),
        "way_round": step.way_round,
        "choices": choices,
        "minimum_grade": _minimum_in(key, draft),
    }


def cells_of_links(links: Sequence[Course]) -> dict[str, Any]:
    def keys(of: Iterable[Course]) -> str | None:
        return ", ".join(dict.fromkeys(link.key for link in of)) or None

    return {"needs": keys(links), "needs_with": keys(link for link in links if link.concurrent)}


def most_pressing(findings: list[Finding]) -> list[Finding]:
    """Of one course. What there is to check can wait until nothing blocks it."""
    return [each for each in findings if each.fault.blocks] or findings


def cells_of_findings(findings: Iterable[Finding]) -> dict[str, Any]:
    found = most_pressing(list(findings))
    lines = (sentences([with_its_rule(each), each.fix]) for each in found)
    return {"findings": "\n".join(lines) or None, "blocked": any(f.fault.blocks for f in found)}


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
    if standing := setting.student.grade_in(Course(key)):
        yield (_UNFINISHED if standing == "I" else _AGAIN).say(grade=grade_in_words(standing))


def _assumptions(step: Step, setting: Setting) -> Iterator[str]:
    key, entry = step.course, setting.entries[step.course].in_force(step.term)
    seasons, rules, units = setting.seasons, rules_of(entry), setting.enrolment.units
    yield from filter(None, map(assumption, step.way.assumptions))
    if key in setting.request.what_if.meets:
        yield from (_MEETS.say(words=each.text) for each in rules.ways_round)
    by_then = setting.units_by[setting.calendar.index(step.term)]
    supposed = [each.units for each in rules.standings if units < each.units <= by_then]
    if supposed and not setting.span:  # a whole degree's plan shows all its units
        yield _STANDING.say(limit=max(supposed), units=units)
    if entry.units_min is None:
        yield _NO_UNITS.say(units=USUAL_UNITS)
    elif step.units != entry.units_min:
        yield _CHOSEN_UNITS.say(units=step.units, least=entry.units_min, most=entry.units_max)
    elif entry.units_max != entry.units_min:
        yield _FEWEST_UNITS.say(least=entry.units_min, most=entry.units_max)
    season = step.term.season
    named = SEASONS[season].say()
    if entry.offered and season not in entry.offered:
        yield _NOT_LISTED.say(season=named, seasons=seasons_in_words(entry.offered))
    elif seasons.never_saw(entry):
        yield _NEVER_SEEN.say(season=named)
    elif not entry.offered and season not in seasons.ran_in.get(key, [season]):
        yield _OUT_OF_SEASON.say(season=named, seasons=seasons_in_words(seasons.ran_in[key]))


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
_WAITS_AS_LISTED = Phrase(
    "{course} waits for {term}, since the catalog lists it only in {seasons}.",
    "{course} 要等到{term}，因为课程目录显示它只在{seasons}开课。",
)
_WAITS_FOR_UNITS = Phrase(
    "{course} waits for {term}, since it needs {units:g} units first.",
    "{course} 要等到{term}，因为须先修满 {units:g} 学分。",
)
_TWO_SERIES = Phrase(
    "It draws on both the {one} and the {other} series, since one alone does not get you there.",
    "计划同时用到 {one} 和 {other} 两个系列，因为只靠其中一个无法达到目标。",
)
_LOW_PASS = Phrase(
    "You passed {course} with a {grade}, and nothing in this goal needs better. Later courses and "
    "majors often ask for more, and you may repeat it.",
    "你的 {course} 以 {grade} 通过，这个目标不要求更高的成绩。"
    "后续课程和专业往往要求更高，你可以重修。",
)
_TOO_LOW = Phrase(
    "You passed {course} with a {grade}, but this goal needs {minimum} or better.",
    "你的 {course} 以 {grade} 通过，但这个目标要求 {minimum} 或以上。",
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
_NEW_MAJOR = Phrase(
    "This plan supposes that you change major in time for {courses}, which registration holds for "
    "other majors.",
    "本计划假设你会在修读 {courses} 之前转专业：选课期间这些课不对你目前的专业开放。",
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
    "This is a draft for an advisor to read. It cannot see timetables, seats, or a rule that the "
    "catalog does not print.",
    "这只是供学业顾问参考的草案。它看不到课表、名额，以及课程目录中没有写明的规定。",
)
_ONLY_PREREQUISITES = caveat(
    "The entries that were read show no credit limitation or enrolment restriction. If they are "
    "from a file, check those in the public catalog.",
    "所读取的条目中没有学分限制和选课限制。如果它们来自文件，请在公开的课程目录中核对这些内容。",
)


def summary_of(draft: Draft, setting: Setting) -> Iterator[str]:
    if draft.calendar and draft.after and draft.after.is_whole:
        yield degree_words.finish_of(draft)
    elif draft.calendar:
        terms, units = terms_in_words(draft.length), units_in_words(draft.units)
        yield _LENGTH.say(terms=terms, units=units, last=draft.calendar[-1].say())
    else:
        yield _NOTHING_LEFT.say()
    yield from what_sets_the_length(draft, setting)
    yield from _two_series(draft, setting)
    student, planned = setting.student, draft.terms
    done = {
        key: student.counts_as[key] for key in setting.request.targets if student.has_passed(key)
    }
    current = [key for key, attempt in done.items() if attempt.grade == IN_PROGRESS]
    low = [key for key, attempt in done.items() if may_be_repeated(attempt.grade)]
    if passed := [
        _as_taken(key, done[key]) for key in done if key not in (*current, *low, *planned)
    ]:
        yield _ON_RECORD.say(courses=joined(passed))
    if current:
        yield _IF_PASSED.say(courses=joined(current))
    yield from (
        _LOW_PASS.say(course=key, grade=done[key].grade) for key in low if key not in planned
    )
    for key in filter(student.has_passed, planned):
        if minimum := _minimum_in(key, draft):
            yield _TOO_LOW.say(course=key, grade=student.counts_as[key].grade, minimum=minimum)


def _as_taken(key: str, attempt: Attempt) -> str:
    return (
        key
        if attempt.course == key
        else say(f"{key} (as {attempt.course})", f"{key}（{attempt.course}）")
    )


def _minimum_in(key: str, draft: Draft) -> str | None:
    """The highest grade that anything in the plan asks for in the course."""
    asked = [*links_of(draft.goal), *(link for step in draft.steps for link in step.links)]
    minimums = (each.minimum for each in asked if each.key == key and each.minimum)
    return min(minimums, key=LETTERS.index, default=None)


def _two_series(draft: Draft, setting: Setting) -> Iterator[str]:
    """Unless the student chose the second one, or had begun both."""
    request, used = setting.request, set(map(series_of, draft.terms))
    chosen = set(map(series_of, [*request.targets, *request.what_if.placed])) | setting.started
    for one, other in setting.rival_series(draft.terms):
        if {one, other} <= used | setting.started and not {one, other} <= chosen:
            yield _TWO_SERIES.say(one=one, other=other)


def what_sets_the_length(draft: Draft, setting: Setting) -> Iterator[str]:
    if by_units := degree_words.units_that_set_the_length(draft, setting):
        yield by_units
    if by_units or not (chain := draft.chain()):
        return
    named, soonest = " → ".join(step.course for step in chain), chain[-1].soonest
    if soonest < draft.calendar[-1]:
        cap = units_in_words(setting.request.max_units)
        yield _CAP_SETS.say(cap=cap, chain=named, last=soonest.say())
        return
    if len(draft.calendar) > 1:
        yield _CHAIN_SETS.say(chain=named)
    for step in chain:
        entry, about = (
            setting.entries[step.course],
            {"course": step.course, "term": step.term.say()},
        )
        if step.waits_for == "season":
            seasons = seasons_in_words(entry.offered or setting.seasons.ran_in[step.course])
            yield (_WAITS_AS_LISTED if entry.offered else _WAITS).say(seasons=seasons, **about)
        elif step.waits_for == "standing":
            units = min(each.units for each in rules_of(entry).standings)
            yield _WAITS_FOR_UNITS.say(units=units, **about)
        elif step.waits_for == "pin":
            yield _PLACED.say(**about)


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
    ends_as_before = draft.calendar[-1:] == before.calendar[-1:]
    if not changes and ends_as_before and draft.unchosen == before.unchosen:
        return [_NO_CHANGE.say()]
    if draft.units != before.units:
        changes.append(_UNITS_CHANGED.say(units=units_in_words(draft.units), was=before.units))
    if not (draft.calendar and before.calendar):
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


def major_note(draft: Draft) -> str | None:
    found = (each for step in draft.steps for each in step.findings)
    held = [f.course for f in found if f.course and f.fault.finding is HELD_FOR_MAJORS.finding]
    return _NEW_MAJOR.say(courses=joined(dict.fromkeys(held))) if held else None


def notes_on(setting: Setting) -> Iterator[str]:
    if degree := setting.request.degree:
        yield from degree.caveats()
    elif not setting.student.record.complete:
        yield _UNREAD.say()
    for row in (row_of(clause, setting.student) for clause in setting.clauses.parts):
        is_stuck = row["status"] == "unmet" and not row["still_to_take"]
        if is_stuck or row["status"] == "unknown" or row["grade_needed"]:
            yield _OPEN_CLAUSE.say(clause=" ".join(row["clause"].split()), reason=row["reason"])
    if setting.request.checklist:
        yield NO_VERDICT.say()
    if setting.seasons.covered:
        yield _PAST_SEASONS.say()
    elif not setting.entries.lists_seasons:
        yield NO_SEASONS.say()
    if not setting.entries.has_rules:
        yield _ONLY_PREREQUISITES.say()
    yield _A_DRAFT.say()
