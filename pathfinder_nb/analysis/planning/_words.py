"""Small pieces of a plan's sentences, in the current language."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ...core.text._language import say
from ...core.text._terms import SEASONS, Season


def joined(names: Iterable[str]) -> str:
    *rest, last = [*names] or [""]
    if not rest:
        return last
    return say(f"{', '.join(rest)} and {last}", "、".join([*rest, last]))


def sentences(parts: Iterable[str]) -> str:
    return say(" ", "").join(dict.fromkeys(parts))


def seasons_in_words(seasons: Collection[Season]) -> str:
    return joined(name.say() for season, name in SEASONS.items() if season in seasons)


def terms_in_words(count: int) -> str:
    return say("1 term" if count == 1 else f"{count} terms", f"{count} 个学期")


def units_in_words(count: float) -> str:
    return say("1 unit" if count == 1 else f"{count:g} units", f"{count:g} 学分")
