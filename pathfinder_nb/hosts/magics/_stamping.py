"""Has each displayed DataFrame record what it holds, for `share`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import InteractiveShell

if TYPE_CHECKING:
    import pandas as pd


def stamp_frames(shell: InteractiveShell) -> None:
    """By the type's name, so that pandas is not imported. Its module is `pandas` from 3.0."""
    formatter = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    for module in ("pandas", "pandas.core.frame"):
        if (module, "DataFrame") not in formatter.deferred_printers:
            formatter.for_type_by_name(module, "DataFrame", _record)


def _record(frame: pd.DataFrame) -> tuple[dict[str, Any], dict[str, Any]]:
    """It adds no form of its own, so the frame looks as it always does."""
    from ...core._privacy import output_metadata
    from ...core.queries._frame_privacy import privacy_of

    is_ours = frame.attrs or "prov_source" in frame
    return {}, output_metadata(*privacy_of(frame)) if is_ours else {}
