"""The fixed words that every format of report shares."""

from ..core.language import Phrase

TITLE = Phrase("Consultation report", "咨询报告")
EVIDENCE = Phrase("Evidence", "证据")
MADE_WITH = Phrase("Made with pathfinder-nb on {day}.", "由 pathfinder-nb 生成于 {day}。")
INDEPENDENT = Phrase(
    "CourseScope and this tool are independent of UC Davis and Rate My Professors. Confirm "
    "requirements with the university.",
    "CourseScope 和本工具均独立于 UC Davis 和 Rate My Professors。各项要求请向学校确认。",
)
ROWS_SHOWN = Phrase("Rows shown: {shown} of {total}.", "共 {total} 行，列出 {shown} 行。")
