"""`%pathfinder status`."""

from __future__ import annotations

from ....core._files import path_of, save_file
from ..parsing._command import Context
from ..parsing._words import Word, phrase


def status(context: Context, *, check: bool = False, save: list[Word] | None = None) -> None:
    """status [--check] [--save FILE]
    Show versions, sources and model. --check calls each CourseScope endpoint once, and reports
    any surprise in its reply. The report holds no secret, comment or account data."""
    from ....api._status import status_report

    print(text := status_report(context.session, check=check))
    if save:
        save_file(path_of(phrase(save)), f"{text}\n".encode(errors="replace"), suffix=".txt")
