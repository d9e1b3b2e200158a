from playwright.sync_api import expect

from pathfinder_nb.demo.apps import forum_app
from pathfinder_nb.demo.forum import CLIENT_ID, CLIENT_SECRET, PASSWORD, USERNAME, Forum, Switches
from tests.browser.scenes import with_model
from tests.support.forums import ADVICE_THREAD, LONG_THREAD
from tests.support.scripted_model import call, finish
from tests.support.servers import serving

SCRIPT = [
    [call("forum_read", topic=LONG_THREAD, keyword="推荐信")],
    finish("17 楼的经验是“推荐信至少提前一个月开口” [e1.2]。"),
]


def test_log_in_search_page_read_and_cite_a_floor(lab):
    stand_in = forum_app(Forum(switches=Switches(needs_login=True)))
    with serving(stand_in) as origin, with_model(*SCRIPT) as (set_up, _):
        lab.start(
            f"{set_up}\n%pathfinder demo off\n%config Pathfinder.cc98_api_url = '{origin}'",
            "%cc98 login",
            "hits = %cc98 search 保研经验 --depth quick --limit 3\nhits",
            "search_id = pf.info(hits).search_id\n%cc98 results $search_id --offset 3",
            f"%cc98 read {ADVICE_THREAD}",
            f"%cc98 read {origin}/topic/{LONG_THREAD}/2#1",
            "%pathfinder forum only",
            "%consult 推荐信该提前多久要？",
        )
        asked = {"client id": CLIENT_ID, "client secret": CLIENT_SECRET, "user name": USERNAME}
        for prompt, answer in (asked | {"password": PASSWORD, "to agree": "yes"}).items():
            box = lab.page.locator(".jp-Stdin", has_text=prompt).locator("input")
            is_hidden = prompt in ("client secret", "password")
            expect(box).to_have_js_property("type", "password" if is_hidden else "text")
            box.fill(answer)
            box.press("Enter")
        lab.wait_for_cells()

        expect(lab.output(2)).to_contain_text("Not the whole forum")
        expect(lab.output(3)).to_contain_text("weak match")
        expect(lab.output(5)).to_contain_text("Floor 28")
        lab.screenshot("forum-search", lab.output(2))
        lab.screenshot("forum-thread", lab.output(4))
        lab.output(7).locator(".pf-answer .pf-figure", has_text="推荐信").click()
        expect(lab.output(7).locator(f'a[href="{origin}/topic/{LONG_THREAD}/2#7"]')).to_be_visible()
        lab.screenshot("forum-cited", lab.output(7))
        lab.save()
    saved = lab.path.read_text()
    assert not any(secret in saved for secret in (PASSWORD, CLIENT_SECRET, "demo-access"))
