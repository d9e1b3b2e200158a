"""What the tools take that are not a source's look-ups. A student's courses are only ever text."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ...consultation.briefs._request import Focus
from ...consultation.evidence._analyses import STATISTICS
from ...consultation.evidence._calculator import CalculationRequest
from ...core.queries._arguments import NOT_A_FLAG
from ...core.text._language import Language
from ...core.text._terms import Season
from ._tool import Arguments

LONGEST_TEXT = 20_000

_MOST_SUBJECTS = 12


def _as_texts(value: Any) -> Any:
    """Models write one name without its list, and a professor's id as a number."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values]


_Names = Annotated[tuple[str, ...], Field(max_length=_MOST_SUBJECTS), BeforeValidator(_as_texts)]
_EvidenceId = Annotated[
    str,
    Field(max_length=20, description="Such as e2"),
    AfterValidator(lambda text: text.strip("[]{} ").lower().partition(".")[0]),
]
_StudentsWords = Annotated[
    str,
    Field(max_length=LONGEST_TEXT, description="The student's own words, if they gave figures"),
]


class BriefArguments(Arguments):
    course: Annotated[_Names, Field(description="One course, or a shortlist to compare")] = ()
    professor: Annotated[_Names, Field(description="Names or ids; with course, in it")] = ()
    major: Annotated[_Names, Field(description="A checklist for changing to this major")] = ()
    plan: Annotated[_Names, Field(description="Target courses, or a major, to plan by term")] = ()
    completed: Annotated[
        str,
        Field(
            max_length=LONGEST_TEXT,
            description='The student\'s courses, as "MAT 21A: B+, ECS 36A" or a pasted transcript. '
            "It is not remembered: give it each time",
        ),
    ] = ""
    gpa: Annotated[float, Field(ge=0, le=4), NOT_A_FLAG] | None = None
    focus: Annotated[
        Focus | None,
        Field(
            description="One question about course, in place of the whole brief. trend and "
            "teaching need professor, and next (what they can take) needs completed"
        ),
    ] = None
    season: Annotated[Season | None, Field(description="For the focus offerings")] = None
    language: Language | None = None


class AnalyseArguments(Arguments):
    statistic: Annotated[str, Field(json_schema_extra={"enum": [*STATISTICS]})]
    evidence_id: _EvidenceId
    by: Literal["professor", "course", "year", "window"] | None = None
    terms: Annotated[_Names, Field(description="For keywords; exam* takes any ending")] = ()


class CalculateArguments(CalculationRequest):
    given: _StudentsWords = ""


class ReadArguments(Arguments):
    evidence_id: _EvidenceId
    start: Annotated[int, Field(ge=1, description="A page's next_start")] = 1
    columns: Annotated[tuple[str, ...], Field(max_length=100)] = ()


class VerifyArguments(Arguments):
    text: Annotated[
        str, Field(min_length=1, max_length=LONGEST_TEXT, description="Your draft, in Markdown")
    ]
    given: _StudentsWords = ""
    language: Language | None = None
