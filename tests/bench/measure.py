"""One measurement in this process. Each job imports what it needs, then returns the timed part."""

import json
import re
import sys
import time
from pathlib import Path


def ours(origin, professors):
    from pathfinder_nb import CourseScope

    return lambda: len(CourseScope(origin).reviews(range(1, int(professors) + 1), limit=None))


def loop(origin, professors):
    import httpx
    import pandas as pd

    def work():
        items = []
        with httpx.Client(base_url=origin) as client:
            for professor in range(1, int(professors) + 1):
                params = {"limit": 100}
                while True:
                    page = client.get(
                        f"/api/v1/professors/{professor}/reviews", params=params
                    ).json()
                    items += page["items"]
                    if page["next_cursor"] is None:
                        break
                    params["cursor"] = page["next_cursor"]
        frame = pd.json_normalize(items)
        frame["date"] = pd.to_datetime(frame["date"], format="%Y-%m-%d %H:%M:%S %z UTC")
        return len(frame)

    return work


def cell(source):
    from IPython import InteractiveShell

    shell = InteractiveShell.instance()
    return lambda: shell.run_cell(source).raise_error()


def memory_mib(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


if __name__ == "__main__":
    work = {"ours": ours, "loop": loop, "cell": cell}[sys.argv[1]](*sys.argv[2:])
    resident, start = memory_mib("VmRSS"), time.perf_counter()
    rows = work() or 0
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "mib": memory_mib("VmHWM") - resident, "rows": rows}))
