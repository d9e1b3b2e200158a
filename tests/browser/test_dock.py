"""The dock, and views that have lost their kernel, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings, with_model
from tests.support.scripted_model import call

BRIEF = "%consult Who should I take CALC 10A with?"
DOCK = "%pathfinder workbench --dock"
CUT_OFF = """dock => [...dock.querySelectorAll('.pf-widget, .pf-widget :is(td, button, svg text)')]
  .filter(each => each.checkVisibility() && !each.closest('.pf-one-line'))
  .filter(each => each.getBoundingClientRect().right > dock.getBoundingClientRect().right
               || each.getBoundingClientRect().left < dock.getBoundingClientRect().left)
  .map(each => each.textContent.slice(0, 40))"""


def test_one_dock_follows_the_consultation_in_use_and_cuts_nothing_off(lab):
    lab.run(DEMO, BRIEF, DOCK, DOCK)
    dock = lab.page.locator(".jupyterlab-sidecar")
    tab = lab.page.locator(".jp-SideBar .lm-TabBar-tab", has_text="Pathfinder")
    expect(dock).to_have_count(1)
    expect(dock.locator(".pf-name")).to_have_text("Consultation: main")
    dock.locator(".pf-answer .pf-figure", has_text="4.75").first.click()
    expect(dock.locator(".pf-cited")).to_be_in_viewport()
    dock.get_by_role("tab", name="Conclusions").click()
    expect(dock.locator(".pf-chart:visible svg text").first).to_be_visible()
    lab.use_dark_theme()
    lab.screenshot("dock-dark")
    lab.screenshot("dock-chart", dock.locator(".pf-chart:visible"))
    assert dock.evaluate(CUT_OFF) == []
    assert serious_findings(lab.page) == []
    expect(tab.locator(".lm-TabBar-tabCloseIcon")).to_have_css("filter", "invert(1)")

    dock.get_by_role("textbox").fill("CODE 30 的先修课是什么？")
    dock.get_by_role("textbox").press("Enter")
    dock.get_by_role("tab", name="计划").click()
    expect(dock.locator(".pf-chart:visible svg")).to_contain_text("CODE15")
    lab.screenshot("dock-graph", dock.locator(".pf-chart:visible"))

    lab.run_new_cell("%pathfinder new spring")
    expect(dock.locator(".pf-name")).to_have_text("Consultation: spring")
    expect(dock).to_contain_text("Demo campus")
    expect(lab.output(1).locator(".pf-name")).to_have_text("Consultation: main")
    tab.locator(".lm-TabBar-tabCloseIcon").click()
    expect(tab).to_have_count(0)
    lab.run_new_cell(DOCK)
    expect(dock.locator(".pf-name")).to_be_visible()


def test_after_a_restart_each_view_says_what_to_run_and_there_is_still_one_dock(lab):
    lab.run(DEMO, BRIEF, "r = %coursescope reviews Fernwhisk\npf.explore(r)", DOCK)
    dock = lab.page.locator(".jupyterlab-sidecar")
    expect(dock.locator(".pf-answer")).to_be_visible()
    lab.restart_kernel()
    expect(lab.output(1).get_by_role("alert")).to_contain_text("run this cell again")
    expect(dock.get_by_role("alert")).to_contain_text(DOCK)
    lab.output(1).locator(".pf-answer .pf-figure").first.click()
    lab.output(2).get_by_label("Keyword").fill("exam")
    expect(lab.output(2).get_by_role("alert")).to_contain_text("run this cell again")
    expect(lab.output(1).locator(".pf-evidence")).to_contain_text("run this cell again")
    expect(lab.page.get_by_text("Cannot send")).to_have_count(0)

    lab.run_new_cell(f"{DEMO}\n%pathfinder new afresh\n{DOCK}")
    expect(dock.locator(".pf-name")).to_have_text(["Consultation: afresh"])
    expect(dock).to_have_count(1)


def test_a_clarifying_question_is_in_sight_with_its_reply_box(lab):
    lab.page.set_viewport_size({"width": 1280, "height": 620})
    options = [
        f"Choice {n}, which takes a good many words to say in so narrow a dock" for n in "ABCD"
    ]
    asking = call("ask_student", question="What matters most?", reason="It " * 60, options=options)
    with with_model([asking]) as (first, _):
        lab.run(first, "%pathfinder brief --course CALC 10A", DOCK)
        dock = lab.page.locator(".jupyterlab-sidecar")
        dock.get_by_label("Ask about a course").fill("Which course should I take next? " * 8)
        dock.get_by_label("Ask about a course").press("Enter")
        box = dock.get_by_label("Or answer in your own words")
        expect(box).to_be_focused()
        box.press_sequentially("Mornings")
        lab.screenshot("dock-clarifying")
        expect(dock.get_by_text("What matters most?")).to_be_in_viewport(ratio=1, timeout=5_000)
        expect(box).to_be_in_viewport(ratio=1)
        send = dock.get_by_role("button", name="Answer", exact=True).bounding_box()
        assert send["y"] + send["height"] <= dock.get_by_role("tablist").bounding_box()["y"]


def test_a_tables_numbers_stay_in_columns_and_the_four_sections_in_sight(lab):
    lab.page.set_viewport_size({"width": 1280, "height": 620})
    lab.run(DEMO, BRIEF, DOCK)
    dock = lab.page.locator(".jupyterlab-sidecar")
    rows = dock.locator(".pf-answer tbody").first.locator("tr")
    expect(rows.first.locator(".pf-short").nth(2)).to_be_visible()
    assert min(row.bounding_box()["height"] for row in rows.all()) < 50
    expect(dock.locator(".pf-answer p").first).to_be_in_viewport(ratio=1)
    expect(dock.get_by_role("tablist")).to_be_in_viewport(ratio=0.95)
    dock.get_by_role("tab", name="Follow-ups").click()
    expect(dock.locator(".pf-follow-up").first).to_be_in_viewport()
