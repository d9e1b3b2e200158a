"""Hidden entry of a key or a password."""

from __future__ import annotations

import getpass

from IPython.core.error import StdinNotImplementedError

from ..core._errors import SettingsError


def ask_unseen(what: str) -> str:
    try:
        secret = getpass.getpass(f"{what}: ").strip()
    except (StdinNotImplementedError, EOFError):
        raise SettingsError(
            f"Nobody is here to type the {what}. Set it in the environment."
        ) from None
    if not secret:
        raise SettingsError(f"The {what} was left empty.")
    return secret
