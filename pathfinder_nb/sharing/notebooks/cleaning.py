"""A copy of a notebook that holds only what is known to be public, or what its author passed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from ...advice.public_text import Names, is_public
from ...core.codes import parse_code
from ...core.errors import FileError
from ...core.files import read_file
from ...core.language import Phrase
from ...core.majors import fields
from ...core.privacy import OutputRecord, output_record
from ...demo.campus import invented_campus
from ..omissions import Omissions, Secrets
from .dependents import StandIns, private_cells
from .passing import Json, is_passed, tag_for, tag_of
from .public_code import fed_variables, is_public_code, is_public_name, listed
from .statements import statements_in

MAY_FAIL = "raises-exception"
"""The tag with which Jupyter goes on past a cell's error."""

_LARGEST_FILE = 200 * 2**20
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_KNOWN_TAG = re.compile(
    rf"{MAY_FAIL}|skip-execution|parameters|(hide|remove)-(cell|input|output)|passed-[\da-f]{{12}}"
)
_WIDGET = "application/vnd.jupyter.widget-view+json"
_TOPIC_LINK = re.compile(r"https://www\.cc98\.org/topic/\d+(?:/\d+#\d+)?")
_FORUM = re.compile("cc98|forum", re.IGNORECASE)
_UNREADABLE = (ValueError, LookupError, AttributeError, TypeError, RecursionError)

_DAMAGED = Phrase(
    "{path} is damaged, or not a Jupyter notebook.", "{path} 已损坏，或者不是 Jupyter 笔记本。"
)
_HELD = Phrase("# A cell was left out for sharing.", "# 为了分享，这里略去了一个单元格。")
_NO_OUTPUT = Phrase(
    "This output was left out for sharing. Run the cell to see your own.",
    "为了分享，这段输出已略去。运行这个单元格即可看到你自己的结果。",
)


class Original:
    """A notebook as its author saved it. Cells count from 1."""

    def __init__(self, path: Path) -> None:
        self.path, data = path, read_file(path, _LARGEST_FILE)
        try:
            self.notebook: Json = nbformat.reads(json.dumps(json.loads(data)), 4)  # type: ignore[no-untyped-call]
            self.cells: dict[int, Json] = dict(enumerate(self.notebook["cells"], 1))
            code = {n: cell for n, cell in self.cells.items() if cell["cell_type"] == "code"}
            read = {number: statements_in(cell["source"]) for number, cell in code.items()}
            outputs = (each for cell in code.values() for each in cell.get("outputs", ()))
            self.stamps = list(filter(None, map(_stamp, outputs)))
            for holder in (self.notebook, *self.cells.values()):
                holder["metadata"] = dict(holder.get("metadata", {}))
        except (*_UNREADABLE, nbformat.ValidationError):
            raise FileError(_DAMAGED.say(path=path)) from None
        self._unread = {number for number, each in read.items() if each is None}
        self.code = {number: each or [] for number, each in read.items()}
        self.fed = fed_variables([each for found in self.code.values() for each in found])
        self._names, self._with_people = _resolved_names(self.stamps)

    def held(self) -> list[int]:
        unpassed = (n for n, cell in self.cells.items() if not is_passed(cell, tag_of(cell)))
        return [number for number in unpassed if not self._is_public(number)]

    @property
    def is_name_held(self) -> bool:
        name = re.sub(r"[\s.()-]", "_", self.path.stem)
        is_known = is_public_name(name, self._names, listed("file_words"))
        return not (is_known or is_passed(self.notebook, tag_for(self.path.name)))

    def _is_public(self, number: int) -> bool:
        cell = self.cells[number]
        if number not in self.code:
            text = re.sub(r"[#*_`>|]|^\s*-", " ", cell["source"], flags=re.MULTILINE)
            return not cell.get("attachments") and is_public(text, self._names)
        is_known = (is_public_code(s, self._with_people, self.fed) for s in self.code[number])
        return number not in self._unread and "#" not in cell["source"] and all(is_known)


@dataclass
class Copy:
    name: str
    held: list[int]
    private: set[int] = field(default_factory=set)
    """Cells that are published, but use something that may be a student's."""
    not_run: list[int] = field(default_factory=list)
    """Cells that are shown as plain text, as they need a variable of one that was held back."""
    cells: list[Json] = field(default_factory=list)

    @property
    def notebook(self) -> Json:
        # The rest of the metadata holds widget state, which is a second copy of every consultation.
        metadata = {"kernelspec": _KERNEL}
        return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": self.cells}


def safe_copy(original: Original, omissions: Omissions) -> Copy:
    """A class that `omissions` does not count is kept."""
    copy = Copy(original.path.name, [])
    if omissions.personal is not None:
        copy = Copy("notebook.ipynb" if original.is_name_held else copy.name, original.held())
        is_stamped = any("personal" in each.holds for each in original.stamps)
        has_a_student = is_stamped or not original.code.keys().isdisjoint(copy.held)
        copy.private = private_cells(original.code, copy.held, has_a_student=has_a_student)
        omissions.personal += len(copy.held)
    outputs, stand_ins = (
        _Outputs(original, omissions),
        StandIns(original.code, copy.held, original.fed),
    )
    for number, cell in original.cells.items():
        kept = _bare(number, cell, *[MAY_FAIL] * (number in copy.private))
        if number not in original.code:
            copy.cells += [] if number in copy.held else [kept]
        elif number in copy.held:
            lines = [_HELD.say(), *stand_ins.instead_of(number)]
            copy.cells.append(code_cell(f"for-{number}", "\n".join(lines)))
        elif stand_ins.can_run(number) or not copy.held:
            shown = outputs.of(cell, is_private=number in copy.private)
            copy.cells.append(
                kept | {"execution_count": cell.get("execution_count"), "outputs": shown}
            )
        else:
            copy.not_run.append(number)
            copy.cells.append(kept | {"cell_type": "raw"})
            if lines := stand_ins.instead_of(number):
                copy.cells.append(code_cell(f"for-{number}", "\n".join(lines)))
    secrets = Secrets(_strings(original.notebook["cells"]))
    copy.cells = _mapped(copy.cells, secrets.scrubbed)
    omissions.secrets = secrets.count
    return copy


class _Outputs:
    """An output stays only if we stamped it, and with no class but those that are kept."""

    def __init__(self, original: Original, omissions: Omissions) -> None:
        self._omissions, self._kept = omissions, {"public", "picked"}
        self._kept |= {kind for kind in ("forum", "personal") if getattr(omissions, kind) is None}
        has_forum = any(_FORUM.search(cell["source"]) for cell in original.cells.values())
        self._unstamped = {"personal", "forum"} if has_forum else {"personal"}

    def of(self, cell: Json, *, is_private: bool) -> list[Json]:
        shown, links, reasons = [], [], set[str]()
        for output in cell.get("outputs", ()):
            if _WIDGET in output.get("data", {}):  # it is empty without the widget state
                continue
            stamp = _stamp(output)
            holds = {*(stamp.holds if stamp else self._unstamped), *["personal"] * is_private}
            if not (barred := holds - self._kept):
                shown.append(dict(output))
            elif barred == {"forum"}:
                links += _TOPIC_LINK.findall(" ".join(_strings(output)))
            reasons |= barred
        for kind in reasons & {"forum", "personal"}:
            setattr(self._omissions, kind, getattr(self._omissions, kind) + 1)
        note = "\n".join([_NO_OUTPUT.say(), *dict.fromkeys(links)])
        return shown + [{"output_type": "stream", "name": "stdout", "text": note}] * bool(reasons)


def _stamp(output: Json) -> OutputRecord | None:
    """It is at the top of an output's metadata or, from `_repr_html_`, under that type."""
    metadata = output.get("metadata", {})
    return output_record(metadata) or output_record(metadata.get("text/html", {}))


def _resolved_names(stamps: list[OutputRecord]) -> tuple[Names, Names]:
    """The subjects, majors and minors that are known, and the same with the professors."""
    names, campus = Names(), invented_campus()
    for title, study in fields().items():
        names.add_subject(study.subject)
        for degree in ("", "Minor", "Bachelor of Arts", "Bachelor of Science"):
            names.add(f"{title} {degree}")
    found = [name for stamp in stamps for name in stamp.names]
    found += [each.key for each in campus.catalog] + [each.title for each in campus.majors]
    found += [f"{each.first_name} {each.last_name}" for each in campus.professors]
    codes = {name: parse_code(name) for name in found}
    for code in filter(None, codes.values()):
        names.add_subject(code.subject)
    with_people = names.copy()
    for name in (name for name, code in codes.items() if not (code and code.subject)):
        with_people.add_person(name)
    return names, with_people


def _bare(number: int, cell: Json, *our_tags: str) -> Json:
    """Only the fields that we know, since an extension may keep anything in the others."""
    tags = sorted({*filter(_KNOWN_TAG.fullmatch, cell["metadata"].get("tags", ())), *our_tags})
    bare = {
        "id": f"cell-{number}",
        "cell_type": cell["cell_type"],
        "source": cell["source"].encode(errors="replace").decode(),
        "metadata": {"tags": tags} if tags else {},
    }
    return bare | ({"attachments": cell["attachments"]} if cell.get("attachments") else {})


def code_cell(id_: str, source: str) -> Json:
    empty: Json = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"id": id_, "cell_type": "code", "source": source, **empty}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
