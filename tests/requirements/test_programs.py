"""The reader of programs. A page is written in the lines of `demo.program_pages`."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError
from pathfinder_nb.demo.program_pages import page_of, program_pages
from pathfinder_nb.requirements.programs.names import Title
from pathfinder_nb.requirements.programs.needs import Source
from pathfinder_nb.requirements.programs.reader import ProgramReader
from pathfinder_nb.requirements.tree import all_of
from pathfinder_nb.sources.catalog.program_markup import read_program_page
from tests.support.catalog_site import made_pages, site_of
from tests.support.programs import TWENTY, each_track, lost_rows, real_programs, verdict

TITLE = "Owl Studies, Bachelor of Science"
SUBJECTS = {"OWL": "Owl Studies", "BAG": "Bat Studies", "BAT": "Bat Studies"}
SOURCE = Source("http://127.0.0.1:9/", datetime(2026, 9, 1, tzinfo=UTC), is_demo=True)
LIGHT = {"OWL199": 1, "OWL192": 2, "OWL101L": 1}


def units_of(key):
    return LIGHT.get(key, 4)


def read(rows):
    """The page, and the program of each track. Rows are parted by " / "."""
    text, _ = program_pages({TITLE: rows.split(" / ")}).values()
    page = read_program_page(text.encode(), SOURCE.url)
    reader = ProgramReader(Title.of(TITLE), page, SUBJECTS)
    known = SimpleNamespace(units_of=lambda key: (units_of(key),) * 2)
    return page, [reader.read(track, known, SOURCE) for track in reader.tracks or [None]]


def program(rows):
    (only,) = read(rows)[1]
    return only


def judged(found, courses):
    return verdict(all_of(need.tree for need in found.needs), courses, units_of)


def check(rows, **records):
    """Each record is its courses, and several are parted by commas."""
    found = program(rows)
    expected = {each: name for name, given in records.items() for each in given.split(",")}
    assert {each: judged(found, each) for each in expected} == expected


THREE = "- OWL 101 / - OWL 102 / - OWL 103"
GROUPS = "## Day / - OWL 101 / - OWL 102 / ## Night / - OWL 111 / - OWL 112"


@pytest.mark.parametrize(
    ("rows", "met", "unmet"),
    [
        (f"Choose one: | 4 / {THREE}", "OWL102", "OWL104"),
        (f"Choose two: | 8 / {THREE}", "OWL101 OWL103", "OWL101"),
        (f"Choose at least 8 units: | 8 / {THREE}", "OWL101 OWL103", "OWL101"),
        (f"Complete all: | 12 / {THREE}", "OWL101 OWL102 OWL103", "OWL101 OWL102"),
        (
            "Choose one: | 4 / - OWL 1 / - OWL 2 / Choose 4 units of OWL courses numbered 102 or "
            "above.[^1] | 4 / [^1]: Except: OWL 110, OWL 111.",
            "OWL1 OWL102",
            "OWL1 OWL2,OWL1 OWL101,OWL1 OWL110",
        ),
        ("OWL 101 | 4 / or BAT 101", "OWL101,BAT101", "OWL102"),
        (
            "Choose a series: | 8 / - OWL 1A & OWL 1B / - OWL 2A & OWL 2B",
            "OWL2A OWL2B",
            "OWL1A OWL2B",
        ),
        (
            "Choose 002 series, 8 units: | 8 / - OWL 2A & OWL 2B",
            "OWL2A OWL2B",
            "OWL2A",
        ),
        ("Choose two: | 8 / - OWL 110-OWL 120", "OWL110 OWL120", "OWL110 OWL121"),
        ("Two upper division Bat Studies courses. | 8", "BAT101 BAT150", "BAT101 BAT50"),
        (
            "Choose 8 units of upper division OWL courses, except 101AB. | 8",
            "OWL102 OWL103",
            "OWL102 OWL101B",
        ),
        (
            "Choose any two upper division OWL courses, except: | 8 / - OWL 101",
            "OWL102 OWL103",
            "OWL101 OWL102",
        ),
        (
            "Any lower division Owl Studies (OWL) course except OWL 030: | 4",
            "OWL5",
            "OWL30,OWL101",
        ),
        (
            "Choose two: | 8 / - OWL 101 / Only one of the following may be used: / - BAT 101"
            " / - BAT 102",
            "OWL101 BAT102",
            "BAT101 BAT102",
        ),
        (
            "Choose two; at least one must be upper division: | 8 / - OWL 1 / - OWL 2 / - OWL 101",
            "OWL1 OWL101",
            "OWL1 OWL2",
        ),
        (
            f"Choose one from each of the following groups: | 8 / {GROUPS}",
            "OWL101 OWL112",
            "OWL101 OWL102",
        ),
        (
            f"Choose two from one of the following groups: | 8 / {GROUPS}",
            "OWL101 OWL102",
            "OWL101 OWL112",
        ),
        (
            f"Choose two from at least two of the following areas: | 8 / {GROUPS}",
            "OWL101 OWL112",
            "OWL101 OWL102",
        ),
        (
            "## Owls | 4-8 / - OWL 1 / - AND / - Choose one: / - OWL 2 / - OWL 3",
            "OWL1 OWL3",
            "OWL1,OWL2 OWL3",
        ),
        (
            "## Electives | 12 / Choose at least 4 units from Owl Studies: / - OWL 101"
            " / The remaining units may be chosen from the following: / - BAT 101 / - BAT 102"
            " / - BAT 103",
            "OWL101 BAT101 BAT102",
            "BAT101 BAT102 BAT103,OWL5 BAT101 BAT102",
        ),
        (
            f"Choose two: | 8 / {THREE} / - One other course with advisor approval.",
            "OWL101 OWL102",
            "OWL101",
        ),
        ("Choose two: | 8 / - OWL 101 / - OWL 102 / - OWL 101", "OWL101 OWL102", "OWL101"),
    ],
)
def test_the_vocabulary(rows, met, unmet):
    assert program(rows).needs[0].is_decided
    check(rows, met=met, unmet=unmet)


@pytest.mark.parametrize(
    ("units", "met", "unmet"),
    [
        (4, "OWL102", "OWL104"),
        (8, "OWL101 OWL103", "OWL101"),
        (12, "OWL101 OWL102 OWL103", "OWL101 OWL103"),
    ],
)
def test_the_printed_units_say_how_much_of_a_plain_list_is_asked(units, met, unmet):
    check(f"## Owls | {units} / {THREE}", met=met, unmet=unmet)


@pytest.mark.parametrize(
    ("rows", "records"),
    [
        (f"Choose one: | 12 / {THREE}", {"unknown": "OWL101,"}),
        (
            "Choose a series: | 8 / - OWL 1A / - or OWL 1B / - OR / - OWL 2A & OWL 2B",
            {"met": "OWL1A OWL1B", "unmet": "OWL1A"},
        ),
        (
            "Choose a series: | 12 / - OWL 1A & OWL 1B & OWL 1B / - OWL 2A & OWL 2B & OWL 2C",
            {"unknown": "OWL1A OWL1B"},
        ),
        (
            "Choose 2-3 courses: | 5 / - OWL 101 / - OWL 101L / - OWL 192 / - OWL 199",
            {"met": "OWL101 OWL199", "unmet": "OWL192 OWL199"},
        ),
        ("Two upper division OWL courses. | 8", {"unknown": "OWL101 OWL199"}),
        (
            f"Choose 0-12 units: | 0-12 / {THREE} / - OR the equivalent.",
            {"met": "OWL101 OWL102 OWL103", "unknown": "OWL101,"},
        ),
        (
            f"Choose 8 units: | 8 / {THREE} / Core Subtotal | 8 / # Approved Courses Outside"
            " / - BAT 101 / - BAT 102 / Outside Subtotal | 0",
            {"met": "OWL101 OWL102,OWL101 BAT102", "unmet": "BAT101"},
        ),
        (
            "OWL 1 | 4 / ## Bats / - BAT 101 / - BAT 102 / Total Units | 4",
            {"met": "OWL1 BAT101 BAT102", "unknown": "OWL1"},
        ),
    ],
)
def test_words_and_units_that_disagree_give_no_wrong_verdict(rows, records):
    check(rows, **records)


@pytest.mark.parametrize(
    ("rows", "records"),
    [
        (
            "Choose one: | 4 / - OWL 101 / - OWL 199",
            {"met": "OWL101", "unknown": "OWL199", "unmet": "OWL102"},
        ),
        (
            "Choose one of the following combinations: | 8 / ## Day / - OWL 101 / - & / - OWL 102 "
            "/ ## Night / - OWL 111 / - OWL 112",
            {"met": "OWL101 OWL102,OWL111 OWL112", "unmet": "OWL101 OWL112"},
        ),
        (
            "Choose a series: | 8 / - OWL 1A & OWL 1B / - OWL 2A & OWL 2B / "
            "Choose one; not required: / - OWL 3",
            {"met": "OWL1A OWL1B", "unmet": "OWL3"},
        ),
        (
            "# Depth / OWL 101 | 4 / OWL 102 | 4 / Depth Total | 8",
            {"met": "OWL101 OWL102"},
        ),
    ],
)
def test_no_way_is_far_lighter_or_heavier_than_the_printed_units(rows, records):
    check(rows, **records)


@pytest.mark.parametrize(
    "order",
    [
        "Two courses that go deep in a concentration below. | 8",
        "Choose 8 units from the following five areas, most of them from one: | 8 / "
        "- Day Concentration / - Night Concentration",
    ],
)
def test_long_lists_of_courses_are_no_tracks(order):
    day, night = ("".join(f" / OWL {n + at} | 4" for at in range(5)) for n in (101, 111))
    found = program(f"{order} / == Day Concentration{day} / == Night Concentration{night}")
    assert [need.units.least for need in found.needs] == [8]


def test_a_row_that_points_to_the_tracks_is_not_asked_beside_them():
    rows = "OWL 1 | 4 / See below. | 4 / == Day Track / OWL 101 | 4 / == Night Track / OWL 111 | 4"
    assert [judged(each, "OWL1 OWL101") for each in read(rows)[1]] == ["met", "unmet"]


def test_a_subtotal_gathers_its_sections_parts():
    rows = "# Depth / OWL 101 | 4 / # Writing / OWL 102 | 4 / Depth Subtotal | 8"
    needs = program(rows).needs
    assert [(e.section, e.words) for e in needs] == [
        ("Depth", "OWL 101"),
        ("Depth", "Writing: OWL 102"),
    ]


def test_units_that_a_subtotal_has_and_no_row_are_reserved():
    last = program("OWL 101 | 4 / Core Subtotal | 20").needs[-1]
    assert (last.is_decided, str(last.units)) == (False, "16")


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Three courses that form a coherent theme.", "requirement"),
        ("Three courses chosen with the approval of an advisor.", "approval"),
    ],
)
def test_prose_is_unknown_in_its_own_words_with_its_units(words, kind):
    (need,) = program(f"{words} | 12").needs
    assert (need.words, need.kind, str(need.units), need.is_decided) == (words, kind, "12", False)


def test_an_order_that_cannot_be_read_is_neither_met_nor_unmet():
    rows = f"Choose two lecture courses and one field course: | 12 / {THREE} / - OWL 104"
    check(rows, unknown="OWL101 OWL102 OWL103,OWL101")


def test_other_courses_of_the_kind_that_a_list_spells_out_may_not_count():
    rows = f"Choose two from other upper division OWL offerings: | 8 / {THREE}"
    check(rows, met="OWL101 OWL102", unknown="OWL101 OWL150")


@pytest.mark.parametrize(
    "words",
    [
        "Students may not double major in Owl Studies and Bat Studies.",
        "Grading. Students may take up to two courses on a P/NP basis.",
        "The optional Emphasis in Flight must include five courses.",
        "Note: Some schools may require additional preparation.",
    ],
)
def test_a_paragraph_that_asks_for_no_course_is_a_note(words):
    found = program(f"OWL 101 | 4 / > {words}")
    assert [row.kind for row in found.rows] == ["requirement", "note"]


def test_a_paragraph_that_limits_the_courses_stays_unknown():
    check("OWL 1 | 4 / > Students may take no more than one lower division course.", unknown="OWL1")


@pytest.mark.parametrize(
    ("footnote", "records"),
    [
        (
            "Excluding OWL 180, core courses, and courses being used as a capstone.",
            {"unmet": "OWL101 OWL180"},
        ),
        ("Except Owl Studies OWL 180.", {"unmet": "OWL101 OWL180"}),
        ("OWL 180 may not be counted.", {"unmet": "OWL101 OWL180"}),
        (
            "Up to 4 units can be BAT 150 or BAT 151 units.",
            {"met": "OWL101 BAT150", "unmet": "BAT150 BAT151"},
        ),
        ("May use 4 units of 194HA or 195.", {"met": "OWL101 OWL195", "unmet": "OWL194HA OWL195"}),
        ("OWL 180 counts only in the summer.", {"unknown": "OWL101 OWL180", "unmet": "OWL101"}),
        ("BAT 150 may count in some years.", {"unknown": "OWL101 BAT150", "unmet": "OWL101"}),
        (
            "With advisor approval, these also satisfy it: BAT 001A (3 units; no lab)-BAT 001B; "
            "BAT 002A-BAT 002B.",
            {"unmet": "OWL101"},
        ),
    ],
)
def test_a_footnote_changes_only_the_courses_that_it_names(footnote, records):
    rows = f"Choose 8 units of upper division OWL courses.[^1] | 8 / [^1]: {footnote}"
    check(rows, met="OWL101 OWL102")
    check(rows, **records)
    assert program(rows).needs[0].notes == (footnote,)


@pytest.mark.parametrize(
    "footnote", ["Note: BAT 101 is not accepted.", "The exam will not satisfy this requirement."]
)
def test_a_harmless_footnote_leaves_its_course_sure(footnote):
    check(f"OWL 101[^1] | 4 / [^1]: {footnote}", met="OWL101")
    check(f"Choose one: | 4 / - OWL 101[^1] / - OWL 102 / [^1]: {footnote}", met="OWL101")


def test_a_footnote_may_put_its_course_in_doubt_or_offer_a_substitute():
    rows = "Choose one: | 4 / - OWL 101[^1] / - OWL 102 / [^1]: Arctic Topics Only"
    check(rows, met="OWL102", unknown="OWL101")
    rows = "OWL 101[^1] | 4 / [^1]: BAT 101 may serve as a substitute for OWL 101."
    check(rows, met="OWL101", unknown="BAT101", unmet="BAT102")


def test_a_slash_joins_the_names_of_one_course():
    row = '<tr><td class="codecol">OWL/BAT 101 &amp; 101L</td><td>Owls</td></tr>'
    page = page_of(TITLE, f'<table class="sc_courselist">{row}</table>', "requirementstext")
    (table,) = read_program_page(page.encode(), SOURCE.url).tables
    assert table.rows[0].ways == ((("OWL101", "BAT101"), ("OWL101L", "BAT101L")),)


def test_grades_are_kept():
    rows = f"Choose one; a grade of C- or better is required: | 4 / {THREE}"
    assert program(rows).needs[0].grades.minimum == "C-"
    rows = "## Core[^1] | 8 / - OWL 101 / - OWL 102 / [^1]: Must be taken for a letter grade."
    assert [need.grades.letters_only for need in program(rows).needs] == [True, True]


def test_a_heading_is_not_carried_onto_a_list_of_other_subjects():
    rows = "## Owls / OWL 1 | 4 / Choose one: | 4 / - BAT 1 / - BAT 2"
    assert [need.words[:5] for need in program(rows).needs] == ["Owls:", "Choos"]


TRACKS = "== Day Track / OWL 101 | 4 / == Night Track / OWL 111 | 4"


@pytest.mark.parametrize(
    "rows",
    [
        f"OWL 1 | 4 / Choose one track: | 4 / - Day / - Night / {TRACKS}",
        f"OWL 1 | 4 / Choose one or two areas: | 4 / - Day / - Night / {TRACKS}",
        f"OWL 1 | 4 / {TRACKS}",
        "== Day Track / OWL 1 | 4 / OWL 101 | 4 / Total Units | 8"
        " / == Night Track / OWL 1 | 4 / OWL 111 | 4 / Total Units | 8",
    ],
)
def test_a_track_asks_for_the_core_and_for_its_own_courses(rows):
    day, night = read(rows)[1]
    assert day.track.startswith("Day") and night.track.startswith("Night")
    records = ("OWL1 OWL101", "OWL1 OWL111", "OWL101")
    assert [judged(day, each) for each in records] == ["met", "unmet", "unmet"]
    assert [judged(night, each) for each in records] == ["unmet", "met", "unmet"]


@pytest.fixture
def catalog():
    programs = {
        TITLE: f"OWL 1 | 4 / {TRACKS}".split(" / "),
        "Owl Studies, Bachelor of Arts": "OWL 1 | 4",
        "Owl Studies, Minor": "OWL 1 | 4",
        "Bat Science, Bachelor of Science": "OWL 1 | 4",
        "Bat Science, Minor": "OWL 1 | 4",
    }
    with site_of(made_pages({"OWL1": (4, "")}) | program_pages(programs)) as site:
        yield pf.Catalog(site.origin)


@pytest.mark.parametrize(
    ("name", "options", "title", "track"),
    [
        ("Owl Studies", {"degree": "AB"}, "Owl Studies, Bachelor of Arts", None),
        ("owl studies minor", {}, "Owl Studies, Minor", None),
        ("Owl Studies", {"degree": "B.S.", "track": "night"}, TITLE, "Night Track"),
        (f"{TITLE}: Day Track", {}, TITLE, "Day Track"),
        ("bat sci", {}, "Bat Science, Bachelor of Science", None),
    ],
)
def test_a_program_is_found_by_its_name(catalog, name, options, title, track):
    first = catalog.program(name, **options).iloc[0]
    assert first["program"] == title and (track is None or first["track"] == track)


def test_a_name_that_fits_several_or_none_says_so(catalog):
    with pytest.raises(AmbiguousNameError) as several:
        catalog.program("Owl Studies")
    assert set(several.value.candidates) == {TITLE, "Owl Studies, Bachelor of Arts"}
    with pytest.raises(AmbiguousNameError) as tracks:
        catalog.program(TITLE)
    assert list(tracks.value.candidates) == ["Day Track", "Night Track"]
    with pytest.raises(NotFoundError, match="Did you mean"):
        catalog.program("Owl Studeis")
    with pytest.raises(InvalidArgumentError, match="no tracks"):
        catalog.program("Bat Science", track="Day")


_COURSES = st.builds(
    "{}{} {}".format,
    st.sampled_from(["", "", "or ", "BAT 1 & "]),
    st.sampled_from(["OWL", "BAT"]),
    st.integers(1, 199),
)
_WORDS = st.sampled_from(
    [
        "Choose one:",
        "Choose two:",
        "Choose 8 units:",
        "Choose a series:",
        "Choose one track:",
        "OR",
        "AND",
        "Day",
        "Night",
        "# Depth",
        "## Related Courses",
        "## Recommended",
        "Core Subtotal",
        "Total Units",
        "Choose 0-8 units:",
        "Any upper division OWL course, except:",
        "Only one of the following may be used:",
        "(a)",
        "Choose one from each of the following groups:",
        "Choose the remaining units from above.",
        "Choose three from at least two of the following areas:",
        "Choose two from Group A or B",
        "Words[^1]",
        "Words[^2]",
    ]
)
_ROWS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "- "]),
    _COURSES | _WORDS,
    st.sampled_from(["", "", " | 4", " | 8", " | 0-12", " | 20", " | 0"]),
)
_BREAKS = st.sampled_from(
    [
        *("== Day Track", "== Night Track", "== Day", "== Honors", "> You must choose one."),
        *("[^1]: Up to 4 units can be OWL 199.", "[^2]: Except OWL 101."),
    ]
)


@given(st.lists(st.one_of(_ROWS, _ROWS, _ROWS, _BREAKS), min_size=1, max_size=25))
def test_no_table_crashes_the_reader_or_loses_a_course(rows):
    assert not lost_rows(*read(" / ".join(rows)))


def test_every_real_program_loads_with_all_its_courses(real_catalog):
    pages = real_programs()
    lost = {
        title: lost_rows(page, each_track(real_catalog, title)) for title, page in pages.items()
    }
    assert len(lost) > 100 and not {title: rows for title, rows in lost.items() if rows}


def test_the_twenty_majors_are_decided_but_for_what_needs_approval(real_catalog):
    tracks = [program for title in TWENTY for program in each_track(real_catalog, title)]
    needs = [need for program in tracks for need in program.needs if need.kind != "approval"]
    assert not [need.words for need in needs if not need.is_decided]
