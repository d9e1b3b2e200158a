"""A plan as HTML and as text, for the live board, its static form, the workbench and the page."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Language, Phrase
from ..student.campus import campus_rules
from . import plan_layout
from .documents import Table, as_html
from .labels import TEMPLATES, date_span, label
from .plan_layout import Card, Column, arrows_of, columns_of
from .plan_words import words_in

_MOST_IN_A_ROW = 4

_SOURCE = Phrase("Worked out from the catalog as read on {day}.", "根据 {day} 读取的课程目录算出。")
_PERSONAL = Phrase(
    "Worked out from the student's own record, unverified, and the catalog as read on {day}.",
    "根据学生自述（未经核实）的成绩记录和 {day} 读取的课程目录算出。",
)
_CATALOG_DATE = Phrase("The catalog is dated {days}.", "课程目录的日期为 {days}。")


@dataclass(frozen=True)
class Picture:
    """All that is shown of a plan."""

    columns: list[Column]
    summary: Sequence[str]
    changes: Sequence[str]
    warnings: Sequence[str]
    notes: Sequence[str]
    is_personal: bool
    language: Language
    full_time: float

    @classmethod
    def of(cls, frame: pd.DataFrame, language: Language, notes: Sequence[str] = ()) -> Picture:
        """A frame that was saved has lost its `pf.info`, so its notes can be given."""
        details: dict[str, Any] = {}
        with suppress(InvalidArgumentError):
            details, notes = info(frame).details, notes or info(frame).notes
        changes, warnings = details.get("changes", ()), details.get("warnings", ())
        is_personal = details.get("is_personal", set(frame.get("prov_source", ())) != {"derived"})
        small_print = [note for note in notes if note not in warnings]
        return cls(
            columns_of(frame, details.get("calendar", ()), details.get("unchosen", {})),
            [line for line in details.get("summary", ()) if line not in changes],
            changes,
            warnings,
            [*small_print, *_source(frame, language, is_personal)],
            is_personal,
            language,
            campus_rules().load.full_time,
        )

    @property
    def rows(self) -> list[dict[Any, Any]]:
        return [card.row for column in self.columns for card in column.cards]

    @property
    def is_demo(self) -> bool:
        return any(row.get("prov_demo") for row in self.rows)

    @property
    def is_by_year(self) -> bool:
        """A whole degree is too wide for one row, so it has a row a year, and no arrows."""
        return len(self.columns) > _MOST_IN_A_ROW and any(not row["course"] for row in self.rows)

    @property
    def seasons(self) -> list[str]:
        """Of a school year."""
        has_summers = any(column.term.season == "summer" for column in self.columns)
        return ["fall", "winter", "spring", *["summer"] * has_summers]

    @property
    def depth(self) -> int:
        """The most courses in one term."""
        return max((len(column.cards) for column in self.columns), default=0)

    @functools.cached_property
    def assumptions(self) -> dict[str, list[str]]:
        """Each with the courses that it is made for."""
        found: dict[str, list[str]] = {}
        for row in self.rows:
            for line in (row["assumes"] or "").splitlines():
                found[line] = list(dict.fromkeys([*found.get(line, ()), row["course"]]))
        return found

    @property
    def findings(self) -> list[tuple[Card, str]]:
        cards = (card for column in self.columns for card in column.cards)
        return [(card, line) for card in cards for line in card.findings]

    def note_on(self, column: Column) -> str:
        """The room up to full time, which a summer has none of; or else what has no card."""
        words, room = words_in(self.language), self.full_time - column.units
        if room > 0 and column.term.season != "summer":
            return words["room"].format(value=f"{room:g}")
        return words["unchosen"].format(value=f"{column.unchosen:g}") if column.unchosen else ""

    def html(self, part: str, **options: object) -> str:
        """`part` is a macro of board.html."""
        words = words_in(self.language)
        arrows = [] if self.is_by_year else arrows_of(self.columns)
        values = {"plan": self, "words": words, "arrows": arrows, "size": plan_layout}
        macros = TEMPLATES.get_template("board.html").make_module(values)
        return str(getattr(macros, part)(**options))

    def reasons(self) -> str:
        """Why each course is there, and the rule's own words, as a table in HTML."""
        words = words_in(self.language)
        rows = [
            [
                column.term.say(self.language),
                card.label,
                *(card.row[name] or "" for name in ("why", "rule")),
            ]
            for column in self.columns
            for card in column.cards
        ]
        return as_html([Table([words[name] for name in ("term", "course", "why", "rule")], rows)])

    def text(self) -> str:
        words, lines = words_in(self.language), [*self.summary, *self.changes, *self.warnings]
        for column in self.columns:
            units = words["units"].format(value=f"{column.units:g}")
            heading = [column.term.say(self.language), units, self.note_on(column)]
            lines.append(" · ".join(filter(None, heading)))
            lines += [f"  {card.label:8} {card.row['why']}" for card in column.cards]
        if self.findings:
            lines.append(words["findings"])
            lines += [f"  {c.row['course']} {words[c.mark]}: {line}" for c, line in self.findings]
        if self.assumptions:
            lines.append(words["assumptions"])
            lines += [f"  {', '.join(keys)}: {line}" for line, keys in self.assumptions.items()]
        return "\n".join([*lines, *self.notes])


def plan_html(frame: pd.DataFrame, language: Language, notes: Sequence[str] = ()) -> str:
    """With its own styles and no script. Without its styles it is still a list of terms."""
    return Picture.of(frame, language, notes).html("whole")


def _source(frame: pd.DataFrame, language: Language, is_personal: bool) -> list[str]:
    lines = []
    if day := date_span(frame, "prov_requested_at"):
        lines.append((_PERSONAL if is_personal else _SOURCE).say(language, day=day))
    if days := date_span(frame, "prov_as_of"):
        lines.append(_CATALOG_DATE.say(language, days=days))
    if any(frame.get("prov_demo", ())):
        lines.append(label("demo_rows", language))
    return [" ".join(lines)] if lines else []
