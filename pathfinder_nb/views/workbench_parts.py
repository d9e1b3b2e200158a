"""A consultation as JSON for its views, in parts that can be sent one at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from typing import Any

import pandas as pd

from ..advice.briefs import NO_MODEL
from ..advice.conditions import controls_of
from ..advice.request import Reading
from ..consultation.events import (
    SECTIONS,
    Board,
    Conclusion,
    Doubt,
    FollowUp,
    Section,
    Step,
    Visual,
)
from ..consultation.log import Log, Screen
from ..consultation.state import Answer, State, Turn
from ..consultation.visuals import PLAIN_CHARTS
from ..core.errors import InvalidArgumentError
from ..core.language import current_language
from ..evidence.lookups import usual_columns
from ..evidence.meanings import all_schemas
from ..evidence.store import Evidence
from ..evidence.wording import Check, Table, bare, fact_line, worded
from . import workbench_messages as shapes
from .chart import BUILDERS, plain
from .drawing import Drawing, custom
from .labels import provenance, web_link
from .markdown import apart_from_notes, cited_in_order, markdown_html
from .subject_charts import charts_in
from .svg import picture, svg_address
from .workbench_messages import EvidencePage, Heading, Row, ShowRows
from .workbench_sheets import has_sheet, sheet

# A few rows of one piece of evidence, in words, with where they came from.

_PAGE = 8
_LINKS = ("evidence_url", "url", "catalog_url", "source_url", "rmp_url", "prov_url")


def evidence_page(
    evidence: Evidence, frame: pd.DataFrame, place: ShowRows, consultation_name: str
) -> EvidencePage:
    """Rows count from 1 here, as they are cited."""
    table = Table(evidence.id, frame, {}, is_users=evidence.origin == "notebook")
    row = place.row if place.row in frame.index else None
    start = place.start or ((row or 1) - 1) // _PAGE * _PAGE + 1
    names = [name for name in usual_columns(evidence, frame) if name in table.columns]
    if place.column in table.columns and place.column not in names:
        names.insert(1, place.column)
    numbers = range(start, min(start + _PAGE, len(frame) + 1))
    cited = frame.loc[row:row] if row else frame
    addresses = cited.head(3).reindex(columns=_LINKS).to_numpy().ravel()
    return {
        "title": evidence.title,
        "fact": fact_line(table, row - 1) if row else "",
        "source": provenance(cited, current_language()),
        "notes": list(evidence.notes),
        "links": list(filter(None, dict.fromkeys(map(web_link, addresses)))),
        "input": evidence.lookup.of if evidence.lookup else None,
        "columns": [_heading(table, name) for name in names],
        "rows": [_row(table, number, names) for number in numbers],
        "previous": max(start - _PAGE, 1) if start > 1 else None,
        "next": start + _PAGE if start + _PAGE <= len(frame) else None,
        "python": _python(evidence, consultation_name),
    }


def _heading(table: Table, name: str) -> Heading:
    label = table.columns[name].label
    return {"name": name, "label": label.say() if label else name}


def _row(table: Table, number: int, names: list[str]) -> Row:
    return {"number": number, "cells": [_cell(table, number - 1, name) for name in names]}


def _cell(table: Table, position: int, name: str) -> str:
    value = table.value(position, name)
    if isinstance(value, str) and value in table.columns[name].choices:
        return worded(table, position, name)
    return bare(table, position, name) or "–"


def _python(evidence: Evidence, consultation_name: str) -> str:
    line = f'c.evidence["{evidence.id}"]'
    if evidence.lookup:
        line += f"  # from {' '.join(str(evidence.lookup).split())}"
    if consultation_name:
        return f'c = %pathfinder workbench "{consultation_name}"\n{line}'
    return line


# A board's visual, made ready to show: values filled in from evidence, or the reason why not.


def visual_part(visual: Visual, log: Log, state: State) -> shapes.Visual:
    drawing = error = None
    if visual.kind == "echarts":
        try:
            drawing = _drawing(visual, log, state)
        except InvalidArgumentError as fault:
            error = str(fault)
    return {
        "part": "visual",
        "section": visual.section,
        "turn": visual.turn,
        "kind": visual.kind,
        "title": drawing["title"] if drawing and visual.author == "code" else visual.title,
        "origin": visual.origin,
        "rationale": visual.rationale,
        "assumptions": visual.assumptions,
        "evidence_ids": list(visual.evidence_ids),
        "checked": visual.chart is not None,
        "error": error,
        "drawing": drawing,
        "markup": visual.markup,
        "script": visual.script,
        "data": visual.data,
        "height": visual.height,
    }


def report_error(log: Log, screen: Screen, section: str, error: str) -> None:
    if any(each.section == section and each.author == "model" for each in log.state.board.visuals):
        screen.render_errors[section] = error[:300]


def still_picture(part: shapes.Visual) -> str | None:
    """As an image, an SVG runs no script and loads nothing."""
    if part["kind"] == "svg":
        declared = '<svg xmlns="http://www.w3.org/2000/svg"'
        return svg_address(re.sub(r"<svg(?![^>]*xmlns=)", declared, part["markup"], count=1))
    return picture_if_any(part["drawing"]) if part["drawing"] else None


def picture_if_any(drawing: Drawing) -> str | None:
    try:
        return picture(drawing)
    except InvalidArgumentError:
        return None


def _drawing(visual: Visual, log: Log, state: State) -> Drawing:
    language = state.turns[visual.turn - 1].language if visual.turn else "en"
    if visual.chart is None:
        maps = {each.name: each.geo_json for each in visual.maps}
        return custom(visual.option, maps, language, title="", caption="", height=visual.height)
    frame = log.frames[visual.evidence_ids[0]]
    if visual.chart in PLAIN_CHARTS:
        return plain(visual.chart, frame, visual.columns, language)
    return BUILDERS[visual.chart](frame, language)


# The parts.

REPLACED_BY_A_QUESTION = ("plan", "follow_ups")


def recipes(log: Log, state: State) -> Iterator[tuple[str, partial[Any]]]:
    """Each part's key, and the function of the state that makes it.

    A part is made again only when the arguments that its function holds have changed.
    """
    own = dict(_on_the_board(log, state.board))
    former = {key: make for key, make in _on_the_board(log, state.former_board) if key not in own}
    for number, turn in enumerate(state.turns, 1):
        yield f"turn:{number}", partial(_turn, number, turn, log)
    for id_, answer in state.answers.items():
        yield f"answer:{id_}", partial(_answer, id_, answer)
    yield from ((key, partial(_retired, make.func, *make.args)) for key, make in former.items())
    yield from own.items()
    for evidence in state.evidence.values():
        yield f"evidence:{evidence.id}", partial(_evidence, evidence, evidence.id in state.former)
        if evidence.status == "success" and has_sheet(log.frames[evidence.id]):
            is_asked = 0 < evidence.turn <= state.turn  # it may be attached for the next question
            asked = state.turns[evidence.turn - 1] if is_asked else None
            yield f"sheet:{evidence.id}", partial(sheet, evidence, asked, log)


def _on_the_board(log: Log, board: Board) -> Iterator[tuple[str, partial[Any]]]:
    for section in SECTIONS:
        for item in getattr(board, section):
            scope = item.turn if section in REPLACED_BY_A_QUESTION else ""
            id_ = item.id or item.question  # a follow-up in an old file has no id
            yield f"item:{section}:{scope}:{id_}", partial(_item, section, item)
    for visual in board.visuals:
        yield f"visual:{visual.section}:{visual.turn}", partial(visual_part, visual, log)


def _retired(make: Callable[..., Any], *arguments: object) -> Any:
    """An earlier student's item or visual, which only its own question's cell still shows."""
    return make(*arguments) | {"retired": True}


def overview(state: State, screen: Screen) -> shapes.Overview:
    return {
        "part": "overview",
        "name": screen.name,
        "demo": state.campus == "demo" if state.campus else screen.is_demo,
        "language": state.language if state.turns else current_language(),
        "record": state.record_id,
        "programs": state.programs_id,
        "former_turns": state.former_turns,
        "pending": list(state.pending),
        "stale": list(state.board.stale),
    }


def _turn(number: int, turn: Turn, log: Log, state: State) -> shapes.Turn:
    standing = _standing_caveats()
    small_print = [each for each in turn.notices if each in standing]
    question: shapes.Question | None = None
    if asked := turn.clarification:
        options = list(asked.options)
        question = {"question": asked.question, "reason": asked.reason, "options": options}
    charts, marks = charts_in(turn, log.frames), (turn.figures, turn.terms, turn.facts)
    whole = markdown_html(turn.answer, state, *marks, turn.verdict, charts)
    html, notes = apart_from_notes(whole)
    return {
        "part": "turn",
        "turn": number,
        "question": turn.question,
        "language": turn.language,
        "status": turn.status,
        "html": html,
        "charts": list(charts.values()),
        "notes_title_html": notes.title_html,
        "notes_html": notes.html,
        "citations": _citations(turn.answer, state),
        "is_outdated": turn.is_outdated,
        "label": " ".join(small_print),
        "notices": [notice for notice in turn.notices if notice not in small_print],
        "removed": [{"text": each.text, "reason": each.reason} for each in turn.removed],
        "skipped": list(turn.skipped),
        "clarification": question,
        "reading": _reading(turn.reading),
        "controls": [
            {"name": name, "label": label, "value": value, "options": options}
            for name, label, value, options in controls_of(turn.brief or {}, turn.language)
        ],
        "can_ask_again": turn.brief is not None or not turn.is_brief,
        "is_memo": turn.is_memo,
        "figures": _figures(turn.figures),
        "usage": {
            "calls": turn.usage.calls,
            "input": f"{turn.usage.input_tokens:,}",
            "output": f"{turn.usage.output_tokens:,}",
        },
    }


def _standing_caveats() -> set[str]:
    """They are small print, where other notices are warnings. That posts are opinion is not."""
    origins = {each.origin for each in all_schemas() if each.origin.standing != "opinion"}
    return {*NO_MODEL, *(words for each in origins for caveat in each.caveats for words in caveat)}


def _citations(text: str, state: State) -> list[str]:
    return [citation.evidence_id for citation in cited_in_order(text, state)]


def _reading(reading: Reading | None) -> shapes.Reading | None:
    if reading is None or not reading.summary:
        return None
    return {
        "summary": reading.summary,
        "alternatives": [{"label": a.label, "brief": a.brief} for a in reading.alternatives],
    }


def _figures(checks: Sequence[Check]) -> shapes.Figures:
    return {
        "ticked": sum(check.has_tick for check in checks),
        "matched": sum(check.verdict == "verified" and not check.has_tick for check in checks),
        "failed": sum(not check.ok for check in checks),
    }


def _answer(id_: str, answer: Answer, _: State) -> shapes.Answer:
    return {
        "part": "answer",
        "id": id_,
        "turn": answer.turn,
        "question": answer.question,
        "text": answer.text,
    }


def _item(
    section: Section, item: Step | Conclusion | FollowUp | Doubt, state: State
) -> shapes.Item:
    status: shapes.ItemStatus | None = None
    detail = check = ""
    match item:
        case Step():
            status, text, detail = item.status, item.title, item.note
        case Conclusion():
            status, text = "unverified" if item.unverified else item.confidence, item.text
        case FollowUp():
            text, detail = item.question, item.reason
        case Doubt():
            status, text, detail, check = item.status, item.claim, item.reason, item.next_action

    def to_html(words: str) -> str:
        # Code's own steps and doubts hold titles and names, which are not Markdown.
        return escape(words) if item.author == "code" else markdown_html(words, state)

    if isinstance(item, Conclusion):
        html = markdown_html(text, state, item.figures, item.breaches, item.facts)
    else:
        html = to_html(text)
    cited = [] if isinstance(item, FollowUp) else list(item.evidence_ids)
    is_markdown = item.author != "code" or isinstance(item, Conclusion)
    in_text = _citations(text, state) if is_markdown else []
    return {
        "part": "item",
        "id": item.id or None,
        "section": section,
        "turn": item.turn,
        "by_person": item.author == "person",
        "status": status,
        "text": text,
        "check": check,
        "cited": cited,
        "html": html,
        "citations": in_text,
        "detail_html": to_html(detail),
        "check_html": to_html(check),
        "evidence_ids": [id_ for id_ in cited if id_ not in in_text],
        "brief": item.brief if isinstance(item, FollowUp) else None,
    }


def _evidence(evidence: Evidence, is_former: bool, _: State) -> shapes.Evidence:
    return {
        "part": "evidence",
        "id": evidence.id,
        "turn": evidence.turn,
        "title": evidence.title,
        "rows": evidence.rows,
        "date": f"{evidence.requested_at:%Y-%m-%d}",
        "days": evidence.age_in_days(),
        "failed": evidence.status == "error",
        "is_former": is_former,
    }
