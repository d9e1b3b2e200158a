"""A made-up source, declared in this one file, gets everything that ours have."""

from datetime import UTC, datetime
from typing import Annotated

import pytest
from pydantic import Field

import pathfinder_nb as pf
from pathfinder_nb.core.columns import Column, Kind, Origin, Schema
from pathfinder_nb.core.http import Reply
from pathfinder_nb.core.language import Phrase
from pathfinder_nb.core.privacy import caveat
from pathfinder_nb.core.queries import Query
from pathfinder_nb.core.services import Service, Source
from pathfinder_nb.sources.registry import SERVICES
from tests.support.scripted_model import call, consult, finish

TUTORS = Schema(
    Origin(
        "tutoring",
        Phrase("the tutoring centre", "辅导中心"),
        "official",
        caveats=(caveat("Hours change in exam week.", "考试周时间会有变动。"),),
    ),
    (
        Column("course", Kind.TEXT, "The course's key", subject="course"),
        Column(
            "hours",
            Kind.INTEGER,
            "Hours of tutoring a week",
            label=Phrase("Hours", "小时"),
            wording=Phrase("{value} hours of tutoring a week", "每周辅导 {value} 小时"),
        ),
        Column("booked_by", Kind.TEXT, "The student who booked last", privacy="personal"),
    ),
)


BOOKINGS = {"CALC10C": {"hours": 17}, "CALC5": {"hours": 3, "booked_by": "Quillfeather"}}


@Query.of(TUTORS, Phrase("Tutoring hours", "辅导时间"))
async def hours(call, course: Annotated[str, Field(description="A course's key")]):
    """How much tutoring a course has."""
    reply = Reply("tutoring.csv", 200, datetime.now(UTC), True, b"{}", {})
    call.replies.append(reply)
    call.new_rows(TUTORS).add([{"course": course, **call.client[course]}], reply)
    return call.frame(TUTORS)


@pytest.fixture
def tutoring():
    source = Source("tutoring", "The tutoring centre.", (hours,), instructions="Tutoring is free.")

    class Tutoring(Service, source=source):
        _client = BOOKINGS

        @classmethod
        def _from_settings(cls, *, demo):
            return cls()

    SERVICES.append(Tutoring)
    yield Tutoring()
    SERVICES.remove(Tutoring)


@pytest.fixture
def consulted(tutoring, demo):
    answer = "CALC 10C has 17 hours [e1.1]. It has 19 hours [e1.1]."
    script = [call("tutoring_hours", course=key) for key in BOOKINGS], *[finish(answer)] * 3
    return consult(demo, *script, question="CALC 10C?")


def test_it_has_a_method_with_provenance_and_checked_arguments(tutoring):
    frame = tutoring.hours("CALC10C")
    assert frame[["hours", "prov_source"]].to_numpy().tolist() == [[17, "tutoring"]]
    with pytest.raises(pf.InvalidArgumentError, match="It takes course"):
        tutoring.hours(subject="CALC")


def test_it_has_a_magic_with_help(tutoring, shell, capsys):
    assert shell.run_line_magic("pathfinder", "tutoring hours CALC10C").hours.tolist() == [17]
    shell.run_line_magic("pathfinder", "tutoring hours --help")
    assert "A course's key" in capsys.readouterr().out


def test_it_is_a_tool_whose_rows_are_cited_and_checked(consulted):
    _, model, turn = consulted
    tool = next(each for each in model.info.function_tools if each.name == "tutoring_hours")
    assert tool.description == "How much tutoring a course has."
    assert tool.parameters_json_schema["required"] == ["course"]
    assert {figure.text: figure.ok for figure in turn.figures} == {"17": True}
    assert [each.text for each in turn.removed] == ["It has 19 hours."]
    assert "Hours change in exam week." in turn.notices


def test_a_report_names_it_and_leaves_out_its_personal_rows(consulted, tmp_path):
    consultation, path = consulted[0], tmp_path / "report.md"
    consultation.export(path)
    assert "the tutoring centre" in path.read_text() and "Quillfeather" not in path.read_text()
    consultation.export(path, keep_personal=True)
    assert "Quillfeather" in path.read_text()
