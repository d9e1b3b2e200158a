"""The live board. The kernel draws it and plans again; the page only chooses and asks."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping
from typing import Any, cast

import pandas as pd
import traitlets

from ..core.errors import PathfinderError
from ..core.language import Language, Phrase
from ..core.privacy import output_metadata
from ..core.terms import Term
from ..planning.offers import Offer
from ..planning.request import PlanRequest
from ..student.attempts import IN_PROGRESS
from . import plan_layout
from .plan_changes import Edit, Edits, Outcome, as_code, in_force, replayed, those_that_hold
from .plan_exports import FORMATS
from .plan_memory import METADATA_KEY, CellMemory, Kept, fingerprint
from .plan_messages import (
    REQUESTS,
    Card,
    Change,
    Choice,
    Offered,
    Offers,
    Restart,
    Save,
    Undo,
    View,
)
from .plan_picture import Picture
from .plan_words import words_in
from .widget import BundledWidget

_LATER_TERMS = 4

_DROPPED = Phrase(
    "Also undone, as no plan can now have it: {changes}.",
    "以下调整已无法成立，一并撤销：{changes}。",
)
_WENT_ON = Phrase(
    "This plan goes on from the changes made on this cell's board before.",
    "本计划沿用了之前在这个单元格的看板上所作的调整。",
)
_NOT_APPLIED = Phrase(
    "This cell's board was changed before, for another record, goal or catalog. Those changes "
    "are not applied. Apply them only if this is the same student.",
    "这个单元格的看板之前有过调整，但针对的是另一份成绩记录、目标或课程目录，因此没有应用。"
    "只有在仍是同一位学生时才应用它们。",
)
_COULD_NOT = Phrase(
    "The changes made on this cell's board before could not be applied. {error}",
    "未能应用之前在这个单元格的看板上所作的调整。{error}",
)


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
        *,
        has_a_cap: bool = True,
        offer: Callable[[Mapping[str, Any], pd.DataFrame, PlanRequest], list[Offer]] | None = None,
    ) -> None:
        self._has_a_cap, self._offers_for = has_a_cap, offer
        self.plan = plan
        """The plan that is shown now, with the changes made on the board."""
        self._first, self._request, self._replan, self._language = plan, request, replan, language
        self._kept = Kept(request=fingerprint(request, plan), changes=())
        self._offer: Edits = ()
        """Earlier changes that are not applied, and that one click would."""
        self._memories: set[CellMemory] = set()
        super().__init__(_words=words_in(language), _view=self._drawn())

    def __repr__(self) -> str:
        return self._static_form()[1]

    def _ipython_display_(self) -> None:
        if memory := CellMemory.of_running_cell():
            is_new = not self._memories and not self._edits
            self._memories.add(memory)
            if is_new:
                self._go_on_from(memory.recall())
        super()._ipython_display_()

    def _go_on_from(self, earlier: list[Kept]) -> None:
        own = [each for each in earlier if each.request == self._kept.request]
        kept = next(iter(own or earlier), None)
        if kept is None or not (edits := kept.changes):
            return
        # Another request's may be another student's, so they are not even named.
        notice = _NOT_APPLIED.say(self._language)
        if own:
            try:
                self._adopt(those_that_hold(edits, self._plan_with), _WENT_ON.say(self._language))
                return
            except PathfinderError as error:
                notice = _COULD_NOT.say(self._language, error=error)
        self._keep(kept)  # the output that held them is gone
        self._offer = edits
        self._view = dict(self._drawn(notice))

    def _static_form(self) -> tuple[str, str]:
        picture = Picture.of(self.plan, self._language)
        if not self._edits:
            return picture.html("whole"), picture.text()
        labels = [edit.label(self._language) for edit in in_force(self._edits)]
        words, code = words_in(self._language), as_code(self._edits)
        lines = [words["changed"] + words["colon"] + " · ".join(labels), words["to_repeat"]]
        lines += [f"  {name}{words['colon']}{text}" for name, text in code.items()]
        html = picture.html("whole", changed={"labels": labels, "code": code})
        return html, "\n".join([picture.text(), *lines])

    def _output_metadata(self) -> dict[str, Any]:
        if not self._edits:
            return output_metadata("personal" if self._request.is_personal else "public")
        # `share` judges a cell by its code, which does not show who changed the board, or why.
        return output_metadata("personal") | {METADATA_KEY: self._kept.model_dump(mode="json")}

    def _respond(self, request: dict[str, Any]) -> str | list[Offered] | None:
        match asked := REQUESTS.validate_python(request):
            case Save():
                return base64.b64encode(FORMATS[asked.format](self.plan, self._language)).decode()
            case Offers():
                return self._offered(asked.card)
            case Change():
                self._add(Edit.of(asked.kind, asked.value))
            case Undo():
                self._undo(Edit(asked.kind, asked.value))
            case Restart(with_offer=True) if self._offer:
                self._adopt(those_that_hold(self._offer, self._plan_with))
            case Restart(with_offer=False) if self._edits:
                self._adopt(Outcome(self._first, ()), offer=self._edits)
        return None

    def _offered(self, name: str) -> list[Offered]:
        columns = Picture.of(self.plan, self._language).columns
        rows = (card.row for column in columns for card in column.cards if card.name == name)
        if self._offers_for is None or (row := next(rows, None)) is None:
            return []
        offers = self._offers_for(row, self.plan, replayed(self._request, self._edits))
        words = words_in(self._language)
        return [{"course": e.course, "title": e.title, "facts": _facts(e, words)} for e in offers]

    @property
    def _edits(self) -> Edits:
        return self._kept.changes

    def _plan_with(self, edits: Edits) -> pd.DataFrame:
        return self._replan(replayed(self._request, edits)) if edits else self._first

    def _add(self, edit: Edit) -> None:
        """If there is no such plan, the error is shown and the board stays as it was."""
        if edit not in in_force(self._edits):
            edits = (*self._edits, edit)
            self._adopt(Outcome(self._plan_with(edits), edits))

    def _undo(self, edit: Edit) -> None:
        edits = self._edits
        if edit in in_force(edits):
            at = max(at for at, each in enumerate(edits) if each == edit)
            self._adopt(those_that_hold(edits[:at] + edits[at + 1 :], self._plan_with))

    def _adopt(self, outcome: Outcome, notice: str = "", offer: Edits = ()) -> None:
        self._kept = Kept(request=self._kept.request, changes=outcome.edits)
        self.plan, self._offer = outcome.plan, offer
        if outcome.dropped:
            labels = " · ".join(edit.label(self._language) for edit in outcome.dropped)
            notice = f"{notice} {_DROPPED.say(self._language, changes=labels)}".strip()
        self._keep(self._kept)
        self._rewrite_static_output()
        self._view = dict(self._drawn(notice))

    def _keep(self, kept: Kept) -> None:
        for memory in self._memories:
            memory.keep(kept)

    def _drawn(self, notice: str = "") -> View:
        request, language = replayed(self._request, self._edits), self._language
        picture = Picture.of(self.plan, language)
        terms = request.calendar(len(picture.columns) + _LATER_TERMS)
        springs = (term for term in terms[: len(picture.columns)] if term.season == "spring")
        summers = [Term.of(term.year, "summer") for term in springs]
        taking = (key for key, grade in request.student.completed.items() if grade == IN_PROGRESS)
        current = [key for key in taking if key not in request.what_if.fails]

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
            "max_units": request.max_units if self._has_a_cap else None,
            "undos": [
                {"kind": edit.kind, "value": edit.value, "label": edit.label(language)}
                for edit in in_force(self._edits)
            ],
            "notice": notice,
            "has_offer": bool(self._offer),
        }


def _card(placed: plan_layout.Card) -> Card:
    cells = {name: value for name, value in placed.row.items() if name in Card.__required_keys__}
    return cast(Card, {"name": placed.name, "has_choices": bool(placed.row["choices"]), **cells})


def _facts(offer: Offer, words: Mapping[str, str]) -> list[str]:
    facts = [words["unit"] if offer.units == 1 else words["units"].format(value=f"{offer.units:g}")]
    if offer.gpa is not None:
        facts.append(words["gpa"].format(value=f"{offer.gpa:.2f}") + f" ({offer.graded or 0:,})")
    if best := offer.professor:
        rating = words["rating"].format(value=f"{best['course_rating']:.1f}", n=best["course_n"])
        facts.append(f"{best['professor']} {rating}")
    return facts if offer.is_sure else [*facts, words["has_a_condition"]]
