"""`%consult` and `%%consult`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ....api._engine import HOW_TO_SET_A_MODEL
from ....consultation.briefs._suggestions import suggest
from ....core._errors import InvalidArgumentError
from .._output import notes_for_warnings, show_help, show_note
from .._turns import show_turn
from ..parsing._command import Context
from ..parsing._words import variable

_FLAG = re.compile(r"\s*(?:--|—|–|－－)(?P<name>[A-Za-z]+)(?:=|\s+|$)")
_VALUE = re.compile(r"""["“'‘](?P<quoted>[^"”'’]+)["”'’]|\S+?(?:\s*[,，]\s*\S+?)*(?=\s|$)""")


@dataclass
class _Line:
    question: str = ""
    name: str | None = None
    frames: list[str] = field(default_factory=list)


def consult(context: Context, line: str, cell: str) -> None:
    if f"{line}{cell}".strip() in ("", "--help", "-h"):
        show_help(
            "%consult [flags] QUESTION, or %%consult [flags] with the question in the cell",
            "A model researches the question and fills the workbench.",
            {
                "--with FRAME": "Attach the variable FRAME as evidence; commas separate several",
                "--name NAME": "Ask in the consultation NAME, which is started if need be",
            },
        )
        return
    parsed = _parse(line)
    question = f"{parsed.question}\n{cell}".strip()
    if not question:
        raise InvalidArgumentError("Write a question after the flags.")
    frames: dict[str, Any] = {name: variable(name, context.variables) for name in parsed.frames}
    if parsed.name:
        context.session.start_if_new(parsed.name)
    engine = context.session.engine(parsed.name)
    if not engine.has_model:
        # Not an error, so that Run All goes on to the cells that need no model.
        show_note(HOW_TO_SET_A_MODEL.say())
        for brief in suggest(question[:2_000], forum=engine.connections.sources().has_opt_in):
            flags = (
                f"--{k} {', '.join(v) if isinstance(v, list) else v}" for k, v in brief.items()
            )
            show_note(f"With no model, try: %pathfinder brief {' '.join(flags)}")
        return
    with notes_for_warnings():
        for name, frame in frames.items():
            context.session.consultation(parsed.name).attach(frame, name)
    show_turn(context, engine, engine.asking(question))


def _parse(line: str) -> _Line:
    """Flags count only before the question, which is never split or expanded."""
    parsed = _Line(line)
    while flag := _FLAG.match(parsed.question):
        name, value = flag["name"].lower(), _VALUE.match(parsed.question, flag.end())
        if name not in ("with", "name"):
            raise InvalidArgumentError(f"There is no --{name[:40]} here. See %consult --help.")
        if not value:
            raise InvalidArgumentError(f"--{name} needs a value.")
        text = value["quoted"] or value[0]
        if name == "name":
            parsed.name = text
        else:
            parsed.frames += [each.strip("${} ") for each in re.split("[,，]", text) if each]
        parsed.question = parsed.question[value.end() :]
    return parsed
