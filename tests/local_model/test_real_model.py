"""Opt-in: `python scripts/local_model.py python run.py test tests/local_model -s`."""

import os
import re

import pytest

import pathfinder_nb as pf

MODEL = os.environ.get("LOCAL_TEST_MODEL")

pytestmark = pytest.mark.skipif(not MODEL, reason="needs the server of scripts/local_model.py")


def test_a_real_model_looks_up_the_catalog(real):
    """This proves the wiring. So small a model can still misreport the prerequisites."""
    consultation = pf.Consultation(MODEL, real)
    turn = consultation.ask("How many units is MAT 21C, and what are its prerequisites?")
    print(turn, consultation.board, sep="\n")

    assert turn.status == "answered"
    assert consultation.evidence["e1"].loc[1, "course"] == "MAT21C"
    assert [step.status for step in consultation.board.plan] == ["completed"]
    assert re.search(r"\b4[ -]unit", turn.text)
