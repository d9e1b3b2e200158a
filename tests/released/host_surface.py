"""What a notebook or a shell script can rely on: magics, commands, flags and settings."""

import contextlib
import io
import pkgutil
import re
import tomllib
from pathlib import Path

from IPython.core.completer import provisionalcompleter

import pathfinder_nb as pf

_MAGICS = ("coursescope", "cc98", "pathfinder", "consult")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_SUBCOMMANDS = re.compile(r"\{([\w,-]+)\} \.\.\.")


def magics(shell):
    """Each magic and each of its commands, with the flags that Tab offers."""
    shell.Completer.use_jedi = False  # it would offer Python's own keywords too
    kinds = shell.magics_manager.lsmagic()
    found = {f"%%{magic}": [] for magic in _MAGICS if magic in kinds["cell"]}
    for magic in _MAGICS:
        found[f"%{magic}"] = _offered(shell, f"%{magic} --")
        for command in _offered(shell, f"%{magic} "):
            found[f"%{magic} {command}"] = _offered(shell, f"%{magic} {command} --")
    return found


def _offered(shell, line):
    with provisionalcompleter():
        completions = list(shell.Completer.completions(line, len(line)))
    return sorted(each.text for each in completions if each.type == "keyword")


def settings(shell):
    """What `%config Pathfinder` lists, with each setting's type."""
    listing = _printed(shell.run_line_magic, "config", "Pathfinder")
    return dict(re.findall(r"^Pathfinder\.(\w+)=<(\w+)>", listing, re.MULTILINE))


def command_line(*words):
    """Each command of `pathfinder-nb`, with the flags in its help."""
    text = printed_by(*words, "--help")
    found = {" ".join(["pathfinder-nb", *words]): sorted(set(_FLAG.findall(text)))}
    if subcommands := _SUBCOMMANDS.search(text):
        for word in subcommands[1].split(","):
            found |= command_line(*words, word)
    return found


def printed_by(*words):
    project = tomllib.loads((Path(pf.__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    main = pkgutil.resolve_name(project["project"]["scripts"]["pathfinder-nb"])
    return _printed(main, list(words))


def _printed(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        function(*arguments)
    return output.getvalue()
