import subprocess
import sys
from pathlib import Path

import pytest

import pathfinder_nb as pf

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads():
    assert all(getattr(pf, name) for name in pf.__all__)


def test_the_suite_refuses_connections_beyond_loopback(refused_connections):
    # Only the audit event is raised; nothing is sent.
    with pytest.raises(PermissionError):
        sys.audit("socket.getaddrinfo", "campus.invalid", 443, 0, 0, 0)
    assert refused_connections.read_text() == "campus.invalid\n"
    refused_connections.write_text("")


@pytest.mark.slow
def test_the_column_reference_is_current():
    generated = subprocess.check_output([sys.executable, "-Xutf8", ROOT / "scripts/column_docs.py"])
    assert (ROOT / "docs/columns.md").read_bytes().splitlines() == generated.splitlines()
