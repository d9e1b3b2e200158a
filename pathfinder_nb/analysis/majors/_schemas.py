"""What the columns of a checklist mean."""

from ...core._privacy import caveat
from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import DERIVED
from ...core.queries._registry import declare
from ...core.text._language import Phrase

NO_VERDICT = caveat(
    "This reads the rule's words against your record. It is no decision on admission.",
    "这只是把规定原文与你的成绩记录逐条对照，不是录取结论。",
)

CHECKLIST = declare(
    "planning.checklist",
    Schema(
        DERIVED,
        (
            Column(
                "major",
                Kind.TEXT,
                "Missing if the rule was given as text",
                label=Phrase("Major", "专业"),
                subject="major",
            ),
            Column(
                "clause",
                Kind.TEXT,
                "The rule's own words. The clauses together are the whole rule",
                label=Phrase("The rule says", "规定原文"),
                wording=Phrase("the rule says {value}", "规定原文{value}"),
                measure="rule",
                prose=True,
                key=True,
            ),
            Column(
                "status",
                Kind.TEXT,
                "`met`, `unmet`, `unknown`, or `conditional` on the courses in progress",
                label=Phrase("Status", "状态"),
                choices={
                    "met": Phrase("met by your record", "按你的记录已满足"),
                    "conditional": Phrase(
                        "met if the courses in progress go well enough", "在修课程达到要求即可满足"
                    ),
                    "unmet": Phrase("not met", "未满足"),
                    "unknown": Phrase("cannot be judged from your record", "无法根据你的记录判断"),
                },
                privacy="personal",
            ),
            Column(
                "reason",
                Kind.TEXT,
                "Why it has that status",
                label=Phrase("Why", "原因"),
                wording=Phrase("{value}", "{value}"),
                privacy="personal",
            ),
            Column(
                "remaining",
                Kind.TEXT,
                "A list of the courses left to take, by the shortest alternative",
                label=Phrase("Left to take", "还需修读"),
                privacy="personal",
            ),
            Column(
                "grade_needed",
                Kind.TEXT,
                "The lowest grade that reaches the GPA if each course still to come gets it",
                label=Phrase("Grade needed", "所需成绩"),
                wording=Phrase(
                    "{value} or better in each course to come would reach the GPA",
                    "余下每门课得 {value} 或以上即可达到绩点要求",
                ),
                measure="grade",
                privacy="personal",
            ),
            Column(
                "still_to_take",
                Kind.TEXT,
                "The courses left, with their alternatives and minimum grades; a plan reads this",
                label=Phrase("Ways to finish", "完成方式"),
                privacy="personal",
            ),
        ),
        shown=("clause", "status", "reason", "remaining"),
    ),
)
