"""The tools on courses: every source's look-ups, briefs, statistics, and checking a draft."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

from typing_extensions import TypedDict

from ...consultation.briefs._request import BriefRequest
from ...consultation.briefs._running import brief_ending
from ...consultation.evidence._analyses import AnalysisRequest, analyse_for_model
from ...consultation.evidence._calculator import calculate
from ...consultation.evidence._lookups import LookupTool, lookup_tools
from ...consultation.evidence._research import Research
from ...consultation.evidence._sources import Sources
from ...consultation.record._log import Log
from ...core._errors import InvalidArgumentError, ServiceError
from ...core._loop import in_thread
from ...core._settings import load_settings
from ...core.text._citations import citations_in
from ...core.text._language import current_language, language_of, say, speaking
from ._arguments import (
    AnalyseArguments,
    BriefArguments,
    CalculateArguments,
    ReadArguments,
    VerifyArguments,
)
from ._evidence_log import EvidenceLog
from ._pages import Heading, Page, as_many_as_fit, few_caveats, heading_of, page_of
from ._tool import Tool
from ._verifying import FactLine, Verified, line_of, verified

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
