import pytest

import pathfinder_nb as pf
from tests.support.scripted_model import call, consult, finish

CATALOG = call("catalog", course="CALC 10C")
ASK = call("ask_student", question="Your major?", reason="It decides.", options=["Maths", "Art"])
ADVICE = "Which classes should I take next quarter?"


@pytest.mark.parametrize(
    "question",
    [
        "What should I know about PHY 9A?",
        "Of course, thanks",
        "What should I study for the CALC 10C midterm?",
        "CALC 10C 期中考试我该复习什么？",
        "What should I take before CALC 10C?",
        "CALC 10C 有几个学分？",
        "I am a maths major and have taken CALC 10B. What should I take?",
    ],
)
def test_a_fact_or_a_known_student_needs_no_question(demo, question):
    assert consult(demo, ["Well."], question=question)[2].status == "answered"


def test_a_factual_look_up_is_not_held_up_by_an_eager_question(demo):
    _, model, turn = consult(demo, [ASK], [CATALOG], finish("It has 4 units [e1.1]."))
    assert "factual" in model.results(1)[0]
    assert turn.status == "answered"


def test_an_answer_is_remembered_but_supports_no_official_fact(demo):
    consultation, model, turn = consult(demo, [ASK, CATALOG], question=ADVICE)
    assert turn.clarification.question == "Your major?"
    claim = {"text": "You may enrol [e1].", "confidence": "supported"}
    model.responses = [[call("update_board", conclusions=[claim])], ["Noted."]]
    assert consultation.reply("2").status == "answered"
    assert "student's own" in model.results()[0]
    assert consultation.evidence["e1"].loc[1, ["answer", "prov_source"]].tolist() == [
        "Art",
        "student",
    ]
    assert consultation.ask(ADVICE).status == "answered"
    assert "Art" in model.remarks()[-1]


def test_a_correction_replaces_the_answer_and_casts_doubt_on_the_advice(demo):
    consultation, model, _ = consult(demo, [ASK], finish("You study art [e1]."), question=ADVICE)
    consultation.reply("Art")
    assert consultation.correct("e1", "Music") == "e2"
    assert consultation.answers.answer.to_dict() == {"e2": "Music"}
    assert "corrected" in consultation.board.doubts[0].claim
    model.responses = [["You study art [e1]."]]
    assert consultation.ask("And now?").removed


def test_a_reply_needs_a_question_and_some_words(demo):
    consultation, _, _ = consult(demo, [ASK], ["Fine."], question=ADVICE)
    with pytest.raises(pf.InvalidArgumentError, match="empty"):
        consultation.reply("  ")
    consultation.reply("Maths")
    with pytest.raises(pf.InvalidArgumentError, match="No question"):
        consultation.reply("Maths")


@pytest.mark.parametrize(
    ("question", "where"),
    [
        ("Who teaches CALC 10A next quarter?", "Schedule Builder"),
        ("Are there seats left in CALC 10A?", "Schedule Builder"),
        ("CALC 10A 几点上课？", "教务处"),
    ],
)
def test_what_the_sources_lack_is_said_plainly_with_where_to_look(demo, question, where):
    assert where in consult(demo, ["Hm."], question=question)[2].text


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        (ADVICE, finish("Take CALC 10A.")),
        (ADVICE, finish("Take CALC 10A.", recommends=False)),
        ("Recommend some useful, easy courses", ["MUSE 1 is nice."]),
        ("我该选什么专业？", ["经济学不错。"]),
        ("Dogs are my whole life", finish("Take MOLE 2A.", recommends=True)),
    ],
)
def test_code_asks_first_if_the_model_does_not(demo, question, ending):
    consultation, _, turn = consult(demo, ending, question=question)
    assert (turn.status, turn.answer, turn.usage.calls) == ("needs_input", "", 1)
    assert not consultation.board.conclusions
    assert consultation.reply("I like music").status == "answered"


def test_a_fact_is_not_asked_back_whatever_the_model_declares(demo):
    assert consult(demo, finish("Look it up.", recommends=True))[2].status == "answered"


def test_a_skip_is_no_answer_and_nobody_asks_again(demo):
    consultation, model, _ = consult(
        demo, ["Take CALC 10A."], [ASK], ["Take CALC 10A."], question=ADVICE
    )
    turn = consultation.skip()
    assert (turn.answer, len(turn.skipped)) == ("Take CALC 10A.", 1)
    assert consultation.answers.empty and not consultation.evidence
    assert "skipped" in model.remarks()[-1] and "asked enough" in model.results()[0]
    assert consultation.ask(ADVICE).status == "answered"
    consultation.next_student()
    assert consultation.ask(ADVICE).status == "needs_input"


def test_a_follow_up_on_what_was_said_is_not_asked_back(demo):
    consultation, _, _ = consult(demo, ["In maths, CALC 10C is the long one."])
    assert consultation.ask("Which one is easier, and what should I watch?").status == "answered"
