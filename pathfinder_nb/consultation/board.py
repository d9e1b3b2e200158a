"""Changes to the board, by the model or by a person, and the rules that both must pass."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from ..assistant.arguments import read_request
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.messages import explain
from ..evidence.store import Frozen, Refusal
from ..evidence.verifying import Checker
from ..evidence.wording import Citation, citations_in
from .events import (
    SECTIONS,
    Author,
    CitingItem,
    Conclusion,
    Doubt,
    FollowUp,
    Section,
    Step,
    Updated,
)
from .fold import apply
from .log import Log
from .outdated import is_on_a_correction
from .state import State

# What no change to the board may do, whoever asks for it.

MOST_STEPS = 12


def broken_rules(state: State, event: Updated, author: Author) -> list[str]:
    found = list(_overflow(state, event, author))
    found += _bad_removals(state, event, author)
    for item in _items_of(event):
        if not (author == "person" and _was_on_a_correction(state, item)):
            found += _citation_problems(state, item, author)
    return found if author == "person" else found + _trespasses(state, event)


def _was_on_a_correction(state: State, item: CitingItem) -> bool:
    return any(
        each.id == item.id and is_on_a_correction(state, each) for each in state.board.doubts
    )


def citations_of(item: CitingItem) -> list[Citation]:
    return citations_in("\n".join(value for _, value in item if isinstance(value, str)))


def _items_of(event: Updated) -> list[CitingItem]:
    return [*event.plan, *event.conclusions, *event.doubts]


def _touched(state: State, event: Updated) -> list[CitingItem]:
    ids = {*event.removed, *(item.id for item in _items_of(event))}
    earlier = (s for s in state.board.plan if s.turn != state.turn and s.id in event.removed)
    items = (*earlier, *state.current_plan, *state.board.conclusions, *state.board.doubts)
    return [item for item in items if item.id in ids]


def _trespasses(state: State, event: Updated) -> list[str]:
    own = [item.id for item in _touched(state, event) if item.author == "person"]
    own += [f.id for f in state.board.follow_ups if f.author == "person" and f.id in event.removed]
    return [f"{id_} is the user's own, so leave it as it is." for id_ in own]


def _overflow(state: State, event: Updated, author: Author) -> Iterator[str]:
    new, given = apply(state, event).board, _items_of(event)
    ids = [item.id for item in (*new.plan, *new.conclusions, *new.doubts)]
    if len({item.id for item in given}) < len(given) or len(set(ids)) < len(ids):
        yield say("Two items have the same id.", "有两个条目的编号相同。")
    # A person's steps stay for good, so they must not use up the model's room.
    steps = [step for step in new.plan if (step.author == "person") == (author == "person")]
    known = {(step.id, step.turn) for step in state.board.plan}
    if len(steps) > MOST_STEPS and any((s.id, s.turn) not in known for s in event.plan):
        yield say(f"A plan has at most {MOST_STEPS} steps.", f"计划最多只能有 {MOST_STEPS} 步。")


def _bad_removals(state: State, event: Updated, author: Author) -> Iterator[str]:
    board = state.board
    removable = {item.id for item in (*board.plan, *board.conclusions)}
    removable |= {follow_up.id for follow_up in board.follow_ups}
    removable |= {doubt.id for doubt in board.doubts if doubt.author == author == "person"}
    for id_ in event.removed:
        if id_ not in removable:
            yield say(
                f"Cannot remove {id_[:80]}: only a step, a conclusion, a follow-up or a person's "
                "own doubt on the board. Resolve other doubts.",
                f"无法移除 {id_[:80]}：只能移除看板上的步骤、结论、追问或自己添加的疑点。"
                "其他疑点请标为已解决。",
            )


def _citation_problems(state: State, item: CitingItem, author: Author) -> Iterator[str]:
    cited = []
    for citation in [*(Citation(id_, None) for id_ in item.evidence_ids), *citations_of(item)]:
        if state.can_cite(citation):
            cited.append(state.evidence[citation.evidence_id])
        else:
            yield say(
                f"{item.id} cites {citation}, which does not exist, failed or was corrected.",
                f"{item.id} 引用了 {citation}，但它不存在、查询失败或已被更正。",
            )
    is_backed = any(e.status == "success" and not e.self_reported and not e.forum for e in cited)
    match item:
        # A person ticks off what they have done, such as seeing an advisor.
        case Step(status="completed") if not cited and author != "person":
            yield say(
                f"Step {item.id} cannot be completed without evidence_ids.",
                f"步骤 {item.id} 没有证据（evidence_ids），不能标为完成。",
            )
        case Conclusion(confidence="supported") | Doubt(status="resolved") if not is_backed:
            yield say(
                f"{item.id} must cite evidence that has rows, and is not the student's own "
                "word or forum opinion; or stay tentative or open.",
                f"{item.id} 必须引用有数据的证据，且不能只是学生自述或论坛观点；"
                "否则只能保持待定或未解决。",
            )


# From the model's request to change the board to an event, or to a refusal that says why.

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

    @property
    def sections(self) -> tuple[Section, ...]:
        """Those that the model has brought up to date, or says are so."""
        named = {*self.model_fields_set, *self.reviewed}
        return tuple(section for section in SECTIONS if section in named)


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
    if problems := broken_rules(state, event, author):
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
        former = self._state.former_board
        taken |= {item.id for item in (*former.conclusions, *former.doubts)}
        taken |= {step.id for step in former.plan if step.author == "person"}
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


# A person's changes to the board. They pass the same checks as the model's.


def add_item(log: Log, section: str, fields: Mapping[str, Any]) -> str:
    name = re.sub("[- ]", "_", str(section).strip().lower())
    name = {"step": "plan"}.get(name, name if name in SECTIONS else f"{name}s")
    if name not in SECTIONS:
        names = ", ".join(SECTIONS)
        raise InvalidArgumentError(say(f"The sections are {names}.", f"可用的栏目有 {names}。"))
    if "id" in fields:
        raise InvalidArgumentError(
            say(
                "A new item is given its id. To change one, use edit.",
                "新条目的编号会自动生成。要修改已有条目，请用 edit。",
            )
        )
    event = _apply(log, {name: [_patch(fields)]})
    if event.follow_ups:
        question, standing = event.follow_ups[-1].question, log.state.board.follow_ups
        return next(f.id for f in standing if (f.question, f.author) == (question, "person"))
    return next(item.id for item in (*event.plan, *event.conclusions, *event.doubts))


def edit_item(log: Log, item_id: str, fields: Mapping[str, Any]) -> None:
    for section in SECTIONS:
        if any(item.id == item_id for item in getattr(log.state.board, section)):
            _apply(log, {section: [_patch(fields) | {"id": item_id}]})
            return
    name = str(item_id)[:80]
    raise InvalidArgumentError(
        say(
            f"There is no item {name} on this student's board.",
            f"这位学生的看板上没有条目 {name}。",
        )
    )


def remove_item(log: Log, item_id: str) -> None:
    _apply(log, {"remove": [item_id]})


def _patch(fields: Mapping[str, Any]) -> dict[str, Any]:
    patch = dict(fields)
    if isinstance(ids := patch.get("evidence_ids"), str):
        patch["evidence_ids"] = re.findall(r"[^\s,;，\[\]]+", ids.lower())
    return patch


def _apply(log: Log, changes: Mapping[str, Any]) -> Updated:
    try:
        event = decide(log.state, read_request(UpdateRequest, changes), log.checker, "person")
    except Refusal as refusal:
        raise InvalidArgumentError(str(refusal)) from None
    log.add(event)
    return event
