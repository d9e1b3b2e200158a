"""What CourseScope's reviews cover, as a row that an answer can cite."""

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import DERIVED
from ...core.queries._registry import declare
from ...core.text._language import Phrase

COVERAGE_YEARS = {"reviews_year": 2013, "professors_year": 2020}
"""From the script that builds CourseScope's database. Its replies do not say."""

COVERAGE = declare(
    "CourseScope's coverage",
    Schema(
        DERIVED,
        (
            Column(
                "reviews_year",
                Kind.INTEGER,
                "CourseScope keeps no review from before this year",
                label=Phrase("Reviews since", "评价的起始年份"),
                wording=Phrase("reviews from {value} on", "收录 {value} 年以来的评价"),
                unit="year",
            ),
            Column(
                "professors_year",
                Kind.INTEGER,
                "It keeps no professor who has had no review since this year",
                label=Phrase("Professors reviewed since", "教授的起始年份"),
                wording=Phrase(
                    "only professors reviewed since {value}", "只收录 {value} 年以来有评价的教授"
                ),
                unit="year",
            ),
        ),
    ),
)
