"""A notebook's variables: where each is given a value, and whose object it holds.

Cells may have been run in any order, so every binding of a name counts wherever it is read.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ._cell import Cell

PACKAGE = "pathfinder_nb"

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CHANGING_METHODS = ("add", "append", "extend", "insert", "pop", "remove", "setdefault", "update")


class Variable(NamedTuple):
    scope: ast.AST | None
    """None for the notebook's own."""
    name: str


class Variables:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.parent: dict[ast.AST, ast.AST] = {}
        self.cell_of: dict[ast.AST, Cell] = {}
        self.bindings: defaultdict[Variable, list[ast.AST]] = defaultdict(list)
        """Names that are stored to, parameters, definitions and imports."""
        self.changes: defaultdict[Variable, list[ast.stmt]] = defaultdict(list)
        """Statements that change its object, as `done["MAT 21A"] = "B"` does."""
        for cell in cells:
            for node in ast.walk(cell.tree):
                self.cell_of[node] = cell
                self.parent |= dict.fromkeys(ast.iter_child_nodes(node), node)
        for node in self.cell_of:
            if name := _bound_name(node):
                self.bindings[Variable(self._binding_scope(node, name), name)].append(node)
        for node in self.cell_of:
            if isinstance(root := _changed_root(node), ast.Name):
                self.changes[self.of(root)].append(self.statement_of(node))

    def of(self, name: ast.Name) -> Variable:
        local = (Variable(scope, name.id) for scope in self._scopes(name))
        return next((each for each in local if each in self.bindings), Variable(None, name.id))

    def read_in(self, node: ast.AST) -> Iterator[Variable]:
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return (self.of(each) for each in names if isinstance(each.ctx, ast.Load))

    def statement_of(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def value_of(self, binding: ast.AST) -> ast.expr | None:
        """What a name was plainly set to."""
        match self.parent.get(binding):
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() as assignment:
                return assignment.value
            case ast.withitem() as item:
                return item.context_expr
        return None

    def imported_as(self, node: ast.expr) -> str | None:
        """The full name of a module or of what it holds, such as `pathfinder_nb.Record.parse`."""
        if isinstance(node, ast.Attribute):
            base = self.imported_as(node.value)
            return base and f"{base}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        variable = self.of(node)
        stars = [] if variable in self.bindings else self.bindings.get(Variable(None, "*"), [])
        for alias in [*self.bindings.get(variable, []), *stars]:
            if isinstance(alias, ast.alias):
                if module := getattr(self.parent[alias], "module", None):
                    return f"{module}.{node.id if alias in stars else alias.name}"
                return alias.name if alias.asname else node.id
        return None

    def package_of(self, node: ast.expr, seen: frozenset[Variable] = frozenset()) -> str | None:
        """Whose object it is, going by where the expression starts. None if unknown."""
        root = root_of(node)
        if magic := self.cell_of[root].magic_at(root):
            return PACKAGE if magic.is_ours else None
        if not isinstance(root, ast.Name):
            return "builtins"
        if imported := self.imported_as(root):
            return imported.partition(".")[0]
        if (variable := self.of(root)) not in self.bindings:
            return "builtins" if root is not node else None
        if variable in seen:
            return None
        packages: set[str | None] = set()
        for binding in self.bindings[variable]:
            value = self.value_of(binding)
            if isinstance(binding, ast.ClassDef):
                packages.add("builtins")
            else:
                packages.add(self.package_of(value, seen | {variable}) if value else None)
        if PACKAGE in packages:
            return PACKAGE
        return packages.pop() if len(packages) == 1 else None

    def _scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            if isinstance(node, (*_COMPREHENSIONS, Function)):
                yield node

    def _binding_scope(self, node: ast.AST, name: str) -> ast.AST | None:
        scope = next(self._scopes(node), None)
        declared = (each for each in ast.walk(scope or node) if isinstance(each, ast.Global))
        return None if any(name in each.names for each in declared) else scope


def root_of(node: ast.expr) -> ast.expr:
    """`a`, in `a.b(c)[d]`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Await):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Store()):
            return node.id
        case ast.arg():
            return node.arg
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return None


def _changed_root(node: ast.AST) -> ast.expr | None:
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            return root_of(node)
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            return root_of(method) if method.attr in _CHANGING_METHODS else None
    return None
