"""What a model declares when it gives its answer."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..assistant.arguments import read_request
from ..assistant.tools import LONGEST_ANSWER
from ..core.queries import Hint
from ..evidence.store import Frozen, Refusal

_MOST_DECLARED = 6


def _as_a_list(value: Any) -> Any:
    """Models write one item without its list, and a text inside an object."""
    items = value if isinstance(value, list) else [value]
    return [each for each in items[:_MOST_DECLARED] if each]


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return next((value[each] for each in ("text", "question", "title") if each in value), "")
    return value


_Texts = Annotated[
    tuple[Annotated[str, BeforeValidator(_as_text)], ...], BeforeValidator(_as_a_list)
]


class Doubted(Frozen):
    claim: str
    next_action: str


class Finish(Frozen):
    answer: Annotated[str, Field(min_length=1, max_length=LONGEST_ANSWER)]
    recommends: bool | None = None
    """A model is asked always to say, but a plain reply cannot."""
    conclusions: Annotated[_Texts, Hint("Cited findings beyond code's verdict")] = ()
    next_steps: Annotated[_Texts, Hint("If code has no verdict")] = ()
    follow_ups: Annotated[_Texts, Hint("What they may ask next")] = ()
    doubts: Annotated[tuple[Doubted, ...], BeforeValidator(_as_a_list)] = ()
    replaces: Annotated[
        tuple[int, ...], BeforeValidator(_as_a_list), Hint("Outdated questions answered anew")
    ] = ()

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Finish:
        """Only the answer must be sound. Any other part that is not is left out."""
        sound = {"answer": arguments.get("answer", "")}
        finish = read_request(cls, sound)
        for name in arguments.keys() & cls.model_fields.keys():
            with contextlib.suppress(Refusal):
                finish = read_request(cls, sound | {name: arguments[name]})
                sound[name] = arguments[name]
        return finish

    @property
    def for_the_board(self) -> list[str]:
        doubts = (text for each in self.doubts for text in (each.claim, each.next_action))
        return [*self.conclusions, *self.next_steps, *self.follow_ups, *doubts]
