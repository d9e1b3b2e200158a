"""Which of the catalog's programs a student means, as far as they have said. Nothing is guessed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..core.errors import AmbiguousNameError, NotFoundError, ServiceError
from ..core.language import Phrase
from ..core.majors import major_key, official_title
from ..core.queries import Call
from ..evidence.lookups import Sources, lookup_tools
from ..requirements.programs.names import MINOR, Title, split_track, titles_meant
from ..sources.catalog.clients import CatalogClient
from ..sources.catalog.programs import reader_of, titles
from .program_names import program_alone
from .request import Choice

_FEW_ENOUGH_TO_OFFER = 6

_WHICH_MAJOR = Phrase("What is your major?", "你的专业是什么？")
_WHICH_PROGRAM = Phrase(
    "{name} fits more than one program. Which?", "{name} 对应多个专业，是哪一个？"
)
_WHICH_TRACK = Phrase("Which track of {name}?", "{name} 的哪个方向？")
ONLY_A_MINOR = Phrase(
    "The catalog has {name} only as a minor.", "课程目录中 {name} 只有辅修，没有主修。"
)


class Unsettled(Exception):
    """A brief cannot go on until the student has chosen."""

    def __init__(self, choice: Choice) -> None:
        super().__init__(choice.question)
        self.choice = choice


def catalog_call(sources: Sources) -> Call[CatalogClient]:
    sources.require(lookup_tools()["catalog_programs"])
    return Call(sources.client("catalog"))


async def titles_for(call: Call[CatalogClient], typed: str) -> list[Title]:
    """Those that a name fits, in any of the ways that students write it."""
    name, listed = split_track(typed)[0], await titles(call)
    is_a_title = any(name == each.whole for each in listed)
    return titles_meant(name if is_a_title else program_alone(name, listed) or name, None, listed)


async def own_program(call: Call[CatalogClient], typed: str) -> str:
    """In the catalog's words. A degree or a track that is still open is left out."""
    first, *others = await titles_for(call, typed)
    if first.degree == MINOR and not others and not is_minor(typed):
        raise NotFoundError(ONLY_A_MINOR.say(name=first.name))
    name, track = split_track(typed)
    if others:
        known = first.name if all(each.name == first.name for each in others) else name
        return f"{known}: {track}" if track else known
    try:
        return await settled(call, typed, is_own=True)
    except (Unsettled, ServiceError):
        return first.whole


async def settled(call: Call[CatalogClient], typed: str, *, is_own: bool) -> str:
    """One program, with its track if it has several."""
    meant, track = await titles_for(call, typed), split_track(typed)[1]
    if len(meant) > 1:
        raise which_of(meant, typed, is_own=is_own)
    title = meant[0].whole
    reader, _ = await reader_of(call, meant[0])
    try:
        return f"{title}: {reader.track_meant(track)}" if len(reader.tracks) > 1 else title
    except AmbiguousNameError as error:
        options = {each: f"{title}: {each}" for each in error.candidates}
        question = _WHICH_TRACK.say(name=title)
        choice = Choice(question=question, name=typed, is_own=is_own, options=options)
        raise Unsettled(choice) from None


def which_of(meant: Sequence[Title], typed: str, *, is_own: bool) -> Unsettled:
    name, track = split_track(typed)
    options = {each.whole: f"{each.whole}: {track}" if track else each.whole for each in meant}
    question = _WHICH_PROGRAM.say(name=name)
    return Unsettled(Choice(question=question, name=typed, is_own=is_own, options=options))


async def which_major(call: Call[CatalogClient]) -> Unsettled:
    majors = [each.whole for each in await titles(call) if each.degree != MINOR]
    options = {each: each for each in majors} if len(majors) <= _FEW_ENOUGH_TO_OFFER else {}
    return Unsettled(Choice(question=_WHICH_MAJOR.say(), is_own=True, options=options))


def is_minor(program: str) -> bool:
    return re.search(r"(?i)\bminor\b|辅修", split_track(program)[0]) is not None


def name_of(program: str) -> str:
    """Without its degree and its track."""
    name = split_track(program)[0]
    title = Title.of(name)
    return title.name if title else official_title(re.sub(rf" (AB|BS|{MINOR})$", "", name))


def is_the_same(one: str, other: str) -> bool:
    """Whatever their degrees and tracks. A major is not its minor."""

    def key(program: str) -> tuple[str, bool]:
        return major_key(name_of(program)), is_minor(program)

    return key(one) == key(other)


def major_in(programs: Sequence[str]) -> str | None:
    return next((name_of(each) for each in programs if not is_minor(each)), None)


def updated(known: Sequence[str], told: Sequence[str]) -> list[str]:
    """Another major takes the place of those known. A minor is added, and so is a detail."""
    programs = list(known)
    if any(not is_minor(new) and not any(is_the_same(new, old) for old in known) for new in told):
        programs = [
            old for old in known if is_minor(old) or any(is_the_same(new, old) for new in told)
        ]
    for new in told:
        same = [at for at, old in enumerate(programs) if is_the_same(new, old)]
        if not same:
            programs.append(new)
        elif not programs[same[0]].startswith(new):
            programs[same[0]] = new
    return sorted(programs, key=is_minor)
