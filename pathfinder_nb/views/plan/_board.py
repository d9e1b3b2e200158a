"""The live board. The kernel draws it and plans again; the page only chooses and asks."""

from __future__ import annotations

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import pandas as pd
import traitlets

from ...analysis.planning._request import PlanRequest, WhatIf, unit_cap
from ...analysis.transcripts._grades import IN_PROGRESS
from ...core._privacy import output_metadata
from ...core.frames._info import info
from ...core.text._language import Language
from ...core.text._terms import Term
from .._widget import BundledWidget
from . import _layout
from ._export import FORMATS
from ._requests import REQUESTS, Change, Save
from ._shapes import Card, Choice, View
from ._static import Picture
from ._words import words_in

_LATER_TERMS = 4


class PlanBoard(BundledWidget):
    _bundle_name = "plan"
    _words = traitlets.Dict().tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        plan: pd.DataFrame,
        request: PlanRequest,
        replan: Callable[[PlanRequest], pd.DataFrame],
        language: Language,
    ) -> None:
        self.plan = plan
        """The plan that is shown now, with the changes made on the board."""
        self._request, self._replan, self._language = request, replan, language
        super().__init__(_words=words_in(language), _view=self._drawn())

    def __repr__(self) -> str:
        return Picture.of(self.plan, self._language).text()

    def _static_form(self) -> tuple[str, str]:
        picture = Picture.of(self.plan, self._language)
        return picture.html("whole"), picture.text()

    def _output_metadata(self) -> dict[str, Any]:
        return output_metadata("personal" if self._request.is_personal else "public")

    def _respond(self, request: dict[str, Any]) -> str | None:
        asked = REQUESTS.validate_python(request)
        if isinstance(asked, Save):
            return base64.b64encode(FORMATS[asked.format](self.plan, self._language)).decode()
        changed = self._changed_by(asked)
        # If there is no such plan, the error is shown and the board stays as it was.
        self.plan, self._request = self._replan(changed), changed
        self._view = dict(self._drawn())
        return None

    def _changed_by(self, asked: Change) -> PlanRequest:
        if asked.kind == "cap":
            return replace(self._request, max_units=unit_cap(asked.value))
        if asked.kind == "undo":
            what_if = self._request.what_if
            return replace(self._request, what_if=self._undos().get(asked.value, what_if))
        return self._request.changed_by(WhatIf.of(**{asked.kind: asked.value}))

    def _undos(self) -> dict[str, WhatIf]:
        """Each change in words, with what would be left without it."""
        now, language = self._request.what_if, self._language
        words, undos = words_in(language), {}
        for key, term in now.placed.items():
            name = words["pinned"].format(course=key)
            if term is not None:
                name = words["placed"].format(course=key, term=term.say(language))
            undos[name] = now.without_course(key)
        for key in now.bans:
            undos[words["banned"].format(course=key)] = now.without_course(key)
        for key in now.fails:
            others = tuple(each for each in now.fails if each != key)
            undos[words["failing"].format(course=key)] = replace(now, fails=others)
        for year in now.summers:
            years = tuple(each for each in now.summers if each != year)
            undos[Term.of(year, "summer").say(language)] = replace(now, summers=years)
        if now.every_summer:
            undos[words["every_summer"]] = replace(now, every_summer=False)
        if now.cautious:
            undos[words["cautious"]] = replace(now, cautious=False)
        return undos

    def _drawn(self) -> View:
        request, language = self._request, self._language
        picture = Picture.of(self.plan, language)
        terms = request.calendar(len(picture.columns) + _LATER_TERMS)
        springs = (term for term in terms[: len(picture.columns)] if term.season == "spring")
        summers = [Term.of(term.year, "summer") for term in springs]
        student = request.student.failing(request.what_if.fails)
        current = [key for key, grade in student.completed.items() if grade == IN_PROGRESS]

        def choice(term: Term) -> Choice:
            return {"value": str(term), "label": term.say(language)}

        return {
            "language": language,
            "head_html": picture.html("styles") + picture.html("head"),
            "board_html": picture.html("board", live=True),
            "foot_html": picture.html("foot"),
            "cards": [list(map(_card, column.cards)) for column in picture.columns],
            "terms": list(map(choice, terms)),
            "summers": [choice(term) for term in summers if term not in terms],
            "in_progress": [{"value": key, "label": key} for key in current],
            "max_units": request.max_units,
            "undos": list(self._undos()),
            "offers_cautious": info(self.plan).details["has_cautious_plan"],
        }


def _card(placed: _layout.Card) -> Card:
    cells = {name: value for name, value in placed.row.items() if name in Card.__required_keys__}
    return cast(Card, {"name": placed.name, **cells})
