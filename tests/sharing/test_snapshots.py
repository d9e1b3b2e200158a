import json
from pathlib import Path

import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.servers import serving

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

FIRST = Path(__file__).with_name("snapshot-version-1.json")


def frames(scope):
    reviews = scope.reviews(course="CODE 30", limit=None)
    found = [
        scope.prerequisites("CALC 10C"),
        scope.catalog("CALC 10C"),
        scope.professor("Fernwhisk"),
    ]
    return [reviews, pf.stats.summarize(reviews), *found]


def test_a_replay_gives_the_recorded_frames_with_the_service_off(tmp_path):
    with serving(coursescope_app()) as origin:
        scope = pf.CourseScope(origin)
        scope.catalog("CALC 10C")  # a reply from the cache is recorded too
        with pf.snapshot(path := tmp_path / "data.json") as recording:
            recorded = frames(scope)
    with pf.snapshot(path) as replay:
        replayed = frames(pf.CourseScope("http://127.0.0.1:9"))
        with pytest.raises(pf.ServiceError, match=r"has no reply to .*MOLE2B"):
            scope.catalog("MOLE 2B")
        with pytest.raises(pf.ServiceError, match="has no reply"):
            pf.CourseScope(demo=True).catalog("CALC 10C")
    for then, now in zip(recorded, replayed, strict=True):
        pd.testing.assert_frame_equal(then, now)
        assert f"snapshot recorded on {pd.Timestamp.now('UTC'):%Y-%m-%d}" in str(pf.info(now).notes)
    assert (recording.is_recording, replay.is_recording) == (True, False)
    assert f"{origin}/api/v1/catalog/courses/CALC10C" in set(replay.requests["url"])


def test_the_first_version_replays(demo):
    with pf.snapshot(FIRST):
        entry = demo.catalog("CALC 10C")
        with pytest.raises(pf.NotFoundError):
            demo.professor(1)
    assert f"{entry['prov_requested_at'][0]:%Y-%m-%d}" == "2026-12-27"
    assert "snapshot" not in str(pf.info(demo.catalog("CALC 10C")).notes)


def test_the_forum_is_never_recorded_and_neither_is_half_a_run(demo, tmp_path):
    with pf.snapshot(path := tmp_path / "a.json"):
        pf.CC98(demo=True).read(9899999)
    assert json.loads(path.read_text("utf-8"))["requests"] == []
    with pytest.raises(pf.NotFoundError), pf.snapshot(tmp_path / "b.json"):
        demo.catalog("CALC 99")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("4 units", "5 units", "edited"),
        ('"version": 1', '"version": 2', "newer"),
        ("{", "", "not a"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left(tmp_path, before, after, cause):
    text = FIRST.read_text("utf-8").replace(before, after)
    (path := tmp_path / "a.json").write_text(text, "utf-8")
    with pytest.raises(pf.FileError, match=cause):
        pf.snapshot(path)
    assert path.read_text("utf-8") == text


def test_the_magic_records_from_cell_to_cell(shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = "%pathfinder snapshot a.json"
    try:
        for cell in (start, "%coursescope catalog CODE 30", start, "%coursescope catalog CODE 15"):
            shell.run_cell(cell).raise_error()
        assert len(pf.snapshot("a.json").requests) == 2
        shell.run_cell(f"%pathfinder snapshot off\n{start}").raise_error()
        assert len(shell.run_cell("%pathfinder snapshot").result) == 2
        assert not shell.run_cell("%coursescope catalog MOLE 2A").success
    finally:
        shell.run_cell("%pathfinder snapshot off")
