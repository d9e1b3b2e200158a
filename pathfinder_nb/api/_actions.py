"""What a click in the workbench does. Each public method answers the request of its name."""

from __future__ import annotations

from typing import Any

from ..consultation.briefs._request import BriefRequest
from ..consultation.briefs._suggestions import examples, suggest
from ..core._errors import InvalidArgumentError
from ..core._secrets import is_public_binder
from ..core.text._language import Language
from ..views.workbench._evidence_page import evidence_page
from ..views.workbench._visuals import report_error
from ..views.workbench._workbench import Views, Workbench
from ._engine import Engine
from ._runner import Job


def views_of(engine: Engine) -> Views:
    if engine.runner.views is None:
        engine.runner.views = Views(
            engine.log, engine.screen, lambda view, request: Actions(engine, view)._do(request)
        )
    return engine.runner.views


class Actions:
    def __init__(self, engine: Engine, view: Workbench) -> None:
        self._engine, self._view, self._log = engine, view, engine.log

    def _do(self, request: dict[str, Any]) -> object:
        name = request.pop("action")
        if name.startswith("_") or not hasattr(self, name):
            raise InvalidArgumentError("The page is older than the kernel. Reload it.")
        return getattr(self, name)(**request)

    def offer(self, text: str = "") -> dict[str, Any] | None:
        """What to show in place of an answer; None if there is a model to ask."""
        engine = self._engine
        if engine.has_model:
            return None
        fitting = suggest(text, forum=engine.connections.sources().has_opt_in) if text else []
        briefs = fitting or examples(demo=engine.is_demo)
        return {
            "lead": "fitting_briefs" if fitting else "no_fitting_brief" if text else "no_model",
            "briefs": [{"brief": b, "about": BriefRequest.of(**b).about} for b in briefs],
            "public": is_public_binder(),
        }

    def ask(self, text: str) -> dict[str, Any] | None:
        offer = self.offer(text[:2_000])
        if offer is None:
            self._start(self._engine.asking(text))
        return offer

    def reply(self, text: str) -> None:
        self._start(self._engine.replying(text))

    def brief(self, brief: dict[str, Any], language: Language) -> None:
        self._start(self._engine.briefing(BriefRequest.of(**brief), language))

    def stop(self) -> None:
        """Also lets a cell that is waiting for an answer end."""
        self._engine.stop()

    def correct(self, id: str, text: str) -> None:
        self._engine.correct(id, text)

    def save_item(self, section: str, id: str | None, fields: dict[str, Any]) -> None:
        if id is None:
            self._engine.add(section, fields)
        else:
            self._engine.edit(id, fields)

    def remove_item(self, id: str) -> None:
        self._engine.remove(id)

    def rows(self, id: str, language: Language, **place: Any) -> dict[str, Any]:
        if id not in self._log.frames:
            raise InvalidArgumentError(f"There is no evidence {id[:20]}.")
        evidence = self._log.state.evidence[id]
        made_by = f"  # from {' '.join(str(evidence.lookup).split())}" if evidence.lookup else ""
        name = self._engine.screen.name
        opened = f'c = %pathfinder workbench "{name}"' if name else ""
        python = f'{opened}\nc.evidence["{id}"]{made_by}'.lstrip()
        return evidence_page(evidence, self._log.frames[id], language, **place) | {"python": python}

    def render_failed(self, section: str, error: str) -> None:
        report_error(self._log, self._engine.screen, section, str(error))

    def _start(self, job: Job) -> None:
        self._engine.runner.start(job, lambda: self._view.adopt(self._log.state.turn))
