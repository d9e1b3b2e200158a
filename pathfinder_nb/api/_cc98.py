"""`pf.CC98`."""

from __future__ import annotations

import functools

import httpx

from ..cc98 import _search
from ..cc98._client import Client
from ..core._errors import InvalidArgumentError
from ..core._settings import load_settings
from ._blocking import blocking

_DEMO_URL = "http://demo-forum.invalid"


@functools.cache
def _demo_transport() -> httpx.ASGITransport:
    from ..demo._apps import forum_app

    return httpx.ASGITransport(forum_app(), raise_app_exceptions=False)


class CC98:
    """Zhejiang University's members-only forum: opinion, never evidence of UC Davis policy.

    The live forum needs a login, which this version cannot do.

    Args:
        api_url: The API's address; by default the setting, else the live forum.
        demo: Use the fictional demo forum, in this process.
    """

    def __init__(self, api_url: str | None = None, *, demo: bool = False) -> None:
        if demo and api_url is not None:
            raise InvalidArgumentError("Give api_url or demo=True, not both.")
        settings = load_settings(cc98_api_url=_DEMO_URL if demo else api_url)
        self._client = Client(
            settings.cc98_api_url,
            timeout=settings.timeout,
            transport=_demo_transport() if demo else None,
        )

    def __repr__(self) -> str:
        address = self._client.http.base_url
        return "CC98(demo=True)" if address == _DEMO_URL else f"CC98({address!r})"

    search = blocking(_search.search)
