"""Counts of courses and units, and the rule that a course is spent once."""

import itertools
import pickle

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.requirements.checks import WORST_FIRST
from tests.support import plans

check, checklist = pf.prerequisites.check, pf.planning.checklist
THREE = "CODE 10, CODE 15, CODE 20"
MANY = ", ".join(f"ABC {number}" for number in range(101, 125))


@pytest.mark.parametrize(
    "text",
    [
        f"Two of {THREE}",
        f"Any two of the following: {THREE}.",
        "At least two courses from CODE 010, CODE 015, or CODE 020.",
        "2 of CODE 10, 15, 20",
        "Two of CODE 10, CODE 15 and CODE 20; or consent of instructor.",
        "Two of the following courses: CODE 10; CODE 15; CODE 20.",
        f"Two of ({THREE})",
        f"Choose two from {THREE} or equivalent",
        f"Choose two: {THREE}",
        f"Two of the following courses with a C or better: {THREE}",
        f"8 units from {THREE}",
    ],
)
@pytest.mark.parametrize(
    ("record", "status"),
    [
        ("CODE 10 A 4 units, CODE 20 C 4 units", "met"),
        ("CODE 10 A 4 units, CODE 20 in progress 4 units", "conditional"),
        ("CODE 10 A 4 units, CODE 15 F 4 units", "unmet"),
    ],
)
def test_a_count_in_a_prerequisite(text, record, status):
    assert check(text, record).status == status


@pytest.mark.parametrize(
    "text",
    [
        "CODE 10 with a minimum grade of C",
        "CODE 010 with a grade of C or higher.",
        "CODE 10 (minimum grade of C)",
        "CODE 10 with at least a C",
        "A minimum grade of C in CODE 10",
        "A grade of C or better in CODE 10.",
        "CODE 10 with a C minimum",
        "CODE 10, minimum grade of C",
        "One of CODE 10, CODE 15 with a minimum grade of C",
    ],
)
def test_a_minimum_grade_in_any_usual_words(text):
    statuses = [check(text, {"CODE 10": grade}).status for grade in ("C", "C-", "P")]
    assert statuses == ["met", "unmet", "unknown"]
    assert checklist(text, {"CODE 10": "C-"}).status.item() == "unmet"


@pytest.mark.parametrize(
    ("text", "record", "status"),
    [
        (f"CODE 10 and two of {THREE}", "CODE 10 A, CODE 15 A", "unmet"),
        (f"CODE 10 and two of {THREE}", "CODE 10 A, CODE 15 A, CODE 20 A", "met"),
        ("Two of CODE 10, CODE 10, CODE 15", "CODE 10 A", "unmet"),
        ("Two of CODE 10 or CODE 11, CODE 15, CODE 20", "CODE 10 A, CODE 11 A", "unmet"),
        ("CODE 10 or CODE 15; CODE 10 or CODE 20", "CODE 10 A", "met"),
        (f"CODE 30 or two of {THREE}", "CODE 30 B", "met"),
        (f"Four of {THREE}", "CODE 10 A", "unknown"),
        (f"Not more than two of {THREE}", "CODE 10 A, CODE 15 A", "unknown"),
        (f"8 units from {THREE}", "CODE 10 A, CODE 15 A", "unknown"),
        (f"8 units from {THREE}", "CODE 10 A", "unmet"),
        ("Upper division standing", "ABC 1 A 30 units, ABC 2 A 30 units, ABC 3 A 30 units", "met"),
        ("Upper division standing", "ABC 1 A 30 units", "unknown"),
    ],
)
def test_what_counts_and_what_does_not(text, record, status):
    assert check(text, record).status == status


def test_five_of_twenty_four_is_judged_by_the_best_five():
    rule = f"Complete five of these 24 courses with a GPA of 3.0: {MANY}."
    taken = {f"ABC {number}": "B" for number in range(110, 114)} | {"ABC 101": "D"}
    assert checklist(rule, taken).status.item() == "unmet"
    assert checklist(rule, taken | {"ABC 124": "A"}).status.item() == "met"
    row = checklist(f"Complete five of the following: {MANY}.", "ABC 110 A, ABC 111 B").iloc[0]
    assert row.remaining == ["ABC101", "ABC102", "ABC103"] and "2 of 5" in row.reason


@pytest.mark.parametrize(
    ("rule", "record", "statuses", "left"),
    [
        (
            "Complete one of ABC 1, ABC 2. Complete one of ABC 1, ABC 3.",
            "ABC 1 A",
            "met unmet",
            "ABC3",
        ),
        (
            "Complete one of ABC 1, ABC 2. Complete one of ABC 1, ABC 3.",
            "",
            "unmet unmet",
            "ABC1 ABC3",
        ),
        ("Complete ABC 1 or ABC 2. Complete ABC 1 or ABC 3.", "ABC 1 A, ABC 2 A", "met met", ""),
        (
            "Complete two of ABC 1, ABC 2, ABC 3. Complete ABC 1.",
            "ABC 1 A, ABC 2 A",
            "unmet met",
            "ABC3",
        ),
        ("Complete ABC 1. Complete ABC 1 and ABC 2.", "ABC 1 A, ABC 2 A", "met met", ""),
        (
            "Complete ABC 1. Have a grade of B or better in ABC 1 or ABC 2.",
            "ABC 1 A",
            "met met",
            "",
        ),
        ("Complete ABC 101. Complete one upper division ABC course.", "ABC 101 A", "met unmet", ""),
        (
            "Complete 8 units of upper-division ABC courses.",
            "ABC 101 A 4 units, ABC 102 B 4 units",
            "met",
            "",
        ),
        ("Complete one upper division ABC course, except ABC 199.", "ABC 199 A", "unmet", ""),
    ],
)
def test_a_rule_spends_a_course_once(rule, record, statuses, left):
    rows = checklist(rule, record)
    assert (rows.status.tolist(), rows.remaining.sum()) == (statuses.split(), left.split())


KEYS = [f"ABC{number}" for number in range(1, 7)]
CHOICES = st.lists(st.sampled_from(KEYS), min_size=2, max_size=4, unique=True).flatmap(
    lambda keys: st.tuples(st.integers(1, len(keys) - 1), st.just(keys))
)
RULES = st.lists(CHOICES, min_size=1, max_size=3)


def text_of(rule):
    return " ".join(f"Complete {count} of {', '.join(keys)}." for count, keys in rule)


def fewest_left(rule, taken):
    """By trying every way. None if the rule cannot be met at all."""
    ways = itertools.product(*(itertools.combinations(keys, count) for count, keys in rule))
    spent = [sum(way, ()) for way in ways]
    return min(
        (len(set(each) - taken) for each in spent if len(set(each)) == len(each)), default=None
    )


@settings(max_examples=40)
@given(RULES, st.sets(st.sampled_from(KEYS)))
def test_a_checklist_leaves_as_little_as_a_full_search(rule, taken):
    rows, fewest = checklist(text_of(rule), dict.fromkeys(taken, "B")), fewest_left(rule, taken)
    assert (set(rows.status) == {"met"}) == (fewest == 0)
    if fewest is not None:
        assert len(set(rows.remaining.sum())) == fewest


@pytest.mark.slow
@settings(max_examples=25)
@given(RULES)
def test_a_plan_spends_each_course_once(tmp_path_factory, rule):
    catalog = plans.catalog_of(dict.fromkeys(KEYS, (4, "")), tmp_path_factory.getbasetemp())
    goal = checklist(text_of(rule))
    if (fewest := fewest_left(rule, set())) is None:
        with pytest.raises(pf.planning.NoPlanError):
            pf.planning.plan(goal, None, catalog)
    else:
        planned = set(pf.planning.plan(goal, None, catalog)["course"])
        assert (len(planned), fewest_left(rule, planned)) == (fewest, 0)


@settings(max_examples=40)
@given(RULES, st.sets(st.sampled_from(KEYS)), st.sampled_from(KEYS))
def test_one_more_course_never_makes_a_prerequisite_worse(rule, taken, more):
    text = "; ".join(f"{count} of {', '.join(keys)}" for count, keys in rule)
    before, after = (
        check(text, dict.fromkeys(each, "B")).status for each in (taken, {*taken, more})
    )
    assert WORST_FIRST.index(after) >= WORST_FIRST.index(before)


@pytest.fixture
def catalog(tmp_path):
    courses = {
        "ABC1": (4, ""),
        "ABC2": (3, ""),
        "ABC3": (5, "ABC 001 with a minimum grade of C"),
        "ABC4": (4, "Two of ABC 1, ABC 2, ABC 3"),
        "ABC5": (4, "8 units from ABC 1, ABC 2, ABC 3"),
        "ABC101": (1, ""),
    }
    return plans.catalog_of(courses, tmp_path)


@pytest.mark.parametrize(
    ("target", "record", "courses"),
    [
        ("ABC 4", "", "ABC1 ABC2 ABC4"),
        ("ABC 4", "ABC 2 B", "ABC1 ABC4"),
        ("ABC 3", "ABC 1 D", "ABC1 ABC3"),
        ("ABC 5", "", "ABC1 ABC3 ABC5"),
        ("ABC 5", "ABC 1 B, ABC 2 B", "ABC3 ABC5"),
    ],
)
def test_a_plan_takes_what_a_count_asks_for(catalog, target, record, courses):
    made = pf.planning.plan(target, record, catalog)
    assert list(made["course"]) == courses.split() and made["assumes"].isna().all()


def test_a_plan_takes_the_tree_and_not_the_printed_cells(catalog):
    rows = checklist("Complete two of ABC 1, ABC 2, ABC 3. Complete ABC 101.", "ABC 1 A")
    assert list(pf.planning.plan(rows.assign(still_to_take=""), None, catalog).course) == [
        "ABC101",
        "ABC2",
    ]
    assert list(pf.planning.plan(rows.iloc[:1], None, catalog).course) == ["ABC2"]
    saved = pickle.loads(pickle.dumps(rows))
    assert list(pf.planning.plan(saved, "ABC 1 A", catalog).course) == ["ABC101", "ABC2"]


def test_a_checklist_from_a_file_is_never_planned_as_if_nothing_were_taken(catalog, tmp_path):
    checklist("Complete two of ABC 1, ABC 2, ABC 3.", "ABC 1 A").to_csv(path := tmp_path / "c.csv")
    rows = pd.read_csv(path)
    with pytest.raises(pf.InvalidArgumentError, match="Give your record too"):
        pf.planning.plan(rows, None, catalog)
    assert list(pf.planning.plan(rows, "ABC 1 A", catalog).course) == ["ABC2"]
    assert len(pf.planning.plan(rows, {}, catalog)) == 2


def test_a_plan_does_not_pick_courses_out_of_a_pool(catalog):
    rule = "Complete ABC 1 and ABC 2 OR - you may take one upper division ABC course."
    assert list(pf.planning.plan(checklist(rule), None, catalog).course) == ["ABC1", "ABC2"]
    made = pf.planning.plan(checklist("Complete one upper division ABC course."), None, catalog)
    assert made.empty and "upper division ABC" in " ".join(pf.info(made).notes)
