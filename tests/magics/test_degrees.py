import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.settings import Settings
from pathfinder_nb.magics.completion import completions

RECORD = "CALC 10A B+, CALC 10B B, CALC 20 B, CODE 10 A, CODE 15 A-, DATA 30 B, COIN 1A A-"
ECONOMICS, MINOR = "Economics, Bachelor of Arts", "Statistics, Minor"


def run(shell, line):
    return shell.run_line_magic("pathfinder", line)


def programs_of(progress):
    return [each for each in progress["major"].dropna().unique() if "," in each]


@pytest.fixture
def catalog():
    return pf.Catalog(demo=True)


@pytest.fixture
def record(shell):
    return run(shell, f"record {RECORD}")


def test_the_flags_give_the_progress_that_python_gives(shell, record, catalog, tmp_path):
    made = run(
        shell,
        "progress Mathematics --degree Bachelor of Science --track Applied Track --gpa 1.9 "
        "--substitutions CALC 10C=CODE 10 --waivers CALC 130, IGETC --advisor Jo Lee "
        f'--export "{tmp_path}/progress.html"',
    )
    expected = pf.planning.progress(
        record,
        catalog,
        "Mathematics: Applied",
        substitutions={"CALC 10C": "CODE 10"},
        waivers=["CALC 130", "IGETC"],
        advisor="Jo Lee",
        gpa=1.9,
    )
    columns = ["clause", "status", "reason", "adjusted"]
    assert made[columns].equals(expected[columns])
    assert "Jo Lee" in (tmp_path / "progress.html").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        f"{ECONOMICS}; {MINOR}",
        "Economics；Statistics minor",
        f'"{ECONOMICS}", "{MINOR}"',
        f"--program {ECONOMICS} --program {MINOR}",
        "Economics --program Statistics minor",
        "$names",
        "$economics Statistics minor",
    ],
)
def test_several_programs_are_told_apart(shell, catalog, words):
    shell.user_ns.update(names=[ECONOMICS, MINOR], economics=catalog.program("Economics"))
    assert programs_of(run(shell, f"progress {words}")) == [ECONOMICS, MINOR]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("progress Mathematics", "as in Mathematics: General Track"),
        ("plan --program Mathematics", "as in Mathematics: General Track"),
        ("progress Economics, Computer Science", "put a semicolon between them"),
        ("compare Economics, Computer Science", "put a semicolon between them"),
        ("progress Economics; Statistics --degree Minor", "write each in full"),
        ("progress Economics --gpa high", "from 0 to 4"),
        ("progress Economics --gpa 31", "from 0 to 4"),
        ("plan CODE 30 --program Economics", "Give one goal"),
        ("plan --major Mathematics --track Applied", "--track goes with --program"),
        ("plan --major $table", "plan --program"),
        ("roster advisees.csv --major $table", "rule for changing into it"),
        ("compare", "Name the majors or minors"),
        ("minors", "no record yet"),
    ],
)
def test_a_mistake_says_what_to_type(shell, catalog, line, remedy):
    shell.user_ns["table"] = catalog.program("Economics")
    with pytest.raises(pf.PathfinderError, match=remedy):
        run(shell, line)


@pytest.mark.slow
def test_the_remembered_major_serves_until_the_next_student(shell, record, capsys):
    run(shell, "my-major Mathematics")
    assert "Mathematics, Bachelor of Science" in capsys.readouterr().out
    assert "Applied" in programs_of(run(shell, "progress --track Applied"))[0]
    run(shell, "my-major Economics; Statistics minor")
    assert programs_of(run(shell, "progress")) == [ECONOMICS, MINOR]
    assert "COIN100" in set(run(shell, "plan")["course"])
    assert list(run(shell, "compare Computer Science")["program"])[:2] == [ECONOMICS, MINOR]
    run(shell, "next-student")
    assert programs_of(run(shell, "progress")) == []


def test_the_remembered_major_decides_a_restriction_until_it_is_cleared(shell):
    def findings():
        return " ".join(run(shell, "review Fall 2027: CODE 190")["finding"])

    without = findings()
    run(shell, "my-major Economics")
    assert "Economics" in findings()
    run(shell, "my-major clear")
    assert findings() == without


def test_a_brief_takes_a_program(shell, record):
    run(shell, f"brief --program {ECONOMICS}")
    assert "Economics" in run(shell, "workbench").turns[-1].text


def test_progress_says_what_it_was_not_given(shell, capsys):
    assert programs_of(run(shell, "progress")) == []
    said = capsys.readouterr().out
    assert "no record yet" in said and "No major is named" in said


@pytest.mark.slow
def test_a_program_is_planned_to_the_degree_and_a_major_to_its_rule(shell, record):
    shell.user_ns["p"] = run(shell, "progress Economics")
    named, given, rule = (
        run(shell, f"plan {goal} --start Fall 2027")
        for goal in ("--program Economics", "$p", "--major Economics")
    )
    assert named[["term", "course", "units"]].equals(given[["term", "course", "units"]])
    assert named["units"].sum() + record.units >= 180
    assert list(rule["course"]) == ["COIN1B"]


@pytest.mark.slow
def test_progress_keeps_its_own_record_beside_the_consultations(shell, record):
    shell.user_ns["p"] = run(shell, "progress Economics --done CALC 10A=A")
    assert {"COIN1A", "COIN1AV"} & set(run(shell, "plan $p")["course"])
    assert "CALC10B" in set(run(shell, "next --goal $p")["course"])


@pytest.mark.slow
def test_a_comparison_is_said_in_words_too(shell, record, catalog, capsys):
    made = run(shell, "compare Economics; Statistics minor --start Fall 2027 --max-units 20")
    assert list(made["program"]) == [ECONOMICS, MINOR]
    assert made["may_change"][0] == "unmet" and pd.isna(made["may_change"][1])
    said = capsys.readouterr().out
    assert f"finish in {made['finish'][0]}" in said and "never the registrar's audit" in said
    assert said.count("The rule for changing into it: not met.") == 1


def test_minors_lists_those_that_are_near_or_says_that_none_is(shell, record, capsys):
    assert MINOR in set(run(shell, "minors")["program"])
    assert run(shell, "minors --done WORD 1=A").empty
    assert "No minor is within" in capsys.readouterr().out


def test_the_catalog_has_its_programs(shell):
    assert MINOR in set(run(shell, "catalog programs")["program"])
    assert set(run(shell, f"catalog program {ECONOMICS}")["program"]) == {ECONOMICS}
    assert set(run(shell, "catalog program Mathematics: Applied")["track"]) == {"Applied Track"}


def test_tab_completes_the_commands_and_their_flags():
    assert completions("pathfinder", "prog") == ["progress"]
    assert completions("pathfinder", "progress Economics --wa") == ["--waivers"]
    assert completions("pathfinder", "plan --pr") == ["--program"]
    assert completions("pathfinder", "catalog prog") == ["programs", "program"]


def test_every_setting_can_be_given_to_config(shell):
    magics = shell.magics_manager.registry["Pathfinder"]
    assert set(Settings.model_fields) <= set(magics.trait_names(config=True))
