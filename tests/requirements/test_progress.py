"""What a record has met of a program, of general education and of the university's rules."""

import functools
import itertools
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.language import speaking
from pathfinder_nb.requirements.programs.needs import Need, Program
from pathfinder_nb.requirements.tree import AtLeast, Course
from pathfinder_nb.views.progress_page import progress_html
from tests.support.catalog_site import real_pages, site_of
from tests.support.degrees import read_apart, verdicts_on
from tests.support.owls import MAJOR, catalog_with, passed

TWO_LISTS = """
Choose one: | 4
- OWL 101
- OWL 102
Choose one: | 4
- OWL 101
- OWL 103
"""
CORE_AND_POOL = """
OWL 101 | 4
Choose 8 units from any upper division OWL course. | 8
"""
LATER = "in progress"


def checked(rows, record, courses=()):
    with catalog_with(rows, courses) as catalog:
        return pf.planning.checklist(catalog.program(MAJOR), record)


def progress(record, rows="OWL 1 | 4", courses=(), **options):
    with catalog_with(rows, courses) as catalog:
        return pf.planning.progress(record, catalog, MAJOR, **options)


def row_of(frame, words):
    (place,) = frame.index[frame["clause"].str.contains(words, regex=False)][:1]
    return frame.loc[place]


def own(frame):
    return frame[frame["major"].notna()]


# A program.


def test_a_course_on_two_lists_goes_where_it_finishes_the_most():
    rows = checked(TWO_LISTS, passed("OWL101 OWL102"))
    assert list(rows["status"]) == ["met", "met"]
    assert list(rows["applied"]) == [["OWL102"], ["OWL101"]]

    rows = checked(TWO_LISTS, passed("OWL101"))
    assert sorted(rows["status"]) == ["met", "unmet"]
    assert "Counted for another requirement: OWL101" in " ".join(rows["reason"])


def test_one_more_course_does_not_take_back_what_was_met():
    rows = "Choose two: | 8\n- OWL 1\n- OWL 2\n- OWL 3\nChoose one: | 4\n- OWL 1\n- OWL 101"
    for record in ("OWL1", "OWL1 OWL2"):
        assert list(checked(rows, passed(record))["status"]) == ["unmet", "met"]


def test_a_required_course_is_no_elective():
    rows = checked(CORE_AND_POOL, passed("OWL101 OWL102"))
    assert list(rows["status"]) == ["met", "unmet"]
    assert list(rows["units_left"]) == [0, 4]
    assert list(checked(CORE_AND_POOL, passed("OWL101 OWL102 OWL105"))["status"]) == ["met"] * 2


def test_a_course_is_not_spent_where_that_would_leave_another_requirement_no_way():
    rows = "Choose one: | 4\n- OWL 1\n- OWL 2\nChoose two: | 8\n- OWL 1\n- OWL 3\n- OWL 9"
    assert list(checked(rows, passed("OWL1"))["applied"]) == [[], ["OWL1"]]


def test_one_course_under_two_codes_counts_once():
    courses = {"OWL110": (4, "", "", {"Cross Listing": "BAT 110."}), "BAT110": (4, "")}
    rows = "Choose two: | 8\n- OWL 110\n- BAT 110\n- OWL 101\n- OWL 102"
    assert list(checked(rows, passed("BAT110"), courses)["status"]) == ["unmet"]
    assert list(checked("OWL 110 | 4", passed("BAT110"), courses)["status"]) == ["met"]


@pytest.mark.parametrize(
    ("grade", "rows", "status"),
    [
        (LATER, "OWL 1 | 4", "conditional"),
        ("F", "OWL 1 | 4", "unmet"),
        ("D", "OWL 1 | 4", "met"),
        ("D", "Choose one; a grade of C- or better is required: | 4\n- OWL 1\n- OWL 2", "unmet"),
        ("P", "OWL 1 | 4", "unknown"),
        ("P", "All courses must be taken for a letter grade.\nOWL 1 | 4", "unmet"),
        ("transfer", "OWL 1 | 4", "met"),
    ],
)
def test_grades(grade, rows, status):
    assert list(checked(rows, {"OWL1": grade})["status"]) == [status]


def test_words_that_we_cannot_judge_keep_their_units():
    (row,) = checked("Three courses that span the fields. | 12", passed("OWL1")).itertuples()
    assert (row.status, row.units_left) == ("unknown", 12)
    assert row.clause == "Three courses that span the fields."


def test_a_required_course_that_is_gone_counts_if_taken_and_else_is_for_an_advisor():
    courses = {"OWL9": (4, "", "", {"ends": "Fall Quarter 2026"})}
    assert list(checked("OWL 9 | 4", passed("OWL9"), courses)["status"]) == ["met"]
    (row,) = checked("OWL 9 | 4", None, courses).itertuples()
    assert (row.status, row.units_left) == ("unknown", 4)
    assert "does not offer OWL9" in row.reason


def test_a_footnote_that_lets_a_student_off_is_never_unmet_for_them():
    rows = "OWL 101[^1] | 4\n[^1]: OWL 101 waived if OWL 002 taken."
    statuses = [checked(rows, passed(each))["status"][0] for each in ("OWL101", "OWL2", "OWL3")]
    assert statuses == ["met", "unknown", "unmet"]


@pytest.mark.parametrize(
    ("record", "status"),
    [
        ("OWL 192 P 4 units", "met"),
        ("OWL 192 P 2 units Fall 2025\nOWL 192 P 2 units Winter 2026", "met"),
        ("OWL 192 P 1 unit", "unknown"),
        ("OWL 192 P", "unknown"),
    ],
)
def test_a_course_with_a_range_of_units_needs_those_that_are_printed(record, status):
    courses = {"OWL192": ("1-12", "", "", {"Grade Mode": "Pass/No Pass only."})}
    assert list(checked("OWL 192 | 4", pf.Record.parse(record), courses)["status"]) == [status]


def test_a_gpa_is_over_the_courses_that_count():
    rows = "Students must have a 2.500 GPA in these courses.\nOWL 1 | 4\nOWL 2 | 4"
    assert checked(rows, {"OWL1": "C", "OWL2": "C", "OWL3": "A"})["status"][0] == "unmet"
    assert checked(rows, {"OWL1": "B", "OWL2": "C", "OWL3": "F"})["status"][0] == "met"


KEYS = [f"OWL{number}" for number in (1, 2, 3, 101, 102, 103)]
LISTS = st.lists(
    st.tuples(st.integers(1, 2), st.sets(st.sampled_from(KEYS), min_size=1, max_size=4)),
    min_size=1,
    max_size=4,
)


@functools.cache
def a_program():
    with catalog_with("OWL 1 | 4") as catalog:
        return Program.behind(catalog.program(MAJOR))


def statuses_of(lists, record):
    """Each list has two spare courses, so that it can be finished whatever the others take."""
    spare = ["OWL104", "OWL105"]
    trees = (
        AtLeast(n, tuple(map(Course, [*sorted(keys), *spare])), "courses") for n, keys in lists
    )
    needs = tuple(Need("", str(place), tree) for place, tree in enumerate(trees))
    own = a_program()
    program = Program(own.title, None, needs, own.source, own.known)
    return list(pf.planning.checklist(program.carried_by(pd.DataFrame()), record)["status"])


@given(LISTS, st.sets(st.sampled_from(KEYS)), st.sampled_from(KEYS), st.sampled_from(["B", LATER]))
def test_as_many_are_met_as_can_be_and_one_more_course_never_lessens_that(lists, held, more, grade):
    most, can_finish = 0, False
    for places in itertools.product(range(len(lists)), repeat=len(held)):
        got = [
            sum(key in keys for key, at in zip(sorted(held), places, strict=True) if at == place)
            for place, (_, keys) in enumerate(lists)
        ]
        most = max(most, sum(each >= count for each, (count, _) in zip(got, lists, strict=True)))
        can_finish |= sum(max(0, n - each) for each, (n, _) in zip(got, lists, strict=True)) <= 2
    record = dict.fromkeys(held, "B")
    met = statuses_of(lists, record).count("met")
    assert met == most if can_finish else met <= most
    assert statuses_of(lists, {more: grade} | record).count("met") >= met


@pytest.mark.parametrize("name", ["built_on", "held_out", "second_reading"])
def test_no_verdict_on_a_real_program_goes_against_a_separate_reading(name):
    with site_of(real_pages()) as site:
        catalog = pf.Catalog(site.origin)
        found = [(e["title"], *v) for e in read_apart(name) for v in verdicts_on(e, catalog)]
    assert [each for each in found if each[-1] == "wrong"] == []
    assert sum(each[-1] == "right" for each in found) > len(found) / 2


# The university.


def test_units_count_what_is_earned_and_what_is_in_progress():
    record = pf.Record.parse("OWL 1 B, OWL 2 F, OWL 101 A, OWL 102 in progress, AP Biology 4")
    rows = progress(record)
    columns = ["units_done", "units_in_progress", "units_left"]
    assert list(row_of(rows, "180 units")[columns]) == [16, 4, 160]
    assert list(row_of(rows, "64 upper-division")[columns]) == [4, 4, 56]


def test_only_so_many_lower_division_transfer_units_count():
    lines = (f"OWL {number} transfer 10 units" for number in range(10, 22))
    row = row_of(progress(pf.Record.parse("\n".join(lines))), "180 units")
    assert row["units_done"] == 105
    assert "Only 105 of your 120" in row["reason"]


@pytest.mark.parametrize(
    ("major", "asked"),
    [("Design", [64]), ("Animal Science", [54]), ("Civil Engineering", []), (None, [64])],
)
def test_the_upper_division_minimum_is_the_colleges(major, asked):
    with catalog_with({f"{major}, Bachelor of Science": "OWL 1 | 4"}) as catalog:
        rows = pf.planning.progress(None, catalog, major)
    rows = rows[rows["clause"].str.contains("upper-division")]
    assert list(rows["units_left"]) == asked
    assert rows["confirmed"].all() == (major is not None)


def test_a_low_gpa_is_unmet_and_too_many_passes_are_a_warning():
    with pytest.warns(pf.PathfinderWarning, match="at most a third"):
        rows = progress({"OWL1": "D", "OWL2": "P"})
    assert row_of(rows, "GPA")["status"] == "unmet"


def test_a_stated_gpa_decides_and_must_be_one():
    assert row_of(progress({"OWL1": "D"}, gpa="3.1"), "GPA")["status"] == "met"
    with pytest.raises(pf.InvalidArgumentError, match="from 0 to 4"):
        progress(None, gpa=31)


def test_an_offices_rules_from_before_degrees_still_serve(monkeypatch):
    sample = Path(__file__).parents[1] / "student" / "campus-format-1.toml"
    monkeypatch.setenv("PATHFINDER_CAMPUS_RULES", str(sample))
    assert row_of(progress(None), "units in all")["units_left"] == 180


# General education.

GENERAL = {
    "ART1": (4, "", "AH or SS; VL; WC"),
    "ART2": (4, "", "AH; VL"),
    "ART3": (4, "", "AH"),
    "ART4": (4, "", "AH"),
    "UWP1": (4, "", "AH; WE"),
    "STA13": (4, "", "SE; QL"),
} | {f"SCI{number}": (5, "", "SE") for number in range(1, 8)}


def general(record, **options):
    return progress(record, courses=GENERAL, **options)


def test_a_course_counts_in_one_area_and_one_literacy_where_it_finishes_the_most():
    rows = general(passed("ART1 ART2 ART3 ART4"))
    assert row_of(rows, "(AH)")["applied"] == ["ART2", "ART3", "ART4"]
    assert row_of(rows, "(SS)")["applied"] == ["ART1"]
    assert row_of(rows, "(VL)")["applied"] == ["ART2"]
    assert row_of(rows, "(WC)")["applied"] == ["ART1"]


def test_composition_counts_nowhere_else_and_exams_count_nowhere():
    rows = general(pf.Record.parse("UWP 1 A, AP Statistics 5"))
    counted = rows[rows["section"].str.startswith("General") & (rows["units_done"] > 0)]
    assert list(counted["clause"]) == ["English composition: 8 units"]


def test_no_area_gives_breadth_more_than_twenty_units():
    rows = general(passed("SCI1 SCI2 SCI3 SCI4 SCI5 SCI6 SCI7"))
    assert list(row_of(rows, "units of breadth")[["units_done", "units_left"]]) == [20, 32]


def test_a_course_that_the_catalog_does_not_know_may_count():
    row = row_of(general(pf.Record.parse("OLD 10 B 4 units")), "(VL)")
    assert row["status"] == "unknown"
    assert "OLD10" in row["reason"]


def test_rules_that_no_source_confirms_are_marked():
    rows = general(None)
    assert row_of(rows, "(VL)")["confirmed"]
    assert not row_of(rows, "(DD)")["confirmed"]


# An advisor's changes.


def test_a_substitution_shows_as_the_advisors_and_its_course_counts_once():
    options = {"substitutions": {"owl 101": "OWL 102"}, "advisor": "Ms. Reed"}
    rows = own(progress(passed("OWL102 OWL103"), CORE_AND_POOL, **options))
    assert list(rows["status"]) == ["met", "unmet"]
    assert rows["adjusted"].iloc[0] == "Allowed by Ms. Reed: OWL102 in place of OWL101."
    assert pd.isna(rows["adjusted"].iloc[1])


def test_a_substitution_meets_nothing_until_its_course_is_passed():
    rows = own(progress(None, "OWL 1 | 4", substitutions="OWL 1=OWL 2"))
    assert (rows["status"].item(), rows["remaining"].item()) == ("unmet", ["OWL2"])


def test_a_waived_course_is_waived_only_where_it_is_required():
    rows = own(progress(passed("OWL102"), CORE_AND_POOL, waivers="OWL 101"))
    assert list(rows["status"]) == ["met", "unmet"]
    assert rows["adjusted"].iloc[0] == "Allowed by your advisor: OWL101 waived."


def test_approved_courses_meet_a_requirement_that_is_named_by_its_words():
    rows = "Three courses that span the fields. | 12"
    allowed = {"span the fields": ["OWL 1", "OWL 2", "OWL 3"]}
    for courses, status in (("OWL1 OWL2 OWL3", "met"), ("OWL1 OWL2", "unmet")):
        assert (
            own(progress(passed(courses), rows, substitutions=allowed))["status"].item() == status
        )


def test_igetc_meets_general_education_and_nothing_else():
    rows = general(None, waivers=["igetc"])
    assert list(rows["status"] == "met") == list(rows["section"].str.startswith("General"))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"waivers": "BAT 1"}, pf.InvalidArgumentError, "asks for BAT1"),
        ({"waivers": "the swim test"}, pf.InvalidArgumentError, "No requirement has the words"),
        ({"waivers": "Choose one"}, pf.AmbiguousNameError, "fits several"),
        ({"waivers": "OWL 101"}, pf.AmbiguousNameError, "fits several"),
        ({"waivers": [7]}, pf.InvalidArgumentError, "expected text"),
        ({"substitutions": {"OWL 101": "a seminar"}}, pf.InvalidArgumentError, "in its place"),
        ({"substitutions": ["OWL 101"]}, pf.InvalidArgumentError, "in its place"),
    ],
)
def test_a_change_that_fits_nothing_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        progress(None, TWO_LISTS, **options)


# The frame and its page.


def test_progress_has_a_checklists_columns_and_cites_its_page():
    rows = progress(passed("OWL1"))
    assert list(rows.columns) == list(pf.planning.checklist("Complete OWL 001.", None).columns)
    assert own(rows)["prov_url"].item().endswith("/owl-studies-bs/")
    assert own(rows)["edition"].str.fullmatch(r"20\d\d-\d\d").all()
    assert any("never the registrar's audit" in note for note in pf.info(rows).notes)


def test_only_subjects_and_programs_are_asked_for():
    with catalog_with("OWL 1 | 4", GENERAL) as catalog:
        pf.planning.progress(passed("ART1 ZZZ9"), catalog, MAJOR)
    folders = {path.split("/")[-2] for path in catalog.site.asked}
    assert {"art", "owl", "owl-studies-bs"} <= folders
    assert "zzz" not in folders


def test_the_page_keeps_text_as_text_and_prints_whole(tmp_path):
    hostile = "<script>alert(1)</script>"
    rows = progress(None, f"Three {hostile} courses. | 12", waivers="three", advisor=hostile)
    page = rows.export(tmp_path / "progress.html").read_text()
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 2
    assert page.count('pf-progress-section" open') == rows["section"].nunique() == 4


def test_the_page_is_in_chinese_but_for_the_catalogs_words():
    with speaking("zh"):
        rows = progress(passed("OWL1"))
    page = progress_html(rows, "zh")
    assert all(each in page for each in ("OWL 001", "已修：OWL1", "通识教育", "毕业审核"))
    assert "You have" not in page


def test_a_saved_frame_is_drawn_but_not_planned_from(tmp_path):
    progress(passed("OWL1")).to_parquet(tmp_path / "progress.parquet")
    saved = pd.read_parquet(tmp_path / "progress.parquet")
    assert "4 of 180 units" in progress_html(saved, "en")
    with pytest.raises(pf.InvalidArgumentError, match="Make it again"):
        pf.planning.plan(saved, passed("OWL1"), pf.Catalog(demo=True))
