import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from tests.bench.prerequisites import clean_parses, labelled
from tests.support.campuses import client_for

check = pf.prerequisites.check


@pytest.mark.parametrize(
    ("text", "completed", "status"),
    [
        ("ECS 020 C- or better; (MAT 021A or MAT 017A).", "ecs20=C-, mat 17a=D", "met"),
        ("ECS 020 C- or better; (MAT 021A or MAT 017A).", "ECS 20=D+, MAT 17A=A", "unmet"),
        ("ECS 020 C- or better.", {"ECS 20": "P"}, "unknown"),
        ("ECS 020.", {"ECS 20": "In Progress"}, "conditional"),
        ("ECS 020 (can be concurrent).", {"ECS 20": "in progress"}, "met"),
        ("ECS 020; or consent of instructor.", {}, "unmet"),
        ("ECS 020; upper division standing.", {"ECS 20": "A"}, "unknown"),
        ("ECS 020; upper division standing.", {}, "unmet"),
        ("ECS 020 or ECS 030 and MAT 021A.", {"ECS 20": "A"}, "unknown"),
        ("ECS 020 recommended.", {}, "met"),
        (None, {}, "met"),
        ("MAT 21ABC C- or better", "MAT 21A/B both A", "unmet"),
        ("MAT 21ABC C- or better", "MAT 21A/B/C all A", "met"),
        ("ECS 32B/36C", {"ECS 36C": "B"}, "met"),
        ("ECS 032B/036C C- or better", {"ECS 32B": "D"}, "unmet"),
        ("PHY 009A/009B", {"PHY 9A": "B"}, "unknown"),
        ("FOR 101", {"FOR 101": "B"}, "met"),
        ("A course in ecology (e.g., ESP 100)", {"ESP 100": "B"}, "met"),
        ("A course in ecology (e.g., ESP 100)", {}, "unknown"),
        ("Two courses in ecology such as ESP 100", {"ESP 100": "B"}, "unknown"),
    ],
)
def test_verdicts(text, completed, status):
    assert check(text, completed).status == status


def test_a_verdict_shows_the_original_words_and_the_ways_round():
    verdict = check("ECS 020; or consent of instructor.", {})
    assert verdict.ways_round == ("consent of instructor",)
    assert "ECS 020; or consent" in repr(verdict) and "promises neither" in repr(verdict)


@pytest.mark.parametrize("completed", [{"ECS 20": "great"}, {"calculus": "A"}, "ECS 20=A, ECS20=F"])
def test_a_record_that_cannot_be_read_is_refused(completed):
    with pytest.raises(pf.InvalidArgumentError):
        check("ECS 020", completed)


@pytest.mark.slow
def test_the_real_catalog_parses_and_no_labelled_case_is_falsely_met():
    clean, total = clean_parses()
    assert clean >= 0.985 * total
    cases = labelled()
    assert not [case for case in cases if case[2] == "met" != case[1]]
    right = [label == verdict for _, label, verdict in cases if label != "unknown"]
    assert sum(right) >= 0.95 * len(right)


PIECES = ["AAA 001", "BBB 002", " or ", " and ", "; ", ", ", "(", ")", " C- or better", "."]
PIECES += [" recommended", " (can be concurrent)", "consent of instructor", "senior standing"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=18).map("".join))
def test_any_text_parses_and_more_courses_never_hurt(text):
    order = ["unmet", "unknown", "conditional", "met"]
    records = [{}, {"AAA 1": "A"}, {"AAA 1": "A", "BBB 2": "A"}]
    ranks = [order.index(check(text, record).status) for record in records]
    assert ranks == sorted(ranks)


def test_the_chain_stops_at_what_is_done(demo):
    chain = demo.prerequisites("CODE 30", {"CODE 15": "B"}).set_index("course")
    assert chain.status["CODE30"] == "unmet"
    assert chain.still_needed["CODE20"] and not chain.still_needed["CODE15"]
    assert "CALC10A" in chain.index and "CODE10" not in chain.index


def test_the_chain_survives_a_cycle_and_a_missing_course(demo):
    entry = pf.info(demo.catalog("CODE 30")).raw[0]
    texts = {"AAA1": "BBB 002; CCC 003.", "BBB2": "AAA 001."}

    def catalog(request):
        key = request.url.path.rpartition("/")[2]
        if key not in texts:
            error = {"code": "catalog_course_not_found", "message": "No."}
            return httpx.Response(404, json={"error": error})
        return httpx.Response(200, json=entry | {"prerequisites": texts[key]})

    chain = client_for(catalog).prerequisites("AAA 1")
    assert chain.course.tolist() == ["AAA1", "BBB2", "CCC3", "AAA1"]
    assert chain.in_catalog.tolist() == [True, True, False, True]
    checked = client_for(catalog).prerequisites("AAA 1", {}).set_index("course")
    assert checked.still_needed["BBB2"] and not checked.still_needed["CCC3"]
    assert "CCC3: retired" in checked.reasons.iloc[0]
