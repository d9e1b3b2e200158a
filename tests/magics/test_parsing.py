import contextlib

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.magics.binder import bind, split_words
from pathfinder_nb.magics.extension import rewrite_magics
from tests.support.internals import queries_of

QUERIES = queries_of(pf.CourseScope)


def parse(method, line):
    row = pd.Series({"course": "ECS20", "full name": "Ty Feng"})
    return bind(QUERIES[method], split_words(line, {"ids": [1, 2], "who": "Ty Feng", "row": row}))


@pytest.mark.parametrize(
    ("method", "line", "expected"),
    [
        ("professor", "O'Neil", {"professor": "O'Neil"}),
        ("professor", "“Ty　Feng”", {"professor": "Ty　Feng"}),
        ("professor", "Ty　Feng", {"professor": ["Ty Feng"]}),
        ("professor", "'Sean O'Neil'", {"professor": "Sean O'Neil"}),
        ("professor", 'Ty Feng，"Lee, Ann"', {"professor": ["Ty Feng", "Lee, Ann"]}),
        ("professor", "$ids {who}", {"professor": [1, 2, "Ty Feng"]}),
        ("search", "linear algebra --limit=5  # why not", {"q": "linear algebra", "limit": "5"}),
        ("search", "--limit 5 C# for $40", {"q": "C# for $40", "limit": "5"}),
        ("course_stats", "ECS 20 Ty Feng", {"course": ["ECS 20"], "professor": ["Ty Feng"]}),
        ("course_stats", "MAT21A 123", {"course": "MAT21A", "professor": "123"}),
        ("course_stats", "ECS 20 Li", {"course": ["ECS 20"], "professor": "Li"}),
        (
            "course_stats",
            "MAT 21 C, ECS 20 7",
            {"course": ["MAT 21 C", "ECS 20"], "professor": "7"},
        ),
        ("reviews", '--course "ECS 20" --all', {"course": "ECS 20", "limit": None}),
        ("reviews", "—course ECS 20 Ty Feng", {"course": ["ECS 20"], "professor": ["Ty Feng"]}),
        ("reviews", "--course AB1 --course AB2", {"course": ["AB1", "AB2"]}),
        ("reviews", "7 --include-raw", {"professor": "7", "include_raw": True}),
        ("search_reviews", 'curve, "no slides"', {"terms": ["curve", "no slides"]}),
        ("search", "{row.course}", {"q": "ECS20"}),
        ("search", '"{row.course}"', {"q": "{row.course}"}),
        ("professor", "{row['full name']} $ids[-1]", {"professor": ["Ty Feng", 2]}),
        ("majors", "", {}),
    ],
)
def test_lines_as_people_type_them(method, line, expected):
    assert parse(method, line) == expected


@pytest.mark.parametrize(
    ("method", "line", "cause"),
    [
        ("professor", '"Ty Feng', "not closed"),
        ("professor", "$nobody", "no variable nobody"),
        ("search", "{row.title}", "row has no .title"),
        ("search", "{row.count}", "is a method"),
        ("search", "{who.lower()}", "in a variable first"),
        ("search", "ECS{ids[0] + 1}", "in a variable first"),
        ("course_stats", "ECS 20", "Give PROFESSOR"),
        ("reviews", "7 --sinse 2024", "Did you mean --since"),
        ("reviews", "7 --since", "needs a value"),
        ("reviews", "7 --limit 5 --all", "set twice"),
        ("reviews", "--professor 7 --since May 2024", "'2024' is left over"),
        ("catalog", "AB1 --all", "no --all"),
    ],
)
def test_a_bad_line_names_its_fault(method, line, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        parse(method, line)


PIECES = [
    "--course",
    "--limit",
    "--all",
    "--professor",
    "ECS",
    "20",
    ",",
    '"',
    "'",
    "$ids",
    " ",
    "é",
]


@given(st.sampled_from(list(QUERIES)), st.lists(st.sampled_from(PIECES)).map(" ".join) | st.text())
def test_any_line_binds_to_known_parameters_or_is_refused(method, line):
    with contextlib.suppress(pf.InvalidArgumentError):
        assert parse(method, line).keys() <= QUERIES[method].signature.parameters.keys()


@given(st.text().filter(lambda text: not set(text) & set('"“”＂')))
def test_quoted_text_comes_through_unchanged(text):
    assert [word.value for word in split_words(f'"{text}"', {})] == [text]


def test_a_question_inside_a_string_is_left_alone():
    lines = ['text = """\n', "%consult Is it hard?\n", '"""\n']
    assert rewrite_magics(lines) == lines
