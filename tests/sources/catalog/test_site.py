import gzip
import itertools
import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.demo.catalog_pages import invented_pages, pages_of
from pathfinder_nb.sources.catalog import site as site_module
from pathfinder_nb.sources.catalog.markup import read_courses
from tests.support.catalog_site import blocks_on, made_pages, real_pages, site_of
from tests.support.real_campus import SHARED_DATA

CODE = "/courses-subject-code/code/index.xml"
LIST = "/courses-subject-code/index.xml"


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("PATHFINDER_DATA_DIR", str(tmp_path))
    with site_of(invented_pages()) as site:
        monkeypatch.setenv("PATHFINDER_CATALOG_URL", site.origin)
        yield site


def age(folder, days, names="*"):
    for path in folder.rglob(f"{names}.json.gz"):
        page = json.loads(gzip.decompress(path.read_bytes()))
        page["read_at"] = (datetime.now(UTC) - timedelta(days)).isoformat()
        path.write_bytes(gzip.compress(json.dumps(page).encode()))


def test_a_subject_is_read_once_and_then_from_disk(site):
    first = pf.Catalog().courses("CODE 15, code30")
    again = pf.Catalog().courses("CODE 15, code30")
    assert site.asked == [CODE] and first.equals(again)
    assert set(first["prov_url"]) == {site.origin + CODE} and first["prov_as_of"].notna().all()
    assert [each.cached for each in (*pf.info(first).requests, *pf.info(again).requests)] == [0, 1]
    assert pf.info(first).raw == [{"page": site.origin + CODE}]


def test_a_plan_asks_for_each_subject_of_its_chain_and_a_second_for_none(site):
    pf.planning.plan("CODE 30", {"CALC 10A": "B", "WORD 1": "A"}, pf.Catalog())
    assert site.subjects_asked == ["code", "calc"]
    pf.planning.plan("CODE 30", None, pf.Catalog())
    assert len(site.asked) == 2


def test_a_word_that_is_no_subject_is_never_sent(site):
    record = pf.Record.parse("CALC 10A B, CHEN 19 A", catalog=pf.Catalog())
    with pytest.warns(pf.PathfinderWarning, match="no subject LEE"):
        pf.Catalog().search(subject="LEE")
    assert site.subjects_asked == ["index.xml", "calc"] and record.frame["units"][0] == 4


def test_a_subject_that_does_not_exist_is_remembered(site):
    for _ in range(2):
        with pytest.raises(pf.NotFoundError, match="XYZ1 is not in the catalog"):
            pf.Catalog().courses("XYZ 1")
    assert site.subjects_asked == ["xyz", "index.xml"]


def test_the_version_is_the_one_in_force(site):
    old, new = (pf.Catalog().courses("CODE 20", term=t).iloc[0] for t in ("Spring 2026", 202610))
    assert "CALC 008" in old.prerequisites and old.superseded
    assert "CALC 012A" in new.prerequisites and not new.superseded
    assert pf.Catalog().courses("CALC 8")["ends"].item() == "Fall 2026"


def test_old_pages_are_renewed_or_else_serve_with_their_date(site, tmp_path):
    pf.Catalog().search(subject="CODE, CALC")
    age(tmp_path, 30)
    site.status, asked = 503, len(site.asked)
    day = f"{datetime.now(UTC) - timedelta(30):%F}"
    with pytest.warns(pf.PathfinderWarning, match=f"from its pages of {day}"):
        rows = pf.Catalog().courses("CODE 15, CALC 5")
    assert {f"{each:%F}" for each in rows["prov_as_of"]} == {day} and len(site.asked) == asked + 1
    with pytest.raises(pf.HTTPStatusError, match="503"):
        pf.Catalog().courses("WORD 1")
    site.status = 200
    assert pf.Catalog().courses("CODE 15")["prov_as_of"][0].date() == datetime.now(UTC).date()


def test_a_site_that_is_down_is_not_asked_for_each_old_page_of_a_program(site, tmp_path):
    names = ["Computer Science", "Mathematics: General"]
    first = pf.planning.progress(None, pf.Catalog(), names)
    age(tmp_path, 30, "programs*")
    site.status, asked = 503, len(site.asked)
    again = pf.planning.progress(None, pf.Catalog(), names)
    assert list(again["clause"]) == list(first["clause"]) and len(site.asked) == asked + 1


@pytest.mark.parametrize(
    "change",
    [
        lambda page: "<html><body>Please log in</body></html>",
        lambda page: page[: len(page) // 2],
        lambda page: page.replace('"courseblock"', '"course-card"'),
        lambda page: page.replace("detail-hours_html", "detail-credits"),
        lambda page: page.replace("detail-code", "code"),
        lambda page: page.replace("<li>", "<div>").replace("</li>", "</div>"),
        lambda page: page.replace("<i>Prerequisite(s): </i>", ""),
        lambda page: "<courseleaf><title>Courses</title><text></text></courseleaf>",
    ],
)
def test_a_page_that_changed_its_shape_is_an_error_and_is_not_kept(site, change):
    good, site.pages[CODE] = site.pages[CODE], change(site.pages[CODE])
    with pytest.raises(pf.InvalidReplyError, match="xml is not in the shape"):
        pf.Catalog().search()
    site.pages[CODE] = good
    assert len(pf.Catalog().search(subject="CODE")) == 12


def test_a_wrong_address_is_no_empty_catalog(site, tmp_path):
    del site.pages[CODE]
    with pytest.raises(pf.HTTPStatusError, match="404"):
        pf.Catalog().courses("CODE 15")
    site.pages[CODE] = invented_pages()[CODE]
    assert len(pf.Catalog().courses("CODE 15")) == 1
    site.pages[LIST] = "<courseleaf><text>Moved.</text></courseleaf>"
    shutil.rmtree(tmp_path / "catalog")
    with pytest.raises(pf.InvalidReplyError, match="links to no subject"):
        pf.Catalog().search()


def test_a_page_stored_in_format_1_opens_and_a_damaged_one_is_fetched_again(site, tmp_path):
    pf.Catalog().courses("CODE 15")
    (stored,) = tmp_path.rglob("CODE.json.gz")
    stored.write_bytes(b"damaged")
    assert len(pf.Catalog().courses("CODE 15")) == 1 and len(site.asked) == 2
    stored.write_bytes(gzip.compress(Path(__file__).with_name("page-version-1.json").read_bytes()))
    site.status = 500
    with pytest.warns(pf.PathfinderWarning, match="pages of 2026-09-22"):
        assert pf.Catalog().courses("CODE 1")["title"].item() == "Title of CODE1"


def test_requests_go_one_at_a_time_with_a_pause(site, monkeypatch):
    monkeypatch.setattr(site_module, "is_loopback", lambda _: False)
    monkeypatch.setattr(site_module, "time", SimpleNamespace(monotonic=lambda: 1e9))
    waits = []

    async def noted(seconds):
        waits.append(max(0, seconds))

    monkeypatch.setattr(site_module, "sleep", noted)
    pf.Catalog().courses("CODE 15, CALC 5, WORD 1")
    assert waits == [0, 0.5, 0.5]


def test_the_whole_catalog_shows_progress_only_the_first_time(capsys):
    subjects = map("".join, itertools.product("AB", "CDE", "FGHJ"))
    with site_of(made_pages({f"{each}1": (4, "") for each in subjects})) as site:
        assert len(pf.Catalog(site.origin).search()) == 24
        assert "24 of 24 requests" in capsys.readouterr().err
        pf.Catalog(site.origin).search()
    assert capsys.readouterr().err == ""


def test_a_file_in_the_settings_still_supplies_the_courses(site, tmp_path, monkeypatch):
    (path := tmp_path / "own.csv").write_text(
        "course,title,units,description,prerequisites\nXYZ 1,Own,4,,"
    )
    monkeypatch.setenv("PATHFINDER_CATALOG", str(path))
    assert pf.Catalog().search()["course"].tolist() == ["XYZ1"] and site.asked == []


def test_a_snapshot_replays_the_pages(site, tmp_path):
    with pf.snapshot(tmp_path / "tape.json"):
        first = pf.Catalog().courses("CODE 15")
    site.status = 500
    shutil.rmtree(tmp_path / "catalog")
    with pf.snapshot(tmp_path / "tape.json"), pytest.warns(pf.PathfinderWarning, match="snapshot"):
        assert pf.Catalog().courses("CODE 15").equals(first)


words = st.text("abc <>&\"'é中]", min_size=1, max_size=20).map(
    lambda text: " ".join(f"x{text}".split())
)


@given(title=words, needs=words, limit=words, units=st.integers(1, 12))
def test_what_a_page_prints_is_what_is_read(title, needs, limit, units):
    rules = {"Credit Limitation(s)": limit, "since": "Fall Quarter 2026"}
    page = pages_of({"CODE1": (title, f"{units} units", needs, "", "Words.", rules)})[CODE]
    entry = read_courses(page.encode(), "")["CODE1"]
    assert (entry.title, entry.units_min, entry.prerequisites) == (title, units, needs)
    assert entry.credit_limitation == limit == entry.earlier.credit_limitation


def test_every_block_of_the_real_pages_is_read(real_catalog):
    blocks = blocks_on(real_pages())
    everything = real_catalog.search()
    assert len(everything) == blocks - 14 and everything["course"].is_unique  # 14 are listed twice
    assert everything["ends"].notna().sum() == 231 and everything["units_min"].notna().all()
    before, after = (real_catalog.courses("ECS 32B", term=t).iloc[0] for t in (202603, 202610))
    assert "ECS 010" in before.prerequisites and "ECS 010" not in after.prerequisites
    assert "not open to Computer Science" in after.restriction


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("ECS 32", "a series.*ECS32A, ECS32B, ECS32C"),
        ("CHE 118", "a series.*CHE118A, CHE118B, CHE118C"),
        ("MAT 16A", "MAT16A .* is discontinued"),
        ("MAT 921", "not in the catalog"),
    ],
)
def test_a_course_that_is_not_there_says_why(real_catalog, asked, said):
    with pytest.raises(pf.NotFoundError, match=said):
        real_catalog.courses(asked)
    with pytest.raises(pf.planning.NoPlanError, match=said):
        pf.planning.plan(asked, None, real_catalog)


@pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")
def test_a_discontinued_course_has_no_chance_of_running(real_catalog, monkeypatch):
    monkeypatch.setenv("PATHFINDER_CATALOG_URL", real_catalog._client.http.base_url)
    chances = pf.Grades.load(SHARED_DATA / "grades").likely("Fall 2090", "MAT 16A, MAT 21A")
    assert chances["probability"][0] == 0 < chances["probability"][1]
    assert "Discontinued, by the catalog: MAT16A" in str(pf.info(chances).notes)
