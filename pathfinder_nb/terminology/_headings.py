"""Which field of a term a spreadsheet's heading names."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..core.text._folding import folded

LANGUAGES = ("en", "zh")

_WORDS = {
    "en": "en eng english enus 英文 英语",
    "zh": "zh cn chinese zhcn simplified mandarin 中文 汉语 简体 中译",
    "aliases": "alias aliases abbr abbreviation abbreviations acronym acronyms synonym synonyms "
    "别名 别称 缩写 简称 同义词",
    "status": "status 状态",
    "school": "school schools institution 学校 院校",
    "level": "level levels 层次 层级 学段 级别",
    "conditions": "condition conditions usage 条件",
    "forbidden": "forbidden avoid donotuse banned prohibited 禁用 禁止 禁译 避免",
    "rules": "rule rules 规则",
}
_FILLERS = (
    "approved preferred official standard source target term terms name names wording word words "
    "text translation translations equivalent full and or of use to in "
    "名 名称 术语 译名 译文 译法 翻译 原文 词 词汇 词条 表述 对应 "
    "标准 规范 推荐 全称 和 及 适用 使用"
)
_FIELD_OF = {word: field for field, words in _WORDS.items() for word in words.split()}
_WORD = re.compile("|".join(sorted([*_FIELD_OF, *_FILLERS.split()], key=len, reverse=True)))

FIELDS = tuple(_WORDS)


def fields_of(headings: list[str], chosen: Mapping[str, str]) -> list[str | None]:
    """`chosen` is the heading that the user has named for a field, which then has no other."""
    named = {_plain(heading): field for field, heading in chosen.items()}
    guessed = (None if (field := _field(each)) in chosen else field for each in headings)
    return [named.get(_plain(each), field) for each, field in zip(headings, guessed, strict=True)]


def _field(heading: str) -> str | None:
    without_remark = re.sub(r"\(.*\)", "", folded(heading[:100]))
    return _named_by_every_word(_plain(heading)) or _named_by_every_word(_plain(without_remark))


def _named_by_every_word(plain: str) -> str | None:
    """So that "English notes" names nothing, and "English abbreviation" the aliases."""
    words = _WORD.findall(plain)
    fields = {_FIELD_OF[word] for word in words if word in _FIELD_OF}
    fields = fields - set(LANGUAGES) or fields
    return fields.pop() if "".join(words) == plain and len(fields) == 1 else None


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", folded(heading[:100]))
