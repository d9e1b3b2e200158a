"""Standing and triage: `python -m tests.bench.rosters [SEED]`."""

import sys
import time

import pandas as pd

import pathfinder_nb as pf
from tests.bench.answers import real_sources
from tests.support.advisees import advisees
from tests.support.reckoning import reckoned_need, reckoned_terms, seeded_record


def agrees(seed):
    rows = seeded_record(seed)
    record = pf.Record(pd.DataFrame(rows, columns=["term", "course", "grade", "units"]))
    terms = record.terms[["term", "gpa", "overall_gpa", "standing"]].itertuples(index=False)
    ours = [[*each] for each in terms] + [[record.needed(2.0, 12), record.needed(3.0, 15)]]
    theirs = [*reckoned_terms(rows), [reckoned_need(rows, 2, 12), reckoned_need(rows, 3, 15)]]
    pairs = zip(*([cell for row in each for cell in row] for each in (ours, theirs)), strict=True)
    return all(is_the_same(*pair) for pair in pairs)


def is_the_same(ours, theirs):
    if theirs is None or isinstance(theirs, str):
        return pd.isna(ours) if theirs is None else ours == theirs
    return abs(ours - theirs) < 1e-6


def labels_of(students, catalog):
    """By the separate reckoning: in bad standing; strong, full-time and with nothing failed."""
    units = catalog.courses(list(set(students.Course))).set_index("course").units_min
    over = students[students.Grade != "in progress"].assign(
        Units=students.Course.map(units).astype(int)
    )
    for id_, own in over.groupby("Student ID"):
        *_, overall, standing = reckoned_terms(
            list(own[["Term", "Course", "Grade", "Units"]].itertuples(index=False))
        )[-1]
        loads = own[own.Grade != "W"].groupby("Term").Units.sum()
        has_failed = own.Grade.isin(["F", "NP"]).any()
        is_strong = (overall or 0) >= 3.5 and loads.min() >= 12 and not has_failed
        yield id_, standing != "good standing", is_strong


def timed(count, seed, catalog, goal):
    students, start = advisees(count, seed), time.process_time()
    rows = pf.planning.roster(students, catalog, **goal)
    return time.process_time() - start, students, rows.set_index("student_id")


def main(seed, catalog, coursescope, grades):
    print(f"{sum(map(agrees, range(1000 * seed, 1000 * (seed + 1))))} of 1,000 records agree")
    rule = coursescope.major_requirements("Mathematics").iloc[0]
    for name, goal in {
        "own major": {},
        "ECS 122A": {"targets": "ECS 122A"},
        "a rule": {"major": rule},
    }.items():
        goal["grades"] = grades
        timed(20, 0, catalog, goal)  # imports and the catalog's pages
        small, _, _ = timed(300, seed, catalog, goal)
        large, students, rows = timed(3000, seed + 1, catalog, goal)
        print(f"{name}: 300 in {small:.1f} s, 3,000 in {large:.1f} s: {large / small:.1f} times")
        labels = pd.DataFrame(labels_of(students, catalog), columns=["id", "bad", "strong"])
        bad, strong = (rows.loc[labels.id[labels[each]]] for each in ("bad", "strong"))
        print(f"  in bad standing and not at risk: {sum(bad.status != 'at risk')} of {len(bad)}")
        flagged = strong.at_risk[strong.status == "at risk"].str.split("\n").explode()
        print(f"  strong and at risk: {flagged.index.nunique()} of {len(strong)}")
        print(
            flagged.str.replace(r"(?<=has )\d+|(?<=at )\d+", "…", regex=True)
            .value_counts()
            .to_string()
        )


if __name__ == "__main__":
    with real_sources() as sources:
        main(int(sys.argv[1]) if sys.argv[1:] else 0, **sources)
