"""Progress and plans to the degree, on the real pages: `python -m tests.bench.degrees`."""

import os
import statistics
import tempfile
import time
import warnings
from collections import Counter

import pathfinder_nb as pf
from pathfinder_nb.sources.catalog.markup import read_courses
from tests.support.catalog_site import real_pages, site_of
from tests.support.degrees import faults_of, read_apart, verdicts_on
from tests.support.programs import TWENTY, each_track
from tests.support.real_campus import SHARED_DATA


def timed(work, *args, **kwargs):
    start = time.process_time()
    return work(*args, **kwargs), time.process_time() - start


def parse_the_catalog():
    for path, page in real_pages().items():
        if path.startswith("/courses-subject-code/") and path.count("/") == 3:
            read_courses(page, path)


def against_a_separate_reading(catalog):
    for name in ("built_on", "held_out", "second_reading"):
        counts = Counter()
        for case in read_apart(name):
            for missing, verdict in verdicts_on(case, catalog):
                counts[verdict] += 1
                if verdict == "wrong":
                    print(f"  wrong: {case['title']}, without {missing}")
        print(f"{name}: {counts.total()} records, {dict(counts)}")


def plans(catalog, grades, baseline):
    entries, times, outcomes = catalog.search(), {"progress": [], "plan": []}, Counter()
    for name in (each.name for title in TWENTY for each in each_track(catalog, title)):
        progress, seconds = timed(pf.planning.progress, None, catalog, name)
        plan, planning = timed(pf.planning.plan, progress, None, catalog, grades, "Fall 2027")
        half = dict.fromkeys(plan["course"].dropna()[: plan["course"].count() // 2], "B")
        halfway, later = timed(pf.planning.progress, half, catalog, name)
        times["progress"] += [seconds, later]
        times["plan"] += [planning, timed(pf.planning.plan, halfway, None, catalog, grades)[1]]
        faults = list(faults_of(plan, name, catalog, grades, entries))
        obstacles = pf.info(plan).details["obstacles"]
        has_approvals = plan["rule"][plan["course"].isna()].notna().any()
        outcomes[
            "faulty"
            if faults
            else "obstacle"
            if obstacles
            else "approval"
            if has_approvals
            else "whole"
        ] += 1
        for line in [*faults, *obstacles]:
            print(f"  {name}: {line}")
    print(f"first-year plans, one a track: {dict(outcomes)}")
    for job, each in times.items():
        median, most = statistics.median(each), max(each)
        ratios = f"{median / baseline:.3f} and {most / baseline:.2f} times the baseline"
        print(f"{job}: median {median:.3f} s, slowest {most:.2f} s; {ratios}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    baseline = statistics.median(timed(parse_the_catalog)[1] for _ in range(3))
    print(f"parsing every subject's page once: {baseline:.2f} s")
    with tempfile.TemporaryDirectory() as folder, site_of(real_pages()) as site:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        catalog = pf.Catalog(site.origin)
        against_a_separate_reading(catalog)
        plans(catalog, pf.Grades.load(SHARED_DATA / "grades"), baseline)
