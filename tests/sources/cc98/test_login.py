import json
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.forum import CLIENT_ID, CLIENT_SECRET, PASSWORD, USERNAME
from pathfinder_nb.magics.command_line import main
from tests.support.forums import ADVICE_THREAD, typing


def stored(client):
    return client._client.login._store.path


def test_the_client_is_asked_for_once_and_the_password_is_never_kept(played, capsys):
    forum = played.client()
    with typing(CLIENT_ID, CLIENT_SECRET, USERNAME, PASSWORD) as prompts:
        assert forum.login()["account"] == USERNAME
    assert [hidden for _, hidden in prompts] == [False, True, False, True]
    assert "ZJU-CC98/Forum" in capsys.readouterr().out
    assert stat.S_IMODE(stored(forum).stat().st_mode) == 0o600
    assert stat.S_IMODE(stored(forum).parent.stat().st_mode) == 0o700
    assert PASSWORD not in stored(forum).read_text()
    assert forum.status(check=True)["user"] == {"id": 1, "name": USERNAME}
    forum.logout()
    assert "demo-access" not in stored(forum).read_text()
    assert not forum.status()["configured"]
    with typing(PASSWORD):
        assert forum.login(USERNAME)["can_refresh"]


def test_a_wrong_password_is_tried_once_and_a_wrong_client_is_not_kept(played):
    forum = played.client()
    with typing("wrong", "wrong", USERNAME, PASSWORD), pytest.raises(pf.LoginError, match="client"):
        forum.login()
    with typing(CLIENT_ID, CLIENT_SECRET, USERNAME, "hunter2"):
        with pytest.raises(pf.LoginError, match="password") as raised:
            forum.login()
    assert played.paths() == ["/connect/token"] * 2
    assert "hunter2" not in str(raised.getrepr(showlocals=True)).split("service.py", 1)[1]


def test_a_locked_account_is_not_logged_in(played):
    played.switches.lock_state = 1
    with pytest.raises(pf.LoginError, match="locked"):
        played.logged_in()
    assert not played.client().status()["configured"]


def test_with_no_login_nothing_is_sent_to_the_live_forum():
    with pytest.raises(pf.LoginError, match="%cc98 login"):
        pf.CC98().search("保研")


def test_a_token_goes_to_no_other_address_and_not_in_the_clear(played, forum):
    assert not pf.CC98(played.origin.replace("127.0.0.1", "localhost")).status()["configured"]
    with pytest.raises(pf.SettingsError, match="not https"):
        pf.CC98("http://forum.invalid").login()


@pytest.mark.parametrize("rotates", [False, True])
def test_callers_share_one_refresh(played, forum, rotates):
    played.switches.rotates_refresh_tokens = rotates
    clients = [played.client() for _ in range(4)]
    for refreshes in (1, 2):
        played.forum.oauth.expiry_of.clear()
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(lambda each: len(each.read(ADVICE_THREAD)), clients))
        assert played.paths().count("/connect/token") == refreshes


@pytest.mark.slow
def test_two_kernels_share_one_refresh(played, forum):
    played.switches.rotates_refresh_tokens = True
    played.forum.oauth.expiry_of.clear()
    code = f"import pathfinder_nb as pf; pf.CC98({played.origin!r}).status(check=True)"
    kernels = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert played.paths().count("/connect/token") == 1


def test_a_dead_refresh_token_is_sent_once(played, forum):
    played.forum.oauth.expiry_of.clear()
    played.forum.oauth.refresh_tokens.clear()
    for _ in range(2):
        with pytest.raises(pf.LoginError, match="expired"):
            forum.search("保研")
    assert played.paths().count("/connect/token") == 1


def test_a_refresh_does_not_bring_back_a_login_that_was_removed(played, forum):
    played.forum.oauth.expiry_of.clear()
    played.meddle = lambda request: request.method == "POST" and stored(forum).unlink()
    with pytest.raises(pf.LoginError, match="changed"):
        forum.status(check=True)
    assert not stored(forum).exists()


@pytest.mark.parametrize(
    ("played_as", "error"), [("html", pf.InvalidReplyError), ("redirect", pf.HTTPStatusError)]
)
def test_a_login_page_in_place_of_an_answer_is_named(played, forum, played_as, error):
    played.switches.bad_token_as = played_as
    played.forum.oauth.expiry_of.clear()
    with pytest.raises(error, match="login page"):
        forum.search("保研")


SOON = int(time.time()) + 3000
SESSIONS = {
    "web": {"accessToken": "str-Bearer A", "accessToken_expirationTime": str(SOON)},
    "pwa": {"access_token": 'str-"bearer A"', "access_token_expirationTime": SOON * 1000},
    "desktop": {"account": "甲", "access_token": "A", "refresh_token": "R", "expires_at": SOON},
    "searchpro": {"version": 1, "account": None, "access_token": "A", "expires_at_ms": SOON * 1000},
    "cli": {"current": "b", "accounts": {"a": {}, "b": {"accessToken": "A", "expires_at": SOON}}},
}


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("session", SESSIONS.values(), ids=SESSIONS)
def test_an_imported_session_works_without_a_client_until_it_expires(
    played, tmp_path, session, encoding
):
    (path := tmp_path / "session.json").write_text(json.dumps(session), encoding)
    played.forum.oauth.expiry_of["A"] = float("inf")
    forum = played.client()
    assert forum.import_session(path)["expires_at"].timestamp() == SOON
    assert not played.seen
    assert forum.status(check=True)["authenticated"]
    played.forum.oauth.expiry_of.clear()
    with pytest.raises(pf.LoginError, match="expired"):
        forum.search("保研")


def test_a_session_with_only_a_refresh_token_is_renewed(played, tmp_path, monkeypatch):
    monkeypatch.setenv("PATHFINDER_CC98_CLIENT_ID", CLIENT_ID)
    monkeypatch.setenv("PATHFINDER_CC98_CLIENT_SECRET", CLIENT_SECRET)
    played.forum.oauth.refresh_tokens.add("R")
    (path := tmp_path / "web.json").write_text('{"refresh_token": "str-R"}')
    forum = played.client()
    forum.import_session(path)
    assert forum.status(check=True)["authenticated"]


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"access_token": "sec ret"}', '{"access_token": "sec' + "x" * 70_000],
    ids=["empty", "list", "spaces", "large"],
)
def test_a_bad_session_file_leaves_the_login_alone(forum, tmp_path, text):
    (path := tmp_path / "bad.json").write_text(text)
    with pytest.raises(pf.FileError, match=r"bad\.json") as raised:
        forum.import_session(path)
    assert "sec" not in str(raised.value).replace(str(path), "")
    assert forum.status()["account"] == USERNAME


def test_version_1_of_the_stored_login_opens_and_a_damaged_one_can_be_removed(forum):
    stored(forum).write_bytes(Path(__file__).with_name("login-version-1.json").read_bytes())
    assert (forum.status()["account"], forum.status()["can_refresh"]) == ("sample", True)
    stored(forum).write_text("{")
    with pytest.raises(pf.FileError, match="Log out"):
        forum.status()
    forum.logout()
    assert not forum.status()["configured"]


def test_being_off_campus_is_not_called_a_failed_login(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("PATHFINDER_TIMEOUT", "0.2")
        forum = pf.CC98(f"http://127.0.0.1:{silent.getsockname()[1]}")
        with typing("a", "b", "c", "d"), pytest.raises(pf.RequestTimeoutError, match="Off campus"):
            forum.login()


def test_a_socks_proxy_is_used(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor(1) as thread:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        proxy.settimeout(10)
        asking = thread.submit(pf.CC98("https://forum.invalid").boards)
        with proxy.accept()[0] as connection:
            assert connection.recv(3)[0] == 5
        with pytest.raises(pf.NetworkError, match="Off campus"):
            asking.result()


def test_the_terminal_logs_in_and_reads(played, monkeypatch, capsys):
    monkeypatch.setenv("PATHFINDER_CC98_API_URL", played.origin)
    monkeypatch.setattr(pf.CC98, "_clock", played.clock)
    with typing(CLIENT_ID, CLIENT_SECRET, USERNAME, PASSWORD):
        main(["cc98", "login"])
    played.holds(("标题", "\x1b[2J正文"))
    main(["cc98", "read", "https://www.cc98.org/topic/1/1#1"])
    assert "\n[2J正文" in capsys.readouterr().out
    main(["cc98", "search", "保研 经验", "--demo", "--json", "--limit", "1"])
    assert json.loads(capsys.readouterr().out)[0]["match"] == "all-words-title"
