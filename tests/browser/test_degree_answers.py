"""From a major to progress and a plan, in the workbench."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings
from tests.support.degree_students import MATHS, RECORD


def test_a_track_is_asked_for_and_then_progress_and_a_plan_are_drawn(lab):
    lab.run(DEMO, f"c = %pathfinder workbench\nc.record = {RECORD!r}\nc")
    view = lab.output(1).locator(".pf-workbench")
    record, box = view.locator(".pf-record"), view.get_by_label("Ask about a course")
    record.get_by_text("My courses").click()
    record.get_by_label("Your major").fill("math")
    record.get_by_role("button", name="Save my major").click()
    expect(record.get_by_role("button", name="Forget my major")).to_be_visible()

    box.fill("What do I still need?")
    box.press("Enter")
    view.get_by_role("button", name="Applied Track").click()
    expect(view.locator(".pf-sheet")).to_contain_text("Depth Subject Matter")
    expect(record.get_by_label("Your major")).to_have_value(MATHS)
    lab.screenshot("progress", view)
    assert serious_findings(lab.page) == []

    box.fill("When can I graduate?")
    box.press("Enter")
    expect(view.locator(".pf-sheet").last).to_contain_text("Free elective")
    lab.screenshot("degree-plan", view)
