"""A stand-in for the forum's login service, with one invented account and client."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable
from urllib.parse import parse_qsl

from starlette.responses import JSONResponse, Response

from ._forum_switches import Switches

CLIENT_ID, CLIENT_SECRET = "demo-client", "demo-client-secret"
USERNAME, PASSWORD = "demo", "demo-password"
HOW_TO_LOG_IN = f"client {CLIENT_ID} / {CLIENT_SECRET}, user {USERNAME} / {PASSWORD}."

_LIFE_SECONDS = 3600


class OAuth:
    def __init__(self, switches: Switches, clock: Callable[[], float]) -> None:
        self._switches, self._clock = switches, clock
        self.expiry_of: dict[str, float] = {}
        self.refresh_tokens: set[str] = set()

    def accepts(self, authorization: str) -> bool:
        return self._clock() < self.expiry_of.get(authorization.removeprefix("Bearer "), -math.inf)

    def grant(self, body: bytes) -> Response:
        form = dict(parse_qsl(body.decode(errors="replace")))
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return JSONResponse({"error": "invalid_client"}, 400)
        refresh = f"demo-refresh-{secrets.token_hex(12)}"
        if form.get("grant_type") == "password":
            if (form.get("username"), form.get("password")) != (USERNAME, PASSWORD):
                why = "invalid_username_or_password"
                return JSONResponse({"error": "invalid_grant", "error_description": why}, 400)
        elif form.get("grant_type") != "refresh_token":
            return JSONResponse({"error": "unsupported_grant_type"}, 400)
        elif form.get("refresh_token") not in self.refresh_tokens:
            return JSONResponse({"error": "invalid_grant"}, 400)
        elif self._switches.rotates_refresh_tokens:
            self.refresh_tokens.remove(form["refresh_token"])
        else:
            refresh = form["refresh_token"]
        access = f"demo-access-{secrets.token_hex(12)}"
        self.expiry_of[access] = self._clock() + _LIFE_SECONDS
        self.refresh_tokens.add(refresh)
        tokens = {"access_token": access, "refresh_token": refresh}
        return JSONResponse({**tokens, "expires_in": _LIFE_SECONDS, "token_type": "Bearer"})
