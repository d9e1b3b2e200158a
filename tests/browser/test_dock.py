"""The dock, and views that have lost their kernel, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings

BRIEF = "%pathfinder brief --course CALC 10A"
DOCK = "%pathfinder workbench --dock"
CUT_OFF = """dock => [...dock.querySelectorAll('.pf-widget, .pf-widget :is(td, button, svg text)')]
  .filter(each => each.checkVisibility())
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
    expect(dock.locator(".pf-chart:visible svg text").first).to_be_visible()
    lab.use_dark_theme()
    lab.screenshot("dock-dark")
    lab.screenshot("dock-chart", dock.locator(".pf-chart:visible"))
    assert dock.evaluate(CUT_OFF) == []
    assert serious_findings(lab.page) == []
    expect(tab.locator(".lm-TabBar-tabCloseIcon")).to_have_css("filter", "invert(1)")

    dock.get_by_role("textbox").fill("CODE 30 的先修课是什么？")
    dock.get_by_role("textbox").press("Enter")
    expect(dock.locator(".pf-chart:visible svg")).to_contain_text("CODE15")
    expect(dock.get_by_role("tab", name="结论")).to_be_visible()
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
