import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.stats.joins import beside_ratings, differences
from pathfinder_nb.views.chart import auto

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")


@pytest.fixture(scope="module")
def campus():
    return pf.Grades(demo=True), pf.CourseScope(demo=True)


def test_only_a_whole_name_is_linked(campus):
    rows = pf.join.instructors("CALC 10A, CALC 20, CODE 170", *campus)
    by_name = rows.set_index("instructor")
    assert by_name.link["Mira Quillfeather"] == "linked"
    assert by_name.link["Toby Inkwhistle"] == by_name.link["Hollis Tidewander"] == "grades only"
    assert rows[rows.link == "grades only"].course_rating.isna().all()
    assert rows[rows.link == "ratings only"].gpa.isna().tolist() == [True, True]
    assert rows.prov_demo.all()


def test_namesakes_in_one_course_are_not_linked(campus):
    grades, coursescope = campus
    ratings = coursescope.course_professors(["CODE15", "COIN100"]).assign(course="CODE15")
    rows = beside_ratings(grades.distribution("CODE15", by="instructor"), ratings)
    assert rows.link.tolist() == ["ambiguous", "ratings only", "ratings only"]
    assert pd.isna(rows.course_rating[0])
    with pytest.raises(pf.InvalidArgumentError, match="cannot be mixed"):
        beside_ratings(
            grades.distribution(by=["course", "instructor"]), ratings.assign(prov_demo=False)
        )


def test_a_shortlist_keeps_courses_that_a_source_lacks(campus):
    grades, coursescope = campus
    courses = pf.Catalog(demo=True).courses("WORD1, CALC199")
    rows = pf.join.shortlist(courses, *campus)
    assert rows.gpa[0] == grades.distribution("WORD1").gpa[0]
    assert rows.course_rating[0] == pytest.approx(
        coursescope.course_professors("WORD1").course_rating[0]
    )
    assert rows.loc[1, ["gpa", "course_rating"]].isna().all()
    assert pf.join.shortlist(courses[:0], *campus).empty


def test_a_difference_shows_both_versions(campus):
    theirs = campus[1].catalog("CALC10B")
    ours = theirs.assign(prerequisites=None, units="4", title=theirs.title.str.upper())
    (row,) = differences(ours, theirs).itertuples()
    assert (row.field, row.in_coursescope) == ("prerequisites", "CALC 010A C- or better.")
    assert pd.isna(row.in_file)


def test_each_frame_gets_its_chart_in_both_languages(campus):
    grades = campus[0]
    frames = {
        "Official grades": grades.distribution("CALC10A", by="instructor"),
        "Official GPA by term": grades.distribution("CALC10A", by=["instructor", "term"]),
        "Terms in which it ran": grades.offerings("CALC10A"),
        "Reviewers' rating against official GPA": pf.join.instructors("CALC10A", *campus),
    }
    for title, frame in frames.items():
        assert auto(frame, "en")["title"] == f"{title}: CALC10A"
        assert "不" in auto(frame, "zh")["caption"]
    seasonal = auto(grades.offerings("CALC110"), "en")["option"]
    assert len(seasonal["xAxis"][0]["data"]) == 9 and len(seasonal["series"][0]["data"]) == 3
