"""Runs ECharts in V8, as a process of its own. It imports nothing of the package.

Each line in is a JSON list of arguments, and each line out a JSON object. It ends with its input.
"""

import json
import sys
from pathlib import Path

from py_mini_racer import JSEvalException, JSTimeoutException, MiniRacer

_CHARTS_BETWEEN_COLLECTIONS = 10


def main(script: Path, patience: float) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump could hold a student's chart
    with MiniRacer() as engine:
        # ECharts takes `global` as the sign that there is no page.
        engine.eval(f"var global = globalThis;{script.read_text('utf-8')}")
        print("{}", flush=True)
        for number, line in enumerate(sys.stdin, 1):
            try:
                svg = engine.call("bundle.toSvg", *json.loads(line), timeout_sec=patience)
                reply = {"svg": str(svg)}
            except JSTimeoutException:
                reply = {"timeout": ""}
            except JSEvalException as error:
                reply = {"error": str(error)}
            print(json.dumps(reply), flush=True)
            # Left alone, V8 lets its heap grow by some 50 MiB of garbage.
            if number % _CHARTS_BETWEEN_COLLECTIONS == 0:
                engine.low_memory_notification()


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
