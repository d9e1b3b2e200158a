"""The catalog's majors and minors, and what each requires."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import Words, clean_text, optional_text
from ...core.codes import subject_of
from ...core.columns import CATALOG, Column, Kind, Schema
from ...core.frames import Rows, build_frame
from ...core.http import Reply
from ...core.language import Phrase
from ...core.loop import in_thread
from ...core.queries import Call, Query, Tool
from ...requirements.programs.names import LONGEST_NAME, Title, split_track, title_meant
from ...requirements.programs.needs import Need, Program, Source
from ...requirements.programs.reader import ProgramReader
from ...requirements.programs.rows import ProgramPage
from .clients import CatalogClient, shelf_of
from .site import site_of

_TEXT = Kind.TEXT
_AS_IT_IS = Phrase("{value}", "{value}")
_PROGRAM = Column(
    "program",
    _TEXT,
    "The title of its page, which `program` and `progress` take",
    label=Phrase("Program", "专业"),
    subject="major",
)

PROGRAMS = Schema(
    CATALOG,
    (
        _PROGRAM,
        Column("name", _TEXT, "Without the degree", label=Phrase("Name", "名称")),
        Column("degree", _TEXT, "`AB`, `BS` or `Minor`", label=Phrase("Degree", "学位")),
        Column("catalog_url", _TEXT, "Its page", label=Phrase("Catalog page", "课程目录页面")),
    ),
    shown=("program", "degree"),
    fact=("degree",),
    counted=Phrase("{value} program{s}", "{value} 个专业"),
)

PROGRAM = Schema(
    CATALOG,
    (
        _PROGRAM,
        Column("track", _TEXT, "Missing if it has none", label=Phrase("Track", "方向")),
        Column("section", _TEXT, "The heading that it is under", label=Phrase("Section", "部分")),
        Column(
            "requirement",
            _TEXT,
            "The catalog's words, with the courses that it lists",
            label=Phrase("The catalog says", "课程目录原文"),
            wording=Phrase("the catalog says {value}", "课程目录原文{value}"),
            prose=True,
            key=True,
        ),
        Column(
            "kind",
            _TEXT,
            "`requirement`; `shared` if it counts courses that serve others too; `gpa`; `approval` "
            "if someone must approve its courses; or `note` if it asks nothing",
            label=Phrase("Kind", "类型"),
        ),
        Column(
            "printed_units",
            _TEXT,
            "As the catalog prints them, which may be a range",
            label=Phrase("Units", "学分"),
            wording=Phrase("{value} units", "{value} 学分"),
        ),
        Column(
            "courses",
            _TEXT,
            "Every course that its rows list, with commas between",
            label=Phrase("Courses listed", "所列课程"),
        ),
        Column(
            "decided",
            Kind.FLAG,
            "A record can show whether it is met. Missing for a note",
            label=Phrase("Judged from a record?", "能否据记录判断"),
            choices={
                True: Phrase("a record can show it", "可根据成绩记录判断"),
                False: Phrase("an advisor must judge it", "须由学业顾问判断"),
            },
        ),
        Column(
            "notes", _TEXT, "Its footnotes, one a line", label=Phrase("Notes", "注"), prose=True
        ),
        Column(
            "reading",
            _TEXT,
            "What a reading makes of its words, and who wrote that",
            label=Phrase("Read as", "解读"),
            wording=_AS_IT_IS,
        ),
        Column(
            "fingerprint",
            _TEXT,
            "Of its words. A reading names this",
            label=Phrase("Fingerprint", "指纹"),
        ),
    ),
    shown=("section", "requirement", "printed_units", "decided"),
    fact=("section", "requirement", "printed_units"),
)

Name = Annotated[
    str,
    PlainValidator(lambda value: clean_text(value, longest=LONGEST_NAME)),
    Words.PHRASE,
    Field(description='A major or a minor. A track may follow a colon: "Economics: Policy"'),
]
Degree = Annotated[str | None, optional_text(), Words.PHRASE, Field(description="AB, BS or Minor")]
Track = Annotated[
    str | None,
    optional_text(),
    Words.PHRASE,
    Field(description="Its track or emphasis, if it has several"),
]


@Query.of(PROGRAMS, Phrase("Majors and minors", "专业与辅修"), Tool("All majors and minors."))
async def programs(call: Call[CatalogClient]) -> pd.DataFrame:
    """Every major and minor of the public catalog."""
    reply, urls = await site_of(call.client).programs(call)
    rows = [
        {"program": title.whole, "name": title.name, "degree": title.degree, "catalog_url": url}
        for title, url in urls.items()
    ]
    return _frame(PROGRAMS, rows, reply)


@Query.of(
    PROGRAM,
    Phrase("A program's requirements", "专业要求"),
    Tool("What a major or minor requires.", optional=()),
)
async def program(
    call: Call[CatalogClient], name: Name, degree: Degree = None, track: Track = None
) -> pd.DataFrame:
    """What a major or a minor requires: a row for each requirement, and for each note."""
    found = await program_named(call, name, degree, track)
    reply = next(each for each in call.replies if each.url.startswith(found.source.url))
    rows = [{"program": found.title.whole, "track": found.track, **_row(e)} for e in found.rows]
    return found.carried_by(_frame(PROGRAM, rows, reply))


async def titles(call: Call[Any]) -> list[Title]:
    return list((await site_of(call.client).programs(call))[1])


async def program_named(
    call: Call[Any], asked: str, degree: str | None = None, track: str | None = None
) -> Program:
    name, own_track = split_track(asked)
    reader, source = await reader_of(call, title_meant(name, degree, await titles(call)))
    return await read_track(call, reader, source, reader.track_meant(track or own_track))


async def reader_of(call: Call[Any], title: Title) -> tuple[ProgramReader, Source]:
    site = site_of(call.client)
    reply, page = await site.program_page(call, title)
    subjects = await site.subject_names(Call(site))
    source = Source(reply.url.removesuffix("index.xml"), reply.requested_at, reply.demo)
    return await in_thread(_reader, title, page, tuple(subjects.items())), source


@functools.lru_cache(maxsize=32)
def _reader(
    title: Title, page: ProgramPage, subjects: tuple[tuple[str, str], ...]
) -> ProgramReader:
    return ProgramReader(title, page, dict(subjects))


async def read_track(
    call: Call[Any], reader: ProgramReader, source: Source, track: str | None
) -> Program:
    """The printed units are checked against those of the courses, so their subjects are read."""
    listed = set(map(subject_of, reader.courses(track)))
    known = shelf_of(await call.client.pages(call, listed, only_listed=True))
    found = await in_thread(reader.read, track, known, source)
    if found.subjects <= listed:
        return found
    pages = await call.client.pages(call, listed | found.subjects, only_listed=True)
    return replace(found, known=shelf_of(pages))


def _row(need: Need) -> dict[str, Any]:
    return {
        "section": need.section or None,
        "requirement": need.words,
        "kind": need.kind,
        "printed_units": str(need.units) if need.units else None,
        "courses": ", ".join(need.courses) or None,
        "decided": None if need.kind == "note" else need.is_decided,
        "notes": "\n".join(need.notes) or None,
        "reading": need.reading and need.reading.in_words(),
        "fingerprint": need.fingerprint or None,
    }


def _frame(schema: Schema, records: list[dict[str, Any]], reply: Reply) -> pd.DataFrame:
    rows = Rows(schema)
    rows.add(({**each, "prov_as_of": reply.requested_at.isoformat()} for each in records), reply)
    return build_frame(schema, [rows])
