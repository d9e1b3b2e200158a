"""Internal: the two languages, course codes, citations and pieces of messages."""
