"""Internal: scores a model on questions about the demo campus."""
