"""Plans against judges that share no code with the planner."""

import asyncio
import random
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.loop import run
from pathfinder_nb.core.services import client_of
from pathfinder_nb.planning import solver
from pathfinder_nb.planning.filling import spread
from pathfinder_nb.planning.planner import make_plan
from pathfinder_nb.planning.problem import FORBIDDEN, Concern, Option, Problem
from pathfinder_nb.planning.professors import PlanSources
from pathfinder_nb.planning.request import PlanRequest
from pathfinder_nb.planning.solver import Schedules
from pathfinder_nb.requirements.tree import NOTHING, Course, all_of
from tests.bench.planning import FAULTS, Campus
from tests.support import plans

KEYS = [f"ABC{number}" for number in range(1, 7)]
TERMS = ["", "", "", " B or better", " (can be concurrent)", " required concurrently"]


@st.composite
def small_campuses(draw):
    """With alternatives, cycles, a retired course, conditions and courses that share a term."""

    def one(key):
        # Mostly earlier courses, or nearly every campus would be one cycle.
        earlier = [each for each in KEYS if each < key]
        named = draw(st.sampled_from([*earlier * 4, *KEYS, "OLD1"]))
        return f"{named[:3]} {named[3:]:0>3}{draw(st.sampled_from(TERMS))}"

    def clause(key):
        words = " or ".join(one(key) for _ in range(draw(st.integers(1, 3))))
        return words + draw(st.sampled_from(["", "", "", "", " or placement exam"]))

    courses = {
        key: (
            draw(st.integers(1, 5)),
            "; ".join(clause(key) for _ in range(draw(st.integers(0, 2)))),
        )
        for key in KEYS
    }
    keys = st.sampled_from(KEYS)
    seasons = draw(st.dictionaries(keys, st.sets(st.sampled_from(plans.SEASONS), min_size=1)))
    record = draw(st.dictionaries(keys, st.sampled_from(["A", "C", "F", "P"]), max_size=2))
    targets = sorted(draw(st.sets(keys, min_size=2)))
    return targets, courses, record, draw(st.integers(4, 9)), seasons


@pytest.mark.slow
@settings(max_examples=40)
@given(small_campuses())
def test_a_plan_is_valid_and_as_short_as_any(tmp_path_factory, campus):
    targets, courses, record, cap, seasons = campus
    folder = tmp_path_factory.getbasetemp()
    sources = plans.catalog_of(courses, folder), plans.grades_of(seasons, folder)
    best = plans.exhaustive(*campus)
    if best is None:
        with pytest.raises(pf.planning.NoPlanError, match="ABC") as raised:
            pf.planning.plan(targets, record, *sources, plans.START, cap, cautious=False)
        assert raised.value.blockers
        return
    plan = pf.planning.plan(targets, record, *sources, plans.START, cap, cautious=False)
    assert plans.faults_of(plan, *campus) == []
    assert (plans.length_of(plan), plan["units"].sum()) == best
    assert plan["why"].str.len().gt(0).all()


@pytest.mark.slow
def test_a_sample_of_the_benchmark():
    campus = Campus(with_grades=False)
    counts = [campus.judge(case)[1] for case in campus.cases(15, seed=1)]
    assert sum(each["plans"] for each in counts) > 10
    assert not any(each[name] for each in counts for name in FAULTS)


def test_the_judge_notices_a_course_that_comes_too_soon(tmp_path):
    courses = {"ABC1": (4, ""), "ABC2": (4, "ABC 001")}
    plan = pf.planning.plan("ABC 2", None, plans.catalog_of(courses, tmp_path))
    hasty = plan.assign(term="Fall 2026")
    assert len(plans.faults_of(hasty, ["ABC2", "ABC3"], courses, {}, cap=7)) == 3


def test_a_crowded_schedule_is_spread_with_its_pins_and_its_order():
    anytime = Option(4, ((0, NOTHING),), frozenset(range(9)))
    options = dict.fromkeys("ABCD", anytime) | {"P": Option(4, ((0, Course("D")),), frozenset([1]))}
    no_c_after_a = Concern((frozenset("C"), frozenset("A")), FORBIDDEN, "after")
    goal = all_of(map(Course, "ABCP"))
    problem = Problem(goal, options, 4, pins={"P": 1}, concerns=(no_c_after_a,))
    crowded = {"D": 0, "P": 1, "A": 3, "B": 2, "C": 2}
    assert spread(problem, crowded) == {"D": 0, "P": 1, "C": 2, "A": 3, "B": 4}


@pytest.fixture
def hard(tmp_path):
    rng, courses = random.Random(0), {}
    for number in range(1, 71):
        earlier = [f"ABC {each:03}" for each in range(max(1, number - 30), number)]
        choices = [rng.sample(earlier, 2) for _ in range(2) if number > 12]
        courses[f"ABC{number}"] = rng.choice([3, 4, 5, 6]), "; ".join(map(" or ".join, choices))
    return list(courses)[45:], courses, plans.catalog_of(courses, tmp_path)


@pytest.mark.slow
def test_a_hard_case_stops_at_the_limit_with_its_best_plan(hard, monkeypatch):
    targets, courses, catalog = hard
    monkeypatch.setattr(solver, "TIME_LIMIT_SECONDS", 0)
    monkeypatch.setattr(solver, "_TIDYING_SECONDS", 0)
    with pytest.warns(pf.PathfinderWarning, match="limit of 5 seconds.*may not be the shortest"):
        plan = pf.planning.plan(targets, None, catalog, start=plans.START, max_units=11)
    assert plans.faults_of(plan, targets, courses, {}, 11) == []
    assert not plan["prov_complete"].any()


@pytest.mark.slow
def test_cancelling_stops_the_solver(hard, monkeypatch):
    targets, _, catalog = hard
    started, ended, minimise = threading.Event(), threading.Event(), Schedules.minimise

    def watched(*args, **options):
        started.set()
        try:
            return minimise(*args, **options)
        except asyncio.CancelledError:
            ended.set()
            raise

    monkeypatch.setattr(Schedules, "minimise", watched)

    async def cancelled():
        request = PlanRequest.of(targets, max_units=11)
        task = asyncio.create_task(make_plan(request, PlanSources(client_of(catalog))))
        await asyncio.to_thread(started.wait)
        task.cancel()

    run(cancelled())
    assert ended.wait(60)
