"""Moved to sources/coursescope/columns."""

from ..sources.coursescope.columns._ratings import grade_count_column

__all__ = ["grade_count_column"]
