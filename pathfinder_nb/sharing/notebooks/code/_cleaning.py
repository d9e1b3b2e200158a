"""Edits a notebook's code, and works out which cells the student's data ran through."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

import pandas as pd

from ....consultation.privacy import Names, courses_in
from ...omissions import REMOVED
from ._calls import arguments_for, may_be_ours, personal_slots
from ._cell import OUR_MAGICS, Cell, Magic
from ._feeding import Feeding
from ._magics import clean_magic, expanded_in_magic, names_in_magic
from ._surface import Surface, Takes
from ._variables import PACKAGE, Variable, Variables

_SIMPLE_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return)
_FILE_NAME = re.compile(r"[\w.-]+\.[A-Za-z]{2,5}\b")


class Cleaning:
    """Its edits are left in the cells."""

    def __init__(self, cells: Sequence[Cell], surface: Surface, names: Names) -> None:
        self._cells, self._surface, self._names = cells, surface, names
        self.variables = Variables(cells)
        self._calls = [node for node in self.variables.cell_of if isinstance(node, ast.Call)]
        self._feeding = Feeding(
            self.variables, names, set(filter(self._holds_names, self._used_publicly()))
        )
        self.files: set[str] = set()
        """The names of files that the removed code read, such as a transcript."""

    def run(self) -> None:
        for call in self._calls:
            self._clean_call(call)
        for node in self.variables.cell_of:
            self._clean_assignment(node)
        for cell in self._cells:
            for magic in cell.magics.values():
                self._clean_magic(cell, magic)
        removed = (cell.source[e.start : e.end] for cell in self._cells for e in cell.edits)
        self.files = {name for text in removed for name in _FILE_NAME.findall(text)}
        for cell in self._cells:
            self._clean_the_rest(cell)

    def dependent_cells(self) -> dict[int, set[str]]:
        """Each with the variables that it reads which held, or came from, something removed."""
        statements = [(cell, each) for cell in self._cells for each in cell.tree.body]
        reads = {each: set(self._read_by(cell, each)) for cell, each in statements}
        filled: dict[ast.AST, set[Variable]] = {each: set() for each in reads}
        for variable in {*self.variables.bindings, *self.variables.changes}:
            nodes = self.variables.bindings.get(variable, []).copy()
            nodes += self.variables.changes.get(variable, [])
            for node in (each for each in nodes if not isinstance(each, ast.alias)):
                filled[self._outermost(node)].add(variable)
        waiting = [each for cell, each in statements if _is_edited(cell, each)]
        reached: set[Variable] = set()
        while waiting:
            new = filled[waiting.pop()] - reached
            reached |= new
            waiting += [each for each, read in reads.items() if read & new] if new else []
        dependent: dict[int, set[str]] = {}
        for cell, each in statements:
            for variable in reads[each] & reached:
                dependent.setdefault(cell.number, set()).add(variable.name)
        return dependent

    def _clean_call(self, call: ast.Call) -> None:
        slots = personal_slots(call, self.variables, self._surface)
        for value, takes in arguments_for(call, slots, self.variables):
            if takes is Takes.STATEMENT:
                self._drop(call, "None")
            elif takes is Takes.FILE and isinstance(call.func, ast.Attribute):
                self._drop(call, f"{ast.unparse(call.func.value)}()")
            else:
                self._feeding.empty(value, takes)
        match call:
            case ast.Call(
                func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                args=[ast.Constant(value=str(name)), *typed],
            ) if name in OUR_MAGICS:
                texts = [getattr(each, "value", None) for each in typed]
                line = " " + "\n".join(each for each in texts if isinstance(each, str))
                is_literal = all(isinstance(each, str) for each in texts)
                if (
                    not is_literal
                    or clean_magic(name, line, self._surface, self._names).text != line
                ):
                    self._drop(call, "None")

    def _drop(self, call: ast.Call, result: str) -> None:
        """Only its arguments are followed: the object that it was called on is no ingredient."""
        cell, statement = self.variables.cell_of[call], self.variables.parent[call]
        is_alone = isinstance(statement, ast.Expr) and result == "None"
        cell.replace(*cell.span(call), "pass" if is_alone else result)
        for argument in (*call.args, *call.keywords):
            self._feeding.follow_all(argument)

    def _clean_assignment(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=[ast.Attribute(value=owner, attr=name)]):
                takes = self._surface.attributes.get(name)
                if takes and may_be_ours(owner, self.variables):
                    self._feeding.empty(node.value, takes)
            # A record under our own name for one counts even if the cell that used it is gone.
            case ast.Assign(targets=[ast.Name(id=name)]) if name in self._surface.flags:
                texts = (each for each in ast.walk(node.value) if isinstance(each, ast.Constant))
                if any(courses_in(each.value) for each in texts if isinstance(each.value, str)):
                    self._feeding.empty(node.value, Takes.RECORD)

    def _clean_magic(self, cell: Cell, magic: Magic) -> None:
        if not magic.is_ours:
            return
        typed = cell.source[magic.rest : magic.end]
        cleaned = clean_magic(magic.name, typed, self._surface, self._names)
        if cleaned.stand_in is None:
            cell.replace(magic.rest, magic.end, cleaned.text)
        else:
            is_assigned = "=" in cell.source[: magic.start].rpartition("\n")[2]
            code = cleaned.stand_in if is_assigned else "pass"
            cell.replace(magic.start, magic.end, f"{code}  # %{magic.name}{cleaned.text}")
        for name, takes in cleaned.fed_by:
            for variable in self._named(name):
                self._feeding.follow(variable, takes)

    def _clean_the_rest(self, cell: Cell) -> None:
        """What cannot be edited in part goes whole, and so do the comments on an edited line."""
        writes_a_transcript = self.files.intersection(_FILE_NAME.findall(cell.header))
        is_unread = not cell.is_python and (cell.edits or self._names_a_parameter(cell.source))
        if writes_a_transcript or is_unread:
            cell.replace(0, len(cell.source), f"# {REMOVED}")
        lines = {n for e in cell.edits for n in (cell.line_at(e.start), cell.line_at(e.end))}
        for node in ast.walk(cell.tree) if cell.edits else ():
            if isinstance(node, _SIMPLE_STATEMENTS) and _is_edited(cell, node):
                lines.update(range(node.lineno, (node.end_lineno or 0) + 1))
        for start, end in cell.comments() if lines else ():
            if cell.line_at(end) in lines:
                cell.replace(start, end, "")

    def _names_a_parameter(self, source: str) -> bool:
        surface = self._surface
        owners = (name.rpartition(".")[2] for name in surface.functions if "." not in name)
        calls = [rf"\b{name}[.(]" for name in owners] + [rf"\.{name}\(" for name in surface.methods]
        flags = [f"--{flag}" for flag in surface.flags]
        words = [rf"\bpathfinder +{name}\b" for name in surface.commands]
        return bool(re.search("|".join([r"\Aconsult ", *calls, *flags, *words]), source))

    def _used_publicly(self) -> Iterator[Variable]:
        """Such as the course that is both looked up and a key of the student's record."""
        for call in self._calls:
            is_pandas = hasattr(pd.DataFrame, getattr(call.func, "attr", ""))
            if is_pandas or self.variables.package_of(call.func) != PACKAGE:
                continue
            slots = personal_slots(call, self.variables, self._surface)
            personal = {value for value, _ in arguments_for(call, slots, self.variables)}
            for value in [*call.args, *(each.value for each in call.keywords)]:
                if isinstance(value, ast.Name) and value not in personal:
                    yield self.variables.of(value)
        for cell in self._cells:
            for magic in (each for each in cell.magics.values() if each.is_ours):
                typed = cell.source[magic.rest : magic.end]
                left = clean_magic(magic.name, typed, self._surface, self._names).text
                for name in expanded_in_magic(left) if magic.name != "consult" else ():
                    yield from self._named(name)

    def _holds_names(self, variable: Variable) -> bool:
        """A mapping or a table that is also charted is no less the student's."""
        values = map(self.variables.value_of, self.variables.bindings.get(variable, []))
        nodes = (node for value in filter(None, values) for node in ast.walk(value))
        return not any(isinstance(node, ast.Dict | ast.DictComp | ast.Call) for node in nodes)

    def _read_by(self, cell: Cell, statement: ast.stmt) -> Iterator[Variable]:
        yield from (each for each in self.variables.read_in(statement) if each.scope is None)
        for magic in filter(None, map(cell.magic_at, ast.walk(statement))):
            words = names_in_magic(cell.source[magic.rest : magic.end])
            yield from (Variable(None, name) for name in words)

    def _named(self, name: str) -> list[Variable]:
        return [each for each in self.variables.bindings if each.name == name]

    def _outermost(self, node: ast.AST) -> ast.AST:
        while not isinstance(self.variables.parent[node], ast.Module):
            node = self.variables.parent[node]
        return node


def _is_edited(cell: Cell, statement: ast.stmt) -> bool:
    if not cell.edits:
        return False
    start, end = cell.span(statement)
    return any(edit.start < end and start < edit.end for edit in cell.edits)
