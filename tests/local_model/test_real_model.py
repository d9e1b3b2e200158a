"""What holds with any model, however weak. How well it answers is for `evaluate` to measure.

Opt-in: `python scripts/local_model.py python -m pytest tests/local_model -s`.
"""

import os

import pytest

import pathfinder_nb as pf
from pathfinder_nb.consultation.model_loop import MOST_MODEL_CALLS

MODEL = os.environ.get("LOCAL_TEST_MODEL")

pytestmark = pytest.mark.skipif(not MODEL, reason="needs the server of scripts/local_model.py")


def test_whatever_a_real_model_does_the_turn_ends_honestly(demo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATHFINDER_TURN_TIMEOUT", "900")
    consultation = pf.Consultation(MODEL, demo)
    turn = consultation.ask("How many units is CALC 10C, and what are its prerequisites?")
    print(turn, consultation.history.to_string(), sep="\n")

    assert 1 <= turn.usage.calls <= MOST_MODEL_CALLS and turn.usage.output_tokens
    assert turn.text and bool(turn.answer) == (turn.status == "answered")
    assert not any(markup in turn.answer for markup in ("{e", "<tool_call>", "</think>"))
    assert all(step.status != "in_progress" for step in consultation.board.plan)
    assert turn.facts or turn.notices or turn.clarification
    for figure in turn.figures:
        assert figure.ok or "Unverified" in turn.text
        if figure.has_tick and figure.cell.column:
            cell = figure.cell
            assert cell.column in consultation.evidence[cell.evidence_id].loc[cell.row]
            assert figure.basis == "reference"
    consultation.save(tmp_path / "c.json")
    assert pf.Consultation.load(tmp_path / "c.json").turns == consultation.turns
