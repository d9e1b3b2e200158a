"""Words are credited to whoever stands behind them, and found however they are typed."""

import pytest
from starlette.responses import JSONResponse

import pathfinder_nb as pf
from pathfinder_nb.demo.forum import PASSWORD, USERNAME
from tests.support.forums import typing

HEADER = "> **以下是引用{}楼：用户甲在2026-01-01 12:00:00的发言：**\n"
SAID = "这门课**很水**\n\n期末不用复习"


def markdown(content):
    return {"content": content, "contentType": 1}


@pytest.mark.parametrize("start", [1, 15])
def test_a_markdown_reply_is_not_credited_with_what_it_quotes(played, forum, start):
    reply = markdown(f"{HEADER.format(2)}> {SAID}\n\n我不同意\n\n挺难的")
    played.holds(("题", "问", markdown(SAID), *["顶"] * 12, reply))
    last = forum.read(1, floor=start).iloc[-1]
    assert (last.text, last.quoted_floor) == ("我不同意\n挺难的", 2)
    assert last.quoted.endswith("这门课很水\n期末不用复习")


def test_where_the_quoted_post_is_gone_doubtful_words_are_left_out(played, forum):
    played.holds(("题", "问", markdown(f"{HEADER.format(9)}> {SAID}\n\n我不同意")))
    last = forum.read(1).iloc[-1]
    assert last.text == "我不同意" and "不用复习" not in last.quoted and "不用复习" in last.content


@pytest.mark.parametrize("post", ["[del]给分很差[/del]给分很好", markdown("~~给分很差~~给分很好")])
def test_struck_out_words_are_marked_and_are_no_claim(played, forum, post):
    played.holds(("题", post))
    posts = forum.read(1)
    assert (posts.text[0], posts.struck[0]) == ("（已划掉）给分很好", "给分很差")
    assert not pf.verify("他说“给分很差” [e1.1]", {"e1": posts}).ok
    assert forum.read(1, keyword="很差").empty
    assert pf.cc98.ubb_to_text("[del]很差[/del]好") == "[已划掉：很差]好"


@pytest.mark.parametrize("words", ["保研 经验", "保研，经验", "保研、经验", "保研經驗"])
def test_commas_and_traditional_characters_find_the_same(played, forum, words):
    played.holds("我的保研之路和经验", "保研經驗談")
    assert set(forum.search(words).match) <= {"exact-title", "all-words-title"}
    assert 1 in forum.search(words).topic_id.tolist()


def test_a_brief_quotes_the_passages_that_have_the_words(played, forum):
    floors = ["顶一下，今天天气真的很不错啊"] * 170
    floors[0] = "UCD 的" + "生活很好，" * 80 + "宿舍要早点申请"
    floors[34], floors[119] = "宿舍很贵", "宿舍有空调"
    played.holds(("宿舍", *floors))
    text = pf.Consultation(cc98=forum).brief(forum="宿舍").text
    assert all(each in text for each in ("宿舍要早点申请", "宿舍很贵", "宿舍有空调", "20 层未读"))
    assert "天气" not in text


def test_a_hint_is_the_whole_command(played, forum):
    played.holds(("题", *["宿舍 很贵"] * 9))
    hint = '%cc98 read 1 --floor 3 --limit 2 --keyword "宿舍 很贵"'
    assert hint in pf.info(forum.read(1, keyword="宿舍 很贵", limit=2)).stop_reason


def test_a_rejected_login_reads_as_expired(played, forum):
    played.meddle = lambda request: JSONResponse({}, 401)
    with pytest.raises(pf.LoginError):
        forum.search("宿舍")
    status = forum.status()
    assert not status["configured"] and status["expired"] and "has expired" in repr(status)


def test_logout_removes_the_real_login_while_the_demo_is_on(played, forum, shell, monkeypatch):
    monkeypatch.setenv("PATHFINDER_CC98_API_URL", played.origin)
    shell.run_line_magic("cc98", "logout")
    assert not forum.status()["configured"]


@pytest.mark.parametrize("line", ["login $name", "login {name}  # mine"])
def test_login_reads_its_line_as_the_other_magics_do(played, forum, shell, monkeypatch, line):
    monkeypatch.setenv("PATHFINDER_CC98_API_URL", played.origin)
    monkeypatch.setattr(pf.CC98, "_clock", played.clock)
    forum.logout()
    shell.run_cell(f"%pathfinder demo off\nname = {USERNAME!r}").raise_error()
    with typing(PASSWORD):
        shell.run_line_magic("cc98", line)
    assert forum.status()["account"] == USERNAME
