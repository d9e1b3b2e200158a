"""The model loop, from a question or a reply to the end of the turn."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_ai.exceptions import ContentFilterError, UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

from ..advice.briefs import brief_for_model
from ..consultation.board import Refusal, UpdateRequest, read_request
from ..consultation.bookkeeping import end_turn, stopped
from ..consultation.events import Clarification, Ended
from ..consultation.visuals import draw
from ..core.errors import GlossaryError, SettingsError
from ..core.language import Phrase
from ..core.loop import in_thread, together
from ..core.settings import Settings
from ..evidence.calculations import (
    AnalysisRequest,
    CalculationRequest,
    analyse_for_model,
    calculate,
)
from ..evidence.lookups import lookup_tools, usual_columns
from ..evidence.references import without_open_reference
from ..evidence.store import Research
from ..evidence.wording import Citation
from ..glossary.glossaries import Audit
from .chat import Chat, Flaw, Reply, arguments_of, context_size, fewest_tokens, unfinished_answer
from .models import RanOutOfRoom, describe_failure
from .prompt import Context, Wording, instructions, last_chance, opening, render_errors
from .review import (
    Review,
    complete_board,
    conclusion_faults,
    is_plain_lookup,
    names_evidence,
    review_of,
    update_board,
)
from .tools import BOARD_TOOLS, FinishRequest, ReadRequest, Tool, tools_for

# Carries out the tool calls of one model response, under the guards.

MOST_CALLS_AT_ONCE = 30
MOST_CLARIFICATIONS = 3

_MOST_FOLLOW_UPS = 6


class Result(NamedTuple):
    tool: str
    text: str
    is_refusal: bool = False

    @classmethod
    def refusal(cls, tool: str, reason: str) -> Result:
        return cls(tool, f"Refused: {reason}", is_refusal=True)


@dataclass
class Outcome:
    text: str
    """What the response says besides its calls."""
    results: dict[int, Result] = field(default_factory=dict)
    """By the call's position in the response."""
    clarification: Clarification | None = None
    answer: str = ""
    """What the finishing tool was given."""
    is_final: bool = False
    """An update said `final=true`, so `text` is the answer, as in the first release."""

    @property
    def all_refused(self) -> bool:
        return bool(self.results) and all(each.is_refusal for each in self.results.values())

    @property
    def board_refused(self) -> bool:
        return any(each.is_refusal and each.tool in BOARD_TOOLS for each in self.results.values())

    @property
    def awaits_results(self) -> bool:
        return any(each.tool not in BOARD_TOOLS for each in self.results.values())

    @property
    def findings(self) -> list[str]:
        results = self.results.values()
        return [each.text for each in results if not (each.is_refusal or each.tool in BOARD_TOOLS)]


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._context, self._log = context, context.log
        self._research = Research(context.log, context.sources)
        self._lookups = lookup_tools()
        self.tools = tools_for(context.sources)
        self._refused_to_ask = self._doubted_text = False

    async def run(self, calls: Sequence[ToolCallPart], text: str) -> Outcome:
        """Updates go first, wherever they stand: the model wrote them without the new results."""
        outcome = Outcome(text)
        numbered = list(enumerate(calls[:MOST_CALLS_AT_ONCE]))
        for number, call in numbered:
            if call.tool_name in (*BOARD_TOOLS, Tool.ASK):
                outcome.results[number] = await self._result(call, outcome)
            if outcome.clarification:
                return outcome
        rest = [(number, call) for number, call in numbered if number not in outcome.results]
        reminder = self._reminder()
        for are_lookups, adjacent in itertools.groupby(
            rest, lambda each: each[1].tool_name in self._lookups
        ):
            batch = dict(adjacent)
            if are_lookups:
                results = await together(self._result(call, outcome) for call in batch.values())
            else:
                results = [await self._result(call, outcome) for call in batch.values()]
            if are_lookups and reminder:
                results[-1] = results[-1]._replace(text=f"{results[-1].text}\n{reminder}")
            outcome.results |= dict(zip(batch, results, strict=True))
        for number in range(len(numbered), len(calls)):
            too_many = f"at most {MOST_CALLS_AT_ONCE} calls in one response."
            outcome.results[number] = Result.refusal(calls[number].tool_name, too_many)
        return outcome

    def _reminder(self) -> str:
        """Not a refusal, which would cost a call, and which a weak model never gets past."""
        state = self._log.state
        if not (state.board.stale and state.current_lookups):
            return ""
        stale = ", ".join(state.board.stale)
        return f"Beside any further look-up, update or review these stale sections: {stale}."

    async def _result(self, call: ToolCallPart, outcome: Outcome) -> Result:
        name = call.tool_name
        try:
            if all(name != tool.name for tool in self.tools):
                raise Refusal("There is no such tool.")
            if name in self._lookups:
                return Result(name, await self._research.look_up(name, arguments_of(call)))
            return Result(name, await self._use(Tool(name), arguments_of(call), outcome))
        except Refusal as refusal:
            return Result.refusal(name, f"{refusal}{self._better_tools(call)}")

    def _better_tools(self, call: ToolCallPart) -> str:
        """A weak model gives the right arguments to the wrong look-up, and needs pointing on."""
        try:
            given = arguments_of(call).keys()
        except Refusal:
            return ""
        fitting = [
            tool.name
            for tool in self.tools
            if tool.name in self._lookups
            and set(tool.parameters_json_schema.get("required", ())) <= given
            and given <= tool.parameters_json_schema["properties"].keys()
        ]
        if not (given and fitting) or call.tool_name in fitting:
            return ""
        return f" These tools take those arguments: {', '.join(fitting)}."

    async def _use(self, tool: Tool, arguments: Mapping[str, Any], outcome: Outcome) -> str:
        log = self._log
        match tool:
            case Tool.BRIEF:
                return await self._brief(arguments)
            case Tool.ANALYSE:
                analysis = read_request(AnalysisRequest, arguments)
                return await in_thread(analyse_for_model, log, analysis)
            case Tool.CALCULATE:
                return await in_thread(calculate, log, read_request(CalculationRequest, arguments))
            case Tool.READ:
                return self._read(read_request(ReadRequest, arguments))
            case Tool.DRAW:
                return draw(log, self._context.screen, arguments)
            case Tool.ASK:
                outcome.clarification = self._admit(read_request(Clarification, arguments))
                return "Asked."
            case Tool.UPDATE if "answer" not in arguments:
                if arguments.get("final") in (True, "true"):
                    outcome.is_final = True
                    if self._doubts_text(outcome.text, arguments):
                        outcome.text = ""
                return await self._update(arguments)
            case Tool.UPDATE | Tool.FINISH:
                return await self._finish(dict(arguments), outcome)

    def _doubts_text(self, text: str, update: Mapping[str, Any]) -> bool:
        """Text that cites nothing, beside conclusions that do, is taken once for a preamble."""
        if self._doubted_text or names_evidence(text):
            return False
        self._doubted_text = names_evidence(str(update.get("conclusions")))
        return self._doubted_text

    async def _brief(self, arguments: Mapping[str, Any]) -> str:
        """A brief is in words, so the model is also told which columns it may refer to."""
        log, earlier = self._log, set(self._log.frames)
        lines = [await brief_for_model(log, self._research, arguments)]
        for id_, evidence in log.state.evidence.items():
            if evidence.rows and id_ not in earlier:
                columns = ", ".join(usual_columns(evidence, log.frames[id_]))
                lines.append(f"Columns of {id_}: {columns}")
        return "\n".join(lines)

    async def _finish(self, arguments: dict[str, Any], outcome: Outcome) -> str:
        """Whatever comes with the answer is an update, whose refusal does not lose the answer."""
        outcome.answer = read_request(FinishRequest, {"answer": arguments.pop("answer", "")}).answer
        follow_ups = arguments.get("follow_ups")
        if isinstance(follow_ups, str | list):
            listed = [follow_ups] if isinstance(follow_ups, str) else follow_ups[:_MOST_FOLLOW_UPS]
            arguments["follow_ups"] = [
                {"question": each} if isinstance(each, str) else each for each in listed if each
            ]
        changes = {name: value for name, value in arguments.items() if value}
        return await self._update(changes) if changes else "Received."

    async def _update(self, arguments: Mapping[str, Any]) -> str:
        event = await update_board(self._context, read_request(UpdateRequest, arguments))
        ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
        done = f"Updated {', '.join(ids) or 'the board'}; revision {event.revision}."
        return " ".join([done, *conclusion_faults(self._context, event.conclusions)])

    def _admit(self, clarification: Clarification) -> Clarification:
        state = self._log.state
        if sum(each.turn == state.turn for each in state.answers.values()) >= MOST_CLARIFICATIONS:
            raise Refusal("You have asked enough. Go on, and say what you had to assume.")
        too_soon = is_plain_lookup(state.turns[-1].question) and not state.current_lookups
        if too_soon and not self._refused_to_ask:
            self._refused_to_ask = True
            raise Refusal("This is a factual question. Look it up.")
        return clarification

    def _read(self, request: ReadRequest) -> str:
        id_, state = request.evidence_id.strip("[]").partition(".")[0], self._log.state
        if not state.can_cite(Citation(id_, None)):
            raise Refusal(f"There is no evidence {id_[:20]}.")
        frame = self._log.frames[id_]
        if not 0 <= request.start <= max(len(frame), 1):
            raise Refusal(f"{id_} has {len(frame)} rows.")
        if not set(request.columns) <= set(frame):
            raise Refusal(f"The columns of {id_} are {', '.join(frame.columns)}.")
        return self._context.digest(id_, request.columns, request.start or 1)


# The model loop, from a question or a reply to the end of the turn.

MOST_MODEL_CALLS = 12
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
        end_turn(context.log, ending)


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
            outcome = await self._dispatcher.run(reply.calls, reply.text)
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
        calls = [call for call in reply.calls if call.tool_name == Tool.FINISH]
        finished = await self._dispatcher.run(calls, reply.text)
        if review := await self._answer_in(reply, finished) or self._latest:
            return await self._answered(review)
        if reply.calls:
            raise UsageLimitExceeded("No steps are left.")
        raise UnexpectedModelBehavior("No answer was written.")

    def _new_chat(self, tokens: int, tools: list[ToolDefinition]) -> Chat:
        self._wording.forget_context()
        return Chat(self._context, self._model, tokens, self._instructions, tools)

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
            faults.append(f"Your answer is kept: only call {Tool.UPDATE}.")
        return steer, " ".join([_CHECK, *faults])

    async def _answered(self, review: Review) -> Ended:
        if review.is_complete and review.answer.ok:
            await complete_board(self._context, review.written)
        return review.ending()


def _answer_text(reply: Reply, outcome: Outcome) -> str:
    """Text beside a call is a preamble, and an answer beside a look-up has not seen its result."""
    if outcome.awaits_results:
        return ""
    text = outcome.answer
    if not text and (outcome.is_final or not reply.calls):
        text = outcome.text
    if reply.flaw in (Flaw.CUT_OFF, Flaw.FILTERED):
        text = without_open_reference(text or unfinished_answer(reply.response))
    return text.encode(errors="replace").decode().strip()


def _nudge(reply: Reply, outcome: Outcome) -> str:
    """What to tell a model whose response has not ended the turn, beyond its results."""
    if reply.flaw is Flaw.MALFORMED_CALL:
        return f"{_CHECK} Your tool call could not be read. Make it again, or answer in words."
    if outcome.answer:
        return f"{_CHECK} Your answer was not sent. Read these results, then call {Tool.FINISH}."
    if outcome.is_final or not reply.calls:
        return f"{_CHECK} Write the answer, with {Tool.FINISH}."
    return ""
