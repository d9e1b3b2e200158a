import re
import runpy
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import pathfinder_nb as pf
from pathfinder_nb.consultation.state import State
from pathfinder_nb.evidence.references import escaped
from pathfinder_nb.evidence.verifying import Checker
from pathfinder_nb.views.markdown import markdown_html
from tests.support.internals import views_of
from tests.support.scripted_model import ScriptedModel, call, finish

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


def test_a_citation_of_nothing_is_taken_out_and_an_answer_without_a_look_up_is_marked(demo):
    html = static_html(demo, ["It is easy [e7.1]. Try it."], question="Is CALC 5 easy?")
    assert "e7.1" not in html and "was taken out" in html
    assert "rests on no evidence" in html


def test_a_wrong_sentence_opens_on_a_click_and_a_right_one_stays(demo):
    answer = "CALC 10C has **5 units** [e1.1]. It is worth `4` units [e1.1]."
    html = static_html(demo, [call("catalog", course="CALC 10C")], [answer])
    in_sight, _, folded = html.partition("Show what was taken out")
    assert in_sight.count("pf-figure") == 1 and "5 units" not in in_sight
    assert "CALC 10C has 5 units. The source says: 4 units." in folded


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


def test_a_typed_figure_differs_from_a_written_one_and_has_its_row_beside_it(demo):
    look_up = [call("catalog", course="CALC 10C")]
    typed = static_html(demo, look_up, ["CALC 10C has 4 units [e1.1]."])
    assert "<i>" in typed
    assert "Typed (in italics), and found in the cited row: 1" in typed
    assert re.search('class="pf-fact".*Series and Vectors', typed)
    written = static_html(demo, look_up, ["CALC 10C is worth {e1.1.units}."])
    assert "<i>" not in written
    assert re.search("(?s)<details>.*code wrote from the data: 1.*</details>", written)
    assert "<sup>[1]</sup>" in written and "Source: [1] " in written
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


def test_text_with_no_course_leaves_the_record_and_nothing_at_all_forgets_it(demo):
    consultation = pf.Consultation(coursescope=demo, record={"CALC 10A": "B"})
    assert (
        "unchanged" in reply_to(consultation, action="save_record", text="CODE 10 zzz??")["error"]
    )
    assert consultation.record.completed == {"CALC10A": "B"}
    assert reply_to(consultation, action="save_record", text=" ")["result"]["rows"] == []
    assert consultation.record is None


WHOLE_RECORD = """AP Calculus BC 5, math placement exam passed, chemistry placement exam failed
CALC 5 AP, DATA 13 transfer, DATA 30 B+ transfer, COIN 1B A 4 units other UC
Fall 2024
MOLE 2A D^ 5 units; WORD 1 failed; CODE 10 NP; CODE 15 I; CODE 20 W; COIN 1A done; CODE 30 NG
CODE 180 Special Topics A 4.00 16.00
CALC 110 F 4 units excluded
Winter 2025
CODE 180 Special Topics C 4.00 8.00
CODE 120 in progress"""


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_table_of_courses_saved_as_it_stands_is_the_same_record(demo, language):
    record = pf.Record.parse(WHOLE_RECORD, pf.Catalog(demo=True))
    assert (len(record), record.unread) == (18, [])
    consultation = pf.Consultation(coursescope=demo, record=record)
    page = reply_to(consultation, language, action="show_record")["result"]
    assert page["rows"][-1]["grade"] == {"en": "in progress", "zh": "在修"}[language]
    saved = reply_to(consultation, language, action="save_record", rows=page["rows"])["result"]
    assert (saved, consultation.record) == (page, record)


def test_an_unread_line_stays_with_its_term_until_it_is_put_right(tmp_path):
    consultation = pf.Consultation(catalog=pf.Catalog(demo=True))
    text = "Transfer credit\nWORD 1 zzqq\nFall 2024\nMOLE 2A D\nCODE 20 went fine"
    reply_to(consultation, action="save_record", text=text)
    page = reply_to(consultation, action="show_record")["result"]
    known, transfer, unread = page["rows"]
    assert (unread["term"], unread["course"], transfer["credit"]) == (
        "Fall 2024",
        "CODE20",
        "transfer",
    )
    assert "not counted" in page["summary"]

    consultation.save(tmp_path / "c.json")
    assert "went fine" not in (tmp_path / "c.json").read_text("utf-8")
    reopened = pf.Consultation.load(tmp_path / "c.json")
    assert not reopened.record.complete
    assert reply_to(reopened, action="show_record")["result"]["rows"][-1]["unread"]

    rows = [known, unread | {"grade": "B"}, known | {"course": "CODE 10", "grade": "ZZ"}]
    page = reply_to(consultation, action="save_record", rows=rows, is_correction=True)["result"]
    assert [row["unread"] for row in page["rows"]] == ["", "", "CODE 10 ZZ 5"]
    reply_to(consultation, action="save_record", rows=page["rows"][:2], is_correction=True)
    record = consultation.record
    assert (record.complete, list(record.frame.term)) == (True, ["Fall 2024"] * 2)
    assert record.gpa() == pytest.approx(17 / 9)


def test_the_next_student_sees_no_unread_line_of_the_last(demo):
    consultation = pf.Consultation(coursescope=demo)
    page = reply_to(consultation, action="save_record", text="CODE 20 went fine")["result"]
    assert (len(page["rows"]), consultation.record) == (1, None)
    consultation.next_student()
    assert reply_to(consultation, action="show_record")["result"]["rows"] == []


def test_the_major_is_shown_changed_and_forgotten_beside_the_record(demo):
    consultation = pf.Consultation(coursescope=demo, record={"CALC 10A": "B"})
    saved = reply_to(consultation, action="save_programs", text="经济学；stats minor")["result"]
    assert saved == "Economics, Bachelor of Arts; Statistics, Minor"
    assert reply_to(consultation, action="save_programs", text=saved)["result"] == saved
    assert "Alchemy" in reply_to(consultation, action="save_programs", text="Alchemy")["error"]
    assert reply_to(consultation, action="show_programs")["result"] == saved
    assert "Economics" not in str(views_of(consultation)._store.parts)
    reply_to(consultation, action="save_programs", text=" ")
    assert not consultation.programs and consultation.record


def test_progress_and_a_plan_to_the_degree_are_drawn_after_a_save_too(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo, record={"CALC 10A": "B"})
    consultation.ask("I'm a CS major. What do I still need?")
    consultation.ask("When can I graduate?")
    consultation.save(tmp_path / "c.json")
    for each in (consultation, pf.Consultation.load(tmp_path / "c.json")):
        parts = views_of(each).live_only()._parts.parts.values()
        progress, plan = (part["html"] for part in parts if part["part"] == "sheet")
        assert "pf-progress-bar" in progress and "Free elective" in plan
        assert "never the registrar" not in progress + plan  # the answer has said it


def parts_of(consultation, kind):
    parts = views_of(consultation).live_only()._parts.parts.values()
    return [part for part in parts if part["part"] == kind]


def test_a_plans_sheet_repeats_nothing_and_the_static_form_names_the_conditions(demo):
    consultation = pf.Consultation(coursescope=demo)
    turn = consultation.brief(plan="CODE 120", max_units=12)
    (sheet,) = parts_of(consultation, "sheet")
    shown = words_of(re.sub("(?s)<style>.*?</style>", "", sheet["html"]))
    assert "CODE120" in shown and "sets the length" not in shown and "until" not in shown
    assert sheet["notes"] and not any(note in shown or note in turn.text for note in sheet["notes"])
    assert "Most units a term: 12" in views_of(consultation).live_only()._static_form()[0]


def words_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


@pytest.mark.parametrize(
    "words",
    [
        "Sets {a, b} and {{c}}, [d](e) and ![f]",
        "See {e1.1.words} and {e1.1}, [e1.1], [e7] or 【e1.1】 and ｛e1.1｝",
        r"*a* **b** _c_ `d` ~~e~~ f|g \| h\\ <b>i</b>",
        "R&amp;D &#42; hw&notes",
    ],
)
def test_a_sources_words_show_as_written_everywhere_and_cite_nothing(demo, tmp_path, words):
    answer = "It says {e1.1.words}.\n\n| Words |\n|-|\n| {e1.1.words} |"
    model = ScriptedModel(finish(answer, conclusions=[{"text": "Indeed {e1.1.words}."}]))
    consultation = pf.Consultation(model, demo)
    consultation.attach(pd.DataFrame({"words": [words]}), "mine")
    turn = consultation.ask("What does it say?")
    assert [figure.has_tick for figure in turn.figures] == [True, True]

    (shown,) = parts_of(consultation, "turn")
    item = next(each for each in parts_of(consultation, "item") if "Indeed" in each["text"])
    assert shown["citations"] == item["citations"] == ["e1"]
    assert shown["html"].count("<button") == 2
    consultation.export(tmp_path / "r.html", keep_personal=True)
    consultation.export(tmp_path / "r.md", keep_personal=True)
    report, markdown = ((tmp_path / name).read_text("utf-8") for name in ("r.html", "r.md"))
    viewed = MarkdownIt("js-default").render(markdown).replace("\u2060", "")
    static = views_of(consultation).live_only()._static_form()[0]
    for html in (shown["html"] + item["html"], static, report, viewed):
        quotations = re.findall("“(.*?)”", words_of(html))
        assert len(quotations) >= 3 and set(quotations) == {words}
        assert 'pf-bad-cite"' not in html
    assert report.count('<a class="pf-cite" href="#e1.1">e1.1</a>') <= 2


@pytest.mark.parametrize("name", ["# A", "> A", "- A", "1. A", "::: details A", "---", "{e1.1}"])
def test_a_name_that_starts_a_paragraph_is_no_markup(name):
    text = Checker().draft(escaped(name), "en")
    assert unescape(markdown_html(text, State())) == f"<p>{name}</p>\n"
