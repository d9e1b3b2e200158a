"""Where the real forum's behaviour is unknown, the ways in which a stand-in can play it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal


@dataclass
class Switches:
    """They may be changed while it runs."""

    needs_login: bool = False
    loose_matching: bool = False
    """Any two neighbouring Chinese characters of the keyword are a match."""
    search_gap: float = 1
    refused_keywords: Collection[str] = ()
    overloaded: Literal[403, 429] | None = None
    """An empty 403, or a 429, everywhere."""
    largest_post_page: int = 20
    restricted_topics: Collection[int] = ()
    restricted_as: Literal["401", "empty 401", "403", "404"] = "401"
    bad_token_as: Literal["401", "html", "redirect"] = "401"
    rotates_refresh_tokens: bool = False
    lock_state: int = 0
    times: Literal["+08:00", "Z", "no offset"] = "+08:00"
    deleted_as: Literal["null", "empty", "leftover", "gap"] = "null"
