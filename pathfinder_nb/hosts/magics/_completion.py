"""What Tab offers on a magic's line."""

from __future__ import annotations

from .commands._forum import FORUM
from .commands._pathfinder import COMMANDS
from .commands._queries import COURSESCOPE


def completions(magic: str, line: str) -> list[str]:
    """`line` is what follows the magic's name, up to the cursor."""
    *done, partial = line.split() + [""] * (not line or line[-1].isspace())
    if magic == "consult":
        offered = ["--with", "--name", "--help"] * partial.startswith("-")
    else:
        commands = ({"coursescope": COURSESCOPE, "cc98": FORUM}.get(magic) or COMMANDS).flags
        offered = list(commands)
        if done:
            offered = [*commands.get(done[0].lower(), ()), "--help"] * partial.startswith("-")
    return [each for each in offered if each.startswith(partial.lower())]
