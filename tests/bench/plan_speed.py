"""A plan's time against another checkout's: `python -m tests.bench.plan_speed OTHER_CHECKOUT`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.advisor import Advisor
from tests.support.catalog_site import real_pages, site_of
from tests.support.real_campus import SHARED_DATA

TIMING = """
import json, statistics, sys, time, warnings
import pathfinder_nb as pf

warnings.simplefilter("ignore")
place, times = sys.argv[1], []
catalog = pf.Catalog(place) if place.startswith("http") else pf.Catalog.load(place)
catalog.search(limit=1)
for targets, record, _, cap in json.load(sys.stdin):
    start = time.process_time()
    try:
        pf.planning.plan(targets, record, catalog, None, "Fall 2027", cap)
    except pf.planning.NoPlanError:
        pass
    times.append(time.process_time() - start)
print(statistics.median(times))
"""


def median_seconds(checkout, place, cases, folder):
    environment = os.environ | {"PYTHONPATH": str(checkout), "PATHFINDER_DATA_DIR": folder}
    command = [sys.executable, "-c", TIMING, str(place)]
    ran = subprocess.run(
        command,
        input=cases,
        cwd=checkout,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return float(ran.stdout)


if __name__ == "__main__":
    cases, ours = json.dumps(list(Advisor().cases(500, seed=0))), Path(__file__).parents[2]
    file = SHARED_DATA / "catalog" / "ucd_courses.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder, site_of(real_pages()) as site:
        baseline = median_seconds(Path(sys.argv[1]), file, cases, folder)
        print(f"the other, on a catalog file: {baseline * 1000:.1f} ms")
        for name, place in (("the same file", file), ("the public pages", site.origin)):
            seconds = median_seconds(ours, place, cases, folder)
            print(f"ours, on {name}: {seconds * 1000:.1f} ms, {seconds / baseline:.2f} times")
