"""Spreadsheets as Excel leaves them."""

import warnings

import pytest

import pathfinder_nb as pf


@pytest.fixture
def read(tmp_path):
    def roster(text):
        """The rows, what was warned of, and the pages."""
        (path := tmp_path / "advisees.csv").write_text(text.replace(" | ", "\n"))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rows = pf.planning.roster(path, pf.Catalog(demo=True), pages=tmp_path / "pages")
        pages = sorted(each.stem for each in (tmp_path / "pages").iterdir())
        return rows, " ".join(str(each.message) for each in caught), pages

    return roster


def gpas(rows):
    return dict(zip(rows.student, rows.record_gpa, strict=True))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (
            "Student Name,Last Name,Course,Grade | Ann Lee,Lee,{} | Ann Lee,Lee,{} | Bo Lee,Lee,{}",
            "",
        ),
        ("Student Name,Last Name,Course,Grade | Ann,Lee,{} | Ann,Lee,{} | Bo,Lee,{}", ""),
        ("First,Student,Course,Grade | Ann,Ann Lee,{} | Ann,Ann Lee,{} | Bo,Bo Lee,{}", ""),
        ("ID,Name,Course,Grade | 1,Ann Lee,{} | 2,Ann Lee,{} | 3,Bo Lee,{}", "numbers its rows"),
        ("ID,Name,Course,Grade | 1,Ann Lee,{} | 2,Ann Lee,{} | 1,Bo Lee,{}", "numbers its rows"),
        ("ID,SID,Name,Course,Grade | 1,7,Ann Lee,{} | 2,7,Ann Lee,{} | 3,8,Bo Lee,{}", ""),
        ("ID,Name,Course,Grade | 1,Ann Lee,{} | 1,Ann Lee,{} | 2,Bo Lee,{}", ""),
        (
            "SID,Name,Course,Grade | 9.1E+11,Ann Lee,{} | 9.1E+11,Ann Lee,{} | 9.1E+11,Bo Lee,{}",
            "rounded",
        ),
        ("SID,Name,Course,Grade | {id},Ann Lee,{} | {id},Ann Lee,{} | {id},Bo Lee,{}", "rounded"),
        ("SID,Name,Course,Grade | 012-3,Ann Lee,{} | 123,Ánn Lee,{} | 4,Bo Lee,{}", ""),
        ("SID,Name,Course,Grade | 123,Ann Lee,{} | 1.23E+02,Ann Lee,{} | 124,Bo Lee,{}", ""),
    ],
)
def test_two_students_are_neither_merged_nor_split(read, text, warning):
    rows, said, pages = read(text.format("CALC 10A,A", "CODE 10,B", "CALC 10A,C", id=912346000000))
    assert gpas(rows) == {"Ann Lee": 3.5, "Bo Lee": 2.0} and len(pages) == 2
    assert warning in said and bool(said) == bool(warning)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SID,Course,Grade | 9.12346E+11,CALC 10A,A | 9.12346E+11,CODE 10,F", "rounded this id"),
        ("SID,Name,Course,Grade | 7,Al,CALC 10A,A | 8,Al,CODE 10,F | 9,Al,WORD 1,B", "another id"),
        ("SID,Course,Grade | 912346000000,CALC 10A,A | 912346000000,CODE 10,F", "rounded this id"),
        ("ID,Name,Course,Grade | 70512,Al,CALC 10A,A | 81244,Al,CODE 10,F", "another id"),
        ("Name,Term,Course,Grade | Al,Fall 2025,CODE 10,A | Al,Fall 2025,code 10,F", "two grades"),
    ],
)
def test_an_identity_in_doubt_is_said_and_gets_no_verdict_or_page(read, text, cause):
    rows, said, pages = read(text)
    (row,) = rows.itertuples()
    assert (row.status, row.prov_complete, pages) == ("unknown", False, [])
    assert cause in row.reason and cause in said and rows.record_gpa.isna().all()
    assert len(pf.info(rows).details["bad_rows"]) == text.count("|")


def test_row_numbers_alone_are_refused(read):
    with pytest.raises(pf.FileError, match="seems to number its rows"):
        read("ID,Course,Grade | 1,CALC 10A,A | 2,CODE 10,B | 3,WORD 1,B")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *((f"CODE 10,F,{units}", "Its units") for units in ("four", "4-Jan", "#REF!", "44", "-4")),
        *((f"CODE 10,F,{units}", f"It gives {units} as the units") for units in (0, 16)),
        ("CLAC 10B,F,4", "CLAC10B is not in the catalog. Did you mean CALC10B?"),
        ("QQQ 1,F,4", "QQQ1 is not in the catalog."),
    ],
)
def test_a_row_that_cannot_be_right_stays_out_of_the_gpa(read, row, cause):
    rows, said, _ = read(f"Name,Course,Grade,Units | Al,CALC 10A,A,4 units | Al,{row}")
    assert (rows.status[0], rows.record_gpa[0], rows.bad_rows[0]) == ("unknown", 4, 1)
    assert f"row 3: {cause}" in said


def test_unreadable_units_are_unread_in_one_students_file_too():
    record = pf.Record.parse("Course,Grade,Units\nCALC 10A,A,(4)\nCODE 10,F,four")
    assert (record.gpa(), record.units, len(record.unread)) == (4, 4, 1)


def test_a_number_that_the_catalog_lacks_keeps_its_grade_and_is_said(read):
    rows, said, _ = read("Name,Course,Grade,Units | Al,CALC 10A,A,4 | Al,CALC 77,C,4")
    assert (rows.status[0], rows.record_gpa[0]) == ("unknown", 3)
    assert "CALC77" in rows.reason[0] and "CALC77" in said


def test_a_term_that_is_written_once_is_not_taken_for_one_course(read):
    rows, _, _ = read(
        "Name,Term,Course,Grade | Al,Fall 2025,CODE 10,D | Al,,WORD 1,A | Al,,MUSE 1,A"
    )
    assert (rows.status[0], rows.standing[0]) == ("unknown", "good standing")
    assert "no term" in rows.reason[0]


def test_the_pages_of_students_who_left_are_named_and_kept(read, tmp_path):
    read("Name,Course,Grade | Al,CALC 10A,A | Bo,CALC 10A,B")
    (tmp_path / "pages" / "notes.html").write_text("mine")
    _, said, pages = read("Name,Course,Grade | Al,CALC 10A,A")
    assert "Bo.html" in said and "Al.html" not in said and "notes" not in said
    assert pages == ["Al", "Bo", "notes"]
