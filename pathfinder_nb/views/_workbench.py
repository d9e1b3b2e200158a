"""Moved to views/workbench."""

from .workbench._workbench import Views

__all__ = ["Views"]
