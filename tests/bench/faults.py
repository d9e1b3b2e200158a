"""Consultations under faults: `python -m tests.bench.faults [FIRST_SEED] [COUNT]`."""

import os
import sys
import tempfile
import traceback
from pathlib import Path

from tests.support.soak import faulty_campus


def main(first=0, count=1_000):
    broken = []
    with tempfile.TemporaryDirectory() as folder, faulty_campus(Path(folder)) as soak:
        os.environ["PATHFINDER_DATA_DIR"] = folder
        for seed in range(first, first + count):
            try:
                soak.run(seed)
            except Exception:
                broken.append(seed)
                traceback.print_exc()
    print(f"{count} consultations; seeds that broke a rule: {broken}\n{dict(soak.tally)}")
    for name, layer in zip(("CourseScope", "forum", "model"), soak.layers, strict=True):
        print(f"{name}: {layer.played.total()} faults, {dict(layer.played)}")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
