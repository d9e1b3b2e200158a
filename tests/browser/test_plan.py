"""The plan's board, in real JupyterLab."""

import os
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

import pathfinder_nb as pf
from tests.browser.scenes import DEMO, serious_findings

PLAN = (
    "plan = %pathfinder plan CODE 120, CODE 170, COIN 140, WORD 1 "
    "--done CALC 10A=B+, CODE 10=in progress --start Winter 2027\nplan"
)


def test_the_board_works_by_keyboard_and_mouse_and_outlives_its_kernel(lab):
    lab.run(DEMO, PLAN)
    board, keys = lab.output(1).locator(".pf-widget"), lab.page.keyboard
    changes, chosen = board.locator(".pf-plan-changes"), board.locator(".pf-plan-chosen")
    expect(board).to_contain_text("This chain sets the length: CALC10B")
    expect(lab.output(1).locator(".pf-plan-board:visible")).to_have_count(1)
    expect(board.locator("[data-card^=CODE30]")).to_contain_text(re.compile("★.*GPA", re.S))
    assert serious_findings(lab.page) == []
    lab.screenshot("plan", board)

    board.get_by_role("button", name="xlsx").focus()
    keys.press("Tab")
    keys.press("ArrowRight")
    expect(chosen).to_contain_text("CALC 010C C- or better")
    keys.press("f")
    expect(changes).to_contain_text("CALC10C is taken again")
    expect(board.locator(".pf-failed")).to_be_focused()
    lab.screenshot("plan-failed", board)
    expect(chosen.get_by_role("button", name="Pin here")).to_be_disabled()
    expect(chosen.get_by_label("Move to")).to_be_disabled()
    keys.press("p")
    keys.press("Shift+ArrowRight")
    board.get_by_role("button", name="Undo: Fail CALC10C").press("Enter")
    expect(changes).to_have_count(0)
    expect(board.locator("[data-card^=CALC10C]")).to_be_focused()
    expect(board.locator(".pf-plan-undo")).to_have_count(0)

    cap = board.get_by_label("Most units a term")
    cap.fill("99")
    keys.press("Enter")
    expect(board.get_by_role("alert")).to_contain_text("from 1 to 40")
    expect(cap).to_have_value("16")
    cap.fill("17")
    keys.press("Enter")
    expect(board.get_by_role("button", name="Undo: At most 17 units")).to_be_visible()
    expect(cap).to_be_focused()

    board.locator("[data-card^=CODE30]").click()
    keys.press("b")
    expect(board.get_by_role("alert")).to_contain_text("you banned CODE30")
    board.locator("[data-card^=WORD1]").click()
    keys.press("Shift+ArrowRight")
    expect(changes).to_contain_text("WORD1 moves from")
    expect(board.locator("[data-card^=WORD1]")).to_be_focused()
    board.locator("[data-card^=COIN1A]").drag_to(board.locator(".pf-plan-term > p").nth(1))
    expect(board.get_by_role("button", name="Undo: COIN1A in Spring 2027")).to_be_visible()
    board.get_by_label("Add a summer").select_option("Summer 2027")
    expect(board.locator("[data-term='Summer 2027']")).to_be_visible()
    with lab.page.expect_download() as download:
        board.get_by_role("button", name="Page for an advisor").click()
    assert "Summer 2027" in download.value.path().read_text("utf-8")
    lab.use_dark_theme()
    assert serious_findings(lab.page) == []
    lab.screenshot("plan-dark", board)

    lab.save()
    lab.shut_down_kernels()
    lab.open()
    expect(lab.output(1).get_by_text("This chain sets the length")).to_be_visible()
    expect(lab.output(1).locator("[data-term='Summer 2027']")).to_be_visible()
    expect(lab.output(1).get_by_text("--max-units 17 --move WORD1=")).to_be_visible()
    lab.screenshot("plan-static", lab.output(1))

    # Without the spare copy, as for someone who was sent the notebook.
    shutil.rmtree(Path(os.environ["PATHFINDER_DATA_DIR"], "boards"))
    lab.command("notebook:run-all-cells")
    expect(board).to_contain_text("goes on from the changes")
    expect(board.locator(".pf-plan-undo")).to_have_count(4)
    expect(cap).to_have_value("17")
    lab.screenshot("plan-again", board)
    board.get_by_role("button", name="Start afresh").click()
    expect(changes).to_have_count(0)
    expect(cap).to_have_value("16")
    expect(lab.output(1).locator(".pf-twin")).not_to_contain_text("Changed on the board")

    # A page that was reloaded cannot rewrite the static form, and says so.
    lab.save()
    lab.load()
    board.get_by_role("button", name="Apply the earlier changes").click()
    expect(board).to_contain_text("Run the cell again before you save")
    lab.command("notebook:run-all-cells")
    expect(board).to_contain_text("goes on from the changes")
    expect(lab.output(1).locator(".pf-twin")).to_contain_text("--max-units 17")


# A planner that does as it is told, with a retake and findings.
MADE_UP = """
import pandas as pd, pathfinder_nb as pf
from pathfinder_nb.planning.request import PlanRequest
from pathfinder_nb.views.plan_board import PlanBoard

blank = dict.fromkeys(pf.planning.plan("CODE 10", None, pf.Catalog(demo=True)).columns)
def replan(request):
    retake = str(request.what_if.placed.get("ABC1") or "Winter 2027")
    rows = [
        dict(term="Fall 2026", course="ABC1", change="failed"),
        dict(term="Fall 2026", course="ABC2", findings="It is <b>closed</b>.", blocked=True),
        dict(term="Winter 2027", course="ABC3", findings="Ask first.", way_round="a $& <i>exam"),
        dict(term=retake, course="ABC1", change="repeated"),
    ]
    rows = [row for row in rows if row["course"] not in request.what_if.bans]
    return pd.DataFrame([blank | dict(units=4, why="A target.") | row for row in rows])
request = PlanRequest.of("ABC 1", None, "Fall 2026")
PlanBoard(replan(request), request, replan, "en")
"""


def test_a_retake_keeps_the_focus_and_findings_are_shown(lab):
    lab.run(MADE_UP)
    board = lab.output(0).locator(".pf-widget")
    chosen, retake = board.locator(".pf-plan-chosen"), board.locator("[data-card=ABC1-2]")
    retake.click()
    chosen.get_by_label("Move to").select_option("Spring 2027")
    chosen.get_by_role("button", name="Move").press("Enter")
    expect(board.locator("[data-term='Spring 2027'] [data-card=ABC1-2]")).to_be_focused()
    chosen.get_by_role("button", name="Pin here").press("Enter")
    expect(board.get_by_role("button", name="Undo: Pin ABC1 in Spring 2027")).to_be_visible()
    expect(retake).to_be_focused()
    expect(chosen).to_contain_text("(again)")

    board.locator("[data-card^=ABC3]").click()
    expect(chosen.get_by_role("button", name="I meet this: “a $& <i>exam”")).to_be_visible()
    assert serious_findings(lab.page) == []
    lab.screenshot("plan-findings", board)
    lab.use_dark_theme()
    assert serious_findings(lab.page) == []
    lab.screenshot("plan-findings-dark", board)
    board.locator("[data-card^=ABC2]").click()
    expect(chosen).to_contain_text("It is <b>closed</b>.")
    chosen.get_by_role("button", name="Ban").press("Enter")
    expect(board.get_by_role("button", name="Undo: Without ABC2")).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(board.locator("[data-card^=ABC2]")).to_be_focused()
    lab.page.wait_for_timeout(2500)
    expect(board.locator(".pf-notice")).to_have_count(0)


def test_the_export_prints_on_one_page(browser, tmp_path, monkeypatch):
    catalog, page = pf.Catalog(demo=True), browser.new_page()
    courses = catalog.search(limit=100)
    everything = list(courses["course"][courses["ends"].isna()])
    for language, targets, cap in [("en", everything[:9], 16), ("zh", everything, 8)]:
        monkeypatch.setenv("PATHFINDER_LANGUAGE", language)
        plan = pf.planning.plan(targets, None, catalog, max_units=cap)
        page.set_content(plan.export(tmp_path / "plan.html").read_text("utf-8"))
        for paper in ("Letter", "A4"):
            printed = page.pdf(format=paper, landscape=True, path=tmp_path / f"{language}.pdf")
            assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1
    page.close()
