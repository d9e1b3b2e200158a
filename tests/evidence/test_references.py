import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.language import language_of
from pathfinder_nb.evidence.meanings import all_schemas
from pathfinder_nb.evidence.verifying import Checker, for_model, for_student
from tests.support.campuses import caveats_allowed


@pytest.fixture(scope="module")
def evidence():
    scope = pf.CourseScope(demo=True)
    with caveats_allowed():
        rated, reviews = (
            scope.course_professors("CALC 10C"),
            scope.reviews(course="CALC 10C", limit=None),
        )
        frames = [
            rated,
            scope.catalog(["CALC 10C", "CODE 30", "CODE 20"]),
            pf.stats.compare(rated),
            reviews,
            pf.stats.summarize(reviews, "year"),
            pf.stats.keywords(reviews, "project*"),
            pf.stats.trend(reviews),
            scope.majors(),
            pd.DataFrame({"who": ["a|b *c* [e1.1] {e1.1.course_n}"], "rating": [8]}),
        ]
    return {f"e{number}": frame for number, frame in enumerate(frames, 1)}


@pytest.fixture(scope="module")
def checker(evidence):
    checker = Checker()
    for id_, frame in evidence.items():
        checker.add_evidence(id_, frame)
    return checker


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (
            "{e1.1.professor} is rated {e1.1.course_rating}.",
            "Odalys Fernwhisk is rated 4.07/5 [e1.1].",
        ),
        (
            "A rating of {e1.1.course_rating} from {e1.1.course_n}.",
            "A rating of 4.07/5 from 14 ratings [e1.1].",
        ),
        (
            "Rated {e1.1.course_rating}/5 by {e1.1.course_n} students.",
            "Rated 4.07/5 by 14 students [e1.1].",
        ),
        (
            "**{e1.1.course_rating}** out of 5 ({e1.1.course_n} recent reviews)",
            "**4.07** out of 5 (14 recent reviews [e1.1])",
        ),
        (
            "With {e1.1.course_n} and a rating of {e1.1.course_rating}",
            "With 14 ratings and a rating of 4.07/5 [e1.1]",
        ),
        ("Ratings: {e1.1.course_n}", "Ratings: 14 [e1.1]"),
        ("It has {{e2.2.units}} [e2.2].", "It has 4 units [e2.2]."),
        ("A {e2.2.units}-unit course.", "A 4-unit course [e2.2]."),
        ("{e6.1.share}% mention it.", "{share}% mention it [e6.1]."),
        ("Prerequisites: {e2.3.prerequisites}", "Prerequisites: {prerequisites} [e2.3]"),
        (
            'It counts as "{e2.3.general\\_education}"',
            "It counts as “Quantitative Literacy (QL).” [e2.3]",
        ),
        ("Brumevallon is {e3.2.verdict}.", "Brumevallon is too close to call [e3.2]."),
        ("{e1.1.course_n:value}", "14 ratings [e1.1]"),
        ("{e4.rows}, or {e4.rows} reviews.", "37 reviews, or 37 reviews [e4]."),
        ("{e1.rows} instructors.", "2 instructors [e1]."),
        ("Rated {e1.1.course_rating}/5.0 here.", "Rated 4.07/5.0 here [e1.1]."),
        ("It has {e2.2.units}\n- units count", "It has 4 units [e2.2]\n- units count"),
        ("共 {e1.1.course_n} 次评价。", "共 14 次评价 [e1.1]。"),
        ("{e9.rating}", "8 [e9.1]"),
        ("{e9.who}", "“a\\|b \\*c\\* [\u2060e1.1] {\u2060e1.1.course\\_n}” [e9.1]"),
        ("CODE 30 有 {e2.2.units}。", "CODE 30 有 4 学分 [e2.2]。"),
        ("CODE 30 有 {e2.2.units} 个学分。", "CODE 30 有 4 个学分 [e2.2]。"),
        (
            "难度是 {e1.1.course_difficulty}，共 {e1.1.course_n}条评价。",
            "难度是 2.86/5，共 14条评价 [e1.1]。",
        ),
        ("评分 {e1.1.course_rating} 分。", "评分 4.07 分 [e1.1]。"),
        ("趋势是{e1.2.course_trend}", "趋势是下降 [e1.2]"),
    ],
)
def test_a_reference_is_a_value_with_its_unit_once(checker, evidence, text, written):
    answer = checker.answer(text, language_of(text))
    written = written.replace("{share}", f"{evidence['e6'].share[0] * 100:.0f}")
    assert answer.text == written.replace("{prerequisites}", f"“{evidence['e2'].prerequisites[2]}”")
    assert answer.figures and all(figure.has_tick for figure in answer.figures)


def test_a_cell_does_not_repeat_its_heading(checker):
    cells = "| {e1.1.course_rating} | {e1.1.course_n} | {e1.1.course_difficulty} |"
    table = f"| Rating out of 5 | Reviews | Difficulty |\n|-|-|-|\n{cells}"
    assert checker.answer(table, "en").text.endswith("| 4.07 | 14 | 2.86/5 [e1.1] |")


def test_a_years_figure_has_its_year_in_the_fact_line(checker):
    (fact,) = checker.answer("{e5.1.course_rating}", "en").facts
    assert "2019" in fact.text and fact.beside


@pytest.mark.parametrize(
    "text",
    [
        "Brumevallon is {e1.1.course_rating}.",
        "{e1.2.professor} is {e1.1.course_rating}.",
        "Fernwhisk and Brumevallon are {e1.2.course_rating} and {e1.1.course_rating}.",
        "Brumevallon beats Fernwhisk with {e1.1.course_n}.",
        "Professor Nobody is {e1.1.course_rating}.",
        "In CODE 30, Fernwhisk is {e1.1.course_rating}.",
        "CODE 20 has {e2.2.units}.",
        "### Brumevallon\n- {e1.1.course_rating}",
        "| Who | Rating |\n|-|-|\n| Élodie Brumevallon | {e1.1.course_rating} |",
        "The Mathematics AB has the {e8.2.requirements_text}",
        "{e1.9.course_rating} {e77.1.x} {e1.course_n} {e1.1.cour",
    ],
)
def test_a_misplaced_or_faulty_reference_gets_no_tick(checker, text):
    answer = checker.answer(text, "en")
    assert not answer.ok and "{" not in answer.text
    assert not any(figure.has_tick for figure in answer.figures)


def test_the_model_learns_the_real_columns_but_nothing_that_is_hidden(checker):
    answer = checker.answer("It is {e2.1.credits}.", "en")
    assert "units, prerequisites" in for_model(answer.text, answer.figures)
    assert "“" not in checker.answer("{e4.1.comment}", "en", hidden=["e4"]).text


def test_a_failure_is_told_by_its_phrase(checker):
    answer = checker.answer("Well, Fernwhisk has 41 ratings [e1.1], which is a lot.", "en")
    notice = for_student(answer.text, answer.figures, "en")
    assert "“Fernwhisk has 41 ratings” (the source says: 14 ratings)" in notice


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Fernwhisk has 14 years of experience [e1.1].", "14 ratings"),
        ("For CALC 10C you need both [e2.1].", "CALC 010B C- or better or CALC 012B"),
        ("CODE 20 counts as Arts & Humanities [e2.3].", "Quantitative Literacy"),
        ("Brumevallon is rated higher than Fernwhisk [e3].", "Fernwhisk, CALC10C: rated highest"),
        ("CODE 30 is not worth {e2.2.units}.", "4 units"),
        ("Fernwhisk's profile has 36 ratings [e1.1].", "36 ratings across all courses"),
        ("It is high [e9.1].", "Your own data: "),
    ],
)
def test_the_fact_line_stands_beside_what_code_did_not_write(checker, text, said):
    answer = checker.answer(text, "en")
    assert not any(figure.has_tick for figure in answer.figures if figure.basis == "typed")
    assert any(said in fact.text for fact in answer.facts if fact.beside)


def test_the_meaning_of_a_reference_stands_beside_it(checker):
    (fact,) = checker.answer("Fernwhisk is {e1.1.course_rating}, from {e1.1.course_n}.", "en").facts
    assert (fact.citation, fact.beside) == ("e1.1", True)
    assert fact.text == (
        "Odalys Fernwhisk, CALC10C: rated 4.07 of 5; 14 ratings; difficulty 2.86 of 5; "
        "reviews from 2020 to 2026"
    )


def test_a_draft_never_shows_a_brace(checker):
    text = "| a | b |\n|-|-|\n| {e1.1.professor} | {{e1.1.course_rating}} |"
    drafts = [checker.draft(text[:end], "en") for end in range(len(text) + 1)]
    assert not any("{" in draft or "}" in draft for draft in drafts)
    assert drafts[-1] == checker.answer(text, "en").text


def test_verify_understands_references_and_expands_none(evidence):
    result = pf.verify("Fernwhisk is {e1.1.course_rating}, from 14 ratings.", evidence)
    assert [(f.text, f.verdict, f.basis) for f in result.figures] == [
        ("{e1.1.course_rating}", "verified", "reference"),
        ("14", "verified", "typed"),
    ]
    assert not pf.verify("Brumevallon is {e1.1.course_rating}.", evidence).ok


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_whatever_code_writes_passes_when_it_is_copied_out(checker, evidence, language):
    for id_, frame in list(evidence.items())[:-1]:
        names = [
            name
            for name in frame
            if not name.startswith("prov_")
            and not name.endswith(("url", "links", "_id", "details"))
        ]
        for reference in [f"{{{id_}.1}}", *(f"{{{id_}.1.{name}:words}}" for name in names)]:
            text = checker.answer(reference, language, by_code=True).text
            assert checker.check(text).ok, text


def test_every_declared_column_has_a_label_in_both_languages():
    unlabelled = {c.name for schema in all_schemas() for c in schema.columns if not c.label}
    assert not unlabelled


PIECES = [*'|\n"“”{}. ', "{e1.1.course_n}", "{e1.2.professor}", "{e2.1}", "{e4.1.comment}", "{e1."]
PIECES += ["rated ", " ratings", "Fernwhisk", " 14 ", "[e1.1]", "[e2]", "> ", "CODE 99", "|-|-|"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_gets_checks_that_point_into_what_was_written(checker, text):
    answer = checker.answer(text, "en")
    for figure in answer.figures:
        assert figure.text == answer.text[figure.start : figure.end] != ""
    # A stray "{e1." may stand before a value such as 14.
    assert not re.search(r"\{e1\.1(?!\d)", answer.text)
