"""Each filter three ways: the rows that pass it, its words, and the pandas that repeats it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analysis.statistics._shares import is_written, matches, phrase_pattern
from ...core._errors import InvalidArgumentError
from ...core.frames._columns import as_text
from ...core.queries._arguments import clean_text
from ...core.text._codes import course_key
from ...core.text._language import Language, Phrase
from .._labels import label
from ._rows import FORUM_ZONE, Rows, Theme
from ._shapes import Filters

THEME = Phrase("Theme", "主题")

_TERM = re.compile(r'["“”＂]([^"“”＂]*)["“”＂]?|([^\s,，、"“”＂]+)')
_NAMED = Phrase("{name}: {value}", "{name}：{value}")


class Condition(NamedTuple):
    passes: np.ndarray
    words: str
    code: str


def terms_in(typed: str) -> list[str]:
    """Words, and phrases in quotation marks, as `pf.stats.keywords` takes them."""
    terms = (quoted or bare for quoted, bare in _TERM.findall(typed))
    try:
        return [clean_text(term) for term in terms if term.strip("* \u3000")]
    except ValueError as error:
        raise InvalidArgumentError(f"{error}.") from None


@dataclass(frozen=True, eq=False)
class Filtering:
    rows: Rows
    filters: Filters
    theme: Theme | None
    variable: str
    """What the notebook calls the frame."""
    language: Language

    def result(self) -> tuple[pd.DataFrame, str, str]:
        """The rows that pass, each review once; the filters in words; and the line of pandas."""
        conditions = [*self._group(), *self._ranges(), *self._keywords(), *self._theme()]
        table, code = self.rows.table, self.variable
        if conditions:
            table = table[np.logical_and.reduce([each.passes for each in conditions])]
            code += f"[{' & '.join(each.code for each in conditions)}]"
        if (repeats := table["id"].duplicated() & table["id"].notna()).any():
            ids = f"rows[{self._spelled('review_id')!r}]"
            table = table[~repeats]
            code += f".loc[lambda rows: ~{ids}.duplicated() | {ids}.isna()]"
        return table, " · ".join(each.words for each in conditions if each.words), code

    def _group(self) -> Iterator[Condition]:
        if typed := self.filters.group.strip():
            groups = self.rows.table["group"]
            names = [n for n in groups.dropna().unique() if course_key(n) == course_key(typed)]
            column = self._column(self.rows.group) if names else f"{self.variable}.index"
            words = self._words(self.rows.group, names[0] if names else typed)
            yield Condition(groups.isin(names).to_numpy(bool), words, f"{column}.isin({names!r})")

    def _ranges(self) -> Iterator[Condition]:
        filters, table = self.filters, self.rows.table
        ends = {
            "year_from": ("year", "ge", filters.year_from),
            "year_to": ("year", "le", filters.year_to),
            "rating_from": ("rating", "ge", filters.rating_from),
            "rating_to": ("rating", "le", filters.rating_to),
        }
        for name, (column, method, end) in ends.items():
            if end and table[column].notna().any():
                passes = getattr(table[column].astype(float), method)(end).to_numpy(bool)
                values = self._years() if column == "year" else self._ratings()
                yield Condition(
                    passes, self._words(name, f"{end:g}"), f"{values}.{method}({end:g})"
                )

    def _keywords(self) -> Iterator[Condition]:
        words = self.rows.table["words"]
        texts = [f"{self._column(name)}.fillna('')" for name in self.rows.texts]
        joined = texts[0] if len(texts) == 1 else "({})".format(" + '\\n' + ".join(texts))
        found = np.ones(len(words), bool)
        for term in terms_in(self.filters.keyword):
            passes = matches(words, [term])
            found &= passes
            code = f"{joined}.str.contains({phrase_pattern(term)!r}, case=False)"
            yield Condition(passes, self._words("keyword", term), code)
        # As in `pf.stats.keywords`, the stand-in for no comment mentions nothing.
        if self.filters.keyword.strip() and not is_written(words[found].str.strip()).all():
            code = f"~{joined}.str.strip().str.lower().isin(['', 'no comments'])"
            yield Condition(is_written(words.str.strip()), "", code)

    def _theme(self) -> Iterator[Condition]:
        if self.theme is None:
            return
        wanted, ids = list(self.theme.review_ids), self.rows.table["id"]
        column = f"{self.variable}.index"
        if ids.notna().any():
            column = self._column("review_id")
        else:  # a theme then names its reviews by the frame's index
            ids = as_text(pd.Series(self.rows.frame.index))
        words = _NAMED.say(self.language, name=THEME.say(self.language), value=self.theme.name)
        code = f"{column}.astype(str).isin({wanted!r})"
        yield Condition(ids.isin(wanted).to_numpy(bool), words, code)

    def _years(self) -> str:
        name = self.rows.date or "date"
        times = self._column(name)
        if not isinstance(self._given(name).dtype, pd.DatetimeTZDtype):
            times = f"pd.to_datetime({times}, utc=True, format='ISO8601')"
        if name == "created_at":
            times += f".dt.tz_convert({FORUM_ZONE!r})"
        return f"{times}.dt.year"

    def _ratings(self) -> str:
        if pd.api.types.is_numeric_dtype(self._given("rating")):
            return self._column("rating")
        texts = f"{self._column('rating')}.astype(str).str.replace(',', '.')"
        return f"pd.to_numeric({texts}, errors='coerce')"

    def _words(self, name: str, value: str) -> str:
        return _NAMED.say(self.language, name=label(name, self.language), value=value)

    def _spelled(self, name: str) -> str:
        """The frame's own spelling of a column."""
        return next(each for each in self.rows.frame.columns if str(each).strip().lower() == name)

    def _given(self, name: str) -> pd.Series:
        return self.rows.frame[[self._spelled(name)]].iloc[:, 0]

    def _column(self, name: str) -> str:
        return f"{self.variable}[{self._spelled(name)!r}]"
