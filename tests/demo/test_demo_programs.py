"""The demo campus's majors and minors, and the courses that a degree needs beside them."""

import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.areas import codes_in
from pathfinder_nb.demo.campus import invented_campus, plan_in
from pathfinder_nb.requirements.programs.needs import Program
from tests.support.catalog_site import made_pages, site_of

CALCULUS = ["CALC10A", "CALC10B", "CALC10C", "CALC20"]
MATHEMATICS = [*CALCULUS, "CODE10 or CODE15", "DATA30", "CALC110"]
COMPOSITION = ["WORD1", "WORD104"]
MEANT = {
    "Computer Science, Bachelor of Science": [
        *CALCULUS,
        *["CODE15", "CODE20", "CODE30", "CODE40", "DATA13 or DATA30", "CODE120", "CODE140"],
        "CALC110 or CALC130 or DATA140",
        "12 units from CODE 100–199",
    ],
    "Economics, Bachelor of Arts": [
        *["COIN1A or COIN1AV", "COIN1B", "DATA13 or DATA30"],
        "(CALC10A and CALC10B) or (CALC12A and CALC12B)",
        *["COIN100", "COIN110", "COIN140"],
        "8 units from COIN120, COIN135, COIN160, FOLK120",
    ],
    "Mathematics, Bachelor of Science: General Track": [
        *MATHEMATICS,
        *["CALC120", "CALC130", "2 of CODE120, DATA135, DATA140"],
    ],
    "Mathematics, Bachelor of Science: Applied Track": [
        *MATHEMATICS,
        *["CALC130", "DATA140", "CODE170 or COIN140", "approval"],
    ],
    "Economics, Minor": ["COIN1A or COIN1AV", "COIN1B", "COIN100", "8 units from COIN 100–199"],
    "Statistics, Minor": ["CALC20", "DATA30", "DATA135", "DATA140", "CODE170 or COIN140"],
}


@pytest.fixture(scope="module")
def catalog():
    return pf.Catalog(demo=True)


def read(frame):
    return [
        str(need.tree) if need.is_decided else need.kind for need in Program.behind(frame).needs
    ]


def test_every_program_is_listed_and_every_major_has_a_rule_for_changing_to_it(catalog):
    listed = catalog.programs()
    assert set(listed.program) == {name.partition(":")[0] for name in MEANT}
    assert listed.prov_demo.all()
    majors = {(row.name, row.degree) for row in listed.itertuples() if row.degree != "Minor"}
    assert majors <= {(e.title, e.degree) for e in invented_campus().majors if e.requirements}


@pytest.mark.parametrize("name", MEANT)
def test_a_program_is_read_as_it_was_meant(catalog, name):
    frame = catalog.program(name)
    assert read(frame) == MEANT[name]
    program = Program.behind(frame)
    assert all(program.known.is_offered(key) for need in program.needs for key in need.courses)


def test_a_footnote_stays_with_its_row(catalog):
    assert list(catalog.program("Computer Science").notes.dropna()) == ["CODE 190 is recommended."]


def test_general_education_is_open_to_a_new_student():
    plan = plan_in("campus.toml")
    courses = [
        (int(units.split()[0]), codes_in(areas))
        for key, (_, units, needs, areas, _) in (plan["catalog"] | plan["only_on_the_site"]).items()
        if areas and not needs and key not in [*COMPOSITION, "COIN1AV"]
    ]
    for area in ("AH", "SE", "SS"):
        assert sum(units for units, areas in courses if area in areas) >= 20, area
    for literacy in ("WE", "OL", "VL", "ACGH", "DD", "WC", "QL", "SL"):
        assert sum(literacy in areas for _, areas in courses) >= 2, literacy


def test_a_whole_degree_in_computer_science_fits_in_twelve_quarters(catalog):
    every = set(catalog.search(limit=None).course)
    repeats_or_special = {"CALC8", "CALC12A", "CALC12B", "CALC199", "COIN1AV", "COIN135", "WORD98"}
    targets = sorted(key for key in every - repeats_or_special if not key.startswith("MOLE"))
    plan = pf.planning.plan(
        targets, None, catalog, pf.Grades(demo=True), "Fall 2026", major="Computer Science"
    )
    assert plan.term.nunique() <= 12
    assert plan.units.sum() >= 180
    assert plan.units[plan.course.str.contains(r"\d{3}")].sum() >= 64


def test_a_program_can_be_made_to_order():
    courses = {f"ABC{number}": (4, "") for number in (1, 2, 3, 4)}
    rows = ["ABC1 | 4", "Choose one: | 4-8", "- ABC2", "- ABC3 & ABC4", "Total Units | 8-12"]
    with site_of(made_pages(courses, {"Arts & Crafts, Minor": rows})) as site:
        frame = pf.Catalog(site.origin).program("Arts & Crafts")
    assert read(frame) == ["ABC1", "ABC2 or (ABC3 and ABC4)"]
