"""What a displayed workbench records of itself, for `share`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from ...core._privacy import output_metadata
from ...core.text._citations import citations_in
from ..record._items import SECTIONS
from ..record._log import Log
from ._assessment import Assessment
from ._evidence import FORUM, PERSONAL, Holds
from ._questions import names_used

_MOST_QUESTIONS = 5
_LONGEST_QUESTION = 1_000


def workbench_metadata(log: Log, turns: Collection[int] | None = None) -> dict[str, Any]:
    """Of a view that shows these turns with their items and evidence; by default all."""
    found = Assessment(log)
    numbers = [n for n in found.questions if turns is None or n in turns]
    holds = found.anywhere
    if holds and turns is not None:
        holds = frozenset().union(*_shown_in(found, turns))
    questions = (found.state.turns[n - 1].question for n in numbers[-_MOST_QUESTIONS:])
    names = [
        name for text in questions for name in names_used(text[:_LONGEST_QUESTION], found.names)
    ]
    return output_metadata("public", *holds, names=dict.fromkeys(names), beside=found.anywhere)


def _shown_in(found: Assessment, turns: Collection[int]) -> Iterator[Holds]:
    state = found.state

    def is_shown(number: int) -> bool:
        return min(number, state.turn) in turns  # what is attached for the next turn shows now

    ids = {each.id for each in state.evidence.values() if is_shown(each.turn)}
    for number in filter(is_shown, found.questions):
        yield found.questions[number] | found.prose(number)
        ids.update(each.evidence_id for each in citations_in(state.turns[number - 1].answer))
    for section in (*SECTIONS, "visuals"):
        for item in (each for each in getattr(state.board, section) if is_shown(each.turn)):
            yield found.item(item)
            ids.update(getattr(item, "evidence_ids", ()))
    for evidence in (state.evidence[id_] for id_ in ids if id_ in state.evidence):
        exposure = found.exposure(evidence)
        yield exposure.rows | exposure.selection | exposure.wording
        if evidence.forum:
            yield FORUM
    yield from (PERSONAL for each in state.answers.values() if is_shown(each.turn))
