"""Asks each question in a new consultation, and scores what comes back."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING

from ..evidence.wording import without_citations
from ..sources.coursescope.service import CourseScope
from .asking_first import first_question
from .consultation import Consultation
from .state import Turn

if TYPE_CHECKING:
    from pydantic_ai.models import Model


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    expects: Sequence[str] = ()


@dataclass(frozen=True)
class Score:
    question: Question
    turn: Turn

    @property
    def right(self) -> bool:
        """By the model's own words: code's verdict may hold the right figure."""
        said = without_citations(self.turn.answer.removeprefix(self.turn.verdict))
        found = all(re.search(each, said, re.IGNORECASE) for each in self.question.expects)
        return self.turn.status == "answered" and found

    @property
    def asked(self) -> bool:
        return self.turn.status == "needs_input"

    @property
    def asked_by_itself(self) -> bool:
        return self.asked and self.turn.clarification != first_question(self.turn.language)

    def __str__(self) -> str:
        passed = self.asked_by_itself if self.question.kind == "advice" else self.right
        outcome = f"{'pass' if passed else 'FAIL'}  {self.turn.status:<11}"
        return f"{outcome} calls {self.turn.usage.calls:<2}  {self.question.text}"


def questions() -> list[Question]:
    text = files(__package__).joinpath("evaluation.toml").read_text("utf-8")
    return [Question(**each) for each in tomllib.loads(text)["questions"]]


def score(model: Model | str | None, question: Question) -> Score:
    return Score(question, Consultation(model, CourseScope(demo=True)).ask(question.text))


def summary(scores: Sequence[Score]) -> dict[str, str]:
    def share(outcomes: Sequence[bool]) -> str:
        return f"{sum(outcomes)} of {len(outcomes)}"

    advice = [each for each in scores if each.question.kind == "advice"]
    others = [each for each in scores if each.question.kind != "advice"]
    figures = [
        f
        for each in scores
        for f in each.turn.figures
        if f.verdict != "given" and f.start >= len(each.turn.verdict)
    ]
    return {
        "Right facts": share([each.right for each in others if each.question.expects]),
        "Answers with nothing taken out": share(
            [not e.turn.removed for e in scores if not e.asked]
        ),
        "Figures that code wrote": share([f.basis == "reference" and f.ok for f in figures]),
        "Clarified by itself when needed": share([each.asked_by_itself for each in advice]),
        "Did not clarify otherwise": share([not each.asked for each in others]),
        "Failed turns": share([each.turn.status == "failed" for each in scores]),
        "Model calls a question": f"{sum(s.turn.usage.calls for s in scores) / len(scores):.1f}",
    }
