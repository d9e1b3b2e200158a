"""Nothing that a model or a reviewer writes may run in the page, or make it load an address."""

import json

import pytest
from playwright.sync_api import expect
from starlette.responses import Response

from tests.browser.scenes import DEMO, LOOK_UP, with_model
from tests.support.scripted_model import call, finish
from tests.support.servers import serving


@pytest.fixture
def trap(lab):
    """A loopback address that the browser is free to reach, and must not."""
    reached = []

    async def app(scope, receive, send):
        reached.append(scope["path"])
        await Response()(scope, receive, send)

    with serving(app) as origin:
        lab.page.route(f"{origin}/**", lambda route: route.continue_())
        yield origin
        lab.page.wait_for_timeout(1_000)
        assert lab.page.evaluate("window.hacked") is None
        lab.page.evaluate("url => fetch(url, {mode: 'no-cors'})", f"{origin}/control")
    assert reached == ["/control"]


def hostile(trap):
    return f'<img src="{trap}/i" onerror="top.hacked=1"> ![a]({trap}/m) $x$ </script>'


def draw(section, **fields):
    told = {"title": "A sketch", "origin": "artifacts", "rationale": "To help"}
    return call("draw", section=section, **(told | fields))


def test_text_stays_text_in_every_field(lab, trap):
    text = hostile(trap)
    option = {
        "title": {"text": text},
        "series": [{"type": "pie", "data": [{"name": text, "value": 1}]}],
    }
    script = [
        [call("ask_student", question=text, reason=text, options=[text, "Other"])],
        [call("search", q=text)],
        [
            draw("conclusions", title=text, rationale=text, option=json.dumps(option)),
            *finish(
                text,
                plan=[{"title": text, "note": text}],
                follow_ups=[{"question": text, "reason": text}],
                doubts=[{"claim": text, "reason": text, "next_action": text}],
            ),
        ],
    ]
    frame = f"import pandas\nf = pandas.DataFrame(dict(rating=[4], comment={text!r}, "
    frame += f"professor_id=1, professor={text!r}, course={text!r}, url='javascript:top.hacked=1'))"
    with with_model(*script) as (first, _):
        lab.start(
            first,
            f"%%consult\nWhich course should I take? {text}",
            f"{frame}\ndisplay(pf.explore(f), pf.charts.comparison(f))",
        )
        lab.output(1).get_by_role("button", name="<img").click()
        expect(lab.output(2).locator(".pf-comments")).to_contain_text("<img src=")
    expect(lab.output(1).locator(".pf-answer")).to_contain_text("<img src=")
    lab.output(1).get_by_role("tab", name="Conclusions").click()
    lab.output(1).locator(".pf-chart svg").hover()
    expect(lab.page.locator(".pf-widget :is(img, a[href])")).to_have_count(0)


def test_a_scripted_visual_runs_but_cannot_get_out_and_its_error_reaches_the_model(lab, trap):
    attempts = [
        f"fetch('{trap}/fetch').catch(() => {{}})",
        f"new Image().src = '{trap}/image'",
        f"navigator.sendBeacon('{trap}/beacon')",
        f"open('{trap}/popup')",
        "top.hacked = 1",
        f"top.location = '{trap}/top'",
        f"parent.location = '{trap}/parent'",
        "document.forms[0].submit()",
        "document.querySelector('b').textContent = PATHFINDER_DATA.word",
    ]
    markup = (
        f'<b></b><form action="{trap}/form"></form><link rel="prefetch" href="{trap}/link">'
        f'<style>b {{ background: url({trap}/css) }}</style><iframe src="{trap}/frame"></iframe>'
    )
    tries = "".join(f"try {{ {each} }} catch {{}}\n" for each in attempts)
    visuals = [
        draw("conclusions", kind="html", markup=markup, script=tries, data='{"word": "It ran"}'),
        draw("plan", kind="canvas", script=f"location = '{trap}/self'"),
        draw("follow_ups", kind="svg", markup=f'<svg><image href="{trap}/svg"/></svg>'),
        draw("doubts", kind="canvas", script="missingFunction()"),
    ]
    with with_model(LOOK_UP, [*visuals, *finish("It has 4 units [e1.1].")], ["Hello."]) as (
        first,
        model,
    ):
        lab.run(first, "%consult How many units is CALC 10C?")
        section = lab.output(1).locator("[data-section=conclusions]")
        inner = section.frame_locator("iframe").frame_locator("iframe")
        expect(inner.locator("b")).to_have_text("It ran")
        expect(section).to_contain_text("not checked")
        expect(lab.output(1).locator("[data-section=doubts]")).to_contain_text("missingFunction")
        lab.run_new_cell("%consult Hello")
        expect(lab.output(2).locator(".pf-answer")).to_have_text("Hello.")
    assert "missingFunction" in str(model.requests[-1])


def test_an_option_cannot_put_markup_in_a_tooltip(lab, trap):
    tooltip = {"formatter": hostile(trap), "renderMode": "html"}
    option = {"tooltip": tooltip, "series": [{"type": "pie", "data": [1], "tooltip": tooltip}]}
    lab.run(DEMO, f"pf.echarts({option!r})")
    lab.output(1).locator(".pf-chart svg").hover()
    expect(lab.output(1).locator(".pf-chart svg")).to_contain_text("<img src=")
