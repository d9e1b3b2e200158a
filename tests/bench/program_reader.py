"""The reader on the real programs: `python -m tests.bench.program_reader [--held-out]`."""

import os
import sys
import tempfile
import warnings

import pathfinder_nb as pf
from pathfinder_nb.requirements.programs.reader import ProgramReader
from pathfinder_nb.sources.catalog.markup import read_subjects
from tests.support.catalog_site import real_pages, site_of
from tests.support.programs import TWENTY, each_track, lost_rows, real_programs

SUBJECTS = "/courses-subject-code/index.xml"


def distinct_needs(tracks):
    """What several tracks of a program ask alike counts once."""
    return list({(e.words, str(e.tree)): e for each in tracks for e in each.needs}.values())


def share_decided(needs):
    decided = sum(each.is_decided for each in needs)
    return f"{decided:,} of {len(needs):,} ({decided / len(needs):.1%})"


def unaided(name, catalog, pages):
    subjects = read_subjects(real_pages()[SUBJECTS], SUBJECTS)
    needs, lost, loaded = [], 0, 0
    for title, page in pages.items():
        try:
            tracks = each_track(catalog, title)
        except pf.PathfinderError as error:
            print(f"{title}: {error}")
            continue
        reader = ProgramReader(tracks[0].title, page, subjects)
        tracks = [reader.read(e.track, e.known, e.source, unaided=True) for e in tracks]
        loaded += 1
        lost += len(lost_rows(page, tracks))
        needs += distinct_needs(tracks)
    print(f"{name}: {loaded} of {len(pages)} programs load, and {lost} course rows are lost")
    print(f"{name}: decided with no reading, {share_decided(needs)}")


def with_readings(catalog):
    needs = [need for title in TWENTY for need in distinct_needs(each_track(catalog, title))]
    others = [each for each in needs if each.kind != "approval"]
    print(f"the twenty: decided with readings, {share_decided(others)}")
    print(f"the twenty: {len(needs) - len(others)} more need someone's approval")


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    with tempfile.TemporaryDirectory() as folder, site_of(real_pages()) as site:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        catalog = pf.Catalog(site.origin)
        unaided("built on", catalog, real_programs())
        if "--held-out" in sys.argv:
            unaided("held out", catalog, real_programs(held_out=True))
        with_readings(catalog)
