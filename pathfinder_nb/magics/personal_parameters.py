"""Reads the `Personal` and `Question` marks off the public functions and the magics."""

from __future__ import annotations

import builtins
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, get_args, get_origin

import pandas as pd

import pathfinder_nb as pf

from ..core.privacy import Personal, Question
from ..sharing.notebooks.code._surface import Slot, Surface, Takes
from ..sources.registry import all_sources
from ..student.record import Given
from .commands import COMMANDS

_ITEM_FIELDS = ("text", "title", "note", "claim", "reason", "next_action", "question")


def personal_surface() -> Surface:
    surface = Surface()
    for name, member in _members(pf, ""):
        if inspect.isclass(member):
            _read_class(name, member, surface)
        elif slots := _slots(member):
            surface.functions[name] = slots
    for query in (query for source in all_sources() for query in source.queries):
        for position, parameter in enumerate(query.parameters):
            if parameter.is_personal:
                slot = Slot(parameter.name, position, _takes(parameter.type))
                surface.methods.setdefault(query.name, []).append(slot)
                surface.flags.add(parameter.name)
    for name, command in COMMANDS.by_name.items():
        for given, _ in _marked(command):
            if given.kind is given.KEYWORD_ONLY:
                surface.flags.add(given.name)
            else:
                surface.commands[name] = _empty_result(command)
    return surface


def _members(module: ModuleType, prefix: str) -> Iterator[tuple[str, Any]]:
    for name in module.__all__:
        member = getattr(module, name)
        if inspect.ismodule(member):
            yield from _members(member, f"{prefix}{name}.")
        else:
            yield prefix + name, member


def _read_class(name: str, kind: type, surface: Surface) -> None:
    for attribute, member in vars(kind).items():
        if attribute == "__init__" and (slots := _slots(member, skipped=1)):
            surface.functions[name] = slots
        elif attribute.startswith("_"):
            continue
        elif isinstance(member, classmethod) and (slots := _slots(member.__func__, skipped=1)):
            surface.functions[f"{name}.{attribute}"] = slots
        elif isinstance(member, property):
            for slot in _slots(member.fset):
                surface.attributes[attribute] = slot.takes
        elif slots := _slots(member, skipped=1):
            # A method that takes a person's words cannot take empty ones.
            said = [
                s._replace(takes=Takes.STATEMENT) if s.takes is Takes.TEXT else s for s in slots
            ]
            surface.methods.setdefault(attribute, []).extend(said)


def _slots(function: object, skipped: int = 0) -> list[Slot]:
    # A query's method borrows its signature, and is read from the query.
    if not inspect.isfunction(function) or hasattr(function, "__signature__"):
        return []
    order, slots = list(inspect.signature(function).parameters), []
    for parameter, (kind, *marks) in _marked(function):
        takes = Takes.QUESTION if Question in marks else _takes(kind)
        if parameter.kind is parameter.VAR_KEYWORD:
            slots += [Slot(field, None, Takes.STATEMENT) for field in _ITEM_FIELDS]
        elif parameter.kind is parameter.KEYWORD_ONLY:
            slots.append(Slot(parameter.name, None, takes))
        else:
            slots.append(Slot(parameter.name, order.index(parameter.name) - skipped, takes))
    return slots


def _marked(function: Callable[..., Any]) -> Iterator[tuple[inspect.Parameter, tuple[Any, ...]]]:
    """Each marked parameter, with its type and then its marks."""
    parameters = inspect.signature(function).parameters
    for name, written in inspect.get_annotations(function).items():
        parts = get_args(_evaluated(written, function)) if name in parameters else ()
        if any(part is Personal or part is Question for part in parts):
            yield parameters[name], parts


def _evaluated(annotation: str, function: Callable[..., Any]) -> Any:
    """`get_type_hints` gives up at a name that is imported only for type checking."""
    code = compile(annotation, "<annotation>", "eval")
    known = {"Given": Given, "pd": pd, **vars(builtins), **inspect.unwrap(function).__globals__}
    return eval(code, dict.fromkeys(code.co_names, _Unknown) | known)


class _Unknown:
    def __class_getitem__(cls, _: object) -> type:
        return cls


def _takes(annotation: Any) -> Takes:
    kinds = {get_origin(each) or each for each in (annotation, *get_args(annotation))}
    by_type = {
        Mapping: Takes.RECORD,
        pd.DataFrame: Takes.TABLE,
        os.PathLike: Takes.FILE,
        float: Takes.NUMBER,
        str: Takes.TEXT,
    }
    return next((takes for kind, takes in by_type.items() if kind in kinds), Takes.OTHER)


def _empty_result(command: Callable[..., Any]) -> str:
    returned = str(inspect.signature(command).return_annotation).partition(" ")[0]
    return f'__import__("pathfinder_nb").{returned}()' if returned in pf.__all__ else "None"
