import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.evidence.pruning import without_failures
from pathfinder_nb.evidence.verifying import Checker

HEAD = "| Course | Units |\n|-|-|\n"
RIGHT, WRONG = "CALC 10C has {e1.1.units}.", "CALC 10C has 9 units [e1.1]."


@pytest.fixture(scope="module")
def checker():
    checker = Checker()
    checker.add_evidence("e1", pf.CourseScope(demo=True).catalog(["CALC 10C", "CODE 30"]))
    return checker


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{RIGHT} {WRONG} Good luck.", f"{RIGHT} Good luck."),
        (f"{WRONG} {RIGHT}", RIGHT),
        (f"- {WRONG}\n- {RIGHT}\n- {WRONG}\n- Go.", f"- {RIGHT}\n- Go."),
        (f"{HEAD}| CALC 10C | 9 [e1.1] |\n| CODE 30 | 4 [e1.2] |", f"{HEAD}| CODE 30 | 4 [e1.2] |"),
        (f"So:\n\n{HEAD}| CALC 10C | 9 [e1.1] |\n\nGo.", "So:\n\nGo."),
        (f"**{WRONG} Take it** soon.", "Take it soon."),
        ("它有 9 学分 [e1.1]。加油。", "加油。"),
        ("It has {e1.1.credits}. See [e7].", ""),
    ],
)
def test_only_what_fails_is_taken_out(checker, text, left):
    kept, removed = without_failures(checker, text, "en")
    assert kept == left and removed


PIECES = [RIGHT, WRONG, HEAD, *'\n|"#>- ', "\n\n", "1. ", "{e1.", "[e9]", "9 units", "CODE 99"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_whatever_is_left_passes(checker, text):
    kept, removed = without_failures(checker, text, "en")
    assert checker.answer(kept, "en").ok and (removed or kept == text)
