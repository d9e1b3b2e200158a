"""Programs for the reader's tests: the real ones, and a judge of trees that knows no record."""

import hashlib

import pathfinder_nb as pf
from pathfinder_nb.core.errors import AmbiguousNameError
from pathfinder_nb.requirements.programs.needs import Program
from pathfinder_nb.requirements.tree import Condition, Course, Pool
from pathfinder_nb.sources.catalog.program_markup import read_program_page, read_programs
from tests.support.catalog_site import real_pages

_FOLDER = "/departments-programs-degrees/"
_ARTS = "Communication|Design|Economics|Political Science|Psychology|Sociology"
_SCIENCES = (
    "Animal Science|Biochemistry & Molecular Biology|Civil Engineering|Cognitive Science"
    "|Computer Science|Computer Science & Engineering|Data Science|Human Development"
    "|Managerial Economics|Mathematics|Mechanical Engineering"
    "|Neurobiology, Physiology, & Behavior|Psychology|Statistics"
)
TWENTY = [
    *(f"{name}, Bachelor of Arts" for name in _ARTS.split("|")),
    *(f"{name}, Bachelor of Science" for name in _SCIENCES.split("|")),
]


def is_held_out(title):
    """A third of the programs, whose pages were not looked at while the reader was written."""
    return title not in TWENTY and hashlib.sha256(title.encode()).digest()[0] % 3 == 0


def real_programs(*, held_out=False):
    """The page of each, by its whole title."""
    pages = real_pages()
    paths = {
        title.whole: f"{_FOLDER}{folder}/index.xml"
        for title, folder in read_programs(pages[f"{_FOLDER}index.xml"], _FOLDER).items()
        if is_held_out(title.whole) == held_out
    }
    return {t: read_program_page(pages[path], path) for t, path in paths.items() if path in pages}


def each_track(catalog: pf.Catalog, title):
    try:
        return [Program.behind(catalog.program(title))]
    except AmbiguousNameError as error:
        return [Program.behind(catalog.program(title, track=each)) for each in error.candidates]


def lost_rows(page, tracks):
    """The rows of the page's tables whose courses no row of any track has."""
    kept = {key for program in tracks for row in program.rows for key in row.courses}
    return [row.text for table in page.tables for row in table.rows if not kept >= set(row.keys)]


def verdict(tree, courses, units_of=lambda key: 4):
    """`met`, `unmet` or `unknown`, as if each course could serve every part of the tree."""
    keys = courses.split()

    def taken(node, hopes):
        if isinstance(node, Course | Pool):
            is_in = (lambda key: key in node) if isinstance(node, Pool) else node.key.__eq__
            return list(filter(is_in, keys)) if hopes or not node.doubt else []
        return [key for part in node.parts if holds(part, hopes) for key in taken(part, hopes)]

    def holds(node, hopes):
        if isinstance(node, Condition):
            return hopes
        if isinstance(node, Course | Pool):
            return bool(taken(node, hopes))
        if node.of == "units":
            return sum(map(units_of, taken(node, hopes))) >= node.count
        counts = (
            len(taken(part, hopes)) if isinstance(part, Pool) else holds(part, hopes)
            for part in node.parts
        )
        return sum(counts) >= node.count

    return "met" if holds(tree, False) else "unknown" if holds(tree, True) else "unmet"
