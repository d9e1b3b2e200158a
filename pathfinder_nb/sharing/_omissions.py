"""What was left out of something made for sharing."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..core.text._language import Language
from ..views._labels import label


@dataclass
class Omissions:
    path: Path
    forum: int | None
    """Passages, tables and outputs with forum text. None if the user chose to keep them."""
    personal: int | None
    secrets: int = 0

    @classmethod
    def choosing(cls, path: Path, keep_forum: bool, keep_personal: bool) -> Omissions:
        return cls(path, None if keep_forum else 0, None if keep_personal else 0)

    def text(self, language: Language = "en") -> str:
        counts = {"forum": self.forum, "personal": self.personal, "secrets": self.secrets}
        parts = [
            label("kept" if count is None else "left_out_count", language, count=count, what=what)
            for name, count in counts.items()
            for what in [label(f"private_{name}", language)]
        ]
        return " ".join([*parts, label("cannot_recognise", language)])

    def __repr__(self) -> str:
        return f"Wrote {self.path}. {self.text()}"
