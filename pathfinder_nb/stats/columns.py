"""The columns of the frames that `pf.stats` gives. Each also has those that it is grouped by."""

from dataclasses import replace

from ..core.columns import COURSE, DERIVED, IN_RATINGS, Column, Kind, Schema, tally_column
from ..core.language import Phrase
from ..sources.coursescope.columns import (
    GRADE,
    PERIODS,
    PROFESSOR,
    PROFESSOR_ID,
    RATING,
    RATING_DETAILS,
    REVIEWED,
    SPREAD,
    TREND,
    YEARS,
    count,
)
from ..sources.grades.columns import FIRST_TERM, GPA, GRADED, LAST_TERM, REGISTRAR, SHARE_DF


def _score(name: str, meaning: str, measure: str, label: Phrase, wording: Phrase) -> Column:
    return Column(
        name, Kind.NUMBER, meaning, label=label, wording=wording, measure=measure, unit="of five"
    )


def _for_any_courses(column: Column) -> Column:
    """A figure over several courses has no `course_` in its name."""
    return replace(
        column,
        name=column.name.removeprefix("course_"),
        meaning=f"As `{column.name}`, over several courses",
        scope=None,
        mean_of=column.mean_of and column.mean_of.removeprefix("course_"),
    )


_PAIR = (PROFESSOR_ID, PROFESSOR, COURSE)
_GROUPS = (
    *_PAIR,
    Column(
        "year",
        Kind.INTEGER,
        'With `by="year"`',
        label=Phrase("Year", "年份"),
        measure="when",
        unit="year",
        subject="period",
    ),
    Column(
        "window",
        Kind.TEXT,
        'With `by="window"`: `recent_24m`, `previous_24m`, `earlier`, `upcoming` or `undated`',
        label=Phrase("Period", "时段"),
        choices=PERIODS
        | {
            "earlier": Phrase("over four years ago", "四年以前"),
            "upcoming": Phrase("after the chosen day", "所选日期之后"),
            "undated": Phrase("undated", "无日期"),
        },
        subject="period",
    ),
)

_FIGURES = (*RATING, *(c for c in SPREAD if c.measure), *RATING_DETAILS)
_SUMMARY = (*_FIGURES, *map(_for_any_courses, _FIGURES))
_SUMMARY_FACT = ("course_rating", "rating", "course_n", "n", "course_difficulty", "difficulty")
SUMMARIZE = Schema(DERIVED, (*_GROUPS, *_SUMMARY), fact=_SUMMARY_FACT)

_ADDED_UP = (
    "course_rating",
    "course_n",
    "course_rating_sd",
    "course_difficulty",
    "course_difficulty_n",
)
_TOTALS = (*(column for column in _FIGURES if column.name in _ADDED_UP), *YEARS)
COMBINE = Schema(
    DERIVED,
    (
        *_PAIR,
        count(
            "professors",
            "How many are added up",
            "",
            Phrase("Professors", "教授人数"),
            Phrase("{value} professor{s}", "{value} 位教授"),
            "rows",
        ),
        *_TOTALS,
        *map(_for_any_courses, _TOTALS),
    ),
    fact=("professors", *_SUMMARY_FACT, REVIEWED),
)

_ESTIMATE = (
    *_PAIR,
    count(
        "n",
        "Ratings behind the estimate",
        "",
        Phrase("Ratings", "评分条数"),
        Phrase("{value} rating{s}", "{value} 条评分"),
        noun=IN_RATINGS,
    ),
    _score(
        "mean",
        "Their plain mean",
        "rating",
        Phrase("Rating", "评分"),
        Phrase("rated {value} of 5", "评分 {value}（满分 5）"),
    ),
    _score(
        "estimate",
        "The mean, drawn towards what is usual as far as its ratings are few",
        "estimate",
        Phrase("Adjusted rating", "校正评分"),
        Phrase(
            "{value} of 5 after allowing for the number of ratings",
            "按评分条数校正后为 {value}（满分 5）",
        ),
    ),
    _score(
        "low",
        "Its 95% interval",
        "low",
        Phrase("Probably at least", "很可能不低于"),
        Phrase("a true rating of probably at least {value}", "真实评分很可能不低于 {value}"),
    ),
    _score(
        "high",
        "Its 95% interval",
        "high",
        Phrase("Probably at most", "很可能不高于"),
        Phrase("a true rating of probably at most {value}", "真实评分很可能不高于 {value}"),
    ),
)
_ESTIMATE_FACT = (
    "mean",
    "n",
    "estimate",
    Phrase("probably between {low} and {high}", "很可能在 {low} 到 {high} 之间"),
)
ESTIMATE = Schema(DERIVED, _ESTIMATE, fact=_ESTIMATE_FACT)
COMPARE = Schema(
    DERIVED,
    (
        *_ESTIMATE,
        _score(
            "gap",
            "The highest estimate minus this one",
            "change",
            Phrase("Behind the highest", "与最高者的差距"),
            Phrase("{value} behind the highest adjusted rating", "校正评分比最高者低 {value}"),
        ),
        _score(
            "gap_low",
            "Its 95% interval",
            "low",
            Phrase("Behind by at least", "差距下限"),
            Phrase(
                "probably at least {value} behind the highest",
                "与最高者的差距很可能不小于 {value}",
            ),
        ),
        _score(
            "gap_high",
            "Its 95% interval",
            "high",
            Phrase("Behind by at most", "差距上限"),
            Phrase(
                "probably at most {value} behind the highest",
                "与最高者的差距很可能不大于 {value}",
            ),
        ),
        Column(
            "verdict",
            Kind.TEXT,
            "`highest estimate`, `clearly lower` or `cannot be told apart from the highest`",
            label=Phrase("Comparison", "比较结果"),
            choices={
                "highest estimate": Phrase(
                    "rated highest of those compared, after allowing for the number of ratings",
                    "按评分条数校正后，在参与比较者中评分最高",
                ),
                "clearly lower": Phrase(
                    "rated clearly lower than the highest", "评分明显低于最高者"
                ),
                "cannot be told apart from the highest": Phrase(
                    "too close to the highest to tell them apart",
                    "与最高者差距太小，分不出高低",
                ),
            },
            short={
                "highest estimate": Phrase("the highest", "最高"),
                "clearly lower": Phrase("clearly lower", "明显较低"),
                "cannot be told apart from the highest": Phrase("too close to call", "难分高下"),
            },
        ),
    ),
    fact=("verdict", *_ESTIMATE_FACT),
)

TRENDS = Schema(
    DERIVED,
    (
        *_PAIR,
        _score(
            "recent_rating",
            "The mean of the last 730 days",
            "rating",
            Phrase("Recent rating", "近两年评分"),
            Phrase("rated {value} of 5 in the last two years", "近两年评分 {value}（满分 5）"),
        ),
        count(
            "recent_n",
            "Ratings behind it",
            "",
            Phrase("Recent ratings", "近两年评分条数"),
            Phrase("{value} rating{s} in the last two years", "近两年 {value} 条评分"),
            noun=IN_RATINGS,
        ),
        _score(
            "previous_rating",
            "The mean of the 730 days before",
            "rating",
            Phrase("Earlier rating", "此前两年评分"),
            Phrase("rated {value} of 5 two to four years ago", "两到四年前评分 {value}（满分 5）"),
        ),
        count(
            "previous_n",
            "Ratings behind it",
            "",
            Phrase("Earlier ratings", "此前两年评分条数"),
            Phrase("{value} rating{s} two to four years ago", "两到四年前 {value} 条评分"),
            noun=IN_RATINGS,
        ),
        *TREND,
        _score(
            "change_low",
            "The change's 95% interval",
            "interval",
            Phrase("Change, probably at least", "变化下限"),
            Phrase("a true change of probably at least {value}", "真实变化很可能不低于 {value}"),
        ),
        _score(
            "change_high",
            "The change's 95% interval",
            "interval",
            Phrase("Change, probably at most", "变化上限"),
            Phrase("a true change of probably at most {value}", "真实变化很可能不高于 {value}"),
        ),
        Column(
            "beyond_chance",
            Kind.FLAG,
            "The change holds although all the rows were tested at once",
            label=Phrase("More than chance", "超出偶然波动"),
            choices={
                True: Phrase("a change too large to be chance", "变化之大，不像是偶然"),
                False: Phrase("no change beyond what chance gives", "没有超出偶然波动的变化"),
            },
        ),
        Column(
            "windows_end",
            Kind.TIME,
            "The last day that counts",
            label=Phrase("Counted up to", "统计截至"),
            measure="when",
        ),
    ),
    fact=(
        "course_trend",
        "recent_rating",
        "recent_n",
        "previous_rating",
        "previous_n",
        "beyond_chance",
    ),
)


def _shares(what: Column, asked: Phrase, found: Phrase, *more: Column) -> Schema:
    """`asked` names the reviews that could have `what`, and `found` says that some do."""

    def share(name: str, meaning: str, measure: str, label: Phrase, lead: Phrase) -> Column:
        wording = Phrase(
            f"{lead.en} of {asked.en} {found.en}", f"{asked.zh}中，{lead.zh} {found.zh}"
        )
        return Column(
            name, Kind.NUMBER, meaning, label=label, wording=wording, measure=measure, unit="share"
        )

    columns = (
        *_GROUPS,
        replace(what, key=True),
        count(
            "n",
            "The reviews that could have it",
            "",
            Phrase("Reviews", "评价条数"),
            Phrase(f"{{value}} {asked.en}", f"{{value}} 条{asked.zh}"),
            "whole",
        ),
        count(
            "count",
            "Those that do",
            "",
            Phrase("Reviews that do", "符合的条数"),
            Phrase(
                f"{{value}} of {{n}} {asked.en} {found.en}",
                f"{{n}} 条{asked.zh}中有 {{value}} 条{found.zh}",
            ),
        ),
        share(
            "share",
            "`count` over `n`",
            "share",
            Phrase("Share", "占比"),
            Phrase("{value}", "{value}"),
        ),
        share(
            "low",
            "Its 95% Wilson interval",
            "low",
            Phrase("Probably at least", "很可能不少于"),
            Phrase("probably at least {value}", "很可能至少 {value}"),
        ),
        share(
            "high",
            "Its 95% Wilson interval",
            "high",
            Phrase("Probably at most", "很可能不多于"),
            Phrase("probably at most {value}", "很可能至多 {value}"),
        ),
        *more,
    )
    spread = Phrase(
        "that is {share}, and probably {low} to {high} of all",
        "占 {share}，总体上很可能在 {low} 到 {high} 之间",
    )
    return Schema(DERIVED, columns, fact=("count", spread))


KEYWORDS = _shares(
    Column(
        "term",
        Kind.TEXT,
        "The word, or the label of a list of them",
        label=Phrase("Words", "关键词"),
        prose=True,
    ),
    Phrase("written reviews", "有文字的评价"),
    Phrase("mention {term}", "提到{term}"),
    count(
        "count_rated_low",
        "Those of `count` rated 2 or less",
        "",
        Phrase("Of those, rated 1 or 2", "其中的差评"),
        Phrase(
            "{value} review{s} mentioning {term} and rated 2 or lower",
            "{value} 条提到{term}的评价在 2 分及以下",
        ),
        "part",
    ),
)
TAGS = _shares(
    Column("tag", Kind.TEXT, "In lower case", label=Phrase("Tag", "标签"), prose=True),
    Phrase("tagged reviews", "带标签的评价"),
    Phrase("carry the tag {tag}", "带有标签{tag}"),
)
GRADES = _shares(
    GRADE,
    Phrase("reviews that give a grade", "填写了成绩的评价"),
    Phrase("report {self_reported_grade}", "自报成绩为 {self_reported_grade}"),
)

_PHRASES = _shares(
    Column("phrase", Kind.TEXT, "In lower case", label=Phrase("Theme", "主题"), prose=True),
    Phrase("written reviews", "有文字的评价"),
    Phrase("say {phrase}", "提到{phrase}"),
    Column(
        "share_elsewhere",
        Kind.NUMBER,
        "The same share in the other groups together",
        label=Phrase("Share elsewhere", "其他组的占比"),
        wording=Phrase("against {value} of the other reviews", "其他评价中为 {value}"),
        measure="share",
        unit="share",
    ),
    Column(
        "quotation",
        Kind.TEXT,
        "The first short sentence that has the phrase",
        label=Phrase("For example", "例如"),
        prose=True,
    ),
    Column(
        "review_ids",
        Kind.TEXT,
        "The reviews behind it, between spaces",
        label=Phrase("Reviews behind it", "相关评价"),
    ),
)
THEMES = replace(
    _PHRASES,
    columns=tuple(each for each in _PHRASES.columns if each.measure != "interval"),
    shown=("professor", "course", "year", "window", "phrase", "count", "n", "quotation"),
    fact=("count", "share_elsewhere"),
)


# Changes in official grades.

_CLASSES = tally_column(
    "classes",
    "Classes with 10 letter grades or more. One is an instructor's sections in a term",
    Phrase("Classes", "授课次数"),
    Phrase("taught {value} time{s}", "授课 {value} 次"),
)


def _in_both_periods(column: Column) -> tuple[Column, Column]:
    label, wording = column.label, column.wording
    assert label and wording
    earlier = replace(
        column,
        name=f"earlier_{column.name}",
        meaning=f"{column.meaning}. Before `recent_from`, without summers",
        label=Phrase(f"{label.en}, earlier", f"{label.zh}（此前）"),
        wording=Phrase(f"{wording.en} before {{recent_from}}", f"{{recent_from}}之前{wording.zh}"),
        missing=None,
    )
    return earlier, replace(
        earlier,
        name=f"recent_{column.name}",
        meaning="The same from `recent_from` on",
        label=Phrase(f"{label.en}, recently", f"{label.zh}（近期）"),
        wording=Phrase(f"{wording.en} since {{recent_from}}", f"{{recent_from}}以来{wording.zh}"),
    )


def _change_in(column: Column, what: Phrase) -> tuple[Column, Column]:
    change = replace(
        column,
        name=f"{column.name}_change",
        meaning=f"`recent_{column.name}` minus `earlier_{column.name}`",
        label=Phrase(f"Change in {what.en}", f"{what.zh}的变化"),
        wording=Phrase(f"a change of {{value}} in {what.en}", f"{what.zh}变化 {{value}}"),
        measure="change",
        missing=None,
    )
    return change, _beyond_chance(f"{column.name}_beyond_chance", what, "That change")


def _beyond_chance(name: str, what: Phrase, meaning: str) -> Column:
    return Column(
        name,
        Kind.FLAG,
        f"{meaning} holds although all the subject's courses were tested at once",
        label=Phrase(f"More than chance: {what.en}", f"超出偶然波动：{what.zh}"),
        choices={
            True: Phrase(
                f"a change in {what.en} too large to be chance", f"{what.zh}变化之大，不像是偶然"
            ),
            False: Phrase(f"no sure change in {what.en}", f"{what.zh}没有确凿的变化"),
        },
    )


GRADE_TRENDS = Schema(
    DERIVED,
    (
        COURSE,
        *_in_both_periods(GPA),
        *_change_in(GPA, Phrase("GPA", "绩点")),
        *_in_both_periods(SHARE_DF),
        *_change_in(SHARE_DF, Phrase("the share of D and F", "D 和 F 的比例")),
        _beyond_chance("beyond_chance", Phrase("grades", "成绩"), "Either change"),
        Column(
            "p_value",
            Kind.NUMBER,
            "The smaller of the two, after that correction; missing if the course has too few "
            "classes to test: two in each period, and a season that is in both",
            label=Phrase("Corrected p-value", "校正后的 p 值"),
            missing=Phrase("too few classes to test", "授课次数太少，无法检验"),
        ),
        *_in_both_periods(GRADED),
        *_in_both_periods(_CLASSES),
        replace(FIRST_TERM, name="earlier_from", meaning="The earlier period's first term"),
        Column(
            "recent_from",
            Kind.TEXT,
            "The recent period's. It is the later half of the files, in whole years",
            label=Phrase("Recent since", "近期的起点"),
            measure="when",
        ),
        replace(LAST_TERM, name="recent_to", meaning="Its last term"),
    ),
    shown=(
        *("course", "earlier_gpa", "recent_gpa", "earlier_share_df", "recent_share_df"),
        *("beyond_chance", "earlier_classes", "recent_classes"),
    ),
    fact=("earlier_gpa", "recent_gpa", "earlier_share_df", "recent_share_df", "beyond_chance"),
    counted=Phrase("{value} course{s}", "{value} 门课"),
    made_from=(REGISTRAR,),
)
