import random

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo._apps import coursescope_app
from tests.support.campuses import client_for
from tests.support.real_campus import records
from tests.support.scripted_model import call, consult, finish

REQUESTS = [
    {"course": "CALC 10A"},
    {"course": "CODE 120", "completed": {"CODE 15": "B", "CODE 20": "in progress"}},
    {"course": ["CALC10A", "CALC199", "CODE30"], "completed": "CALC 5=A"},
    {"professor": "Mira Quillfeather"},
    {"professor": ["Quillfeather", "Inkwhistle"]},
    {"professor": ["Quillfeather", "Inkwhistle"], "course": "CALC10A"},
    {"professor": "Inkwhistle", "course": "CALC10A"},
    {"major": "数学专业", "completed": {"CALC 10A": "B+", "WORD 1": "P"}, "gpa": 3.2},
    {"major": "Chemistry"},
]


def briefed(scope, **request):
    consultation = pf.Consultation(coursescope=scope)
    return consultation, consultation.brief(**request)


def failures(consultation, turn):
    texts = [turn.text, *(each.text for each in consultation.board.conclusions)]
    checks = (each for text in texts for each in pf.verify(text, consultation.evidence).figures)
    return [str(check) for check in checks if not check.ok]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("request_", REQUESTS)
def test_a_brief_fills_the_board_with_figures_that_verify(demo, request_, language):
    consultation, turn = briefed(demo, **request_, language=language)
    board = consultation.board
    assert turn.status == "answered" and not failures(consultation, turn)
    assert {"en": "without a model", "zh": "未使用模型"}[language] in turn.text
    assert {step.status for step in board.plan} == {"completed"}
    assert board.conclusions and board.doubts and not board.stale
    for follow_up in board.follow_ups:
        assert consultation.brief(**follow_up.brief).status == "answered"


def test_briefs_on_real_courses_and_professors_verify(real):
    chance = random.Random(6)
    courses = chance.sample([row["course_id"] for row in records("catalog/ucd_courses")], 40)
    people = sorted({int(row["instructor_id"]) for row in records("reviews/ucsc_reviews")})
    requests = [{"course": courses}, {"course": "WRIT2"}, *({"course": c} for c in courses[:10])]
    for request in requests + [{"professor": who} for who in chance.sample(people, 10)]:
        consultation, turn = briefed(real, **request, language=chance.choice(["en", "zh"]))
        assert turn.status == "answered" and not failures(consultation, turn)


def test_degrees_stand_side_by_side_verbatim_with_the_students_record(demo):
    _, turn = briefed(demo, major="Mathematics", completed={"CALC 10A": "B+"}, gpa=3.2)
    header, _, rules, record = turn.text.splitlines()[:4]
    assert header == "| Mathematics AB | Mathematics BS |"
    assert all(text in rules for text in demo.major_requirements("Mathematics").requirements_text)
    assert record.count("CALC10A: B+") == record.count("3.2") == 2


def test_the_doubts_are_those_of_the_data(demo):
    doubts = " ".join(
        f"{d.claim} {d.reason}" for d in briefed(demo, course="CALC10A")[0].board.doubts
    )
    for part in ["CAL10A", "Larkspindle", "O'Thistlewick (CALC10A): 2021", "inference"]:
        assert part in doubts


def test_one_failed_request_is_a_doubt_and_the_rest_stands():
    campus = httpx.ASGITransport(coursescope_app())

    async def flaky(request):
        if request.url.path.endswith("CODE30/professors"):
            return httpx.Response(500)
        return await campus.handle_async_request(request)

    for course in ["CODE 30", ["CODE 30", "CODE 15"]]:
        consultation, turn = briefed(client_for(flaky), course=course)
        assert turn.status == "answered" and "4 units" in turn.text
        assert any("500" in doubt.claim + doubt.reason for doubt in consultation.board.doubts)


def test_bad_requests_say_why_and_leave_the_consultation_usable(demo):
    consultation = pf.Consultation(coursescope=demo)
    with pytest.raises(pf.InvalidArgumentError, match="Name a course"):
        consultation.brief()
    with pytest.raises(pf.AmbiguousNameError, match="Economics"):
        consultation.brief(professor="Wren Mossgable")
    turn = consultation.brief(course="ZZZ 1")
    assert turn.status == "failed" and "not in CourseScope's copy" in turn.text
    assert consultation.brief(course="CALC 5").status == "answered"


def test_a_model_calls_a_brief_as_one_tool(demo):
    answer = finish("Fernwhisk has the highest estimate, 4.65 [e4.1].")
    _, model, turn = consult(demo, [call("brief", course=["CALC 10A"])], answer)
    assert "4.65" in model.results(1)[0]
    assert turn.figures and not turn.notices and turn.usage.calls == 2


def test_a_model_analyses_only_whole_lists_of_reviews(demo):
    share = {"statistic": "keywords", "terms": ["exam*"], "by": "window"}
    consultation, model, _ = consult(
        demo,
        [call("reviews", course="CALC10A"), call("analyse", evidence_id="e1", **share)],
        [
            call("update_board", reviewed=["conclusions", "follow_ups", "doubts"]),
            call("reviews", course="CALC10A", all=True),
            call("analyse", evidence_id="e2", **share),
        ],
        finish("See the shares [e3]."),
    )
    assert "cut off" in model.results(1)[1]
    assert consultation.evidence["e3"].n.sum() > 150


def test_a_model_that_goes_in_circles_is_asked_once_without_tools(demo):
    again = [call("catalog", course="CALC 10C")]
    _, model, turn = consult(demo, *[again] * 4, ["It has 4 units [e1.1]."])
    assert turn.status == "answered" and turn.figures[0].ok
    assert model.info.function_tools == [] and "4 units" in model.remarks()[-1]
