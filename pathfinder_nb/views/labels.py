"""The interface's fixed words, captions and templates."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from ..core.columns import DERIVED, day_in
from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.http import replay_note
from ..core.language import Language, Phrase
from ..evidence.meanings import origins_of, schema_of

# The interface's fixed words. The front end imports the same file.

_LABELS = json.loads(files(__package__).joinpath("labels.json").read_text("utf-8"))


def label(name: str, language: Language, /, **values: object) -> str:
    return Phrase(*_LABELS[name]).say(language, **values)


# Which addresses may become links.


def web_link(address: object) -> str | None:
    """A frame may come from anywhere, and the demo campus's addresses lead nowhere."""
    is_web = isinstance(address, str) and re.fullmatch(r"https?://[^\s<>\"]+", address)
    return str(address) if is_web and ".invalid/" not in str(address) else None


# The HTML templates. They escape every value unless told not to.

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


# Where a frame's rows came from, in words.

_WORKED_OUT = Phrase("worked out from {inputs}", "由{inputs}计算得出")


def provenance(frame: pd.DataFrame, language: Language = "en") -> str:
    if "prov_source" in frame and frame.empty:
        return label("nothing_matched", language)
    names = [origin.words.say(language) for origin in origins_of(frame)]
    if origins_of(frame) == [DERIVED] and (schema := schema_of(frame)) and schema.made_from:
        inputs = "; ".join(origin.words.say(language) for origin in schema.made_from)
        names = [_WORKED_OUT.say(language, inputs=inputs)]
    parts = [label("source", language, names="; ".join(dict.fromkeys(names)))]
    for name, column in (("as_of", "prov_as_of"), ("fetched", "prov_requested_at")):
        if days := date_span(frame, column):
            parts.append(label(name, language, days=days))
    sentences = [sentence(parts, language)]
    if _any_is(frame, "prov_complete", False):
        sentences.append(label("incomplete", language))
    if _any_is(frame, "prov_demo", True):
        sentences.append(label("demo_rows", language))
    with suppress(InvalidArgumentError):  # a frame that was combined or saved has no info
        if note := replay_note(info(frame).requests, language):
            sentences.append(note)
    return " ".join(sentences)


def sentence(parts: list[str], language: Language) -> str:
    return "，".join(parts) + "。" if language == "zh" else ", ".join(parts) + "."


def cell_text(value: Any, column: str = "") -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{round(value, 4):.12g}"
    return day_in(column, value) if isinstance(value, pd.Timestamp) else str(value)


def date_span(frame: pd.DataFrame, column: str) -> str | None:
    if column not in frame:
        return None
    times = pd.to_datetime(
        frame[column].drop_duplicates(), utc=True, errors="coerce", format="mixed"
    ).dropna()
    if times.empty:
        return None
    return " – ".join(dict.fromkeys(f"{time:%Y-%m-%d}" for time in (times.min(), times.max())))


def _any_is(frame: pd.DataFrame, column: str, flag: bool) -> bool:
    # By spelling, since a frame that went through a spreadsheet has TRUE and FALSE as text.
    values = frame[column].unique() if column in frame else ()
    return any(str(value).strip().lower() == str(flag).lower() for value in values)
