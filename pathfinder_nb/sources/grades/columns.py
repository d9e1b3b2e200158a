"""The columns of each frame of official grades."""

from dataclasses import replace

from ...core.columns import (
    COURSE,
    IN_GRADES,
    IN_SECTIONS,
    IN_STUDENTS,
    Column,
    Kind,
    Origin,
    Schema,
    Unit,
    tally_column,
)
from ...core.language import Phrase
from ...core.privacy import caveat
from .reading import BLANK, MARKS, UNKNOWN, count_column

TEXT, INTEGER, NUMBER = Kind.TEXT, Kind.INTEGER, Kind.NUMBER

NOT_TEACHING = caveat(
    "A high GPA is not good teaching: it also reflects who enrols and how a class is graded.",
    "绩点高不等于教得好：它也取决于选课的学生和评分方式。",
)
NOT_A_SCHEDULE = caveat(
    "History is not a schedule, and classes of under 10 students are not in the grade files.",
    "往年记录不是课表，且不足 10 人的班级不在成绩文件中。",
)
REGISTRAR = Origin(
    "grades",
    Phrase("the registrar's official grade counts", "教务处的官方成绩统计"),
    "official",
    caveats=(NOT_TEACHING, NOT_A_SCHEDULE),
)


def _gpa(name: str, meaning: str, label: Phrase, wording: Phrase) -> Column:
    unit: Unit = "grade points"
    return Column(name, NUMBER, meaning, label=label, wording=wording, measure="gpa", unit=unit)


def _mark(mark: str) -> Column:
    others = {
        BLANK: ("no grade", "空白成绩"),
        UNKNOWN: ("an unknown grade", "无法识别的成绩"),
        "W": ("a W code (a drop or withdrawal, unconfirmed)", "W 类代码（退课或退学，未经证实）"),
    }
    en, zh = others.get(mark, (mark, f"{mark} "))
    return tally_column(
        count_column(mark),
        f"Students who got {en}",
        Phrase(en, zh.strip()),
        Phrase(f"{{value}} student{{s}} got {en}", f"得 {zh}的有 {{value}} 人"),
    )


def _share(letter: str) -> Column:
    return Column(
        f"share_{letter.lower()}",
        NUMBER,
        f"Of `graded`, the share with any {letter}, 0 to 1",
        label=Phrase(f"Share of {letter} grades", f"{letter} 档比例"),
        wording=Phrase(
            f"{{value}} of letter grades in the {letter} range",
            f"字母成绩中 {letter} 档占 {{value}}",
        ),
        measure=f"share of {letter}",
        unit="share",
    )


INSTRUCTOR = Column(
    "instructor",
    TEXT,
    "The registrar's name, as `First Last`; missing if the file names nobody",
    label=Phrase("Instructor", "任课教师"),
    missing=Phrase("no instructor named", "未注明任课教师"),
    subject="professor",
)
TERM = Column("term", TEXT, "Such as `Winter 2027`", label=Phrase("Term", "学期"), subject="period")
STUDENTS = tally_column(
    "students",
    "With any grade or none. A co-taught section counts once in a row",
    Phrase("Students", "学生人数"),
    Phrase("{value} student{s}", "{value} 名学生"),
    noun=IN_STUDENTS,
)
GRADED = tally_column(
    "graded",
    "Students with a letter grade",
    Phrase("Letter grades", "字母成绩人数"),
    Phrase("{value} letter grade{s}", "{value} 个字母成绩"),
    noun=IN_GRADES,
)
GPA = replace(
    _gpa(
        "gpa",
        "The mean of those letter grades; missing if there are none",
        Phrase("Official GPA", "官方平均绩点"),
        Phrase("an official average GPA of {value}", "官方平均绩点 {value}"),
    ),
    missing=Phrase("no official GPA on file", "没有官方绩点记录"),
)
SECTIONS = tally_column(
    "sections",
    "Sections of 10 students or more",
    Phrase("Sections", "班级数"),
    Phrase("{value} section{s}", "{value} 个班"),
    noun=IN_SECTIONS,
)
FIRST_TERM = Column(
    "first_term",
    TEXT,
    "The earliest term behind the row",
    label=Phrase("First term", "最早学期"),
    wording=Phrase("first on file in {value}", "最早的记录是 {value}"),
    measure="first",
)
LAST_TERM = Column(
    "last_term",
    TEXT,
    "The latest term behind the row",
    label=Phrase("Latest term", "最近学期"),
    wording=Phrase("last on file in {value}", "最近的记录是 {value}"),
    measure="last",
)
SPAN = Phrase("{first_term} to {last_term}", "{first_term} 至 {last_term}")

SHARE_DF = Column(
    "share_df",
    NUMBER,
    "Of the letter grades, those that are any D or an F",
    label=Phrase("D or F", "D 或 F 的比例"),
    wording=Phrase("a D or F in {value} of letter grades", "字母成绩中 {value} 为 D 或 F"),
    measure="D or F",
    unit="share",
)

DISTRIBUTION = Schema(
    REGISTRAR,
    (
        *(COURSE, INSTRUCTOR, TERM, STUDENTS, GRADED, GPA, SECTIONS, FIRST_TERM, LAST_TERM),
        *map(_share, "ABCDF"),
        *map(_mark, MARKS),
    ),
    shown=(
        *("course", "instructor", "term", "students", "graded", "gpa"),
        *("share_a", "share_f", "first_term", "last_term"),
    ),
    fact=("gpa", "graded", "share_a", SPAN),
)

OFFERINGS = Schema(
    REGISTRAR,
    (
        COURSE,
        TERM,
        Column(
            "instructors",
            TEXT,
            "Joined by `; `, the one with most students first",
            label=Phrase("Instructors", "任课教师"),
            wording=Phrase("taught by {value}", "由 {value} 任教"),
            missing=INSTRUCTOR.missing,
        ),
        STUDENTS,
        SECTIONS,
    ),
    shown=("course", "term", "instructors", "students"),
    counted=Phrase("{value} offering{s}", "{value} 次开课"),
)

LIKELY = Schema(
    REGISTRAR,
    (
        COURSE,
        TERM,
        Column(
            "probability",
            NUMBER,
            "That it runs with 10 students or more, 0 to 1; missing if the files cannot say",
            label=Phrase("Chance that it runs", "开课可能性"),
            wording=Phrase("an estimated {value} chance of running", "估计开课的可能性为 {value}"),
            missing=Phrase("the grade files cannot say if it will run", "成绩文件无法判断是否开课"),
            measure="chance",
            unit="share",
        ),
        tally_column(
            "ran",
            "Of those terms, the ones in which it ran",
            Phrase("Years it ran then", "该季开课年数"),
            Phrase(
                "ran at that time of year in {value} of {years} years on file",
                "有记录的 {years} 年中，有 {value} 年在这个季节开课",
            ),
        ),
        tally_column(
            "years",
            "Earlier terms on file at the same time of year",
            Phrase("Years on file", "有记录的年数"),
            Phrase("{value} year{s} on file", "有 {value} 年的记录"),
        ),
        Column(
            "history",
            TEXT,
            "Every earlier term in which it ran, joined by `; `",
            label=Phrase("Ran in", "开课记录"),
            wording=Phrase("ran in {value}", "开课记录：{value}"),
        ),
        LAST_TERM,
        Column(
            "discontinued",
            Kind.FLAG,
            "True if the catalog no longer offers it by then, so that its chance is 0",
            label=Phrase("Discontinued", "已停开"),
            choices={True: Phrase("discontinued, by the catalog", "根据课程目录已停开")},
        ),
    ),
    shown=("course", "term", "probability", "ran", "years", "last_term", "discontinued"),
    fact=("discontinued", "probability", "ran", "last_term"),
    counted=Phrase("{value} course{s}", "{value} 门课"),
)

EXPECTED = Schema(
    REGISTRAR,
    (
        COURSE,
        INSTRUCTOR,
        _gpa(
            "estimate",
            "The next class's GPA, pooled over its subject, level, course and instructor",
            Phrase("Expected class GPA", "预计班级绩点"),
            Phrase("an estimated class GPA of {value}", "预计班级平均绩点 {value}"),
        ),
        _gpa(
            "low",
            "With `high`, holds the GPA of 95% of classes with 20 letter grades or more",
            Phrase("Likely from", "可能范围下限"),
            Phrase("probably at least {value}", "很可能不低于 {value}"),
        ),
        _gpa(
            "high",
            "See `low`",
            Phrase("Likely to", "可能范围上限"),
            Phrase("probably at most {value}", "很可能不高于 {value}"),
        ),
        Column(
            "basis",
            TEXT,
            "What the files hold: `pair`, `both` apart, `course`, `instructor` or `neither`",
            label=Phrase("Based on", "依据"),
            choices={
                "pair": Phrase("they have taught it before", "这位教师教过这门课"),
                "both": Phrase(
                    "judged from their other courses and its other instructors",
                    "依据这位教师的其他课程和这门课的其他教师推算",
                ),
                "course": Phrase("judged from the course alone", "仅依据这门课推算"),
                "instructor": Phrase(
                    "the course has no letter grades on file", "这门课没有字母成绩记录"
                ),
                "neither": Phrase(
                    "neither course nor instructor has letter grades on file",
                    "这门课和这位教师都没有字母成绩记录",
                ),
            },
        ),
        tally_column(
            "past_graded",
            "Letter grades that this instructor has given in this course",
            Phrase("Their letter grades", "该教师给出的字母成绩"),
            Phrase("{value} past letter grade{s}", "{value} 个往年字母成绩"),
        ),
        _gpa(
            "past_gpa",
            "Their plain mean",
            Phrase("Their past GPA", "该教师往年绩点"),
            Phrase("a past GPA of {value}", "往年平均绩点 {value}"),
        ),
    ),
    fact=("estimate", Phrase("probably {low} to {high}", "很可能在 {low} 到 {high} 之间"), "basis"),
)
