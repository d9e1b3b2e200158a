"""False alarms on true answers about the demo campus: `python -m tests.bench.checker_alarms`.

An answer is one line, with \\n for a line break. Give `--show` to see those that are flagged.
"""

import sys
from pathlib import Path

import pathfinder_nb as pf
from pathfinder_nb.evidence.verifying import Checker
from tests.support.campuses import caveats_allowed

TRUE_ANSWERS = Path(__file__).with_name("true_answers")


def demo_evidence():
    scope, grades, catalog = pf.CourseScope(demo=True), pf.Grades(demo=True), pf.Catalog(demo=True)
    record = pf.Record.parse("CALC 10A B+, CODE 10 in progress")
    with caveats_allowed():
        rule = scope.major_requirements("Computer Science")
        professors = scope.course_professors("CODE 30")
        frames = [
            catalog.courses("CALC 10C, CODE 30, CODE 120"),
            professors,
            scope.course_stats("CODE 30", professors.professor_id[0]),
            scope.reviews(course="CODE 30", limit=6),
            scope.prerequisites("CODE 30"),
            rule,
            pf.stats.compare(professors),
            grades.distribution("CALC 10A", by="instructor"),
            grades.offerings("CODE 120"),
            grades.likely("Winter 2027", ["CODE 120", "CALC 110"]),
            pf.planning.checklist(rule, record),
            pf.planning.plan(["CODE 120"], record, catalog, grades, start="Winter 2027"),
            scope.course_professors("CALC 10A"),
        ]
    return {f"e{number}": frame for number, frame in enumerate(frames, 1)}


def answers_in(path):
    lines = path.read_text("utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("# ")]


def main(arguments):
    checker = Checker()
    for evidence_id, frame in demo_evidence().items():
        checker.add_evidence(evidence_id, frame)
    for path in sorted(TRUE_ANSWERS.iterdir()):
        results = [checker.check(answer) for answer in answers_in(path)]
        flagged = [result for result in results if not result.ok]
        print(f"{path.name}: {len(flagged)} false alarms in {len(results)}")
        for result in flagged if "--show" in arguments else ():
            print(f"  {result.text!r} {[each.text for each in result.figures if not each.ok]}")


if __name__ == "__main__":
    main(sys.argv[1:])
