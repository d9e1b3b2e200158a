"""The model loop, from a question or a reply to the end of the turn."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

from ...core._errors import GlossaryError
from ...core._settings import Settings
from ...core.text._citations import citations_in
from ...terminology._audit import Audit
from ..board._bookkeeping import end_turn, stopped
from ..record._events import Ended
from ..record._items import Clarification
from ._chat import Chat
from ._context import Context
from ._dispatch import Dispatcher, Outcome
from ._intent import beyond_the_sources, needed_clarification
from ._models import describe_failure
from ._prompt import last_chance, opening, render_errors
from ._review import Review
from ._terms import Wording
from ._tools import ASK, DRAW, UPDATE

MOST_MODEL_CALLS = 12
MOST_TOKENS = 250_000
MOST_REPAIRS = 2

_MOST_FRUITLESS = 3


async def run_turn(context: Context, model: Model, settings: Settings, audit: Audit) -> None:
    """Work on the running turn. However it goes, the turn is ended in the log."""
    log = context.log
    ending = stopped(log.state)
    try:
        async with model:
            ending = await _Run(context, model, settings, audit).to_the_end()
    except GlossaryError as error:
        ending = Ended(status="failed", notices=(str(error),))
    except Exception as error:
        ending = Ended(status="failed", notices=(describe_failure(error, log.state.language),))
    finally:
        end_turn(log, ending)


@dataclass
class _Candidate:
    """The latest text that may be the answer."""

    text: str = ""
    cut_off: bool = False
    stands: bool = False
    """It is sound, so a later "I have updated the board" must not replace it."""


class _Run:
    def __init__(self, context: Context, model: Model, settings: Settings, audit: Audit) -> None:
        self._context, self._log = context, context.log
        self._model, self._settings = model, settings
        self._dispatcher = Dispatcher(context)
        self._wording = Wording(context, audit)
        self._chat = self._new_chat(self._dispatcher.tools)
        self._must_ask = needed_clarification(context)
        self._candidate = _Candidate()
        self._repairs = 0

    async def to_the_end(self) -> Ended:
        try:
            ending = await self._loop()
        except Exception as error:
            # An answer that was only waiting for a repair is better shown, with its faults.
            if isinstance(error, GlossaryError) or not (self._is_revising and self._candidate.text):
                raise
            ending = self._review().ending()
        return self._wording.marked(ending)

    async def _loop(self) -> Ended:
        log, wording = self._log, self._wording
        spent_before, fruitless = log.state.turns[-1].usage.tokens, 0
        await wording.refresh()
        question = opening(self._context, self._chat.budget // 2, self._settings.language)
        self._chat.tell(wording.delta(), question)
        for _ in range(MOST_MODEL_CALLS - 1):
            response = await self._chat.respond(show_draft=not self._must_ask)
            calls = response.tool_calls
            if self._must_ask:
                asked = await self._dispatcher.run([c for c in calls if c.tool_name == ASK])
                return self._waiting(asked.clarification or self._must_ask)
            outcome = await self._dispatcher.run(calls)
            if outcome.clarification:
                return self._waiting(outcome.clarification)
            await self._audit(response, outcome)
            awaits_results = any(call.tool_name not in (UPDATE, DRAW) for call in calls)
            self._consider(response, awaits_results)
            steer = remark = ""
            if not calls or (not awaits_results and self._is_done(outcome.final)):
                review = self._review()
                steer = wording.steer(review.answer, review.verification.figures)
                remark = self._repair_request(review, outcome, may_keep=not steer)
                if not (steer or remark):
                    if not review.answer:
                        raise UnexpectedModelBehavior("No answer was written.")
                    return review.ending()
            if log.state.turns[-1].usage.tokens - spent_before > MOST_TOKENS:
                raise UsageLimitExceeded("No tokens are left.")
            fruitless = fruitless + 1 if outcome.all_refused and not (steer or remark) else 0
            if fruitless == _MOST_FRUITLESS:
                break
            remark = f"{remark} {render_errors(self._context)}".strip()
            self._chat.tell(steer or wording.delta(), remark, results=outcome.results)
        return await self._without_tools()

    async def _audit(self, response: ModelResponse, outcome: Outcome) -> None:
        await self._wording.refresh()
        self._wording.hear_response(response)
        calls = response.tool_calls
        results = (
            r for n, r in outcome.results.items() if calls[n].tool_name not in (UPDATE, DRAW)
        )
        self._wording.hear_results(r for r in results if not r.startswith("Refused"))

    def _new_chat(self, tools: list[ToolDefinition]) -> Chat:
        self._wording.forget_context()
        tokens = self._settings.context_tokens
        return Chat(self._context, self._model, tokens, tools, self._wording.protocol)

    @property
    def _is_revising(self) -> bool:
        return self._repairs > 0 or self._wording.has_steered

    async def _without_tools(self) -> Ended:
        """A model that goes round in circles can often still answer from what it has found."""
        self._chat = chat = self._new_chat([])
        question = last_chance(self._context, chat.budget, self._settings.language)
        chat.tell(self._wording.delta(), question)
        response = await chat.respond(show_draft=True)
        self._consider(response, awaits_results=bool(response.tool_calls))
        if not self._candidate.text:
            raise UsageLimitExceeded("No steps are left.")
        return self._review().ending()

    def _is_done(self, final: bool) -> bool:
        """Whether a response that only updates the board ends the work."""
        return bool(self._candidate.text) and (final or self._is_revising)

    def _consider(self, response: ModelResponse, awaits_results: bool) -> None:
        text = (response.text or "").encode(errors="replace").decode().strip()
        if awaits_results:
            earlier = self._candidate if self._is_revising else _Candidate()
            self._candidate = _Candidate(earlier.text, earlier.cut_off)
        elif text and (citations_in(text) or not self._candidate.stands):
            self._candidate = _Candidate(text, response.finish_reason == "length")

    def _review(self) -> Review:
        return Review(self._context, self._candidate.text, cut_off=self._candidate.cut_off)

    def _repair_request(self, review: Review, outcome: Outcome, *, may_keep: bool) -> str:
        faults = review.faults() + ["The update was refused."] * outcome.update_refused
        self._candidate.stands = may_keep and bool(review.answer) and review.verification.ok
        if not faults or self._repairs == MOST_REPAIRS:
            return ""
        self._repairs += 1
        keep = (
            f" Your answer is kept: only call {UPDATE}, with final=true." * self._candidate.stands
        )
        return f"Automatic check, not from the student. {' '.join(faults)}{keep}"

    def _waiting(self, clarification: Clarification) -> Ended:
        notices = beyond_the_sources(self._context, self._log.state.language)
        return Ended(status="needs_input", clarification=clarification, notices=tuple(notices))
