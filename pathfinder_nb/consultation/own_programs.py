"""Remembers the student's majors and minors, as self-reported evidence."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import pandas as pd

from ..advice.degree_questions import program_replied
from ..advice.program_names import may_name_a_program, own_programs_in, with_programs
from ..advice.programs import catalog_call, is_the_same, own_program, updated
from ..advice.question_words import vocabulary, words_in
from ..advice.questions import LONGEST_READ
from ..advice.request import Choice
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


def set_programs(log: Log, programs: Sequence[str], told_in: str | None = None) -> None:
    """`told_in` is the student's answer that named them. They go if that is corrected."""
    if tuple(programs) == log.programs:
        return
    state, evidence = log.state, None
    turn = state.turn + (state.status not in ("running", "needs_input"))
    if programs:
        frame = pd.DataFrame({"program": programs}, dtype=Kind.TEXT.dtype)
        evidence = log.new_evidence(
            with_provenance(frame, "student"),
            title=_TITLE.say(),
            origin="student",
            self_reported=True,
            turn=state.answers[told_in].turn if told_in else turn,
        )
    log.add(ProgramsSet(evidence=evidence))


async def programs_typed(given: object, sources: Sources) -> list[str]:
    """As the catalog calls them. One that it does not have is an error."""
    names = [each if isinstance(each, str) else each.name for each in programs_given(given)]
    return list(dict.fromkeys([await own_program(catalog_call(sources), each) for each in names]))


async def remember(
    log: Log, sources: Sources, told: Sequence[str], told_in: str | None = None
) -> None:
    """What the catalog does not have is passed over here. An answer that needs it says so."""
    known = []
    for each in told:
        with contextlib.suppress(PathfinderError):
            known.append(await own_program(catalog_call(sources), each))
    set_programs(log, updated(log.programs, known)[:MOST_PROGRAMS], told_in)


def is_to_remember(choice: Choice, log: Log) -> bool:
    """Not the major of "what if I switch from Economics", which may be only supposed."""
    is_theirs = not choice.name or any(is_the_same(choice.name, each) for each in log.programs)
    return choice.is_own and is_theirs


async def note_programs_told(
    log: Log, sources: Sources, text: str, told_in: str | None = None
) -> None:
    """As in "I'm an Economics major", or in the answer to code's own question on that."""
    text = text[:LONGEST_READ]
    asked = log.state.answers[told_in].asked if told_in else None
    if asked and (choice := asked.choice) and choice.is_own:
        with contextlib.suppress(PathfinderError):
            program = program_replied(text, choice, await titles(catalog_call(sources)))
            if program and (is_to_remember(choice, log) or not log.programs):
                await remember(log, sources, [program], told_in)
    words = vocabulary().understood(words_in(text))
    if may_name_a_program(words):
        with contextlib.suppress(PathfinderError):
            listed = await titles(catalog_call(sources))
            own, _ = own_programs_in(with_programs(words, text, listed))
            await remember(log, sources, own, told_in)
