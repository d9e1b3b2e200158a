"""What passes between a running turn and its views, and is no part of the record."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Screen:
    name: str = ""
    """What the kernel's session calls the consultation, if it holds it."""
    is_demo: bool = False
    """Known before there is any evidence to say so."""
    draft: str = ""
    """The answer so far, while it streams. It is unchecked, so it is never an event."""
    render_errors: dict[str, str] = field(default_factory=dict)
    """Why a section's visual could not be drawn, until the model has been told."""
