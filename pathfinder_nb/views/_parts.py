"""Moved to views/workbench."""

from .workbench._parts import sources

__all__ = ["sources"]
