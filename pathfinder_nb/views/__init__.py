"""Internal: widgets, chart options and their static forms."""
