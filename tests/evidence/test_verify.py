import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from tests.bench.checker import PHRASINGS, trials
from tests.bench.checker_alarms import demo_evidence
from tests.support.campuses import review, scope_of

EVIDENCE = {
    "e1": pd.DataFrame(
        {
            "professor": ["Ada Reed", "Bo Lin"],
            "course": "XYZ10A",
            "course_rating": [4.192, 2.7],
            "course_n": [99, 17],
            "course_difficulty": [3.1, 4.2],
            "all_courses_rating": [3.8, 2.9],
        }
    ),
    "e2": pd.DataFrame(
        {
            "major": "Mathematics",
            "degree": ["AB", "BS"],
            "requirements_text": ["A GPA of 2.0 is needed.", "A GPA of 2.5 is needed."],
        }
    ),
    "e3": pd.DataFrame(
        {"professor": ["Ada Reed"], "comment": ["Fair exams, but a lot of reading."]}
    ),
}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Ada Reed is rated {} in XYZ 10A [e1.1].", "4.2", "4.3"),
        ("{} is rated 4.19 [e1].", "Reed", "Lin"),
        ("Bo Lin has a {} of 4.2 [e1.2].", "difficulty", "rating"),
        ("Reed's rating in XYZ 10A is {} [e1.1].", "4.2", "3.8"),
        ("The Mathematics {} needs a 2.5 GPA [e2].", "BS", "AB"),
        ('One student wrote "a lot of {}" [e3.1].', "reading", "homework"),
        ("Bo Lin has 17 ratings{}.", " [e1.2]", " [e1.1]"),
        ("Bo Lin has 17 ratings{}.", " [e1.2]", ""),
        ("**{}**\n\nRating: 2.7 [e1.2]", "Bo Lin", "Ada Reed"),
        ("Bo Lin 的{}是 4.2[e1.2]。", "难度", "评分"),
        ("| Who | Rating | n |\n|-|-|-|\n| Lin [e1.2] | 2.7 | {} |", "17", "99"),
    ],
)
def test_a_figure_must_fit_one_row_and_one_column(text, right, wrong):
    assert pf.verify(text.format(right), EVIDENCE).ok
    assert not pf.verify(text.format(wrong), EVIDENCE).ok


def test_a_failure_names_the_cell_that_it_should_agree_with():
    (figure,) = pf.verify("Bo Lin is rated 4.2 [e1.2].", EVIDENCE).figures
    assert (figure.cell.row, figure.cell.column, figure.cell.value) == (2, "course_rating", "2.7")


def test_codes_list_numbers_and_the_students_own_figures_need_no_citation():
    text = "1. Take XYZ 10A.\n2. Keep your GPA of 3.4."
    assert pf.verify(text, EVIDENCE, given="My GPA is 3.4").ok
    assert not pf.verify(text, EVIDENCE).ok


PIECES = [
    *'|\n"“”*%/.-:(（。',
    "Reed",
    " 4.2 ",
    "rating",
    "[e1.1]",
    "[e9]",
    "分",
    "2024",
    "B+",
    " and ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gets_verdicts_that_point_into_it(text):
    for figure in pf.verify(text, EVIDENCE).figures:
        assert figure.text == text[figure.start : figure.end] != ""
        assert figure.cell or figure.verdict != "verified"


@pytest.mark.slow
def test_a_slice_of_the_benchmark_holds():
    results = [(kind, result.ok) for kind, _, result in trials(PHRASINGS / "built_on.txt", draws=1)]
    assert sum(ok for kind, ok in results if kind) <= 1
    assert sum(not ok for kind, ok in results if not kind) <= 1


@pytest.mark.parametrize(
    "text",
    [
        "Term 1 (Winter 2027): take XYZ 10A with Reed, rated 4.2 out of 5 [e1.1].",
        "Both have 15+ ratings, and only Reed is above 3 [e1].",
        "Nobody is rated above 4.5 [e1].",
        "1 of the 2 professors is worth it [e1]. Take 3 courses, and study 10 hours a week.",
        "| Rank | Who | Rating |\n|-|-|-|\n| 1 | Reed | 4.2 [e1.1] |\n| 2 | Lin | 2.7 [e1.2] |",
        "Reed is rated 4.2 [e1.1]. That is from 99 ratings.",
        "第 1 学期（2027 年冬季）选 Reed 的课，评分 4.2（满分 5）[e1.1]，每周学 10 小时。",
    ],
)
def test_advice_ranks_scales_and_thresholds_raise_no_alarm(text):
    assert pf.verify(text, EVIDENCE).ok


@pytest.mark.parametrize(
    "text", ["Lin has over 50 ratings [e1.2].", "There are 3 professors [e1]."]
)
def test_a_false_bound_or_count_still_fails(text):
    assert not pf.verify(text, EVIDENCE).ok


@pytest.mark.parametrize(
    ("text", "stranger"),
    [
        ("CODE 30 requires CODE 99 [e1.1].", "CODE 99"),
        ("CODE 30 requires CALC 10C [e1.1].", "CALC 10C"),
        ("CODE 30 的先修课是 CODE 99 [e1.1]。", "CODE 99"),
        ("Professor Nobody teaches CODE 30 [e1.1].", "Professor Nobody"),
    ],
)
def test_a_course_or_name_must_be_in_the_cited_rows_or_the_students_words(demo, text, stranger):
    evidence = {"e1": demo.catalog(["CODE 30", "CALC 10C"])}
    assert [figure.text for figure in pf.verify(text, evidence).figures] == [stranger]
    assert pf.verify(text, evidence, given=f"What about {stranger.lower()}?").ok
    assert pf.verify("CODE 30 requires CODE 15 and 20 [e1.1].", evidence).ok


def test_a_quotation_is_found_among_many_texts_however_they_are_spelled():
    comments = [f"Review number {n} says little." for n in range(1_200)]
    comments[1_100] = "She&#39;s GREAT - the café chats helped."
    evidence = {"e1": pd.DataFrame({"comment": comments})}
    (found,) = pf.verify('One wrote "she’s great … cafe chats helped" [e1].', evidence).figures
    assert (found.verdict, found.cell.row) == ("verified", 1_101)
    assert not pf.verify('One wrote "great, the cafe chat helped" [e1].', evidence).ok


def test_a_users_own_columns_are_known_by_their_headings():
    evidence = {"e1": pd.DataFrame({"avg_rating": [4.2], "avg_difficulty": [3.1], "seats": [40]})}
    assert pf.verify("Its difficulty is 3.1, with 40 seats [e1.1].", evidence).ok
    assert not pf.verify("Its difficulty is 4.2 [e1.1].", evidence).ok


@pytest.fixture(scope="module")
def campus_frames():
    return demo_evidence()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("CODE 30 and CALC 10C come to {} units [e1.1][e1.2].", "8", "9"),
        ("The two have {} ratings between them [e2.1][e2.2].", "47", "49"),
        ("Mossgable is rated {} points higher than Copperbloom [e2.1][e2.2].", "1.2", "1.9"),
        ("Copperbloom 比 Mossgable 低 {} 分 [e2.1][e2.2]。", "1.2", "1.9"),
        ("With Quillfeather, {}% get an A or a B [e8.1].", "79", "88"),
    ],
)
def test_plain_arithmetic_gets_no_verdict_unless_it_is_wrong(campus_frames, text, right, wrong):
    assert right not in [each.text for each in pf.verify(text.format(right), campus_frames).figures]
    assert pf.verify(text.format(right), campus_frames).ok
    assert not pf.verify(text.format(wrong), campus_frames).ok


def test_a_figure_that_is_advised_raises_no_alarm_but_one_that_is_reported_does(campus_frames):
    assert pf.verify("Aim for a 3.3 GPA [e6.1].", campus_frames).ok
    assert not pf.verify("You need a 3.3 GPA [e6.1].", campus_frames).ok
    assert not pf.verify("Apply before 150 units [e6.1].", campus_frames).ok


def test_a_checklist_with_its_lists_of_courses_can_be_cited(campus_frames):
    assert pf.verify("You still need CODE 15 [e11.1].", campus_frames).ok
    assert not pf.verify("You still need CODE 99 [e11.1].", campus_frames).ok


def test_units_in_brackets_after_a_course_are_no_second_course(campus_frames):
    row = list(campus_frames["e12"]["course"]).index("CODE30") + 1
    assert pf.verify(f"- CODE 30 (4) [e12.{row}]", campus_frames).ok
    assert not pf.verify(f"- CODE 30 (5) [e12.{row}]", campus_frames).ok


@pytest.mark.parametrize(
    ("quotation", "ok"),
    [("exams were curved", False), ("were curved", False), ("exams weren't curved", True)],
)
def test_a_short_misquotation_fails(quotation, ok):
    reviews = scope_of(review(comment="Exams weren't curved.")).reviews(professor=1)
    assert pf.verify(f"Apparently “{quotation}” [e1.1].", {"e1": reviews}).ok is ok


def test_a_count_from_a_caveat_is_no_alarm():
    scope = scope_of(*(review() for _ in range(40)))
    with pytest.warns(pf.PathfinderWarning, match="Read 25 of 40"):
        reviews = scope.reviews(professor=1, limit=25)
    assert pf.verify("I read 25 of the 40 reviews.", {"e1": reviews}).ok
    assert not pf.verify("There are 70 reviews [e1].", {"e1": reviews}).ok
