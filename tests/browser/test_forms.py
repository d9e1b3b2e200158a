"""The student's record, a plan and a report, all from the workbench, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, serious_findings

TRANSCRIPT = "Fall Quarter 2025\nCODE 010 PROGRAMMING B+ 4.00 13.20\ncalculus went ok, B I think"


def test_a_pasted_record_is_corrected_used_in_a_plan_and_left_out_of_a_report(lab):
    lab.run(DEMO, "c = %pathfinder workbench\nc")
    view = lab.output(1).locator(".pf-workbench")
    record = view.locator(".pf-record")
    record.get_by_text("My courses").click()
    record.get_by_role("textbox").fill(TRANSCRIPT)
    record.get_by_role("button", name="Save my courses").click()
    expect(record.locator(".pf-unread")).to_contain_text("calculus went ok")
    lab.screenshot("record", view)
    typed = record.get_by_role("textbox").input_value()
    record.get_by_role("textbox").fill(typed.rpartition("\n")[0] + "\nCALC 10A A-")
    record.get_by_role("button", name="Save my courses").click()
    expect(record.get_by_role("status")).to_contain_text("3.50")
    expect(record.locator(".pf-unread")).to_have_count(0)

    lab.run_new_cell("turn = c.brief(plan='CODE 120')\nprint(c.record.completed['CALC10A'])")
    expect(lab.output(2)).to_have_text("A-")
    expect(view.locator(".pf-term-plan")).to_contain_text("CODE120")
    box = view.get_by_label("Ask about a course")
    box.fill("I had mumps last term, is CODE 30 hard?")
    box.press("Enter")
    expect(view.locator(".pf-answer")).to_have_count(2)

    export = view.locator(".pf-export")
    export.get_by_text("Save a report").click()
    export.get_by_text("This will be left out").click()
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
    expect(export.locator("li")).to_contain_text(["e1: Your courses"])  # it was replaced
    assert "mumps" in report("student.md")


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
    expect(view.locator(".pf-record").get_by_role("textbox")).to_have_value("")
    lab.screenshot("next-student", view)
    assert serious_findings(lab.page) == []
