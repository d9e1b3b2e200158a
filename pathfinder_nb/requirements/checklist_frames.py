"""The frame of a checklist: of a change-of-major rule, of a program, or of a whole degree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..core.columns import DERIVED, Column, Kind, Schema
from ..core.frames import derived_frame
from ..core.language import Phrase, say
from .degree.audit import Audit
from .degree.judged import Judged

_LISTS = ("remaining", "applied")


def _units(name: str, meaning: str, en: str, zh: str) -> Column:
    return Column(
        name,
        Kind.NUMBER,
        meaning,
        label=Phrase(en, zh),
        wording=Phrase("{value} unit{s}" + en.removeprefix("Units"), zh + " {value}"),
        measure="units",
        unit="units",
        privacy="personal",
    )


CHECKLIST = Schema(
    DERIVED,
    (
        Column(
            "major",
            Kind.TEXT,
            "The major or minor. Missing for a rule given as text, and for the campus's own rows",
            label=Phrase("Major", "专业"),
            subject="major",
        ),
        Column(
            "clause",
            Kind.TEXT,
            "The rule's own words. The clauses together are the whole rule",
            label=Phrase("The rule says", "规定原文"),
            wording=Phrase("the rule says {value}", "规定原文{value}"),
            measure="rule",
            prose=True,
            key=True,
        ),
        Column(
            "status",
            Kind.TEXT,
            "`met`, `unmet`, `unknown`, or `conditional` on the courses in progress",
            label=Phrase("Status", "状态"),
            choices={
                "met": Phrase("met by your record", "按你的记录已满足"),
                "conditional": Phrase(
                    "met if the courses in progress go well enough", "在修课程达到要求即可满足"
                ),
                "unmet": Phrase("not met", "未满足"),
                "unknown": Phrase("cannot be judged from your record", "无法根据你的记录判断"),
            },
            privacy="personal",
        ),
        Column(
            "reason",
            Kind.TEXT,
            "Why it has that status",
            label=Phrase("Why", "原因"),
            wording=Phrase("{value}", "{value}"),
            privacy="personal",
        ),
        Column(
            "remaining",
            Kind.TEXT,
            "A list of the courses left to take, by the shortest alternative",
            label=Phrase("Left to take", "还需修读"),
            privacy="personal",
        ),
        Column(
            "grade_needed",
            Kind.TEXT,
            "The lowest grade that reaches the GPA if each course still to come gets it",
            label=Phrase("Grade needed", "所需成绩"),
            wording=Phrase(
                "{value} or better in each course to come would reach the GPA",
                "余下每门课得 {value} 或以上即可达到绩点要求",
            ),
            measure="grade",
            privacy="personal",
        ),
        Column(
            "still_to_take",
            Kind.TEXT,
            "Of a change-of-major rule: the courses left, with alternatives and minimum grades",
            label=Phrase("Ways to finish", "完成方式"),
            privacy="personal",
        ),
        Column(
            "section",
            Kind.TEXT,
            "The heading that it is under. Missing in a change-of-major rule",
            label=Phrase("Section", "部分"),
            wording=Phrase("{value}", "{value}"),
        ),
        Column(
            "applied",
            Kind.TEXT,
            "A list of the courses that count for it, those in progress too",
            label=Phrase("Courses that count", "已计入的课程"),
            privacy="personal",
        ),
        _units("units_done", "Those of its passed courses", "Units done", "已完成学分"),
        _units("units_in_progress", "Those in progress", "Units in progress", "在修学分"),
        _units(
            "units_left",
            "By a shortest way; or the catalog's own figure, if we cannot judge its words",
            "Units left",
            "剩余学分",
        ),
        Column(
            "overlaps",
            Kind.FLAG,
            "Other rows count its units too, so leave it out of a sum",
            label=Phrase("Counted elsewhere?", "学分是否重复"),
            choices={
                True: Phrase("its units count elsewhere too", "其学分也计入其他要求"),
                False: Phrase("its units are its own", "其学分单独计算"),
            },
        ),
        Column(
            "confirmed",
            Kind.FLAG,
            "False if it rests on a reading, or on a campus rule that no source confirms",
            label=Phrase("Confirmed?", "是否已核实"),
            choices={
                True: Phrase("as published", "依据已公布的规定"),
                False: Phrase("unconfirmed", "未经证实"),
            },
        ),
        Column(
            "adjusted",
            Kind.TEXT,
            "The substitution or waiver that an advisor recorded",
            label=Phrase("Advisor's change", "顾问的调整"),
            wording=Phrase("{value}", "{value}"),
            privacy="personal",
        ),
        Column(
            "notes",
            Kind.TEXT,
            "Its footnotes in the catalog, and its reading if it has one, a line each",
            label=Phrase("Notes", "注"),
        ),
        Column(
            "edition",
            Kind.TEXT,
            "The catalog's, inferred from the day when its page was read",
            label=Phrase("Edition", "目录版本"),
            wording=Phrase("in the {value} catalog", "见 {value} 版课程目录"),
        ),
    ),
    shown=("clause", "status", "reason", "remaining"),
)


def checklist_frame(
    rows: Sequence[Mapping[str, Any]], *, complete: bool, demo: bool
) -> pd.DataFrame:
    return derived_frame(CHECKLIST, rows, complete=complete, demo=demo, lists=_LISTS)


def frame_of_audit(audit: Audit, *, demo: bool) -> pd.DataFrame:
    rows = list(map(_cells, audit.rows))
    return audit.carried_by(
        checklist_frame(rows, complete=audit.student.record.complete, demo=demo)
    )


def _cells(row: Judged) -> dict[str, Any]:
    source = row.program and row.program.source
    return {
        "major": row.program and row.program.name,
        "clause": row.words,
        "status": row.status,
        "reason": say(" ", "").join(dict.fromkeys([*row.reasons, *filter(None, [row.adjusted])])),
        "remaining": list(row.remaining),
        "section": row.section,
        "applied": list(row.applied),
        "units_done": row.done,
        "units_in_progress": row.in_progress,
        "units_left": row.left,
        "overlaps": row.overlaps,
        "confirmed": row.is_confirmed,
        "adjusted": row.adjusted,
        "notes": "\n".join(row.notes) or None,
        "edition": source and source.edition,
        "prov_url": source and source.url,
        "prov_as_of": source and source.read_at,
    }
