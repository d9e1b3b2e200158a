"""Forum results that read as a list or a thread in a notebook, and are still frames."""

from __future__ import annotations

from typing import Any, cast

import pandas as pd
from markdown_it import MarkdownIt

from ..core.columns import day_in
from ..core.frames import info
from ..core.settings import load_settings
from .labels import TEMPLATES, label, provenance, web_link

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    ["image", "link", "autolink", "reference"]
)


class ForumFrame(pd.DataFrame):
    """Whatever is made from it, by a filter or a choice of columns, is a plain frame."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> ForumFrame:
        shown: Any = cls(frame)
        shown.attrs = frame.attrs
        vars(shown)["_shape_as_returned"] = (list(frame.columns), len(frame))
        return cast(ForumFrame, shown)

    def _repr_html_(self) -> str | None:
        if vars(self).get("_shape_as_returned") != (list(self.columns), len(self)):
            return cast(Any, self.copy(deep=False))._repr_html_()  # type: ignore[no-any-return]
        language = load_settings().language or "en"
        return TEMPLATES.get_template("thread.html" if "floor" in self else "topics.html").render(
            rows=[_row(record) for record in self.to_dict("records")],
            about=info(self).details,
            source=provenance(self, language),
            say=lambda name, **values: label(name, language, **values),
        )


def _row(record: dict[Any, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {
        name: None if pd.isna(value) else value for name, value in record.items()
    }
    posted = row["created_at"]
    is_markdown = (row.get("content_type"), row.get("format")) == ("markdown", "text")
    row["html"] = _MARKDOWN.render(row["content"]) if is_markdown and not row["quoted"] else None
    return row | {
        "day": day_in("created_at", posted) if posted else "",
        "url": web_link(row["url"]),
    }
