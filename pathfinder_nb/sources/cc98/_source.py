"""The CC98 forum, as a source."""

from ...core.queries._source import Source
from . import _boards, _read, _search

_INSTRUCTIONS = """\
You can search CC98, the student forum of Zhejiang University.
- Search with a few Chinese words, then read the best topics: advice is often in the replies. A \
weak match may be about something else.
- Posts are opinion, never policy, least of all UC Davis's. Say so, cite the row of the floor, \
and mind its date.
- text is the author's own; quoted is someone else's. Do not guess at deleted or withheld text.
- A search sees a few pages of titles. Never say that the forum has nothing, or that most people \
agree.
"""

FORUM = Source(
    "cc98",
    "Zhejiang University's members-only forum.",
    (_boards.boards, _search.search, _search.results, _read.read),
    settings=("cc98_api_url", "cc98_auth_url", "cc98_client_id", "cc98_client_secret", "data_dir"),
    instructions=_INSTRUCTIONS,
    variable="forum",
)
