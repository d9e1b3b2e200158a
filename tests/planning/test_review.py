import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from tests.support.catalog_site import made_pages, site_of
from tests.support.plans import catalog_of

LIMIT, WHO = "Credit Limitation(s)", "Enrollment Restriction(s)"
COURSES = {
    "ABC1A": (4, "", {"Cross Listing": "XYZ 001."}),
    "ABC1AV": (4, ""),
    "ABC1B": (4, "ABC 001A C- or better or ABC 002A C- or better"),
    "ABC2A": (3, "", {LIMIT: "No credit to students who have completed ABC 001A."}),
    "ABC2B": (3, "ABC 002A or ABC 001A", {LIMIT: "Only 2 units if ABC 001B was taken."}),
    "ABC3": (4, "ABC 001B or ABC 002B"),
    "ABC4": (4, "", {"ends": "Fall Quarter 2028"}),
    "ABC5": (4, "", {LIMIT: "Credit is settled by the dean."}),
    "ABC6": (4, "ABC 005 or XYZ 005"),
    "ABC7": (4, "ABC 003 or the placement exam; ABC 009 recommended"),
    "ABC98": (4, "", {"Repeat Credit": "May be repeated."}),
    "ABC101": (4, "Upper division standing"),
    "ABC102": (4, "", {WHO: "Open to Botany majors only."}),
    "ABC103": (4, "ABC 102 or XYZ 005"),
    "XYZ1": (4, "", {"Cross Listing": "ABC 001A."}),
    "XYZ2": (2, "", {WHO: "Concurrent enrollment in XYZ 005 required."}),
    "XYZ3": (4, "", {WHO: "Restricted to lower division students."}),
    "XYZ5": (5, ""),
}
SOUND = {"Fall 2027": ["ABC1A", "XYZ5"], "Winter 2028": ["ABC1B"], "Spring 2028": ["ABC3", "ABC98"]}


@pytest.fixture(scope="module")
def catalog():
    with site_of(made_pages(COURSES)) as site:
        yield pf.Catalog(site.origin)


def cards(review):
    return review.board.plan.groupby("term", sort=False)["course"].agg(sorted).to_dict()


@pytest.mark.parametrize(
    ("plan", "record", "kind", "blocks", "words"),
    [
        ("Fall 2027: ABC 1B", None, "prerequisite", True, "Add ABC1A to an earlier term"),
        ("Fall 2027: ABC 1A, 1B", None, "prerequisite", True, "Move it after ABC1A"),
        ("Fall 2027: ABC 1B", "ABC 1A D", "prerequisite", True, "Repeat ABC1A first"),
        ("Fall 2027: ABC 1B", "ABC 1A I", "prerequisite", True, "Finish your Incomplete"),
        ("Fall 2027: ABC 1A, GE (4), GE (4), Elective 8 units", None, "load", True, "20 units"),
        ("Fall 2027: ABC 1B", "ABC 1A", "prerequisite", False, "right to suppose this"),
        ("Fall 2027: XYZ 2", None, "prerequisite", True, "Add XYZ5 to this term"),
        ("Fall 2027: ABC 7", None, "prerequisite", False, "placement exam"),
        ("Fall 2027: ABC 2A", "ABC 1A D", "credit", True, "no credit after ABC1A"),
        ("Fall 2027: ABC 2A", "XYZ 1 B", "credit", True, "no credit after"),
        ("Fall 2027: ABC 1A; Winter 2028: ABC 2A", None, "credit", True, "no credit after ABC1A"),
        ("Fall 2027: ABC 2B", "ABC 1A A, ABC 1B A", "credit", False, "only 2 units"),
        ("Fall 2027: ABC 5", None, "credit", False, "cannot judge"),
        ("Fall 2027: ABC 1A", "ABC 1AV B", "repeat", True, "passed ABC1AV"),
        ("Fall 2027: ABC 1A; Fall 2028: XYZ 1", None, "repeat", True, "as ABC1A in Fall 2027"),
        ("Fall 2028: ABC 4", None, "discontinued", True, "from Fall 2028"),
        ("Fall 2027: ABC 9", None, "discontinued", True, "it is discontinued"),
        ("Fall 2027: ABC 77", None, "unlisted", True, "not in the catalog"),
        ("Fall 2027: ABC 1", None, "unlisted", True, "Did you mean ABC1A, ABC1B"),
        ("Fall 2027: ABC 101", None, "standing", True, "Move it to Spring 2030"),
        ("Fall 2027: XYZ 5; Fall 2029: ABC 101", None, "standing", False, "Take 18 more units"),
        ("Fall 2027: XYZ 5; Fall 2030: XYZ 3", None, "standing", True, "under 90 units"),
        ("Fall 2027: ABC 102", None, "restriction", True, "not open to Art majors"),
        ("Fall 2027: ABC 1A, ABC 4, ABC 98, XYZ 3, XYZ 5", None, "load", True, "21 units"),
    ],
)
def test_each_fault_is_found_with_its_rule_and_a_fix(catalog, plan, record, kind, blocks, words):
    (found,) = pf.planning.review(plan, record, catalog, major="Art").itertuples()
    assert (found.kind, found.blocks) == (kind, blocks) and words in found.finding
    assert found.fix in found.finding and found.rule and found.prov_source == "student"


@pytest.mark.parametrize(
    ("plan", "record"),
    [
        (SOUND, None),
        ("Fall 2027: ABC 2A; Winter 2028: ABC 1A", None),
        ("Fall 2027: ABC 1A; Winter 2028: ABC 1B", "ABC 1A D"),
        ("Fall 2027: ABC 98; Winter 2028: ABC 98", "ABC 98 A"),
        ("Fall 2027: ABC 1B, ABC 4", "ABC 1AV B"),
        ("Fall 2027: XYZ 1; Winter 2028: ABC 1B", None),
        (
            "Fall 2027: ABC 1A; Winter 2028: ABC 1B",
            pf.Record.parse("Fall 2027\nABC 1A in progress"),
        ),
        ("Fall 2027: ABC 102, XYZ 2, XYZ 5; Spring 2030: ABC 101", None),
    ],
)
def test_a_sound_plan_has_no_finding(catalog, plan, record):
    found = pf.planning.review(plan, record, catalog, major="Botany")
    assert found.empty and list(found.columns[:6]) == [
        "term",
        "course",
        "kind",
        "blocks",
        "finding",
        "rule",
    ]


@pytest.mark.parametrize(
    "written",
    [
        "Fall 2027: ABC 1A, XYZ 5\nWinter 2028: abc 001b\nSpring 2028 - ABC 3 and 98",
        "My plan\n\nFQ27\n- ABC 1A Intro Lab 4 (4)\n- xyz 5\n\nWQ28\nABC1B\n"
        "Spring Quarter 2028\nABC 3\nABC 98",
        "2027年秋季：ABC 1A、XYZ 5；2028年冬季：ABC 1B；2028年春季：ABC 3，ABC 98",
        "ABC 1A, XYZ 5 in Fall 2027, ABC 1B in Winter 2028, ABC 3 and ABC 98 in Spring 2028",
        "Fall 2027,Winter 2028,Spring 2028\nABC 1A,ABC 1B,ABC 3\nXYZ 5,,ABC 98",
        "Fall 2027\tUnits\tWinter 2028\tUnits\tSpring 2028\tUnits\n"
        "ABC 1A\t4\tABC 1B\t4\tABC 3\t4\nXYZ 5\t5\t\t\tABC 98\t4",
        "Fall 2027    Winter 2028    Spring 2028\nABC 1A       ABC 1B         ABC 3\n"
        "XYZ 5                       ABC 98",
        "| Year | Fall | Winter | Spring |\n|---|---|---|---|\n"
        "| 2027-28 | ABC 1A, XYZ 5 | ABC 1B | ABC 3 |\n| | | | ABC 98 |",
        "2027-2028\nFall: ABC 1A, XYZ 5\nWinter: ABC 1B\nSpring: ABC 3, ABC 98",
        "Fall 2027: ABC 1A, XYZ 5\nWinter: ABC 1B\nSpring: ABC 3, ABC 98",
        "Course;Term;Notes\nABC 1A;Fall 2027;not ABC 2A\nXYZ 5;202710;\nABC 1B;Winter 2028;\n"
        "ABC 3;Spring 2028;\nABC 98;;",
        "Year,Quarter,Subject,Number\n2027,Fall,ABC,001A\n2027,Fall,XYZ,5\n2028,Winter,ABC,1B\n"
        "2028,Spring,ABC,3\n2028,Spring,ABC,98",
        {
            "fall 2027": "ABC 1A, XYZ 5",
            202801: ["abc 1b"],
            "SQ28": ("ABC 3", "ABC 98"),
            "Fall 2028": [],
        },
        {key: term for term, keys in SOUND.items() for key in keys},
        pd.DataFrame({term: pd.Series(keys) for term, keys in SOUND.items()}),
        pd.DataFrame(
            [(t, key) for t, keys in SOUND.items() for key in keys], columns=["Quarter", "Class"]
        ),
        pd.DataFrame.from_dict(SOUND, orient="index"),
    ],
)
def test_a_plan_is_read_as_people_keep_it(catalog, written):
    assert cards(pf.planning.review(written, None, catalog)) == SOUND


def test_a_workbook_and_our_own_export_are_read(catalog, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Four-year plan"],
        [],
        [None, *SOUND],
        [None, "ABC 1A", "ABC 1B", "ABC 3"],
        [None, "XYZ 5", None, "ABC 98"],
    ):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert cards(pf.planning.review(tmp_path / "mine.xlsx", None, catalog)) == SOUND
    ours = pf.planning.plan("ABC 3", None, catalog, fail="ABC 2A", pin="ABC 2B")
    again = pf.planning.review(str(ours.export(tmp_path / "ours.xlsx")), None, catalog)
    assert again.empty and list(again.board.plan["course"]) == list(ours["course"])


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("ABC 1A, ABC 1B", "ABC1A has no term"),
        ("Fall 2027: to be decided", "names no course"),
        ({"someday": ["ABC 1A"]}, "not a term"),
        (7, "as text"),
        ("Fall 2027: ABC 1A\n" * 201, "at most 200 courses"),
        ("x" * 100_001, "at most 100,000"),
    ],
    ids=range(6),
)
def test_a_plan_that_cannot_be_read_says_why(catalog, written, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        pf.planning.review(written, None, catalog)


def test_the_board_reviews_again_as_courses_are_moved(catalog):
    board = pf.planning.review("Fall 2027: ABC 1A, ABC 1B", None, catalog).board
    assert board.plan["blocked"].tolist() == [False, True] and "Move it after" in repr(board)
    board._respond({"action": "change", "kind": "move", "value": "ABC1B=Winter 2028"})
    assert not board.plan["blocked"].any() and "Nothing that we can check" in repr(board)
    board._respond({"action": "change", "kind": "fail", "value": "ABC1A=Fall 2027"})
    assert board.plan.query("blocked")["course"].tolist() == ["ABC1B"]


@pytest.mark.parametrize(
    ("targets", "options", "courses"),
    [
        ("ABC 6", {}, "XYZ5 ABC6"),
        ("ABC 103", {}, "XYZ5 ABC103"),
        ("ABC 103", {"major": "Botany"}, "ABC102 ABC103"),
        ("ABC 3", {}, "ABC2A ABC2B ABC3"),
        ("ABC 3", {"record": "ABC 1AV B"}, "ABC1B ABC3"),
        ("ABC 1AV, ABC 1B", {}, "ABC1AV ABC1B"),
        ("ABC 1A, ABC 2A", {}, "ABC2A ABC1A"),
        ("ABC 7", {}, "ABC2A ABC2B ABC3 ABC7"),
        ("ABC 7", {"meet": "ABC 7"}, "ABC7"),
        ("XYZ 2", {}, "XYZ2 XYZ5"),
    ],
)
def test_the_planner_keeps_the_same_rules(catalog, targets, options, courses):
    made = pf.planning.plan(targets, **{"record": None, "catalog": catalog} | options)
    assert list(made["course"]) == courses.split()


@pytest.mark.parametrize(
    ("targets", "options", "cause"),
    [
        ("ABC 2A", {"record": "ABC 1A B"}, "no credit after ABC1A. The catalog says"),
        ("ABC 102", {"major": "Art"}, "not open to Art majors"),
        ("ABC 4", {"start": "Fall 2028"}, "discontinued from Fall 2028"),
        ("ABC 101", {"start": 202710, "pin": "ABC 101=Fall 2028"}, "needs 90 units first"),
        ("ABC 2A", {"start": 202710, "pin": "ABC 1A=Fall 2027"}, "ABC2A cannot come after ABC1A"),
    ],
)
def test_a_rule_that_leaves_no_plan_is_named(catalog, targets, options, cause):
    with pytest.raises(pf.planning.NoPlanError, match=cause):
        pf.planning.plan(targets, **{"record": None, "catalog": catalog} | options)


def test_a_file_gives_its_other_rules_too(tmp_path):
    (path := tmp_path / "own.csv").write_text(
        "Code,Title,Units,Description,Prerequisites,Corequisite(s),Offered,"
        "Credit Limitation(s),Restrictions,Cross-listed\n"
        "LAB 1,Lab,2,,,LEC 1,Spring only,,,\n"
        "LEC 1,Lecture,4,,,,,No credit if LEC 2 was taken.,Open to Art majors only.,TWN 1\n"
    )
    catalog = pf.Catalog.load(path)
    made = pf.planning.plan("LAB 1", None, catalog, start="Fall 2027")
    assert dict(zip(made["course"], made["term"], strict=True)) == dict.fromkeys(
        ["LAB1", "LEC1"], "Spring 2028"
    )
    assert list(pf.planning.plan("LAB 1", "TWN 1 B", catalog)["course"]) == ["LAB1"]
    found = pf.planning.review("Fall 2027: LAB 1, LEC 1", "LEC 2 A", catalog, major="Botany")
    assert found.query("blocks")["kind"].tolist() == ["season", "credit", "restriction"]


@given(
    targets=st.lists(st.sampled_from(list(COURSES)), min_size=1, max_size=4),
    record=st.dictionaries(
        st.sampled_from(list(COURSES)), st.sampled_from(["A", "D", "F", "in progress"]), max_size=3
    ),
    major=st.sampled_from([None, "Art", "Botany"]),
    cap=st.sampled_from([5, 8, 16]),
)
def test_every_plan_that_we_make_passes_as_a_typed_one(catalog, targets, record, major, cap):
    try:
        made = pf.planning.plan(targets, record, catalog, None, "Fall 2027", cap, major=major)
    except pf.planning.NoPlanError as error:
        assert "No plan exists" in str(error)  # and not one that failed its own review
        return
    if not made.empty:
        typed = made.groupby("term", sort=False)["course"].agg(list).to_dict()
        found = pf.planning.review(typed, record, catalog, major=major)
        assert found.query("blocks and kind != 'standing'").empty
        assert not pf.planning.review(made, record, catalog)["blocks"].any()


@pytest.mark.parametrize(
    "plan",
    [
        "Year,Fall,Winter\n1,ABC 1A,ABC 1B\n2,ABC 3,",
        "| Year | Fall | Winter |\n|--|--|--|\n| 1 | ABC 1A | ABC 1B |\n| 2 | ABC 3 | GE (4) |",
        "Year 1,,Year 2,\nFall,Winter,Fall,Winter\nABC 1A,ABC 1B,ABC 3,",
        "My first year, and second year\nFall 2027: ABC 1A\nWinter 2028: ABC 1B\nFall 2028: ABC 3",
        "Quarter,Year 1,Year 2\nFall,ABC 1A,ABC 3\nWinter,ABC 1B,",
        "Fall 2027: ABC 1A or ABC 2A\nWinter 2028: ABC 1B (needs ABC 1A)\nFall 2028: ABC 3",
        "Term,Course 1,Course 2,Notes\nFall 2027,ABC 1A,GE,C- for ABC 1B\nWinter 2028,,ABC 1B,\n"
        "Fall 2028,ABC 3,,",
    ],
)
def test_grids_of_years_and_notes_beside_courses(catalog, plan):
    review = pf.planning.review(plan, "Spring 2027: XYZ 5 A", catalog)
    assert review.empty
    assert list(cards(review).values()) == [["ABC1A"], ["ABC1B"], ["ABC3"]]


def test_what_is_no_course_code_is_said_to_be_unchecked(catalog):
    review = pf.planning.review("Fall 2027: Calculus, ABC 1A or ABC 2A, 4", None, catalog)
    assert "Not checked: “or ABC 2A” and “Calculus”" in pf.info(review).details["summary"][1]


def test_courses_not_yet_chosen_count_towards_standing(catalog):
    terms = ("Fall 2027", "Winter 2028", "Spring 2028", "Fall 2028", "Winter 2029")
    plan = "".join(f"{term}: ABC 98, GE (5), GE (5), elective (4)\n" for term in terms)
    assert pf.planning.review(plan + "Spring 2029: ABC 101", None, catalog).empty


def test_the_board_counts_courses_not_yet_chosen_in_a_terms_units(catalog):
    plan = "Fall 2027: ABC 1A, GE (4), Elective 5 units\nWinter 2028: ABC 4, GE (4)\n"
    board = repr(pf.planning.review(plan + "Spring 2028: GE (12)", None, catalog).board)
    assert "Fall 2027 · 13 units · 9 of them not yet chosen" in board
    assert "Winter 2028 · 8 units · 4 more to be full time" in board
    assert "Spring 2028 · 12 units" in board


def test_a_review_knows_a_cross_listing_that_only_the_records_course_prints():
    courses = {"ABC1": (4, ""), "XYZ1": (4, "", {"Cross Listing": "ABC 001."})}
    with site_of(made_pages(courses)) as site:
        found = pf.planning.review("Fall 2027: ABC 1", "XYZ 1 A", pf.Catalog(site.origin))
    assert found["kind"].tolist() == ["repeat"]


def test_a_card_quotes_its_rule_once(tmp_path):
    catalog = catalog_of({"ABC1": (4, "A portfolio of drawings.")}, tmp_path)
    (finding,) = pf.planning.review("Fall 2027: ABC 1", None, catalog).board.plan["findings"]
    assert finding.count("A portfolio of drawings") == 1


def test_a_term_that_could_be_two_is_asked_about(catalog):
    with pytest.raises(pf.InvalidArgumentError, match='Which term is "S28"'):
        pf.planning.review("F27: ABC 1A\nW28: ABC 1B\nS28: ABC 3", None, catalog)
