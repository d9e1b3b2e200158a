"""The `%pathfinder` commands that work on consultations."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import pandas as pd

from ....api._keys import ask_for_key
from ....core._errors import InvalidArgumentError
from ....core._privacy import Personal
from ....core.text._language import say
from .._output import show_note
from .._turns import show_turn
from ..parsing._command import Context
from ..parsing._words import Word, phrase

if TYPE_CHECKING:
    from ....api._engine import Engine


def _workbench(context: Context, name: Word | None = None, *, dock: bool = False) -> object:
    """workbench [NAME] [--dock]
    Show the consultation, here or at the right. `c = %pathfinder workbench` gives it to Python."""
    named = phrase([name]) if name else None
    if not dock:
        return context.session.consultation(named)
    context.session.dock(named)
    return None


def _reply(context: Context, text: Annotated[str, Personal]) -> None:
    """reply TEXT
    Answer the clarifying question, in your own words or by an option's number."""

    engine = context.session.engine()
    show_turn(context, engine, engine.replying(text))


def _answers(context: Context) -> pd.DataFrame:
    """answers
    List what you have answered so far."""
    return context.session.consultation().answers


def _correct(context: Context, evidence_id: str, text: Annotated[str, Personal]) -> None:
    """correct ID TEXT
    Replace one of your answers."""
    new_id = context.session.consultation().correct(evidence_id, text)
    show_note(say(f"Your answer is now {new_id}.", f"你的回答现在是 {new_id}。"))


def _new(context: Context, name: Word | None = None) -> None:
    """new [NAME]
    Start a new consultation. The earlier ones are kept."""
    started = context.session.add(phrase([name]) if name else None)
    show_note(
        say(
            f"The next question starts a new consultation, {started}.",
            f"下一个问题将开始新的咨询：{started}。",
        )
    )


def _use(context: Context, name: Word) -> None:
    """use NAME
    Go back to a consultation."""
    context.session.use(phrase([name]))


def _list(context: Context) -> pd.DataFrame:
    """list
    List the consultations in this kernel."""
    session = context.session
    rows = [
        (name, name == session.name_in_use, len(each.turns), _source_names(session.engine(name)))
        for name, each in session.consultations.items()
    ]
    return pd.DataFrame(rows, columns=["name", "in_use", "questions", "source"]).set_index("name")


def _source_names(engine: Engine) -> str:
    return ", ".join(map(repr, engine.connections.services()))


def _fork(context: Context, name: Word | None = None, *, step: list[Word] | None = None) -> None:
    """fork [NAME] [--step N]
    Go on in a copy of the consultation, as of now or of a step in its history."""
    if step and not phrase(step).isdecimal():
        raise InvalidArgumentError(
            say(
                "--step takes a number from the consultation's history.",
                "--step 后面应是咨询历史中的步骤编号。",
            )
        )
    copy = context.session.consultation().fork(int(phrase(step)) if step else None)
    named = context.session.add(phrase([name]) if name else None, copy)
    show_note(say(f"Now in the copy {named}.", f"现在使用的是副本 {named}。"))


def _save(context: Context, first: Word, *rest: Word) -> None:
    """save FILE
    Save the consultation, with its evidence and your answers."""
    context.session.consultation().save(path := phrase([first, *rest]))
    show_note(say(f"Saved to {path}.", f"已保存到 {path}。"))


def _load(context: Context, first: Word, *rest: Word, name: list[Word] | None = None) -> object:
    """load FILE [--name NAME]
    Open a saved consultation, and go on in it."""
    path = phrase([first, *rest])
    return context.session.load(path, phrase(name) if name else Path(path).stem)


def _recheck(context: Context) -> pd.DataFrame:
    """recheck
    Run the consultation's queries again, and show which cited figures have changed."""
    return context.session.consultation().recheck()


def _key(_: Context, text: str = "") -> None:
    """key
    Type the model's API key, unseen. It is kept in the kernel's memory only."""
    if text:
        raise InvalidArgumentError(
            say(
                "Write only %pathfinder key. A key on this line is saved with the notebook: "
                "delete it.",
                "请只写 %pathfinder key。写在这一行的密钥会随笔记本保存，请把它删掉。",
            )
        )
    ask_for_key()
    show_note(say("The key is kept until the kernel stops.", "密钥会保留到内核停止为止。"))


COMMANDS = (
    _workbench,
    _reply,
    _answers,
    _correct,
    _new,
    _use,
    _list,
    _fork,
    _save,
    _load,
    _recheck,
    _key,
)
