"""What an export would leave out, before anything is written."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from ..consultation.privacy._evidence import FORUM, PERSONAL
from ..consultation.record._log import Log
from ..core.frames._columns import Kind
from ..core.text._language import Phrase
from .reports._choices import Choices
from .reports._contents import Builder

_LONGEST_TEXT = 300
_REASONS = {
    PERSONAL: Phrase("It may be about the student.", "它可能涉及学生个人。"),
    FORUM: Phrase("It may repeat forum posts.", "它可能含有论坛帖子的内容。"),
    PERSONAL | FORUM: Phrase(
        "It may be about the student, and repeat forum posts.",
        "它可能涉及学生个人，也可能含有论坛帖子的内容。",
    ),
}


def preview(
    log: Log,
    *,
    keep_forum: bool = False,
    keep_personal: bool = False,
    put_back: int | Iterable[int] = (),
) -> pd.DataFrame:
    """It is made by building the report, so the two cannot differ."""
    choices = Choices.of(
        log.state.turn, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back
    )
    builder = Builder(log, choices, draws=False)
    builder.report()
    rows = [
        (
            each.turn,
            each.what.say(builder.language),
            _REASONS[each.holds].say(builder.language),
            " ".join(builder.secrets.scrubbed(each.text).split())[:_LONGEST_TEXT],
        )
        for each in sorted(choices.left_out, key=lambda each: each.turn)
    ]
    texts = dict.fromkeys(["what", "why", "text"], Kind.TEXT.dtype)
    return pd.DataFrame(rows, columns=["turn", *texts]).astype({"turn": "int64", **texts})
