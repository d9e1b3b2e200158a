"""From a record and the catalog to `Progress`: a frame that shows itself as one page."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import subject_of
from ..core.errors import AmbiguousNameError, InvalidArgumentError, warn_of
from ..core.files import path_of, save_export
from ..core.frames import info
from ..core.language import Language, current_language, say
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.privacy import output_metadata
from ..core.queries import Call
from ..core.services import DEMO_AND_REAL, checked_service, client_of
from ..requirements.checklist_frames import frame_of_audit
from ..requirements.checklists import MAKE_IT_AGAIN
from ..requirements.degree.adjustments import Adjustments
from ..requirements.degree.audit import Audit, summary_of
from ..requirements.evaluator import Student
from ..requirements.programs.names import split_track, titles_meant
from ..requirements.programs.needs import Program
from ..sources.catalog.clients import CatalogClient, shelf_of
from ..sources.catalog.entries import Shelf
from ..sources.catalog.programs import program_named, read_track, reader_of, titles
from ..sources.catalog.service import Catalog

MOST_PROGRAMS = 8


class Allowed(NamedTuple):
    """What an advisor has recorded, as it was given."""

    substitutions: object = None
    waivers: object = None
    advisor: object = None


def degree_catalog(catalog: object) -> CatalogClient:
    """CourseScope will not do, since it has no programs."""
    client: CatalogClient = client_of(checked_service("catalog", catalog, Catalog))
    return client


def programs_given(given: object) -> list[str | Program]:
    """Names, or what `Catalog.program` gave. Commas part no names, since titles have them."""
    if given is None or (isinstance(given, Sequence) and not given):
        return []
    try:
        items = [given] if isinstance(given, pd.DataFrame) else items_of(given)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    found = [each for item in items for each in _programs_in(item)]
    if len(found) > MOST_PROGRAMS:
        raise InvalidArgumentError(
            say(f"Give at most {MOST_PROGRAMS} programs.", f"最多给出 {MOST_PROGRAMS} 个专业。")
        )
    return found


def _programs_in(item: Any) -> Iterable[str | Program]:
    if not isinstance(item, pd.DataFrame):
        return [item]
    if program := Program.behind(item):
        return [program]
    if "program" not in item or "fingerprint" in item:
        raise InvalidArgumentError(MAKE_IT_AGAIN.say())
    return list(item["program"])


async def tracks_meant(call: Call[CatalogClient], asked: str | Program) -> list[list[Program]]:
    """For each degree that a name fits, its tracks, or the one that is named."""
    if isinstance(asked, Program):
        return [[asked]]
    name, track = split_track(asked)
    meant, found = titles_meant(name, None, await titles(call)), []
    if len(meant) > MOST_PROGRAMS:
        names = [each.whole for each in meant]
        raise AmbiguousNameError(
            say(
                f"{name!r} fits many programs. Name some: {listed(names)}.",
                f"{name!r} 对应很多专业。请指定其中几个：{listed(names)}。",
            ),
            candidates=names,
        )
    for title in meant:
        reader, source = await reader_of(call, title)
        tracks = [reader.track_meant(track)] if track or not reader.tracks else reader.tracks
        found.append([await read_track(call, reader, source, each) for each in tracks])
    return found


async def make_progress(
    call: Call[CatalogClient],
    student: Student,
    programs: Sequence[str | Program],
    allowed: Allowed | None = None,
) -> pd.DataFrame:
    found = [e if isinstance(e, Program) else await program_named(call, e) for e in programs]
    audit = await audit_of(call, student, list({each.name: each for each in found}.values()))
    if allowed and any(allowed):
        adjustments = await in_thread(audit.adjustments_from, *allowed)
        audit = await audit_of(call, student, audit.programs, adjustments)
    frame = await in_thread(lambda: frame_of_audit(audit, demo=call.client.is_demo))
    for note in [*audit.warnings, *audit.caveats()]:
        call.warn(note)
    summary = [summary_of(frame["status"])]
    call.details.update(summary=summary, warnings=audit.warnings, is_personal=True)
    return call.finish(frame)


async def audit_of(
    call: Call[CatalogClient],
    student: Student,
    programs: Sequence[Program],
    adjustments: Adjustments | None = None,
) -> Audit:
    """Only subjects are asked for, and never the student's courses."""
    if any(each.source.is_demo != call.client.is_demo for each in programs):
        raise InvalidArgumentError(DEMO_AND_REAL.say())
    audit = Audit(student, tuple(programs), Shelf(), adjustments=adjustments or Adjustments())
    subjects = audit.subjects.union(map(subject_of, student.completed))
    return replace(audit, known=shelf_of(await call.client.pages(call, subjects, only_listed=True)))


class Progress(pd.DataFrame):
    """A row a requirement. A filtered, sorted or copied one is a plain DataFrame."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Progress:
        progress = cls(frame.copy())
        progress.attrs = frame.attrs
        vars(progress)["_made"] = frame, current_language()
        warn_of(info(frame).details["warnings"])
        return progress

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write a page to print (.html), with every section open."""
        from ..views.progress_page import page

        target, made = path_of(path), self._as_made()
        if made is None:
            raise InvalidArgumentError(MAKE_IT_AGAIN.say())
        if target.suffix.lower() != ".html":
            raise InvalidArgumentError(
                say("Progress is exported as .html.", "学业进度只能导出为 .html。")
            )
        save_export(target, page(*made))
        return target

    def _as_made(self) -> tuple[pd.DataFrame, Language] | None:
        made: tuple[pd.DataFrame, Language] | None = vars(self).get("_made")
        return made if made and made[0].equals(self) else None

    def _display_(self) -> object:
        """marimo's way to show an object."""
        from IPython.display import HTML

        from ..views.progress_page import progress_html

        made = self._as_made()
        return HTML(progress_html(*made)) if made else pd.DataFrame(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from ..views.progress_page import progress_html, progress_text

        if (made := self._as_made()) is None:
            display(pd.DataFrame(self))
            return
        forms = {"text/html": progress_html(*made), "text/plain": progress_text(*made)}
        display(forms, raw=True, metadata=output_metadata("personal"))
