"""Ends a model's turn: the verdict above its answer, its failures out, and the board complete."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from ..advice.briefs import Brief
from ..core.hints import without_hints
from ..core.language import Phrase
from ..core.loop import in_thread
from ..core.privacy import caveat
from ..evidence.pruning import Removed, without_failures
from ..evidence.store import Refusal
from .board import UpdateRequest
from .brief_items import MOST_FOLLOW_UPS, MOST_NEXT_STEPS, finished_lookups, items_of
from .events import SECTIONS, Conclusion, Ended, Updated
from .finishing import Finish
from .prompt import Context
from .review import Review, notices_on, update_board
from .verdicts import is_overruled, one_of_each, under_verdicts

_TAKEN_OUT = Phrase(
    "Part of the model's answer did not agree with the evidence, and was taken out.",
    "模型的回答中有部分内容与证据不符，已被移除。",
)
NO_VERDICT = caveat(
    "Code could not work out its own verdict on this, so nothing checks the model's.",
    "程序未能得出自己的结论，因此模型的结论未经核对。",
)


async def close(context: Context, review: Review, verdicts: Sequence[Brief] | None) -> Ended:
    """`verdicts` is None if there was no time to work them out."""
    log, language = context.log, context.log.state.language
    checker = await in_thread(lambda: log.checker)
    advice, removed = review.answer, list[Removed]()
    if not advice.ok:
        kept, removed = await in_thread(
            without_failures, checker, review.finish.answer, language, context.hidden
        )
        advice = await checker.answer_off_loop(kept, language, hidden=context.hidden)
    given = [each for each in verdicts or () if each.verdict]
    is_unjudged = verdicts is None or bool(verdicts and not given)
    verdict, answer = under_verdicts(advice, given, language)
    await _complete_board(context, review, verdicts or (), may_conclude=not is_unjudged)
    notices = [
        *review.notices,
        *[_TAKEN_OUT.say(language)] * bool(removed),
        *[NO_VERDICT.say(language)] * is_unjudged,
        *(without_hints(notice) for each in one_of_each(given) for notice in each.notices),
        *(notices_on(context, answer) if answer.text else ()),
    ]
    return Ended(
        status="answered",
        answer=answer.text,
        figures=answer.figures,
        facts=answer.facts,
        notices=tuple(dict.fromkeys(notices)),
        caveats=tuple({text: None for each in given for text in each.caveats if text in verdict}),
        brief=given[0].request.arguments() if given else None,
        verdict=verdict,
        removed=tuple(removed),
        replaces=review.finish.replaces,
    )


async def _complete_board(
    context: Context, review: Review, verdicts: Sequence[Brief], *, may_conclude: bool
) -> None:
    log = context.log
    given = [each for each in verdicts if each.verdict]
    to_act_on = [e for e in one_of_each(given) if not (e.request.supposed or e.request.program)]
    for brief in given:
        items = items_of(brief, log)
        drawn = {each.section for each in log.state.board.visuals if each.turn == log.state.turn}
        visuals = tuple(each for each in items.visuals if each.section not in drawn)
        plan = items.plan if any(each is brief for each in to_act_on) else ()
        log.add(items.model_copy(update={"visuals": visuals, "plan": plan}))
    # A step or a doubt may hold a verdict too, so the model's are not mixed with code's.
    finish = review.finish
    if verdicts or not (may_conclude and review.answer.facts):
        finish = finish.model_copy(update={"next_steps": (), "doubts": ()})
    await _declare(context, finish)
    state = log.state
    own = (e for e in state.board.conclusions if e.turn == state.turn and e.author == "model")
    unsafe = [e.id for e in own if not (may_conclude and _stands(e, verdicts))]
    has_looked = any(each.turn == state.turn for each in state.own_evidence)
    synced = SECTIONS if review.is_complete and has_looked else ()
    if unsafe or state.unsynced.intersection(synced):
        log.add(Updated(removed=tuple(unsafe), synced=synced))


def _stands(conclusion: Conclusion, verdicts: Sequence[Brief]) -> bool:
    is_founded = conclusion.evidence_ids and not conclusion.unverified
    return bool(is_founded) and not is_overruled(conclusion, verdicts)


async def _declare(context: Context, finish: Finish) -> None:
    """Each by itself, since an item that breaks a rule is left out and costs no call."""
    changes: list[dict[str, object]] = [{"conclusions": [{"text": e}]} for e in finish.conclusions]
    changes += [{"doubts": [each.model_dump()]} for each in finish.doubts]
    if steps := finish.next_steps[:MOST_NEXT_STEPS]:
        looked_up = list(finished_lookups(context.log.state))
        changes.append({"plan": [{"title": each} for each in steps], "remove": looked_up})
    if questions := finish.follow_ups[:MOST_FOLLOW_UPS]:
        changes.append({"follow_ups": [{"question": each} for each in questions]})
    for change in changes:
        with contextlib.suppress(Refusal):
            await update_board(context, UpdateRequest.model_validate(change))
