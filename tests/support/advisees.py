"""Invented advisees who take real courses, in the order of their majors' series."""

import random

import pandas as pd

SERIES = {
    "Computer Science": [
        "MAT21A MAT21B MAT21C MAT22A ECS132",
        "ECS36A ECS36B ECS36C ECS50 ECS122A ECS150 ECS140A ECS154A",
        "ECS20 PHY9A PHY9B PHY9C",
    ],
    "Economics": [
        "ECN1A ECN1B ECN100A ECN100B ECN101 ECN102 ECN134 ECN135",
        "MAT17A MAT17B STA13",
    ],
    "Psychology": ["PSC1 PSC41 PSC100 PSC140 PSC151 PSC168", "STA13 BIS2A SOC1 ANT1"],
    "Undeclared": ["MAT21A MAT21B ECS36A ECS20", "CHE2A CHE2B ECN1A PSC1"],
}
OTHERS = """UWP1 MUS10 HIS17A HIS17B ANT2 ANT3 PHI1 PHI5 PHI12 POL1 POL2 POL3 LIN1 CMN1 CMN3 SOC2
SOC3 AHI1A AHI1B CLA10 ENL3 RST1 HIS4A HIS4B HIS4C NAS1 ASA1 CHI10 AAS10 AMS10 COM1 COM2 DES1"""
TERMS = [
    f"{season} {year + (season != 'Fall')}"
    for year in (2023, 2024, 2025)
    for season in ("Fall", "Winter", "Spring")
]
GRADES = {
    "strong": ["A+", "A", "A", "A-", "A-", "B+"],
    "usual": ["A", "A-", "B+", "B", "B", "B", "B-", "C+", "C"] * 4 + ["C-", "D", "P", "W"],
    "struggling": ["B", "B-", "C+", "C", "C", "C-", "D+", "D", "F", "F", "NP"],
}


def advisees(count, seed):
    """A row a course, as a registrar's export has them, less the units."""
    chance = random.Random(seed)
    rows = [row for number in range(count) for row in _advisee(number, chance)]
    return pd.DataFrame(rows, columns=["Student ID", "Name", "Major", "Term", "Course", "Grade"])


def _advisee(number, chance):
    major = chance.choice(list(SERIES))
    grades = GRADES[chance.choices(list(GRADES), [3, 6, 1])[0]]
    series, others = [each.split() for each in SERIES[major]], OTHERS.split()
    chance.shuffle(others)
    who = (str(900_000_000 + 37 * number), f"Student {number}", major)
    for term in [*TERMS[-chance.randint(1, len(TERMS)) :], "Fall 2026"]:
        begun = [each for each in series if each]
        load = chance.choice([4] * 12 + [2])
        for own in [*begun, *[others] * load][:load]:
            grade = "in progress" if term == "Fall 2026" else chance.choice(grades)
            if own:
                is_again = grade in ("F", "NP", "W", "D") and own is not others
                yield (*who, term, own[0] if is_again else own.pop(0), grade)
