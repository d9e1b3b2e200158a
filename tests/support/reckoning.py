"""A separate reckoning of GPAs and academic standing, and seeded records to try it on.

Model-written from the campus's rules, without sight of the package's code.

Where the rules leave room, they are read so:

- A repeat that goes partly over the 16 units counts towards them. One after an NP replaces no
  grade, and does not.
  An attempt that ends in W or I is no repeat and replaces nothing.
- Quarters are "in a row" when they follow each other on the record, even across a quarter away,
  and a quarter subject to disqualification counts as one on probation.
- A quarter with no letter grade is judged by the overall GPA and the units graded I. One that
  was dropped whole changes nothing.
"""

import random
from fractions import Fraction

LETTERS = ["A+", "A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D+", "D", "D-", "F"]
TENTHS = [40, 40, 37, 33, 30, 27, 23, 20, 17, 13, 10, 7, 0]
POINTS = {letter: Fraction(TENTHS[i], 10) for i, letter in enumerate(LETTERS)}
REPEATABLE = {"D+", "D", "D-", "F", "NP"}
REPEAT_UNITS = 16
INCOMPLETE_UNITS = 16

SUBJECTS = ["MAT", "CHE", "PHY", "ECN", "PSC", "HIS", "BIS", "STA"]
NUMBERS = [*range(1, 89), *range(100, 189)]
STUDENTS = [
    ["A+", "A", "A", "A-", "B+", "B"],
    ["A", "B+", "B", "B-", "C+", "C", "C", "C-", "D+", "F"],
    ["B", "B-", "C+", "C", "C", "C-", "D+", "D"],
    ["B", "C", "C-", "D+", "D", "D-", "F", "F"],
    # These two often land exactly on 2.000 and 1.500.
    ["B", "C+", "C", "C", "C", "C", "C-", "D"],
    ["C", "C", "D"],
]


def seeded_record(seed):
    """An invented student's (term, course, grade, units) rows, in time order."""
    rng = random.Random(seed)
    letters = rng.choice(STUDENTS)
    incomplete = rng.choice([0, 0.02, 0.02, 0.25])
    repeating = rng.choice([0, 0.3, 0.7])
    same_units = rng.choice([None, None, 4])
    quarter = 3 * rng.randint(2019, 2021) + 2
    rows, seen, may_repeat = [], set(), []

    def mark(pass_allowed):
        if rng.random() < incomplete:
            return "I"
        if rng.random() < 0.04:
            return "W"
        if pass_allowed and rng.random() < 0.1:
            return rng.choice(["P", "P", "NP"])
        return rng.choice(letters)

    for _ in range(rng.randint(1, 12)):
        term = f"{['Winter', 'Spring', 'Fall'][quarter % 3]} {quarter // 3}"
        failed = []
        for _ in range(rng.randint(1, 5)):
            if may_repeat and rng.random() < repeating:
                course, before, units = may_repeat.pop(rng.randrange(len(may_repeat)))
                rows.append((term, course, mark(pass_allowed=before == "NP"), units))
                continue
            course = None
            while course is None or course in seen:
                suffix = rng.choice(["", "", "A", "B"])
                course = f"{rng.choice(SUBJECTS)} {rng.choice(NUMBERS)}{suffix}"
            seen.add(course)
            grade, units = mark(pass_allowed=True), same_units or rng.randint(1, 5)
            rows.append((term, course, grade, units))
            if grade in REPEATABLE:
                failed.append((course, grade, units))
        may_repeat += failed
        quarter += 2 if rng.random() < 0.08 else 1
    return rows


def _totals(rows):
    """Grade points and units of the letter grades among the rows."""
    graded = [(POINTS[grade], units) for _, _, grade, units in rows if grade in POINTS]
    return sum(points * units for points, units in graded), sum(units for _, units in graded)


def _gpa(rows):
    points, units = _totals(rows)
    return points / units if units else None


def _counted(rows):
    """The rows left once repeats within the 16 units have replaced the earlier grades."""
    kept, earlier, repeated = [], {}, 0
    for row in rows:
        _, course, grade, units = row
        if grade in ("W", "I"):
            continue
        if course in earlier and grade in POINTS and earlier[course][2] in POINTS:
            repeated += units
            if repeated <= REPEAT_UNITS:
                kept.remove(earlier[course])
        earlier[course] = row
        kept.append(row)
    return kept


def reckoned_terms(rows):
    """(term, gpa, overall_gpa, standing) as things stood at the end of each term."""
    terms, so_far, standing = [], [], "good standing"
    for term in dict.fromkeys(row[0] for row in rows):
        taken = [row for row in rows if row[0] == term]
        so_far += taken
        gpa, overall = _gpa(taken), _gpa(_counted(so_far))
        lowest = min((value for value in (gpa, overall) if value is not None), default=2)
        incomplete = sum(units for _, _, grade, units in so_far if grade == "I")
        again = lowest < 2 and standing != "good standing"
        if all(grade == "W" for _, _, grade, _ in taken):
            pass
        elif lowest < Fraction(3, 2) or again or incomplete > INCOMPLETE_UNITS:
            standing = "subject to disqualification"
        else:
            standing = "probation" if lowest < 2 else "good standing"
        terms.append((term, gpa, overall, standing))
    return terms


def reckoned_need(rows, gpa, units):
    """The GPA needed over that many more new units to reach `gpa` overall."""
    points, graded = _totals(_counted(rows))
    gpa, units = Fraction(str(gpa)), Fraction(str(units))
    return (gpa * (graded + units) - points) / units
