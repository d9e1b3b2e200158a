import pytest

import pathfinder_nb as pf


def run(shell, line):
    return shell.run_line_magic("pathfinder", line)


@pytest.mark.slow
def test_the_flags_give_the_plan_that_python_gives(shell, tmp_path):
    made = run(
        shell,
        "plan code 120, COIN 1A --done CALC 10A=B+, CODE 10=in progress --start Winter 2027 "
        "--max-units 12 --ban DATA 30 --pin COIN 1A=Spring 2027 --summer 2027 --fail CODE 15 "
        f'--cautious --export "{tmp_path}/plan.xlsx"',
    )
    expected = pf.planning.plan(
        ["CODE120", "COIN1A"],
        {"CALC10A": "B+", "CODE10": "in progress"},
        pf.Catalog(demo=True),
        pf.Grades(demo=True),
        202701,
        12,
        ban="DATA30",
        pin={"COIN1A": 202703},
        summer=[2027],
        fail="CODE15",
        cautious=True,
    )
    assert made[["term", "course", "why"]].equals(expected[["term", "course", "why"]])
    assert (tmp_path / "plan.xlsx").exists()


@pytest.mark.slow
def test_the_record_is_the_consultations_unless_one_is_given(shell):
    shell.user_ns["mine"] = pf.Record({"CODE 15": "A", "CODE 20": "A"})
    assert len(run(shell, "plan CODE 30")) > 1
    assert list(run(shell, "plan CODE 30 --record mine")["course"]) == ["CODE30"]
    run(shell, "record $mine")
    assert list(run(shell, "plan CODE 30")["course"]) == ["CODE30"]
    assert run(shell, "next CODE")["course"].iloc[0] == "CODE30"
    assert run(shell, "unlocks CODE 15").set_index("course")["status"]["CODE30"] == "met"


def test_a_major_with_two_rules_needs_its_degree(shell):
    with pytest.raises(pf.AmbiguousNameError, match="--degree AB; --degree BS"):
        run(shell, "plan --major Mathematics")
    made = run(shell, "plan --major Mathematics --degree BS --done CALC 10A=A")
    assert list(made["course"]) == ["CALC10B", "CALC10C"]


def test_a_plan_shows_itself_as_a_board(shell, capsys):
    shell.run_cell("%pathfinder plan CODE 30 --start Fall 2026").raise_error()
    shown = capsys.readouterr().out
    assert "Fall 2026 · " in shown and "Demo campus" in shown and "Note:" not in shown


def test_a_checklist_uses_the_record_and_what_is_typed_beside_it(shell):
    run(shell, "record CALC 10A B+")
    rule = pf.CourseScope(demo=True).major_requirements("Computer Science").head(1)
    record = pf.Record({"CALC 10A": "B+", "CODE 10": "A"}, pf.Catalog(demo=True))
    expected = pf.planning.checklist(rule, record)
    checked = run(shell, "checklist Computer Science --done CODE 10=A")
    assert checked[["clause", "status"]].equals(expected[["clause", "status"]])
