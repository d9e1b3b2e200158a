"""Small campuses made to order, and clients that watch what is sent to them."""

import itertools
import warnings
from contextlib import contextmanager
from datetime import date

import httpx

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import Campus, CatalogCourse, Professor, Review
from pathfinder_nb.sources.coursescope.client import Client

AS_OF = date(2026, 9, 22)

_numbers = itertools.count(1)


def review(professor=1, label="XYZ10A", rating=4.0, day="2026-03-14", **fields):
    fields.setdefault("posted", f"{day} 18:22:05 +0000 UTC")
    return Review(next(_numbers), professor, label=label, rating=rating, **fields)


def professor(id_, name=None, **fields):
    first, last = (name or f"Person Number{id_}").split(" ", 1)
    return Professor(id_, first, last, **fields)


def campus(reviews=(), professors=(), catalog=None, **fields):
    """Professors who have reviews but no profile get a plain one."""
    profiles = {each.id: each for each in professors}
    for each in reviews:
        profiles.setdefault(each.professor_id, professor(each.professor_id))
    if catalog is None:
        catalog = [CatalogCourse("XYZ10A", "Imaginary Systems", "4 units")]
    return Campus(AS_OF, catalog, list(profiles.values()), list(reviews), **fields)


def client_for(handler, **client_options):
    """A `CourseScope` whose requests go to an httpx handler or transport, and into `.sent`."""
    inner = handler if isinstance(handler, httpx.ASGITransport) else httpx.MockTransport(handler)
    sent = []

    async def record(request):
        sent.append(request)
        return await inner.handle_async_request(request)

    scope = pf.CourseScope("http://127.0.0.1:9")
    scope._client = Client(
        "http://127.0.0.1:9", timeout=30, transport=httpx.MockTransport(record), **client_options
    )
    scope.sent = sent
    return scope


def as_if_real(app):
    """Without the stand-in's own header, so that its rows may meet real files."""

    async def unmarked(scope, receive, send):
        async def forward(message):
            headers = [each for each in message.get("headers", ()) if b"demo" not in each[0]]
            await send(message | {"headers": headers})

        await app(scope, receive, forward)

    return unmarked


def scope_of(*reviews, server=None, **fields):
    app = coursescope_app(campus(reviews, **fields), **(server or {}))
    return client_for(httpx.ASGITransport(app))


@contextmanager
def caveats_allowed():
    with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
        yield
