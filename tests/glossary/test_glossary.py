import warnings
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.glossary.matching import Matcher, Term
from tests.glossary.flat_regex import flat_regex

OFFICE = Path(__file__).with_name("office.csv")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("community unity", []),
        ("4个ＵＮＩＴＳ和学分", ["unit"]),
        ("the unit\n cap", ["unit cap"]),
        ("unit capacity", ["unit"]),
        ("学分上限与p/np", ["unit cap", "Pass/No Pass"]),
        ("", []),
    ],
)
def test_the_longest_whole_word_wins(text, found):
    assert [term.en for term in pf.Glossary.load(OFFICE).find(text)] == found


@pytest.mark.parametrize(
    ("en", "text", "is_found"),
    [
        ("General Education (GE)", "my general education", True),
        ("General Education (GE)", "a GE course", True),
        ("GE (General Education)", "my general education", True),
        ("General Education (GE)", "通识教育课", True),
        ("quarter (academic)", "this quarter", True),
        ("quarter (academic)", "academic work", False),
    ],
)
def test_a_name_and_its_abbreviation_in_one_cell_each_match(en, text, is_found):
    assert bool(Matcher([Term(en, "通识教育（GE）")]).hits(text)) is is_found


TEXT = st.text("abAＢ 学分/", max_size=30)


@given(st.lists(TEXT.map(lambda t: " ".join(t[:4].split())).filter(bool), min_size=1), TEXT)
def test_the_matcher_agrees_with_a_flat_regular_expression(spellings, text):
    hits = Matcher([Term(each, each) for each in spellings]).hits(text)
    assert [hit[:2] for hit in hits] == flat_regex(spellings)(text)


def test_the_default_says_that_it_is_unofficial():
    frame = pf.Glossary().to_frame()
    assert len(frame) >= 80 and set(frame.status) == {"unofficial"}
    assert "model-written" in pf.Glossary()._repr_html_()


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ","), ("gb18030", ";"), ("utf-16", "\t"), (None, "")]
)
def test_a_spreadsheet_as_it_is_really_saved(tmp_path, encoding, separator):
    clean = pf.Glossary.load(OFFICE).to_frame()
    header = [" English ", "中文", "Aliases / abbreviations", *map(str.upper, clean.columns[3:])]
    cells = pd.DataFrame(
        [
            {0: "Our glossary"},
            {},
            *(dict(enumerate(row)) for row in [header, *clean.to_numpy()]),
            {},
        ]
    )
    path = tmp_path / ("saved.csv" if encoding else "saved.xlsx")
    if encoding:
        cells.to_csv(path, sep=separator, encoding=encoding, header=False, index=False)
    else:
        cells.to_excel(path, header=False, index=False, startcol=1)
    with warnings.catch_warnings(record=True, action="always") as told:
        pd.testing.assert_frame_equal(pf.Glossary.load(path).to_frame(), clean)
    assert any("read as GBK" in str(each.message) for each in told) == (encoding == "gb18030")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,zh\n\n\nquarter,", "Row 4 has no Chinese"),
        ("en,zh\nunit,credit\nquarter,term", "Row 2 has no Chinese"),
        ("en,zh\nunit,??", "Row 2 .*UTF-8"),
        ("en,zh\nunit,学分,extra", "Row 2 has more cells"),
        ('en,zh\nunit,"学分\nquarter,学季', "row 2: a quotation mark"),
        ("en,zh,forbidden\nunit,学分,学分", "Row 2 both approves and forbids"),
        ("term,meaning\nunit,学分", "columns en and zh.*term; meaning"),
        ("", "no terms"),
        ("PK\x03\x04 broken", "damaged"),
    ],
)
def test_an_error_names_the_row_and_the_cause(tmp_path, text, message):
    (path := tmp_path / "bad.csv").write_text(text, "utf-8")
    with pytest.raises(pf.GlossaryError, match=f"bad.csv.*{message}"):
        pf.Glossary.load(path)


def test_a_misspelt_column_is_pointed_out_and_equal_rows_are_one_term(tmp_path):
    (path := tmp_path / "a.csv").write_text("en,zh,abbr,forbiden\nGPA,绩点,a\ngpa,绩点,b", "utf-8")
    with pytest.warns(pf.PathfinderWarning, match="forbiden"):
        assert [term.aliases for term in pf.Glossary.load(path).find("a b")] == [("a", "b")]


def loaded(tmp_path, text, encoding="utf-8", **options):
    (path := tmp_path / "office.csv").write_text(text, encoding)
    return pf.Glossary.load(path, **options)


def workbook(tmp_path, merged=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path := tmp_path / "office.xlsx")
    return path


@pytest.mark.parametrize(
    "header",
    [
        "English Term,中文译文",
        "English 英文,Chinese 中文",
        "英文原文,Chinese (Simplified)",
        "EN,ZH-CN",
    ],
)
def test_headings_as_offices_write_them(tmp_path, header):
    assert loaded(tmp_path, f"{header}\nunit,学分").find("unit") == [Term("unit", "学分")]


def test_the_user_can_say_which_column_is_which(tmp_path, shell):
    text = "Ours,Theirs,English\nunit,学分,yes"
    with pytest.warns(pf.PathfinderWarning, match="not used: English"):
        assert loaded(tmp_path, text, columns={"en": "ours", "zh": "Theirs"}).find("unit")
    line = f"glossary {tmp_path / 'office.csv'} --en Ours --zh Theirs"
    assert shell.run_line_magic("pathfinder", line).find("学分")


def test_no_sheet_is_dropped_in_silence(tmp_path):
    path = workbook(
        tmp_path,
        a=[["en", "zh"], ["unit", "学分"]],
        b=[["English Term", "中文译文"], ["quarter", "学季"]],
        c=[["Ours", "Theirs"], ["major", "专业"]],
    )
    with pytest.warns(pf.PathfinderWarning, match="Sheet c was not read.*Ours; Theirs"):
        assert pf.Glossary.load(path).to_frame().en.tolist() == ["unit", "quarter"]


def test_rows_that_are_no_terms_are_listed_and_the_rest_loads(tmp_path):
    text = "en,zh\nRegistration\nunit,学分\nquarter,TBD\n* Revised in May, June, and July"
    with pytest.warns(pf.PathfinderWarning, match="skipped: Row 2 .*; Row 4 .*; Row 5 "):
        assert loaded(tmp_path, text).to_frame().en.tolist() == ["unit"]


def test_a_cell_merged_over_rows_holds_for_each(tmp_path):
    rows = [["en", "zh", "school"], ["unit", "学分", "Example U"], ["quarter", "学季"]]
    glossary = pf.Glossary.load(workbook(tmp_path, merged=["C2:C3"], terms=rows))
    assert glossary.to_frame().school.tolist() == ["Example U"] * 2


@pytest.mark.parametrize(
    ("row", "aliases", "forbidden"),
    [
        ("unit,学分,N/A,无", (), ()),
        ('unit,学分,"units, credits",单元/单位', ("units", "credits"), ("单元", "单位")),
        ('EU,示例大学,"Example University, North; ExU",', ("Example University, North", "ExU"), ()),
        ("Pass/No Pass,通过/不通过,P/NP,通行/不通行", ("P/NP",), ("通行/不通行",)),
    ],
)
def test_a_cell_is_split_as_its_author_meant(tmp_path, row, aliases, forbidden):
    (term,) = loaded(tmp_path, f"en,zh,aliases,forbidden\n{row}").find(row.split(",")[0])
    assert (term.aliases, term.forbidden) == (aliases, forbidden)


@given(
    st.lists(
        st.sampled_from(["学分", "专业", "课程", "绩点", "先修", "成绩", "学期", "转学"]),
        min_size=1,
    )
)
@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_another_encoding_is_read_rightly_or_refused(tmp_path_factory, encoding, words):
    if encoding == "big5":
        words = [
            word.translate(str.maketrans("学专业课绩点转", "學專業課績點轉")) for word in words
        ]
    text = "en,zh\n" + "".join(f"term {n},{word}\n" for n, word in enumerate(words))
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", ".*was read as GBK")
        try:
            frame = loaded(tmp_path_factory.getbasetemp(), text, encoding).to_frame()
        except pf.GlossaryError as error:
            assert "UTF-8" in str(error)
        else:
            assert frame.zh.tolist() == words


def test_a_retired_term_is_ignored_and_a_mistyped_status_is_named(tmp_path):
    with pytest.warns(pf.PathfinderWarning, match=r"unknown.*retierd \(major\)"):
        glossary = loaded(tmp_path, "en,zh,status\nunit,学分,已停用\nmajor,专业,retierd")
    assert not glossary.find("unit")


def test_a_mistyped_file_name_changes_nothing(shell):
    working = shell.run_line_magic("pathfinder", f"glossary {OFFICE}")
    with pytest.raises(pf.GlossaryError, match=r"missing\.csv"):
        shell.run_line_magic("pathfinder", "glossary missing.csv")
    assert shell.run_line_magic("pathfinder", "glossary") is working
