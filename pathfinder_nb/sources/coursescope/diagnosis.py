"""Calls each endpoint once, and reports where a reply is not of the shape that we expect.

The report names fields and types only, so that it can be passed on.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, get_args, get_origin, get_type_hints
from urllib.parse import quote

import pandas as pd
from pydantic import TypeAdapter, ValidationError
from typing_extensions import is_typeddict

from ...core.columns import Kind
from ...core.errors import ServiceError
from . import wire
from .client import PREFIX, Client
from .courses import KNOWN_FIELDS

# Sent only on request, or only by some of the endpoints that share a shape.
_OCCASIONAL = {"raw_record", "course_key"}
_DEGREES = ("AB", "BS")
_A_REAL_COURSE, _A_REAL_MAJOR = "MAT21A", "LMAT"


async def diagnose(client: Client) -> pd.DataFrame:
    """Each request takes its subject from the replies before it, so any campus will do."""
    probe = _Probe(client)
    found = await probe("/reviews/search", wire.ReviewHitPage, term="the", limit=20)
    hits = sorted(_records(found), key=lambda each: not each.get("course_key"))
    who = _first(
        [each["professor"] for each in hits if isinstance(each.get("professor"), dict)], "id"
    )
    await probe("/professors/{id}", wire.Professor, id=who)
    await probe("/professors/{id}/reviews", wire.ReviewPage, id=who, limit=5)
    taught = _records(await probe("/professors/{id}/courses", wire.ProfessorCourses, id=who))
    taught.sort(key=lambda each: (not each.get("course_stats"), not each.get("catalog_url")))
    key = _first(taught, "key")
    await probe("/courses/{key}", wire.Course, key=key)
    await probe("/courses/{key}/professors", wire.CourseProfessors, key=key)
    await probe("/courses/{key}/professors/{id}/stats", wire.Stats, key=key, id=who)
    await probe("/search", wire.Search, q=key or _A_REAL_COURSE)
    listed = _first([each for each in taught if each.get("catalog_url")], "key")
    await probe("/catalog/courses/{key}", wire.CatalogEntry, key=listed or _A_REAL_COURSE)
    majors = _records(await probe("/majors", wire.Majors))
    probe.note_fields(majors, ("major_code", "degree_code", "official_title"))
    for degree in _DEGREES:
        offered = sorted(majors, key=lambda each: each.get("degree_code") != degree)
        code = _first(offered, "major_code") or _A_REAL_MAJOR
        records = _records(await probe("/majors/{code}", wire.Majors, code=code, degree=degree))
        probe.rows[-1]["endpoint"] += f" {degree}"
        probe.note_fields(records, KNOWN_FIELDS)
        if any(each.get("degree_code") != degree for each in records):
            probe.depart(f"items.degree_code is not always {degree}")
    return pd.DataFrame(probe.rows, dtype=Kind.TEXT.dtype)


class _Probe:
    def __init__(self, client: Client) -> None:
        self._http = client.http
        self.rows: list[dict[str, str]] = []

    async def __call__(self, endpoint: str, shape: Any, **given: object) -> Any:
        self.rows.append(row := {"endpoint": endpoint, "result": "ok", "detail": ""})
        if None in given.values():
            row |= {"result": "not tried", "detail": "No earlier reply gave it a subject."}
            return None
        path = endpoint.format_map({k: quote(str(v), safe="") for k, v in given.items()})
        params = {k: v for k, v in given.items() if f"{{{k}}}" not in endpoint}
        try:
            reply = await self._http.get(self._http.url(PREFIX + path, params))
            body: Any = reply.json() if reply.status == 200 else None
        except (ServiceError, ValueError, RecursionError) as error:
            why = type(error).__name__ if isinstance(error, ServiceError) else "It is not JSON"
            row |= {"result": "failed", "detail": f"{why}."}
            return None
        if reply.status != 200:
            row |= {"result": "failed", "detail": f"HTTP {reply.status}."}
            return None
        for departure in dict.fromkeys([*_wrong(shape, reply.body), *_absent(shape, [body], "")]):
            self.depart(departure)
        if row["result"] == "ok" and [] in (body.get("items"), body.get("courses")):
            row |= {"result": "no rows", "detail": "Its fields could not be seen."}
        return body

    def depart(self, how: str) -> None:
        row = self.rows[-1]
        row |= {"result": "differs", "detail": f"{row['detail']} {how}.".strip()}

    def note_fields(self, records: list[dict[str, Any]], expected: tuple[str, ...]) -> None:
        """For the majors, whose fields are guesses: what is missing, and what is there instead."""
        seen = {name[:40] for record in records for name in record}
        if records and (missing := [name for name in expected if name not in seen]):
            self.depart(f"items lack {', '.join(missing)}, and have {', '.join(sorted(seen))}")


def _wrong(shape: Any, body: bytes) -> Iterator[str]:
    try:
        TypeAdapter(shape).validate_json(body, strict=True)
    except ValidationError as error:
        for each in error.errors():
            place = ".".join(step[:40] for step in each["loc"] if isinstance(step, str))
            yield f"{place or 'the reply'}: {each['msg'].lower()}"


def _absent(shape: Any, values: list[Any], place: str) -> Iterator[str]:
    """Optional fields that no record has. The client would show them as missing values."""
    records = [each for each in values if isinstance(each, dict)]
    if get_origin(shape) is list:
        items = [item for each in values if isinstance(each, list) for item in each]
        yield from _absent(get_args(shape)[0], items, place)
    elif get_origin(shape) is dict:
        yield from _absent(get_args(shape)[1], [v for r in records for v in r.values()], place)
    elif not is_typeddict(shape):
        for choice in get_args(shape):
            yield from _absent(choice, values, place)
    elif records:
        for name, inner in get_type_hints(shape).items():
            found = [record[name] for record in records if name in record]
            if not found and name in shape.__optional_keys__ and name not in _OCCASIONAL:
                yield f"{place}{name} is absent"
            yield from _absent(inner, found, f"{place}{name}.")


def _records(body: Any, name: str = "items") -> list[dict[str, Any]]:
    found = body.get(name) if isinstance(body, dict) else None
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def _first(records: list[dict[str, Any]], name: str) -> object:
    return next((record[name] for record in records if record.get(name)), None)
