"""Internal: statistics on frames of reviews."""
