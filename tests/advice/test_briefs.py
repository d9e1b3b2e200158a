import asyncio
import random
import re

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.advice.briefs import write_brief
from pathfinder_nb.advice.request import BriefRequest
from pathfinder_nb.core.loop import run
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.evidence.lookups import Connections, Research
from pathfinder_nb.evidence.store import Store
from tests.support.campuses import client_for, review, scope_of
from tests.support.real_campus import records
from tests.support.scripted_model import call, consult, finish
from tests.support.servers import serving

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
PLANS = [{"plan": "CODE 120", "completed": {"CODE 15": "B"}}, {"plan": "CS"}]
QUESTIONS = [
    "How many units are CODE 30 and CODE 15?",
    "What does CODE 30 cover?",
    "Is WORD 1 a GE?",
    "Which is harder, CODE 30 or CODE 20?",
    "I got a B in CODE 15, can I take CODE 120?",
    "Who is the best professor for CALC 10A?",
    "Who is the easiest professor for CODE 30?",
    "Who teaches CODE 30?",
    "Has Inkwhistle improved?",
    "What does Tidewander teach?",
    "What is the average grade in CALC 10A?",
    "How many people fail CALC 10A?",
    "What grades does Quillfeather give?",
    "Is CODE 120 offered in winter?",
    "Easy writing GE",
    "Classes about calculus",
    "I passed CODE 15 and CODE 20, what next?",
    "What does CODE 30 unlock?",
]


def briefed(scope, **request):
    consultation = pf.Consultation(coursescope=scope)
    return consultation, consultation.brief(**request)


def failures(consultation, turn):
    texts = [turn.text, *(each.text for each in consultation.board.conclusions)]
    checks = (each for text in texts for each in pf.verify(text, consultation.evidence).figures)
    return [str(check) for check in checks if not check.ok]


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("request_", REQUESTS)
def test_a_brief_fills_the_board_with_figures_that_verify(demo, request_, language):
    consultation, turn = briefed(demo, **request_, language=language)
    board = consultation.board
    assert turn.status == "answered" and not failures(consultation, turn)
    assert {"en": "without a model", "zh": "未使用模型"}[language] in turn.text
    assert {step.status for step in board.plan} == {"pending"}
    assert board.conclusions and board.doubts and not board.stale
    for follow_up in board.follow_ups:
        followed = consultation.brief(**follow_up.brief)
        if followed.clarification:  # which track of a major
            followed = consultation.reply("1")
        assert followed.status == "answered"


@pytest.mark.slow
def test_briefs_on_real_courses_and_professors_verify(real):
    chance = random.Random(6)
    courses = chance.sample([row["course_id"] for row in records("catalog/ucd_courses")], 40)
    people = sorted({int(row["instructor_id"]) for row in records("reviews/ucsc_reviews")})
    requests = [{"course": courses}, {"course": "WRIT2"}, *({"course": c} for c in courses[:10])]
    for request in requests + [{"professor": who} for who in chance.sample(people, 10)]:
        consultation, turn = briefed(real, **request, language=chance.choice(["en", "zh"]))
        assert turn.status == "answered" and not failures(consultation, turn)


def asked(case, scope, *, files):
    """A request or a question, in a new consultation."""
    sources = {"grades": pf.Grades(demo=True), "catalog": pf.Catalog(demo=True)} if files else {}
    consultation = pf.Consultation(coursescope=scope, **sources)
    turn = consultation.ask(case) if isinstance(case, str) else consultation.brief(**case)
    return consultation, turn


def typed_figures(consultation, turn):
    concluded = (figure for each in consultation.board.conclusions for figure in each.figures)
    return [figure.text for figure in (*turn.figures, *concluded) if not figure.has_tick]


@pytest.mark.slow
@pytest.mark.parametrize("case", REQUESTS[::2] + PLANS + QUESTIONS, ids=str)
def test_code_writes_every_figure_in_plain_chinese(demo, monkeypatch, case):
    monkeypatch.setenv("PATHFINDER_LANGUAGE", "zh")
    consultation, turn = asked(case, demo, files=True)
    board = consultation.board
    assert turn.status == "answered" and not typed_figures(consultation, turn)
    texts = [turn.text, *(step.title for step in board.plan), *(v.title for v in board.visuals)]
    texts += [f"{each.claim} {each.reason} {each.next_action}" for each in board.doubts]
    texts += [each.question for each in board.follow_ups]
    own_words = re.sub(
        r"“[^”]*”|‹[^›]*›|\[e[\d.]+\]|::: details|%pathfinder \w+", "", "\n".join(texts)
    )
    assert not re.findall(r"\b[a-z]{2,} [a-z]{2,}\b|[a-z]+_[a-z]+|\be\d+\b|\bSD\b", own_words)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("units of code 30", "CODE30 carries 4 units"),
        ("best prof calc 10a", "Of those who have taught CALC10A recently, Odalys Fernwhisk"),
        ("who teaches calc 20", "Nobody has been reviewed in CALC20 since 2021"),
        ("best prof for calc 5", "CourseScope has no ratings for CALC5"),
        ("do i need calc 10b before data 30", "DATA30 accepts CALC10B with C- or better"),
        ("has inkwhistle improved", "The ratings of Tobias Inkwhistle in CALC10A have risen"),
        ("avg gpa in calc 10a", "Our sources cannot say how students really do"),
    ],
)
def test_the_first_sentence_answers_the_question(demo, question, opening):
    assert asked(question, demo, files=False)[1].answer.startswith(opening)


def test_a_professor_who_is_long_gone_does_not_lead():
    gone = [review(1, rating=5.0, day="2020-03-14") for _ in range(30)]
    here = [review(id_, rating=rating) for id_, rating in [(2, 4.0), (3, 2.0)] for _ in range(9)]
    _, turn = briefed(scope_of(*gone, *here), course="XYZ10A", focus="professors")
    shown, _, method = turn.answer.partition("::: details")
    assert "recently, Person Number2 is rated best" in shown
    assert "Number1" not in shown and "Person Number1 (last in 2020)" in method
    assert "95%" in method and "95%" not in shown


def test_what_coursescope_lacks_is_said_once(demo):
    consultation = pf.Consultation(coursescope=demo)
    texts = [consultation.brief(course=course).text for course in ("CODE 30", "CODE 15")]
    assert [text.count("before 2013") for text in texts] == [1, 0]
    assert [text.count("grade files would add") for text in texts] == [1, 0]


def test_official_grades_stand_beside_ratings_and_say_which_is_which(demo):
    _, turn = asked({"course": "CALC 10A"}, demo, files=True)
    grades = pf.Grades(demo=True)
    gpa, last = grades.distribution("CALC10A").gpa[0], grades.offerings("CALC10A").iloc[-1]
    assert f"registrar's average GPA in CALC10A is {gpa:.2f}" in turn.answer
    assert f"last taught in {last.term} by {last.instructors}" in turn.answer
    assert "| Official GPA |" in turn.answer and "not good teaching" in turn.answer


@pytest.mark.slow
def test_a_search_counts_and_orders_every_match(demo):
    catalog, grades = pf.Catalog(demo=True), pf.Grades(demo=True)
    matches = catalog.search().dropna(subset="general_education").course
    taken = grades.distribution().query("graded >= 100 and course in @matches")
    opening = asked("easy GE", demo, files=True)[1].answer.splitlines()[0]
    once = {course.removesuffix("V") for course in matches}
    assert len(once) > 20 and f"finds {len(once)} courses" in opening
    assert opening.startswith(f"**{taken.course[taken.gpa.idxmax()]}**")


def test_each_degree_gets_its_rule_or_a_checklist(demo):
    rules = demo.major_requirements("Mathematics").requirements_text
    assert all(text in briefed(demo, major="Mathematics")[1].answer for text in rules)
    _, turn = briefed(demo, major="Mathematics", completed={"CALC 10A": "B+"}, gpa=3.2)
    assert "Mathematics AB still takes CALC10B [" in turn.answer.splitlines()[0]
    assert "Mathematics BS still takes CALC10B, CALC10C [" in turn.answer
    assert "CALC10A: B+" in turn.answer and "Only the department" in turn.answer


def test_computer_science_has_two_series_and_a_p_is_flagged(real):
    done = dict.fromkeys(["MAT 21A", "MAT 21B", "ECS 32A", "ECS 32B"], "A") | {"ECS 20": "P"}
    _, turn = briefed(real, major="CS", completed=done)
    assert "still takes ECS32C, ECS34 [" in turn.answer.splitlines()[0]
    assert "ECS20 has a P" in turn.answer


def test_the_remembered_record_is_used_and_a_question_adds_to_it(demo):
    consultation = pf.Consultation(coursescope=demo, record={"CODE 15": "A"})
    assert "you do not meet" in consultation.brief(course="CODE 30").answer
    assert "you meet the" in consultation.ask("I got a B in CODE 20, can I take CODE 30?").answer
    assert "| CODE15 |" not in consultation.brief(plan="CODE 30").answer


def failing_at(number):
    """The demo campus, but every try at the address that is new on that request fails."""
    campus, seen = httpx.ASGITransport(coursescope_app()), {}

    async def handle(request):
        if seen.setdefault(str(request.url), len(seen)) == number:
            return httpx.Response(503)
        return await campus.handle_async_request(request)

    return client_for(handle), seen


ABSENCE = re.compile("Nothing was found|has no|have no|find no|shows no pre|No course|No plan")


@pytest.mark.slow
@pytest.mark.parametrize("case", [*REQUESTS[1::2], REQUESTS[2], *PLANS, *QUESTIONS], ids=str)
def test_each_request_fails_in_turn_and_the_answer_says_so(case):
    scope, addresses = failing_at(None)
    consultation, whole = asked(case, scope, files=False)
    assert whole.status == "answered" and not typed_figures(consultation, whole)
    # A listing of a subject makes many requests of one kind.
    for number, address in enumerate(list(addresses)[:8]):
        if "q=199" in address:  # it would only have suggested another spelling
            continue
        consultation, turn = asked(case, failing_at(number)[0], files=False)
        if ("completed" in case or "I got" in case) and turn.text == whole.text:
            continue  # it was asked for only so as not to tell the record
        assert "503" in (turn.answer or turn.text), number
        assert set(ABSENCE.findall(turn.text)) <= set(ABSENCE.findall(whole.text)), number
        steps = [step.status for step in consultation.board.plan]
        assert "blocked" in steps or not steps, number


@pytest.mark.parametrize("request_", REQUESTS + PLANS, ids=str)
def test_with_the_service_down_nothing_reads_as_a_result(request_):
    _, turn = briefed(client_for(lambda request: httpx.Response(503)), **request_, language="en")
    assert turn.status == "failed" and "503" in turn.text and not ABSENCE.search(turn.text)


def test_a_raised_timeout_reaches_the_consultation(monkeypatch):
    app = coursescope_app()

    async def slow(scope, receive, send):
        await asyncio.sleep(0.2)
        await app(scope, receive, send)

    with serving(slow) as origin:
        monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", origin)
        monkeypatch.setenv("PATHFINDER_TIMEOUT", "0.05")
        consultation = pf.Consultation()
        assert consultation.ask("units of CODE 30").status == "failed"
        monkeypatch.setenv("PATHFINDER_TIMEOUT", "20")
        assert "4 units" in consultation.ask("units of CODE 30").answer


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


def test_a_brief_needs_only_a_request_and_a_store(demo):
    store = Store()
    research = Research(store, Connections((demo,)).sources())
    brief = run(write_brief(BriefRequest(course=["CALC10C"]), research, stands_alone=True))
    assert "4 units" in brief.answer.text and not brief.has_failures
    assert pf.verify(brief.answer.text, store.frames).ok


@pytest.mark.parametrize("course", ["CALC 10A", "CODE 10", "CODE 30", "MOLE 2A"])
def test_a_brief_and_a_plan_name_the_same_professor(demo, course):
    grades = pf.Grades(demo=True)
    plan = pf.planning.plan(course, None, pf.Catalog(demo=True), grades, reviews=demo)
    turn = pf.Consultation(coursescope=demo, grades=grades).brief(course, focus="professors")
    assert plan["best_professor"].iloc[-1] in turn.answer.splitlines()[0]
