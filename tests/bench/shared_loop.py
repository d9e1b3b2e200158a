"""An unrelated query on loopback, beside a heavy check: `python -m tests.bench.shared_loop`.

Times are by the clock, since waiting is what is measured. Each query is new to the cache.
"""

import itertools
import random
import statistics
import threading
import time

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import caveats_allowed
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import serving

ROWS, QUOTATIONS, ROUNDS = 100_000, 30, 3
_NUMBERS = itertools.count()


def many_reviews():
    with caveats_allowed():
        few = pf.CourseScope(demo=True).reviews(course="CALC 10A", limit=None)
    reviews = few.sample(ROWS, replace=True, random_state=1).reset_index(drop=True)
    chance, words = random.Random(1), " ".join(few.comment.dropna()).split()
    comments = [" ".join(chance.choices(words, k=40)) for _ in range(ROWS)]
    return reviews.assign(comment=comments)


def query_seconds(scope):
    start = time.perf_counter()
    scope.search(f"calculus {next(_NUMBERS)}")
    return time.perf_counter() - start


def one_round(reviews, scope):
    """Query times while idle, while the answer is checked, and just after Stop."""
    misquoted = (" ".join([*each.split()[:9], "indeed"]) for each in reviews.comment[:QUOTATIONS])
    model = ScriptedModel(["\n\n".join(f"One says “{each}” [e1]." for each in misquoted)])
    consultation = pf.Consultation(model, pf.CourseScope(demo=True))
    consultation.attach(reviews)
    idle = [query_seconds(scope) for _ in range(20)]
    turn = threading.Thread(target=consultation.ask, args=["What do they say?"])
    turn.start()
    while not model.requests:
        time.sleep(0.001)
    running = itertools.takewhile(lambda _: turn.is_alive(), range(10))
    during = [query_seconds(scope) for _ in running]
    consultation.stop()
    turn.join()
    after = [query_seconds(scope) for _ in range(5)]
    return idle, during, after, [consultation.turns[-1].status]


def main():
    reviews = many_reviews()
    with serving(coursescope_app()) as origin, caveats_allowed():
        scope = pf.CourseScope(origin)
        rounds = [one_round(reviews, scope) for _ in range(ROUNDS)]
    idle, during, after, endings = ([*itertools.chain(*each)] for each in zip(*rounds, strict=True))
    usual = statistics.median(idle)
    print(f"idle: {usual * 1000:.1f} ms, slowest {max(idle) / usual:.1f} times; turns {endings}")
    for name, times in (("during", during), ("after", after)):
        middle, worst = statistics.median(times) / usual, max(times) / usual
        print(f"{name}: median {middle:.1f} times idle, slowest of {len(times)} {worst:.1f} times")


if __name__ == "__main__":
    main()
