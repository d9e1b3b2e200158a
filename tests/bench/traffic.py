"""What a kernel sends to the page: `python -m tests.bench.traffic`."""

import json
from pathlib import Path

from jupyter_client.manager import run_kernel

SET_UP = """
import warnings, pandas as pd, pathfinder_nb as pf, anywidget
from pathfinder_nb.views.widget import built_script
from tests.support.scripted_model import ChatServer, call, finish
from tests.support.servers import serving
warnings.simplefilter("ignore")
%load_ext pathfinder_nb
%pathfinder demo
reviews = %coursescope reviews --course CALC 10A --all
server = serving(model := ChatServer(pause=0.3))
origin = server.__enter__()
%env OPENAI_BASE_URL=$origin/v1
%env OPENAI_API_KEY=x
%config Pathfinder.model = "openai-chat:scripted"
c = %pathfinder workbench

def script():
    text = f"CALC 10C has 4 units [e{len(c.evidence) + 1}.1]. " + "It is a course. " * 20
    model.responses = [[call("catalog", course="CALC 10C")], finish(text)]
"""
PLAIN_WAY = """
class Plain(anywidget.AnyWidget):
    _esm = built_script("charts")
for _ in range(20): display(Plain())
"""


def main():
    with run_kernel(cwd=Path(__file__).parents[2]) as kernel:

        def sent(code):
            messages = []
            reply = kernel.execute_interactive(code, output_hook=messages.append, allow_stdin=True)
            assert reply["content"]["status"] == "ok", reply["content"]
            return sum(len(json.dumps(each["content"], default=str)) for each in messages)

        sent(SET_UP)
        ours = sent("for _ in range(20): display(pf.charts.auto(reviews))")
        print(f"20 charts: {ours / 1e6:.3f} MB; the plain way {sent(PLAIN_WAY) / 1e6:.1f} MB")
        for size in (1_000, 100_000):
            rows = (
                f"reviews.sample({size}, replace=True, "
                f"random_state=1).assign(review_id=range({size}))"
            )
            print(f"explorer on {size:,}: {sent(f'pf.explore({rows})') / 1e3:.1f} KB")
        sent("c")
        ask = "script(); assert not c.ask('How many units is CALC 10C?').notices"
        change = "c.add('doubt', claim='It may have changed', next_action='Ask');"
        turns = [(sent(ask), sent(change)) for _ in range(50)]
        for name, first, last in zip(("an answer", "a change"), turns[0], turns[-1], strict=True):
            print(f"{name}: {first:,} bytes at turn 1, {last:,} at 50; ratio {last / first:.2f}")


if __name__ == "__main__":
    main()
