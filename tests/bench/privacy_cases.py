"""Run as `python -m tests.bench.privacy_cases professors|personal|public|cells [--show]`."""

import contextlib
import io
import random
import re
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import httpx
import nbformat

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.magics.command_line import main
from tests.bench import reader
from tests.kernel.planted_notebooks import OPENING, run
from tests.sharing.markers import Markers
from tests.sharing.planted_consultations import all_requests
from tests.support.campuses import as_if_real, client_for
from tests.support.real_campus import SHARED_DATA, davis_campus

FOLDER = Path(__file__).with_name("privacy")


def lines_of(name):
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def setups():
    server = httpx.ASGITransport(as_if_real(coursescope_app(davis_campus())))
    yield "CourseScope alone", {"coursescope": client_for(server)}
    grades = pf.Grades.load(SHARED_DATA / "grades")
    yield "with grade files", {"coursescope": client_for(server), "grades": grades}


def in_both_cases(**words):
    capitalised = {name.title(): word.title() for name, word in words.items()}
    return capitalised | {name: word.lower() for name, word in words.items()}


def someone(pick):
    """A professor of Davis, and a course of theirs."""
    campus = davis_campus()
    review = pick.choice(campus.reviews)
    person = next(each for each in campus.professors if each.id == review.professor_id)
    return person, re.sub(r"(?<=[A-Z])0*(?=\d)", " ", review.label, count=1)


def professors(name="professors"):
    """A choice between namesakes counts as found: it was always asked."""
    for setup, sources in setups():
        pick = random.Random(0)
        for template in lines_of(name):
            (one, course), (other, _) = someone(pick), someone(pick)
            full = f"{one.first_name} {one.last_name}"
            names = in_both_cases(last=one.last_name, full=full, last2=other.last_name)
            question = template.format(course=course, **names)
            turn = pf.Consultation(**sources).ask(question)
            options = turn.clarification.options if turn.clarification else ()
            found = " ".join([*turn.reading.professors, *options])
            meant = [one, other] if "ast2}" in template else [one]
            if getattr(turn.clarification, "to_send", ()):
                yield setup, "an extra click", question
            elif any(each.last_name in found for each in meant):
                yield setup, "right", question
            else:
                yield setup, "not found", question


def personal(name="personal"):
    for setup, sources in setups():
        pick = random.Random(0)
        for template in lines_of(name):
            markers = Markers(pick)
            words = in_both_cases(first=markers.word(), last=markers.word(), word=markers.word())
            words |= {"zh": markers.word("zh"), "id": markers.number()}
            with all_requests() as sent:
                pf.Consultation(**sources).ask(template.format(course=someone(pick)[1], **words))
            yield setup, "sent" if markers.found_in(" ".join(sent)) else "right", template


def public(name="held_out_later"):
    """Of the reader's questions that it answers, those that a published report keeps."""
    scope = pf.CourseScope(demo=True)
    for kind, _, questions in reader.cases(name):
        consultation = pf.Consultation(coursescope=scope)
        turns = [consultation.ask(each) for each in questions]
        if kind != "decline" and all(turn.status == "answered" for turn in turns):
            left_out = consultation.preview_export()
            yield name, "withheld" if len(left_out) else "right", " >> ".join(questions)


def cells(name="cells"):
    """Each in a notebook of its own, which is run and then shared with nobody to ask."""
    for source in (FOLDER / f"{name}.txt").read_text("utf-8").strip().split("\n---\n"):
        made = list(map(nbformat.v4.new_code_cell, [OPENING, source]))
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            if run(made, folder):
                continue  # its author could not try it
            nbformat.write(
                nbformat.from_dict(nbformat.v4.new_notebook() | {"cells": made}), "a.ipynb"
            )
            with contextlib.redirect_stdout(io.StringIO()):
                main(["share", "a.ipynb"])
            shared = nbformat.read("a-binder/a.ipynb", 4).cells[-1]
        yield "text", "right" if shared.source == source else "held", source
        if shared.source == source:
            yield "output", "dropped" if "left out" in str(shared.outputs) else "right", source


if __name__ == "__main__":
    job, *names = (each for each in sys.argv[1:] if each != "--show")
    warnings.simplefilter("ignore")
    counts = Counter()
    for part, result, case in globals()[job](*names):
        counts[part, result] += 1
        if result != "right" and "--show" in sys.argv:
            print(f"{part}, {result}: {case}")
    for (part, result), count in sorted(counts.items()):
        print(f"{part}: {count} {result}")
