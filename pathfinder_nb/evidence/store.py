"""The evidence store: frames, numbered so that an answer can cite them, with no event log."""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    GetPydanticSchema,
    ValidatorFunctionWrapHandler,
)
from pydantic_core import core_schema

from ..core.columns import Kind, as_text
from ..core.errors import InvalidArgumentError
from ..core.frames import with_provenance
from ..core.language import Language, Phrase, Public, current_language, say
from ..core.loop import checkpoint
from .meanings import privacy_of
from .verifying import Checker
from .wording import Citation

NO_MIXING = Phrase(
    "Demo and live evidence never share a consultation. Start a new one.",
    "演示数据和真实数据不能出现在同一次咨询中。请新建一次咨询。",
)


class Refusal(Exception):
    """A tool's caller broke a rule. It is told so, and nothing is recorded."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


def _read_notice(value: object, as_text: ValidatorFunctionWrapHandler) -> object:
    if isinstance(value, dict) and value.keys() == {"public"}:
        return Public(as_text(value["public"]))
    return Public(as_text(value)) if isinstance(value, Public) else as_text(value)


def _write_notice(text: str) -> object:
    return {"public": str(text)} if isinstance(text, Public) else text


MAY_BE_PUBLIC = GetPydanticSchema(
    lambda kind, schema_of: core_schema.no_info_wrap_validator_function(
        _read_notice,
        schema_of(kind),
        serialization=core_schema.plain_serializer_function_ser_schema(
            _write_notice, when_used="json"
        ),
    )
)
"""Marks a field of text that stays `Public` if it is, and is saved as `{"public": text}`."""

Notice = Annotated[str, MAY_BE_PUBLIC]


class Lookup(Frozen):
    """A call of one query of a source, or of `pf.stats` on other evidence."""

    source: str = "cs"
    method: str
    of: str | None = None
    """The evidence that a statistic reads."""
    arguments: dict[str, Any]

    def __str__(self) -> str:
        """As Python."""
        given = [f"c.evidence[{self.of!r}]"] if self.of else []
        given += [f"{name}={value!r}" for name, value in self.arguments.items()]
        return f"{self.source}.{self.method}({', '.join(given)})"


class Evidence(Frozen):
    """What is known about a frame, or about the failure to get one."""

    id: str
    turn: int
    title: str
    origin: Literal["lookup", "student", "derived", "notebook"] = "lookup"
    lookup: Lookup | None = None
    status: Literal["success", "empty", "error"]
    requested_at: AwareDatetime
    rows: int = 0
    notes: tuple[Notice, ...] = ()
    campus: Literal["demo", "live"] | None = None
    """None if the rows came from neither, as the student's own words do."""
    self_reported: bool = False
    supposing: str = ""
    """The grades that its rows suppose, which are not the student's."""
    forum: bool = False
    known_public: bool = False
    """An attached frame that was an unedited public result, with all its courses."""
    drawing: dict[str, Any] | None = None
    """The chart that was attached with the frame."""

    def age_in_days(self) -> int:
        return (datetime.now(UTC) - self.requested_at).days


@dataclass(frozen=True)
class Holdings:
    """What a store has at one moment. A consultation's state is this and more."""

    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    withdrawn: frozenset[str] = frozenset()
    """Answers that were corrected, and calculations that may have used them."""
    former: frozenset[str] = frozenset()
    """The evidence from before the present student came. Nothing new may draw on it."""
    record_id: str | None = None
    """The evidence that holds the student's current courses and grades."""
    programs_id: str | None = None
    """The evidence that holds their majors and minors."""
    given: str = ""
    """The student's words, where there are no turns to hold them."""

    @property
    def turn(self) -> int:
        return 0

    @property
    def language(self) -> Language:
        return current_language()

    @property
    def students_words(self) -> list[str]:
        return [self.given]

    @property
    def notices(self) -> list[str]:
        """What the student has been told already."""
        return []

    @property
    def set_aside(self) -> frozenset[str]:
        return self.withdrawn | self.former

    @property
    def own_evidence(self) -> list[Evidence]:
        """That of the present student."""
        return [each for each in self.evidence.values() if each.id not in self.former]

    @property
    def campus(self) -> str | None:
        return next((each.campus for each in self.evidence.values() if each.campus), None)

    def has(self, citation: Citation) -> bool:
        evidence = self.evidence.get(citation.evidence_id)
        if evidence is None or evidence.status == "error":
            return False
        return citation.row is None or 1 <= citation.row <= evidence.rows

    def stands(self, citation: Citation) -> bool:
        return self.has(citation) and citation.evidence_id not in self.withdrawn

    def can_cite(self, citation: Citation) -> bool:
        """In something new."""
        return self.stands(citation) and citation.evidence_id not in self.former


@dataclass
class Attempt:
    """One look-up under way. It ends with no evidence if it is refused or stopped."""

    evidence: Evidence | None = None


class Store:
    """Any thread may read `state`, which never mutates.

    Args:
        numbers: Where ids come from, if several stores share one sequence.
    """

    def __init__(self, given: str = "", numbers: Iterator[int] | None = None) -> None:
        self.state = Holdings(given=given)
        self.frames: dict[str, pd.DataFrame] = {}
        self._numbers = numbers
        self._changing = threading.Lock()
        self._checker, self._checked = Checker(), Holdings()

    @property
    def programs(self) -> tuple[str, ...]:
        id_ = self.state.programs_id
        return tuple(self.frames[id_]["program"]) if id_ else ()

    def new_evidence(self, frame: pd.DataFrame | None, **fields: Any) -> Evidence:
        """Number a frame, or a failure, and hold the rows. The caller then has it kept."""
        checkpoint()
        id_ = f"e{next(self._numbers) if self._numbers else len(self.state.evidence) + 1}"
        found: dict[str, Any] = {"status": "error"}
        if frame is not None:
            self.frames[id_] = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
            found = {"status": "success" if len(frame) else "empty", "rows": len(frame)}
        usual: dict[str, Any] = {"turn": self.state.turn, "requested_at": datetime.now(UTC)}
        return Evidence(id=id_, **(usual | found | fields))

    def keep(self, evidence: Evidence) -> None:
        """From now on it can be cited."""
        with self._changing:
            checkpoint()
            self.state = replace(
                self.state, evidence={**self.state.evidence, evidence.id: evidence}
            )

    def keep_statistic(self, evidence: Evidence) -> None:
        """A consultation shows one as a step of its plan."""
        self.keep(evidence)

    @contextlib.contextmanager
    def looking_up(self, title: str) -> Iterator[Attempt]:
        """Keeps the evidence that the block leaves in its attempt. A consultation shows it."""
        yield (attempt := Attempt())
        if attempt.evidence:
            self.keep(attempt.evidence)

    def is_users(self, evidence_id: str) -> bool:
        """Whether its rows were attached from the notebook, or worked out from such rows."""
        evidence = self.state.evidence[evidence_id]
        if evidence.lookup and evidence.lookup.of:
            return self.is_users(evidence.lookup.of)
        return evidence.origin == "notebook"

    @property
    def checker(self) -> Checker:
        """Brought up to date with only what is new, so a long consultation checks as fast."""
        with self._changing:
            state = self.state
            set_aside = state.set_aside
            if set_aside != self._checked.set_aside:
                self._checker, self._checked = Checker(), Holdings()
            checker, seen = self._checker, self._checked
            for id_, each in itertools.islice(state.evidence.items(), len(seen.evidence), None):
                if each.status != "error" and id_ not in set_aside:
                    checker.add_evidence(
                        id_, self.frames[id_], is_users=self.is_users(id_), supposing=each.supposing
                    )
                    supposed = each.supposing.replace(": ", ": a grade of ")
                    checker.add_our_words("\n".join([*each.notes, supposed]))
            if state.record_id not in (None, seen.record_id):
                rows = self.frames[str(state.record_id)][["course", "grade"]].dropna().to_numpy()
                checker.add_students_words("\n".join(f"{key}: a grade of {g}" for key, g in rows))
            heard = set(seen.students_words)
            for words in state.students_words:
                if words not in heard:
                    checker.add_students_words(words)
            self._checked = state
            return checker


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
    store: Store, given: object, title: str, *, turn: int, drawing: Mapping[str, Any] | None = None
) -> Evidence:
    frame = _plain(given)
    holds = privacy_of(given) if isinstance(given, pd.DataFrame) else ()
    campuses = _campuses(frame)
    if len(campuses | {store.state.campus} - {None}) > 1:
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
    evidence = store.new_evidence(
        stamped,
        title=title[:400],
        origin="notebook",
        turn=turn,
        notes=() if complete else (_INCOMPLETE.say(),),
        campus=campus,
        self_reported="student" in sources,
        known_public=holds in (("public",), ("forum",)),
        drawing=drawing,
        forum="forum" in sources,
        **({"requested_at": fetched.to_pydatetime()} if pd.notna(fetched) else {}),
    )
    store.keep(evidence)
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
