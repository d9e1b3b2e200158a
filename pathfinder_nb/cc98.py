"""`pf.cc98`: helpers for the forum's text. The client is `pf.CC98`."""

from .sources.cc98.post_text import ubb_to_text

__all__ = ["ubb_to_text"]
