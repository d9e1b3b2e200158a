import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.majors import majors_meant

NAMES = ["Cognitive Science", "Computer Science", "Economics", "Managerial Economics", "Art Studio"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CS", ["Computer Science"]),
        ("计算机专业", ["Computer Science"]),
        ("the econ major", ["Economics"]),
        ("managerial", ["Managerial Economics"]),
        ("cogn sci", ["Cognitive Science"]),
        ("science", ["Cognitive Science", "Computer Science"]),
        ("ics", []),
    ],
)
def test_a_major_is_known_by_its_name_its_nickname_or_its_words(typed, meant):
    assert majors_meant(typed, NAMES) == meant


@pytest.mark.parametrize("typed", ["CS", "cs", "comp sci", "计算机", "computer science major"])
def test_every_source_takes_the_same_names(real, real_catalog, typed):
    assert list(real.major_requirements(typed).major) == ["Computer Science"]
    assert set(pf.planning.compare(None, real_catalog, typed).program) == {
        "Computer Science, Bachelor of Science"
    }


def test_a_part_of_a_name_is_offered_and_not_picked(demo):
    with pytest.raises(pf.AmbiguousNameError, match="Computer Science"):
        demo.major_requirements("computer")
