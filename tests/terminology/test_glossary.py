from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.terminology._matcher import Matcher
from pathfinder_nb.terminology._term import Term
from tests.terminology.flat_regex import flat_regex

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
    pd.testing.assert_frame_equal(pf.Glossary.load(path).to_frame(), clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,zh\nunit,学分\n\nquarter,", "Row 4 has no Chinese"),
        ("en,zh\nunit,??", "Row 2 .*UTF-8"),
        ("en,zh\nunit,学分,extra", "Row 2 has more cells"),
        ('en,zh\nunit,"学分\nquarter,学季', "Row 2 has a quotation mark"),
        ("en,zh,forbidden\nunit,学分,学分", "Row 2 both approves and forbids"),
        ("term,meaning\nunit,学分", "columns en and zh"),
        ("", "no terms"),
        ("PK broken", "damaged"),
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
