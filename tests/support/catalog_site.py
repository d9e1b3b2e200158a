"""The public catalog on loopback: its real pages, or pages made to order."""

import functools
import tarfile
from contextlib import contextmanager

import pytest
from starlette.responses import Response

from tests.support.real_campus import SHARED_DATA
from tests.support.servers import serving

ARCHIVE = SHARED_DATA / "courseleaf" / "site.tar.gz"


@functools.cache
def real_pages():
    """By path."""
    if not ARCHIVE.exists():
        pytest.skip(f"needs {ARCHIVE}")
    with tarfile.open(ARCHIVE) as archive:
        files = (each for each in archive if each.isfile())
        return {
            "/" + each.name.removeprefix("./"): archive.extractfile(each).read() for each in files
        }


class Site:
    """It keeps the paths that were asked for. Set `status` to make every page fail."""

    def __init__(self, pages):
        self.pages, self.asked, self.status = dict(pages), [], 200

    async def __call__(self, scope, receive, send):
        self.asked.append(scope["path"])
        page = self.pages.get(scope["path"])
        await Response(page, self.status if page else 404)(scope, receive, send)

    @property
    def subjects_asked(self):
        return [path.split("/")[2] for path in self.asked]


@contextmanager
def site_of(pages):
    site = Site(pages)
    with serving(site) as site.origin:
        yield site
