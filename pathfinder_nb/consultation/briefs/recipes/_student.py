"""Says which of the student's courses a brief has used, so that a misreading can be seen."""

from __future__ import annotations

from ....analysis.transcripts._record import Record
from ....core.text._language import Phrase
from .._outcomes import Found
from .._request import BriefRequest
from .._writer import Writer

_MOST_LISTED = 12

_FROM_THE_RECORD = Phrase(
    "This uses the record that you gave earlier [{id}].", "这里使用了你之前提供的成绩记录 [{id}]。"
)
_TITLE = Phrase("The courses that you gave", "你提供的课程")
_YOU_GAVE = Phrase("You gave {courses}.", "你提供的课程：{courses}。")
_MANY = Phrase("This uses the courses that you gave [{id}].", "这里使用了你提供的课程 [{id}]。")
_NO_GRADE = {
    "done": Phrase("{courses} with no grade", "{courses}（未提供成绩）"),
    "in progress": Phrase("{courses} as in progress", "{courses}（在修）"),
    "not passed": Phrase("{courses} as not passed", "{courses}（未通过）"),
    "transfer": Phrase("{courses} as transfer credit", "{courses}（转学分）"),
}


def say_which_record(writer: Writer, request: BriefRequest) -> None:
    if writer.record_id:
        writer.paragraph(writer.say(_FROM_THE_RECORD, id=writer.record_id))
    if not request.completed or writer.has_shown_courses:
        return
    writer.has_shown_courses = True
    frame, title = Record(request.completed).frame, writer.say(_TITLE)
    given = writer.add_evidence(frame, title, origin="student", self_reported=True)
    if len(given.rows) > _MOST_LISTED:
        writer.paragraph(writer.say(_MANY, id=given.id))
    else:
        writer.paragraph(writer.say(_YOU_GAVE, courses=_listed(writer, given)))


def _listed(writer: Writer, given: Found) -> str:
    graded = (row for row in given.rows if row["grade"] not in _NO_GRADE)
    parts = [f"{row['course']}: {row.value('grade')}" for row in graded]
    for standing, phrase in _NO_GRADE.items():
        if courses := [row["course"] for row in given.rows if row["grade"] == standing]:
            parts.append(f"{writer.say(phrase, courses=writer.joined(courses))} [{given.id}]")
    return writer.say(Phrase("; ", "；")).join(parts)
