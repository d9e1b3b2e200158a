"""The student's record, a plan and a report, all from the workbench, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings

TRANSCRIPT = "Fall Quarter 2025\nCODE 010 PROGRAMMING B+ 4.00 13.20\ncalculus went ok, B I think"


def test_a_pasted_record_is_corrected_used_in_a_plan_and_left_out_of_a_report(lab):
    lab.run(DEMO, "c = %pathfinder workbench\nc")
    view = lab.output(1).locator(".pf-workbench")
    record = view.locator(".pf-record")
    record.get_by_text("My courses").click()
    record.get_by_label("Paste your transcript").fill(TRANSCRIPT)
    record.get_by_role("button", name="Save my courses").click()
    expect(record.locator(".pf-unread")).to_contain_text("calculus went ok")
    lab.screenshot("record", view)
    record.get_by_label("Course, row 2").fill("CALC 10A")
    record.get_by_label("Grade, row 2").fill("A-")
    record.get_by_role("button", name="Save my courses").click()
    expect(record.get_by_role("status")).to_contain_text("3.50")
    expect(record.locator(".pf-unread")).to_have_count(0)

    lab.run_new_cell("turn = c.brief(plan='CODE 120')\nprint(c.record.completed['CALC10A'])")
    expect(lab.output(2)).to_have_text("A-")
    expect(view.locator(".pf-sheet")).to_contain_text("CODE120")
    box = view.get_by_label("Ask about a course")
    box.fill("I had mumps last term, is CODE 30 hard?")
    box.press("Enter")
    expect(view.locator(".pf-answer")).to_have_count(2)

    export = view.locator(".pf-export")
    export.get_by_text("Save a report").click()
    expect(export.locator(".pf-scroll")).to_contain_text("mumps")
    lab.screenshot("export", view)
    assert serious_findings(lab.page) == []

    def report(name):
        export.get_by_label("File").fill(name)
        export.get_by_role("button", name="Write the report").click()
        expect(export.get_by_role("status")).to_contain_text(name)
        return (lab.server.folder / name).read_text("utf-8")

    assert "mumps" not in report("public.md")
    export.get_by_label("Put question 2 back").check()
    expect(export.locator(".pf-scroll")).not_to_contain_text("mumps")
    assert "mumps" in report("put-back.md")
    export.get_by_label("For this student").check()
    expect(export.locator("li")).to_have_count(0)  # a correction leaves nothing with anyone else
    assert "mumps" in report("student.md")


def test_the_table_of_courses_is_edited_and_keeps_an_unread_line_while_closed(lab):
    lab.run(DEMO, "c = %pathfinder workbench\nc")
    view = lab.output(1).locator(".pf-workbench")
    record = view.locator(".pf-record")
    fold, save = record.locator("summary"), record.get_by_role("button", name="Save my courses")
    fold.click()
    pasted = "AP Calculus AB 5\nFall 2025\nMOLE 2A D\nWORD 1 A\nCODE 20 went swimmingly"
    record.locator("textarea").fill(pasted)
    save.click()
    expect(record.get_by_label("Units, row 2")).to_have_value("5")
    fold.click()
    expect(record.locator("table")).to_have_count(0)
    fold.click()
    expect(record.locator(".pf-unread")).to_contain_text("went swimmingly")
    expect(record.get_by_role("status")).to_contain_text("some lines are not counted")
    lab.screenshot("record-table", view)
    assert serious_findings(lab.page) == []
    lab.save()
    assert not any(
        "swimmingly" in path.read_text("utf-8") for path in lab.server.folder.glob("*.ipynb")
    )

    record.get_by_label("Grade, row 4").fill("B")
    record.get_by_label("Delete, row 3").click()
    record.get_by_role("button", name="Add a course").click()
    expect(record.get_by_label("Course, row 4")).to_be_focused()
    lab.page.keyboard.type("code 30")
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.type("in progress")
    expect(record.get_by_role("status")).to_contain_text("not saved yet")
    save.click()
    expect(record.get_by_role("status")).to_have_text(
        "3 courses · 1 in progress · 13 units earned · GPA 1.889"
    )
    expect(record.get_by_label("Term, row 3")).to_have_value("Fall 2025")

    lab.use_dark_theme()
    view.get_by_label("Language").select_option("zh")
    expect(record.get_by_label("成绩，第 4 行")).to_have_value("在修")
    record.locator("textarea").fill("DATA 13 还行")
    record.get_by_role("button", name="把文字加入表格").click()
    expect(record.locator(".pf-unread")).to_contain_text("还行")
    lab.screenshot("record-table-dark", view)
    assert serious_findings(lab.page) == []
    view.evaluate("widget => widget.style.width = '300px'")
    lab.screenshot("record-table-narrow", view)
    assert view.evaluate("widget => widget.scrollWidth") <= 305


def test_a_name_is_sent_on_a_click_and_the_next_student_starts_afresh(lab):
    lab.run(DEMO, "%pathfinder record MOLE 2A D+", "%pathfinder workbench")
    view = lab.output(2).locator(".pf-workbench")
    box = view.get_by_label("Ask about a course")
    box.fill("How hard is it with Brandvold?")
    box.press("Enter")
    expect(view).to_contain_text("Look up Brandvold as a professor?")
    view.get_by_role("button", name="Yes, look it up").click()
    expect(view).to_contain_text("no course, professor or major called")

    view.get_by_role("button", name="Next student", exact=True).click()
    expect(view.get_by_text("Earlier questions, set aside: 1")).to_be_visible()
    expect(view.get_by_text("Brandvold").locator("visible=true")).to_have_count(0)
    view.get_by_text("My courses").click()
    expect(view.locator(".pf-record textarea")).to_have_value("")
    lab.screenshot("next-student", view)
    assert serious_findings(lab.page) == []
