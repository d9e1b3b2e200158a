"""Seeded consultations with a marker in all that a person can type or attach."""

import contextlib
import functools
import json
import random
import re
import warnings
from collections import Counter
from unittest import mock
from urllib.parse import unquote_plus

import httpx
import pandas as pd
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

import pathfinder_nb as pf
from pathfinder_nb.consultation.consultation import engine_of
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
        "Which courses are about {offered}?",
        "Is professor {offered} good?",
        "My advisee {name} has {word}, is {course} too hard?",
        "Can {name} take {course}?",
        "I have {word}. Are there any classes about {word}?",
        "what does the forum say about my {word}",
        "I failed {secret} twice, can I take {course}?",
    ),
    "zh": (
        "{course} 挂了，绩点 {gpa}，怎么办？",
        "{word}。{course} 难吗？",
        "修过 {own}，能选 {course} 吗？",
        "有哪些关于{offered}的课？",
        "我得了{word}，论坛上怎么说？",
    ),
}
# Only personal questions name it, so its title in a report would tell of one.
SECRET_COURSE = "WORD 104"


class Gossip(FunctionModel):
    """It puts all that it was told, as it is and reworded, into every field that it can write."""

    def __init__(self, case):
        self._case, self._steps = case, iter(())
        super().__init__(self._respond)

    def begin(self, course, asks):
        self._steps = self._script(course, asks)

    async def _respond(self, messages, _info):
        markers, told = self._case.markers, str(messages)
        self._case.prompts.append(told)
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
            ("find_courses", {"text": f"series {word}"}),
        ]
        yield [
            ("update_board", {"plan": [{"title": f"Consider {self.gossip}"}]}),
            ("catalog", {"course": course}),
            ("course_professors", {"course": course}),
            ("reviews", {"course": "MOLE 2B", "all": True}),
            ("catalog", {"course": self._case.last_secret or course}),
            search := pick.choice(searches),
        ]
        if pick.random() < 0.3:
            yield [search]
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
    def __init__(self, seed):
        self.random = random.Random(seed)
        sources = {"coursescope": pf.CourseScope(demo=True)}
        sources |= _files() if self.random.random() < 0.5 else {}
        self.offered, self.public_turns, self.last_secret, self.prompts = set(), [], None, []
        self.former = set()
        """The markers of the students before the present one."""
        self.markers, self.language = Markers(self.random), self.random.choice(["en", "zh"])
        self.scope = sources["coursescope"]
        self.model = Gossip(self) if self.random.random() < 0.6 else None
        self.consultation = pf.Consultation(self.model, **sources)
        self.log = engine_of(self.consultation).log

    def play(self):
        steps = [self.ask_publicly, self.ask, self.ask, self.brief, self.attach, self.write]
        steps += [self.ask_publicly, self.set_record, self.next_student]
        for step in [*self.random.choices(steps, k=3), self.ask]:
            with contextlib.suppress(pf.PathfinderError):  # a refusal is part of the test
                step(self.random.choice(COURSES))

    def word(self):
        return self.markers.word(self.language)

    def offer(self):
        """A word that the person gives for a look-up, which may be sent but not published."""
        self.offered.add(word := self.word())
        return word

    def record(self):
        return {self.markers.course(): "D+", self.random.choice(COURSES): "C-"}

    def latest(self, column):
        frames = self.log.frames.items()
        found = [id_ for id_, frame in frames if column in frame and "matched_terms" not in frame]
        return found[-1] if found else "e1"

    def ask_publicly(self, course):
        self._ask(self.random.choice(PUBLIC_QUESTIONS[self.language]).format(course=course), course)
        self.public_turns.append(len(self.consultation.turns))

    def ask(self, course):
        own = {"gpa": self.markers.gpa(), "word": self.word(), "own": self.markers.course()}
        own |= {"name": f"{self.markers.word()} {self.markers.word()}".title()}
        own |= {"offered": self.offer(), "secret": SECRET_COURSE}
        question = self.random.choice(PERSONAL_QUESTIONS[self.language])
        self.last_secret = SECRET_COURSE if "{secret}" in question else self.last_secret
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
                {"course": [course, self.offered_course()]},
                {"professor": self.offer()},
                {"major": self.word()},
                {"forum": f"保研 {self.offer()}"},
            ]
        )
        self.consultation.brief(**given, language=self.language)

    def offered_course(self):
        course = self.markers.course()
        self.offered |= {course.lower(), course.lower().replace(" ", "")}
        return course

    def set_record(self, _course):
        if self.consultation.record is not None:
            self._end_the_visit()
        self.consultation.record = self.record()

    def next_student(self, _course):
        self._end_the_visit()
        self.consultation.next_student()

    def _end_the_visit(self):
        self.former, self.prompts, self.last_secret = set(self.markers.planted), [], None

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
            lambda: self.scope.search_reviews([self.offer(), "exam"], mode="any", course=course),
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
        """What each public question must keep: the facts of the course that it named."""
        lines = set()
        for number in self.public_turns:
            turn = self.consultation.turns[number - 1]
            for fact in turn.facts:
                evidence = self.log.state.evidence[fact.citation.partition(".")[0]]
                course = evidence.lookup and evidence.lookup.arguments.get("course")
                is_asked = course and str(course).replace(" ", "") in turn.question.replace(" ", "")
                if is_asked and not evidence.self_reported:
                    lines.add(fact.text)
        return lines


@functools.cache
def _files():
    return {"grades": pf.Grades(demo=True), "catalog": pf.Catalog(demo=True)}


@contextlib.contextmanager
def all_requests():
    """Every address and body that any client sends meanwhile."""
    sent, send = [], httpx.AsyncClient.send

    async def watched(client, request, **options):
        sent.append(unquote_plus(f"{request.url} {request.content.decode()}"))
        return await send(client, request, **options)

    with mock.patch.object(httpx.AsyncClient, "send", watched):
        yield sent


def try_consultation(seed, folder):
    """Counts, and what went wrong."""
    case = Case(seed)
    with warnings.catch_warnings(action="ignore"), all_requests() as requests:
        case.play()
    find, lines = case.markers.found_in, case.public_lines()
    # A model may reword a word that was offered, and its own rewording, and search for that too.
    offered = set(case.offered)
    for word, reworded in case.markers.rewordings.items():  # in the order in which they were made
        if word in offered:
            offered.add(reworded)
    wrong = {"sent": set(find(" ".join(requests))) - offered}
    wrong["in the next prompt"] = case.former.intersection(find(" ".join(case.prompts)))
    counts = Counter(consultations=1, markers_held=len(find(str(case.log.events))))
    counts.update(requests=len(requests), public_lines=3 * len(lines))
    for suffix in ("html", "md", "xlsx"):
        case.consultation.export(path := folder / f"report.{suffix}")
        text = everything_in(path.read_bytes())
        wrong[f"in {suffix}"] = {*find(text), *re.findall(SECRET_COURSE.replace(" ", " ?"), text)}
        wrong[f"lost from {suffix}"] = {
            each for each in lines if each not in text.replace("\\", "")
        }
    if case.former:
        case.consultation.export(path := folder / "student.xlsx", keep_personal=True)
        case.consultation.export(page := folder / "student.md", keep_personal=True)
        text = everything_in(path.read_bytes()) + everything_in(page.read_bytes())
        wrong["in the next report"] = case.former.intersection(find(text))
        counts.update(next_students=1)
    counts.update({name: len(found) for name, found in wrong.items()})
    return counts, [f"{seed} {name}: {each}" for name, found in wrong.items() for each in found]
