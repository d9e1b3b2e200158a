"""Course keys as the service makes them.

The client has its own reading of course codes. Sharing one would let a mistake
in it pass every test.
"""

import re
import unicodedata

FULL_CODE = re.compile(r"([A-Z]{2,4})([0-9]{1,3})([A-Z]{0,3})")
NUMBER_ONLY = re.compile(r"([0-9]{1,3})([A-Z]{0,3})")


def key_of(label: str) -> str:
    text = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKC", label).upper())
    if match := FULL_CODE.fullmatch(text):
        return f"{match[1]}{int(match[2])}{match[3]}"
    if match := NUMBER_ONLY.fullmatch(text):
        return f"{int(match[1])}{match[2]}"
    return text


def code_of(key: str) -> str:
    match = FULL_CODE.fullmatch(key)
    return f"{match[1]} {int(match[2]):03}{match[3]}" if match else key


def subject_of(key: str) -> str | None:
    match = FULL_CODE.fullmatch(key)
    return match[1] if match else None


def number_of(key: str) -> str | None:
    """The number with its suffix: `21A` for both `MAT21A` and `21A`."""
    if match := FULL_CODE.fullmatch(key):
        return match[2] + match[3]
    return key if NUMBER_ONLY.fullmatch(key) else None


def ascii_lower(text: str) -> str:
    """Lower-case as SQLite does, which leaves accented capitals alone."""
    return text.encode().lower().decode()
