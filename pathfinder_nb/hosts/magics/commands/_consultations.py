"""The `%pathfinder` commands that work on consultations."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from ....core._errors import InvalidArgumentError, SettingsError
from ....core._model_name import ModelName
from ....core._secrets import ask
from ....core._settings import load_settings
from .._output import show_note
from .._turns import show_turn
from ..parsing._command import Context
from ..parsing._words import Word, phrase


def _workbench(context: Context, name: Word | None = None, *, dock: bool = False) -> object:
    """workbench [NAME] [--dock]
    Show the consultation, here or at the right. `c = %pathfinder workbench` gives it to Python."""
    consultation = context.notebook.consultation(phrase([name]) if name else None)
    if not dock:
        return consultation
    from ....views import _dock

    _dock.dock(consultation._views.live_only())
    return None


def _reply(context: Context, text: str) -> None:
    """reply TEXT
    Answer the clarifying question, in your own words or by an option's number."""

    consultation = context.notebook.consultation()
    show_turn(context.notebook, consultation, consultation._replying(text))


def _answers(context: Context) -> pd.DataFrame:
    """answers
    List what you have answered so far."""
    return context.notebook.consultation().answers


def _correct(context: Context, evidence_id: str, text: str) -> None:
    """correct ID TEXT
    Replace one of your answers."""
    show_note(f"Your answer is now {context.notebook.consultation().correct(evidence_id, text)}.")


def _new(context: Context, name: Word | None = None) -> None:
    """new [NAME]
    Start a new consultation. The earlier ones are kept."""
    started = context.notebook.add(phrase([name]) if name else None)
    show_note(f"The next question starts a new consultation, {started}.")


def _use(context: Context, name: Word) -> None:
    """use NAME
    Go back to a consultation."""
    context.notebook.use(phrase([name]))


def _list(context: Context) -> pd.DataFrame:
    """list
    List the consultations in this kernel."""
    notebook = context.notebook
    rows = [
        (name, name == notebook.name_in_use, len(each.turns), each._source_names)
        for name, each in notebook.consultations.items()
    ]
    return pd.DataFrame(rows, columns=["name", "in_use", "questions", "source"]).set_index("name")


def _fork(context: Context, name: Word | None = None, *, step: list[Word] | None = None) -> None:
    """fork [NAME] [--step N]
    Go on in a copy of the consultation, as of now or of a step in its history."""
    if step and not phrase(step).isdecimal():
        raise InvalidArgumentError("--step takes a number from the consultation's history.")
    copy = context.notebook.consultation().fork(int(phrase(step)) if step else None)
    show_note(f"Now in the copy {context.notebook.add(phrase([name]) if name else None, copy)}.")


def _save(context: Context, first: Word, *rest: Word) -> None:
    """save FILE
    Save the consultation, with its evidence and your answers."""
    context.notebook.consultation().save(path := phrase([first, *rest]))
    show_note(f"Saved to {path}.")


def _load(context: Context, first: Word, *rest: Word, name: list[Word] | None = None) -> object:
    """load FILE [--name NAME]
    Open a saved consultation, and go on in it."""
    from ....api._consultation import Consultation

    path = phrase([first, *rest])
    loaded = Consultation.load(path)
    if loaded._log.state.campus is None:
        loaded._coursescope = context.notebook.coursescope()
    context.notebook.add(phrase(name) if name else Path(path).stem, loaded)
    return loaded


def _export(
    context: Context,
    first: Word,
    *rest: Word,
    keep_forum: bool = False,
    keep_personal: bool = False,
) -> None:
    """export FILE [--keep-forum] [--keep-personal]
    Write a report (.html, .md) or the evidence (.xlsx), safe to share unless a flag says not."""
    omissions = context.notebook.consultation().export(
        phrase([first, *rest]), keep_forum=keep_forum, keep_personal=keep_personal
    )
    show_note(repr(omissions))


def _recheck(context: Context) -> pd.DataFrame:
    """recheck
    Run the consultation's queries again, and show which cited figures have changed."""
    return context.notebook.consultation().recheck()


def _key(_: Context, text: str = "") -> None:
    """key
    Type the model's API key, unseen. It is kept in the kernel's memory only."""
    if text:
        raise InvalidArgumentError(
            "Write only %pathfinder key. A key on this line is saved with the notebook: delete it."
        )
    if not (model := load_settings().model):
        raise SettingsError("Name the model first, with %config Pathfinder.model.")
    name = ModelName.parse(model)
    key = ask(f"API key for {name}", hidden=True).strip()
    from ....consultation.agent._models import remember_key

    remember_key(name, key)
    show_note("The key is kept until the kernel stops.")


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
    _export,
    _recheck,
    _key,
)
