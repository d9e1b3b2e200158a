"""A brief's catalog entries, from CourseScope and from the catalog itself, and their sentences."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..core.areas import AREAS, codes_in
from ..core.language import Phrase
from ..sources.catalog.entries import Entry
from .catalog_use import entries_at_hand
from .writer import Failed, Row, Writer, rows_of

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
_THAT_IS = Phrase("That is {areas}.", "即{areas}。")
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
_OTHER_RULES = {
    "ends": Phrase("{course} is no longer offered from {ends}.", "{course} 自 {ends} 起停开。"),
    "restriction": Phrase(
        "{course} has a restriction: {restriction}.", "{course} 有选课限制：{restriction}。"
    ),
    "credit_limitation": Phrase(
        "{course} has a limit on credit: {credit_limitation}.",
        "{course} 有学分限制：{credit_limitation}。",
    ),
}
_COPY_DIFFERS = Phrase(
    "The catalog itself differs from CourseScope's copy on {course}, which has {words}.",
    "课程目录原文对 {course} 的记载与 CourseScope 的副本不同，副本记载的是：{words}。",
)
_NOT_LISTED = Phrase("The catalog has no {course}.", "课程目录中没有 {course}。")


@dataclass(frozen=True)
class Entries:
    rows: dict[str, Row]
    """By course: CourseScope's entry, or else the catalog's own."""
    in_catalog: dict[str, Row]
    """The catalog's own, where it adds to CourseScope's."""
    checked: frozenset[str]
    """The courses whose own entry in the catalog was read, whether or not it adds anything."""
    unlisted: list[str]
    """The courses that every catalog has said it lacks."""

    def own(self, course: str, column: str = "prerequisites") -> Row:
        """The catalog's word stands over a copy's. A file may lack other columns altogether."""
        listed = self.in_catalog.get(course)
        has_it = listed and (column == "prerequisites" or listed[column])
        return listed if listed and has_it else self.rows[course]

    def other_rules(self, course: str) -> list[str]:
        """The columns, besides the prerequisites, that say who may take it."""
        return [column for column in _OTHER_RULES if self.own(course).get(column)]

    def differs(self, course: str, column: str) -> bool:
        return _comparable(self.own(course, column), column) != _comparable(
            self.rows[course], column
        )

    def note_differences(self, writer: Writer, *columns: str) -> None:
        for course, copy in self.rows.items():
            for column in (each for each in columns if self.differs(course, each)):
                writer.note(writer.say(_COPY_DIFFERS, course=course, words=copy.worded(column)))


async def look_up_entries(
    writer: Writer, courses: list[str], *, with_rules: bool = False
) -> Entries:
    """The catalog's own are evidence only if they add to CourseScope's, as `with_rules` can."""
    failures = len(writer.failures)
    outcomes = [await writer.look_up("catalog", course=courses)]
    served = {row["course"]: row for row in rows_of(outcomes[0])}

    def adds(entry: Entry) -> bool:
        has_rules = with_rules and (entry.credit_limitation or entry.restriction)
        if entry.course not in served or entry.ends or has_rules:
            return True
        own, theirs = entry._asdict(), served[entry.course]
        return any(_comparable(own, name) != _comparable(theirs, name) for name in _SENTENCES)

    at_hand = await entries_at_hand(writer, courses)
    if adding := [each.course for each in at_hand if adds(each)]:
        outcomes.append(await writer.look_up("catalog_courses", courses=adding))
    in_catalog = {row["course"]: row for each in outcomes[1:] for row in rows_of(each)}
    rows = served | {key: row for key, row in in_catalog.items() if key not in served}
    is_sure = len(writer.failures) == failures and Failed() not in outcomes
    # A course that was named in Chinese comes back under another key.
    lacking = [key for key in courses if key not in rows and key.isascii()]
    checked = frozenset(each.course for each in at_hand)
    return Entries(rows, in_catalog, checked, lacking if is_sure else [])


def sentence(writer: Writer, entry: Row, column: str) -> str:
    phrase = _OTHER_RULES.get(column) or _SENTENCES[column][not entry[column]]
    said = writer.say(phrase, entry, course=entry["course"])
    if column == "general_education" and (names := _areas_unnamed(writer, entry[column])):
        said = writer.sentences([said, writer.say(_THAT_IS, areas=writer.joined(names))])
    return said


def _areas_unnamed(writer: Writer, text: str | None) -> list[str]:
    """The names of the areas that the text gives only as codes."""
    names = (writer.say(name) for code, name in AREAS.items() if code in codes_in(text))
    return [each for each in names if each not in (text or "")]


def say_which_have_ended(writer: Writer, entries: Entries) -> None:
    for entry in entries.in_catalog.values():
        if entry["ends"]:
            writer.paragraph(sentence(writer, entry, "ends"))


def say_what_is_unlisted(writer: Writer, entries: Entries) -> None:
    """As a part of an answer. With nothing else found, the turn ends with the source's reason."""
    if entries.unlisted and writer.has_content:
        writer.paragraph(writer.say(_NOT_LISTED, course=writer.joined(entries.unlisted)))


def _comparable(entry: Row | dict[str, Any], column: str) -> object:
    """Spelling, spaces and marks are no difference."""
    if column == "units":
        return entry["units_min"], entry["units_max"]
    if column == "general_education":
        return codes_in(entry[column])
    return "".join(filter(str.isalnum, (entry[column] or "").casefold()))
