"""Answers questions on the real data, for a judge to read.

python -m tests.bench.answers [SET] [ID ...]. The transcript goes to standard output, and the
count of words to standard error.
"""

import json
import os
import re
import statistics
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import rjieba

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import as_if_real, caveats_allowed
from tests.support.catalog_site import real_pages, site_of
from tests.support.real_campus import SHARED_DATA, davis_campus
from tests.support.servers import serving

FOLDER = Path(__file__).parent / "answer_cases"


@contextmanager
def real_sources():
    with (
        caveats_allowed(),
        serving(as_if_real(coursescope_app(davis_campus()))) as origin,
        site_of(real_pages()) as site,
    ):
        yield {
            "coursescope": pf.CourseScope(origin),
            "catalog": pf.Catalog(site.origin),
            "grades": pf.Grades.load(SHARED_DATA / "grades"),
        }


def cases(name):
    return map(json.loads, (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines())


def answered(case, sources):
    """The last turn, and what was said on the way. Asked for a degree or a track, it takes one."""
    consultation = pf.Consultation(**sources, record=pf.Record.parse(case["record"]) or None)
    said = []
    try:
        consultation.programs = case["major"] or None
    except pf.NotFoundError:
        said.append("(the catalog's copy lacks this major, so it was not set)")
    for question in case["ask"]:
        turn = consultation.ask(question)
        said.append(f"Q: {question}")
        for _ in range(3):
            waiting = turn.reading and turn.reading.waiting
            if waiting and waiting.choice.name and waiting.choice.options:
                said.append(f"(asked “{turn.clarification.question}”; the first was chosen)")
                turn = consultation.reply("1")
    return turn, said


def in_sight(text):
    """Without citations, and with only the titles of folds. The workbench draws a plan's terms."""
    text = re.sub(
        r"(?m)^(::: details (?:Term by term|各学期安排).*\n\n)((?:\|.*\n)+)", r"\2\1", text
    )
    text = re.sub(r"(?ms)^::: details (.*?)\n.*?^:::$", r"[on a click: \1]", text)
    return re.sub(r"\n+", "\n", re.sub(r" ?\[e[\d.]+\]", "", text))


def words_of_prose(text):
    """Those in sight and outside tables, quotations and notices included."""
    lines = (line for line in in_sight(text).splitlines() if not line.startswith(("|", "[on a")))
    pieces = re.findall(r"[\u3400-\u9fff]+|[^\s\u3000-\u9fff\uff00-\uffef]+", " ".join(lines))
    words = (word for e in pieces for word in (rjieba.cut(e) if e[0] >= "\u3400" else [e]))
    return sum(any(map(str.isalnum, word)) for word in words)


def main(name="held_out", *ids):
    counts = []
    with real_sources() as sources:
        for case in (each for each in cases(name) if not ids or str(each["id"]) in ids):
            turn, said = answered(case, sources)
            counts.append(words_of_prose(turn.text))
            about = {key: case[key] for key in ("record", "major", "answerable", "right")}
            print(f"## {case['id']} {json.dumps(about, ensure_ascii=False)}", *said, sep="\n")
            print(f"A ({turn.status}; {turn.reading.summary}):", in_sight(turn.text), "", sep="\n")
    print(
        f"Words of prose: median {statistics.median(counts)}, most {max(counts)}", file=sys.stderr
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        main(*sys.argv[1:])
