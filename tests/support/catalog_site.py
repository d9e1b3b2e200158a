"""The public catalog on loopback: its real pages, or pages made to order."""

import functools
import tarfile
import uuid
from contextlib import contextmanager

import pytest
from starlette.responses import Response

from pathfinder_nb.demo.catalog_pages import pages_of
from pathfinder_nb.demo.program_pages import program_pages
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


def blocks_on(pages):
    subjects = (page for path, page in pages.items() if path.startswith("/courses-subject-code/"))
    return sum(page.count(b'<div class="courseblock">') for page in subjects)


class Site:
    """It keeps the paths that were asked for. Set `status` to make every page fail."""

    def __init__(self, pages):
        self.pages, self.asked, self.status = dict(pages), [], 200

    async def __call__(self, scope, receive, send):
        self.asked.append(path := "/" + scope["path"].split("/", 2)[2])
        page = self.pages.get(path)
        await Response(page, self.status if page else 404)(scope, receive, send)

    @property
    def subjects_asked(self):
        return [path.split("/")[2] for path in self.asked]


@contextmanager
def site_of(pages):
    site = Site(pages)
    # A port may be used again, and the cache knows a site by its address.
    with serving(site) as origin:
        site.origin = f"{origin}/{uuid.uuid4().hex[:8]}"
        yield site


def made_pages(courses, programs=None):
    """From `{key: (units, prerequisites, other labelled lines)}` and `{title: rows}`."""
    of_programs = program_pages(programs) if programs else {}
    return of_programs | pages_of(
        {
            key: (
                f"Title of {key.rstrip('VY')}",
                f"{units} units",
                needs,
                "",
                "Words.",
                dict(*rules),
            )
            for key, (units, needs, *rules) in courses.items()
        }
    )
