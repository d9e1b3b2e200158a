"""The explorer's rows and themes, read once from the frames that it was given."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import pandas as pd

from ...analysis.statistics._inputs import Inputs
from ...core._errors import InvalidArgumentError
from ...core.frames._columns import as_text
from ...core.text._language import Language, say
from ..charts._drawing import checked_frame
from ..charts._groups import Grouped

HEADING = ("professor", "course", "board", "author")
FORUM_ZONE = "Etc/GMT-8"  # Beijing's

_FORUM_TEXTS = ("title", "snippet", "text")


@dataclass(frozen=True, eq=False)
class Rows:
    table: pd.DataFrame
    """Numbered from 0, with `words`, `group`, `date`, `year`, `rating` and `id` for every kind."""
    frame: pd.DataFrame
    """As it was given."""
    texts: tuple[str, ...]
    group: str
    date: str | None
    """These three name the frame's columns that the table's were read from."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Rows:
        inputs = Inputs(frame, [], allow_incomplete=True)
        given = inputs.frame.loc[:, ~inputs.frame.columns.duplicated()].reset_index(drop=True)
        inputs.frame = given
        texts, nothing = _text_columns(given), pd.Series(None, given.index)
        date = next((name for name in ("date", "created_at") if name in given), None)
        days = pd.Series(pd.NaT, given.index, "datetime64[us, UTC]")
        if date == "date":
            days = inputs.days()
        elif date:
            days = pd.to_datetime(given[date], utc=True, format="ISO8601").dt.tz_convert(FORUM_ZONE)
        group = "board" if "board" in given else "course"
        parts = (as_text(given[name]).fillna("") for name in texts)
        table = given.filter([*HEADING, "url"]).assign(
            words=functools.reduce(lambda first, second: first + "\n" + second, parts),
            group=as_text(given.get(group, nothing)),
            date=days,
            year=days.dt.year.astype("Int64"),
            rating=inputs.scores("rating"),
            id=as_text(given.get("review_id", nothing)),
        )
        return cls(table, frame.copy(deep=False), texts, group, date)


@dataclass(frozen=True)
class Theme:
    name: str
    phrase: str
    review_ids: tuple[str, ...]


def themes_in(given: pd.DataFrame | pd.Series | None, language: Language) -> list[Theme]:
    """From the result of `pf.stats.themes`, or one row of it."""
    if given is None:
        return []
    frame = pd.DataFrame([given]) if isinstance(given, pd.Series) else given
    groups = Grouped.of(checked_frame(frame, "phrase", "review_ids"), ["count", "n"], language)
    parts = zip(groups.names(), groups.rows["phrase"], groups.rows["review_ids"], strict=True)
    return [Theme(name, phrase, tuple(str(ids).split())) for name, phrase, ids in parts]


def _text_columns(given: pd.DataFrame) -> tuple[str, ...]:
    if "comment" in given:
        return ("comment",)
    if "topic_id" in given and (found := tuple(name for name in _FORUM_TEXTS if name in given)):
        return found
    raise InvalidArgumentError(
        say(
            "The explorer takes reviews, with a comment column, or forum rows.",
            "浏览器只接受带有 comment 列的评价，或者论坛数据。",
        )
    )
