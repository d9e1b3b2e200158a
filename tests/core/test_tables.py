import gzip
import io
import json

import openpyxl
import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.files import File
from pathfinder_nb.core.tables import Layout, read_tables

LAYOUT = Layout(
    {"course": ("Course code",), "units": ("credits",), "note": ()}, ("course", "units")
)
ROWS = [["MAT 21A", "4", "a, b"], ["数学 1", "10", ""]]
CLEAN = 'course,units,note\nMAT 21A,4,"a, b"\n数学 1,10,\n'


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def read(data, layout=LAYOUT):
    return read_tables(File("t", data.encode() if isinstance(data, str) else data), layout)


@pytest.mark.parametrize(
    ("data", "numbers"),
    [
        (CLEAN, [2, 3]),
        (CLEAN.encode("utf-8-sig"), [2, 3]),
        (CLEAN.encode("utf-16"), [2, 3]),
        (gzip.compress(CLEAN.replace("\n", "\r\n").encode()), [2, 3]),
        ("Courses\n\n COURSE_CODE ;Credits;Note\nMAT 21A ;4;a, b\n\n;;\n数学 1;10", [4, 7]),
        ('course, units, note\nMAT 21A, 4, "a, b"\ncourse, units, note\n数学 1, 10,', [2, 4]),
        ('course,units,note\n\nMAT 21A,4,"a, b"\n数学 1,10,\n', [3, 4]),
        ("\n".join(json.dumps(dict(zip(LAYOUT.headings, r, strict=True))) for r in ROWS), [1, 2]),
        (
            workbook(
                About=[["Notes"]],
                Data=[[], ["Title"], [*LAYOUT.headings], ["MAT 21A", 4, "a, b"], ["数学 1", 10.0]],
            ),
            [4, 5],
        ),
    ],
    ids=lambda _: "",
)
def test_a_table_reads_the_same_however_it_was_saved(data, numbers):
    (table,) = read(data)
    assert table.frame.fillna("").to_numpy().tolist() == ROWS
    assert table.frame.index.tolist() == numbers


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("Title\ncourse;hours\nA;1", "no column for credits. The headings in row 2 are: course"),
        ('course,units\nA,1\nB,"2\nC,3', "row 3: a quotation mark"),
        ("course,units\nA,1\nB,2,3", "row 3: it has more cells"),
        ('{"course": "A", "units": 1}\n{"course"', "line 2"),
        (b"PK\x03\x04 broken", "damaged"),
        (gzip.compress(b"course,units\n" * 99)[:-9], "damaged"),
    ],
    ids=lambda _: "",
)
def test_a_fault_is_named(data, message):
    with pytest.raises(pf.FileError, match=message):
        read(data)


def test_sizes_are_limited():
    small = Layout(LAYOUT.headings, LAYOUT.required, most_rows=1, largest=1000)
    with pytest.raises(pf.FileError, match="too large"):
        read(gzip.compress(b" " * 2000), small)
    with pytest.raises(pf.FileError, match="more than 1 rows"):
        read(CLEAN, small)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ100000"] = "stray"
    book.save(saved := io.BytesIO())
    with pytest.raises(pf.FileError, match="100,000 rows and 702 columns"):
        read(saved.getvalue())
