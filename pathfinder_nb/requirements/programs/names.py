"""A program's title, and which program or track a student's words mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...core.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError
from ...core.language import say
from ...core.majors import major_key, majors_meant
from ...core.messages import listed
from ...core.names import closest, fitting, name_key

MINOR = "Minor"
LONGEST_NAME = 300

_DEGREES = {"Bachelor of Arts": "AB", "Bachelor of Science": "BS", MINOR: MINOR}
_TITLE = re.compile(rf"(?P<name>.+), (?P<degree>{'|'.join(_DEGREES)})(?P<own>, Individual)?")
_SPELLINGS = {
    "AB": r"bachelor of arts|a ?b|b ?a|文学学士",
    "BS": r"bachelor of science|b ?sc?|理学学士",
    MINOR: r"minor|辅修",
}
TRACK_WORD = re.compile(
    r"(?i)\b(?:tracks?|emphas[ie]s|options?|specializations?|concentrations?|plans?)\b"
)
_MARK = re.compile(r"^\(?(?:\d|[a-z])[.)] ")
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}


class Title(NamedTuple):
    whole: str
    name: str
    degree: str

    @classmethod
    def of(cls, text: str) -> Title | None:
        """None for a graduate program."""
        found = _TITLE.fullmatch(text)
        if found is None:
            return None
        return cls(text, found["name"] + (found["own"] or ""), _DEGREES[found["degree"]])


def split_track(asked: str) -> tuple[str, str | None]:
    """Of "Economics: Policy". No title has a colon, though a track's name may."""
    if not isinstance(asked, str) or not asked.strip() or len(asked) > LONGEST_NAME:
        raise InvalidArgumentError(
            say(
                'Name a major or a minor, as in "Economics" or "Statistics minor".',
                '请用英文名称给出专业或辅修，例如 "Economics" 或 "Statistics minor"。',
            )
        )
    name, *track = re.split("[:：]", asked, maxsplit=1)
    return name, "".join(track).strip() or None


def titles_meant(asked: str, degree: str | None, titles: Sequence[Title]) -> list[Title]:
    """A minor is meant only if it is asked for, or if no major fits as well."""
    name, own_degree = _without_degree(asked)
    degree = _degree_named(degree) if degree else own_degree
    of_degree = [each for each in titles if degree in (None, each.degree)]
    meant = majors_meant(name, [each.name for each in of_degree])
    found = [each for each in of_degree if each.name in meant]
    if not found:
        near = closest(asked, dict.fromkeys(each.name for each in titles), most=3)
        guesses = listed([each.whole for each in titles if each.name in near])
        hint = say(f" Did you mean {guesses}?", f"你是不是想找 {guesses}？") if near else ""
        wanted = " ".join(filter(None, [asked.strip(), degree if degree != own_degree else None]))
        raise NotFoundError(
            say(
                f"The catalog has no major or minor called {wanted!r}.{hint}",
                f"课程目录中没有名为 {wanted!r} 的专业或辅修。{hint}",
            )
        )
    with_a_major = {each.name for each in found if each.degree != MINOR}
    return [each for each in found if each.degree != MINOR or each.name not in with_a_major]


def title_meant(asked: str, degree: str | None, titles: Sequence[Title]) -> Title:
    first, *others = found = titles_meant(asked, degree, titles)
    if others:
        names = [each.whole for each in found]
        raise AmbiguousNameError(
            say(
                f"{asked.strip()!r} fits several programs. Name one: {'; '.join(names)}.",
                f"{asked.strip()!r} 对应多个专业。请指定一个：{'；'.join(names)}。",
            ),
            candidates=names,
        )
    return first


def track_meant(asked: str | None, tracks: Sequence[str], title: str) -> str | None:
    if not tracks and asked:
        raise InvalidArgumentError(
            say(f"{title} has no tracks to choose from.", f"{title} 没有可供选择的方向。")
        )
    if not asked and len(tracks) < 2:
        return next(iter(tracks), None)
    by_key = {track_key(each): each for each in tracks}
    found = [by_key[key] for key in fitting(track_key(asked or ""), by_key)]
    found = [asked] if asked and asked in tracks else found or fitting(asked or "", tracks)
    if len(found) != 1:
        choices = found or list(tracks)
        raise AmbiguousNameError(
            say(
                f"{title} has several tracks. Name one: {'; '.join(choices)}.",
                f"{title} 分为多个方向。请指定一个：{'；'.join(choices)}。",
            ),
            candidates=choices,
        )
    return found[0]


def track_key(label: str) -> str:
    """Equal for "Plan I: General" in a list, and "Plan 1: General" over a table."""
    words = name_key(TRACK_WORD.sub("", _MARK.sub("", label.partition(";")[0]))).split()
    return " ".join(_NUMERALS.get(w, w) for w in words if w not in ("area", "of", "and", "the"))


def _without_degree(asked: str) -> tuple[str, str | None]:
    for degree, spellings in _SPELLINGS.items():
        rest, count = re.subn(rf"(?<![a-z])(?:{spellings})(?![a-z])", " ", name_key(asked))
        if count:
            return major_key(rest), degree
    return major_key(asked), None


def _degree_named(given: str) -> str:
    rest, degree = _without_degree(str(given))
    if rest or degree is None:
        raise InvalidArgumentError(
            say("The degree is AB, BS or Minor.", "degree 须是 AB、BS 或 Minor。")
        )
    return degree
