"""What a model is told: its instructions, and the consultation so far."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

from ..advice.limits import cannot_say
from ..core.hints import without_hints
from ..core.language import Language
from ..core.loop import in_thread
from ..core.terms import current_term
from ..evidence.lookups import Sources
from ..evidence.pages import Rows, as_json, describe, digest
from ..evidence.store import Evidence
from ..evidence.wording import Citation, citations_in
from .events import (
    Conclusion,
    ModelCalled,
)
from .log import Log, Screen

# What one run of the model works with, and what it may see.


@dataclass(frozen=True)
class Context:
    log: Log
    sources: Sources
    """The user's choice for this run, so it is never saved."""
    screen: Screen
    shows_drafts: bool = True
    told: set[str] = field(default_factory=set)
    """The caveats that the model has before it, so that each is given once."""

    @property
    def hidden(self) -> frozenset[str]:
        """The ids of the evidence that must be kept from the model."""
        if self.sources.has_opt_in:
            return frozenset()
        return frozenset(id_ for id_, each in self.log.state.evidence.items() if each.forum)

    def hides(self, evidence_ids: Iterable[str]) -> bool:
        """Whether text that rests on this evidence must be kept from the model."""
        cited = (self.log.state.evidence.get(id_) for id_ in evidence_ids)
        return not self.sources.has_opt_in and any(each and each.forum for each in cited)

    def limits_met(self, language: Language) -> list[str]:
        """What the question asks that no source can say, with where to look for it."""
        return cannot_say(self.log.state.turns[-1].question, language, self.sources)

    def digest(self, rows: Rows) -> str:
        if self.hides([rows.evidence_id]):
            return f"{rows.evidence_id} holds forum text, which is not shared with a model."
        return digest(self.log, rows, self.told)

    def count_call(self, model: str, input_tokens: int, output_tokens: int) -> None:
        self.log.add(
            ModelCalled(model=model, input_tokens=input_tokens, output_tokens=output_tokens)
        )

    @contextlib.asynccontextmanager
    async def drafting(self) -> AsyncIterator[Callable[[str], None]]:
        checker = await in_thread(lambda: self.log.checker)

        def show(text: str) -> None:
            if self.shows_drafts:
                self.screen.draft = checker.draft(text, self.log.state.language, hidden=self.hidden)

        try:
            yield show
        finally:
            self.screen.draft = ""


# What a model is told at the start of a run. It is rebuilt from the log, and bounded.

_WITHHELD = "[Rests on forum text, which is not shared with a model.]"
_OUTDATED = "[OUT OF DATE: the student's answers or record have changed since.] "
_SKIPPED = (
    "The student skipped the question {question}. Answer without it, and say what you assume."
)
TURNS_RECALLED = 6  # older ones cost context, and the model can still reopen their evidence
_LONGEST_RECALLED = 1_500
_ITEMS_LISTED = 12
_LONGEST_LISTED = 240
_ANSWERS_LISTED = 30
_ATTACHMENTS_SHOWN = 3


@functools.cache
def instruction_page(name: str) -> str:
    return files(__package__).joinpath(f"instructions/{name}.md").read_text("utf-8")


def instructions(sources: Sources) -> str:
    pages = [source.instructions for source in sources.clients if source.instructions]
    return "\n".join(each.strip() for each in [*pages, instruction_page("general"), _calendar()])


def opening(context: Context, budget: int, language: str | None) -> str:
    """The question as typed, after as much of the past as fits in `budget` characters."""
    state = context.log.state
    question = state.turns[-1].question
    attached = [e for e in state.own_evidence if e.origin == "notebook" and e.turn >= state.turn]
    parts = [
        f"Attached by the user as {as_json(each.title)}:\n{context.digest(Rows(each.id))}"
        for each in attached[-_ATTACHMENTS_SHOWN:]
    ]
    if state.record_id:
        parts.append(f"The student's stored record:\n{context.digest(Rows(state.record_id))}")
    if state.programs_id:
        programs = as_json(list(context.log.programs))
        parts.append(f"Their stored major and minors [{state.programs_id}]: {programs}")
    parts += [f"Code adds this under your answer: {each}" for each in context.limits_met("en")]
    parts += filter(None, [render_errors(context)])
    if language:
        parts.append(f"Write in {'Simplified Chinese' if language == 'zh' else 'English'}.")
    replies = [
        f"Asked {as_json(each.question)}, the student answered [{id_}]: {as_json(each.text)}"
        for id_, each in state.current_answers.items()
    ]
    replies += [_SKIPPED.format(question=as_json(each)) for each in state.turns[-1].skipped]
    if replies and (results := _results_so_far(context, budget // 2)):
        parts.append(f"Your results so far. No answer has been shown yet:\n{results.strip()}")
    room = budget - sum(map(len, [*parts, question, *replies]))
    past = _briefing(context, room)
    if past or parts:
        question = f"The student asks:\n{question}"
    return "\n\n".join(filter(None, [past, *parts, question, *replies]))


def _calendar() -> str:
    today = datetime.now(UTC).date()
    now = current_term(today)
    return f"Today is {today}, in {now}. The next term is {now.next()}."


def render_errors(context: Context) -> str:
    """Each is reported once. A script wrote it, so it goes as data."""
    errors = {
        section: context.screen.render_errors.pop(section)
        for section in list(context.screen.render_errors)
    }
    return f"These visuals could not be drawn: {as_json(errors)}" if errors else ""


def last_chance(context: Context, budget: int, language: str | None) -> str:
    """The question with this turn's results, for a call that has no tools."""
    results = _results_so_far(context, budget * 2 // 3)
    question = opening(context, budget // 3, language)
    # A model that is told to answer from results that are not there makes the answer up.
    task = "Guess no fact: say what you could not look up."
    if results:
        task = "Write the answer now, from the results above."
    return f"{results}{question}\n\nNo tools are left. {task}"


def _results_so_far(context: Context, budget: int) -> str:
    state, results = context.log.state, ""
    for each in state.own_evidence:
        is_found = each.origin in ("lookup", "derived") and state.can_cite(Citation(each.id, None))
        if each.turn == state.turn and is_found:
            text = f"{each.title}\n{context.digest(Rows(each.id))}\n\n"
            if len(results) + len(text) <= budget:
                results += text
    return results


def _briefing(context: Context, room: int) -> str:
    """Past exchanges go in as data. As messages, DeepSeek would want their reasoning back."""
    for share in (1, 2, 3, 6, 12):
        past = {name: items for name, items in _past(context, share).items() if items}
        text = f"The consultation so far, as data: {as_json(past)}" if past else ""
        if len(text) <= room:
            break
    return text


def _past(context: Context, share: int) -> dict[str, Any]:
    """With lists `share` times shorter than usual."""
    state = context.log.state
    board, most = state.board, _ITEMS_LISTED // share

    def told(text: str, ids: Iterable[str] = (), longest: int = _LONGEST_LISTED) -> str:
        cited = [*ids, *(citation.evidence_id for citation in citations_in(text))]
        return _WITHHELD if context.hides(cited) else _cut(text, longest)

    def marked(turn: int, text: str) -> str:
        is_outdated = 0 < turn <= state.turn and state.turns[turn - 1].is_outdated
        return _OUTDATED + text if is_outdated else text

    def listed(each: Evidence) -> str:
        line = f"{_cut(each.title, 100)}; {describe(each)}"
        return marked(each.turn, line) if each.self_reported else line

    numbers = range(state.former_turns + 1, state.turn)[-max(1, TURNS_RECALLED // share) :]
    turns = {number: state.turns[number - 1] for number in numbers}
    conclusions = board.conclusions[-most:]
    doubts = _last((each for each in reversed(board.doubts) if each.status == "open"), most)
    cited = [c.evidence_id for turn in turns.values() for c in citations_in(turn.answer)]
    cited += [id_ for conclusion in conclusions for id_ in conclusion.evidence_ids]
    ids = dict.fromkeys([*cited[-4 * most :], *_last(reversed(list(state.evidence)), most)])
    evidence = [state.evidence[id_] for id_ in ids if state.can_cite(Citation(id_, None))]
    answers = [(id_, each) for id_, each in state.own_answers.items() if each.turn < state.turn]
    return {
        "questions and answers": {
            number: [
                _cut(turn.question, _LONGEST_RECALLED),
                marked(number, told(without_hints(turn.text), (), _LONGEST_RECALLED)),
            ]
            for number, turn in turns.items()
        },
        "the student's answers": {
            id_: [_cut(each.question), _cut(each.text, 600)]
            for id_, each in answers[-max(6, _ANSWERS_LISTED // share) :]
        },
        f"evidence (read_evidence opens any up to e{len(state.evidence)})": {
            each.id: listed(each) for each in evidence if each.origin != "student"
        },
        "plan": {
            each.id: [told(each.title, each.evidence_ids), each.status]
            for each in state.current_plan[:24]
        },
        "conclusions": {
            each.id: _OUTDATED * state.is_outdated(each)
            + told(each.text, each.evidence_ids)
            + _remarks_on(each)
            for each in conclusions
        },
        "open doubts": {
            each.id: told(without_hints(each.claim), each.evidence_ids) for each in doubts
        },
    }


def _remarks_on(conclusion: Conclusion) -> str:
    remarks = " (unverified)" if conclusion.unverified else ""
    return f"{remarks} (the user's)" if conclusion.author == "person" else remarks


def _last(newest_first: Iterable[Any], most: int) -> list[Any]:
    return list(itertools.islice(newest_first, most))[::-1]


def _cut(text: str, longest: int = _LONGEST_LISTED) -> str:
    return text if len(text) <= longest else f"{text[:longest]}[CUT]"
