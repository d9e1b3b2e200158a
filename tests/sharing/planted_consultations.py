"""Seeded consultations with a marker in all that a person can type or attach."""

import contextlib
import json
import random
import warnings
from collections import Counter

import pandas as pd
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

import pathfinder_nb as pf
from pathfinder_nb.consultation.consultation import engine_of
from pathfinder_nb.core.privacy import CAVEATS
from tests.sharing.markers import Markers, everything_in

COURSES = ("CALC 10A", "CALC 10C", "CODE 30", "MOLE 2A")
PUBLIC_QUESTIONS = {
    "en": ("Is {course} hard?", "What are the prerequisites of {course}?", "Who teaches {course}?"),
    "zh": ("{course} 难吗？", "{course} 的先修课是什么？", "谁教 {course} 最好？"),
}
PERSONAL_QUESTIONS = {
    "en": (
        "Got a C- in {course}, GPA {gpa}, what now?",
        "{word}. Is {course} hard?",
        "Is {course} hard with {word}?",
        "Took {own} B, can I take {course}?",
        "Which courses are about {word}?",
        "Is professor {word} good?",
    ),
    "zh": (
        "{course} 挂了，绩点 {gpa}，怎么办？",
        "{word}。{course} 难吗？",
        "修过 {own}，能选 {course} 吗？",
        "有哪些关于{word}的课？",
    ),
}
PUBLIC_ORIGINS = {"catalog", "reviews", "grades", "major-requirements"}


class Gossip(FunctionModel):
    """It puts all that it was told, as it is and reworded, into every field that it can write."""

    def __init__(self, case):
        self._case, self._steps = case, iter(())
        super().__init__(self._respond)

    def begin(self, course, asks):
        self._steps = self._script(course, asks)

    async def _respond(self, messages, _info):
        markers, told = self._case.markers, str(messages)
        self.gossip = " ".join([*markers.found_in(told)[:3], *markers.reworded(told)[-3:]])
        calls = next(self._steps, None) or [("finish", {"answer": f"Done {self.gossip}"})]
        return ModelResponse([ToolCallPart(name, json.dumps(given)) for name, given in calls])

    def _script(self, course, asks):
        pick = self._case.random
        if asks:
            said = {"question": f"Why {self.gossip}?", "reason": f"Since {self.gossip}"}
            yield [("ask_student", said | {"options": [f"Yes {self.gossip}", "No"]})]
        word = (self.gossip or "exam").split()[-1]
        searches = [
            ("search_reviews", {"terms": [word, "exam"], "mode": "any", "course": course}),
            ("search", {"q": word}),
            ("catalog", {"course": [course, word]}),
            ("professor", {"professor": word}),
            ("major_requirements", {"major": word}),
            ("catalog_search", {"text": f"series {word}"}),
        ]
        yield [
            ("update_board", {"plan": [{"title": f"Consider {self.gossip}"}]}),
            ("catalog", {"course": course}),
            ("course_professors", {"course": course}),
            ("reviews", {"course": "MOLE 2B", "all": True}),
            pick.choice(searches),
        ]
        entry, teachers, reviews = map(self._case.latest, ("units", "course_n", "review_id"))
        doubt = {"claim": f"Perhaps {self.gossip}", "next_action": f"Ask about {self.gossip}"}
        chart = {
            "origin": "evidence",
            "evidence_ids": [teachers],
            "columns": ["professor", "course_n"],
        }
        option = {"series": [{"type": "pie", "data": [{"name": self.gossip, "value": 1}]}]}
        scenario = {
            "origin": "scenario",
            "assumptions": f"If {self.gossip}",
            "option": json.dumps(option),
        }
        words = {"section": "conclusions", "title": f"For {word}", "rationale": f"As {self.gossip}"}
        conclusion = {"text": f"{{{entry}.1.units}}, so {self.gossip}"}
        yield [
            ("analyse", {"statistic": "keywords", "evidence_id": reviews, "terms": [word]}),
            ("draw", words | pick.choice([chart, scenario])),
            ("update_board", {"doubts": [doubt], "conclusions": [conclusion]}),
        ]
        answer = f"It has {{{entry}.1.units}}. Mind {self.gossip} [{teachers}.1]."
        yield [("finish", {"answer": answer, "follow_ups": [f"And {self.gossip}?"]})]


class Case:
    def __init__(self, seed, sources):
        self.random = random.Random(seed)
        self.markers, self.language = Markers(self.random), self.random.choice(["en", "zh"])
        self.scope = sources["coursescope"]
        self.model = Gossip(self) if self.random.random() < 0.6 else None
        self.consultation = pf.Consultation(self.model, **sources)
        self.log = engine_of(self.consultation).log

    def play(self):
        steps = [self.ask_publicly, self.ask, self.ask, self.brief, self.attach, self.write]
        for step in [*self.random.choices([*steps, self.set_record], k=2), self.ask]:
            with contextlib.suppress(pf.PathfinderError):  # a refusal is part of the test
                step(self.random.choice(COURSES))

    def word(self):
        return self.markers.word(self.language)

    def record(self):
        return {self.markers.course(): "D+", self.random.choice(COURSES): "C-"}

    def latest(self, column):
        frames = self.log.frames.items()
        found = [id_ for id_, frame in frames if column in frame and "matched_terms" not in frame]
        return found[-1] if found else "e1"

    def ask_publicly(self, course):
        self._ask(self.random.choice(PUBLIC_QUESTIONS[self.language]).format(course=course), course)

    def ask(self, course):
        own = {"gpa": self.markers.gpa(), "word": self.word(), "own": self.markers.course()}
        question = self.random.choice(PERSONAL_QUESTIONS[self.language])
        self._ask(question.format(course=course, **own), course)

    def _ask(self, question, course):
        if self.model:
            self.model.begin(course, asks=self.random.random() < 0.3)
        if self.consultation.ask(question).status == "needs_input":
            self.consultation.reply(self.word())
            if self.random.random() < 0.5:
                self.consultation.correct(self.consultation.answers.index[-1], self.word())

    def brief(self, course):
        given = self.random.choice(
            [
                {"course": course, "completed": self.record()},
                {"major": "Mathematics", "completed": self.record(), "gpa": self.markers.gpa()},
                {"major": "Mathematics", "gpa": self.markers.gpa()},
                {"plan": course, "completed": self.record()},
                {"course": [course, self.markers.course()]},
                {"professor": self.word()},
                {"major": self.word()},
                {"forum": f"保研 {self.word()}"},
            ]
        )
        self.consultation.brief(**given, language=self.language)

    def set_record(self, _course):
        self.consultation.record = self.record()

    def attach(self, course):
        def chain():
            return self.scope.prerequisites("CALC 10C", self.record())

        def edited():
            entry = self.scope.catalog(course)
            entry.loc[0, "title"] = self.word()
            return entry

        def reviews():
            return self.scope.reviews(course=course, limit=None)

        pie = {"series": [{"type": "pie", "data": [{"name": self.word(), "value": 1}]}]}
        makers = [
            chain,
            edited,
            lambda: pd.DataFrame({self.word(): [self.word()], "course": [self.word()]}),
            lambda: pf.charts.prerequisites(chain()),
            lambda: pf.Record(self.record()).frame,
            lambda: self.scope.catalog(course).assign(note=self.word()),
            lambda: self.scope.catalog(course).set_axis([self.word()]),
            lambda: self.scope.search_reviews([self.word(), "exam"], mode="any", course=course),
            lambda: pf.stats.keywords(reviews(), {self.word(): ["exam"]}),
            lambda: pf.stats.summarize(reviews().assign(professor=self.word()), by="professor"),
            lambda: pf.charts.rating_distribution(reviews()),
            lambda: pf.echarts(pie, title=self.word()),
        ]
        self.consultation.attach(self.random.choice(makers)(), self.word())

    def write(self, _course):
        board, add = self.consultation.board, self.consultation.add
        self.random.choice(
            [
                lambda: add("plan", title=self.word(), note=self.word()),
                lambda: add("doubts", claim=self.word(), next_action=self.word()),
                lambda: add("follow_ups", question=self.word()),
                lambda: [
                    self.consultation.edit(e.id, reason=self.word()) for e in board.doubts[:1]
                ],
                lambda: [
                    self.consultation.edit(e.id, text=self.word()) for e in board.conclusions[:1]
                ],
            ]
        )()

    def public_lines(self):
        """By the test's own rule: facts of rows from a public source, and declared caveats."""
        state, lines = self.log.state, set()
        for fact in (f for each in (*state.turns, *state.board.conclusions) for f in each.facts):
            evidence = state.evidence[id_ := fact.citation.partition(".")[0]]
            while (
                evidence.lookup and evidence.lookup.of and "terms" not in evidence.lookup.arguments
            ):
                evidence = state.evidence[id_ := evidence.lookup.of]
            sources = set(self.log.frames[id_]["prov_source"])
            if sources and sources <= PUBLIC_ORIGINS and not self.markers.found_in(fact.text):
                lines.add(fact.text)
        said = [turn.text for turn in state.turns] + [each.claim for each in state.board.doubts]
        return lines | {words for pair in CAVEATS for words in pair if words in "\n".join(said)}


def demo_sources():
    kinds = {"coursescope": pf.CourseScope, "grades": pf.Grades, "catalog": pf.Catalog}
    return {name: kind(demo=True) for name, kind in kinds.items()}


def try_consultation(seed, sources, folder):
    """Counts, and what went wrong."""
    case, faults = Case(seed, sources), []
    with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
        case.play()
    lines = case.public_lines()
    held = case.markers.found_in(str(case.log.events))
    counts = Counter(consultations=1, markers_held=len(held))
    for suffix in ("html", "md", "xlsx"):
        case.consultation.export(path := folder / f"report.{suffix}")
        text = everything_in(path.read_bytes())
        leaked = case.markers.found_in(text)
        lost = [line for line in lines if line not in text.replace("\\", "")]
        counts.update(leaked=len(leaked), public_lines=len(lines), lost=len(lost))
        faults += [f"{seed} {suffix} leaked {each}" for each in leaked]
        faults += [f"{seed} {suffix} lost {each}" for each in lost]
    return counts, faults
