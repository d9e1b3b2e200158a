"""Internal: the log of events, the state that it folds to, and the saved file."""
