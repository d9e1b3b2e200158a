import _thread
import itertools
import json
import time
from datetime import timedelta

import pandas as pd
import pytest
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse

import pathfinder_nb as pf
from pathfinder_nb.core.loop import run
from pathfinder_nb.sources.cc98.wire import Clock
from tests.support.forums import NOON
from tests.support.real_campus import SHARED_DATA

TIERED = [
    ("经验之谈", "环保研究"),
    ("一点经验", "先说保研"),
    ("两点经验", "经验是：早点准备保研"),
    ("经验：关于保研", "-"),
    ("我的经验", "[quote]保研经验[/quote]顶"),
    ("三点经验", "啊" * 100 + "[b]保研[/b]经验" + "啊" * 300),
    ("保研经验", "-"),
]


def keywords(frame):
    return [page["keyword"] for page in pf.info(frame).coverage["search_pages"]]


def test_the_five_tiers_are_kept_apart_from_verification(played, forum):
    played.holds(*TIERED)
    found = forum.search("保研经验")
    assert found.topic_id.tolist()[:4] == [7, 6, 4, 3]
    strong = ["exact-title", "exact-content", "all-words-title", "all-words-content"]
    assert found.match.tolist() == strong + ["weak"] * 3
    assert set(found.first_post_verification) == {"checked"}
    assert found.snippet[1] == "…" + "啊" * 65 + "保研经验" + "啊" * 151 + "…"
    assert found.evidence_url[1] == f"{played.origin}/topic/6/1#1"
    assert keywords(found)[:4] == ["保研经验", "保研 经验", "保研", "经验"]


def test_results_never_claim_the_whole_forum(played):
    with pytest.warns(pf.PathfinderWarning, match="Not the whole forum"):
        found = pf.CC98(demo=True).search("选课")
    about = pf.info(found)
    assert not (about.complete or about.coverage["exhaustive"] or found.prov_complete.any())
    assert (about.stop_reason, about.total, about.details["status"]) == (None, None, "complete")


def test_a_hit_is_dated_by_its_posting():
    old = pf.CC98(demo=True).search("长期答疑楼").iloc[0]
    assert old.created_at == pd.Timestamp("2019-09-09T20:15:00.11+08:00") < old.last_reply_at


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "calls"), [("quick", 10), ("balanced", 20), ("DEEP", 32)])
def test_requests_are_spaced_and_budgeted(played, forum, depth, calls):
    played.holds(*(f"{word}{n}" for n in range(70) for word in ("数据结构", "历年卷", "结构")))
    forum.search("数据结构历年卷", depth=depth)
    assert len(played.seen) <= calls
    searches = [at for at, _, url in played.seen if "search" in url.path]
    assert min(b - a for a, b in itertools.pairwise(searches)) >= 1.1
    assert min(b[0] - a[0] for a, b in itertools.pairwise(played.seen)) >= 0.4
    assert {method for _, method, _ in played.seen} == {"GET"}


@pytest.mark.slow
@pytest.mark.parametrize("keyword", ["C++ & C#", "Ｃ＋＋", "c++", "问：50%"])
def test_a_keyword_is_encoded_once_and_folded(played, forum, keyword):
    played.holds("C++ & C# 问：50%", "C 语言")
    assert forum.search(keyword).match[0] == "exact-title"


def test_an_abbreviation_finds_the_full_name(played, forum):
    played.holds("线性代数", "在线", "代码")
    assert forum.search("线代").title[0] == "线性代数"


def test_feedback_widens_the_search_and_proves_nothing(played, forum):
    played.switches.loose_matching = True
    played.holds("机器学习入门", "机器学习实战", "机器维修")
    found = forum.search("深度学习")
    assert {"机器", "器学"} <= set(keywords(found))
    assert (found.title[2], found.match[2]) == ("机器维修", "weak")


@pytest.mark.parametrize("times", ["+08:00", "Z", "no offset"])
def test_days_are_beijings_and_both_ends_count(played, forum, times):
    played.switches.times = times
    played.holds("课一", "课二", "课三")
    for thread, hours in zip(played.forum.records.threads, (11.9, -11.9, -12.1), strict=True):
        thread.posted = NOON + timedelta(hours=hours)
    found = forum.search("课", since="2026年1月1日", until="2026-01-01")
    assert sorted(found.topic_id) == [1, 2]
    assert pf.info(found).coverage["filtered_out"] == 1


def test_sorts_and_boards():
    forum = pf.CC98(demo=True)
    assert forum.search("选课", sort="newest").created_at.is_monotonic_decreasing
    assert forum.search("选课", sort="popular").views.is_monotonic_decreasing
    for board in ("留学", forum.boards("留学").board_id[0]):
        assert set(forum.search("选课", board=board).board) == {"留学交流"}
    with pytest.raises(pf.AmbiguousNameError, match="学习天地"):
        forum.search("选课", board="学")


def test_the_recorded_board_list_is_read_without_a_token(played):
    if not (path := SHARED_DATA / "cc98" / "board_all_redacted.json").exists():
        pytest.skip("needs ../shared/data")
    played.forum.records.groups = json.loads(path.read_bytes())
    assert len(played.client().boards()) == 266


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"keyword": " "},
        {"keyword": "长" * 61},
        {"since": "2026-02-30"},
        {"terms": list("abcdef")},
        {"since": 2026, "until": 2025},
        {"depth": "all"},
    ],
)
def test_bad_arguments_cost_no_request(played, forum, given):
    with pytest.raises(pf.InvalidArgumentError):
        forum.search(**{"keyword": "课", **given})
    assert not played.seen


def test_snapshots_page_and_repeat_without_requests_until_they_expire(played, forum):
    first = forum.search("选课", limit=5)
    played.seen.clear()
    rest = forum.results(**pf.info(first).resume[0] | {"limit": 200})
    again = forum.search("选课", limit=200)
    assert [*first.topic_id, *rest.topic_id] == again.topic_id.tolist()
    assert again.topic_id.is_unique and pf.info(again).details["cached"] and not played.seen
    assert not pf.info(forum.search("选课", refresh=True)).details["cached"]
    run(played.clock.sleep(901))
    with pytest.raises(pf.InvalidArgumentError, match="expired"):
        forum.results(pf.info(first).search_id)


def test_a_snapshot_ends_with_its_login(forum):
    found = forum.search("选课")
    forum.logout()
    with pytest.raises(pf.LoginError, match="changed"):
        forum.results(pf.info(found).search_id)


@pytest.mark.slow
@pytest.mark.parametrize("played_as", ["401", "empty 401", "403", "404"])
def test_a_restricted_topic_ends_neither_the_search_nor_the_login(played, forum, played_as):
    played.holds("保研一", "保研二")
    played.switches.restricted_topics, played.switches.restricted_as = [1], played_as
    found = forum.search("保研").sort_values("topic_id")
    assert found.first_post_verification.tolist() == ["unavailable", "checked"]
    assert pf.info(found).stop_reason is None
    with pytest.raises(pf.HTTPStatusError, match="topic"):
        forum.read(1)
    assert "/connect/token" not in played.paths()


def test_a_ten_second_limit_is_learnt_and_leaves_time_to_verify(played, forum):
    played.switches.search_gap = 10
    played.holds(*TIERED)
    found = forum.search("保研经验")
    assert "seconds" in pf.info(found).stop_reason
    assert set(found.first_post_verification) == {"checked"}
    played.seen.clear()
    forum.search("保研")
    searches = [at for at, _, url in played.seen if "search" in url.path]
    assert min(b - a for a, b in itertools.pairwise(searches)) >= 10


def test_a_refused_keyword_is_named_and_a_refused_variant_leaves_a_partial_result(played, forum):
    played.holds("保研经验")
    played.switches.refused_keywords = ["敏感", "保研 "]
    with pytest.raises(pf.HTTPStatusError, match="other words"):
        forum.search("敏感")
    found = forum.search("保研经验")
    assert (pf.info(found).details["status"], found.match[0]) == ("partial", "exact-title")


@pytest.mark.parametrize(("status", "most_requests"), [(403, 2), (429, 3)])
def test_a_forum_that_refuses_everything_is_left_alone(played, forum, status, most_requests):
    played.switches.overloaded = status
    with pytest.raises(pf.HTTPStatusError, match=r"limiting requests.*Wait"):
        forum.search("保研")
    assert len(played.seen) == most_requests


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        HTMLResponse("<p>", 502),
        HTMLResponse("<p>"),
        JSONResponse([{"id": 1}]),
        JSONResponse("no"),
        PlainTextResponse("invalid_from_or_size", 400),
        PlainTextResponse("x" * 5 * 2**20),
    ],
)
def test_a_fault_is_never_no_results_and_keeps_what_was_found(played, forum, fault):
    played.meddle = lambda request: fault if len(played.seen) > 1 else None
    found = forum.search("保研经验")
    assert len(found) == 1 and "partial" in pf.info(found).stop_reason
    with pytest.raises(pf.ServiceError):
        forum.search("保研经验")


@pytest.mark.slow
def test_an_interrupt_returns_what_was_found(played, forum, capsys):
    played.clock = Clock()

    def interrupt_the_second_request(_):
        if len(played.seen) == 2:
            _thread.interrupt_main()
            time.sleep(0.3)

    played.meddle = interrupt_the_second_request
    found = played.client().search("保研经验")
    assert "interrupted" in pf.info(found).stop_reason
    assert found.match[0] == "exact-title"
    assert "requests" in capsys.readouterr().err
