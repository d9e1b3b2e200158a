"""`%cc98`, and the same commands in a terminal."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import cast

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.settings import ask
from ..sources.cc98.service import CC98, POSTS_GO_TO_THE_MODEL
from .binder import Commands, Context, Word, phrase, show_note, split_words
from .session import ForumUse, Session
from .source_commands import QueryMagic

# `%cc98`, and the opt-in to sharing posts with a model.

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


# `pathfinder-nb cc98`: the `%cc98` commands, in a terminal.

# A post must not be able to move the cursor or retitle the window.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def run_cc98(arguments: Sequence[str]) -> None:
    """It also takes --demo, and --json for every column."""
    session = Session(demo="--demo" in arguments)
    words = [each for each in arguments if each not in ("--demo", "--json")]
    # The shell has split the line already, so a word with spaces goes in whole.
    whole = {f"word{n}": word for n, word in enumerate(words) if re.search(r"[\s$#{]", word)}
    line = " ".join(f"$word{n}" if f"word{n}" in whole else word for n, word in enumerate(words))
    result = FORUM.run(Context(session, whole), line)
    if isinstance(result, pd.DataFrame) and "--json" in arguments:
        print(result.to_json(orient="records", date_format="iso", force_ascii=False))
    elif isinstance(result, pd.DataFrame):
        print(_CONTROLS.sub("", _listing(result)))
    elif result is not None:
        print(json.dumps(result, default=str, ensure_ascii=False))


def _listing(frame: pd.DataFrame) -> str:
    if "floor" in frame:
        layout = "#{floor} {author}  {url}\n{content}\n"
    elif "match" in frame:
        layout = "{topic_id}  {title}  ({match})  {url}"
    else:
        layout = "{board_id}  {board}  ({group})"
    rows = frame.astype(object).fillna("").to_dict("records")
    return "\n".join(layout.format_map({str(k): v for k, v in row.items()}) for row in rows)
