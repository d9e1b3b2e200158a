"""Which cells are published with nobody asked."""

import ast
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfinder_nb.magics.commands import COMMANDS
from pathfinder_nb.sharing.notebooks.cleaning import Original
from pathfinder_nb.sharing.notebooks.statements import statements_in


def held(folder, *sources):
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := folder / "a.ipynb")
    return Original(path).held()


@pytest.mark.parametrize(
    "source",
    [
        "%load_ext pathfinder_nb\n%pathfinder demo\nimport pandas as pd, pathfinder_nb as pf",
        "%config Pathfinder.language = 'zh'",
        "df = %coursescope reviews --course MAT 21C --since 2022 --all\ndf.head(10)",
        "%pathfinder grades likely Winter 2027 --course ECS 36C",
        "%%consult\nWho is the best professor for ECS 150?",
        "quillfeather = cs.reviews('Quillfeather', limit=None)",
        "reviews.query('rating <= 2 and difficulty >= 4').sort_values('date', ascending=False)",
        "entries = [cs.catalog(c) for c in ['MAT 21A', 'MAT 21B']]",
        "best = best_to_take = cs.prerequisites('ECS 150', completed)",
        "%pathfinder next-student",
        "%pathfinder find --ge WE --season winter --no-prerequisites --sort gpa --limit 5",
        "%pathfinder find --subject ECS --min-gpa 3.5 --sort rating",
        "pf.planning.find_courses(catalog, ge='writing', sort='difficulty', grades=grades)",
        "%pathfinder catalog programs",
        "%pathfinder catalog program Economics, Bachelor of Arts",
        "%pathfinder catalog program Statistics --degree Minor",
        "majors = catalog.programs()\ncatalog.program('Computer Science', degree='BS')",
        "reviews = cs.reviews(course='MAT 21A')\npf.stats.compare(reviews)",
        "%pathfinder compare Economics; Statistics minor",
    ],
)
def test_a_public_query_is_published(tmp_path, source):
    assert held(tmp_path, source) == []


@pytest.mark.parametrize(
    "source",
    [
        "cs.catalog('MAT 21A')  # hard",
        "x = 917000005",
        "x = 2.13",
        "x = 'B+'",
        "x = {'MAT 21A': 1}",
        "grades = [1.0, 0.7]",
        "rows = [('MAT 21A', 1)]",
        "ilse = 1",
        "will = 1",
        "df.ilse",
        "import ilse",
        "f'{df} ilse'",
        "b'ilse'",
        "!ls",
        "cs.prerequisites('MAT 21C', ['MAT 21A'])",
        "courses = ['MAT 21A']\npf.Record(courses)",
        "%pathfinder plan MAT 21C --done MAT 21A",
        "%pathfinder brief --major Mathematics --gpa 2.1",
        "%pathfinder record MAT 21A",
        "%pathfinder find --open-to-me --done MAT 21A",
        "%pathfinder find --counts-for Economics",
        "%pathfinder find --subject MAT --without MAT 21A",
        "pf.planning.find_courses(catalog, open_to_me=True, major='Economics')",
        "pf.planning.find_courses(catalog, open_to_me=True, record=['MAT 21A'])",
        "%pathfinder review Fall 2027: MAT 21A",
        "pf.planning.review('Fall 2027: MAT 21A', None, catalog)",
        "%pathfinder plan ECS 150 --my-major Economics",
        "pf.planning.plan('ECS 150', None, catalog, major='Economics')",
        "pf.planning.progress(['MAT 21A'], catalog, 'Economics')",
        "pf.planning.compare(['MAT 21A'], catalog, 'Economics')",
        "from pathfinder_nb.planning import compare\ncompare(['MAT 21A'], catalog, 'Economics')",
        "pf.planning.near_minors(['MAT 21A'], catalog)",
        "pf.planning.progress(None, catalog, waivers='ECS 20')",
        "pf.planning.progress(None, catalog, advisor='Quillfeather')",
        "pf.planning.progress(None, catalog, substitutions={'ECS 20': 'MAT 108'})",
        "courses = ['ECS 20']\npf.planning.progress(None, catalog, waivers=courses)",
        "extra = {'waivers': 'ECS 20'}\npf.planning.progress(None, catalog, **extra)",
        "%pathfinder progress Economics --waivers ECS 20",
        "%pathfinder progress Economics --substitutions $x --advisor Quillfeather",
        "%pathfinder progress Economics --gpa 2.1",
        "%pathfinder compare Economics --done MAT 21A",
        "%pathfinder minors --record MAT 21A",
        "%pathfinder plan --program Economics --done MAT 21A",
        "%pathfinder my-major Economics",
        "c.programs = ['Economics']",
        "%consult I failed MAT 21A",
        "c.brief(gpa=2.6",
    ],
)
def test_anything_else_is_held(tmp_path, source):
    assert held(tmp_path, source) == [1]


def test_every_command_and_flag_is_a_known_word(tmp_path):
    commands = {name: " ".join(flags) for name, flags in COMMANDS.flags.items()}
    del commands["load"], commands["export"]  # these come with a file's name
    lines = [f"%pathfinder {name} {flags}" for name, flags in commands.items()]
    assert [lines[number - 1] for number in held(tmp_path, *lines)] == []


def test_our_own_notebooks_ship_passed():
    ours = [Original(path) for path in Path(__file__).parents[2].glob("notebooks/*.ipynb")]
    assert ours and [each.path.name for each in ours if each.held() or each.is_name_held] == []


PIECES = "%|%%|!|pathfinder |time |--done |$x|{|}|(|)|'|\n|\\\n| |=|x|#|\0|zqilse".split("|")  # noqa: SIM905


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_cell_is_read_with_all_its_words_or_not_at_all(source):
    found = statements_in(source)
    if found is not None and "#" not in source:
        assert source.count("zqilse") == "".join(ast.dump(e.tree) for e in found).count("zqilse")
