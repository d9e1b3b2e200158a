"""A cell's changes to its board, kept so that a new kernel can go on from them.

They are in the metadata of the board's static output, and so travel with the notebook. Running a
cell clears its outputs, and an autosave may follow at once, so a spare copy is kept on this
machine. That also covers changes that were never saved. The newer of the two counts.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import platformdirs
from pydantic import BaseModel, Field, ValidationError

from ..core.errors import FileError
from ..core.files import LARGEST_FILE, checksum, read_file, write_file
from ..core.settings import load_settings
from ..core.shell import Cell
from ..planning.request import PlanRequest
from .plan_changes import Edits

METADATA_KEY = "pathfinder_nb_board"

_SECONDS_KEPT = 30 * 86_400


class Kept(BaseModel, frozen=True):
    version: Literal[1] = 1
    request: str
    """The `fingerprint` of what the changes were made to."""
    changes: Edits
    at: float = Field(default_factory=time.time)


def fingerprint(request: PlanRequest, plan: pd.DataFrame) -> str:
    """The plan stands for the rest: a major's rule, the cell's what-ifs and the catalog."""
    student = request.student
    asked = [request.targets, str(request.calendar(1)[0]), request.max_units, request.major]
    rows = plan[["term", "course", "change"]].to_csv(index=False, lineterminator="\n")
    return checksum([asked, student.record.to_text(), student.stated_gpa, rows])[:16]


@dataclass(frozen=True)
class CellMemory:
    notebook: Path
    """Where the front end does not name it, its folder."""
    cell_id: str

    @classmethod
    def of_running_cell(cls) -> CellMemory | None:
        cell = Cell.running()
        if cell is None or cell.id is None:
            return None
        return cls(Path(os.getenv("JPY_SESSION_NAME") or Path.cwd()), cell.id)

    def recall(self) -> list[Kept]:
        """Newest first. What is damaged, or from a later version, is passed over."""
        found = []
        for stored in [*self._in_notebook(), *self._spare_copies()]:
            with suppress(ValidationError):
                found.append(Kept.model_validate(stored))
        return sorted(found, key=lambda kept: kept.at, reverse=True)

    def keep(self, kept: Kept) -> None:
        """The notebook has them too, so a folder that cannot be written stops nothing."""
        with suppress(FileError, OSError):
            (folder := _folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
            path = folder / f"{self._name}-{kept.request}.json"
            write_file(path, kept.model_dump_json().encode())

    @property
    def _name(self) -> str:
        return checksum([str(self.notebook), self.cell_id])[:16]

    def _in_notebook(self) -> Iterator[object]:
        with suppress(LookupError, AttributeError, TypeError):
            for cell in _json_at(self.notebook)["cells"]:
                if cell.get("id") == self.cell_id:
                    yield from (o.get("metadata", {}).get(METADATA_KEY) for o in cell["outputs"])

    def _spare_copies(self) -> Iterator[object]:
        """Any that is old is deleted, as it may tell of a student."""
        for path in _folder().glob("*.json"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _SECONDS_KEPT:
                    path.unlink()
                elif path.name.startswith(self._name):
                    yield _json_at(path)


def _folder() -> Path:
    data = load_settings().data_dir or platformdirs.user_data_path("pathfinder-nb")
    return data.expanduser() / "boards"


def _json_at(path: Path) -> Any:
    try:
        return json.loads(read_file(path, LARGEST_FILE))
    except (FileError, ValueError, RecursionError):
        return None
