"""The columns of a catalog file's rows. The first twelve are those of CourseScope's catalog."""

from ...core.frames import _origins, _shared
from ...core.frames._columns import Column, Kind, Schema
from ...core.text._language import Phrase

TEXT = Kind.TEXT

ENTRIES = Schema(
    _origins.CATALOG,
    (
        _shared.COURSE,
        _shared.TITLE,
        _shared.UNITS,
        _shared.PREREQUISITES,
        _shared.GENERAL_EDUCATION,
        _shared.DESCRIPTION,
        _shared.UNITS_MIN,
        _shared.UNITS_MAX,
        Column("code", TEXT, "The padded code, such as `MAT 021C`", label=Phrase("Code", "代码")),
        Column(
            "details",
            TEXT,
            "Other labelled lines that were in the row, as JSON",
            label=Phrase("Details", "其他说明"),
        ),
        Column(
            "catalog_url",
            TEXT,
            "The course's page, if the file gives one",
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
                False: Phrase("as in the catalog file", "依据课程目录文件"),
            },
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
        *("has_run_in", "superseded"),
    ),
    fact=("title", "units", "prerequisites", "general_education", "has_run_in", "superseded"),
    counted=Phrase("{value} course{s}", "{value} 门课"),
)
