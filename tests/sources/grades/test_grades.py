import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from tests.support.real_campus import SHARED_DATA

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

HEADINGS = "CRN,SUBJ,CRSE,TERM,UNITS,GRADE,ILNAME,IFNAME,CNTOFGRADE\n"
FALL = HEADINGS + (
    "1,MAT,010,202310,4,A,Lee,Ann,6\n"
    "1,MAT,010,202310,4,C^,Lee,Ann,2\n"
    "1,MAT,010,202310,4,P*,Lee,Ann,2\n"
    "1,MAT,010,202310,4,A,Roy,Bo,6\n"
    "1,MAT,010,202310,4,C^,Roy,Bo,2\n"
    "1,MAT,010,202310,4,P*,Roy,Bo,2\n"
    "2,MAT,010,202310,1,B,,,6\n"
    "2,MAT,010,202310,2,B,,,6\n"
)


@pytest.fixture
def load(tmp_path):
    def write_and_load(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.csv").write_text(text)
        return pf.Grades.load(tmp_path)

    return write_and_load


@pytest.fixture(scope="module")
def grades():
    return pf.Grades(demo=True)


def figures(frame):
    return frame[["students", "graded", "gpa"]].round(2).to_numpy().tolist()


def test_a_shared_section_counts_once_for_the_course_and_for_each_instructor(load):
    loaded = load(FALL)
    course = loaded.distribution("mat 10")
    assert figures(course) == [[22, 20, 3.2]]
    assert course.loc[0, ["grade_p", "share_a", "prov_url"]].tolist() == [2, 0.3, "0.csv"]
    assert figures(loaded.distribution(by="instructor")) == [[10, 8, 3.5]] * 2 + [[12, 12, 3.0]]
    assert figures(loaded.distribution(instructor=["Lee", "Roy, Bo"])) == [[10, 8, 3.5]]
    offered = loaded.offerings().loc[0, ["term", "instructors", "students"]]
    assert offered.tolist() == ["Fall 2023", "Ann Lee; Bo Roy", 22]


@pytest.mark.parametrize(
    "texts",
    [
        [FALL, FALL],
        [FALL + FALL],
        [FALL.replace("C^,Lee,Ann", "C^,,").replace("A,Roy,Bo", "A,,")],
        [FALL.replace("010", "10").lower()],
        ["Grades\n\n" + FALL.replace(",", ";") + "\nTotal;;;;;;;;32\n"],
        [FALL.replace("202310", "Fall Quarter 2023")],
    ],
)
def test_the_same_grades_in_another_form(load, texts):
    assert figures(load(*texts).distribution("MAT10")) == [[22, 20, 3.2]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("GRADE,IL", "MARK,IL", "no column for GRADE"),
        ("Roy,Bo,6", "Roy,Bo,-6", "row 5, CNTOFGRADE: '-6'"),
        ("2,MAT,010,202310,2", "2,MAT,010,2023,2", "row 9, TERM: '2023' is not a term"),
        ("SUBJ", "X", "row 2, CRSE: course 010 has no subject"),
        (FALL[len(HEADINGS) :], "", "no grades"),
    ],
)
def test_a_fault_is_named_with_its_row(load, old, new, message):
    with pytest.raises(pf.FileError, match=message):
        load(FALL.replace(old, new))


def test_an_unknown_grade_is_named_and_still_counted(load):
    with pytest.warns(pf.PathfinderWarning, match=r"Q \(0.csv, row 8\)"):
        row = load(FALL.replace("1,B", "1,Q")).distribution().iloc[0]
    assert (row.students, row.graded, row.grade_unknown) == (22, 14, 6)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        st.tuples(st.integers(1, 4), st.sampled_from("ABF")), st.integers(1, 99), min_size=1
    )
)
def test_sums_agree_with_plain_arithmetic(tmp_path_factory, counts):
    rows = [f"{crn},MAT,1,202401,4,{grade},Lee,Ann,{n}\n" for (crn, grade), n in counts.items()]
    path = tmp_path_factory.mktemp("grades") / "winter.csv"
    path.write_text(HEADINGS + "".join(rows))
    points = sum({"A": 4, "B": 3, "F": 0}[grade] * n for (_, grade), n in counts.items())
    assert pf.Grades.load(path).distribution().gpa[0] == pytest.approx(
        points / sum(counts.values())
    )


def test_terms_and_names(grades):
    rows = grades.distribution("CALC 10A", "quillfeather", 202410, "2025年冬季", by="term")
    assert rows.term.tolist() == ["Fall 2024", "Winter 2025"]
    assert rows.prov_demo.all() and set(rows.instructor) == {"Mira Quillfeather"}
    with pytest.raises(pf.AmbiguousNameError, match="Tobias Inkwhistle; Toby Inkwhistle"):
        grades.distribution(instructor="Inkwhistle")
    with pytest.warns(pf.PathfinderWarning, match="does not prove.*Did you mean CALC10A"):
        assert grades.offerings("CAL 10A").empty


def test_likely_follows_the_seasons_and_gives_no_chance_without_history(grades):
    rows = grades.likely("Winter 2027", ["CODE120", "CALC110", "ZZZ1"])
    assert rows.probability[0] > 0.7 and rows.probability[1] < 0.1 and pd.isna(rows.probability[2])
    assert rows.ran.tolist() == [3, 0, 0]
    assert grades.likely("Winter 2024").probability.isna().all()
    assert grades.likely("Summer 2027", "DATA13").probability[0] > 0.5


def test_expected_pools_a_small_class_and_keeps_the_rows(grades):
    names = ["Pim Larkspindle", "MIRA QUILLFEATHER", "Nobody Known"]
    pairs = pd.DataFrame({"course": "calc 10a", "instructor": names, "mine": 1}, index=[7, 7, 3])
    rows = grades.expected(pairs)
    assert rows.index.tolist() == [7, 7, 3] and rows.mine.tolist() == [1, 1, 1]
    assert rows.basis.tolist() == ["pair", "pair", "course"]
    small, large, new = rows.itertuples()
    assert new.estimate < small.estimate < small.past_gpa
    assert large.high - large.low < new.high - new.low
    assert grades.expected(pairs[:0]).empty


def test_the_magic_loads_files_for_every_later_query(shell, tmp_path):
    shell.run_line_magic("pathfinder", "demo off")
    (path := tmp_path / "fall term.csv").write_text(FALL)
    shell.run_line_magic("pathfinder", f'grades load "{path}"')
    rows = shell.run_line_magic("pathfinder", "grades distribution MAT 10 --since Fall 2023")
    assert figures(rows) == [[22, 20, 3.2]]
    assert shell.run_line_magic("pathfinder", "grades likely Fall 2024 --course MAT 10").ran[0] == 1
    assert shell.run_line_magic("pathfinder", "grades expected MAT 10 Ann Lee").basis[0] == "pair"


@pytest.mark.skipif(not SHARED_DATA.exists(), reason="needs ../shared/data")
def test_a_real_workbook_has_as_many_students_as_its_sections_say():
    path = SHARED_DATA / "grades/202405 Summer Session 1 2024.xlsx"
    enrolled = pd.read_excel(path, engine="calamine").drop_duplicates("CRN").ENROLLED.sum()
    assert pf.Grades.load(path).distribution(by="term").students.tolist() == [enrolled]


@pytest.mark.parametrize("code", ["WC", "WD2", "WN", "WP4", "W08"])
def test_a_w_code_is_a_withdrawal_and_no_warning(load, code):
    row = load(FALL.replace("1,B", f"1,{code}")).distribution().iloc[0]
    assert (row.students, row.graded, row.grade_w, row.grade_unknown) == (22, 14, 6, 0)


def taught_by(last, first):
    return f'{HEADINGS}1,MAT,010,202310,4,A,"{last}","{first}",12\n'


@pytest.mark.parametrize(
    "name",
    [
        *("Announced|To be", "To be Announced|", "Faculty|Staff", "Staff|Faculty", "Staff|. The"),
        *("UNKNOWN|INSTRUCTOR", "UNKNOWN, INSTRUCTOR|", "T.B.A.|", "TBD|TBD", "N/A|", "-|-"),
        *("Assigned|Not Yet", "Instructor|No", "Staff|2", "待定|"),
    ],
)
def test_a_stand_in_for_a_name_is_nobody(load, name):
    rows = load(taught_by(*name.split("|"))).distribution(by="instructor")
    assert rows.instructor.isna().all() and rows.students.tolist() == [12]


@pytest.mark.parametrize("name", ["Staff|Ann", "To|An", "To|Be", "No|Na", "Null|J. Ray", "王|伟"])
def test_a_person_with_such_a_word_in_their_name_is_kept(load, name):
    assert load(taught_by(*name.split("|"))).distribution(by="instructor").instructor.notna().all()


def test_a_distribution_takes_subjects(grades):
    everything = grades.distribution()
    own = everything[everything.course.str.startswith("CODE")]
    assert grades.distribution(subject="code").course.tolist() == own.course.tolist()
    assert grades.distribution(subject="CODE", by="term").students.sum() == own.students.sum()
    assert set(grades.distribution(subject="CODE, WORD").course.str[:4]) == {"CODE", "WORD"}
    assert grades.distribution(["CODE 10", "WORD 1"], subject="WORD").course.tolist() == ["WORD1"]
    unknown = grades.distribution(subject="COD")
    assert unknown.empty and "no subject COD. Did you mean CODE" in pf.info(unknown).notes[0]
