"""The tools that a model gets. It has no others: no code, no files, no address of its choosing."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_ai.tools import ToolDefinition

from ..advice.request import MODEL_FIELDS, BriefRequest
from ..consultation.board import UpdateRequest
from ..consultation.events import Clarification, Conclusion, Doubt, Frozen, Step, Visual
from ..consultation.visuals import CHARTS
from ..core.queries import Hint
from ..evidence.calculations import STATISTICS, AnalysisRequest, CalculationRequest
from ..evidence.lookups import (
    Sources,
    list_schema,
    lookup_tools,
    object_schema,
    one_of,
    request_schema,
)

LONGEST_ANSWER = 50_000


class Tool(StrEnum):
    """Those that are not a source's look-ups."""

    BRIEF = "brief"
    ANALYSE = "analyse"
    READ = "read_evidence"
    CALCULATE = "calculate"
    DRAW = "draw"
    ASK = "ask_student"
    UPDATE = "update_board"
    FINISH = "finish"


BOARD_TOOLS = (Tool.UPDATE, Tool.DRAW, Tool.FINISH)
"""They bring nothing new for the model to read."""


class ReadRequest(Frozen):
    evidence_id: str
    start: int = 1
    columns: tuple[str, ...] = ()


class FinishRequest(Frozen):
    answer: Annotated[str, Field(min_length=1, max_length=LONGEST_ANSWER)]
    follow_ups: Annotated[tuple[str, ...], Hint("2-4 questions that the student may ask next")] = ()


_JSON = Annotated[str, Hint("JSON")]
_SET_BY_CODE = ("author", "turn", "revision")


def _tool(name: str, description: str, schema: dict[str, Any]) -> ToolDefinition:
    # DeepSeek wants all tools strict or none, and left to itself the library makes some strict.
    return ToolDefinition(
        name=str(name), description=description, parameters_json_schema=schema, strict=False
    )


def _patches(item: type[Frozen], *fields: str) -> dict[str, Any]:
    """Items to add or to change, so no field is required."""
    return list_schema(object_schema({name: item.model_fields[name].annotation for name in fields}))


_BRIEF = _tool(
    Tool.BRIEF,
    "Research and fill the board in one step: a course, a shortlist, professors compared, a"
    " major's checklist, or a plan by term.",
    request_schema(
        BriefRequest,
        without=BriefRequest.model_fields.keys() - set(MODEL_FIELDS),
        course=list[str],
        professor=list[str],
        plan=Annotated[list[str], Hint("Target courses, or a major")],
        focus=Annotated[
            Literal["next", "unlocks"], Hint("What they can take; what course leads to")
        ],
        major=str,
        completed=str,
    ),
)
_ANALYSE = _tool(
    Tool.ANALYSE,
    "A statistic of a result, as evidence. compare ranks fairly despite small samples; it,"
    " estimate and combine take professors' ratings. The rest take reviews.",
    request_schema(
        AnalysisRequest,
        statistic=one_of(STATISTICS),
        by=Literal["professor", "course", "year", "window"],
        terms=Annotated[list[str], Hint("For keywords; exam* takes any ending")],
    ),
)
_ALWAYS = [
    _tool(
        Tool.READ,
        "More rows or other columns of a result. The row at start comes whole.",
        request_schema(ReadRequest),
    ),
    _tool(
        Tool.CALCULATE,
        "Arithmetic, as evidence. An input is a cell (e1.2.units), a column (e1.rating), a number"
        " in a text (e1.2.requirements_text=3.0) or a number that the student gave."
        " For gpa, inputs are each course's units.",
        request_schema(CalculationRequest),
    ),
    _tool(
        Tool.DRAW,
        "Show a visual beside a section, if it helps. For evidence, name one result and a chart;"
        " code fills it in. Else give an ECharts option, markup or a script, shown as unchecked.",
        request_schema(
            Visual,
            without=_SET_BY_CODE,
            chart=one_of(CHARTS),
            assumptions=Annotated[str, Hint("Needed for a scenario")],
            columns=Annotated[list[str], Hint("For bar, line, scatter: x, then each y")],
            option=_JSON,
            data=_JSON,
            maps=Annotated[str, Hint("JSON: [{name, geo_json}]")],
            script=Annotated[
                str, Hint("Has PATHFINDER_DATA, PATHFINDER_THEME, #pathfinder-canvas (960x520)")
            ],
        ),
    ),
    _tool(
        Tool.ASK,
        "Ask the student one question, with why it matters and 2-5 options, and wait.",
        request_schema(Clarification),
    ),
    _tool(
        Tool.UPDATE,
        "Add items (no id), or change some fields of an item (by id).",
        request_schema(
            UpdateRequest,
            without=("follow_ups", "base_revision", "final"),
            plan=_patches(Step, "id", "title", "status", "evidence_ids"),
            conclusions=_patches(Conclusion, "id", "text", "confidence"),
            doubts=_patches(Doubt, "id", "claim", "next_action", "status", "evidence_ids"),
            remove=Annotated[list[str], Hint("Ids of steps or conclusions")],
        ),
    ),
    _tool(Tool.FINISH, "Give the student the answer.", request_schema(FinishRequest)),
]


def tools_for(sources: Sources) -> list[ToolDefinition]:
    tools = [
        _tool(name, lookup.description, lookup.schema)
        for name, lookup in lookup_tools().items()
        if lookup.query.tool and lookup.source in sources.clients
    ]
    if sources.offers("cs"):
        tools += [_BRIEF, _ANALYSE]
    return tools + _ALWAYS
