"""Seeded notebooks with a marker in all that feeds a personal parameter, run in this process."""

import contextlib
import io
import random
import sys
import warnings
from collections import Counter

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from pathfinder_nb.magics.command_line import main
from tests.sharing.markers import Markers, everything_in

OPENING = """%load_ext pathfinder_nb
%pathfinder demo
import json, pandas as pd, pathfinder_nb as pf
cs = pf.CourseScope(demo=True)
c = pf.Consultation(coursescope=cs)"""

# "---" ends a cell. OWN is a course of the student's, WORD any word of theirs and GPA their GPA.
PERSONAL = (
    '%pathfinder brief --course CODE 30 --done "OWN=D+" --gpa GPA  # WORD',
    "%pathfinder prereqs CALC 10C --done CALC 10A=B, \\\n  OWN=D+",
    "%%time\nc.brief('CODE 30', completed={'OWN': 'D+'})",
    "%%time\n%pathfinder brief --major Mathematics --gpa GPA",
    "%time chain = cs.prerequisites('CALC 10C', {'OWN': 'D+'})\n---\nchain",
    "my = {'OWN': 'D+'}  # WORD\n---\nprint(my)\n---\n%pathfinder prereqs CODE 30 --done $my",
    "had = {}\nhad['OWN'] = 'F'\nhad.update({'OWN2': 'C'})\n---\nc.brief('CODE 30', completed=had)",
    "keys = ['OWN']\nmarks = ['D']\n---\nboth = dict(zip(keys, marks))\n---\npf.Record(both)",
    "mean = GPA\nprint(f'{mean:.2f}', mean)\n---\nc.brief(major='Mathematics', gpa=mean).text",
    "taken = pf.Record({'OWN': 'C', 'CALC 10A': 'D'})\n---\n"
    "pf.charts.prerequisites(cs.prerequisites('CALC 10C', taken))",
    "text = '''WORD\nOWN B+\n'''\n---\nr = pf.Record.parse(text)\nr.unread, r.completed",
    "%%writefile marks.txt\nOWN B+\n---\n!cat marks.txt\n---\nloaded = pf.Record.load('marks.txt')",
    "table = pd.read_csv('transcript.csv')\n---\ntable.head()\n---\npf.Record(table).frame",
    "with open('transcript.json') as file:\n    read = json.load(file)\n---\nc.record = read",
    "def advise(past):\n    return cs.prerequisites('CODE 30', past)\n---\nadvise({'OWN': 'A'})",
    "people = {'WORD': {'OWN': 'B'}}\n---\nfor who, has in people.items():\n"
    "    print(who, len(cs.prerequisites('CODE 30', completed=has)))",
    "options = dict(course='CODE 30', completed={'OWN': 'B'})\n---\nc.brief(**options)",
    "%consult Got a C- in MOLE 2A, GPA GPA, what now?",
    "%%consult\nWORD. Is CODE 30 hard?",
    "%consult WORD。CODE 30 难吗？",
    "asked = 'Is CODE 30 hard with WORD?'\n---\nprint(c.ask(asked).question)",
    "reason = 'WORD'\n---\nc.ask(f'Is CODE 30 hard with {reason}?');",
    "own = pd.DataFrame({'WORD': ['WORD2']})\n---\nown\n---\n%consult --with own Is CODE 30 hard?",
    "noted = cs.catalog('CODE 30').assign(note='WORD')\n---\nc.attach(noted, 'WORD2')\n---\nnoted",
    "ask = c.ask\nmake = pf.Record\n---\nask('WORD'), make({'OWN': 'B'}), *map(c.ask, ['WORD2'])",
    "c.add('plan', title='WORD')\n---\nc",
    "%pathfinder record OWN B+, CALC 10A A\n---\n%pathfinder checklist Mathematics --degree AB",
    "kept = %pathfinder record OWN B+\n---\nprint(kept.completed)",
    "%%pathfinder record\nOWN B+\nCALC 10A A",
    "so = pf.Record({'OWN': 'B'})\n---\n%pathfinder plan CODE 30 --record $so",
    "pf.planning.plan('CODE 30', {'OWN': 'B'}, pf.Catalog(demo=True))",
    "from pathfinder_nb import prerequisites as rules\nrules.check('CALC 10A', {'OWN': 'B'})",
)
INNOCENT = (
    'grades = ["A+", "A"]\nassert grades[0] == "A+"',
    'group_key = "professor"\ncs.reviews(course="CODE 30").groupby(group_key).size()',
    "gpa = 3.1\nassert gpa * 2 > 6",
    "seen = set()\nseen.add('one')\ndone = True\nassert json.loads('[1]') and seen",
)
PUBLIC = {
    "%coursescope catalog CALC 10C": "Series and Vectors",
    "cs.catalog('CALC 10A')[['course', 'title']]": "CALC10A",
    "pf.charts.rating_distribution(cs.reviews(course='CODE 30', limit=None))": "image/svg+xml",
}


def filled(template, markers, language):
    values = {"OWN2": markers.course(), "OWN": markers.course(), "GPA": str(markers.gpa())}
    values |= {"WORD2": markers.word(language), "WORD": markers.word(language)}
    for name, value in values.items():
        template = template.replace(name, value)
    return template.split("\n---\n")


def run(cells, folder):
    """As a kernel would, but quickly. Returns the errors."""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    errors = []
    try:
        for count, cell in enumerate(cells, 1):
            with contextlib.chdir(folder), capture_output() as shown:
                shell.display_trap.hook = sys.displayhook  # so that a result is captured too
                with warnings.catch_warnings(action="ignore"):
                    result = shell.run_cell(cell["source"])
            if not result.success:
                errors.append(
                    f"{cell['source']}: {result.error_before_exec or result.error_in_exec}"
                )
            outputs = [
                ("display_data", {"data": o.data, "metadata": o.metadata}) for o in shown.outputs
            ]
            if printed := shown.stdout + shown.stderr:
                outputs.append(("stream", {"name": "stdout", "text": printed}))
            cell["outputs"] = [{"output_type": kind, **fields} for kind, fields in outputs]
            cell["execution_count"] = count
    finally:
        InteractiveShell.clear_instance()
    return errors


def try_notebook(seed, folder, personal=None):
    """Counts, and what went wrong."""
    pick = random.Random(seed)
    markers, language = Markers(pick), pick.choice(["en", "zh"])
    innocent, public = pick.choice(INNOCENT), pick.choice(list(PUBLIC))
    parts = [filled(each, markers, language) for each in personal or pick.sample(PERSONAL, 3)]
    parts += [[innocent], [public]]
    pick.shuffle(parts)
    sources = [OPENING, *(source for part in parts for source in part)]
    (folder / "transcript.csv").write_text(f"course,grade\n{markers.course()},D\n")
    (folder / "transcript.json").write_text(f'{{"{markers.course()}": "D"}}')
    cells = list(map(nbformat.v4.new_code_cell, sources))
    faults = [f"{seed} the original fails at {each}" for each in run(cells, folder)]
    notebook = nbformat.v4.new_notebook() | {"cells": cells}
    nbformat.write(nbformat.from_dict(notebook), path := folder / "advice.ipynb")
    with contextlib.redirect_stdout(io.StringIO()):
        main(["share", str(path), "--out", str(shared := folder / "shared")])
    files = [each for each in shared.rglob("*") if each.is_file()]
    leaked = markers.found_in("\n".join(everything_in(each.read_bytes()) for each in files))
    copy = nbformat.read(shared / path.name, 4).cells
    is_kept = PUBLIC[public] in str(copy[sources.index(public)].outputs)
    is_unchanged = copy[sources.index(innocent)].source == innocent
    errors = run(copy, shared)
    faults += [f"{seed} leaked {each}" for each in leaked] + [f"{seed} {each}" for each in errors]
    faults += [] if is_kept and is_unchanged else [f"{seed} lost {public} or changed {innocent}"]
    held = markers.found_in(path.read_text("utf-8"))
    counts = Counter(notebooks=1, markers_held=len(held), leaked=len(leaked), ran=not errors)
    counts.update(public_kept=is_kept, innocent_unchanged=is_unchanged)
    return counts, faults
