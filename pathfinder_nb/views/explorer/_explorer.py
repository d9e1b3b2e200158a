"""The explorer widget. The rows stay in the kernel, and the page gets ten at a time."""

from __future__ import annotations

import re
import uuid
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import traitlets
from IPython.display import display, update_display

from ...analysis.statistics._inputs import PICKED
from ...analysis.statistics._shares import phrase_pattern
from ...core._errors import InvalidArgumentError
from ...core._privacy import output_metadata
from ...core._shell import running_shell
from ...core.frames._info import ResultInfo, attach_info, info
from ...core.queries._frame_privacy import privacy_of
from ...core.text._language import Language, Phrase, say
from .._captions import cell_text, provenance
from .._labels import label
from .._links import web_link
from .._templates import TEMPLATES
from .._widget import BundledWidget
from ..charts._drawing import is_picked
from ..charts._ratings import rating_counts, rating_summary
from ._filtering import THEME, Filtering, terms_in
from ._rows import HEADING, Rows, themes_in
from ._shapes import About, Comment, Filters, Page, Words

_PAGE = 10
_MOST_CHOICES = 300
_KEYWORD_HINT = Phrase('curve, exam*, "no slides"', '如 curve、exam*、"no slides"')
_AS_PANDAS = Phrase("Copy as pandas", "复制为 pandas 代码")


class Explorer(BundledWidget):
    _bundle_name = "explorer"
    _about = traitlets.Dict().tag(sync=True)
    _filters = traitlets.Dict().tag(sync=True)
    _page = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        frame: pd.DataFrame,
        language: Language,
        themes: pd.DataFrame | pd.Series | None = None,
    ) -> None:
        self._rows, self._themes = Rows.of(frame), themes_in(themes, language)
        self._language, self._variable = language, _variable_of(frame)
        self._output: str | None = None
        table = self._rows.table
        about = About(
            language=language,
            caption=provenance(frame, language),
            total=f"{len(table):,}",
            group="board" if "board" in table else "course",
            groups=sorted(table["group"].value_counts().index[:_MOST_CHOICES]),
            themes=[theme.name for theme in self._themes],
            years=sorted(table["year"].dropna().unique().tolist()),
            rated=bool(table["rating"].notna().any()),
            words=Words(
                theme=THEME.say(language),
                keyword_hint=_KEYWORD_HINT.say(language),
                as_pandas=_AS_PANDAS.say(language),
            ),
        )
        super().__init__(_about=about)
        self._filter(Filters(theme=0 if len(self._themes) == 1 else None))

    @property
    def selection(self) -> pd.DataFrame:
        """The rows that pass the filters now set, with all their columns and provenance."""
        rows = self._rows.frame.iloc[self._matching].copy()
        if not self._is_picked:
            return rows
        # So that a statistic or a chart of these rows can say that they are no fair sample.
        about = ResultInfo((), None, None, (), ())
        with suppress(InvalidArgumentError):
            about = info(rows)
        return attach_info(rows, replace(about, notes=(*about.notes, PICKED.say(self._language))))

    def __repr__(self) -> str:
        page, about = self._page, self._about
        matching = label("matching", self._language, count=page["count"], total=about["total"])
        filters = f"{page['filtered_by']}." if page["filtered_by"] else ""
        return " ".join(filter(None, [filters, matching, page["summary"], about["caption"]]))

    def _respond(self, request: dict[str, Any]) -> None:
        self._filter(Filters(**request))
        if self._output:
            static, metadata = self._static_output(*self._static_form()), self._output_metadata()
            update_display(static, raw=True, display_id=self._output, metadata=metadata)

    def _filter(self, filters: Filters) -> None:
        if filters.theme is not None and filters.theme >= len(self._themes):
            raise InvalidArgumentError(say("There is no such theme.", "没有这个主题。"))
        theme = None if filters.theme is None else self._themes[filters.theme]
        filtering = Filtering(self._rows, filters, theme, self._variable, self._language)
        rows, words, code = filtering.result()
        terms = terms_in(filters.keyword) + ([theme.phrase] if theme else [])
        self._matching, self._is_picked = rows.index, bool(terms)
        start, end = filters.start, filters.start + _PAGE
        page = Page(
            count=f"{len(rows):,}",
            summary=self._summary(rows),
            filtered_by=words,
            code=code,
            bars=self._bars(rows),
            rows=[_comment(each, terms) for each in rows.iloc[start:end].to_dict("records")],
            previous=max(start - _PAGE, 0) if start else None,
            next=end if end < len(rows) else None,
        )
        with self.hold_sync():
            self._filters, self._page = filters.model_dump(), dict(page)

    def _summary(self, rows: pd.DataFrame) -> str:
        rated = rows.dropna(subset="rating")
        if rated.empty:
            return ""
        summary = rating_summary(rated, self._language)
        if self._is_picked or is_picked(self._rows.frame):
            return f"{summary} {PICKED.say(self._language)}"
        return summary

    def _bars(self, rows: pd.DataFrame) -> list[tuple[str, int]]:
        if self._about["rated"]:
            return list(rating_counts(rows["rating"].dropna()).items())
        return [(str(year), int(n)) for year, n in rows["year"].value_counts().sort_index().items()]

    def _static_form(self) -> tuple[str, str]:
        template = TEMPLATES.get_template("explorer.html")
        return template.render(page=self._page, text=repr(self)), repr(self)

    def _output_metadata(self) -> dict[str, Any]:
        holds = privacy_of(self._rows.frame)
        # Typed words are not known to be public, so an output that shows them gets no record.
        has_typed_words = self._filters["keyword"] or self._filters["group"] or self._themes
        return {} if has_typed_words and holds == ("public",) else output_metadata(*holds)

    def _ipython_display_(self) -> None:
        # The static form has an id, so that a saved notebook shows the filters last set.
        static = self._static_output(*self._static_form())
        self._show_live()
        self._output = self._output or uuid.uuid4().hex
        display(static, raw=True, display_id=self._output, metadata=self._output_metadata())


def _variable_of(frame: pd.DataFrame) -> str:
    variables = getattr(running_shell(), "user_ns", {})
    names = (name for name, value in list(variables.items()) if value is frame)
    return next((name for name in names if not name.startswith("_")), "frame")


def _comment(row: dict[Any, Any], terms: list[str]) -> Comment:
    about = [cell_text(row[name]) for name in HEADING if pd.notna(row.get(name))]
    if pd.notna(row["date"]):
        about.append(f"{row['date']:%Y-%m-%d}")
    if pd.notna(row["rating"]):
        about.append(f"★ {row['rating']:g}")
    pieces = [row["words"]]
    if terms:
        patterns = [_marked(term) for term in sorted(terms, key=len, reverse=True)]
        pieces = re.split(f"({'|'.join(patterns)})", row["words"], flags=re.IGNORECASE | re.ASCII)
    return Comment(about=" · ".join(about), pieces=pieces, url=web_link(row.get("url")))


def _marked(term: str) -> str:
    """A word that a star matches is marked to its end."""
    return phrase_pattern(term) + (r"\w*" if term.endswith("*") else "")
