"""A request to the CourseScope stand-in, read as strictly as the service reads it."""

import base64
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from starlette.datastructures import QueryParams

from ._index import Index
from ._keys import key_of
from ._records import Professor

_SQLITE_INTEGER_LIMIT = 2**63


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def invalid(what: str) -> ApiError:
    return ApiError(400, f"invalid_{what}", f"The request has an invalid {what.replace('_', ' ')}.")


@dataclass(frozen=True)
class ApiRequest:
    index: Index
    today: date
    unavailable: Collection[str]
    path: Mapping[str, str]
    query: QueryParams

    def require(self, database: str) -> None:
        if database in self.unavailable:
            raise ApiError(503, f"{database}_unavailable", "That part of the service is down.")

    def path_key(self) -> str:
        return key_of(self.path["course_key"].encode().decode("latin-1"))

    def course(self, key: str) -> str:
        if key not in self.index.linked:
            raise ApiError(404, "course_not_found", f"There is no course {key}.")
        return key

    def course_filter(self, text: str | None) -> str | None:
        """A label that normalises to nothing is echoed as such, and filters nothing."""
        if not text:
            return None
        key = key_of(text)
        return key and self.course(key)

    def professor(self, digits: str | None = None) -> Professor:
        professor_id = int(digits or self.path["professor_id"])
        if professor_id >= _SQLITE_INTEGER_LIMIT:
            raise OverflowError(professor_id)
        if professor_id not in self.index.professors:
            raise ApiError(404, "professor_not_found", f"There is no professor {professor_id}.")
        return self.index.professors[professor_id]

    def choice(self, name: str, options: Collection[str], *, error: str | None = None) -> str:
        """One of `options`, the first being the default."""
        value = self.query.get(name, next(iter(options)))
        if value not in options:
            raise invalid(error or name)
        return value

    def lang(self) -> str:
        return self.choice("lang", ["en", "zh"])

    def number(self, name: str, highest: float, *, error: str) -> float | None:
        if name not in self.query:
            return None
        try:
            value = float(self.query[name])
        except ValueError:
            raise invalid(error) from None
        if not 0 <= value <= highest:
            raise invalid(error)
        return value

    def min_confidence(self) -> float:
        return self.number("min_confidence", 1, error="confidence") or 0.0

    def count(self, name: str, default: int, *, error: str) -> int:
        text = self.query.get(name, str(default))
        if not text.isdecimal():
            raise invalid(error)
        return int(text)

    def limit(self, default: int) -> int:
        limit = self.count("limit", default, error="limit")
        if not 1 <= limit <= 100:
            raise invalid("limit")
        return limit

    def days(self) -> tuple[str | None, str | None]:
        first, last = self._day("from"), self._day("to")
        if first and last and first > last:
            raise invalid("date_range")
        return first, last

    def _day(self, name: str) -> str | None:
        text = self.query.get(name)
        if not text:
            return None
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return date.fromisoformat(text).isoformat()
        except ValueError:
            pass
        raise invalid("date")

    def cursor(self) -> tuple[str, str] | None:
        text = self.query.get("cursor")
        if not text:
            return None
        try:
            position = json.loads(base64.urlsafe_b64decode(text + "=="))
        except ValueError:
            raise invalid("cursor") from None
        match position:
            case [str(posted), str(review_id)]:
                return posted, review_id
        raise invalid("cursor")
