"""Which glossary a consultation uses, and where it looks for terms."""

from __future__ import annotations

from dataclasses import dataclass

from ._catalog import Catalog


@dataclass
class Audit:
    catalog: Catalog | None = None
    reasoning: bool = True
    tool_arguments: bool = False
    marker: str = ""
    """Opens each delta of terms. It is random and never saved, so nobody can imitate it."""
