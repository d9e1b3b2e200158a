"""The tools that a model gets. It has no others: no code, no files, no address of its choosing."""

from __future__ import annotations

from typing import Any

from pydantic_ai.tools import ToolDefinition

from ..board._visuals import CHARTS
from ..evidence._analyses import STATISTICS
from ..evidence._lookups import lookup_tools
from ..evidence._sources import Sources
from ..record._items import SECTIONS

ASK, CALCULATE, READ, UPDATE = "ask_student", "calculate", "read_evidence", "update_board"
ANALYSE, BRIEF, DRAW = "analyse", "brief", "draw"

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_INTEGER = {"type": "integer"}


def _object(*required: str, **properties: object) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties}
    return schema | {"required": list(required)} if required else schema


def _list_of(**properties: object) -> dict[str, Any]:
    return {"type": "array", "items": _object(**properties)}


def _one_of(*choices: str) -> dict[str, Any]:
    return _TEXT | {"enum": list(choices)}


def _tool(name: str, description: str, schema: dict[str, Any]) -> ToolDefinition:
    return ToolDefinition(name=name, description=description, parameters_json_schema=schema)


# Written out because generated schemas are about twice as long, and every request carries them.
_FOR_REVIEWS = [
    _tool(
        BRIEF,
        "Research and fill the board in one step: a course, a shortlist of courses, a professor,"
        " a comparison of professors, or changing major.",
        _object(course=_TEXTS, professor=_TEXTS, major=_TEXT, completed=_TEXT),
    ),
    _tool(
        ANALYSE,
        "A statistic of a result, as evidence. compare ranks fairly despite small samples, with"
        " intervals; it, estimate and combine take professors' ratings. The rest take reviews.",
        _object(
            "statistic",
            "evidence_id",
            statistic=_one_of(*STATISTICS),
            evidence_id=_TEXT,
            by=_one_of("professor", "course", "year", "window"),
            terms=_TEXTS | {"description": "For keywords; exam* takes any ending"},
        ),
    ),
]
_ALWAYS = [
    _tool(
        READ,
        "More rows or other columns of a result. The row at start comes whole.",
        _object("evidence_id", evidence_id=_TEXT, start=_INTEGER, columns=_TEXTS),
    ),
    _tool(
        CALCULATE,
        "Arithmetic, as evidence. An input is a cell (e1.2.units), a column (e1.rating), a number"
        " in a text (e1.2.requirements_text=3.0) or a number that the student gave."
        " For gpa, inputs are each course's units.",
        _object(
            "operation",
            "inputs",
            operation=_one_of("sum", "difference", "mean", "gpa"),
            inputs=_TEXTS,
            grades=_TEXTS,
        ),
    ),
    _tool(
        DRAW,
        "Show one visual beside a section's text, if it helps. To chart evidence, name one result"
        " and a chart; code fills in the values. Otherwise give an ECharts option, markup or a"
        " script, which is shown as unchecked and can load nothing.",
        _object(
            "section",
            "title",
            "origin",
            "rationale",
            section=_one_of(*SECTIONS),
            title=_TEXT,
            origin=_one_of("evidence", "scenario", "artifacts"),
            rationale=_TEXT,
            assumptions=_TEXT | {"description": "Needed for a scenario"},
            evidence_ids=_TEXTS,
            chart=_one_of(*CHARTS),
            columns=_TEXTS | {"description": "For bar, line, scatter: x, then each y"},
            kind=_one_of("echarts", "html", "svg", "canvas"),
            option=_TEXT | {"description": "JSON"},
            maps=_TEXT | {"description": "JSON: [{name, geo_json}]"},
            markup=_TEXT,
            script=_TEXT
            | {
                "description": "Has PATHFINDER_DATA, PATHFINDER_THEME, #pathfinder-canvas (960x520)"
            },
            data=_TEXT | {"description": "JSON"},
            height=_INTEGER,
        ),
    ),
    _tool(
        ASK,
        "Ask the student one question, with why it matters and 2-5 options, and wait.",
        _object("question", "reason", "options", question=_TEXT, reason=_TEXT, options=_TEXTS),
    ),
    _tool(
        UPDATE,
        "Add items (no id), or change some fields of an item (by id).",
        _object(
            plan=_list_of(
                id=_TEXT,
                title=_TEXT,
                status=_one_of("pending", "in_progress", "completed", "blocked"),
                note=_TEXT,
                evidence_ids=_TEXTS,
            ),
            conclusions=_list_of(
                id=_TEXT,
                text=_TEXT,
                confidence=_one_of("supported", "tentative"),
                evidence_ids=_TEXTS,
            ),
            follow_ups=_list_of(question=_TEXT, reason=_TEXT),
            doubts=_list_of(
                id=_TEXT,
                claim=_TEXT,
                reason=_TEXT,
                next_action=_TEXT,
                status=_one_of("open", "resolved"),
                evidence_ids=_TEXTS,
            ),
            remove=_TEXTS | {"description": "Ids of steps or conclusions"},
            reviewed={"type": "array", "items": _one_of(*SECTIONS)},
            base_revision=_INTEGER,
            final={"type": "boolean", "description": "True if this response's text is the answer"},
        ),
    ),
]


def tools_for(sources: Sources) -> list[ToolDefinition]:
    tools = [
        _tool(name, lookup.description, lookup.schema)
        for name, lookup in lookup_tools().items()
        if lookup.query.tool and lookup.source in sources.clients
    ]
    if sources.offers("cs"):
        tools += _FOR_REVIEWS
    return tools + _ALWAYS
