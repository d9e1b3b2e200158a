"""Moved to views/workbench."""

from .workbench._store import Store

__all__ = ["Store"]
