"""`pathfinder-nb cc98`: the `%cc98` commands, in a terminal."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

import pandas as pd

from ...api._session import Session
from .commands._forum import FORUM
from .parsing._command import Context

# A post must not be able to move the cursor or retitle the window.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def run_cc98(arguments: Sequence[str]) -> None:
    """It also takes --demo, and --json for every column."""
    session = Session(demo="--demo" in arguments)
    words = [each for each in arguments if each not in ("--demo", "--json")]
    # The shell has split the line already, so a word with spaces goes in whole.
    whole = {f"word{n}": word for n, word in enumerate(words) if re.search(r"[\s$#{]", word)}
    line = " ".join(f"$word{n}" if f"word{n}" in whole else word for n, word in enumerate(words))
    result = FORUM.run(Context(session, whole), line)
    if isinstance(result, pd.DataFrame) and "--json" in arguments:
        print(result.to_json(orient="records", date_format="iso", force_ascii=False))
    elif isinstance(result, pd.DataFrame):
        print(_CONTROLS.sub("", _listing(result)))
    elif result is not None:
        print(json.dumps(result, default=str, ensure_ascii=False))


def _listing(frame: pd.DataFrame) -> str:
    if "floor" in frame:
        layout = "#{floor} {author}  {url}\n{content}\n"
    elif "match" in frame:
        layout = "{topic_id}  {title}  ({match})  {url}"
    else:
        layout = "{board_id}  {board}  ({group})"
    rows = frame.astype(object).fillna("").to_dict("records")
    return "\n".join(layout.format_map({str(k): v for k, v in row.items()}) for row in rows)
