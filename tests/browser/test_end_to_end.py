import re

import pytest
from playwright.sync_api import expect

from pathfinder_nb.demo.apps import forum_app
from tests.support.real_campus import records
from tests.support.scripted_model import ChatServer, call
from tests.support.servers import serving

SCRIPT = [
    [
        call("update_board", plan=[{"title": "Read the catalog entry of MAT 21C"}]),
        call("catalog", course="MAT 21C"),
    ],
    [
        call("finish", answer="MAT 21C is worth **4 units** [e1.1]."),
        call(
            "update_board",
            conclusions=[{"text": "MAT 21C has 4 units [e1.1].", "confidence": "supported"}],
            follow_ups=[{"question": "Who has taught MAT 21C?", "reason": "To pick a section."}],
            doubts=[{"claim": "The catalog may have changed", "next_action": "Ask the registrar"}],
        ),
    ],
]


@pytest.fixture
def set_up(real_origin):
    with serving(forum_app()) as forum, serving(ChatServer(*SCRIPT, pause=0.5)) as model:
        yield "\n".join(
            [
                "%load_ext pathfinder_nb",
                f"%config Pathfinder.coursescope_url = '{real_origin}'",
                f"%config Pathfinder.cc98_api_url = '{forum}'",
                "%config Pathfinder.model = 'openai-chat:scripted'",
                f"%env OPENAI_BASE_URL={model}/v1",
                "%env OPENAI_API_KEY=unused",
            ]
        )


def test_a_notebook_queries_draws_searches_and_consults(lab, set_up):
    ratings = [
        float(row["rOverall"])
        for row in records("reviews/ucsc_reviews")
        if int(row["instructor_id"]) == 47084
    ]
    lab.run(
        set_up,
        "reviews = %coursescope reviews 47084 --all\nreviews[['rating', 'comment']].head(3)",
        "%pathfinder chart reviews",
        "topics = %cc98 search 转专业\ntopics[['title', 'created_at']]",
        "%%consult\nHow many units is MAT 21C?",
        "c = %pathfinder workbench\nc.evidence['e1'].loc[1, 'units']",
    )

    expect(lab.output(1).locator("tbody tr")).to_have_count(3)
    chart = lab.output(2).locator(".pf-chart")
    expect(chart).to_contain_text(f"n = {len(ratings)}, mean {sum(ratings) / len(ratings):.2f}")
    expect(chart.locator("svg text")).to_contain_text(
        [str(ratings.count(n / 2)) for n in range(2, 11)]
    )
    expect(lab.output(2).locator("img")).to_be_hidden()
    expect(lab.output(3)).to_contain_text("转专业面试都问些什么")

    workbench = lab.output(4).locator(".pf-workbench")
    expect(workbench.locator(".pf-answer")).to_contain_text("worth 4 units")
    for section, text in {
        "plan": "Read the catalog entry",
        "conclusions": "MAT 21C has 4 units",
        "follow_ups": "Who has taught",
        "doubts": "Ask the registrar",
    }.items():
        expect(workbench.locator(f"[data-section={section}]")).to_contain_text(text)
    workbench.locator(".pf-answer .pf-figure").click()
    expect(workbench.locator("tr[aria-current=true]")).to_contain_text("MAT 021B C- or better")
    expect(lab.output(5)).to_contain_text("'4 units'")

    lab.screenshot("end-to-end-light")
    label = chart.locator("svg text").first
    on_light = label.get_attribute("fill")
    lab.use_dark_theme()
    expect(label).not_to_have_attribute("fill", on_light)
    expect(label).to_be_in_viewport()
    assert chart.locator("svg").bounding_box()["width"] > 500
    lab.screenshot("end-to-end-dark")


def test_a_saved_notebook_reads_without_its_kernel(lab, set_up):
    lab.run(
        set_up,
        "reviews = %coursescope reviews 47084\n%pathfinder chart reviews",
        "%consult How many units is MAT 21C?",
    )
    expect(lab.output(2).locator(".pf-answer")).to_be_visible()
    lab.save()
    lab.shut_down_kernels()
    lab.open()
    expect(lab.output(2).get_by_text("Who has taught MAT 21C?")).to_be_visible()
    # JupyterLab may settle on either message, and neither may show.
    messages = lab.page.get_by_text(re.compile("model not found|Loading widget"))
    expect(messages).to_have_count(2)
    expect(messages.filter(visible=True)).to_have_count(0)

    lab.shut_down_kernels()
    # An edit voids the notebook's signature, so it opens untrusted, as a stranger's would.
    lab.path.write_text(lab.path.read_text().replace("=unused", "=edited"))
    lab.open()

    image = lab.output(1).locator("img")
    expect(image).to_be_visible()
    assert image.evaluate("image => image.naturalWidth") > 0
    expect(lab.output(2).get_by_text("Who has taught MAT 21C?")).to_be_visible()
    lab.screenshot("no-kernel")
