"""`%cc98`, and the opt-in to sharing posts with a model."""

from __future__ import annotations

from typing import cast

from ....api._cc98 import CC98, POSTS_GO_TO_THE_MODEL
from ....api._session import ForumUse
from ....core._errors import InvalidArgumentError
from ....core._secrets import ask
from ....core.text._language import say
from .._output import show_note
from ..parsing._command import Commands, Context
from ..parsing._words import Word, phrase, split_words
from ._queries import QueryMagic

_YES = ("yes", "y", "是", "同意")


def _login(context: Context, text: str = "") -> None:
    """login [NAME]
    Log in. The password is asked for unseen, and only the tokens are kept."""
    # Split here, since the usual errors repeat the line, which may hold a password.
    try:
        words = split_words(text, context.variables)
    except InvalidArgumentError:
        words = None
    if words is None or len(words) > 1 or any(word.kind == "flag" for word in words):
        raise InvalidArgumentError(
            say(
                "Write only %cc98 login, and your name or a $variable that holds it. "
                "A password on this line is saved with the notebook: delete it.",
                "请只写 %cc98 login，后面可跟用户名或存有用户名的 $变量。"
                "写在这一行的密码会随笔记本保存，请把它删掉。",
            )
        )
    show_note(repr(context.session.service(CC98).login(phrase(words) or None)))


def _import_session(context: Context, first: Word, *rest: Word) -> object:
    """import-session FILE
    Take the login from another CC98 client's JSON file."""
    return context.session.service(CC98).import_session(phrase([first, *rest]))


def _logout(context: Context) -> None:
    """logout
    Remove the tokens from this machine."""
    CC98().logout()  # the real one, even while the demo is on
    show_note(
        say(
            "Logged out: this machine keeps no token for the real forum.",
            "已退出：本机不再保留真实论坛的登录令牌。",
        )
    )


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
        raise InvalidArgumentError(
            say(
                "Write %pathfinder forum on, only or off.",
                "请写 %pathfinder forum on、only 或 off。",
            )
        )
    if choice != "off":
        show_note(POSTS_GO_TO_THE_MODEL.say())
        is_agreed = (
            agree
            or session.demo
            or ask(say("word yes, to agree", "“同意”二字")).strip().lower() in _YES
        )
        if not is_agreed:
            raise InvalidArgumentError(
                say("The forum stays closed to the model.", "论坛仍不对模型开放。")
            )
    session.use_forum(cast(ForumUse, choice))


_ACCOUNT = Commands("%cc98", (_login, _import_session, _logout, _status))
FORUM = QueryMagic("%cc98", CC98, _ACCOUNT)
