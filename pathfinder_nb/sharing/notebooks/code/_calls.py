"""Which arguments in a notebook's Python go to our personal parameters."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ._surface import Slot, Surface, Takes
from ._variables import PACKAGE, Variables


def personal_slots(call: ast.Call, variables: Variables, surface: Surface) -> list[Slot]:
    match call:
        case ast.Call(func=ast.Name(id="map"), args=[function, _]):
            first = (each for each in _slots_of(function, variables, surface) if each.position == 0)
            return [each._replace(position=1) for each in first]
        case ast.Call(func=ast.Name() as name) if not variables.imported_as(name):
            # As after `ask = c.ask`.
            values = map(variables.value_of, variables.bindings.get(variables.of(name), []))
            return [
                slot
                for each in filter(None, values)
                for slot in _slots_of(each, variables, surface)
            ]
    return _slots_of(call.func, variables, surface)


def _slots_of(function: ast.expr, variables: Variables, surface: Surface) -> list[Slot]:
    """A method of an object that we cannot trace is taken for ours."""
    if imported := variables.imported_as(function):
        return surface.functions.get(imported.removeprefix(f"{PACKAGE}."), [])
    if not isinstance(function, ast.Attribute) or not may_be_ours(function.value, variables):
        return []
    return surface.methods.get(function.attr, [])


def may_be_ours(node: ast.expr, variables: Variables) -> bool:
    """Someone else's container can hold an object of ours."""
    is_picked = any(isinstance(each, ast.Subscript) for each in ast.walk(node))
    return is_picked or variables.package_of(node) in (PACKAGE, None)


def arguments_for(
    call: ast.Call, slots: list[Slot], variables: Variables
) -> Iterator[tuple[ast.expr, Takes]]:
    for slot in slots:
        if slot.position is not None:
            before = call.args[: slot.position + 1]
            spread = [each.value for each in before if isinstance(each, ast.Starred)]
            for whole in spread:
                yield from _item_at(whole, slot, variables)
            if not spread and slot.position < len(call.args):
                yield call.args[slot.position], slot.takes
        for keyword in call.keywords:
            if keyword.arg == slot.name:
                yield keyword.value, slot.takes
            elif keyword.arg is None:
                yield from ((each, slot.takes) for each in _under(keyword.value, slot, variables))


def _written_out(node: ast.expr, variables: Variables) -> list[ast.AST]:
    """The expression, or all that its variable was set to and changed by."""
    if not isinstance(node, ast.Name):
        return [node]
    variable = variables.of(node)
    statements = map(variables.statement_of, variables.bindings.get(variable, []))
    return [*statements, *variables.changes.get(variable, [])]


def _under(options: ast.expr, slot: Slot, variables: Variables) -> Iterator[ast.expr]:
    """The slot's values in `**options`."""
    for node in (each for top in _written_out(options, variables) for each in ast.walk(top)):
        match node:
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                yield from (value for key, value in pairs if getattr(key, "value", 0) == slot.name)
            case ast.keyword(arg=slot.name):
                yield node.value
            case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=slot.name))]):
                yield node.value


def _item_at(
    values: ast.expr, slot: Slot, variables: Variables
) -> Iterator[tuple[ast.expr, Takes]]:
    """The slot's value in `*values`, where those are the call's first arguments."""
    for top in _written_out(values, variables):
        listed = getattr(top, "value", top)
        if isinstance(listed, ast.Tuple | ast.List):
            yield from ((each, slot.takes) for each in listed.elts[slot.position :][:1])
