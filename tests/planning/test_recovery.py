import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.grades import POINTS
from pathfinder_nb.planning.recovery import recovery_of
from pathfinder_nb.planning.recovery_words import recovery_as_text, standing_as_text
from pathfinder_nb.requirements.checks import Shortfall

GOOD = Shortfall(2.0)


def record_of(*terms):
    seasons = ("Fall 2024", "Winter 2025", "Spring 2025")
    return pf.Record.parse(
        "\n".join(f"{s}\n{t.replace(', ', chr(10))}" for s, t in zip(seasons, terms, strict=False))
    )


@given(
    st.lists(
        st.tuples(st.sampled_from(["F", "D-", "D", "D+", "C-"]), st.integers(1, 6)),
        min_size=1,
        max_size=8,
    )
)
def test_no_other_repeats_within_16_units_would_help_more(courses):
    keys = [f"CODE{n + 1}" for n in range(len(courses))]
    record = pf.Record(
        {key: f"{grade} {units} units" for key, (grade, units) in zip(keys, courses, strict=True)}
    )
    named = recovery_of(record, GOOD)["best_repeats"] or ""
    chosen = [each for key, each in zip(keys, courses, strict=True) if f"{key} " in named]
    allowed = [each for each in courses if each[0] != "C-"]
    sets = (s for n in range(len(allowed) + 1) for s in itertools.combinations(allowed, n))

    def gain(repeats):
        return sum((2 - POINTS[grade]) * units for grade, units in repeats)

    assert sum(units for _, units in chosen) <= 16
    assert gain(chosen) == pytest.approx(max(gain(s) for s in sets if sum(u for _, u in s) <= 16))


_ROW = st.tuples(
    st.sampled_from(["CALC 10A", "CALC 10B", "CODE 10", "WORD 1"]),
    st.sampled_from(["A", "C-", "D", "F", "P", "NP", "W", "I", "in progress"]),
    st.sampled_from(["", "0 units", "4 units", "13 units"]),
    st.sampled_from(["Fall 2025", "Winter 2026", "Summer Session 1 2026"]),
)


@given(
    st.lists(_ROW, max_size=7), st.sampled_from([None, 0, 3.0, 4.0]), st.sampled_from([None, 1, 19])
)
def test_any_record_gets_whole_sentences(rows, target, units):
    record = pf.Record.parse("\n".join(" ".join(row) for row in rows))
    for line in standing_as_text(record, target, units):
        assert line.endswith(".") and not re.search(r"[{}]|None|nan|-\d", line)


def test_units_already_repeated_and_a_third_attempt_are_left_out():
    first = "CODE 1 F 6 units, CODE 2 F 6 units, CODE 3 F 5 units, CODE 4 D 4 units"
    way = recovery_of(record_of(first, "CODE 1 F 6 units, CODE 2 B 6 units"), GOOD)
    assert (way["repeat_units_left"], way["best_repeats"]) == (4, "CODE4 (D)")


def test_a_repeat_in_progress_replaces_its_grade():
    now = "CODE 1 in progress 4 units, CODE 3 in progress 4 units"
    way = recovery_of(record_of("CODE 1 F 4 units, CODE 2 D 4 units", now), GOOD)
    assert (way["grades_of"], way["needed_gpa"], way["best_repeats"]) == (
        "in progress",
        2.5,
        "CODE2 (D)",
    )


@pytest.mark.parametrize(
    ("courses", "verdict"),
    [(5, "One term can do it."), (25, "only with a heavy load"), (35, "One term cannot do it")],
)
def test_whether_one_term_can_do_it(courses, verdict):
    record = pf.Record({f"CODE {n + 1}": "C- 4 units" for n in range(courses)})
    assert verdict in recovery_as_text(recovery_of(record, GOOD))


def test_a_majors_gpa_counts_only_its_courses():
    record = record_of("CALC 10A D 4 units, CODE 10 B 4 units, MUSE 1 F 4 units")
    way = recovery_of(record, Shortfall(3.0, frozenset(["CALC10A", "CODE10"]), units_left=4))
    assert (way["needed_gpa"], way["best_repeats"]) == (5, "CALC10A (D)")
    assert way["needed_with_repeats"] == 3


def test_a_course_that_is_being_repeated_is_not_offered_again_for_a_majors_gpa():
    record = record_of("CODE 1 F 4 units, CODE 2 D 4 units", "CODE 1 in progress 4 units")
    way = recovery_of(record, Shortfall(2.0, frozenset(["CODE1", "CODE2"])))
    assert (way["best_repeats"], way["repeat_units_left"]) == ("CODE2 (D)", 12)
    assert way["needed_gpa"] == 2.334
