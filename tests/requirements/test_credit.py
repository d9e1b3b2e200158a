"""What a record's kinds of credit come to in a rule. The cases are model-written."""

import re

import pytest

import pathfinder_nb as pf
from pathfinder_nb.requirements.checklists import checklist
from pathfinder_nb.requirements.evaluator import Student, evaluate
from pathfinder_nb.requirements.tree import Condition
from tests.support.listings import Listings


def record(text):
    return pf.Record(text, Listings())


@pytest.mark.parametrize(
    ("rule", "text", "status", "reason"),
    [
        ("MAT 021A C- or better", "MAT 21A B+ transfer", "met", "B+"),
        ("MAT 021A C- or better", "MAT 21A D transfer", "unmet", "below the minimum"),
        ("MAT 021A C- or better", "MAT 21A transfer", "unknown", "no letter grade"),
        ("MAT 021A C- or better", "MAT 21A", "unknown", "no letter grade"),
        ("MAT 021A D- or better", "MAT 21A", "unknown", "no letter grade"),
        ("MAT 021A", "MAT 21A I", "unmet", "incomplete"),
        ("MAT 021A", "MAT 21A WP4", "unmet", "not passed"),
        ("MAT 021B C- or better", "AP Calculus BC 5", "met", "unconfirmed"),
        ("MAT 021B B or better", "AP Calculus BC 5", "unknown", "no letter grade"),
        ("MAT 021B", "AP Calculus BC 4", "unmet", "not taken"),
        ("MAT 017A", "AP Calculus BC 4", "met", "AP Calculus BC (4)"),
        ("MAT 021A C- or better", "AP Calculus AB 5, MAT 21A D", "unmet", "below the minimum"),
        ("MAT 021A", "AP Calculus AB 5, MAT 21A W", "met", "AP Calculus AB"),
        ("PSC 041 C- or better", "PSC 41V B", "met", "B in PSC41V"),
        ("PSC 041V C- or better", "PSC 41 B, PSC 41V A", "met", "B in PSC41"),
        ("MAT 027A", "BIS 27A F", "unmet", "not passed"),
        (
            "ECS 032A or must satisfy computer science placement exam",
            "cs placement: P",
            "met",
            "exam",
        ),
    ],
)
def test_a_prerequisite_is_judged_by_the_attempt_that_counts(rule, text, status, reason):
    verdict = pf.prerequisites.check(rule, record(text))
    assert verdict.status == status
    assert reason in " ".join(verdict.reasons)


@pytest.mark.parametrize(
    ("words", "subject", "status"),
    [
        ("satisfying the Mathematics Placement Requirement", None, "met"),
        ("high school chemistry and the Mathematics Placement Requirement", "CHE", "met"),
        (
            "satisfactory score on the Chemistry and Mathematics Placement Examinations",
            "MAT",
            "unknown",
        ),
        ("a qualifying score on the Chemistry Placement Exam", "MAT", "unknown"),
        ("placement by examination", "CALC", "met"),
        ("placement by examination", "CHE", "unknown"),
        ("placement by examination", None, "unknown"),
        ("the Analytical Writing Placement Exam", "MAT", "unknown"),
        ("a score of 4 on the Advanced Placement exam in mathematics", "MAT", "unknown"),
        ("math placement exam and consent of instructor", "MAT", "unknown"),
        ("two years of high school mathematics", "MAT", "unknown"),
    ],
)
def test_a_placement_exam_meets_only_the_words_that_ask_for_it(words, subject, status):
    student = Student(record("math placement exam passed"), subject=subject)
    assert evaluate(Condition(words), student).status == status
    assert evaluate(Condition(words), Student(pf.Record(), subject=subject)).status == "unknown"


@pytest.mark.parametrize(
    ("text", "key", "may"),
    [
        ("ECS 20 D+", "ECS20", True),
        ("ECS 20 C-", "ECS20", False),
        ("ECS 20 P", "ECS20", False),
        ("ECS 20 NP", "ECS20", True),
        ("UWP 7 C-", "UWP7", True),
        ("PSC 41V B", "PSC41", False),
        ("MUS 141 A", "MUS141", True),
        ("MAT 21A D transfer", "MAT21A", True),
        ("AP Chemistry 5", "CHE2A", True),
        ("AP Chemistry 5, CHE 2A B", "CHE2A", False),
        ("AP Calculus AB 5", "MAT21A", False),
    ],
)
def test_what_may_be_taken_again_for_credit(text, key, may):
    assert Student(record(text)).may_repeat(key) is may


def test_a_twin_or_an_exam_gives_a_course_its_own_letter_and_units():
    student = Student(record("PSC 41V B, MAT 21A B+ transfer, AP Biology 5"))
    assert [student.letter_in(key) for key in ("PSC41", "MAT21A", "BIS10")] == ["B", "B+", None]
    assert [student.units_of(key) for key in ("PSC41", "BIS10")] == [4, None]


@pytest.mark.parametrize(
    ("rule", "text", "status"),
    [
        ("Complete PSC 41 and ECS 20 with a GPA of 3.0 in them.", "PSC 41V A, ECS 20 C", "met"),
        ("Complete PSC 41 and ECS 20 with a GPA of 3.0 in them.", "PSC 41V C, ECS 20 B", "unmet"),
        ("Complete two of the following: PSC 41, PSC 41V, PSC 1.", "PSC 41V A", "unmet"),
        ("Complete two of the following: MAT 17A, MAT 21A, STA 13.", "AP Calculus AB 5", "unmet"),
        ("Complete two lower division MAT courses.", "BIS 27A A, MAT 21A A", "met"),
        ("Complete two lower division PSC courses except PSC 41.", "PSC 41V A, PSC 1 A", "unmet"),
        ("Complete two lower division MAT courses.", "AP Calculus AB 5", "unmet"),
        ("Complete MAT 21A for a letter grade with a C or better.", "MAT 21A B transfer", "met"),
        ("Complete MAT 21A with a GPA of 3.0 in them.", "MAT 21A A transfer", "unknown"),
        ("Complete MAT 21A with a C or better.", "MAT 21A", "unknown"),
        (
            "Complete two of the following with a C or better: ANT 1, ANT 2.",
            "ANT 1, ANT 2",
            "unknown",
        ),
    ],
)
def test_a_checklist_counts_each_course_once_under_any_of_its_keys(rule, text, status):
    assert checklist(rule, record(text)).status.tolist() == [status]


@pytest.mark.parametrize(
    "rule",
    [
        "Overall GPA of 2.0.",
        "Overall GPA of 3.5.",
        "Complete CHE 2A and ECS 20 with a GPA of 1.0 in them.",
        "Complete CHE 2A, ECS 20 and ECS 30 with a GPA of 3.9 in them.",
    ],
)
def test_no_reason_prints_a_gpa_that_turns_on_missing_units(rule):
    reason = checklist(rule, "CHE 2A D, ECS 20 B").reason[0]
    assert "units" in reason and not re.search(r"\d\.\d\d", reason)


def test_with_the_catalogs_units_the_gpa_decides():
    row = checklist("Overall GPA of 2.0.", record("CHE 2A D, ECS 20 B")).iloc[0]
    assert (row.status, "1.888" in row.reason) == ("unmet", True)
