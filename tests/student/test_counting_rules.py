"""The GPA and the units, by the campus's rules. The records are model-written."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.advice.request import BriefRequest
from pathfinder_nb.advice.writer import Writer
from pathfinder_nb.consultation.log import Log
from pathfinder_nb.core.grades import POINTS
from pathfinder_nb.core.loop import run
from pathfinder_nb.evidence.lookups import Connections, Research
from pathfinder_nb.student.listings import Listing
from pathfinder_nb.student.record import Record, read_record
from tests.support.listings import Listings

FORMAT_1 = Path(__file__).with_name("campus-format-1.toml")


def test_units_come_from_the_catalog_and_those_given_stay():
    assert Record.parse("CHE 2A D, ECS 20 B", Listings()).gpa() == pytest.approx(17 / 9)
    assert Record("CHE 2A D 4 units, ECS 20 B", Listings()).gpa() == 2
    assert Record({"MOLE 2A": "D", "CODE 20": "B"}, pf.Catalog(demo=True)).units == 9


def test_with_no_units_there_is_no_gpa_and_the_record_asks():
    record = Record.parse("CHE 2A D, ECS 20 B 4 units")
    assert (record.gpa(), record.gpa("CHE 2A"), record.units) == (None, 1, 4)
    assert record.summary() == "2 courses · at least 4 units earned · give the units to see the GPA"
    assert "units of CHE2A," in record.notes[0]
    assert Record("CHE 2A A, ECS 20 A+").gpa() == 4


def test_a_catalog_that_is_down_leaves_the_record_and_says_so():
    with pytest.warns(pf.PathfinderWarning, match="could not be read"):
        record = Record.parse("CHE 2A D, ECS 20 B", Listings(is_down=True))
    assert (len(record), record.gpa()) == (2, None)
    assert "could not be read" in record.notes[0]
    assert record.with_catalog(Listings()).notes == []
    with pytest.raises(pf.InvalidArgumentError, match="Catalog"):
        Record.parse("ECS 20 B", "catalog.csv")


@pytest.mark.parametrize(
    ("rows", "gpa", "units"),
    [
        ("ECS 189A A 4; ECS 189A C 4", 3, 8),
        ("HIS 102 Topics in History A 4; HIS 102 Topics in History C 4", 3, 8),
        ("MUS 141 A 4; MUS 141 C 4", 3, 8),
        ("MAT 21A C 4; MAT 21A A 4", 2, 4),
        ("MAT 21A C- 4; MAT 21A A 4", 1.7, 4),
        ("UWP 7 C- 4; UWP 7 A 4", 4, 4),
        ("UWP 7 C 4; UWP 7 A 4", 2, 4),
        ("MAT 21A D 4; MAT 21A F 4", 0, 0),
        ("MAT 21A D 4; MAT 21A W 4", 1, 4),
        ("MAT 21A D 4; MAT 21A in progress", 1, 4),
        ("MAT 21A D^ 4", 1, 0),
        ("MAT 21A D^ 4; MAT 21A B 4", 2, 4),
        ("MAT 21A F 4; MAT 21A D^ 4", 0.5, 0),
        ("MAT 21A D 4; MAT 21A B^ 4", 2, 4),
        ("ECS 20 P 4; ECS 20 P 4", None, 4),
        ("PSC 41V D 4; PSC 41 B 4", 3, 4),
        ("BIS 27A F 4; MAT 27A B 4", 3, 4),
        ("PSC 41 B 4; PSC 41V A 4", 3, 4),
        ("MAT 21A AP 4 units; MAT 21A C 4", 2, 4),
        ("AP Calculus BC 5; MAT 21A C 4; MAT 21C A 4", 3, 12),
        ("AP Calculus AB 5; AP Calculus BC 3; AP Psychology 2", None, 8),
        ("AP English Language 4; AP English Literature 5", None, 8),
        ("AP Chemistry 5; CHE 2A B 5", 3, 13),
        ("MAT 21A B+ transfer 4 semester units; ECS 20 C 4", 2, 10),
        ("MAT 21A A 4 units transfer from UC Irvine; ECS 20 C 4", 3, 8),
        ("MAT 21A Calculus 1 A; ECS 20 C 4", None, 4),
    ],
)
def test_what_attempts_in_successive_terms_come_to(rows, gpa, units):
    text = "\n".join(f"Fall {2020 + n}\n{row}" for n, row in enumerate(rows.split("; ")))
    record = Record.parse(text, Listings())
    assert (record.unread, len(record)) == ([], rows.count(";") + 1)
    assert (record.gpa(), record.units) == (gpa, units)


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Transfer credit\nWORD 1XX TR 4.00\nWORD 1XX TR 4.00", 8),
        ("Transfer credit\nMAT 21A TR 3.00\nMAT 21A TR 1.50", 4.5),
        ("Fall 2024\nCODE 198 P 2.00\nCODE 198 P 2.00", 4),
        ("Fall 2024\nCODE 20 B 4.00\nCODE 20 B 4.00", 4),
        ("PSC 41V D 4 units\nPSC 41 B 4 units", 4),
    ],
)
def test_two_rows_of_one_course_are_both_kept_with_no_catalog(text, units):
    record = Record.parse(text)
    assert (len(record), record.units) == (2, units)


def test_a_repeat_that_counts_for_nothing_is_named_and_completed_refuses_it():
    assert "second row of MAT21A" in Record.parse("MAT 21A A, MAT 21A B").notes[-1]
    with pytest.raises(pf.InvalidArgumentError, match="both A and B"):
        Record("MAT 21A A, MAT 21A B")
    assert Record("MUS 141 A 2 units, MUS 141 B 2 units", Listings()).gpa() == 3.5


def test_a_mapping_keeps_the_mark_on_a_grade_and_refuses_an_unknown_one():
    assert Record({"ECS 20": "D^"}, Listings()).units == 0
    for mark in ("XY4", "ABC12", "ZZ"):
        with pytest.raises(pf.InvalidArgumentError, match=mark):
            Record({"MAT 21A": mark})


@pytest.mark.parametrize(
    ("line", "exams"),
    [
        ("Math placement exam passed", {"mathematics"}),
        ("ECS 20 B, computer science placement exam: P", {"computer science"}),
        ("I passed the chemistry and math placement exams", {"chemistry", "mathematics"}),
        ("satisfied the Mathematics Placement Requirement", {"mathematics"}),
        ("通过了化学分级考试", {"chemistry"}),
        ("math placement exam failed", set()),
        ("did not pass the math placement exam", set()),
        ("数学分级考试没通过", set()),
        ("hope to pass the math placement exam", set()),
        ("took the math placement exam", set()),
        ("math placement exam 35", set()),
        ("Planned\nmath placement exam: P", set()),
    ],
)
def test_only_a_placement_exam_that_was_passed_is_held(line, exams):
    record = Record.parse(line)
    assert record.exams == Record(record.frame).exams == Record(record.to_text()).exams == exams
    assert (record.units, record.completed.keys() - {"ECS20"}) == (0, set())
    assert len(record) or record.unread


def test_what_a_catalog_gave_survives_a_frame_an_update_and_a_saved_file(demo, tmp_path):
    text = "BIS 27A D, MUS 141 A 2 units, AP Statistics 5, math placement exam passed"
    record = Record(text, Listings())
    assert record.with_listings({"BIS27A": Listing(9)}) == record == Record(record.frame)
    assert record.taken == {"BIS27A", "MAT27A", "MUS141"}
    assert record.counts_as.keys() == record.taken | {"STA13"}
    better = record.updated({"MAT 27A": "A", "chemistry placement exam": "P"})
    assert (better.counts_as["BIS27A"].grade, better.units, len(better.exams)) == ("A", 10, 2)
    pf.Consultation(coursescope=demo, record=record).save(tmp_path / "c.json")
    assert pf.Consultation.load(tmp_path / "c.json").record == record


def test_a_frame_from_before_the_catalogs_columns_opens():
    old = {"course": ["ECS20"], "grade": ["B"], "units": [4.0], "term": ["Fall 2024"]}
    record = Record(pd.DataFrame(old | {"credit": ["UC"], "mark": [None], "in_gpa": [True]}))
    assert record == Record("ECS 20 B 4 units Fall 2024")


def test_the_magics_take_units_from_the_catalog_in_use(shell):
    shell.run_line_magic("pathfinder", "demo")
    for command in ("record", "correct-record", "next-student"):
        record = shell.run_line_magic("pathfinder", f"{command} MOLE 2A D, CODE 20 B")
        assert record.gpa() == pytest.approx(17 / 9)


def test_a_brief_takes_units_for_the_courses_that_its_request_gives():
    writer = Writer(Research(Log(), Connections((pf.Catalog(demo=True),)).sources()))
    request = BriefRequest.of(major="Computer Science", completed="MOLE 2A D, CODE 20 B")
    run(writer.read_listings(request))
    assert writer.record(request).gpa() == pytest.approx(17 / 9)


def test_an_office_replaces_the_rules_with_a_file_of_format_1(tmp_path, monkeypatch):
    own = FORMAT_1.read_text("utf-8").replace("replaceable_units = 16", "replaceable_units = 0")
    (tmp_path / "ours.toml").write_text(
        own.replace("confirmed = false", "confirmed = true"), "utf-8"
    )
    text = "MAT 21A F 4 units, MAT 21A A 4 units, AP Statistics 5"
    assert (Record(text).gpa(), "unconfirmed" in Record(text).notes[0]) == (4, True)
    monkeypatch.setenv("PATHFINDER_CAMPUS_RULES", str(tmp_path / "ours.toml"))
    assert (Record(text).gpa(), Record(text).notes) == (2, [])


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("format = 1", "format = 2", "format"),
        ("format = 1", "format =", "line 3"),
        ('"D+"', '"E"', "E is not a letter grade"),
        ('"STA 13"', '"statistics"', "statistics is not a course code"),
        ("replaceable_units", "replacable_units", "replac"),
    ],
)
def test_an_offices_bad_file_is_a_clear_error(tmp_path, monkeypatch, old, new, fault):
    (tmp_path / "ours.toml").write_text(FORMAT_1.read_text("utf-8").replace(old, new), "utf-8")
    monkeypatch.setenv("PATHFINDER_CAMPUS_RULES", str(tmp_path / "ours.toml"))
    with pytest.raises(pf.FileError, match=f"ours.toml cannot be used.*{fault}"):
        Record("ECS 20 B")


ROWS = st.lists(
    st.tuples(
        st.sampled_from(
            ["MAT 21A", "ECS 20", "ECS 189A", "WORD 1XX", "PSC 41", "PSC 41V", "UWP 7"]
        ),
        st.sampled_from([*POINTS, "P", "NP", "I", "W", "NG", "D^", "WP4", "TR", "IP", "ZZ", "XY4"]),
        st.sampled_from(["", "1.00", "4.00", "5 units"]),
        st.sampled_from(["", "Fall 2023", "Winter 2024", "Transfer credit", "Institution credit"]),
    ),
    max_size=10,
)


def transcript(rows):
    return "\n".join(f"{above}\n{course} {grade} {units}" for course, grade, units, above in rows)


@given(ROWS)
def test_no_row_vanishes_and_an_unknown_mark_is_never_read(rows):
    record = Record.parse(transcript(rows))
    assert len(record) + len(record.unread) == len(rows)
    assert len(record.unread) >= sum(grade in ("ZZ", "XY4") for _, grade, _, _ in rows)
    assert record.units <= sum(each.units or 0 for each in record.attempts)


@given(ROWS)
def test_text_and_frame_give_the_record_back(rows):
    record = Record.parse(transcript(rows))
    assert Record.parse(record.to_text()) == record == Record(record.frame)
    assert record.updated(record) == record
    listed = record.with_catalog(Listings())
    assert Record(listed.frame) == listed == listed.with_catalog(Listings())


def test_a_record_goes_through_a_briefs_mapping_with_its_repeats_and_exams():
    text = "ECS 189A A 4 units, ECS 189A C 2 units, MAT 21A B+ transfer, AP Statistics 5"
    record = Record(text + ", math placement exam passed")
    assert Record(read_record(record)) == record


@given(ROWS, st.lists(st.integers(1, 5), min_size=10, max_size=10))
def test_a_gpa_that_is_given_holds_whatever_the_missing_units_are(rows, units):
    record = Record.parse(transcript(rows))
    listings = {key: Listing(each) for key, each in zip(record.unlisted, units, strict=False)}
    listings["PSC41V"] = Listing(4, frozenset({"PSC41"}))
    if record.gpa() is not None:
        assert record.with_listings(listings).gpa() == pytest.approx(record.gpa())
