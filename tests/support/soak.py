"""Seeded consultations under faults and cancellations, and what must hold after each."""

import random
import threading
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from unittest import mock

import pathfinder_nb as pf
from pathfinder_nb.consultation.events import (
    Asked,
    Ended,
    QueryEnded,
    QueryStarted,
    Replied,
    Updated,
)
from pathfinder_nb.consultation.log import Log, Screen
from pathfinder_nb.demo.apps import coursescope_app, forum_app
from pathfinder_nb.demo.forum import Forum
from pathfinder_nb.sources.cc98.wire import SkippingClock
from pathfinder_nb.views.workbench import Store
from tests.support.faults import Faulty
from tests.support.forums import LONG_THREAD
from tests.support.mislabelling import Mislabeller
from tests.support.scripted_model import ChatServer, answering, call, finish
from tests.support.servers import serving

HANG_SECONDS = 120
FIRST = [call("catalog", course="CALC 10C"), call("course_professors", course="CALC 10A")]
LOOK_UPS = [
    *FIRST,
    call("reviews", professor="Quillfeather", all=True),
    call("major_requirements", major="Mathematics"),
    call("brief", course=["CODE 30"]),
    call("forum_search", keyword="通识课"),
    call("forum_read", topic=LONG_THREAD),
]
ASK = call("ask_student", question="Why?", reason="It matters.", options=["a", "b"])


@contextmanager
def faulty_campus(folder):
    clock, model = SkippingClock(), ChatServer()
    apps = (coursescope_app(), forum_app(Forum(clock=clock.now)), model)
    layers = [Faulty(app, slow_seconds=0.5) for app in apps]
    with ExitStack() as stack:
        origins = [stack.enter_context(serving(layer)) for layer in layers]
        stack.enter_context(mock.patch.object(pf.CC98, "_clock", clock))
        stack.enter_context(mock.patch.dict("os.environ", PATHFINDER_TIMEOUT="0.4"))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        yield Soak(origins, layers, model, folder / "saved.json")


class Soak:
    def __init__(self, origins, layers, model, path):
        self.origins, self.layers, self.model, self.path = origins, layers, model, path
        self.tally, self.mislabeller = Counter(), Mislabeller()

    def run(self, seed):
        chance, (reviews, forum, model) = random.Random(seed), self.origins
        for number, layer in enumerate(self.layers):
            layer.seed(seed * 3 + number, rate=chance.choice([0, 0.1, 0.3]))
        consultation = pf.Consultation(f"m@{model}/v1", pf.CourseScope(reviews), pf.CC98(forum))
        for _ in range(2):
            self._turn(consultation, chance)
            self._check(consultation)
        consultation.save(self.path)
        assert pf.Consultation.load(self.path).board == consultation.board
        self.path.unlink()
        self.model.requests.clear()

    def _turn(self, consultation, chance):
        log = consultation._engine.log
        rounds = [
            chance.sample(LOOK_UPS, chance.randint(0, 2)) for _ in range(chance.randint(1, 2))
        ]
        answer = self.mislabeller.answer(chance, first_id=len(log.state.evidence) + 1)
        endings = [answering(answer), finish(answer), [answer], [ASK]]
        ending = chance.choices(endings, [3, 3, 2, 1])[0]
        self.model.responses = [[*FIRST, *rounds[0]], *filter(None, rounds[1:]), ending]
        stop_at = len(log.events) + chance.randint(1, 20) if chance.random() < 0.3 else None
        added = []

        def add(event):
            Log.add(log, event)
            added.extend(filter(None, [event]))
            if len(log.events) == stop_at:
                threading.Timer(chance.random() / 100, consultation.stop).start()

        before, is_waiting = len(log.events), log.state.status == "needs_input"
        with mock.patch.object(log, "add", add):
            pool = ThreadPoolExecutor(1)
            turn = pool.submit(consultation.reply if is_waiting else consultation.ask, "CALC 10C?")
            self.tally[turn.result(HANG_SECONDS).status] += 1
            pool.shutdown()
        assert log.events[before:] == added

    def _check(self, consultation):
        log, state = consultation._engine.log, consultation._engine.log.state
        kinds = Counter(map(type, log.events))
        assert kinds[QueryStarted] == kinds[QueryEnded] and not state.pending
        assert kinds[Asked] + kinds[Replied] == kinds[Ended] and isinstance(log.events[-1], Ended)
        assert set(log.frames) == {e.id for e in state.evidence.values() if e.status != "error"}
        assert Log.of(log.events, log.frames).state == state
        view = Store(log, Screen())
        view.follow()
        view.close()
        assert _unreviewed(log.events) <= set(view.parts["overview"]["stale"])
        shown = [
            (t.answer, t.figures, view.parts[f"turn:{n}"], t.verdict)
            for n, t in enumerate(state.turns, 1)
        ]
        for each in state.board.conclusions:
            if each.author == "model":
                shown.append(
                    (each.text, each.figures, view.parts[f"item:conclusions::{each.id}"], "")
                )
        for text, figures, part, verdict in shown:
            assert "977 units" not in text
            wrong = self.mislabeller.wrong_ticks(text, figures, part["html"], log.frames, verdict)
            assert not wrong, (text, wrong)
            assert all(figure.ok for figure in figures)
            self.tally.update(
                "ticked figures" if e.has_tick else "matched figures" for e in figures
            )
        self.tally["sentences taken out"] += len(state.turns[-1].removed)


def _unreviewed(events):
    """The sections that no update has covered since the last result."""
    sections = set()
    for event in events:
        if isinstance(event, QueryEnded) and event.evidence and event.evidence.status != "error":
            sections = {"conclusions", "follow_ups", "doubts"}
        elif isinstance(event, Updated):
            sections -= set(event.synced)
    return sections
