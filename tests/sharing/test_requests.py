"""What reaches a service."""

import re

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.sharing.planted_consultations import all_requests
from tests.support.campuses import caveats_allowed, client_for
from tests.support.scripted_model import ScriptedModel, call, finish


def watched():
    return client_for(httpx.ASGITransport(coursescope_app()))


def sent(scope):
    return sorted({str(request.url).partition("/v1")[2].lower() for request in scope.sent})


def plan_for_a_major(scope, record):
    rule = scope.major_requirements("Computer Science").iloc[:1]
    return pf.planning.plan(pf.planning.checklist(rule, record), record, scope, reviews=scope)


def find(scope, record, **conditions):
    sources = {"grades": pf.Grades(demo=True), "reviews": scope}
    return pf.planning.find_courses(pf.Catalog(demo=True), record=record, **sources, **conditions)


@pytest.mark.parametrize(
    "work",
    [
        lambda scope, record: scope.prerequisites("CODE 120", record),
        lambda scope, record: pf.planning.plan("CODE 120", record, scope, reviews=scope),
        lambda scope, record: pf.planning.plan(
            "CODE 120", record, pf.Catalog(demo=True), reviews=scope
        ),
        lambda scope, record: pf.planning.next_courses(record, scope),
        lambda scope, record: pf.planning.unlocks("CODE 15", scope, record),
        plan_for_a_major,
        lambda scope, record: find(scope, record, open_to_me=True),
        lambda scope, record: find(scope, record, open_to_me=True, sort="rating"),
        lambda scope, record: find(scope, record, counts_for="Mathematics: General"),
        lambda scope, record: find(scope, record, subject="CODE", without=[*record], limit=2),
    ],
)
def test_two_records_make_the_same_requests(work):
    records = [
        {"CODE 10": "A", "CALC 10A": "F"},
        {"CALC 10A": "B", "CALC 10B": "B", "CODE 10": "A", "CODE 15": "A", "CODE 20": "B"},
    ]
    scopes = [watched(), watched()]
    with caveats_allowed():
        first, second = map(work, scopes, records)
    assert sent(scopes[0]) == sent(scopes[1]) != []
    assert not first.filter(regex="^(?!prov_)").equals(second.filter(regex="^(?!prov_)"))


def asked(*questions, model=None, **sources):
    """The consultation, and all that it has sent."""
    forum = pf.CC98(demo=True) if "forum" in questions[-1] else None
    with all_requests() as requests, caveats_allowed():
        consultation = pf.Consultation(model, watched(), forum, **sources)
        for question in questions:
            consultation.ask(question)
    return consultation, " ".join(requests).lower()


@pytest.mark.parametrize(
    "question",
    [
        "My advisee Ilse Brandvold has lupus, is CALC 10B too hard?",
        "Can Ilse take CALC 10B?",
        "Is Ilse Brandvold good enough?",
        "Who is the best professor for Ilse Brandvold?",
        "best professor for lupus",
        "Is living with lupus hard?",
        "Is Quillfeather good for Ilse?",
        "Is Quillfeather good for CALC 10A, and can Ilse take it?",
        "For CALC 10A is Quillfeather good, Ilse wants to know",
        "My doctor Brandvold says to rest. Is CODE 30 hard?",
        "Is Brandvold good? She is my advisee.",
        "I have lupus. Any lupus reviews?",
        "Are there courses about lupus? I was diagnosed last year.",
        "what does the forum say about my lupus",
        "我的学生Brandvold挂了CALC 10A，哪个老师好？",
    ],
)
def test_no_word_about_a_student_is_sent(question):
    assert not re.search("ilse|bran|ran|lupus|upu", asked(question)[1])


@pytest.mark.parametrize(
    "question",
    [
        "Is Quillfeather good?",
        "What is Mira Quillfeather like?",
        "tell me about quillfeather",
        "why is quillfeather rated so low",
        "My advisee has lupus. Is Dr. Quillfeather kind?",
        "I have lupus, how is Quillfeather for CALC 10A?",
        "Quillfeather给分好吗",
    ],
)
def test_a_professor_who_is_offered_or_already_known_needs_no_click(question):
    consultation, requests = asked(question)
    assert consultation.turns[0].reading.professors == ("Mira Quillfeather",)
    assert "lupus" not in requests


@pytest.mark.parametrize(
    "question",
    ["Tell me about Ilse", "Is Brandvold good?", "Any classes about lupus?", "the forum on lupus"],
)
def test_what_was_told_of_a_student_is_not_offered_by_a_later_question(question):
    _, requests = asked("My advisee Ilse Brandvold has lupus, is CODE 30 hard?", question)
    assert not re.search("ilse|bran|lupus", requests)


def test_after_a_no_the_rest_of_the_question_is_answered():
    consultation, _ = asked("Is Ilse good for CODE 30?")
    with all_requests() as after:
        turn = consultation.reply("no")
    assert (turn.status, turn.reading.courses) == ("answered", ("CODE30",))
    assert "ilse" not in str(after).lower()


def test_a_search_that_is_plainly_asked_for_is_sent():
    assert "keyword=visas" in asked("what does the forum say about visas")[1]
    assert "q=probability" in asked("any classes about probability?")[1]


def test_an_instructor_of_the_grade_files_needs_no_other_sign():
    question = "any red flags with Quillfeather?"
    assert asked(question)[0].turns[0].clarification.to_send == ("Quillfeather",)
    turn = asked(question, grades=pf.Grades(demo=True))[0].turns[0]
    assert turn.reading.professors == ("Mira Quillfeather",)


@pytest.mark.parametrize(("reply", "is_sent"), [("1", True), ("yes", True), ("2", False)])
def test_a_doubtful_name_is_sent_only_on_the_click(reply, is_sent):
    consultation, before = asked("How hard is it with Quillfeather?")
    assert consultation.turns[0].clarification.question == "Look up Quillfeather as a professor?"
    with all_requests() as after:
        turn = consultation.reply(reply)
    assert "quill" not in before and ("quill" in str(after)) is is_sent
    assert turn.status == ("answered" if is_sent else "cancelled")


def test_a_model_may_not_send_what_it_was_told_until_the_student_agrees():
    search = [call("search_reviews", terms=["autoimmune"], course="CALC 10B")]
    model = ScriptedModel(search, search, search, finish("Nothing was found."))
    consultation, before = asked("I have lupus. Is CALC 10B hard?", model=model)
    assert "autoimmune" not in before and "Not sent" in model.results(1)[0]
    assert consultation.turns[0].clarification.to_send == ("autoimmune",)
    with all_requests() as after:
        consultation.reply("1")
    assert "autoimmune" in str(after)


def test_a_model_that_has_seen_nothing_personal_may_search_for_anything():
    model = ScriptedModel([call("search_reviews", terms=["gruelling"])], finish("None."))
    assert "gruelling" in asked("Is CALC 10B hard?", model=model)[1]


def test_a_model_may_not_look_up_a_record_course_by_course():
    model = ScriptedModel([call("catalog", course=["CODE 30", "MOLE 2A"])], finish("None."))
    _, requests = asked("Is CODE 30 hard?", model=model, record={"MOLE 2A": "F"})
    assert "mole" not in requests and "MOLE 2A" in model.results(1)[0]
