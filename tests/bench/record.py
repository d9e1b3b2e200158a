"""How many ways of writing a record are read right: `python -m tests.bench.record`."""

import re
from pathlib import Path

from pathfinder_nb.student.record import Record
from tests.support.real_campus import records

WAYS = Path(__file__).parents[1] / "student" / "record_ways.txt"


def ways():
    """Each text, the courses that it means, and how many of its lines cannot be understood."""
    written = re.sub(r"(?m)^#.*\n", "", WAYS.read_text(encoding="utf-8")).replace("\\t", "\t")
    for text, meant in re.findall(r"(?s)(.*?)\n=>([^\n]*)\n", written):
        courses, _, unread = meant.partition("|")
        pairs = (pair.strip().split("=") for pair in courses.split(",") if pair.strip())
        yield text, dict(pairs), int(unread or 0)


def titles_misread(step=1):
    """Rows made of real titles that give a wrong grade; those left unread; and how many rows."""
    wrong, unread, total = [], [], 0
    for course in list(records("catalog/ucd_courses"))[::step]:
        key, title = course["course_id"], course["course_title"].strip()
        rows = {f"{key} {title.upper()} B 4.00 12.00": "B", f"{key}\t{title}\tA": "A"}
        for row, grade in (rows | {f"{key} {title} 4.00": None}).items():
            read = Record.parse(row).completed
            total += 1
            if grade and not read:
                unread.append(row)
            elif read != ({key: grade} if grade else {}):
                wrong.append((row, read))
    return wrong, unread, total


if __name__ == "__main__":
    right = 0
    for text, completed, unread in ways():
        record = Record.parse(text)
        if (record.completed, len(record.unread)) == (completed, unread):
            right += 1
        else:
            print(f"{text}\n-> {record.completed} {record.unread}\n")
    print(f"{right} of {len(list(ways()))} read right")
    wrong, unread, total = titles_misread()
    print(*wrong[:40], *unread[:25], sep="\n")
    print(f"{total} rows with real titles: {len(wrong)} wrong, {len(unread)} left unread")
