"""Letter grades and what each is worth."""

import re

POINTS = {
    "A+": 4.0, "A": 4.0, "A-": 3.7, "B+": 3.3, "B": 3.0, "B-": 2.7, "C+": 2.3,
    "C": 2.0, "C-": 1.7, "D+": 1.3, "D": 1.0, "D-": 0.7, "F": 0.0,
}  # fmt: skip
LETTERS = list(POINTS)
"""The best first."""
LOWEST_PASS = "D-"
WITHDRAWAL = re.compile(r"W(?:[CDFNPI]\d?|\d\d?)?")
"""Such as WC, WP4 and W08. That all are drops or withdrawals is not confirmed."""


def is_at_least(letter: str, minimum: str) -> bool:
    return LETTERS.index(letter) <= LETTERS.index(minimum)
