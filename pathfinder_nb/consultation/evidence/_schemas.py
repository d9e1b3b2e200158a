"""The columns of the evidence that a consultation makes itself."""

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import DERIVED, STUDENT
from ...core.queries._registry import declare
from ...core.text._language import Phrase

declare(
    "a calculation",
    Schema(
        DERIVED,
        (
            Column(
                "operation",
                Kind.TEXT,
                "`sum`, `difference`, `mean` or `gpa`",
                label=Phrase("Operation", "运算"),
            ),
            Column(
                "of",
                Kind.TEXT,
                "The column that the inputs share, if they do",
                label=Phrase("Of", "运算对象"),
                measure="measured",
            ),
            Column(
                "result",
                Kind.NUMBER,
                "To four decimals",
                label=Phrase("Result", "计算结果"),
                wording=Phrase("{value} ({quantity})", "{value}（{quantity}）"),
                measure="result",
            ),
            Column("working", Kind.TEXT, "The sum, written out", label=Phrase("Working", "算式")),
            Column(
                "inputs",
                Kind.TEXT,
                "The citations of its inputs",
                label=Phrase("Inputs", "输入"),
                measure="inputs",
            ),
            Column(
                "quantity",
                Kind.TEXT,
                "What the result is, in words",
                label=Phrase("What it is", "结果的含义"),
            ),
        ),
        fact=("result", "working"),
    ),
)

declare(
    "a student's answer",
    Schema(
        STUDENT,
        (
            Column("question", Kind.TEXT, "What the model asked", label=Phrase("Question", "问题")),
            Column(
                "answer",
                Kind.TEXT,
                "What the student said",
                label=Phrase("Your answer", "你的回答"),
                wording=Phrase("you said {value}", "你的回答是{value}"),
                prose=True,
            ),
        ),
    ),
)
