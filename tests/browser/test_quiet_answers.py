"""What is in sight around an answer, and what waits for a click, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO, LOOK_UP, serious_findings, with_model
from tests.support.scripted_model import finish

IN_USE = "c = %pathfinder workbench"


def test_small_print_is_behind_one_control_and_a_conclusion_is_one_line(lab):
    answer = "Take it: {e1.1.units}. It is hard [e1.1], they say.\n\n::: details How\n\nThus.\n:::"
    long = "CALC 10C is worth taking [e1.1]. " + "There is more to say of it. " * 12
    with with_model(LOOK_UP, finish(answer, conclusions=[{"text": long}])) as (first, _):
        lab.run(first, "%consult What is CALC 10C like?")
    view = lab.output(1).locator(".pf-workbench")
    small_print = [view.get_by_text(each) for each in ("Thus.", "Opinions are not", "Model calls")]
    expect(view.locator(".pf-exchange summary")).to_have_text(["How"])
    for line in small_print:
        expect(line).to_be_hidden()
    view.get_by_text("How", exact=True).click()
    for line in small_print:
        expect(line).to_be_visible()

    view.locator(".pf-answer .pf-cite:visible").press("Enter")
    expect(view.locator("tr[aria-current=true]")).to_contain_text("Series and Vectors")

    expect(view.get_by_role("tab", selected=True)).to_contain_text("Plan")
    view.get_by_role("tab", name="Conclusions").click()
    conclusion = view.locator(".pf-conclusion", has_text="worth taking")
    assert conclusion.bounding_box()["height"] < 30
    conclusion.get_by_role("button", name="Show all").click()
    expect(conclusion.locator(".pf-fact")).to_be_visible()


def test_a_condition_is_changed_refused_and_dropped(lab):
    lab.run(DEMO, f'{IN_USE}\nc.brief(plan="CODE 120", max_units=12, summer=False)\nc')
    view = lab.output(1).locator(".pf-workbench")
    latest = view.locator(".pf-turn").last
    cap = latest.get_by_role("textbox", name="Most units a term")
    cap.fill("lots")
    cap.press("Enter")
    expect(latest.locator(".pf-conditions").get_by_role("alert")).to_be_visible()
    lab.screenshot("conditions", view)
    assert serious_findings(lab.page) == []
    cap.fill("8")
    cap.press("Enter")
    expect(view.locator(".pf-answer")).to_have_count(2)
    expect(cap).to_have_value("8")
    latest.get_by_role("combobox", name="Summers").select_option("True")
    expect(view.locator(".pf-answer")).to_have_count(3)
    latest.get_by_role("button", name="Ask again without “Most units a term”").click()
    expect(view.locator(".pf-answer")).to_have_count(4)
    expect(latest.locator(".pf-condition")).to_have_count(1)


def test_a_changed_record_is_counted_and_puts_its_answers_out_of_date(lab):
    lab.run(DEMO, f'{IN_USE}\nc.record = "CODE 10 B, CODE 15 A"\nc.brief(plan="CODE 120")\nc')
    view = lab.output(1).locator(".pf-workbench")
    record, first = view.locator(".pf-record"), view.locator(".pf-turn").first
    record.get_by_text("My courses (2)").click()
    record.get_by_label("Paste your transcript").fill("CODE 20 B")
    record.get_by_role("button", name="Add the text to the table").click()
    record.get_by_text("My courses (3)").click()
    expect(first.locator(".pf-outdated .pf-sheet")).to_be_visible()
    view.get_by_role("tab", name="Conclusions").click()
    expect(view.locator(".pf-entry:visible").first).to_contain_text("out of date")
    lab.screenshot("outdated", view)
    assert serious_findings(lab.page) == []
    first.get_by_role("button", name="Ask again", exact=True).click()
    expect(view.locator(".pf-answer")).to_have_count(2)
    expect(view.locator(".pf-turn > summary").get_by_text("out of date")).to_have_count(1)
    expect(first.locator("summary").get_by_text("out of date")).to_be_visible()


def test_a_step_is_ticked_off_and_only_then_is_there_a_progress_bar(lab):
    step = 'c.add("plan", title="Ask an advisor", evidence_ids="e1")'
    lab.run(DEMO, f'{IN_USE}\nc.brief(course="CALC 10A")\n{step}\nc')
    view = lab.output(1).locator(".pf-workbench")
    box = view.get_by_role("checkbox", name="Ask an advisor")
    expect(box).not_to_be_checked()
    expect(view.get_by_role("progressbar")).to_have_count(0)
    box.click()
    expect(box).to_be_checked()
    expect(view.get_by_role("progressbar")).to_be_visible()
