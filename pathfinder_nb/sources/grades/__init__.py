"""The registrar's grade files."""
