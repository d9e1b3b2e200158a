"""Which day a time falls on. The forum's days are Beijing's; all others are UTC's."""

from datetime import timedelta, timezone

import pandas as pd

BEIJING = timezone(timedelta(hours=8))

_FORUM_TIMES = ("created_at", "last_reply_at", "edited_at")


def day_in(column: object, time: pd.Timestamp) -> str:
    is_forums = column in _FORUM_TIMES and time.tzinfo is not None
    return f"{time.tz_convert(BEIJING) if is_forums else time:%Y-%m-%d}"
