"""One turn of the model loop. However it goes, the turn is ended in the log."""

from __future__ import annotations

from pydantic_ai import Agent, UsageLimits
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart
from pydantic_ai.models import Model

from ..coursescope._client import Client
from ._bookkeeping import close_plan
from ._events import Asked, Ended
from ._log import Log
from ._models import describe_failure, settings_for
from ._prompt import INSTRUCTIONS, briefing, recalled_turns
from ._research import Research
from ._tools import tools_for

MOST_MODEL_CALLS = 12


async def run_turn(log: Log, model: Model, client: Client, question: str) -> None:
    log.add(Asked(question=question))
    ending = Ended(status="cancelled", text="Stopped before an answer.")
    try:
        ending = Ended(status="answered", text=await _answer(log, model, client, question))
    except Exception as error:
        ending = Ended(status="failed", text=describe_failure(error))
    finally:
        log.add(close_plan(log.state, answered=ending.status == "answered"))
        log.add(ending)


async def _answer(log: Log, model: Model, client: Client, question: str) -> str:
    agent = Agent(
        model,
        instructions=INSTRUCTIONS,
        tools=tools_for(log, Research(log, client)),
        end_strategy="graceful",
        retries=2,
        model_settings=settings_for(model),
    )
    history: list[ModelMessage] = []
    for turn in recalled_turns(log.state):
        history += [
            ModelRequest.user_text_prompt(turn.question),
            ModelResponse([TextPart(turn.text)]),
        ]
    board = briefing(log.state)
    result = await agent.run(
        f"{board}\n\n{question}" if board else question,
        message_history=history,
        usage_limits=UsageLimits(request_limit=MOST_MODEL_CALLS),
    )
    return result.output
