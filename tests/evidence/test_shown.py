"""How a checked answer looks in a page."""

import re

import pytest

from pathfinder_nb.views.markdown import (
    apart_from_notes,
    markdown_html,
    with_anchors,
    without_buttons,
)
from tests.support.scripted_model import call, consult, finish


@pytest.fixture
def html_of(demo):
    def html_of(answer):
        consultation, _, turn = consult(demo, [call("catalog", course="CALC 10C")], finish(answer))
        state = consultation._engine.log.state
        return markdown_html(turn.answer, state, turn.figures, facts=turn.facts)

    return html_of


def test_only_a_typed_figure_is_in_italics_and_gets_a_fact_line(html_of):
    written, typed = html_of(
        "CALC 10C has {e1.1.units}.\n\nYou need both for its 4 units [e1.1]."
    ).split("\n", 1)
    assert "pf-written" in written and "<i>" not in written and "pf-fact" not in written
    assert "pf-written" not in typed and "<i>" in typed
    assert "CALC 010B C- or better or CALC 012B" in typed


@pytest.mark.parametrize("form", [str, without_buttons, with_anchors])
def test_no_form_shows_an_evidence_id(html_of, form):
    html = form(
        html_of("| Course | Units |\n|-|-|\n| CALC 10C | {e1.1.units} |\n\nIt is hard [e1].")
    )
    visible = re.sub("<[^>]*>", "", html)
    assert "4 units" in visible and "Series and Vectors" in visible and "e1" not in visible


def test_details_are_one_click_deeper_and_always_closed(html_of):
    html = html_of("Yes.\n::: details How <b>\n- It has {e1.1.units}")
    assert re.search(
        r"<details><summary>How &lt;b&gt;</summary>.*4 units.*</details>", html, re.DOTALL
    )


def marks_in(html):
    """The text before any fact line, with ° for each citation that the live page shows."""
    html = re.sub("<button [^>]* hidden[^>]*>[^<]*</button>", "", html.split("<div")[0])
    return " ".join(re.sub("<[^>]*>", "", re.sub("<button.*?</button>", "°", html)).split())


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("It has {e1.1.units}, which is usual. Go.", "It has 4 units, which is usual. Go."),
        ("It is hard [e1.1], and long [e1.1]. Go.", "It is hard, and long.° Go."),
        ("It has {e1.1.units}. It is hard [e1.1].", "It has 4 units. It is hard.°"),
        ("**It is hard [e1.1].** Go.", "It is hard.° Go."),
        ("它很难[e1.1]，也很长。去吧。", "它很难，也很长。°去吧。"),
        ("According to [e1], it is hard.", "According to °, it is hard."),
        ("| A | B |\n|-|-|\n| Hard [e1.1] | {e1.1.units} |", "A B Hard 4 units"),
        ("| A | B |\n|-|-|\n| Hard [e1.1] | Long [e1.1] |", "A B Hard° Long"),
    ],
)
def test_a_citation_shows_at_the_end_and_only_where_no_figure_opens_its_row(html_of, answer, shown):
    html = html_of(answer)
    assert marks_in(html) == shown
    assert "<sup>[1]</sup>" in without_buttons(html)
    assert 'href="#e1' in with_anchors(html)


def test_a_long_quotation_is_not_underlined_and_keeps_its_mark(html_of):
    html = html_of("It has {e1.1.prerequisites}.")
    assert "pf-quotation" in html and marks_in(html).endswith("°")


def test_only_a_fold_that_ends_the_answer_and_is_no_table_holds_its_notes(html_of):
    rows = "Yes.\n\n::: details More\n\n| A |\n|-|\n| B |\n\n:::"
    body, notes = apart_from_notes(html_of(f"{rows}\n\n::: details How\n\nThus.\n\n:::"))
    assert ("More" in body, *notes) == (True, "How", "<p>Thus.</p>\n")
    for answer in (rows, "Yes.\n\n::: details How\n\nThus.\n\n:::\n\nGo."):
        assert not apart_from_notes(html_of(answer))[1].html
