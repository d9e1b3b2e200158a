"""A small catalog on loopback, with programs made to order."""

import warnings
from contextlib import contextmanager

import pathfinder_nb as pf
from pathfinder_nb.demo.catalog_pages import pages_of
from pathfinder_nb.demo.program_pages import program_pages
from tests.support.catalog_site import site_of

MAJOR = "Owl Studies, Bachelor of Science"
PLAIN = {f"OWL{number}": (4, "") for number in (1, 2, 3, 101, 102, 103, 104, 105)}


@contextmanager
def catalog_with(programs, courses=()):
    """`programs` are the major's rows, or rows by title. A course is its units, prerequisites,
    and then its general education and its other labelled lines, if it has them."""

    def entry(key, units, needs, areas="", rules=None):
        return f"Title of {key.rstrip('VY')}", f"{units} units", needs, areas, "Words.", rules or {}

    entries = {key: entry(key, *each) for key, each in (PLAIN | dict(courses)).items()}
    titled = programs if isinstance(programs, dict) else {MAJOR: programs}
    with site_of(pages_of(entries) | program_pages(titled)) as site:
        catalog = pf.Catalog(site.origin)
        catalog.site = site
        yield catalog


def passed(courses, grade="B"):
    return dict.fromkeys(courses.split(), grade)


def quietly(work, *args, **kwargs):
    with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
        return work(*args, **kwargs)
