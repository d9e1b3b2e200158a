"""Internal: from a magic's line to the arguments of a function."""
