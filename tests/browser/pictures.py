"""Retakes the manual's pictures on the demo campus: `python -m tests.browser.pictures`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.scenes import DEMO
from tests.support.degree_students import RECORD
from tests.support.jupyterlab import LabPage, running_lab

IMAGES = Path(__file__).parents[2] / "docs/images"
QUESTION = "%consult Who should I take CALC 10A with?"
REVIEWS = 'reviews = pf.CourseScope(demo=True).reviews(course="CALC 10A", limit=None)'
ROSTER = """
import pandas as pd
courses = ["CALC 10A", "CODE 10", "WORD 1", "CALC 10B", "COIN 1A", "MUSE 1"]
students = {
    "Student A": ("Computer Science", "A A- B+ A A B+"),
    "Student B": ("Economics", "C D F D C F"),
    "Student C": ("Computer Science", "B B+ B P A- B"),
    "Student D": ("Economics", "B B B- C- C C-"),
    "Student E": ("Mathematics", "B+ A B F A A-"),
    "Student F": ("Undeclared", "B A- B B+ B A"),
}
rows = [
    (name, major, "Spring 2026" if place < 3 else "Fall 2026", courses[place], grade)
    for name, (major, grades) in students.items()
    for place, grade in enumerate(grades.split())
]
advisees = pd.DataFrame(rows, columns=["Student", "Major", "Term", "Course", "Grade"])
%pathfinder roster advisees
"""
CELLS = {
    "progress": f"%pathfinder progress Computer Science --done {RECORD}",
    "plan": '%pathfinder plan CODE 120, CODE 170 --done "CALC 10A=B+, CODE 10=in progress"',
    "comparison": f"{REVIEWS}\npf.charts.comparison(reviews)",
    "explorer": "pf.explore(reviews)",
    "roster": ROSTER,
    "workbench": QUESTION,
}
MEMO = "%pathfinder new\n%pathfinder brief --subject CODE\n%pathfinder export memo.html"


def take_all(browser, server):
    page = browser.new_page(viewport={"width": 1220, "height": 2600})
    lab = LabPage(page, server, "pathfinder")
    lab.run(DEMO, *CELLS.values(), MEMO)
    outputs = {name: lab.output(place) for place, name in enumerate(CELLS, 1)}
    outputs["progress"].get_by_text("Preparatory Subject Matter").click()
    outputs["plan"].locator("[data-card]", has_text="CODE30").first.click()
    outputs["explorer"].get_by_label("Keyword").fill("midterm*")
    outputs["workbench"].locator(".pf-answer .pf-figure", has_text="4.75").first.click()
    for name, output in outputs.items():
        page.wait_for_timeout(1_000)
        view = output.locator(".jp-OutputArea-output" if name == "progress" else ".pf-widget")
        view.first.screenshot(path=IMAGES / f"{name}.png")
    lab.shut_down_kernels()

    page.set_viewport_size({"width": 1100, "height": 720})
    docked = LabPage(page, server, "advice")
    docked.run(DEMO, f"{QUESTION}\n%pathfinder workbench --dock")
    docked.command("application:toggle-left-area")
    page.wait_for_timeout(2_000)
    page.screenshot(path=IMAGES / "dock.png")
    docked.shut_down_kernels()

    paper = browser.new_page(viewport={"width": 860, "height": 900})
    paper.goto((server.folder / "memo.html").as_uri())
    paper.screenshot(path=IMAGES / "memo.png")


if __name__ == "__main__":
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
        running_lab(Path(folder)) as server,
    ):
        take_all(playwright.chromium.launch(executable_path=shutil.which("chromium")), server)
