"""From a spreadsheet and a goal to a row a student."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core._loop import checkpoint, in_thread
from ...core._privacy import caveat
from ...core.frames._columns import Kind
from ...core.frames._origins import STUDENT
from ...core.frames._provenance import with_provenance
from ...core.tables._opening import File
from ...core.text._language import Phrase, say
from ..majors._checklist import Rule, checklist
from ..majors._schemas import NO_VERDICT
from ..planning._catalogs import Shelf
from ..planning._planning import PlanSources, enter_grades
from ..planning._request import PlanRequest
from ..planning._setting import Seasons, Setting
from ..planning.describing._summary import NO_SEASONS
from ..transcripts._record import Record
from ._reading import Advisee, BadRow, read_roster
from ._schemas import ROSTER, STATUSES
from ._standing import Standing, standing_of

A_DRAFT = caveat(
    "A roster is a draft for an advisor to read, from the courses in the file alone. It is no "
    "degree audit, and it promises no seat in any course.",
    "名册只依据文件中的课程，是供学业顾问参考的草稿，不是学位审核，也不保证能选上任何课程。",
)

_MOST_LISTED = 10
_LEFT_OUT = Phrase(
    "Rows left out: {count}. All are in pf.info(roster).details['bad_rows'].",
    "有 {count} 行未计入，全部列在 pf.info(roster).details['bad_rows'] 中。",
)


@dataclass(frozen=True, eq=False)
class Goal:
    targets: object
    major: Rule | None
    start: object
    max_units: object

    def request_for(self, record: Record) -> PlanRequest:
        wanted = self.targets if self.major is None else checklist(self.major, record)
        return PlanRequest.of(wanted, record, self.start, self.max_units)


@dataclass(frozen=True, eq=False)
class Roster:
    frame: pd.DataFrame
    standings: list[Standing]
    goal: str
    """The courses or the major, in words."""
    caveats: list[str]
    """They say nothing of any student."""
    warnings: list[str]


async def make_roster(file: File | None, goal: Goal, sources: PlanSources) -> Roster:
    if (goal.targets is None) == (goal.major is None):
        raise InvalidArgumentError(
            say(
                "Give the courses to reach, or a major's rule, and not both.",
                "请给出目标课程，或者某个专业的规定，二者选一。",
            )
        )
    beginner = goal.request_for(Record())  # so that a mistake in the goal is found first
    students, bad_rows = await in_thread(read_roster, file) if file else ([], [])
    cases = await in_thread(_cases, students, goal)
    shelf = await _shelf_for([beginner, *(request for _, _, request in cases)], sources)
    seasons = Seasons()
    if sources.grades:
        book = await sources.grades.book()
        enter_grades(book, shelf)
        seasons = Seasons(book.seasons, book.seasons_covered)

    def judge() -> list[Standing]:
        found = []
        for student, record, request in cases:
            checkpoint()
            setting = Setting(request, shelf.entries, seasons, request.student)
            found.append(standing_of(student, record, setting))
        return sorted(found, key=lambda each: list(STATUSES).index(each.cells["status"]))

    standings = await in_thread(judge)
    caveats = [A_DRAFT.say(), *([NO_VERDICT.say()] if beginner.checklist else [])]
    if not seasons.covered:
        caveats.append(NO_SEASONS.say())
    warnings = list(filter(None, [_bad_rows_note(bad_rows), shelf.cut_note]))
    for note in [*warnings, *caveats]:
        shelf.call.warn(note)
    listed = pd.DataFrame(map(asdict, bad_rows), columns=[each.name for each in fields(BadRow)])
    shelf.call.details["bad_rows"] = with_provenance(listed, STUDENT.name)
    frame = shelf.call.finish(_frame(standings, shelf, file))
    return Roster(frame, standings, _in_words(beginner), caveats, warnings)


def _cases(students: list[Advisee], goal: Goal) -> list[tuple[Advisee, Record, PlanRequest]]:
    cases = []
    for student in students:
        checkpoint()
        record = student.record
        cases.append((student, record, goal.request_for(record)))
    return cases


async def _shelf_for(requests: list[PlanRequest], sources: PlanSources) -> Shelf:
    """CourseScope is asked for each course once, however many students need it."""
    shelf = await Shelf.open(sources.catalog)

    def chains() -> list[str]:
        settings = (Setting(each, shelf.entries, Seasons(), each.student) for each in requests)
        return [key for setting in settings for key, _ in setting.chain()]

    while not shelf.is_whole and (lacking := shelf.lacks(await in_thread(chains))):
        await shelf.fetch(lacking)
    return shelf


def _frame(standings: list[Standing], shelf: Shelf, file: File | None) -> pd.DataFrame:
    columns = {
        column.name: pd.Series(
            [s.cells.get(column.name) for s in standings], dtype=column.kind.dtype
        )
        for column in ROSTER.columns
    }
    frame = with_provenance(pd.DataFrame(columns), STUDENT.name, demo=shelf.is_demo)
    is_complete = [each.is_complete and not shelf.cut_note for each in standings]
    return frame.assign(
        prov_url=pd.Series(file and file.name, frame.index, Kind.TEXT.dtype),
        prov_as_of=pd.Series(file and file.saved_at, frame.index, Kind.TIME.dtype),
        prov_complete=pd.Series(is_complete, frame.index, bool),
    )


def _bad_rows_note(bad_rows: list[BadRow]) -> str | None:
    """It names places and causes, and no student."""
    if not bad_rows:
        return None
    lines = [f"{row.place}: {row.problem}" for row in bad_rows[:_MOST_LISTED]]
    return "\n".join([_LEFT_OUT.say(count=f"{len(bad_rows):,}"), *lines])


def _in_words(request: PlanRequest) -> str:
    if request.checklist is None:
        return ", ".join(request.targets)
    major = request.checklist.frame["major"].dropna()
    return str(major.iloc[0]) if len(major) else say("a major's rule", "某专业的规定")
