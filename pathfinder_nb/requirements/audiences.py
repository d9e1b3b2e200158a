"""The majors that a restriction names, and whether a student's is one of them."""

from __future__ import annotations

import re
from dataclasses import dataclass

_CODE = re.compile(r" ?\([A-Z]{3,4}\)")
_FILLER = re.compile(
    r"\b(?:[Mm]ajor(?:s|ing)?|[Ss]tudents?|[Uu]ndergraduates?|[Oo]nly|declared|enrolled|in|with"
    r"|the|of)\b"
)
_MINORS = re.compile(r"(?i)(?: and| or|/) ?minors?\b")
_BETWEEN_NAMES = re.compile(r",|;|/|\b(?:and|or)\b")
_NAME = re.compile(r"[A-Z][\w/'-]*(?: (?:&|[A-Z][\w'-]*))*")
_IN_LOWER_CASE = re.compile(
    r"(?!.*\b(?:non|other|related|new|all|any|an?|and science|science or)\b)[a-z ,&]+ majors(?: only)?"
)
_NO_MAJOR = re.compile(r"\b(?:Program|Honors|Challenge|Scholars|Credential|Center|Abroad)\b")
_NO_ONE_MAJOR = re.compile(r"^College\b|^School\b|^Engineering$|^[A-Z]{2,4}$")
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
        own = _words_of(_DEGREE.sub("", re.sub(r"\(.*\)", "", major or "")))
        if not own:
            return None
        if self._names(own):
            return not self.is_excluded
        return None if self.has_others else self.is_excluded

    def _names(self, own: list[str]) -> bool:
        parts = [_words_of(name) for name in self.names]
        for start in range(len(parts)):
            run: list[str] = []
            for part in parts[start : start + 4]:
                run += part
                if _is_the_same(own, run):
                    return True
        is_engineering = any(part[-1:] == ["engineering"] for part in parts if _is_broad(part))
        return is_engineering and "engineering" in own


def audience_of(sentence: str, who: str) -> Audience | None:
    """None unless all the words are the names of majors or colleges."""
    if _IN_LOWER_CASE.fullmatch(who):
        who = " ".join(word if word in ("and", "or") else word.title() for word in who.split())
    plain, minors = _MINORS.subn("", _CODE.sub("", who))
    names = [" ".join(_FILLER.sub("", part).split()) for part in _BETWEEN_NAMES.split(plain)]
    names = [name.strip(" &") for name in names if name.strip(" &")]
    if not names or not all(map(_NAME.fullmatch, names)) or _NO_MAJOR.search(plain):
        return None
    has_others = minors > 0 or any(map(_NO_ONE_MAJOR.search, names))
    return Audience(sentence, tuple(names), has_others=has_others)


def _words_of(name: str) -> list[str]:
    return [word for word in re.findall("[a-z]+", name.lower()) if word not in ("and", "of", "the")]


def _is_broad(name: list[str]) -> bool:
    return name[:1] == ["college"] or len(name) == 1


def _is_the_same(own: list[str], named: list[str]) -> bool:
    """Either may be cut short, as "Comp Sci" is, or be the other's initials."""
    if len(own) == len(named):
        pairs = (sorted(pair, key=len) for pair in zip(own, named, strict=True))
        return all(long.startswith(short) for short, long in pairs)
    short, long = sorted((own, named), key=len)
    return short == ["".join(word[0] for word in long)]
