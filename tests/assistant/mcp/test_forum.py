"""The five forum tools, field for field and code for code as CC98-SearchPro has them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import JSONResponse, Response

import pathfinder_nb as pf
from pathfinder_nb.assistant.forum_tools import length_of, piece_of
from tests.support.forums import stand_in


def fields(names):
    return set(names.split())


@pytest.fixture
def played(tmp_path, monkeypatch):
    with stand_in() as running:
        monkeypatch.setenv("PATHFINDER_DATA_DIR", str(tmp_path))
        monkeypatch.setenv("PATHFINDER_CC98_API_URL", running.origin)
        monkeypatch.setattr(pf.CC98, "_clock", running.clock)
        running.holds(("保研经验", "保研要早准备", *map(str, range(2, 29))), "保研问题", "选课")
        yield running


@pytest.fixture
def tools(played, caller):
    played.logged_in()
    return caller(demo=False, forum=True)


def test_status_boards_and_what_needs_a_login(played, caller, tmp_path):
    tools = caller(demo=False, forum=True)
    assert tools.data("cc98_status") == {
        **dict.fromkeys(["account", "expires_at", "authenticated"]),
        **dict.fromkeys(["configured", "can_refresh"], False),
    }
    error = tools.error("cc98_search", keyword="保研")
    assert error["code"] == "CONFIGURATION_REQUIRED" and "cc98 login" in error["message"]
    boards = tools.data("cc98_find_boards", limit=1)
    assert boards.keys() == fields("boards total next_offset") and boards["next_offset"] == 1
    (board,) = boards["boards"]
    assert board.keys() == fields("id name group")
    assert tools.data("cc98_find_boards", query=board["name"])["boards"] == [board]
    played.logged_in()
    status = tools.data("cc98_status", check=True)
    assert status["authenticated"] is True and status["user"].keys() == fields("id name")
    played.meddle = lambda request: Response(status_code=401)
    assert tools.error("cc98_status", check=True)["code"] == "AUTH_REQUIRED"
    next(tmp_path.glob("cc98-*.json")).write_text("{")
    assert tools.error("cc98_status")["code"] == "INVALID_SESSION"


def test_a_search_its_pages_and_their_end(played, tools):
    first = tools.data("cc98_search", keyword=" 保研 ", limit=1, created_before="2026-01-01")
    assert first.keys() == fields(
        "search_id keyword terms status stop_reason cached fetched_at expires_at total_candidates "
        "exact_matches offset next_offset results coverage note"
    )
    (hit,) = first["results"]
    assert hit.keys() == fields(
        "topic_id title board_id board author created_at replies views url match match_reason "
        "matched_terms first_post_verification snippet evidence_post_id evidence_floor evidence_url"
    )
    assert hit["matched_terms"] == ["保研"] and hit["created_at"].endswith("+08:00")
    assert first["coverage"].keys() == fields(
        "exhaustive scope search_pages candidates filtered_out unknown_dates first_posts_checked "
        "first_posts_unavailable api_calls limits_reached filters"
    )
    filters = first["coverage"]["filters"]
    assert filters.keys() == fields("board_id created_after created_before date_filter_scope")
    assert (first["status"], first["stop_reason"], first["next_offset"]) == ("complete", None, 1)
    assert tools.data("cc98_read_topic", topic=hit["url"])["topic_id"] == hit["topic_id"]

    played.seen.clear()
    search_id = first["search_id"]
    second = tools.data("cc98_search_results", search_id=search_id, offset=1)
    assert second["cached"] and second["next_offset"] is None and len(second["results"]) == 1
    again = tools.data("cc98_search", keyword="保研", created_before="2026-01-01")
    assert again["search_id"] == search_id and not played.seen
    played.client().logout()
    assert tools.error("cc98_search_results", search_id=search_id)["code"] == "SESSION_CHANGED"
    assert tools.error("cc98_search_results", search_id="other")["code"] == "SEARCH_EXPIRED"


def test_a_post_that_was_not_read_has_no_evidence_fields(played, tools):
    played.switches.restricted_topics = [1]
    hit = tools.data("cc98_search", keyword="保研经验")["results"][0]
    assert hit["first_post_verification"] == "unavailable" and "evidence_url" not in hit


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "code", "extra"),
    [
        (Response("secret_body", 500), "UPSTREAM_ERROR", {"http_status": 500}),
        (Response(status_code=404), "NOT_FOUND", {"http_status": 404}),
        (Response('"cannot_entry_board"', 403), "FORBIDDEN", {"http_status": 403}),
        (Response(status_code=429), "RATE_LIMITED", {"retry_after_ms": 11_000}),
        (Response(status_code=302), "NETWORK_ERROR", {}),
        (Response("<html>secret_body"), "SCHEMA_CHANGED", {}),
        (Response(b" " * (4 * 2**20 + 1)), "RESPONSE_TOO_LARGE", {}),
    ],
)
def test_a_failure_ends_a_read_and_leaves_a_search_partial(played, tools, reply, code, extra):
    played.meddle = lambda request: reply
    error = tools.error("cc98_read_topic", topic=1)
    assert error == {"code": code, "message": error["message"], **extra}
    found = tools.data("cc98_search", keyword="保研", depth="deep")
    assert (found["status"], found["stop_reason"], found["results"]) == ("partial", code, [])
    assert "secret_body" not in str([error, found])


def test_a_bad_id_and_a_search_that_runs_out_of_time(played, tools):
    played.meddle = lambda request: JSONResponse([{"id": -1, "title": "保研"}])
    assert tools.data("cc98_search", keyword="保研")["stop_reason"] == "INVALID_ID"
    played.meddle = lambda request: Response(status_code=429, headers={"Retry-After": "25"})
    assert tools.data("cc98_search", keyword="保研", depth="quick")["stop_reason"] == "TIME_BUDGET"


def test_bad_arguments_are_refused_before_any_request(played, tools):
    site = "https://www.cc98.org/topic/1"
    links = [f"{site}/0", f"{site}#0", f"{site}/2#11", f"{site}/10002", f"{site}/postid/2/1"]
    links += [0, "http://www.cc98.org/topic/1", "https://example.invalid/topic/1"]
    for topic in links:
        assert tools.error("cc98_read_topic", topic=topic)["code"] == "INVALID_TOPIC", topic
    for code, arguments in [
        ("INVALID_QUERY", {"keyword": "  "}),
        ("INVALID_QUERY", {"keyword": "😀" * 31}),
        ("INVALID_QUERY", {"terms": list("abcdef")}),
        ("INVALID_DATE", {"created_after": "2026-02-30"}),
        ("INVALID_DATE", {"created_after": "20260203"}),
        ("INVALID_DATE", {"created_after": "2026-02-02", "created_before": "2026-02-01"}),
        ("INVALID_ARGUMENT", {"limit": 21}),
    ]:
        assert tools.error("cc98_search", **{"keyword": "保研"} | arguments)["code"] == code
    assert not played.seen


def test_a_link_gives_the_floor_unless_from_does(tools):
    link = "https://cc98.org/topic/1/3/?x=1#7"
    read = tools.data("cc98_read_topic", topic=link)
    assert read.keys() == fields(
        "topic_id title board author url from total_floors posts next continuation note"
    )
    assert read["posts"][0].keys() == fields(
        "post_id floor author time content_type format content content_offset total_characters "
        "truncated url"
    )
    assert (read["from"], read["total_floors"], read["next"]) == (26, 28, None)
    assert read["posts"][0]["url"].endswith("/topic/1/3#7")
    read = tools.data("cc98_read_topic", topic=link, **{"from": 0})
    assert [post["floor"] for post in read["posts"]] == [1, 2, 3, 4, 5]
    assert read["next"] == {"from": 5, "content_offset": 0}
    past = tools.data("cc98_read_topic", topic=1, **{"from": 90})
    assert (past["posts"], past["next"]) == ([], None)


def test_pieces_are_counted_in_utf16_and_join_exactly(played, tools):
    posts = ["a" + "😀" * 600, "b" * 297, "😀尾"]
    played.holds(("长帖", *posts))
    pieces, place, places = {}, {}, []
    while place is not None:
        read = tools.data("cc98_read_topic", topic=1, max_characters=500, **place)
        assert sum(length_of(post["content"]) for post in read["posts"]) <= 500
        for post in read["posts"]:
            pieces[post["floor"]] = pieces.get(post["floor"], "") + post["content"]
            assert post["total_characters"] == [1201, 297, 3][post["floor"] - 1]
        places.append(place := read["next"])
    assert list(pieces.values()) == posts
    assert [tuple(each.values()) for each in places[:-1]] == [(0, 499), (0, 999), (2, 0)]
    for place in (
        {"content_offset": 2},
        {"content_offset": 1202},
        {"from": 9, "content_offset": 1},
    ):
        assert tools.error("cc98_read_topic", topic=1, **place)["code"] == "INVALID_OFFSET"


@given(st.text("a尾😀\ud7ff\ue000"), st.integers(2, 9))
def test_any_text_is_cut_without_loss(text, most):
    joined = ""
    while joined != text:
        piece = piece_of(text, length_of(joined), most)
        assert 0 < length_of(piece) <= most and text.startswith(joined + piece)
        joined += piece
