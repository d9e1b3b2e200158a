"""Moved to views/workbench."""

from .workbench._static_board import board_values

__all__ = ["board_values"]
