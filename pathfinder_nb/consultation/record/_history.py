"""The log as a table that a person can pick a step from."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import pandas as pd

from ...core.text._language import say
from ._events import (
    Asked,
    Delivered,
    Ended,
    Event,
    EvidenceAdded,
    ModelCalled,
    QueryEnded,
    QueryStarted,
    RecordSet,
    Replied,
    Understood,
    Updated,
)


def history_frame(events: Sequence[Event]) -> pd.DataFrame:
    columns = {
        "turn": list(itertools.accumulate(int(isinstance(event, Asked)) for event in events)),
        "event": [event.kind for event in events],
        "detail": [_detail(event) for event in events],
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(events) + 1, name="step"))


def _detail(event: Event) -> str:
    match event:
        case Asked():
            return event.question
        case ModelCalled():
            return f"{event.model}: {event.input_tokens:,} tokens in, {event.output_tokens:,} out"
        case Understood():
            return event.reading.kind
        case Delivered():
            return ", ".join(en for en, _ in event.terms)
        case QueryStarted():
            return event.title
        case QueryEnded() | EvidenceAdded():
            found = event.evidence
            if found is None:
                return say("No result", "没有结果")
            return f"{found.id} ({found.status}): {found.title}"
        case RecordSet():
            return event.evidence.id if event.evidence else say("Cleared", "已清除")
        case Replied():
            return f"{event.evidence.id}: {event.text}"
        case Updated():
            ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
            return ", ".join([*ids, *event.removed]) or ", ".join(event.synced)
        case Ended():
            return event.status
