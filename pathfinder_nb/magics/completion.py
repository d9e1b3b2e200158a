"""What Tab offers on a magic's line."""

from __future__ import annotations

from .commands import COMMANDS, source_magics
from .forum_commands import FORUM
from .source_commands import COURSESCOPE


def completions(magic: str, line: str) -> list[str]:
    """`line` is what follows the magic's name, up to the cursor."""
    done = line.split()
    partial = "" if not done or line[-1].isspace() else done.pop()
    if magic == "consult":
        offered = ["--with", "--name", "--help"]
    else:
        if magic == "pathfinder" and done and (source := source_magics().get(done[0].lower())):
            commands, done = source.flags, done[1:]
        elif magic == "pathfinder":
            commands = COMMANDS.flags | {name: [] for name in source_magics()}
        else:
            commands = {"coursescope": COURSESCOPE, "cc98": FORUM}[magic].flags
        if not done:
            return [name for name in commands if name.startswith(partial.lower())]
        offered = [*commands.get(done[0].lower(), ()), "--help"]
    if not partial.startswith("-"):
        return []
    return [each for each in offered if each.startswith(partial.lower())]
