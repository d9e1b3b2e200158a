"""Internal: the search for the shortest schedule. It reads no source and makes no frame."""
