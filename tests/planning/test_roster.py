import pandas as pd
import pytest

import pathfinder_nb as pf

roster = pf.planning.roster

RULE = "Complete CALC 10A and CALC 10B with a C- or better. Meet with an advisor."
FILE = """Advisees of Fall

Student ID;Name;Course;Grade;Term;Notes
1;Ann Lee;CALC 10A;A;Fall 2025;may transfer
1.0;"Lee, Ann";calc 010b;B+;Winter 2026;
2;Ann Lee;CALC 10A;F;Fall 2025;
3;<b>Bo</b> ../Wu;CALC 10A;B;Fall 2025;
3;<b>Bo</b> ../Wu;CALC 10A;B;Fall 2025;
4;Cy Oh;CALC 10A;B;Fall 2025;
4;Cy Oh;CALC 10B;Q;Winter 2026;
4;Di Ng;CODE 10;D+;Winter 2026;
5;Ed Po;CALC 10A;IP;;
6;Flo Ra;;;;
"""


@pytest.fixture
def made(tmp_path):
    def make(text=FILE, **goal):
        (path := tmp_path / "advisees.csv").write_text(text)
        goal = {"start": "Fall 2027", "pages": tmp_path / "pages"} | goal
        with pytest.warns(pf.PathfinderWarning, match="advisees.csv, row 10: Its grade"):
            return roster(path, pf.Catalog(demo=True), **goal).set_index("student_id")

    return make


@pytest.mark.parametrize("goal", [{"targets": "CALC 10B"}, {"major": RULE}])
def test_each_student_gets_what_is_left_what_is_at_risk_and_a_finish(made, goal):
    rows = made(FILE + "Total;;;;;\n", **goal)
    assert rows.status.to_dict() == {
        **{"2": "at risk", "4": "unknown", "5": "on track"},
        **{"3": "on track", "6": "on track", "1": "no course left"},
    }
    assert rows.index[0] == "2"
    assert "CALC10A must be taken again" in rows.at_risk["2"]
    assert (rows.remaining["3"], rows.earliest_finish["3"]) == ("CALC10B", "Fall 2027")
    assert rows.record_gpa["1"] == pytest.approx(3.65)
    assert rows.prov_complete.tolist() == (rows.bad_rows == 0).tolist()
    assert set(rows.prov_source) == {"student"} and set(rows.prov_url) == {"advisees.csv"}


def test_a_row_agrees_with_that_students_own_plan(made, demo):
    rows = made(targets="CALC 10B", grades=pf.Grades(demo=True))
    for id_, record in {"2": {"CALC 10A": "F"}, "3": {"CALC 10A": "B"}, "6": {}}.items():
        plan = pf.planning.plan("CALC 10B", record, demo, pf.Grades(demo=True), "Fall 2027")
        assert rows.remaining[id_] == ", ".join(plan.course)
        assert rows.earliest_finish[id_] == plan.term.iloc[-1]


def test_bad_rows_are_listed_and_the_rest_go_on(made):
    rows = made(
        FILE + ";;CODE 10;A;;\n;Cy Oh;CODE 10;A;;\n5;Ed Po;Calculus;A;;\n", targets="CODE10"
    )
    bad = pf.info(rows).details["bad_rows"]
    assert bad.place.str.extract(r"row (\d+)")[0].tolist() == ["10", "11", "14", "15", "16"]
    assert bad.problem.nunique() == 5
    assert rows.bad_rows[rows.bad_rows > 0].to_dict() == {"4": 3, "5": 1, "6": 1}


def test_a_page_holds_nobody_elses_data_and_is_replaced_next_time(made, tmp_path):
    made(major=RULE)
    rows = made(targets="CALC 10B")
    pages = {path.name: path.read_text() for path in (tmp_path / "pages").iterdir()}
    assert len(pages) == len(rows)
    for name, text in pages.items():
        assert sum(each in text for each in ("Ann Lee", "Bo", "Cy Oh", "Ed Po", "Flo Ra")) == 1
        assert "Di Ng" not in text and "D+" not in text and "<b>" not in text
        assert ("CALC10A: F" in text) == (name == "Ann-Lee-2.html")


def test_coursescope_is_asked_once_a_course_however_many_students(demo):
    students = pd.DataFrame({"student": range(40), "course": "CALC 10A", "grade": "B"})
    few, many = (roster(rows, demo, targets="CODE 30") for rows in (students.head(1), students))
    assert len(many) == 40
    assert len(pf.info(many).requests) == len(pf.info(few).requests)


def test_a_gpa_that_the_courses_left_cannot_reach_is_a_risk():
    students = pd.DataFrame({"student": ["x", "y"], "course": "CALC 10A", "grade": ["C", "A"]})
    rule = "Complete CALC 10A and CALC 10B with a GPA of at least 3.5."
    rows = roster(students, pf.Catalog(demo=True), major=rule)
    assert rows.status.tolist() == ["at risk", "on track"]
    assert "Even an A" in rows.at_risk[0]


def test_a_goal_out_of_reach_is_a_row_and_an_empty_roster_is_no_error():
    students = pd.DataFrame({"学生": ["王芳"], "课程": ["CALC 10A"], "成绩": ["在修"]})
    rows = roster(students, pf.Catalog(demo=True), targets="CALC 999")
    assert (rows.student[0], rows.status[0]) == ("王芳", "no plan")
    assert "CALC999" in rows.at_risk[0]
    assert list(roster("", pf.Catalog(demo=True), targets="CALC 10B")) == list(rows)


@pytest.mark.parametrize(
    ("columns", "goal", "cause"),
    [
        (["student", "course", "grade"], {"targets": "CODE 10", "major": RULE}, "one goal at most"),
        (["student", "course", "grade"], {"major": "Economics"}, "programs='Economics'"),
        (["last name", "course", "grade"], {}, "only last names"),
        (["course", "grade", "term"], {"targets": "CALC 10B"}, "no column for Student"),
    ],
)
def test_what_is_missing_is_named(columns, goal, cause):
    with pytest.raises(pf.PathfinderError, match=cause):
        roster(pd.DataFrame([["a", "b", "c"]], columns=columns), pf.Catalog(demo=True), **goal)
