"""Plans and reviews on the public catalog's real pages: `python -m tests.bench.catalog [SEED]`."""

import os
import random
import sys
import tempfile
import warnings
from collections import Counter

import pathfinder_nb as pf
from pathfinder_nb.requirements.credit import read_limitation
from pathfinder_nb.requirements.restrictions import read_restriction
from tests.support.advisor import Advisor
from tests.support.catalog_site import blocks_on, real_pages, site_of

START = "Fall 2027"
BUILT_ON = {"MAT", "CHE", "ECS", "PHY", "PSC", "UWP", "ARE", "ECN", "BIS", "NPB", "STA"}


def held_out():
    """A third of the subjects, whose rules were not looked at while the readers were written."""
    subjects = (path.split("/")[2].upper() for path in real_pages() if "subject-code" in path)
    return set(sorted(set(subjects) - BUILT_ON - {"INDEX.XML"})[::3])


def reading(catalog):
    blocks = blocks_on(real_pages())
    print(f"{len(catalog.search()):,} courses from {blocks:,} blocks")
    rows = catalog.search(level="undergraduate")
    for name, part in rows.groupby(
        rows["course"].str[:3].isin(held_out()).map({True: "held out", False: "built on"})
    ):
        limits = [
            read_limitation(t, c)
            for c, t in part[["course", "credit_limitation"]].dropna().to_numpy()
        ]
        read = [each for each in limits if not each.unread]
        decided = sum(all(limit.is_sure for limit in each.limits) for each in read)
        print(f"{name}: limitations read {len(read)} of {len(limits)}, and {decided} need no check")
        rules = [
            read_restriction(t, c) for c, t in part[["course", "restriction"]].dropna().to_numpy()
        ]
        print(f"{name}: restrictions read {sum(not each.unread for each in rules)} of {len(rules)}")


def plans(catalog, advisor, seed):
    counts = Counter()
    for targets, record, major, cap in advisor.cases(2_000, seed):
        if counts["plans"] == 1_000:
            break
        try:
            plan = pf.planning.plan(targets, record, catalog, None, START, cap, major=major)
        except pf.planning.NoPlanError as error:
            counts["no plan" if "No plan exists" in str(error) else "failed its own review"] += 1
            continue
        counts["plans"] += 1
        terms = plan.groupby("term", sort=False)["course"].agg(list).to_dict()
        says_so = "supposes that you change major" in str(pf.info(plan).notes)
        # The checker starts counting units at the first term that it is shown.
        for kind in {each[0] for each in advisor.faults({START: []} | terms, record, major)}:
            is_supposed = kind == "restriction" and says_so
            counts["supposes a new major, and says so" if is_supposed else f"fault: {kind}"] += 1
            if not is_supposed:
                print(
                    targets, record, major, cap, advisor.faults({START: []} | terms, record, major)
                )
    print(dict(counts))


def reviews(catalog, advisor, seed):
    counts, rng = Counter(), random.Random(seed)
    for plan, record, major in advisor.sound_plans(1_000, seed):
        found = pf.planning.review(plan, record, catalog, major=major)
        counts["false alarms"] += int(found["blocks"].any())
        counts["sound plans with something to check"] += int(not found.empty)
        if found["blocks"].any():
            print("false alarm:", major, found.query("blocks")[["finding", "rule"]].to_numpy())
        plan, record, major, kind, term, course = advisor.planted(plan, record, major, rng)
        found = pf.planning.review(plan, record, catalog, major=major).query("blocks")
        kinds = set(
            found["kind"][(found["term"] == term) & (found["course"].fillna("") == (course or ""))]
        )
        counts["found" if kind in kinds else "found as another kind" if kinds else "missed"] += 1
        if kind not in kinds:
            print("found as", kinds, kind, term, course, major, advisor.faults(plan, record, major))
    print(dict(counts))


def requests(site):
    for cache in ("empty", "warm"):
        site.asked.clear()
        pf.planning.plan("ECS 150, ECS 171", None, pf.Catalog(site.origin))
        print(f"{cache} cache: {len(site.asked)} requests for {len(set(site.asked))} pages")


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 0
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    with tempfile.TemporaryDirectory() as folder, site_of(real_pages()) as site:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        requests(site)
        catalog, advisor = pf.Catalog(site.origin), Advisor()
        reading(catalog)
        plans(catalog, advisor, seed)
        reviews(catalog, advisor, seed)
