"""Checks of progress and of plans to the degree, which use only what a user is given."""

import tomllib
from pathlib import Path

import pathfinder_nb as pf
from tests.support.programs import each_track

READ_APART = Path(__file__).parents[1] / "bench" / "programs"


def read_apart(name):
    """Model-written without sight of the reader: a complete record, and courses that it needs."""
    return tomllib.loads((READ_APART / f"{name}.toml").read_text("utf-8"))["program"]


def verdicts_on(case, catalog):
    """For the complete record and each that is one course short: `right`, `unknown` or `wrong`."""
    tracks = each_track(catalog, case["title"])
    program = catalog.program(case["title"], track=case.get("track") if tracks[1:] else None)
    complete = case["complete"].split()
    for missing in [None, *case["needed"].split()]:
        record = {course: "B" for course in complete if course != missing}
        rows = pf.planning.checklist(program, record)
        statuses = set(rows["status"])
        found = "unmet" if "unmet" in statuses else "unknown" if "unknown" in statuses else "met"
        is_right = found == ("unmet" if missing else "met")
        yield missing, "right" if is_right else "unknown" if found == "unknown" else "wrong"


def with_electives_chosen(plan, entries):
    """The plan as a record, with a real course of the kind that each open elective names."""
    lines = [
        f"{row.course} B {row.units:g} units" for row in plan.dropna(subset="course").itertuples()
    ]
    used = set(plan["course"].dropna())
    free = entries[entries["cross_listed"].isna() & ~entries["course"].str.match(r"UWP|.*[VY]$")]
    free = free[~free["course"].str.match(r"(ENL3|COM[1-4]|NAS5)$")]
    writing = iter(each for each in ("UWP48", "UWP49") if each not in used)
    for card in plan[plan["course"].isna()].itertuples():
        marks = card.must_be.split(", ") if isinstance(card.must_be, str) else []
        fitting = free[free["level"] == ("upper" if "upper division" in marks else "lower")]
        for mark in set(marks) - {"upper division", "composition"}:
            codes = mark.replace("/", "|")
            fitting = fitting[
                fitting["general_education"].str.contains(rf"\((?:{codes})\)", na=False)
            ]
        if not set(marks) - {"upper division"}:
            fitting = fitting[fitting["general_education"].isna()]
        key = next(each for each in fitting["course"] if each not in used)
        if "composition" in marks:
            key = "UWP102A" if "upper division" in marks else next(writing)
        used.add(key)
        lines.append(f"{key} B {card.units:g} units")
    return pf.Record.parse("\n".join(lines))


def faults_of(plan, program, catalog, grades, entries):
    """Of a first-year's plan. A requirement may stay open only if the plan says so."""
    loads = plan.groupby("term", sort=False)["units"].sum()
    if not loads.between(12, 16).all():
        yield f"a term is not full-time: {list(loads)}"
    if len(loads) > 12:
        yield f"it takes {len(loads)} terms"
    for written in (plan, plan.copy()):
        found = pf.planning.review(written, None, catalog, grades, major=program.split(", Bach")[0])
        yield from found["finding"][found["blocks"]]
    after = pf.planning.progress(with_electives_chosen(plan, entries), catalog, program)
    said = " ".join([*pf.info(plan).notes, *plan["rule"][plan["course"].isna()].dropna()])
    for row in after[after["status"] != "met"].itertuples():
        if row.clause[:100] not in said:
            yield f"{row.status}: {row.clause[:100]} {row.reason}"
