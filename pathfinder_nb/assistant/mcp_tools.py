"""The research tools as an outside assistant gets them: with no consultation, and as JSON."""

from __future__ import annotations

import functools
import itertools
import re
import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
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
from pydantic import Field, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from ..advice.briefs import NO_MODEL, Brief, write_brief
from ..advice.time_limit import time_limit
from ..advice.writer import unfolded
from ..core.columns import DERIVED, Origin, Standing
from ..core.errors import (
    AmbiguousNameError,
    InvalidArgumentError,
    PathfinderError,
    ServiceError,
    SettingsError,
)
from ..core.hints import without_hints
from ..core.language import Language, Phrase, language_of, speaking
from ..core.loop import checkpoint, in_thread
from ..core.messages import explain
from ..core.settings import load_settings
from ..evidence.lookups import Research, Sources, tool_of
from ..evidence.pages import Rows, as_many_as_fit, cells_of
from ..evidence.store import Evidence, Store
from ..evidence.values import value_of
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
from .arguments import LONGEST_TEXT, Arguments, StudentsWords, input_schema, read_request
from .jobs import Job
from .tools import Tool, description_of, research_tools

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


_CODES = {
    InvalidArgumentError: "INVALID_ARGUMENT",
    AmbiguousNameError: "AMBIGUOUS_NAME",
    SettingsError: "CONFIGURATION_REQUIRED",
}


def _failure_of(error: PathfinderError) -> Failure:
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Failure(code=next(codes, "LOOKUP_FAILED"), message=str(error))


@dataclass(frozen=True)
class McpTool:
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
    ) -> McpTool:
        """From `async def name(self, asked: SomeArguments) -> Data`, and its docstring."""
        hints = get_type_hints(method)

        async def run(given: Mapping[str, Any]) -> Any:
            try:
                asked = hints["asked"].model_validate(given)
            except ValidationError as error:
                raise InvalidArgumentError(explain(error)) from None
            return await method(asked)

        schema = input_schema(hints["asked"].model_fields, over_mcp=True)
        return cls(
            method.__name__, description_of(method), schema, hints["return"], run, failure_of
        )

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


# The evidence of a server's whole life, numbered once and kept within bounds.

MOST_RESULTS = 1_000
MOST_BYTES = 64 * 2**20

# The checker learns professors' names from evidence, so it gets the latest even if uncited.
_READ_FOR_NAMES = 40
_NUMBERS = range(10_000, 1_000_000)
_ID = re.compile(r"(?<![a-z])e(\d{1,6})", re.IGNORECASE)


class Kept(NamedTuple):
    evidence: Evidence
    frame: pd.DataFrame
    size: int


class _Archive:
    """Each call works in a small store of its own, which takes its numbers from here and hands
    back its evidence when it is done. Use it on the background loop only.
    """

    def __init__(self) -> None:
        # A chat outlives its server, so the ids of one run must not mean other rows in the next.
        first = secrets.choice(_NUMBERS)
        self._numbers = itertools.chain(range(first, _NUMBERS.stop), itertools.cycle(_NUMBERS))
        self._kept: dict[str, Kept] = {}

    def store_for(self, students_words: str = "", *, citing: str = "") -> Store:
        """It starts with the evidence that the text `citing` names."""
        store = Store(students_words, self._numbers)
        for evidence, frame, _ in self._needed_by(citing) if citing.strip() else ():
            store.frames[evidence.id] = frame
            store.keep(evidence)
        return store

    def _needed_by(self, text: str) -> list[Kept]:
        wanted = {f"e{int(number)}" for number in _ID.findall(text)}
        wanted.update(list(self._kept)[-_READ_FOR_NAMES:])
        for id_, kept in reversed(self._kept.items()):
            if id_ in wanted and (source := _computed_from(kept.evidence)):
                wanted.add(source)
        return [kept for id_, kept in self._kept.items() if id_ in wanted]

    def take_over(self, store: Store, earlier: Iterable[str] = ()) -> None:
        """What a call has found. The oldest evidence makes room for it."""
        for id_ in sorted(store.frames.keys() - set(earlier), key=lambda each: int(each[1:])):
            frame = store.frames[id_].copy(deep=False)
            frame.attrs = {}  # they hold the raw replies
            size = int(frame.memory_usage(deep=True).sum())
            self._kept[id_] = Kept(store.state.evidence[id_], frame, size)
        size = sum(kept.size for kept in self._kept.values())
        for id_, kept in list(self._kept.items()):
            is_full = len(self._kept) > MOST_RESULTS or size > MOST_BYTES
            source = _computed_from(kept.evidence)
            if is_full or (source and source not in self._kept):
                size -= self._kept.pop(id_).size


def _computed_from(evidence: Evidence) -> str | None:
    return evidence.lookup.of if evidence.lookup else None


# Evidence as an assistant gets it: where it is from, and a page of rows with their fact lines.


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
    becomes: dict[str, str]
    """What a reference to a cell becomes, where that is not the cell as it stands."""


class Page(Heading):
    rows: list[Row]
    next_start: int | None


def _heading_of(store: Store, id_: str) -> Heading:
    evidence, frame = store.state.evidence[id_], store.frames[id_]
    origin, as_of = _origin_of(evidence, frame), frame["prov_as_of"].min()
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


def _page_of(store: Store, rows: Rows) -> Page:
    id_ = rows.evidence_id
    table = Table(id_, store.frames[id_], {})

    def row(number: int, cells: dict[Any, Any]) -> Row:
        checkpoint()
        named = {str(name): value for name, value in cells.items()}
        worded = (n for n, c in table.columns.items() if n in named and not c.prose)
        values = {name: value_of(table, number - 1, name).words for name in worded}
        return Row(
            citation=f"{id_}.{number}",
            fact=fact_line(table, number - 1),
            cells=named,
            becomes={name: each for name, each in values.items() if each != str(named[name])},
        )

    shown = as_many_as_fit(itertools.starmap(row, cells_of(store, rows).items()), _PAGE_CHARACTERS)
    following = rows.start + len(shown)
    next_start = following if following <= len(table.frame) else None
    return Page(**_heading_of(store, id_), rows=shown, next_start=next_start)


def few_caveats(caveats: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(caveats))[:_MOST_CAVEATS]
    return [without_hints(each)[:LONGEST_MESSAGE] for each in distinct]


def _origin_of(evidence: Evidence, frame: pd.DataFrame) -> Origin:
    """An empty frame has no row to say it."""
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


# The tools on courses.

_FACT_CHARACTERS = 8_000
_HEADING_CHARACTERS = 16_000


class Briefing(TypedDict):
    text: str
    caveats: list[str]
    facts: list[FactLine]
    evidence: list[Heading]


class VerifyArguments(Arguments):
    text: Annotated[
        str, Field(min_length=1, max_length=LONGEST_TEXT, description="Your draft, in Markdown")
    ]
    given: StudentsWords = ""
    language: Language | None = None


class AdviceTools:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._archive = sources, _Archive()

    def tools(self) -> list[McpTool]:
        return [
            *map(self._offered, research_tools(self._sources).values()),
            McpTool.of(self.verify),
        ]

    def _offered(self, tool: Tool) -> McpTool:
        schema = input_schema(tool.arguments, over_mcp=True)
        if tool.job:
            briefed = functools.partial(self._brief, tool.job)
            return McpTool(tool.name, tool.description, schema, Briefing, briefed)
        return McpTool(
            tool.name, tool.description, schema, Page, functools.partial(self._page, tool)
        )

    async def _page(self, tool: Tool, given: Mapping[str, Any]) -> Page:
        cited = (
            f"{given.get('evidence_id', '')} {given.get('inputs', '')} {given.get('grades', '')}"
        )
        store = self._archive.store_for(str(given.get("given", "")), citing=cited)
        earlier = list(store.frames)
        result = await tool.run(Research(store, self._sources), given)
        if isinstance(result, Evidence):
            raise ServiceError(" ".join(result.notes))
        self._archive.take_over(store, earlier)
        return await in_thread(_page_of, store, result)

    async def _brief(self, job: type[Job], given: Mapping[str, Any]) -> Briefing:
        """Here a brief is the whole answer, in the language that its arguments are in."""
        asked, store = read_request(job, given), self._archive.store_for()
        request = await in_thread(asked.request)
        with speaking(asked.language or load_settings().language or request.language):
            async with time_limit():
                research = Research(store, self._sources)
                brief = await write_brief(request, research, stands_alone=True)
            if brief.answer is None and brief.has_failures:
                raise ServiceError(" ".join(brief.notices))
            self._archive.take_over(store)
            return await in_thread(_briefing, store, brief)

    async def verify(self, asked: VerifyArguments) -> Verified:
        """Call it on whatever you write before you show it. It writes out each reference such as
        {e1.2.units}, checks typed figures and quotations against the rows cited as [e1.2], and
        returns the text to show, a fact line for each cited row, and a mark for each figure.
        Fix what has a warning. It does not check claims with no figure, or forum posts."""
        language = asked.language or load_settings().language or language_of(asked.text)
        store = self._archive.store_for(asked.given, citing=asked.text)
        return verified(await store.checker.answer_off_loop(asked.text, language), language)


def _briefing(store: Store, brief: Brief) -> Briefing:
    text, facts = (brief.answer.text, brief.answer.facts) if brief.answer else ("", ())
    cited = {each.evidence_id for each in citations_in(text)}
    headings = (_heading_of(store, id_) for id_ in store.frames if id_ in cited)
    notes = [note for each in store.state.evidence.values() for note in each.notes]
    doubts = (f"{each.claim} ({each.reason})".removesuffix(" ()") for each in brief.doubts)
    return Briefing(
        text=without_hints(unfolded(text)) or " ".join(brief.notices),
        caveats=few_caveats([*brief.notices, NO_MODEL.say(), *notes, *doubts]),
        facts=as_many_as_fit(map(line_of, facts), _FACT_CHARACTERS),
        evidence=as_many_as_fit(headings, _HEADING_CHARACTERS),
    )
