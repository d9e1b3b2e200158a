"""The magics. This module loads at `%load_ext`, so it imports nothing heavy until one is used."""

from __future__ import annotations

import contextlib
import functools
import gc
import re
import sys
from collections.abc import Awaitable, Iterator
from typing import TYPE_CHECKING, Any

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import (
    Magics,
    line_cell_magic,
    line_magic,
    magics_class,
    needs_local_scope,
    no_var_expand,
)
from traitlets import Float, Int, Unicode

from ..core.errors import PathfinderError
from ..core.language import say
from ..core.shell import Cell

if TYPE_CHECKING:
    import pandas as pd

    from .binder import Context
    from .session import Session


# Rewrites a cell before IPython reads it.
#
# A magic that ends in a question mark is not a request for help. And one that runs a turn becomes
# an `await`, since a kernel hears its widgets only while a cell is awaiting.

_MAGIC = re.compile(
    r"(?P<before>\s*(?:[\w.]+\s*=\s*)?)%(?P<name>consult|coursescope|cc98|pathfinder)"
    r"\s+(?P<rest>.*\S)\s*"
)
_RUNS_A_TURN = re.compile(r"%(?:consult|pathfinder\s+(?:reply|brief))\s")
_AWAIT = "await get_ipython().magics_manager.registry['Pathfinder']._awaited"


def rewrite_magics(lines: list[str]) -> list[str]:
    cell_magic = re.fullmatch(r"%%consult(?:\s+(.*?))?\s*", lines[0]) if lines else None
    body, can_await = "".join(lines[1:]), "%" in "".join(lines) and _can_await("".join(lines))
    if cell_magic and can_await:
        return [f"{_AWAIT}('consult', {cell_magic[1] or ''!r}, {body!r})\n"]
    if cell_magic and cell_magic[1] and not body.strip():
        lines = [lines[0][1:]]  # IPython refuses a cell magic with no body
    if not lines or lines[0].startswith("%%"):
        return lines
    rewritten, in_string = [], False
    for line in lines:
        match = None if in_string else _MAGIC.fullmatch(line)
        arguments = f"({match['name']!r}, {match['rest']!r})\n" if match else ""
        if match and can_await and _RUNS_A_TURN.match(line) and not match["rest"].endswith("\\"):
            rewritten.append(_AWAIT + arguments)
        elif match and match["rest"].endswith("?"):
            rewritten.append(f"{match['before']}get_ipython().run_line_magic{arguments}")
        else:
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
            rewritten.append(line)
    return rewritten


def _can_await(source: str) -> bool:
    """Not headless, on a kernel that would stay deaf, or inside another magic such as %%time."""
    cell = Cell.running()
    if cell is None or sys.modules["ipykernel"].version_info < (7, 4):
        return False
    is_whole_cell = cell.request["content"]["code"].split() == source.split()
    return bool(is_whole_cell and cell.kernel.shell.autoawait)


# Has each displayed DataFrame record what it holds, for `share`.


def stamp_frames(shell: InteractiveShell) -> None:
    """By the type's name, so that pandas is not imported. Its module is `pandas` from 3.0."""
    formatter = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    for module in ("pandas", "pandas.core.frame"):
        if (module, "DataFrame") not in formatter.deferred_printers:
            formatter.for_type_by_name(module, "DataFrame", _record)


def _record(frame: pd.DataFrame) -> tuple[dict[str, Any], dict[str, Any]]:
    """It adds no form of its own, so the frame looks as it always does."""
    from ..evidence.meanings import stamp_of

    is_ours = frame.attrs or "prov_source" in frame
    return {}, stamp_of(frame) if is_ours else {}


# The magics.

_MAGIC_LINE = re.compile(r".*%(coursescope|cc98|pathfinder|consult)\s(.*)")


@magics_class
class Pathfinder(Magics):
    """Settings for `%config Pathfinder`. Each overrides its `PATHFINDER_*` variable."""

    model = Unicode(None, allow_none=True, help="A pydantic-ai model name").tag(config=True)
    language = Unicode(None, allow_none=True, help="en or zh, for every reply").tag(config=True)
    context_tokens = Int(None, allow_none=True, help="The model's context size").tag(config=True)
    coursescope_url = Unicode(None, allow_none=True, help="CourseScope's origin").tag(config=True)
    cc98_api_url = Unicode(None, allow_none=True, help="The forum API's origin").tag(config=True)
    cc98_auth_url = Unicode(None, allow_none=True, help="The forum login's origin").tag(config=True)
    cc98_client_id = Unicode(None, allow_none=True, help="The forum's client id").tag(config=True)
    cc98_client_secret = Unicode(None, allow_none=True, help="Its secret").tag(config=True)
    data_dir = Unicode(None, allow_none=True, help="For the login and caches").tag(config=True)
    grades = Unicode(None, allow_none=True, help="Grade files: a folder or URL").tag(config=True)
    catalog = Unicode(None, allow_none=True, help="A catalog: a file or URL").tag(config=True)
    catalog_url = Unicode(None, allow_none=True, help="The public catalog").tag(config=True)
    campus_rules = Unicode(None, allow_none=True, help="An office's own rules").tag(config=True)
    readings = Unicode(None, allow_none=True, help="An office's own readings").tag(config=True)
    turn_timeout = Float(None, allow_none=True, help="Seconds allowed for a turn").tag(config=True)
    timeout = Float(None, allow_none=True, help="Seconds allowed for a reply").tag(config=True)

    _awaited_turns: list[Awaitable[None]] | None = None

    @functools.cached_property
    def _session(self) -> Session:
        from .session import Session

        return Session()

    def _variables(self, local_ns: dict[str, object] | None) -> dict[str, object]:
        return {**(self.shell.user_ns if self.shell else {}), **(local_ns or {})}

    def _context(self, local_ns: dict[str, object] | None) -> Context:
        from .binder import Context

        return Context(self._session, self._variables(local_ns), self._awaited_turns)

    async def _awaited(self, magic: str, *text: str) -> None:
        """Run a magic, and wait for its turn."""
        turns: list[Awaitable[None]] = []
        self._awaited_turns = turns
        try:
            getattr(self, magic)(*text)
        finally:
            self._awaited_turns = None
        with _one_line_errors():
            for turn in turns:
                await turn

    @no_var_expand
    @needs_local_scope
    @line_magic
    def coursescope(self, line: str, local_ns: dict[str, object] | None = None) -> object:
        """Query reviews, the catalog and change-of-major rules. See `%coursescope --help`."""
        with _importing():
            from .source_commands import COURSESCOPE

        with _one_line_errors():
            return COURSESCOPE.run(self._context(local_ns), line)

    @no_var_expand
    @needs_local_scope
    @line_magic
    def cc98(self, line: str, local_ns: dict[str, object] | None = None) -> object:
        """Search and read the CC98 forum. See `%cc98 --help`."""
        with _importing():
            from .forum_commands import FORUM

        with _one_line_errors():
            return FORUM.run(self._context(local_ns), line)

    @no_var_expand
    @needs_local_scope
    @line_cell_magic
    def consult(self, line: str, cell: str = "", local_ns: dict[str, object] | None = None) -> None:
        """Ask a question, on this line or in the cell. It reaches the model exactly as typed."""
        with _importing():
            from .consult_commands import consult

        with _one_line_errors():
            consult(self._context(local_ns), line, cell)

    @no_var_expand
    @needs_local_scope
    @line_cell_magic
    def pathfinder(
        self, line: str, cell: str = "", local_ns: dict[str, object] | None = None
    ) -> object:
        """The demo campus, charts, consultations and status. See `%pathfinder --help`."""
        with _importing():
            from .commands import run_command

        with _one_line_errors():
            return run_command(self._context(local_ns), f"{line}\n{cell}" if cell else line)


@contextlib.contextmanager
def _importing() -> Iterator[None]:
    """An import leaves little garbage, and looking for it would slow a first query."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@contextlib.contextmanager
def _one_line_errors() -> Iterator[None]:
    """The error is still raised, so that Run All stops, but IPython shows no traceback."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["_render_traceback_"] = lambda: [say("Interrupted.", "已中断。")]
        raise
    except PathfinderError as error:
        line = f"{type(error).__name__}: {error}"
        if error.partial is not None:
            rows = f"{len(error.partial):,}"
            line += say(
                f" The {rows} rows already read are in sys.last_value.partial.",
                f"已读到的 {rows} 行在 sys.last_value.partial 中。",
            )
        vars(error)["_render_traceback_"] = lambda: [line]
        raise


@context_matcher()  # type: ignore[untyped-decorator]
def _complete(context: CompletionContext) -> SimpleMatcherResult:
    if not (line := _MAGIC_LINE.match(context.text_until_cursor)):
        return {"completions": []}
    from .completion import completions

    found = [SimpleCompletion(each, type="keyword") for each in completions(line[1], line[2])]
    fragment = re.split(r"\s", line[2])[-1]
    return {"completions": found, "suppress": bool(found), "matched_fragment": fragment}


def register(shell: InteractiveShell) -> None:
    shell.register_magics(Pathfinder)
    if rewrite_magics not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(rewrite_magics)
        shell.Completer.custom_matchers.append(_complete)
        stamp_frames(shell)
