"""The evidence of a server's whole life, numbered once and kept within bounds.

A consultation's log holds one turn at a time and forgets nothing. So each call works in a small
log of its own, which takes its numbers from here and hands back its evidence when it is done.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ...consultation.record._events import Asked, EvidenceAdded
from ...consultation.record._items import Evidence
from ...consultation.record._log import Log
from ...core.text._language import Language, say
from ._tool import NoSuchEvidence

MOST_RESULTS = 1_000
MOST_BYTES = 64 * 2**20

# The checker learns professors' names from evidence, so it gets the latest even if uncited.
_READ_FOR_NAMES = 40
_ID = re.compile(r"(?<![a-z])e(\d{1,6})", re.IGNORECASE)


class Kept(NamedTuple):
    evidence: Evidence
    frame: pd.DataFrame
    size: int


class _CallLog(Log):
    def __init__(self, numbers: Iterator[int]) -> None:
        super().__init__()
        self._numbers = numbers

    def _next_number(self) -> int:
        return next(self._numbers)


class EvidenceLog:
    """Use it on the background loop only. A number is never given out twice."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._kept: dict[str, Kept] = {}

    def __getitem__(self, evidence_id: str) -> Kept:
        if evidence_id not in self._kept:
            raise NoSuchEvidence(
                say(
                    f"There is no evidence {evidence_id}, or it is no longer kept. Look it up.",
                    f"没有证据 {evidence_id}，或它已不再保留。请重新查询。",
                )
            )
        return self._kept[evidence_id]

    def for_call(self, language: Language, students_words: str = "", *, citing: str = "") -> Log:
        """A log for one call, which starts with the evidence that the text `citing` names."""
        log = _CallLog(self._numbers)
        log.add(Asked(question=students_words or "-", language=language))
        for evidence, frame, _ in self._needed_by(citing) if citing else ():
            log.frames[evidence.id] = frame
            log.add(EvidenceAdded(evidence=evidence))
        return log

    def _needed_by(self, text: str) -> list[Kept]:
        wanted = {f"e{int(number)}" for number in _ID.findall(text)}
        wanted.update(list(self._kept)[-_READ_FOR_NAMES:])
        for id_, kept in reversed(self._kept.items()):
            if id_ in wanted and (source := _computed_from(kept.evidence)):
                wanted.add(source)
        return [kept for id_, kept in self._kept.items() if id_ in wanted]

    def keep(self, log: Log, evidence: list[Evidence]) -> list[Kept]:
        """Take over what a call has found. The oldest evidence makes room for it."""
        added = []
        for each in evidence:
            frame = log.frames[each.id].copy(deep=False)
            frame.attrs = {}  # they hold the raw replies
            added.append(Kept(each, frame, int(frame.memory_usage(deep=True).sum())))
        self._kept |= {kept.evidence.id: kept for kept in added}
        size = sum(kept.size for kept in self._kept.values())
        for id_, kept in list(self._kept.items()):
            is_full = len(self._kept) > MOST_RESULTS or size > MOST_BYTES
            source = _computed_from(kept.evidence)
            if is_full or (source and source not in self._kept):
                size -= self._kept.pop(id_).size
        return added


def _computed_from(evidence: Evidence) -> str | None:
    return evidence.lookup.of if evidence.lookup else None
