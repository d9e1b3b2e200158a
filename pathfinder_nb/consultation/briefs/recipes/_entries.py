"""Catalog entries, from CourseScope and from a catalog file, and the sentences made of them."""

from __future__ import annotations

from dataclasses import dataclass

from ....core._loop import together
from ....core.text._language import Phrase
from .._outcomes import Failed, Row, rows_of
from .._writer import Writer

_UNITS = Phrase("{course} carries {units_words}.", "{course} 这门课有 {units_words}。")
_NO_UNITS = Phrase(
    "The catalog gives no units for {course} {cite}.", "课程目录未列出 {course} 的学分 {cite}。"
)
_NEEDS = Phrase(
    "The catalog's prerequisites for {course} are {prerequisites}.",
    "课程目录中 {course} 的先修要求是 {prerequisites}。",
)
_NEEDS_NOTHING = Phrase(
    "The catalog shows no prerequisite for {course} {cite}.",
    "课程目录未列出 {course} 的先修要求 {cite}。",
)
_GE = Phrase(
    "For general education, {course} counts as {general_education}.",
    "{course} 的通识（GE）类别是 {general_education}。",
)
_NO_GE = Phrase(
    "The catalog shows no general education credit for {course} {cite}.",
    "课程目录未列出 {course} 的通识（GE）类别 {cite}。",
)
_COVERS = Phrase(
    "The catalog describes {course}, {title}, as {description}.",
    "课程目录对 {course}（{title}）的介绍是 {description}。",
)
_NO_DESCRIPTION = Phrase(
    "{course} is {title}, and the catalog has no description of it.",
    "{course} 是 {title}，课程目录中没有它的介绍。",
)
_SENTENCES = {
    "units": (_UNITS, _NO_UNITS),
    "prerequisites": (_NEEDS, _NEEDS_NOTHING),
    "general_education": (_GE, _NO_GE),
    "description": (_COVERS, _NO_DESCRIPTION),
}
_FILE_DIFFERS = Phrase(
    "Your catalog file differs on {course}: {words}.",
    "你的课程目录文件对 {course} 的记载不同：{words}。",
)
_NOT_LISTED = Phrase("The catalog has no {course}.", "课程目录中没有 {course}。")


@dataclass(frozen=True)
class Entries:
    rows: dict[str, Row]
    """By course: CourseScope's entry, or else the file's."""
    in_file: dict[str, Row]
    unlisted: list[str]
    """The courses that every catalog has said it lacks."""


async def look_up_entries(writer: Writer, courses: list[str]) -> Entries:
    failures = len(writer.failures)
    look_ups = [writer.look_up("catalog", course=courses)]
    if writer.can("catalog_courses"):
        look_ups.append(writer.look_up("catalog_courses", courses=courses))
    outcomes = await together(look_ups)
    served, *files = ({row["course"]: row for row in rows_of(each)} for each in outcomes)
    in_file = files[0] if files else {}
    rows = served | {key: row for key, row in in_file.items() if key not in served}
    is_sure = len(writer.failures) == failures and Failed() not in outcomes
    # A course that was named in Chinese comes back under another key.
    lacking = [key for key in courses if key not in rows and key.isascii()]
    return Entries(rows, in_file, lacking if is_sure else [])


def sentence(writer: Writer, entry: Row, column: str) -> str:
    has_it, lacks_it = _SENTENCES[column]
    phrase = has_it if entry[column] else lacks_it
    return writer.say(phrase, entry, course=entry["course"])


def say_where_the_file_differs(writer: Writer, entries: Entries, *columns: str) -> None:
    for course, filed in entries.in_file.items():
        for column in columns:
            if _comparable(filed, column) != _comparable(entries.rows[course], column):
                writer.finding(writer.say(_FILE_DIFFERS, course=course, words=filed.worded(column)))


def say_what_is_unlisted(writer: Writer, entries: Entries) -> None:
    """As a part of an answer. With nothing else found, the turn ends with the source's reason."""
    if entries.unlisted and writer.has_content:
        writer.paragraph(writer.say(_NOT_LISTED, course=writer.joined(entries.unlisted)))


def _comparable(entry: Row, column: str) -> object:
    """Spelling, spaces and marks are no difference."""
    if column == "units":
        return entry["units_min"], entry["units_max"]
    return "".join(filter(str.isalnum, (entry[column] or "").casefold()))
