import contextlib
import functools

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfinder_nb.assistant.arguments import read_request
from pathfinder_nb.consultation.board import UpdateRequest, add_item, decide, edit_item, remove_item
from pathfinder_nb.consultation.events import Asked, Ended, QueryEnded, QueryStarted
from pathfinder_nb.consultation.fold import apply
from pathfinder_nb.consultation.log import Log
from pathfinder_nb.consultation.replies import record_correction, record_reply
from pathfinder_nb.consultation.state import State
from pathfinder_nb.evidence.store import Refusal


def log_with_evidence():
    """e1 has two rows, e2 is empty and e3 failed."""
    log = Log()
    log.add(Asked(question="?"))
    for frame in [pd.DataFrame({"units": [4, 5]}), pd.DataFrame({"units": []}), None]:
        evidence = log.new_evidence(frame, title="t")
        log.add(QueryStarted(title="t"))
        log.add(QueryEnded(title="t", evidence=evidence))
    return log


def update(log, **request):
    log.add(decide(log.state, read_request(UpdateRequest, request), log.checker))


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"conclusions": [{"text": "x", "evidence_ids": ["e9"]}]}, "cites e9"),
        ({"conclusions": [{"text": "x [e1.3]"}]}, "cites e1.3"),
        ({"conclusions": [{"text": "x [e3]"}]}, "cites e3"),
        ({"conclusions": [{"text": "x [e2]", "confidence": "supported"}]}, "has rows"),
        ({"plan": [{"title": "x", "status": "completed"}]}, "without evidence"),
        ({"plan": [{"id": "a", "title": "x"}] * 2}, "same id"),
        ({"doubts": [{"claim": "x", "next_action": "y", "status": "resolved"}]}, "has rows"),
        ({"doubts": [{"claim": "x"}]}, "next_action"),
        ({"remove": ["nothing"]}, "Cannot remove"),
        ({"goal": "x"}, "goal"),
    ],
)
def test_an_update_that_breaks_a_rule_is_refused(request_, cause):
    with pytest.raises(Refusal, match=cause):
        update(log_with_evidence(), **request_)


def test_an_update_changes_only_the_fields_and_items_that_it_names():
    log = log_with_evidence()
    update(log, plan=[{"title": "first"}, {"title": "second"}])
    update(log, plan=[{"id": "s1", "status": "completed", "evidence_ids": ["e2"]}])
    assert [(step.title, step.status) for step in log.state.board.plan] == [
        ("first", "completed"),
        ("second", "pending"),
    ]


def test_a_section_stays_stale_until_it_is_changed_or_reviewed():
    log = log_with_evidence()
    update(log, conclusions=[{"text": "one"}])
    assert log.state.board.stale == ("follow_ups", "doubts")
    update(log, reviewed=["follow_ups", "doubts"])
    assert log.state.board.stale == ()


def test_a_conclusion_with_a_wrong_figure_is_kept_but_never_supported():
    log = log_with_evidence()
    update(log, conclusions=[{"text": "It has 5 units [e1.1].", "confidence": "supported"}])
    (wrong,) = log.state.board.conclusions
    assert (wrong.confidence, wrong.unverified[0].cell.value) == ("tentative", "4")
    update(log, conclusions=[{"id": "c1", "confidence": "supported"}])
    assert log.state.board.conclusions[0].confidence == "tentative"


def patches(text, **choices):
    optional = {name: st.sampled_from(values) for name, values in choices.items()}
    optional["id"] = st.sampled_from(["s1", "c1", "d1", "x"])
    optional["evidence_ids"] = st.lists(st.sampled_from(["e1", "e1", "e2", "e3", "e9"]), max_size=1)
    required = {name: st.just("text") for name in text}
    return st.lists(st.fixed_dictionaries(required, optional=optional), max_size=2)


REQUESTS = st.fixed_dictionaries(
    {},
    optional={
        "plan": patches(["title"], status=["pending", "in_progress", "completed"]),
        "conclusions": patches(["text"], confidence=["supported", "tentative"]),
        "doubts": patches(["claim", "next_action"], status=["open", "resolved"]),
        "remove": st.lists(st.sampled_from(["s1", "c1", "d1"]), max_size=1),
    },
)


@given(st.lists(REQUESTS, max_size=12))
def test_whatever_is_asked_the_board_stays_true_and_replays(requests):
    log = log_with_evidence()
    for request in requests:
        doubts_before = {doubt.id for doubt in log.state.board.doubts}
        with contextlib.suppress(Refusal):
            update(log, **request)
        board = log.state.board
        items = [*board.plan, *board.conclusions, *board.doubts]
        assert len({item.id for item in items}) == len(items)
        assert all(set(item.evidence_ids) <= {"e1", "e2"} for item in items)
        assert all("e1" in c.evidence_ids for c in board.conclusions if c.confidence == "supported")
        assert doubts_before <= {doubt.id for doubt in board.doubts}
    assert functools.reduce(apply, log.events, State()) == log.state


def test_what_a_person_wrote_outlasts_the_next_plan_until_they_remove_it():
    log = log_with_evidence()
    update(log, plan=[{"title": "first"}], follow_ups=[{"question": "Old?"}])
    edit_item(log, "s1", {"title": "reworded"})
    own = [
        add_item(log, "plan", {"title": "mine"}),
        add_item(log, "follow_ups", {"question": "Mine?"}),
        add_item(log, "doubts", {"claim": "x", "next_action": "y"}),
    ]
    log.add(Asked(question="Next?"))
    update(log, plan=[{"id": "s1", "title": "next"}], follow_ups=[{"question": "New?"}])
    assert [step.title for step in log.state.board.plan] == ["reworded", "mine", "next"]
    assert [each.question for each in log.state.board.follow_ups] == ["Mine?", "New?"]
    for id_ in own:
        with pytest.raises(Refusal, match="user's own"):
            update(log, remove=[id_])
        remove_item(log, id_)
    board = log.state.board
    assert (len(board.plan), len(board.follow_ups), board.doubts) == (2, 1, ())


def test_a_conclusion_is_written_in_references_and_keeps_its_tick_when_it_is_repeated():
    log = log_with_evidence()
    for _ in range(2):
        update(log, conclusions=[{"text": "It has {e1.2.units}."}])
    (conclusion,) = log.state.board.conclusions
    update(log, conclusions=[{"id": "c1", "text": conclusion.text, "evidence_ids": ["e1"]}])
    (conclusion,) = log.state.board.conclusions
    assert conclusion.text == "It has 5 [e1.2]." and conclusion.figures[0].has_tick
    assert [fact.text for fact in conclusion.facts] == ["Your own data: units: 5"]


def test_a_correction_flags_the_advice_that_used_the_answer_and_no_later_turn():
    log = Log()
    log.add(Asked(question="What should I take?"))
    log.add(Ended(status="needs_input", clarification={"question": "Major?", "reason": "x"}))
    record_reply(log, "Art")
    for answer in ["Take art.", "It has no prerequisites.", "As you said [e1], art."]:
        log.add(Ended(status="answered", answer=answer))
        log.add(Asked(question="And?"))
    record_correction(log, "e1", "Music")
    assert [turn.is_outdated for turn in log.state.turns] == [True, False, True, False]
    assert [doubt.turn for doubt in log.state.board.doubts] == [1]
