"""What a brief is asked to cover."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, PlainValidator, ValidationError, model_validator

from ...analysis.prerequisites._completed import read_record
from ...core._errors import InvalidArgumentError
from ...core.queries._arguments import NOT_A_FLAG, clean_text, list_of
from ...core.text._language import Language, Phrase, language_of
from ...core.text._messages import explain
from ...sources.cc98._keywords import as_typed
from ...sources.coursescope._parameters import AnyCourse, AnyProfessor

MOST_SUBJECTS = 40

_TITLE = Phrase("Brief: {about}", "简报：{about}")


class BriefRequest(BaseModel, extra="forbid", frozen=True):
    course: AnyCourse = None
    professor: AnyProfessor = None
    major: Annotated[Any, list_of(lambda value: [clean_text(value)], optional=True)] = None
    forum: Annotated[str | None, PlainValidator(lambda v: v if v is None else as_typed(v))] = None
    completed: Annotated[Any, PlainValidator(lambda v: v if v is None else read_record(v))] = None
    gpa: Annotated[float | None, Field(ge=0, le=4), NOT_A_FLAG] = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None

    @model_validator(mode="after")
    def _has_a_subject(self) -> Self:
        if not 1 <= len(self.subjects) <= MOST_SUBJECTS:
            raise ValueError(
                f"Name a course, a professor, a major or a forum question; at most {MOST_SUBJECTS}"
            )
        return self

    @property
    def subjects(self) -> list[Any]:
        lists: list[Any] = [self.course, self.professor, self.major, self.forum and [self.forum]]
        return [each for found in lists for each in found or ()]

    @property
    def language(self) -> Language:
        return language_of(" ".join(map(str, self.subjects)))

    @property
    def about(self) -> str:
        return ", ".join(map(str, self.subjects))[:380]

    def title(self, language: Language) -> str:
        return _TITLE.say(language, about=self.about)
