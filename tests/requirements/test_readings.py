import tomllib
from pathlib import Path

import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.errors import FileError
from pathfinder_nb.demo.program_pages import program_pages
from pathfinder_nb.requirements.programs import readings
from pathfinder_nb.requirements.programs.needs import Program
from tests.support.catalog_site import made_pages, site_of
from tests.support.programs import TWENTY, each_track, verdict

SAMPLE = Path(__file__).with_name("readings-format-1.toml")
SHIPPED = Path(readings.__file__).with_suffix(".toml")
TITLE = "Owl Studies, Bachelor of Science"
PAGE = """
Choose one: | 4
- OWL 141
- OWL 142
Three courses that go well together, such as: | 12
- OWL 1
- OWL 2
- OWL 101
- BAT 101
Three courses that span the fields. | 12
> Students must live near a wood.
== Day Track
OWL 150 | 4
== Night Track
OWL 160 | 4
== Field A
OWL 131
OWL 132
== Field B
BAT 131
BAT 132
"""


@pytest.fixture(autouse=True)
def sample(monkeypatch):
    monkeypatch.setenv("PATHFINDER_READINGS", str(SAMPLE))


def rows_of(page=PAGE, track="Day"):
    with site_of(made_pages({"OWL1": (4, "")}) | program_pages({TITLE: page})) as site:
        return Program.behind(pf.Catalog(site.origin).program(TITLE, track=track)).rows


def own_file(tmp_path, monkeypatch, body):
    path = tmp_path / "own.toml"
    path.write_text(f'format = 1\nby = "us"\n[[reading]]\n{body}')
    monkeypatch.setenv("PATHFINDER_READINGS", str(path))


@pytest.mark.parametrize(
    ("courses", "expected"),
    [
        ("OWL1 OWL110 BAT101", "met"),
        ("OWL101 OWL119 BAT120", "met"),
        ("OWL101 OWL199 BAT101", "unknown"),
        ("OWL101 OWL115 BAT101", "unmet"),
        ("OWL1 OWL2 BAT101", "unmet"),
        ("OWL1 OWL101 OWL110", "unmet"),
        ("OWL101 BAT1 BAT101", "unmet"),
    ],
)
def test_a_reading_of_format_1_decides_its_words(courses, expected):
    assert verdict(rows_of()[1].tree, courses) == expected


def test_a_reading_says_who_wrote_it_and_keeps_the_catalogs_words():
    need = rows_of()[1]
    assert need.words.startswith("Three courses that go well") and need.grades.minimum == "C-"
    assert need.reading.in_words().startswith("Read by the Owl Studies office as: Three, of")


def test_readings_go_by_track_and_the_same_words_may_have_two():
    day, night = ([row for row in rows_of(track=t) if row.reading][1:] for t in ("Day", "Night"))
    assert [(row.kind, row.units and row.units.least) for row in day] == [
        ("requirement", 12),
        ("shared", None),
        ("note", None),
    ]
    assert [row.kind for row in night] == ["approval", "note"] and not night[0].is_decided
    assert verdict(day[0].tree, "OWL131 BAT131 BAT132") == "met"
    assert verdict(day[0].tree, "OWL131 BAT131") == "unmet"
    assert verdict(day[1].tree, "OWL131 OWL102B") == verdict(day[1].tree, "OWL131 OWL141") == "met"


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("go well", "go badly", 1),
        ("- OWL 2\n", "", 1),
        ("such as: | 12", "such as: | 16", 1),
        ("== Field B", "== Field C", 2),
    ],
)
def test_a_reading_lapses_when_the_page_changes(old, new, place):
    need = rows_of(PAGE.replace(old, new))[place]
    assert need.reading is None and not need.is_decided


def test_an_offices_reading_takes_the_place_of_ours(tmp_path, monkeypatch):
    ours = rows_of()
    monkeypatch.setattr(readings, "_OURS", SAMPLE)
    body = f'program = "{TITLE}"\nfingerprint = "{ours[2].fingerprint}"\nsays = "OWL 5."\n'
    own_file(tmp_path, monkeypatch, body + 'courses = 1\nof = ["OWL 5"]')
    first, second, _ = (row for row in rows_of() if row.reading)
    assert (first.reading.by, second.reading.by) == ("the Owl Studies office", "us")
    assert verdict(second.tree, "OWL5") == "met"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('courses = 1\nof = ["any owl"]', "'any owl' is not a course"),
        ('of = ["OWL 1"]', "`of` goes with"),
        ('courses = 2\nof = ["listed"]\nat_most = [{ units = 4, of = ["OWL 1"] }]', "the same"),
        ('courses = 2\nof = ["listed"]\nat_least = [{ of = ["OWL 1"] }]', "`of` goes with"),
        ('choose = 2\noptions = [{ courses = 1, of = ["OWL 1"] }]', "`choose`"),
        ("options = [{}]", "`options`"),
        ("", "needs `of` or `options`"),
        ('corses = 1\nof = ["OWL 1"]', "corses"),
        ("courses = ", "line 7"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, monkeypatch, body, cause):
    start = f'program = "{TITLE}"\nfingerprint = "0123456789ab"\nsays = "Words."\n'
    own_file(tmp_path, monkeypatch, start + body + "\n")
    with pytest.raises(FileError, match=r"The readings in own\.toml cannot be used") as error:
        rows_of()
    assert cause in str(error.value)


def test_every_shipped_reading_is_used_and_called_a_models(real_catalog, monkeypatch):
    monkeypatch.delenv("PATHFINDER_READINGS")
    used = {
        (title, row.fingerprint, *row.reading)
        for title in TWENTY
        for program in each_track(real_catalog, title)
        for row in program.rows
        if row.reading
    }
    shipped = tomllib.loads(SHIPPED.read_text("utf-8"))["reading"]
    assert used == {
        (e["program"], e["fingerprint"], e["says"], "a language model") for e in shipped
    }
