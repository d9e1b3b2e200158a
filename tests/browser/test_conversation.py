"""Asking, waiting and stopping, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import ANSWER, ANSWER_AFTER_A_REPLY, CLARIFY, DEMO, LOOK_UP, with_model
from tests.support.jupyterlab import free_port
from tests.support.scripted_model import finish

ADVICE = "%%consult\nWhich course should I take next?"


def test_run_all_waits_for_the_answer_to_a_clarifying_question(lab):
    with with_model(CLARIFY, LOOK_UP, ANSWER_AFTER_A_REPLY) as (first, _):
        lab.start(first, ADVICE, "c = %pathfinder workbench\nprint(c.turns[-1].status)")
        expect(lab.output(1).locator(".pf-clarification")).to_contain_text("changes the advice")
        expect(lab.output(2)).to_be_empty()
        lab.screenshot("clarifying", lab.output(1))
        lab.output(1).get_by_role("button", name="Good teaching").click()
        expect(lab.output(2)).to_contain_text("answered")
        expect(lab.output(1).locator(".pf-answer")).to_contain_text("4 units")


def test_a_page_reloaded_in_mid_question_can_still_answer(lab):
    with with_model(CLARIFY, LOOK_UP, ANSWER_AFTER_A_REPLY) as (first, model):
        lab.start(first, ADVICE)
        expect(lab.output(1).locator(".pf-clarification")).to_be_visible()
        lab.save()
        lab.load()
        box = lab.output(1).get_by_label("Or answer in your own words")
        box.fill("Mornings only")
        box.press("Enter")
        expect(lab.output(1).locator(".pf-answer")).to_contain_text("4 units")
    assert "Mornings only" in str(model.requests[-1])


def test_stop_and_interrupt_each_end_the_turn_and_the_next_question_works(lab):
    with with_model(["Hello."], pause=600) as (first, model):
        lab.start(first, "%consult Hi", "%consult Hi again")
        lab.output(1).get_by_role("button", name="Stop").click()
        expect(lab.output(2).get_by_text("Thinking…")).to_be_visible()
        lab.command("notebook:interrupt-kernel")
        expect(lab.output(2)).to_contain_text("Interrupted. The consultation is kept.")
        model.pause = 0
        box = lab.output(2).get_by_role("textbox")
        box.fill("Hello")
        box.press("Enter")
        expect(lab.output(2).locator(".pf-answer")).to_have_text("Hello.")


def test_the_dock_and_a_cell_stay_in_step_as_an_answer_streams(lab):
    streamed = finish("CALC 10C has **4 units** [e1.1]. " + "It is a course. " * 20)
    with with_model(LOOK_UP, streamed, pause=1) as (first, model):
        lab.run(first, "%pathfinder workbench", "%pathfinder workbench --dock")
        dock, inline = lab.page.locator(".jupyterlab-sidecar"), lab.output(1)
        box = dock.get_by_role("textbox")
        box.fill("How many units is CALC 10C?")
        box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        lab.page.wait_for_timeout(500)
        expect(box).to_have_value("How many units is CALC 10C?")
        assert not model.requests
        box.press("Enter")
        expect(inline.locator(".pf-draft strong")).to_have_text("4 units")
        for view in (dock, inline):
            expect(view.locator(".pf-answer")).to_contain_text("4 units")
        assert dock.evaluate("panel => panel.scrollWidth <= panel.parentElement.clientWidth")


def test_a_follow_up_fills_the_box_and_sends_nothing(lab):
    with with_model(LOOK_UP, ANSWER) as (first, model):
        lab.run(first, "%consult How many units is CALC 10C?")
        view = lab.output(1)
        view.get_by_role("tab", name="Plan").press("ArrowRight")
        lab.page.keyboard.press("ArrowRight")
        view.locator(".pf-follow-up").click()
        expect(view.get_by_role("textbox")).to_have_value("Who has taught CALC 10C?")
    assert len(model.requests) == 2


def test_with_no_model_the_box_answers_from_the_data_and_warns_on_public_binder(lab):
    lab.run(f"{DEMO}\n%env BINDER_LAUNCH_HOST=https://mybinder.org/", "%pathfinder workbench")
    view = lab.output(1)
    expect(view.locator(".pf-offer")).to_contain_text("CALC")
    view.get_by_text("How to set a model").click()
    expect(view.get_by_text("This is a public Binder")).to_be_visible()
    lab.screenshot("no-model", view)
    view.get_by_role("textbox").fill("what do i need before code 30?")
    view.get_by_role("button", name="Send").dblclick()
    expect(view.locator(".pf-answer")).to_contain_text("CODE 015")
    expect(view.locator(".pf-reading")).to_contain_text("I read this as")
    expect(view.locator(".pf-turn")).to_have_count(1)
    lab.screenshot("reading", view)
    expect(view.locator(".pf-reading").get_by_role("button")).to_have_count(0)
    view.get_by_text("Not what you meant?").click()
    view.locator(".pf-reading").get_by_role("button").first.click()
    expect(view.locator(".pf-answer")).to_have_count(2)


def test_a_failed_turn_is_retried_and_a_clarifying_question_is_skipped(lab):
    with with_model(CLARIFY, LOOK_UP, ANSWER) as (first, model):
        unreachable = f"%env OPENAI_BASE_URL=http://127.0.0.1:{free_port()}/v1"
        lab.run(f"{first}\n{unreachable}", "%pathfinder workbench")
        view = lab.output(1)
        view.get_by_role("textbox").fill("Which course should I take next?")
        view.get_by_role("textbox").press("Enter")
        expect(view.get_by_role("button", name="Retry")).to_be_visible()
        lab.run_new_cell(first)
        expect(lab.output(2)).to_contain_text("OPENAI_API_KEY")
        view.get_by_role("button", name="Retry").click()
        expect(view.get_by_label("Or answer in your own words")).to_be_focused()
        view.get_by_role("button", name="Skip").click()
        expect(view.locator(".pf-answer")).to_contain_text("4 units")
        expect(view.get_by_label("Ask about a course")).to_be_focused()
    assert "Which course should I take next?" in str(model.requests[0])
    assert "skipped the question" in str(model.requests[-1])


def test_a_question_lost_with_an_unsaved_notebook_is_answered_in_the_dock(lab):
    with with_model(CLARIFY, LOOK_UP, ANSWER_AFTER_A_REPLY) as (first, _):
        lab.start(first, ADVICE)
        expect(lab.output(1).locator(".pf-clarification")).to_be_visible()
        lab.load()
        dock = lab.page.locator(".jupyterlab-sidecar")
        dock.get_by_role("button", name="Good teaching").click()
        expect(dock.locator(".pf-answer")).to_contain_text("4 units")
        lab.run_new_cell("6 * 7")
        expect(lab.output(2)).to_contain_text("42")
