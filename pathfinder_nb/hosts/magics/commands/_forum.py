"""`%cc98`, and the opt-in to sharing posts with a model."""

from __future__ import annotations

from typing import cast

from ....api._cc98 import CC98, POSTS_GO_TO_THE_MODEL
from ....api._session import ForumUse
from ....core._errors import InvalidArgumentError
from ....core._secrets import ask
from .._output import show_note
from ..parsing._command import Commands, Context
from ..parsing._words import Word, phrase
from ._queries import QueryMagic

_YES = ("yes", "y", "是", "同意")


def _login(context: Context, text: str = "") -> None:
    """login [NAME]
    Log in. The password is asked for unseen, and only the tokens are kept."""
    if len(text.split()) > 1:
        raise InvalidArgumentError(
            "Write only %cc98 login. A password on this line is saved with the notebook: delete it."
        )
    account = context.session.service(CC98).login(text or None)["account"]
    show_note(f"Logged in as {account}." if account else "The demo forum needs no login.")


def _import_session(context: Context, first: Word, *rest: Word) -> object:
    """import-session FILE
    Take the login from another CC98 client's JSON file."""
    return context.session.service(CC98).import_session(phrase([first, *rest]))


def _logout(context: Context) -> None:
    """logout
    Remove the tokens from this machine."""
    context.session.service(CC98).logout()
    show_note("Logged out.")


def _status(context: Context, *, check: bool = False) -> object:
    """status [--check]
    Show whose login is kept. --check asks the forum whether it is good."""
    return context.session.service(CC98).status(check)


def share_forum(context: Context, mode: Word, *, agree: bool = False) -> None:
    """forum on|only|off [--agree]
    Let this consultation's model read CC98, beside CourseScope or alone. --agree answers the
    question on sending posts to the model's provider."""
    choice, session = phrase([mode]).lower(), context.session
    if choice not in ("on", "only", "off"):
        raise InvalidArgumentError("Write %pathfinder forum on, only or off.")
    if choice != "off":
        show_note(POSTS_GO_TO_THE_MODEL.say())
        is_agreed = agree or session.demo or ask("word yes, to agree").strip().lower() in _YES
        if not is_agreed:
            raise InvalidArgumentError("The forum stays closed to the model.")
    session.use_forum(cast(ForumUse, choice))


_ACCOUNT = Commands("%cc98", (_login, _import_session, _logout, _status))
FORUM = QueryMagic("%cc98", CC98, _ACCOUNT)
