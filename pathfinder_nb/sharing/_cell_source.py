"""Takes what a student said about themselves out of a cell's code."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ._secrets import REMOVED
from ._sentences import about_oneself

_MAGIC = re.compile(r"^([ \t]*)(?:([\w.]+)[ \t]*=[ \t]*)?([%!].*)$", re.MULTILINE)
_ANSWER = re.compile(r"^([ \t]*)%pathfinder[ \t]+(reply|correct)\b.*", re.MULTILINE | re.IGNORECASE)
_RECORD_FLAG = re.compile(
    r"[ \t]+(?:--|—|–)(?:done|completed|gpa)\b(?:(?![ \t](?:--|—|–)\w).)*", re.I
)
_QUESTION = re.compile(r"(%%?consult(?:[ \t]+--\w+[ =]\S+)*[ \t])(?s:(.*))")
_OWN_RECORD = re.compile(r"(?i)(?:my_?)?(?:completed|done|gpa|grades|transcript)|my_?record")


def without_personal_matter(source: str) -> str:
    if source.lstrip().startswith("%%"):
        return _question(source) if source.lstrip().startswith("%%consult") else source
    source = _in_magics(source)
    lines = [line.encode() for line in source.split("\n")]  # ast counts columns in bytes
    for node, text in sorted(_replacements(syntax_tree(source)), key=_place, reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        joined = (
            lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
        )
        lines[first : last + 1] = [joined]
    return b"\n".join(lines).decode()


def records_only_defined(source: str) -> set[str]:
    """The variables that hold the student's record, if defining them is all that this cell does
    with anything personal. Its other variables are then harmless."""
    tree = syntax_tree(source)
    names = [
        target.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
        if any(_emptied(target.id, node.value))
    ]
    is_used = any(len(re.findall(rf"\b{name}\b", source)) > 1 for name in names)
    has_more = len(names) < len(list(_replacements(tree))) or _in_magics(source) != source
    return set() if is_used or has_more else set(names)


def _in_magics(source: str) -> str:
    source = _ANSWER.sub(rf"\1pass  # %pathfinder \2 {REMOVED}", source)
    return _MAGIC.sub(lambda line: _magic(line[0]), source)


def syntax_tree(source: str) -> ast.AST:
    """With each magic as a constant; empty if the cell is not Python."""
    python = _MAGIC.sub(lambda m: f"{m[1]}{m[2] or '_magic'} = ...", source)
    try:
        return ast.parse(python)
    except (SyntaxError, ValueError, RecursionError):
        return ast.parse("")


def _magic(line: str) -> str:
    if "%consult" in line:
        return _question(line)
    return _RECORD_FLAG.sub("", line) if re.search("%pathfinder|%coursescope", line) else line


def _question(source: str) -> str:
    if source.lstrip().startswith("%%") and "\n" in source:
        first, rest = source.lstrip().split("\n", 1)
        return f"{_question(first)}\n{_said(rest)}"
    return _QUESTION.sub(lambda match: match[1] + _said(match[2]), source)


def _said(text: str) -> str:
    for start, end in reversed(about_oneself(text)):
        text = text[:start] + REMOVED + text[end:]
    return text


def _replacements(tree: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            yield from _emptied(target.id, node.value)
        elif isinstance(node, ast.keyword) and node.arg:
            yield from _emptied(node.arg, node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            method, last = node.func.attr, node.args[-1]
            text = last.value if isinstance(last, ast.Constant) else None
            if method in ("reply", "correct") and isinstance(text, str):
                yield last, repr(REMOVED)
            elif method == "ask" and isinstance(text, str) and _said(text) != text:
                yield last, repr(_said(text))
            elif method in ("check", "prerequisites") and len(node.args) == 2:
                yield from _emptied("completed", last)


def _emptied(name: str, value: ast.expr) -> Iterator[tuple[ast.expr, str]]:
    if _OWN_RECORD.fullmatch(name) and _is_typed_out(value):
        yield value, "None" if "gpa" in name.lower() else "{}"


def _is_typed_out(value: ast.expr) -> bool:
    """A value that is computed holds nothing itself."""
    match value:
        case ast.IfExp():
            return _is_typed_out(value.body) or _is_typed_out(value.orelse)
        case ast.Constant():
            return type(value.value) in (str, float, int) and bool(value.value)
        case ast.Dict() | ast.List() | ast.Tuple() | ast.Set():
            return any(isinstance(node, ast.Constant) for node in ast.walk(value))
        case ast.Call(func=ast.Name(id="dict")):
            return True
    return False


def _place(replacement: tuple[ast.expr, str]) -> tuple[int, int]:
    return replacement[0].lineno, replacement[0].col_offset
