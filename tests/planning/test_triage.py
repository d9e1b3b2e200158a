"""Who is at risk, why, and in what order."""

import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.planning import solver
from tests.support.advisees import advisees

TERMS = [
    f"{season} {2022 + year + (season != 'Fall')}"
    for year in range(5)
    for season in ("Fall", "Winter", "Spring")
]
FILLERS = ("MUSE 1", "FOLK 10", "WORD 1")
RULE = "Complete CALC 10A and CALC 10B with a C- or better."


def term(number, *grades, units=4, courses=FILLERS):
    return [(TERMS[number], c, grade, units) for c, grade in zip(courses, grades, strict=False)]


def earned(units):
    """As transfer credit, which is in no GPA."""
    return [
        ("", f"ROCK {n + 1}", "transfer", min(20, units - 20 * n)) for n in range(-(-units // 20))
    ]


GOOD = term(0, "A", "A", "A")


def triage(students, majors=None, **goal):
    rows = [(name, *row) for name, own in students.items() for row in own]
    frame = pd.DataFrame(rows, columns=["Student", "Term", "Course", "Grade", "Units"])
    frame["Major"] = frame.Student.map(majors or {})
    return pf.planning.roster(frame, pf.Catalog(demo=True), **goal).set_index("student")


def test_the_most_urgent_come_first_each_with_its_reason():
    later = ("CODE 10", "COIN 1A", "DATA 13")
    students = {
        "fine": GOOD,
        "part time": GOOD + term(1, "A", courses=later),
        "failed": term(0, "F", "A", "A", "A", courses=("CALC 10A", *FILLERS)),
        "undeclared": GOOD + earned(80),
        "probation": GOOD + term(1, "C-", "C-", "C", courses=later),
        "low": term(0, "D", "D", "C"),
        "lowest": term(0, "F", "F", "C-"),
    }
    rows = triage(students, {"undeclared": "Undeclared - Social Sciences"}, targets="CALC 10B")
    assert rows.reason.fillna("").to_dict() == {
        "lowest": "Subject to disqualification: 0.57 overall.",
        "low": "Subject to disqualification: 1.33 overall.",
        "probation": "On probation (academic notice): 1.80 in Winter 2023.",
        "undeclared": "No major at 92 units, past the deadline of 90 to declare.",
        "failed": "CALC10A must be taken again: F.",
        "part time": "Under full time: 4 units in Winter 2023.",
        "fine": "",
    }
    assert list(rows.index) == list(reversed(students))
    assert list(rows.status) == ["at risk"] * 6 + ["on track"]


@pytest.mark.parametrize(
    "goal", [{}, {"targets": "CALC 10C"}, {"major": RULE}, {"programs": "Computer Science"}]
)
def test_a_course_in_progress_a_withdrawal_and_outside_credit_are_no_risk(goal):
    students = {
        "in progress": GOOD + term(1, "in progress", courses=["CALC 10A"]),
        "AP": [*GOOD, ("", "CALC 10A", "AP", 4), ("", "AP Biology", "5", None)],
        "transfer": [*GOOD, ("", "CALC 10A", "transfer", 4)],
        "withdrew": GOOD + term(0, "W", courses=["CALC 10A"]),
    }
    assert set(triage(students, **goal).status) == {"on track"}


@pytest.mark.parametrize(
    "goal",
    [
        {"major": RULE},
        {"major": f"{RULE} All courses must be taken for a letter grade."},
        {"programs": "Computer Science"},
    ],
)
def test_a_pass_where_a_letter_is_needed_is_a_risk(goal):
    rows = triage({"x": GOOD + term(0, "P", "A", courses=["CALC 10A", "CALC 10B"])}, **goal)
    assert (rows.status["x"], rows.reason["x"]) == (
        "at risk",
        "CALC10A has a P, where a letter grade is needed.",
    )


@pytest.mark.parametrize(
    "goal", [{"targets": "CALC 10B"}, {"major": RULE}, {"programs": "Mathematics"}]
)
@pytest.mark.parametrize(
    ("grades", "risk"),
    [
        (["F", "in progress"], "Repeating CALC10A, after F."),
        (["F", "NP"], "CALC10A takes a third attempt, which needs approval."),
        (["F", "B"], None),
    ],
)
def test_repeats_of_a_needed_course(goal, grades, risk):
    rest = [("CODE 10", "COIN 1A", "DATA 13"), FILLERS]
    own = [
        row
        for n, grade in enumerate(grades)
        for row in term(n, grade, "A", "A", "A", courses=("CALC 10A", *rest[n]))
    ]
    assert triage({"x": own}, **goal).at_risk.replace({pd.NA: None}).fillna("")["x"] == (risk or "")


def test_low_grades_that_a_degree_takes_can_still_be_a_risk():
    students = {
        "blocked": GOOD + term(0, "D", courses=["CALC 10A"]),
        "low": GOOD + term(0, "C-", "C-", courses=["CALC 10A", "CALC 10B"]),
    }
    rows = triage(students, programs="Computer Science")
    assert "CALC10A must be taken again: D." in rows.at_risk["blocked"]
    assert rows.at_risk["low"] == "The GPA in the major's courses is 1.70, under 2.0."


def test_a_rules_gpa_is_that_of_its_own_courses():
    rule = "Complete CALC 10A and CALC 10B with a GPA of at least 2.7."
    students = {
        "good in them": term(0, "C", "C", "C") + term(0, "B", courses=["CALC 10A"]),
        "low in them": term(0, "B", "B", "B") + term(0, "C-", courses=["CALC 10A"]),
    }
    assert triage(students, major=rule).at_risk.dropna().to_dict() == {
        "low in them": "The GPA in the major's courses is 1.70, under 2.7."
    }


def test_the_furthest_past_the_deadline_to_declare_is_first():
    students = {"near": GOOD + earned(70), "past": GOOD + earned(130), "far": GOOD + earned(40)}
    majors = {"near": "Pre-Economics", "past": "undeclared", "far": "Undeclared"}
    rows = triage(students | {"blank": GOOD + earned(90)}, majors)
    assert list(rows.index) == ["past", "near", "blank", "far"]
    assert list(rows.status) == ["at risk", "at risk", "unknown", "on track"]


def test_the_deadline_for_entering_a_major_turns_on_the_present_one():
    students = {
        "unsaid": GOOD + earned(90),
        "declared": GOOD + earned(90),
        "late": GOOD + earned(130),
    }
    rows = triage(students, {"declared": "Economics", "late": "Economics"}, major=RULE)
    assert rows.at_risk.dropna().to_dict() == {
        "late": "A change of major is rare after 135 units, and has 142.",
        "unsaid": "Not ready for the major at 102 units; the deadline to declare is 90.",
    }


def test_the_ceiling_spares_engineering_and_exam_credit():
    many = [("", f"CODE {100 + n}", "B transfer", 20) for n in range(11)]
    students = {"econ": many, "cs": many, "near": [*many[:10], ("", "AP Biology", "5", 20)]}
    rows = triage(students, {"econ": "Economics", "cs": "CS"}, targets="CALC 10A")
    assert rows.at_risk.dropna().to_dict() == {"econ": "At 220 units, against the ceiling of 225."}


def test_loads_are_not_judged_in_a_file_of_only_some_courses():
    rows = triage({"x": term(0, "A") + term(1, "B", courses=["CODE 10"])})
    assert rows.status["x"] == "on track"
    assert "only some courses" in " ".join(pf.info(rows).notes)


def test_each_students_goal_is_their_own_major():
    majors = {"a": "econ", "b": "Computer Science; Statistics minor", "c": "Wizardry", "d": "n/a"}
    with pytest.warns(pf.PathfinderWarning, match="Wizardry"):
        rows = triage(dict.fromkeys(majors, GOOD), majors)
    assert rows.goal.dropna().to_dict() == {
        "a": "Economics AB",
        "b": "Computer Science BS; Statistics Minor",
    }
    assert (rows.index[0], rows.status["c"], rows.status["d"]) == ("c", "unknown", "on track")
    assert rows.units_left["a"] == 168


def test_a_search_that_runs_out_of_time_is_no_verdict(monkeypatch):
    monkeypatch.setattr(solver, "_shortest", lambda *_: solver.Found(None, is_proven=False))
    (row,) = triage({"x": GOOD}, targets="CODE 120").itertuples()
    assert (row.status, row.prov_complete) == ("unknown", False)
    assert "ran out of time" in row.reason


def test_a_page_has_the_way_back_progress_and_a_plan(tmp_path):
    triage({"x": term(0, "F", "D", "B")}, {"x": "Economics"}, pages=tmp_path)
    page = (tmp_path / "x.html").read_text()
    assert "12 units must average 2.667" in page and "Repeating MUSE1 (F), FOLK10 (D)" in page
    assert "requirements met" in page and "You would finish in" in page
    assert "The college decides" in page


def test_progress_is_shown_for_a_large_roster(capsys):
    triage({f"s{n}": GOOD for n in range(600)}, targets="CALC 10B")
    assert "600 of 600 students" in capsys.readouterr().err


@pytest.mark.slow
def test_real_majors_flag_all_in_bad_standing_and_no_strong_student(real_catalog):
    students = advisees(25, seed=1)
    students = students[students.Major != "Undeclared"]
    rows = pf.planning.roster(students, real_catalog)
    bad, strong = rows[rows.standing != "good standing"], rows[rows.record_gpa >= 3.5]
    assert set(bad.status) == {"at risk"} and list(bad.index) == list(range(len(bad)))
    assert len(strong) > 2 and strong.at_risk.dropna().str.startswith("Under full time").all()
