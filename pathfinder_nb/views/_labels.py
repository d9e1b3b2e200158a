"""The interface's fixed words. The front end imports the same file."""

from __future__ import annotations

import json
from importlib.resources import files

from ..core.text._language import Language, Phrase

_LABELS = json.loads(files(__package__).joinpath("labels.json").read_text("utf-8"))


def label(name: str, language: Language, /, **values: object) -> str:
    return Phrase(*_LABELS[name]).say(language, **values)
