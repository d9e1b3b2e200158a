"""Plans on the real catalog: `python -m tests.bench.planning [CASES] [SEED]`."""

import random
import re
import statistics
import sys
import time
import warnings
from collections import Counter
from typing import NamedTuple

import pathfinder_nb as pf
from tests.support import plans
from tests.support.real_campus import SHARED_DATA, records

SMALL = 9
"""The most relevant courses in a case that is searched in full."""
OTHER_RULES = re.compile(r"\d[A-EHVY]|(?i:standing|senior|junior|sophomore|\d units)")
GRADES = ["A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D", "F", "P", "in progress", "transfer"]


class Case(NamedTuple):
    targets: list
    record: dict
    cap: int
    has_seasons: bool


class Campus:
    def __init__(self, *, with_grades=True):
        rows = records("catalog/ucd_courses")
        with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
            self.catalog = pf.Catalog.load(SHARED_DATA / "catalog" / "ucd_courses.jsonl.gz")
            self.grades = pf.Grades.load(SHARED_DATA / "grades") if with_grades else None
        self.courses = {
            row["course_id"]: (4 if row["units"] is None else row["units"], row["prerequisites"])
            for row in rows
        }
        self.seasons = {}
        if self.grades is not None:
            with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
                ran = self.grades.offerings()
            for course, term in zip(ran["course"], ran["term"], strict=True):
                self.seasons.setdefault(course, set()).add(term.split()[0].lower())

    def cases(self, count, seed):
        """One to six targets of a subject, and a record drawn from what leads to them."""
        rng, by_subject = random.Random(seed), {}
        for key, (_, text) in self.courses.items():
            if text and any(f" {digit}" in text for digit in "01") and key[3].isdigit():
                by_subject.setdefault(key[:3], []).append(key)
        everything = [key for keys in by_subject.values() for key in keys]
        for _ in range(count):
            pool = by_subject[rng.choice(everything)[:3]]
            targets = rng.sample(pool, min(len(pool), rng.choice([1, 1, 2, 3, 4, 6])))
            chain = [key for key in plans.relevant(targets, self.courses, {}) if key not in targets]
            share = rng.choice([0, 0.2, 0.5])
            record = {key: rng.choice(GRADES) for key in chain if rng.random() < share}
            has_seasons = self.grades is not None and rng.random() < 0.5
            yield Case(targets, record, rng.choice([8, 12, 16, 16]), has_seasons)

    def judge(self, case):
        """The seconds of CPU that the plan took, and what is to be counted about it."""
        grades, seasons = (self.grades, self.seasons) if case.has_seasons else (None, None)
        given = case.targets, self.courses, case.record, case.cap, seasons
        start = time.process_time()
        try:
            plan = pf.planning.plan(
                case.targets,
                case.record,
                self.catalog,
                grades,
                plans.START,
                case.cap,
                cautious=False,
            )
        except pf.planning.NoPlanError:
            plan = None
        seconds = time.process_time() - start
        ours = None if plan is None else (plans.length_of(plan), plan["units"].sum())
        counts = Counter({"plans" if ours else "no plan": 1})
        if plan is not None:
            counts["invalid"] = bool(plans.faults_of(plan, *given))
            counts["not proven"] = not pf.info(plan).complete
        # A sound plan may be longer for a series, for class standing or for an online form.
        relevant = plans.relevant(*given[:3])
        if any(OTHER_RULES.search(f"{key} {self.courses[key][1]}") for key in relevant):
            return seconds, counts
        if (greedy := plans.greedy(*given)) is not None:
            counts["greedy plans"] = 1
            counts["longer than greedy"] = ours is None or ours[0] > greedy
            counts["shorter than greedy"] = ours is not None and ours[0] < greedy
        if len(relevant) <= SMALL:
            counts["searched in full"] = 1
            counts["differs from full search"] = ours != plans.exhaustive(*given)
        return seconds, counts


FAULTS = ("invalid", "longer than greedy", "differs from full search")


def hard_case(campus):
    """A hundred upper-division courses of the longest chains, under a tight cap."""
    keys = [key for key in campus.courses if key[:3] in ("ECS", "EEC", "MAT", "PHY", "CHE", "EME")]
    targets = []
    for key in random.Random(0).sample([key for key in keys if key[3] == "1" and key[5:]], 160):
        if plans.greedy([key], campus.courses, {}, 11, campus.seasons) and len(targets) < 100:
            targets.append(key)
    start = time.monotonic()
    plan = pf.planning.plan(targets, None, campus.catalog, campus.grades, plans.START, 11)
    seconds = time.monotonic() - start
    faults = plans.faults_of(plan, targets, campus.courses, {}, 11, campus.seasons)
    print(f"hard case: {len(targets)} targets, {plans.length_of(plan)} terms in {seconds:.1f} s")
    print(f"  faults: {faults}; it says: {pf.info(plan).stop_reason}")


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), *(1_000, 0)[len(sys.argv) - 1 :]]
    campus = Campus()
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    start = time.process_time()
    for _, text in campus.courses.values():
        pf.prerequisites.parse(text)
    parsing = time.process_time() - start
    times, totals = [], Counter()
    for case in campus.cases(count, seed):
        seconds, counts = campus.judge(case)
        times.append(seconds)
        totals.update(counts)
        if any(counts[name] for name in (*FAULTS, "not proven")):
            print(case, dict(counts))
    print(dict(totals))
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"CPU seconds: median {median:.3f}, 99th percentile {slow:.2f}, most {max(times):.2f}")
    print(f"parsing the catalog once: {parsing:.2f}; ratio {median / parsing:.3f}")
    hard_case(campus)
