"""Every condition of a question is applied, or is named as not applied."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.advice.conditions import controls_of, with_control_set
from pathfinder_nb.advice.question_conditions import conditions_in
from pathfinder_nb.advice.question_told import told_in
from pathfinder_nb.advice.question_words import candidates_in, vocabulary, words_in
from pathfinder_nb.advice.request import BriefRequest
from pathfinder_nb.core.terms import coming_term, current_term, term_of

YEAR = current_term().year + 1


@pytest.fixture
def consultation(demo):
    return pf.Consultation(coursescope=demo, grades=pf.Grades(demo=True))


def plan_of(consultation):
    return [frame for frame in consultation.evidence.values() if "on_chain" in frame][-1]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("with at most 12 units a term", [("max_units", 12)]),
        ("每学期最多8学分", [("max_units", 8)]),
        ("每学期不超过十二个学分", [("max_units", 12)]),
        ("twelve credits per quarter", [("max_units", 12)]),
        ("under 13 units", [("max_units", 12)]),
        ("at least 12 units a quarter", [("units", 12)]),
        ("CODE 30 每个学期都开吗", []),
        ("starting Fall 2031", [("start", "Fall 2031")]),
        ("从2031年秋季开始", [("start", "Fall 2031")]),
        ("by June 2031", [("finish_by", "Spring 2031")]),
        ("before winter 2031", [("finish_by", "Fall 2030")]),
        ("start in the spring", [("start", str(coming_term("spring")))]),
        ("no summer classes", [("summer", False)]),
        ("不要暑假", [("summer", False)]),
        ("in winter", [("season", "winter")]),
        ("with a 2.8", [("gpa", 2.8)]),
        ("an average GPA above 3.5", [("threshold", 3.5)]),
    ],
)
def test_numbers_and_dates_are_read(text, read):
    assert [(each.name, each.value) for each in conditions_in(text)] == read


def told(text):
    return told_in(text, candidates_in(text, vocabulary().understood(words_in(text)), None))


@pytest.mark.parametrize(
    ("text", "courses", "supposed"),
    [
        ("I took CODE 15 last fall and got a B+", {"CODE15": "B+"}, {}),
        ("finished CODE 15 with a B and CODE 20 with an A", {"CODE15": "B", "CODE20": "A"}, {}),
        ("I got a B and a C in CODE 15 and 20 respectively", {"CODE15": "B", "CODE20": "C"}, {}),
        ("CODE 15 和 CODE 20 都修过了", {"CODE15": "done", "CODE20": "done"}, {}),
        ("我上过 CODE 15，CODE 20 难吗", {"CODE15": "done"}, {}),
        (
            "I got a B in CODE 15. What if I fail CODE 20?",
            {"CODE15": "B"},
            {"CODE20": "F"},
        ),
        ("if I get an A in CODE 15, can I take CODE 30", {}, {"CODE15": "A"}),
        ("is a C in CODE 15 enough for CODE 30", {}, {"CODE15": "C"}),
        ("I expect a B in CODE 15", {}, {"CODE15": "B"}),
        ("假如 CODE 15 拿了A", {}, {"CODE15": "A"}),
        ("CODE 15 拿了B的话", {}, {"CODE15": "B"}),
        ("I'm taking CODE 15 next quarter", {}, {}),
        ("my roommate got an F in CODE 15", {}, {}),
        ("how many people failed CODE 15", {}, {}),
        ("Can I be done with CODE 30 by Fall 2027?", {}, {}),
        ("最快什么时候能修完CODE 30?", {}, {}),
        ("I passed CODE 15 and CALC 10A with Bs", {"CODE15": "B", "CALC10A": "B"}, {}),
        ("did I pass CODE 15", {}, {}),
        ("have I taken CODE 15", {}, {}),
        ("how do I get an A in CODE 15", {}, {}),
        ("CODE 15 拿A难吗", {}, {}),
    ],
)
def test_only_what_is_said_to_have_happened_is_a_fact(text, courses, supposed):
    assert (told(text).courses, told(text).supposed) == (courses, supposed)


@given(
    st.sampled_from(["if", "suppose", "assuming", "what if", "say"]),
    st.sampled_from(["get", "got", "earn", "end up with", "have"]),
    st.lists(st.sampled_from(["an A", "a B+", "a C-", "an F"]), min_size=1, max_size=3),
    st.sampled_from([", can I take CODE 120?", " what is my GPA", "?"]),
)
def test_no_supposition_is_a_fact(opening, verb, grades, ending):
    said = " and ".join(f"{grade} in CALC {number}" for number, grade in enumerate(grades, 21))
    found = told(f"{opening} I {verb} {said}{ending}")
    assert not found.courses
    assert list(found.supposed.values()) == [grade.split()[1] for grade in grades]


@pytest.mark.parametrize(
    "question", ["Plan CODE 120 with at most 4 units a term", "帮我规划 CODE 120，每学期最多4学分"]
)
def test_a_plan_keeps_to_the_cap(consultation, question):
    turn = consultation.ask(question)
    assert plan_of(consultation).groupby("term").units.sum().max() == 4
    assert "4" in turn.answer.splitlines()[0] and not turn.reading.not_applied


def test_a_start_a_ban_and_a_deadline_are_applied_and_a_follow_up_changes_one(consultation):
    consultation.ask(f"Plan DATA 30 starting Fall {YEAR}. I do not want to take CALC 10B.")
    plan = plan_of(consultation)
    assert plan.term.iloc[0] == f"Fall {YEAR}" and "CALC10B" not in set(plan.course)
    turn = consultation.ask(f"can I be done by Winter {YEAR + 1}?")
    assert turn.answer.startswith("No, not by then") and turn.brief["without"] == ["CALC10B"]
    consultation.ask("what about with summers?")
    assert consultation.turns[-1].brief["summer"] is True


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Plan CODE 120 with no morning classes", "no morning classes"),
        ("Plan CODE 120 with 2 classes each quarter", "2 classes"),
        ("Plan CODE 120, two classes per quarter", "two classes per quarter"),
        ("Who is the best professor for CALC 10A in spring?", "spring"),
        ("an easy GE with no final exam", "no final exam"),
        ("I got a B in ZZZ 9. Can I take CODE 30?", "ZZZ 9"),
    ],
)
def test_what_cannot_be_applied_is_named(consultation, question, words):
    turn = consultation.ask(question)
    assert turn.answer and any(words in each for each in turn.reading.not_applied)
    assert any(each.startswith("Not applied") and words in each for each in turn.notices)


def test_a_control_changes_or_drops_its_condition(consultation):
    brief = consultation.ask(f"Plan CODE 120 from Fall {YEAR}, max 8 units a quarter").brief
    controls = {each.name: each.value for each in controls_of(brief, "en")}
    assert controls == {"max_units": "8", "start": f"Fall {YEAR}"}
    changed = with_control_set(with_control_set(brief, "max_units", "4"), "start", "")
    consultation.brief(**changed)
    plan = plan_of(consultation)
    assert plan.groupby("term").units.sum().max() == 4
    assert term_of(plan.term.iloc[0]) == current_term().next()
    with pytest.raises(pf.InvalidArgumentError, match="no such condition"):
        with_control_set(brief, "plan", "CODE 15")


def test_a_brief_refuses_a_condition_that_it_would_ignore():
    with pytest.raises(pf.InvalidArgumentError, match="cannot apply max_units"):
        BriefRequest.of(course="CODE 30", focus="units", max_units=12)


@pytest.mark.parametrize(
    ("question", "second"),
    [
        ("How many units is CODE 30, and who teaches it?", "CODE30 was last taught"),
        ("units and prerequisites of CODE 30", "prerequisites for CODE30"),
        ("CODE 30 几个学分？难吗？", "CODE30 的难度"),
    ],
)
def test_each_part_gets_its_verdict_first(consultation, question, second):
    first, _, other, *_ = consultation.ask(question).answer.splitlines()
    assert "CODE30" in first and "4" in first and second in other


def test_a_part_that_no_source_can_answer_is_said_beside_the_other(consultation):
    turn = consultation.ask("How many units is CODE 30, and what room is it in?")
    assert "4 units" in turn.answer and "Schedule Builder" in " ".join(turn.notices)
