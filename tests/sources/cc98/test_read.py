import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.sources.cc98.wire import floor_url, place_of
from tests.support.forums import ADVICE_THREAD, LONG_THREAD


def every_page(forum, **first):
    pages = [forum.read(**first)]
    while more := pf.info(pages[-1]).resume:
        pages.append(forum.read(**more[0]))
    return pd.concat(pages, ignore_index=True)


@pytest.mark.parametrize(
    ("link", "floor"),
    [
        (7, 1),
        (7.0, 1),
        (" ７ ", 1),
        ("https://www.cc98.org/topic/7/3#7", 27),
        ("http://m.cc98.org/Topic/7/2/?a=b#top", 11),
        ("cc98.org/topic/7/2#0", 20),
        ("/topic/7#27", 27),
        ("https://www.cc98.org/topic/7/postid/55/2", 1),
    ],
)
def test_every_link_form(link, floor):
    assert place_of(link) == (7, floor)


@pytest.mark.parametrize(
    "link", [0, True, "https://cc98.org.example/topic/7", "/topic/7/0", "/topic/7/2#11", "/board/7"]
)
def test_other_links_are_refused(link):
    with pytest.raises(pf.InvalidArgumentError):
        pf.CC98(demo=True).read(link)


def test_floor_ten_is_on_page_one():
    assert [floor_url("", 7, n)[8:] for n in (1, 10, 11, 27)] == ["/1#1", "/1#10", "/2#1", "/3#7"]


def test_a_reply_that_is_not_the_demos_links_to_the_real_site(played, forum, monkeypatch):
    monkeypatch.setattr("pathfinder_nb.core.http._DEMO_HEADER", "X-Never-Sent")
    post = forum.read(LONG_THREAD, floor=27).iloc[0]
    assert (post.url, post.prov_demo) == (f"https://www.cc98.org/topic/{LONG_THREAD}/3#7", False)


def test_a_thread_keeps_each_voice_apart(forum):
    posts = forum.read(ADVICE_THREAD).set_index("floor")
    assert posts.text[3].startswith("写三件事") and "邮件怎么写" in posts.quoted[3]
    assert (posts.quoted_floor[3], posts.quoted_author[3]) == (2, "示例刺猬")
    assert posts.text[7].startswith("我们学院") and posts.content_type[7] == "markdown"
    assert posts.anonymous[5] and posts.author[5] == posts.quoted_author[7] != "匿名"
    assert posts.state[[4, 6]].tolist() == ["deleted", "withheld"]
    assert "[b]" not in posts.text[1], "the topic's contentType is 1, which means a poll"
    assert set(posts.board) == {"升学之路"} and posts.prov_complete.all()
    assert "192.0.2.1" not in f"{pf.info(posts).raw}{posts.to_csv()}"


@pytest.mark.slow
@pytest.mark.parametrize("deleted_as", ["null", "empty", "leftover", "gap"])
def test_no_floor_is_lost_or_repeated_round_a_deleted_one(played, forum, deleted_as):
    played.switches.deleted_as, played.switches.largest_post_page = deleted_as, 10
    posts = every_page(forum, topic=LONG_THREAD, limit=7)
    assert posts.floor.tolist() == [n for n in range(1, 29) if (n, deleted_as) != (11, "gap")]
    assert "deleted" not in "".join(posts.content)
    assert forum.read(LONG_THREAD, floor=28).floor.tolist() == [28]
    assert forum.read(LONG_THREAD, floor=500).empty


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "raw"])
def test_long_posts_continue_exactly(played, forum, form):
    sources = ["[quote]" + "引😀" * 300 + "[/quote]" + "[b]😀字[/b] " * 400, "短" * 500, "尾"]
    played.holds(("长帖", *sources))
    pieces = every_page(forum, topic=1, format=form, max_characters=500)
    whole = sources if form == "raw" else list(map(pf.cc98.ubb_to_text, sources))
    assert pieces.groupby("floor").content.sum().tolist() == whole
    assert "引" not in "".join(pieces.text)
    with pytest.raises(pf.InvalidArgumentError, match="no character"):
        forum.read(1, floor=3, content_offset=5)


def test_a_keyword_picks_floors_by_their_own_words_within_a_budget(played, forum):
    found = forum.read(LONG_THREAD, keyword="推荐信", budget=2)
    assert found.floor.tolist() == [16, 17]
    assert "Floors 1 to 20 of 28" in pf.info(found).stop_reason
    assert sum(path.endswith("/post") for path in played.paths()) == 2
    assert forum.read(**pf.info(found).resume[0]).floor.tolist() == [28]


def test_a_thread_displays_as_text_and_loads_nothing(played, forum):
    markup = "<img src=x onerror=alert(1)>[img]http://a/b.png[/img]"
    played.holds((markup, markup, {"content": "![a](http://a/b.png)", "contentType": 1}))
    for frame in (forum.read(1), forum.search("img")):
        assert "&lt;img" in frame._repr_html_() and "<img" not in frame._repr_html_()
        assert type(frame[["title"]]) is pd.DataFrame
