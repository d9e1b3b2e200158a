"""Internal: the model's loop, its tools and its providers."""
