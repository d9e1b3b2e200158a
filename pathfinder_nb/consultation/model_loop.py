"""The model loop, from a question or a reply to the end of the turn."""

from __future__ import annotations

import asyncio

from pydantic_ai.exceptions import ContentFilterError, UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

from ..assistant.chat import Chat, Flaw, Reply, context_size, fewest_tokens, unfinished_answer
from ..assistant.models import RanOutOfRoom, describe_failure
from ..assistant.tools import FINISH, UPDATE
from ..core.errors import GlossaryError, SettingsError
from ..core.language import Phrase
from ..core.loop import in_thread
from ..core.settings import Settings
from ..evidence.references import without_open_reference
from ..glossary.glossaries import Audit
from .dispatch import Dispatcher, Outcome
from .events import Ended
from .log import stopped
from .prompt import Context, Wording, instructions, last_chance, opening, render_errors
from .review import Review, complete_board, names_evidence, review_of

MOST_MODEL_CALLS = 12  # for one question; the last has no tools, so that the model answers
MOST_TOKENS = 250_000
MOST_REPAIRS = 2

_MOST_FRUITLESS = 3
_CHECK = "Automatic check, not from the student."
_OUT_OF_TIME = Phrase(
    "The model did not finish within the time limit of {seconds:g} seconds. Ask again, or raise "
    "PATHFINDER_TURN_TIMEOUT.",
    "模型未能在 {seconds:g} 秒的时间限制内完成。请再问一次，或调高 PATHFINDER_TURN_TIMEOUT。",
)


async def run_turn(context: Context, model: Model, settings: Settings, audit: Audit) -> None:
    """Work on the running turn. However it goes, the turn is ended in the log."""
    ending = stopped(context.log.state)
    try:
        ending = await _Run(context, model, settings, audit).to_the_end()
    except (GlossaryError, SettingsError) as error:
        ending = Ended(status="failed", notices=(str(error),))
    except Exception as error:
        ending = Ended(status="failed", notices=(describe_failure(error),))
    finally:
        context.log.end_turn(ending)


class _Run:
    def __init__(self, context: Context, model: Model, settings: Settings, audit: Audit) -> None:
        self._context, self._log = context, context.log
        self._model, self._settings = model, settings
        self._dispatcher = Dispatcher(context)
        self._wording = Wording(context, audit)
        self._instructions = instructions(context.sources) + self._wording.protocol
        self._latest: Review | None = None
        """The last answer that the model wrote."""
        self._is_kept = False
        """That answer is sound, and only the board has been sent back."""
        self._repairs = 0

    async def to_the_end(self) -> Ended:
        seconds = self._settings.turn_timeout
        limit = asyncio.timeout(seconds)
        try:
            async with limit, self._model:
                ending = await self._work()
        except (GlossaryError, SettingsError):
            raise
        except Exception as error:
            why = _OUT_OF_TIME.say(seconds=seconds) if limit.expired() else describe_failure(error)
            if self._latest is None:
                return Ended(status="failed", notices=(why,))
            # An answer that was only waiting for a repair is better shown, with its faults.
            ending = self._latest.ending(why) if limit.expired() else self._latest.ending()
        return self._wording.marked(ending)

    async def _work(self) -> Ended:
        await self._wording.refresh()
        needed = fewest_tokens(self._instructions, self._dispatcher.tools)
        tokens = await context_size(self._model, self._settings.context_tokens, needed)
        return await self._with_tools(tokens) or await self._without_tools(tokens)

    async def _with_tools(self, tokens: int) -> Ended | None:
        """None if the model has run out of calls or room, or keeps being refused."""
        log, wording = self._log, self._wording
        spent_before, fruitless = log.state.turns[-1].usage.tokens, 0
        chat = self._new_chat(tokens, self._dispatcher.tools)
        question = await in_thread(opening, self._context, chat.room // 2, self._settings.language)
        chat.tell(wording.delta(), question)
        for _ in range(MOST_MODEL_CALLS - 1):
            reply = await chat.respond()
            outcome = await self._dispatcher.run(reply.calls)
            if outcome.clarification:
                notices = tuple(self._context.limits_met(log.state.language))
                return Ended(
                    status="needs_input", clarification=outcome.clarification, notices=notices
                )
            await wording.refresh()
            wording.hear(reply.reasoning, reply.calls, outcome.findings)
            steer = ""
            if review := await self._answer_in(reply, outcome):
                steer, remark = self._objections(review, outcome)
                if not (steer or remark):
                    return await self._answered(review)
            else:
                remark = _nudge(reply, outcome)
                is_stuck = outcome.all_refused or not reply.calls
                fruitless = fruitless + 1 if is_stuck else 0
            if log.state.turns[-1].usage.tokens - spent_before > MOST_TOKENS:
                raise UsageLimitExceeded("No tokens are left.")
            if fruitless == _MOST_FRUITLESS:
                return None
            remark = f"{remark} {render_errors(self._context)}".strip()
            results = [outcome.results[number].text for number in sorted(outcome.results)]
            chat.tell(steer or wording.delta(), remark, results=results)
            if chat.room < 0:
                return None
        return None

    async def _without_tools(self, tokens: int) -> Ended:
        """A model that goes round in circles can often still answer from what it has found."""
        chat = self._new_chat(tokens, [])
        question = last_chance(self._context, chat.room, self._settings.language)
        chat.tell(self._wording.delta(), question)
        reply = await chat.respond()
        # It may call the finishing tool from habit.
        calls = [call for call in reply.calls if call.tool_name == FINISH]
        finished = await self._dispatcher.run(calls)
        if review := await self._answer_in(reply, finished) or self._latest:
            return await self._answered(review)
        if reply.calls:
            raise UsageLimitExceeded("No steps are left.")
        raise UnexpectedModelBehavior("No answer was written.")

    def _new_chat(self, tokens: int, tools: list[ToolDefinition]) -> Chat:
        self._wording.forget_context()
        names = [tool.name for tool in self._dispatcher.tools]
        return Chat(self._context, self._model, tokens, self._instructions, tools, names)

    async def _answer_in(self, reply: Reply, outcome: Outcome) -> Review | None:
        """The answer with which this response would end the turn, if it would."""
        text = _answer_text(reply, outcome)
        if self._is_kept and not (outcome.awaits_results or names_evidence(text)):
            # "I have updated the board" must not replace it.
            return self._latest
        self._is_kept = False
        if text:
            self._latest = await review_of(self._context, text, reply.flaw)
            return self._latest
        if reply.flaw is Flaw.FILTERED:
            raise ContentFilterError("Nothing passed the filter.")
        if reply.flaw is Flaw.CUT_OFF and not reply.calls:
            raise RanOutOfRoom
        return None

    def _objections(self, review: Review, outcome: Outcome) -> tuple[str, str]:
        """The glossary's and the check's; both are empty if the answer may go to the student."""
        if not review.is_complete:
            return "", ""
        steer = self._wording.steer(review.answer.text, review.answer.figures)
        faults = review.faults()
        if outcome.board_refused:
            faults.append("The update was refused.")
        if not faults or self._repairs == MOST_REPAIRS:
            return steer, ""
        self._repairs += 1
        self._is_kept = review.answer.ok and not steer
        if self._is_kept:
            faults.append(f"Your answer is kept: only call {UPDATE}.")
        return steer, " ".join([_CHECK, *faults])

    async def _answered(self, review: Review) -> Ended:
        if review.is_complete and review.answer.ok:
            await complete_board(self._context, review.written)
        return review.ending()


def _answer_text(reply: Reply, outcome: Outcome) -> str:
    """Text beside a call is a preamble, and an answer beside a look-up has not seen its result."""
    if outcome.awaits_results:
        return ""
    text = outcome.answer if reply.calls else reply.text
    if reply.flaw in (Flaw.CUT_OFF, Flaw.FILTERED):
        text = without_open_reference(text or unfinished_answer(reply.response))
    return text.encode(errors="replace").decode().strip()


def _nudge(reply: Reply, outcome: Outcome) -> str:
    """What to tell a model whose response has not ended the turn, beyond its results."""
    if reply.flaw is Flaw.MALFORMED_CALL:
        return f"{_CHECK} Your tool call could not be read. Make it again, or answer in words."
    if outcome.answer:
        return f"{_CHECK} Your answer was not sent. Read these results, then call {FINISH}."
    if not reply.calls:
        return f"{_CHECK} Write the answer, with {FINISH}."
    return ""
