"""Internal: finds and empties the code that feeds a personal parameter."""
