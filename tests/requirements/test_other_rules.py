"""Credit limitations, enrolment restrictions and advice, in model-written sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.requirements.credit import read_limitation
from pathfinder_nb.requirements.restrictions import read_restriction
from pathfinder_nb.requirements.tree import Standing, courses_in, leaves


def earned(text, *taken):
    """The units of XYZ 50, of 4, after those courses; "?" if that is for the student to check."""
    limitation = read_limitation(text, "XYZ50")
    grades = dict((*each.split("="), None)[:2] for each in taken)
    holding = [each for each in limitation.limits if each.causes(grades)]
    if sure := [each.units for each in holding if each.is_sure]:
        return min(sure)
    return "?" if holding or limitation.unread else 4


@pytest.mark.parametrize(
    ("text", "taken", "units"),
    [
        ("Not open for credit to students who have taken XYZ 008B or 118A.", "XYZ118A", 0),
        ("Not open for credit to students who have taken XYZ 008B or 118A.", "XYZ8A", 4),
        ("No credit after taking XYZ 001; only 2 units if you are a wizard.", "", "?"),
        ("Only 1.5 units of credit if ABC 002 was taken.", "ABC2", 1.5),
        ("Two units for students who took XYZ 001. No credit if XYZ 002 was taken.", "XYZ1", 2),
        (
            "Two units for students who took XYZ 001. No credit if XYZ 002 was taken.",
            "XYZ1 XYZ2",
            0,
        ),
        ("No credit to those who completed XYZ 001 with a C- or better.", "XYZ1=D", 4),
        ("No credit to those who completed XYZ 001 with a C- or better.", "XYZ1=C", 0),
        ("No credit to those who completed both XYZ 001 and XYZ 002.", "XYZ1", 4),
        ("No credit to those who completed both XYZ 001 and XYZ 002.", "XYZ1 XYZ2", 0),
        ("No credit to those who completed XYZ 001 and XYZ 002.", "XYZ1", "?"),
        ("No credit to those who took XYZ 001 or any upper division ABC course.", "ABC120", 0),
        ("No credit to those who took XYZ 001 or any upper division ABC course.", "ABC20", 4),
        ("No credit to those who took XYZ 001 before 2019.", "XYZ1", "?"),
        ("No credit to those who took XYZ 001 before 2019.", "XYZ2", 4),
        ("No credit to those who took XYZ 001 or a like course abroad.", "XYZ1", 0),
        ("No credit to those who took more than 2 units of XYZ 098.", "XYZ98", "?"),
        ("No credit to those who have not taken XYZ 001.", "XYZ1", "?"),
        ("Full credit to those who took XYZ 001. (Formerly XYZ 002.)", "XYZ1 XYZ2", 4),
        ("No credit after taking any upper division ABC course (other than ABC 101).", "ABC101", 4),
        ("No credit to those who took any ABC course, except ABC 010.", "ABC11", 0),
        ("No credit to those who took XYZ 001 or any advanced botany course.", "ABC101", "?"),
        ("Credit is settled by the dean.", "", "?"),
    ],
)
def test_what_a_course_earns(text, taken, units):
    assert earned(text, *taken.split()) == units


def lets_in(text, major):
    restriction = read_restriction(text, "XYZ50")
    verdicts = [each.lets_in(major) for each in restriction.audiences] + [None] * len(
        restriction.unread
    )
    return False if False in verdicts else None if None in verdicts else True


TWO_PASSES = (
    "Pass One open to Botany majors only; Pass Two open to Zoology and Soil & Water majors."
)


@pytest.mark.parametrize(
    ("text", "major", "verdict"),
    [
        ("Pass One restricted to Botany majors.", "Art", True),
        ("Restricted to Botany majors during Pass One.", "Art", True),
        (TWO_PASSES, "Art", False),
        (TWO_PASSES, "botany B.S.", True),
        (TWO_PASSES, "Soil and Water", True),
        (TWO_PASSES, "Soil", False),
        (TWO_PASSES, None, None),
        (TWO_PASSES, "植物学", None),
        ("Pass One and Pass Two open to Botany majors only.", "Art", False),
        ("Pass One open to Botany majors; Pass Two open to all students.", "Art", True),
        ("Open to Applied Botany majors only.", "Botany", False),
        ("Open to Applied Botany majors only.", "App Bot", True),
        ("Open to botany majors only.", "Art", False),
        ("Open to Botany majors and minors.", "Art", None),
        ("Not open to Botany or Zoology majors.", "Zoology", False),
        ("Not open to Botany or Zoology majors.", "Art", True),
        ("Open to students in the College of Engineering.", "Civil Engineering", True),
        ("Open to students in the College of Engineering.", "Computer Science", True),
        ("Open to students in the College of Engineering.", "Art", False),
        ("Open to students in the College of Magic.", "Art", None),
        (
            "Open to upper division NPB students only.",
            "Neurobiology, Physiology, and Behavior",
            True,
        ),
        ("Limited to 20 students; priority to Botany majors.", "Art", True),
        ("By audition.", "Art", None),
    ],
)
def test_who_is_let_in(text, major, verdict):
    assert lets_in(text, major) is verdict


@pytest.mark.parametrize(
    ("text", "least", "under"),
    [
        ("Restricted to juniors and seniors.", 90, None),
        ("Open to Botany majors with senior standing.", 135, None),
        ("Open to sophomores or above.", 45, None),
        ("Open to lower division students only.", None, 90),
        ("Pass One restricted to seniors.", None, None),
        ("Juniors only; Pass Two open to seniors; open enrollment for all juniors.", 90, None),
        ("Open to seniors or to those in an upper division course.", None, None),
    ],
)
def test_standing_in_a_restriction(text, least, under):
    found = read_restriction(text, "XYZ50")
    standings = [each.units for each, _ in leaves(found.needs) if isinstance(each, Standing)]
    assert (max(standings, default=None), found.ceiling and found.ceiling.units) == (least, under)


def test_a_restriction_may_ask_for_a_course_or_bar_one():
    found = read_restriction(
        "Must enroll in XYZ 050L concurrently; no concurrent enrollment in ABC 001; not open to "
        "students who have taken ABC 002.",
        "XYZ50",
    )
    assert [(each.key, each.concurrent) for each in courses_in(found.needs)] == [
        ("XYZ50L", "required")
    ]
    assert [each.causes({"ABC1": None, "ABC2": None}) for each in found.beside + found.after] == [
        ["ABC1"],
        ["ABC2"],
    ]


@pytest.mark.parametrize(
    ("text", "required"),
    [
        (
            "XYZ 001; completion of XYZ 002, XYZ 003; ABC 001 or ABC 002, strongly recommended.",
            "XYZ1",
        ),
        ("Completion of XYZ 002; XYZ 003; ABC 001, recommended.", ""),
        ("XYZ 001. Recommended: XYZ 002; XYZ 003; ABC 001.", "XYZ1"),
        ("Recommended: XYZ 002; XYZ 003. ABC 001.", "ABC1"),
        ("Completion of XYZ 001; XYZ 002 recommended.", "XYZ1"),
        ("XYZ 001; XYZ 002; XYZ 003 recommended.", "XYZ1 XYZ2"),
        ("A score of 20 or higher on the entrance exam or complete XYZ 001.", "XYZ1"),
    ],
)
def test_advice_is_no_requirement_however_long_its_list(text, required):
    assert pf.prerequisites.check(text, None).needed == tuple(required.split())


WORDS = (
    "not open|for credit|only 2 units|to|XYZ 001|002|or|and|;|.|(|)|taken|Pass Two|Botany majors"
    "|seniors|concurrent|with a C or better|or higher"
)
pieces = st.sampled_from(WORDS.split("|"))


@given(st.lists(pieces, max_size=14).map(" ".join))
def test_any_words_are_read_and_only_a_named_course_takes_credit_away(text):
    restriction = read_restriction(text, "XYZ50")
    limits = [*read_limitation(text, "XYZ50").limits, *restriction.after, *restriction.beside]
    assert not any(each.causes({"ABC1": "A"}) for each in limits)
    assert all(each.units in (0, 2) for each in limits)
