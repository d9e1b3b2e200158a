"""A plan in a user's hands: a DataFrame that shows itself as a board, and can be changed."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import pandas as pd

from ..analysis.planning._catalogs import AnyCatalog
from ..analysis.planning._planning import PlanSources, make_plan
from ..analysis.planning._request import PlanRequest, WhatIf
from ..analysis.planning.describing._professors import with_professors
from ..analysis.planning.describing._summary import NO_SEASONS
from ..core._errors import InvalidArgumentError, PathfinderWarning
from ..core._files import path_of, write_file
from ..core._loop import run
from ..core._privacy import Personal
from ..core.frames._info import info
from ..core.queries._service import Service, client_of, default_service, is_demo
from ..core.text._language import Language, current_language, say, speaking
from ..sources.catalog._service import Catalog
from ..sources.coursescope._client import Client
from ..sources.grades._service import Grades
from ._coursescope import CourseScope

if TYPE_CHECKING:
    from ..views.plan._board import PlanBoard

_ServiceT = TypeVar("_ServiceT", bound=Service[Any])


@dataclass(frozen=True)
class Planner:
    sources: PlanSources
    reviews_when_shown: Client | None
    """Professors cost a request a course, so unless asked for they wait for a board or a page."""
    language: Language

    def plan(self, request: PlanRequest) -> Plan:
        with speaking(self.language):
            return self._wrapped(run(make_plan(request, self.sources)), request)

    def plan_to_show(self, request: PlanRequest) -> Plan:
        return self.completed(self.plan(request), request)

    def completed(self, plan: Plan, request: PlanRequest) -> Plan:
        if self.reviews_when_shown is None or plan.empty:
            return plan
        with speaking(self.language):
            return self._wrapped(run(with_professors(plan, self.reviews_when_shown)), request)

    def _wrapped(self, frame: pd.DataFrame, request: PlanRequest) -> Plan:
        plan = Plan(frame.copy())
        plan.attrs = frame.attrs
        vars(plan)["_making"] = _Making(self, request, frame)
        return plan


@dataclass
class _Making:
    planner: Planner
    request: PlanRequest
    rows: pd.DataFrame
    """As they were made, to tell whether the plan has been edited since."""
    board: PlanBoard | None = None


class Plan(pd.DataFrame):
    """A row a course, in term order. A filtered, sorted or copied one is a plain DataFrame."""

    @property
    def board(self) -> PlanBoard:
        """The widget. After changes on it, `board.plan` is the plan that it shows."""
        from ..views.plan._board import PlanBoard

        making = self._made()
        if making.board is None:
            planner, request = making.planner, making.request
            shown = planner.completed(self, request)
            making.board = PlanBoard(shown, request, planner.plan_to_show, planner.language)
        return making.board

    def what_if(self, **changes: Annotated[object, Personal]) -> Plan:
        """This plan with a further `pin`, `ban`, `move`, `summer`, `fail` or `cautious`."""
        making = self._made()
        changed = making.planner.plan(making.request.changed_by(WhatIf.of(**changes)))
        warn_of_limits(changed)
        return changed

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write one page to print (.html), or a workbook (.xlsx)."""
        from ..views.plan._export import FORMATS

        target, making = path_of(path), self._made()
        write = FORMATS.get(target.suffix.lower().removeprefix("."))
        if write is None:
            raise InvalidArgumentError(
                say(
                    "A plan is exported as .html, which is one page to print, or as .xlsx.",
                    "计划可以导出为 .html（可打印的单页）或 .xlsx。",
                )
            )
        shown = making.planner.completed(self, making.request)
        write_file(target, write(shown, making.planner.language))
        return target

    def _is_as_made(self) -> bool:
        making = vars(self).get("_making")
        return making is not None and bool(making.rows.equals(self))

    def _made(self) -> _Making:
        if not self._is_as_made():
            raise InvalidArgumentError(
                say(
                    "This plan was edited or read from a file, so its reasons may no longer hold. "
                    "Make it again, with pin, ban or move for your changes.",
                    "这份计划被修改过或是从文件读取的，其中的理由可能已不成立。"
                    "请重新生成，并用 pin、ban 或 move 表达你的调整。",
                )
            )
        making: _Making = vars(self)["_making"]
        return making

    def _display_(self) -> object:
        """marimo's way to show an object."""
        return self.board if self._is_as_made() else pd.DataFrame(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._display_())


def planner(catalog: object, grades: object, reviews: object) -> Planner:
    """The professors are by default the catalog's own, if it is CourseScope or the demo's."""
    clients = PlanSources(
        catalog_client(catalog),
        None if grades is None else client_of(_checked("grades", grades, Grades)),
    )
    if reviews is not None:
        given = _checked("reviews", reviews, CourseScope)
        return Planner(replace(clients, reviews=client_of(given)), None, current_language())
    own = catalog if isinstance(catalog, CourseScope) else None
    if isinstance(catalog, Catalog) and is_demo(catalog):
        own = default_service(CourseScope, demo=True)
    return Planner(clients, client_of(own) if own else None, current_language())


def catalog_client(catalog: object) -> AnyCatalog:
    if isinstance(catalog, CourseScope):
        return client_of(catalog)
    return client_of(_checked("catalog", catalog, Catalog))


def _checked(name: str, given: object, kind: type[_ServiceT]) -> _ServiceT:
    if not isinstance(given, kind):
        wanted = "pf.Catalog / pf.CourseScope" if kind is Catalog else f"pf.{kind.__name__}"
        raise InvalidArgumentError(
            say(
                f"{name} takes a {wanted}, not a {type(given).__name__}.",
                f"{name} 须是 {wanted}，而不是 {type(given).__name__}。",
            )
        )
    return given


def warn_of_limits(plan: Plan) -> None:
    """Only what is out of the ordinary. The board and `pf.info` have every note."""
    about = info(plan)
    notes = [about.stop_reason] if about.stop_reason else []
    if about.details["has_only_coursescope"] and not plan.empty:
        notes.append(NO_SEASONS.say())
    for note in notes:
        warnings.warn(note, PathfinderWarning, stacklevel=3)
