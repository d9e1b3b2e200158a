"""The statistics of one professor in one course. `pf.stats` gives many of the same."""

from ....core.frames._columns import Column, Kind
from ....core.text._language import Phrase

_GRADES = [*(letter + sign for letter in "ABCD" for sign in ("+", "", "-")), "F"]


def grade_count_column(grade: str) -> str:
    return "self_reported_" + grade.lower().replace("+", "_plus").replace("-", "_minus")


def _mean(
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
        unit="of five",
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
    name: str, meaning: str, path: str, label: Phrase, wording: Phrase, measure: str = "count"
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
    ),
    count(
        "course_n",
        "Ratings behind `course_rating`",
        "rating_n",
        Phrase("Ratings", "评分条数"),
        Phrase("{value} rating{s}", "{value} 条评分"),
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
    ),
)
DETAILS = (
    count(
        "course_difficulty_n",
        "Answers behind `course_difficulty`",
        "difficulty_n",
        Phrase("Difficulty ratings", "难度评分条数"),
        Phrase("{value} difficulty rating{s}", "{value} 条难度评分"),
        "part",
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
            "insufficient_data": Phrase("too few ratings to show a trend", "评分太少，看不出趋势"),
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
