"""ASGI layers that change what an application answers."""

import asyncio
import json
import random
from collections import Counter

from starlette.responses import HTMLResponse, Response

FAULTS = ("slow", "reset", "truncated", "html", "oversize", "429", "5xx", "cursor", "field")


async def answer_of(app, scope, receive):
    messages = []

    async def keep(message):
        messages.append(message)

    await app(scope, receive, keep)
    start, *parts = messages
    headers = {k.decode(): v.decode() for k, v in start["headers"] if k != b"content-length"}
    return start["status"], headers, b"".join(part.get("body", b"") for part in parts)


def editing(app, change):
    """`change` gets each JSON object in a reply, and may alter it."""

    async def edited(scope, receive, send):
        status, headers, body = await answer_of(app, scope, receive)
        data = json.loads(body, object_hook=lambda each: (change(each), each)[1])
        await Response(json.dumps(data), status, headers)(scope, receive, send)

    return edited


class Faulty:
    def __init__(self, app, slow_seconds):
        self.app, self.slow_seconds, self.played = app, slow_seconds, Counter()
        self.seed(0, rate=0)

    def seed(self, seed, rate):
        self.chance, self.rate = random.Random(seed), rate

    async def __call__(self, scope, receive, send):
        if self.chance.random() >= self.rate:
            return await self.app(scope, receive, send)
        self.played[fault := self.chance.choice(FAULTS)] += 1
        status, headers, body = await answer_of(self.app, scope, receive)
        headers["retry-after-ms"] = "1"
        if fault == "reset":
            promised = [(b"content-length", b"%d" % (len(body) + 1))]
            await send({"type": "http.response.start", "status": status, "headers": promised})
            await send({"type": "http.response.body", "body": body[:20], "more_body": True})
            raise ConnectionResetError
        await asyncio.sleep(self.slow_seconds * (fault == "slow"))
        if fault in ("cursor", "field"):
            body = b"\n".join(self._spoiled(line, fault) for line in body.split(b"\n"))
        response = {
            "truncated": lambda: Response(body[: len(body) * 2 // 3], status, headers),
            "html": lambda: HTMLResponse("<h1>Sign in</h1>"),
            "oversize": lambda: Response(b" " * 9 * 2**20 + body, status, headers),
            "429": lambda: Response(b"", 429, headers),
            "5xx": lambda: Response(b"<h1>Bad gateway</h1>", 502, headers),
        }.get(fault, lambda: Response(body, status, headers))()
        return await response(scope, receive, send)

    def _spoiled(self, line, fault):
        """A line is a whole JSON reply, or one event of a model's stream."""
        lead, objects = b"data: " * line.startswith(b"data: "), []
        try:
            data = json.loads(line[len(lead) :], object_hook=lambda o: (objects.append(o), o)[1])
        except ValueError:
            return line
        if fault == "cursor":
            for each in (o for o in objects if "next_cursor" in o):
                each["next_cursor"] = self.cursor = (
                    getattr(self, "cursor", None) or each["next_cursor"]
                )
        elif filled := [each for each in objects if each]:
            chosen = self.chance.choice(filled)
            del chosen[self.chance.choice(sorted(chosen))]
        return lead + json.dumps(data).encode()
