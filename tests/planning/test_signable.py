"""Plans that an advisor would sign, on the public catalog's real pages."""

import random

import pytest

import pathfinder_nb as pf
from pathfinder_nb.planning import solver
from tests.support.advisor import Advisor

START = "Fall 2027"


@pytest.fixture
def plan(real_catalog):
    def make(targets, record=None, **options):
        made = pf.planning.plan(targets, record, real_catalog, start=START, **options)
        assert not pf.planning.review(made, record, real_catalog)["blocks"].any()
        return made

    return make


@pytest.fixture(scope="module")
def advisor():
    return Advisor()


def of_subject(plan, subject):
    return " ".join(sorted(key[3:] for key in plan["course"] if key.startswith(subject)))


def summary(plan):
    return " ".join(pf.info(plan).details["summary"])


@pytest.mark.parametrize(
    ("targets", "record", "subject", "courses"),
    [
        ("MAT 21C", "MAT 21A B, MAT 21B D", "MAT", "21B 21C"),
        ("ARE 100A", "MAT 19A B", "MAT", "19B 19C"),
        ("CHE 118C, BIS 103, NPB 101", "CHE 2A B", "CHE", "118A 118B 118C 2B 2C"),
        ("PHY 9C", None, "MAT", "21A 21B 21C 21D"),
        ("CHE 2A", None, "CHE", "1 2A"),
        ("CHE 2A", "Chemistry placement exam passed", "CHE", "2A"),
        ("CHE 110A", "PHY 7C B, CHE 2C B, MAT 17C B", "MAT", ""),
        ("PSC 41", "PSC 41V B", "PSC", ""),
        ("MAT 27A", "BIS 27A B", "MAT", ""),
        ("MAT 21C", "AP Calculus BC 5", "MAT", "21C"),
        ("CHE 2B", "CHE 2A D", "CHE", "2A 2B"),
        ("ECN 102, ECN 140", None, "STA", "13"),
        ("FRE 21", None, "FRE", "1 2 21 3"),
        ("SPA 100", None, "SPA", "1 100 2 21 22 23 24 3"),
        ("ECS 150", "ECS 32A A", "ECS", "150 154A 32B 32C 34 50"),
    ],
)
def test_the_courses_are_the_ones_that_an_advisor_would_pick(
    plan, targets, record, subject, courses
):
    assert of_subject(plan(targets, record), subject) == courses


def test_a_series_goes_in_its_order_though_the_record_opens_its_second_part(plan):
    made = plan("ARE 100B", "MAT 19A B, ECN 1A A")
    calculus = made[made["course"].str.startswith("MAT")]
    assert calculus["course"].is_monotonic_increasing and calculus["term"].is_unique


@pytest.fixture
def first_sound_plan(monkeypatch):
    """Under a tight cap, to prove that no plan is shorter would take minutes."""
    monkeypatch.setattr(solver, "_shortened", lambda _, schedule, __: solver.Found(schedule, True))


def test_a_long_chain_under_a_tight_cap_keeps_to_one_series(plan, first_sound_plan):
    made = plan("BIM 109", max_units=8)
    assert of_subject(made, "CHE") == "1 2A 2B 2C"


def test_a_pin_under_a_tight_cap_has_its_prerequisites_first(plan, first_sound_plan):
    made = plan("ECN 111AY, ECS 150", max_units=5, pin="ECN 111AY=Spring 2028")
    assert sorted(made["course"][:3]) == ["ECN111AY", "ECN1A", "ECN1B"]


@pytest.mark.parametrize(
    ("targets", "cap", "pin", "cause"),
    [
        ("BIM 109", 5, None, "needs BIM20: BIM20 and BIM20L must share a term: 6 units"),
        ("PHY 154", 8, None, "PHY110B, PHY115A and PHY154 must share a term: 12 units"),
        ("EME 108, ECH 145A", 6, "EME 108=Spring 2030", "no room .* placed: EME108"),
        ("MAT 124", 8, "MAT 124=Winter 2029", "cannot be done in time: MAT22B[.]"),
        ("MCB 160L", 16, "MCB 120=Spring 2028", "MCB120 must be taken together with MCB120L"),
    ],
)
def test_a_part_time_student_is_told_the_one_cause(
    plan, first_sound_plan, targets, cap, pin, cause
):
    with pytest.raises(pf.planning.NoPlanError, match=cause) as raised:
        plan(targets, max_units=cap, pin=pin)
    assert sum("also accepts" not in each for each in raised.value.blockers) == 1


@pytest.mark.parametrize(("target", "record"), [("ABT 150", "LED 150 A"), ("PHY 30", "GEL 30 A")])
def test_a_course_passed_under_a_former_name_is_not_planned_again(real_catalog, target, record):
    with pytest.raises(pf.planning.NoPlanError, match="earns no credit after"):
        pf.planning.plan(target, record, real_catalog)


def test_an_incomplete_is_finished_and_not_repeated(plan):
    assert "finish that with the instructor" in plan("MAT 21B", "MAT 21A I")["why"].iloc[0]


def test_a_beginner_keeps_to_one_series(plan):
    made = plan("ECS 150, ECS 171")
    calculus = {
        key[3:5] for key in made["course"] if key[:5] in ("MAT16", "MAT17", "MAT19", "MAT21")
    }
    assert len(calculus) == 1 and "16" not in calculus and "series" not in summary(made)


@pytest.mark.parametrize("major", [None, "Economics"])
def test_the_courses_for_majors_are_left_to_majors(plan, major):
    made = plan("ECS 150", "ECS 32A B", major=major)
    assert {"ECS32B", "ECS32C", "ECS34"} <= set(made["course"]) and "36" not in of_subject(
        made, "ECS"
    )
    assert "Pass Two" in made.set_index("course")["findings"]["ECS150"]
    assert ("supposes that you change major" in str(pf.info(made).notes)) == bool(major)


def test_a_major_takes_the_series_for_majors_and_is_told_why(plan):
    made = plan("ECS 150", "ECS 32A B", major="Computer Science")
    assert {"ECS36A", "ECS36B", "ECS36C"} <= set(made["course"]) and "ECS32B" not in set(
        made["course"]
    )
    assert "both the ECS 32 and the ECS 36 series" in summary(made)
    assert "only 2 units after ECS32A" in made.set_index("course")["findings"]["ECS36A"]


def test_standing_waits_for_the_units(plan):
    made = plan("UWP 101")
    assert made["term"].iloc[-1] == "Spring 2030" and "needs 90 units first" in summary(made)
    junior = pf.Record.parse("UWP 1 B\n" + "\n".join(f"ABC {n} A 5 units" for n in range(20, 38)))
    assert plan("UWP 101", junior)["term"].tolist() == [START]


def test_a_low_pass_says_whether_the_goal_needs_better(plan):
    assert "passed MAT21B with a D, and nothing in this goal" in summary(
        plan("MAT 21B", "MAT 21B D")
    )
    both = plan("MAT 21B, MAT 21C", "MAT 21A B, MAT 21B D")
    assert "passed MAT21B with a D, but this goal needs C- or better" in summary(both)


def test_next_courses_go_on_with_the_series_and_earn_credit(real_catalog):
    record = "MAT 21A B, MAT 21B B, ECS 32A A, PSC 41V B"
    found = list(pf.planning.next_courses(record, real_catalog)["course"])
    assert {"MAT21C", "ECS32B"} <= set(found[:4])
    assert not {"MAT17A", "MAT17B", "MAT19A", "PSC41", "ECS32AV", "CHE3A"} & set(found)
    assert pf.planning.next_courses(record, real_catalog, goal="PHY 9B")["course"][0] in (
        "PHY9A",
        "MAT21C",
    )


def test_a_checker_that_shares_no_code_finds_no_fault(real_catalog, advisor):
    made = 0
    for targets, record, major, cap in advisor.cases(60, seed=1):
        try:
            plan = pf.planning.plan(targets, record, real_catalog, None, START, cap, major=major)
        except pf.planning.NoPlanError:
            continue
        made += 1
        faults = advisor.faults(
            {START: []} | plan.groupby("term", sort=False)["course"].agg(list).to_dict(),
            record,
            major,
        )
        supposes_a_major = "supposes that you change major" in str(pf.info(plan).notes)
        assert [
            each for each in faults if not (supposes_a_major and each[0] == "restriction")
        ] == []
    assert made > 40


def test_review_finds_each_planted_fault_and_no_other(real_catalog, advisor):
    rng = random.Random(1)
    for plan, record, major in advisor.sound_plans(40, seed=1):
        assert not pf.planning.review(plan, record, real_catalog, major=major)["blocks"].any()
        plan, record, major, _, term, course = advisor.planted(plan, record, major, rng)
        found = pf.planning.review(plan, record, real_catalog, major=major).query("blocks")
        assert (term, course or "") in set(
            zip(found["term"], found["course"].fillna(""), strict=True)
        )
