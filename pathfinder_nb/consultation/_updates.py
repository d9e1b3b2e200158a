"""From the model's request to change the board to an event, or to a refusal that says why."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from ..core._citations import Citation, citations_in
from ..core._messages import explain
from ._events import Updated
from ._items import CitingItem, Conclusion, Doubt, FollowUp, Frozen, Step
from ._state import State, apply

MOST_STEPS = 12

_ItemT = TypeVar("_ItemT", bound=CitingItem)
_Patch = dict[str, Any]


class Refusal(Exception):
    """The model broke a rule. It is told so, and nothing is recorded."""


class UpdateRequest(Frozen):
    plan: list[_Patch] = Field(default=[], max_length=MOST_STEPS)
    conclusions: list[_Patch] = Field(default=[], max_length=12)
    doubts: list[_Patch] = Field(default=[], max_length=12)
    follow_ups: list[_Patch] | None = Field(default=None, max_length=6)
    remove: list[str] = Field(default=[], max_length=40)
    final: bool = False


def read_request(arguments: Mapping[str, Any]) -> UpdateRequest:
    try:
        return UpdateRequest(**{k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        raise Refusal(explain(error)) from None


def decide(state: State, request: UpdateRequest) -> Updated:
    """All of the request is accepted, or none of it."""
    board, stamp = state.board, {"author": "model", "turn": state.turn}
    follow_ups = request.follow_ups
    try:
        event = Updated(
            plan=_patched(Step, "s", state.current_plan, request.plan, stamp),
            conclusions=_patched(Conclusion, "c", board.conclusions, request.conclusions, stamp),
            doubts=_patched(Doubt, "d", board.doubts, request.doubts, stamp),
            follow_ups=None
            if follow_ups is None
            else tuple(FollowUp.model_validate(patch | stamp) for patch in follow_ups),
            removed=tuple(request.remove),
        )
    except ValidationError as error:
        raise Refusal(f"{error.title}: {explain(error)}") from None
    if problems := list(_problems(state, event)):
        raise Refusal(" ".join(problems))
    return event


def _patched(
    kind: type[_ItemT],
    prefix: str,
    items: Sequence[_ItemT],
    patches: Sequence[_Patch],
    stamp: _Patch,
) -> tuple[_ItemT, ...]:
    """A patch with a known id changes only the fields that it gives; any other is a new item."""
    known = {item.id: item for item in items}
    taken = known.keys() | {str(patch.get("id")) for patch in patches}
    free_ids = (id_ for n in itertools.count(1) if (id_ := f"{prefix}{n}") not in taken)
    patched = []
    for patch in patches:
        id_ = str(patch.get("id") or next(free_ids))
        old = known[id_].model_dump() if id_ in known else {}
        given = {name: value for name, value in patch.items() if value is not None}
        patched.append(_with_cited_ids(kind.model_validate(old | given | stamp | {"id": id_})))
    return tuple(patched)


def _with_cited_ids(item: _ItemT) -> _ItemT:
    """List as evidence whatever the item cites, in its text or by row."""
    listed = [id_.strip("[]").partition(".")[0] for id_ in item.evidence_ids]
    cited = [citation.evidence_id for citation in _citations(item)]
    return item.model_copy(update={"evidence_ids": tuple(dict.fromkeys(listed + cited))})


def _citations(item: CitingItem) -> list[Citation]:
    return citations_in("\n".join(value for _, value in item if isinstance(value, str)))


def _problems(state: State, event: Updated) -> Iterator[str]:
    old, new = state.board, apply(state, event).board
    given = [*event.plan, *event.conclusions, *event.doubts]
    ids = [item.id for item in (*new.plan, *new.conclusions, *new.doubts)]
    if len({item.id for item in given}) < len(given) or len(set(ids)) < len(ids):
        yield "Two items have the same id."
    if len(new.plan) > MOST_STEPS and len(new.plan) > len(state.current_plan):
        yield f"A plan has at most {MOST_STEPS} steps."
    if sum(step.status == "in_progress" for step in new.plan) > 1:
        yield "Only one step may be in_progress."
    removable = {item.id for item in (*old.plan, *old.conclusions)}
    for id_ in event.removed:
        if id_ not in removable:
            yield f"Cannot remove {id_}: only a step or a conclusion on the board. Resolve doubts."
    for item in given:
        yield from _citation_problems(state, item)


def _citation_problems(state: State, item: CitingItem) -> Iterator[str]:
    statuses = set()
    for citation in [*(Citation(id_, None) for id_ in item.evidence_ids), *_citations(item)]:
        if not can_cite(state, citation):
            yield f"{item.id} cites {citation}, which does not exist or failed."
        else:
            statuses.add(state.evidence[citation.evidence_id].status)
    match item:
        case Step(status="completed") if not statuses:
            yield f"Step {item.id} cannot be completed without evidence_ids."
        case Conclusion(confidence="supported") | Doubt(status="resolved"):
            if "success" not in statuses:
                yield f"{item.id} must cite evidence that has rows, or stay tentative or open."


def can_cite(state: State, citation: Citation) -> bool:
    evidence = state.evidence.get(citation.evidence_id)
    if evidence is None or evidence.status == "error":
        return False
    return citation.row is None or 1 <= citation.row <= evidence.rows
