"""Each source's queries as look-ups, the services that they run against, and running them."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pandas as pd
from pydantic import Field
from pydantic.fields import FieldInfo

from ..core.arguments import Words
from ..core.columns import DERIVED, Schema, is_text
from ..core.errors import FileError, InvalidArgumentError, LoginError, NotFoundError, ServiceError
from ..core.frames import attach_info, build_frame, info
from ..core.hints import without_hints
from ..core.language import Language, Phrase, say
from ..core.loop import together
from ..core.messages import listed
from ..core.queries import Call, Hint, Parameter, Query, Tool
from ..core.services import (
    FileService,
    Service,
    Source,
    client_of,
    default_service,
    is_demo,
    source_of,
)
from ..core.terms import term_of
from ..sources.registry import all_sources, service_class
from ..student.record import read_record
from .meanings import all_schemas, schema_of
from .store import NO_MIXING, Evidence, Lookup, Refusal, Store
from .wording import SUPPOSING

_EVERY_PAGE = "all"
_ROWS_OF_EVERY_PAGE = 2_000
_MOST_LISTED = 12
_MOST_COLUMNS = 20
_LEFT_OUT = Phrase("Left out, {names}: {why}", "未包含 {names}：{why}")


@dataclass(frozen=True)
class LookupTool:
    source: Source
    query: Query[Any, ...]

    @property
    def name(self) -> str:
        return self.source.tool_name(self.query)

    @property
    def declared(self) -> Tool:
        return self.query.tool or Tool()

    @property
    def description(self) -> str:
        return self.declared.description or self.query.summary

    @property
    def offered(self) -> dict[str, FieldInfo]:
        """The arguments that a model may give, each with the one type to tell it of."""
        optional = self.declared.optional
        fields = {
            each.name: _field_of(each)
            for each in self.query.parameters
            if each.required or optional is None or each.name in optional
        }
        if _EVERY_PAGE in (optional or ()):
            every_page: Any = Annotated[bool, Hint("Read every page, for analyse")]
            fields[_EVERY_PAGE] = FieldInfo.from_annotated_attribute(every_page, False)
        return fields

    def lookup(self, arguments: Mapping[str, Any]) -> Lookup:
        given = {**self.declared.fixed, **arguments}
        if given.pop(_EVERY_PAGE, False):
            given["limit"] = _ROWS_OF_EVERY_PAGE
        return Lookup(
            source=self.source.key, method=self.query.name, arguments=dict(sorted(given.items()))
        )

    def problem_with(self, arguments: Mapping[str, Any]) -> str | None:
        """What the query's own validation would let through, but a model may not ask."""
        allowed = self.offered
        if unknown := arguments.keys() - allowed:
            return f"Unknown {', '.join(sorted(unknown))}; the arguments are {', '.join(allowed)}."
        if any(_count(value) > _MOST_LISTED for value in self._subjects(arguments)):
            return f"Ask about at most {_MOST_LISTED} things at a time."
        return None

    def is_personal(self, arguments: Mapping[str, Any]) -> bool:
        return self.query.schema.origin.privacy == "personal" or any(
            each.is_personal and each.name in arguments for each in self.query.parameters
        )

    def words_in(self, arguments: Mapping[str, Any]) -> list[str]:
        """The courses, names and other words that it asks for. A record is not among them."""
        words = []
        for each in self.query.parameters:
            if each.is_personal or each.name in self.declared.fixed:
                continue
            for value in _items(arguments.get(each.name)):
                is_text = isinstance(value, str) and any(map(str.isalpha, value))
                if is_text or (value and each.words not in (Words.ONE, Words.SWITCH)):
                    words.append(str(value))
        return words

    def words_sent(self, arguments: Mapping[str, Any]) -> list[str]:
        """Those of them that leave this machine."""
        if issubclass(service_class(self.source), FileService):
            return []
        return self.words_in({k: v for k, v in arguments.items() if k not in self.declared.unsent})

    def title_for(self, arguments: Mapping[str, Any], language: Language) -> str:
        named = [str(v) for value in self._subjects(arguments) for v in _items(value)]
        values = ", ".join(named[:_MOST_LISTED] + ["…"] * (len(named) > _MOST_LISTED))
        return f"{self.query.title.say(language)}: {values}".removesuffix(": ")[:400]

    def _subjects(self, arguments: Mapping[str, Any]) -> list[Any]:
        """What a look-up is about. Grades stay out of titles, which a shared report keeps."""
        unsaid = {_EVERY_PAGE, *(each.name for each in self.query.parameters if each.is_personal)}
        return [value for name, value in arguments.items() if name not in unsaid]


def lookup_tools() -> dict[str, LookupTool]:
    """By name. Briefs may use them all, and a model those whose query declares a `tool`."""
    tools = (LookupTool(source, query) for source in all_sources() for query in source.queries)
    return {tool.name: tool for tool in tools}


def tool_of(lookup: Lookup) -> LookupTool | None:
    """None for a statistic, or for a source that is not installed here."""
    for tool in lookup_tools().values():
        if (tool.source.key, tool.query.name) == (lookup.source, lookup.method):
            return tool
    return None


def usual_columns(evidence: Evidence, frame: pd.DataFrame) -> list[str]:
    """The columns that are shown first, to a model and to a reader."""
    tool = tool_of(evidence.lookup) if evidence.lookup else None
    schema = tool.query.schema if tool else None
    if evidence.origin == "derived" and (own_schema := schema_of(frame)):
        schema = own_schema if own_schema.is_official else None
    if schema and schema.shown:
        return [name for name in schema.shown if name in frame]
    own = [name for name in frame.columns if not name.startswith("prov_")]
    known = {name for schema in all_schemas() for name in schema.shown}
    # What the user added to a wide result comes last, and is why they attached it.
    room = max(0, _MOST_COLUMNS - len(known.intersection(own)))
    others = [name for name in own if name not in known][::-1][:room]
    return [name for name in own if name in known or name in others]


def _field_of(parameter: Parameter) -> FieldInfo:
    type_ = list[str] if parameter.words is Words.EACH else parameter.type
    marked: Any = Annotated[type_, Hint(parameter.hint), Field(description=parameter.description)]
    return FieldInfo.from_annotated_attribute(marked, ... if parameter.required else None)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _count(value: Any) -> int:
    return sum(1 + str(item).count(",") + str(item).count(";") for item in _items(value))


# Runs a look-up against the services that a consultation may use.


@dataclass(frozen=True)
class Sources:
    clients: Mapping[Source, Any]

    def offers(self, key: str) -> bool:
        return any(source.key == key for source in self.clients)

    def client(self, key: str) -> Any:
        """None if the consultation lacks that source."""
        return next((each for source, each in self.clients.items() if source.key == key), None)

    @property
    def has_opt_in(self) -> bool:
        """Whether a source that needs one, as the forum does, is among them."""
        return any(source.needs_opt_in for source in self.clients)

    def require(self, tool: LookupTool | None) -> LookupTool:
        if tool and tool.source in self.clients:
            return tool
        keys = ", ".join(source.key for source in self.clients)
        raise InvalidArgumentError(
            say(
                f"This consultation has only the {keys} source, and cannot look that up.",
                f"这次咨询只有 {keys} 这些数据来源，无法进行该查询。",
            )
        )

    async def run(self, lookup: Lookup) -> pd.DataFrame:
        """In a list of courses or majors, one that fails becomes a note on the others."""
        tool = self.require(tool_of(lookup))

        async def query(**changes: object) -> pd.DataFrame:
            return await tool.query(Call(self.clients[tool.source]), **lookup.arguments | changes)

        name = _listed_subject(tool, lookup.arguments)
        if name is None:
            return await query()

        async def one(value: object) -> pd.DataFrame | ServiceError:
            try:
                return await query(**{name: value})
            except ServiceError as error:
                return error

        values = lookup.arguments[name]
        return _joined(dict(zip(map(str, values), await together(map(one, values)), strict=True)))


def _listed_subject(tool: LookupTool, arguments: Mapping[str, Any]) -> str | None:
    """The parameter that names several courses or people, if they are to be asked for apart."""
    for each in tool.query.parameters if tool.declared.one_by_one else ():
        value = arguments.get(each.name)
        is_subject = each.words in (Words.COURSES, Words.NAMES) and not each.is_personal
        if is_subject and isinstance(value, list) and len(value) > 1:
            return each.name
    return None


def _joined(results: dict[str, pd.DataFrame | ServiceError]) -> pd.DataFrame:
    frames = [each for each in results.values() if isinstance(each, pd.DataFrame)]
    errors = {name: each for name, each in results.items() if isinstance(each, ServiceError)}
    failed = [name for name, error in errors.items() if not isinstance(error, NotFoundError)]
    if not frames:
        # "Not found" may stand for the whole list only if no request failed.
        raise errors[next(iter(failed or errors))]
    by_cause: dict[tuple[bool, str], list[str]] = {}
    for name, error in errors.items():
        by_cause.setdefault((name in failed, str(error)), []).append(name)
    left_out = {
        _LEFT_OUT.say(names=listed(names), why=why): is_failure
        for (is_failure, why), names in by_cause.items()
    }
    parts = [info(frame) for frame in frames]
    notes = [note for part in parts for note in part.notes]
    notes += left_out
    failures = [note for part in parts for note in part.failures]
    failures += [note for note, is_failure in left_out.items() if is_failure]
    joined = pd.concat(frames, ignore_index=True)
    stop_reason = next((part.stop_reason for part in parts if part.stop_reason), None)
    about = replace(
        parts[0],
        requests=tuple(reply for part in parts for reply in part.requests),
        total=None if stop_reason else len(joined),
        stop_reason=stop_reason,
        notes=tuple(dict.fromkeys(notes)),
        details=parts[0].details | {"failures": failures},
    )
    return attach_info(joined, about)


# Which service stands for each source in a consultation.


@dataclass(frozen=True)
class Connections:
    """What was not chosen follows the settings, and so changes when they do."""

    chosen: tuple[Service[Any], ...] = ()
    only_chosen: bool = False
    whole_demo: bool = False
    """Every source is the demo's, the optional ones too."""

    @property
    def is_demo(self) -> bool:
        return self.whole_demo or any(map(is_demo, self.chosen))

    def services(self, *, for_model: bool = True) -> list[Service[Any]]:
        """Code may read a source without the opt-in, which is about models."""
        chosen = {source_of(service): service for service in self.chosen}
        found = (chosen.get(each) or self._default(each, for_model) for each in all_sources())
        return [service for service in found if service is not None]

    def sources(self, *, for_model: bool = True) -> Sources:
        services = self.services(for_model=for_model)
        return Sources({source_of(service): client_of(service) for service in services})

    def _default(self, source: Source, for_model: bool) -> Service[Any] | None:
        if self.only_chosen or (for_model and source.needs_opt_in):
            return None
        if source.is_optional and self.is_demo and not self.whole_demo:
            return None
        return default_service(service_class(source), demo=self.is_demo)


# Look-ups that are run into a store.

Work = Callable[[], Awaitable[pd.DataFrame]]

_MOST_TRIES = 2


class Research:
    """`most_lookups` is all that a model may ask for through it."""

    def __init__(self, store: Store, sources: Sources, most_lookups: float = math.inf) -> None:
        self.store, self.sources = store, sources
        self.supposing = ""
        """The grades that the brief under way supposes."""
        self._most_lookups = most_lookups
        self._tries: list[str] = []
        self._answered: set[str] = set()
        self._latest: asyncio.Event | None = None

    async def look_up(self, tool: LookupTool, arguments: Mapping[str, Any]) -> Evidence:
        """For a model, within its limits."""
        if problem := tool.problem_with(arguments):
            raise Refusal(problem)
        key = "".join(str(tool.lookup(arguments)).casefold().split())  # MAT 21C is mat21c
        self.spend(key)
        arguments = {**self._record_for(tool), **arguments}
        evidence = await self.fetch(tool.name, arguments, latest_first=tool.declared.latest_first)
        if evidence.status == "error":
            self._answered.discard(key)
        return evidence

    def _record_for(self, tool: LookupTool) -> dict[str, Any]:
        """The stored one, as each argument that takes a record."""
        if (id_ := self.store.state.record_id) is None:
            return {}
        personal = (each.name for each in tool.query.parameters if each.is_personal)
        return {name: read_record(self.store.frames[id_]) for name in personal}

    async def fetch(
        self, method: str, arguments: Mapping[str, Any], *, latest_first: str = ""
    ) -> Evidence:
        """A failure is evidence too. Only bad arguments raise."""
        tool = self.sources.require(lookup_tools()[method])
        lookup, origin = tool.lookup(arguments), tool.query.schema.origin

        async def rows() -> pd.DataFrame:
            return _latest_first(await self.sources.run(lookup), latest_first)

        return await self._step(
            tool.title_for(arguments, self.store.state.language),
            rows,
            lookup=lookup,
            self_reported=tool.is_personal(lookup.arguments),
            forum=origin.privacy == "forum",
        )

    async def work_out(self, title: str, work: Work, *, is_personal: bool) -> Evidence:
        """As `fetch`, for a frame that no single query gives, such as a plan."""
        return await self._step(title, work, origin="derived", self_reported=is_personal)

    async def _step(self, title: str, work: Work, **fields: Any) -> Evidence:
        fields = self.labelled(title, fields)
        with self.store.looking_up(fields["title"]) as attempt:
            attempt.evidence = await self._in_call_order(work, **fields)
        return attempt.evidence

    def labelled(self, title: str, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Evidence from supposed grades says so, lest it pass for the student's own."""
        if not (self.supposing and fields.get("self_reported")):
            return {**fields, "title": title[:400]}
        label = SUPPOSING.say(grades=self.supposing)
        return {**fields, "title": f"{title} {label}"[:400], "supposing": self.supposing}

    def spend(self, key: str, lookups: int = 1) -> None:
        """Count a model's request against the limits on look-ups and on repeats."""
        if key in self._answered or self._tries.count(key) >= _MOST_TRIES:
            raise Refusal("You have already made this look-up. Answer from its result.")
        if len(self._tries) + lookups > self._most_lookups:
            raise Refusal("No look-ups are left for this question. Answer from what you have.")
        self._tries += [key] * lookups
        self._answered.add(key)

    async def _in_call_order(self, work: Work, **fields: Any) -> Evidence:
        """Look-ups run at once, but each waits for the one before it to take a number."""
        before, finished = self._latest, asyncio.Event()
        self._latest = finished
        try:
            try:
                result: pd.DataFrame | ServiceError = await work()
            except ServiceError as error:
                result = error
            except (LoginError, FileError) as error:
                result = ServiceError(str(error))
            finally:
                if before:
                    await before.wait()
            return self._evidence(result, **fields)
        finally:
            finished.set()

    def _evidence(self, result: pd.DataFrame | ServiceError, **fields: Any) -> Evidence:
        store = self.store
        if isinstance(result, NotFoundError):
            nothing = build_frame(Schema(DERIVED, ()), [])
            return store.new_evidence(nothing, notes=(without_hints(str(result)),), **fields)
        if isinstance(result, ServiceError):
            return store.new_evidence(None, notes=(str(result),), **fields)
        campus = campus_of(result)
        if store.state.campus not in (None, campus):
            return store.new_evidence(None, notes=(NO_MIXING.say(),), **fields)
        notes = tuple(map(without_hints, info(result).notes))
        return store.new_evidence(result, notes=notes, campus=campus, **fields)


def _latest_first(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    if column not in frame:
        return frame
    times = frame[column]
    if is_text(times):
        times = times.map(lambda term: term_of(term).code, na_action="ignore")
    order = times.sort_values(ascending=False, kind="stable").index
    return attach_info(frame.loc[order].reset_index(drop=True), info(frame))


def failures_in(result: pd.DataFrame) -> tuple[str, ...]:
    """The requests that failed, though the look-up went on."""
    return info(result).failures if len(result) or result.attrs else ()


def campus_of(result: pd.DataFrame) -> str:
    return "demo" if any(reply.demo for reply in info(result).requests) else "live"
