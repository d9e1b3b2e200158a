"""The model loop, from a question or a reply to the end of the turn."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model

from ..core._citations import citations_in
from ..core._settings import Settings
from ._bookkeeping import end_turn, stopped
from ._chat import Chat
from ._dispatch import Dispatcher
from ._events import Ended
from ._intent import beyond_the_sources, needed_clarification
from ._items import Clarification
from ._log import Log
from ._models import describe_failure
from ._prompt import last_chance, opening, render_errors
from ._reach import Reach
from ._review import Review
from ._sources import Sources
from ._tools import ASK, DRAW, UPDATE

MOST_MODEL_CALLS = 12
MOST_TOKENS = 250_000
MOST_REPAIRS = 2

_MOST_FRUITLESS = 3


async def run_turn(log: Log, model: Model, sources: Sources, settings: Settings) -> None:
    """Work on the running turn. However it goes, the turn is ended in the log."""
    ending = stopped(log.state)
    log.reach = Reach(davis=sources.offers("cs"), forum=sources.offers("forum"))
    try:
        async with model:
            ending = await _Run(log, model, sources, settings).to_the_end()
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
    def __init__(self, log: Log, model: Model, sources: Sources, settings: Settings) -> None:
        self._log, self._model, self._settings = log, model, settings
        self._dispatcher = Dispatcher(log, sources)
        self._chat = Chat(log, model, settings.context_tokens, self._dispatcher.tools)
        self._must_ask = needed_clarification(log)
        self._candidate = _Candidate()
        self._repairs = 0
        self._chat.tell(opening(log, self._chat.budget // 2, settings.language))

    async def to_the_end(self) -> Ended:
        try:
            return await self._loop()
        except Exception:
            # An answer that was only waiting for a repair is better shown, with its faults.
            if self._repairs and self._candidate.text:
                return self._review().ending()
            raise

    async def _loop(self) -> Ended:
        spent_before = self._log.state.turns[-1].usage.tokens
        fruitless = 0
        for _ in range(MOST_MODEL_CALLS - 1):
            response = await self._chat.respond(show_draft=not self._must_ask)
            calls = response.tool_calls
            if self._must_ask:
                asked = await self._dispatcher.run([c for c in calls if c.tool_name == ASK])
                return self._waiting(asked.clarification or self._must_ask)
            outcome = await self._dispatcher.run(calls)
            if outcome.clarification:
                return self._waiting(outcome.clarification)
            awaits_results = any(call.tool_name not in (UPDATE, DRAW) for call in calls)
            self._consider(response, awaits_results)
            remark = ""
            if not calls or (not awaits_results and self._is_done(outcome.final)):
                review = self._review()
                faults = review.faults() + ["The update was refused."] * outcome.update_refused
                if not faults or self._repairs == MOST_REPAIRS:
                    if not review.answer:
                        raise UnexpectedModelBehavior("No answer was written.")
                    return review.ending()
                remark = self._repair_request(review, faults)
            if self._log.state.turns[-1].usage.tokens - spent_before > MOST_TOKENS:
                raise UsageLimitExceeded("No tokens are left.")
            fruitless = fruitless + 1 if outcome.all_refused and not remark else 0
            if fruitless == _MOST_FRUITLESS:
                break
            self._chat.tell(f"{remark} {render_errors(self._log)}".strip(), outcome.results)
        return await self._without_tools()

    async def _without_tools(self) -> Ended:
        """A model that goes round in circles can often still answer from what it has found."""
        settings = self._settings
        self._chat = chat = Chat(self._log, self._model, settings.context_tokens, [])
        chat.tell(last_chance(self._log, chat.budget, settings.language))
        response = await chat.respond(show_draft=True)
        self._consider(response, awaits_results=bool(response.tool_calls))
        if not self._candidate.text:
            raise UsageLimitExceeded("No steps are left.")
        return self._review().ending()

    def _is_done(self, final: bool) -> bool:
        """Whether a response that only updates the board ends the work."""
        return bool(self._candidate.text) and (final or self._repairs > 0)

    def _consider(self, response: ModelResponse, awaits_results: bool) -> None:
        text = (response.text or "").encode(errors="replace").decode().strip()
        if awaits_results:
            earlier = self._candidate if self._repairs else _Candidate()
            self._candidate = _Candidate(earlier.text, earlier.cut_off)
        elif text and (citations_in(text) or not self._candidate.stands):
            self._candidate = _Candidate(text, response.finish_reason == "length")

    def _review(self) -> Review:
        return Review(self._log, self._candidate.text, cut_off=self._candidate.cut_off)

    def _repair_request(self, review: Review, faults: list[str]) -> str:
        self._repairs += 1
        self._candidate.stands = bool(review.answer) and review.verification.ok
        keep = (
            f" Your answer is kept: only call {UPDATE}, with final=true." * self._candidate.stands
        )
        return f"Automatic check, not from the student. {' '.join(faults)}{keep}"

    def _waiting(self, clarification: Clarification) -> Ended:
        notices = beyond_the_sources(self._log, self._log.state.language)
        return Ended(status="needs_input", clarification=clarification, notices=tuple(notices))
