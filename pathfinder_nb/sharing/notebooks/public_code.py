"""The rule for code that is known to be public: every name, word and number in it is known."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import inspect
import re
import sys
import tomllib
from collections.abc import Collection, Iterator
from importlib.resources import files
from typing import Any

import pandas as pd

from ...advice.public_text import Names, courses_in, is_public
from ...core.frames import with_provenance
from ...evidence.meanings import all_schemas
from .statements import MAGIC, Statement, variables_in

RECORDS = frozenset(["record", "completed", "done", "correct_record", "next_student"])
"""The parameters, flags and commands that take a student's courses."""
OF_A_STUDENT = RECORDS | {
    "taken",
    "transcript",
    "gpa",
    "fail",
    "meet",
    "my_major",
    "roster",
    "students",
    "advisees",
    "substitutions",
    "waivers",
    "advisor",
}
"""A variable may be called one of these, but nothing that is typed into it is public."""
_OF_A_STUDENT_IN = {
    "review": {"plan", "major"},
    "plan": {"major"},
    "compare": {"major"},
    "next_courses": {"major"},
    "find_courses": {"major", "counts_for", "without"},
    "brief": {"review"},
    MAGIC: {"review", "counts_for", "without"},
}
"""By function, the parameters that tell of a student there, and not elsewhere."""
OWN_PROGRAMS = "programs"
"""A consultation's attribute for the student's major. A catalog's method of that name is public."""
READS_A_FILE = re.compile(r"read_\w+|open|loads?|input|eval|exec|getattr|globals|locals|vars")

_PLAIN_VALUE = re.compile(r"\d{1,3}|\d\.\d|20[1-4]\d(-\d\d){0,2}|\.\d[f%]|(?a:\W*)(?<![^ -~\n])")
_COMPARISON = re.compile(r"[<>=!]=? ?\d{1,3}(\.\d\d?)?( (and|or|&|\|) |$)")  # as in `df.query`
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+[a-z]?|[^_]")


def is_public_code(statement: Statement, names: Names, fed: Collection[str]) -> bool:
    """`fed` are the variables whose values reach a student's record."""
    typed_into = [statement.tree] if statement.changes.intersection(fed) else []
    for tree in [*typed_into, *given_to(OF_A_STUDENT, statement)]:
        literals = (each.value for each in ast.walk(tree) if isinstance(each, ast.Constant))
        if any(value not in (None, True, False, "", "clear") for value in literals):
            return False
    return all(_is_known(node, names) for node in statement.nodes)


def given_to(parameters: Collection[str], statement: Statement) -> Iterator[ast.expr]:
    """Whatever goes to one of those parameters, or to `Record`."""
    attributes = {*parameters, OWN_PROGRAMS} if parameters is OF_A_STUDENT else parameters
    for node in statement.nodes:
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "attr", "") in attributes:
            yield node.value
        if not isinstance(node, ast.Call):
            continue
        called = ast.unparse(node.func).split(".")
        own = _OF_A_STUDENT_IN.get(called[-1], ()) if parameters is OF_A_STUDENT else ()
        wanted = {*parameters, *own}
        places = [at for each in _meant(called) for at, name in enumerate(each) if name in wanted]
        is_a_record = "Record" in called[-2:] or called[-1] == "updated"
        for place, each in enumerate(node.args):
            if is_a_record or place in places or (places and isinstance(each, ast.Starred)):
                yield each
        for keyword in node.keywords:
            may_hold_one = keyword.arg is None and places and parameters is OF_A_STUDENT  # **given
            if is_a_record or may_hold_one or (keyword.arg or "").removesuffix("_") in wanted:
                yield keyword.value


def _meant(called: list[str]) -> list[list[str]]:
    """The parameters of the function called or, if that is in doubt, of each that it may be."""
    by_holder = _ours().get(called[-1], {})
    holder = "".join(called[-2:-1])
    return [by_holder[holder]] if holder in by_holder else list(by_holder.values())


def fed_variables(statements: Collection[Statement]) -> set[str]:
    fed = variables_in(each for s in statements for each in given_to(OF_A_STUDENT, s))
    fed |= OF_A_STUDENT
    while more := {name for s in statements if s.changes & fed for name in s.reads} - fed:
        fed |= more
    return fed


def is_public_name(name: str, names: Names, more: Collection[str] = ()) -> bool:
    """Of a variable or a file. `more` are further words."""
    if name in OF_A_STUDENT or name in listed("words"):
        return True
    return all(
        re.fullmatch(r"[a-z]|\d{1,3}[a-z]?", part)
        or not listed("words").isdisjoint([part, part.removesuffix("s")])
        or part in more
        or is_public(part.title() if part == name.lower() else part, names)  # "Will" is no word
        for part in map(str.lower, _PARTS.findall(name))
    )


@functools.cache
def listed(name: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("public_code.toml").read_text("utf-8"))
    return frozenset(lists[name].split())


def _is_known(node: ast.AST, names: Names) -> bool:
    match node:
        case ast.Constant(value=value):
            return value in (None, True, False, ...) or _is_public_value(str(value), names)
        case ast.Dict(keys=keys) if any(courses_in(ast.unparse(key)) for key in keys if key):
            return False  # a record, whatever its values are
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items) if (
            _may_be_grade_points(items)
        ):
            return False
        case ast.Name(ctx=ast.Store()):
            return is_public_name(node.id, names)
    fields = (value if isinstance(value, list) else [value] for _, value in ast.iter_fields(node))
    dotted = (name for each in fields for name in each if isinstance(name, str))
    return all(
        not READS_A_FILE.fullmatch(name) and (name in _api() or is_public_name(name, names))
        for name in (part.removesuffix("_") for each in dotted for part in each.split("."))
    )


def _may_be_grade_points(items: list[ast.expr]) -> bool:
    values = [each.value for each in items if isinstance(each, ast.Constant)]
    is_beside_a_course = any(courses_in(each) for each in values if isinstance(each, str))
    return any(type(each) is float or (type(each) is int and is_beside_a_course) for each in values)


def _is_public_value(text: str, names: Names) -> bool:
    """Words of asking, or else words of code. Mixed, they could tell a story."""
    words = re.findall(r"[^\s,.*=\"'-]+", _COMPARISON.sub(" ", text))
    is_code = (w.strip("_") in listed("words") or (w in _api() and w not in RECORDS) for w in words)
    if all(is_code) and all(len(word) > 1 or word == "n" for word in words):  # b could be a grade
        return True
    return bool(_PLAIN_VALUE.fullmatch(text)) or is_public(re.sub("[*|]", " ", text), names)


def _members(*holders: Any) -> Iterator[tuple[str, list[str]]]:
    """Their public names, each with its parameters."""
    for holder in holders:
        for name in getattr(holder, "__all__", None) or dir(holder):
            parameters: list[str] = []
            with contextlib.suppress(TypeError, ValueError, AttributeError):
                parameters += inspect.signature(getattr(holder, name)).parameters
            yield from [(name, [p for p in parameters if p != "self"])] if name[0] != "_" else []


@functools.cache
def _ours() -> dict[str, dict[str, list[str]]]:
    """Each function's parameters, by its name and then by that of its module or class."""
    package = sys.modules["pathfinder_nb"]
    holders = [package, *(getattr(package, name) for name in package.__all__)]
    holders += [getattr(m, name) for m in holders[1:] if inspect.ismodule(m) for name in m.__all__]
    found: dict[str, dict[str, list[str]]] = {}
    for holder in (each for each in holders if inspect.ismodule(each) or inspect.isclass(each)):
        for name, parameters in _members(holder):
            found.setdefault(name, {})[holder.__name__.rpartition(".")[2]] = parameters
    return found


@functools.cache
def _api() -> frozenset[str]:
    frame = with_provenance(pd.DataFrame({"a": [""]}), "")
    accessors = frame.groupby("a"), frame["a"].str, frame["prov_as_of"].dt
    theirs = _members(pd, pd.DataFrame, pd.Series, *map(type, accessors), builtins, str, list, dict)
    ours = [(name, given) for name, each in _ours().items() for given in each.values()]
    spelled = {each for name, given in [*theirs, *ours] for each in (name, *given)}
    columns = {name for schema in all_schemas() for name in schema.by_name}
    return frozenset({*spelled, *columns, *frame.columns, MAGIC, "display", "Pathfinder"})
