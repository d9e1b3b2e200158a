"""The columns that describe professors, their ratings and reviews."""

import math
from dataclasses import replace

from ...core import columns
from ...core.columns import COURSE, IN_RATINGS, IN_REVIEWS, Column, Kind, Noun
from ...core.language import Phrase

# Who a professor is, and the figures of their whole Rate My Professors profile.

SCALE = (1, 5)
COUNT = (0, math.inf)

PROFESSOR_ID = Column(
    "professor_id",
    Kind.INTEGER,
    "Rate My Professors' id; names are not unique",
    label=Phrase("Professor's number", "教授编号"),
    wording=Phrase("professor no. {value}", "{value} 号教授"),
    unit="id",
    subject="professor",
)
PROFESSOR = replace(
    columns.PROFESSOR, meaning="The name; missing if you gave an id and the reply has no name"
)
WHO = (replace(PROFESSOR_ID, path="id"), replace(PROFESSOR, path="name"))
DEPARTMENT = Column(
    "department",
    Kind.TEXT,
    "Rate My Professors' label for the professor",
    label=Phrase("Department", "院系"),
    wording=Phrase("{value} department", "{value} 系"),
)

ALL_COURSES_RATING = (
    Column(
        "all_courses_rating",
        Kind.NUMBER,
        "Mean rating in all courses",
        "overall_rating",
        SCALE,
        label=Phrase("Rating in all courses", "所有课程评分"),
        wording=Phrase("rated {value} of 5 across all courses", "所有课程评分 {value}（满分 5）"),
        measure="rating",
        unit="of five",
        scope="all courses",
    ),
    Column(
        "all_courses_n",
        Kind.INTEGER,
        "Ratings on the whole profile",
        "total_rmp_ratings",
        COUNT,
        label=Phrase("Ratings in all courses", "所有课程评分条数"),
        wording=Phrase("{value} rating{s} across all courses", "所有课程共 {value} 条评分"),
        measure="count",
        unit="count",
        noun=IN_RATINGS,
        scope="all courses",
    ),
)
PROFILE = (
    Column(
        "all_courses_difficulty",
        Kind.NUMBER,
        "Mean difficulty in all courses",
        "overall_difficulty",
        SCALE,
        label=Phrase("Difficulty in all courses", "所有课程难度"),
        wording=Phrase(
            "difficulty {value} of 5 across all courses", "所有课程难度 {value}（满分 5）"
        ),
        measure="difficulty",
        unit="of five",
        scope="all courses",
    ),
    Column(
        "all_courses_take_again_percent",
        Kind.NUMBER,
        "Would take again, 0 to 100; there is no figure for one course",
        "would_take_again_percent",
        (0, 100),
        label=Phrase("Would take again", "愿意再选"),
        wording=Phrase(
            "{value} would take this professor again, across all courses",
            "所有课程中 {value} 的人愿意再选这位教授",
        ),
        measure="take again",
        unit="percent",
        scope="all courses",
    ),
    Column(
        "all_courses_last_review",
        Kind.TIME,
        "The newest review in any course",
        "last_review_date",
        label=Phrase("Latest review in any course", "所有课程的最新评价"),
        wording=Phrase("last reviewed in any course on {value}", "所有课程的最新评价在 {value}"),
        measure="last",
        scope="all courses",
    ),
    Column(
        "all_courses_activity",
        Kind.TEXT,
        "`active` if reviewed in the two years before the request; not whether they teach now",
        "activity_status",
        label=Phrase("Recently reviewed", "近期是否有评价"),
        choices={
            "active": Phrase("reviewed in the last two years", "近两年有评价"),
            "inactive": Phrase("not reviewed in the last two years", "近两年没有评价"),
        },
        scope="all courses",
    ),
    DEPARTMENT,
    Column(
        "rmp_url",
        Kind.TEXT,
        "The profile on Rate My Professors",
        label=Phrase("Profile", "个人主页"),
    ),
)


# The statistics of one professor in one course. `pf.stats` gives many of the same.

_GRADES = [*(letter + sign for letter in "ABCD" for sign in ("+", "", "-")), "F"]


def grade_count_column(grade: str) -> str:
    return "self_reported_" + grade.lower().replace("+", "_plus").replace("-", "_minus")


def _mean(
    name: str,
    meaning: str,
    path: str,
    measure: str,
    label: Phrase,
    wording: Phrase,
    mean_of: str | None = None,
) -> Column:
    return Column(
        name,
        Kind.NUMBER,
        meaning,
        path,
        label=label,
        wording=wording,
        measure=measure,
        unit="of five",
        mean_of=mean_of,
        scope="course",
    )


def _share(
    name: str, meaning: str, path: str, measure: str, label: Phrase, wording: Phrase
) -> Column:
    return Column(
        name,
        Kind.NUMBER,
        meaning,
        path,
        label=label,
        wording=wording,
        measure=measure,
        unit="share",
        scope="course",
    )


def count(
    name: str,
    meaning: str,
    path: str,
    label: Phrase,
    wording: Phrase,
    measure: str = "count",
    noun: Noun | None = None,
) -> Column:
    return Column(
        name,
        Kind.INTEGER,
        meaning,
        path,
        label=label,
        wording=wording,
        measure=measure,
        unit="count",
        noun=noun,
        scope="course",
    )


RATING = (
    _mean(
        "course_rating",
        "Mean rating in this course, 1 to 5",
        "rating_mean",
        "rating",
        Phrase("Rating", "评分"),
        Phrase("rated {value} of 5", "评分 {value}（满分 5）"),
        mean_of="course_n",
    ),
    count(
        "course_n",
        "Ratings behind `course_rating`",
        "rating_n",
        Phrase("Ratings", "评分条数"),
        Phrase("{value} rating{s}", "{value} 条评分"),
        noun=IN_RATINGS,
    ),
)
SPREAD = (
    _mean(
        "course_rating_sd",
        "Their sample standard deviation",
        "rating_sd",
        "sd",
        Phrase("Spread of ratings", "评分的分散程度"),
        Phrase("ratings typically {value} from their average", "各条评分与平均分通常相差 {value}"),
    ),
    Column(
        "course_sample",
        Kind.TEXT,
        "`anecdote` under 5 ratings, `indicative` under 15, or `larger`",
        label=Phrase("Enough ratings", "评分是否充足"),
        choices={
            "anecdote": Phrase("too few ratings to judge by", "评分太少，不足为据"),
            "indicative": Phrase("few ratings, so only a hint", "评分不多，仅供参考"),
            "larger": Phrase("a fair number of ratings", "评分数量较充足"),
        },
    ),
    _mean(
        "course_difficulty",
        "Mean difficulty; 5 is hardest",
        "difficulty_mean",
        "difficulty",
        Phrase("Difficulty", "难度"),
        Phrase("difficulty {value} of 5", "难度 {value}（满分 5）"),
        mean_of="course_difficulty_n",
    ),
)
RATING_DETAILS = (
    count(
        "course_difficulty_n",
        "Answers behind `course_difficulty`",
        "difficulty_n",
        Phrase("Difficulty ratings", "难度评分条数"),
        Phrase("{value} difficulty rating{s}", "{value} 条难度评分"),
        "part",
        noun=IN_RATINGS,
    ),
    _mean(
        "course_rating_median",
        "Median rating",
        "rating_median",
        "median rating",
        Phrase("Middle rating", "评分中位数"),
        Phrase("a middle rating of {value} of 5", "评分中位数 {value}（满分 5）"),
    ),
    _mean(
        "course_difficulty_median",
        "Median difficulty",
        "difficulty_median",
        "median difficulty",
        Phrase("Middle difficulty", "难度中位数"),
        Phrase("a middle difficulty of {value} of 5", "难度中位数 {value}（满分 5）"),
    ),
    count(
        "course_reviews",
        "Reviews in the statistics, rated or not",
        "reviews",
        Phrase("Reviews", "评价条数"),
        Phrase("{value} review{s}", "{value} 条评价"),
        noun=IN_REVIEWS,
    ),
    _share(
        "course_positive_share",
        "Ratings of 4 or more, 0 to 1",
        "positive_share",
        "positive",
        Phrase("Rated 4 or 5", "好评占比"),
        Phrase("{value} of ratings 4 or higher", "{value} 的评分在 4 分及以上"),
    ),
    _share(
        "course_positive_low",
        "Its 95% Wilson interval",
        "positive_share_wilson95.0",
        "low",
        Phrase("Rated 4 or 5, at the least", "好评占比下限"),
        Phrase(
            "probably at least {value} of ratings 4 or higher",
            "4 分及以上的评分很可能不少于 {value}",
        ),
    ),
    _share(
        "course_positive_high",
        "Its 95% Wilson interval",
        "positive_share_wilson95.1",
        "high",
        Phrase("Rated 4 or 5, at the most", "好评占比上限"),
        Phrase(
            "probably at most {value} of ratings 4 or higher",
            "4 分及以上的评分很可能不多于 {value}",
        ),
    ),
    _share(
        "course_negative_share",
        "Ratings of 2 or less, 0 to 1",
        "negative_share",
        "negative",
        Phrase("Rated 1 or 2", "差评占比"),
        Phrase("{value} of ratings 2 or lower", "{value} 的评分在 2 分及以下"),
    ),
    *(
        count(
            f"course_rated_{stars}",
            "Ratings of that value; halves go to the even number",
            f"rating_distribution.{stars}",
            Phrase(f"Rated {stars}", f"{stars} 分的条数"),
            Phrase(f"{{value}} {stars}-star rating{{s}}", f"{{value}} 条 {stars} 分的评分"),
            "part",
        )
        for stars in range(1, 6)
    ),
)
YEARS = (
    Column(
        "course_first_year",
        Kind.INTEGER,
        "The year of the oldest review",
        label=Phrase("First reviewed", "最早评价"),
        wording=Phrase("first reviewed in {value}", "最早的评价在 {value} 年"),
        measure="first",
        unit="year",
        scope="course",
    ),
    Column(
        "course_last_year",
        Kind.INTEGER,
        "The year of the newest review",
        label=Phrase("Last reviewed", "最新评价"),
        wording=Phrase("last reviewed in {value}", "最新的评价在 {value} 年"),
        measure="last",
        unit="year",
        scope="course",
    ),
)
REVIEWED = Phrase(
    "reviews from {course_first_year} to {course_last_year}",
    "评价写于 {course_first_year} 至 {course_last_year} 年",
)
TREND = (
    Column(
        "course_trend",
        Kind.TEXT,
        "`up`, `down`, `stable` or `insufficient_data`; not a significance test",
        "trend.status",
        label=Phrase("Trend", "趋势"),
        choices={
            "up": Phrase(
                "rated higher in the last two years than in the two before",
                "近两年的评分比此前两年高",
            ),
            "down": Phrase(
                "rated lower in the last two years than in the two before",
                "近两年的评分比此前两年低",
            ),
            "stable": Phrase(
                "rated about the same in the last two years as in the two before",
                "近两年的评分与此前两年差不多",
            ),
            "insufficient_data": Phrase(
                "too few recent ratings for a trend", "近年评分太少，看不出趋势"
            ),
        },
        short={
            "up": Phrase("rising", "上升"),
            "down": Phrase("falling", "下降"),
            "stable": Phrase("steady", "持平"),
            "insufficient_data": Phrase("unclear", "不明"),
        },
    ),
    _mean(
        "course_trend_delta",
        "The last 730 days' mean minus that of the 730 before",
        "trend.rating_mean_delta",
        "change",
        Phrase("Change in rating", "评分变化"),
        Phrase(
            "a change in rating of {value} since the two years before", "评分较此前两年变化 {value}"
        ),
    ),
)
LINKS = (
    count(
        "course_strong_links",
        "Reviews linked to the course with confidence 0.8 or more",
        "link_confidence.at_least_0_8",
        Phrase("Surely about this course", "确属本课程的评价"),
        Phrase("{value} review{s} surely about this course", "{value} 条评价确属这门课"),
        "part",
    ),
    count(
        "course_weak_links",
        "Those linked with less",
        "link_confidence.below_0_8",
        Phrase("Perhaps about another course", "可能属于别的课程的评价"),
        Phrase("{value} review{s} perhaps about another course", "{value} 条评价可能属于别的课程"),
        "part",
    ),
)
LINKED = (
    count(
        "course_linked_reviews",
        "Reviews linked to the course at `min_confidence` or more",
        "linked_review_count",
        Phrase("Reviews matched to the course", "归入本课程的评价"),
        Phrase("{value} review{s} matched to this course", "{value} 条评价被归入这门课"),
    ),
    Column(
        "course_best_link_confidence",
        Kind.NUMBER,
        "The surest single link",
        "max_confidence",
        label=Phrase("Confidence of the best match", "最高匹配置信度"),
        unit="share",
    ),
)
SELF_REPORTED_GRADES = (
    *(
        count(
            grade_count_column(grade),
            "Reviewers who say that they got this grade; not a registrar's figure",
            f"grade_counts.{grade}",
            Phrase(f"Say they got {grade}", f"自报成绩 {grade}"),
            Phrase(
                f"{{value}} reviewer{{s}} reporting the grade {grade}",
                f"{{value}} 位评价者自报成绩为 {grade}",
            ),
            "part",
        )
        for grade in _GRADES
    ),
    count(
        "self_reported_other",
        "Other answers",
        "grade_distribution.other_count",
        Phrase("Gave no letter grade", "自报成绩不是字母等级"),
        Phrase(
            "{value} reviewer{s} reporting no letter grade",
            "{value} 位评价者自报的成绩不是字母等级",
        ),
        "part",
    ),
    count(
        "self_reported_none",
        "No answer",
        "grade_distribution.unreported_count",
        Phrase("Did not give a grade", "未填写成绩"),
        Phrase("{value} reviewer{s} not giving a grade", "{value} 位评价者未填写成绩"),
        "part",
    ),
)
PERIODS = {
    "overall": Phrase("", ""),
    "recent_24m": Phrase("the last two years", "近两年"),
    "previous_24m": Phrase("two to four years ago", "两到四年前"),
}


# One student's review.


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
REVIEW_DETAILS = (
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
