"""A consultation as one JSON file, and the migrations that open older ones."""

from __future__ import annotations

import json
import math
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd
from pydantic import BaseModel, ValidationError

from ..core.columns import Kind, as_text, is_text
from ..core.errors import FileError, InvalidArgumentError
from ..core.files import checksum, read_file, save_file
from ..core.frames import ResultInfo, attach_info, info
from ..core.language import Language, Phrase, Public
from ..core.loop import run
from ..core.messages import explain
from ..core.privacy import CAVEATS
from ..evidence.verifying import Checker
from ..evidence.wording import Citation
from ..glossary.glossaries import Catalog, SavedCatalog, default_catalog
from ..glossary.matching import Term
from .events import Asked, Conclusion, Delivered, Ended, Event, EvidenceAdded, QueryEnded, Updated
from .log import Log

# Brings a log that an earlier release saved up to date.


def _from_version_1(log: Log) -> Log:
    """Answers and conclusions get fact lines. Their text and their verdicts stay as they were."""
    checker = Checker()
    for id_, frame in log.frames.items():
        checker.add_evidence(id_, frame, is_users=log.is_users(id_))
    events: list[Event] = []
    language: Language = "en"
    for event in log.events:
        if isinstance(event, Asked):
            language = event.language
        elif isinstance(event, Ended):
            event = event.model_copy(update={"facts": checker.answer(event.answer, language).facts})
        elif isinstance(event, Updated):
            conclusions = tuple(_with_facts(each, checker, language) for each in event.conclusions)
            event = event.model_copy(update={"conclusions": conclusions})
        events.append(event)
    return Log.of(events, log.frames)


def _from_version_2(log: Log) -> Log:
    """Its notices did not say whether they were public. Those in a declared wording are."""
    declared = [words for caveat in CAVEATS for words in caveat]

    def marked(text: str) -> str:
        return Public(text) if text in declared else text

    def with_marks(event: Event) -> Event:
        changes: dict[str, Any] = {}
        if isinstance(event, Ended):
            within = sorted(
                (each for each in declared if each in event.answer), key=event.answer.index
            )
            changes["notices"] = tuple(map(marked, event.notices))
            changes["caveats"] = tuple(map(Public, dict.fromkeys(within)))
        elif isinstance(event, Updated):
            texts = ("claim", "reason", "next_action")
            changes["doubts"] = tuple(
                doubt.model_copy(update={name: marked(getattr(doubt, name)) for name in texts})
                for doubt in event.doubts
            )
        elif isinstance(event, QueryEnded | EvidenceAdded) and event.evidence:
            notes = tuple(map(marked, event.evidence.notes))
            changes["evidence"] = event.evidence.model_copy(update={"notes": notes})
        return event.model_copy(update=changes)

    return Log.of(map(with_marks, log.events), log.frames)


def _with_facts(conclusion: Conclusion, checker: Checker, language: Language) -> Conclusion:
    listed = [Citation(id_, None) for id_ in conclusion.evidence_ids]
    facts = checker.answer(conclusion.text, language, implied=listed).facts
    return conclusion.model_copy(update={"facts": facts})


# A frame as JSON, with its dtypes and what `pf.info` knows of it besides the raw replies.


class _Column(BaseModel, extra="forbid"):
    name: str
    dtype: Literal["str", "Int64", "float64", "boolean", "bool", "datetime64[us, UTC]"]
    values: list[bool | int | float | str | None]


class _Info(BaseModel, extra="forbid"):
    total: int | None
    stop_reason: str | None
    notes: tuple[str, ...]
    inputs: list[str] | None


class SavedFrame(BaseModel, extra="forbid"):
    columns: list[_Column]
    info: _Info | None

    @classmethod
    def of(cls, frame: pd.DataFrame) -> SavedFrame:
        about = None
        with suppress(InvalidArgumentError):
            found = info(frame)
            about = {"total": found.total, "stop_reason": found.stop_reason, "notes": found.notes}
            about["inputs"] = found.details.get("inputs")
        columns = [
            {
                "name": name,
                "dtype": _dtype_name(values),
                "values": list(map(_plain, values.tolist())),
            }
            for name, values in frame.items()
        ]
        return cls.model_validate({"columns": columns, "info": about})

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame({column.name: _values(column) for column in self.columns})
        frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
        if (about := self.info) is None:
            return frame
        details = {} if about.inputs is None else {"inputs": about.inputs}
        return attach_info(
            frame, ResultInfo((), about.total, about.stop_reason, (), about.notes, details)
        )


def _dtype_name(values: pd.Series) -> str:
    return Kind.TEXT.value if is_text(values) else str(values.dtype)


def _plain(value: Any) -> object:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _values(column: _Column) -> pd.Series:
    values = pd.Series(column.values, dtype=object)
    if column.dtype.startswith("datetime"):
        return pd.to_datetime(values, format="ISO8601", utc=True).dt.as_unit("us")
    return as_text(values) if column.dtype == Kind.TEXT.value else values.astype(column.dtype)


# The file: the events, and the frames behind the evidence.

FORMAT = "pathfinder-nb consultation"
VERSION = 6
LARGEST_FILE = 1024 * 2**20

_TOO_LARGE = Phrase(
    "A saved consultation has at most {size:,} MiB.", "保存的咨询最大为 {size:,} MiB。"
)
_NOT_OURS = Phrase("{path} is not a saved consultation.", "{path} 不是保存的咨询。")
_NEWER = Phrase(
    "{path} was saved by a newer pathfinder-nb (format version {version}; this one reads up to "
    "{newest}). Upgrade to open it.",
    "{path} 由更新的 pathfinder-nb 保存（格式版本 {version}，当前最高可读 {newest}）。"
    "请升级后再打开。",
)
_EDITED = Phrase(
    "{path} is damaged or was edited: it does not match its checksum.",
    "{path} 已损坏或被改动过：内容与校验和不符。",
)
_DAMAGED_AT = Phrase("{path} is damaged at {place}", "{path} 已损坏，位置：{place}")
_MISFIT = Phrase(
    "{path} is damaged: its events and evidence do not fit together.",
    "{path} 已损坏：其中的事件与证据对不上。",
)
_A_COPY = Phrase(
    "The glossary {name} is used as it was when this was saved. Give it again for later changes.",
    "术语表 {name} 使用的是保存时的内容。如需此后的更新，请重新指定。",
)
_NOT_SAVED = Phrase(
    "This consultation had a glossary of its own, which its file is too old to hold. The default "
    "is used until you give that one again.",
    "这次咨询使用过自己的术语表，但旧版文件没有保存它。重新指定之前，将使用默认术语表。",
)
_BROKEN_JSON = Phrase(
    "{path} is damaged, or not a saved consultation: its JSON breaks at line {line}, column "
    "{column}.",
    "{path} 已损坏，或不是保存的咨询：JSON 在第 {line} 行第 {column} 列出错。",
)
_NOT_JSON = Phrase(
    "{path} is damaged, or not a saved consultation: it is not JSON.",
    "{path} 已损坏，或不是保存的咨询：它不是 JSON。",
)


class _Glossary(BaseModel, extra="forbid"):
    name: str
    is_shared: bool
    terms: tuple[Term, ...]


class _Content(BaseModel, extra="forbid"):
    events: list[Event]
    frames: dict[str, SavedFrame]
    demo: bool = False
    """Since version 2. Before the first look-up, no evidence can say so."""
    glossary: _Glossary | Literal["default", "off", "not saved"] = "not saved"
    """Since version 6."""


class Saved(NamedTuple):
    log: Log
    is_demo: bool
    glossary: Catalog | None
    notes: list[str]


def save(log: Log, path: Path, glossary: Catalog | None, *, is_demo: bool) -> None:
    # Events first: a turn may be running, and it keeps a frame before it logs the event.
    events, frames = list(log.events), dict(log.frames)
    saved = _Content(
        events=events,
        frames={k: SavedFrame.of(v) for k, v in frames.items()},
        demo=is_demo,
        glossary=_kept(glossary),
    )
    content = saved.model_dump(mode="json")
    document = {"format": FORMAT, "version": VERSION, "sha256": checksum(content), **content}
    data = json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
    if len(data) > LARGEST_FILE:
        raise FileError(_TOO_LARGE.say(size=LARGEST_FILE // 2**20))
    save_file(path, data, suffix=".json", may_replace=lambda old: _is_earlier_state(old, events))


def _kept(glossary: Catalog | None) -> _Glossary | Literal["default", "off"]:
    if glossary is None:
        return "off"
    if glossary is default_catalog():
        return "default"
    return _Glossary(name=glossary.name, is_shared=glossary.is_shared, terms=glossary.terms)


def _glossary_of(saved: _Content) -> tuple[Catalog | None, list[str]]:
    """With a note where it may not be the wording that is approved now."""
    match saved.glossary:
        case _Glossary(name=name, is_shared=is_shared, terms=terms):
            copy = SavedCatalog(name, terms, is_shared=is_shared)
            return copy, [_A_COPY.say(name=name)] * is_shared
        case "off":
            return None, []
        case "not saved" if _had_other_terms(saved.events):
            return default_catalog(), [_NOT_SAVED.say()]
    return default_catalog(), []


def _had_other_terms(events: list[Event]) -> bool:
    sent = {name for each in events if isinstance(each, Delivered) for name in each.terms}
    return bool(sent) and not sent <= run(default_catalog().current()).by_name.keys()


def _is_earlier_state(path: Path, events: list[Event]) -> bool:
    """Whether saving over the file loses nothing."""
    try:
        earlier = load(path).log.events
    except FileError:
        return False
    # As they are saved, since a tuple in a look-up comes back as a list.
    return len(earlier) <= len(events) and all(
        old.model_dump(mode="json") == new.model_dump(mode="json")
        for old, new in zip(earlier, events, strict=False)
    )


def load(path: Path) -> Saved:
    document = _read(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FileError(_NOT_OURS.say(path=path))
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise FileError(_NEWER.say(path=path, version=version, newest=VERSION))
    content = {name: document[name] for name in _Content.model_fields if name in document}
    if version not in range(1, VERSION + 1) or document.get("sha256") != checksum(content):
        raise FileError(_EDITED.say(path=path))
    try:
        saved = _Content.model_validate(content)
        log = Log.of(saved.events, {id_: each.to_frame() for id_, each in saved.frames.items()})
        log = _from_version_1(log) if version == 1 else log
        log = _from_version_2(log) if version in (1, 2) else log
        # Versions 4 to 6 only added fields and an event.
        return Saved(log, saved.demo or log.state.campus == "demo", *_glossary_of(saved))
    except ValidationError as error:
        raise FileError(_DAMAGED_AT.say(path=path, place=explain(error))) from None
    except (LookupError, ValueError, TypeError):
        raise FileError(_MISFIT.say(path=path)) from None


def _read(path: Path) -> Any:
    try:
        return json.loads(read_file(path, LARGEST_FILE))
    except json.JSONDecodeError as error:
        raise FileError(
            _BROKEN_JSON.say(path=path, line=error.lineno, column=error.colno)
        ) from None
    except (ValueError, RecursionError):
        raise FileError(_NOT_JSON.say(path=path)) from None
