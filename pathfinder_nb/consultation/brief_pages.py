"""A brief as a model reads it: code's own words, and then the cells that it may refer to."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..advice.briefs import Brief
from ..advice.writer import MOST_FOR_A_MODEL
from ..core.columns import Schema
from ..core.hints import without_hints
from ..evidence.lookups import usual_columns
from ..evidence.meanings import columns_of, schema_of
from ..evidence.pages import Rows, caveat_lines
from ..evidence.wording import CheckedAnswer, citations_in
from ..planning.columns import PLAN
from ..requirements.checklist_frames import CHECKLIST
from .prompt import Context
from .verdicts import decision_of

_FEW_ROWS = 3
"""So few are shown with all their usual columns, and more with only those that the brief used."""
_EVERY_ROW: dict[Schema | None, tuple[str, ...]] = {
    PLAN: ("term", "course", "title", "units"),
    CHECKLIST: ("clause", "status", "reason"),
}
"""Advice on these may turn on any row, so all are shown, in a few columns."""


def brief_for_the_model(context: Context, brief: Brief, earlier: Collection[str]) -> str:
    """`earlier` is the evidence that was there before it."""
    if brief.choice:
        return f"Name one of these in program, or ask the student. {' '.join(brief.notices)}"
    if brief.answer is None:
        return without_hints(" ".join(brief.notices))
    context.log.checker.add_our_words("\n".join([*brief.notices, *brief.caveats]))
    verdict = brief.verdict.text if brief.verdict and decision_of(brief.request) else ""
    lines = [f"Code's verdict, shown if it is on the question: {verdict}"] if verdict else []
    rest = (each for each in _paragraphs(brief.answer.text, context.told) if each not in verdict)
    lines += ["Code's findings, as data. The student does not see them:", *rest]
    lines += caveat_lines(brief.notices, context.told)
    for id_ in (each for each in context.log.frames if each not in earlier):
        lines += _cells(context, id_, brief.answer)
    return "\n".join(lines)


def _paragraphs(text: str, told: set[str]) -> Iterator[str]:
    for paragraph in without_hints(text).split("\n\n"):
        if paragraph != ":::" and paragraph not in told:
            told.update([] if citations_in(paragraph) or paragraph[:3] == ":::" else [paragraph])
            yield paragraph.replace("::: details", "##")


def _cells(context: Context, id_: str, answer: CheckedAnswer) -> list[str]:
    """The rows in the order in which the brief cites them, so the most relevant come first."""
    evidence, frame = context.log.state.evidence[id_], context.log.frames[id_]
    cited = [each.row for each in citations_in(answer.text) if each.evidence_id == id_]
    rows = list(dict.fromkeys(filter(None, cited)))[:MOST_FOR_A_MODEL]
    if evidence.status == "empty":
        return [f"{id_}: nothing found.", *caveat_lines(evidence.notes, context.told)]
    if not cited or evidence.origin == "student":
        return caveat_lines(evidence.notes, context.told)
    columns = usual_columns(evidence, frame)
    if (schema := schema_of(frame)) in _EVERY_ROW:
        shown = "The student sees this whole as a table, so do not copy it out."
        return [shown, context.digest(Rows(id_, columns=_EVERY_ROW[schema]))]
    if not rows and len(frame) > _FEW_ROWS:
        heading = f"{id_}: {evidence.rows} rows, for read_evidence. Columns: {', '.join(columns)}"
        return [heading, *caveat_lines(evidence.notes, context.told)]
    cells = (each.cell for each in answer.figures if each.cell and each.cell.evidence_id == id_)
    used = [cell.column for cell in cells if cell.column]
    if len(rows) > _FEW_ROWS:
        declared = columns_of(frame)
        columns = [name for name in columns if name in declared and declared[name].subject]
    return [context.digest(Rows(id_, columns=[*columns, *used], only=rows))]
