"""What the browser tests share: a model behind a server, and an accessibility check."""

from contextlib import contextmanager
from pathlib import Path

from tests.support.scripted_model import ChatServer, call, finish
from tests.support.servers import serving

DEMO = "%load_ext pathfinder_nb\n%pathfinder demo\nimport pathfinder_nb as pf"
AXE = Path(__file__).parents[2] / "widgets/node_modules/axe-core/axe.min.js"

LOOK_UP = [call("catalog", course="CALC 10C")]
ANSWER = finish(
    "CALC 10C has 4 units [e1.1].",
    follow_ups=[{"question": "Who has taught CALC 10C?"}],
    doubts=[{"claim": "The catalog may have changed", "next_action": "Ask the registrar"}],
)
ANSWER_AFTER_A_REPLY = finish("CALC 10C has 4 units [e2.1].")
CLARIFY = [
    call(
        "ask_student",
        question="What matters most to you?",
        reason="It changes the advice.",
        options=["A light load", "Good teaching"],
    )
]


@contextmanager
def with_model(*script, pause=0.0):
    """Yield a first cell that uses the demo campus and a scripted model, and the model."""
    model = ChatServer(*script, pause=pause)
    with serving(model) as origin:
        settings = "%config Pathfinder.model = 'openai-chat:scripted'"
        yield f"{DEMO}\n{settings}\n%env OPENAI_BASE_URL={origin}/v1\n%env OPENAI_API_KEY=x", model


def serious_findings(page):
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run('.pf-widget', {iframes: false})")["violations"]
    return [
        (each["id"], node["html"][:120], node["failureSummary"][:250])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
