"""Which columns say what a frame's rows are about, and the rows' names in words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Column, Kind, as_text
from ...core.frames._origins import DERIVED, NOTEBOOK
from ...core.queries._meanings import columns_of, origins_of, schema_of
from ...core.text._language import Language, Phrase, say
from .._captions import cell_text
from .._labels import label

_LONGEST_NAME = 200
_PROFESSOR = ("professor_id", "professor")
_NAMED = Phrase("{name}: {value}", "{name}：{value}")
_NUMBERED = Phrase("id {id}", "编号 {id}")
_ALL = Phrase("All", "全部")
_NOT_GIVEN = Phrase("not given", "未填写")
_ANSWERS = {True: Phrase("yes", "是"), False: Phrase("no", "否")}


@dataclass(frozen=True, eq=False)
class Grouped:
    """A summary in which each group has one row."""

    rows: pd.DataFrame
    keys: tuple[str, ...]
    language: Language

    @classmethod
    def of(cls, frame: pd.DataFrame, figures: Sequence[str], language: Language) -> Grouped:
        """`figures` are the columns to draw. A row that `concat` repeated is kept once."""
        frame = frame.reset_index(drop=True)
        keys, added = _keys_and_added(frame, figures)
        rows = frame[~_repeats(frame, [*keys, *added, *figures])]
        for name in added:
            if _repeats(rows, keys).any() and rows[name].dtype.kind != "f":
                keys.append(name)
        clashes = _repeats(rows, keys)
        if clashes.any() and {DERIVED, NOTEBOOK} & set(origins_of(frame)):
            raise InvalidArgumentError(
                say(
                    "Some rows are about the same group but have different figures. Join the "
                    "reviews before you summarize them, or add a column that tells the rows apart.",
                    "有些行属于同一组，数字却不同。请先合并评价再做统计，或者加一列来区分这些行。",
                )
            )
        return cls(rows[~clashes], tuple(keys), language)

    def only(self, rows: pd.DataFrame) -> Grouped:
        return replace(self, rows=rows)

    def apart_from(self, *keys: str) -> Grouped:
        return replace(self, keys=tuple(key for key in self.keys if key not in keys))

    def names(self) -> pd.Series:
        """For each row, what tells it from the others, or else what they all share."""
        parts = list(self._words().values())
        telling = [part for part in parts if part.nunique() > 1] or parts
        if not telling:
            return pd.Series(_ALL.say(self.language), self.rows.index, object)
        names = [self._joined(each) for each in zip(*telling, strict=True)]
        return pd.Series(names, self.rows.index, object)

    def title(self, heading: str) -> str:
        """With what all the rows are about."""
        about = []
        for key, words in self._words().items():
            if words.nunique() == 1:
                about.append(words.iloc[0])
            elif key in ("professor", "course"):
                about.append(label(f"several_{key}s", self.language))
        if not about:
            return heading
        return _NAMED.say(self.language, name=heading, value=self._joined(about))

    def _joined(self, words: Sequence[str]) -> str:
        return ("，" if self.language == "zh" else ", ").join(words)

    def _words(self) -> dict[str, pd.Series]:
        declared, words = columns_of(self.rows), {}
        for key in self.keys:
            if key in _PROFESSOR:
                words["professor"] = self._professors()
            else:
                column = declared.get(key) or Column(key, Kind.TEXT, "")
                values = self.rows[key].astype(object).tolist()
                texts = [value_in_words(column, each, self.language) for each in values]
                words[key] = pd.Series(texts, self.rows.index, object)
        return words

    def _professors(self) -> pd.Series:
        """Those who share a name, or have none, get their ids."""
        rows = self.rows
        names = as_text(rows.get("professor", pd.Series(None, rows.index))).str[:_LONGEST_NAME]
        if "professor_id" not in rows:
            return names.fillna(_NOT_GIVEN.say(self.language))
        ids = [_NUMBERED.say(self.language, id=cell_text(each)) for each in rows["professor_id"]]
        tags = as_text(pd.Series(ids, rows.index, object))
        is_shared = tags.groupby(names).transform("nunique") > 1
        return names.mask(is_shared, names + " (" + tags + ")").fillna(tags)


def reviews_title(heading: str, reviews: pd.DataFrame, language: Language) -> str:
    """With the professor and the course that the reviews are about."""
    keys = [key for key in (*_PROFESSOR, "course") if key in reviews and reviews[key].notna().any()]
    rows = reviews[keys].drop_duplicates().reset_index(drop=True)
    return Grouped(rows, tuple(keys), language).title(heading)


def value_in_words(column: Column, value: Any, language: Language) -> str:
    """A subject, a term or a year speaks for itself. Any other value gets its column's label."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        text = _NOT_GIVEN.say(language)
    elif isinstance(value, bool):
        text = _ANSWERS[value].say(language)
    elif isinstance(value, pd.Timestamp) and value != value.normalize():
        text = value.isoformat(sep=" ")
    else:
        text = cell_text(value)[:_LONGEST_NAME]
        if column.subject or column.key or column.unit == "year":
            choice = column.choices.get(value)
            return (choice and choice.say(language)) or text
    name = column.label.say(language) if column.label else column.name
    return _NAMED.say(language, name=name, value=text)


def _keys_and_added(frame: pd.DataFrame, figures: Sequence[str]) -> tuple[list[str], list[str]]:
    """The declared subjects and what a statistic was grouped by; and columns added since."""
    schema, declared = schema_of(frame), columns_of(frame)
    # Beside `course_rating`, `rating` is not its mean over all courses but a review's own score.
    own = {name for name in (schema.by_name if schema else ()) if f"course_{name}" not in frame}
    if "prov_source" not in frame:
        own = {name for name in own if schema and schema.by_name[name].measure}
    keys: list[str] = []
    added: list[str] = []
    is_after_a_figure = False
    for name in frame.columns:
        column = declared.get(name)
        if name in figures:
            is_after_a_figure = True
        elif column and (column.subject or (column.key and name in own)):
            keys.append(name)
        elif name not in own and not name.startswith("prov_"):
            (added if is_after_a_figure else keys).append(name)
    return keys, added


def _repeats(rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    if not columns:
        return pd.Series(range(len(rows)), rows.index) > 0
    # As text, since a column may hold lists.
    cells = rows[list(dict.fromkeys(columns))]
    return cells.astype({k: str for k in cells if cells[k].dtype == object}).duplicated()
