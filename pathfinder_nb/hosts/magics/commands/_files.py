"""`%pathfinder grades load`, and the same for any other source that reads files."""

from __future__ import annotations

from typing import Any

from ....core.queries._from_files import FileService, use_everywhere
from ....core.queries._service import Service, source_of
from ....core.text._language import say
from .._output import show_note
from ..parsing._command import Commands, Context
from ..parsing._words import Word, phrase


def file_commands(service: type[Service[Any]]) -> Commands | None:
    if not issubclass(service, FileService):
        return None

    def load(context: Context, *place: Word) -> object:
        """load PLACE
        Read a file, a folder or a URL, and use it in every magic and consultation."""
        loaded = use_everywhere(service, phrase(place))
        if context.session.demo:
            show_note(
                say(
                    "The demo campus is on, so this is used only after %pathfinder demo off.",
                    "演示校园已开启，因此要在 %pathfinder demo off 之后才会使用它。",
                )
            )
        return loaded

    return Commands(f"%pathfinder {source_of(service).name}", (load,))
