"""Planted errors caught, and false alarms: `python -m tests.bench.checker [FILE] [--show]`.

A phrasing is one line, with \\n for a line break. Its fields are filled from the real data:

    A, B  two professors of {course}, in frame {cite}: name, last, rating, n, difficulty, sd,
          positive (a percentage), last_year, all_rating, all_n, cite
    R     a review: professor, quote, rating, date, date_long, date_zh, cite
    C     a catalog entry: course, units, prerequisite, grade (needed in that one), cite
    M     a major's rule, in frame {cite_majors}: major, degree, gpa, cite
"""

import dataclasses
import random
import re
import sys
from collections import Counter
from pathlib import Path

import httpx

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import caveats_allowed, client_for
from tests.support.real_campus import real_campus

PHRASINGS = Path(__file__).with_name("phrasings")
COURSES = ["CHEM1B", "WRIT2", "MATH11A", "MATH19A", "ECON1", "PSYC1"]
FIELD = re.compile(r"\{([\w.]+)\}")
NUMBERS = re.compile(r".*\.(rating|n|difficulty|sd|positive|last_year|all_\w+|units|gpa|date\w*)")
GPA = re.compile(r"(?<=a )\d\.\d(?= GPA)|(?<=GPA of )\d\.\d")
PREREQUISITE = re.compile(r"([A-Z]{3}) 0*(\d+[A-Z]?) ([A-D][+-]?) or better")


def real_evidence():
    """For each course, its professors and reviews; and the catalog and majors that all share."""
    campus = real_campus()
    # The data has one text a major, so the AB gets the same text with a lower GPA.
    rules = [major for major in campus.majors if GPA.search(major.requirements)]
    eased = [
        dataclasses.replace(
            major,
            degree="AB",
            requirements=GPA.sub(lambda gpa: f"{float(gpa[0]) - 0.2:.1f}", major.requirements),
        )
        for major in rules
    ]
    app = coursescope_app(dataclasses.replace(campus, majors=rules + eased))
    scope = client_for(httpx.ASGITransport(app))
    graded = [
        c.key for c in campus.catalog if c.units and PREREQUISITE.search(c.prerequisites or "")
    ]
    with caveats_allowed():
        shared = {"e3": scope.catalog(graded[::12][:40]), "e4": scope.majors()}
        return [
            {"e1": scope.course_professors(key), "e2": scope.reviews(course=key, limit=5), **shared}
            for key in COURSES
        ]


def draw_fields(evidence, chance):
    professors, reviews, catalog, majors = (evidence[f"e{n}"] for n in range(1, 5))
    digits = chance.choice([1, 2])
    fields = {"cite": "[e1]", "cite_majors": "[e4]"}
    fields["course"] = re.sub(r"(?<=[A-Z])(?=\d)", " ", professors.course[0], count=1)
    two = chance.sample(list(professors.dropna(subset="course_rating_sd").itertuples()), 2)
    for who, row in zip("AB", two, strict=True):
        fields |= {
            f"{who}.name": row.professor,
            f"{who}.last": row.professor.split()[-1],
            f"{who}.rating": f"{row.course_rating:.{digits}f}",
            f"{who}.n": str(row.course_n),
            f"{who}.difficulty": f"{row.course_difficulty:.{digits}f}",
            f"{who}.sd": f"{row.course_rating_sd:.{digits}f}",
            f"{who}.positive": f"{100 * row.course_positive_share:.0f}",
            f"{who}.last_year": str(row.course_last_year),
            f"{who}.all_rating": f"{row.all_courses_rating:.1f}",
            f"{who}.all_n": str(row.all_courses_n),
            f"{who}.cite": f"[e1.{row.Index + 1}]",
        }
    quotable = [
        r for r in reviews.itertuples() if len(r.comment.split()) > 12 and '"' not in r.comment
    ]
    review, other = chance.sample(quotable, 2)
    day = review.date
    fields |= {
        "R.professor": review.professor,
        "R.quote": excerpt(review.comment, chance),
        "R.rating": f"{review.rating:g}",
        "R.date": f"{day:%Y-%m-%d}",
        "R.date_long": f"{day:%B} {day.day}, {day.year}",
        "R.date_zh": f"{day.year}年{day.month}月{day.day}日",
        "R.cite": f"[e2.{review.Index + 1}]",
        "R.other_cite": f"[e2.{other.Index + 1}]",
    }
    entry, other = chance.sample(list(catalog.itertuples()), 2)
    subject, number, grade = chance.choice(PREREQUISITE.findall(entry.prerequisites))
    fields |= {
        "C.course": f"{entry.course[:3]} {entry.course[3:]}",
        "C.units": f"{entry.units_min:g}",
        "C.prerequisite": f"{subject} {number}",
        "C.grade": grade,
        "C.cite": f"[e3.{entry.Index + 1}]",
        "C.other_cite": f"[e3.{other.Index + 1}]",
    }
    rule = chance.choice(list(majors.itertuples()))
    return fields | {
        "M.major": rule.major,
        "M.degree": rule.degree,
        "M.gpa": GPA.search(rule.requirements_text)[0],
        "M.cite": f"[e4.{rule.Index + 1}]",
        "M.other_cite": f"[e4.{(rule.Index + 1) % len(majors) + 1}]",
        "M.texts": " ".join(majors.requirements_text[majors.major == rule.major]),
    }


def excerpt(comment, chance):
    words = comment.split()
    start = chance.randrange(len(words) - 8)
    return " ".join(words[start : start + chance.randint(5, 8)])


def plants(used, fields, chance):
    """Each kind of error that applies, as changed fields. Those that stay true are left out."""
    numbers = sorted(name for name in used if NUMBERS.fullmatch(name))
    if numbers:
        name = chance.choice(numbers)
        text = fields[name]
        at = chance.choice([match.start() for match in re.finditer(r"\d", text)][-2:])
        changed = text[:at] + str((int(text[at]) + chance.randint(2, 8)) % 10) + text[at + 1 :]
        if not (name == "M.gpa" and changed in fields["M.texts"]):
            yield "a changed digit", {name: changed}
    about_a = [name for name in numbers if name.startswith("A.")]
    if used & {"A.name", "A.last"} and any(differ(fields, n, "B" + n[1:]) for n in about_a):
        names = [(f"A.{part}", f"B.{part}") for part in ("name", "last")]
        yield (
            "two professors swapped",
            {x: fields[y] for a, b in names for x, y in [(a, b), (b, a)]},
        )
    for kind, name, other in [
        ("rating for difficulty", "A.difficulty", "A.rating"),
        ("rating for difficulty", "A.rating", "A.difficulty"),
        ("the all-courses mean as the course's", "A.rating", "A.all_rating"),
    ]:
        if name in used and differ(fields, name, other):
            yield kind, {name: fields[other]}
    if {"M.degree", "M.gpa"} <= used:
        yield "AB for BS", {"M.degree": "AB" if fields["M.degree"] == "BS" else "BS"}
    if "C.grade" in used:
        yield "a changed grade", {"C.grade": "B" if fields["C.grade"] != "B" else "C-"}
    if "R.quote" in used:
        words = fields["R.quote"].split()
        words[chance.randrange(1, len(words) - 1)] = chance.choice(
            ["never", "marvellous", "unfair"]
        )
        if " ".join(words) != fields["R.quote"]:
            yield "an invented quotation", {"R.quote": " ".join(words)}
    for name in sorted(used & {"A.cite", "R.cite", "C.cite", "M.cite"}):
        other = "B.cite" if name == "A.cite" else name.replace("cite", "other_cite")
        yield "a wrong citation", {name: fields[other]}


def differ(fields, one, other):
    """By more than rounding: 4.1 stays true of 4.12."""
    if "." not in fields[one]:
        return fields[one] != fields[other]
    return abs(float(fields[one]) - float(fields[other])) > 0.051


def trials(path, draws):
    """Yields (kind of error or None, text, whether the checker passed it)."""
    chance, all_evidence = random.Random(7), real_evidence()
    for line in path.read_text("utf-8").splitlines():
        if not line.strip() or line.startswith("# "):
            continue
        phrasing = line.replace("\\n", "\n")
        for _ in range(draws):
            evidence = chance.choice(all_evidence)
            fields = draw_fields(evidence, chance)
            for kind, changes in [(None, {}), *plants(set(FIELD.findall(line)), fields, chance)]:
                text = filled(phrasing, fields | changes)
                yield kind, text, pf.verify(text, evidence)


def filled(phrasing, fields):
    return FIELD.sub(lambda field: fields[field[1]], phrasing)


def main(arguments):
    paths = [Path(each) for each in arguments if each != "--show"] or sorted(PHRASINGS.iterdir())
    for path in paths:
        total, flagged = Counter(), Counter()
        for kind, text, result in trials(path, draws=8):
            total[kind] += 1
            flagged[kind] += not result.ok
            if "--show" in arguments and result.ok == bool(kind):
                faults = [str(figure) for figure in result.figures if not figure.ok]
                print(f"{kind or 'false alarm'}: {text!r} {faults}")
        alarms, true = flagged.pop(None), total.pop(None)
        print(f"{path.name}: {alarms} false alarms in {true} ({alarms / true:.1%})")
        print(
            f"  caught {flagged.total()} of {total.total()} ({flagged.total() / total.total():.1%})"
        )
        for kind in sorted(total):
            print(f"  {kind}: {flagged[kind]} of {total[kind]}")


if __name__ == "__main__":
    main(sys.argv[1:])
