import signal
import subprocess
import sys

import pytest

import pathfinder_nb as pf
from tests.support.soak import faulty_campus

pytestmark = pytest.mark.slow


def test_a_slice_of_the_seeded_consultations(tmp_path):
    with faulty_campus(tmp_path) as soak:
        for seed in range(25):
            soak.run(seed)
    assert {"answered", "failed", "ticked figures", "sentences taken out"} <= set(soak.tally)
    assert all(layer.played for layer in soak.layers)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_process_killed_during_a_save_leaves_the_earlier_file(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    consultation.brief("CODE 30")
    consultation.save(path := tmp_path / "c.json")
    # The limit kills the process in the middle of its write.
    code = (
        f"import resource, signal, pathfinder_nb as pf; c = pf.Consultation.load({str(path)!r}); "
        "c.brief('CALC 10A'); signal.signal(signal.SIGXFSZ, signal.SIG_DFL); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); c.save({str(path)!r})"
    )
    assert subprocess.run([sys.executable, "-Bc", code]).returncode == -signal.SIGXFSZ
    assert pf.Consultation.load(path).board == consultation.board
