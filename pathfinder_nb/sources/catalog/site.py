"""The university's public catalog, read politely: a subject at a time, and each page once."""

from __future__ import annotations

import functools
import json
import re
import time
from asyncio import Lock, sleep
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import httpx
import platformdirs

from ...core.errors import InvalidReplyError, NotFoundError, ServiceError
from ...core.http import Http, Reply, replay_note, tapes
from ...core.language import say
from ...core.loop import in_thread
from ...core.privacy import caveat
from ...core.queries import Call
from ...core.settings import is_loopback, load_settings, timeout_setting
from ...requirements.programs.names import Title
from ...requirements.programs.rows import ProgramPage
from .cache import PageCache
from .clients import CatalogClient
from .entries import Page
from .markup import read_courses, read_subjects
from .program_markup import read_program_page, read_programs

FRESH_FOR = timedelta(days=7)
SECONDS_BETWEEN_REQUESTS = 0.5
_SECONDS_AFTER_A_FAULT = 30
_PAGES_WORTH_A_BAR = 20
_OF_COURSES, _OF_PROGRAMS = "/courses-subject-code/", "/departments-programs-degrees"
_LIST = "subjects"
"""The name of the page that lists them."""
_PROGRAMS = "programs"
"""That of the list of programs. Each of those is named by its path from there, with dots."""

_OLD_PAGES = caveat(
    "The public catalog could not be read just now, so this is from its pages of {day}.",
    "暂时无法读取公开的课程目录，这里使用的是 {day} 保存的页面。",
)


@dataclass
class _Pace:
    turn: Lock = field(default_factory=Lock)
    next_request: float = 0


# By address, not by client, so that a second client does not double the load.
_paces: defaultdict[str, _Pace] = defaultdict(_Pace)


class _Read(NamedTuple):
    reply: Reply
    contents: Any
    """As its reader gives them, or None for a subject's page that does not exist."""


class SiteCatalog(CatalogClient):
    def __init__(
        self,
        origin: str,
        cache: PageCache | None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        name = say("The public catalog", "公开的课程目录")
        self.http = Http(name, origin, timeout=timeout_setting, transport=transport)
        self.is_demo = transport is not None
        self._cache = cache
        self._gap = 0 if self.is_demo or is_loopback(origin) else SECONDS_BETWEEN_REQUESTS
        self._read: dict[str, _Read] = {}
        self._forgotten = datetime.min.replace(tzinfo=UTC)
        self._quiet_until = 0.0
        """After a fault, old pages serve with no new request, since each would wait in vain."""

    @property
    def is_at_hand(self) -> bool:
        listed = self._known(_LIST)
        if self._cache is None or listed is None:
            return self.is_demo
        return all(each in self._read or self._cache.has(each) for each in listed.contents)

    def forget_replies(self) -> None:
        self._forgotten, self._quiet_until = datetime.now(UTC), 0

    async def subjects(self, call: Call[Any]) -> list[str]:
        return sorted(await self.subject_names(call))

    async def subject_names(self, call: Call[Any]) -> dict[str, str]:
        return dict((await self._get(call, _LIST)).contents)

    async def programs(self, call: Call[Any]) -> tuple[Reply, dict[Title, str]]:
        """Each with the address of its page."""
        reply, folders = await self._get(call, _PROGRAMS)
        urls = {title: self._url(_name_of(each)) for title, each in folders.items()}
        return reply, {title: url.removesuffix("index.xml") for title, url in urls.items()}

    async def program_page(self, call: Call[Any], title: Title) -> tuple[Reply, ProgramPage]:
        folders = (await self._get(Call(self), _PROGRAMS)).contents
        return await self._get(call, _name_of(folders[title]))

    async def pages(
        self, call: Call[Any], subjects: Iterable[str] | None, *, only_listed: bool = False
    ) -> list[Page]:
        wanted = await self._wanted(call, subjects, only_listed)
        pages = []
        for done, subject in enumerate(wanted, 1):
            reply, page = await self._get(call, subject)
            if page is None and subject in await self.subjects(call):
                raise self.http.status_error(reply)
            pages += [page] if page else []
            if call.steps or (not reply.cached and len(wanted) >= _PAGES_WORTH_A_BAR):
                call.paging, call.steps = True, (done, len(wanted))
        return pages

    async def _wanted(
        self, call: Call[Any], subjects: Iterable[str] | None, only_listed: bool
    ) -> list[str]:
        if subjects is None:
            return await self.subjects(call)
        # In order, so that the requests do not follow a record's.
        wanted = sorted({each for each in subjects if re.fullmatch("[A-Z]{2,4}", each)})
        if only_listed and not all(map(self._known, wanted)):
            listed = await self.subjects(call)
            return [each for each in wanted if each in listed]
        return wanted

    async def _get(self, call: Call[Any], name: str) -> _Read:
        url, tape = self._url(name), tapes[-1] if tapes else None
        if taped := tape and tape.find(url):
            read = await in_thread(_parsed, name, taped)
        else:
            async with _paces[self.http.base_url].turn:
                read = await self._newest(call, name)
            if tape:
                tape.keep(read.reply)
        if note := replay_note([read.reply]):
            call.warn(note)
        # `pf.info(...).raw` is JSON, and a page is too large to keep with every result.
        call.replies.append(replace(read.reply, body=json.dumps({"page": url}).encode()))
        return read

    async def _newest(self, call: Call[Any], name: str) -> _Read:
        known = self._read.get(name) or await in_thread(self._known, name)
        oldest_fresh = max(datetime.now(UTC) - FRESH_FOR, self._forgotten)
        if known and known.contents is None and not await self._is_unlisted(name):
            known = None
        if known and known.reply.requested_at > oldest_fresh:
            return known
        if not known or time.monotonic() >= self._quiet_until:
            try:
                return await self._fetch(name)
            except ServiceError as error:
                if known is None:
                    raise
                if is_down(error):
                    self._quiet_until = time.monotonic() + _SECONDS_AFTER_A_FAULT
        call.warn(_OLD_PAGES.say(day=f"{known.reply.requested_at:%Y-%m-%d}"))
        return known

    async def _fetch(self, name: str) -> _Read:
        pace = _paces[self.http.base_url]
        await sleep(pace.next_request - time.monotonic())
        pace.next_request = time.monotonic() + self._gap
        reply = await self.http.get(self._url(name), {"Accept": "application/xml, text/xml"})
        # A subject that was there before does not turn into an empty one.
        may_be_absent = name.isupper() and not (name in self._read and self._read[name].contents)
        if reply.status != 200 and not (reply.status == 404 and may_be_absent):
            raise self.http.status_error(reply)
        read = await in_thread(_parsed, name, reply)
        self._read[name] = read._replace(reply=replace(reply, cached=True))
        if self._cache:
            await in_thread(self._cache.put, name, reply)
        return read

    async def _is_unlisted(self, subject: str) -> bool:
        """Only then is a page's absence worth remembering."""
        listed = await in_thread(self._known, _LIST)
        return listed is not None and subject not in listed.contents

    def _known(self, name: str) -> _Read | None:
        """From memory or from disk, however old."""
        if name not in self._read and self._cache and (reply := self._cache.get(name)):
            try:
                self._read[name] = _parsed(name, reply)
            except InvalidReplyError:
                return None
        return self._read.get(name)

    def _url(self, name: str) -> str:
        if name.startswith(_PROGRAMS):
            path = name.removeprefix(_PROGRAMS).replace(".", "/")
            return f"{self.http.base_url}{_OF_PROGRAMS}{path}/index.xml"
        folder = "" if name == _LIST else f"{name.lower()}/"
        return f"{self.http.base_url}{_OF_COURSES}{folder}index.xml"


def public_site(url: str | None = None) -> SiteCatalog:
    settings = load_settings(catalog_url=url)
    folder = settings.data_dir or platformdirs.user_cache_path("pathfinder-nb")
    return SiteCatalog(settings.catalog_url, PageCache(folder.expanduser(), settings.catalog_url))


def site_of(client: CatalogClient) -> SiteCatalog:
    """A file has only courses, so its programs are those of the public catalog."""
    if isinstance(client, SiteCatalog):
        return client
    settings = load_settings()
    return _site_beside_a_file((settings.catalog_url, settings.data_dir))


@functools.lru_cache(maxsize=4)
def _site_beside_a_file(_place: object) -> SiteCatalog:
    return public_site()


def is_down(error: ServiceError) -> bool:
    """Whether the public catalog gave no page, as against one that we cannot read."""
    is_its_page = _OF_COURSES in error.url or _OF_PROGRAMS in error.url
    return is_its_page and not isinstance(error, InvalidReplyError | NotFoundError)


def _name_of(folder: str) -> str:
    return f"{_PROGRAMS}.{folder.replace('/', '.')}"


def _parsed(name: str, reply: Reply) -> _Read:
    if reply.status == 404:
        return _Read(reply, None)
    if name == _LIST:
        return _Read(reply, read_subjects(reply.body, reply.url))
    if name.startswith(_PROGRAMS):
        reader = read_programs if name == _PROGRAMS else read_program_page
        return _Read(reply, reader(reply.body, reply.url))
    entries, when = read_courses(reply.body, reply.url), reply.requested_at
    return _Read(reply, Page(entries, reply.url, when, when, reply.demo))
