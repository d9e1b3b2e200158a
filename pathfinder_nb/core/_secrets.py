"""Hidden entry of a key or a password."""

from __future__ import annotations

import getpass
import os

from ._errors import SettingsError

_NOT_PRIVATE = (
    "This is a public Binder, run by others and not private. Enter nothing that you cannot afford "
    "to lose; leave it empty to cancel."
)

entered_secrets: set[str] = set()
"""The keys that this kernel keeps, so that an export can leave them out. No password is here."""


def is_public_binder() -> bool:
    """BinderHub sets these in every session. Whose hub it is, we cannot tell."""
    return any(os.getenv(f"BINDER_{name}") for name in ("LAUNCH_HOST", "REPO_URL", "SERVICE_HOST"))


def ask(what: str, *, hidden: bool = False) -> str:
    if hidden and is_public_binder():
        print(_NOT_PRIVATE, flush=True)
    try:
        # Looked up now: a kernel replaces both while a cell runs.
        answer = getpass.getpass(f"{what}: ") if hidden else input(f"{what}: ")
    except (NotImplementedError, EOFError):  # the first is a headless kernel's
        raise SettingsError(f"Nobody is here to type the {what}.") from None
    if not answer.strip():
        raise SettingsError(f"The {what} was left empty.")
    return answer
