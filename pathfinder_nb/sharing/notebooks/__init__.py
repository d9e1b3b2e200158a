"""Notebooks made safe to publish."""
