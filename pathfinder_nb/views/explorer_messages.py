"""What the explorer's page gets and sends. `scripts/page_types.py` makes its TypeScript."""

from __future__ import annotations

from typing import Literal, TypedDict

from pydantic import BaseModel, Field

from ..core.language import Language


class Filters(BaseModel, extra="forbid"):
    group: str = Field(default="", max_length=2_000)
    """A board; or courses and subjects."""
    professor: str = Field(default="", max_length=2_000)
    keyword: str = Field(default="", max_length=200)
    theme: int | None = Field(default=None, ge=0)
    """Its place in `About.themes`."""
    year_from: int | None = None
    year_to: int | None = None
    rating_from: float | None = None
    rating_to: float | None = None
    start: int = Field(default=0, ge=0)


class Words(TypedDict):
    theme: str
    professor: str
    course_hint: str
    keyword_hint: str
    as_pandas: str


class About(TypedDict):
    language: Language
    caption: str
    total: str
    group: Literal["course", "board"]
    groups: list[str]
    professors: list[str]
    themes: list[str]
    years: list[int]
    rated: bool
    words: Words


class Comment(TypedDict):
    about: str
    pieces: list[str]
    """The odd ones are the matches."""
    url: str | None


class Page(TypedDict):
    count: str
    summary: str
    filtered_by: str
    """The filters in words; empty if there are none."""
    code: str
    """The line of pandas that gives the same rows."""
    bars: list[tuple[str, int]]
    rows: list[Comment]
    previous: int | None
    next: int | None
