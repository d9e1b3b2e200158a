"""Progress and a plan to the degree, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings

PROGRESS = """
catalog, grades = pf.Catalog(demo=True), pf.Grades(demo=True)
record = pf.Record.parse(
    "CALC 10A B+, CALC 10B B, CALC 10C B+, CALC 20 B, CODE 10 A, CODE 15 A-, CODE 20 B+, "
    "DATA 30 B, COIN 1A A-, WORD 1 A-, MUSE 1 A, FOLK 10 B+, CODE 30 in progress"
)
progress = pf.planning.progress(record, catalog, "Computer Science")
progress
"""
PLAN = 'pf.planning.plan(progress, record, catalog, grades, start="Fall 2027")'


def test_a_section_opens_and_an_open_elective_is_filled_by_a_click(lab):
    lab.run(DEMO, PROGRESS, PLAN)
    page, board = lab.output(1), lab.output(2).locator(".pf-widget")
    expect(page.get_by_text("Left to take: CODE40.")).to_be_hidden()
    page.get_by_text("Preparatory Subject Matter").click()
    expect(page.get_by_text("Left to take: CODE40.")).to_be_visible()

    card = board.locator(".pf-open", has_text="GE: SS").first
    card.click()
    offers = board.locator(".pf-by-year .pf-plan-offers")
    take = offers.get_by_role("button").first
    course = take.inner_text().removeprefix("Take ")
    expect(card).to_be_focused()
    assert serious_findings(lab.page) == []
    lab.screenshot("degree-plan", board)
    take.click()
    expect(board.locator(".pf-plan-changes")).to_contain_text(f"Added: {course}")
    expect(offers).to_have_count(0)

    chosen = board.locator("[data-card]", has_text="CODE170")
    chosen.click()
    board.get_by_role("button", name="Show other choices").click()
    offers.get_by_role("button").first.click()
    expect(board.get_by_role("button", name="Undo: Without CODE170")).to_be_visible()
    expect(chosen).to_have_count(0)
