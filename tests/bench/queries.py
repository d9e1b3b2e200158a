"""Queries beside a hand-written loop: `python -m tests.bench.queries`. Needs Linux and the data.

This process serves replies that it has serialised in advance. Each measurement is a fresh process.
"""

import asyncio
import compileall
import dataclasses
import itertools
import json
import statistics
import subprocess
import sys
from urllib.parse import parse_qs

import httpx
from starlette.responses import Response

import pathfinder_nb
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import campus
from tests.support.real_campus import real_campus
from tests.support.servers import serving

ROUNDS = 5


def serialised_pages(professors, reviews_each):
    texts = itertools.cycle(real_campus().reviews)
    reviews = [
        dataclasses.replace(next(texts), number=n, professor_id=1 + n // reviews_each)
        for n in range(professors * reviews_each)
    ]
    pages = {}
    with serving(coursescope_app(campus(reviews))) as origin, httpx.Client() as client:
        for professor in range(1, professors + 1):
            path, cursor = f"/api/v1/professors/{professor}/reviews", ""
            while cursor is not None:
                reply = client.get(origin + path, params={"limit": 100, "cursor": cursor})
                pages[path, cursor] = reply.content
                cursor = reply.json()["next_cursor"]
    return pages


def replaying(pages, latency):
    async def app(scope, receive, send):
        await asyncio.sleep(latency)
        cursor = parse_qs(scope["query_string"].decode()).get("cursor", [""])[0]
        headers = {"Cache-Control": "public, max-age=60", "Content-Type": "application/json"}
        await Response(pages[scope["path"], cursor], headers=headers)(scope, receive, send)

    return serving(app)


def medians(*jobs):
    """The jobs take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[_measured(*job) for job in jobs] for _ in range(ROUNDS)]
    return [
        {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        for runs in zip(*rounds, strict=True)
    ]


def _measured(*arguments):
    command = [sys.executable, "-m", "tests.bench.measure", *map(str, arguments)]
    return json.loads(
        subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1]
    )


def report(work, ours, baseline, unit="s"):
    print(f"{work:58}{ours:8.3f} {unit:4}{baseline:8.3f} {unit:4}{ours / baseline:7.3f}")


def main():
    # As an install does. Else PYTHONDONTWRITEBYTECODE would charge us, and not pandas, for it.
    compileall.compile_dir(pathfinder_nb.__path__[0], quiet=1)
    print(f"{'':58}{'ours':>8}{'baseline':>13}{'ratio':>12}")
    with replaying(serialised_pages(32, 300), latency=0.1) as origin:
        ours, loop = medians(("ours", origin, 32), ("loop", origin, 32))
        assert ours["rows"] == loop["rows"] == 9_600
        report("32 professors, 3 pages each, 100 ms latency", ours["seconds"], loop["seconds"])

    with replaying(serialised_pages(100, 1_000), latency=0) as origin:
        ours, loop, tenth = medians(
            ("ours", origin, 100), ("loop", origin, 100), ("ours", origin, 10)
        )
        assert ours["rows"] == loop["rows"] == 10 * tenth["rows"] == 100_000
        report("100,000 reviews, time", ours["seconds"], loop["seconds"])
        report("100,000 reviews, added peak RSS", ours["mib"], loop["mib"], "MiB")
        report("100,000 reviews against our own 10,000", ours["seconds"], tenth["seconds"])

        load = "%load_ext pathfinder_nb"
        cells = {
            "%load_ext, against import pandas": load,
            "with a first query over loopback": f"{load}\n"
            f"%config Pathfinder.coursescope_url = '{origin}'\ndf = %coursescope reviews 1",
            "with a first query on the demo campus": f"{load}\n"
            "%pathfinder demo\ndf = %coursescope reviews 9000001",
        }
        pandas, *runs = medians(("cell", "import pandas"), *(("cell", c) for c in cells.values()))
        for work, run in zip(cells, runs, strict=True):
            report(work, run["seconds"], pandas["seconds"])


if __name__ == "__main__":
    main()
