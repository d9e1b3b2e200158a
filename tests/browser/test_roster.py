"""The caseload, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings

ROSTER = """
import pandas as pd
grades = {"Student A": "A B A", "Student B": "F D B", "<i>C</i>": "C C- C", "Student D": "B B Q"}
rows = [
    (name, "Economics", "Fall 2026", course, grade)
    for name, own in grades.items()
    for course, grade in zip(["COIN 1A", "WORD 1", "MUSE 1"], own.split())
]
advisees = pd.DataFrame(rows, columns=["Student", "Major", "Term", "Course", "Grade"])
%pathfinder roster advisees
"""


def test_it_sorts_and_filters_and_a_click_opens_the_student(lab):
    lab.run(DEMO, ROSTER)
    view = lab.output(1).locator(".pf-roster")
    names = view.locator("[data-line]")
    expect(names).to_have_text(["Student B", "<i>C</i>", "Student D", "Student A"])
    assert serious_findings(lab.page) == []
    lab.screenshot("roster", view)

    for _ in range(2):
        view.get_by_role("button", name="GPA", exact=False).first.click()
    expect(names).to_have_text(["Student A", "Student D", "<i>C</i>", "Student B"])
    view.get_by_role("button", name="at risk: 2").click()
    expect(names).to_have_text(["<i>C</i>", "Student B"])
    view.get_by_role("searchbox").fill("coin 1a")
    expect(names).to_have_text(["Student B"])

    names.click()
    page = view.locator(".pf-advisee")
    expect(page).to_contain_text("Repeating COIN1A (F)")
    expect(page).to_contain_text("You would finish in")
    assert serious_findings(lab.page) == []
    lab.screenshot("roster-student", view)
    view.get_by_role("button", name="All students").click()
    expect(names).to_be_focused()
