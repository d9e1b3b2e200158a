import functools
import os
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.campus import invented_campus
from tests.support.real_campus import SHARED_DATA

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

SCRAPED = """\
Code;Name;Credits;Description;Prerequisite(s);GE areas;Terms offered
MAT 021A;— Calculus &amp; More;(4 units);Course Description: Limits.;;SE, QL;Fall, Winter
MAT 021A;— Old;(4 units);This version has ended, see below.Course Description: Old.;;;
MAT 199;Study;1-5;Anything.;Prerequisite(s): MAT 021A. Grade Mode: Letter.;;
""".replace("&amp;", "&amp")


@pytest.fixture(scope="module")
def catalog():
    return pf.Catalog(demo=True)


@pytest.fixture
def scraped(tmp_path):
    (path := tmp_path / "courses.csv").write_text(SCRAPED, encoding="utf-8")
    os.utime(path, (1_700_000_000, 1_700_000_000))
    return path


def test_a_scraped_file_is_cleaned_and_dates_its_rows(scraped):
    loaded = pf.Catalog.load(scraped)
    first, second = loaded.courses("mat21a, MAT 199").itertuples()
    assert (first.title, first.units, first.description) == (
        "Calculus & More",
        "4 units",
        "Limits.",
    )
    assert first.general_education == "Science & Engineering (SE); Quantitative Literacy (QL)."
    assert (second.prerequisites, second.units_max) == ("MAT 021A.", 5)
    assert (first.prov_url, f"{first.prov_as_of:%F}") == ("courses.csv", "2023-11-14")
    assert loaded.search(offered="winter").course.tolist() == ["MAT21A"]


def test_a_url_keeps_its_secret_out_of_the_rows(scraped):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=scraped.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            rows = pf.Catalog.load(f"{address}/courses.csv?key=secret").search()
            with pytest.raises(pf.FileError, match="HTTP 404"):
                pf.Catalog.load(f"{address}/gone.csv")
        finally:
            server.shutdown()
    assert (rows.prov_url[0], rows.prov_as_of[0].year) == ("courses.csv", 2023)


@pytest.mark.parametrize(
    ("conditions", "found"),
    [
        (
            {"ge": "Writing", "no_prerequisites": True},
            "FOLK120 FOLK150 MUSE110 MUSE130 ROCK116 WORD1",
        ),
        ({"text": "data structure"}, "CODE30"),
        ({"text": "regression"}, "COIN140 CODE170"),
        ({"text": "calc 020"}, "CALC20"),
        ({"text": "eigen"}, "CALC20"),
        ({"subject": "calc", "level": "upper division"}, "CALC110 CALC120 CALC130 CALC199"),
        ({"units": 2}, "CALC199 MOLE118L"),
        ({"subject": ["CODE", "DATA"], "ge": "SE, QL"}, "DATA30"),
        ({"level": 100, "offered": "冬季"}, "CODE120 COIN100 DATA135 WORD104"),
    ],
)
def test_search(catalog, conditions, found):
    assert catalog.search(**conditions).course.tolist() == found.split()


def test_what_is_cut_or_missing_is_said(catalog):
    rows = catalog.search(subject="CALC", limit=2)
    assert pf.info(rows).total == 12 and not rows.prov_complete.any()
    assert catalog.search().prov_complete.all()
    with pytest.raises(pf.NotFoundError, match="Did you mean CALC10A"):
        catalog.courses("CALC 10")
    with pytest.raises(pf.InvalidArgumentError, match="not one general education area"):
        catalog.search(ge="literacy")


def test_the_demo_catalog_is_the_demo_campus(catalog):
    coursescope = pf.CourseScope(demo=True)
    ours, theirs = catalog.courses("CALC10C"), coursescope.catalog("CALC10C")
    pd.testing.assert_frame_equal(ours.iloc[:, :9], theirs.iloc[:, :9])
    in_both = [course.key for course in invented_campus().catalog]
    assert pf.join.differences(in_both, catalog, coursescope).empty


@pytest.mark.slow
@pytest.mark.skipif(not SHARED_DATA.exists(), reason="needs ../shared/data")
@pytest.mark.parametrize(
    ("name", "courses"), [("", 10_120), ("_2023_raw", 10_012), ("_2026_partial", 4_574)]
)
def test_the_real_catalogs_load_clean(name, courses):
    rows = pf.Catalog.load(SHARED_DATA / f"catalog/ucd_courses{name}.jsonl.gz").search()
    assert len(rows) == courses
    for column in ("title", "prerequisites", "description"):
        left = r"&\w+;|^—|Course Description:|Prerequisite\(s\):|version has ended|Grade Mode:"
        assert not rows[column].str.contains(left).any()
