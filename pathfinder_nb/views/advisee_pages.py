"""A page for each advisee, to open or to print. It is made from that student's case alone."""

from __future__ import annotations

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..core.columns import Column, Schema
from ..core.files import save_file, writing
from ..core.language import Phrase, current_language
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.queries import Call
from ..core.terms import term_of
from ..planning.caseload.cases import Case, plan_the_degree
from ..planning.caseload.columns import ROSTER
from ..planning.caseload.rosters import FEWEST_FOR_A_BAR, Caseload
from ..planning.columns import PLAN
from ..planning.recovery import recovery_of
from ..planning.recovery_words import recovery_as_text, standing_as_text
from ..requirements.checklist_frames import CHECKLIST, frame_of_audit
from ..requirements.checks import listing
from ..student.attempts import grade_in_words
from ..student.record_frame import RECORD
from ..student.standing import TERMS, cells_of_a_term, term_results
from .documents import Block, Document, Heading, Markup, Paragraph, Summary, Table, as_page
from .labels import cell_text, label
from .progress_page import progress_html

_LONGEST_STEM = 60
_MOST_LISTED = 20
_MARK = re.compile(rb'<meta name="generator" content="pathfinder-nb ([0-9a-f]{24})">')
_SUMMARY = ("status", "at_risk", "goal", "record_gpa", "units_earned")
_OF_A_SHORT_GOAL = ("remaining", "earliest_finish")

_PRIVATE = Phrase("Private: this page holds a student's grades.", "请勿公开：本页含有学生成绩。")
_STANDING = Phrase("Standing and GPA", "学业状况与绩点")
_PROGRESS = Phrase("Progress", "学业进度")
_PLAN = Phrase("A shortest plan", "一份最短的计划")
_RULE = Phrase("The rule, clause by clause", "逐条核对规定")
_COURSES = Phrase("The courses that were read", "已读入的课程")
_PAGES = Phrase("pages", "页")
_OLD_PAGES = Phrase(
    "{folder} still has earlier pages of students who are not in this roster, or whose identity is "
    "in doubt. They are out of date, so delete them if you no longer need them: {names}.",
    "{folder} 中还有以前生成的页面，其学生不在本次名册中或身份存疑。"
    "这些页面已过时，不再需要的话请删除：{names}。",
)


async def write_pages(call: Call[Any], made: Caseload, folder: Path) -> list[str]:
    """Returns what to warn of. A student whose identity is in doubt gets no page."""
    await in_thread(_make, folder)
    cases = [each for each in made.cases if not each.student.doubt]
    stems = Counter(_stem(each).casefold() for each in cases)
    written: set[str] = set()
    for case in cases:
        stem, mark = _stem(case), _mark(case)
        name = stem if stems[stem.casefold()] == 1 else f"{stem}-{mark[:8]}"
        await plan_the_degree(case, made.sources)
        await in_thread(_write, case, made, folder / f"{name}.html")
        written.add(f"{name}.html")
        if len(cases) >= FEWEST_FOR_A_BAR:
            call.steps, call.counted = (len(written), len(cases)), _PAGES
    old = await in_thread(_pages_besides, written, folder)
    return [_OLD_PAGES.say(folder=folder, names=listed(old, most=_MOST_LISTED))] if old else []


def _make(folder: Path) -> None:
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _pages_besides(names: set[str], folder: Path) -> list[str]:
    others = (each for each in sorted(folder.glob("*.html")) if each.name not in names)
    return [each.name for each in others if _mark_in(each)]


def _write(case: Case, made: Caseload, path: Path) -> None:
    language, mark = current_language(), _mark(case)
    exported = label("exported", language, day=f"{datetime.now(UTC):%Y-%m-%d}")
    blocks = [
        Paragraph(_PRIVATE.say(), "small print"),
        *blocks_of(case, made, is_printed=True),
        Paragraph([*notes_of(made), exported], "small print"),
    ]
    page = Document(name_of(case), language, blocks, generator=f"pathfinder-nb {mark}")
    save_file(path, as_page(page), suffix=".html", may_replace=lambda old: _mark_in(old) == mark)


def name_of(case: Case) -> str:
    return " · ".join(dict.fromkeys(filter(None, [case.student.name, case.student.id])))


def notes_of(made: Caseload) -> list[str]:
    return [*made.caveats, *([label("demo", current_language())] if made.is_demo else [])]


def blocks_of(case: Case, made: Caseload, *, is_printed: bool) -> Iterator[Block]:
    cells = case.cells | {"not_judged": "\n".join(case.doubts)}
    names = [*_SUMMARY, *(() if case.degree else _OF_A_SHORT_GOAL), "assumes", "not_judged"]
    filled = [ROSTER.by_name[name] for name in names if cells.get(name) not in (None, "")]
    yield Summary({heading_of(e): shown(e, cells[e.name]).splitlines() for e in filled})
    taken = [
        vars(each) | {"course": f"{each.course}: {grade_in_words(each.grade)}"}
        for each in case.record.attempts
    ]
    sections = {
        _STANDING: _standing(case),
        _PROGRESS: _progress(case, made, is_printed=is_printed),
        _RULE: _table(CHECKLIST, ("clause", "status", "reason"), case.clauses),
        _PLAN: [*map(Paragraph, case.plan_notes), *_plan(case)],
        _COURSES: [
            *_table(RECORD, ("term", "course", "units"), taken),
            *(Paragraph(each, "small print") for each in case.record.notes),
        ],
    }
    for title, blocks in sections.items():
        yield from [Heading(title.say()), *blocks] if blocks else []


def _standing(case: Case) -> list[Block]:
    record = case.record
    ways = (recovery_of(record, each) for each in case.shortfalls)
    lines = [*standing_as_text(record), *(recovery_as_text(each) for each in ways if each)]
    terms = [cells_of_a_term(each) for each in term_results(record.counted)]
    table = _table(TERMS, ("term", "units", "gpa", "overall_gpa", "standing"), terms)
    return [*map(Paragraph, dict.fromkeys(lines)), *table]


def _progress(case: Case, made: Caseload, *, is_printed: bool) -> list[Block]:
    if not (audit := case.degree and case.degree.degree):
        return []
    frame, notes = frame_of_audit(audit, demo=made.is_demo), list(audit.caveats())
    return [Markup(progress_html(frame, current_language(), notes, is_open=is_printed))]


def _plan(case: Case) -> list[Block]:
    """A whole degree has a row a term, since most of its courses need no reason."""
    if case.degree is None:
        return _table(PLAN, ("term", "course", "title", "units", "why"), case.plan or [])
    rows = []
    for term, own in itertools.groupby(case.plan or [], lambda row: row["term"]):
        courses = list(own)
        names = listing(row["course"] or row["title"] for row in courses)
        rows.append({"term": term, "course": names, "units": sum(e["units"] for e in courses)})
    return _table(PLAN, ("term", "course", "units"), rows)


def _table(schema: Schema, names: Iterable[str], rows: Iterable[Mapping[Any, Any]]) -> list[Block]:
    """Without the columns that no row fills."""
    rows = list(rows)
    columns = [schema.by_name[n] for n in names if any(e.get(n) not in (None, "") for e in rows)]
    cells = [[shown(column, row.get(column.name)) for column in columns] for row in rows]
    return [Table(list(map(heading_of, columns)), cells)] if columns else []


def heading_of(column: Column) -> str:
    return column.label.say() if column.label else column.name


def shown(column: Column, value: Any) -> str:
    if value in column.choices:
        return column.choices[value].say()
    if value is not None and column.unit == "own grade points":
        return f"{value:.3f}"
    is_a_term = value and column.name in ("term", "last_term", "earliest_finish")
    return term_of(value).say() if is_a_term else cell_text(value)


def _stem(case: Case) -> str:
    """Letters and digits only, so that a name cannot lead out of the folder."""
    return re.sub(r"\W+", "-", name_of(case)).strip("-")[:_LONGEST_STEM] or "student"


def _mark(case: Case) -> str:
    """Tells this student's earlier page from any other file of that name."""
    who = repr((case.student.name or case.student.id, case.student.id or None))
    return hashlib.sha256(who.encode(errors="replace")).hexdigest()[:24]


def _mark_in(path: Path) -> str | None:
    """None unless the file is an advisee's page."""
    try:
        with path.open("rb") as file:
            found = _MARK.search(file.read(500))
    except OSError:
        return None
    return found[1].decode() if found else None
