"""The explorer widget. The rows stay in the kernel, and the page gets ten at a time."""

from __future__ import annotations

import functools
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import traitlets
from IPython.display import display, update_display

from ..core.arguments import clean_text
from ..core.codes import course_key, parse_code, split_courses, subject_of, usual_key, usual_subject
from ..core.columns import as_text
from ..core.errors import InvalidArgumentError
from ..core.frames import ResultInfo, attach_info, info
from ..core.language import Language, Phrase, say
from ..core.messages import listed
from ..core.names import fitting
from ..core.shell import running_shell
from ..evidence.meanings import privacy_of, stamp_of
from ..stats.inputs import PICKED, PICKED_BY_RATING, Inputs, how_picked
from ..stats.summaries import is_written, matches, phrase_pattern
from .documents import Block, Code, Items, Paragraph, Table, as_html
from .drawing import Grouped, checked_frame
from .explorer_messages import About, Comment, Filters, Page, Words
from .labels import cell_text, label, provenance, web_link
from .rating_charts import rating_counts, rating_summary
from .widget import BundledWidget

# The explorer's rows and themes, read once from the frames that it was given.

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


# Each filter three ways: the rows that pass it, its words, and the pandas that repeats it.

THEME = Phrase("Theme", "主题")

_PROFESSOR = Phrase("Professor", "教授")
_BETWEEN_ITEMS = re.compile("[,;，；、]")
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


def groups_meant(typed: str, groups: list[str]) -> list[str]:
    """Of "MAT 21A, 21B, ECS": two courses, and every course of a subject."""
    parts = [part.strip() for part in _BETWEEN_ITEMS.split(typed) if part.strip()]
    others = [part for part in parts if not any(map(str.isdigit, part))]
    courses = split_courses(", ".join(part for part in parts if part not in others))
    keys = {course_key(each) for each in (typed, *others, *courses)}
    keys |= {usual_key(key) for key in keys}
    subjects = {word for part in others for word in part.upper().split()}
    subjects |= {usual_subject(each) for each in subjects}
    return [
        name
        for name in groups
        if course_key(name) in keys or (parse_code(name) and subject_of(name) in subjects)
    ]


def people_meant(typed: str, names: list[str]) -> list[str]:
    """A name or a part of one, or several. "Lee, Ann" is one person if somebody is called so."""
    found = fitting(typed, names) or [
        name for part in _BETWEEN_ITEMS.split(typed) for name in fitting(part, names)
    ]
    return list(dict.fromkeys(found))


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
        conditions = [*self._group(), *self._professors(), *self._ranges()]
        conditions += [*self._keywords(), *self._theme()]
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
            names = groups_meant(typed, groups.dropna().unique().tolist())
            heading = label(self.rows.group, self.language)
            yield self._one_of(self.rows.group, groups, names, heading, typed)

    def _professors(self) -> Iterator[Condition]:
        if (typed := self.filters.professor.strip()) and "professor" in self.rows.table:
            people = as_text(self.rows.table["professor"])
            names = people_meant(typed, people.dropna().unique().tolist())
            yield self._one_of("professor", people, names, _PROFESSOR.say(self.language), typed)

    def _one_of(
        self, name: str, values: pd.Series, wanted: list[str], heading: str, typed: str
    ) -> Condition:
        column = self._column(name) if wanted else f"{self.variable}.index"
        words = _NAMED.say(self.language, name=heading, value=listed(wanted) or typed)
        return Condition(values.isin(wanted).to_numpy(bool), words, f"{column}.isin({wanted!r})")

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


# The explorer widget.

_PAGE = 10
_MOST_CHOICES = 300
_KEYWORD_HINT = Phrase('curve, exam*, "no slides"', '如 curve、exam*、"no slides"')
_COURSE_HINT = Phrase("ECS, or MAT 21A, 21B", "如 ECS 或 MAT 21A, 21B")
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
            groups=_choices(table, "group"),
            professors=_choices(table, "professor"),
            themes=[theme.name for theme in self._themes],
            years=sorted(table["year"].dropna().unique().tolist()),
            rated=bool(table["rating"].notna().any()),
            words=Words(
                theme=THEME.say(language),
                professor=_PROFESSOR.say(language),
                course_hint=_COURSE_HINT.say(language),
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
        if not self._picked:
            return rows
        # So that a statistic or a chart of these rows can say that they are no fair sample.
        about = ResultInfo((), None, None, (), ())
        with suppress(InvalidArgumentError):
            about = info(rows)
        notes = (each.say(self._language) for each in self._picked)
        return attach_info(rows, replace(about, notes=(*about.notes, *notes)))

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
        by_rating = (filters.rating_from or 1) > 1 or (filters.rating_to or 5) < 5
        ways = {PICKED: terms, PICKED_BY_RATING: by_rating and self._about["rated"]}
        self._picked = [caveat for caveat, is_used in ways.items() if is_used]
        self._matching = rows.index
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
        picked = dict.fromkeys([*how_picked(self._rows.frame), *self._picked])
        notes = (each.say(self._language) for each in picked)
        return " ".join([rating_summary(rated, self._language), *notes])

    def _bars(self, rows: pd.DataFrame) -> list[tuple[str, int]]:
        if self._about["rated"]:
            return list(rating_counts(rows["rating"].dropna()).items())
        return [(str(year), int(n)) for year, n in rows["year"].value_counts().sort_index().items()]

    def _static_form(self) -> tuple[str, str]:
        page = self._page
        rows = [
            [Paragraph(row["about"], "small print"), Paragraph("".join(row["pieces"]))]
            for row in page["rows"]
        ]
        blocks: list[Block] = [Paragraph(repr(self))]
        blocks += [Code(page["code"])] if page["filtered_by"] else []
        blocks.append(
            Table([name for name, _ in page["bars"]], [[str(n) for _, n in page["bars"]]])
        )
        return as_html([*blocks, Items(rows)]), repr(self)

    def _output_metadata(self) -> dict[str, Any]:
        holds = privacy_of(self._rows.frame)
        # Typed words are not known to be public, so an output that shows them gets no record.
        typed = [self._filters[name] for name in ("keyword", "group", "professor")]
        has_typed_words = any(typed) or self._themes
        return (
            {}
            if has_typed_words and holds in (("public",), ("picked",))
            else stamp_of(self._rows.frame)
        )

    def _ipython_display_(self) -> None:
        # The static form has an id, so that a saved notebook shows the filters last set.
        static = self._static_output(*self._static_form())
        self._show_live()
        self._output = self._output or uuid.uuid4().hex
        display(static, raw=True, display_id=self._output, metadata=self._output_metadata())


def _choices(table: pd.DataFrame, name: str) -> list[str]:
    if name not in table:
        return []
    return sorted(as_text(table[name]).value_counts().index[:_MOST_CHOICES])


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
