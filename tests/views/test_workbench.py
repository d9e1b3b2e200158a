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


def reply_to(consultation, language="en", **request):
    view, sent = views_of(consultation).live_only(), []
    view.send = sent.append
    view._answer({"ticket": 1, "language": language, "request": request}, [])
    return sent[0]


def test_only_what_code_wrote_is_ticked_and_a_typed_figure_has_its_row_beside_it(demo):
    look_up = [call("catalog", course="CALC 10C")]
    typed = static_html(demo, look_up, ["CALC 10C has 4 units [e1.1]."])
    assert "✓" not in typed
    assert "Typed, and found in the cited row: 1" in typed
    assert re.search('class="pf-fact".*Series and Vectors', typed)
    written = static_html(demo, look_up, ["CALC 10C is worth {e1.1.units}."])
    assert "✓ Written from the data: 1" in written
    assert "Source: [1] " in written
    assert not re.search(r"\be1\b", re.sub("<[^>]*>", "", written))


def test_cited_rows_come_under_their_declared_labels_in_the_pages_language(demo):
    consultation = pf.Consultation(coursescope=demo)
    consultation.brief(course="CALC 10A")
    for evidence_id in consultation.evidence:
        page = reply_to(consultation, "zh", action="rows", id=evidence_id, row=1)["result"]
        for words in [page["source"], *(column["label"] for column in page["columns"])]:
            assert re.search("[\u4e00-\u9fff]", words), (evidence_id, words)


def test_a_malformed_request_is_answered_with_its_fault(demo):
    consultation = pf.Consultation(coursescope=demo)
    assert "text" in reply_to(consultation, action="ask")["error"]
    assert "_start" in reply_to(consultation, action="_start")["error"]
    assert "没有" in reply_to(consultation, "zh", action="rows", id="e9")["error"]


def test_text_with_no_course_leaves_the_record_and_an_empty_box_forgets_it(demo):
    consultation = pf.Consultation(coursescope=demo, record={"CALC 10A": "B"})
    reply = reply_to(consultation, action="save_record", text="CODE 10 zzz??")
    assert reply["result"]["unread"]
    assert consultation.record.completed == {"CALC10A": "B"}
    assert reply_to(consultation, action="save_record", text=" ")["result"]["text"] == ""
    assert consultation.record is None
