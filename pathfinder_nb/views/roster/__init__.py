"""A roster as a page for each student."""
