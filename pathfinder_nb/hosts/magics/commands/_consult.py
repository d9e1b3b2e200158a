"""`%consult` and `%%consult`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ....core._errors import InvalidArgumentError
from ....core._settings import load_settings
from ....core.text._language import Phrase, language_of, say
from .._output import notes_for_warnings, show_help, show_note
from .._turns import show_turn
from ..parsing._command import Context
from ..parsing._words import variable

_FLAG = re.compile(r"\s*(?:--|—|–|－－)(?P<name>[A-Za-z]+)(?:=|\s+|$)")
_VALUE = re.compile(r"""["“'‘](?P<quoted>[^"”'’]+)["”'’]|\S+?(?:\s*[,，]\s*\S+?)*(?=\s|$)""")
_NO_MODEL = Phrase(
    "No model is set, so answers come from the data alone. To add one, use "
    "%config Pathfinder.model = 'deepseek:deepseek-flash' and %pathfinder key.",
    "尚未设置模型，回答只依据数据。如需添加模型，请用 "
    "%config Pathfinder.model = 'deepseek:deepseek-flash' 和 %pathfinder key。",
)


@dataclass
class _Line:
    question: str = ""
    name: str | None = None
    frames: list[str] = field(default_factory=list)


def consult(context: Context, line: str, cell: str) -> None:
    if f"{line}{cell}".strip() in ("", "--help", "-h"):
        show_help(
            "%consult [flags] QUESTION, or %%consult [flags] with the question in the cell",
            "A model researches the question and fills the workbench. With none set, a brief does.",
            {
                "--with FRAME": "Attach the variable FRAME as evidence; commas separate several",
                "--name NAME": "Ask in the consultation NAME, which is started if need be",
            },
        )
        return
    parsed = _parse(line)
    question = f"{parsed.question}\n{cell}".strip()
    if not question:
        raise InvalidArgumentError(
            say("Write a question after the flags.", "请在选项之后写出问题。")
        )
    frames: dict[str, Any] = {name: variable(name, context.variables) for name in parsed.frames}
    if parsed.name:
        context.session.start_if_new(parsed.name)
    engine = context.session.engine(parsed.name)
    if not engine.has_model and not any(turn.reading for turn in engine.log.state.turns):
        show_note(_NO_MODEL.say(load_settings().language or language_of(question)))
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
            raise InvalidArgumentError(
                say(
                    f"There is no --{name[:40]} here. See %consult --help.",
                    f"这里没有 --{name[:40]} 选项。请查看 %consult --help。",
                )
            )
        if not value:
            raise InvalidArgumentError(say(f"--{name} needs a value.", f"--{name} 需要一个值。"))
        text = value["quoted"] or value[0]
        if name == "name":
            parsed.name = text
        else:
            parsed.frames += [each.strip("${} ") for each in re.split("[,，]", text) if each]
        parsed.question = parsed.question[value.end() :]
    return parsed
