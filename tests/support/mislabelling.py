"""Answers that point at real cells and say the wrong thing of them, and a judge of their ticks.

The judge shares no code with the checker: it reads the frame and the text that is shown.
"""

import html
import re

import pathfinder_nb as pf

# {course} and {people} are the ids of CALC 10C's catalog row and of CALC 10A's professors.
_SENTENCES = [
    "CALC 10C has {{{course}.1.units}}.",
    "{name} is {{{people}.{row}.course_rating}}, from {{{people}.{row}.course_n}}.",
    "CALC 10C has 4 units [{course}.1].",
    "CALC 10C has 977 units [{course}.1].",
    "CALC 10C is not worth 4 units [{course}.1].",
    "CODE 30 has {{{course}.1.units}}.",
    "CALC 10C has {{{course}.1.credits}}.",
    "{name} has {count} years of experience [{people}.{row}].",
    "{name} has {{{people}.{row}.course_n}} years of experience.",
    "{name} has {{{people}.{row}.course_n:value}} years of experience.",
    "{name} is rated {{{people}.{row}.course_difficulty}}.",
    "{other} is {{{people}.{row}.course_rating}}.",
    "{other} 的评分是 {{{people}.{row}.course_rating}}。",
    "| Professor | Difficulty |\n|---|---|\n| {name} | {{{people}.{row}.course_rating}} |",
    "| Professor | Rating |\n|---|---|\n| {other} | {{{people}.{row}.course_rating}} |",
]
_MEANINGS = {
    "units": "unit|学分",
    "course_rating": "rated|评分",
    "course_difficulty": "difficulty|难度",
    "course_n": r"\d ratings?|条",
}


class Mislabeller:
    def __init__(self):
        people = pf.CourseScope(demo=True).course_professors("CALC 10A").head(4)
        self.names, self.counts = people.professor.tolist(), people.course_n.tolist()

    def answer(self, chance, first_id):
        row, other = chance.sample(range(len(self.names)), 2)
        values = {"name": self.names[row], "other": self.names[other], "count": self.counts[row]}
        values |= {"course": f"e{first_id}", "people": f"e{first_id + 1}", "row": row + 1}
        sentences = chance.sample(_SENTENCES, chance.randint(1, 2))
        return "\n\n".join(each.format(**values) for each in sentences)

    def wrong_ticks(self, text, figures, shown_html, frames, verdict=""):
        """The ticked figures whose value, subject or meaning on hover is not their row's."""
        ticked = [each for each in figures if each.has_tick]
        drawn = re.findall(r'class="[^"]*pf-written[^>]*>([^<]*)', shown_html)
        assert {html.unescape(each) for each in drawn} == {each.text for each in ticked}, shown_html
        return [
            each
            for each in ticked
            if each.start >= len(verdict) and not self._is_right(text, each, frames)
        ]

    def _is_right(self, text, figure, frames):
        cell = figure.cell
        row = frames[cell.evidence_id].loc[cell.row]
        line = text[: figure.start].rpartition("\n")[2]
        named = {name for name in self.names if name in line}
        codes = {code.replace(" ", "") for code in re.findall(r"[A-Z]{4} \d+[A-Z]?", line)}
        if not (named <= {row.get("professor")} and codes <= {row.get("course")}):
            return False
        number = re.search(r"\d+(?:\.\d+)?", figure.text)
        if cell.column not in _MEANINGS:
            return True  # a fault dropped part of a reference, which now names a whole row
        if row.isna()[cell.column]:
            return number is None
        value = float(str(row[cell.column]).split()[0])
        has_meaning = re.search(_MEANINGS[cell.column], cell.words, re.IGNORECASE)
        return bool(number and has_meaning) and abs(float(number[0]) - value) < 0.051
