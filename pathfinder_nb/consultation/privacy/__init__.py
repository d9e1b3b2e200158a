"""Internal: which parts of a consultation may be published."""
