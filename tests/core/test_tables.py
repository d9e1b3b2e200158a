import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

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


NAMES = st.text(st.characters(categories=["Lu", "Ll", "Lo"]), min_size=1, max_size=6)


@given(st.lists(NAMES | st.sampled_from(["Zoë", "Côté"]), min_size=1, max_size=3))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_garbled_however_short_the_file(encoding, names):
    (table,) = read(("course,units\n" + "".join(f"{n},4\n" for n in names)).encode(encoding))
    assert table.frame.course.tolist() == names and not table.notes


@pytest.mark.parametrize(
    ("name", "encoding", "called"),
    [("Zoë Côté", "cp1252", "Windows-1252"), ("高等数学", "gbk", "GBK")],
)
def test_every_reader_says_which_encoding_it_guessed(tmp_path, name, encoding, called):
    def saved(text):
        (path := tmp_path / "file.csv").write_bytes(text.encode(encoding))
        return path

    marks = f"Student,Course,Grade\n{name},CALC 10A,B\n"
    grades = "TERM,CRN,SUBJ,CRSE,ILNAME,IFNAME,GRADE,CNTOFGRADE,ENROLLED\n"
    grades += f"202410,1,ABC,1,{name},Al,B,20,20"
    catalog = f"course,title,units,description,prerequisites\nABC 1,{name},4,,\n"
    with pytest.warns(pf.PathfinderWarning, match=f"read as {called}"):
        assert pf.Record.load(saved(marks)).completed == {"CALC10A": "B"}
    with pytest.warns(pf.PathfinderWarning, match=f"read as {called}"):
        rows = pf.planning.roster(saved(marks), pf.Catalog(demo=True), targets="CALC 10B")
    assert rows.student.item() == name
    for kind, text in [(pf.Grades, grades), (pf.Catalog, catalog)]:
        with pytest.warns(pf.PathfinderWarning, match=f"read as {called}"):
            kind.load(saved(text))


@pytest.mark.parametrize("heading", ['Course,"Long\ntitle",Grade,Units\n', ""])
def test_a_quoted_line_break_stays_in_its_row_of_a_transcript(tmp_path, heading):
    rows = 'MAT 21A,"Calculus,\npart one",B+,4\nECS 20,"Discrete ""math""",A,4\n'
    (path := tmp_path / "transcript.csv").write_text(heading + rows)
    record = pf.Record.load(path)
    assert (record.completed, record.unread) == ({"MAT21A": "B+", "ECS20": "A"}, [])
