"""Briefs on the catalog's programs, whoever asks; and what every brief on a degree shares."""

from __future__ import annotations

import functools
import itertools

from ..core.errors import NotFoundError, ServiceError
from ..core.language import Phrase
from ..requirements.degree.audit import A_DRAFT
from ..requirements.programs.names import MINOR
from ..requirements.programs.needs import Need, Program
from ..requirements.tree import Pool, nodes_of
from .course_briefs import UNITS
from .programs import (
    ONLY_A_MINOR,
    catalog_call,
    is_minor,
    is_the_same,
    name_of,
    own_program,
    settled,
    updated,
)
from .request import BriefRequest
from .writer import THE_REST, Found, Recipe, Row, Writer, plain

_MOST_LINES = 24

_THE_PROGRAMS = Phrase("Majors and minors", "专业与辅修")
_REQUIRES = Phrase("{program} requires the following [{id}].", "{program} 的要求如下 [{id}]。")
_ALL_OF = Phrase("All of: {courses} [{id}]", "全部必修：{courses} [{id}]")
_SECTION, _ASKS = Phrase("Section", "部分"), Phrase("The catalog says", "课程目录原文")
_HAS_NOTES = Phrase(
    "The catalog has notes on these too, which are in the evidence [{id}].",
    "课程目录对这些要求另有注释，见证据 [{id}]。",
)
_SET_BESIDE = Phrase(
    "Ask what you still need for it, with your courses under My courses.",
    "在“我的课程”中填写已修课程，再问还差什么。",
)
_LISTS = Phrase(
    "The catalog lists {count}, and these are its {kind} [{id}].",
    "课程目录共有 {count}，以下是其中的{kind} [{id}]。",
)
_MAJORS, _MINORS = Phrase("majors", "主修专业"), Phrase("minors", "辅修")
_YOURS = Phrase(
    "I have you down for {programs}{cite}. You can change that under My courses.",
    "已记下你修读的是 {programs}{cite}。可以在“我的课程”中修改。",
)
_NOT_TOLD = Phrase(
    "You have not told me your major. Say, for example, “I'm an Economics major”.",
    "你还没有告诉我你的专业。可以这样说：“我是经济学专业的”。",
)


def on_programs(recipe: Recipe) -> Recipe:
    """Says what the catalog could not give, or else that the answer is a draft."""

    @functools.wraps(recipe)
    async def written(writer: Writer, request: BriefRequest) -> None:
        try:
            await recipe(writer, request)
        except NotFoundError as error:
            writer.answer(plain(error))
            writer.follow_up(focus="programs")
        except ServiceError as error:
            writer.fail(writer.say(_THE_PROGRAMS), error)
        else:
            if writer.has_content and request.focus not in ("programs", "my_programs"):
                writer.note(writer.say(A_DRAFT))

    return written


async def own_programs(writer: Writer, request: BriefRequest) -> list[str]:
    """Those that are remembered, with what the request says. A degree or a track may be open."""
    call = catalog_call(writer.sources)
    told = [await own_program(call, request.my_major)] if request.my_major else []
    return updated(writer.programs, told)


async def named_programs(writer: Writer, request: BriefRequest) -> list[str]:
    """Each is settled. The bare name of the student's own major has their degree and track."""
    call, own, found = catalog_call(writer.sources), writer.programs, []
    for typed in request.program or ():
        is_bare = name_of(typed) == typed
        same = (each for each in own if is_bare and not is_minor(each) and is_the_same(each, typed))
        own_one = next(same, None) if request.focus != "requirements" else None
        found.append(await settled(call, own_one or typed, is_own=own_one is not None))
        if is_minor(found[-1]) and not is_minor(typed):
            writer.paragraph(writer.say(ONLY_A_MINOR, name=plain(name_of(found[-1]))))
    return found


@on_programs
async def requirements(writer: Writer, request: BriefRequest) -> None:
    for name in await named_programs(writer, request):
        found = await writer.look_up("catalog_program", name=name)
        if isinstance(found, Found):
            _say_requirements(writer, name, found)
            writer.next_step(writer.say(_SET_BESIDE))
            writer.follow_up(focus="progress", program=name)
            if not is_minor(name):
                writer.follow_up(focus="graduation", program=name)
                writer.follow_up(major=name_of(name))


def _say_requirements(writer: Writer, name: str, found: Found) -> None:
    program = Program.behind(found.frame)
    assert program
    asked = [pair for pair in zip(program.rows, found.rows, strict=True) if pair[0].kind != "note"]
    lines: list[list[str | None]] = []
    for _, pairs in itertools.groupby(asked, lambda pair: pair[0].section):
        lines += _lines_of(writer, list(pairs), found.id)
    writer.answer(writer.say(_REQUIRES, program=plain(name), id=found.id))
    writer.paragraph(writer.table([_SECTION, _ASKS, UNITS], lines[:_MOST_LINES]))
    if len(lines) > _MOST_LINES:
        writer.paragraph(writer.say(THE_REST, id=found.id))
    if any(need.notes or need.kind == "note" for need in program.rows):
        writer.note(writer.say(_HAS_NOTES, id=found.id))


def _lines_of(writer: Writer, section: list[tuple[Need, Row]], id_: str) -> list[list[str | None]]:
    """The courses that leave no choice share a line."""
    fixed = [need.courses[0] for need, _ in section if _is_one_course(need)]
    lines = [
        (row, [row.value("requirement"), row.in_table("printed_units")])
        for need, row in section
        if not _is_one_course(need) or len(fixed) == 1
    ]
    if len(fixed) > 1:
        together = writer.say(_ALL_OF, courses=writer.joined(fixed), id=id_)
        lines.insert(0, (section[0][1], [together, None]))
    return [[row.in_table("section"), *line] for row, line in lines]


def _is_one_course(need: Need) -> bool:
    is_plain = need.kind == "requirement" and need.is_decided and not need.reading
    has_a_pool = any(isinstance(node, Pool) for node in nodes_of(need.tree))
    return is_plain and len(need.courses) == 1 and not has_a_pool


@on_programs
async def programs(writer: Writer, request: BriefRequest) -> None:
    found = await writer.look_up("catalog_programs")
    if not isinstance(found, Found):
        return
    degrees: dict[str, list[str]] = {}
    for row in found.rows:
        if (row["degree"] == MINOR) == request.of_minors:
            degrees.setdefault(plain(row["name"]), []).append(row["degree"])
    names = (n if request.of_minors else f"{n} ({', '.join(own)})" for n, own in degrees.items())
    kind = writer.say(_MINORS if request.of_minors else _MAJORS)
    writer.answer(writer.say(_LISTS, count=found.count, kind=kind, id=found.id))
    by_letter = itertools.groupby(names, lambda name: name[0])
    writer.paragraph("\n".join(f"- {'; '.join(group)}" for _, group in by_letter))
    writer.follow_up(focus="near_minors")


@on_programs
async def my_programs(writer: Writer, request: BriefRequest) -> None:
    await own_programs(writer, request)  # which says so if the catalog has no such major
    if not writer.programs:
        writer.answer(writer.say(_NOT_TOLD))
        return
    named, cite = plain("; ".join(writer.programs)), f" [{writer.programs_id}]"
    writer.answer(writer.say(_YOURS, programs=named, cite=cite))
    for focus in ("progress", "graduation", "near_minors"):
        writer.follow_up(focus=focus)
