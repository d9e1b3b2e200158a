"""Hidden entry of a key or a password."""

from __future__ import annotations

import getpass
import os

from ._errors import SettingsError
from .text._language import Phrase, say

_NOT_PRIVATE = Phrase(
    "This is a public Binder, run by others and not private. Enter nothing that you cannot afford "
    "to lose; leave it empty to cancel.",
    "这是由他人运行的公共 Binder，并不私密。请勿输入任何不能泄露的内容；留空即可取消。",
)

entered_secrets: set[str] = set()
"""The keys that this kernel keeps, so that an export can leave them out. No password is here."""


def is_public_binder() -> bool:
    """BinderHub sets these in every session. Whose hub it is, we cannot tell."""
    return any(os.getenv(f"BINDER_{name}") for name in ("LAUNCH_HOST", "REPO_URL", "SERVICE_HOST"))


def ask(what: str, *, hidden: bool = False) -> str:
    if hidden and is_public_binder():
        print(_NOT_PRIVATE.say(), flush=True)
    try:
        # Looked up now: a kernel replaces both while a cell runs.
        answer = getpass.getpass(f"{what}: ") if hidden else input(f"{what}: ")
    except (NotImplementedError, EOFError):  # the first is a headless kernel's
        raise SettingsError(
            say(f"Nobody is here to type the {what}.", f"现在没有人可以输入{what}。")
        ) from None
    if not answer.strip():
        raise SettingsError(say(f"The {what} was left empty.", f"没有填写{what}。"))
    return answer
