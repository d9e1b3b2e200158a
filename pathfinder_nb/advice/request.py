"""What a brief is asked to cover, and how a question was read to get there."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, PlainValidator, TypeAdapter, ValidationError, model_validator
from pydantic_core import to_jsonable_python

from ..core.arguments import NOT_A_FLAG, clean_text, items_of, list_of
from ..core.codes import CHINESE_SUBJECTS, usual_subject
from ..core.errors import InvalidArgumentError
from ..core.language import Language, Phrase, language_of, say
from ..core.messages import explain
from ..core.terms import Season, parse_term, term_of
from ..evidence.store import Frozen
from ..planning.request import courses_named, unit_cap
from ..planning.wanted import Wanted
from ..requirements.programs.names import LONGEST_NAME
from ..sources.cc98.ranking import as_typed
from ..sources.coursescope.arguments import AnyCourse, AnyProfessor
from ..student.record import read_record
from .conditions import ECHOED, SEARCH_CONDITIONS, TAKEN_BY, in_words

# The request.

MOST_SUBJECTS = 40
MOST_PARTS = 4
MOST_GRADED_UNITS = 1_000
CourseFocus = Literal[
    "units",
    "general_education",
    "description",
    "difficulty",
    "prerequisites",
    "unlocks",
    "professors",
    "easiest",
    "teachers",
    "trend",
    "teaching",
    "grades",
    "failing",
    "grade_trends",
    "offerings",
    "next",
]
OwnFocus = Literal["progress", "graduation", "switching", "near_minors"]
"""Those that judge the student's record against a degree."""
DegreeFocus = Literal[OwnFocus, "requirements", "programs", "my_programs", "counts"]
RecordFocus = Literal["gpa", "standing"]
"""Those that need only the student's grades."""
Focus = Literal[CourseFocus, DegreeFocus, "restrictions", "credit", "graders", RecordFocus]
DEGREE_FOCUSES: tuple[DegreeFocus, ...] = get_args(DegreeFocus)
RECORD_FOCUSES: tuple[RecordFocus, ...] = get_args(RecordFocus)
PERSONAL_FOCUSES = (*get_args(OwnFocus), "my_programs", *RECORD_FOCUSES)
"""They draw on the student's own major or courses, though the question may name neither."""

_FOCUS_WORDS: dict[Focus, Phrase] = {
    "units": Phrase("the units of {about}", "{about} 的学分"),
    "general_education": Phrase("general education credit for {about}", "{about} 的通识类别"),
    "description": Phrase("what {about} covers", "{about} 的课程内容"),
    "difficulty": Phrase("the difficulty of {about}", "{about} 的难度"),
    "prerequisites": Phrase("the prerequisites of {about}", "{about} 的先修要求"),
    "restrictions": Phrase("who may take {about}", "{about} 的选课限制"),
    "credit": Phrase("limits on credit for {about}", "{about} 的学分限制"),
    "graders": Phrase("grades by instructor in {about}", "{about} 各任课教师的给分"),
    "counts": Phrase("what counts for a degree: {about}", "能否计入专业：{about}"),
    "unlocks": Phrase("what {about} leads to", "{about} 的后续课程"),
    "professors": Phrase("who is rated best in {about}", "{about} 哪位教授评价最好"),
    "easiest": Phrase("who is rated easiest in {about}", "{about} 哪位教授的难度最低"),
    "teachers": Phrase("who has taught {about}", "谁教过 {about}"),
    "trend": Phrase("ratings over time for {about}", "{about} 的评分变化"),
    "teaching": Phrase("the courses taught by {about}", "{about} 教过的课程"),
    "grades": Phrase("grades for {about}", "{about} 的成绩分布"),
    "failing": Phrase("how many fail {about}", "{about} 的不及格比例"),
    "grade_trends": Phrase("changes in grades in {about}", "{about} 的成绩变化"),
    "offerings": Phrase("when {about} has been offered", "{about} 以往的开课学期"),
    "next": Phrase("what you can take next{about}", "你接下来可以选什么课{about}"),
    "progress": Phrase("what you still need for {about}", "你在 {about} 还差什么"),
    "graduation": Phrase("when you could graduate with {about}", "修读 {about} 何时能毕业"),
    "switching": Phrase("what a switch to {about} would mean", "转到 {about} 会怎样"),
    "requirements": Phrase("what {about} requires", "{about} 的修读要求"),
}
_WORST_FIRST: dict[Focus | None, Phrase] = {
    "professors": Phrase("who is rated lowest in {about}", "{about} 哪位教授评分最低"),
    "easiest": Phrase("who is rated hardest in {about}", "{about} 哪位教授的难度最高"),
}
_WITH_NOTHING_NAMED: dict[Focus, Phrase] = {
    "progress": Phrase("what you still need to graduate", "你毕业还差什么"),
    "graduation": Phrase("when you could graduate", "你何时能毕业"),
    "near_minors": Phrase("the minors that you are close to", "你快修完哪些辅修"),
    "programs": Phrase("the catalog's majors and minors", "课程目录中的专业与辅修"),
    "my_programs": Phrase("your major", "你的专业"),
    "gpa": Phrase("your GPA and units", "你的绩点与学分"),
    "standing": Phrase("your standing, and the GPA that you need", "你的学业状况与所需绩点"),
}
_COURSE = Phrase("an overview of {about}", "{about} 的概况")
_PROFESSOR = Phrase("student ratings of {about}", "学生对 {about} 的评价")
_MAJOR = Phrase("changing major to {about}", "转入 {about} 专业的要求")
_PLAN = Phrase("a course plan for {about}", "{about} 的选课计划")
_GE_LEFT = Phrase("what general education you still need", "你还差哪些通识要求")
_REVIEW = Phrase("a review of your plan", "检查你的选课计划")
_MEMO = Phrase("an advisor's memo on {about}", "{about} 的学科备忘录")
_SEARCH = Phrase("a search for courses ({about})", "搜索课程（{about}）")
_FORUM = Phrase("what the forum says of {about}", "论坛上关于 {about} 的讨论")
_MEMO_TITLE = Phrase("{about} courses: a memo for the department", "{about} 课程情况备忘录")
_TITLE = Phrase("Brief: {about}", "简报：{about}")

_TOPIC_BY_ARGUMENT = {
    "review": "review",
    "plan": "plan",
    "program": "progress",
    "search": "search",
    "major": "major",
    "professor": "professor",
    "instructor": "instructor",
    "course": "overview",
    "subject": "memo",
    "forum": "forum",
}

_Names = Annotated[Any, list_of(lambda value: [clean_text(value)], optional=True)]
_Programs = Annotated[
    Any, list_of(lambda value: [clean_text(value, longest=LONGEST_NAME)], optional=True)
]


def _subject_code(value: object) -> str | None:
    if value is None:
        return None
    text = clean_text(value)
    codes = CHINESE_SUBJECTS.get(text, (text.upper(),))
    if len(codes) > 1 or not re.fullmatch("[A-Z]{2,4}", codes[0]):
        raise ValueError(
            say("give one subject's code, such as ECS", "请给出一个学科代码，例如 ECS")
        )
    return usual_subject(codes[0])


def _unless_none(read: Callable[[Any], Any]) -> PlainValidator:
    return PlainValidator(lambda value: None if value is None else read(value))


def _summers(value: object) -> bool | str:
    """All of them, none, or one."""
    term = parse_term(value)
    return str(term) if term and term.season == "summer" else _SWITCH.validate_python(value)


_SWITCH = TypeAdapter(bool)
_Term = Annotated[Any, _unless_none(lambda value: str(term_of(value)))]
_Courses = Annotated[Any, _unless_none(lambda value: list(courses_named(value)) or None)]
_Grades = Annotated[Any, _unless_none(read_record)]


class BriefRequest(BaseModel, extra="forbid", frozen=True):
    course: AnyCourse = None
    professor: AnyProfessor = None
    instructor: _Names = None
    """Those whom only the grade files know."""
    major: _Names = None
    plan: Annotated[_Names, Field(description="Target courses, or a major")] = None
    review: Annotated[str | None, Field(max_length=100_000)] = None
    """A student's own plan. It is personal, so it is in no title."""
    my_major: Annotated[str | None, Field(max_length=LONGEST_NAME)] = None
    program: _Programs = None
    """The majors or minors that are asked about, in place of the student's own."""
    is_second_major: bool = False
    """They would be added to the student's own, as a minor always is."""
    of_general_education: bool = False
    """For the focus `progress`, which then needs no major."""
    level: Literal["lower", "upper"] | None = None
    """For the focus `progress`: only a program's courses at that level."""
    rule_on: Literal["pass_fail", "units"] | None = None
    """What is asked of a change-of-major rule, whose words on that then come first."""
    of_minors: bool = False
    """For the focus `programs`."""
    subject: Annotated[str | None, PlainValidator(_subject_code)] = None
    forum: Annotated[str | None, _unless_none(as_typed)] = None
    completed: _Grades = None
    supposed: _Grades = None
    """Grades to suppose for this one answer."""
    gpa: Annotated[float | None, Field(ge=0, le=4), NOT_A_FLAG] = None
    target_gpa: Annotated[float | None, Field(ge=0, le=4), NOT_A_FLAG] = None
    next_units: Annotated[Any, _unless_none(unit_cap)] = None
    graded_units: Annotated[float | None, Field(gt=0, le=MOST_GRADED_UNITS), NOT_A_FLAG] = None
    """For the focus `standing`: the GPA to reach, next term's units, and those behind `gpa`."""
    focus: Focus | None = None
    """The one question to answer, in place of the whole brief on a course or a professor."""
    worst_first: bool = False
    """For a focus that ranks professors."""
    season: Season | None = None
    term: _Term = None
    together: bool = False
    """The courses would be in one term."""
    without: _Courses = None
    including: _Courses = None
    max_units: Annotated[Any, _unless_none(unit_cap)] = None
    start: _Term = None
    finish_by: _Term = None
    summer: Annotated[Any, _unless_none(_summers)] = None
    search: Wanted | None = None
    names: dict[int, str] = {}
    """What to call the professors who are given by id."""
    also: Annotated[tuple[BriefRequest, ...], Field(max_length=MOST_PARTS - 1)] = ()
    """The other parts of the same question."""

    @classmethod
    def of(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None

    @model_validator(mode="after")
    def _has_a_subject(self) -> Self:
        if self.focus in ("switching", "requirements") and not self.program:
            raise ValueError(
                say(f"focus={self.focus} needs a program", f"focus={self.focus} 需要给出专业")
            )
        of_oneself = ("next", *RECORD_FOCUSES, *DEGREE_FOCUSES)
        is_of_oneself = self.focus in of_oneself and self.focus != "counts"
        needs_none = is_of_oneself or self.search or self.review
        people = self.professor or self.instructor
        of_professors = self.focus in ("trend", "teaching") or (self.focus == "grades" and people)
        courses = self.course or (self.focus == "grade_trends" and self.subject)
        if self.focus and not needs_none and not (people if of_professors else courses):
            what = say("a professor", "教授") if of_professors else say("a course", "课程")
            raise ValueError(
                say(f"focus={self.focus} needs {what}", f"focus={self.focus} 需要给出{what}")
            )
        if len(self.subjects) > MOST_SUBJECTS or not (self.subjects or needs_none):
            raise ValueError(
                say(
                    "Name a course, a professor, a major, a subject, a plan's targets or a forum "
                    f"question; at most {MOST_SUBJECTS}",
                    f"请给出课程、教授、专业、学科、计划的目标或论坛问题，最多 {MOST_SUBJECTS} 个",
                )
            )
        return self

    @model_validator(mode="after")
    def _applies_its_conditions(self) -> Self:
        taken = {name for topic in self.topics for name in TAKEN_BY.get(topic, ())}
        for name in (*ECHOED, "finish_by", "term", "target_gpa", "next_units", "graded_units"):
            if getattr(self, name) is not None and name not in taken:
                raise ValueError(say(f"This brief cannot apply {name}", f"这种简报不能使用 {name}"))
        if any(part.also for part in self.also):
            raise ValueError(say("A part has no parts of its own", "一个部分之下不能再分部分"))
        return self

    @property
    def topics(self) -> list[str]:
        """Its focus or, with none, one for each argument that was given."""
        if self.focus:
            return [self.focus]
        topics = [topic for name, topic in _TOPIC_BY_ARGUMENT.items() if getattr(self, name)]
        if "professor" in topics:  # a course then only says which of theirs is meant
            return [each for each in topics if each != "overview"]
        return topics

    @property
    def parts(self) -> tuple[BriefRequest, ...]:
        return (self, *self.also)

    @property
    def courses(self) -> list[str]:
        return list(self.course or ())

    @property
    def professors(self) -> list[int | str]:
        return items_of(self.professor) if self.professor else []

    @property
    def subjects(self) -> list[Any]:
        people = [
            self.names.get(who, who) if isinstance(who, int) else who for who in self.professors
        ]
        others = [
            *(self.major or ()),
            *(self.plan or ()),
            *(self.program or ()),
            *filter(None, [self.subject, self.forum]),
        ]
        return [*people, *(self.instructor or ()), *self.courses, *others]

    @property
    def language(self) -> Language:
        return language_of(" ".join(map(str, self.subjects)))

    @property
    def about(self) -> str:
        return ", ".join(map(str, self.subjects))[:340]

    def described(self, language: Language) -> str:
        """Such as "the prerequisites of CODE30"."""
        parts = (each._described_alone(language) for each in self.parts)
        return Phrase(", and ", "；").say(language).join(parts)

    def _described_alone(self, language: Language) -> str:
        if self.review:
            return _REVIEW.say(language)
        if self.of_general_education:
            return _GE_LEFT.say(language)
        if self.focus and (self.focus not in _FOCUS_WORDS or self._is_of_ones_own_degree):
            return _WITH_NOTHING_NAMED[self.focus].say(language)
        if self.worst_first and self.focus in _WORST_FIRST:
            return _WORST_FIRST[self.focus].say(language, about=self.about)
        if self.focus:
            return _FOCUS_WORDS[self.focus].say(language, about=self.about)
        if self.search:
            given = self.search.model_dump(exclude_defaults=True)
            return _SEARCH.say(language, about=in_words(given, language, SEARCH_CONDITIONS))
        kinds = [(self.plan, _PLAN), (self.major, _MAJOR), (self.professor, _PROFESSOR)]
        kinds += [(self.instructor, _FOCUS_WORDS["grades"])]
        kinds += [(self.course, _COURSE), (self.subject, _MEMO), (self.forum, _FORUM)]
        kinds += [(self.program, _FOCUS_WORDS["progress"])]
        return next(phrase for given, phrase in kinds if given).say(language, about=self.about)

    @property
    def _is_of_ones_own_degree(self) -> bool:
        return self.focus in _WITH_NOTHING_NAMED and not self.program

    @property
    def is_personal(self) -> bool:
        told = (self.completed, self.gpa, self.my_major, self.finish_by)
        has_told = any(each is not None for each in (*told, *(getattr(self, e) for e in ECHOED)))
        is_of_oneself = self.focus in PERSONAL_FOCUSES or (self.program and not self.focus)
        return bool(has_told or is_of_oneself or any(part.is_personal for part in self.also))

    def arguments(self) -> dict[str, Any]:
        """As plain JSON, from which `of` makes it again."""
        # Its lists are declared as people may give them, which pydantic would warn of.
        given = self.model_dump(exclude_defaults=True, warnings=False)
        plain: dict[str, Any] = to_jsonable_python(given)
        return plain

    def title(self, language: Language) -> str:
        if self.topics == ["memo"] and not self.also:
            return _MEMO_TITLE.say(language, about=self.about)
        is_narrow = self.focus or self.search or self.plan or self.review or self.program
        return _TITLE.say(language, about=self.described(language) if is_narrow else self.about)


QuestionKind = Literal[
    "course",
    "prerequisites",
    "professors",
    "professor",
    "major",
    "grades",
    "offerings",
    "search",
    "plan",
    "degree",
    "record",
    "forum",
    "unanswerable",
    "unclear",
]


class Span(Frozen):
    """`question[start:end]` is something that a source knows as `name`."""

    start: int
    end: int
    kind: Literal["course", "professor", "major", "subject", "topic"]
    """A `topic` was offered for a search of the catalog, which may or may not know it."""
    name: str


class Alternative(Frozen):
    """Another way to read the question."""

    label: str
    brief: dict[str, Any]
    """The arguments of the brief that answers it."""


class Choice(Frozen):
    """A major, a degree or a track that the student must name before a brief can go on."""

    question: str
    name: str = ""
    """What they have said of it so far."""
    is_own: bool = False
    options: dict[str, str] = Field(default={})
    """Each label, with the program that it stands for."""


class Waiting(Frozen):
    choice: Choice
    brief: dict[str, Any]
    """The arguments of the brief that waits for it."""

    def brief_with(self, program: str) -> dict[str, Any]:
        return self._part_with(self.brief, program)

    def _part_with(self, part: dict[str, Any], program: str) -> dict[str, Any]:
        if "also" in part:
            part = part | {"also": [self._part_with(each, program) for each in part["also"]]}
        if self.choice.is_own:
            return part | {"my_major": program}
        if (part.get("search") or {}).get("counts_for") == self.choice.name:
            return part | {"search": part["search"] | {"counts_for": program}}
        if not part.get("program"):
            return part
        named = items_of(part["program"])
        return part | {"program": [program if e == self.choice.name else e for e in named]}


class Reading(Frozen):
    kind: QuestionKind
    courses: tuple[str, ...] = ()
    professors: tuple[str, ...] = ()
    majors: tuple[str, ...] = ()
    topic: str = ""
    """The group of examples that the question was most like."""
    summary: str = ""
    """The sentence "I read this as…", in the question's language."""
    alternatives: tuple[Alternative, ...] = ()
    spans: tuple[Span, ...] = ()
    professor_ids: tuple[int, ...] = ()
    completed: dict[str, str] = Field(default={})
    """The courses and grades that the question says are the student's. They are personal."""
    not_applied: tuple[str, ...] = ()
    """The question's words that the answer takes no account of."""
    programs: tuple[str, ...] = ()
    """The majors and minors that it names, with a degree and a track where it gives them."""
    waiting: Waiting | None = None
