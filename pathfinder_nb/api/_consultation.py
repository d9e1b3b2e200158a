"""`pf.Consultation`."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import pandas as pd

from ..consultation._items import Board
from ..consultation._log import Log
from ..consultation._state import Turn
from ..core._errors import InvalidArgumentError, PathfinderError, SettingsError
from ..core._loop import run
from ..core._settings import load_settings
from ._coursescope import CourseScope

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from ..views._workbench import Views, Workbench

LONGEST_QUESTION = 20_000
HOW_TO_SET_A_MODEL = (
    "No model is set. Put your provider's key in its environment variable, such as "
    "DEEPSEEK_API_KEY, and name the model: %config Pathfinder.model = 'deepseek:deepseek-flash', "
    "or set PATHFINDER_MODEL. For a local one, use 'ollama:NAME' with OLLAMA_BASE_URL. "
    "Queries and charts need no model."
)


class Consultation:
    """A conversation with a model that looks things up and keeps a board of its findings.

    Shown in a notebook, it is the workbench.

    Args:
        model: A pydantic-ai model, or its name; by default the setting at each question.
        coursescope: Where to look things up; by default `CourseScope()`.
    """

    def __init__(
        self, model: Model | str | None = None, coursescope: CourseScope | None = None
    ) -> None:
        if not isinstance(coursescope, CourseScope | None):
            raise InvalidArgumentError("coursescope must be a pf.CourseScope.")
        self._model = model
        self._coursescope = coursescope or CourseScope()
        self._log = Log()
        self._asking = threading.Lock()
        self._views: Views | None = None

    @property
    def board(self) -> Board:
        """The `plan`, `conclusions`, `follow_ups` and `doubts` as they stand."""
        return self._log.state.board

    @property
    def evidence(self) -> Mapping[str, pd.DataFrame]:
        """A copy of each result by its id, with rows numbered from 1 as they are cited."""
        return _Frames(self._log.frames)

    def ask(self, question: str) -> Turn:
        """Research a question. The turn's `status` says whether its `text` is an answer."""
        return self._ask(question)

    def __repr__(self) -> str:
        state = self._log.state
        return f"<Consultation: questions {len(state.turns)}, evidence {len(state.evidence)}>"

    def _ipython_display_(self) -> None:
        self._new_view()._ipython_display_()

    def _ask(self, question: str, *, shown: bool = False) -> Turn:
        question = _checked(question)
        model = self._resolved_model()
        from ..consultation._agent import run_turn

        if not self._asking.acquire(blocking=False):
            raise PathfinderError("This consultation is still answering another question.")
        try:
            if shown:
                self._new_view(self._log.state.turn + 1)._ipython_display_()
            turn = run_turn(self._log, model, self._coursescope._client, question)
            run(turn, on_tick=lambda: self._views.refresh() if self._views else None)
            return self._log.state.turns[-1]
        finally:
            self._asking.release()
            if self._views:
                self._views.end_turn()

    def _new_view(self, turn: int | None = None) -> Workbench:
        from ..views._workbench import Views

        self._views = self._views or Views(self._log)
        return self._views.new(turn)

    def _model_setting(self) -> Model | str | None:
        return self._model or load_settings().model

    def _resolved_model(self) -> Model:
        model = self._model_setting()
        if not model:
            raise SettingsError(HOW_TO_SET_A_MODEL)
        # Imported late: pydantic-ai takes longer to load than everything else together.
        from ..consultation._models import resolve_model

        return resolve_model(model)


def _checked(question: object) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InvalidArgumentError("The question must be text, and not empty.")
    if len(question) > LONGEST_QUESTION:
        raise InvalidArgumentError(f"A question has at most {LONGEST_QUESTION:,} characters.")
    return question.strip()


class _Frames(Mapping[str, pd.DataFrame]):
    def __init__(self, frames: Mapping[str, pd.DataFrame]) -> None:
        self._frames = frames

    def __getitem__(self, evidence_id: str) -> pd.DataFrame:
        if evidence_id not in self._frames:
            raise KeyError(f"{evidence_id!r} has no frame; there are {', '.join(self) or 'none'}")
        return self._frames[evidence_id].copy()

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._frames))

    def __len__(self) -> int:
        return len(self._frames)

    def __repr__(self) -> str:
        return repr({id_: f"{len(frame)} rows" for id_, frame in self._frames.items()})
