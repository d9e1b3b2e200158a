import itertools

import numpy as np
import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.stats.grade_changes import t_tails
from pathfinder_nb.stats.summaries import holm

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

EARLIER, RECENT = [202210, 202301, 202303], [202310, 202401, 202403]
_crns = itertools.count(1)


def taught(terms, gpa, *names, course="XYZ1", sections=1, students=100, failing=0):
    """Sections with only A and C grades, and `failing` more students with an F."""
    top = round(students * (gpa - 2) / 2)
    return [
        (term, crn, course, name, grade, count)
        for term in terms
        for crn in itertools.islice(_crns, sections)
        for name in names or ["Ann Lee"]
        for grade, count in {"A": top, "C": students - top, "F": failing}.items()
    ]


@pytest.fixture
def trends(tmp_path):
    def of(*parts, subject=None):
        columns = ["term", "crn", "course", "instructor", "grade", "count"]
        pd.DataFrame(itertools.chain(*parts), columns=columns).to_csv(tmp_path / "grades.csv")
        return pf.stats.grade_trends(pf.Grades.load(tmp_path), subject).set_index("course")

    return of


def test_a_drop_is_found_and_its_figures_are_the_plain_means(trends):
    steady = taught(EARLIER + RECENT, 3.0, course="XYZ2")
    found = trends(taught(EARLIER, 3.4), taught(RECENT, 2.8), steady)
    assert found.beyond_chance.to_dict() == {"XYZ1": True, "XYZ2": False}
    row = found.loc["XYZ1"]
    assert [row.earlier_gpa, row.recent_gpa, row.gpa_change] == pytest.approx([3.4, 2.8, -0.6])
    assert (row.recent_graded, row.recent_classes, row.recent_from) == (300, 3, "Fall 2023")
    assert row.gpa_beyond_chance and not row.share_df_beyond_chance


def test_more_failures_are_found_though_the_gpa_holds(trends):
    row = trends(taught(EARLIER, 2.8), taught(RECENT, 3.5, students=80, failing=20)).iloc[0]
    assert row.share_df_change == pytest.approx(0.2)
    assert row.share_df_beyond_chance and row.beyond_chance and not row.gpa_beyond_chance


def test_neither_sections_of_one_lecture_nor_their_assistants_add_certainty(trends):
    whole = trends(taught(EARLIER, 3.2, students=400), taught(RECENT, 3.0, students=400))
    parts = [
        taught(terms, gpa, "Zoe Lee", f"Assistant {letter}x", students=20)
        for terms, gpa in [(EARLIER, 3.2), (RECENT, 3.0)]
        for letter in "abcdefghijklmnopqrst"
    ]
    assert trends(*parts).p_value.iloc[0] == pytest.approx(whole.p_value.iloc[0])
    assert not whole.beyond_chance.any()


@pytest.mark.parametrize(
    "classes",
    [
        [taught(EARLIER + RECENT, 3.0), taught([202305, 202307], 3.9, students=900)],
        [taught(EARLIER + RECENT, 3.0), taught(RECENT, 4.0, "Bo Roy", sections=1, students=9)],
        [taught(EARLIER, 3.3), taught(RECENT, 2.9, "Bo Roy")],
        [
            taught([202210, 202310], 3.6),
            taught([202301], 2.6),
            taught([202401], 2.6, students=900),
        ],
    ],
    ids=["summer", "tiny classes", "one instructor for another", "a larger hard season"],
)
def test_what_is_no_change_in_the_course_is_not_called_one(trends, classes):
    row = trends(*classes).iloc[0]
    assert not row.beyond_chance and row.p_value > 0.05


def test_a_course_with_too_little_to_compare_has_a_row_but_no_test(trends):
    found = trends(
        taught([202210], 3.9) + taught([202310], 2.1),
        taught([202305], 3.0, course="XYZ2"),
        *(taught([202301], 3.9, name, course="XYZ3") for name in ("Ann Lee", "Bo Roy")),
        *(taught([202403], 2.1, name, course="XYZ3") for name in ("Ann Lee", "Bo Roy")),
    )
    assert len(found) == 3 and found.p_value.isna().all() and not found.beyond_chance.any()
    for terms in (RECENT, [202305]):
        assert "no more than a year" in pf.info(trends(taught(terms, 3.0))).notes[0]


def test_a_course_is_corrected_for_its_subject_however_it_is_asked_for(trends):
    fell = taught(EARLIER, 3.3) + taught(RECENT, 2.9)
    others = [taught(EARLIER + RECENT, 3.0, course=f"XYZ{n}") for n in range(2, 11)]
    elsewhere = taught(EARLIER + RECENT, 3.0, course="ABC1")
    alone = trends(fell, elsewhere).p_value["XYZ1"]
    assert trends(fell, *others, elsewhere).p_value["XYZ1"] == pytest.approx(10 * alone)
    asked = trends(fell, *others, elsewhere, subject="xyz")
    assert asked.p_value["XYZ1"] == pytest.approx(10 * alone) and "ABC1" not in asked.index


def test_the_demo_campus_has_one_change():
    found = pf.stats.grade_trends(pf.Grades(demo=True))
    assert found.course[found.beyond_chance].tolist() == ["CODE15"] and found.prov_demo.all()
    assert pf.stats.grade_trends(pf.Grades(demo=True), "QQQ").empty
    with pytest.raises(pf.InvalidArgumentError, match=r"takes a pf\.Grades"):
        pf.stats.grade_trends(found)


@pytest.mark.parametrize(
    ("t", "freedom"), [(12.706, 1), (4.303, 2), (3.182, 3), (-2.228, 10), (2.131, 15), (1.98, 120)]
)
def test_the_tails_of_t_are_those_of_the_tables(t, freedom):
    assert t_tails(t, freedom) == pytest.approx(0.05, abs=1e-4)


def test_holms_correction():
    chances = np.array([0.04, np.nan, 0.01, 0.03])
    assert holm(chances, np.ones(4)) == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)
    weighted = holm(chances, np.array([8.0, 5, 1, 1]))
    assert weighted == pytest.approx([0.05, np.nan, 0.05, 0.05], nan_ok=True)
