"""A whole course catalog, from a file."""
