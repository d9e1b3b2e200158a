"""How many ways of writing a record are read right: `python -m tests.bench.record`."""

import re
from pathlib import Path

from pathfinder_nb.analysis.transcripts._record import Record

WAYS = Path(__file__).parents[1] / "analysis" / "record_ways.txt"


def ways():
    """Each text, the courses that it means, and how many of its lines cannot be understood."""
    written = re.sub(r"(?m)^#.*\n", "", WAYS.read_text(encoding="utf-8")).replace("\\t", "\t")
    for text, meant in re.findall(r"(?s)(.*?)\n=>([^\n]*)\n", written):
        courses, _, unread = meant.partition("|")
        pairs = (pair.strip().split("=") for pair in courses.split(",") if pair.strip())
        yield text, dict(pairs), int(unread or 0)


if __name__ == "__main__":
    right = 0
    for text, completed, unread in ways():
        record = Record.parse(text)
        if (record.completed, len(record.unread)) == (completed, unread):
            right += 1
        else:
            print(f"{text}\n-> {record.completed} {record.unread}\n")
    print(f"{right} of {len(list(ways()))} read right")
