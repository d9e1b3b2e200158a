"""Internal: from a record and targets to a plan, term by term."""
