"""One student's review."""

from dataclasses import replace

from ....core.frames._columns import Column, Kind
from ....core.frames._shared import COURSE
from ....core.text._language import Phrase
from ._people import COUNT, PROFESSOR, PROFESSOR_ID, SCALE


def _stars(name: str, meaning: str, label: Phrase, wording: Phrase) -> Column:
    return Column(
        name,
        Kind.NUMBER,
        meaning,
        valid=SCALE,
        label=label,
        wording=wording,
        measure=name,
        unit="stars",
    )


def _answer(name: str, label: Phrase) -> Column:
    return Column(name, Kind.FLAG, "Missing if unanswered", label=label)


REVIEW = (
    Column(
        "review_id",
        Kind.TEXT,
        "Unique to the review",
        label=Phrase("Review's id", "评价编号"),
        unit="id",
        key=True,
    ),
    PROFESSOR_ID,
    replace(COURSE, meaning="The course asked for, else the review's surest link, else missing"),
    Column(
        "date",
        Kind.TIME,
        "When it was posted, not when the course was taken",
        label=Phrase("Date", "日期"),
        wording=Phrase("posted on {value}", "发布于 {value}"),
        measure="when",
    ),
    _stars(
        "rating",
        "1 to 5",
        Phrase("Rating", "评分"),
        Phrase("rated {value} of 5 by one student", "一名学生评分 {value}（满分 5）"),
    ),
    Column(
        "comment",
        Kind.TEXT,
        "The whole comment, as stored",
        label=Phrase("Comment", "评价内容"),
        wording=Phrase("{value}", "{value}"),
        prose=True,
    ),
    _stars(
        "difficulty",
        "1 to 5; 5 is hardest",
        Phrase("Difficulty", "难度"),
        Phrase("difficulty {value} of 5 for one student", "一名学生给的难度 {value}（满分 5）"),
    ),
    PROFESSOR,
    Column(
        "course_raw",
        Kind.TEXT,
        "The course as the student typed it",
        label=Phrase("Course as typed", "学生填写的课程"),
    ),
)
LABEL_KEY = Column(
    "course_raw_key",
    Kind.TEXT,
    "`course_raw` compacted; group by `course` instead",
    "course_key",
    label=Phrase("Course as typed, without spaces", "学生填写的课程（去掉空格）"),
)
GRADE = Column(
    "self_reported_grade",
    Kind.TEXT,
    "As the student gave it",
    "grade",
    label=Phrase("Grade, as the student says", "自报成绩"),
    measure="grade",
)
DETAILS = (
    Column(
        "link_confidence",
        Kind.NUMBER,
        "How surely it is about `course`",
        "link.confidence",
        label=Phrase("Confidence in the course", "课程匹配置信度"),
        unit="share",
    ),
    Column(
        "link_relationship",
        Kind.TEXT,
        "How it was linked; `family` and `unresolved` are doubtful at any confidence",
        "link.relationship",
        label=Phrase("How the course was matched", "课程的匹配方式"),
    ),
    Column(
        "course_links",
        Kind.TEXT,
        "Every link, as `key:relationship:confidence; …`",
        "links",
        label=Phrase("Courses it may be about", "可能相关的课程"),
    ),
    LABEL_KEY,
    GRADE,
    Column(
        "tags",
        Kind.TEXT,
        "Joined by `; `. Letter case varies between years",
        label=Phrase("Tags", "标签"),
        prose=True,
    ),
    _answer("would_take_again", Phrase("Would take again", "愿意再选")),
    Column(
        "attendance_mandatory",
        Kind.FLAG,
        "Missing if unanswered or unknown",
        "attendance",
        label=Phrase("Attendance required", "要求出勤"),
    ),
    Column(
        "attendance_raw",
        Kind.TEXT,
        "The answer as sent",
        "attendance_mandatory",
        label=Phrase("Attendance, as answered", "出勤要求（原始回答）"),
    ),
    _answer("textbook_used", Phrase("Textbook used", "使用教材")),
    _answer("is_online_class", Phrase("Taken online", "线上课程")),
    _answer("is_for_credit", Phrase("Taken for credit", "计入学分")),
    _stars(
        "clarity",
        "1 to 5",
        Phrase("Clarity", "讲解清晰度"),
        Phrase("clarity {value} of 5", "讲解清晰度 {value}（满分 5）"),
    ),
    _stars(
        "helpfulness",
        "1 to 5",
        Phrase("Helpfulness", "乐于助人程度"),
        Phrase("helpfulness {value} of 5", "乐于助人程度 {value}（满分 5）"),
    ),
    Column(
        "thumbs_up",
        Kind.INTEGER,
        "Readers' votes",
        valid=COUNT,
        label=Phrase("Thumbs up", "点赞"),
        unit="count",
    ),
    Column(
        "thumbs_down",
        Kind.INTEGER,
        "Readers' votes",
        valid=COUNT,
        label=Phrase("Thumbs down", "点踩"),
        unit="count",
    ),
    Column(
        "source_review_id",
        Kind.INTEGER,
        "Rate My Professors' number for it",
        valid=COUNT,
        label=Phrase("Review's number", "评价的原始编号"),
        unit="id",
    ),
)
RAW = Column(
    "raw_record",
    Kind.TEXT,
    "With `include_raw`: the import record's JSON",
    label=Phrase("Original record", "原始记录"),
)
MATCH = (
    Column(
        "matched_terms",
        Kind.TEXT,
        "The terms found as whole words, joined by `; `",
        label=Phrase("Words found", "匹配到的词"),
    ),
    Column(
        "snippet",
        Kind.TEXT,
        "The service's excerpt; read `comment` before judging",
        label=Phrase("Excerpt", "摘录"),
    ),
)
