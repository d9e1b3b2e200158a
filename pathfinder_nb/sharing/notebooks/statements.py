"""A cell's code as statements, with each magic written as a call so that one rule covers both."""

from __future__ import annotations

import ast
import builtins
import functools
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

MAGIC = "_magic"

_LINE_MAGIC = re.compile(r"(?P<before>\s*(?:\w+\s*=\s*)?)(?:%(?=[a-z])|(?=![^=]))(?P<rest>.*)")
_TIMED = re.compile(r"^(\s*)%%?time(?:it)?(?: +|$)", re.MULTILINE)
_FLAG = re.compile(r"(?:^|\s)(?:--|—|–|－－)([A-Za-z][\w-]*)=?")
_VARIABLE = re.compile(r"\$([A-Za-z_][\w.]*)|\{\s*([A-Za-z_][\w.]*)\s*\}")
_WITH_COMMANDS = ("pathfinder", "coursescope", "cc98", "grades")
# A bare word after these is a variable, as it is after the others if it is their only one.
_TAKE_A_VARIABLE = ("chart", "explore", "themes", "with")
_MAY_TAKE_ONE = ("record", "done", "review", "roster", "correct-record", "next-student")
_CHANGING = {"append", "extend", "insert", "update", "add", "setdefault", "remove", "pop"}
_GIVEN = {*dir(builtins), "display", MAGIC}


@dataclass(frozen=True)
class Statement:
    tree: ast.stmt
    line: str
    """The first, as it was typed."""

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @property
    def command(self) -> str | None:
        """If it is a magic: `record` for `%pathfinder record`, and `config` for `%config`."""
        match getattr(self.tree, "value", None):
            case ast.Call(func=ast.Name(id="_magic"), keywords=[first, *_]):
                return (first.arg or "").removesuffix("_")
        return None

    @functools.cached_property
    def assigns(self) -> set[str]:
        names = {each.id for each in self.nodes if _is_stored(each) and isinstance(each, ast.Name)}
        imports = (each.asname or each.name for each in self.nodes if isinstance(each, ast.alias))
        defined = (e.name for e in self.nodes if isinstance(e, ast.FunctionDef | ast.ClassDef))
        return names | {name.partition(".")[0] for name in imports} | set(defined)

    @functools.cached_property
    def changes(self) -> set[str]:
        """What it assigns, and what it adds to or alters."""
        altered: list[ast.AST] = []
        for node in self.nodes:
            if isinstance(node, ast.Subscript | ast.Attribute) and _is_stored(node):
                altered.append(node.value)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                is_in_place = any(each.arg == "inplace" for each in node.keywords)
                altered += [node.func.value] if is_in_place or node.func.attr in _CHANGING else []
        return self.assigns | variables_in(altered)

    @functools.cached_property
    def reads(self) -> set[str]:
        """What must be there before it runs."""
        own = {each.arg for each in self.nodes if isinstance(each, ast.arg)}
        own |= variables_in(e.target for e in self.nodes if isinstance(e, ast.comprehension))
        if not isinstance(self.tree, ast.Assign | ast.AugAssign | ast.Expr):
            own |= self.assigns
        return variables_in([self.tree], stored=isinstance(self.tree, ast.AugAssign)) - own


def variables_in(trees: Iterable[ast.AST], *, stored: bool = True) -> set[str]:
    names = (each for tree in trees for each in ast.walk(tree) if isinstance(each, ast.Name))
    return {each.id for each in names if stored or not _is_stored(each)} - _GIVEN


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def statements_in(source: str) -> list[Statement] | None:
    """None if it cannot be read."""
    text = _TIMED.sub(r"\1", source.replace("\r\n", "\n").replace("\\\n", " ")).lstrip("\n")
    typed = [" ".join(text.split())[1:]] if text.startswith("%%") else text.split("\n")
    found = ((line, _LINE_MAGIC.fullmatch(line)) for line in typed)
    python = (match["before"] + _as_call(match["rest"]) if match else line for line, match in found)
    try:
        with warnings.catch_warnings(action="ignore"):
            return [Statement(e, typed[e.lineno - 1]) for e in ast.parse("\n".join(python)).body]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return None


def _as_call(magic: str) -> str:
    """`pathfinder plan X --done $y` is `_magic(plan_=("X",), done_=(y,))`."""
    name, *rest = re.sub("^!", "shell ", magic.partition(" #")[0]).split()
    while name in _WITH_COMMANDS and rest and not _FLAG.match(rest[0]):
        name, *rest = rest
    first, *flagged = _FLAG.split(" ".join(rest))
    arguments = []
    for flag, typed in [(name, first), *zip(flagged[::2], flagged[1::2], strict=True)]:
        flag, words = flag.lower(), typed.strip()
        is_bare = flag in _MAY_TAKE_ONE and re.fullmatch(r"(?!clear$)[a-z_]+\d?", words)
        words = f"${words}" if flag in _TAKE_A_VARIABLE or is_bare else words
        variables = [dollar or braced for dollar, braced in _VARIABLE.findall(words)]
        text = _VARIABLE.sub("", words).strip("$ ")
        values = "".join(f"{each}, " for each in [*variables, *([repr(text)] if text else [])])
        arguments.append(f"{flag.replace('-', '_')}_=({values})")
    return f"{MAGIC}({', '.join(arguments)})"
