"""`pf.Glossary`: where a glossary comes from, and its current entries."""

from __future__ import annotations

import asyncio
import dataclasses
import functools
import math
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from numbers import Real
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pandas as pd

from ..core.errors import (
    FileError,
    GlossaryError,
    InvalidArgumentError,
    ServiceError,
    warn_of,
)
from ..core.files import is_url, path_of, read_file
from ..core.http import Bearer, Http, Reply
from ..core.language import say
from ..core.loop import run
from ..core.settings import can_carry_secrets, service_address, timeout_setting
from .matching import Matcher, Term
from .sheets import FIELDS, LARGEST_FILE, read_terms

KEY_VARIABLE = "PATHFINDER_GLOSSARY_KEY"

_MOST_REDIRECTS = 5
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Catalog:
    """A file, read once."""

    is_shared = False

    def __init__(self, name: str, path: Path | None, headings: Mapping[str, str]) -> None:
        self.name, self._path, self._headings = name, path, headings
        self.notes: list[str] = []
        """What the latest reading of the file passed over."""
        self._matcher: Matcher | None = None
        self._lock = asyncio.Lock()

    @property
    def terms(self) -> tuple[Term, ...]:
        """As they were last read."""
        return self._matcher.terms if self._matcher else ()

    async def current(self) -> Matcher:
        """It fails closed: after a fault, not even the earlier terms are used."""
        try:
            async with self._lock:
                return await self._current()
        except (GlossaryError, FileError, ServiceError) as error:
            raise GlossaryError(
                say(
                    f"The glossary {self.name} cannot be used. {error}",
                    f"无法使用术语表 {self.name}。{error}",
                )
            ) from None

    async def _current(self) -> Matcher:
        if self._matcher:
            return self._matcher
        default = files(__package__) / "default.csv"
        return self._take(
            read_file(self._path, LARGEST_FILE) if self._path else default.read_bytes()
        )

    def _take(self, data: bytes) -> Matcher:
        terms, self.notes = read_terms(data, self._headings)
        self._matcher = Matcher(terms)
        return self._matcher


@functools.cache
def default_catalog() -> Catalog:
    return Catalog("default (model-written and unofficial)", None, {})


class SavedCatalog(Catalog):
    """The terms that a consultation was saved with."""

    def __init__(self, name: str, terms: Sequence[Term], *, is_shared: bool) -> None:
        super().__init__(name, None, {})
        self._matcher, self.is_shared = Matcher(terms), is_shared


class SharedCatalog(Catalog):
    """A file on a web server, asked for again when it is next needed and no longer fresh."""

    is_shared = True

    def __init__(self, url: str, refresh_seconds: float, headings: Mapping[str, str]) -> None:
        origin = _origin(url)
        # Without its query, where a sharing link keeps its secret.
        super().__init__(origin + urlsplit(url).path, None, headings)
        self._url, self._refresh_seconds = url, refresh_seconds
        self._http = Http(
            say("its server", "它的服务器"), origin, timeout=timeout_setting, largest=LARGEST_FILE
        )
        self._fresh_until = -math.inf
        self._taken: Reply | None = None

    async def _current(self) -> Matcher:
        if self._matcher and time.monotonic() < self._fresh_until:
            return self._matcher
        reply, matcher = await self._fetch(), self._matcher
        if reply.status in (401, 403):
            raise GlossaryError(
                say(
                    f"Its server answered HTTP {reply.status}. Check {KEY_VARIABLE}.",
                    f"它的服务器返回了 HTTP {reply.status}。请检查 {KEY_VARIABLE}。",
                )
            )
        if reply.status != 200 and not (reply.status == 304 and matcher):
            raise GlossaryError(
                say(
                    f"Its server answered HTTP {reply.status}.",
                    f"它的服务器返回了 HTTP {reply.status}。",
                )
            )
        is_same = reply.status == 304 or (self._taken and self._taken.body == reply.body)
        if not (matcher and is_same):
            matcher = self._take(reply.body)
        if reply.status == 200:
            self._taken = reply
        self._fresh_until = time.monotonic() + self._refresh_seconds
        return matcher

    async def _fetch(self) -> Reply:
        url, known = self._url, self._taken.headers if self._taken else {}
        for _ in range(_MOST_REDIRECTS + 1):
            # The key is for the office's server, not for wherever that sends us.
            headers = _key_for(url) if _origin(url) == self._http.base_url else Bearer(None)
            headers.update({_CONDITIONS[k]: v for k, v in known.items() if k in _CONDITIONS})
            headers["Accept"] = "*/*"
            reply = await self._http.get(url, headers)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return reply
            url = urljoin(url, reply.headers["location"])
        raise GlossaryError(
            say(
                f"Its server redirects more than {_MOST_REDIRECTS} times.",
                f"它的服务器重定向超过了 {_MOST_REDIRECTS} 次。",
            )
        )


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        return service_address(f"{parts.scheme}://{parts.netloc}")
    except ValueError as error:
        raise GlossaryError(
            say(f"A glossary's address {error}.", f"术语表的地址{error}。")
        ) from None


def _key_for(url: str) -> Bearer:
    headers = Bearer(os.getenv(KEY_VARIABLE, "").strip())
    if headers and not can_carry_secrets(url):
        raise GlossaryError(
            say(
                f"{KEY_VARIABLE} is set, and is not sent without https.",
                f"已设置 {KEY_VARIABLE}，但不是 https 地址就不会发送。",
            )
        )
    if not all(value.isascii() and value.isprintable() for value in headers.values()):
        raise GlossaryError(
            say(
                f"{KEY_VARIABLE} has characters that no key has.",
                f"{KEY_VARIABLE} 含有密钥中不会有的字符。",
            )
        )
    return headers


# Which glossary a consultation uses, and where it looks for terms.


@dataclass
class Audit:
    catalog: Catalog | None = None
    reasoning: bool = True
    tool_arguments: bool = False
    marker: str = ""
    """Opens each delta of terms. It is random and never saved, so nobody can imitate it."""


_LONGEST_TEXT = 50_000_000


class Glossary:
    """Approved English and Chinese wording.

    `Glossary()` is the default one, which is model-written and unofficial.
    """

    def __init__(self) -> None:
        self._catalog = default_catalog()

    @classmethod
    def load(
        cls,
        path_or_url: str | os.PathLike[str],
        *,
        refresh: float = 60,
        columns: Mapping[str, str] | None = None,
    ) -> Glossary:
        """Read a CSV or xlsx file that has at least an English and a Chinese column.

        Args:
            path_or_url: A web server gets `PATHFINDER_GLOSSARY_KEY`, if set, as a bearer token.
            refresh: Seconds after which a web server is asked whether the file has changed.
            columns: Headings that are not recognised, as in `{"en": "Source", "zh": "Target"}`.
        """
        if not (isinstance(refresh, Real) and refresh >= 0):
            raise InvalidArgumentError(say("refresh is a number of seconds.", "refresh 是秒数。"))
        headings, glossary = _headings(columns or {}), cls()
        if is_url(path_or_url):
            glossary._catalog = SharedCatalog(str(path_or_url).strip(), refresh, headings)
        else:
            path = path_of(path_or_url)
            glossary._catalog = Catalog(path.name, path.absolute(), headings)
        run(glossary._catalog.current())
        warn_of(glossary._catalog.notes)
        return glossary

    def find(self, text: str) -> list[Term]:
        """The terms that the text names, each once, in order. The longest match wins."""
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            raise InvalidArgumentError(
                say(
                    f"Give text of at most {_LONGEST_TEXT:,} characters.",
                    f"请给出不超过 {_LONGEST_TEXT:,} 个字符的文字。",
                )
            )
        meanings = {id(m): m for _, _, m in run(self._catalog.current()).hits(text)}
        return list(dict.fromkeys(term for each in meanings.values() for term in each.approved))

    def to_frame(self) -> pd.DataFrame:
        """One row a term. Saved as CSV or xlsx, it loads again."""
        rows = [
            [" | ".join(cell) if isinstance(cell, tuple) else cell for cell in vars(term).values()]
            for term in run(self._catalog.current()).terms
        ]
        return pd.DataFrame(rows, columns=[each.name for each in dataclasses.fields(Term)])

    def __repr__(self) -> str:
        return f"<Glossary {self._catalog.name}>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._catalog.name)}</p>{self.to_frame().to_html(max_rows=100)}"


def catalog_of(glossary: Glossary | None) -> Catalog | None:
    return glossary._catalog if glossary else None


def _headings(columns: object) -> dict[str, str]:
    if not isinstance(columns, Mapping) or not set(columns) <= set(FIELDS):
        fields = ", ".join(FIELDS)
        raise InvalidArgumentError(
            say(
                f"columns gives the file's heading for some of these: {fields}.",
                f"columns 用来指定这些字段在文件中的表头：{fields}。",
            )
        )
    return {field: str(heading) for field, heading in columns.items()}
