"""An author's word that a cell may be published: asked for with one key, and kept in a tag."""

from __future__ import annotations

import hashlib
import json
import sys
from typing import Any

import click

from ...core.language import Phrase

Json = dict[str, Any]

_TAG = "passed-"
_ABOUT = Phrase(
    "{count} to read. Pass only what tells of no student: y publishes it, n holds it back, and q "
    "holds back all the rest.",
    "共有 {count} 处需要过目。只有不涉及任何学生的内容才可以公开：按 y 公开，按 n 不公开，"
    "按 q 则其余的都不公开。",
)
_PUBLISH = Phrase("Publish it? [y/n/q] ", "是否公开？[y/n/q] ")


def tag_for(*content: object) -> str:
    """It lapses when the content changes."""
    return _TAG + hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def tag_of(cell: Json) -> str:
    return tag_for(cell["cell_type"], cell["source"], cell.get("attachments") or None)


def is_passed(holder: Json, tag: str) -> bool:
    """`holder` is a cell or, for its file name, the notebook."""
    return tag in holder["metadata"].get("tags", ())


def mark_passed(holder: Json, tag: str) -> None:
    others = (each for each in holder["metadata"].get("tags", ()) if not each.startswith(_TAG))
    holder["metadata"]["tags"] = [*others, tag]


def ask_about(held: dict[str, str]) -> list[str]:
    """The headings of the texts that the author passes. With nobody to ask, there are none."""
    if not (held and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return []
    print(_ABOUT.say(count=len(held)))
    passed = []
    for heading, text in held.items():
        lines = (f"  │ {printable(line)}" for line in text.split("\n"))
        print("", heading, *lines, _PUBLISH.say(), sep="\n", end="", flush=True)
        while (key := click.getchar()[:1].lower()) not in ("y", "n", "q"):
            pass
        print(key)
        if key == "q":
            break
        passed += [heading] if key == "y" else []
    return passed


def printable(line: str) -> str:
    """So that nothing in it can hide from a terminal's reader."""
    return "".join(each if each.isprintable() else " " for each in line)
