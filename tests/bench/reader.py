"""Scores the reader of questions: python -m tests.bench.reader [FILE ...] [--show]"""

import sys
from collections import Counter
from pathlib import Path

import pathfinder_nb as pf

FOLDER = Path(__file__).parent / "questions"
SETS = ["built_on", "held_out", "held_out_later"]
DECLINED = ("unanswerable", "unclear")


def cases(name):
    for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            kind, named, questions = (part.strip() for part in line.split("|"))
            yield kind, [each.replace("_", " ") for each in named.split()], questions.split(" >> ")


def outcome(kind, named, questions, scope):
    """`useful`, `declined` (rightly), `asked back` (though it could answer) or `misleading`."""
    consultation = pf.Consultation(coursescope=scope)
    for question in questions:
        reading = consultation.ask(question).reading
    if reading.kind in DECLINED:
        return "declined" if kind == "decline" else "asked back", reading
    named_majors = reading.programs if reading.kind == "degree" else reading.majors
    found = [*reading.courses, *reading.professors, *named_majors]
    names_them = len(found) == len(named) and all(any(n in f for f in found) for n in named)
    return "useful" if reading.kind == kind and names_them else "misleading", reading


def score(name, show=False):
    scope, counts = pf.CourseScope(demo=True), Counter()
    for case in cases(name):
        result, reading = outcome(*case, scope)
        counts[result] += 1
        if show and result in ("asked back", "misleading"):
            print(f"  {result}: {case[2]} -> {reading.kind} {reading.topic} {reading.summary}")
    return counts


if __name__ == "__main__":
    for name in [each for each in sys.argv[1:] if each != "--show"] or SETS:
        counts = score(name, "--show" in sys.argv)
        print(name, counts.total(), dict(counts))
