import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.sources.cc98.post_text import markdown_body, ubb_body

LITERAL = ["[[b]x[/b]", "[b ]x[/b]", "[B]x[/B]", "[求助]x", "[]x", "[foo]x[/foo]", "x[/b]"]
LITERAL += ["a[i] < b", "[1]", "[em1]rest", "[ac55]", "[list]x[/list]", "<b>x</b>"]


@pytest.mark.parametrize("source", LITERAL)
def test_what_the_forum_shows_as_text_stays(source):
    assert pf.cc98.ubb_to_text(source) == source


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("[ b]x[/b]", "x"),
        ("[b]x[b]y[/b]", "[b]xy"),
        ("[b][i]x[/b][/i]", "[i]x[/i]"),
        ("[code]\n\na[i] < [b]c[/b]\n[/code]", "```\na[i] < [b]c[/b]\n```"),
        ("[b][code]x[/b][/code]", "[code]x[/code]"),
        ("[ac01][/ac01]x[CC9801][a:016][EM91]", "x"),
        ("[url=http://a/b?x=1,2]看[/url]", "看 (http://a/b?x=1)"),
        ('[url="http://a/b,c"]看[/url]', "看 (http://a/b,c)"),
        ("[img=1]http://a/b.png[/img]", "[图片] http://a/b.png"),
        ("[upload=pdf]http://a/b[/upload]", "[附件] http://a/b"),
        ("[noubb][b]x[/b][/noubb][m]a[i][/m]", "[b]x[/b]a[i]"),
        ("[table][tr][td]1[/td] [td]2[/td][/tr][/table]".replace(" ", ""), "1 | 2"),
        ("a[line]b\r\n\n\n\nc", "a\n---\nb\n\nc"),
        ("[quote][quotex]a[/quotex]b[/quote]c", "[引用] \n[引用] a\nb\nc"),
        ("[needreply]", "[回复后可见]"),
        ("[posteronly=1]x", "x"),
    ],
)
def test_the_official_rules(source, text):
    assert pf.cc98.ubb_to_text(source) == text


def test_only_the_authors_own_prose_can_match():
    source = "[quote]别人[/quote]C# a_b <中文> https://a.b/c后面[img]x[/img][needreply]"
    assert ubb_body(source).words == "C# a_b <中文> 后面"
    marked = "> 别人\n\n**C#** [标签](http://a) ![图](http://b) <b>粗</b> 1<中文>2"
    assert markdown_body(marked).words == "C# 标签 粗 1<中文>2"


def test_a_markdown_quote_runs_to_the_end_of_the_post_that_it_quotes():
    said = "第一段\n\n第二段"
    reply = f"> **以下是引用1楼：用户甲在2026-01-01 12:00:00的发言：**\n{said}\n\n我的话"
    assert markdown_body(reply, said).words == "我的话"


@pytest.mark.parametrize(
    ("source", "length"),
    [
        ("[b]" * 10_000 + "x" + "[/b]" * 10_000, 1),
        ("[quote]" * 10_000 + "x" + "[/quote]" * 10_000, 60_000),
        ("[b]" * 10_000 + "[/i]" * 10_000, 70_000),
        ("[" * 100_000, 100_000),
    ],
    ids=["nested", "quotes", "unclosed", "brackets"],
)
def test_ten_thousand_tags(source, length):
    assert len(pf.cc98.ubb_to_text(source)) == length


PIECES = [
    "[b]",
    "[/b]",
    "[quote]",
    "[/quote]",
    "[code]",
    "[/code]",
    "[",
    "]",
    "字",
    "\n",
    "> ",
    "\r",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_character_of_a_post_is_lost(source):
    for body in (ubb_body(source), markdown_body(source)):
        assert "".join(span.text for span in body.raw) == source
        assert "".join(span.text for span in body.readable).count("字") == source.count("字")
