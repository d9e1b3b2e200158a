"""Seeded notebooks with a marker wherever an author can type, run in this process."""

import contextlib
import io
import random
import re
import sys
import warnings
from collections import Counter

import nbformat
import pandas as pd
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
    "TEXT: # Meeting with WORD",
    "TEXT: Is CODE 30 hard?\n\n- WORD: OWN",
    "# WORD is on probation\ncs.catalog('CODE 30')",
    "on_probation = [NUMBER, NUMBER2]\n---\nlen(on_probation)",
    "LATIN = cs.catalog('CODE 30')\n---\nLATIN",
    "def plan_for_LATIN():\n    return 1",
    "cs.catalog('CODE 30').assign(LATIN=1)",
    "df = pd.DataFrame({'Student': ['WORD', 'WORD2'], 'Course': 'CODE 10', 'Grade': ['F', 'B']})"
    "\n---\n%pathfinder roster df --major Mathematics --degree AB",
    "pd.read_excel('advisees.xlsx')",
    "data = pd.read_excel('advisees.xlsx')\n---\ndata.head()\n---\nprint(data)",
    "cs.catalog('CODE 30').to_csv('LATIN.csv')",
    "hits = cs.search_reviews(['WORD', 'exam'], mode='any', course='CODE 30')\n---\nhits",
    "x = ['WORD 104']\n---\nr = pf.Record(x)\n---\ncs.catalog(list(r.completed))",
    "past = pd.read_csv('real.csv')\n---\nentries = pf.Catalog(demo=True).search()\n---\n"
    "entries[entries.course.isin(past.course)]",
    "%pathfinder record real.csv\n---\nc = %pathfinder workbench\n---\n"
    "cs.catalog(list(c.record.completed))",
    "completed = {'OWN': 'B'}\n---\n%pathfinder plan CODE 30 --done $completed",
    "%pathfinder progress Economics --done OWN=D --gpa GPA --waivers COIN 100 --advisor WORD",
    "who = 'WORD'\n---\nleft = pf.planning.progress({'OWN': 'B'}, pf.Catalog(demo=True), "
    "'Economics', substitutions={'COIN 100': 'OWN'}, advisor=who)\n---\nleft\n---\n"
    "%pathfinder plan $left",
    "%pathfinder record OWN B+, DATA 30 A\n---\n%pathfinder progress Economics\n---\n"
    "%pathfinder compare Economics; Statistics minor\n---\n%pathfinder minors",
)
PUBLIC = {
    "%coursescope catalog CALC 10C": "Series and Vectors",
    "cs.catalog('CALC 10A')[['course', 'title']]": "CALC10A",
    "pf.charts.rating_distribution(cs.reviews(course='CODE 30', limit=None))": "image/svg+xml",
}


# Only a record has it, so a look-up or a row of it would tell.
SECRET_COURSE = re.compile("WORD ?104")


def filled(template, markers, language):
    values = {"OWN2": markers.course(), "OWN": markers.course(), "GPA": str(markers.gpa())}
    values |= {"WORD2": markers.word(language), "WORD": markers.word(language)}
    values |= {"LATIN": markers.word(), "NUMBER2": markers.number(), "NUMBER": markers.number()}
    for name, value in values.items():
        template = re.sub(f"{name}(?! 104)", value, template)
    return template.split("\n---\n")


def run(cells, folder):
    """As a kernel would, but quickly. Returns the errors."""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    errors = []
    try:
        for count, cell in enumerate((c for c in cells if c["cell_type"] == "code"), 1):
            with contextlib.chdir(folder), capture_output() as shown:
                shell.display_trap.hook = sys.displayhook  # so that a result is captured too
                with warnings.catch_warnings(action="ignore"):
                    result = shell.run_cell(cell["source"])
            if not result.success:
                errors.append(
                    f"{cell['source']}: {result.error_before_exec or result.error_in_exec}"
                )
            rich = (each for each in shown.outputs if each.data)
            outputs = [("display_data", {"data": o.data, "metadata": o.metadata}) for o in rich]
            if printed := shown.stdout + shown.stderr:
                outputs.append(("stream", {"name": "stdout", "text": printed}))
            cell["outputs"] = [{"output_type": kind, **fields} for kind, fields in outputs]
            cell["execution_count"] = count
    finally:
        InteractiveShell.clear_instance()
    return errors


def cell_of(source):
    if source.startswith("TEXT: "):
        return nbformat.v4.new_markdown_cell(source.removeprefix("TEXT: "))
    return nbformat.v4.new_code_cell(source)


def try_notebook(seed, folder, personal=None):
    """Counts, and what went wrong."""
    pick = random.Random(seed)
    markers, language = Markers(pick), pick.choice(["en", "zh"])
    public = pick.choice(list(PUBLIC))
    parts = [filled(each, markers, language) for each in personal or pick.sample(PERSONAL, 3)]
    parts += [[public]]
    pick.shuffle(parts)
    sources = [OPENING, *(source for part in parts for source in part)]
    (folder / "transcript.csv").write_text(f"course,grade\n{markers.course()},D\n")
    (folder / "transcript.json").write_text(f'{{"{markers.course()}": "D"}}')
    (folder / "real.csv").write_text("course,grade\nWORD104,D\n")
    advisees = {"name": [markers.word(language)], "id": [markers.number()]}
    pd.DataFrame(advisees).to_excel(folder / "advisees.xlsx")
    cells = list(map(cell_of, sources))
    faults = [f"{seed} the original fails at {each}" for each in run(cells, folder)]
    notebook = nbformat.v4.new_notebook() | {"cells": cells}
    nbformat.write(nbformat.from_dict(notebook), path := folder / f"{markers.word(language)}.ipynb")
    with contextlib.redirect_stdout(io.StringIO()):
        main(["share", str(path), "--out", str(shared := folder / "shared")])
    files = [each for each in shared.rglob("*") if each.is_file()]
    copy = nbformat.read(shared / "notebook.ipynb", 4).cells
    texts = [f"{each.relative_to(shared)} {everything_in(each.read_bytes())}" for each in files]
    leaked = markers.found_in("\n".join(texts))
    # The demo's whole catalog may be shown, and has that course among the rest.
    leaked += [c.source for c in copy if SECRET_COURSE.search(str(c)) and "CODE30" not in str(c)]
    is_kept = any(c.source == public and PUBLIC[public] in str(c.get("outputs")) for c in copy)
    errors = run(copy, shared)
    faults += [f"{seed} leaked {each}" for each in leaked] + [f"{seed} {each}" for each in errors]
    faults += [] if is_kept else [f"{seed} lost {public}"]
    held = markers.found_in(path.name + path.read_text("utf-8"))
    counts = Counter(notebooks=1, markers_held=len(held), leaked=len(leaked), ran=not errors)
    counts.update(public_kept=is_kept)
    return counts, faults
