"""The finder, on the demo campus and on the real catalog and grades."""

import random
import re

import httpx
import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.evidence.meanings import privacy_of
from pathfinder_nb.planning.wanted import Wanted
from tests.support.campuses import as_if_real, caveats_allowed, client_for
from tests.support.real_campus import SHARED_DATA, davis_campus

JUNIOR = dict.fromkeys(
    ["MAT 21A", "MAT 21B", "MAT 21C", "ECS 20", "ECS 36A", "ECS 36B", "ECS 36C", "ECS 50"], "B"
)


def find(catalog, text=None, **given):
    with caveats_allowed():
        return pf.planning.find_courses(catalog, text, **given)


def demo_find(text=None, **given):
    return find(pf.Catalog(demo=True), text, **given)


def answer(search, **given):
    sources = {"catalog": pf.Catalog(demo=True), "grades": pf.Grades(demo=True)} | given
    with caveats_allowed():
        return pf.Consultation(None, pf.CourseScope(demo=True), **sources).brief(search=search)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ({"subject": "ecs, MAT"}, {"subject": ("ECS", "MAT")}),
        ({"subject": "psychology"}, {"subject": ("PSC",)}),
        ({"ge": "写作", "season": "冬季"}, {"ge": ("WE",), "season": "winter"}),
        ({"ge": "Arts & Humanities, writing"}, {"ge": ("AH", "WE")}),
        ({"units": "4", "level": "Upper division"}, {"units": 4, "level": "upper"}),
        ({"open_to_me": "True", "no_prerequisites": "False"}, {"open_to_me": True}),
        ({"without": "math 21a, ECS"}, {"without": ("MAT21A", "ECS")}),
        ({"level": "undergraduate", "min_gpa": "", "text": " "}, {}),
        ({"first": "easiest", "offered": "fall"}, {"sort": "gpa", "season": "fall"}),
    ],
)
def test_conditions_are_read_as_typed_and_again_as_saved(typed, read):
    wanted = Wanted.of(**typed)
    assert wanted.model_dump(exclude_defaults=True) == read
    assert Wanted.of(**wanted.model_dump(mode="json", exclude_defaults=True)) == wanted


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("subject", "basket weaving"), ("ge", "juggling"), ("level", "professional")],
        *[("units", True), ("season", "monsoon"), ("min_gpa", 5), ("min_rating", "nan")],
        *[("sort", "price"), ("open_to_me", "perhaps"), ("limit", 0), ("counts_for", "mine")],
        # These are sound, but no source is given that could judge them.
        *[("season", "fall"), ("min_gpa", 3), ("sort", "gpa"), ("sort", "rating")],
        ("min_rating", 4),
    ],
)
def test_a_condition_that_cannot_be_applied_is_an_error_that_names_it(name, value):
    with pytest.raises(pf.InvalidArgumentError, match=name):
        demo_find(**{name: value})


def test_the_total_counts_what_the_limit_cuts():
    whole, cut = demo_find(limit=None), demo_find(limit=2)
    assert pf.info(cut).total == cut["matches"][0] == len(whole) > 2
    assert whole["prov_complete"].all() and not cut["prov_complete"].any()


def test_only_a_record_or_a_major_makes_it_personal():
    record = {"CODE 10": "A"}
    assert privacy_of(demo_find(subject="CODE", record=record)) == ("public",)
    assert privacy_of(demo_find(open_to_me=True, record=record)) == ("personal",)
    assert privacy_of(demo_find(counts_for="Economics Minor")) == ("personal",)


def test_a_rule_for_changing_major_is_a_goal_too(demo):
    rule = demo.major_requirements("Computer Science").iloc[:1]
    before = set(demo_find(counts_for=pf.planning.checklist(rule, {}))["course"])
    after = set(demo_find(counts_for=pf.planning.checklist(rule, {"CALC 10B": "A"}))["course"])
    assert before - after == {"CALC10B", "CALC12B"} and after


def test_a_failure_of_coursescope_is_an_error_only_if_ratings_were_needed(real_catalog):
    down = client_for(lambda _: httpx.Response(400))
    found = find(real_catalog, subject="ECS", reviews=down, limit=1)
    assert len(found) == 1 and pf.info(found).failures
    with pytest.raises(pf.ServiceError):
        find(real_catalog, subject="ECS", reviews=down, sort="rating")


def test_the_magic_uses_the_sessions_record(shell):
    shell.run_cell("%pathfinder record CODE 10=A").raise_error()
    found = shell.run_cell("%pathfinder find --subject CODE --open-to-me --sort gpa").result
    assert "CODE10" not in set(found["course"]) and found["prerequisites"].notna().any()


def test_an_answer_opens_with_the_pick_and_shows_five_rows():
    turn = answer({"sort": "gpa"})
    in_sight = turn.text.partition("::: details")[0]
    assert re.match(r"\*\*\w+\*\*.* letter grades; the search finds \d+ courses", in_sight)
    assert in_sight.count("\n|") == 2 + 5 and "⚠" not in turn.text


def test_an_answer_names_what_it_could_not_apply_or_know():
    text = answer({"season": "winter", "open_to_me": True}, grades=None).text
    assert "Not applied: in winter" in text and "a student with no courses" in text


def test_an_empty_answer_names_the_condition_to_drop():
    assert "What empties the list: 17 units." in answer({"subject": "CODE", "units": 17}).text


# The real catalog and grades.


@pytest.fixture(scope="module")
def grades():
    with caveats_allowed():
        return pf.Grades.load(SHARED_DATA / "grades")


@pytest.fixture
def scope():
    return client_for(httpx.ASGITransport(as_if_real(coursescope_app(davis_campus()))))


@pytest.mark.slow
def test_an_easy_course_is_a_well_attested_ordinary_class(real_catalog, grades):
    found = find(real_catalog, sort="gpa", grades=grades, limit=50)
    assert found["gpa"].is_monotonic_decreasing and found["graded"].min() >= 100
    assert not found["title"].str.contains("Internship|Tutoring|Special Study").any()
    assert "Internship" in find(real_catalog, "internship")["title"][0]


@pytest.mark.slow
def test_ratings_are_bounded_and_a_handful_never_leads(real_catalog, grades, scope):
    found = find(real_catalog, ge="any", sort="rating", grades=grades, reviews=scope, limit=40)
    assert len(scope.sent) == found["compared"][0] == 40
    assert "compared for only 40" in pf.info(found).stop_reason
    is_enough = found["course_n"] >= 10
    assert is_enough[0] and is_enough.is_monotonic_decreasing


@pytest.mark.slow
def test_two_records_ask_about_the_same_courses_of_a_program(real_catalog, grades):
    def asked(record):
        scope = client_for(httpx.ASGITransport(as_if_real(coursescope_app(davis_campus()))))
        rows = pf.planning.checklist(real_catalog.program("Computer Science"), record)
        left = rows[rows["status"] != "met"]
        find(real_catalog, counts_for=left, sort="rating", grades=grades, reviews=scope)
        return sorted(str(each.url) for each in scope.sent)

    with caveats_allowed():
        assert asked(JUNIOR) == asked({"PSC 1": "A", "BIM 20": "C", "CHE 2A": "B"}) != []


@pytest.mark.slow
def test_a_course_counts_only_for_what_is_still_open(real_catalog):
    def counting(record):
        found = find(real_catalog, counts_for="Computer Science", record=record, limit=None)
        return found.set_index("course")["counts_for"]

    assert "Mathematics: Choose one" in counting(JUNIOR)["MAT67"]
    assert {"MAT67", "MAT22A", "ECS20"}.isdisjoint(counting(JUNIOR | {"MAT 22A": "B"}).index)


@pytest.mark.slow
def test_progress_can_be_filtered_to_one_requirement(real_catalog):
    with caveats_allowed():
        rows = pf.planning.progress(JUNIOR, real_catalog, "Computer Science")
    found = find(real_catalog, counts_for=rows[rows["clause"].str.startswith("World")], limit=None)
    assert len(found) > 100 and found["general_education"].str.contains("(WC)", regex=False).all()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_every_row_meets_every_condition(real_catalog, grades, scope, seed):
    pick = random.Random(seed)
    choices = {
        "text": ["history", "data", "writing"],
        "subject": ["ECS", "HIS, PSC", "MAT, STA, UWP"],
        "ge": ["WE", "SE", "AH, WC"],
        "level": ["lower", "upper"],
        "units": [3, 4],
        "season": ["fall", "winter", "summer"],
        "no_prerequisites": [True],
        "open_to_me": [True],
        "without": ["HIS", "PSC1"],
        "min_gpa": [3.0, 3.5],
        "min_rating": [3.5],
        "sort": ["gpa", "difficulty"],
    }
    asked = {name: pick.choice(choices[name]) for name in pick.sample(sorted(choices), 3)}
    found = find(real_catalog, **asked, record=JUNIOR, grades=grades, reviews=scope, limit=15)
    if found.empty:
        assert set(pf.info(found).details["emptied_by"]) <= {*asked, "level"}
        return
    keys = list(found["course"])
    assert not any(key[-1] in "VY" and key[:-1] in keys for key in keys)
    with caveats_allowed():
        for entry in real_catalog.courses(keys).itertuples():
            assert pd.isna(entry.ends) and entry.level in asked.get("level", "lower upper")
            for name, value in asked.items():
                assert meets(entry, name, value, real_catalog, grades, scope), (entry.course, name)


def meets(entry, name, value, catalog, grades, scope):
    """By the sources' own queries, and none of the finder's code."""
    key, subject = entry.course, entry.code.split()[0]
    match name:
        case "text":
            return value[:-1] in f"{entry.title} {entry.description}".lower()
        case "subject":
            return subject in value.split(", ")
        case "ge":
            return all(f"({area})" in entry.general_education for area in value.split(", "))
        case "units":
            return entry.units_min <= value <= entry.units_max
        case "season":
            return grades.distribution(key, by="term")["term"].str.contains(value.title()).any()
        case "no_prerequisites":
            return pd.isna(entry.prerequisites)
        case "open_to_me":
            return not pf.planning.review({"Spring 2027": [key]}, JUNIOR, catalog)["blocks"].any()
        case "without":
            return value not in (key, subject)
        case "min_gpa":
            return grades.distribution(key)["gpa"][0] >= value
        case "min_rating":
            rated = scope.course_professors(key).dropna(subset="course_rating")
            total = (rated["course_rating"] * rated["course_n"]).sum()
            return total / rated["course_n"].sum() >= value - 0.001
    return True
