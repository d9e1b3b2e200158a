"""What the model and the student are told about the checks that failed."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..core.text._language import Language, Phrase, speaking
from ..core.text._messages import listed
from ._results import Check
from ._text import phrase_at

_MOST_REPORTED = 12

_UNVERIFIED = Phrase(
    "Unverified, so do not rely on: {phrases}.", "以下内容未能核实，请勿依赖：{phrases}。"
)
_SOURCE_SAYS = Phrase("“{phrase}” (the source says: {words})", "“{phrase}”（来源中为：{words}）")


def for_model(text: str, figures: Sequence[Check], hidden: Collection[str] = ()) -> str:
    """Empty if nothing failed. `hidden` is the evidence that the model may not read."""
    told = []
    for check in figures:
        if not check.ok:
            cell = f" {check.cell}." if check.cell and check.cell.evidence_id not in hidden else ""
            told.append(f"“{phrase_at(text, check.start, check.end)}”: {check.reason}{cell}")
    return " ".join(list(dict.fromkeys(told))[:_MOST_REPORTED])


def for_student(text: str, figures: Sequence[Check], language: Language) -> str:
    """Empty if nothing failed."""
    told: dict[str, str] = {}
    for check in figures:
        if not check.ok:
            phrase, cell = phrase_at(text, check.start, check.end), check.cell
            if cell and check.basis == "typed" and 0 < len(cell.words) <= 80:
                told[phrase] = _SOURCE_SAYS.say(language, phrase=phrase, words=cell.words)
            told.setdefault(phrase, f"“{phrase}”")
    with speaking(language):
        return _UNVERIFIED.say(phrases=listed(list(told.values()))) if told else ""
