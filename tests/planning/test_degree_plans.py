"""A plan to the degree, a comparison of programs, and near minors."""

import functools

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.planning import solver
from pathfinder_nb.views.plan_picture import plan_html
from tests.support.catalog_site import real_pages, site_of
from tests.support.degrees import faults_of
from tests.support.owls import MAJOR, catalog_with, passed, quietly
from tests.support.programs import TWENTY, each_track
from tests.support.real_campus import SHARED_DATA
from tests.views.test_plan_board import ask, send

START = "Fall 2027"
SECOND_YEAR = passed(
    "CALC10A CALC10B CALC10C CALC20 CODE10 CODE15 CODE20 DATA30 COIN1A WORD1 MUSE1"
)


@functools.cache
def campus():
    return pf.Catalog(demo=True), pf.Grades(demo=True)


def on_the_demo(record=None, program="Computer Science", **options):
    catalog, grades = campus()
    progress = pf.planning.progress(record, catalog, program)
    return pf.planning.plan(progress, record, catalog, grades, START, **options)


def planned(rows, courses=(), record=None, allowed=None, **options):
    with catalog_with(rows, courses) as catalog:
        progress = pf.planning.progress(record, catalog, MAJOR, **allowed or {})
        return pf.planning.plan(progress, record, catalog, None, START, **options)


def loads_of(plan):
    return plan.groupby("term", sort=False)["units"].sum()


def named(plan):
    return list(plan["course"].dropna())


def summary_of(plan):
    return " ".join(pf.info(plan).details["summary"])


def with_units_done(count):
    """A record with general education left aside, of so many units, 64 of them upper-division."""
    lines = [f"OLD {100 + n} B 4 units" for n in range(16)]
    lines += [f"OLD {n} B 4 units" for n in range(1, (count - 64) // 4 + 1)]
    return pf.Record.parse("\n".join(lines))


def test_a_first_year_gets_twelve_full_time_terms_with_all_that_is_asked():
    plan = on_the_demo(program="Economics")
    cards = plan[plan["course"].isna()]
    is_upper = plan["course"].str.match(r"[A-Z]+1\d\d", na=False)
    is_upper |= plan["must_be"].str.contains("upper division", na=False)
    assert len(loads_of(plan)) == 12
    assert loads_of(plan).between(12, 16).all()
    assert plan["units"].sum() == 180
    assert plan["units"][is_upper].sum() >= 64
    assert cards["why"].str.contains("General education|180 units|upper-division").all()
    assert summary_of(plan).startswith("You would finish in Spring 2031")
    assert "length is set by its" in summary_of(plan)
    after = pf.planning.progress(passed(" ".join(named(plan))), campus()[0], "Economics")
    assert set(after["status"][after["major"].notna()]) == {"met"}


@settings(max_examples=15)
@given(
    st.sets(st.sampled_from(sorted(SECOND_YEAR))),
    st.sampled_from(["Computer Science", "Economics", "Mathematics: General"]),
    st.sampled_from([8, 12, 14, 16, 19]),
    st.booleans(),
)
def test_any_plan_keeps_its_cap_reaches_the_units_and_passes_review(held, program, cap, summer):
    catalog, grades = campus()
    record = pf.Record(dict.fromkeys(held, "B"), catalog)
    plan = on_the_demo(record, program, max_units=cap, summer=summer)
    loads = loads_of(plan)
    assert loads.max() <= cap
    assert loads[~loads.index.str.startswith("Summer")].min() >= min(cap, 12)
    assert plan["units"].sum() + record.units >= 180
    assert held.isdisjoint(named(plan))
    found = pf.planning.review(plan.copy(), record, catalog, grades, program.partition(":")[0])
    assert list(found["finding"][found["blocks"]]) == []


def test_a_course_that_counts_twice_is_preferred():
    courses = {"OWL103": (4, "", "SS; ACGH")}
    plan = planned("Choose one: | 4\n- OWL 101\n- OWL 102\n- OWL 103", courses)
    (row,) = plan.dropna(subset="course").itertuples()
    assert (row.course, row.choices) == ("OWL103", "OWL101, OWL102, OWL103")
    assert "general education: SS, ACGH" in row.why
    assert "ACGH" not in " ".join(plan["must_be"].dropna())


def test_a_senior_gets_the_electives_that_finish_soonest():
    courses = {"OWL101": (4, "OWL 001."), "OWL102": (5, "")}
    rows = "Choose one: | 4-5\n- OWL 101\n- OWL 102"
    plan = planned(rows, courses, with_units_done(176), {"waivers": "IGETC"})
    assert named(plan) == ["OWL102"]
    assert list(loads_of(plan)) == [12]
    assert plan["why"].str.contains("does not need these units").sum() == 2


def test_electives_are_chosen_again_if_the_first_choice_cannot_share_a_term():
    courses = {"OWL101": (5, ""), "OWL102": (5, ""), "BAT101": (4, "")}
    rows = "OWL 102 | 5\nChoose one: | 4-5\n- OWL 101\n- BAT 101"
    given = (rows, courses, with_units_done(172), {"waivers": "IGETC"})
    assert sorted(named(planned(*given))) == ["OWL101", "OWL102"]
    plan = planned(*given, max_units=9)
    assert sorted(named(plan)) == ["BAT101", "OWL102"]
    assert plan["term"].nunique() == 1


def test_a_chain_sets_the_date_where_it_is_longer_than_the_units():
    courses = {"OWL2": (4, "OWL 001."), "OWL3": (4, "OWL 002.")}
    plan = planned("OWL 3 | 4", courses, with_units_done(172), {"waivers": "IGETC"})
    assert list(loads_of(plan)) == [12, 12, 12]
    assert "This chain sets the length: OWL1 → OWL2 → OWL3" in summary_of(plan)


def test_a_finished_degree_leaves_nothing_to_plan():
    record = with_units_done(180).updated(passed("OWL1"))
    plan = planned("OWL 1 | 4", (), record, {"waivers": "IGETC"})
    assert plan.empty
    assert summary_of(plan) == "No course is left to plan."


def test_words_that_we_cannot_judge_are_cards_with_their_units():
    plan = planned("Three courses that span the fields. | 12")
    cards = plan[plan["rule"] == "Three courses that span the fields."]
    assert list(cards["units"]) == [4, 4, 4]
    assert cards["why"].str.contains("span the fields").all()
    assert plan["units"].sum() == 180


@pytest.mark.parametrize("listed", ["OWL 1", "OWL 101"])
def test_the_upper_division_is_made_up_even_when_the_units_are_there(listed):
    record = pf.Record.parse(
        "\n".join(f"OLD {n} B 4 units" for n in [*range(1, 32), *range(101, 115)])
    )
    rows = f"Two courses that suit each other, such as: | 8\n- {listed}"
    plan = planned(rows, (), record, {"waivers": "IGETC"})
    assert plan["units"][plan["must_be"] == "upper division"].sum() >= 8
    assert plan["rule"].count() == 2


def test_an_internship_is_planned_for_the_units_that_are_printed():
    plan = planned("OWL 192 | 4", {"OWL192": ("1-12", "")})
    assert list(plan["units"][plan["course"] == "OWL192"]) == [4]
    assert plan["units"].sum() == 180


def test_a_requirement_that_cannot_be_planned_is_said_and_keeps_its_units():
    courses = {"OWL101": (4, "OWL 009."), "OWL9": (4, "", "", {"ends": "Fall Quarter 2026"})}
    with pytest.warns(pf.PathfinderWarning, match="No course could be planned for “OWL 101”.*OWL9"):
        plan = planned("OWL 101 | 4", courses)
    assert list(plan["units"][plan["rule"] == "OWL 101"]) == [4]


def test_a_programs_checklist_plans_its_courses_and_no_more():
    with catalog_with("OWL 101 | 4\nOWL 2 | 4", {"OWL101": (4, "OWL 001.")}) as catalog:
        rows = pf.planning.checklist(catalog.program(MAJOR), passed("OWL2"))
        assert list(pf.planning.plan(rows, None, catalog)["course"]) == ["OWL1", "OWL101"]


def test_leaving_out_the_rows_that_are_met_does_not_free_their_courses():
    rows = "OWL 101 | 4\nChoose 4 units from any upper division OWL course. | 4"
    with catalog_with(rows) as catalog:
        progress = pf.planning.progress(passed("OWL101"), catalog, MAJOR)
        plan = pf.planning.plan(progress[progress["status"] != "met"], None, catalog)
    assert len(named(plan)) == 1
    assert plan["units"].sum() == 176


def test_a_substitution_and_a_waiver_hold_in_the_plan():
    allowed = {"substitutions": {"OWL 1": "OWL 3"}, "waivers": "OWL 2"}
    plan = planned("OWL 1 | 4\nOWL 2 | 4", allowed=allowed)
    assert named(plan) == ["OWL3"]
    assert set(plan["prov_source"]) == {"student"}


def test_the_majors_own_courses_are_open_to_one_who_would_change_into_it():
    courses = {
        "OWL101": (4, "", "", {"Enrollment Restriction(s)": "Open to Owl Studies majors only."})
    }
    plan = planned("OWL 101 | 4", courses, major="History")
    assert named(plan) == ["OWL101"]
    assert "changed from History to Owl Studies" in pf.info(plan).details["warnings"][0]


# What if.


def test_pin_move_and_ban():
    plan = on_the_demo(SECOND_YEAR)
    elective = plan["course"][plan["choices"].notna()].iloc[-1]
    changed = plan.what_if(
        pin={"FOLK 10": "Winter 2028"}, move={"CODE 140": "Fall 2029"}, ban=elective
    )
    terms = dict(zip(changed["course"], changed["term"], strict=True))
    assert (terms["FOLK10"], terms["CODE140"]) == ("Winter 2028", "Fall 2029")
    assert elective not in terms
    assert changed["units"].sum() == plan["units"].sum()
    with pytest.raises(pf.planning.NoPlanError, match="You banned CODE140"):
        plan.what_if(ban="CODE 140")
    with pytest.raises(pf.planning.NoPlanError, match="CODE140 cannot be in Fall 2027"):
        plan.what_if(pin={"CODE 140": START})


def test_a_fail_is_made_up_afterwards_and_not_with_hindsight():
    plan = on_the_demo(SECOND_YEAR)
    failed = plan.what_if(fail="CODE 140")
    when = plan["term"][plan["course"] == "CODE140"].item()
    assert loads_of(failed)[:when].equals(loads_of(plan)[:when])
    assert failed["units"][failed["change"] != "failed"].sum() >= plan["units"].sum()
    assert list(failed["change"][failed["course"] == "CODE140"]) == ["failed", "repeated"]


def test_a_summer_brings_the_date_nearer():
    assert "It now ends sooner" in summary_of(on_the_demo(SECOND_YEAR).what_if(summer=2028))


def test_a_cap_that_no_degree_fits_is_an_error():
    with pytest.raises(pf.planning.NoPlanError, match="over the cap of 3"):
        planned("OWL 1 | 4", max_units=3)
    with pytest.raises(pf.planning.NoPlanError, match="Raise the cap"):
        planned("OWL 9 | 2", {"OWL9": (2, "")}, max_units=2)


def test_past_its_time_it_gives_its_best_plan_and_says_so(monkeypatch):
    monkeypatch.setattr(solver, "TIME_LIMIT_SECONDS", 0)
    rows = "\n".join(f"BAT {n} | 5" for n in range(1, 5))
    courses = {f"BAT{n}": (5, "") for n in range(1, 5)}
    with pytest.warns(pf.PathfinderWarning, match="may not be the shortest"):
        plan = planned(rows, courses, with_units_done(160), {"waivers": "IGETC"}, max_units=9)
    assert len(named(plan)) == 4
    assert not plan["prov_complete"].any()


def test_a_review_counts_the_first_terms_though_they_have_only_electives():
    courses = {"OWL101": (4, "Upper division standing.")}
    with catalog_with("OWL 101 | 4", courses) as catalog:
        plan = pf.planning.plan(pf.planning.progress(None, catalog, MAJOR), None, catalog)
        assert pf.planning.review(plan.copy(), None, catalog).empty


def test_one_students_waivers_reach_nobody_in_a_roster():
    progress = pf.planning.progress(None, campus()[0], "Economics", waivers="COIN 1B")
    students = pd.DataFrame({"Student": ["A"], "Course": ["COIN 1A"], "Grade": ["B"]})
    assert "COIN1B" in pf.planning.roster(students, campus()[0], targets=progress).remaining[0]


def test_coursescope_will_not_do_as_the_catalog(demo):
    progress = pf.planning.progress(None, campus()[0], "Economics")
    with pytest.raises(pf.InvalidArgumentError, match=r"needs pf\.Catalog"):
        pf.planning.plan(progress, None, demo)


# The board.


def cards_of(board):
    return [card for column in board._view["cards"] for card in column]


def test_an_open_elective_offers_courses_that_fit_and_taking_one_fills_it():
    board = on_the_demo(SECOND_YEAR).board
    card = next(each for each in cards_of(board) if each["title"].startswith("GE: SS"))
    offers = send(board, action="offers", card=card["name"])["result"]
    entries = campus()[0].courses([each["course"] for each in offers])
    assert entries["general_education"].str.contains("(SS)", regex=False).all()
    assert set(entries["course"]).isdisjoint([*SECOND_YEAR, *named(board.plan)])

    open_before = board.plan["must_be"].str.contains("SS").sum()
    ask(board, "pin", f"{offers[0]['course']}={card['term']}")
    assert board.plan["must_be"].str.contains("SS").sum() == open_before - 1


def test_offers_give_the_official_gpa_and_a_rating():
    board = on_the_demo(SECOND_YEAR).board
    names = [each["name"] for each in cards_of(board) if each["has_choices"] or not each["course"]]
    offers = (
        offer for name in names for offer in send(board, action="offers", card=name)["result"]
    )
    assert any("GPA" in facts and "★" in facts for facts in (str(e["facts"]) for e in offers))


def test_a_saved_plan_is_drawn_and_its_export_is_reviewed_with_its_electives(tmp_path):
    plan = on_the_demo()
    plan.to_csv(tmp_path / "plan.csv", index=False)
    saved = pd.read_csv(tmp_path / "plan.csv")
    assert plan_html(saved, "en").count(' pf-open"') == plan["course"].isna().sum()
    review = pf.planning.review(plan.export(tmp_path / "plan.xlsx"), None, *campus())
    assert (
        sum(pf.info(review).details["unchosen"].values())
        == plan["units"][plan["course"].isna()].sum()
    )
    assert not review["blocks"].any()


# Switching.


def test_programs_are_compared_beside_the_rule_for_changing(demo):
    rows = pf.planning.compare(
        SECOND_YEAR, campus()[0], ["econ", "math", "stats minor"], campus()[1], demo, start=START
    )
    economics, mathematics, minor = rows.to_dict("records")
    assert (economics["units_that_count"], economics["units_left"]) == (16, 24)
    assert economics["finish"] == on_the_demo(SECOND_YEAR, "Economics")["term"].iloc[-1]
    assert economics["may_change"] == "unmet"
    assert "COIN1B" in economics["to_change"]
    assert mathematics["program"].endswith("General Track")
    assert mathematics["may_change"] == "met"
    assert minor["terms"] < economics["terms"]
    assert pd.isna(minor["change_of_major"])


def test_the_present_major_comes_first_and_its_rule_is_not_asked_for(demo):
    names = ["Economics", "Computer Science"]
    rows = pf.planning.compare(SECOND_YEAR, campus()[0], names, rules=demo, major=names[1])
    assert [name.partition(",")[0] for name in rows["program"]] == names[::-1]
    assert list(rows["change_of_major"].notna()) == [False, True]


def test_minors_within_three_courses():
    near = pf.planning.near_minors(SECOND_YEAR, campus()[0])
    assert near[["program", "courses_left"]].to_numpy().tolist() == [["Statistics, Minor", 3]]
    assert pf.planning.near_minors(passed("CALC10A"), campus()[0]).empty


def test_a_minor_whose_page_is_missing_is_named():
    with catalog_with(
        {"Owls, Minor": "OWL 1 | 4\nOWL 2 | 4", "Bats, Minor": "OWL 3 | 4"}
    ) as catalog:
        catalog.site.pages = {k: v for k, v in catalog.site.pages.items() if "bats-minor" not in k}
        with pytest.warns(pf.PathfinderWarning, match="could not be read: Bats"):
            near = pf.planning.near_minors(passed("OWL1"), catalog)
    assert list(near["remaining"]) == ["OWL2"]
    assert not near["prov_complete"].any()


# The real catalog.


@pytest.fixture(scope="module")
def davis():
    with site_of(real_pages()) as site:
        catalog = pf.Catalog(site.origin)
        yield catalog, quietly(pf.Grades.load, SHARED_DATA / "grades"), catalog.search()


@pytest.mark.slow
@pytest.mark.parametrize("title", TWENTY)
def test_a_first_years_plan_for_a_large_major_is_sound_and_whole(davis, title):
    catalog, grades, entries = davis
    name = each_track(catalog, title)[0].name
    progress = pf.planning.progress(None, catalog, name)
    plan = quietly(pf.planning.plan, progress, None, catalog, grades, START)
    assert list(faults_of(plan, name, catalog, grades, entries)) == []
