"""From a professor's name to an id. A name that fits two people is an error, never a guess."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ...core._errors import AmbiguousNameError, NotFoundError
from ...core._loop import together
from ...core.queries._arguments import items_of
from ...core.text._codes import has_chinese
from ...core.text._language import say
from ...core.text._messages import listed
from . import _wire
from ._client import PAGE_SIZE, CourseScopeCall, get

_TITLE = re.compile(r"^(?:dr|prof|professor)\.?\s+", re.IGNORECASE)
_MOST_FRAGMENTS = 3


class Who(NamedTuple):
    id: int
    name: str | None
    """None when asked for by id: the name would cost the server one more request."""


async def resolve_professors(
    call: CourseScopeCall, professors: int | str | Iterable[int | str]
) -> list[Who]:
    given: list[int | str] = items_of(professors)
    found = await together(_resolve(call, professor) for professor in given)
    names = {who.id: who.name for who in found if who.name}
    return list(dict.fromkeys(Who(who.id, names.get(who.id)) for who in found))


async def _resolve(call: CourseScopeCall, professor: int | str) -> Who:
    if isinstance(professor, int):
        return Who(professor, None)
    name = _TITLE.sub("", professor)
    words = _words(name)
    near: dict[int, _wire.Professor] = {}
    for query in _queries(name):
        found, reply = await get(
            call, "/search", _wire.Search, q=query, type="professor", limit=PAGE_SIZE
        )
        hits = found["professors"]
        near |= {hit["id"]: hit for hit in hits}
        whole_name = [hit for hit in hits if _words(hit["name"]) == words]
        fitting = whole_name or [hit for hit in hits if words <= _words(hit["name"])]
        cut_off = len(hits) == PAGE_SIZE  # a namesake may lie past the cut
        if len(fitting) == 1 and not cut_off:
            return Who(fitting[0]["id"], fitting[0]["name"])
        if fitting:
            candidates = [_describe(hit) for hit in fitting]
            raise AmbiguousNameError(
                say(
                    f"{professor!r} may mean more than one professor; give an id or a fuller "
                    f"name: {listed(candidates)}.",
                    f"{professor!r} 可能指不止一位教授，请给出编号或更完整的姓名："
                    f"{listed(candidates)}。",
                ),
                candidates=candidates,
            )
    similar = listed([_describe(hit) for hit in near.values()])
    hint = say(f" Similar names: {similar}.", f"相近的姓名：{similar}。") if near else ""
    if has_chinese(name):
        hint = say(
            " CourseScope has names in Latin letters only.",
            "CourseScope 中的姓名只有拉丁字母的写法。",
        )
    raise NotFoundError(
        say(f"No professor is called {professor!r}.{hint}", f"没有叫 {professor!r} 的教授。{hint}"),
        url=reply.url,
        status=reply.status,
        code="professor_not_found",
    )


def _queries(name: str) -> list[str]:
    """The name, then its longest unaccented pieces: the service cannot match `Élodie` itself."""
    fragments = sorted(re.findall("[A-Za-z]{2,}", name), key=len, reverse=True)
    whole = " ".join(name.replace(",", " ").split()) or name
    # A lone `elodie` has no other piece to find her by.
    without_initial = [whole[1:]] if fragments == [whole] and len(whole) > 3 else []
    return list(dict.fromkeys([whole, *fragments[:_MOST_FRAGMENTS], *without_initial]))


def _words(name: str) -> frozenset[str]:
    """Without order, case, accents or apostrophes, so that `oneil, SEÁN` is Sean O'Neil."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return frozenset(re.findall(r"\w+", re.sub("['’\u0300-\u036f]", "", letters)))


def _describe(professor: _wire.Professor) -> str:
    department = professor.get("department") or say("no department", "院系不详")
    return f"{professor['name']} (id {professor['id']}, {department})"
