"""Change-of-major rules. The shape of these replies is only partly known, so we read loosely."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any
from urllib.parse import quote

import pandas as pd
from pydantic import Field

from ...core._errors import AmbiguousNameError, HTTPStatusError, NotFoundError
from ...core._http import Reply
from ...core._loop import together
from ...core.frames._building import Rows
from ...core.queries._arguments import Words, clean_text, items_of, list_of, optional_text
from ...core.queries._query import Query, Tool
from ...core.text._codes import has_chinese
from ...core.text._language import Phrase, say
from ...core.text._messages import listed
from . import _schemas, _wire
from ._client import CourseScopeCall, get
from ._parameters import Degree

KNOWN_FIELDS = (
    "major_code",
    "degree_code",
    "official_title",
    "requirement_status",
    "requirements_text",
    "academic_options",
    "source_url",
    "fetched_at",
)
_IN_ENGLISH = Phrase(
    "CourseScope knows majors by their official English names only.",
    "CourseScope 只认识专业的正式英文名称。",
)

MajorText = Annotated[
    str | None,
    optional_text(),
    Words.PHRASE,
    Field(description="An official English name, code or college; leave out to list all"),
]
Majors = Annotated[
    str | Iterable[str],
    list_of(lambda value: [clean_text(value)]),
    Words.NAMES,
    Field(description="A major's official English name or its code, or several"),
]


@Query.of(
    _schemas.MAJOR_LIST,
    Phrase("Majors", "专业列表"),
    Tool("List majors, by English name or college.", optional=("q",)),
)
async def majors(
    call: CourseScopeCall, q: MajorText = None, *, degree: Degree = None
) -> pd.DataFrame:
    """The majors that have a change-of-major record, one row a major and degree."""
    if q and has_chinese(q):
        call.warn(_IN_ENGLISH.say())
    found, reply = await get(call, "/majors", _wire.Majors, q=q, degree=degree)
    call.new_rows(_schemas.MAJORS).add(_records(found), reply)
    return call.frame(_schemas.MAJORS)


@Query.of(
    _schemas.MAJORS,
    Phrase("Change-of-major rules", "转专业要求"),
    Tool("The rules for changing into a major."),
    command="major",
)
async def major_requirements(
    call: CourseScopeCall, major: Majors, *, degree: Degree = None
) -> pd.DataFrame:
    """What it takes to change into a major, verbatim, one row a degree. Not its curriculum."""
    read_already: set[str] = set()

    async def read(name: str, rows: Rows) -> None:
        code, records, reply = await _find(call, name, degree)
        if code in read_already:
            return
        read_already.add(code)
        for record in records:
            record["major_code"] = record["major_code"] or code
            if not record["requirements_known"]:
                record["requirements_known"] = False
                which = " ".join(filter(None, [code, record["degree_code"]]))
                call.warn(
                    say(
                        f"The requirements for {which} are unknown, which does not mean that "
                        "there are none. Ask the department.",
                        f"{which} 的要求不详，但这并不表示没有要求。请询问院系。",
                    )
                )
        rows.add(records, reply)

    await together(read(name, call.new_rows(_schemas.MAJORS)) for name in items_of(major))
    return call.frame(_schemas.MAJORS)


async def _find(
    call: CourseScopeCall, name: str, degree: str | None
) -> tuple[str, list[dict[str, Any]], Reply]:
    if re.fullmatch("[A-Z0-9]{2,8}", name) and (found := await _by_code(call, name, degree)):
        return name, *found
    code, listing = await _code_for(call, name)
    if found := await _by_code(call, code, degree):
        return code, *found
    raise _not_found(
        say(
            f"CourseScope has no {degree or 'requirements'} record for {code}.",
            f"CourseScope 没有 {code} {degree or ''} 的转专业要求记录。",
        ),
        listing,
    )


async def _by_code(
    call: CourseScopeCall, code: str, degree: str | None
) -> tuple[list[dict[str, Any]], Reply] | None:
    """None if there is no such record, which the service may say with a 404 or an empty list."""
    try:
        found, reply = await get(
            call, f"/majors/{quote(code, safe='')}", _wire.Majors, degree=degree
        )
    except HTTPStatusError as error:
        if error.status != 404:
            raise
        return None
    return (_records(found), reply) if found["items"] else None


async def _code_for(call: CourseScopeCall, name: str) -> tuple[str, Reply]:
    # Matched here, in the whole list, because how the service matches `q` is not known.
    found, reply = await get(call, "/majors", _wire.Majors)
    titles = {
        (r["major_code"], r["official_title"] or "") for r in _records(found) if r["major_code"]
    }
    wanted = _folded(name)
    exact = {code for code, title in titles if wanted in (_folded(code), _folded(title))}
    if len(exact) == 1:
        return exact.pop(), reply
    candidates = sorted(
        f"{title} ({code})"
        for code, title in titles
        if (code in exact if exact else wanted and wanted in _folded(title))
    )
    if candidates:
        raise AmbiguousNameError(
            say(
                f"{name!r} is not the full name of one major; give a code: {listed(candidates)}.",
                f"{name!r} 不是某一个专业的全称，请给出代码：{listed(candidates)}。",
            ),
            candidates=candidates,
        )
    hint = (
        _IN_ENGLISH.say()
        if has_chinese(name)
        else say("majors() lists them all.", "majors() 会列出全部专业。")
    )
    raise _not_found(
        say(f"No major is called {name!r}. ", f"没有叫 {name!r} 的专业。") + hint, reply
    )


def _not_found(message: str, reply: Reply) -> NotFoundError:
    return NotFoundError(message, url=reply.url, status=reply.status, code="major_not_found")


def _folded(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold().replace("&", " and ")))


def _records(found: _wire.Majors) -> list[dict[str, Any]]:
    # A field may sit on each item or once beside the list.
    shared = {name: value for name, value in found.items() if name in KNOWN_FIELDS}
    return [_record(shared | item) for item in found["items"]]


def _record(item: dict[str, Any]) -> dict[str, Any]:
    college = next((name for name in item if name in ("college", "college_name")), None)
    others = {k: v for k, v in item.items() if k not in KNOWN_FIELDS and k != college}
    record: dict[str, Any] = {name: _as_text(item.get(name)) for name in KNOWN_FIELDS}
    record["college"] = _as_text(item[college]) if college else None
    record["other_fields"] = _as_text(others)
    if record["requirement_status"] == "not_displayed":
        record["requirements_known"] = False
    else:
        # The list of majors may leave the text out, which says nothing either way.
        record["requirements_known"] = True if record["requirements_text"] else None
    return record


def _as_text(value: object) -> str | None:
    if value in (None, [], {}):
        return None
    if isinstance(value, str):
        return value if value.strip() else None
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False)
