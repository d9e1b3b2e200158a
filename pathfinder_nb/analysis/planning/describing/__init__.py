"""Internal: what is said of a plan that has been solved."""
