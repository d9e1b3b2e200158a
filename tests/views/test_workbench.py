import re
import runpy
from pathlib import Path

import pathfinder_nb as pf
from tests.support.internals import views_of
from tests.support.scripted_model import ScriptedModel, call

HOSTILE = "<img src=x onerror=alert(1)> ![a](http://x.invalid/a) [b](javascript:alert(1)) <a:b>"


def static_html(demo, *responses, question="What is CALC 5?"):
    consultation = pf.Consultation(ScriptedModel(*responses), demo)
    consultation.ask(question)
    return views_of(consultation).live_only()._static_form()[0]


def test_text_from_the_student_or_the_model_stays_text(demo):
    update = call(
        "update_board",
        final=True,
        plan=[{"title": HOSTILE, "note": HOSTILE}],
        conclusions=[{"text": HOSTILE}],
        follow_ups=[{"question": HOSTILE, "reason": HOSTILE}],
        doubts=[{"claim": HOSTILE, "next_action": HOSTILE}],
    )
    html = static_html(demo, [call("search", q=HOSTILE)], [HOSTILE, update], question=HOSTILE)
    assert html.count("&lt;img") >= 10
    assert not re.search("<(img|a)\\b", html)


def test_a_citation_of_nothing_and_an_answer_without_a_look_up_are_marked(demo):
    html = static_html(demo, ["It is easy [e7.1]."], question="Is CALC 5 easy?")
    assert "e7.1: no such evidence" in html
    assert "rests on no evidence" in html


def test_a_wrong_figure_is_marked_where_it_stands_and_a_right_one_is_not(demo):
    answer = "CALC 10C has **5 units** [e1.1]. It is worth `4` units [e1.1]."
    html = static_html(demo, [call("catalog", course="CALC 10C")], [answer])
    assert re.search(r'<mark class="pf-unverified">5[^<]*</mark><sup[^>]*>⚠ unverified', html)
    assert html.count("<mark") == html.count("pf-figure") == 1
    assert html.count("Out of date") == 3


def test_the_front_ends_types_are_current():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "page_types.py"))
    generated = script["generated_files"]()
    assert generated
    for path, text in generated.items():
        assert path.read_text("utf-8") == text, "Run python scripts/page_types.py"
