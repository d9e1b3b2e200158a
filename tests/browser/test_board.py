"""Reading and editing the board, in real JupyterLab."""

import re

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings, with_model
from tests.support.scripted_model import call

BRIEF = "%pathfinder brief --course CALC 10A"


def words_in_sight(view):
    """All but the line that tells how to cite the row that is open."""
    return re.sub("To cite this.*", "", view.locator(".pf-workbench").inner_text())


def test_a_figure_opens_its_cell_and_the_python_for_its_frame(lab):
    lab.run(DEMO, "%consult Who should I take CALC 10A with?")
    view = lab.output(1)
    view.locator(".pf-answer .pf-figure", has_text="4.75").first.click()
    expect(view.locator(".pf-cited")).to_have_text("4.75")
    expect(view.locator("tr[aria-current=true]")).to_contain_text("Fernwhisk")
    assert not re.search(r"\be\d+\.\d|\bSD\b|[a-z]_[a-z]", words_in_sight(view))
    lab.screenshot("workbench", view)
    view.get_by_role("button", name="Copy as Python").click()
    code = view.locator(".pf-python").inner_text()
    view.locator(".pf-evidence").press("Escape")
    expect(view.locator(".pf-figure:focus")).to_have_text("4.75")
    lab.run_new_cell(code)
    expect(lab.output(2).locator("table")).to_contain_text("Fernwhisk")


def test_a_wrong_sentence_opens_on_a_click_under_codes_verdict(lab):
    script = [call("can_take", course="CALC 10C")], ["Go ahead. CALC 10C has 5 units [e2.1]."]
    with with_model(*script) as (first, _):
        lab.run(first, "%consult I got a B in CALC 10A. Can I take CALC 10C?")
    exchange = lab.output(1).locator(".pf-exchange")
    expect(exchange.locator(".pf-verdict")).to_contain_text("Not yet")
    expect(exchange.get_by_text("has 5 units")).to_be_hidden()
    exchange.get_by_text("Show what was taken out").click()
    expect(exchange.get_by_text("has 5 units")).to_be_visible()


def test_a_person_adds_edits_and_resolves_under_the_same_checks(lab):
    lab.run(DEMO, BRIEF)
    view = lab.output(1)
    view.get_by_role("tab", name="Conclusions").click()
    section = view.locator("[data-section=conclusions]")
    section.get_by_role("button", name="Add your own").click()
    section.get_by_label("Text; cite").fill("CALC 10A has 9 units [e1.1].")
    section.get_by_role("button", name="Save").dblclick()
    mine = section.locator(".pf-entry", has_text="written by you")
    expect(section.get_by_role("button", name="Add your own")).to_be_focused()
    expect(mine.locator(".pf-unverified")).to_contain_text("9")
    expect(mine.locator(".pf-unverified")).to_have_css("text-decoration-style", "wavy")
    mine.get_by_role("button", name="Edit").click()
    section.get_by_label("Text; cite").fill("CALC 10A has 4 units [e1.1].")
    section.get_by_role("button", name="Save").click()
    expect(mine.locator(".pf-figure")).to_contain_text("4")
    expect(mine).to_have_count(1)
    expect(mine.get_by_role("button", name="Edit")).to_be_focused()
    expect(mine.locator(".pf-figure")).to_have_css("font-style", "italic")
    expect(mine.locator(".pf-fact")).to_contain_text("4 units")

    view.get_by_role("tab", name="Doubts").click()
    section = view.locator("[data-section=doubts]")
    section.get_by_role("button", name="Add your own").click()
    section.get_by_label("Text; cite").fill("It may not run in spring")
    section.get_by_label("How to check it").fill("Ask the department")
    section.get_by_label("Evidence, such as").fill("e99")
    section.get_by_role("button", name="Save").click()
    expect(section.get_by_role("alert")).to_contain_text("e99")
    section.get_by_label("Evidence, such as").fill("e1")
    section.get_by_role("button", name="Save").click()
    mine = section.locator(".pf-entry", has_text="in spring")
    mine.get_by_role("button", name="Resolve").click()
    expect(mine).to_contain_text("resolved")
    mine.get_by_role("button", name="Remove").click()
    expect(mine).to_have_count(0)
    expect(section.get_by_role("button", name="Add your own")).to_be_focused()

    view.get_by_role("tab", name="Follow-ups").click()
    section = view.locator("[data-section=follow_ups]")
    section.get_by_role("button", name="Add your own").click()
    section.get_by_label("Text; cite").fill("Is there a summer class?")
    section.get_by_role("button", name="Save").click()
    expect(section.get_by_role("button", name="Remove")).to_be_visible()
    lab.run_new_cell("%pathfinder brief --course CODE 30")
    lab.output(2).get_by_role("tab", name="Follow-ups").click()
    mine = lab.output(2).locator(".pf-workbench .pf-entry", has_text="summer class")
    mine.get_by_role("button", name="Remove").click()
    expect(lab.page.locator(".pf-entry", has_text="summer class")).to_have_count(0)


def test_every_widget_is_accessible_in_both_themes_and_languages_and_fits_300_pixels(lab):
    lab.run(DEMO, BRIEF, "r = %coursescope reviews Fernwhisk\npf.explore(r)")
    view = lab.output(1)
    view.locator(".pf-answer .pf-figure").first.click()
    expect(view.locator(".pf-cited")).to_be_visible()
    view.get_by_role("button", name="Add your own").click()
    assert serious_findings(lab.page) == []
    lab.use_dark_theme()
    view.get_by_label("Language").select_option("zh")
    view.get_by_role("tab", name="疑点").click()
    assert serious_findings(lab.page) == []
    view.get_by_role("tab", name="结论").click()
    for widget in lab.page.locator(".pf-workbench, .pf-explorer").all():
        widget.evaluate("widget => widget.style.width = '300px'")
    lab.page.wait_for_function(
        "[...document.querySelectorAll('.pf-widget')].every(e => e.scrollWidth <= 305)"
    )
    lab.screenshot("narrow-dark", view.locator(".pf-workbench"))


def test_a_few_keys_reach_the_box_and_every_citation(lab):
    lab.run(DEMO, BRIEF)
    view, keyboard = lab.output(1), lab.page.keyboard
    box = view.get_by_role("textbox")
    stops = view.locator(".pf-answer [data-cite][tabindex]:visible")
    # A key press waits for nothing, so the answer must be drawn first.
    expect(stops.nth(1)).to_be_visible()
    view.locator(".pf-turn > summary").press("Tab")
    expect(stops.first).to_be_focused()
    keyboard.press("ArrowRight")
    expect(stops.nth(1)).to_be_focused()
    keyboard.press("Enter")
    expect(view.locator(".pf-evidence")).to_be_focused()
    keyboard.press("Escape")
    for _ in range(5):
        keyboard.press("Tab")
        if box.evaluate("box => box.matches(':focus')"):
            break
    expect(box).to_be_focused()
    view.get_by_role("tab", name="Plan").press("/")
    expect(box).to_be_focused()
    expect(box).to_have_value("")
