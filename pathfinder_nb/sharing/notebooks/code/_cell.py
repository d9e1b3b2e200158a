"""A cell's code: its Python as a tree, its magics apart, and the place of each in the source."""

from __future__ import annotations

import ast
import contextlib
import io
import itertools
import re
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

OUR_MAGICS = ("consult", "coursescope", "cc98", "pathfinder")
_CELL_MAGIC = re.compile(r"\s*(%%(\w+)[^\n]*)")
_BEFORE = r"^[ \t]*(?:[\w.,\[\]'\" ]+=[ \t]*)?"
_TIMED = re.compile(rf"{_BEFORE}(%(?:time|timeit|prun)(?:[ \t]+-[nr] ?\d+)*[ \t])", re.MULTILINE)
_LINE_MAGIC = re.compile(
    rf"{_BEFORE}(?:_ = +)?(?P<whole>(?:%(?P<name>[A-Za-z]\w*)|!(?!=))(?:\\\n|[^\n])*)", re.MULTILINE
)


@dataclass(frozen=True)
class Magic:
    name: str
    """Empty for a shell command."""
    start: int
    rest: int
    """Where what follows its name begins."""
    end: int

    @property
    def is_ours(self) -> bool:
        return self.name in OUR_MAGICS


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


class Cell:
    def __init__(self, number: int, source: str) -> None:
        self.number, self.source = number, source
        self.edits: list[Edit] = []
        self.magics: dict[int, Magic] = {}
        """By where each starts. In the tree, each is a constant at that place."""
        self.header = ""
        """Its cell magics, such as `%%time`."""
        self._python = self._without_magics()
        self._lines = self._python.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree, self.is_python = ast.parse(self._python), True
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.tree, self.is_python = ast.parse(""), False

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        if magic := self.magics.get(start):
            return start, magic.end
        end = self._offset(node.end_lineno or 1, node.end_col_offset or 0)
        return start, next((m.end for m in self.magics.values() if m.start == end - 1), end)

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        return self.source[slice(*self.span(node))]

    def magic_at(self, node: ast.AST) -> Magic | None:
        if not isinstance(node, ast.Constant):
            return None
        return self.magics.get(self._offset(node.lineno, node.col_offset))

    def line_at(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    def comments(self) -> Iterator[tuple[int, int]]:
        """With the spaces before each."""
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(self._python).readline):
                if token.type == tokenize.COMMENT:
                    line, column = token.start
                    start = self._starts[line - 1] + len(token.line[:column].rstrip())
                    yield start, self._starts[line - 1] + token.end[1]

    def replace(self, start: int, end: int, text: str) -> None:
        if self.source[start:end] != text:
            self.edits.append(Edit(start, end, text))

    def final_edits(self) -> list[Edit]:
        """In order, without those that lie inside another."""
        apart: list[Edit] = []
        for edit in sorted(self.edits, key=lambda each: (each.start, -each.end)):
            if not apart or edit.start >= apart[-1].end:
                apart.append(edit)
        return apart

    def edited(self) -> str:
        source = self.source
        for edit in reversed(self.final_edits()):
            source = source[: edit.start] + edit.text + source[edit.end :]
        return source

    def _offset(self, line: int, column: int) -> int:
        """The tree counts columns in bytes."""
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())

    def _without_magics(self) -> str:
        """Python of the same length, line for line."""
        text = self.source
        while header := _CELL_MAGIC.match(text):
            start, end = header.span(1)
            if header[2] in OUR_MAGICS:
                self.magics[start] = Magic(header[2], start, header.end(2), len(text))
                return _overwritten(text, start, len(text), "0")
            self.header += header[1] + "\n"
            text = _overwritten(text, start, end, "")
        for timed in _TIMED.finditer(text):
            text = _overwritten(text, *timed.span(1), "_ =")
        for found in _LINE_MAGIC.finditer(text):
            (start, end), name = found.span("whole"), found["name"] or ""
            self.magics[start] = Magic(name, start, start + 1 + len(name), end)
            text = _overwritten(text, start, end, "0")
        return text


def _overwritten(text: str, start: int, end: int, opening: str) -> str:
    blank = re.sub("[^\n]", " ", text[start + len(opening) : end])
    return text[:start] + opening + blank + text[end:]
