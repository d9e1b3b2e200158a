"""Widgets, charts and their static forms."""
