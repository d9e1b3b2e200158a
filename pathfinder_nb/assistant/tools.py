"""The one table of research tools, for our own model and for an outside assistant over MCP.

There are no others: no code, no files, no address of the model's choosing.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError
from pydantic.fields import FieldInfo

from ..advice.briefs import Brief, write_brief
from ..advice.programs import Unsettled
from ..advice.request import BriefRequest, CourseFocus, OwnFocus
from ..advice.search_briefs import SEARCH_TITLE, CourseSearch
from ..advice.writer import Writer
from ..core.arguments import NOT_A_FLAG
from ..core.errors import ServiceError
from ..core.language import Language, say
from ..core.loop import in_thread
from ..core.messages import explain
from ..core.queries import Hint
from ..core.terms import Season
from ..evidence import calculations
from ..evidence.lookups import LookupTool, Research, Sources, lookup_tools
from ..evidence.pages import Rows
from ..evidence.store import Evidence, Refusal
from ..evidence.wording import Citation
from ..planning.wanted import Order, Wanted

FINISH, UPDATE = "finish", "update_board"
"""The tools of a consultation with which our own model may give its answer."""
LONGEST_ANSWER = 50_000
LONGEST_TEXT = 20_000

_MOST_SUBJECTS = 12
_MOST_FOUND = 20
_IN_THE_FINDER = ("catalog_search", "subject_courses")
"""Our own model's prompt is kept short, so it is spared the look-ups that the finder covers."""
_RequestT = TypeVar("_RequestT", bound=BaseModel)


class NoSuchEvidence(Refusal):
    """It was never given out, or is no longer kept."""


class OnlyOverMcp:
    """Marks an argument that our own model has no need of, as its consultation knows the value."""


class Arguments(BaseModel, extra="forbid"):
    """The base of what a tool takes."""

    def words_sent(self) -> list[str]:
        return []


Result = Rows | Brief | Evidence
"""`Evidence` is that of a look-up that failed."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: Mapping[str, FieldInfo]
    run: Callable[[Research, Mapping[str, Any]], Awaitable[Any]]
    words_sent: Callable[[Mapping[str, Any]], list[str]]
    """Those of a call's words that would go to a service."""

    @classmethod
    def of(cls, function: Callable[[Research, Any], Awaitable[Any]]) -> Tool:
        """From `async def name(research, asked: SomeArguments)`, and its docstring."""
        kind = get_type_hints(function)["asked"]

        async def run(research: Research, given: Mapping[str, Any]) -> Any:
            return await function(research, read_request(kind, given))

        def words_sent(given: Mapping[str, Any]) -> list[str]:
            asked: Arguments = read_request(kind, given)
            return asked.words_sent()

        return cls(function.__name__, description_of(function), kind.model_fields, run, words_sent)


def research_tools(sources: Sources, *, over_mcp: bool = False) -> dict[str, Tool]:
    """Each gives a `Result`."""
    replaced = _IN_THE_FINDER if sources.offers("catalog") and not over_mcp else ()
    tools = [
        Tool(
            name, each.description, each.offered, functools.partial(_look_up, each), each.words_sent
        )
        for name, each in lookup_tools().items()
        if each.query.tool and each.source in sources.clients and name not in replaced
    ]
    if sources.offers("catalog"):
        tools.append(Tool.of(find_courses))
    if sources.offers("cs"):
        tools += [Tool.of(brief), Tool.of(analyse)]
    return {tool.name: tool for tool in [*tools, Tool.of(read_evidence), Tool.of(calculate)]}


def description_of(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").split())


def read_request(kind: type[_RequestT], arguments: Mapping[str, Any]) -> _RequestT:
    """Models write null for an argument that they mean to leave out."""
    try:
        return kind.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        raise Refusal(explain(error)) from None


def _as_texts(value: Any) -> Any:
    """Models write one name without its list, and a professor's id as a number."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values]


def _as_text(value: Any) -> Any:
    """Models write a student's courses as a list or a mapping too. Only text is ever read."""
    if isinstance(value, dict):
        value = [f"{course}: {grade}" for course, grade in value.items()]
    return "\n".join(map(str, value)) if isinstance(value, list) else value


def _with_commas(value: Any) -> Any:
    """Models write a list where a text with commas is asked for."""
    return ", ".join(map(str, value)) if isinstance(value, list) else value


_Names = Annotated[tuple[str, ...], Field(max_length=_MOST_SUBJECTS), BeforeValidator(_as_texts)]
_EvidenceId = Annotated[
    str,
    Field(max_length=20, description="Such as e2"),
    AfterValidator(lambda text: text.strip("[]{} ").lower().partition(".")[0]),
]
_Listed = Annotated[str, BeforeValidator(_with_commas)]
_Completed = Annotated[
    str,
    Field(
        max_length=LONGEST_TEXT,
        description='The student\'s courses, as "MAT 21A: B+, ECS 36A" or a pasted transcript. '
        "It is not remembered: give it each time",
    ),
    BeforeValidator(_as_text),
]
_MyMajor = Annotated[str, Field(max_length=300, description="The student's present major")]
StudentsWords = Annotated[
    str,
    Field(max_length=LONGEST_TEXT, description="The student's own words, if they gave figures"),
    OnlyOverMcp,
]


class BriefArguments(Arguments):
    course: Annotated[_Names, Field(description="One course, or a shortlist to compare")] = ()
    professor: Annotated[_Names, Field(description="Names or ids; with course, in it")] = ()
    major: Annotated[_Names, Field(description="A checklist for changing to this major")] = ()
    plan: Annotated[_Names, Hint("Target courses, or a major")] = ()
    review: Annotated[
        str,
        Hint("Their plan"),
        Field(
            max_length=LONGEST_TEXT, description="The student's own plan to check, a term a line"
        ),
    ] = ""
    my_major: _MyMajor = ""
    program: Annotated[
        _Names,
        Field(
            description="Majors or minors for progress, graduation or switching, if not my_major. "
            'A track follows a colon: "Economics AB: Policy"'
        ),
    ] = ()
    subject: Annotated[str, Field(max_length=20, description="A subject's code, for a memo")] = ""
    completed: _Completed = ""
    focus: Annotated[
        Literal[CourseFocus, OwnFocus] | None,
        Hint("One question. next: what they can take"),
        Field(
            description="One question about course, in place of the whole brief. trend and "
            "teaching need professor, and next (what they can take) needs completed. progress "
            "(what a degree still needs), graduation (a plan to it), switching (my_major beside "
            "program) and near_minors take completed"
        ),
    ] = None
    gpa: Annotated[Annotated[float, Field(ge=0, le=4), NOT_A_FLAG] | None, OnlyOverMcp] = None
    season: Annotated[Season | None, Field(description="For the focus offerings"), OnlyOverMcp] = (
        None
    )
    language: Annotated[Language | None, OnlyOverMcp] = None

    def words_sent(self) -> list[str]:
        named = [*self.course, *self.professor, *self.major, *self.plan, self.subject]
        return list(filter(None, named))

    def request(self) -> BriefRequest:
        return BriefRequest.of(**self.model_dump(exclude_defaults=True, exclude={"language"}))


class FindArguments(Arguments):
    """`Wanted` reads the values. Each field is here with the one type to tell a model of."""

    text: Annotated[str, Field(description="Words of the title or the description")] = ""
    subject: Annotated[_Listed, Field(description="A code such as ECS, or any of several")] = ""
    ge: Annotated[_Listed, Field(description="General education areas such as WE; or any")] = ""
    level: Annotated[str, Field(description="lower, upper or graduate")] = ""
    units: float | None = None
    season: Annotated[str, Field(description="One in which it has run")] = ""
    no_prerequisites: bool = False
    open_to_me: Annotated[bool, Field(description="The student's record lets them take it")] = False
    counts_for: Annotated[
        str, Hint("Major or mine"), Field(description="A major or minor; mine is my_major")
    ] = ""
    without: Annotated[_Listed, Field(description="Courses or subjects to leave out")] = ""
    min_gpa: Annotated[float | None, Field(description="The lowest official GPA"), OnlyOverMcp] = (
        None
    )
    min_rating: Annotated[float | None, OnlyOverMcp] = None
    sort: Order | None = None
    completed: Annotated[_Completed, OnlyOverMcp] = ""
    my_major: Annotated[_MyMajor, OnlyOverMcp] = ""

    def request(self) -> BriefRequest:
        given = self.model_dump(exclude_defaults=True)
        student = {name: given.pop(name) for name in ("completed", "my_major") if name in given}
        return BriefRequest.of(search=Wanted.of(**given), **student)


class AnalyseArguments(Arguments):
    statistic: Literal[tuple(calculations.STATISTICS)]  # type: ignore[valid-type]
    evidence_id: _EvidenceId
    by: Literal["professor", "course", "year", "window"] | None = None
    terms: Annotated[_Names, Hint("For keywords; exam* takes any ending")] = ()


class CalculateArguments(calculations.CalculationRequest, Arguments):
    given: StudentsWords = ""


class ReadArguments(Arguments):
    evidence_id: _EvidenceId
    start: Annotated[int, Field(ge=0, description="A page's next_start")] = 1
    columns: Annotated[tuple[str, ...], Field(max_length=100)] = ()


async def _look_up(tool: LookupTool, research: Research, given: Mapping[str, Any]) -> Result:
    arguments = {name: value for name, value in given.items() if value not in (None, "", [])}
    evidence = await research.look_up(tool, arguments)
    return evidence if evidence.status == "error" else Rows(evidence.id)


async def brief(research: Research, asked: BriefArguments) -> Brief:
    """Start here. Code's cited answer on courses, professors, majors, degrees or plans."""
    request = await in_thread(asked.request)
    research.spend(f"brief {request}", max(1, len(request.subjects)))
    return await write_brief(request, research, stands_alone=False)


async def find_courses(research: Research, asked: FindArguments) -> Result:
    """Search all courses."""
    request = await in_thread(asked.request)
    research.spend(f"find {request}")
    try:
        search = await CourseSearch.of(Writer(research), request)
    except Unsettled as unsettled:
        choice = unsettled.choice
        raise Refusal(f"{choice.question} {'; '.join(choice.options.values())}".strip()) from None
    except ServiceError as error:
        raise Refusal(str(error)) from None
    title = SEARCH_TITLE.say(research.store.state.language)
    work = functools.partial(search.run, _MOST_FOUND)
    evidence = await research.work_out(title, work, is_personal=search.is_personal)
    return evidence if evidence.status == "error" else Rows(evidence.id)


async def analyse(research: Research, asked: AnalyseArguments) -> Rows:
    """A statistic of a result. compare ranks fairly despite small samples; it,
    estimate and combine take professors' ratings. The rest take reviews."""
    _require(research, asked.evidence_id)
    arguments = (asked.statistic, asked.evidence_id, asked.by, asked.terms)
    return Rows((await in_thread(calculations.analyse_for_model, research.store, *arguments)).id)


async def read_evidence(research: Research, asked: ReadArguments) -> Rows:
    """More rows or columns of a result. The row at start comes whole."""
    id_ = _require(research, asked.evidence_id)
    frame = research.store.frames[id_]
    if asked.start > max(len(frame), 1):
        raise Refusal(say(f"{id_} has {len(frame)} rows.", f"{id_} 只有 {len(frame)} 行。"))
    if not set(asked.columns) <= set(frame):
        names = ", ".join(frame.columns)
        raise Refusal(say(f"The columns of {id_} are {names}.", f"{id_} 的列有：{names}。"))
    return Rows(id_, asked.start or 1, asked.columns)


async def calculate(research: Research, asked: CalculateArguments) -> Rows:
    """Arithmetic, as evidence. An input is a cell (e1.2.units), a column (e1.rating), a number in
    a text (e1.2.requirements_text=3.0) or a number the student gave. For gpa, inputs are
    each course's units."""
    return Rows((await in_thread(calculations.calculate, research.store, asked)).id)


def _require(research: Research, id_: str) -> str:
    if not research.store.state.can_cite(Citation(id_, None)):
        raise NoSuchEvidence(
            say(
                f"There is no evidence {id_}, or it is no longer kept. Look it up.",
                f"没有证据 {id_}，或它已不再保留。请重新查询。",
            )
        )
    return id_


# The JSON schemas of tools, made from types.

# In this order, since whatever takes text also takes a number written as text.
_JSON_TYPES = {str: "string", bool: "boolean", float: "number", int: "integer"}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum"}
_LONGEST = {"string": "maxLength", "array": "maxItems"}


def input_schema(fields: Mapping[str, FieldInfo], *, over_mcp: bool = False) -> dict[str, Any]:
    """Every request of our own model carries them all, so it gets one plain type and a few words
    for each argument. An outside assistant gets descriptions, bounds and defaults too. Either way
    the tool itself validates what it is given.
    """
    offered = {
        field.alias or name: field
        for name, field in fields.items()
        if over_mcp or OnlyOverMcp not in field.metadata
    }
    properties = {name: _property(field, over_mcp) for name, field in offered.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [name for name, field in offered.items() if field.is_required()]:
        schema["required"] = required
    return schema


def fields_of(
    kind: type[BaseModel], *, without: Collection[str] = (), **retyped: Any
) -> dict[str, FieldInfo]:
    """`retyped` gives the type to offer for a field that accepts more, or that needs a `Hint`."""
    return {
        name: FieldInfo.from_annotated_attribute(retyped[name], ... if own.is_required() else None)
        if name in retyped
        else own
        for name, own in kind.model_fields.items()
        if name not in without
    }


def _property(field: FieldInfo, over_mcp: bool) -> dict[str, Any]:
    schema = _type_schema(field.annotation, over_mcp)
    hints = [mark.text for mark in field.metadata if isinstance(mark, Hint) and mark.text]
    if words := (over_mcp and field.description) or next(reversed(hints), None):
        schema["description"] = words
    if not over_mcp:
        return schema
    for mark in field.metadata:
        bounds = _BOUNDS | {"max_length": _LONGEST.get(str(schema["type"]), "maxLength")}
        schema |= {name: getattr(mark, own) for own, name in bounds.items() if hasattr(mark, own)}
    if isinstance(field.default, int | str) and field.default != "":
        schema["default"] = field.default
    return schema


def _type_schema(kind: Any, over_mcp: bool) -> dict[str, Any]:
    if get_origin(kind) is Annotated:
        return _property(FieldInfo.from_annotation(kind), over_mcp)
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if marked := [each for each in kinds if get_origin(each) is Annotated]:
        return _type_schema(marked[0], over_mcp)
    if choices := [v for each in kinds if get_origin(each) is Literal for v in get_args(each)]:
        return {"type": "string", "enum": choices}
    if simple := [name for each, name in _JSON_TYPES.items() if each in kinds]:
        return {"type": simple if over_mcp and len(simple) > 1 else simple[0]}
    if lists := [each for each in kinds if get_origin(each) in (list, tuple)]:
        return {"type": "array", "items": _type_schema(get_args(lists[0])[0], over_mcp)}
    if inspect.isclass(kind) and issubclass(kind, BaseModel):
        return input_schema(kind.model_fields, over_mcp=over_mcp)
    return {"type": "string"}
