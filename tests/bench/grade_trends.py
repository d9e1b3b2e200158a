"""False and missed trends in the real grade files: `python -m tests.bench.grade_trends [SEED]`.

Each round writes the files anew with their terms shuffled, which leaves no real trend, and then
once more with a drop of 0.4 in the recent classes of one large course a subject.
"""

import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pathfinder_nb as pf
from pathfinder_nb.core.grades import POINTS
from pathfinder_nb.core.terms import term_of
from tests.support.campuses import caveats_allowed
from tests.support.real_campus import SHARED_DATA

ROUNDS = 20
DROP = 0.4
LARGE = (1_000, 2_000)
"""Letter grades in fall, winter and spring."""
LETTERS = sorted((each for each in POINTS if each != "A+"), key=POINTS.get)


def real_rows():
    files = sorted((SHARED_DATA / "grades").glob("20*"))
    read = {".gz": pd.read_csv, ".xlsx": partial(pd.read_excel, engine="calamine")}
    rows = pd.concat(read[path.suffix](path, dtype=str) for path in files)
    rows = rows.assign(
        course=rows.SUBJ + rows.CRSE.str.lstrip("0"),
        CRN=rows.TERM + rows.CRN,  # so that no two sections meet in one term
        GRADE=rows.GRADE.str.rstrip("*^&#").replace("A+", "A"),
        count=rows.CNTOFGRADE.astype(int),
    )
    kept = ["TERM", "CRN", "course", "ILNAME", "IFNAME", "GRADE", "count"]
    return rows.loc[rows.GRADE.isin(LETTERS), kept].reset_index(drop=True)


def whole_terms(rows, chance):
    """Each course's terms change places, so that the sections of a lecture stay together."""
    terms = rows.TERM.unique()
    places = {course: chance.permutation(terms) for course in rows.course.unique()}
    at = {term: place for place, term in enumerate(terms)}
    pairs = zip(rows.course, rows.TERM, strict=True)
    return rows.assign(TERM=[places[course][at[term]] for course, term in pairs])


def whole_files(rows, chance):
    """All courses alike, each season among its like: summers, and the other terms."""
    terms = pd.Series(rows.TERM.unique())
    is_summer = terms.map(lambda term: term_of(term).season == "summer")
    moved = terms.groupby(is_summer).transform(lambda own: chance.permutation(own))
    return rows.assign(TERM=rows.TERM.map(dict(zip(terms, moved, strict=True))))


def single_sections(rows, chance):
    sections = rows.drop_duplicates("CRN").set_index("CRN")
    moved = sections.groupby("course").TERM.transform(lambda own: chance.permutation(own))
    return rows.assign(TERM=rows.CRN.map(moved))


def lowered(rows, chance):
    """Students slip a letter at a time, at random, until the mean is lower by the drop."""
    students = rows.loc[rows.index.repeat(rows["count"])].assign(count=1)
    places = students.GRADE.map(LETTERS.index).to_numpy(copy=True)
    points = np.array([POINTS[each] for each in LETTERS])
    goal = points[places].mean() - DROP
    while points[places].mean() > goal:
        places -= (chance.random(len(places)) < 0.02) & (places > 0)
    return students.assign(GRADE=np.array(LETTERS)[places])


def trends_of(rows):
    with tempfile.TemporaryDirectory() as folder, caveats_allowed():
        rows.to_csv(Path(folder) / "grades.csv", index=False)
        found = pf.stats.grade_trends(pf.Grades.load(folder)).set_index("course")
    sizes = found.earlier_graded + found.recent_graded
    return found.assign(subject=found.index.str.extract("([A-Z]+)", expand=False), size=sizes)


def with_drops(rows, found, chance):
    """The courses that got one, as they are then found."""
    large = found[found["size"] >= LARGE[0]].sample(frac=1, random_state=chance)
    chosen = large.drop_duplicates("subject").index
    is_recent = rows.TERM.astype(int) >= term_of(found.recent_from.iloc[0]).code
    is_planted = rows.course.isin(chosen) & is_recent
    planted = [lowered(own, chance) for _, own in rows[is_planted].groupby(["course", "TERM"])]
    return trends_of(pd.concat([rows[~is_planted], *planted])).loc[chosen]


if __name__ == "__main__":
    rows, chance = real_rows(), np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 0)
    for shuffle in (whole_terms, whole_files, single_sections):
        counts = Counter()
        for _ in range(ROUNDS):
            found = trends_of(shuffled := shuffle(rows, chance))
            alarms = found.dropna(subset="p_value").groupby("subject").beyond_chance.any()
            counts.update(subjects=len(alarms), alarms=int(alarms.sum()))
            planted = with_drops(shuffled, found, chance)
            for size in LARGE:
                own = planted[planted["size"] >= size]
                is_found = own.beyond_chance & (own.gpa_change < 0)
                counts.update({("planted", size): len(own), ("found", size): int(is_found.sum())})
        print(
            f"{shuffle.__name__}: a false trend in {counts['alarms']} of {counts['subjects']} "
            f"tested subjects, {counts['alarms'] / counts['subjects']:.1%}"
        )
        for size in LARGE:
            hits, drops = counts["found", size], counts["planted", size]
            print(f"  {size:,} grades or more: {hits} of {drops} drops found, {hits / drops:.0%}")
