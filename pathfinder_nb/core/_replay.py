"""A service's replies, being recorded or replayed. `sharing` keeps them in a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from ._errors import ServiceError
from ._http import Reply
from .text._language import Language, Phrase, say

_STILL_FRESH = timedelta(seconds=60)
_REPLAYED = Phrase(
    "From a snapshot recorded on {day}, not from the service as it is now.",
    "来自 {day} 录制的快照，并非服务的当前数据。",
)


class Tape:
    """One reply for each request. While recording, a repeat gets the first, as a replay will."""

    def __init__(self, name: str, replies: Iterable[Reply] = (), *, is_recording: bool) -> None:
        self.name, self.is_recording = name, is_recording
        self.replies = {reply.url: reply for reply in replies}
        self.earlier: Tape | None = None
        """What a recording takes from before it turns to the service."""
        self._by_place = {_place(url): reply for url, reply in self.replies.items()}

    def find(self, url: str) -> Reply | None:
        """None if the service is to be asked."""
        reply = self._recorded(url)
        if reply is None and self.earlier is not None:
            reply = self.earlier._recorded(url)
        if reply is not None:
            is_old = datetime.now(UTC) - reply.requested_at > _STILL_FRESH
            return replace(reply, cached=True, replayed=is_old or not self.is_recording)
        if self.is_recording:
            return None
        raise ServiceError(
            say(
                f"The snapshot {self.name} has no reply to {url}. Run without the snapshot, or "
                "delete the file to record it anew.",
                f"快照 {self.name} 中没有 {url} 的回复。请不用快照运行，或删除该文件后重新录制。",
            ),
            url=url,
        )

    def keep(self, reply: Reply) -> Reply:
        """A refusal is an answer too, but a passing fault is not."""
        if not self.is_recording or reply.status not in (200, 400, 404):
            return reply
        first = self.replies.setdefault(reply.url, reply)
        return replace(first, cached=reply.cached, replayed=reply.replayed)

    def _recorded(self, url: str) -> Reply | None:
        return self.replies.get(url) or self._by_place.get(_place(url))


tapes: list[Tape] = []
"""The last one is in use, in every thread."""


def replay_note(replies: Iterable[Reply], language: Language | None = None) -> str | None:
    days = [reply.requested_at for reply in replies if reply.replayed]
    return _REPLAYED.say(language, day=f"{min(days):%Y-%m-%d}") if days else None


def _place(url: str) -> tuple[bool, str, str]:
    """A reader may know the service by another address. The in-process demo is never the same."""
    parts = urlsplit(url)
    return parts.netloc.endswith(".invalid"), parts.path.rpartition("/api/")[2], parts.query
