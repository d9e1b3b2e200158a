"""Judges of a plan that share no code with the planner: a check, a greedy plan and a full search.

A catalog here is `{course: (units, prerequisite text)}`, and `seasons` is `{course: {season}}`.
"""

import csv
import functools
import itertools

import pathfinder_nb as pf
from pathfinder_nb.requirements.tree import AtLeast, Course, Unclear, leaves

START = "Fall 2026"
SEASONS = ("fall", "winter", "spring")
parse = functools.cache(pf.prerequisites.parse)


def catalog_of(courses, folder):
    with (path := folder / "catalog.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([key, f"Title of {key}", "", *entry] for key, entry in courses.items())
        headings = ["course", "title", "description", "units", "prerequisites"]
        csv.writer(file).writerows([headings, *rows])
    return pf.Catalog.load(path)


def grades_of(seasons, folder):
    """A section of each course in each of its seasons."""
    codes = {"fall": 202410, "winter": 202501, "spring": 202503, "summer": 202505}
    rows = [["CRN", "TERM", "SUBJ", "CRSE", "ILNAME", "IFNAME", "GRADE", "CNTOFGRADE", "ENROLLED"]]
    for number, (key, ran_in) in enumerate({**seasons, "ZZZ1": SEASONS}.items()):
        rows += [[number, codes[s], key[:3], key[3:], "Lee", "Al", "B", 20, 20] for s in ran_in]
    with (path := folder / "grades.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return pf.Grades.load(path)


def length_of(plan):
    """In terms from `START`, with no summers."""
    if plan.empty:
        return 0
    season, year = plan["term"].iloc[-1].lower().split()
    return 3 * (int(year) - 2026) + {"fall": 1, "winter": -1, "spring": 0}[season]


def faults_of(plan, targets, courses, record, cap, seasons=None):
    """What `pf.prerequisites.check`, applied term by term, finds wrong."""
    faults, record = [], _in_every_form(record)
    done = dict(record)
    for term, rows in plan.groupby("term", sort=False):
        keys, season = list(rows["course"]), term.split()[0].lower()
        if sum(courses[key][0] for key in keys) > cap:
            faults.append(f"{term} is over the cap")
        now = _in_every_form(dict.fromkeys(keys, "in progress"))
        for key in keys:
            verdict = pf.prerequisites.check(courses[key][1], done | now)
            if verdict.status == "unmet" or not _is_open(courses[key][1], record, done, now):
                faults.append(f"{key} lacks a prerequisite in {term}")
            if season not in (seasons or {}).get(key, [season]):
                faults.append(f"{key} has never run in {season}")
        done |= dict.fromkeys(now, "A")
    return faults + [f"{key} is missing" for key in targets if not _passes(Course(key), done)]


def _in_every_form(grades):
    """ABC1V and ABC1Y are ABC1 online. Of several grades for one course, the best stands."""
    forms = {}
    for key, grade in sorted(grades.items(), key=lambda pair: _grade_passes("C-", pair[1])):
        forms |= {key.rstrip("VY") + ending: grade for ending in ("", "V", "Y")}
    return forms


@functools.cache
def _grade_passes(minimum, grade):
    text = f"XYZ 001 {minimum} or better" if minimum else "XYZ 001"
    return pf.prerequisites.check(text, {"XYZ1": grade}).status != "unmet"


def _passes(course, done):
    return course.key in done and _grade_passes(course.minimum, done[course.key])


def _is_open(text, record, done, now):
    """Stricter than `check`: a course in the same term counts only if it may be concurrent."""

    def holds(node):
        match node:
            case Course(concurrent="required"):
                return node.key in now or _passes(node, record)
            case Course():
                return _passes(node, done) or (bool(node.concurrent) and node.key in now)
            case AtLeast():
                return sum(map(holds, node.parts)) >= node.count
            case Unclear():
                return any(map(holds, node.readings))
        return True

    return holds(parse(text).tree)


def relevant(targets, courses, record):
    """Every course that could help, however far back."""
    found = [key for key in targets if key in courses and not _passes(Course(key), record)]
    for key in found:
        for leaf, role in leaves(parse(courses[key][1]).tree):
            is_wanted = isinstance(leaf, Course) and role != "recommended" and leaf.key in courses
            may_be_taken = is_wanted and record.get(leaf.key) in (None, "D", "F")
            if may_be_taken and leaf.key not in found and not _passes(leaf, record):
                found.append(leaf.key)
    return found


def exhaustive(targets, courses, record, cap, seasons=None):
    """The fewest terms and then units, by trying every set of courses in every term."""
    keys, states, seen = relevant(targets, courses, record), {frozenset()}, set()
    length = 0
    while states:
        finished = [
            sum(courses[key][0] for key in state)
            for state in states
            if all(_passes(Course(key), record | dict.fromkeys(state, "A")) for key in targets)
        ]
        if finished:
            return length, min(finished)
        season, following = SEASONS[length % 3], set()
        for state in states:
            done = record | dict.fromkeys(state, "A")
            left = [k for k in keys if k not in state and season in (seasons or {}).get(k, SEASONS)]
            left = [key for key in left if _is_open(courses[key][1], record, done, left)]
            for size in range(len(left) + 1):
                following |= {
                    state.union(now)
                    for now in itertools.combinations(left, size)
                    if sum(courses[key][0] for key in now) <= cap
                    and all(_is_open(courses[key][1], record, done, now) for key in now)
                }
        seen |= {(state, length % 3) for state in states}
        length += 1
        states = {state for state in following if (state, length % 3) not in seen}
    return None


def greedy(targets, courses, record, cap, seasons=None):
    """Earliest first: the terms that it takes, or None if it finds no plan.

    With no cap it takes everything as soon as it can. It then drops each course that the targets
    can do without in that time, latest first, and fills the terms with the rest in that order.
    """

    def fill(keys, room):
        done, placed = dict(record), {}
        for term in range(60):
            if all(_passes(Course(key), done) for key in targets):
                return term, placed
            season, now = SEASONS[term % 3], []
            left = [
                k for k in keys if k not in placed and season in (seasons or {}).get(k, SEASONS)
            ]
            for key in left + left:  # twice, for those whose concurrent course comes later
                fits = sum(courses[each][0] for each in [*now, key]) <= room
                if key not in now and fits and _is_open(courses[key][1], record, done, now):
                    now.append(key)
            if not now and term > max(placed.values(), default=0) + 3:
                break
            placed |= dict.fromkeys(now, term)
            done |= dict.fromkeys(now, "A")
        return None, placed

    fewest, placed = fill(
        [k for k in relevant(targets, courses, record) if courses[k][0] <= cap], 1e6
    )
    if fewest is None:
        return None
    chosen = list(placed)
    for key in reversed(list(placed)):
        without = [each for each in chosen if each != key]
        if fill(without, 1e6)[0] == fewest:
            chosen = without
    return fill(chosen, cap)[0]
