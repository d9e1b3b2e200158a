"""The stand-ins as ASGI applications."""

import re
import sqlite3
from collections.abc import Callable, Collection, Mapping
from datetime import date

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .campus import Campus, Index, invented_campus
from .catalog_pages import invented_pages
from .coursescope import (
    ApiError,
    ApiRequest,
    Json,
    catalog,
    course,
    course_professors,
    major,
    majors,
    professor,
    professor_courses,
    professor_reviews,
    search,
    search_reviews,
    stats,
)
from .forum import FORUM_PATHS, Forum

_Endpoint = Callable[[ApiRequest], Json]

_COURSE = "(?P<course_key>[^/]+)"
_PROFESSOR = "(?P<professor_id>[0-9]+)"
_ROUTES: dict[str, _Endpoint] = {
    "search": search,
    f"courses/{_COURSE}": course,
    f"courses/{_COURSE}/professors": course_professors,
    f"courses/{_COURSE}/professors/{_PROFESSOR}/stats": stats,
    f"catalog/courses/{_COURSE}": catalog,
    f"professors/{_PROFESSOR}": professor,
    f"professors/{_PROFESSOR}/courses": professor_courses,
    f"professors/{_PROFESSOR}/reviews": professor_reviews,
    "reviews/search": search_reviews,
}
_MAJOR_ROUTES: dict[str, _Endpoint] = {
    "majors": majors,
    "majors/(?P<major_code>[^/]+)": major,
}
_JSON_HEADERS = {
    "Content-Type": "application/json; charset=utf-8",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "public, max-age=60",
}


def coursescope_app(
    campus: Campus | None = None,
    *,
    today: date | None = None,
    has_majors: bool = True,
    unavailable: Collection[str] = (),
) -> ASGIApp:
    """Serve `campus`, or the invented one.

    `today` decides who counts as active, and defaults to the day of the statistics.
    `unavailable` may name `database`, `search_index` and `catalog`.
    """
    index = Index(campus or invented_campus())
    routes = _ROUTES | _MAJOR_ROUTES if has_majors else _ROUTES
    day = today or index.campus.as_of

    def answer(request: Request) -> Json:
        if request.method != "GET":
            raise ApiError(405, "method_not_allowed", "Only GET is allowed.")
        if "database" in unavailable:
            raise ApiError(503, "database_unavailable", "The database is down.")
        for pattern, endpoint in routes.items():
            if match := re.fullmatch(f"/api/v1/{pattern}", request.scope["path"]):
                names = match.groupdict()
                return endpoint(ApiRequest(index, day, unavailable, names, request.query_params))
        raise ApiError(404, "not_found", "There is no such route.")

    def respond(request: Request, _body: bytes) -> Response:
        try:
            return JSONResponse(answer(request), headers=_JSON_HEADERS)
        except ApiError as error:
            if error.status != 405 and not request.scope["path"].startswith("/api/"):
                return HTMLResponse("<h1>The demo campus has no pages</h1>", error.status)
            body = {"error": {"code": error.code, "message": str(error)}}
            return JSONResponse(body, error.status, _JSON_HEADERS)
        except (OverflowError, sqlite3.OperationalError):  # a huge ID, a NUL in a term
            return PlainTextResponse("Internal Server Error", 500)

    return _marked_as_demo(respond)


def forum_app(forum: Forum | None = None) -> ASGIApp:
    return _marked_as_demo((forum or Forum()).respond)


def catalog_app(pages: Mapping[str, str] | None = None) -> ASGIApp:
    """Serve `pages`, by path, or the invented campus's."""
    served = invented_pages() if pages is None else pages

    def respond(request: Request, _body: bytes) -> Response:
        if page := served.get(request.scope["path"]):
            return Response(page, media_type="text/xml")
        return HTMLResponse("<h1>Page Not Found</h1>", 404)

    return _marked_as_demo(respond)


def demo_app() -> ASGIApp:
    """Every stand-in on one origin."""
    coursescope, forum, pages = coursescope_app(), forum_app(), catalog_app()

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        others = pages if scope["path"].endswith(".xml") else coursescope
        await (forum if FORUM_PATHS.match(scope["path"]) else others)(scope, receive, send)

    return app


def _marked_as_demo(respond: Callable[[Request, bytes], Response]) -> ASGIApp:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        response = respond(request, await request.body() if request.method == "POST" else b"")
        # Clients label rows by this header, so demo rows stay labelled over any transport.
        response.headers["X-Pathfinder-Demo"] = "1"
        await response(scope, receive, send)

    return app
