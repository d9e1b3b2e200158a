"""The query that follows a course's prerequisites through the catalog."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import Words
from ...core.columns import (
    COURSE,
    DERIVED,
    PREREQUISITES,
    STATUS_IN_SHORT,
    TITLE,
    Column,
    Kind,
    Schema,
)
from ...core.errors import InvalidArgumentError, NotFoundError, ServiceError
from ...core.http import Reply
from ...core.language import Phrase
from ...core.loop import together
from ...core.privacy import Personal
from ...core.queries import Hint, Query, Tool
from ...requirements.evaluator import Student
from ...requirements.prose import parse
from ...requirements.tree import Condition, Course, leaves
from ...requirements.verdicts import RETIRED, judge
from ...student.attempts import IN_PROGRESS
from ...student.record import Given, read_record
from . import wire
from .arguments import Courses, explaining_unknown, resolve_courses
from .client import CourseScopeCall, get

CHAIN = Schema(
    DERIVED,
    (
        COURSE,
        TITLE,
        Column(
            "depth",
            Kind.INTEGER,
            "Steps from the course that was asked about",
            label=Phrase("Steps back", "层级"),
        ),
        Column(
            "required_by",
            Kind.TEXT,
            "The course whose prerequisites name this one",
            label=Phrase("Leads to", "后续课程"),
            wording=Phrase("leads to {value}", "通向 {value}"),
            key=True,
        ),
        Column(
            "role",
            Kind.TEXT,
            "`required`, `alternative`, `recommended` or just `mentioned`",
            label=Phrase("Role", "作用"),
            choices={
                "required": Phrase("required for {required_by}", "是 {required_by} 的必需先修课"),
                "alternative": Phrase(
                    "one of the alternatives for {required_by}", "是 {required_by} 的可选先修课之一"
                ),
                "recommended": Phrase(
                    "recommended for {required_by}", "是 {required_by} 建议先修的课"
                ),
                "mentioned": Phrase(
                    "mentioned by {required_by}", "在 {required_by} 的先修要求中被提到"
                ),
            },
        ),
        Column(
            "minimum_grade",
            Kind.TEXT,
            "The grade that `required_by` asks for",
            label=Phrase("Minimum grade", "最低成绩"),
            wording=Phrase("{value} or better is asked for", "要求 {value} 或以上"),
            measure="grade",
        ),
        Column(
            "your_grade",
            Kind.TEXT,
            "The grade that stands in your record",
            label=Phrase("Your grade", "你的成绩"),
            measure="grade",
            privacy="personal",
        ),
        Column(
            "still_needed",
            Kind.FLAG,
            "It would bring `required_by` nearer to `met`; never true of a retired course",
            label=Phrase("Still to take", "还需修读"),
            choices={
                True: Phrase("still to take", "还需修读"),
                False: Phrase("not among the courses still to take", "不在还需修读之列"),
            },
        ),
        Column(
            "status",
            Kind.TEXT,
            "Of its own prerequisites: `met`, `unmet`, `conditional`, `unknown`",
            label=Phrase("Prerequisites met", "先修要求是否满足"),
            choices={
                "met": Phrase(
                    "you meet the prerequisites of {course}", "你已满足 {course} 的先修要求"
                ),
                "conditional": Phrase(
                    "you meet the prerequisites of {course} if you pass the courses in progress",
                    "通过在修课程后，你即满足 {course} 的先修要求",
                ),
                "unmet": Phrase(
                    "you do not yet meet the prerequisites of {course}",
                    "你尚未满足 {course} 的先修要求",
                ),
                "unknown": Phrase(
                    "your grades cannot show whether you meet the prerequisites of {course}",
                    "仅凭成绩无法判断你是否满足 {course} 的先修要求",
                ),
            },
            short=STATUS_IN_SHORT,
        ),
        # A retired course has no entry, so a missing text does not mean "no prerequisites".
        replace(PREREQUISITES, missing=Phrase("no prerequisite text", "没有先修要求原文")),
        Column(
            "read_as",
            Kind.TEXT,
            "How we read it; ‹…› is a condition that we cannot judge",
            label=Phrase("Read as", "解读为"),
        ),
        Column(
            "reasons",
            Kind.TEXT,
            "Why it has that status, or that it is retired",
            label=Phrase("Why", "原因"),
            wording=Phrase("{value}", "{value}"),
        ),
        Column(
            "ways_round",
            Kind.TEXT,
            "Such as consent of instructor; they change no status",
            label=Phrase("Ways round", "变通办法"),
            prose=True,
        ),
        Column(
            "in_catalog",
            Kind.FLAG,
            "False for a retired course; missing if the entry was not read",
            label=Phrase("In the catalog", "是否在课程目录中"),
            choices={
                True: Phrase("in the catalog", "在课程目录中"),
                False: RETIRED,
            },
        ),
    ),
    as_of="fetched_at",
    shown=(
        "course",
        "required_by",
        "role",
        "your_grade",
        "status",
        "prerequisites",
        "reasons",
        "ways_round",
    ),
    fact=("role", "status", "prerequisites", "in_catalog"),
)


MOST_COURSES = 150

_CUT = Phrase("The chain was cut at {most} courses.", "先修课程链只列出了前 {most} 门课。")
_PASSED = Phrase(
    "You have passed {key}, so it has no prerequisites left.",
    "你已通过 {key}，不再需要它的先修课。",
)
_TAKING = Phrase(
    "You are taking {key}, so it has no prerequisites left.",
    "你正在修读 {key}，不再需要它的先修课。",
)
_UNREAD = Phrase("What leads to {key} is unknown: {error}", "无法得知 {key} 的先修要求：{error}")

Completed = Annotated[
    Given,
    PlainValidator(lambda given: None if given is None else read_record(given)),
    Words.NAMES,
    Personal,
    Hint("As said: ECS 20=B+, MAT 21A=in progress"),
    Field(description="Your courses and grades, as in ECS 20=B+, MAT 21A=in progress"),
]


@Query.of(
    CHAIN,
    Phrase("Prerequisite chain", "先修课程链"),
    Tool("A course's chain of prerequisites, checked against completed."),
)
async def prerequisites(
    call: CourseScopeCall, course: Courses, completed: Completed = None
) -> pd.DataFrame:
    """A course and all that leads to it, one row a link. With `completed`, what is still needed."""
    keys = await resolve_courses(call, course)
    # To follow only what a student lacks would tell the server their record. So a beginner's
    # chain is read, and the student's is worked out from that.
    walk = _Walk(call, None, {})
    links = await walk.links_to(keys)
    if completed is not None:
        walk = _Walk(call, read_record(completed), walk.fetched)
        links = await walk.links_to(keys)
    rows = call.new_rows(CHAIN)
    # Only now is it known which courses are retired.
    for link in links:
        record, reply = walk.describe(link)
        rows.add([record], reply)
    if walk.is_cut:
        call.cut_short(_CUT.say(most=MOST_COURSES), rows)
    for failure in walk.failures:
        call.cut_short(failure, rows)
        call.go_without(failure)
    return call.frame(CHAIN)


_Fetched = dict[str, tuple[Mapping[str, Any], Reply] | ServiceError]


class _Walk:
    def __init__(
        self, call: CourseScopeCall, record: dict[str, str] | None, fetched: _Fetched
    ) -> None:
        self._call, self._record, self._student = call, record, Student.of(record)
        self.fetched = fetched
        """What the server said of each course, to this walk or an earlier one."""
        self.entries: dict[str, tuple[Mapping[str, Any], Reply | None]] = {}
        self.failures: list[str] = []
        self.is_cut = False
        self._retired: set[str] = set()

    async def links_to(self, keys: list[str]) -> list[dict[str, Any]]:
        await together(self._read(key, must_exist=True) for key in keys)
        level: list[dict[str, Any]] = [{"course": key, "depth": 0} for key in keys]
        expanded, links = set(), []
        while level:
            wanted = dict.fromkeys(link["course"] for link in level if link.get("follow", True))
            unread = [key for key in wanted if key not in self.entries]
            room = max(0, MOST_COURSES - len(self.entries))
            await together(self._read(key) for key in unread[:room])
            self.is_cut |= len(unread) > room
            following = []
            for link in level:
                if link["course"] not in expanded and link.get("follow", True):
                    expanded.add(link["course"])
                    following += self.links_from(*self.describe(link))
            links += level
            level = following
        return links

    async def _read(self, key: str, *, must_exist: bool = False) -> None:
        if key not in self.fetched:
            try:
                async with explaining_unknown(self._call, key if must_exist else None):
                    path = f"/catalog/courses/{key}"
                    self.fetched[key] = await get(self._call, path, wire.CatalogEntry)
            except ServiceError as error:
                if must_exist:
                    raise
                self.fetched[key] = error
        match self.fetched[key]:
            case NotFoundError():
                reasons = f"{key}: {RETIRED.say()}."
                self.entries[key] = {"in_catalog": False, "reasons": reasons}, None
                self._retired.add(key)
            case ServiceError() as failure:
                self.entries[key] = {}, None
                self.failures.append(_UNREAD.say(key=key, error=failure))
            case entry:
                self.entries[key] = entry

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
            verdict = judge(
                parse(entry.get("prerequisites")),
                self._student.judging(link["course"]),
                self._retired,
            )
        except InvalidArgumentError as error:
            return record | {"in_catalog": True, "status": "unknown", "reasons": str(error)}, reply
        record |= {"in_catalog": True, "read_as": str(verdict.tree), "needed": verdict.needed}
        record["ways_round"] = "; ".join(verdict.ways_round) or None
        if self._record is not None:
            record |= {"status": verdict.status, "reasons": " ".join(verdict.reasons)}
        # A course that is passed has no prerequisites left, even if it is to be repeated.
        if grade := self._student.has_passed(link["course"]) and record["your_grade"]:
            phrase = _TAKING if grade == IN_PROGRESS else _PASSED
            record |= {"status": "met", "reasons": phrase.say(key=link["course"]), "needed": ()}
        return record, reply

    def links_from(self, parent: dict[str, Any], reply: Reply) -> list[dict[str, Any]]:
        if "read_as" not in parent:
            return []
        links: dict[str, dict[str, Any]] = {}
        for leaf, role in leaves(parse(parent["prerequisites"]).tree):
            mentioned = leaf.courses if isinstance(leaf, Condition) else ()
            for key in [leaf.key] if isinstance(leaf, Course) else mentioned:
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
