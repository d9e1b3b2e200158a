"""One entry of a glossary."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.text._folding import folded

_DRAFT = ("draft", "proposed", "pending", "provisional", "草案", "草稿", "待定", "待审", "待审核")
_RETIRED = ("retired", "deprecated", "obsolete", "rejected", "废弃", "已废弃", "弃用", "停用")


@dataclass(frozen=True)
class Term:
    en: str
    zh: str
    aliases: tuple[str, ...] = ()
    status: str = ""
    school: str = ""
    level: str = ""
    conditions: str = ""
    forbidden: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


def wordings(term: Term) -> tuple[str, ...]:
    return (term.en, term.zh, *term.aliases)


def is_draft(term: Term) -> bool:
    return _statuses(term) <= set(_DRAFT)


def is_retired(term: Term) -> bool:
    return _statuses(term) <= set(_RETIRED)


def _statuses(term: Term) -> set[str]:
    """Merged rows may have several."""
    return {each.strip(" .。") for each in folded(term.status).split(";")}
