"""The CC98 forum. Only `ubb_to_text` is public here; the client is `pf.CC98`."""

from ._post_text import ubb_to_text

__all__ = ["ubb_to_text"]
