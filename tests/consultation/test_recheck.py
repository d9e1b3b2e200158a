import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.faults import editing
from tests.support.scripted_model import call, consult, finish
from tests.support.servers import serving

ANSWER = (
    "Fernwhisk has a rating of 4.75 in CALC 10A [e1.1]. Quillfeather has 4.19 [e1.2]. "
    "CALC 10C has 4 units [e2.1]. Together that is 8 units [e3]."
)


@pytest.fixture
def saved(demo, tmp_path):
    looks = [call("course_professors", course="CALC 10A"), call("catalog", course="CALC 10C")]
    add = [call("calculate", operation="sum", inputs=["e2.1.units_min"] * 2)]
    consult(demo, looks, add, finish(ANSWER))[0].save(path := tmp_path / "c.json")
    return path


def statuses(path, scope):
    return pf.Consultation.load(path, coursescope=scope).recheck().query("where == 'answer 1'")


def test_a_row_is_followed_when_the_order_changes(saved):
    def change(record):
        if record.get("rating_mean") == 4.75:
            record["rating_mean"] = 1.5
        if "units" in record:
            record["units"] = "5 units"

    with serving(editing(coursescope_app(), change)) as origin:
        found = statuses(saved, pf.CourseScope(origin))
    assert found.status.tolist() == ["changed", "same", "changed", "inputs changed"]
    assert found.iloc[0][["then", "now"]].tolist() == ["4.75", "1.5"]


def test_a_failed_query_is_not_reported_as_unchanged(saved, demo):
    assert set(statuses(saved, demo).status) == {"same"}
    with serving(coursescope_app(unavailable=["database"])) as origin:
        assert set(statuses(saved, pf.CourseScope(origin)).status) == {"not checked"}
