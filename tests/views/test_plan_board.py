import base64
import io
import re

import openpyxl
import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.views.plan_board import plan_html
from pathfinder_nb.views.plan_layout import arrows_of, columns_of, is_plan
from tests.support import plans

HOSTILE = "=1+1 <script>alert(1)</script>"


@pytest.fixture
def plan():
    sources = pf.Catalog(demo=True), pf.Grades(demo=True)
    return pf.planning.plan("CODE 120", {"CALC 10A": "in progress"}, *sources, start="Fall 2026")


def send(board, **request):
    sent = []
    board.send = sent.append
    board._handle_custom_msg({"ticket": 1, "request": request}, [])
    return sent[0]


def ask(board, kind, value):
    return send(board, action="change", kind=kind, value=value)


def test_an_arrow_joins_each_course_to_what_it_needs(plan):
    drawn = {(a.start.row["course"], a.end.row["course"]) for a in arrows_of(columns_of(plan))}
    needs = plan.dropna(subset="needs").itertuples()
    assert drawn == {(key, row.course) for row in needs for key in row.needs.split(", ")} != set()


def test_a_saved_plan_is_still_drawn_with_its_empty_terms(plan):
    saved = pd.read_parquet(io.BytesIO(plan.what_if(move="CODE 120=Fall 2030").to_parquet()))
    html = plan_html(saved, "zh", notes=["A note."])
    assert is_plan(saved) and not is_plan(saved[["term", "course"]])
    assert all(words in html for words in ("2030年春季", "0 学分", "A note.", "pf-holds-personal"))


@pytest.mark.slow
def test_the_board_changes_the_plan_and_undoes_it(plan):
    board = plan.board
    assert board.plan["best_professor"].notna().any() and plan["best_professor"].isna().all()
    ask(board, "fail", "CODE30")
    assert list(board.plan["change"].dropna())[:2] == ["failed", "repeated"]
    assert "you banned CODE30" in ask(board, "ban", "CODE30")["error"]
    assert "from 1 to 40" in ask(board, "cap", "")["error"]
    assert board.get_state()["_view"]["undos"] == ["Fail CODE30"]
    ask(board, "undo", "Fail CODE30")
    assert board.plan["term"].equals(plan["term"])
    assert base64.b64decode(send(board, action="save", format="xlsx")["result"]).startswith(b"PK")


def test_text_stays_text_in_the_page_and_the_workbook(tmp_path):
    catalog = plans.catalog_of({"ABC1": (4, HOSTILE), "ABC2": (4, "ABC 001")}, tmp_path)
    plan = pf.planning.plan("ABC 2", None, catalog)
    page = plan.export(tmp_path / "plan.HTML").read_text("utf-8")
    assert "&lt;script&gt;" in page and not re.search("<script|https?:", page)
    assert "pf-holds-personal" not in plan_html(plan, "en")
    rows, notes = openpyxl.load_workbook(plan.export(tmp_path / "plan.xlsx"))
    (cell,) = [cell for cell in rows[2] if cell.value == HOSTILE]
    assert cell.data_type == "s" and [c.value for c in rows[2]][1:3] == ["ABC1", 4]
    assert "draft for an advisor" in str(list(notes.values))
    with pytest.raises(pf.InvalidArgumentError, match="html"):
        plan.export(tmp_path / "plan.pdf")
