"""What code makes of the student's words, when it is a model that will answer them."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from ..advice.question_names import Names, names_in
from ..advice.question_topics import chance_of_advice, examples
from ..advice.questions import LONGEST_READ, read
from ..advice.request import BriefRequest
from ..core.errors import PathfinderError
from ..core.loop import in_thread
from ..evidence.lookups import Sources
from .answering import question_before
from .log import Log
from .own_courses import note_courses_told
from .own_programs import note_programs_told
from .sending import finder_for

_OF_TAKING = ("prerequisites", "restrictions", "credit", "unlocks", "next", "offerings")


@dataclass(frozen=True)
class Heard:
    parts: tuple[BriefRequest, ...] = ()
    """The briefs that would answer the question with no model."""
    wants_advice: float = 0
    """How likely it is to ask for courses or a major that suit the student."""
    courses: tuple[str, ...] = ()
    """Those that it asks about."""
    names_a_professor: bool = False
    tells_a_major: bool = False
    notices: tuple[str, ...] = ()

    @property
    def has_a_subject(self) -> bool:
        return bool(self.courses) or self.names_a_professor

    @property
    def is_vague(self) -> bool:
        """Code cannot tell what exactly it asks."""
        return all(each.topics == ["overview"] for each in self.parts)


async def hear(log: Log, sources: Sources) -> Heard:
    """The open question, after noting what the student has just told of themselves."""
    state = log.state
    if not sources.offers("cs"):
        return Heard()
    latest_id = next(reversed(state.current_answers), None)
    asked, notices = state.turns[-1].asked, []
    if latest_id or not (asked and asked.again):  # an old question must not undo a correction
        notices = await note_what_is_told(log, sources, state.last_said, latest_id)
    question, parts = state.turns[-1].question, tuple[BriefRequest, ...]()
    names = await _names_in(question, log, sources)
    with contextlib.suppress(PathfinderError):  # the model's own look-ups will say what is down
        before = question_before(state.own_turns[:-1], state.language)
        finder = finder_for(log, sources)
        if brief := (await read(question, finder, before, state.language, may_ask=False)).brief:
            parts = tuple(e.model_copy(update={"also": ()}) for e in BriefRequest.of(**brief).parts)
    courses = tuple(
        dict.fromkeys(w.value for w in names.words if w.meaning == "COURSE" and w.value)
    )
    said = examples().features_of(names.words)
    is_read = any(each.focus in _OF_TAKING or each.plan or each.search for each in parts)
    # The reader may pass over the end of "How hard is it, and can I take it?"
    if courses and not is_read and ("eligible" in said or {"can", "take"} <= said):
        parts += (BriefRequest.of(course=list(courses), focus="prerequisites"),)
    return Heard(
        parts,
        await in_thread(chance_of_advice, names.words),
        courses,
        any(word.meaning == "PROF" for word in names.words),
        bool(names.own_programs),
        tuple(notices),
    )


async def note_what_is_told(
    log: Log, sources: Sources, text: str, answer_id: str | None
) -> list[str]:
    """A major, and courses with their grades. It gives the notices that say so."""
    await note_programs_told(log, sources, text, answer_id)
    told = (await _names_in(text, log, sources)).told
    return await note_courses_told(log, sources, told.courses, answer_id)


async def _names_in(text: str, log: Log, sources: Sources) -> Names:
    """With no source to ask, its words are still known."""
    try:
        return await names_in(text[:LONGEST_READ], finder_for(log, sources), None)
    except PathfinderError:
        return await names_in(text[:LONGEST_READ], finder_for(log, Sources({})), None)
