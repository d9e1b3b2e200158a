"""The tools for a student's jobs. Each asks for a brief, so that code writes the verdict."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ..advice.request import BriefRequest, CourseFocus, OwnFocus
from ..core.arguments import NOT_A_FLAG
from ..core.language import Language
from ..core.queries import Hint
from ..core.terms import Season
from .arguments import Arguments, Completed, Lines, MyMajor, Names, OnlyOverMcp

_Courses = Annotated[Names, Field(description="Codes, such as MAT 21A")]
_Program = Annotated[
    Names,
    Hint("If not theirs. A track: Economics AB: Policy"),
    Field(
        description="Majors or minors, if not my_major. A track follows a colon: "
        '"Economics AB: Policy"'
    ),
]
_Supposed = Annotated[
    Lines,
    Hint("What if, as MAT 21A: F"),
    Field(description='Grades to suppose for a what-if, as "MAT 21A: F". They are labelled so'),
]
_Term = Annotated[str, Field(max_length=40, description="Such as Fall 2027")]


class Job(Arguments):
    """A subclass's docstring is its tool's description."""

    name: ClassVar[str]

    completed: Completed = ""
    my_major: MyMajor = ""
    language: Annotated[Language | None, OnlyOverMcp] = None

    def request(self) -> BriefRequest:
        given = self.model_dump(exclude_defaults=True, exclude={"language"})
        return BriefRequest.of(**self._for_the_brief({k: v for k, v in given.items() if v != ()}))

    def words_sent(self) -> list[str]:
        asked = self.request()
        named = [*getattr(self, "course", ()), *map(str, asked.professors)]
        named += [] if asked.focus else [asked.subject]  # with one, it only narrows a list here
        return list(filter(None, [*named, *(asked.major or ()), *(asked.plan or ())]))

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        return given


class AboutCourses(Job):
    """A course or shortlist: catalog, ratings, official grades. Or only the focus."""

    name = "course"

    course: _Courses
    focus: (
        Literal[
            "units",
            "description",
            "general_education",
            "difficulty",
            "grades",
            "failing",
            "grade_trends",
            "offerings",
            "unlocks",
            "credit",
            "counts",
        ]
        | None
    ) = None
    term: Annotated[_Term, Hint("For offerings or grades")] = ""
    program: Annotated[_Program, Hint("For counts")] = ()

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        """For grade_trends, a subject's code stands for all its courses."""
        if self.focus == "grade_trends" and len(self.course) == 1 and self.course[0].isalpha():
            return given | {"course": None, "subject": self.course[0]}
        return given


class CanTake(Job):
    """Prerequisites, restrictions, and whether they may take it."""

    name = "can_take"

    course: _Courses
    together: Annotated[bool, Field(description="In the same term")] = False
    supposed: _Supposed = ""

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {"focus": "prerequisites"}


class Professors(Job):
    """Who is rated best in a course, or the ratings of named professors."""

    name = "professors"

    course: _Courses = ()
    professor: Annotated[Names, Field(description="Names or ids")] = ()
    focus: Annotated[
        Literal["easiest", "graders", "teachers", "trend", "teaching"] | None,
        Hint("trend, teaching: of a professor"),
        Field(description="trend and teaching need professor; the others, course"),
    ] = None

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        return given if self.professor else {"focus": "professors"} | given


class Progress(Job):
    """What their degree needs. next: what they can take. requirements: a program's own.
    change_rule: to change into it. switching: when they would finish in it. standing: probation,
    recovery."""

    name = "progress"

    focus: (
        Literal[
            "general_education",
            "gpa",
            "standing",
            "next",
            "near_minors",
            "requirements",
            "change_rule",
            "switching",
        ]
        | None
    ) = None
    program: _Program = ()
    subject: Annotated[str, Hint("For next"), Field(description="A code, for next")] = ""
    target_gpa: Annotated[float | None, Field(description="For standing; by default 2.0")] = None
    next_units: Annotated[float | None, Field(description="For standing"), OnlyOverMcp] = None
    supposed: _Supposed = ""

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        if self.focus in (None, "gpa") and self.target_gpa is not None:
            return given | {"focus": "standing"}
        if self.focus == "general_education":
            return given | {"focus": "progress", "of_general_education": True}
        if self.focus == "change_rule":
            return given | {"focus": None, "program": None, "major": self.program}
        return {"focus": "progress"} | given


class Plan(Job):
    """A plan by term to graduate, or to reach targets."""

    name = "plan"

    targets: Annotated[
        Names, Field(description="Courses, or a major to change into. With none, the degree")
    ] = ()
    program: _Program = ()
    start: _Term = ""
    finish_by: _Term = ""
    max_units: Annotated[float | None, Field(description="In a term")] = None
    summer: bool | None = None
    without: _Courses = ()
    including: _Courses = ()
    supposed: _Supposed = ""

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        targets = given.pop("targets", None)
        return given | ({"plan": targets, "program": None} if targets else {"focus": "graduation"})


class ReviewPlan(Job):
    """Faults in the student's own plan."""

    name = "review_plan"

    plan: Annotated[
        Lines, Hint("Fall 2027: A, B; a line a term"), Field(description="A term a line")
    ]
    supposed: _Supposed = ""

    def _for_the_brief(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {"review": self.plan, "plan": None}


class AnyBrief(Job):
    """Code's cited answer on courses, professors, majors, degrees or plans, or a subject's memo."""

    name = "brief"

    course: Annotated[Names, Field(description="One course, or a shortlist to compare")] = ()
    professor: Annotated[Names, Field(description="Names or ids; with course, in it")] = ()
    major: Annotated[Names, Field(description="A checklist for changing to this major")] = ()
    plan: Annotated[Names, Field(description="Target courses, or a major")] = ()
    review: Annotated[Lines, Field(description="The student's own plan, a term a line")] = ""
    program: _Program = ()
    subject: Annotated[
        str, Field(max_length=20, description="A subject's code, for a memo, grade_trends or next")
    ] = ""
    focus: Annotated[
        Literal[CourseFocus, OwnFocus] | None,
        Field(
            description="One question about course, in place of the whole brief. trend and "
            "teaching need professor, and next (what they can take) needs completed. progress "
            "(what a degree still needs), graduation (a plan to it), switching (my_major beside "
            "program) and near_minors take completed"
        ),
    ] = None
    gpa: Annotated[float, Field(ge=0, le=4), NOT_A_FLAG] | None = None
    season: Annotated[Season | None, Field(description="For the focus offerings")] = None
    start: _Term = ""
    supposed: _Supposed = ""


JOBS: tuple[type[Job], ...] = (
    AboutCourses,
    CanTake,
    Professors,
    Progress,
    Plan,
    ReviewPlan,
    AnyBrief,
)
