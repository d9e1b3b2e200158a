"""`%consult` and `%%consult`."""

from __future__ import annotations

from ..api._consultation import HOW_TO_SET_A_MODEL
from ..core._errors import PathfinderError
from ._notebook import Notebook
from ._output import show_help, show_note


def consult(notebook: Notebook, line: str, cell: str) -> None:
    question = f"{line}\n{cell}".strip()
    if question in ("", "--help", "-h"):
        show_help(
            "%consult QUESTION, or %%consult with the question in the cell",
            "A model researches the question and fills the workbench.",
            {},
        )
        return
    consultation = notebook.consultation()
    if not consultation._model_setting():
        # Not an error, so that Run All goes on to the cells that need no model.
        show_note(HOW_TO_SET_A_MODEL)
        return
    turn = consultation._ask(question, shown=True)
    if turn.status == "failed":
        raise PathfinderError(turn.text)
