"""What a check costs, and what it costs others: `python -m tests.bench.checker_speed`."""

import asyncio
import random
import statistics
import time

import pandas as pd

import pathfinder_nb as pf
from pathfinder_nb.core.loop import in_thread, run, run_later
from pathfinder_nb.evidence.verifying import Checker
from tests.support.real_campus import real_campus


def reviews(rows):
    real = [
        each.comment for each in real_campus().reviews if len((each.comment or "").split()) > 12
    ]
    return pd.DataFrame({"comment": [f"{real[n % len(real)]} ({n})" for n in range(rows)]})


def slightly_wrong(frame, count):
    chance, quotations = random.Random(1), []
    for comment in frame.comment.sample(count, random_state=1):
        words = comment.replace('"', "").split()[:9]
        words[chance.randrange(1, 8)] = "marvellous"
        quotations.append(" ".join(words))
    return quotations


def as_text(quotations):
    return "\n".join(f'One student wrote "{each}" [e1].' for each in quotations)


def cpu_seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def quotations():
    frame, large = reviews(20_000), reviews(200_000)
    wrong = slightly_wrong(frame, 30)
    text, longer = as_text(wrong), as_text(slightly_wrong(frame, 300))
    assert [each.ok for each in pf.verify(text, {"e1": frame}).figures] == [False] * 30
    ours = cpu_seconds(lambda: pf.verify(text, {"e1": frame}))
    scans = cpu_seconds(lambda: [frame.comment.str.contains(each, regex=False) for each in wrong])
    print(f"30 quotations, 20,000 reviews: {ours:.3f} s, {ours / scans:.2f} times 30 scans")
    for name, work in [
        ("reviews", lambda: pf.verify(text, {"e1": large})),
        ("quotations", lambda: pf.verify(longer, {"e1": frame})),
    ]:
        print(f"10 times the {name}: {cpu_seconds(work) / ours:.1f} times")


def neighbours():
    """The median time of a query while 100,000 rows are checked, and once that is stopped."""
    frame = reviews(100_000)
    text, tasks = as_text(slightly_wrong(frame, 1_000)), []

    def query():
        scope, start = pf.CourseScope(demo=True), time.perf_counter()
        scope.catalog("CALC 10C")
        return time.perf_counter() - start

    async def check():
        checker = Checker()
        checker.add_evidence("e1", frame)
        tasks.append(asyncio.current_task())
        await in_thread(checker.answer, text, "en")

    async def stop():
        assert tasks[0].cancel()

    idle = statistics.median(query() for _ in range(20))
    run_later(check)
    during = [query() for _ in range(20)]
    run(stop())
    after = [query() for _ in range(5)]
    for name, times in [("during", during), ("after", after)]:
        median, worst = statistics.median(times) / idle, max(times) / idle
        print(f"A query {name}: median {median:.1f}, worst {worst:.1f} times {idle * 1000:.0f} ms")


if __name__ == "__main__":
    quotations()
    neighbours()
