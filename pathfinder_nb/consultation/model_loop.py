"""The model loop, from a question or a reply to the end of the turn."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace

from pydantic_ai.exceptions import ContentFilterError, UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

from ..assistant.chat import Chat, Flaw, Reply, context_size, fewest_tokens, unfinished_answer
from ..assistant.models import RanOutOfRoom, describe_failure
from ..assistant.tools import FINISH
from ..core.errors import GlossaryError, SettingsError
from ..core.language import Phrase
from ..core.loop import in_thread
from ..core.settings import Settings
from ..evidence.references import without_open_reference
from ..evidence.verifying import for_model
from ..glossary.glossaries import Audit
from .asking_first import first_question, may_have_to_ask, must_ask
from .closing import close
from .dispatch import Dispatcher, Outcome
from .events import Clarification, Ended, Updated
from .finishing import Finish
from .glossary_use import Wording
from .hearing import Heard, hear
from .log import stopped
from .prompt import Context, instructions, last_chance, opening, render_errors
from .review import Review, review_of
from .verdicts import first_decision, verdicts_for

MOST_MODEL_CALLS = 12  # for one question; the last has no tools, so that the model answers
MOST_TOKENS = 250_000
MOST_REPAIRS = 2

_MOST_FRUITLESS = 3
_VERDICT_SECONDS = 120
_CHECK = "Automatic check, not from the student."
_OUT_OF_TIME = Phrase(
    "The model did not finish within the time limit of {seconds:g} seconds. Ask again, or raise "
    "PATHFINDER_TURN_TIMEOUT.",
    "模型未能在 {seconds:g} 秒的时间限制内完成。请再问一次，或调高 PATHFINDER_TURN_TIMEOUT。",
)
_NOT_REPAIRED = Phrase(
    "The model was asked to put its answer right, and failed. {why}",
    "已请模型修正回答，但未能完成。{why}",
)


async def run_turn(context: Context, model: Model, settings: Settings, audit: Audit) -> None:
    """Work on the running turn. However it goes, the turn is ended in the log."""
    ending = stopped(context.log.state)
    try:
        heard = await hear(context.log, context.sources)
        ending = await _Run(context, heard, model, settings, audit).to_the_end()
        ending = ending.model_copy(update={"notices": (*heard.notices, *ending.notices)})
    except (GlossaryError, SettingsError) as error:
        ending = Ended(status="failed", notices=(str(error),))
    except Exception as error:
        ending = Ended(status="failed", notices=(describe_failure(error),))
    finally:
        context.log.end_turn(ending)


class _Run:
    def __init__(
        self, context: Context, heard: Heard, model: Model, settings: Settings, audit: Audit
    ) -> None:
        # Advice that may have to wait for a question must not be read while it streams.
        context = replace(context, shows_drafts=not may_have_to_ask(context.log.state, heard))
        self._context, self._log, self._heard = context, context.log, heard
        self._model, self._settings = model, settings
        self._dispatcher = Dispatcher(context, heard)
        self._wording = Wording(context, audit)
        self._instructions = instructions(context.sources) + self._wording.protocol
        self._latest: Review | None = None
        """The last answer that the model wrote."""
        self._repairs = 0

    async def to_the_end(self) -> Ended:
        seconds = self._settings.turn_timeout
        limit = asyncio.timeout(seconds)
        try:
            async with limit, self._model:
                result = await self._work()
        except (GlossaryError, SettingsError):
            raise
        except Exception as error:
            why = _OUT_OF_TIME.say(seconds=seconds) if limit.expired() else describe_failure(error)
            if self._latest is None:
                return Ended(status="failed", notices=(why,))
            # Most of an answer that was only waiting for a repair is sound.
            ending = await self._answered(self._latest)
            notices = (_NOT_REPAIRED.say(why=why), *ending.notices)
            return ending.model_copy(update={"notices": notices})
        return await self._answered(result) if isinstance(result, Review) else self._asking(result)

    async def _work(self) -> Review | Clarification:
        await self._wording.refresh()
        needed = fewest_tokens(self._instructions, self._dispatcher.tools)
        tokens = await context_size(self._model, self._settings.context_tokens, needed)
        return await self._with_tools(tokens) or await self._without_tools(tokens)

    async def _with_tools(self, tokens: int) -> Review | Clarification | None:
        """None if the model has run out of calls or room, or keeps being refused."""
        log, wording = self._log, self._wording
        spent_before, fruitless = log.state.turns[-1].usage.tokens, 0
        chat = self._new_chat(tokens, self._dispatcher.tools)
        question = await in_thread(opening, self._context, chat.room // 2, self._settings.language)
        chat.tell(wording.delta(), question)
        for _ in range(MOST_MODEL_CALLS - 1):
            reply = await chat.respond()
            outcome = await self._dispatcher.run(reply.calls)
            await wording.refresh()
            wording.hear(reply.reasoning, reply.calls, outcome.findings)
            steer = remark = ""
            if asked := outcome.clarification:
                steer = wording.steer(str(asked)) if outcome.is_the_models_question else ""
                if not steer:
                    return asked
            elif review := await self._answer_in(reply, outcome):
                steer, remark = self._objections(review)
                if not (steer or remark):
                    return review
            else:
                remark = _nudge(reply, outcome)
                is_stuck = outcome.all_refused or not reply.calls
                fruitless = fruitless + 1 if is_stuck else 0
            if log.state.turns[-1].usage.tokens - spent_before > MOST_TOKENS:
                raise UsageLimitExceeded("No tokens are left.")
            if fruitless == _MOST_FRUITLESS:
                return None
            remark = f"{remark} {render_errors(self._context)}".strip()
            chat.tell(steer or wording.delta(), remark, results=outcome.texts(len(reply.calls)))
            if chat.room < 0:
                return None
        return None

    async def _without_tools(self, tokens: int) -> Review:
        """A model that goes round in circles can often still answer from what it has found."""
        chat = self._new_chat(tokens, [])
        question = last_chance(self._context, chat.room, self._settings.language)
        chat.tell(self._wording.delta(), question)
        reply = await chat.respond()
        # It may call the finishing tool from habit.
        calls = [call for call in reply.calls if call.tool_name == FINISH]
        finished = await self._dispatcher.run(calls)
        if review := await self._answer_in(reply, finished) or self._latest:
            return review
        if reply.calls:
            raise UsageLimitExceeded("No steps are left.")
        raise UnexpectedModelBehavior("No answer was written.")

    def _new_chat(self, tokens: int, tools: list[ToolDefinition]) -> Chat:
        self._wording.forget_context()
        self._context.told.clear()
        names = self._dispatcher.tool_names
        return Chat(self._context, self._model, tokens, self._instructions, tools, names)

    async def _answer_in(self, reply: Reply, outcome: Outcome) -> Review | None:
        """The answer with which this response would end the turn, if it would."""
        if text := _answer_text(reply, outcome):
            declared = outcome.finish or Finish(answer=text)
            finish = declared.model_copy(update={"answer": text})
            self._latest = await review_of(self._context, finish, reply.flaw)
            return self._latest
        if reply.flaw is Flaw.FILTERED:
            raise ContentFilterError("Nothing passed the filter.")
        if reply.flaw is Flaw.CUT_OFF and not reply.calls:
            raise RanOutOfRoom
        return None

    def _objections(self, review: Review) -> tuple[str, str]:
        """The glossary's and the check's; both are empty if there is no use in asking again."""
        if not review.is_complete or self._must_ask(review):
            return "", ""
        answer = review.answer
        steer = self._wording.steer(answer.text, answer.figures, review.finish.for_the_board)
        if answer.ok or self._repairs == MOST_REPAIRS:
            return steer, ""
        self._repairs += 1
        faults = for_model(answer.text, answer.figures, self._context.hidden)
        return steer, f"{_CHECK} In the answer: {faults} Write it again."

    def _must_ask(self, review: Review) -> bool:
        return must_ask(self._log.state, self._heard, review.finish.recommends, review.answer.text)

    def _asking(self, clarification: Clarification) -> Ended:
        state = self._log.state
        # A model that wrote to the board first may have put its advice there.
        early = [
            e.id for e in state.board.conclusions if (e.turn, e.author) == (state.turn, "model")
        ]
        self._log.add(Updated(removed=tuple(early)) if early else None)
        notices = tuple(self._context.limits_met(state.language))
        # The run after the reply starts afresh, and must not lose a verdict that this one has.
        decided = first_decision(self._dispatcher.briefs, self._heard)
        brief = state.turns[-1].brief or (decided.arguments() if decided else None)
        ending = Ended(
            status="needs_input", clarification=clarification, notices=notices, brief=brief
        )
        return self._wording.marked(ending)

    async def _answered(self, review: Review) -> Ended:
        if self._must_ask(review):
            return self._asking(first_question(self._log.state.language))
        verdicts = None
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_VERDICT_SECONDS):
                made = self._dispatcher.briefs
                verdicts = await verdicts_for(self._context, self._heard, made, review.answer)
        return self._wording.marked(await close(self._context, review, verdicts))


def _answer_text(reply: Reply, outcome: Outcome) -> str:
    """Text beside a call is a preamble, and an answer beside a look-up has not seen its result."""
    if outcome.awaits_results:
        return ""
    finished = outcome.finish.answer if outcome.finish else ""
    text = finished if reply.calls else reply.text
    if reply.flaw in (Flaw.CUT_OFF, Flaw.FILTERED):
        text = without_open_reference(text or unfinished_answer(reply.response))
    return text.encode(errors="replace").decode().strip()


def _nudge(reply: Reply, outcome: Outcome) -> str:
    """What to tell a model whose response has not ended the turn, beyond its results."""
    if reply.flaw is Flaw.MALFORMED_CALL:
        return f"{_CHECK} Your tool call could not be read. Make it again, or answer in words."
    if outcome.finish:
        return f"{_CHECK} Your answer was not sent. Read these results, then call {FINISH}."
    if not reply.calls:
        return f"{_CHECK} Write the answer, with {FINISH}."
    return ""
