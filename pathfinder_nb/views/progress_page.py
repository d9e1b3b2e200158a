"""Progress as one page with no script. It reads the frame alone, so a saved one will do."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Language, Phrase, speaking
from ..requirements.degree.audit import summary_of
from .documents import Document, Markup, as_page
from .labels import TEMPLATES, label, web_link

_COLUMNS = {"major", "section", "clause", "status", "reason", "adjusted", "confirmed", "notes"}
_COLUMNS |= {"units_done", "units_in_progress", "units_left", "overlaps", "edition", "prov_url"}
_LONGEST_SHOWN = 220

_WORDS = {
    "title": Phrase("Progress to the degree", "学业进度"),
    "campus": Phrase("For every student", "全校统一要求"),
    "demo": Phrase("Invented campus", "虚构的演示校园"),
    "met": Phrase("met", "已满足"),
    "conditional": Phrase("in progress", "在修"),
    "unmet": Phrase("to do", "未完成"),
    "unknown": Phrase("ask an advisor", "须咨询顾问"),
    "unconfirmed": Phrase("unconfirmed", "未经证实"),
    "units": Phrase("{done:g} of {total:g} units", "{done:g} / {total:g} 学分"),
    "edition": Phrase("{edition} catalog", "{edition} 版课程目录"),
    "campus_source": Phrase("from the campus's rules", "依据学校规定"),
    "whole": Phrase("The catalog's words in full", "课程目录完整原文"),
    "key_unconfirmed": Phrase(
        "Unconfirmed: it rests on a reading of the catalog's prose, or on a rule that no source "
        "of ours confirms.",
        "未经证实：依据的是对课程目录文字的解读，或我们的资料无法证实的规定。",
    ),
}
_MARKS = {"met": "✓", "conditional": "…", "unmet": "○", "unknown": "?"}

Row = dict[Any, Any]


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[Row]

    def units(self, column: str) -> float:
        """Of a row that overlaps, only what it lacks beyond the others."""
        own = sum(row[column] or 0 for row in self.rows if not row["overlaps"])
        shared = (row[column] or 0 for row in self.rows if row["overlaps"])
        is_alone = all(row["overlaps"] for row in self.rows)
        return float(max([own, *shared]) if is_alone or column == "units_left" else own)

    @property
    def total(self) -> float:
        return sum(map(self.units, ("units_done", "units_in_progress", "units_left")))

    def share(self, column: str) -> int:
        """In hundredths. A section with no units goes by its rows."""
        if self.total:
            return round(100 * self.units(column) / self.total)
        return round(100 * self.count("met") / len(self.rows)) if column == "units_done" else 0

    def count(self, status: str) -> int:
        return sum(row["status"] == status for row in self.rows)


@dataclass(frozen=True)
class Group:
    """The sections of one program, or those of the campus."""

    program: str | None
    sections: list[Section]

    @property
    def edition(self) -> str | None:
        edition: str | None = self.sections[0].rows[0]["edition"]
        return edition

    @property
    def link(self) -> str | None:
        return web_link(self.sections[0].rows[0]["prov_url"])


def is_progress(frame: pd.DataFrame) -> bool:
    has_columns = _COLUMNS.issubset(frame.columns) and not frame.empty
    return has_columns and bool(frame["section"].notna().all())


def progress_html(
    frame: pd.DataFrame, language: Language, notes: Sequence[str] = (), *, is_open: bool = False
) -> str:
    """A frame that was saved has lost its `pf.info`, so its notes can be given."""
    return progress_sheet(frame, language, *notes_of(frame, language, notes), is_open=is_open)


def progress_sheet(
    frame: pd.DataFrame,
    language: Language,
    warnings: Sequence[str],
    small_print: Sequence[str],
    *,
    is_open: bool = False,
) -> str:
    return TEMPLATES.get_template("progress.html").render(
        groups=_groups(frame),
        summary=_summary(frame, language),
        warnings=warnings,
        notes=small_print,
        words=_words_in(language),
        marks=_MARKS,
        language=language,
        is_demo=any(frame.get("prov_demo", ())),
        is_open=is_open,
        longest=_LONGEST_SHOWN,
    )


def progress_text(frame: pd.DataFrame, language: Language) -> str:
    words, (warnings, small_print) = _words_in(language), notes_of(frame, language, ())
    lines = [_summary(frame, language), *warnings]
    for group in _groups(frame):
        lines.append(group.program or words["campus"])
        for section in group.sections:
            units = words["units"].format(done=section.units("units_done"), total=section.total)
            lines.append(f"  {section.title} · {units}" if section.total else f"  {section.title}")
            for row in section.rows:
                doubt = "" if row["confirmed"] else f" ({words['unconfirmed']})"
                status = f"{_MARKS[row['status']]} {words[row['status']]}{doubt}"
                lines += [f"    {status}: {row['clause']}", f"      {row['reason']}"]
    return "\n".join([*lines, *small_print])


def page(frame: pd.DataFrame, language: Language) -> bytes:
    blocks = [Markup(progress_html(frame, language, is_open=True))]
    return as_page(Document(_WORDS["title"].say(language), language, blocks))


def _words_in(language: Language) -> dict[str, str]:
    return {name: each.template(language) for name, each in _WORDS.items()}


def _summary(frame: pd.DataFrame, language: Language) -> str:
    with speaking(language):
        return summary_of(frame["status"])


def notes_of(
    frame: pd.DataFrame, language: Language, notes: Sequence[str]
) -> tuple[Sequence[str], list[str]]:
    """The warnings, and the small print."""
    warnings: Sequence[str] = ()
    with suppress(InvalidArgumentError):
        warnings, notes = info(frame).details.get("warnings", ()), notes or info(frame).notes
    small_print = [note for note in notes if note not in warnings]
    if not frame["confirmed"].all():
        small_print.insert(0, _WORDS["key_unconfirmed"].say(language))
    if any(frame.get("prov_demo", ())):
        small_print.append(label("demo_rows", language))
    return warnings, small_print


def _groups(frame: pd.DataFrame) -> list[Group]:
    """The programs come first, since they are what a student asks about."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    groups = []
    for program, own in itertools.groupby(rows, lambda row: row["major"]):
        sections: dict[str, list[Row]] = {}
        for row in own:
            sections.setdefault(row["section"], []).append(row)
        groups.append(Group(program, list(itertools.starmap(Section, sections.items()))))
    return sorted(groups, key=lambda group: group.program is None)
