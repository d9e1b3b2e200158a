"""The tools on courses that an outside assistant gets."""

from __future__ import annotations

import functools
import inspect
import itertools
import json
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    NotRequired,
    TypeVar,
    get_type_hints,
)

import pandas as pd
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from ..advice.briefs import brief_ending
from ..advice.request import BriefRequest, Focus
from ..consultation.events import Asked, Evidence, EvidenceAdded
from ..consultation.log import Log
from ..core.arguments import NOT_A_FLAG
from ..core.columns import DERIVED, Origin, Standing
from ..core.errors import (
    AmbiguousNameError,
    InvalidArgumentError,
    PathfinderError,
    ServiceError,
    SettingsError,
)
from ..core.language import Language, Phrase, current_language, language_of, say, speaking
from ..core.loop import checkpoint, in_thread
from ..core.messages import explain
from ..core.settings import load_settings
from ..core.terms import Season
from ..evidence.calculations import (
    STATISTICS,
    AnalysisRequest,
    CalculationRequest,
    analyse_for_model,
    calculate,
)
from ..evidence.lookups import LookupTool, Sources, lookup_tools, tool_of, usual_columns
from ..evidence.store import Research, plain_cell
from ..evidence.verifying import for_student
from ..evidence.wording import (
    Basis,
    Check,
    CheckedAnswer,
    Fact,
    Table,
    Verdict,
    citations_in,
    fact_line,
)

# What a tool is, and the envelope that every answer comes in.

DataT = TypeVar("DataT")

LONGEST_MESSAGE = 2_000


class Failure(TypedDict):
    code: str
    message: str
    http_status: NotRequired[int]
    retry_after_ms: NotRequired[int]


class Answer(TypedDict, Generic[DataT]):
    ok: bool
    data: NotRequired[DataT]
    error: NotRequired[Failure]


class Arguments(BaseModel, extra="forbid"):
    """The base of what a tool takes."""


class NoSuchEvidence(InvalidArgumentError):
    """It was never given out, or is no longer kept."""


_CODES = {
    NoSuchEvidence: "NO_SUCH_EVIDENCE",
    InvalidArgumentError: "INVALID_ARGUMENT",
    AmbiguousNameError: "AMBIGUOUS_NAME",
    SettingsError: "CONFIGURATION_REQUIRED",
}


def _failure_of(error: PathfinderError) -> Failure:
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Failure(code=next(codes, "LOOKUP_FAILED"), message=str(error))


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: dict[str, Any]
    output_type: Any
    run: Callable[[Mapping[str, Any]], Awaitable[Any]]
    failure_of: Callable[[PathfinderError], Failure] = _failure_of

    @classmethod
    def of(
        cls,
        method: Callable[[Any], Awaitable[Any]],
        failure_of: Callable[[PathfinderError], Failure] = _failure_of,
    ) -> Tool:
        """From `async def name(self, asked: SomeArguments) -> Data`, and its docstring."""
        hints = get_type_hints(method)

        async def run(given: Mapping[str, Any]) -> Any:
            try:
                asked = hints["asked"].model_validate(given)
            except ValidationError as error:
                raise InvalidArgumentError(explain(error)) from None
            return await method(asked)

        description = " ".join((inspect.getdoc(method) or "").split())
        schema = hints["asked"].model_json_schema(schema_generator=_Lean)
        return cls(method.__name__, description, schema, hints["return"], run, failure_of)

    @property
    def output_schema(self) -> dict[str, Any]:
        return _answers(self.output_type).json_schema(schema_generator=_Lean)

    def answer_with(self, data: object) -> dict[str, Any]:
        """As JSON, checked against the declared type and without any field that it lacks."""
        answers = _answers(self.output_type)
        checked = answers.validate_python({"ok": True, "data": data})
        plain: dict[str, Any] = answers.dump_python(checked, mode="json")
        return plain


@functools.cache
def _answers(output_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Answer[output_type])


class _Lean(GenerateJsonSchema):
    """A model reads these, and titles would only repeat the names."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


# What the tools take that are not a source's look-ups. A student's courses are only ever text.

LONGEST_TEXT = 20_000

_MOST_SUBJECTS = 12


def _as_texts(value: Any) -> Any:
    """Models write one name without its list, and a professor's id as a number."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values]


_Names = Annotated[tuple[str, ...], Field(max_length=_MOST_SUBJECTS), BeforeValidator(_as_texts)]
_EvidenceId = Annotated[
    str,
    Field(max_length=20, description="Such as e2"),
    AfterValidator(lambda text: text.strip("[]{} ").lower().partition(".")[0]),
]
_StudentsWords = Annotated[
    str,
    Field(max_length=LONGEST_TEXT, description="The student's own words, if they gave figures"),
]


class BriefArguments(Arguments):
    course: Annotated[_Names, Field(description="One course, or a shortlist to compare")] = ()
    professor: Annotated[_Names, Field(description="Names or ids; with course, in it")] = ()
    major: Annotated[_Names, Field(description="A checklist for changing to this major")] = ()
    plan: Annotated[_Names, Field(description="Target courses, or a major, to plan by term")] = ()
    completed: Annotated[
        str,
        Field(
            max_length=LONGEST_TEXT,
            description='The student\'s courses, as "MAT 21A: B+, ECS 36A" or a pasted transcript. '
            "It is not remembered: give it each time",
        ),
    ] = ""
    gpa: Annotated[float, Field(ge=0, le=4), NOT_A_FLAG] | None = None
    focus: Annotated[
        Focus | None,
        Field(
            description="One question about course, in place of the whole brief. trend and "
            "teaching need professor, and next (what they can take) needs completed"
        ),
    ] = None
    season: Annotated[Season | None, Field(description="For the focus offerings")] = None
    language: Language | None = None


class AnalyseArguments(Arguments):
    statistic: Annotated[str, Field(json_schema_extra={"enum": [*STATISTICS]})]
    evidence_id: _EvidenceId
    by: Literal["professor", "course", "year", "window"] | None = None
    terms: Annotated[_Names, Field(description="For keywords; exam* takes any ending")] = ()


class CalculateArguments(CalculationRequest):
    given: _StudentsWords = ""


class ReadArguments(Arguments):
    evidence_id: _EvidenceId
    start: Annotated[int, Field(ge=1, description="A page's next_start")] = 1
    columns: Annotated[tuple[str, ...], Field(max_length=100)] = ()


class VerifyArguments(Arguments):
    text: Annotated[
        str, Field(min_length=1, max_length=LONGEST_TEXT, description="Your draft, in Markdown")
    ]
    given: _StudentsWords = ""
    language: Language | None = None


# The evidence of a server's whole life, numbered once and kept within bounds.
#
# A consultation's log holds one turn at a time and forgets nothing. So each call works in a small
# log of its own, which takes its numbers from here and hands back its evidence when it is done.

MOST_RESULTS = 1_000
MOST_BYTES = 64 * 2**20

# The checker learns professors' names from evidence, so it gets the latest even if uncited.
_READ_FOR_NAMES = 40
_ID = re.compile(r"(?<![a-z])e(\d{1,6})", re.IGNORECASE)


class Kept(NamedTuple):
    evidence: Evidence
    frame: pd.DataFrame
    size: int


class _CallLog(Log):
    def __init__(self, numbers: Iterator[int]) -> None:
        super().__init__()
        self._numbers = numbers

    def _next_number(self) -> int:
        return next(self._numbers)


class EvidenceLog:
    """Use it on the background loop only. A number is never given out twice."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._kept: dict[str, Kept] = {}

    def __getitem__(self, evidence_id: str) -> Kept:
        if evidence_id not in self._kept:
            raise NoSuchEvidence(
                say(
                    f"There is no evidence {evidence_id}, or it is no longer kept. Look it up.",
                    f"没有证据 {evidence_id}，或它已不再保留。请重新查询。",
                )
            )
        return self._kept[evidence_id]

    def for_call(self, language: Language, students_words: str = "", *, citing: str = "") -> Log:
        """A log for one call, which starts with the evidence that the text `citing` names."""
        log = _CallLog(self._numbers)
        log.add(Asked(question=students_words or "-", language=language))
        for evidence, frame, _ in self._needed_by(citing) if citing else ():
            log.frames[evidence.id] = frame
            log.add(EvidenceAdded(evidence=evidence))
        return log

    def _needed_by(self, text: str) -> list[Kept]:
        wanted = {f"e{int(number)}" for number in _ID.findall(text)}
        wanted.update(list(self._kept)[-_READ_FOR_NAMES:])
        for id_, kept in reversed(self._kept.items()):
            if id_ in wanted and (source := _computed_from(kept.evidence)):
                wanted.add(source)
        return [kept for id_, kept in self._kept.items() if id_ in wanted]

    def keep(self, log: Log, evidence: list[Evidence]) -> list[Kept]:
        """Take over what a call has found. The oldest evidence makes room for it."""
        added = []
        for each in evidence:
            frame = log.frames[each.id].copy(deep=False)
            frame.attrs = {}  # they hold the raw replies
            added.append(Kept(each, frame, int(frame.memory_usage(deep=True).sum())))
        self._kept |= {kept.evidence.id: kept for kept in added}
        size = sum(kept.size for kept in self._kept.values())
        for id_, kept in list(self._kept.items()):
            is_full = len(self._kept) > MOST_RESULTS or size > MOST_BYTES
            source = _computed_from(kept.evidence)
            if is_full or (source and source not in self._kept):
                size -= self._kept.pop(id_).size
        return added


def _computed_from(evidence: Evidence) -> str | None:
    return evidence.lookup.of if evidence.lookup else None


# Evidence as an assistant gets it: where it is from, and a page of rows with their fact lines.

T = TypeVar("T")

_PAGE_CHARACTERS = 12_000
_MOST_URLS = 3
_MOST_CAVEATS = 20


class Provenance(TypedDict):
    source: str
    standing: Standing
    urls: list[str]
    requested_at: datetime
    as_of: str | None
    complete: bool
    demo: bool


class Heading(TypedDict):
    evidence_id: str
    title: str
    total_rows: int
    columns: list[str]
    provenance: Provenance
    caveats: list[str]


class Row(TypedDict):
    citation: str
    fact: str
    cells: dict[str, Any]


class Page(Heading):
    rows: list[Row]
    next_start: int | None


def heading_of(kept: Kept) -> Heading:
    evidence, frame, _ = kept
    origin, as_of = _origin_of(kept), frame["prov_as_of"].min()
    caveats = [*evidence.notes, *(each.say() for each in origin.caveats)]
    return Heading(
        evidence_id=evidence.id,
        title=evidence.title,
        total_rows=evidence.rows,
        columns=[name for name in frame.columns if not name.startswith("prov_")],
        provenance=Provenance(
            source=origin.words.say(),
            standing=origin.standing,
            urls=list(frame["prov_url"].dropna().unique()[:_MOST_URLS]),
            requested_at=evidence.requested_at,
            as_of=f"{as_of:%Y-%m-%d}" if isinstance(as_of, pd.Timestamp) else None,
            complete=bool(frame["prov_complete"].all()),
            demo=evidence.campus == "demo" or bool(frame["prov_demo"].any()),
        ),
        caveats=few_caveats(caveats),
    )


def page_of(kept: Kept, start: int = 1, columns: Sequence[str] = ()) -> Page:
    """The rows from `start` that fit. Only the first of them is sure to be whole."""
    evidence, frame, _ = kept
    table, names = Table(evidence.id, frame, {}), columns or usual_columns(evidence, frame)

    def row(number: int) -> Row:
        checkpoint()
        values = frame.loc[[number], list(dict.fromkeys(names))].to_dict("records")[0]
        cells = {str(n): plain_cell(v, n, whole=number == start) for n, v in values.items()}
        fact = fact_line(table, number - 1)
        return Row(citation=f"{evidence.id}.{number}", fact=fact, cells=cells)

    rows = as_many_as_fit(map(row, range(start, evidence.rows + 1)), _PAGE_CHARACTERS)
    following = start + len(rows)
    next_start = following if following <= evidence.rows else None
    return Page(**heading_of(kept), rows=rows, next_start=next_start)


def as_many_as_fit(items: Iterable[T], characters: int) -> list[T]:
    """The first, and those after it that stay within so many characters of JSON."""
    fitting: list[T] = []
    for item in items:
        characters -= len(json.dumps(item, ensure_ascii=False, default=str))
        if fitting and characters < 0:
            break
        fitting.append(item)
    return fitting


def few_caveats(caveats: Iterable[str]) -> list[str]:
    return [each[:LONGEST_MESSAGE] for each in dict.fromkeys(caveats)][:_MOST_CAVEATS]


def _origin_of(kept: Kept) -> Origin:
    """An empty frame has no row to say it."""
    evidence, frame, _ = kept
    if evidence.rows:
        return Table(evidence.id, frame, {}).origin
    tool = tool_of(evidence.lookup) if evidence.lookup else None
    return tool.query.schema.origin if tool else DERIVED


# An assistant's draft, with its references written out and its figures marked.

_UNVERIFIED = Phrase(" (⚠ unverified)", "（⚠ 未核实）")
_LONGEST_QUOTE = 120


class FactLine(TypedDict):
    citation: str
    text: str
    source: str


class Mark(TypedDict):
    text: str
    mark: Literal["tick", "match", "warning"]
    verdict: Verdict
    basis: Basis
    reason: str
    cell: str | None


class Verified(TypedDict):
    passed: bool
    text: str
    facts: list[FactLine]
    marks: list[Mark]
    notice: str | None


def verified(checked: CheckedAnswer, language: Language) -> Verified:
    text = checked.text
    for end in sorted({each.end for each in checked.figures if not each.ok}, reverse=True):
        text = text[:end] + _UNVERIFIED.say(language) + text[end:]
    return Verified(
        passed=checked.ok,
        text=text,
        facts=[line_of(fact) for fact in checked.facts],
        marks=[_mark_of(check) for check in checked.figures],
        notice=for_student(checked.text, checked.figures, language) or None,
    )


def line_of(fact: Fact) -> FactLine:
    return FactLine(citation=fact.citation, text=fact.text, source=fact.source)


def _mark_of(check: Check) -> Mark:
    return Mark(
        text=check.text[:_LONGEST_QUOTE],
        mark="tick" if check.has_tick else "match" if check.ok else "warning",
        verdict=check.verdict,
        basis=check.basis,
        reason=check.reason,
        cell=str(check.cell) if check.cell else None,
    )


# The tools on courses: every source's look-ups, briefs, statistics, and checking a draft.

_FACT_CHARACTERS = 8_000
_HEADING_CHARACTERS = 16_000


class Brief(TypedDict):
    text: str
    caveats: list[str]
    facts: list[FactLine]
    evidence: list[Heading]


class AdviceTools:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._log = sources, EvidenceLog()

    def tools(self) -> list[Tool]:
        lookups = [
            Tool(name, each.description, _schema(each), Page, functools.partial(self._fetch, each))
            for name, each in lookup_tools().items()
            if each.query.tool and each.source in self._sources.clients
        ]
        others = (self.brief, self.analyse, self.calculate, self.read_evidence, self.verify)
        return [*lookups, *(Tool.of(method) for method in others)]

    async def _fetch(self, tool: LookupTool, given: Mapping[str, Any]) -> Page:
        arguments = {name: value for name, value in given.items() if value not in ("", [])}
        if problem := tool.problem_with(arguments):
            raise InvalidArgumentError(problem)
        log = self._log.for_call(current_language())
        evidence = await Research(log, self._sources).fetch(tool.name, arguments)
        if evidence.status == "error":
            raise ServiceError(" ".join(evidence.notes))
        return await in_thread(page_of, self._log.keep(log, [evidence])[0])

    async def brief(self, asked: BriefArguments) -> Brief:
        """Start here. A cited answer that code writes from the data: a course, a shortlist,
        professors compared fairly, a change-of-major checklist, or a plan by term."""
        fields = asked.model_dump(exclude_defaults=True, exclude={"language"})
        request = await in_thread(BriefRequest.of, **fields)
        language = asked.language or load_settings().language or request.language
        log = self._log.for_call(language)
        with speaking(language):
            ending = await brief_ending(log, self._sources, request)
            found = [each for each in log.state.evidence.values() if each.status != "error"]
            if ending.status == "failed" and len(found) < len(log.state.evidence):
                raise ServiceError(" ".join(ending.notices))
            cited = {each.evidence_id for each in citations_in(ending.answer)}
            kept = self._log.keep(log, found)
            headings = (heading_of(each) for each in kept if each.evidence.id in cited)
            doubts = (f"{each.claim} ({each.reason})" for each in log.state.board.doubts)
            return Brief(
                text=_unfolded(ending.answer) or " ".join(ending.notices),
                caveats=few_caveats([*ending.notices, *(d.removesuffix(" ()") for d in doubts)]),
                facts=as_many_as_fit(map(line_of, ending.facts), _FACT_CHARACTERS),
                evidence=await in_thread(as_many_as_fit, headings, _HEADING_CHARACTERS),
            )

    async def analyse(self, asked: AnalyseArguments) -> Page:
        """A statistic of a result, as new evidence. compare ranks fairly despite small samples;
        it, estimate and combine take professors' ratings. The rest take reviews."""
        source = self._log[asked.evidence_id].evidence
        log = self._log.for_call(current_language(), citing=source.id)
        return await self._derive(analyse_for_model, log, AnalysisRequest(**asked.model_dump()))

    async def calculate(self, asked: CalculateArguments) -> Page:
        """Arithmetic, as new evidence. An input is a cell (e1.2.units), a column (e1.rating), a
        number in a text (e1.2.requirements_text=3.0) or a number in `given`. For gpa, the inputs
        are each course's units."""
        log = self._log.for_call(current_language(), asked.given, citing=str(asked.inputs))
        return await self._derive(calculate, log, asked)

    async def _derive(self, compute: Callable[[Log, Any], str], log: Log, request: object) -> Page:
        await in_thread(compute, log, request)
        newest = list(log.state.evidence.values())[-1]
        return await in_thread(page_of, self._log.keep(log, [newest])[0])

    async def read_evidence(self, asked: ReadArguments) -> Page:
        """More rows or other columns of a result, with no request. The first row comes whole."""
        kept = self._log[asked.evidence_id]
        id_, rows, columns = kept.evidence.id, kept.evidence.rows, list(kept.frame.columns)
        if asked.start > max(rows, 1):
            raise InvalidArgumentError(say(f"{id_} has {rows} rows.", f"{id_} 只有 {rows} 行。"))
        if not set(asked.columns) <= set(columns):
            names = ", ".join(columns)
            raise InvalidArgumentError(
                say(f"The columns of {id_} are {names}.", f"{id_} 的列有：{names}。")
            )
        return await in_thread(page_of, kept, asked.start, asked.columns)

    async def verify(self, asked: VerifyArguments) -> Verified:
        """Call it on whatever you write before you show it. It writes out each reference such as
        {e1.2.units}, checks typed figures and quotations against the rows cited as [e1.2], and
        returns the text to show, a fact line for each cited row, and a mark for each figure.
        Fix what has a warning. It does not check claims with no figure, or forum posts."""
        language = asked.language or load_settings().language or language_of(asked.text)
        log = self._log.for_call(language, asked.given, citing=asked.text)
        return verified(await log.checker.answer_off_loop(asked.text, language), language)


def _schema(tool: LookupTool) -> dict[str, Any]:
    """With a person's description of each argument that has no hint for a model."""
    schema = tool.schema
    for each in tool.query.parameters:
        if each.name in schema["properties"] and each.description:
            schema["properties"][each.name].setdefault("description", each.description)
    return schema


def _unfolded(answer: str) -> str:
    """Only our own views know the part that opens on a click."""
    return re.sub(r"(?m)^::: details (.*)$", r"**\1**", answer).removesuffix(":::").rstrip()
