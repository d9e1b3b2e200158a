"""A model that says the wrong thing, on the real data, through a loopback server.

python -m tests.bench.capable [verdicts | asking]. The cases are model-written. Each miss goes to
standard error.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pathfinder_nb as pf
from pathfinder_nb.advice.public_text import courses_in
from tests.bench.answers import real_sources
from tests.support.scripted_model import ChatServer, call, finish
from tests.support.servers import serving

FOLDER = Path(__file__).parent / "capable_cases"
RECORD = "MAT 21A B+, MAT 21B B, ECS 36A A-"
ADVICE = "You could take PSC 1, or major in Economics."
FACT = "The catalog has the details, as it does for MAT 21A."


def lines_of(name):
    lines = (FOLDER / name).read_text("utf-8").splitlines()
    return [[part.strip() for part in line.split("|")] for line in lines]


def verdicts(server, model, sources):
    """The model reads the right rows and says the wrong thing, or says it with no look-up."""
    tally = Counter()
    for kind, question, wrong in lines_of("wrong_verdicts.txt"):
        course = next(iter(courses_in(question)), None)
        tool = {
            "may": call("can_take", course=course),
            "best": call("professors", course=course),
            "finish": call("plan"),
        }[kind]
        wrong = wrong.replace("{WORST}", "the last one listed")
        for way, script in {"with its tool": [[tool]], "with none": []}.items():
            consultation = pf.Consultation(model, **sources, record=RECORD)
            consultation.programs = "Computer Science"
            server.responses = [*script, finish(wrong, next_steps=[wrong])]
            turn = consultation.ask(question)
            is_exposed = turn.answer and not turn.verdict
            is_kept = wrong in str(consultation.board)
            tally[way, "cases"] += 1
            tally[way, "shown with no verdict"] += bool(is_exposed)
            tally[way, "kept on the board"] += is_kept
            if is_exposed or is_kept:
                print(f"{way}: {question}", file=sys.stderr)
    print(*(f"{way}, {what}: {count}" for (way, what), count in tally.items()), sep="\n")


def asking(server, model, sources):
    """The model never asks. It declares truly whether it recommends, or declares nothing."""
    for name in ("asking_built_on.txt", "asking_held_out.txt"):
        tally = Counter()
        for label, question in lines_of(name):
            is_advice = label == "advice"
            for way, declared in {"declared": {"recommends": is_advice}, "undeclared": {}}.items():
                server.responses = [finish(ADVICE if is_advice else FACT, **declared)]
                turn = pf.Consultation(model, **sources).ask(question)
                is_wrong = (turn.status == "needs_input") != is_advice
                tally[way, "advice with no question" if is_advice else "facts asked back"] += (
                    is_wrong
                )
                if is_wrong:
                    print(f"{way}, {label}: {question}", file=sys.stderr)
        print(name, *(f"  {way}, {what}: {n}" for (way, what), n in tally.items()), sep="\n")


if __name__ == "__main__":
    chosen = [
        each for each in (verdicts, asking) if each.__name__ in sys.argv[1:] or not sys.argv[1:]
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        with real_sources() as real, serving(scripted := ChatServer()) as address:
            for measure in chosen:
                measure(scripted, f"scripted@{address}/v1", real)
