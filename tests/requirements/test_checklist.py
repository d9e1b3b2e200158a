import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.language import speaking
from pathfinder_nb.requirements.checklists import checklist
from tests.bench.checklist import cases, outcome
from tests.support.real_campus import records

STUDENT = "MAT 21A A, MAT 21B B, ECS 32A B+, ECS 32B A, ECS 20 P"


def real_rules():
    return {row["major_code"]: row for row in records("majors/ucd_change_of_major")}


@pytest.mark.parametrize(("rule", "record", "meant"), list(cases()))
def test_rules_in_the_house_style(rule, record, meant):
    assert outcome(rule, record) == meant


def test_the_real_rules_lose_no_word_and_an_empty_record_meets_nothing():
    left = {}
    for code, row in real_rules().items():
        rows = checklist(row, {})
        assert " ".join(rows.clause).split() == row["description"].split()
        assert checklist("\n".join(rows.clause), {}).status.tolist() == rows.status.tolist()
        assert "met" not in set(rows.status)
        left[code] = " ".join(rows.remaining.sum())
    assert left.pop("ECSI") == "MAT21A MAT21B ECS20 ECS36A ECS36B ECS36C"
    assert left.pop("ECSE") == "MAT21A MAT21B MAT21C PHY9A CHE2A ECS20 ECS36A ECS36B ECS36C"
    assert left.pop("LPSC") == "PSC1 PSC41"
    assert set(left.values()) == {"MAT21A MAT21B MAT21C MAT21D MAT22A MAT22B"}


def test_computer_science_keeps_its_two_series_apart_and_flags_a_pass():
    rows = checklist(real_rules()["ECSI"], STUDENT)
    assert rows.remaining.sum() == ["ECS32C", "ECS34"]
    flagged = rows[rows.clause.str.contains("P/NP")].iloc[0]
    assert flagged.status == "unmet" and "ECS20 has a P" in flagged.reason
    assert (
        "(ECS32C C- or better and ECS34 C- or better) or (ECS36A C- or better and"
        in rows.still_to_take.dropna().item()
    )


def test_it_says_which_grades_reach_a_gpa_or_that_none_can():
    rule = "Complete PHY 9A and 9B with a 3.3 GPA or higher."
    assert checklist(rule, {"PHY 9A": "B"}).grade_needed[0] == "A-"
    assert "No grades in PHY9B can" in checklist(rule, {"PHY 9A": "C"}).reason[0]
    assert "gives 3.000" in checklist(rule, "PHY 9A C 5 units, PHY 9B IP 5 units").reason[0]
    with speaking("zh"):
        assert "无论得什么成绩" in checklist(rule, {"PHY 9A": "C"}).reason[0]


def test_a_major_with_no_text_is_not_a_major_with_no_requirements(demo):
    with pytest.warns(pf.PathfinderWarning):
        rule = demo.major_requirements("DCHM")
    with pytest.raises(pf.InvalidArgumentError, match="ask its advisor"):
        checklist(rule, {})
    assert checklist(demo.major_requirements("DECO"), {}).prov_demo.all()


PIECES = ["Complete", "MAT 21A", "21B", "or", "and", ",", ".", "\n", "1.", "(", ")", "two of"]
PIECES += ["One of the following options:", "with a C or better", "GPA of 3.0", "not", "in them"]


@given(st.lists(st.sampled_from(PIECES), max_size=16).map(lambda words: "A " + " ".join(words)))
def test_any_rule_is_kept_whole_and_is_not_met_by_nothing(rule):
    rows = checklist(rule, {})
    assert " ".join(rows.clause).split() == rule.split()
    assert "met" not in set(rows.status)
