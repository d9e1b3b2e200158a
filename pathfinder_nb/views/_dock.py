"""Moved to views/workbench."""

from .workbench._dock import Dock

__all__ = ["Dock"]
