"""From the model's request to change the board to an event, or to a refusal that says why."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from ...answers._checker import Checker
from ...core.text._citations import citations_in
from ...core.text._messages import explain
from ..record._events import Updated
from ..record._items import (
    SECTIONS,
    Author,
    CitingItem,
    Conclusion,
    Doubt,
    FollowUp,
    Frozen,
    Section,
    Step,
)
from ..record._state import State
from ._refusal import Refusal
from ._rules import MOST_STEPS, broken_rules, citations_of

_WORDED = frozenset({"title", "note", "claim", "reason", "next_action", "question"})

_ItemT = TypeVar("_ItemT", bound=CitingItem)
_Patch = dict[str, Any]


class _Given(Frozen):
    """What is checked of a conclusion, before its references make it longer."""

    model_config = ConfigDict(title="Conclusion")

    text: str = Field(min_length=1, max_length=1800)
    evidence_ids: tuple[str, ...]


class UpdateRequest(Frozen):
    plan: list[_Patch] = Field(default=[], max_length=MOST_STEPS)
    conclusions: list[_Patch] = Field(default=[], max_length=12)
    doubts: list[_Patch] = Field(default=[], max_length=12)
    follow_ups: list[_Patch] | None = Field(default=None, max_length=6)
    remove: list[str] = Field(default=[], max_length=40)
    reviewed: list[Section] = Field(default=[])
    base_revision: int | None = None
    final: bool = False

    @property
    def sections(self) -> tuple[Section, ...]:
        """Those that the model has brought up to date, or says are so."""
        named = {*self.model_fields_set, *self.reviewed}
        return tuple(section for section in SECTIONS if self.final or section in named)


def decide(
    state: State,
    request: UpdateRequest,
    checker: Checker,
    author: Author = "model",
    hidden: Collection[str] = (),
) -> Updated:
    """All of the request is accepted, or none of it.

    `hidden` is the evidence that the author may not read, and so may not refer to.
    """
    writer, is_person = _Writer(state, checker, author, hidden), author == "person"
    try:
        event = Updated(
            plan=writer.steps(request.plan),
            conclusions=writer.conclusions(request.conclusions),
            doubts=writer.patched(Doubt, "d", state.board.doubts, request.doubts),
            follow_ups=writer.follow_ups(request.follow_ups),
            removed=tuple(request.remove),
            synced=() if is_person else request.sections,
            revision=state.revision + 1,
        )
    except ValidationError as error:
        raise Refusal(f"{error.title}: {explain(error)}") from None
    if not request.sections and not event.removed:
        raise Refusal("The update changes and reviews nothing.")
    if problems := broken_rules(state, event, author, request.base_revision):
        raise Refusal(" ".join(problems))
    return event.model_copy(update={"conclusions": tuple(map(_no_surer, event.conclusions))})


class _Writer:
    """Makes items from one author's patches, with their references written out."""

    def __init__(
        self, state: State, checker: Checker, author: Author, hidden: Collection[str]
    ) -> None:
        self._state, self._checker, self._author, self._hidden = state, checker, author, hidden
        self._stamp = {"author": author, "turn": state.turn, "revision": state.revision + 1}

    def steps(self, patches: Sequence[_Patch]) -> tuple[Step, ...]:
        if self._author != "person":
            return self.patched(Step, "s", self._state.current_plan, patches)
        # A person edits the plan that they see, even if it is an earlier question's. Their new
        # steps outlast it, so these take ids that a later plan will not want.
        known = {step.id: step for step in self._state.board.plan}
        steps = []
        for step in self.patched(Step, "p", self._state.board.plan, patches):
            old = known.get(step.id, step)
            is_reworded = (step.title, step.note) != (old.title, old.note)
            author = "person" if is_reworded else old.author
            steps.append(step.model_copy(update={"turn": old.turn, "author": author}))
        return tuple(steps)

    def conclusions(self, patches: Sequence[_Patch]) -> tuple[Conclusion, ...]:
        checked = [self._checked(patch) for patch in patches]
        return self.patched(Conclusion, "c", self._state.board.conclusions, checked)

    def _checked(self, patch: _Patch) -> _Patch:
        set_by_code = ("figures", "facts", "breaches")
        patch = {k: v for k, v in patch.items() if v is not None and k not in set_by_code}
        standing = self._state.board.conclusions
        old = next((each for each in standing if each.id == patch.get("id")), None)
        text = patch.get("text", old.text if old else None)
        if old and text == old.text:
            has_references = any(each.basis == "reference" for each in old.figures)
            if has_references or "evidence_ids" not in patch:
                return patch
        # As they were given, since they may name rows.
        listed = patch.get("evidence_ids") or (old.evidence_ids if old else ())
        given = _Given.model_validate({"text": text, "evidence_ids": listed})
        implied = citations_in("".join(f"[{id_.strip('[] ')}]" for id_ in given.evidence_ids))
        answer = self._checker.answer(
            given.text, self._state.language, implied=implied, hidden=self._hidden
        )
        # A model that is asked for its answer again tends to repeat its conclusions with it.
        same = (c.id for c in standing if (c.text, c.author) == (answer.text, self._author))
        id_ = patch.get("id") or next(same, None)
        return patch | {
            "id": id_,
            "text": answer.text,
            "figures": answer.figures,
            "breaches": (),
            "facts": answer.facts,
        }

    def follow_ups(self, patches: Sequence[_Patch] | None) -> tuple[FollowUp, ...] | None:
        """The model's replace its earlier ones. A person adds to them, or changes one."""
        if patches is None:
            return None
        is_person = self._author == "person"
        known = {each.id: each for each in self._state.board.follow_ups if is_person}
        new = []
        for patch in patches:
            old = known.pop(str(patch.get("id")), None)
            fixed = {"id": old.id if old else "", "brief": None}
            new.append(FollowUp.model_validate(dict(old or {}) | self._fields(patch) | fixed))
        return (*known.values(), *new)

    def patched(
        self, kind: type[_ItemT], prefix: str, items: Sequence[_ItemT], patches: Sequence[_Patch]
    ) -> tuple[_ItemT, ...]:
        """A patch with a known id changes only the fields that it gives. Any other is new."""
        known = {item.id: item for item in items}
        taken = known.keys() | {str(patch.get("id")) for patch in patches}
        taken |= {step.id for step in self._state.board.plan if step.author == "person"}
        free_ids = (
            id_ for n in itertools.count(len(known) + 1) if (id_ := f"{prefix}{n}") not in taken
        )
        patched = []
        for patch in patches:
            id_ = str(patch.get("id") or next(free_ids))
            fields = dict(known.get(id_, {})) | self._fields(patch) | {"id": id_}
            patched.append(_with_cited_ids(kind.model_validate(fields)))
        return tuple(patched)

    def _fields(self, patch: _Patch) -> _Patch:
        fields = {name: value for name, value in patch.items() if value is not None}
        for name in _WORDED.intersection(fields):
            if isinstance(text := fields[name], str):
                fields[name] = self._checker.draft(text, self._state.language, hidden=self._hidden)
        return fields | self._stamp


def _with_cited_ids(item: _ItemT) -> _ItemT:
    """List as evidence whatever the item cites, in its text or by row."""
    listed = [id_.strip("[]").partition(".")[0] for id_ in item.evidence_ids]
    cited = [citation.evidence_id for citation in citations_of(item)]
    return item.model_validate({**dict(item), "evidence_ids": tuple(dict.fromkeys(listed + cited))})


def _no_surer(conclusion: Conclusion) -> Conclusion:
    """A conclusion whose figure fails is kept, so that it is seen, but never as supported."""
    if conclusion.unverified:
        return conclusion.model_copy(update={"confidence": "tentative"})
    return conclusion
