"""The evidence store: results of look-ups, numbered so that an answer can cite them."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from ..consultation.board import Refusal
from ..consultation.bookkeeping import doubts_about, free_step_id, plan_query, settle_query
from ..consultation.events import Evidence, EvidenceAdded, Lookup, QueryEnded, QueryStarted, Updated
from ..consultation.log import Log
from ..core.columns import DERIVED, Kind, Schema, as_text, day_in
from ..core.errors import (
    AmbiguousNameError,
    FileError,
    InvalidArgumentError,
    LoginError,
    NotFoundError,
    ServiceError,
)
from ..core.frames import build_frame, info, with_provenance
from ..core.language import Phrase, say
from .lookups import Sources, lookup_tools, usual_columns
from .meanings import privacy_of

# Evidence as a model reads it: the columns that matter, in few characters, no cut unmarked.

_BUDGET = 6_000
_LONGEST_COMMENT = 600
_LONGEST_CELL = 20_000
_MOST_ROWS = 100
_ORIGINS = {"notebook": "the user's own data, not official", "derived": "calculated"}


def describe(evidence: Evidence) -> str:
    """What kind of evidence it is and how old, where that is not a fresh look-up."""
    days = evidence.age_in_days()
    labels = [
        _ORIGINS.get(evidence.origin),
        "forum opinion" if evidence.forum else None,
        "self-reported" if evidence.self_reported else None,
        f"fetched {evidence.requested_at:%Y-%m-%d}, {days} days ago" if days > 0 else None,
    ]
    return ", ".join([f"{evidence.rows} rows", *filter(None, labels)])


def digest(log: Log, evidence_id: str, columns: Sequence[str] = (), start: int = 1) -> str:
    """The rows from `start` that fit the budget. Only the first of them is sure to be whole."""
    evidence, frame = log.state.evidence[evidence_id], log.frames[evidence_id]
    lines = [f"{evidence.id}: {describe(evidence)}{_dated(frame)}."]
    lines += [f"Caveat: {_json(note)}" for note in evidence.notes]
    columns = list(dict.fromkeys(columns)) or usual_columns(evidence, frame)
    if evidence.origin == "notebook" and start == 1:
        others = [name for name in frame if name not in columns and "prov_" not in str(name)]
        if others:
            lines.append(f"Other columns: {_json(others)}")
    page = frame.loc[start : start + _MOST_ROWS - 1, columns]
    rows = [
        {name: plain_cell(value, name, whole=not position) for name, value in record.items()}
        for position, record in enumerate(page.to_dict("records"))
    ]
    if len(rows) == 1:
        lines.append(f"[{evidence.id}.{start}] {_json(rows[0])}")
    elif rows:
        lines += _table(evidence.id, rows, start)
    shown = sum(line.startswith(f"[{evidence.id}.") for line in lines)
    if start + shown <= evidence.rows:
        lines.append(f"Not shown: rows {start + shown}-{evidence.rows}. See read_evidence.")
    return "\n".join(lines)


def _table(evidence_id: str, rows: list[dict[Any, Any]], start: int) -> list[str]:
    shared = {name: value for name, value in rows[0].items() if all(r[name] == value for r in rows)}
    varying = [name for name in rows[0] if name not in shared]
    lines = [f"In every row shown: {_json(shared)}"] if shared else []
    lines.append(f"Columns: {_json(varying)[1:-1]}")
    size = 0
    for number, row in enumerate(rows, start):
        line = f"[{evidence_id}.{number}] {_json([row[name] for name in varying])[1:-1]}"
        size += len(line)
        if size > _BUDGET and number > start:
            break
        lines.append(line)
    return lines


def _dated(frame: pd.DataFrame) -> str:
    as_of = frame["prov_as_of"].min() if "prov_as_of" in frame else None
    return f", as of {as_of:%Y-%m-%d}" if isinstance(as_of, pd.Timestamp) else ""


def plain_cell(value: Any, column: object, *, whole: bool) -> Any:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return day_in(column, value)
    if isinstance(value, float):
        return round(value, 4)
    longest = (
        _LONGEST_COMMENT if column in ("comment", "text", "quoted") and not whole else _LONGEST_CELL
    )
    if isinstance(value, str) and len(value) > longest:
        return f"{value[:longest]}[CUT: {len(value) - longest} more characters]"
    return value


def _json(value: object) -> str:
    # As JSON, a review cannot break out of its line and pose as something else.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


# Runs one turn's look-ups and records each as evidence.

MOST_LOOKUPS = 24
NO_MIXING = Phrase(
    "Demo and live evidence never share a consultation. Start a new one.",
    "演示数据和真实数据不能出现在同一次咨询中。请新建一次咨询。",
)
_NOTHING_THERE = Phrase("The source has nothing on this.", "数据来源中没有相关内容。")

_MOST_TRIES = 2

Work = Callable[[], Awaitable[pd.DataFrame]]


class Research:
    def __init__(self, log: Log, sources: Sources) -> None:
        self._log = log
        self.sources = sources
        self._tries: list[str] = []
        self._answered: set[str] = set()
        self._latest: asyncio.Event | None = None

    async def look_up(self, method: str, given: Mapping[str, Any]) -> str:
        arguments = {name: value for name, value in given.items() if value not in (None, "")}
        lookup = self._admit(method, arguments)
        try:
            evidence = await self.fetch(method, arguments)
        except (InvalidArgumentError, AmbiguousNameError) as error:
            raise Refusal(str(error)) from None
        if evidence.status == "error":
            self._answered.discard(_key(lookup))
            return f"The look-up failed, so this is unverified. {' '.join(evidence.notes)}"
        return digest(self._log, evidence.id)

    async def fetch(self, method: str, arguments: Mapping[str, Any]) -> Evidence:
        """With its step in the plan and its caveats on the board. Only bad arguments raise."""
        tool = self.sources.require(lookup_tools()[method])
        lookup, origin = tool.lookup(arguments), tool.query.schema.origin
        return await self._step(
            tool.title_for(arguments, self._log.state.language),
            lambda: self.sources.run(lookup),
            lookup=lookup,
            self_reported=tool.is_personal(lookup.arguments),
            forum=origin.privacy == "forum",
        )

    async def work_out(self, title: str, work: Work, *, is_personal: bool) -> Evidence:
        """As `fetch`, for a frame that no single query gives, such as a plan."""
        return await self._step(title[:400], work, origin="derived", self_reported=is_personal)

    async def _step(self, title: str, work: Work, **fields: Any) -> Evidence:
        log, step_id = self._log, free_step_id(self._log.state)
        log.add(plan_query(log.state, step_id, title))
        log.add(QueryStarted(title=title))
        evidence = None
        try:
            evidence = await self._in_call_order(work, title=title, **fields)
        finally:
            log.add(QueryEnded(title=title, evidence=evidence))
            log.add(settle_query(log.state, step_id, evidence))
        log.add(_with_outcome(log, step_id, evidence))
        log.add(doubts_about(evidence, log.frames.get(evidence.id), log.state.language))
        return evidence

    def _admit(self, method: str, arguments: dict[str, Any]) -> Lookup:
        tool = lookup_tools()[method]
        if problem := tool.problem_with(arguments):
            raise Refusal(problem)
        lookup = tool.lookup(arguments)
        self.spend(_key(lookup))
        return lookup

    def spend(self, key: str, lookups: int = 1) -> None:
        """Count a model's request against the limits on look-ups and on repeats."""
        if key in self._answered or self._tries.count(key) >= _MOST_TRIES:
            raise Refusal("You have already made this look-up. Answer from its result.")
        if len(self._tries) + lookups > MOST_LOOKUPS:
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
        log = self._log
        if isinstance(result, NotFoundError):
            nothing = build_frame(Schema(DERIVED, ()), [])
            return log.new_evidence(nothing, notes=(str(result),), **fields)
        if isinstance(result, ServiceError):
            return log.new_evidence(None, notes=(str(result),), **fields)
        campus = campus_of(result)
        if log.state.campus not in (None, campus):
            return log.new_evidence(None, notes=(NO_MIXING.say(),), **fields)
        return log.new_evidence(result, notes=info(result).notes, campus=campus, **fields)


def failures_in(result: pd.DataFrame) -> tuple[str, ...]:
    """The requests that failed, though the look-up went on."""
    return info(result).failures if len(result) or result.attrs else ()


def _with_outcome(log: Log, step_id: str, evidence: Evidence) -> Updated | None:
    """A step that found nothing says so, and one that partly failed is not ticked off."""
    step = next((each for each in log.state.current_plan if each.id == step_id), None)
    if step is None:
        return None
    is_error = evidence.status == "error"
    if failures := evidence.notes if is_error else failures_in(log.frames[evidence.id]):
        changes = {"status": "blocked", "note": " ".join(failures)[:1_800]}
    elif evidence.status == "empty":
        changes = {"note": _NOTHING_THERE.say(log.state.language)}
    else:
        return None
    return Updated(plan=(step.model_copy(update=changes),))


def campus_of(result: pd.DataFrame) -> str:
    return "demo" if any(reply.demo for reply in info(result).requests) else "live"


def _key(lookup: Lookup) -> str:
    """The same for "MAT 21C" and "mat21c"."""
    return "".join(str(lookup).casefold().split())


# A notebook's frame as evidence. It may have been edited, so it never counts as official.

MOST_ROWS = 200_000
MOST_COLUMNS = 300

_INCOMPLETE = Phrase(
    "It comes from an incomplete result: more rows may exist.",
    "它来自不完整的结果：可能还有更多行。",
)
_DTYPES = {
    "boolean": Kind.FLAG,
    "integer": Kind.INTEGER,
    "floating": Kind.NUMBER,
    "mixed-integer-float": Kind.NUMBER,
    "decimal": Kind.NUMBER,
}


def attach(
    log: Log, given: object, title: str, drawing: Mapping[str, Any] | None = None
) -> Evidence:
    frame = _plain(given)
    holds = privacy_of(given) if isinstance(given, pd.DataFrame) else ()
    campuses = _campuses(frame)
    if len(campuses | {log.state.campus} - {None}) > 1:
        raise InvalidArgumentError(NO_MIXING.say())
    campus = next(iter(campuses), None)
    sources = _values(frame, "prov_source") | ({"forum"} if "topic_id" in frame else set())
    complete = "false" not in _values(frame, "prov_complete")
    own = frame[[name for name in frame.columns if not name.startswith("prov_")]]
    if own.columns.empty:
        raise InvalidArgumentError(
            say("The frame has no columns to attach.", "这个表没有可附加的列。")
        )
    source = next((each for each in ("forum", "student") if each in sources), "notebook")
    stamped = with_provenance(own, source, complete=complete, demo=campus == "demo")
    for name, kind in [("url", Kind.TEXT), ("requested_at", Kind.TIME), ("as_of", Kind.TIME)]:
        if (kept := frame.get(f"prov_{name}")) is not None:
            stamped[f"prov_{name}"] = _times(kept) if kind is Kind.TIME else kept.pipe(as_text)
    fetched = stamped["prov_requested_at"].min()
    evidence = log.new_evidence(
        stamped,
        title=title[:400],
        origin="notebook",
        turn=log.state.turn + (log.state.status != "needs_input"),
        notes=() if complete else (_INCOMPLETE.say(),),
        campus=campus,
        self_reported="student" in sources,
        known_public=bool(holds) and "personal" not in holds,
        drawing=drawing,
        forum="forum" in sources,
        **({"requested_at": fetched.to_pydatetime()} if pd.notna(fetched) else {}),
    )
    log.add(EvidenceAdded(evidence=evidence))
    return evidence


def _plain(given: object) -> pd.DataFrame:
    """A copy with one level of unique names, and only the dtypes that a saved file can hold."""
    frame = given.to_frame() if isinstance(given, pd.Series) else given
    if not isinstance(frame, pd.DataFrame):
        raise InvalidArgumentError(
            say(
                f"Only a DataFrame can be attached, not {type(given).__name__}.",
                f"只能附加 DataFrame，不能附加 {type(given).__name__}。",
            )
        )
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise InvalidArgumentError(
            say(
                f"An attached frame has at most {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.",
                f"附加的表最多 {MOST_ROWS:,} 行、{MOST_COLUMNS} 列。",
            )
        )
    # After a group-by the index says whom each row is about; row numbers say nothing.
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, pd.Series] = {}
    for label, values in frame.items():
        parts = label if isinstance(label, tuple) else (label,)
        name = "_".join(str(part) for part in parts if part != "")
        while name in columns:
            name += "_"
        columns[name] = _typed(values.reset_index(drop=True))
    plain = pd.DataFrame(columns)
    plain.attrs = {}
    return plain


def _typed(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    inferred = pd.api.types.infer_dtype(values)
    if inferred in ("datetime64", "datetime", "date"):
        return _times(values)
    kind = _DTYPES.get(inferred, Kind.TEXT)
    if kind is Kind.INTEGER and values.dropna().astype(float).abs().ge(2**63).any():
        kind = Kind.TEXT
    if kind is Kind.NUMBER:
        values = values.fillna(float("nan"))
    return values.astype(kind.dtype)


def _times(values: pd.Series) -> pd.Series:
    return pd.to_datetime(values, utc=True, errors="coerce", format="mixed").dt.as_unit("us")


def _campuses(frame: pd.DataFrame) -> set[str | None]:
    """A row that is not from the demo is live only if a request returned it."""
    found: set[str | None] = {"demo"} if "true" in _values(frame, "prov_demo") else set()
    for name in frame.filter(regex="^prov_url").columns:
        if "false" in _values(frame[frame[name].notna()], name.replace("url", "demo", 1)):
            found.add("live")
    return found


def _values(frame: pd.DataFrame, column: str) -> set[str]:
    """By spelling, and under any suffix, since the frame may have been merged or saved as CSV."""
    names = [name for name in frame.columns if name.startswith(column)]
    return {str(value).strip().lower() for name in names for value in frame[name].dropna().unique()}
