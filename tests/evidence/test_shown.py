"""How a checked answer looks in a page."""

import re

import pytest

from pathfinder_nb.views.markdown import markdown_html, with_anchors, without_buttons
from tests.support.scripted_model import call, consult, finish


@pytest.fixture
def html_of(demo):
    def html_of(answer):
        consultation, _, turn = consult(demo, [call("catalog", course="CALC 10C")], finish(answer))
        state = consultation._engine.log.state
        return markdown_html(turn.answer, state, turn.figures, facts=turn.facts)

    return html_of


def test_only_a_reference_is_ticked_and_only_typed_words_get_a_fact_line(html_of):
    written, typed = html_of(
        "CALC 10C has {e1.1.units}.\n\nYou need both for its 4 units [e1.1]."
    ).split("\n", 1)
    assert "✓" in written and "pf-fact" not in written
    assert "✓" not in typed and "CALC 010B C- or better or CALC 012B" in typed


@pytest.mark.parametrize("form", [str, without_buttons, with_anchors])
def test_no_form_shows_an_evidence_id(html_of, form):
    html = form(
        html_of("| Course | Units |\n|-|-|\n| CALC 10C | {e1.1.units} |\n\nIt is hard [e1].")
    )
    visible = re.sub("<[^>]*>", "", html)
    assert "4 units✓" in visible and "Series and Vectors" in visible and "e1" not in visible


def test_details_are_one_click_deeper_and_always_closed(html_of):
    html = html_of("Yes.\n::: details How <b>\n- It has {e1.1.units}")
    assert re.search(
        r"<details><summary>How &lt;b&gt;</summary>.*4 units.*</details>", html, re.DOTALL
    )
