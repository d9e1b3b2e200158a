"""One entry of a glossary."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from ..core.text._folding import folded

Status = Literal["approved", "draft", "retired"]

_SPELLINGS: dict[Status, str] = {
    "approved": "approved active current final official unofficial confirmed published accepted "
    "preferred standard valid reviewed inuse ok yes "
    "批准 核准 审核 审定 审核通过 通过 确认 定稿 发布 "
    "生效 启用 有效 正式 非正式 现行 在用 使用中 推荐 标准",
    "draft": "draft proposed pending provisional underreview inreview "
    "草案 草稿 待定 待审 待审核 待确认 审核中 暂定",
    "retired": "retired deprecated obsolete rejected inactive withdrawn superseded archived "
    "废弃 弃用 停用 作废 废止 失效 过时 驳回",
}
_STATUS_OF = {word: status for status, words in _SPELLINGS.items() for word in words.split()}
_STATUS_OF[""] = "approved"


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


def is_enforced(term: Term) -> bool:
    return "approved" in _statuses(term).values()


def is_retired(term: Term) -> bool:
    return set(_statuses(term).values()) == {"retired"}


def unknown_statuses(term: Term) -> list[str]:
    return [typed for typed, status in _statuses(term).items() if status is None]


def _statuses(term: Term) -> dict[str, Status | None]:
    """By what was typed. Merged rows may have several."""
    return {
        typed.strip(): _STATUS_OF.get(re.sub(r"[\W_]", "", folded(typed)).removeprefix("已"))
        for typed in term.status.split(";")
    }
