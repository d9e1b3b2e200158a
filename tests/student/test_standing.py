import pytest

import pathfinder_nb as pf
from tests.bench.rosters import agrees

GOOD, PROBATION, SUBJECT = "good standing", "probation", "subject to disqualification"
QUARTERS = ("Fall 2024", "Winter 2025", "Spring 2025")


def record_of(*grades, terms=QUARTERS):
    """Each term's grades are of new courses of 4 units."""
    lines = [
        f"CODE {10 * place + number + 1} {grade} 4 units {term}"
        for place, (term, own) in enumerate(zip(terms, grades, strict=False))
        for number, grade in enumerate(own.split())
    ]
    return pf.Record.parse("\n".join(lines))


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_a_separate_reckoning(seed):
    assert agrees(seed)


@pytest.mark.parametrize(
    ("grades", "standings"),
    [
        (["C+ C-"], [GOOD]),
        (["C D"], [PROBATION]),
        (["C D D"], [SUBJECT]),
        (["A A A", "C C-", "C C-"], [GOOD, PROBATION, SUBJECT]),
        (["C C-", "A", "C C-"], [PROBATION, GOOD, PROBATION]),
        (["D C", "C"], [PROBATION, SUBJECT]),
        (["B I I", "B I I", "B I"], [GOOD, GOOD, SUBJECT]),
        (["A A A", "D IP IP"], [GOOD, ""]),
        (["A A A", "D D IP"], [GOOD, SUBJECT]),
        (["A A A", "D D", "W W"], [GOOD, SUBJECT, SUBJECT]),
        (["C C-", "IP IP"], [PROBATION, ""]),
    ],
)
def test_each_terms_standing(grades, standings):
    assert list(record_of(*grades).terms.standing.fillna("")) == standings


def test_a_summer_counts_only_in_the_overall_gpa():
    terms = ("Spring 2025", "Summer Session 1 2025", "Fall 2025")
    assert list(record_of("C C-", "A", "C C-", terms=terms).terms.standing) == [
        PROBATION,
        PROBATION,
        SUBJECT,
    ]
    assert list(record_of("A A A", "F", terms=terms).terms.standing) == [GOOD, GOOD]


@pytest.mark.parametrize("mark", ["", "REPEATED, EXCLUDED FROM GPA"])
def test_a_replaced_grade_counts_until_its_repeat(mark):
    record = pf.Record.parse(f"Fall 2024\nCODE 10 F 4.00 {mark}\nWinter 2025\nCODE 10 B 4.00")
    assert record.terms[["gpa", "overall_gpa", "standing"]].to_numpy().tolist() == [
        [0, 0, SUBJECT],
        [3, 3, GOOD],
    ]


def test_without_units_only_what_they_cannot_change_is_said():
    sure, unsure = (pf.Record.parse(f"Fall 2024\nCODE 10 {e}\nCODE 15 D") for e in ("F", "B"))
    assert sure.terms.standing[0] == SUBJECT and unsure.terms.standing.isna().all()
    assert unsure.needed(2.0, 12) is None


def test_the_gpa_needed():
    assert record_of("D D D").needed(2.0, 12) == 3
    assert record_of("F F F").needed(3.0, 12) == 6
    assert pf.Record().needed(2.5, 12) == 2.5 and pf.Record().terms.empty


@pytest.mark.parametrize("given", [(4.5, 12), ("B", 12), (2, 0), (2, float("nan")), (True, 12)])
def test_a_wrong_argument_is_named(given):
    with pytest.raises(pf.InvalidArgumentError, match="number"):
        record_of("B").needed(*given)
