"""The parser on the real catalog: `python -m tests.bench.prerequisites`."""

import re
from pathlib import Path

import pathfinder_nb as pf
from pathfinder_nb.requirements.tree import Condition, leaves
from tests.support.real_campus import records

CASES = Path(__file__).parents[1] / "requirements" / "prerequisite_cases.txt"
CODE = re.compile(r"[A-Z]{3} \d{3}")


def texts():
    return {row["course_id"]: row["prerequisites"] or "" for row in records("catalog/ucd_courses")}


def clean_parses():
    """How many texts that name a course leave none inside a condition, and how many there are."""
    trees = [pf.prerequisites.parse(text).tree for text in texts().values() if CODE.search(text)]
    opaque = sum(
        any(isinstance(leaf, Condition) and CODE.search(leaf.text) for leaf, _ in leaves(tree))
        for tree in trees
    )
    return len(trees) - opaque, len(trees)


def labelled():
    """Each case's course, label and verdict."""
    catalog = texts()
    lines = (line for line in CASES.read_text().splitlines() if not line.startswith("#"))
    cases = ([part.strip() for part in line.split("|")] for line in lines)
    return [
        (course, label, pf.prerequisites.check(catalog[course], completed).status)
        for course, completed, label in cases
    ]


if __name__ == "__main__":
    print("clean parses: {} of {}".format(*clean_parses()))
    results = labelled()
    decidable = [label == verdict for _, label, verdict in results if label != "unknown"]
    print(f"{len(results)} cases; decidable and right: {sum(decidable)} of {len(decidable)}")
    print("differing:", [case for case in results if case[1] != case[2]])
