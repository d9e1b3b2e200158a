"""Rows of two sources side by side: grades, ratings and catalog entries."""
