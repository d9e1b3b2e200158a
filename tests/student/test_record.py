import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.student.record import Record
from tests.bench.record import titles_misread, ways

REPEATS = """Name: Zephyrine Quillon
Student ID: 912345678
Fall Quarter 2023
MAT 021A CALCULUS D 4.00 4.00
CHE 002A GENERAL CHEMISTRY B+ 5.00 16.50
ECS 020 DISCRETE MATH P 4.00 0.00
Winter Quarter 2024
MAT 021A CALCULUS A- 4.00 14.80
Signed for Quillon on request
"""


@pytest.mark.parametrize(("text", "completed", "unread"), list(ways()))
def test_a_way_of_writing_is_read_and_round_trips(text, completed, unread):
    record = Record.parse(text)
    assert (record.completed, len(record.unread)) == (completed, unread)
    assert Record(record.frame) == record == Record.parse(record.to_text())
    assert set(record.frame.prov_complete) <= {not unread}


def test_no_real_title_becomes_a_grade():
    assert titles_misread(step=40)[0] == []


def test_the_gpa_is_weighted_and_a_repeat_replaces_the_old_grade():
    record = Record.parse(REPEATS)
    assert record.gpa() == pytest.approx((16.5 + 14.8) / 9)
    assert (record.gpa("MAT 21A"), record.gpa(["ECS 20"]), record.units) == (3.7, None, 13)


def test_past_sixteen_repeated_units_both_grades_count():
    record = Record.parse(
        "\n".join(f"AAA {n} F 5 units\nAAA {n} A 5 units" for n in (101, 102, 103, 104))
    )
    assert (record.gpa(), record.units) == (80 / 25, 20)


def test_a_mark_overrides_our_reckoning():
    text = "MAT 21A F 4 units\nREPEATED, INCLUDED IN GPA\nMAT 21A A 4 units"
    assert Record.parse(text).gpa() == 2


@pytest.mark.parametrize(
    "header",
    [
        "",
        "Zephyrine Quillon\n",
        "QUILLON, ZEPHYRINE 912345678\n",
        "Transcript for Zephyrine Quillon\n",
    ],
)
def test_names_and_ids_are_not_kept(header):
    record = Record.parse(header + REPEATS)
    kept = f"{vars(record)} {record!r} {record._repr_html_()} {record.frame.to_csv()}".lower()
    assert not [word for word in ("quillon", "zephyrine", "912345678") if word in kept]
    assert "on request" in record.unread[-1]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_a_file_is_read_by_its_headings(tmp_path, name):
    table = pd.DataFrame(
        {"Student": "Z Quillon", "Subject": ["ECS", "MAT"], "Number": [30, "021A"]}
        | {"Title": ["Programming in C", "Calculus"], "GRADE": [None, "b+"], "Credits": [4, 4]}
    )
    (table.to_csv if name.endswith("csv") else table.to_excel)(tmp_path / name, index=False)
    record = Record.load(tmp_path / name)
    assert (record.completed, record.units, len(record.unread)) == ({"MAT21A": "B+"}, 4, 1)


def test_completed_takes_a_record_and_refuses_a_line_that_is_not_understood():
    text = "mat21a: b+, ecs 20 (P), PHY 9A in progress"
    for completed in (text, Record.parse(text)):
        assert pf.prerequisites.check("MAT 021A; PHY 009A", completed).status == "conditional"
    with pytest.raises(pf.InvalidArgumentError, match="some words"):
        pf.prerequisites.check("MAT 021A", text + "\nsome words")


PIECES = ["MAT 21A", "21B", "ECS 20", "A-", "F", "P", "I", "4.00", "Fall 2024", "AP", "Calculus"]
PIECES += [" ", " ", ", ", "\n", "\t", "/", "(", " and ", "in progress", " -> ", "no credit"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map(" ".join))
def test_any_text_gives_a_record_that_its_frame_gives_back(text):
    record = Record.parse(text)
    assert Record(record.frame) == record
    assert 0 <= (record.gpa() or 0) <= 4


@pytest.mark.parametrize("row", ["CALC 10A CALCULUS E 4.00 0.00", "CALC 10A: excellent"])
def test_an_odd_grade_beside_good_ones_is_listed_and_not_taken_as_in_progress(row):
    record = pf.Record.parse(f"Fall Quarter 2025\nCODE 010 PROGRAMMING B+ 4.00 13.20\n{row}")
    assert (record.completed, record.unread) == ({"CODE10": "B+"}, [row])


def test_the_magics_set_check_and_clear_the_record(shell):
    shell.run_cell("%%pathfinder record\nFall 2025\nCALC 010A CALCULUS B+ 4.00 13.20").raise_error()
    assert shell.run_line_magic("pathfinder", "record").completed == {"CALC10A": "B+"}
    checked = shell.run_line_magic("pathfinder", "checklist Mathematics --degree BS")
    assert "CALC10B" in checked.remaining.sum() and "CALC10A" not in checked.remaining.sum()
    shell.run_line_magic("pathfinder", "record clear")
    assert shell.run_line_magic("pathfinder", "workbench").record is None
