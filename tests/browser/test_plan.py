"""The plan's board, in real JupyterLab."""

import re

from playwright.sync_api import expect

import pathfinder_nb as pf
from tests.browser.scenes import DEMO, serious_findings

PLAN = (
    "plan = %pathfinder plan CODE 120, CODE 170, COIN 140, WORD 104 "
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
    board.get_by_role("button", name="Undo: Fail CALC10C").click()
    expect(changes).to_have_count(0)

    board.locator("[data-card^=CODE30]").click()
    keys.press("b")
    expect(board.get_by_role("alert")).to_contain_text("you banned CODE30")
    board.locator("[data-card^=WORD104]").click()
    keys.press("Shift+ArrowRight")
    expect(changes).to_contain_text("WORD104 moves from")
    expect(board.locator("[data-card^=WORD104]")).to_be_focused()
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
    lab.screenshot("plan-static", lab.output(1))


def test_the_export_prints_on_one_page(browser, tmp_path, monkeypatch):
    catalog, page = pf.Catalog(demo=True), browser.new_page()
    everything = list(catalog.search(limit=100)["course"])
    for language, targets, cap in [("en", everything[:9], 16), ("zh", everything, 8)]:
        monkeypatch.setenv("PATHFINDER_LANGUAGE", language)
        plan = pf.planning.plan(targets, None, catalog, max_units=cap)
        page.set_content(plan.export(tmp_path / "plan.html").read_text("utf-8"))
        for paper in ("Letter", "A4"):
            printed = page.pdf(format=paper, landscape=True, path=tmp_path / f"{language}.pdf")
            assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1
    page.close()
