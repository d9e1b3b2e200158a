"""Briefs from the registrar's files: how students have done, and when a course runs."""

from __future__ import annotations

from ..core.grades import LETTERS
from ..core.language import Phrase
from ..core.loop import together
from ..core.names import name_key
from ..core.terms import SEASONS, Term, coming_term, current_term, term_of, terms_meant
from ..sources.grades.columns import NOT_A_SCHEDULE, NOT_TEACHING
from ..stats.professors import recent_instructors
from . import comparisons
from .comparisons import (
    COURSE,
    INSTRUCTOR,
    LAST_TAUGHT,
    NOT_ON_FILE,
    OFFICIAL_GPA,
    WHO_TEACHES,
    has_grade_files,
    official_grades,
    say_what_files_would_add,
)
from .request import BriefRequest
from .writer import Empty, Failed, Found, Outcome, Row, Writer, plain, rows_of

# How students have done in a course, by the registrar's counts.

_NO_GRADES = Phrase(
    "Our sources cannot say how students really do, as no grade files are loaded.",
    "没有加载成绩文件，我们的数据来源无法回答真实的成绩分布。",
)
_FAILING = Phrase(
    "In {course}, {share_f} failed and {share_d} got Ds, of the registrar's {graded_words}.",
    "教务处统计 {course} 共有 {graded_words}，其中 {share_f} 不及格，{share_d} 为 D 档。",
)
_THEIR_GRADES = Phrase(
    "In {course}, the classes of {who} have an official average GPA of {gpa}, from {graded_words}.",
    "{who} 所教的 {course} 官方平均绩点为 {gpa}，来自 {graded_words}。",
)
_NOT_LINKED = Phrase(
    "The grade files have no class that we can be sure was taught by {who}.",
    "成绩文件中没有可以确定由 {who} 任教的班级。",
)
_ONLY_IN_THE_FILES = Phrase(
    "CourseScope has no ratings of {who}, but the grade files have their classes.",
    "CourseScope 中没有 {who} 的评分，但成绩文件中有其任教的班级。",
)
_HIGHEST_COURSE = Phrase(
    "Of these, {course} has the highest official GPA: {gpa}, from {graded_words}.",
    "其中 {course} 的官方平均绩点最高：{gpa}，来自 {graded_words}。",
)
_LEAST_FAILED = Phrase(
    "Of these, {course} has the lowest share of Fs: {share_f}, of {graded_words}.",
    "其中 {course} 的不及格比例最低：{share_f}，来自 {graded_words}。",
)
_GRADER = Phrase(
    "Of those who have taught {course} recently, {who} has given the {most} grades: an average of "
    "{gpa}, from {graded_words}.",
    "在近年教过 {course} 的教师中，{who} 给分最{most}：平均绩点 {gpa}，来自 {graded_words}。",
)
_HIGHEST, _LOWEST = Phrase("highest", "高"), Phrase("lowest", "低")
_THEN = Phrase("That is for {term} alone.", "仅统计 {term}。")
_NOT_THEN = Phrase(
    "The grade files have no class of {course} in that term.",
    "成绩文件中没有 {course} 在该学期的班级。",
)
_TERM_NOT_ON_FILE = Phrase(
    "The grade files do not cover that term, so they cannot say.",
    "成绩文件不包含该学期，所以无法回答。",
)
_ENOUGH_GRADES = 30
_GRADES_CHART = Phrase("Official grades by instructor", "各任课教师的官方成绩分布")
_NOBODY_NAMED = Phrase("(not named)", "（未注明）")
_COLUMNS = ("gpa", "graded", "share_a", "share_f", "last_term")
_GRADES_HEADINGS = (
    OFFICIAL_GPA,
    Phrase("Letter grades", "字母成绩人数"),
    Phrase("Share of As", "A 档比例"),
    comparisons.SHARE_OF_FS,
    LAST_TAUGHT,
)
_SELF_REPORTED = Phrase(
    "These are only the grades that reviewers of {course} say they got. Reviewers choose "
    "themselves, so this is not the course's distribution.",
    "下表只是 {course} 的评价者自报的成绩。评价者是自愿参与的，所以这不是这门课的成绩分布。",
)


async def grades(writer: Writer, request: BriefRequest) -> None:
    if not has_grade_files(writer):
        await _without_files(writer, request)
    elif request.professors or request.instructor:
        await _of_professors(writer, request)
    elif len(request.courses) > 1:
        await _of_several_courses(writer, request)
    else:
        await _of_a_course(writer, request, request.courses[0])
    writer.next_step(writer.say(WHO_TEACHES))


async def graders(writer: Writer, request: BriefRequest) -> None:
    """Who has given the highest grades, or the lowest."""
    if not has_grade_files(writer):
        await _without_files(writer, request)
        return
    for course in request.courses:
        classes = await _look_up(writer, request, course=course, by="instructor")
        rows = _by_grades(classes, lowest_first=request.worst_first)
        if rows and rows[0]["graded"]:
            most = writer.say(_LOWEST if request.worst_first else _HIGHEST)
            who = _instructor(writer, rows[0])
            writer.answer(writer.say(_GRADER, rows[0], course=course, who=who, most=most))
        await _of_a_course(writer, request, course, classes)
    writer.next_step(writer.say(WHO_TEACHES))


async def _look_up(writer: Writer, request: BriefRequest, **arguments: object) -> Outcome:
    span = {"since": request.term, "until": request.term}
    return await writer.look_up("grades_distribution", **arguments, **span)


async def none_then(writer: Writer, course: str, term: str) -> str:
    """Only in a term that the files cover does that show that the course did not run."""
    files = writer.sources.client("grades")
    is_covered = files and any(each in terms_meant(term) for each in (await files.book()).terms)
    return writer.say(_NOT_THEN if is_covered else _TERM_NOT_ON_FILE, course=course)


async def _of_a_course(
    writer: Writer, request: BriefRequest, course: str, classes: Outcome | None = None
) -> None:
    whole = await _look_up(writer, request, course=course, by="course")
    classes = classes or await _look_up(writer, request, course=course, by="instructor")
    if isinstance(whole, Empty):
        none_at_all = writer.say(NOT_ON_FILE, courses=course)
        writer.answer(
            await none_then(writer, course, request.term) if request.term else none_at_all
        )
    for row in rows_of(whole):
        said = official_grades(writer, row)
        if request.focus == "failing" and row["graded"]:
            said = writer.say(_FAILING, row, course=row["course"])
        then = writer.say(_THEN, term=row.value("last_term")) if request.term else ""
        writer.answer(writer.sentences([said, then]))
    if isinstance(classes, Found):
        rows = _by_grades(classes, lowest_first=request.worst_first)
        _table(writer, INSTRUCTOR, [(_instructor(writer, row), row) for row in rows])
        writer.chart("grade_distribution", _GRADES_CHART, classes)
    writer.follow_up(course=course, focus="professors")
    writer.follow_up(course=course, focus="offerings")


def _by_grades(classes: Outcome, *, lowest_first: bool) -> list[Row]:
    """Recent instructors come first, and of those the ones with enough grades to go by."""
    recent = recent_instructors(classes.frame) if isinstance(classes, Found) else set()

    def place(row: Row) -> tuple[bool, bool, float]:
        is_unfit = not row["instructor"] or row["instructor"] not in recent or not row["graded"]
        return (
            is_unfit,
            row["graded"] < _ENOUGH_GRADES,
            (row["gpa"] or 0) * (1 if lowest_first else -1),
        )

    return sorted(rows_of(classes), key=place)


async def _of_several_courses(writer: Writer, request: BriefRequest) -> None:
    found = await _look_up(writer, request, course=request.courses, by="course")
    is_of_failing = request.focus == "failing"
    graded = [row for row in rows_of(found) if row["graded"]]
    rows = sorted(graded, key=lambda row: row["share_f"] if is_of_failing else -row["gpa"])
    if len(rows) > 1:
        phrase = _LEAST_FAILED if is_of_failing else _HIGHEST_COURSE
        writer.answer(writer.say(phrase, rows[0], course=rows[0]["course"]))
    lacking = [each for each in request.courses if each not in [row["course"] for row in rows]]
    if lacking and not isinstance(found, Failed):
        writer.answer(writer.say(NOT_ON_FILE, courses=writer.joined(lacking)))
    _table(writer, COURSE, [(row["course"], row) for row in rows])
    for row in rows[:3]:
        writer.follow_up(course=row["course"], focus="graders")


def _table(writer: Writer, heading: Phrase, named: list[tuple[str, Row]]) -> None:
    lines = ([name, *map(row.in_table, _COLUMNS)] for name, row in named)
    writer.short_table([heading, *_GRADES_HEADINGS], lines)
    if named:
        writer.note(writer.say(NOT_TEACHING))


async def classes_of(
    writer: Writer, name: str, courses: list[str], term: str | None = None
) -> list[Row]:
    """A row for each course that the grade files give to exactly that name, the largest first."""
    if not has_grade_files(writer):
        return []
    on_file = (await writer.sources.client("grades").book()).instructors
    own = next((each for each in on_file if name_key(each) == name_key(name)), None)
    if own is None:
        return []
    about = {"course": courses or None, "instructor": own, "since": term, "until": term}
    found = await writer.look_up("grades_distribution", by="course", **about)
    return sorted(rows_of(found), key=lambda row: -row["graded"])


async def _of_professors(writer: Writer, request: BriefRequest) -> None:
    taught: dict[str, list[Row]] = {}
    for name in request.instructor or ():
        taught[name] = await classes_of(writer, name, request.courses, request.term)
        if request.focus not in ("grades", "teaching"):
            writer.answer(writer.say(_ONLY_IN_THE_FILES, who=plain(name)))
    if request.professors:
        taught |= await _of_those_reviewed(writer, request)
    taught = dict(sorted(taught.items(), key=lambda each: -_gpa_of_the_first(each[1])))
    verdicts = (
        writer.say(_THEIR_GRADES, rows[0], who=plain(name), course=rows[0]["course"])
        if rows and rows[0]["graded"]
        else writer.say(_NOT_LINKED, who=plain(name)) * (not writer.failures)
        for name, rows in taught.items()
    )
    writer.answer(writer.sentences(verdicts))
    lines = [
        (f"{plain(name)}, {row['course']}" if len(taught) > 1 else row["course"], row)
        for name, rows in taught.items()
        for row in rows
    ]
    _table(writer, COURSE, lines)
    for _, row in lines[:3]:
        writer.follow_up(course=row["course"], focus="graders")


def _gpa_of_the_first(rows: list[Row]) -> float:
    return float(rows[0]["gpa"] or 0) if rows else 0


async def _of_those_reviewed(writer: Writer, request: BriefRequest) -> dict[str, list[Row]]:
    """A name is taken for the same person only if both sources give them some one course."""
    profiles, reviewed = await together(
        writer.look_up(method, professor=request.professors)
        for method in ("professor", "professor_courses")
    )
    taught = {}
    for profile in rows_of(profiles) if not isinstance(reviewed, Failed) else ():
        own = {
            r["course"] for r in rows_of(reviewed) if r["professor_id"] == profile["professor_id"]
        }
        rows = await classes_of(writer, profile["professor"], [], request.term)
        is_the_same = any(row["course"] in own for row in rows)
        asked = (row for row in rows if not request.courses or row["course"] in request.courses)
        taught[profile["professor"]] = list(asked) if is_the_same else []
    return taught


def _instructor(writer: Writer, row: Row) -> str:
    return plain(row["instructor"]) if row["instructor"] else writer.say(_NOBODY_NAMED)


async def _without_files(writer: Writer, request: BriefRequest) -> None:
    writer.answer(writer.say(_NO_GRADES))
    say_what_files_would_add(writer)
    for course in request.courses:
        professors = await writer.look_up("course_professors", course=course)
        if isinstance(professors, Found):
            _self_reported(writer, request, professors)
        writer.follow_up(course=course, focus="difficulty")
    if request.professors:
        writer.follow_up(professor=request.professors, names=request.names)


def _self_reported(writer: Writer, request: BriefRequest, professors: Found) -> None:
    columns = {letter: _self_reported_column(letter) for letter in LETTERS}

    def is_wanted(row: Row) -> bool:
        is_asked_about = not request.professors or row["professor_id"] in request.professors
        return is_asked_about and any(row[column] for column in columns.values())

    rows = comparisons.latest_first([*filter(is_wanted, comparisons.rated_rows(professors))])
    if not (rows := rows[: comparisons.MOST_ROWS]):
        return
    given = [letter for letter, column in columns.items() if any(row[column] for row in rows)]
    who = comparisons.professor_of(writer)
    lines = [[who(row), *(row.value(columns[letter]) for letter in given)] for row in rows]
    writer.paragraph(writer.say(_SELF_REPORTED, course=rows[0]["course"]))
    headings = [comparisons.PROFESSOR, *(Phrase(letter, letter) for letter in given)]
    writer.short_table(headings, lines)
    comparisons.doubt_the_sample(writer, professors)


def _self_reported_column(letter: str) -> str:
    return "self_reported_" + letter.lower().replace("+", "_plus").replace("-", "_minus")


# In which terms a course has run, and the chance that it runs in a coming one.


_NO_FILES = Phrase(
    "Our sources cannot say when {courses} is offered, as no grade files are loaded. Look in "
    "Schedule Builder, or ask the department.",
    "没有加载成绩文件，我们的数据来源无法回答 {courses} 在哪些学期开课。请查看 Schedule Builder，"
    "或询问院系。",
)
_SEASONS = Phrase(
    "In the terms on file, {course} has run in {seasons} [{id}].",
    "在有记录的学期中，{course} 曾在{seasons}开课 [{id}]。",
)
_IN_SEASON = Phrase(
    "{verdict}: for {term}, {course} has {probability_words}. It ran in that season in {ran} of "
    "{years_words} {cite}.",
    "{verdict}：{course} 在 {term} {probability_words}。这个季节{years_words}，"
    "其中 {ran} 年开过课 {cite}。",
)
_LIKELY, _UNLIKELY = Phrase("Probably", "很可能会开"), Phrase("Probably not", "多半不会开")
_RAN_THEN = Phrase(
    "Yes: {course} ran in {term} {cite}.", "开过：{course} 在 {term} 开过课 {cite}。"
)
_SEE_THE_TIMETABLE = Phrase(
    "Check in Schedule Builder that {course} runs when you want it.",
    "在 Schedule Builder 中确认 {course} 是否在你想要的学期开课。",
)
_DISCONTINUED = Phrase("No: {course} is discontinued {cite}.", "不会开课：{course} 已停开 {cite}。")
_NO_SUCH_SEASON = Phrase(
    "The grade files cannot say whether {course} runs in {season} {cite}.",
    "成绩文件无法判断 {course} 是否在{season}开课 {cite}。",
)
_TERMS_CHART = Phrase("Terms in which it ran", "以往的开课学期")
_TERMS_HEADINGS = (
    Phrase("Term", "学期"),
    Phrase("Taught by", "任课教师"),
    Phrase("Students", "学生人数"),
)


async def offerings(writer: Writer, request: BriefRequest) -> None:
    if has_grade_files(writer):
        for course in request.courses:
            coming = coming_term(request.season) if request.season else None
            await _terms_of_a_course(
                writer, course, term_of(request.term) if request.term else coming
            )
    else:
        writer.answer(writer.say(_NO_FILES, courses=writer.joined(request.courses)))
        say_what_files_would_add(writer)
    for course in request.courses:
        writer.next_step(writer.say(_SEE_THE_TIMETABLE, course=course))
        writer.follow_up(course=course, focus="teachers")


async def _terms_of_a_course(writer: Writer, course: str, term: Term | None) -> None:
    past = await writer.look_up("grades_offerings", course=course)
    if isinstance(past, Empty):
        writer.answer(writer.say(NOT_ON_FILE, courses=course))
    if not isinstance(past, Found):
        return
    if term and term < current_term():
        then = (row for row in past.rows if term_of(row["term"]) in terms_meant(term))
        ran = (writer.say(_RAN_THEN, row, course=course) for row in then)
        writer.answer(next(ran, "") or await none_then(writer, course, str(term)))
    elif term:
        for row in rows_of(await writer.look_up("grades_likely", term=str(term), course=course)):
            phrase = _NO_SUCH_SEASON if row["probability"] is None else _IN_SEASON
            phrase = _DISCONTINUED if row["discontinued"] else phrase
            verdict = writer.say(_LIKELY if (row["probability"] or 0) >= 0.5 else _UNLIKELY)
            season = writer.say(SEASONS[term.season])
            text = writer.say(phrase, row, course=course, season=season, verdict=verdict)
            writer.answer(text, sure=False)
    ran_in = {term_of(row["term"]).season for row in past.rows}
    seasons = writer.joined(writer.say(words) for each, words in SEASONS.items() if each in ran_in)
    writer.answer(writer.say(_SEASONS, course=course, seasons=seasons, id=past.id))
    lines = ([*map(row.in_table, ("term", "instructors", "students"))] for row in past.rows[::-1])
    writer.short_table(_TERMS_HEADINGS, lines)
    writer.chart("terms_offered", _TERMS_CHART, past)
    writer.note(writer.say(NOT_A_SCHEDULE))
