"""Rosters of 50 and 500 students on the real catalog: `python -m tests.bench.rosters`."""

import random
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd

import pathfinder_nb as pf
from tests.support.real_campus import SHARED_DATA, records

SEQUENCES = [
    ["MAT21A", "MAT21B", "MAT21C", "MAT22A"],
    ["ECS36A", "ECS36B", "ECS36C"],
    ["ECS20", "ECS50"],
    ["PHY9A", "PHY9B", "CHE2A", "UWP1", "PSC1", "ECN1A"],
]
GRADES = ["A", "A-", "B+", "B", "B", "B-", "C+", "C", "C-", "D", "F", "P", "in progress"]


def advisees(count, seed):
    """Each has taken the start of each sequence, with grades drawn at random."""
    chance = random.Random(seed)
    rows = [
        (f"Student {number}", course, chance.choice(GRADES))
        for number in range(count)
        for sequence in SEQUENCES
        for course in sequence[: chance.randint(1, len(sequence))]
    ]
    return pd.DataFrame(rows, columns=["Student", "Course", "Grade"])


def seconds(count, seed, **arguments):
    with tempfile.TemporaryDirectory() as folder:
        advisees(count, seed).to_csv(path := Path(folder) / "advisees.csv", index=False)
        start = time.process_time()
        rows = pf.planning.roster(path, pages=Path(folder) / "pages", **arguments)
        assert len(rows) == count
        return time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    catalog = pf.Catalog.load(SHARED_DATA / "catalog" / "ucd_courses.jsonl.gz")
    rule = next(row for row in records("majors/ucd_change_of_major") if row["major_code"] == "ECSI")
    for name, goal in {"ECS 122A": {"targets": "ECS 122A"}, "ECSI": {"major": rule}}.items():
        seconds(5, 0, catalog=catalog, **goal)  # imports and the catalog's index
        small = sum(seconds(50, seed, catalog=catalog, **goal) for seed in (1, 2, 3)) / 3
        large = seconds(500, 4, catalog=catalog, **goal)
        print(
            f"{name}: 50 in {small:.2f} s, 500 in {large:.2f} s of CPU: {large / small:.1f} times"
        )
