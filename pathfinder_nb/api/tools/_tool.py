"""What a tool is, and the envelope that every answer comes in."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NotRequired, TypeVar, get_type_hints

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from ...core._errors import AmbiguousNameError, InvalidArgumentError, PathfinderError, SettingsError
from ...core.text._messages import explain

DataT = TypeVar("DataT")

LONGEST_MESSAGE = 2_000


class Failure(TypedDict):
    code: str
    message: str
    http_status: NotRequired[int]
    retry_after_ms: NotRequired[int]


class Answer(TypedDict, Generic[DataT]):
    ok: bool
    data: NotRequired[DataT]
    error: NotRequired[Failure]


class Arguments(BaseModel, extra="forbid"):
    """The base of what a tool takes."""


class NoSuchEvidence(InvalidArgumentError):
    """It was never given out, or is no longer kept."""


_CODES = {
    NoSuchEvidence: "NO_SUCH_EVIDENCE",
    InvalidArgumentError: "INVALID_ARGUMENT",
    AmbiguousNameError: "AMBIGUOUS_NAME",
    SettingsError: "CONFIGURATION_REQUIRED",
}


def _failure_of(error: PathfinderError) -> Failure:
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Failure(code=next(codes, "LOOKUP_FAILED"), message=str(error))


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: dict[str, Any]
    output_type: Any
    run: Callable[[Mapping[str, Any]], Awaitable[Any]]
    failure_of: Callable[[PathfinderError], Failure] = _failure_of

    @classmethod
    def of(
        cls,
        method: Callable[[Any], Awaitable[Any]],
        failure_of: Callable[[PathfinderError], Failure] = _failure_of,
    ) -> Tool:
        """From `async def name(self, asked: SomeArguments) -> Data`, and its docstring."""
        hints = get_type_hints(method)

        async def run(given: Mapping[str, Any]) -> Any:
            try:
                asked = hints["asked"].model_validate(given)
            except ValidationError as error:
                raise InvalidArgumentError(explain(error)) from None
            return await method(asked)

        description = " ".join((inspect.getdoc(method) or "").split())
        schema = hints["asked"].model_json_schema(schema_generator=_Lean)
        return cls(method.__name__, description, schema, hints["return"], run, failure_of)

    @property
    def output_schema(self) -> dict[str, Any]:
        return _answers(self.output_type).json_schema(schema_generator=_Lean)

    def answer_with(self, data: object) -> dict[str, Any]:
        """As JSON, checked against the declared type and without any field that it lacks."""
        answers = _answers(self.output_type)
        checked = answers.validate_python({"ok": True, "data": data})
        plain: dict[str, Any] = answers.dump_python(checked, mode="json")
        return plain


@functools.cache
def _answers(output_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Answer[output_type])


class _Lean(GenerateJsonSchema):
    """A model reads these, and titles would only repeat the names."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
