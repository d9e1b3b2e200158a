"""What a person chose to show in a report, and the list of what that leaves out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from ..consultation.privacy import FORMER, FORUM, NOTHING, PERSONAL, Holds
from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say


class LeftOut(NamedTuple):
    turn: int
    what: Phrase
    holds: Holds
    """The part of what it may hold that was not to be shown."""
    text: str


@dataclass
class Choices:
    keep_forum: bool = False
    keep_personal: bool = False
    put_back: frozenset[int] = frozenset()
    left_out: list[LeftOut] = field(default_factory=list)

    @classmethod
    def of(
        cls, turns: int, *, keep_forum: bool, keep_personal: bool, put_back: int | Iterable[int]
    ) -> Choices:
        """What was added before the first turn, or attached for the next, has a number too."""
        numbers = list(put_back) if isinstance(put_back, Iterable) else [put_back]
        if not all(pd.api.types.is_integer(each) and 0 <= each <= turns + 1 for each in numbers):
            raise InvalidArgumentError(
                say(
                    f"Put questions back by their numbers, counted from 1. There are {turns}.",
                    f"请按编号（从 1 开始）放回问题，目前共有 {turns} 个问题。",
                )
            )
        return cls(keep_forum, keep_personal, frozenset(numbers))

    def barred(self, holds: Holds, turn: int) -> Holds:
        forum = FORUM if self.keep_forum else NOTHING
        personal = PERSONAL if self.keep_personal or turn in self.put_back else NOTHING
        # A report to publish holds nothing of any student, so there it matters not whose it was.
        former = FORMER if turn in self.put_back or not self.keep_personal else NOTHING
        return holds - forum - personal - former

    def allows(self, holds: Holds, turn: int) -> bool:
        return not self.barred(holds, turn)

    def admit(self, holds: Holds, turn: int, what: Phrase, text: str) -> bool:
        """Like `allows`, but what it turns away goes on the list."""
        if (barred := self.barred(holds, turn)) and text:
            self.left_out.append(LeftOut(turn, what, barred, text))
        return not barred
