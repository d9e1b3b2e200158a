"""Which of a model's words may go to a service, once the model has seen something personal."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from ..advice.name_sources import Finder
from ..advice.offers import NO, WHY_ASKED, YES, is_about_a_person, topics_offered
from ..advice.public_text import Names, courses_in, is_public
from ..advice.question_names import names_in
from ..advice.question_told import courses_told
from ..advice.questions import LONGEST_READ
from ..core.codes import parse_code, split_courses
from ..core.errors import ServiceError
from ..core.language import Language, Phrase
from ..core.loop import in_thread
from ..core.majors import fields
from ..evidence.lookups import Sources
from .events import Clarification
from .log import Log
from .privacy import Assessment, replacing_spans
from .state import Turn

_MOST_OPTIONS = 6
_MOST_SHOWN = 4
_LONGEST_SHOWN = 120
_MOST_TOLD = 2
"""Of the courses that a question says were taken. More than these are a record."""


def asking_to_send(
    phrase: Phrase,
    words: Sequence[str],
    service: str,
    language: Language,
    others: Sequence[str] = (),
) -> Clarification:
    """Only what is shown can be agreed to. `others` are further options, which send nothing."""
    shown = tuple(each[:_LONGEST_SHOWN] for each in words[:_MOST_SHOWN])
    return Clarification(
        question=phrase.say(language, words=", ".join(shown)),
        reason=WHY_ASKED.say(language, service=service),
        options=(YES.say(language), NO.say(language), *others)[:_MOST_OPTIONS],
        to_send=shown,
    )


def finder_for(log: Log, sources: Sources) -> Finder:
    """For the latest question, with what the present student has said and agreed to before."""
    state = log.state
    *earlier, latest = state.own_turns
    told = [_unresolved(turn) for turn in earlier if turn.question != latest.question]
    told = list(filter(is_about_a_person, told))
    told += [each.text for each in state.own_answers.values() if each.turn < state.turn]
    courses = list(log.frames[state.record_id]["course"].dropna()) if state.record_id else []
    return Finder(sources, log.own_lookups(), state.may_send, " ".join(told), log.programs, courses)


def _unresolved(turn: Turn) -> str:
    return replacing_spans(turn.question[:LONGEST_READ], turn.reading, lambda _: "")


async def held_back(words: Sequence[str], log: Log, sources: Sources) -> list[str]:
    """A model may reword what it was told, so a word passes only if it is public or offered."""
    if not words:
        return []
    found, state = await in_thread(Assessment, log), log.state
    *earlier, latest = (found.questions[n + 1] for n in range(state.former_turns, state.turn))
    was_told = any("personal" in each for each in (found.besides_questions, *earlier))
    if not (was_told or latest):
        return []
    question = state.turns[-1].question
    finder = finder_for(log, sources)
    names, taken = _public_names(found.names, finder), _taken(found, question)

    def is_held(each: str) -> bool:
        if each in state.may_send:
            return False
        are_courses = all(_is_a_course(part) for part in split_courses(each) or [each])
        return bool(taken & courses_in(each)) or not (are_courses or is_public(each, names))

    def still_held() -> list[str]:
        is_harmless = not was_told and not courses_told(question) and is_public(question, names)
        return [] if is_harmless else list(filter(is_held, words))

    for course in courses_in(question):
        names.add_course(course)
    if still_held():  # only then, as reading the question takes requests of its own
        with contextlib.suppress(ServiceError):  # the words then stay here
            await _add_what_was_offered(question, names, finder)
    return still_held()


def _public_names(resolved: Names, finder: Finder) -> Names:
    names = resolved.copy()
    for title, field in fields().items():
        for name in (title, field.subject, *field.names):
            names.add(name)
    for name in (*finder.may_send, *(row["professor_id"] for row in finder.professors_met())):
        names.add(str(name))
    return names


def _taken(found: Assessment, question: str) -> set[str]:
    """The student's own courses, less those that the question is about."""
    told = {key for text in found.state.students_words for key in courses_told(text)}
    just_told = courses_told(question)
    about = courses_in(question) - (just_told if len(just_told) > _MOST_TOLD else set())
    return (found.taken | told) - about


def _is_a_course(text: str) -> bool:
    code = parse_code(text)
    return bool(code and code.subject)


async def _add_what_was_offered(question: str, names: Names, finder: Finder) -> None:
    """By the same rule as when there is no model."""
    text = question[:LONGEST_READ]
    read = await names_in(text, finder, None)
    for word in read.words:
        if word.meaning in ("PROF", "COURSE"):
            names.add(text[word.start : word.end])
    people = [*read.professors.items()]
    people += [
        (r["professor_id"], r["professor"]) for rows in read.namesakes.values() for r in rows
    ]
    for id_, name in people:
        names.add(str(id_))
        names.add_person(name or "")
    for topic in topics_offered(read.words, text, is_all_a_search=finder.has_only_the_forum):
        if not finder.was_told(topic):
            for each in (topic, *topic.split()):
                names.add(each)
