"""Run as `python -m tests.bench.sharing consultations|notebooks|growth [FIRST LAST]`."""

import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import pathfinder_nb as pf
from tests.kernel.planted_notebooks import try_notebook
from tests.sharing.planted_consultations import COURSES, try_consultation


def over_seeds(attempt, first, last):
    total = Counter()
    for seed in range(first, last):
        with tempfile.TemporaryDirectory() as folder:
            counts, faults = attempt(seed, Path(folder))
        total.update(counts)
        for fault in faults:
            print(fault[:200], flush=True)
    print(dict(total))


def consultations(first=0, last=1_000):
    over_seeds(try_consultation, first, last)


def notebooks(first=0, last=200):
    over_seeds(try_notebook, first, last)


def growth():
    """The least CPU time of three exports, after 10 briefs and after 100."""
    consultation, seconds = pf.Consultation(coursescope=pf.CourseScope(demo=True)), {}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for number in range(1, 101):
            consultation.brief(COURSES[number % len(COURSES)])
            for suffix in ("html", "md", "xlsx") if number in (10, 100) else ():
                times = []
                for _ in range(3):
                    copy, start = consultation.fork(), time.process_time()
                    copy.export(Path(folder, f"report.{suffix}"))
                    times.append(time.process_time() - start)
                seconds[suffix, number] = min(times)
    for suffix in ("html", "md", "xlsx"):
        few, many = seconds[suffix, 10], seconds[suffix, 100]
        print(f"{suffix}: {few:.2f} s for 10, {many:.2f} s for 100: {many / few:.1f} times")


if __name__ == "__main__":
    jobs = {"consultations": consultations, "notebooks": notebooks, "growth": growth}
    jobs[sys.argv[1]](*map(int, sys.argv[2:]))
