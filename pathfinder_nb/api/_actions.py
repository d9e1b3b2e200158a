"""What a click in the workbench does. Each public method answers the request of its name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..consultation.briefs._request import BriefRequest
from ..consultation.briefs._suggestions import examples, suggest
from ..core._errors import InvalidArgumentError
from ..core._secrets import is_public_binder
from ..core.text._language import Language
from ..views._evidence_page import evidence_page
from ..views._visuals import report_error
from ..views._workbench import Workbench
from ._runner import Job

if TYPE_CHECKING:
    from ._consultation import Consultation


class Actions:
    def __init__(self, consultation: Consultation, view: Workbench) -> None:
        self._consultation, self._view, self._log = consultation, view, consultation._log

    def _do(self, request: dict[str, Any]) -> object:
        name = request.pop("action")
        if name.startswith("_") or not hasattr(self, name):
            raise InvalidArgumentError("The page is older than the kernel. Reload it.")
        return getattr(self, name)(**request)

    def offer(self, text: str = "") -> dict[str, Any] | None:
        """What to show in place of an answer; None if there is a model to ask."""
        consultation = self._consultation
        if consultation._model_setting():
            return None
        fitting = suggest(text, forum=consultation._cc98 is not None) if text else []
        briefs = fitting or examples(demo=consultation._is_demo)
        return {
            "lead": "fitting_briefs" if fitting else "no_fitting_brief" if text else "no_model",
            "briefs": [{"brief": b, "about": BriefRequest.of(**b).about} for b in briefs],
            "public": is_public_binder(),
        }

    def ask(self, text: str) -> dict[str, Any] | None:
        offer = self.offer(text[:2_000])
        if offer is None:
            self._start(self._consultation._asking(text))
        return offer

    def reply(self, text: str) -> None:
        self._start(self._consultation._replying(text))

    def brief(self, brief: dict[str, Any], language: Language) -> None:
        self._start(self._consultation._briefing(BriefRequest.of(**brief), language))

    def stop(self) -> None:
        """Also lets a cell that is waiting for an answer end."""
        self._consultation.stop()

    def correct(self, id: str, text: str) -> None:
        self._consultation.correct(id, text)

    def save_item(self, section: str, id: str | None, fields: dict[str, Any]) -> None:
        if id is None:
            self._consultation.add(section, **fields)
        else:
            self._consultation.edit(id, **fields)

    def remove_item(self, id: str) -> None:
        self._consultation.remove(id)

    def rows(self, id: str, language: Language, **place: Any) -> dict[str, Any]:
        if id not in self._log.frames:
            raise InvalidArgumentError(f"There is no evidence {id[:20]}.")
        evidence = self._log.state.evidence[id]
        made_by = f"  # from {' '.join(str(evidence.lookup).split())}" if evidence.lookup else ""
        python = f'{self._consultation._opened_by}\nc.evidence["{id}"]{made_by}'.lstrip()
        return evidence_page(evidence, self._log.frames[id], language, **place) | {"python": python}

    def render_failed(self, section: str, error: str) -> None:
        report_error(self._log, section, str(error))

    def _start(self, job: Job) -> None:
        self._consultation._runner.start(job, lambda: self._view._adopt(self._log.state.turn))
