import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.advice.memo_research import MOST_REQUESTS
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import CatalogCourse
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


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_memo_with_every_file_is_checked_and_exports_whole(demo, tmp_path, language):
    files = {"grades": pf.Grades(demo=True), "catalog": pf.Catalog(demo=True)}
    consultation = pf.Consultation(coursescope=demo, **files)
    turn = consultation.brief(subject="CALC", language=language)
    assert turn.figures and all(figure.ok for figure in turn.figures)
    consultation.export(page := tmp_path / "memo.html")
    wanted = {"en": ["D or F", "personnel", "Bottleneck"], "zh": ["D 或 F", "人事决定", "瓶颈"]}
    assert all(words in page.read_text("utf-8") for words in wanted[language])


def test_a_memo_reports_the_real_change_the_theme_and_the_bottleneck():
    turn = memo_of(scope_of(*planted(), catalog=CATALOG))
    assert all(figure.ok for figure in turn.figures)
    first, *_ = turn.answer.split("\n")
    sections = {part.split("\n")[0]: part for part in turn.answer.split("### ")}
    assert "XYZ1" in first and "XYZ2" not in first
    changes = sections["Changes since the period before"]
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
