"""What the checker reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..core.text._language import say
from ._text import phrase_at

Verdict = Literal["verified", "given", "uncited", "unverified"]
Basis = Literal["reference", "typed"]


@dataclass(frozen=True)
class Cell:
    evidence_id: str
    row: int | None
    """Counted from 1. None, like `column`, for the number of rows."""
    column: str | None
    value: str
    words: str = field(default="", compare=False)
    """The value together with its meaning."""

    def __str__(self) -> str:
        if self.row is None:
            return f"{self.evidence_id} has {self.value} rows"
        if self.column is None:
            return f"{self.evidence_id}.{self.row} is {self.value[:300]}"
        value = self.value if len(self.value) <= 300 else f"{self.value[:300]}[CUT]"
        return f"{self.evidence_id}.{self.row} has {self.column} = {value}"


@dataclass(frozen=True)
class Check:
    """One figure or quotation, at `start:end` of the text."""

    text: str
    start: int
    end: int
    verdict: Verdict
    cell: Cell | None = None
    """The cell that bears it out or, if it fails, the one that it should agree with."""
    reason: str = ""
    basis: Basis = "typed"
    """`reference` where code wrote the value, and `typed` where a model or a person did."""

    @property
    def has_tick(self) -> bool:
        """Code wrote it, with its meaning. A typed figure that is found is only a match."""
        return self.basis == "reference" and self.verdict == "verified"

    @property
    def ok(self) -> bool:
        return self.verdict in ("verified", "given")

    def __str__(self) -> str:
        return self.told_as(self.text[:80])

    def told_as(self, phrase: str) -> str:
        detail = " ".join(filter(None, [self.reason, f"{self.cell}." if self.cell else ""]))
        return f"{phrase}: {self.verdict}. {detail}".strip()


@dataclass(frozen=True)
class Verification:
    figures: tuple[Check, ...]
    text: str = field(default="", compare=False)

    @property
    def ok(self) -> bool:
        """No figure or quotation failed. This says nothing of the claims that have neither."""
        return all(figure.ok for figure in self.figures)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = (
            f.told_as(f"“{phrase_at(self.text, f.start, f.end) or f.text}”") for f in self.figures
        )
        return "\n".join(lines) or say(
            "No figure or quotation to check.", "没有需要核对的数字或引文。"
        )


@dataclass(frozen=True)
class Fact:
    """What code says of a cited row, as plain text."""

    text: str
    citation: str
    """Such as `e2.1`, or `e2` for a frame as a whole."""
    source: str = ""
    """Where the row comes from, in words."""
    beside: bool = True
    """It is shown beside the sentences that cite it, since code did not write all of them."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    """In Markdown, with its references written out."""
    figures: tuple[Check, ...]
    facts: tuple[Fact, ...]

    @property
    def ok(self) -> bool:
        return all(figure.ok for figure in self.figures)
