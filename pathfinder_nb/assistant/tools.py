"""The one table of research tools, for our own model and for an outside assistant over MCP.

There are no others: no code, no files, no address of the model's choosing.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import AfterValidator, Field
from pydantic.fields import FieldInfo

from ..advice.briefs import Brief, write_brief
from ..advice.programs import Unsettled
from ..advice.request import BriefRequest
from ..advice.search_briefs import SEARCH_TITLE, CourseSearch
from ..advice.writer import Writer
from ..core.errors import ServiceError
from ..core.language import say
from ..core.loop import in_thread
from ..core.queries import Hint
from ..evidence import calculations
from ..evidence.lookups import LookupTool, Research, Sources, lookup_tools
from ..evidence.pages import Rows
from ..evidence.store import Evidence, Refusal
from ..evidence.wording import Citation
from ..planning.wanted import Order, Wanted
from ..sources.coursescope.reviews import MOST_TERMS
from .arguments import (
    Arguments,
    Completed,
    Listed,
    MyMajor,
    Names,
    OnlyOverMcp,
    StudentsWords,
    read_request,
)
from .jobs import JOBS, AnyBrief, Job

FINISH, UPDATE = "finish", "update_board"
"""The tools of a consultation with which our own model may give its answer."""
LONGEST_ANSWER = 50_000

_MOST_FOUND = 20
_BEHIND_THE_JOBS = ("cs", "grades", "catalog")
"""The sources whose look-ups the jobs make."""


class NoSuchEvidence(Refusal):
    """It was never given out, or is no longer kept."""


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
    is_offered: bool = True
    """Every request of our own model carries its schema. MCP lists the others too."""
    job: type[Job] | None = None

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

    @classmethod
    def of_job(cls, job: type[Job]) -> Tool:
        async def run(research: Research, given: Mapping[str, Any]) -> Brief:
            request = await in_thread(read_request(job, given).request)
            research.spend(f"brief {request}", max(1, len(request.subjects)))
            return await write_brief(request, research, stands_alone=False)

        def words_sent(given: Mapping[str, Any]) -> list[str]:
            return read_request(job, given).words_sent()

        about = job.name, description_of(job), job.model_fields
        return cls(*about, run, words_sent, is_offered=job is not AnyBrief, job=job)

    @classmethod
    def of_lookup(cls, lookup: LookupTool) -> Tool:
        about = lookup.name, lookup.description, lookup.offered
        is_offered = lookup.source.key not in _BEHIND_THE_JOBS
        return cls(*about, functools.partial(_look_up, lookup), lookup.words_sent, is_offered)


def research_tools(sources: Sources) -> dict[str, Tool]:
    """Each gives a `Result`."""
    tools = []
    if sources.offers("cs"):
        tools += [*map(Tool.of_job, JOBS), Tool.of(read_reviews)]
        tools.append(replace(Tool.of(analyse), is_offered=False))
    if sources.offers("catalog"):
        tools.append(Tool.of(find_courses))
    lookups = (each for each in lookup_tools().values() if each.query.tool)
    tools += [Tool.of_lookup(each) for each in lookups if each.source in sources.clients]
    return {tool.name: tool for tool in [*tools, Tool.of(read_evidence), Tool.of(calculate)]}


def description_of(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").split())


_EvidenceId = Annotated[
    str,
    Field(max_length=20, description="Such as e2"),
    AfterValidator(lambda text: text.strip("[]{} ").lower().partition(".")[0]),
]


class FindArguments(Arguments):
    """`Wanted` reads the values. Each field is here with the one type to tell a model of."""

    text: Annotated[str, Field(description="Words of the title or the description")] = ""
    subject: Annotated[Listed, Field(description="A code such as ECS, or any of several")] = ""
    ge: Annotated[Listed, Field(description="General education areas such as WE; or any")] = ""
    level: Annotated[str, Field(description="lower, upper or graduate")] = ""
    units: float | None = None
    season: Annotated[str, Field(description="One in which it has run")] = ""
    no_prerequisites: bool = False
    open_to_me: Annotated[bool, Field(description="The student's record lets them take it")] = False
    counts_for: Annotated[
        str, Hint("Major or mine"), Field(description="A major or minor; mine is my_major")
    ] = ""
    without: Annotated[Listed, Field(description="Courses or subjects to leave out")] = ""
    min_gpa: Annotated[float | None, Field(description="The lowest official GPA"), OnlyOverMcp] = (
        None
    )
    min_rating: Annotated[float | None, OnlyOverMcp] = None
    sort: Order | None = None
    completed: Completed = ""
    my_major: MyMajor = ""

    def request(self) -> BriefRequest:
        given = self.model_dump(exclude_defaults=True)
        student = {name: given.pop(name) for name in ("completed", "my_major") if name in given}
        return BriefRequest.of(search=Wanted.of(**given), **student)


class ReviewsArguments(Arguments):
    course: Annotated[str, Field(description="A code")] = ""
    professor: Annotated[Names, Field(description="Names or ids")] = ()
    terms: Annotated[Names, Hint("Only those with these English words")] = ()
    statistic: Annotated[
        Literal["themes", "keywords", "tags", "grades", "trend"] | None,
        Hint("Of all; keywords counts each term"),
    ] = None

    def words_sent(self) -> list[str]:
        searched = () if self.statistic else self.terms
        return list(filter(None, [self.course, *self.professor, *searched]))


class AnalyseArguments(Arguments):
    statistic: Literal[tuple(calculations.STATISTICS)]  # type: ignore[valid-type]
    evidence_id: _EvidenceId
    by: Literal["professor", "course", "year", "window"] | None = None
    terms: Annotated[Names, Hint("For keywords; exam* takes any ending")] = ()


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


async def read_reviews(research: Research, asked: ReviewsArguments) -> Result:
    """What students wrote, newest first."""
    about = {"course": asked.course, "professor": list(asked.professor)}
    if asked.terms and not asked.statistic:
        terms = list(dict.fromkeys([*asked.terms, *map(calculations.plural_of, asked.terms)]))
        searched = about | {"terms": terms if len(terms) <= MOST_TERMS else list(asked.terms)}
        return await _look_up(lookup_tools()["search_reviews"], research, searched)
    if not asked.statistic:
        return await _look_up(lookup_tools()["reviews"], research, about)
    reviews = await _all_reviews(research, {name: each for name, each in about.items() if each})
    if not reviews.rows:
        return reviews if reviews.status == "error" else Rows(reviews.id)
    wanted = {"statistic": asked.statistic, "evidence_id": reviews.id, "terms": asked.terms}
    return await analyse(research, read_request(AnalyseArguments, wanted))


async def _all_reviews(research: Research, about: Mapping[str, Any]) -> Evidence:
    """They are read once, for any number of statistics."""
    tool, arguments = lookup_tools()["reviews"], {**about, "all": True}
    state, lookup = research.store.state, tool.lookup(arguments)
    same = (each for each in state.own_evidence if each.lookup == lookup and each.rows)
    fresh = next((each for each in same if each.turn == state.turn), None)
    return fresh or await research.look_up(tool, arguments)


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
    """More rows or columns of a result."""
    id_ = _require(research, asked.evidence_id)
    frame = research.store.frames[id_]
    if asked.start > max(len(frame), 1):
        raise Refusal(say(f"{id_} has {len(frame)} rows.", f"{id_} 只有 {len(frame)} 行。"))
    if not set(asked.columns) <= set(frame):
        names = ", ".join(frame.columns)
        raise Refusal(say(f"The columns of {id_} are {names}.", f"{id_} 的列有：{names}。"))
    return Rows(id_, asked.start or 1, asked.columns)


async def calculate(research: Research, asked: CalculateArguments) -> Rows:
    """Arithmetic on cells (e1.2.units), columns (e1.units), a number in a text (e1.2.text=3.0) or
    the student's numbers. For gpa, inputs are units."""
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
