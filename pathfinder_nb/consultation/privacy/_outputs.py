"""What a displayed workbench records of itself, for `share`."""

from __future__ import annotations

from typing import Any

from ...core._privacy import output_metadata
from ..record._log import Log
from ._assessment import Assessment
from ._questions import names_used

_QUESTIONS_IN_A_CELL = 5


def workbench_metadata(log: Log) -> dict[str, Any]:
    """Of the whole consultation, since every view of it shows the one board."""
    found = Assessment(log)
    questions = [turn.question[:1_000] for turn in found.state.turns[-_QUESTIONS_IN_A_CELL:]]
    names = [name for question in questions for name in names_used(question, found.names)]
    return output_metadata("public", *found.anywhere, names=dict.fromkeys(names))
