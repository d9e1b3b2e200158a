"""Follows a course's prerequisites through the catalog."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._errors import InvalidArgumentError, NotFoundError, ServiceError
from ...core._http import Reply
from ...core._loop import together
from ...core.queries._arguments import Words
from ...core.queries._query import Hint, Personal, Query, Tool
from ...core.text._language import Phrase, say
from ...sources.coursescope import _wire
from ...sources.coursescope._client import CourseScopeCall, get
from ...sources.coursescope._course_names import explaining_unknown, resolve_courses
from ...sources.coursescope._parameters import Courses
from ..transcripts._record import Given, read_record
from ._parser import parse
from ._requirements import Course, leaves
from ._schemas import CHAIN
from ._verdict import RETIRED, judge

MOST_COURSES = 150

Completed = Annotated[
    Given,
    PlainValidator(lambda given: None if given is None else read_record(given)),
    Words.NAMES,
    Personal,
    Hint("As the student said: ECS 20=B+, MAT 21A=in progress"),
    Field(description="Your courses and grades, as in ECS 20=B+, MAT 21A=in progress"),
]


@Query.of(
    CHAIN,
    Phrase("Prerequisite chain", "先修课程链"),
    Tool("Follow a course's prerequisites back, and check them against completed courses."),
)
async def prerequisites(
    call: CourseScopeCall, course: Courses, completed: Completed = None
) -> pd.DataFrame:
    """A course and all that leads to it, one row a link. With `completed`, what is still needed."""
    walk = _Walk(call, None if completed is None else read_record(completed))
    keys = await resolve_courses(call, course)
    await together(walk.read(key, must_exist=True) for key in keys)
    level: list[dict[str, Any]] = [{"course": key, "depth": 0} for key in keys]
    rows, expanded, links = call.new_rows(CHAIN), set(), []
    while level:
        wanted = dict.fromkeys(link["course"] for link in level if link.get("follow", True))
        unread = [key for key in wanted if key not in walk.entries]
        room = max(0, MOST_COURSES - len(walk.entries))
        await together(walk.read(key) for key in unread[:room])
        if len(unread) > room:
            call.cut_short(
                say(
                    f"The chain was cut at {MOST_COURSES} courses.",
                    f"先修课程链只列出了前 {MOST_COURSES} 门课。",
                ),
                rows,
            )
        following = []
        for link in level:
            if link["course"] not in expanded and link.get("follow", True):
                expanded.add(link["course"])
                following += walk.links_from(*walk.describe(link))
        links += level
        level = following
    # Only now is it known which courses are retired.
    for link in links:
        record, reply = walk.describe(link)
        rows.add([record], reply)
    for failure in walk.failures:
        call.cut_short(failure, rows)
        call.go_without(failure)
    return call.frame(CHAIN)


class _Walk:
    def __init__(self, call: CourseScopeCall, record: dict[str, str] | None) -> None:
        self._call, self._record = call, record
        self.entries: dict[str, tuple[Mapping[str, Any], Reply | None]] = {}
        self.failures: list[str] = []
        self._retired: set[str] = set()

    async def read(self, key: str, *, must_exist: bool = False) -> None:
        path = f"/catalog/courses/{key}"
        if must_exist:
            async with explaining_unknown(self._call, key):
                self.entries[key] = await get(self._call, path, _wire.CatalogEntry)
            return
        try:
            self.entries[key] = await get(self._call, path, _wire.CatalogEntry)
        except NotFoundError:
            self.entries[key] = {"in_catalog": False, "reasons": f"{key}: {RETIRED.say()}."}, None
            self._retired.add(key)
        except ServiceError as error:
            self.entries[key] = {}, None
            self.failures.append(
                say(
                    f"What leads to {key} is unknown: {error}",
                    f"无法得知 {key} 的先修要求：{error}",
                )
            )

    def describe(self, link: dict[str, Any]) -> tuple[dict[str, Any], Reply]:
        """A course with no entry of its own is sourced to the entry that names it."""
        entry, reply = self.entries.get(link["course"], ({}, None))
        record = {**link, "your_grade": (self._record or {}).get(link["course"])}
        if link["course"] in self._retired and self._record is not None:
            record["still_needed"] = False
        if reply is None:
            return record | dict(entry), link["named_in"]
        record |= {name: entry.get(name) for name in ("title", "prerequisites", "fetched_at")}
        try:
            verdict = judge(parse(entry.get("prerequisites")), self._record or {}, self._retired)
        except InvalidArgumentError as error:
            return record | {"in_catalog": True, "status": "unknown", "reasons": str(error)}, reply
        record |= {"in_catalog": True, "read_as": str(verdict.tree), "needed": verdict.needed}
        record["ways_round"] = "; ".join(verdict.ways_round) or None
        if self._record is not None:
            record |= {"status": verdict.status, "reasons": " ".join(verdict.reasons)}
        return record, reply

    def links_from(self, parent: dict[str, Any], reply: Reply) -> list[dict[str, Any]]:
        if "read_as" not in parent:
            return []
        links: dict[str, dict[str, Any]] = {}
        for leaf, role in leaves(parse(parent["prerequisites"]).tree):
            for key in [leaf.key] if isinstance(leaf, Course) else leaf.courses:
                needed = key in parent["needed"]
                link = {
                    "course": key,
                    "depth": parent["depth"] + 1,
                    "required_by": parent["course"],
                    "role": role if isinstance(leaf, Course) else "mentioned",
                    "minimum_grade": leaf.minimum if isinstance(leaf, Course) else None,
                    "still_needed": None if self._record is None else needed,
                    "follow": needed,
                    "named_in": reply,
                }
                links.setdefault(key, link)
        return list(links.values())
