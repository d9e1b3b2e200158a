"""What belongs to a result and not to any one row, and how it travels with a frame."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from .._errors import InvalidArgumentError
from ..text._language import say

if TYPE_CHECKING:
    import pandas as pd

    from .._http import Reply

_ATTRS_KEY = "pathfinder_nb"


@dataclass(frozen=True, repr=False)
class ResultInfo:
    requests: tuple[Reply, ...]
    """Every request made, look-ups too: `url`, `status`, `requested_at`, `cached`, `body`."""
    total: int | None
    """How many rows match in all; None where the service does not say and the list is cut."""
    stop_reason: str | None
    """Why more rows may exist than were returned."""
    resume: tuple[dict[str, Any], ...]
    """For each unfinished list, the keywords that continue it."""
    notes: tuple[str, ...]
    """The warnings that came with the result."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else the service said about the result as a whole."""

    @property
    def complete(self) -> bool:
        """Never true of a forum search, which sees a few pages of titles."""
        return self.stop_reason is None and self.coverage is None

    @property
    def failures(self) -> tuple[str, ...]:
        """The notes that tell of a request that failed, though the query went on."""
        return tuple(self.details.get("failures", ()))

    @property
    def search_id(self) -> str | None:
        """What `CC98.results` takes to page through a forum search."""
        return self.details.get("search_id")

    @property
    def coverage(self) -> dict[str, Any] | None:
        """What a forum search looked at."""
        return self.details.get("coverage")

    @property
    def raw(self) -> list[Any]:
        """The JSON of each successful reply, as the service sent it."""
        return [reply.json() for reply in self.requests if reply.status == 200]

    def __repr__(self) -> str:
        cached = sum(reply.cached for reply in self.requests)
        lines = {
            "requests": f"{len(self.requests)} ({cached} from the cache)",
            "total": self.total,
            "complete": self.complete,
            "stop_reason": self.stop_reason,
            "search_id": self.search_id,
            "resume": f"{len(self.resume)} unfinished" if self.resume else None,
            "notes": " ".join(note for note in self.notes if note != self.stop_reason) or None,
            "details": ", ".join(self.details) or None,
        }
        return "\n".join(f"{name:12}{value}" for name, value in lines.items() if value is not None)


class _Ticket(str):
    """Carries the info in `DataFrame.attrs`, so that it lives exactly as long as its frames.

    pandas deep-copies attrs at every step and writes them to Parquet as JSON. As a string that
    copies to itself, a ticket costs nothing, and no raw reply reaches a saved file.
    """

    info: ResultInfo

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def attach_info(frame: pd.DataFrame, result: ResultInfo) -> pd.DataFrame:
    # Unique, because concat keeps attrs only where they are equal.
    ticket = _Ticket(uuid.uuid4().hex)
    ticket.info = result
    frame.attrs[_ATTRS_KEY] = ticket
    return frame


def info(frame: pd.DataFrame) -> ResultInfo:
    """The requests, raw replies, total and caveats of the query that gave `frame`.

    A filtered or sorted frame has the info of the whole result.
    """
    ticket = getattr(frame, "attrs", {}).get(_ATTRS_KEY)
    if not isinstance(ticket, _Ticket):
        raise InvalidArgumentError(
            say(
                "This is not the result of one query: a frame that was combined with another or "
                "read from a file keeps only its prov_ columns.",
                "这不是单次查询的结果：与其他表合并过或从文件读入的表，只保留 prov_ 开头的列。",
            )
        )
    return ticket.info
