"""Letter grades and what each is worth."""

import math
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


def unrounded(mean: float, n: float) -> float:
    """A mean of `n` ratings that was given to three decimals, so that it is rounded only once.

    Ratings come in half steps, and so does their sum. A mean that fits no such sum stays as it is.
    """
    exact = round(2 * n * mean) / (2 * n) if n >= 1 and math.isfinite(n * mean) else mean
    return exact if abs(exact - mean) < 0.000501 and round(mean, 3) == mean else mean
