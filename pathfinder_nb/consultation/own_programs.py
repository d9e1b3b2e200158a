"""Remembers the student's majors and minors, as self-reported evidence."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import pandas as pd

from ..advice.program_names import may_name_a_program, own_programs_in, with_programs
from ..advice.programs import catalog_call, own_program, updated
from ..advice.question_words import vocabulary, words_in
from ..advice.questions import LONGEST_READ
from ..core.columns import Kind
from ..core.errors import PathfinderError
from ..core.frames import with_provenance
from ..core.language import Phrase
from ..evidence.lookups import Sources
from ..planning.degrees import MOST_PROGRAMS, programs_given
from ..sources.catalog.programs import titles
from .events import ProgramsSet
from .log import Log

_TITLE = Phrase("Your major", "你的专业")


def set_programs(log: Log, programs: Sequence[str]) -> None:
    if tuple(programs) == log.programs:
        return
    state, evidence = log.state, None
    if programs:
        frame = pd.DataFrame({"program": programs}, dtype=Kind.TEXT.dtype)
        evidence = log.new_evidence(
            with_provenance(frame, "student"),
            title=_TITLE.say(),
            origin="student",
            self_reported=True,
            turn=state.turn + (state.status not in ("running", "needs_input")),
        )
    log.add(ProgramsSet(evidence=evidence))


async def programs_typed(given: object, sources: Sources) -> list[str]:
    """As the catalog calls them. One that it does not have is an error."""
    names = [each if isinstance(each, str) else each.name for each in programs_given(given)]
    return list(dict.fromkeys([await own_program(catalog_call(sources), each) for each in names]))


async def remember(log: Log, sources: Sources, told: Sequence[str]) -> None:
    """What the catalog does not have is passed over here. An answer that needs it says so."""
    known = []
    for each in told:
        with contextlib.suppress(PathfinderError):
            known.append(await own_program(catalog_call(sources), each))
    set_programs(log, updated(log.programs, known)[:MOST_PROGRAMS])


async def note_programs_told(log: Log, sources: Sources, text: str) -> None:
    """As in "I'm an Economics major"."""
    text = text[:LONGEST_READ]
    words = vocabulary().understood(words_in(text))
    if may_name_a_program(words):
        with contextlib.suppress(PathfinderError):
            listed = await titles(catalog_call(sources))
            await remember(log, sources, own_programs_in(with_programs(words, text, listed))[0])
