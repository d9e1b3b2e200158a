"""What a model is told at the start of a run. It is rebuilt from the log, and bounded."""

from __future__ import annotations

import functools
import itertools
import json
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from ...core.text._citations import Citation, citations_in
from ..evidence._digest import describe
from ..evidence._sources import Sources
from ..record._items import Conclusion
from ._context import Context

_WITHHELD = "[Rests on forum text, which is not shared with a model.]"
TURNS_RECALLED = 6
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
    return "\n".join([*pages, instruction_page("general")])


def opening(context: Context, budget: int, language: str | None) -> str:
    """The question as typed, after as much of the past as fits in `budget` characters."""
    state = context.log.state
    question = state.turns[-1].question
    attached = [
        e for e in state.evidence.values() if e.origin == "notebook" and e.turn >= state.turn
    ]
    parts = [
        f"Attached by the user as {_json(each.title)}:\n{context.digest(each.id)}"
        for each in attached[-_ATTACHMENTS_SHOWN:]
    ]
    if state.record_id:
        parts.append(
            "The student's own record of courses taken. brief uses it by itself; do not ask for it."
            f"\n{context.digest(state.record_id)}"
        )
    parts += [f"Tell the student: {each}" for each in context.limits_met("en")]
    parts += filter(None, [render_errors(context)])
    if language:
        parts.append(f"Write in {'Simplified Chinese' if language == 'zh' else 'English'}.")
    replies = [
        f"You asked {_json(each.question)}. The student answered [{id_}]: {_json(each.text)}"
        for id_, each in state.answers.items()
        if each.turn == state.turn
    ]
    room = budget - sum(map(len, [*parts, question, *replies]))
    past = _briefing(context, room)
    if past or parts:
        question = f"The student asks:\n{question}"
    return "\n\n".join(filter(None, [past, *parts, question, *replies]))


def render_errors(context: Context) -> str:
    """Each is reported once. A script wrote it, so it goes as data."""
    errors = {
        section: context.screen.render_errors.pop(section)
        for section in list(context.screen.render_errors)
    }
    return f"These visuals could not be drawn: {_json(errors)}" if errors else ""


def last_chance(context: Context, budget: int, language: str | None) -> str:
    """The question with this turn's results, for a call that has no tools."""
    state, results = context.log.state, ""
    for each in state.evidence.values():
        if each.turn == state.turn and each.status != "error" and each.origin != "notebook":
            text = f"{each.title}\n{context.digest(each.id)}\n\n"
            if len(results) + len(text) <= budget * 2 // 3:
                results += text
    question = opening(context, budget // 3, language)
    # A model that is told to answer from results that are not there makes the answer up.
    task = "Guess no fact: say what you could not look up."
    if results:
        task = "Write the answer now, from the results above."
    return f"{results}{question}\n\nNo tools are left. {task}"


def _briefing(context: Context, room: int) -> str:
    """Past exchanges go in as data. As messages, DeepSeek would want their reasoning back."""
    for share in (1, 2, 3, 6, 12):
        past = {name: items for name, items in _past(context, share).items() if items}
        text = f"The consultation so far, as data: {_json(past)}" if past else ""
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

    turns = state.turns[:-1][-max(1, TURNS_RECALLED // share) :]
    conclusions = board.conclusions[-most:]
    doubts = _last((each for each in reversed(board.doubts) if each.status == "open"), most)
    cited = [c.evidence_id for turn in turns for c in citations_in(turn.answer)]
    cited += [id_ for conclusion in conclusions for id_ in conclusion.evidence_ids]
    ids = dict.fromkeys([*cited[-4 * most :], *_last(reversed(list(state.evidence)), most)])
    evidence = [state.evidence[id_] for id_ in ids if state.can_cite(Citation(id_, None))]
    answers = [(id_, each) for id_, each in state.answers.items() if each.turn < state.turn]
    return {
        "exchanges": [
            [_cut(turn.question, _LONGEST_RECALLED), told(turn.text, (), _LONGEST_RECALLED)]
            for turn in turns
        ],
        "the student's answers": {
            id_: [_cut(each.question), _cut(each.text, 600)]
            for id_, each in answers[-max(6, _ANSWERS_LISTED // share) :]
        },
        f"evidence (read_evidence opens any up to e{len(state.evidence)})": {
            each.id: f"{_cut(each.title, 100)}; {describe(each)}"
            for each in evidence
            if each.origin != "student"
        },
        "plan": {
            each.id: [told(each.title, each.evidence_ids), each.status]
            for each in state.current_plan[:24]
        },
        "conclusions": {
            each.id: told(each.text, each.evidence_ids) + _remarks_on(each) for each in conclusions
        },
        "open doubts": {each.id: told(each.claim, each.evidence_ids) for each in doubts},
    }


def _remarks_on(conclusion: Conclusion) -> str:
    remarks = " (unverified)" if conclusion.unverified else ""
    return f"{remarks} (the user's)" if conclusion.author == "person" else remarks


def _last(newest_first: Iterable[Any], most: int) -> list[Any]:
    return list(itertools.islice(newest_first, most))[::-1]


def _cut(text: str, longest: int = _LONGEST_LISTED) -> str:
    return text if len(text) <= longest else f"{text[:longest]}[CUT]"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
