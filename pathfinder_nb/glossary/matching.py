"""A glossary's entries, and finding them in text in one pass."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import numpy.typing as npt
from ahocorasick_rs import AhoCorasick, MatchKind

from ..core.text import folded, folded_codes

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
_WITH_BRACKETS = re.compile(r"([^(（]*[^(（\s])\s*[(（]\s*([^()（）]*[^()（）\s])\s*[)）]")
_ABBREVIATION = re.compile(r"[A-Z][A-Z\d./&-]+s?|Ph\.?D\.?")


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
    names = (each for name in (term.en, term.zh, *term.aliases) for each in _names_in(name))
    return tuple(dict.fromkeys(names))


def _names_in(written: str) -> list[str]:
    """ "General Education (GE)" gives two more names. In "quarter (academic)" one is a remark."""
    if not (parts := _WITH_BRACKETS.fullmatch(written)):
        return [written]
    name, bracketed = parts.groups()
    is_a_name = _ABBREVIATION.fullmatch(name) or _ABBREVIATION.fullmatch(bracketed)
    return [written, name, bracketed] if is_a_name else [written, name]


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


# Text and terms alike get these round each Latin word. The longest match then ends at a word's
# end by itself, where a filter afterwards would lose the shorter term inside a rejected one.
_WORD_START, _WORD_END = 2, 3
_FIRST_SCRIPT_WITHOUT_SPACES = 0x0E00


@dataclass
class Meaning:
    """One spelling may be right for some terms, and a forbidden translation of others."""

    approved: list[Term] = field(default_factory=list)
    forbidden: list[Term] = field(default_factory=list)


class Hit(NamedTuple):
    start: int
    end: int
    meaning: Meaning


class Matcher:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = tuple(terms)
        self.by_name = {(t.en, t.zh): t for t in terms if not is_retired(t)}
        entries = [
            (spelling, term, is_approved)
            for term in self.by_name.values()
            for is_approved, spellings in ((True, wordings(term)), (False, term.forbidden))
            for spelling in spellings
            if is_approved or is_enforced(term)
        ]
        patterns = _marked("\0".join(spelling for spelling, _, _ in entries))[0].split("\0")
        meanings: dict[str, Meaning] = {}
        for pattern, (_, term, is_approved) in zip(patterns, entries, strict=False):
            meaning = meanings.setdefault(pattern, Meaning())
            (meaning.approved if is_approved else meaning.forbidden).append(term)
        self._meanings = list(meanings.values())
        self._automaton = AhoCorasick(list(meanings), matchkind=MatchKind.LeftmostLongest)

    def hits(self, text: str) -> list[Hit]:
        marked, origins = _marked(text)
        if not (found := self._automaton.find_matches_as_indexes(marked)):
            return []
        patterns, starts, ends = np.array(found).T
        meanings = map(self._meanings.__getitem__, patterns.tolist())
        return list(map(Hit, origins[starts].tolist(), (origins[ends - 1] + 1).tolist(), meanings))


@functools.cache
def _classes() -> tuple[npt.NDArray[np.bool_], npt.NDArray[np.bool_]]:
    is_letter, is_space = np.zeros((2, 0x110000), dtype=bool)
    for code in (*range(_FIRST_SCRIPT_WITHOUT_SPACES), *range(0x1E00, 0x2000)):
        is_letter[code], is_space[code] = chr(code).isalnum(), chr(code).isspace()
    is_space[[_WORD_START, _WORD_END]] = True
    return is_letter, is_space


def _marked(text: str) -> tuple[str, npt.NDArray[np.int32]]:
    """Folded, with single spaces and word marks; and where each character came from."""
    codes, (letters, spaces) = folded_codes(text), _classes()
    is_letter, is_space = np.pad(letters.take(codes), 1), np.pad(spaces.take(codes), 1)
    codes[is_space[1:-1]] = ord(" ")
    opens, closes = is_letter[1:-1] & ~is_letter[:-2], is_letter[1:-1] & ~is_letter[2:]
    widths = (~(is_space[1:-1] & is_space[:-2])).view(np.int8) + opens + closes
    origins = np.repeat(np.arange(len(codes), dtype=np.int32), widths)
    marked, ends = codes.take(origins), np.cumsum(widths, dtype=np.int32)
    marked[ends[opens] - widths[opens]] = _WORD_START
    marked[ends[closes] - 1] = _WORD_END
    return marked.tobytes().decode("utf-32-le"), origins
