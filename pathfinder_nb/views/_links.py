"""Which addresses may become links."""

import re


def web_link(address: object) -> str | None:
    """A frame may come from anywhere, and the demo campus's addresses lead nowhere."""
    is_web = isinstance(address, str) and re.fullmatch(r"https?://[^\s<>\"]+", address)
    return str(address) if is_web and ".invalid/" not in str(address) else None
