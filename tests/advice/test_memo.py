import asyncio
import re

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.advice.memo_research import MOST_REQUESTS
from pathfinder_nb.assistant.jobs import AboutCourses
from pathfinder_nb.consultation.consultation import engine_of
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import CatalogCourse, invented_campus
from pathfinder_nb.views.subject_charts import charts_in
from tests.support.campuses import campus, client_for, review, scope_of

BEFORE, SINCE = "2023-03-01", "2026-03-01"
NEEDS = {1: None, 2: "XYZ 001", 3: "XYZ 002", 4: "XYZ 001 or XYZ 002"}
CATALOG = [CatalogCourse(f"XYZ{n}", f"Part {n}", "4 units", "", text) for n, text in NEEDS.items()]


def reviews_of(number, day, ratings, comment="It was fine."):
    return [review(number, f"XYZ{number}", float(each), day, comment=comment) for each in ratings]


def planted():
    """XYZ1 fell, XYZ2 moved a little, and XYZ3 has a theme."""
    return [
        *reviews_of(1, BEFORE, [5, 4] * 10) + reviews_of(1, SINCE, [1, 2] * 10),
        *reviews_of(2, BEFORE, [5, 4, 3] * 2) + reviews_of(2, SINCE, [5, 3, 2] * 2),
        *reviews_of(3, SINCE, [4, 5] * 6, "Beware the pop quizzes."),
        *reviews_of(4, SINCE, [4, 5] * 6),
    ]


def memo_of(scope, subject="xyz", **options):
    return pf.Consultation(coursescope=scope).brief(subject=subject, **options)


def with_files(scope):
    return pf.Consultation(
        coursescope=scope, grades=pf.Grades(demo=True), catalog=pf.Catalog(demo=True)
    )


def findings(turn):
    return re.findall(r"(?m)^\d\. (.*)", turn.answer.split("\n\n")[0])


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("subject", ["CALC", "CODE", "WORD", "COIN"])
def test_a_memo_leads_with_three_findings_and_is_checked(demo, subject, language):
    consultation = with_files(demo)
    turn = consultation.brief(subject=subject, language=language)
    assert turn.figures and all(figure.ok for figure in turn.figures)
    assert len(set(findings(turn))) == 3 and consultation.preview_export().empty
    titles = [each.title for each in engine_of(consultation).log.state.evidence.values()]
    assert len(set(titles)) == len(titles)


def test_a_memo_says_whose_grades_fell_and_how_often_a_bottleneck_runs(demo):
    consultation = with_files(demo)
    turn = consultation.brief(subject="CODE")
    assert "Grades in **CODE15** have fallen since Fall 2025" in findings(turn)[1]
    assert "from 3.01 to 2.43" in findings(turn)[1]
    terms, bottlenecks = charts_in(turn, consultation.evidence).values()
    fall = pf.Grades(demo=True).distribution(subject="CODE", by="term").iloc[0]
    low = (fall.share_d + fall.share_f) * 100
    assert terms["table"][1] == ["Fall 2023", str(fall.students), f"{low:.1f}"]
    assert len(terms["table"]) == 1 + 9
    ran = {course: (terms_run, of) for course, _, terms_run, of in bottlenecks["table"]}
    assert ran["CODE20"] == ("8", "9") and ran["CODE30"] == ("9", "9")


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_memo_is_exported_alone_with_its_charts_and_a_key(demo, tmp_path, language):
    consultation = with_files(demo)
    consultation.brief(course="WORD 1", completed="CALC 5: F")
    title = consultation.brief(subject="CODE", language=language).question
    for name in ("memo.html", "memo.md", "memo.md"):
        assert consultation.export(tmp_path / name).kept is None
    page, text = ((tmp_path / name).read_text("utf-8") for name in ("memo.html", "memo.md"))
    assert re.search("memo for the department|备忘录", title)
    assert f"<title>{title}</title>" in page and text.startswith(f"# {title}\n")
    assert page.count("<img") == text.count("![") == 2
    for written in (page, text):
        assert not re.search(r"WORD1|:::|\[e\d|Consultation report|咨询报告", written)
    key = re.findall(r"(?m)^(\d+)\. ", text.rpartition("### ")[2])
    assert list(dict.fromkeys(re.findall(r"\[(\d+)\]", text))) == key
    assert list(dict.fromkeys(re.findall(r"<sup>\[(\d+)\]", page))) == key


@pytest.mark.slow
def test_the_whole_report_and_the_memo_can_each_be_had_at_any_time(demo, tmp_path):
    def exported(name="out.html", **options):
        consultation.export(tmp_path / name, **options)
        return (tmp_path / name).read_text("utf-8")

    consultation = with_files(demo)
    with pytest.raises(pf.InvalidArgumentError, match="no memo"):
        exported(memo=True)
    consultation.brief(subject="CODE")
    whole = exported(memo=False)
    assert "Consultation report" in whole and whole.count("<img") == 2
    assert re.search(r"Evidence \[1\] e\d+\.\d+; \[2\] e", whole)
    assert ":::" not in exported("out.md", memo=False)
    consultation.brief(course="WORD 1")
    assert "WORD1" in exported() and "WORD1" not in exported(memo=True)
    consultation.save(tmp_path / "saved.json")
    consultation = pf.Consultation.load(tmp_path / "saved.json")
    assert exported(memo=True).count("<img") == 2


@pytest.mark.parametrize("answered", [0, 5, 12])
@pytest.mark.parametrize("fault", ["refused", "503", "stalled"])
def test_a_memo_does_without_coursescope_and_says_so_once(fault, answered):
    service = httpx.ASGITransport(coursescope_app(invented_campus()))

    async def handler(request):
        if len(scope.sent) <= answered:
            return await service.handle_async_request(request)
        if fault == "503":
            return httpx.Response(503)
        if fault == "refused":
            raise httpx.ConnectError("refused")
        await asyncio.sleep(0.05)  # so that others are sent meanwhile
        raise TimeoutError

    scope = client_for(handler)
    consultation = with_files(scope)
    turn = consultation.brief(subject="CODE")
    assert consultation.preview_export().empty
    assert len(findings(turn)) == 3 and "### Bottleneck" in turn.answer
    assert len(re.findall("HTTP 503|refused|did not answer", turn.text)) == 1
    assert len(scope.sent) <= answered + 6


@pytest.mark.slow
def test_every_brief_has_the_turns_time_limit_and_a_memo_keeps_within_it(monkeypatch):
    async def stalled(_):
        await asyncio.Event().wait()

    consultation = with_files(client_for(stalled))
    monkeypatch.setenv("PATHFINDER_TURN_TIMEOUT", "0.2")
    for turn in (
        consultation.brief(professor="Fernwhisk"),
        consultation.ask("Who teaches CODE 30?"),
    ):
        assert turn.status == "failed" and "time limit of 0.2 seconds" in turn.text
    monkeypatch.setenv("PATHFINDER_TURN_TIMEOUT", "8")
    assert len(findings(consultation.brief(subject="CODE"))) == 3


def test_a_memo_reports_the_real_change_the_theme_and_the_bottleneck():
    turn = memo_of(scope_of(*planted(), catalog=CATALOG))
    assert all(figure.ok for figure in turn.figures)
    first, *_ = turn.answer.split("\n")
    sections = {part.split("\n")[0]: part for part in turn.answer.split("### ")}
    assert "XYZ1" in first and "XYZ2" not in first
    changes = sections["Changes in ratings"]
    assert "fell from 4.50" in changes and "XYZ2" not in changes
    assert "Beware the pop quizzes." in sections["What students say"]
    assert "| XYZ1 | 3 " in sections["Bottleneck prerequisites"]
    assert "No grade files are loaded" in sections["What this does not show"]


@pytest.mark.slow
def test_a_large_subject_stays_within_the_budget_and_names_what_was_left():
    catalog = [CatalogCourse(f"XYZ{number}", "Part", "4 units") for number in range(1, 34)]
    reviews = [review(5 * n + who, f"XYZ{n}") for n in range(1, 34) for who in range(5)]
    scope = scope_of(*reviews, catalog=catalog)
    answer = memo_of(scope).answer
    assert MOST_REQUESTS - 10 < len(scope.sent) <= MOST_REQUESTS
    assert "Not covered by ratings: XYZ31, XYZ32, XYZ33." in answer
    assert "Not covered by changes or themes" in answer


def test_reviews_that_fail_are_a_gap_and_never_no_change():
    service = httpx.ASGITransport(coursescope_app(campus(planted(), catalog=CATALOG)))

    async def handler(request):
        if request.url.path.endswith("/professors/1/reviews"):
            return httpx.Response(503)
        return await service.handle_async_request(request)

    answer = memo_of(client_for(handler)).answer
    assert "could not be looked up" in answer
    assert "Not covered by changes or themes: XYZ1." in answer


def test_a_subject_that_nobody_knows_is_said_to_be_so(demo):
    assert "no course of the subject QQQ" in memo_of(demo, "QQQ").answer
    with pytest.raises(pf.InvalidArgumentError, match="such as ECS"):
        memo_of(demo, "ECS 20")


@pytest.mark.parametrize(
    ("questions", "opening"),
    [
        (["Have grades in CODE changed?"], "Grades in **CODE15** have fallen"),
        (["Did the GPA in CODE 15 go down?"], "Grades in **CODE15** have fallen"),
        (["grade trends in CODE", "what about CALC?"], "Grades in CALC show no sure change"),
        (["grade trends in CALC", "and CODE 15?"], "Grades in **CODE15** have fallen"),
        (["Has the fail rate in CODE 30 gone up?"], "Grades in CODE30 show no sure change"),
        (["Have grades in CALC 110 changed?"], "The grade files have too few classes"),
        (["Have FOLK grades dropped?"], "The grade files have no class of FOLK"),
        (["CODE 的成绩有没有下降？"], "**CODE15** 的成绩自"),
    ],
)
def test_changes_in_grades_are_asked_for_in_words(demo, questions, opening):
    consultation = with_files(demo)
    *_, turn = map(consultation.ask, questions)
    assert turn.answer.startswith(opening) and not turn.reading.not_applied
    assert all(figure.ok for figure in turn.figures)


def test_a_model_asks_for_changes_in_grades_and_none_are_guessed_without_files(demo):
    asked = {"course": ["CODE"], "focus": "grade_trends"}
    turn = with_files(demo).brief(**AboutCourses(**asked).request().arguments())
    assert turn.answer.startswith("Grades in **CODE15** have fallen")
    assert "no grade files" in memo_of(demo, "CODE", focus="grade_trends").answer


def test_a_course_whose_grades_have_recovered_needs_no_attention(tmp_path):
    terms = [202210, 202301, 202303, 202310, 202401, 202403]
    failing = {"CODE10": [60, 60, 60, 0, 0, 0], "CODE15": [30] * 6, "CODE20": [0] * 6}
    rows = [
        f"{term},{term}{course[-2:]},{course},Ann Lee,{grade},{count}"
        for course, each in failing.items()
        for term, low in zip(terms, each, strict=True)
        for grade, count in {"F": low, "B": (900 if course == "CODE20" else 100) - low}.items()
    ]
    (tmp_path / "a.csv").write_text("\n".join(["term,crn,course,instructor,grade,count", *rows]))
    down = client_for(lambda _: httpx.Response(503))
    turn = pf.Consultation(coursescope=down, grades=pf.Grades.load(tmp_path)).brief(subject="CODE")
    assert re.findall(r"(?m)^- \*\*(\w+)", turn.answer) == ["CODE15"]
    assert "Grades in **CODE10** have risen" in findings(turn)[1]
