"""Internal: a consultation's event log, its board, and the model loop that writes the log."""
