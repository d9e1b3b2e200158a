"""The columns of the catalog's rows. The first twelve are those of CourseScope's catalog."""

from ...core.columns import (
    CATALOG,
    COURSE,
    DESCRIPTION,
    GENERAL_EDUCATION,
    PREREQUISITES,
    TITLE,
    UNITS,
    UNITS_MAX,
    UNITS_MIN,
    Column,
    Kind,
    Schema,
)
from ...core.language import Phrase

TEXT = Kind.TEXT


def _rule(name: str, en: str, zh: str) -> Column:
    wording = Phrase(en.lower() + " {value}", zh + "{value}")
    label = Phrase(en, zh)
    return Column(name, TEXT, "The catalog's wording", label=label, wording=wording, prose=True)


ENTRIES = Schema(
    CATALOG,
    (
        COURSE,
        TITLE,
        UNITS,
        PREREQUISITES,
        GENERAL_EDUCATION,
        DESCRIPTION,
        UNITS_MIN,
        UNITS_MAX,
        Column("code", TEXT, "The padded code, such as `MAT 021C`", label=Phrase("Code", "代码")),
        Column(
            "details",
            TEXT,
            "The entry's other labelled lines, as JSON",
            label=Phrase("Details", "其他说明"),
        ),
        Column(
            "catalog_url",
            TEXT,
            "The page that shows it, if that is known",
            label=Phrase("Catalog page", "课程目录页面"),
        ),
        Column("subject_url", TEXT, "Missing in a file", label=Phrase("Subject page", "学科页面")),
        Column(
            "level",
            TEXT,
            "`lower` under 100, `upper` under 200, `graduate` under 300, or `professional`",
            label=Phrase("Level", "级别"),
            choices={
                "lower": Phrase("a lower-division course", "低年级课程"),
                "upper": Phrase("an upper-division course", "高年级课程"),
                "graduate": Phrase("a graduate course", "研究生课程"),
                "professional": Phrase("a professional course", "专业学院课程"),
            },
        ),
        Column(
            "offered",
            TEXT,
            "The seasons that the catalog lists, if it lists any",
            label=Phrase("Seasons listed", "目录所列季节"),
            wording=Phrase("listed for {value}", "目录所列开课季节为 {value}"),
        ),
        Column(
            "superseded",
            Kind.FLAG,
            "The catalog marks this text as a version that has ended",
            label=Phrase("Older version", "旧版本"),
            choices={
                True: Phrase(
                    "an older version of the entry, so check the current catalog",
                    "这是该条目的旧版本，请查看现行课程目录",
                ),
                False: Phrase("the catalog's latest version", "这是该条目的最新版本"),
            },
        ),
        _rule("credit_limitation", "Credit limitation", "学分限制"),
        _rule("restriction", "Enrolment restriction", "选课限制"),
        _rule("corequisites", "Corequisites", "同修要求"),
        Column(
            "cross_listed",
            TEXT,
            "Its keys in other subjects, with commas between",
            label=Phrase("Also listed as", "交叉列名"),
            wording=Phrase("also listed as {value}", "同时列为 {value}"),
        ),
        Column(
            "ends",
            TEXT,
            "The first term in which it is no longer offered",
            label=Phrase("Discontinued from", "停开学期"),
            wording=Phrase("no longer offered from {value}", "自 {value} 起停开"),
        ),
        Column(
            "has_run_in",
            TEXT,
            "In a search by season: the seasons in which the grade files show it",
            label=Phrase("Has run in", "往年开课季节"),
            wording=Phrase("has run in {value}", "往年开课季节为 {value}"),
        ),
    ),
    shown=(
        *("course", "title", "units", "prerequisites", "general_education", "description"),
        *("credit_limitation", "restriction", "ends", "has_run_in", "superseded"),
    ),
    fact=(
        *("title", "units", "prerequisites", "general_education", "credit_limitation"),
        *("restriction", "ends", "has_run_in", "superseded"),
    ),
    counted=Phrase("{value} course{s}", "{value} 门课"),
)
