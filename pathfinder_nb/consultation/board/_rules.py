"""What no change to the board may do, whoever asks for it."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.text._citations import Citation, citations_in
from ...core.text._language import say
from ..record._events import Updated
from ..record._fold import apply
from ..record._items import Author, CitingItem, Conclusion, Doubt, Step
from ..record._state import State

MOST_STEPS = 12


def broken_rules(state: State, event: Updated, author: Author, base: int | None) -> list[str]:
    """`base` is the revision that the author last saw, if they say."""
    found = [*_conflicts(state, event, base), *_overflow(state, event, author)]
    found += _bad_removals(state, event, author)
    for item in _items_of(event):
        found += _citation_problems(state, item)
    return found if author == "person" else found + _trespasses(state, event)


def citations_of(item: CitingItem) -> list[Citation]:
    return citations_in("\n".join(value for _, value in item if isinstance(value, str)))


def _items_of(event: Updated) -> list[CitingItem]:
    return [*event.plan, *event.conclusions, *event.doubts]


def _touched(state: State, event: Updated) -> list[CitingItem]:
    ids = {*event.removed, *(item.id for item in _items_of(event))}
    earlier = (s for s in state.board.plan if s.turn != state.turn and s.id in event.removed)
    items = (*earlier, *state.current_plan, *state.board.conclusions, *state.board.doubts)
    return [item for item in items if item.id in ids]


def _conflicts(state: State, event: Updated, base: int | None) -> Iterator[str]:
    """Only a later change to something that this update also changes is a conflict."""
    if base is None:
        return
    changed = [item.id for item in _touched(state, event) if item.revision > base]
    if event.follow_ups is not None and any(f.revision > base for f in state.board.follow_ups):
        changed.append("follow_ups")
    if changed:
        yield f"{', '.join(changed)} changed after revision {base}; it is now {state.revision}."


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


def _citation_problems(state: State, item: CitingItem) -> Iterator[str]:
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
        case Step(status="completed") if not cited:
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
