"""Internal: the messages to and from a model, whatever its provider."""
