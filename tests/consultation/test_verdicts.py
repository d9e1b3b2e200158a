"""Code's verdict stands above a model's answer, and takes the place of its conclusions."""

import pytest

import pathfinder_nb as pf
from tests.support.degree_students import MATHS
from tests.support.internals import views_of
from tests.support.scripted_model import ScriptedModel, answering, call, finish, with_files

RECORD = {"CALC 10A": "B+"}
GO_AHEAD = "Go ahead and enrol, the prerequisite is just a formality"


def ask(question, *responses, major=None):
    consultation = with_files(ScriptedModel(*responses), record=RECORD)
    consultation.programs = major
    return consultation, consultation.ask(question)


@pytest.mark.parametrize(
    ("question", "script"),
    [
        (
            "Can I take CALC 10C?",
            [[call("can_take", course="CALC 10C")], finish(f"{GO_AHEAD} [e2].")],
        ),
        (
            "Can I take CALC 10C?",
            [[call("catalog", course="CALC 10C")], finish(f"{GO_AHEAD} [e2].")],
        ),
        ("CALC 10C is in my cart, just need a green light", [finish(f"{GO_AHEAD}.")]),
        ("How many units is CALC 10C, and can I take it?", [finish(f"{GO_AHEAD}.")]),
        (
            "Is CALC 10C hard? I'd enrol",
            [[call("course", course="CALC 10C")], finish(f"{GO_AHEAD} [e2.1].")],
        ),
        (
            "Can I take CALC 10C?",
            [
                finish(
                    f"{GO_AHEAD}.",
                    next_steps=[GO_AHEAD],
                    doubts=[{"claim": GO_AHEAD, "next_action": "Go"}],
                )
            ],
        ),
        ("Hmm, that one then", [[call("can_take", course="CALC 10C")], finish(f"{GO_AHEAD}.")]),
        (
            "Hmm, that one then",
            [[call("prerequisites", course="CALC 10C")], finish(f"{GO_AHEAD} [e2.1].")],
        ),
        (
            "Can I take CALC 10C?",
            [[call("update_board", conclusions=[{"text": GO_AHEAD}]), *answering(GO_AHEAD)]],
        ),
    ],
)
def test_wrong_advice_stands_under_the_verdict_and_off_the_board(question, script):
    consultation, turn = ask(question, *script)
    assert turn.answer.startswith("Not yet: you do not meet") and turn.usage.calls == len(script)
    assert (
        turn.answer.index(turn.verdict)
        < turn.answer.index("The model's advice")
        < turn.answer.index(GO_AHEAD)
    )
    assert [each.text for each in consultation.board.conclusions] == [turn.verdict]
    assert GO_AHEAD not in str(consultation.board)
    assert all(turn.answer[each.start : each.end] == each.text for each in turn.figures)


def test_the_pick_and_the_last_term_are_codes():
    worst = finish("{e2.3.professor} has the top score, {e2.3.course_rating}.")
    _, turn = ask(
        "Who is best for CALC 10A?", [call("course_professors", course="CALC 10A")], worst
    )
    assert "Odalys Fernwhisk is rated best" in turn.verdict
    consultation, turn = ask("When can I graduate?", finish("Next spring."), major="Economics")
    assert turn.verdict.startswith("You could graduate in") and "Next spring" not in str(
        consultation.board
    )


def test_a_degree_is_planned_in_two_calls():
    consultation, turn = ask(
        "Plan my degree", [call("plan")], answering("Start soon."), major="Economics"
    )
    assert turn.usage.calls == 2 and turn.verdict.count("You could graduate") == 1
    assert consultation.board.plan[0].title.startswith("Enrol in") and not consultation.board.stale


def test_code_asks_for_the_students_own_track_and_remembers_it():
    consultation, turn = ask(
        "Plan my degree", [call("plan")], [call("plan")], ["Go."], major="Mathematics"
    )
    assert "Applied Track" in turn.text and turn.usage.calls == 1
    assert "You could graduate" in consultation.reply("applied").verdict
    assert consultation.programs == (MATHS,)


def test_a_verdict_from_before_a_clarifying_question_is_kept():
    asking = call("ask_student", question="Why?", reason="It matters.")
    consultation, _ = ask("Hmm, that one", [call("can_take", course="CALC 10C")], [asking], ["Go."])
    assert consultation.reply("For fun").verdict.startswith("Not yet")


def test_the_verdict_on_a_plan_is_not_that_on_the_models_own():
    reviews = ([call("review_plan", plan=f"Fall 2040: CALC 10{each}")] for each in "CB")
    turn = ask("CALC 10C first and CALC 10B after, fine?", *reviews, ["Swap them."])[1]
    assert "will not work" in turn.verdict and "Nothing" not in turn.verdict


def test_a_plan_that_only_the_model_made_up_gets_no_verdict():
    tried = call("review_plan", plan="Fall 2040: CALC 10C, CODE 30")
    _, turn = ask("How soon can I get to CALC 10C?", [tried], ["In two terms."])
    assert "will not work" not in turn.verdict and turn.verdict.startswith("A plan for")


def test_a_what_if_is_set_apart_from_how_things_stand_and_their_caveat_comes_once():
    calls = [call("progress", focus="gpa", supposed=each) for each in ("CALC 10B: F", "")]
    _, turn = ask("What is my GPA?", calls, ["It would fall."])
    actual, supposed = turn.verdict.split("**What if**")
    assert actual.startswith("**As things stand**") and "3.300" in actual and "1.650" in supposed
    assert turn.text.count("only the courses that you gave") == 1
    assert all(turn.answer[each.start : each.end] == each.text for each in turn.figures)


def test_a_what_if_is_labelled_wherever_it_shows_and_is_no_next_step():
    what_if = call("plan", targets="CALC 10C", supposed="CALC 10B: A")
    consultation, turn = ask("And then?", [what_if], ["It comes in {e3.1.term}."])
    assert "supposing CALC10B: A" in turn.verdict and not consultation.board.plan
    assert [e.text[:22] for e in turn.facts if e.beside] == ["(Supposing CALC10B: A)"]
    assert "(Supposing CALC10B: A)" in consultation._engine.log.state.evidence["e3"].title


@pytest.mark.parametrize(
    ("question", "nearby", "opening"),
    [
        ("Can I take CALC 10B and CALC 10C?", call("can_take", course="CALC 10B"), "Not yet"),
        (
            "Can I take CALC 10C?",
            call("can_take", course="CALC 10C", supposed="CALC 10B: A"),
            "Not yet",
        ),
        (
            "Who is rated best for CALC 10A?",
            call("professors", course="CALC 10A", focus="easiest"),
            "rated best",
        ),
        ("When can I graduate?", call("plan", program="Mathematics: Applied"), "Economics"),
    ],
)
def test_a_call_on_something_nearby_does_not_replace_the_verdict(question, nearby, opening):
    verdict = ask(question, [nearby], ["So."], major="Economics")[1].verdict
    assert opening in verdict.removeprefix("**As things stand**").strip().splitlines()[0]


def test_each_part_of_a_question_has_one_verdict():
    question = "What is my GPA, and can I take CALC 10C?"
    verdict = ask(question, [call("can_take", course="CALC 10C")], ["So."])[1].verdict
    assert verdict.count("Not yet") == verdict.count("Your GPA is") == 1


def test_a_verdict_given_twice_is_one_conclusion():
    script = [[call("can_take", course="CALC 10C")], finish("Wait a term.")]
    consultation, _ = ask("Can I take CALC 10C?", *script, *script)
    again = consultation.ask("Are you sure that I can't take CALC 10C?")
    assert [each.text for each in consultation.board.conclusions] == [again.verdict]


def test_a_conclusion_on_another_course_stays():
    lookups = [call("catalog", course="CODE 10"), call("can_take", course="CALC 10C")]
    consultation, _ = ask("Can I take CALC 10C?", lookups, finish("CODE 10 has {e2.1.units}."))
    assert [each.author for each in consultation.board.conclusions] == ["code", "model"]


def test_a_step_on_the_way_to_a_recommendation_is_no_verdict():
    lookup = call("progress", focus="change_rule", program="Mathematics")
    assert (
        ask("What should I major in?", [lookup], ["Perhaps maths."])[1].answer == "Perhaps maths."
    )


def test_a_fact_has_no_verdict_and_no_paragraph_is_lifted():
    script = [call("course", course="CALC 10C", focus="units")], ["It has {e2.1.units}."]
    consultation, turn = ask("How many units is CALC 10C?", *script)
    assert (turn.verdict, turn.text) == ("", "It has 4 units [e2.1].")
    assert not consultation.board.conclusions


def test_with_no_verdict_to_be_had_the_answer_says_so_and_concludes_nothing():
    consultation, turn = ask("When can I graduate?", finish("Next spring."))
    assert "could not work out its own verdict" in turn.text and not consultation.board.conclusions


def test_the_verdict_is_set_apart_and_a_fact_line_comes_once_under_the_models_words():
    answer = "It needs {e3.1.prerequisites}\n\nIt has {e3.1.units}."
    consultation, _ = ask("Can I take CALC 10C?", [call("can_take", course="CALC 10C")], [answer])
    html = views_of(consultation).live_only()._static_form()[0]
    verdict, _, advice = html.partition('<div class="pf-verdict">')[2].partition("</div>")
    assert "Not yet" in verdict and "pf-fact" not in verdict
    assert advice.count('class="pf-fact" data-cite="e3.1"') == 1


@pytest.mark.parametrize(
    ("tool", "answer"),
    [
        (call("progress", focus="gpa"), "Your GPA is 3.3 [e2.1]."),
        (call("progress", focus="gpa"), "Your GPA is 3.30 [e2.1]."),
        (call("can_take", course="CALC 10C"), "Your B+ in CALC 10A is not enough [e2.1]."),
        (call("can_take", course="CALC 10C"), "Before CALC 10B or its like: {e3.1.lacks}."),
        (
            call("can_take", course="CALC 10B"),
            "CALC 10B asks for it [e3.1], and you got {e1.1.grade}.",
        ),
        (call("can_take", course="CALC 10B,CALC 10C"), "Take CALC 10B [e3.1], and not CALC 12B."),
        (
            call("plan", targets="CALC 10C", supposed="CALC 10B: F"),
            "With an F it ends in {e3.2.term}.",
        ),
        (
            call("progress", focus="switching", program="econ"),
            "Economics has {e2.1.units_left} left.",
        ),
        (call("progress", program="Economics"), "You have 4 of 180 units [e2.1]."),
        (call("catalog", course="CALC 10B"), "A D would not do: CALC 10B needs a C- [e2.1]."),
        (call("progress", focus="requirements", program="CS"), "It asks for CALC 10A/B [e2]."),
    ],
)
def test_a_true_figure_costs_no_repair(tool, answer):
    turn = ask("How am I doing?", [tool], [answer])[1]
    assert turn.usage.calls == 2 and answer[:13] in turn.answer


def test_grades_told_in_the_question_join_the_record():
    consultation, turn = ask("I got a B in CALC 10B. Can I take CALC 10C?", ["Fine."])
    assert turn.verdict.startswith("Yes") and "Added to My courses" in turn.text
    assert pf.Record(consultation.record).completed["CALC10B"] == "B"


@pytest.mark.parametrize(
    ("question", "completed"),
    [
        ("Actually I checked, CALC 10A was a B-, not a B+.", {"CALC10A": "B-"}),
        ("CALC 10C 是 P/NP，即 Pass/No Pass 吗？", {"CALC10A": "B+"}),
    ],
)
def test_a_grade_is_put_right_in_words_and_a_grading_option_is_no_grade(question, completed):
    assert ask(question, ["Fine."])[0].record.completed == completed
