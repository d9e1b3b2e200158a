"""The explorer widget. The rows stay in the kernel, and the page gets ten at a time."""

from __future__ import annotations

import functools
import re
from typing import Any

import pandas as pd
import traitlets
from pydantic import BaseModel, Field, ValidationError

from ..analysis.statistics._groups import Groups
from ..analysis.statistics._inputs import Inputs
from ..core._errors import InvalidArgumentError
from ..core._privacy import output_metadata
from ..core.frames._columns import as_text
from ..core.queries._frame_privacy import privacy_of
from ..core.text._codes import course_key
from ..core.text._language import Language
from ..core.text._messages import explain
from ._captions import cell_text, provenance
from ._labels import label
from ._links import web_link
from ._templates import TEMPLATES
from ._widget import BundledWidget
from .charts._ratings import rating_counts, rating_summary

_PAGE = 10
_MOST_CHOICES = 300
_HEADING = ("professor", "course", "board", "author")


class _Filters(BaseModel, extra="forbid"):
    group: str = ""
    keyword: str = Field(default="", max_length=200)
    year_from: int | None = None
    year_to: int | None = None
    rating_from: float | None = None
    rating_to: float | None = None
    start: int = Field(default=0, ge=0)


class Explorer(BundledWidget):
    _bundle_name = "explorer"
    _about = traitlets.Dict().tag(sync=True)
    _page = traitlets.Dict().tag(sync=True)

    def __init__(self, frame: pd.DataFrame, language: Language) -> None:
        rows, self._language = _readable(frame), language
        self._frame, self._rows = frame.copy(deep=False), rows
        self._matching = rows
        about = {
            "language": language,
            "caption": provenance(frame, language),
            "total": f"{len(rows):,}",
            "group": "board" if "board" in rows else "course",
            "groups": sorted(rows["group"].value_counts().index[:_MOST_CHOICES]),
            "years": sorted(rows["year"].dropna().unique().tolist()),
            "rated": bool(rows["rating"].notna().any()),
        }
        super().__init__(_about=about, _page=self._filtered(_Filters()))

    @property
    def selection(self) -> pd.DataFrame:
        """The rows that pass the filters now set, with all their columns and provenance."""
        return self._frame.iloc[self._matching.index].copy()

    def __repr__(self) -> str:
        matching = label(
            "matching", self._language, count=self._page["count"], total=self._about["total"]
        )
        return f"{matching} {self._page['summary']} {self._about['caption']}"

    def _respond(self, request: dict[str, Any]) -> None:
        try:
            self._page = self._filtered(_Filters(**request))
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None

    def _filtered(self, filters: _Filters) -> dict[str, Any]:
        rows, words = self._rows, filters.keyword.split()
        if group := filters.group.strip():
            spelled = {name: course_key(name) for name in rows["group"].dropna().unique()}
            rows = rows[
                rows["group"].isin([n for n, key in spelled.items() if key == course_key(group)])
            ]
        for column in ("year", "rating"):
            low, high = (getattr(filters, f"{column}_{end}") for end in ("from", "to"))
            if low or high:
                rows = rows[rows[column].between(low or 0, high or 9_999).fillna(False)]
        for word in words:
            rows = rows[rows["words"].str.contains(word, case=False, regex=False)]
        self._matching = rows
        rated = rows[rows["counted"] & rows["rating"].notna()]
        years = rows["year"].value_counts().sort_index()
        bars = rating_counts(rated["rating"]) if self._rows["rating"].notna().any() else years
        return {
            "filters": filters.model_dump(),
            "count": f"{len(rows):,}",
            "summary": rating_summary(rated, self._language) if len(rated) else "",
            "bars": [[str(name), int(count)] for name, count in bars.items()],
            "rows": [
                _row(each, words) for each in rows[filters.start :][:_PAGE].to_dict("records")
            ],
            "previous": max(filters.start - _PAGE, 0) if filters.start else None,
            "next": filters.start + _PAGE if filters.start + _PAGE < len(rows) else None,
        }

    def _output_metadata(self) -> dict[str, Any]:
        return output_metadata(*privacy_of(self._frame))

    def _static_form(self) -> tuple[str, str]:
        return TEMPLATES.get_template("explorer.html").render(
            page=self._page, text=repr(self)
        ), repr(self)


def _readable(frame: pd.DataFrame) -> pd.DataFrame:
    inputs = Inputs(frame, [], allow_incomplete=True)
    given = inputs.frame = inputs.frame.loc[:, ~inputs.frame.columns.duplicated()].reset_index(
        drop=True
    )
    kinds = (
        ["comment"] if "comment" in given else ["title", "snippet", "text"] * ("topic_id" in given)
    )
    if not (texts := [given[name].pipe(as_text).fillna("") for name in kinds if name in given]):
        raise InvalidArgumentError(
            "The explorer takes reviews, with a comment column, or forum rows."
        )
    when = next((name for name in ("date", "created_at") if name in given), None)
    days = inputs.days(when) if when else pd.Series(pd.NaT, given.index, "datetime64[us, UTC]")
    if when == "created_at":  # the forum's days are Beijing's
        days = pd.to_datetime(given[when], utc=True, format="ISO8601") + pd.Timedelta(hours=8)
    rows = given[[name for name in (*_HEADING, "url") if name in given]]
    group = given.get("board", given.get("course", pd.Series(None, given.index)))
    return rows.assign(
        words=functools.reduce(lambda first, second: first + "\n" + second, texts),
        group=group.pipe(as_text),
        date=days,
        year=days.dt.year.astype("Int64"),
        rating=inputs.scores("rating"),
        counted=Groups(given, ()).counted,
    )


def _row(row: dict[Any, Any], words: list[str]) -> dict[str, Any]:
    """The odd `pieces` are the matches."""
    about = [cell_text(row[name]) for name in (*_HEADING, "date") if pd.notna(row.get(name))]
    wanted = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return {
        "about": " · ".join(about + [f"★ {row['rating']:g}"] * pd.notna(row["rating"])),
        "pieces": re.split(f"({wanted})", row["words"], flags=re.I) if words else [row["words"]],
        "url": web_link(row.get("url")),
    }
