"""The columns of a plan, of the lists of courses that come next, and of a roster."""

from dataclasses import replace

from ..core.columns import (
    COURSE,
    DERIVED,
    DESCRIPTION,
    GENERAL_EDUCATION,
    IN_COURSES,
    IN_GRADES,
    IN_RATINGS,
    IN_TERMS,
    PREREQUISITES,
    STATUS_IN_SHORT,
    STUDENT,
    TITLE,
    UNITS,
    Column,
    Kind,
    Schema,
    tally_column,
)
from ..core.language import Phrase
from ..requirements.checklist_frames import CHECKLIST
from ..sources.catalog.columns import ENTRIES
from ..sources.coursescope.frames import COURSE_PROFESSORS
from ..sources.grades.columns import GPA, GRADED

_TEXT = Kind.TEXT
_AS_IT_IS = Phrase("{value}", "{value}")
_COURSES = Phrase("{value} course{s}", "{value} 门课")

_UNITS = replace(UNITS, kind=Kind.NUMBER, meaning="The catalog's; of a range, the fewest")
_MINIMUM = Column(
    "minimum_grade",
    _TEXT,
    "The lowest grade in it that lets the plan go on",
    label=Phrase("Lowest grade", "最低成绩"),
    wording=Phrase("{value} or better needed", "需要 {value} 或以上"),
    measure="grade",
)
_STATUS = Column(
    "status",
    _TEXT,
    "Of its prerequisites, as `pf.prerequisites.check` gives it",
    label=Phrase("Prerequisites met?", "是否满足先修要求"),
    choices={
        "met": Phrase("its prerequisites are met", "已满足先修要求"),
        "conditional": Phrase(
            "its prerequisites are met if the courses in progress are passed",
            "在修课程通过后即满足先修要求",
        ),
        "unknown": Phrase(
            "it has a condition that we cannot judge", "其先修要求中有我们无法判断的条件"
        ),
        "unmet": Phrase("its prerequisites are not all met", "尚未满足全部先修要求"),
    },
    short=STATUS_IN_SHORT,
)
_REASONS = Column(
    "reasons", _TEXT, "Why it has that status", label=Phrase("Why", "原因"), wording=_AS_IT_IS
)

_BLOCKS = Column(
    "blocks",
    Kind.FLAG,
    "It stands in the way; or else it is something to check",
    label=Phrase("In the way?", "是否受阻"),
    choices={
        True: Phrase("it stands in the way", "计划因此受阻"),
        False: Phrase("something to check", "需要核对"),
    },
)

PLAN = Schema(
    DERIVED,
    (
        Column(
            "term",
            _TEXT,
            "Such as `Winter 2027`",
            label=Phrase("Term", "学期"),
            wording=Phrase("planned for {value}", "排在 {value}"),
            measure="when",
        ),
        replace(COURSE, meaning="The course's key. Missing for an open elective"),
        _UNITS,
        Column("why", _TEXT, "Why it is there", label=Phrase("Why", "原因"), wording=_AS_IT_IS),
        TITLE,
        Column(
            "assumes",
            _TEXT,
            "What the row takes for granted, a sentence a line",
            label=Phrase("Assumes", "前提假设"),
            wording=_AS_IT_IS,
        ),
        Column(
            "rule",
            _TEXT,
            "The words of the catalog or of the major's rule that ask for it",
            label=Phrase("The rule", "依据"),
            prose=True,
        ),
        PREREQUISITES,
        Column(
            "needs",
            _TEXT,
            "The courses in the plan that meet its prerequisites, with commas between",
            label=Phrase("Comes after or with", "先修或同修"),
        ),
        Column(
            "needs_with",
            _TEXT,
            "Those of `needs` that may, or must, be in the same term",
            label=Phrase("May be taken with", "可同修"),
        ),
        _MINIMUM,
        Column(
            "findings",
            _TEXT,
            "What a review finds about it, with the rule and a fix, a finding a line",
            label=Phrase("To check", "需要核对"),
            wording=_AS_IT_IS,
        ),
        replace(_BLOCKS, name="blocked", meaning="One of its findings stands in the way"),
        Column(
            "way_round",
            _TEXT,
            "The catalog's words for what would spare you courses before it. `meet` says that you "
            "have that",
            label=Phrase("A way round", "变通办法"),
            prose=True,
        ),
        Column(
            "must_be",
            _TEXT,
            "Of an open elective: its parts of general education, and `upper division`",
            label=Phrase("It must be", "须符合"),
        ),
        Column(
            "choices",
            _TEXT,
            "If it is one choice of several, the courses that its requirement lists",
            label=Phrase("Choices", "可选课程"),
        ),
        Column(
            "on_chain",
            Kind.FLAG,
            "It is on the longest chain of prerequisites",
            label=Phrase("On the longest chain", "是否在最长链上"),
            choices={
                True: Phrase("on the longest chain", "在最长的先修链上"),
                False: Phrase("not on the longest chain", "不在最长的先修链上"),
            },
        ),
        Column(
            "change",
            _TEXT,
            "What a what-if did to it: `added`, `moved`, `failed` or `repeated`",
            label=Phrase("Change", "变化"),
            choices={
                "added": Phrase("added", "新增"),
                "moved": Phrase("moved from {was}", "从 {was} 移来"),
                "failed": Phrase("failed", "不及格"),
                "repeated": Phrase("taken again", "重修"),
            },
        ),
        Column("was", _TEXT, "The term that it moved from", label=Phrase("Was in", "原学期")),
        Column(
            "gpa",
            Kind.NUMBER,
            "The mean of its letter grades in the grade files",
            label=Phrase("Official GPA", "官方平均绩点"),
            wording=Phrase("an official class GPA of {value}", "官方平均绩点 {value}"),
            measure="gpa",
            unit="grade points",
        ),
        Column(
            "graded",
            Kind.INTEGER,
            "Letter grades behind `gpa`",
            label=Phrase("Letter grades", "字母成绩人数"),
            wording=Phrase("{value} letter grade{s}", "{value} 个字母成绩"),
            measure="count",
            unit="count",
            noun=IN_GRADES,
        ),
        Column(
            "best_professor",
            _TEXT,
            "Of those reviewed in it lately, the one with the highest pooled rating",
            label=Phrase("Best-rated recent professor", "近期评分最高的教授"),
        ),
        Column(
            "best_rating",
            Kind.NUMBER,
            "That professor's mean rating in this course, 1 to 5",
            label=Phrase("Their rating", "该教授的评分"),
            wording=Phrase(
                "{best_professor} is rated {value} of 5",
                "{best_professor} 的评分为 {value}（满分 5）",
            ),
            measure="rating",
            unit="of five",
        ),
        Column(
            "best_n",
            Kind.INTEGER,
            "Ratings behind `best_rating`",
            label=Phrase("Ratings", "评分条数"),
            wording=Phrase("{value} rating{s}", "{value} 条评分"),
            measure="count",
            unit="count",
            noun=IN_RATINGS,
        ),
    ),
    shown=("term", "course", "units", "why", "assumes", "findings", "change"),
    fact=("term", "units", "why", "assumes", "findings"),
    counted=_COURSES,
)

_PROGRAM = Column(
    "program",
    _TEXT,
    "The major or minor, with its track, as `progress` takes it",
    label=Phrase("Program", "专业"),
    subject="major",
)
_STANDING_IN_A_PROGRAM = (
    _PROGRAM,
    Column(
        "units_that_count",
        Kind.NUMBER,
        "Those of the record that count for it, in progress too",
        label=Phrase("Units that count", "可计入的学分"),
        wording=Phrase("{value} of your units count", "你有 {value} 学分可计入"),
        measure="units",
        unit="units",
    ),
    Column(
        "units_left",
        Kind.NUMBER,
        "In the program itself, by a shortest way, and without prerequisites",
        label=Phrase("Units left", "剩余学分"),
        wording=Phrase("{value} unit{s} left in the program", "该专业还差 {value} 学分"),
        measure="units",
        unit="units",
    ),
    tally_column(
        "courses_left",
        "Likewise",
        Phrase("Courses left", "剩余课程数"),
        Phrase("{value} course{s} left", "还差 {value} 门课"),
        noun=IN_COURSES,
    ),
    tally_column(
        "to_ask",
        "Its requirements that we cannot judge, or cannot plan",
        Phrase("To ask an advisor", "须咨询顾问"),
        Phrase("{value} requirement{s} to ask an advisor about", "{value} 项要求须咨询顾问"),
    ),
)
_ITS_COURSES = (
    Column(
        "applied",
        _TEXT,
        "The courses that count",
        label=Phrase("Courses that count", "已计入的课程"),
    ),
    Column("remaining", _TEXT, "One shortest way to finish", label=Phrase("For example", "例如")),
)

COMPARISON = Schema(
    STUDENT,
    (
        *_STANDING_IN_A_PROGRAM,
        Column(
            "finish",
            _TEXT,
            "The last term of a plan to the degree; of a minor, that of its own courses",
            label=Phrase("Would finish", "预计完成"),
            wording=Phrase("you would finish in {value}", "预计 {value} 完成"),
            measure="when",
        ),
        tally_column(
            "terms",
            "In that plan",
            Phrase("Terms", "学期数"),
            Phrase("{value} term{s}", "{value} 个学期"),
            noun=IN_TERMS,
        ),
        replace(
            CHECKLIST.by_name["status"],
            name="may_change",
            meaning="The worst status among the clauses of `change_of_major`",
            label=Phrase("Change-of-major rule is", "转专业规定"),
        ),
        Column(
            "why",
            _TEXT,
            "What sets that date, or why there is no plan",
            label=Phrase("Why", "原因"),
            wording=_AS_IT_IS,
        ),
        Column(
            "change_of_major",
            _TEXT,
            "CourseScope's rule for changing into it, if it has one",
            label=Phrase("Change-of-major rule", "转专业规定"),
            prose=True,
        ),
        Column(
            "to_change",
            _TEXT,
            "The reasons of its clauses that are not met",
            label=Phrase("To change into it", "转入还需"),
            wording=_AS_IT_IS,
        ),
        *_ITS_COURSES,
    ),
    shown=("program", "units_that_count", "units_left", "finish", "may_change"),
    fact=("units_that_count", "units_left", "finish"),
)

NEAR_MINORS = Schema(
    STUDENT,
    (*_STANDING_IN_A_PROGRAM, *_ITS_COURSES),
    shown=("program", "courses_left", "applied", "remaining"),
    fact=("courses_left", "remaining"),
    counted=Phrase("{value} minor{s}", "{value} 个辅修"),
)

FINDINGS = Schema(
    DERIVED,
    (
        replace(PLAN.by_name["term"], key=True),
        replace(COURSE, meaning="Missing where the finding is about a whole term"),
        Column(
            "kind",
            _TEXT,
            "`prerequisite`, `credit`, `standing`, `restriction`, `discontinued`, `repeat`, "
            "`season`, `load`, or `unlisted` for a code that the catalog does not have",
            label=Phrase("Kind", "类别"),
        ),
        _BLOCKS,
        Column(
            "finding",
            _TEXT,
            "What is wrong, and how to put it right",
            label=Phrase("Finding", "问题与建议"),
            wording=_AS_IT_IS,
            key=True,
        ),
        Column(
            "rule",
            _TEXT,
            "The catalog's own words, or else the campus's rule",
            label=Phrase("The rule", "依据"),
            prose=True,
        ),
        Column("fix", _TEXT, "The fix alone", label=Phrase("Fix", "建议"), wording=_AS_IT_IS),
    ),
    shown=("term", "course", "blocks", "finding", "rule"),
    fact=("term", "finding", "rule"),
    counted=Phrase("{value} finding{s}", "{value} 个问题"),
)

NEXT_COURSES = Schema(
    DERIVED,
    (
        COURSE,
        TITLE,
        _UNITS,
        _STATUS,
        Column(
            "why",
            _TEXT,
            "Why it comes early: it serves the goal, or goes on with a series",
            label=Phrase("Why first", "优先原因"),
            wording=_AS_IT_IS,
        ),
        Column(
            "builds_on",
            _TEXT,
            "The courses of the record that its prerequisites name",
            label=Phrase("Builds on", "以哪些课为基础"),
        ),
        PREREQUISITES,
        _REASONS,
    ),
    fact=("title", "units", "status", "prerequisites"),
    counted=_COURSES,
)


def _of_reviews(name: str, meaning: str) -> Column:
    return replace(COURSE_PROFESSORS.by_name[name], path="", meaning=meaning)


FOUND_COURSES = Schema(
    DERIVED,
    (
        COURSE,
        TITLE,
        UNITS,
        replace(GPA, meaning="The mean of its letter grades in the grade files"),
        GRADED,
        _of_reviews("course_rating", "The mean of every professor's ratings in this course"),
        _of_reviews("course_n", "Those ratings. Missing if CourseScope was not asked about it"),
        _of_reviews("course_difficulty", "The mean difficulty; 5 is hardest"),
        _of_reviews("course_difficulty_n", "Answers behind `course_difficulty`"),
        Column(
            "counts_for",
            _TEXT,
            "With `counts_for`: the first open requirement that it serves",
            label=Phrase("Counts for", "可计入"),
            wording=Phrase("counts for {value}", "可计入 {value}"),
        ),
        Column(
            "is_sure",
            Kind.FLAG,
            "With `open_to_me` or `counts_for`: false if that turns on words that we cannot judge",
            label=Phrase("Sure?", "是否确定"),
            choices={
                True: Phrase("your record leaves nothing to check", "按你的记录无需再核对"),
                False: Phrase("it has a condition that we cannot judge", "它有我们无法判断的条件"),
            },
        ),
        replace(ENTRIES.by_name["has_run_in"], meaning="The seasons that the grade files show"),
        PREREQUISITES,
        ENTRIES.by_name["restriction"],
        GENERAL_EDUCATION,
        DESCRIPTION,
        tally_column(
            "matches",
            "How many courses were found in all, shown or not",
            Phrase("Matches", "符合条件的课程数"),
            _COURSES,
            noun=IN_COURSES,
        ),
        tally_column(
            "sure_matches",
            "How many of those are sure, if not all are",
            Phrase("Sure matches", "确定符合条件的课程数"),
            _COURSES,
            noun=IN_COURSES,
        ),
        tally_column(
            "compared",
            "How many courses had their ratings compared, if not all did",
            Phrase("Compared", "比较了评分的课程数"),
            _COURSES,
            noun=IN_COURSES,
        ),
    ),
    shown=(
        *("course", "title", "units", "gpa", "graded", "course_rating", "course_n"),
        *("course_difficulty", "counts_for", "is_sure", "prerequisites", "matches"),
    ),
    fact=("title", "units", "gpa", "graded", "course_rating", "course_n", "counts_for"),
    counted=_COURSES,
)

UNLOCKS = Schema(
    DERIVED,
    (
        COURSE,
        TITLE,
        _UNITS,
        Column(
            "role",
            _TEXT,
            "Whether the course asked about is `required` for it, or an `alternative`",
            label=Phrase("Role", "作用"),
            choices={
                "required": Phrase("it requires {after}", "必须先修 {after}"),
                "alternative": Phrase("{after} is one way into it", "{after} 是可选的先修课之一"),
            },
        ),
        Column("after", _TEXT, "The course asked about", label=Phrase("After", "先修课")),
        replace(_MINIMUM, meaning="The grade that it asks for in `after`"),
        replace(_STATUS, meaning="Of its prerequisites, once `after` is added to the record"),
        PREREQUISITES,
        _REASONS,
    ),
    fact=("title", "role", "prerequisites"),
    counted=_COURSES,
)
