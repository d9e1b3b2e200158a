import base64
import functools
import io
import json
import os
import re
from pathlib import Path

import nbformat
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.privacy import output_record
from pathfinder_nb.core.shell import Cell
from pathfinder_nb.planning.request import PlanRequest, WhatIf
from pathfinder_nb.sharing.notebooks.cleaning import Original, safe_copy
from pathfinder_nb.sharing.omissions import Omissions
from pathfinder_nb.views import widget
from pathfinder_nb.views.plan_board import PlanBoard
from pathfinder_nb.views.plan_changes import Edit, in_force
from pathfinder_nb.views.plan_exports import FORMATS
from pathfinder_nb.views.plan_layout import arrows_of, columns_of, is_plan
from pathfinder_nb.views.plan_memory import METADATA_KEY, Kept
from pathfinder_nb.views.plan_picture import plan_html
from tests.support import plans

HOSTILE = "=1+1 <script>alert(1)</script>"
SAMPLE = Path(__file__).with_name("board-changes-version-1.json")
TAKING = {"CALC 10A": "in progress"}


def plan_of(targets="CODE 120", record=TAKING, **changes):
    sources = pf.Catalog(demo=True), pf.Grades(demo=True)
    return pf.planning.plan(targets, record, *sources, start="Fall 2026", **changes)


@pytest.fixture
def plan():
    return plan_of()


def send(board, **request):
    sent = []
    board.send = sent.append
    board._handle_custom_msg({"ticket": 1, "request": request}, [])
    return sent[0]


def ask(board, kind, value):
    return send(board, action="change", kind=kind, value=value)


def undo(board, made):
    return send(board, action="undo", kind=made["kind"], value=made["value"])


def labels(board):
    return [each["label"] for each in board._view["undos"]]


def places(plan):
    return list(zip(plan["course"], plan["term"], strict=True))


def test_an_arrow_joins_each_course_to_what_it_needs(plan):
    arrows = arrows_of(columns_of(plan, (), {}))
    drawn = {(a.start.row["course"], a.end.row["course"]) for a in arrows}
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
    assert labels(board) == ["Fail CODE30"]
    undo(board, board._view["undos"][0])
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


# Changes and undos.


def test_an_undo_takes_along_what_cannot_hold_without_it_and_says_so():
    board = plan_of("CODE 120, COIN 140").board
    for change in [("ban", "DATA30"), ("fail", "DATA13"), ("cap", "12.0")]:
        assert "error" not in ask(board, *change)
    assert "error" not in undo(board, board._view["undos"][0])
    assert labels(board) == ["At most 12 units"]
    assert board._view["notice"] == "Also undone, as no plan can now have it: Fail DATA13."


def test_a_replaced_change_has_no_button_and_holds_again_after_an_undo():
    board = plan_of(ban="WORD 1").board
    for cap in ("12", "8", "8"):
        ask(board, "cap", cap)
    assert labels(board) == ["At most 8 units"]
    undo(board, made := board._view["undos"][0])
    undo(board, made)  # a double click
    assert (labels(board), board._view["max_units"]) == (["At most 12 units"], 12)


def test_a_pin_from_before_a_fail_is_not_taken_for_the_retakes():
    pin, fail = Edit("pin", "CODE30=Fall 2027"), Edit("fail", "CODE30=Fall 2027")
    retake = Edit("move", "CODE30=Fall 2028")
    assert in_force((pin, fail, retake)) == (fail, retake)


@functools.cache
def wide_plan():
    return plan_of("CODE 120, CODE 170, COIN 140")


_STEPS = st.tuples(
    st.sampled_from(["pin", "move", "ban", "fail", "summer", "cap", "undo"]),
    st.integers(0, 99),
    st.integers(0, 99),
)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(_STEPS, min_size=3, max_size=8))
def test_any_changes_can_be_undone_in_any_order(steps):
    def new_board():
        first = wide_plan().board
        return PlanBoard(first._first, first._request, first._replan, "en")

    def pick(choices, number):
        return choices[number % len(choices)]

    board = new_board()
    for kind, one, other in steps:
        view, before = board._view, (board._edits, places(board.plan))
        card = pick([card for column in view["cards"] for card in column], one)
        term = pick(view["terms"], other)["value"] if kind == "move" else card["term"]
        values = {"ban": card["course"], "summer": "Summer 2027", "cap": str(3 + one % 16)}
        if kind == "undo":
            assert not view["undos"] or "error" not in undo(board, pick(view["undos"], one))
        elif "error" in ask(board, kind, values.get(kind, f"{card['course']}={term}")):
            assert (board._edits, places(board.plan)) == before and board._view == view
    assert places(new_board()._plan_with(board._edits)) == places(board.plan)
    while undos := board._view["undos"]:
        count = len(board._edits)
        assert "error" not in undo(board, pick(undos, steps[0][1]))
        assert len(board._edits) < count
    assert places(board.plan) == places(wide_plan())


@pytest.mark.slow
def test_the_static_form_has_the_code_that_makes_the_same_plan(shell, plan):
    board = plan.board
    changes = [("cap", "8"), ("move", "CODE120=Fall 2030"), ("summer", "Summer 2027")]
    for change in [*changes, ("summer", "Summer 2028"), ("fail", "CALC10A")]:
        assert "error" not in ask(board, *change)
    keywords, flags = re.findall(r"plan: (.*)", board._static_form()[1])[-2:]
    shell.user_ns["plan_of"] = plan_of
    magic = "%pathfinder plan CODE 120 --done CALC 10A=in progress --start Fall 2026"
    for code in (f"plan_of({keywords})", f"{magic} {flags}"):
        shell.run_cell(f"again = {code}").raise_error()
        assert places(shell.user_ns["again"]) == places(board.plan) != places(plan)
    assert flags in board._static_form()[0]


# Going on in a new kernel.


class Notebook:
    """One cell of a notebook, whose outputs are kept as a front end would keep them."""

    def __init__(self, folder, monkeypatch):
        self.path, self.spares, self.outputs = folder / "a.ipynb", folder / "data/boards", []
        self.cell_id, self.monkeypatch = "one", monkeypatch
        monkeypatch.setenv("PATHFINDER_DATA_DIR", str(self.spares.parent))
        monkeypatch.setattr(Cell, "running", self._running)
        monkeypatch.setattr(widget, "display", self._display)
        monkeypatch.setattr(widget, "update_display", self._update)

    def _running(self):
        return Cell(None, {"metadata": {"cellId": self.cell_id}, "header": {"msg_id": "run"}})

    def _display(self, data, metadata, **_):
        self.outputs.append(nbformat.v4.new_output("display_data", data, metadata=metadata))

    def _update(self, data, metadata, **_):
        self.outputs.pop()
        self._display(data, metadata)

    def run(self, plan):
        self.monkeypatch.setenv("JPY_SESSION_NAME", str(self.path))
        self.outputs = []
        plan.board._ipython_display_()
        return plan.board

    def save(self, *later_cells):
        source = (
            "import pathfinder_nb as pf\n"
            "plan = pf.planning.plan('CODE 120', None, pf.Catalog(demo=True))\nplan"
        )
        cell = nbformat.v4.new_code_cell(source, id=self.cell_id, outputs=self.outputs)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell, *later_cells]), self.path)

    def shared(self):
        return json.dumps(safe_copy(Original(self.path), Omissions(self.path, 0, 0)).notebook)


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    return Notebook(tmp_path, monkeypatch)


def test_the_notebook_alone_is_enough_to_go_on_from(notebook):
    ask(first := notebook.run(plan_of()), "cap", "4")
    notebook.path = notebook.path.with_name("sent to a friend.ipynb")
    notebook.save()
    board = notebook.run(plan_of())
    assert places(board.plan) == places(first.plan) != places(plan_of())
    assert "goes on from" in board._view["notice"]
    assert "At most 4 units" in notebook.outputs[-1]["data"]["text/html"]


def test_changes_outlive_a_cleared_output_and_starting_afresh_outlives_a_saved_one(notebook):
    ask(notebook.run(plan_of()), "cap", "4")
    notebook.outputs = []
    notebook.save()
    board = notebook.run(plan_of())
    assert labels(board) == ["At most 4 units"]
    notebook.save()
    send(board, action="restart", with_offer=False)
    assert labels(board) == labels(notebook.run(plan_of())) == []
    send(board, action="restart", with_offer=True)
    assert labels(board) == ["At most 4 units"]


@pytest.mark.parametrize(
    "other", [{"record": {"CALC 10A": "B"}}, {"targets": "CODE 170"}, {"fail": "CODE 30"}]
)
def test_another_requests_changes_are_only_offered_and_not_named(notebook, other):
    ask(notebook.run(plan_of()), "summer", "Summer 2033")
    notebook.save()
    board = notebook.run(plan_of(**other))
    assert labels(board) == [] and "not applied" in board._view["notice"]
    assert "Summer 2033" not in str([board.get_state(), notebook.outputs])
    send(board, action="restart", with_offer=True)
    assert labels(board) == ["Summer 2033"]


def test_another_cell_knows_nothing_of_them(notebook):
    ask(notebook.run(plan_of()), "cap", "4")
    notebook.save()
    notebook.cell_id = "two"
    view = notebook.run(plan_of())._view
    assert (view["undos"], view["notice"], view["has_offer"]) == ([], "", False)


def test_a_source_that_is_down_loses_no_change(notebook):
    def refuse(_):
        raise pf.PathfinderError("It is down.")

    ask(notebook.run(plan_of()), "cap", "4")
    (plan := plan_of()).board._replan = refuse
    assert "It is down." in notebook.run(plan)._view["notice"]
    notebook.save()
    assert labels(notebook.run(plan_of())) == ["At most 4 units"]


def test_version_1_is_read_and_what_is_damaged_or_old_is_not(notebook):
    board = notebook.run(plan_of())
    sample = json.loads(SAMPLE.read_text("utf-8"))
    assert Kept.model_validate(sample).model_dump(mode="json") == sample
    ask(board, "cap", "4")
    (spare,) = notebook.spares.iterdir()
    assert spare.stat().st_mode & 0o077 == 0 or os.name == "nt"
    sample["request"] = board._kept.request
    for damaged in ("{", "[]", json.dumps(sample | {"version": 2})):
        spare.write_text(damaged)
        notebook.path.write_text(damaged)
        assert labels(notebook.run(plan_of())) == []
    spare.write_text(json.dumps(sample))
    assert labels(notebook.run(plan_of())) == ["At most 12 units", "CODE120 in Fall 2030"]
    os.utime(spare, (0, 0))
    assert labels(notebook.run(plan_of())) == [] and not spare.exists()


def test_share_publishes_no_plan_that_was_changed_on_the_board(notebook):
    board = notebook.run(plan_of(record=None))
    notebook.save()
    assert "pf-plan-board" in notebook.shared()
    ask(board, "move", "CODE120=Fall 2033")
    notebook.save()
    assert output_record(notebook.outputs[-1]["metadata"]).holds == {"personal"}
    assert "Fall 2033" not in notebook.shared() and METADATA_KEY not in notebook.shared()

    # Shown in another cell and then undone, it leaves no output that is stamped personal.
    own_outputs, notebook.cell_id = notebook.outputs, "two"
    notebook.run(board.plan)
    later = nbformat.v4.new_code_cell("plan.board.plan", outputs=notebook.outputs)
    notebook.outputs, notebook.cell_id = own_outputs, "one"
    undo(board, board._view["undos"][0])
    notebook.save(later)
    assert "Fall 2033" in notebook.path.read_text("utf-8")
    assert "pf-plan-board" in notebook.shared() and "Fall 2033" not in notebook.shared()


# What the cards and terms say.


def frame_of(plan, *rows):
    """Rows of term, course, units and any other cells."""
    blank = dict.fromkeys(plan.columns) | {"why": "A target."}
    cells = [blank | {"term": t, "course": c, "units": u, **more} for t, c, u, more in rows]
    return pd.DataFrame(cells)


def forms_of(frame):
    """Live, static, printed and plain."""
    board = PlanBoard(frame, PlanRequest.of("ABC 1"), None, "en")
    live = board._view["board_html"] + board._view["foot_html"]
    return live, plan_html(frame, "en"), FORMATS["html"](frame, "en").decode(), repr(board)


def test_a_term_shows_its_room_up_to_full_time_but_a_summer_does_not(plan):
    loads = {"Winter 2027": 8, "Spring 2027": 16, "Summer 2027": 5}
    forms = forms_of(frame_of(plan, *((t, f"ABC{u}", u, {}) for t, u in loads.items())))
    for form in forms:
        assert re.findall(r"(-?\d+) more to be full time", form) == ["4"]
    assert "Winter 2027 · 8 units · 4 more to be full time" in forms[3]
    assert re.findall(r"--load: (\d+)%", forms[0]) == ["67", "100"]


def test_only_what_may_share_a_term_is_said_to(plan):
    needs = {"needs": "ABC1, ABC2, ABC3", "needs_with": "ABC2,ABC3"}
    rows = [("Fall 2026", "ABC1", 4, {}), ("Fall 2026", "ABC2", 4, {})]
    frame = frame_of(plan, *rows, ("Winter 2027", "ABC3", 4, {}), ("Winter 2027", "ABC4", 4, needs))
    heard = functools.partial(re.findall, r'"pf-plan-unseen">(.*?)<')
    assert heard(plan_html(frame, "en")) == ["After ABC1.", "After or with ABC2.", "With ABC3."]
    later = ["needs_with", "findings", "blocked", "way_round"]
    older = frame.drop(columns=later, errors="ignore")
    assert is_plan(older) and heard(plan_html(older, "en")) == ["After ABC1, ABC2, ABC3."]


def test_findings_are_marked_and_listed_in_every_form(plan):
    frame = frame_of(
        plan,
        ("Fall 2026", "ABC1", 4, {"findings": f"Too early.\n{HOSTILE}", "blocked": True}),
        ("Fall 2026", "ABC2", 4, {"findings": "Ask first.", "blocked": False}),
        ("Fall 2026", "ABC3", 4, {}),
    )
    *pages, text = forms_of(frame)
    for html in pages:
        cards = re.findall(r'class="pf-plan-card(.*?)"', html)
        assert cards == [" pf-blocked", " pf-to_check", ""] and "<script" not in html
        assert all(words in html for words in ("✕ blocked", "! check", "Too early.", "Ask first."))
    assert "ABC1 ✕ blocked: Too early." in text and "ABC2 ! check: Ask first." in text


def test_a_condition_that_is_met_reaches_the_planner(plan, monkeypatch):
    frame, asked = frame_of(plan, ("Fall 2026", "ABC2", 4, {"way_round": "an exam"})), []
    board = PlanBoard(frame, PlanRequest.of("ABC 2"), lambda _: frame, "en")
    monkeypatch.setattr(WhatIf, "of", lambda **given: asked.append(given) or WhatIf())
    ask(board, "meet", "ABC2")
    assert board._view["cards"][0][0]["way_round"] == "an exam"
    assert asked[0] == {"meet": "ABC2"} and labels(board) == ["Condition met for ABC2"]
