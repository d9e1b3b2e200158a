"""From the model's request to change the board to an event, or to a refusal that says why."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from ...answers._checker import Checker
from ...core.text._citations import Citation, citations_in
from ...core.text._messages import explain
from ..record._events import Updated
from ..record._fold import apply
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

MOST_STEPS = 12

_ItemT = TypeVar("_ItemT", bound=CitingItem)
_Patch = dict[str, Any]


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
    state: State, request: UpdateRequest, checker: Checker, author: Author = "model"
) -> Updated:
    """All of the request is accepted, or none of it."""
    board, revision = state.board, state.revision + 1
    stamp = {"author": author, "turn": state.turn, "revision": revision}
    follow_ups, is_person = request.follow_ups, author == "person"
    # A person edits the plan that they see, even if it is an earlier question's.
    plan = board.plan if is_person else state.current_plan
    plan_stamp = stamp | {"turn": plan[0].turn} if plan else stamp
    kept = tuple(each for each in board.follow_ups if is_person or each.author == "person")
    try:
        conclusions = _patched(Conclusion, "c", board.conclusions, request.conclusions, stamp)
        event = Updated(
            plan=_patched(Step, "s", plan, request.plan, plan_stamp),
            conclusions=tuple(
                _checked(conclusion, patch, checker)
                for conclusion, patch in zip(conclusions, request.conclusions, strict=True)
            ),
            doubts=_patched(Doubt, "d", board.doubts, request.doubts, stamp),
            follow_ups=None
            if follow_ups is None
            else (
                *kept,
                *(FollowUp.model_validate(p | stamp | {"brief": None}) for p in follow_ups),
            ),
            removed=tuple(request.remove),
            synced=() if is_person else request.sections,
            revision=revision,
        )
    except ValidationError as error:
        raise Refusal(f"{error.title}: {explain(error)}") from None
    if not request.sections and not event.removed:
        raise Refusal("The update changes and reviews nothing.")
    problems = [*_conflicts(state, event, request.base_revision), *_problems(state, event)]
    if problems := problems + ([] if is_person else _trespasses(state, event)):
        raise Refusal(" ".join(problems))
    return event.model_copy(update={"conclusions": tuple(map(_no_surer, event.conclusions))})


def _patched(
    kind: type[_ItemT],
    prefix: str,
    items: Sequence[_ItemT],
    patches: Sequence[_Patch],
    stamp: Mapping[str, Any],
) -> tuple[_ItemT, ...]:
    """A patch with a known id changes only the fields that it gives; any other is a new item."""
    known = {item.id: item for item in items}
    taken = known.keys() | {str(patch.get("id")) for patch in patches}
    free_ids = (
        id_ for n in itertools.count(len(known) + 1) if (id_ := f"{prefix}{n}") not in taken
    )
    patched = []
    for patch in patches:
        # A model that is asked for its answer again tends to repeat its conclusions with it.
        text = patch.get("text")
        repeated = (
            i.id
            for i in items
            if isinstance(i, Conclusion) and i.text == text and i.author == stamp["author"]
        )
        id_ = str(patch.get("id") or next(repeated, None) or next(free_ids))
        old = dict(known[id_]) if id_ in known else {}
        given = {k: value for k, value in patch.items() if value is not None and k != "figures"}
        patched.append(_with_cited_ids(kind.model_validate({**old, **given, **stamp, "id": id_})))
    return tuple(patched)


def _with_cited_ids(item: _ItemT) -> _ItemT:
    """List as evidence whatever the item cites, in its text or by row."""
    listed = [id_.strip("[]").partition(".")[0] for id_ in item.evidence_ids]
    cited = [citation.evidence_id for citation in _citations(item)]
    return item.model_validate({**dict(item), "evidence_ids": tuple(dict.fromkeys(listed + cited))})


def _citations(item: CitingItem) -> list[Citation]:
    return citations_in("\n".join(value for _, value in item if isinstance(value, str)))


def _checked(conclusion: Conclusion, patch: _Patch, checker: Checker) -> Conclusion:
    if patch.get("text") is None and patch.get("evidence_ids") is None:
        return conclusion
    # As the model gave them, since they may name rows.
    listed = patch.get("evidence_ids") or conclusion.evidence_ids
    implied = citations_in("".join(f"[{id_.strip('[] ')}]" for id_ in listed))
    return conclusion.model_copy(
        update={"figures": checker.check(conclusion.text, implied).figures}
    )


def _no_surer(conclusion: Conclusion) -> Conclusion:
    """A conclusion whose figure fails is kept, so that it is seen, but never as supported."""
    if conclusion.unverified:
        return conclusion.model_copy(update={"confidence": "tentative"})
    return conclusion


def _conflicts(state: State, event: Updated, base: int | None) -> Iterator[str]:
    """Only a later change to something that this update also changes is a conflict."""
    if base is None:
        return
    board = state.board
    touched = {*event.removed, *(i.id for i in (*event.plan, *event.conclusions, *event.doubts))}
    items = (*state.current_plan, *board.conclusions, *board.doubts)
    changed = [item.id for item in items if item.id in touched and item.revision > base]
    if event.follow_ups is not None and any(each.revision > base for each in board.follow_ups):
        changed.append("follow_ups")
    if changed:
        yield f"{', '.join(changed)} changed after revision {base}; it is now {state.revision}."


def _trespasses(state: State, event: Updated) -> list[str]:
    touched = {*event.removed, *(i.id for i in (*event.plan, *event.conclusions, *event.doubts))}
    items = (*state.current_plan, *state.board.conclusions, *state.board.doubts)
    return [
        f"{item.id} is the user's own, so leave it as it is."
        for item in items
        if item.author == "person" and item.id in touched
    ]


def _problems(state: State, event: Updated) -> Iterator[str]:
    old, new = state.board, apply(state, event).board
    given = [*event.plan, *event.conclusions, *event.doubts]
    ids = [item.id for item in (*new.plan, *new.conclusions, *new.doubts)]
    if len({item.id for item in given}) < len(given) or len(set(ids)) < len(ids):
        yield "Two items have the same id."
    if len(new.plan) > MOST_STEPS and any(
        s.id not in {o.id for o in old.plan if o.turn == s.turn} for s in event.plan
    ):
        yield f"A plan has at most {MOST_STEPS} steps."
    removable = {item.id for item in (*old.plan, *old.conclusions)}
    for id_ in event.removed:
        if id_ not in removable:
            yield f"Cannot remove {id_}: only a step or a conclusion on the board. Resolve doubts."
    for item in given:
        yield from _citation_problems(state, item)


def _citation_problems(state: State, item: CitingItem) -> Iterator[str]:
    cited = []
    for citation in [*(Citation(id_, None) for id_ in item.evidence_ids), *_citations(item)]:
        if state.can_cite(citation):
            cited.append(state.evidence[citation.evidence_id])
        else:
            yield f"{item.id} cites {citation}, which does not exist, failed or was corrected."
    match item:
        case Step(status="completed") if not cited:
            yield f"Step {item.id} cannot be completed without evidence_ids."
        case Conclusion(confidence="supported") | Doubt(status="resolved"):
            if not any(
                e.status == "success" and not e.self_reported and not e.forum for e in cited
            ):
                yield (
                    f"{item.id} must cite evidence that has rows, and is not the student's own "
                    "word or forum opinion; or stay tentative or open."
                )
