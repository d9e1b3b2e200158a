"""The majors that a restriction names, and whether a student's is one of them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..core.majors import is_short_for, official_title
from ..student.campus import campus_rules

_CODE = re.compile(r" ?\([A-Z]{3,4}\)")
_FILLER = re.compile(
    r"\b(?:[Mm]ajor(?:s|ing)?|[Ss]tudents?|[Uu]ndergraduates?|[Oo]nly|declared|enrolled|in|with"
    r"|the|of|following)\b|:"
)
_GRADUATES = re.compile(r"(?:,|,? and)(?: [A-Z&][\w&]*)* graduate students(?: in .*| only)?$")
_MINORS = re.compile(r"(?i)(?: and| or|/) ?minors?\b")
_BETWEEN_NAMES = re.compile(r",|\b(?:or|and(?<!Science and)|and(?! Engineering| Technology))\b")
_NAME = re.compile(r"[A-Z][\w/'-]*(?: (?:&|and|[A-Z][\w/'-]*))*")
_IN_LOWER_CASE = re.compile(r"[a-z ,&]+ majors(?: only)?")
_NO_NAME = re.compile(r"\b(?:non|other|related|new|all|any|an?|and science|science or)\b")
_NO_MAJOR = re.compile(r"\b(?:Program|Honors|Challenge|Scholars|Credential|Center|Abroad)\b")
_NO_ONE_MAJOR = re.compile(r"^College\b|^School\b|^[A-Z]{2,4}$")
_DEGREE = re.compile(r"(?i)\b(?:major|a\.?b|b\.?[as]|bachelor of (?:arts|science)(?: in)?)\b")


@dataclass(frozen=True)
class Audience:
    words: str
    names: tuple[str, ...]
    """As "and" and commas part them, so one major may be several in a row."""
    is_excluded: bool = False
    is_by_passes: bool = False
    """It holds through registration's two passes, and not outright."""
    has_others: bool = False
    """It names minors or a college too, of which a major does not tell."""
    is_for_graduates: bool = False

    def lets_in(self, major: str | None) -> bool | None:
        """None if we cannot tell."""
        own = _words_of(official_title(_DEGREE.sub("", re.sub(r"\(.*\)", "", major or ""))))
        if not own:
            return None
        if self._names(own):
            return not self.is_excluded
        # "Botany/Zoology" may be two majors, or one double major.
        halves = (half for name in self.names if "/" in name for half in name.split("/"))
        may_be_named = self.has_others or any(_is_the_same(own, _words_of(h)) for h in halves)
        return None if may_be_named else self.is_excluded

    def _names(self, own: list[str]) -> bool:
        parts = [_words_of(name) for name in self.names]
        runs = (parts[start : start + size] for start in range(len(parts)) for size in (1, 2, 3, 4))
        return any(_is_the_same(own, [word for part in run for word in part]) for run in runs)


def audience_of(sentence: str, who: str) -> Audience | None:
    """None unless all the words are the names of majors or colleges."""
    if _IN_LOWER_CASE.fullmatch(who) and not _NO_NAME.search(who):
        who = " ".join(word if word in ("and", "or") else word.title() for word in who.split())
    plain, minors = _MINORS.subn("", _GRADUATES.sub("", _CODE.sub("", who)))
    names = [" ".join(_FILLER.sub("", part).split()) for part in _BETWEEN_NAMES.split(plain)]
    names = [name.strip(" &") for name in names if name.strip(" &")]
    if not names or not all(map(_NAME.fullmatch, names)) or _NO_MAJOR.search(plain):
        return None
    names = [major for name in names for major in _majors_in(name)]
    has_others = minors > 0 or any(map(_NO_ONE_MAJOR.search, names))
    return Audience(sentence, tuple(names), has_others=has_others)


def _majors_in(name: str) -> tuple[str, ...]:
    """Those of a college, or the one that a code stands for, if the campus's rules say."""
    groups = {
        " ".join(_FILLER.sub("", k).split()): v for k, v in campus_rules().major_groups.items()
    }
    return groups.get(name) or groups.get(name.removeprefix("College ")) or (name,)


def _words_of(name: str) -> list[str]:
    return [word for word in re.findall("[a-z]+", name.lower()) if word not in ("and", "of", "the")]


def _is_the_same(own: list[str], named: list[str]) -> bool:
    """Either may be cut short, as "Comp Sci" is, or be the other's initials."""
    return is_short_for(own, named) or is_short_for(named, own)
