"""The brief on whether a course counts for a major or a minor."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..core.frames import derived_frame
from ..core.language import Phrase
from ..core.queries import Call
from ..evidence.columns import COUNTING
from ..requirements.programs.names import split_track
from ..requirements.programs.needs import Need, Program
from ..requirements.tree import Course, Pool, leaves
from ..sources.catalog.clients import CatalogClient
from ..sources.catalog.programs import read_track, reader_of
from .program_briefs import on_programs, own_programs
from .programs import catalog_call, is_the_same, titles_for, which_major, which_of
from .request import BriefRequest
from .writer import Found, Row, Writer, plain

_STRONGEST_FIRST = ("required", "choice", "unjudged", "unlisted")

_TITLE = Phrase("Where {courses} counts", "{courses} 可计入哪里")
_VERDICTS = {
    "required": Phrase(
        "Yes: {program} requires {course}, under {section}.",
        "算：{course} 是 {program} 的必修课，属于 {section}。",
    ),
    "choice": Phrase(
        "{course} counts for {program} as one of the choices under {section}, and is not required.",
        "{course} 可计入 {program}，是 {section} 中的可选课之一，但不是必修。",
    ),
    "unjudged": Phrase(
        "{program} does not list {course}, but an advisor may accept it under {section}.",
        "{program} 没有列出 {course}，但顾问可能同意把它计入 {section}。",
    ),
    "unlisted": Phrase(
        "No: {program} does not list {course} {cite}.", "不算：{program} 没有列出 {course} {cite}。"
    ),
}
_ALTERNATIVES = Phrase(
    "{courses} are choices for the same requirement of {program}, under {section}.",
    "{courses} 是 {program} 同一项要求的可选课程，属于 {section}。",
)
_IT_DEPENDS = Phrase(
    "Whether {course} counts for {program} depends on the degree or the track [{id}].",
    "{course} 能否计入 {program}，取决于学位或方向 [{id}]。",
)
_HEADINGS = (
    Phrase("Program", "专业"),
    Phrase("The course is", "这门课是"),
    Phrase("Under", "部分"),
)
_OWN_WORDS = Phrase("The catalog's own words", "课程目录原文")
_CONFIRM = Phrase(
    "Confirm with the advisor for {program} before you count on {course}.",
    "把 {course} 计入之前，请向 {program} 的顾问确认。",
)


@on_programs
async def counts(writer: Writer, request: BriefRequest) -> None:
    """Where the degree or the track is open, each is tried, and only a difference is shown."""
    call, own = catalog_call(writer.sources), await own_programs(writer, request)
    if not (request.program or own):
        raise await which_major(call)
    for typed in request.program or own:
        # The bare name of the student's own major has their degree and track.
        fuller = (each for each in own if is_the_same(each, typed) and each.startswith(typed))
        meant = next(fuller, typed)
        title = writer.say(_TITLE, courses=writer.joined(request.courses))
        work = functools.partial(_places, call, meant, request.courses, is_own=meant in own)
        found = await writer.work_out(title, work, is_personal=meant in own)
        if isinstance(found, Found):
            verdicts = (_verdict(writer, found, each) for each in request.courses)
            writer.answer(_as_alternatives(writer, found) or writer.sentences(verdicts))
            _say_the_rest(writer, found, request.courses)
            writer.follow_up(focus="progress", program=meant)
    writer.follow_up(course=request.courses, focus="prerequisites")


async def _places(
    call: Call[CatalogClient], typed: str, courses: list[str], *, is_own: bool
) -> pd.DataFrame:
    titles, track = await titles_for(call, typed), split_track(typed)[1]
    if len({each.name for each in titles}) > 1:
        raise which_of(titles, typed, is_own=is_own)
    programs = []
    for title in titles:
        reader, source = await reader_of(call, title)
        tracks = [reader.track_meant(track)] if track or not reader.tracks else reader.tracks
        programs += [await read_track(call, reader, source, each) for each in tracks]
    rows = [_place_of(course, each) for course in courses for each in programs]
    return call.finish(derived_frame(COUNTING, rows, complete=True, demo=call.client.is_demo))


def _place_of(course: str, program: Program) -> dict[str, Any]:
    row = {"course": course, "program": program.name, "major": program.title.name}
    row |= {"counts_as": "unlisted", "prov_url": program.source.url}
    places = sorted(_roles(course, program), key=lambda each: _STRONGEST_FIRST.index(each[0]))
    for role, need in places[:1]:
        section = need.section or program.title.name
        row |= {"counts_as": role, "section": section, "requirement": need.words}
    return row


def _roles(course: str, program: Program) -> Iterator[tuple[str, Need]]:
    forms = program.known.forms_of(course)
    for need in program.needs:
        found = [(leaf, role) for leaf, role in leaves(need.tree) if role != "recommended"]
        named = [(leaf, role) for leaf, role in found if isinstance(leaf, Course)]
        is_the_only = all(leaf.key in forms for leaf, _ in named) and len(named) == len(found)
        for leaf, role in found:
            if isinstance(leaf, Course) and leaf.key in forms:
                is_required = role == "required" or is_the_only
                yield "unjudged" if leaf.doubt else "required" if is_required else "choice", need
            elif isinstance(leaf, Pool) and any(each in leaf for each in forms):
                yield "unjudged" if leaf.doubt else "choice", need
        if not need.is_decided and need.kind != "gpa":
            yield "unjudged", need


def _rows_of(found: Found, course: str) -> list[Row]:
    return [row for row in found.rows if row["course"] == course]


def _as_alternatives(writer: Writer, found: Found) -> str:
    """If several courses are all choices of one requirement."""
    places = {(row["program"], row["counts_as"], row["requirement"]) for row in found.rows}
    first = found.rows[0]
    if len(found.rows) == 1 or len(places) > 1 or first["counts_as"] != "choice":
        return ""
    courses = writer.joined(row["course"] for row in found.rows)
    return writer.say(_ALTERNATIVES, first, courses=courses, program=plain(first["program"]))


def _verdict(writer: Writer, found: Found, course: str) -> str:
    first, *others = _rows_of(found, course)
    about = {"course": course, "program": plain(first["major" if others else "program"])}
    if any(row["counts_as"] != first["counts_as"] for row in others):
        return writer.say(_IT_DEPENDS, id=found.id, **about)
    return writer.say(_VERDICTS[first["counts_as"]], first, **about)


def _say_the_rest(writer: Writer, found: Found, courses: list[str]) -> None:
    for course in courses:
        rows = _rows_of(found, course)
        if len({row["counts_as"] for row in rows}) > 1:
            lines = (
                [r.value("program"), r.worded("counts_as"), r.in_table("section")] for r in rows
            )
            writer.short_table(_HEADINGS, lines)
        writer.next_step(writer.say(_CONFIRM, course=course, program=rows[0]["major"]))
    with writer.folded(_OWN_WORDS):
        for row in {row["requirement"]: row for row in found.rows if row["requirement"]}.values():
            writer.paragraph(row.value("requirement"))
