"""Faults and limits, over real loopback sockets."""

import asyncio
import os
import signal
import threading

import httpx
import pytest
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, StreamingResponse

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import campus, client_for, review
from tests.support.servers import serving


async def endless(chunk, pause):
    while True:
        yield chunk
        await asyncio.sleep(pause)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        (HTMLResponse("<p>Log in"), pf.InvalidReplyError, "not JSON"),
        (JSONResponse([1]), pf.InvalidReplyError, "unexpected shape"),
        (HTMLResponse("[" * 100_000), pf.InvalidReplyError, "not JSON"),
        (HTMLResponse("Slow down", 429), pf.HTTPStatusError, "too many requests"),
        (RedirectResponse("/elsewhere"), pf.HTTPStatusError, "not followed"),
        (StreamingResponse(endless(b" " * 2**20, 0)), pf.ReplyTooLargeError, "8 MiB"),
    ],
)
def test_each_fault_has_its_own_error(reply, error, cause):
    with serving(reply) as origin, pytest.raises(error, match=cause):
        pf.CourseScope(origin).professor(1)


def test_a_dripping_reply_times_out():
    with serving(StreamingResponse(endless(b" ", 0.02))) as origin:
        with pytest.raises(pf.RequestTimeoutError, match=r"0\.2 s"):
            pf.CourseScope(origin, timeout=0.2).professor(1)


def test_a_stopped_server_is_a_network_error():
    with serving(HTMLResponse("")) as origin:
        scope = pf.CourseScope(origin)
    with pytest.raises(pf.NetworkError, match="Check your network"):
        scope.professor(1)


def test_a_failure_midway_carries_the_rows_already_read():
    app = coursescope_app(campus([review() for _ in range(150)]))

    async def fails_on_page_two(scope, receive, send):
        serve = HTMLResponse("", 503) if b"cursor" in scope["query_string"] else app
        await serve(scope, receive, send)

    with serving(fails_on_page_two) as origin, pytest.raises(pf.HTTPStatusError) as caught:
        pf.CourseScope(origin).reviews(1, limit=None)
    partial = caught.value.partial
    assert len(partial) == 100
    assert not partial.prov_complete.any()
    with serving(app) as origin, pytest.warns(pf.PathfinderWarning):
        assert len(pf.CourseScope(origin).reviews(**pf.info(partial).resume[0])) == 50


def test_four_requests_are_in_flight_and_never_more():
    app = coursescope_app(campus([review(n) for n in range(1, 13)]))
    active, seen, full = 0, [], asyncio.Event()

    async def counting(scope, receive, send):
        nonlocal active
        active += 1
        seen.append(active)
        if active == 4:
            asyncio.get_running_loop().call_later(0.1, full.set)
        await full.wait()
        active -= 1
        await app(scope, receive, send)

    with serving(counting) as origin:
        assert len(pf.CourseScope(origin).reviews(range(1, 13))) == 12
    assert max(seen) == 4


def test_a_reply_is_reused_for_a_minute_and_keeps_its_first_time():
    now = 0
    scope = client_for(httpx.ASGITransport(coursescope_app()), clock=lambda: now)
    first = scope.professor(9000001)
    now = 59
    assert scope.professor(9000001).prov_requested_at.equals(first.prov_requested_at)
    assert len(scope.sent) == 1
    now = 61
    scope.professor(9000001)
    assert len(scope.sent) == 2


def test_an_interrupt_drops_the_request():
    dropped = threading.Event()

    async def silent(scope, receive, send):
        os.kill(os.getpid(), signal.SIGINT)
        while (await receive())["type"] != "http.disconnect":
            continue
        dropped.set()

    with serving(silent) as origin:
        with pytest.raises(KeyboardInterrupt):
            pf.CourseScope(origin).professor(1)
        assert dropped.wait(30)


def test_the_proxy_setting_is_honoured(monkeypatch):
    asked = []

    async def proxy(scope, receive, send):
        asked.append(dict(scope["headers"])[b"host"])
        await HTMLResponse("", 502)(scope, receive, send)

    with serving(proxy) as origin, pytest.raises(pf.HTTPStatusError, match="502"):
        monkeypatch.setenv("HTTP_PROXY", origin)
        pf.CourseScope("http://campus.invalid").professor(1)
    assert asked == [b"campus.invalid"]


def test_a_password_in_an_address_is_refused_and_not_repeated():
    with pytest.raises(pf.SettingsError, match="password") as caught:
        pf.CourseScope("http://me:hunter2@127.0.0.1")
    assert "hunter2" not in str(caught.value)


def test_the_certificate_setting_is_read(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(pf.SettingsError, match="SSL_CERT_FILE"):
        pf.CourseScope("https://127.0.0.1:1")
