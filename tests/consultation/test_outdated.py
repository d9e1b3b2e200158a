"""Advice is out of date once what the model could see changes, and newer advice retires it."""

import contextlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.consultation.log import Log
from tests.support.scripted_model import ScriptedModel, call, finish, with_files

ASK = call(
    "ask_student",
    question="What matters?",
    reason="It decides.",
    options=["Clear teaching", "An easy grade"],
)
LOOK_UP = call("catalog", course="CALC 10C")
QUESTION = "Which class suits me?"


def advice(text, **declared):
    conclusion = {"text": f"{text} [e2.1].", "confidence": "supported"}
    return [call("update_board", conclusions=[conclusion]), call("finish", answer=text, **declared)]


@pytest.fixture
def advised(demo):
    model = ScriptedModel([ASK], [LOOK_UP], advice("The old pick"))
    consultation = pf.Consultation(model, demo)
    consultation.ask(QUESTION)
    consultation.reply("1")
    return consultation, model


def test_a_correction_outdates_the_advice_and_its_follow_up_until_each_is_asked_again(advised):
    consultation, model = advised
    model.responses = [advice("The old reason"), ["Fine."], advice("The new pick"), advice("So")]
    consultation.ask("Why?")
    consultation.correct("e1", "2")
    assert consultation.answers.answer.tolist() == ["An easy grade"]
    consultation.ask("How are you?")
    board = consultation.board
    assert [turn.is_outdated for turn in consultation.turns] == [True, True, False]
    assert {each.confidence for each in board.conclusions} == {"tentative"}
    assert board.stale == ("conclusions",)
    assert model.remarks()[-1].count("OUT OF DATE") == 4  # two answers and two conclusions

    consultation.ask(QUESTION.lower())
    assert [each.text[:14] for each in consultation.board.conclusions] == [
        "The old reason",
        "The new pick [",
    ]
    assert [each.status for each in consultation.board.doubts] == ["resolved", "open"]
    consultation._engine.runner.run(consultation._engine.asking_again(2, {}))
    assert "old" not in str(consultation.board.conclusions) and not consultation.board.stale


def test_a_model_may_say_which_question_it_answers_anew(advised):
    consultation, model = advised
    consultation.correct("e1", "2")
    model.responses = [advice("The new pick", replaces=[1])]
    consultation.ask("And with that in mind?")
    assert [each.turn for each in consultation.board.conclusions] == [2]


def test_a_person_may_close_the_doubt(advised):
    consultation, _ = advised
    consultation.correct("e1", "2")
    consultation.resolve(consultation.board.doubts[0].id)
    assert consultation.board.doubts[0].status == "resolved"


def test_advice_after_stop_and_retry_depends_on_the_answer_too(demo):
    consultation = pf.Consultation(ScriptedModel([ASK], RuntimeError(), finish("A pick")), demo)
    consultation.ask(QUESTION)
    consultation.reply("1")
    consultation._engine.runner.run(consultation._engine.retrying())
    consultation.correct("e1", "2")
    assert consultation.turns[1].is_outdated and consultation.board.doubts[0].turn == 2


def test_a_corrected_answer_takes_back_the_courses_that_it_told(demo):
    consultation = pf.Consultation(ScriptedModel([ASK], ["Noted."]), demo)
    consultation.ask(QUESTION)
    consultation.reply("I got an A in CALC 10A")
    assert consultation.record.completed == {"CALC10A": "A"}
    consultation.ask("I got a C in CODE 10. Is that bad?")
    consultation.correct("e1", "I got a B in CALC 5")
    assert consultation.record.completed == {"CODE10": "C", "CALC5": "B"}


def test_asking_again_does_not_undo_a_corrected_record(demo):
    consultation = pf.Consultation(ScriptedModel(["So."]), demo)
    consultation.ask("I got a D in CALC 10B. Can I take CALC 10C?")
    consultation.correct_record({"CALC 10B": "A"})
    engine = consultation._engine
    assert engine.runner.run(engine.asking_again(1, {})).verdict.startswith("Yes")
    assert [each.turn for each in consultation.board.conclusions] == [2]


def test_a_first_record_outdates_a_plan_from_nothing():
    consultation = with_files(ScriptedModel(["So."]))
    consultation.programs = "Economics"
    consultation.ask("When can I graduate?")
    consultation.correct_record({"COIN 1A": "A"})
    assert consultation.turns[0].is_outdated


def test_a_failed_brief_is_retried_as_a_brief_after_loading(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    assert consultation.brief(course="CALC 99Z", completed={"CALC 5": "A"}).status == "failed"
    consultation.save(path := tmp_path / "c.json")
    engine = pf.Consultation.load(path, model := ScriptedModel(["Hm."]), demo)._engine
    turn = engine.runner.run(engine.retrying())
    assert turn.asked.brief == consultation.turns[0].asked.brief and not model.requests


ACTIONS = st.tuples(
    st.sampled_from(["advise", "advise", "clarify", "fail", "reply", "skip", "correct", "record"]),
    st.integers(0, 2),
)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.lists(ACTIONS, max_size=14))
def test_in_any_order_the_board_agrees_with_a_plain_reckoning(actions):
    model = ScriptedModel()
    consultation = pf.Consultation(model, pf.CourseScope(demo=True), glossary=None)
    consultation.attach(pd.DataFrame({"pick": ["any"]}))
    facts, written = (
        {},
        {},
    )  # what the student has said; each conclusion's question, and what it saw
    for step, (action, pick) in enumerate(actions):
        model.responses = {"clarify": [[ASK]], "fail": [RuntimeError()]}.get(
            action, [finish(f"Pick {chr(97 + step)} [e1.1]")]
        )
        turn = None
        with contextlib.suppress(pf.InvalidArgumentError):  # no question is waiting
            if action == "record":
                consultation.correct_record({"CALC 10A": "ABC"[pick]})
                if facts.get("record", "-")[0] != "ABC"[pick]:
                    facts["record"] = ("ABC"[pick], step)
            elif action == "correct" and len(ids := consultation.answers.index) > pick:
                del facts[ids[pick]]
                facts[consultation.correct(ids[pick], "Other")] = step
            elif action == "reply":
                turn = consultation.reply("1")
                facts[consultation.answers.index[-1]] = step
            elif action == "skip":
                turn = consultation.skip()
            elif action != "correct":
                turn = consultation.ask(["Hello", "Thanks", "Bye"][pick])

        def is_outdated(seen):
            return not seen.items() <= facts.items()

        if turn and turn.status == "answered":
            written = {
                k: (q, seen)
                for k, (q, seen) in written.items()
                if not (q == turn.question and is_outdated(seen))
            }
            written[turn.answer] = turn.question, dict(facts)
        board, log = consultation.board, consultation._engine.log
        flags = {e.text: consultation.turns[e.turn - 1].is_outdated for e in board.conclusions}
        assert flags == {text: is_outdated(seen) for text, (_, seen) in written.items()}
        assert ("conclusions" in board.stale) is any(flags.values())
        assert Log.of(log.events, log.frames).state == log.state
