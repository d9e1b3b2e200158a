"""What a brief says of the student's own record and conditions, so that a misreading is seen."""

from __future__ import annotations

from ..core.codes import subject_of
from ..core.frames import derived_frame
from ..core.grades import POINTS
from ..core.language import Phrase
from ..evidence.columns import ASKED_FOR, OWN_STANDING
from ..requirements.evaluator import Student
from ..student.attempts import IN_PROGRESS
from ..student.record import Record
from .conditions import ECHOED, in_words
from .request import BriefRequest
from .writer import Found, Writer

_MOST_LISTED = 12

_FROM_THE_RECORD = Phrase(
    "This uses your record, which is under My courses [{id}].",
    "这里使用了“我的课程”中的成绩记录 [{id}]。",
)
_TITLE = Phrase("The courses that you gave", "你提供的课程")
_YOU_GAVE = Phrase("You gave {courses}.", "你提供的课程：{courses}。")
_MANY = Phrase("This uses the courses that you gave [{id}].", "这里使用了你提供的课程 [{id}]。")
_NO_GRADE = {
    "done": Phrase("{courses} with no grade", "{courses}（未提供成绩）"),
    "in progress": Phrase("{courses} as in progress", "{courses}（在修）"),
    "not passed": Phrase("{courses} as not passed", "{courses}（未通过）"),
    "I": Phrase("{courses} as incomplete", "{courses}（未完成）"),
    "transfer": Phrase("{courses} as transfer credit", "{courses}（转学分）"),
}
_CONDITIONS = Phrase("Your conditions", "你提出的条件")
_THAT_IS = Phrase("Conditions: {conditions}.", "条件：{conditions}。")
_NO_REPEAT = Phrase(
    "A repeat would not count: you have passed {courses}, so by the campus's rules it would earn "
    "no units and leave your grade as it is [{id}].",
    "重修不会计入：你已通过 {courses}，按学校规定重修不计学分，也不改变原成绩 [{id}]。",
)

GIVE_A_RECORD = Phrase(
    "Add your courses and grades under My courses, and ask again.",
    "在“我的课程”中填写已修课程和成绩，然后再问一次。",
)
NO_RECORD = Phrase(
    "I have none of your courses or grades yet. Paste your transcript under My courses, or name "
    "them here with their grades.",
    "我还没有你的课程和成绩。请在“我的课程”中粘贴成绩单，或直接告诉我课程和成绩。",
)
_STANDING = Phrase("Your GPA and units", "你的绩点与学分")
_GPA_IS = Phrase("Your GPA is {own_gpa}", "你的绩点是 {own_gpa}")
_GPA_WOULD_BE = Phrase("Your GPA would be {own_gpa}", "你的绩点将是 {own_gpa}")
_NO_GPA = Phrase("Your record gives no GPA", "根据你的记录算不出绩点")
_IN_SUBJECTS = Phrase("{verdict} in {subjects} courses", "在 {subjects} 课程中，{verdict}")
_WITH_UNITS = Phrase(
    ", with {units_earned} units earned{more} {cite}.", "，已获 {units_earned} 学分{more} {cite}。"
)
_IN_PROGRESS = Phrase(" and {units_in_progress} in progress", "，另有 {units_in_progress} 学分在修")
ONLY_THESE = Phrase(
    "It counts only the courses that you gave, so it is your overall GPA only if they are all.",
    "这里只计算了你提供的课程；只有它们是你的全部课程时，这才是总绩点。",
)
_HEADINGS = {
    "course": Phrase("Course", "课程"),
    "grade": Phrase("Grade", "成绩"),
    "units": Phrase("Units", "学分"),
}
_CHECK_IT = Phrase("Check that My courses holds your whole transcript.", "核对“我的课程”是否完整。")


def say_which_record(writer: Writer, request: BriefRequest) -> None:
    if writer.record_id:
        writer.note(writer.say(_FROM_THE_RECORD, id=writer.record_id))
    if not request.completed or writer.has_said_which_record:
        return
    writer.has_said_which_record = True
    given = _as_evidence(writer, Record(request.completed))
    if len(given.rows) > _MOST_LISTED:
        writer.paragraph(writer.say(_MANY, id=given.id))
    else:
        writer.paragraph(writer.say(_YOU_GAVE, courses=_listed(writer, given)))


def conditions_applied(writer: Writer, request: BriefRequest) -> str:
    """The sentence that goes with the verdict, which is true only under them."""
    given = request.model_dump(include=set(ECHOED), exclude_defaults=True, warnings=False)
    if request.focus == "prerequisites":  # its verdict is about the course to do without
        given.pop("without", None)
    if not given:
        return ""
    rows = [{"conditions": in_words(given, writer.language)}]
    frame = derived_frame(ASKED_FOR, rows, complete=True, demo=False)
    asked = writer.add_evidence(
        frame, writer.say(_CONDITIONS), origin="student", self_reported=True
    )
    said = [writer.say(_THAT_IS, asked.rows[0])]
    if settled := _with_a_final_grade(writer, request):
        said.append(writer.say(_NO_REPEAT, courses=writer.joined(settled), id=asked.id))
    return writer.sentences(said)


def _with_a_final_grade(writer: Writer, request: BriefRequest) -> list[str]:
    """The courses that are supposed to get another letter, though a repeat would not count."""
    if not request.supposed:
        return []
    student = Student.of(writer.record(request.model_copy(update={"supposed": None})))
    own = student.record.completed
    return [
        key
        for key, grade in request.supposed.items()
        if {grade, own.get(key)} <= POINTS.keys()
        and grade not in (own[key], "F")  # nobody asks about failing a repeat
        and not student.may_repeat(key)
    ]


def record_as_it_counts(writer: Writer, request: BriefRequest) -> Record | None:
    """With the supposed grades, but for those of repeats that would not count."""
    settled = _with_a_final_grade(writer, request)
    supposed = {key: grade for key, grade in (request.supposed or {}).items() if key not in settled}
    return writer.record(request.model_copy(update={"supposed": supposed}))


async def gpa_and_units(writer: Writer, request: BriefRequest) -> None:
    record = record_as_it_counts(writer, request)
    if not record:
        writer.answer(writer.say(NO_RECORD))
        writer.next_step(writer.say(GIVE_A_RECORD))
        return
    if subjects := request.search and request.search.subject:
        whole = record.frame
        record = Record(whole[whole["course"].map(subject_of, na_action="ignore").isin(subjects)])
    current = sum(each.units or 0 for each in record.attempts if each.grade == IN_PROGRESS)
    gpa = record.gpa()
    figures = {
        "own_gpa": None if gpa is None else round(gpa, 3),
        "units_earned": record.units,
        "units_in_progress": current,
    }
    frame = derived_frame(OWN_STANDING, [figures], complete=record.complete, demo=False)
    found = writer.add_evidence(frame, writer.say(_STANDING), origin="derived", self_reported=True)
    row = found.rows[0]
    opening = _NO_GPA if gpa is None else _GPA_WOULD_BE if request.supposed else _GPA_IS
    more = writer.say(_IN_PROGRESS, row) if current else ""
    verdict = writer.say(opening, row)
    if subjects:
        verdict = writer.say(_IN_SUBJECTS, verdict=verdict, subjects=writer.joined(subjects))
    writer.answer(verdict + writer.say(_WITH_UNITS, row, more=more))
    writer.qualify("" if subjects else writer.say(ONLY_THESE))
    # The course that was asked about comes first.
    rows = sorted(
        _as_evidence(writer, record).rows, key=lambda r: r["course"] not in request.courses
    )
    writer.short_table([*_HEADINGS.values()], ([*map(r.in_table, _HEADINGS)] for r in rows))
    writer.notices += record.notes
    if writer.record_id:
        writer.note(writer.say(_FROM_THE_RECORD, id=writer.record_id))
    writer.next_step(writer.say(_CHECK_IT))
    writer.follow_up(focus="standing")
    writer.follow_up(focus="progress")
    writer.follow_up(focus="next")


def _as_evidence(writer: Writer, record: Record) -> Found:
    title = writer.say(_TITLE)
    return writer.add_evidence(record.frame, title, origin="student", self_reported=True)


def _listed(writer: Writer, given: Found) -> str:
    graded = (row for row in given.rows if row["grade"] not in _NO_GRADE)
    parts = [f"{row['course']}: {row.value('grade')}" for row in graded]
    for grade, phrase in _NO_GRADE.items():
        if courses := [row["course"] for row in given.rows if row["grade"] == grade]:
            parts.append(f"{writer.say(phrase, courses=writer.joined(courses))} [{given.id}]")
    return writer.say(Phrase("; ", "；")).join(parts)
