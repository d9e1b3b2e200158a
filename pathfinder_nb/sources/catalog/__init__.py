"""The catalog: the university's public pages, or a file."""
