import pickle
import re

import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.planning import solver
from tests.support import plans
from tests.support.real_campus import records
from tests.support.servers import serving

COURSES = {
    "ABC1": (4, ""),
    "ABC2": (4, "ABC 001 C- or better"),
    "ABC3": (4, "ABC 002 B or better; XYZ 001 (can be concurrent) or XYZ 002"),
    "ABC4": (4, "ABC 002 or placement exam; upper division standing"),
    "XYZ1": (3, ""),
    "XYZ2": (5, ""),
    "LAB1": (2, "LEC 001 required concurrently"),
    "LEC1": (4, "LAB 001 required concurrently"),
    "CYC1": (4, "CYC 002"),
    "CYC2": (4, "CYC 001"),
    "NEW1": (4, "OLD 001; or consent of instructor"),
    "VAR1": ("1-5", ""),
}


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return plans.catalog_of(COURSES, tmp_path_factory.mktemp("catalog"))


@pytest.fixture
def plan(catalog):
    def make(targets="ABC 3", record=None, **options):
        return pf.planning.plan(targets, record, catalog, **{"start": "Fall 2026"} | options)

    return make


def placed(plan):
    return [f"{row.course} {row.term}" for row in plan.itertuples()]


def summary(plan):
    return " ".join(pf.info(plan).details["summary"])


def test_each_row_says_why_and_cites_its_rule(plan):
    made = plan()
    assert list(made.columns[:4]) == ["term", "course", "units", "why"]
    assert placed(made) == [
        "ABC1 Fall 2026",
        "XYZ1 Fall 2026",
        "ABC2 Winter 2027",
        "ABC3 Spring 2027",
    ]
    row = made.set_index("course").loc["ABC2"]
    assert (row["why"], row["minimum_grade"], row["needs"]) == ("Needed for ABC3.", "B", "ABC1")
    assert COURSES["ABC3"][1] in row["rule"]
    assert list(made["course"][made["on_chain"]]) == ["ABC1", "ABC2", "ABC3"]
    assert "This chain sets the length: ABC1 → ABC2 → ABC3." in summary(made)


def test_a_plan_carries_provenance_and_is_personal_with_a_record(plan):
    assert set(plan()["prov_source"]) == {"derived"}
    made = plan(record={"ABC 1": "A"})
    assert set(made["prov_source"]) == {"student"} and set(made["prov_url"]) == {"catalog.csv"}
    assert made["prov_complete"].all() and not made["prov_demo"].any()
    assert not plan(record=pf.Record.parse("ABC 1 A\nsomething else"))["prov_complete"].any()


@pytest.mark.parametrize(
    ("grade", "left", "assumed"),
    [
        ("B", ["ABC3"], None),
        ("D", ["ABC2", "ABC3"], None),
        ("in progress", ["ABC3"], "You get B or better in ABC2"),
        ("transfer", ["ABC3"], "ABC2 counts"),
    ],
)
def test_the_record_decides_what_is_left(plan, grade, left, assumed):
    made = plan(record={"abc1": "A", "XYZ 002": "P", "ABC 2": grade})
    assert list(made["course"]) == left
    assert made["assumes"].isna().all() if assumed is None else assumed in made["assumes"].iloc[0]


def test_a_target_that_is_passed_leaves_an_empty_plan(plan):
    made = plan("ABC 1", {"ABC 1": "C"})
    assert made.empty and "Already on your record: ABC1" in summary(made)


def test_a_plan_counts_on_an_exam_only_when_told_to(plan):
    careful, bold = plan("ABC 4"), plan("ABC 4", cautious=False)
    assert list(careful["course"]) == ["ABC1", "ABC2", "ABC4"]
    assert (
        careful["way_round"].iloc[-1] == "placement exam"
        and "90 units" in careful["assumes"].iloc[-1]
    )
    assert re.findall("“(.*)”", bold["assumes"].item()) == ["placement exam"]
    assert "in place of ABC1 and ABC2. The cautious plan does not" in str(pf.info(bold).notes)
    assert (
        "You said that you meet this: “placement exam”"
        in careful.what_if(meet="ABC 4")["assumes"].item()
    )


def test_loads_are_even_at_no_cost_in_terms(tmp_path):
    chain = {f"ABC{n}": (3, f"ABC {n - 1:03}" if n > 1 else "") for n in range(1, 7)}
    free = {f"XYZ{n}": (4, "") for n in range(1, 11)}
    made = pf.planning.plan(["ABC6", *free], None, plans.catalog_of(chain | free, tmp_path))
    assert made.groupby("term", sort=False)["units"].sum().tolist() == [11, 11, 11, 11, 7, 7]


def test_full_terms_of_the_plan_itself_bring_standing_sooner(tmp_path):
    courses = {f"XYZ{n}": (4, "") for n in range(1, 28)} | {"ABC101": (4, "Junior standing")}
    made = pf.planning.plan(list(courses), None, plans.catalog_of(courses, tmp_path), start=202610)
    assert made.set_index("course")["term"]["ABC101"] == made["term"].iloc[-1] == "Fall 2028"


def test_a_retake_is_moved_and_the_failed_attempt_stays(plan):
    failed = plan().what_if(fail="ABC 2")
    assert placed(failed.what_if(pin="ABC 2=Spring 2027")) == placed(failed)
    moved = placed(failed.what_if(move="ABC 2=Fall 2027"))
    assert moved[2:] == ["ABC2 Winter 2027", "ABC2 Fall 2027", "ABC3 Winter 2028"]
    assert placed(plan(fail="ABC 2", move="ABC 2=Fall 2027")) == moved
    with pytest.raises(pf.InvalidArgumentError, match="only after that"):
        failed.what_if(move="ABC 2=Winter 2027")


def test_a_cap_that_sets_the_length_is_named(plan):
    made = plan(["ABC 2", "XYZ 2", "VAR 1"], max_units=5)
    assert "3 terms and 14 units" in summary(made) and "The cap of 5 units" in summary(made)
    assert "the fewest of its 1 to 5 units" in str(made["assumes"].tolist())


def test_seasons_summers_and_pins(plan, tmp_path):
    seasons = {"ABC1": ["winter"], "ABC2": ["winter", "summer"], "XYZ2": ["summer"]}
    grades = plans.grades_of(seasons, tmp_path)
    made = plan("ABC 2", grades=grades)
    assert placed(made) == ["ABC1 Winter 2027", "ABC2 Winter 2028"] and list(made["gpa"]) == [3, 3]
    assert "ABC2 waits for Winter 2028, since it has run only in winter and summer" in summary(made)
    assert "ends sooner: in Summer 2027" in summary(made.what_if(summer=2027))
    pinned = made.what_if(pin={"ABC 1": 202610})
    assert "only in winter" in pinned["assumes"].iloc[0] and pinned["was"].iloc[0] == "Winter 2027"
    assert "never show it" in plan("XYZ 1", grades=grades)["assumes"].item()
    with pytest.raises(pf.planning.NoPlanError, match="XYZ2 has run only in summer"):
        plan("XYZ 2", grades=grades)
    assert placed(plan("XYZ 2", grades=grades, summer=True)) == ["XYZ2 Summer 2027"]


def test_a_ban_and_a_move_show_what_changes(plan):
    banned = plan(ban="xyz 001")
    assert dict(banned[["course", "change"]].dropna().to_numpy()) == {"XYZ2": "added"}
    assert "still ends in Spring 2027. Added: XYZ2. No longer needed: XYZ1." in summary(banned)
    moved = plan(move="ABC 2 to Spring 2027")
    assert placed(moved)[-2:] == ["ABC2 Spring 2027", "ABC3 Fall 2027"]
    assert "ABC3 moves from Spring 2027 to Fall 2027" in summary(moved)
    assert placed(moved.what_if(move={"ABC2": "Winter 2027"})) == placed(plan())


def test_failing_a_planned_course_keeps_what_came_before(plan):
    made = plan(fail="ABC 2")
    assert placed(made)[2:] == ["ABC2 Winter 2027", "ABC2 Spring 2027", "ABC3 Fall 2027"]
    assert list(made["change"].fillna("")) == ["", "", "failed", "repeated", "moved"]
    assert pf.info(made).details["chain"] == ["ABC1", "ABC2", "ABC2", "ABC3"]
    assert made["needs"].iloc[-1] == "ABC2, XYZ1" and set(made["prov_source"]) == {"student"}
    assert plan(fail=["ABC 2", "ABC 1"])["term"].iloc[-1] == "Winter 2028"
    assert placed(plan("LAB 1", fail="LEC 1"))[:2] == ["LAB1 Fall 2026", "LEC1 Fall 2026"]


def test_failing_a_course_in_progress_plans_it_again(plan):
    made = plan("ABC 2", {"ABC 1": "in progress"}, fail="ABC 1")
    assert placed(made) == ["ABC1 Fall 2026", "ABC2 Winter 2027"]
    assert "ends later: in Winter 2027, not Fall 2026" in summary(made)


@pytest.mark.parametrize(
    ("targets", "options", "cause"),
    [
        ("CYC 1", {}, "CYC1 needs CYC2 needs CYC1: these courses ask for each other"),
        ("NEW 1", {}, "NEW1 needs OLD1: OLD1 is not in the catalog.*consent of instructor"),
        ("ABC 3", {"record": {"ABC 2": "C"}}, "passed ABC2 .C., so ABC2 earns no credit again"),
        ("ABC 99", {}, "ABC99 is not in the catalog"),
        ("ABC 3", {"ban": "XYZ 1, XYZ 2"}, "you banned XYZ1.*you banned XYZ2"),
        ("XYZ 2", {"max_units": 4}, "XYZ2 has 5 units, over the cap of 4"),
        ("LAB 1", {"max_units": 5}, "LAB1 and LEC1 must share a term: 6 units"),
        ("ABC 3", {"pin": "ABC 3=Winter 2027"}, "ABC3 cannot be in Winter 2027.*ABC2"),
        ("ABC 1", {"pin": "ABC 1=202610, XYZ 2=202610", "max_units": 8}, "9 units, over the cap"),
        ("ABC 3", {"pin": "ABC 3=Spring 2027", "max_units": 5}, "no room .* ABC3 .Spring 2027"),
        ("LAB 1", {"pin": "LAB 1=202610, LEC 1=202701"}, "LAB1 must be taken together with LEC1"),
    ],
)
def test_where_no_plan_exists_it_says_what_blocks_it(plan, targets, options, cause):
    with pytest.raises(pf.planning.NoPlanError, match=cause):
        plan(targets, **options)


@pytest.mark.parametrize(
    ("needs", "cause"),
    [
        ("XYZ 002 required concurrently or ABC 001 required concurrently", "no room for LAB2,"),
        ("ABC 002; XYZ 001 required concurrently; ABC 003", "all the rules of LAB2,"),
    ],
)
def test_a_tangle_is_laid_to_its_course_and_to_the_cap_only_if_that_is_so(tmp_path, needs, cause):
    catalog = plans.catalog_of(COURSES | {"ABC3": (4, "XYZ 001"), "LAB2": (2, needs)}, tmp_path)
    with pytest.raises(pf.planning.NoPlanError, match=cause):
        pf.planning.plan("VAR 1, LAB 2", None, catalog, max_units=5)


def test_corequisites_over_the_cap_are_refused_with_no_search(plan, monkeypatch):
    monkeypatch.setattr(solver, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(pf.planning.NoPlanError, match="LAB1 and LEC1 must share a term"):
        plan("ABC 3, LAB 1", max_units=5)


@pytest.mark.parametrize(
    ("targets", "options", "cause"),
    [
        ([], {}, "Name the courses"),
        ("calculus", {}, "not a course code"),
        ([f"ABC {n}" for n in range(101)], {}, "at most 100"),
        ("ABC 1", {"start": "soon"}, "not a term"),
        ("ABC 1", {"max_units": 0}, "from 1 to 40"),
        ("ABC 1", {"max_units": float("nan")}, "from 1 to 40"),
        ("ABC 1", {"move": "ABC 1"}, "Say where ABC1 moves"),
        ("ABC 1", {"pin": {"ABC 1": "Fall 2020"}}, "cannot go in Fall 2020"),
        ("ABC 1", {"summer": "Fall 2027"}, "names no summer"),
        ("ABC 1", {"fail": "XYZ 1"}, "neither on the record nor in the plan"),
        ("ABC 1", {"grades": "grades.csv"}, "takes a pf.Grades"),
        ("ABC 1", {"grades": pf.Grades(demo=True)}, "never share a plan"),
    ],
)
def test_bad_input_names_its_cause(plan, targets, options, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        plan(targets, **options)


@pytest.mark.parametrize(
    "targets",
    [
        "abc 002，ｘｙｚ１",
        "ABC2 and XYZ-1",
        "ABC 2 XYZ 1",
        pd.Series(["ABC2", "XYZ1"]),
        {"XYZ 1", "ABC 2"},
    ],
)
def test_targets_are_read_as_people_write_them(plan, targets):
    assert placed(plan(targets, start="2026年秋季")) == placed(plan(["ABC2", "XYZ1"], start=202610))


def test_a_plan_starts_after_the_last_term_of_the_record(catalog):
    record = pf.Record.parse("Winter 2090\nABC 1 in progress")
    assert placed(pf.planning.plan("ABC 2", record, catalog)) == ["ABC2 Spring 2090"]


def test_a_plan_is_a_dataframe_and_an_edited_one_is_no_more_than_that(plan):
    made = plan()
    assert type(made.head()) is pd.DataFrame and pickle.loads(pickle.dumps(made)).equals(made)
    made.loc[0, "term"] = "Fall 2030"
    with pytest.raises(pf.InvalidArgumentError, match="was edited"):
        made.what_if(ban="XYZ 1")


def test_a_checklist_is_planned_by_its_soonest_alternative(plan):
    rule = "Complete ABC 001 and (ABC 003 or XYZ 002) with a C or better. Attend an interview."
    record = {"ABC 1": "in progress"}
    made = plan(pf.planning.checklist(rule, record), record)
    assert placed(made) == ["XYZ2 Fall 2026"] and made["minimum_grade"].item() == "C"
    assert made["rule"].item() in rule and "Attend an interview" in str(pf.info(made).notes)
    assert list(made.what_if(fail="ABC 1")["course"]) == ["ABC1", "XYZ2"]


@pytest.mark.slow
def test_the_real_computer_science_rule(real):
    (rule,) = [row for row in records("majors/ucd_change_of_major") if row["major_code"] == "ECSI"]
    record = dict.fromkeys(["MAT 21A", "MAT 21B", "ECS 32A", "ECS 32B"], "A") | {"ECS 20": "P"}
    with pytest.warns(pf.PathfinderWarning, match="knows no seasons"):
        made = pf.planning.plan(pf.planning.checklist(rule, record), record, real, start=202701)
    assert placed(made) == ["ECS32C Winter 2027", "ECS34 Spring 2027"]
    assert "ECS20" in str(pf.info(made).notes)


def test_coursescope_is_asked_for_a_beginners_chain_and_no_more(demo):
    with pytest.warns(pf.PathfinderWarning, match="knows no seasons"):
        made = pf.planning.plan("CODE 30", {"CALC 10A": "B", "CODE 10": "A"}, demo)
    asked = [reply.url.rsplit("/", 1)[1] for reply in pf.info(made).requests]
    assert sorted(made["course"]) == ["CODE15", "CODE20", "CODE30"]
    assert sorted(asked) == sorted(set(demo.prerequisites("CODE 30")["course"]))
    assert made["prov_demo"].all() and made["prov_url"].str.contains("/catalog/courses/").all()


def test_a_failed_request_is_an_error_but_missing_professors_are_a_note(catalog):
    with serving(coursescope_app()) as origin:
        gone = pf.CourseScope(origin)
    with pytest.raises(pf.NetworkError):
        pf.planning.plan("CODE 30", None, gone)
    made = pf.planning.plan("ABC 1", None, catalog, reviews=gone)
    assert "professors could not be looked up" in pf.info(made).notes[-1]


def test_the_best_professor_is_not_the_one_with_one_lucky_review(demo):
    made = pf.planning.plan("CALC 10A", "CALC 5 A", pf.Catalog(demo=True), reviews=demo)
    assert made["best_professor"].item() == "Odalys Fernwhisk" and made["best_n"].item() == 20


def test_a_plan_speaks_chinese(plan, monkeypatch):
    monkeypatch.setenv("PATHFINDER_LANGUAGE", "zh")
    made = plan(["ABC 3", "VAR 1"], {"ABC 1": "在修"}, fail="ABC 2")
    said = [*made["why"], *made["assumes"].dropna(), summary(made), *pf.info(made).notes]
    assert not re.search("[a-z]{3}", " ".join(said)) and made["term"].iloc[0] == "Fall 2026"


def test_next_courses_puts_first_what_the_record_opens(catalog):
    found = pf.planning.next_courses({"ABC 1": "in progress", "XYZ 1": "F"}, catalog)
    assert list(zip(found["course"], found["status"], strict=True)) == [
        ("ABC2", "conditional"),
        *[(key, "met") for key in ("XYZ1", "XYZ2", "VAR1")],
        ("ABC4", "unknown"),
    ]
    assert list(pf.planning.next_courses(None, catalog, "xyz")["course"]) == ["XYZ1", "XYZ2"]


def test_unlocks_says_whether_the_course_would_be_enough(catalog):
    found = pf.planning.unlocks("abc 002", catalog, {"XYZ 2": "B"})
    assert found[["course", "role", "status"]].to_numpy().tolist() == [
        ["ABC3", "required", "met"],
        ["ABC4", "alternative", "unknown"],
    ]
    with pytest.warns(pf.PathfinderWarning, match="OLD1 is not in the catalog"):
        assert list(pf.planning.unlocks("OLD 1", catalog)["course"]) == ["NEW1"]
    with pytest.raises(pf.NotFoundError):
        pf.planning.unlocks("ABC 99", catalog)


def test_without_a_catalog_file_only_reviewed_courses_are_looked_at(demo):
    with pytest.warns(pf.PathfinderWarning, match="Only the reviewed courses of CODE"):
        opened = pf.planning.next_courses({"CODE 10": "A"}, demo)
        unlocked = pf.planning.unlocks("CODE 15", demo)
    assert opened["course"].iloc[0] == "CODE15" and "CODE30" in list(unlocked["course"])
    assert not opened["prov_complete"].any()


def test_an_export_keeps_a_file_that_is_not_an_earlier_plan(tmp_path):
    plan, path = pf.planning.plan("CODE 15", None, pf.Catalog(demo=True)), tmp_path / "plan.html"
    path.write_text("my own page")
    plan.export(path)
    plan.what_if(pin="WORD 1").export(path)
    assert [each.read_text() for each in tmp_path.glob("*kept*")] == ["my own page"]


def test_the_offices_grade_files_are_used_by_default(real_catalog, monkeypatch, tmp_path):
    rows = (f"20{year}10,1,MAT,021A,Name,A,B,40" for year in (23, 24))
    others = (f"20{year}0{part},2,UWP,001,Name,A,B,40" for year in (23, 24) for part in (1, 3))
    (path := tmp_path / "grades.csv").write_text(
        "\n".join(["TERM,CRN,SUBJ,CRSE,ILNAME,IFNAME,GRADE,CNTOFGRADE", *rows, *others])
    )
    monkeypatch.setenv("PATHFINDER_GRADES", str(path))
    plan = pf.planning.plan("MAT 21A", None, real_catalog, start="Winter 2030", cautious=False)
    assert list(plan.term) == ["Fall 2030"]
