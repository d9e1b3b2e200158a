"""Checklists of other rules than the real ones: `python -m tests.bench.checklist`."""

from pathlib import Path

from pathfinder_nb.requirements.checklists import checklist

RULES = Path(__file__).parents[1] / "requirements" / "major_rules.txt"


def cases():
    """Each rule and record, with the statuses and the courses left that they should give."""
    rule = ""
    for line in RULES.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            record, meant = line.split("=>")
            yield rule, record, tuple(part.split() for part in meant.split("|"))
        else:
            rule = line.replace("\\n", "\n")


def outcome(rule, record):
    rows = checklist(rule, record)
    return rows.status.tolist(), [course for left in rows.remaining for course in left]


if __name__ == "__main__":
    wrong = [(*case, got) for case in cases() if (got := outcome(*case[:2])) != case[2]]
    print(*wrong, f"{len(wrong)} of {len(list(cases()))} differ", sep="\n")
