"""What is written in place of a personal value."""

from __future__ import annotations

import ast

from ...omissions import REMOVED
from ._surface import Takes
from ._variables import Variables, root_of

_TABLE = '{pandas}.DataFrame(columns=["student", "course", "grade"])'
_BY_PARAMETER = {
    Takes.RECORD: "{}",
    Takes.TABLE: _TABLE.format(pandas='__import__("pandas")'),
    Takes.TEXT: "''",
    Takes.QUESTION: repr(REMOVED),
}


def stand_in(value: ast.expr, takes: Takes | None, variables: Variables) -> str:
    """Of the same kind as the value where possible, so that other uses of it still run."""
    root = root_of(value)
    is_pandas = isinstance(root, ast.Name) and variables.imported_as(root) == "pandas"
    if is_pandas and takes in (Takes.RECORD, Takes.TABLE, None):
        return _TABLE.format(pandas=ast.unparse(root))
    if takes is not None:
        return _BY_PARAMETER.get(takes, "None")
    if variables.cell_of[value].magic_at(value):
        return "[]"
    match value:
        case ast.Constant(value=int() | float()):
            return "0"
        case ast.Constant() | ast.JoinedStr():
            return "''"
        case ast.Call(func=ast.Attribute(attr="read" | "read_text")):
            return "''"
        case ast.List() | ast.Tuple() | ast.ListComp():
            return "[]"
        case ast.Call(func=ast.Name(id="open") | ast.Attribute(attr="open")):
            return '__import__("io").StringIO()'
    return "{}"


def is_blank(value: ast.expr, variables: Variables) -> bool:
    match value:
        case ast.Constant(value=constant) if not variables.cell_of[value].magic_at(value):
            return not constant or constant is True
        case ast.Dict(keys=[]) | ast.List(elts=[]) | ast.Tuple(elts=[]):
            return True
    return False


def has_typed_values(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Constant | ast.keyword) for each in ast.walk(node))
