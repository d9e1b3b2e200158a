import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfinder_nb.core.codes import find_codes, parse_code, split_courses
from tests.support.real_campus import records


def keys(text, *subjects, **options):
    return " ".join(key for code in find_codes(text, subjects, **options) for key in code.keys)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("MAT 021A, ecs36c and PHY-9A", "MAT21A ECS36C PHY9A"),
        ("MAT 21A, 21B, 22A (or 67), and 22B", "MAT21A MAT21B MAT22A MAT67 MAT22B"),
        ("MAT 021A C- or better or 017A", "MAT21A MAT17A"),
        ("MAT 21A/B and MAT 17ABC", "MAT21A MAT21B MAT17A MAT17B MAT17C"),
        ("MAT/BIS 027A", "MAT27A BIS27A"),
        ("我上过化学2A和ＥＣＳ　２０", "CHE2A ECS20"),
        ("ECN 1A and ARE 100A, or HIS 17A", "ECN1A ARE100A HIS17A"),
        ("what are 2 easy classes for 3 people", ""),
        ("a GPA 3 or UC 12 units in Fall 24, top 10, WEEK 5", ""),
        ("MAT 21A (4), 99 reviews or 8 units", "MAT21A"),
        ("ECS 20 or 3 more, at 9am on the 21st", "ECS20"),
        ("数学3门", ""),
        ("ratings in the low 2s", ""),
        ("mole2a credits? COIN 1B 学分多少", "MOLE2A COIN1B"),
    ],
)
def test_it_finds_what_is_surely_a_course(text, found):
    assert keys(text) == found


def test_a_subject_in_lower_case_is_sure_once_the_catalog_has_it():
    assert keys("is ecs 20 hard? I saw 120 reviews") == ""
    assert keys("is ecs 20 hard? I saw 120 reviews", "ECS") == "ECS20"
    assert keys("is ecs 20 hard?", loosely=True) == "ECS20"


def test_a_number_before_units_is_left_for_the_catalog_to_decide():
    assert keys("ECS 20 units?") == ""
    assert keys("ECS 20 units?", loosely=True) == "ECS20"


def test_every_course_of_the_real_catalog_is_found_in_a_sentence():
    codes = filter(None, (parse_code(row["course_id"]) for row in records("catalog/ucd_courses")))
    for code in codes:
        if len(code.suffix) < 2:
            assert keys(f"Is {code.subject} {code.number:03}{code.suffix} hard?") == code.key


@pytest.mark.parametrize(
    ("text", "courses"),
    [
        ("MAT 21C, ecs 20", ["MAT21C", "ECS20"]),
        ("MAT 21A MAT 21B", ["MAT21A", "MAT21B"]),
        ("MAT 21A, 21B and ECS 20", ["MAT21A", "MAT21B", "ECS20"]),
        ("21C", ["21C"]),
        ("CALCULUS; MAT B", ["CALCULUS", "MAT B"]),
    ],
)
def test_an_argument_is_split_into_its_courses(text, courses):
    assert split_courses(text) == courses


PIECES = ["MAT", "ecs", "数学", " ", "21", "021A", "/", "B", ", ", " or ", "(", ".", "+", "Ａ"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map("".join))
def test_spans_are_in_order_and_never_overlap(text):
    edges = [edge for code in find_codes(text, loosely=True) for edge in (code.start, code.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
