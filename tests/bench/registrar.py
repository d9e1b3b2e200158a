"""Grades and the catalog on the real files: `python -m tests.bench.registrar [PART ...]`.

The parts are `forecasts`, `searching`, `loading` and `workbook`.
`fit` rewrites the weights that `likely` uses.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import pathfinder_nb as pf
from pathfinder_nb.core.loop import run
from pathfinder_nb.core.services import client_of
from pathfinder_nb.core.terms import term_of
from pathfinder_nb.sources.grades import forecasts as forecasting
from tests.support.real_campus import SHARED_DATA

FILES = sorted((SHARED_DATA / "grades").glob("20*"))
LAST_TERM = 202410


def before(code):
    return pf.Grades.load([path for path in FILES if int(path.name[:6]) < code])


def class_gpa_errors(everything, code):
    """Our RMSE, the baseline's, and the share of classes within their intervals."""
    grades = before(code)
    classes = everything.distribution(since=code, until=code, by=["course", "instructor"])
    classes = classes[(classes.graded >= 20) & classes.instructor.notna()]
    rows = grades.expected(classes[["course", "instructor", "gpa"]])
    by_course = grades.distribution().set_index("course").gpa
    baseline = rows.past_gpa.fillna(rows.course.map(by_course))
    known = baseline.notna()
    errors = [((guess - rows.gpa)[known] ** 2).mean() ** 0.5 for guess in (rows.estimate, baseline)]
    return *errors, rows.gpa.between(rows.low, rows.high).mean()


def example(students, code, known):
    """The signs of the courses seen in the `known` terms, nearest first, and which of them ran."""
    term = term_of(code)
    seen = (students[known] > 0).any(axis=1)
    return forecasting.signs(students.loc[seen, known], term), (
        students.loc[seen, term] > 0
    ).to_numpy()


def examples(students, codes):
    """Each term from the terms before it and, for more examples, from the terms after it."""
    for code in codes:
        term, terms = term_of(code), list(students.columns)
        earlier = [each for each in reversed(terms) if each < term]
        for known in (earlier, earlier[1:], [each for each in terms if each > term]):
            if any(each.part == term.part for each in known):
                yield example(students, code, known)


def fitted(students, codes):
    signs, outcomes = zip(*examples(students, codes), strict=True)
    x, ran = pd.concat(signs).to_numpy(), np.concatenate(outcomes)
    weights = np.zeros(x.shape[1])
    for _ in range(25):  # Newton's method, with a slight pull towards zero
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (chance * (1 - chance))) @ x + np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (ran - chance) - weights)
    return pd.Series(weights, signs[0].columns)


def codes_of(students, *, summer):
    return [term.code for term in students.columns if (term.season == "summer") == summer]


def f1(said, ran):
    return 2 * (said & ran).sum() / (said.sum() + ran.sum())


def running_scores(chance, ran, ran_a_year_ago):
    tenths = pd.DataFrame({"chance": chance, "ran": ran}).groupby((chance * 10).astype(int))
    gaps = (tenths.chance.mean() - tenths.ran.mean()).abs()[tenths.size() >= 30]
    return (
        f"F1 {f1(chance >= 0.5, ran):.3f} against {f1(ran_a_year_ago, ran):.3f}; "
        f"worst tenth off by {gaps.max():.3f}"
    )


def students_on_file():
    return run(client_of(pf.Grades.load(FILES)).book()).students


def fit():
    students = students_on_file()
    weights = {
        name: fitted(students, codes_of(students, summer=name == "summer")).round(3).to_dict()
        for name in ("year", "summer")
    }
    path = Path(forecasting.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=1) + "\n")


def forecasts():
    everything, students = pf.Grades.load(FILES), students_on_file()
    for code in (202310, 202401, 202403, 202405, LAST_TERM):
        ours, baseline, covered = class_gpa_errors(everything, code)
        print(f"expected {code}: RMSE {ours:.3f}, {ours / baseline:.3f} of baseline; {covered:.1%}")
        rows = before(code).likely(code).set_index("course")
        ran, year_ago = (students.loc[rows.index, term_of(c)] > 0 for c in (code, code - 100))
        print(f"likely   {code}, as shipped:", running_scores(rows.probability, ran, year_ago))

    for code in (202401, 202403, LAST_TERM):
        others = [each for each in codes_of(students, summer=False) if each != code]
        earlier = [term for term in students.columns[::-1] if term.code < code]
        signs, ran = example(students, code, earlier)
        chance = 1 / (1 + np.exp(-(signs @ fitted(students, others)).to_numpy()))
        year_ago = signs["ran: always"].to_numpy() > 0
        print(f"likely   {code}, left out of the fit:", running_scores(chance, ran, year_ago))


def seconds(work, times=3):
    """The least CPU time, of all threads."""
    spent = []
    for _ in range(times):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)


def peak_mib(folder):
    """In a new process, above what the imports take."""
    script = (
        "import sys, pathfinder_nb as pf; from tests.bench.measure import memory_mib; pf.Grades;"
        "idle = memory_mib('VmRSS'); pf.Grades.load(sys.argv[1]); print(memory_mib('VmHWM') - idle)"
    )
    return float(subprocess.check_output([sys.executable, "-W", "ignore", "-c", script, folder]))


def compare(what, ours, baseline):
    print(f"{what}: {ours:.4g} against {baseline:.4g}, {ours / baseline:.2f} times")


def write_terms(folder, copies):
    """Every term as gzipped CSV, each copy three years before the last."""
    folder.mkdir()
    for path in FILES:
        if path.suffix == ".xlsx":
            rows = pd.read_excel(path, dtype=object, engine="calamine")
            text = rows.to_csv(index=False).encode()
        else:
            text = gzip.decompress(path.read_bytes())
        for copy in range(copies):
            code = int(path.name[:6])
            moved = text.replace(b",%d," % code, b",%d," % (code - 300 * copy))
            (folder / f"{code - 300 * copy}.csv.gz").write_bytes(gzip.compress(moved, 1))
    return folder


def workbook():
    compare(
        "An xlsx term, seconds",
        seconds(lambda: pf.Grades.load(FILES[-1])),
        seconds(lambda: pd.read_excel(FILES[-1], engine="openpyxl"), times=1),
    )


def loading():
    with tempfile.TemporaryDirectory() as scratch:
        once, tenfold = (write_terms(Path(scratch, str(n)), n) for n in (1, 10))
        read_csv = seconds(lambda: pd.concat(map(pd.read_csv, once.iterdir())))
        fifteen = seconds(lambda: pf.Grades.load(once))
        compare("15 terms as CSV, seconds", fifteen, read_csv)
        compare("15 terms, two as xlsx, seconds", seconds(lambda: pf.Grades.load(FILES)), read_csv)
        compare("150 terms, seconds", seconds(lambda: pf.Grades.load(tenfold), times=1), fifteen)
        compare("150 terms, MiB", peak_mib(tenfold), peak_mib(once))


def searching():
    catalog = pf.Catalog.load(SHARED_DATA / "catalog/ucd_courses.jsonl.gz")
    rows = catalog.search()
    text = rows.title + " " + rows.description.fillna("")
    for words in ("machine learning", "wine", "introduction"):
        compare(
            f"Searching for {words}, seconds",
            seconds(lambda w=words: catalog.search(w), times=20),
            seconds(lambda w=words: text.str.contains(w, case=False), times=20),
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    parts = {part.__name__: part for part in (forecasts, searching, loading, workbook)}
    for name in sys.argv[1:] or parts:
        (parts | {"fit": fit})[name]()
