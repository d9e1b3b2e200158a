"""The stand-in forum on loopback, on a clock that skips every wait."""

from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest import mock

import pathfinder_nb as pf
from pathfinder_nb.demo import forum as oauth
from pathfinder_nb.demo.apps import forum_app
from pathfinder_nb.demo.forum import Forum, Switches, Thread
from pathfinder_nb.sources.cc98.wire import SkippingClock
from tests.support.servers import serving

NOON = datetime.fromisoformat("2026-01-01T12:00:00+08:00")
LONG_THREAD = 9_899_964
ADVICE_THREAD = 9_899_999


class StandIn:
    """`seen` has each request's time, method and URL. `meddle` may answer in the forum's place."""

    def __init__(self):
        self.clock = SkippingClock()
        self.forum = Forum(switches=Switches(needs_login=True), clock=self.clock.now)
        self.switches = self.forum.switches
        self.seen = []
        self.meddle = lambda request: None
        respond = self.forum.respond

        def watched(request, body):
            self.seen.append((self.clock.now(), request.method, request.url))
            return self.meddle(request) or respond(request, body)

        self.forum.respond = watched

    def client(self):
        with mock.patch.object(pf.CC98, "_clock", self.clock):
            return pf.CC98(self.origin)

    def logged_in(self):
        client = self.client()
        with typing(oauth.CLIENT_ID, oauth.CLIENT_SECRET, oauth.USERNAME, oauth.PASSWORD):
            client.login()
        self.seen.clear()
        return client

    def holds(self, *topics):
        """Each is a title, or a title and its posts. The first is topic 1, and the newest."""
        self.forum.records.threads = threads = []
        for number, topic in enumerate(topics, 1):
            title, *posts = (topic, "-") if isinstance(topic, str) else topic
            threads.append(Thread(number, title, NOON - timedelta(days=number - 1)))
            for post in posts:
                threads[-1].add(**post) if isinstance(post, dict) else threads[-1].add(post)

    def paths(self):
        return [url.path for _, _, url in self.seen]


@contextmanager
def stand_in():
    played = StandIn()
    with serving(forum_app(played.forum)) as played.origin:
        yield played


@contextmanager
def typing(*answers):
    """Yields the prompts, each with whether it hid the typing."""
    left, prompts = list(answers), []

    def reader(hidden):
        return lambda prompt: (prompts.append((prompt, hidden)), left.pop(0))[1]

    with mock.patch("builtins.input", reader(False)), mock.patch("getpass.getpass", reader(True)):
        yield prompts
