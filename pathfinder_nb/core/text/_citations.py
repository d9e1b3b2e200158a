"""Citations in text: `[e3]` is a frame, `[e3.2]` its second row, and `[e1, e3.2]` is both."""

from __future__ import annotations

import re
from typing import NamedTuple

_ONE = r"e\d{1,6}(?:\.\d{1,9})?"
CITATION_GROUP = re.compile(rf"[\[【]\s*{_ONE}(?:\s*[,;，；、]\s*{_ONE})*\s*[\]】]", re.IGNORECASE)


class Citation(NamedTuple):
    evidence_id: str
    row: int | None

    def __str__(self) -> str:
        return self.evidence_id if self.row is None else f"{self.evidence_id}.{self.row}"


def citations_in(text: str) -> list[Citation]:
    return [
        Citation(f"e{int(number)}", int(row) if row else None)
        for group in CITATION_GROUP.finditer(text)
        for number, row in re.findall(r"(\d+)(?:\.(\d+))?", group[0])
    ]
