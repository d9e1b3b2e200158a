"""A catalog file."""
