"""Which addresses may become links."""

import re


def web_link(address: object) -> str | None:
    """A frame may come from anywhere, so `javascript:` and the like are not links."""
    is_web = isinstance(address, str) and re.fullmatch(r"https?://[^\s<>\"]+", address)
    return str(address) if is_web else None
