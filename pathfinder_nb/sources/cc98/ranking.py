"""Turns a keyword into terms, and puts the topics that match them in order."""

from __future__ import annotations

import functools
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ...core.arguments import clean_text
from ...core.http import Reply
from ...core.text import BM25, folded
from .wire import Post, Topic, moment

# Turns a keyword into terms to match and variants to search for.

_HAN = "\u3400-\u9fff"
_RUN = re.compile(rf"([{_HAN}]+)|[^\W_{_HAN}]+(?:[._'-][^\W_{_HAN}]+)*[+#]*")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code).isalnum()}
_NARROW |= {ord("＋"): ord("+"), ord("＃"): ord("#")}

# Model-written. A general dictionary cuts these into single characters.
_CAMPUS_WORDS = (
    "保研 推免 预推免 直博 考研 考公 选调 夏令营 套磁 绩点 均绩 综测 国奖 历年卷 回忆卷 水课 选课"
    " 退课 补选 抢课 给分 捞人 挂科 重修 缓考 体测 通识 通识课 辅修 双学位 转专业 小学期 短学期"
    " 二课 三课 四课 思政 毛概 马原 史纲 习概 军理 形策 微甲 线代 大物 普化 概统 数分 高代 计组"
    " 竺院 计院 信电 紫金港 玉泉 西溪 华家池 之江 海宁 秋招 春招 内推 校招 毕设 开题 先修 先修课"
    " 交换生 学分 面经 外保 本校 导师 组会"
)
_FILLERS = (
    "的 地 得 了 着 过 吗 呢 吧 啊 和 与 及 或 在 是 有 被 把 对 请问 如何 怎么 怎样 怎么样 什么 "
    "哪些"
    " 哪个 有没有 关于 有关 相关 一个 一些 一下 可以 应该 我 我们 个 里 内 中 上 时 边 旁 去"
)
_PASSAGE_LEAD, _PASSAGE_LENGTH = 65, 220
_PLENTY = 10
_LONGEST_WORD = 4
"""More Chinese characters than this between two spaces or commas are a clause."""
_WORD_FREQUENCY = 2_000


def as_typed(value: object, longest: int = 60) -> str:
    """Commas separate words. Other punctuation stays wide, since titles match as written."""
    clean_text(value, longest=longest)
    return " ".join(re.sub("[,，、;；]", " ", str(value)).translate(_NARROW).split()) or str(value)


@functools.lru_cache(maxsize=4096)
def comparable(text: str) -> str:
    """Folded, and in simplified characters. Each character keeps its place."""
    return folded(simplified(text))


def simplified(text: str) -> str:
    converted: str = _converter().convert(text.encode(errors="replace").decode())
    return converted if len(converted) == len(text) else text


def passage(text: str, terms: Iterable[str]) -> str | None:
    """The words around the first of `terms` that the text has."""
    places = (comparable(text).find(comparable(term)) for term in terms)
    if (place := next((each for each in places if each >= 0), None)) is None:
        return None
    start = max(0, place - _PASSAGE_LEAD)
    end = start + _PASSAGE_LENGTH
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


@functools.cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@functools.cache
def _segmenter() -> Any:
    import rjieba

    segmenter = rjieba.Jieba()
    for word in _CAMPUS_WORDS.split():
        if not segmenter.has_word(word):
            segmenter.add_word(word, _WORD_FREQUENCY, None)
    return segmenter


def words_of(text: str) -> list[str]:
    words: list[str] = []
    for run in _RUN.finditer(text):
        words += _segmenter().cut(run[0]) if run[1] else [run[0]]
    return words


def terms_of(phrase: str, given: Sequence[str] | None) -> list[str]:
    """In their own case, which is how they are searched for, and in simplified characters."""
    if given:
        return _distinct(map(simplified, given))
    parts, terms = simplified(phrase).split(), []
    for part in parts:
        is_a_word = len(parts) > 1 and sum(map(len, _han_runs(part))) <= _LONGEST_WORD
        terms += [part] if is_a_word else [w for w in words_of(part) if w not in _FILLERS.split()]
    return _distinct(terms) or [phrase]


def variants_of(phrase: str, terms: Sequence[str]) -> list[str]:
    """The phrase, its terms in any order, and then each of its words, the longest first."""
    words = sorted(_words_in(terms), key=len, reverse=True)
    # The server is said to keep five words.
    together = " ".join(sorted(terms, key=len, reverse=True)[:5])
    if sorted(together.split()) == sorted(phrase.split()):
        together = phrase
    return _distinct([phrase, together, *(word for word in words if len(word) > 1)])


def last_resorts(terms: Sequence[str], hits: Mapping[str, int]) -> list[str]:
    """Smaller pieces. Chinese abbreviates by characters, so 线 代 finds 线性代数.

    The words with the fewest `hits` of their own are broken up first.
    """
    words = sorted(_words_in(terms), key=lambda word: (len(word) > 1, hits.get(word, 0)))
    words = [word for word in words if hits.get(word, 0) < _PLENTY]
    inner = [part for word in words for part in _segmenter().cut_for_search(word) if len(part) > 1]
    han = [word for word in words if _han_runs(word) == [word]]
    short = [word for word in han if len(word) <= 3]
    spaced = [" ".join(word) for word in short] if len(terms) == 1 else []
    return _distinct([*inner, *spaced, *"".join(short)])


def _words_in(terms: Sequence[str]) -> list[str]:
    finer = (word for term in terms for word in words_of(term) if word not in _FILLERS.split())
    return _distinct([*terms, *finer])


def feedback(phrase: str, terms: Sequence[str], titles: Sequence[str]) -> list[str]:
    """Pairs of characters that recur in near misses. They widen the search and prove nothing."""
    phrase, titles = folded(phrase), [folded(title) for title in titles]
    if sum(phrase in title for title in titles) >= 3:
        return []
    near = (t for t in titles if any(len(term) > 1 and folded(term) in t for term in terms))
    counts = Counter(
        p for title in near for p in dict.fromkeys(han_pairs(title)) if p not in phrase
    )
    return [pair for pair, count in counts.most_common(2) if count > 1]


def han_pairs(text: str) -> list[str]:
    return [run[at : at + 2] for run in _han_runs(text) for at in range(len(run) - 1)]


def _han_runs(text: str) -> list[str]:
    return re.findall(f"[{_HAN}]+", text)


def _distinct(texts: Iterable[str]) -> list[str]:
    found: dict[str, str] = {}
    for text in texts:
        found.setdefault(folded(text), text)
    return list(found.values())


# Grades the topics that a search found, and puts them in order.

Sort = Literal["relevance", "newest", "popular"]

TIERS = {
    "exact-title": "The title has the phrase",
    "exact-content": "The first post has the phrase",
    "all-words-title": "The title has every term",
    "all-words-content": "The first post has every term",
    "weak": "Only part of it matches",
}

_BM25 = BM25(saturation=0.5, length_effect=0.4)  # below the usual values, as titles are short
_BODY_WEIGHT, _PART_WEIGHT = 0.3, 0.7  # tuned on half of the queries of tests.bench.forum
# Candidates were picked for holding the words, which are far rarer in the forum as a whole.
_UNSEEN_FACTOR = 10


@dataclass
class Candidate:
    topic: Topic
    reply: Reply
    verification: Literal["not_checked", "checked", "unavailable"] = "not_checked"
    first_post: Post | None = None
    words: str = ""
    """The first post's own."""


class Ranking:
    def __init__(self, phrase: str, terms: Sequence[str]) -> None:
        self._phrase, self._terms = comparable(phrase), [comparable(term) for term in terms]
        self._words = [word for term in self._terms for word in words_of(term) or [term]]

    def tier(self, candidate: Candidate) -> str:
        texts = comparable(" ".join(candidate.topic["title"].split())), comparable(candidate.words)
        holds = [self._phrase in text for text in texts]
        holds += [all(term in text for term in self._terms) for text in texts]
        return list(TIERS)[[*holds, True].index(True)]

    def matched_terms(self, candidate: Candidate) -> list[str]:
        text = comparable(f"{candidate.topic['title']}\n{candidate.words}")
        return [term for term in self._terms if term in text]

    def snippet(self, candidate: Candidate) -> str | None:
        return passage(candidate.words, [self._phrase, *self._terms])

    def ordered(self, candidates: Sequence[Candidate], sort: Sort) -> list[Candidate]:
        titles = self._scores([each.topic["title"] for each in candidates])
        bodies = self._scores([each.words for each in candidates])

        def key(position: int) -> tuple[float, ...]:
            topic = candidates[position].topic
            posted = moment(topic.get("time"))
            age, views = -(posted.timestamp() if posted else 0), -(topic.get("hitCount") or 0)
            tier = list(TIERS).index(self.tier(candidates[position]))
            score = titles[position] + _BODY_WEIGHT * bodies[position]
            lead = {"relevance": 0, "newest": age, "popular": views}[sort]
            return lead, tier, -score, age, views, topic["id"]

        return [candidates[position] for position in sorted(range(len(candidates)), key=key)]

    def _scores(self, texts: Sequence[str]) -> list[float]:
        """BM25 among the candidates. A word that is missing gets credit for its characters."""
        texts = [comparable(text) for text in texts]
        usual = sum(map(len, texts)) / max(1, sum(map(bool, texts))) or 1

        @functools.cache
        def rarity(piece: str) -> float:
            return math.log(_UNSEEN_FACTOR * len(texts) / (1 + sum(piece in t for t in texts)))

        def presence(word: str, text: str) -> float:
            if word in text or word.isascii():
                return text.count(word)
            return _PART_WEIGHT * sum(rarity(c) for c in word if c in text) / sum(map(rarity, word))

        def score(text: str) -> float:
            weight = _BM25.weight_in(len(text) / usual)
            counts = ((word, presence(word, text)) for word in self._words)
            return sum(
                rarity(w) * min(n, 1) * _BM25.saturated(max(n, 1) * weight) for w, n in counts
            )

        return [score(text) for text in texts]
