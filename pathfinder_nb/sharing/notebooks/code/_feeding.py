"""Empties what is given to a personal parameter, and follows it back to where it was typed."""

from __future__ import annotations

import ast
from collections import defaultdict

import pandas as pd

from ....consultation.privacy import Names, is_public
from ._asked import public_part
from ._calls import arguments_for
from ._stand_ins import has_typed_values, is_blank, stand_in
from ._surface import Slot, Takes
from ._variables import PACKAGE, Function, Variable, Variables

_SELECTING_METHODS = frozenset(
    "agg drop drop_duplicates dropna filter groupby head mean nlargest nsmallest query "  # noqa: SIM905
    "reset_index round sample sort_index sort_values tail to_dict".split()
)


class Feeding:
    """`takes` is None for a value that was only an ingredient of a personal one."""

    def __init__(self, variables: Variables, names: Names, public: set[Variable]) -> None:
        """`public` are the variables that also go to one of our other parameters."""
        self._variables, self._names, self._public = variables, names, public
        self._followed: set[tuple[Variable, Takes | None]] = set()
        self._calls_of: defaultdict[str, list[ast.Call]] = defaultdict(list)
        for node in variables.cell_of:
            if isinstance(node, ast.Call):
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
                self._calls_of[name].append(node)

    def empty(self, value: ast.expr, takes: Takes | None) -> None:
        variables = self._variables
        if isinstance(value, ast.IfExp):
            self.empty(value.body, takes)
            self.empty(value.orelse, takes)
        elif is_blank(value, variables) or (
            takes is Takes.QUESTION and self._clean_question(value)
        ):
            return
        elif isinstance(value, ast.Name) and takes not in (Takes.NUMBER, Takes.OTHER):
            self.follow(variables.of(value), takes)
        elif variables.package_of(value) == PACKAGE and takes is not Takes.QUESTION:
            self._empty_what_was_added(value)
        elif takes is None and not has_typed_values(value):
            self.follow_all(value)
        else:
            self.replace(value, stand_in(value, takes, variables))

    def replace(self, node: ast.expr | ast.stmt, text: str) -> None:
        """And empty whatever went into it."""
        cell = self._variables.cell_of[node]
        cell.replace(*cell.span(node), text)
        self.follow_all(node)

    def follow_all(self, node: ast.AST) -> None:
        for variable in self._variables.read_in(node):
            self.follow(variable, None)

    def follow(self, variable: Variable, takes: Takes | None) -> None:
        if (variable, takes) in self._followed or (takes is None and variable in self._public):
            return
        self._followed.add((variable, takes))
        bindings = self._variables.bindings.get(variable, [])
        for binding in bindings:
            self._empty_binding(binding, takes)
        if not any(isinstance(each, ast.alias) for each in bindings):
            for statement in self._variables.changes.get(variable, []):
                self._empty_change(statement)

    def _empty_change(self, statement: ast.stmt) -> None:
        """A column that is computed for a frame of ours has a typed name, but no typed value."""
        added: ast.AST = statement
        match statement:
            case ast.Assign(targets=[target]) if self._variables.package_of(target) == PACKAGE:
                added = statement.value
        if has_typed_values(added):
            self.replace(statement, "pass")
        else:
            self.follow_all(statement)

    def _empty_binding(self, binding: ast.AST, takes: Takes | None) -> None:
        holder = self._variables.parent[binding]
        if value := self._variables.value_of(binding):
            self.empty(value, takes)
        elif isinstance(binding, ast.arg):
            self._empty_parameter(binding, takes)
        elif isinstance(binding, ast.FunctionDef | ast.AsyncFunctionDef):
            for node in ast.walk(binding):
                if isinstance(node, ast.Return) and node.value:
                    self.empty(node.value, None)
        elif isinstance(binding, ast.ClassDef):
            for node in binding.body:
                if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                    self.empty(node.value, None)
        elif isinstance(holder, ast.AugAssign):
            self.replace(holder, "pass")
        elif isinstance(binding, ast.Name):
            self._empty_unpacked(binding, takes)

    def _empty_unpacked(self, target: ast.AST, takes: Takes | None) -> None:
        """For a loop's variable, or one of several that are set at once."""
        holder = self._variables.parent[target]
        if isinstance(holder, ast.For | ast.AsyncFor | ast.comprehension):
            is_listed = isinstance(holder.iter, ast.List | ast.Tuple | ast.Name)
            self.empty(holder.iter, takes if takes is Takes.QUESTION and is_listed else None)
        elif not isinstance(holder, ast.Tuple | ast.List | ast.Starred):
            return
        elif (value := self._variables.value_of(holder)) is None or isinstance(holder, ast.Starred):
            self._empty_unpacked(holder, None)
        elif isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(holder.elts):
            self.empty(value.elts[holder.elts.index(target)], takes)  # type: ignore[arg-type]
        else:
            self.replace(value, f"[{{}}] * {len(holder.elts)}")

    def _empty_parameter(self, parameter: ast.arg, takes: Takes | None) -> None:
        """A function of the notebook's own hands it on, so its callers give something personal."""
        parents = self._variables.parent
        function = parents[parents[parameter]]
        if not isinstance(function, Function):
            return
        listed = [
            each for each in function.args.posonlyargs + function.args.args if each.arg != "self"
        ]
        position = listed.index(parameter) if parameter in listed else None
        defaults = dict(zip(reversed(listed), reversed(function.args.defaults), strict=False))
        keywords = zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)
        if default := (defaults | dict(keywords)).get(parameter):
            self.empty(default, takes)
        named = getattr(parents[function], "targets", [function])[0]
        slot = Slot(parameter.arg, position, takes or Takes.OTHER)
        for call in self._calls_of[getattr(named, "name", None) or getattr(named, "id", "")]:
            for value, _ in arguments_for(call, [slot], self._variables):
                self.empty(value, takes)

    def _clean_question(self, value: ast.expr) -> bool:
        """Whether it was text written out, of which the public sentences can stay."""
        match value:
            case ast.Constant(value=str(text)):
                if (kept := public_part(text, self._names)) != text:
                    self.replace(value, repr(kept))
            case ast.List() | ast.Tuple():
                for each in value.elts:
                    self.empty(each, Takes.QUESTION)
            case ast.JoinedStr():
                places = [p.value for p in value.values if isinstance(p, ast.FormattedValue)]
                words = " ".join(str(p.value) for p in value.values if isinstance(p, ast.Constant))
                read = [self._variables.of(p) for p in places if isinstance(p, ast.Name)]
                if len(read) < len(places) or not is_public(words, self._names):
                    return False
                for variable in set(read) - self._public:
                    self.follow(variable, Takes.QUESTION)
            case _:
                return False
        return True

    def _empty_what_was_added(self, value: ast.expr) -> None:
        """A result of ours stays, as its own personal arguments are emptied where it is made."""
        match value:
            case ast.Name():
                self.follow(self._variables.of(value), None)
            case ast.Call(func=ast.Attribute(value=frame, attr=method)) if _may_add(method, value):
                cell = self._variables.cell_of[value]
                cell.replace(cell.span(value.func)[1] - len(method), cell.span(value)[1], "copy()")
                for argument in (*value.args, *value.keywords):
                    self.follow_all(argument)
                self._empty_what_was_added(frame)
            case ast.Call(func=inner) | ast.Attribute(value=inner) | ast.Subscript(value=inner):
                self._empty_what_was_added(inner)


def _may_add(method: str, call: ast.Call) -> bool:
    """Whether it is a method of pandas's that could put something typed into a frame."""
    has_arguments = bool(call.args or call.keywords)
    return has_arguments and hasattr(pd.DataFrame, method) and method not in _SELECTING_METHODS
