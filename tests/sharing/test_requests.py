"""What reaches a service."""

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import caveats_allowed, client_for


def watched():
    return client_for(httpx.ASGITransport(coursescope_app()))


def sent(scope):
    return sorted({str(request.url).partition("/v1")[2].lower() for request in scope.sent})


def plan_for_a_major(scope, record):
    rule = scope.major_requirements("Computer Science").iloc[:1]
    return pf.planning.plan(pf.planning.checklist(rule, record), record, scope, reviews=scope)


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
